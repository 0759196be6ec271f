//! What can be proved of lifted rules, and what helps to order their moves.

mod families;
mod placement;
mod potentials;
mod symmetry;
mod wins;

pub use families::Family;
pub use placement::Placement;
pub use symmetry::Symmetries;
pub use wins::Wins;

use crate::lift::{Circuit, Lifted, Stop};
use crate::logic::{Bit, Change, Sum};
use caniwin_core::runtime::Budget;

pub struct Study {
    /// Of each side.
    pub players: Vec<Repertoire>,
    pub symmetries: Symmetries,
    /// No score is further from 0.
    pub bound: Option<Sum>,
    pub placement: Option<Placement>,
    pub always_ends: bool,
}

/// The actions of one side.
pub struct Repertoire {
    /// What most moves do to each site, which is nothing unless the players' fields change places.
    pub background: Change,
    pub families: Vec<Family>,
    pub wins: Wins,
}

impl Study {
    pub fn new(circuit: &mut Circuit, budget: &Budget) -> Lifted<Self> {
        circuit.rule_out_escapes();
        let always_ends = circuit.always_ends(budget)?;
        // Only where play ends is a winning move sure to make progress.
        if !always_ends && !circuit.is_scored {
            return Err(Stop::Unfit("play is not shown to end"));
        }
        let mut players = Vec::new();
        for turn in 0..circuit.sides.len() {
            let background = circuit.background(turn);
            let (families, wins) =
                (circuit.families(turn, &background), circuit.wins(turn, &background, budget)?);
            players.push(Repertoire { background, families, wins });
        }
        let placement = circuit.placement(&players);
        // The search by zones looks no position up by its image.
        let symmetries =
            if placement.is_some() { Symmetries::default() } else { circuit.symmetries(budget)? };
        Ok(Self {
            symmetries,
            bound: circuit.bound_on_score(budget)?,
            placement,
            players,
            always_ends,
        })
    }
}

/// A guard in two parts.
pub struct Guard {
    /// It is tested for all moves at once.
    pub cheap: Bit,
    /// It follows paths, and is tested move by move.
    pub costly: Bit,
}

impl Circuit {
    pub fn split_guard(&mut self, guard: Bit) -> Guard {
        let (costly, cheap): (Vec<_>, _) =
            self.logic.conjuncts(guard).into_iter().partition(|&part| self.logic.has_paths(part));
        Guard { cheap: self.logic.all(cheap), costly: self.logic.all(costly) }
    }
}
