//! Misère sums, by search over the trees of their parts.

use std::ops::ControlFlow;

use super::genus::{Genera, Genus};
use super::search::{Flow, RowSearch, Sum};
use super::trees::{Tree, Trees};
use super::{Games, Piece, Quotients};
use crate::oracle::Description;
use caniwin_core::runtime::{Budget, Result, Stop, Work};
use caniwin_core::values::partisan::Player;

/// A position that is lost in normal play is mostly lost in misère play too, so it goes first.
const RANK_OF_NORMAL_WIN: i64 = 1 << 40;

/// The moves of sums of trees.
struct Play<'a> {
    trees: &'a Trees,
    is_impartial: bool,
    option: Vec<Tree>,
}

impl Play<'_> {
    fn tidy(&mut self) {
        match self.is_impartial {
            true => self.trees.tidy_impartial(&mut self.option),
            false => self.option.sort_unstable(),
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
                self.option.extend_from_slice(trees.sum(left));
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
    pub quotients: Quotients,
    search: RowSearch<Tree>,
    genera: Genera,
}

impl MisereSums {
    pub fn new(budget: &Budget) -> Self {
        let games = Games::new(budget, Trees::new);
        Self {
            quotients: Quotients::new(&games),
            search: RowSearch::new(games.share(), budget),
            genera: Genera::new(budget),
            games,
        }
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

    /// The pieces must be impartial.
    pub fn genus(&mut self, pieces: &[Piece]) -> Result<Genus> {
        pieces.iter().try_for_each(|&piece| self.games.value(piece).map(drop))?;
        self.genera.of(&self.games.fold, self.start(pieces, Player::Left).0)
    }

    /// `None` once it has done `allowance` of work on the trees, or as much on the search.
    pub fn wins(
        &mut self,
        pieces: &[Piece],
        player: Player,
        allowance: Work,
    ) -> Result<Option<bool>> {
        if !self.games.solve_within(allowance, pieces)? {
            return Ok(None);
        }
        let (row, player) = self.start(pieces, player);
        self.games.within(allowance, |games| {
            let trees = &games.fold;
            let mut play =
                Play { trees, is_impartial: trees.grundy(&row).is_some(), option: Vec::new() };
            self.search.wins(&mut play, &row, player).map_err(|stop| match stop {
                Stop::Failed(error) => error,
                Stop::Unfit => unreachable!("trees have no cycle"),
            })
        })
    }
}
