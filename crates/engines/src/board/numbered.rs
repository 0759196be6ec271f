//! The parts that ground rules fall into, numbered for sums. Each is stored as its least image.

use std::sync::Arc;

use indexmap::IndexSet;

use super::bitboards::{Board, OnBitboards, on_bitboards};
use super::bits::{Planes, Sites};
use super::grounded::Grounding;
use crate::oracle::Description;
use crate::race::Step;
use crate::shared::costs::Costs;
use crate::sums::{OptionStack, Outlook, PartId, Parts};
use caniwin_core::runtime::slices::next_number;
use caniwin_core::runtime::{Budget, Result, Threshold, Work, simd};
use caniwin_core::values::partisan::{Pair, Player};
use caniwin_lang::{Instance, State};

const WORK_PER_OPTION: Work = 80;
/// A part with no more sites and moves than these has few enough positions for all to be valued.
const MOST_SITES_OF_SMALL: Threshold<u32> = Threshold { tuned: 6, low: 2 };
const MOST_MOVES_OF_SMALL: u32 = 16;

struct NumberedParts<S, const P: usize> {
    grounding: Arc<Grounding>,
    board: Board<S, P>,
    keys: IndexSet<Planes<S, P>, foldhash::fast::RandomState>,
    /// The parts of the options that are being made, with an empty one after each option.
    made: Vec<Planes<S, P>>,
    costs: Costs,
}

/// The parts of positions like `state`, for rules that sums allow. They go on to spend `budget`.
pub fn parts(
    instance: &Arc<Instance>,
    state: &State,
    budget: &Budget,
    allowance: Work,
) -> Result<Step<Box<dyn Parts>>> {
    Grounding::new(instance, state, budget, allowance)?.and_then(|grounding| {
        let parts = new(Arc::new(grounding), budget);
        Ok(parts.map_or(Step::Declined("its players can only alternate"), Step::Done))
    })
}

/// `None` if no size of bitboard holds the game, or if the players can only alternate.
pub(super) fn new(grounding: Arc<Grounding>, budget: &Budget) -> Option<Box<dyn Parts>> {
    struct Numbering<'a>(Arc<Grounding>, &'a Budget);

    impl OnBitboards for Numbering<'_> {
        type Output = Box<dyn Parts>;

        fn run<S: Sites, const P: usize>(self) -> Self::Output {
            let Self(grounding, budget) = self;
            Box::new(NumberedParts::<S, P> {
                board: Board::new(&grounding.model, &grounding.symmetry),
                grounding,
                keys: IndexSet::default(),
                made: Vec::new(),
                costs: Costs::new(budget),
            })
        }
    }

    if grounding.board.alternates() {
        return None;
    }
    on_bitboards(grounding.symmetry.sites(), grounding.model.planes, Numbering(grounding, budget))
}

impl<S: Sites, const P: usize> NumberedParts<S, P> {
    #[inline]
    fn number(&mut self, key: Planes<S, P>) -> Result<PartId> {
        next_number(self.keys.insert_full(key).0).map(PartId)
    }

    fn spend(&mut self, work: Work) -> Result<()> {
        // Each key has a hash and an index, and the indices exist twice while they grow.
        let (count, bytes_each) = (self.keys.len(), size_of::<Planes<S, P>>() + 8 + 32);
        self.costs.tick_with(work, |lease| {
            lease.cover((count * bytes_each) as u64, || format!("a game of {count} parts"))
        })
    }
}

impl<S: Sites, const P: usize> Parts for NumberedParts<S, P> {
    fn description(&self) -> Description {
        let reason =
            format!("{}; positions fall into independent parts", self.grounding.describe());
        Description::new("parts (board)", reason)
    }

    fn is_impartial(&self) -> bool {
        self.board.players.len() == 1
    }

    fn covers(&self, state: &State) -> bool {
        self.grounding.board.encode(state).is_some()
    }

    fn split(&mut self, state: &State) -> Result<Option<Vec<PartId>>> {
        let Some(facts) = self.grounding.facts(state) else { return Ok(None) };
        let mut keys = Vec::new();
        self.board.each_part(Planes::of(&facts), |part| keys.push(self.board.key(part)));
        keys.into_iter().map(|key| self.number(key)).collect::<Result<_>>().map(Some)
    }

    fn options(&mut self, part: PartId, player: Player, stack: &mut OptionStack) -> Result<()> {
        let (board, position) = (&self.board, self.keys[part.0 as usize]);
        let mut made = std::mem::take(&mut self.made);
        simd::run(
            self.costs.budget.simd(),
            #[inline(always)]
            |_| {
                board.player(player).each_move(position, |choice| {
                    board.each_part(choice.apply(position), |part| made.push(board.fold(part).key));
                    made.push(Planes::NONE);
                })
            },
        );
        self.spend(WORK_PER_OPTION * made.len() as Work)?;
        for key in made.drain(..) {
            if key.is_empty() { stack.end_option()? } else { stack.push_part(self.number(key)?) }
        }
        self.made = made;
        Ok(())
    }

    fn outlook(&self, part: PartId) -> Outlook {
        let (board, position) = (&self.board, self.keys[part.0 as usize]);
        let legal = Pair::from_fn(|player| board.player(player).legal.count(position));
        let moves = legal.left + legal.right;
        let reserves =
            (board.only_uses_up && !self.is_impartial()).then(|| board.reserves(position, 0));
        let floor = reserves.map(|[left, right]| Pair {
            left: left.least as i32 - right.most as i32,
            right: right.least as i32 - left.most as i32,
        });
        let longest = reserves
            .map_or(self.grounding.longest, |[left, right]| (left.most + right.most).into());
        let counted = floor.map_or(0, |floor| 4 * (floor.left - floor.right));
        Outlook {
            floor,
            lead: counted + legal.left as i32 - legal.right as i32,
            moves,
            longest_play: Some(longest),
            is_small: position.sites().count() <= MOST_SITES_OF_SMALL.under(&self.costs.budget)
                && moves <= MOST_MOVES_OF_SMALL,
        }
    }
}
