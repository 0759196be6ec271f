//! Every engine, in the order that it is asked.

use super::{list_sum, sorted_key, stand_in};
use crate::Engine;
use caniwin_core::runtime::Work;
use caniwin_core::values::Measure;
use caniwin_engines::demand::Demand;
use caniwin_engines::oracle::{Enter, Job, Outlook, theorem};
#[cfg(feature = "jit")]
use caniwin_engines::packed;
use caniwin_engines::{
    backwards, board, branches, capped, divisor, heap, pool, search, sweep, words,
};

/// With fewer moves in a position, their order can't mislead much.
pub(super) const FEWEST_MOVES: u128 = 64;

/// A game has the first family that recognises it. Where that declines, the first of the rest leads.
pub(super) const LEADERS: &[Leader] = &[
    leader("a theorem", Role::Theorem, theorem::enter),
    leader("list (sum of heaps)", Role::Family, list_sum::enter),
    leader("list (sorted key)", Role::Family, sorted_key::enter),
    leader("heap", Role::FamilyOfAnySize, heap::oracle::enter),
    leader("heap (capped)", Role::Family, capped::enter),
    leader("tree", Role::Family, branches::enter),
    leader("divisor", Role::Family, divisor::oracle::enter),
    leader("pool", Role::Family, pool::oracle::enter),
    leader("board", Role::FamilyByTrial, board::oracle::enter),
    leader("words", Role::FamilyByTrial, words::enter),
    leader("a first try", Role::FirstTry, search::oracle::enter_briefly),
    leader("sweep", Role::InBox, sweep::oracle::enter),
    #[cfg(feature = "jit")]
    leader("search (compiled)", Role::InBox, packed::oracle::enter),
    leader("retrograde", Role::InBox, backwards::enter),
    leader("search (as written)", Role::Reference, search::oracle::enter_as_written),
    leader("search (interpreted)", Role::Last, search::oracle::enter),
];

/// Each gets a share of the work while the leader goes on for long. Moves in written order can lead
/// far astray from a position that is won in a few, and no one order is safe from that.
pub(super) const RIVALS: &[Rival] = &[
    rival(Duty::StandIn, stand_in::enter, share_of_stand_in),
    rival(Duty::Scout, sweep::oracle::enter_light, share_of_light_sweep),
    #[cfg(feature = "jit")]
    rival(Duty::ScoutOfScoresToo, packed::oracle::enter_reversed, share_of_reversed),
    rival(Duty::LastHope, search::oracle::enter_breadth_first, share_of_breadth_first),
    rival(Duty::Scout, search::oracle::enter, share_of_depth_first),
];

pub(super) struct Leader {
    pub name: &'static str,
    pub role: Role,
    pub enter: Enter,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// As a family, for a game of which something has been proved.
    Theorem,
    /// It recognises rules, and says of each position whether it is ready for it.
    Family,
    /// It takes any rules over cells, and finds out at each position whether it fits. If not, the next
    /// such family is asked, so they come last.
    FamilyByTrial,
    /// As a family, and it needs no analysis of the rules. Only such an engine keeps a checkpoint.
    FamilyOfAnySize,
    /// It is asked once, before any analysis.
    FirstTry,
    /// It is made for a box, and asked again when that grows or something is learnt.
    InBox,
    /// Only for [`Engine::Reference`].
    Reference,
    /// It never declines, so every fault is reported in its words.
    Last,
}

pub(super) struct Rival {
    pub duty: Duty,
    pub enter: Enter,
    pub share: Share,
}

/// The work beside one lap of the leader's, if it has a part to play.
type Share = fn(Work, Outlook, &Demand) -> Option<Work>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Duty {
    /// The search that would lead if no family did. Its errors are the rules' own.
    StandIn,
    /// Only for outcomes. An error retires it, as the leader decides which faults are reported.
    Scout,
    /// A scout that also takes scores, of rules that can't fail.
    #[cfg(feature = "jit")]
    ScoutOfScoresToo,
    /// A scout that also gets a turn once the leader has failed on play with no bound.
    LastHope,
}

const fn leader(name: &'static str, role: Role, enter: Enter) -> Leader {
    Leader { name, role, enter }
}

const fn rival(duty: Duty, enter: Enter, share: Share) -> Rival {
    Rival { duty, enter, share }
}

impl Duty {
    /// Whether it has a part in a game that scouts may look at.
    pub fn scouts_for(self, measure: Measure) -> bool {
        match self {
            Self::StandIn => false,
            Self::Scout | Self::LastHope => measure == Measure::Outcome,
            #[cfg(feature = "jit")]
            Self::ScoutOfScoresToo => matches!(measure, Measure::Outcome | Measure::Score),
        }
    }
}

impl Role {
    pub fn is_family(self) -> bool {
        matches!(self, Self::Theorem | Self::Family | Self::FamilyByTrial | Self::FamilyOfAnySize)
    }

    /// `is_modest` if the rules are small enough to analyse.
    pub fn is_admitted(self, job: &Job, engine: Engine, is_modest: bool) -> bool {
        match self {
            Self::Family | Self::FamilyOfAnySize | Self::InBox
                if job.instance.program.moves_again() =>
            {
                false
            }
            Self::Family | Self::FamilyByTrial => {
                engine == Engine::Auto && is_modest && job.checkpoint.is_none()
            }
            Self::Theorem => engine == Engine::Auto && job.proof().is_some(),
            Self::FamilyOfAnySize => engine == Engine::Auto,
            Self::FirstTry | Self::InBox => engine != Engine::Reference && is_modest,
            Self::Reference => engine == Engine::Reference,
            Self::Last => engine != Engine::Reference,
        }
    }
}

fn share_of_stand_in(lap: Work, outlook: Outlook, _: &Demand) -> Option<Work> {
    (outlook == Outlook::Preparing).then_some(lap / 2)
}

fn share_of_light_sweep(lap: Work, outlook: Outlook, demand: &Demand) -> Option<Work> {
    let fits = outlook != Outlook::Preparing && demand.facts().most_moves >= FEWEST_MOVES;
    fits.then_some(lap.saturating_mul(16))
}

#[cfg(feature = "jit")]
fn share_of_reversed(lap: Work, outlook: Outlook, demand: &Demand) -> Option<Work> {
    let share = match outlook {
        Outlook::ShortLines => lap / 8,
        Outlook::LongLines => lap / 2,
        Outlook::Preparing | Outlook::Exhaustive => return None,
    };
    let facts = demand.facts();
    (facts.most_moves >= FEWEST_MOVES && facts.has_no_cycle()).then_some(share)
}

fn share_of_breadth_first(lap: Work, outlook: Outlook, demand: &Demand) -> Option<Work> {
    let may_not_end = || !demand.facts().is_finite() && !demand.facts().is_sure_to_end();
    match outlook {
        Outlook::Preparing => None,
        Outlook::LongLines if may_not_end() => Some(lap),
        Outlook::LongLines => Some(lap / 8),
        Outlook::ShortLines | Outlook::Exhaustive => Some(lap / 32),
    }
}

/// It may need far less than retrograde analysis explores.
fn share_of_depth_first(lap: Work, outlook: Outlook, _: &Demand) -> Option<Work> {
    (outlook == Outlook::Exhaustive).then_some(lap / 8)
}
