//! Compares stoppers. G ≤ H where Left, moving second, can keep from losing H − G, if only by playing for ever.
//!
//! Every claim is taken to hold until it is refuted, and only those that the question needs are looked at.

use foldhash::HashMap;
use indexmap::IndexMap;
use smallvec::SmallVec;

use super::Stopper;
use crate::runtime::{Result, Work};
use crate::values::partisan::graph::{Link, Moves};
use crate::values::partisan::{Forms, Player};

const WORK_PER_STEP: Work = 80;
const BYTES_PER_CLAIM: usize = 300;
/// Memory is counted in steps of more than this.
const LEASED_AT_ONCE: u64 = 0xFFFF;

pub(super) type Place = Link<Stopper>;

/// That Left survives `high` − `low`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Claim {
    low: Place,
    high: Place,
    mover: Player,
}

#[derive(Default)]
struct Trial {
    /// How many moves have been tried. Left's claim rests on the last of them, and Right's on all.
    tried: u64,
    is_refuted: bool,
    /// The trials that rest on this one.
    dependents: SmallVec<[usize; 2]>,
}

/// A graph whose nodes are compared with stoppers, or are stoppers. Its moves may change, as long as
/// every node keeps its value.
#[derive(Default)]
pub(super) struct Draft {
    pub graph: Vec<Moves<Stopper>>,
    claims: HashMap<Claim, bool>,
}

impl Draft {
    pub fn new(graph: Vec<Moves<Stopper>>) -> Self {
        Self { graph, claims: HashMap::default() }
    }

    pub fn count_claims(&self) -> usize {
        self.claims.len()
    }

    pub fn count_options(&self, forms: &Forms, place: Place, player: Player) -> u64 {
        match place {
            Link::Known(stopper) => forms.count_options(stopper, player),
            Link::Node(node) => self.graph[node][player].len() as u64,
        }
    }

    pub fn option(
        &self,
        forms: &mut Forms,
        place: Place,
        player: Player,
        index: u64,
    ) -> Result<Place> {
        match place {
            Link::Known(stopper) => forms.nth_option(stopper, player, index).map(Link::Known),
            Link::Node(node) => Ok(self.graph[node][player][index as usize]),
        }
    }

    /// Whether `player` likes `first` at least as much as `second`.
    pub fn favours(
        &mut self,
        forms: &mut Forms,
        player: Player,
        first: Place,
        second: Place,
    ) -> Result<bool> {
        let (low, high) = if player == Player::Left { (second, first) } else { (first, second) };
        let claim = Claim { low, high, mover: Player::Right };
        forms.spend(WORK_PER_STEP)?;
        self.known(forms, claim)?.map_or_else(|| self.try_out(forms, claim), Ok)
    }

    pub fn are_equal(&mut self, forms: &mut Forms, first: Place, second: Place) -> Result<bool> {
        Ok(self.favours(forms, Player::Left, first, second)?
            && self.favours(forms, Player::Right, first, second)?)
    }

    fn known(&self, forms: &mut Forms, claim: Claim) -> Result<Option<bool>> {
        use Stopper::Short;

        Ok(match (claim.low, claim.high, claim.mover) {
            (low, high, Player::Right) if low == high => Some(true),
            (Link::Known(Short(low)), Link::Known(Short(high)), mover) => Some(match mover {
                Player::Right => forms.is_at_most(low, high)?,
                Player::Left => !forms.is_at_most(high, low)?,
            }),
            (Link::Known(_), Link::Known(_), _) => forms.loopy.claims.get(&claim).copied(),
            _ => self.claims.get(&claim).copied(),
        })
    }

    /// The claim after one of the moves. A move in −`low` is one of the other player's in `low`.
    fn after(&self, forms: &mut Forms, claim: Claim, index: u64) -> Result<Option<Claim>> {
        let Claim { low, high, mover } = claim;
        let next = Claim { mover: mover.other(), ..claim };
        Ok(match index.checked_sub(self.count_options(forms, high, mover)) {
            None => Some(Claim { high: self.option(forms, high, mover, index)?, ..next }),
            Some(index) if index < self.count_options(forms, low, mover.other()) => {
                Some(Claim { low: self.option(forms, low, mover.other(), index)?, ..next })
            }
            Some(_) => None,
        })
    }

    fn try_out(&mut self, forms: &mut Forms, root: Claim) -> Result<bool> {
        let mut trials = Trials::from_iter([(root, Trial::default())]);
        let (mut waiting, mut lease) = (vec![0], forms.budget.lease());
        while let Some(id) = waiting.pop() {
            forms.spend(WORK_PER_STEP)?;
            let bytes = BYTES_PER_CLAIM * (trials.len() + self.claims.len());
            lease
                .cover(bytes as u64 & !LEASED_AT_ONCE, || "comparing values with cycles".into())?;
            let (&claim, trial) = trials.get_index_mut(id).expect("ids index the trials");
            if trial.is_refuted {
                continue;
            }
            trial.tried += 1;
            let needs_every_move = claim.mover == Player::Right;
            let Some(next) = self.after(forms, claim, trial.tried - 1)? else {
                if !needs_every_move {
                    refute(&mut trials, id, &mut waiting);
                }
                continue;
            };
            let mut fresh = None;
            let may_hold = self.known(forms, next)?.unwrap_or_else(|| {
                let entry = trials.entry(next);
                fresh = matches!(entry, indexmap::map::Entry::Vacant(_)).then_some(entry.index());
                let trial = entry.or_default();
                trial.dependents.extend((!trial.is_refuted).then_some(id));
                !trial.is_refuted
            });
            match (needs_every_move, may_hold) {
                (true, true) | (false, false) => waiting.push(id),
                (true, false) => refute(&mut trials, id, &mut waiting),
                (false, true) => {}
            }
            waiting.extend(fresh);
        }
        for (&claim, trial) in &trials {
            let is_lasting = claim.low.node().or(claim.high.node()).is_none();
            let claims = if is_lasting { &mut forms.loopy.claims } else { &mut self.claims };
            claims.insert(claim, !trial.is_refuted);
        }
        Ok(!trials[0].is_refuted)
    }
}

type Trials = IndexMap<Claim, Trial, foldhash::fast::RandomState>;

/// Those in which Left is to move, and that rested on it, wait to try another move.
fn refute(trials: &mut Trials, id: usize, waiting: &mut Vec<usize>) {
    trials[id].is_refuted = true;
    for dependent in std::mem::take(&mut trials[id].dependents) {
        let (claim, trial) = trials.get_index_mut(dependent).expect("ids index the trials");
        match claim.mover {
            Player::Left => waiting.push(dependent),
            Player::Right => {
                trial.is_refuted = true;
                waiting.extend(std::mem::take(&mut trial.dependents));
            }
        }
    }
}

impl Forms {
    /// Whether `player` likes `first` at least as much as `second`.
    pub fn favours(&mut self, player: Player, first: Stopper, second: Stopper) -> Result<bool> {
        Draft::default().favours(self, player, Link::Known(first), Link::Known(second))
    }
}
