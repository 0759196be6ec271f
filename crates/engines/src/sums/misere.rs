//! Misère sums. Parts with the same tree of moves are one, so that more sums meet in the table.

use std::ops::ControlFlow;

use super::search::{Flow, RowSearch, Sum};
use super::walk::Solved;
use super::{Fold, Games, Piece};
use crate::oracle::Description;
use crate::shared::costs::Costs;
use caniwin_core::runtime::slices::SliceSet;
use caniwin_core::runtime::{Budget, Result, Stop, Work, numbers};
use caniwin_core::values::partisan::{Pair, Player};

const WORK_PER_OPTION: Work = 80;
/// A position that is lost in normal play is mostly lost in misère play too, so it goes first.
const RANK_OF_NORMAL_WIN: i64 = 1 << 40;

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
    fn new(budget: &Budget) -> Self {
        let (sums, options, traits) = Default::default();
        Self { sums, options, traits, costs: Costs::new(budget) }
    }

    #[inline]
    fn traits(&self, tree: Tree) -> Traits {
        self.traits[tree.0 as usize]
    }

    fn has_move(&self, tree: Tree) -> bool {
        self.traits(tree).longest_play > 0
    }

    fn options(&self, tree: Tree, player: Player) -> &[u32] {
        let (options, lefts) = (self.options.get(tree.0), self.traits(tree).lefts);
        if player == Player::Left { &options[..lefts] } else { &options[lefts + 1..] }
    }

    #[inline]
    fn grundy(&self, sum: &[Tree]) -> Option<u32> {
        sum.iter().try_fold(0, |xor, &tree| Some(xor ^ self.traits(tree).grundy?))
    }

    #[inline]
    fn longest_play(&self, sum: &[Tree]) -> u32 {
        sum.iter().fold(0, |total, &tree| total.saturating_add(self.traits(tree).longest_play))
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

/// The moves of sums of trees.
struct Play<'a> {
    trees: &'a Trees,
    is_impartial: bool,
    option: Vec<Tree>,
}

impl Play<'_> {
    /// Sorts the option. In an impartial sum, two parts that each last one move cancel.
    fn tidy(&mut self) {
        self.option.sort_unstable();
        let is_star = |&tree: &Tree| self.trees.traits(tree).longest_play == 1;
        if self.is_impartial
            && let Some(first) = self.option.iter().position(is_star)
        {
            let stars = self.option[first..].iter().take_while(|tree| is_star(tree)).count();
            self.option.drain(first..first + stars / 2 * 2);
        }
    }

    fn rank(&self) -> i64 {
        let is_normal_loss = self.trees.grundy(&self.option) == Some(0);
        let length = i64::from(self.trees.longest_play(&self.option));
        if is_normal_loss { length } else { RANK_OF_NORMAL_WIN + length }
    }
}

impl Sum for Play<'_> {
    type Term = Tree;

    fn next(&self, player: Player) -> Player {
        if self.is_impartial { Player::Left } else { player.other() }
    }

    fn offer_options(
        &mut self,
        row: &[Tree],
        player: Player,
        search: &mut RowSearch<Tree>,
    ) -> Flow {
        let (trees, mut has_move) = (self.trees, false);
        for place in (0..row.len()).filter(|&place| place == 0 || row[place - 1] != row[place]) {
            for &left in trees.options(row[place], player) {
                has_move = true;
                row.clone_into(&mut self.option);
                self.option.remove(place);
                self.option.extend_from_slice(trees.sums.get(left));
                self.tidy();
                if search.offer(&self.option, self.next(player), self.rank())?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
        Ok(if has_move { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    }
}

/// Valid where no part can reach a fault or a cycle, which finding its tree shows.
pub struct MisereSums {
    pub games: Games<Trees>,
    search: RowSearch<Tree>,
}

impl MisereSums {
    pub fn new(budget: &Budget) -> Self {
        Self { games: Games::new(budget, Trees::new), search: RowSearch::new(budget, budget) }
    }

    pub fn description() -> Description {
        Description::new(
            "sum (misère)",
            "values don't add, so sorted sums are searched, with one number for each tree of moves",
        )
    }

    /// The row of `pieces`, whose trees must be known, and who stands for `player` in it.
    fn start(&self, pieces: &[Piece], player: Player) -> (Vec<Tree>, Player) {
        let trees = &self.games.fold;
        let known = pieces.iter().map(|&piece| self.games.known(piece).expect("it is solved"));
        let option: Vec<Tree> = known.filter(|&tree| trees.has_move(tree)).collect();
        let mut play = Play { trees, is_impartial: trees.grundy(&option).is_some(), option };
        play.tidy();
        (play.option, if play.is_impartial { Player::Left } else { player })
    }

    /// Whether `player` wins by starting, if that needs no more search.
    pub fn known(&self, pieces: &[Piece], player: Player) -> Option<bool> {
        pieces.iter().try_for_each(|&piece| self.games.known(piece).map(drop))?;
        let (row, player) = self.start(pieces, player);
        self.search.known(&row, player)
    }

    /// The tree of each piece must be known.
    pub fn wins(&mut self, pieces: &[Piece], player: Player) -> Result<bool> {
        let ((row, player), trees) = (self.start(pieces, player), &self.games.fold);
        let mut play =
            Play { trees, is_impartial: trees.grundy(&row).is_some(), option: Vec::new() };
        self.search.wins(&mut play, &row, player).map_err(|stop| match stop {
            Stop::Failed(error) => error,
            Stop::Unfit => unreachable!("trees have no cycle"),
        })
    }
}
