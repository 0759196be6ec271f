//! Parts with the same tree of moves are one in any sum, also in misère play.

use super::Fold;
use super::walk::Solved;
use crate::shared::costs::Costs;
use caniwin_core::runtime::slices::SliceSet;
use caniwin_core::runtime::{Budget, Result, Work, numbers};
use caniwin_core::values::partisan::{Pair, Player};

const WORK_PER_OPTION: Work = 80;

/// The number of a tree of moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tree(u32);

/// Stands between Left's options and Right's.
const BAR: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Traits {
    /// How many of its options are Left's.
    lefts: usize,
    longest_play: u32,
    /// Its value in normal play, if it is impartial all the way down.
    grundy: Option<u32>,
}

/// Every tree, stored once.
pub struct Trees {
    /// The options: sorted sums of trees that have a move.
    sums: SliceSet<Tree>,
    /// Each tree as the numbers of its options among those.
    options: SliceSet<u32>,
    traits: Vec<Traits>,
    costs: Costs,
}

impl Trees {
    pub(super) fn new(budget: &Budget) -> Self {
        let (sums, options, traits) = Default::default();
        Self { sums, options, traits, costs: Costs::new(budget) }
    }

    #[inline]
    fn traits(&self, tree: Tree) -> Traits {
        self.traits[tree.0 as usize]
    }

    pub(super) fn has_move(&self, tree: Tree) -> bool {
        self.traits(tree).longest_play > 0
    }

    pub(super) fn options(&self, tree: Tree, player: Player) -> &[u32] {
        let (options, lefts) = (self.options.get(tree.0), self.traits(tree).lefts);
        if player == Player::Left { &options[..lefts] } else { &options[lefts + 1..] }
    }

    /// One of the [`Self::options`].
    #[inline]
    pub(super) fn sum(&self, option: u32) -> &[Tree] {
        self.sums.get(option)
    }

    #[inline]
    pub(super) fn grundy(&self, sum: &[Tree]) -> Option<u32> {
        sum.iter().try_fold(0, |xor, &tree| Some(xor ^ self.traits(tree).grundy?))
    }

    #[inline]
    pub(super) fn longest_play(&self, sum: &[Tree]) -> u32 {
        sum.iter().fold(0, |total, &tree| total.saturating_add(self.traits(tree).longest_play))
    }

    /// Sorts a sum. Two parts that each last one move cancel.
    #[inline]
    pub(super) fn tidy_impartial(&self, sum: &mut Vec<Tree>) {
        sum.sort_unstable();
        let is_star = |&tree: &Tree| self.traits(tree).longest_play == 1;
        if let Some(first) = sum.iter().position(is_star) {
            let stars = sum[first..].iter().take_while(|tree| is_star(tree)).count();
            sum.drain(first..first + stars / 2 * 2);
        }
    }

    fn traits_from(&self, options: &Pair<Vec<u32>>) -> Traits {
        let sums = |player| options[player].iter().map(|&sum| self.sums.get(sum));
        let longest = Player::BOTH.into_iter().flat_map(sums).map(|sum| self.longest_play(sum));
        let values: Option<Vec<i64>> =
            sums(Player::Left).map(|sum| self.grundy(sum).map(i64::from)).collect();
        let values = values.filter(|_| options.left == options.right);
        Traits {
            lefts: options.left.len(),
            longest_play: longest.max().map_or(0, |longest| longest.saturating_add(1)),
            grundy: values.map(|values| numbers::mex(&values) as u32),
        }
    }
}

impl Fold for Trees {
    type Value = Tree;

    fn combine(&mut self, solved: Solved<Tree>) -> Result<Tree> {
        let (mut options, mut sum) = (Pair::<Vec<u32>>::default(), Vec::new());
        for player in Player::BOTH {
            for option in solved.options(player) {
                sum.clear();
                sum.extend(option.filter(|&tree| self.has_move(tree)));
                sum.sort_unstable();
                options[player].push(self.sums.intern(&sum)?);
            }
            options[player].sort_unstable();
            options[player].dedup();
        }
        let row = [&options.left[..], &[BAR], &options.right].concat();
        let tree = Tree(self.options.intern(&row)?);
        if self.traits.len() < self.options.len() {
            self.traits.push(self.traits_from(&options));
        }
        self.costs.tick_with(WORK_PER_OPTION * row.len() as Work, |lease| {
            let bytes = self.sums.bytes() + self.options.bytes();
            let (bytes, count) = (bytes + size_of_val(&self.traits[..]) as u64, self.traits.len());
            lease.cover(bytes, || format!("the moves of {count} parts"))
        })?;
        Ok(tree)
    }
}
