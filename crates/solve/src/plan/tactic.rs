//! The ways in which the general solver may be going about a game.

use std::sync::Arc;

use caniwin_core::runtime::Result;
use caniwin_core::values::Measure;
use caniwin_engines::oracle::Description;
#[cfg(feature = "jit")]
use caniwin_engines::packed::{compiled::Packed, explored::Explored};
use caniwin_engines::retrograde::Inverted;
use caniwin_engines::search::Reference;
use caniwin_engines::sweep::{Leaps, Swept};
use caniwin_ir::Facts;
use caniwin_lang::State;

pub(super) enum Tactic {
    /// The interpreter, on a small allowance of work.
    FirstTry(Reference),
    Unchosen,
    Swept(Swept),
    Leaps(Arc<Facts>, Box<Leaps>),
    #[cfg(feature = "jit")]
    Packed(Packed),
    Inverted(Inverted),
    #[cfg(feature = "jit")]
    Explored(Box<Explored>),
    Reference(Reference),
}

impl Tactic {
    pub fn needs_choosing_for(&self, state: &State) -> bool {
        self.facts().map_or(matches!(self, Self::Unchosen), |facts| !facts.covers(state))
    }

    /// What is known of the box for which it was made. Outside that, it is not valid.
    pub fn facts(&self) -> Option<&Facts> {
        match self {
            Self::Swept(swept) => Some(&swept.facts),
            Self::Leaps(facts, _) => Some(facts),
            #[cfg(feature = "jit")]
            Self::Packed(packed) => Some(&packed.facts),
            Self::Inverted(inverted) => Some(&inverted.facts),
            #[cfg(feature = "jit")]
            Self::Explored(explored) => Some(&explored.facts),
            Self::FirstTry(_) | Self::Unchosen | Self::Reference(_) => None,
        }
    }

    pub fn description(&self, measure: Measure) -> Description {
        match self {
            Self::Swept(swept) => swept.description(),
            Self::Leaps(..) => Leaps::description(),
            #[cfg(feature = "jit")]
            Self::Packed(packed) => packed.description(),
            Self::Inverted(_) => Inverted::description(),
            #[cfg(feature = "jit")]
            Self::Explored(_) => Explored::description(),
            Self::FirstTry(_) | Self::Unchosen | Self::Reference(_) => {
                Reference::description(measure)
            }
        }
    }

    /// False where finding this value would be a large job of its own.
    pub fn knows(&self, state: &State) -> bool {
        match self {
            Self::Swept(swept) => swept.facts.covers(state),
            Self::Leaps(facts, leaps) => facts.covers(state) && leaps.knows(state),
            #[cfg(feature = "jit")]
            Self::Packed(packed) => packed.knows(state),
            Self::Inverted(inverted) => inverted.is_solved() && inverted.facts.covers(state),
            #[cfg(feature = "jit")]
            Self::Explored(explored) => explored.knows(state),
            Self::FirstTry(reference) | Self::Reference(reference) => reference.knows(state),
            Self::Unchosen => false,
        }
    }

    /// When a position that it knows was solved. It is 0 for tactics that take no cycles.
    pub fn solved_at(&mut self, state: &State) -> Result<u64> {
        Ok(match self {
            Self::Inverted(inverted) => inverted.solved_at(state)?,
            #[cfg(feature = "jit")]
            Self::Explored(explored) => explored.solved_at(state),
            Self::FirstTry(reference) | Self::Reference(reference) => reference.solved_at(state),
            _ => 0,
        })
    }
}
