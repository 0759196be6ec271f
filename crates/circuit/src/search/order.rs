//! Which move to try first. No value depends on it.

use super::child::{Child, Node};
use crate::code::{Code, Runner};
use crate::layout::LANES;

/// What each thing about a move adds to its rank.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Style {
    /// Of each move that it leaves the opponent, and the mover.
    replies: i32,
    moves: i32,
    threats: i32,
    gain: i32,
    again: i32,
    /// Of the payoff, if the game were to stop there.
    payoff: i32,
    promise: i32,
    /// Of its place in written order.
    place: i32,
    /// For each time that it has settled a position after another move had failed to.
    history: i32,
}

const UNIT: i32 = 1 << 10;
/// For a move that the table has a lower bound for, so that it has been good enough before.
const PROVEN: i32 = 4 * UNIT;
const MOST_HISTORY: i32 = 8 * UNIT;

/// What is tried on small positions of the game, one at a time. None adds history, which
/// flatters itself on a few samples and can cost a long search many times its length.
pub const VARIATIONS: &[fn(Style) -> Style] = &[
    |it| Style { replies: -UNIT, moves: UNIT, ..it },
    |it| Style { replies: -UNIT, moves: 0, ..it },
    |it| Style { replies: 0, moves: 0, ..it },
    |it| Style { threats: 4 * UNIT - it.threats, ..it },
    |it| Style { history: 0, ..it },
    |it| Style { place: -it.place, ..it },
    |it| Style { gain: UNIT - it.gain, ..it },
    |it| Style { again: 64 * UNIT - it.again, ..it },
    |it| Style { payoff: UNIT / 4 - it.payoff, ..it },
];

impl Style {
    /// What suits most games of the kind.
    pub fn first(code: &Code) -> Self {
        let plain =
            Self { gain: UNIT, again: 64 * UNIT, promise: UNIT / 8, place: 1, ..Self::default() };
        if code.players[0].moves.iter().any(|it| it.promise > 1) {
            // There are lines to complete.
            Self { threats: 4 * UNIT, ..plain }
        } else if code.has_gains {
            Self { replies: -UNIT, ..plain }
        } else {
            Self { replies: -UNIT, moves: UNIT, history: UNIT / 64, ..plain }
        }
    }

    /// For the first move, which is shown. Ties go to the earliest in written order.
    pub fn at_root(code: &Code) -> Self {
        Self { place: -1, ..Self::first(code) }
    }

    /// Without what can make no difference in this game.
    pub fn for_game(self, code: &Code) -> Self {
        let kept = |weight, matters| if matters { weight } else { 0 };
        Self {
            threats: kept(self.threats, code.players.iter().any(|it| it.threats.is_some())),
            gain: kept(self.gain, code.has_gains),
            payoff: kept(self.payoff, code.is_scored),
            again: kept(self.again, code.moves_again),
            ..self
        }
    }

    /// Of a move of the player `turn`, whatever has been learnt.
    #[inline(always)]
    pub fn rank<const W: usize>(
        &self,
        code: &Code,
        runner: &mut Runner,
        turn: usize,
        child: &Child<W>,
    ) -> i32 {
        let Node { position, turn: next } = child.node();
        let (left, place) = (&code.players[next], child.place());
        let mut rank = self.gain * child.gain + self.again * i32::from(child.again);
        rank += self.promise * code.players[turn].moves[place].promise + self.place * place as i32;
        if self.replies != 0 {
            let [next, other] = runner.get(left.mobility, &position).map(|count| count as i32);
            let [moves, replies] = if child.again { [next, other] } else { [other, next] };
            rank += self.replies * replies + self.moves * moves;
        }
        if let Some(threats) = left.threats.filter(|_| self.threats != 0) {
            rank += self.threats * runner.get::<1>(threats, &position)[0] as i32;
        }
        if self.payoff != 0 {
            rank += self.payoff * child.worth(runner.get::<1>(left.stuck, &position)[0] as i32);
        }
        rank
    }
}

/// A style, and what the search has learnt while using it.
#[derive(Clone)]
pub struct Order {
    pub style: Style,
    /// What has been learnt on small searches is used only from their depth on. Nearer to the
    /// root it often misleads, and a change there would waste the work so far.
    pub from_depth: usize,
    first: Style,
    /// For each player, of each move.
    history: [Vec<i32>; 2],
    /// In a game of placement, how much each lane has won, and the one that last did at each depth.
    pub merits: [i64; LANES],
    pub killers: [u64; LANES + 1],
}

impl Order {
    pub fn new(code: &Code, style: Style) -> Self {
        let history =
            [0, 1].map(|turn| vec![0; code.players.get(turn).map_or(0, |it| it.moves.len())]);
        Self {
            style: style.for_game(code),
            from_depth: 0,
            first: Style::first(code).for_game(code),
            history,
            merits: [0; LANES],
            killers: [0; LANES + 1],
        }
    }

    #[inline(always)]
    pub fn style_at(&self, depth: usize) -> Style {
        if depth < self.from_depth { self.first } else { self.style }
    }

    /// What is added to the style's rank.
    #[inline(always)]
    pub fn bonus(&self, turn: usize, place: usize, is_proven: bool) -> i32 {
        self.history[turn][place] + PROVEN * i32::from(is_proven)
    }

    /// The move at `good` has settled a position, after that at `bad` was tried in vain.
    #[inline(always)]
    pub fn correct(&mut self, turn: usize, good: usize, bad: usize) {
        let (history, step) = (&mut self.history[turn], self.style.history);
        history[good] = (history[good] + step).min(MOST_HISTORY);
        history[bad] = (history[bad] - step).max(-MOST_HISTORY);
    }
}
