//! Finds the position that a list of moves reaches.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use crate::request::Side;
use crate::request::refusal::Refusal;
use caniwin_core::runtime::Result;
use caniwin_core::values::Outcome;
use caniwin_lang::{Narrowing, Words};
use caniwin_prove::pattern;
use caniwin_solve::{Move, Planner, Position, Question, Worth};

/// Tells one move of a position from all others.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MoveId {
    /// The part of the sum, from 0.
    pub part: usize,
    /// The `move` statement, from 0.
    pub rule: usize,
    /// The values of its loop variables. One that is no integer takes several numbers.
    pub with: Vec<i64>,
}

impl MoveId {
    pub(super) fn of(choice: &Move) -> Self {
        let mut with = Words::new();
        choice.with.iter().for_each(|(_, value)| value.encode(&mut with));
        Self { part: choice.part, rule: choice.rule(), with: with.into_vec() }
    }

    fn find(&self, planner: &mut Planner, position: &Position) -> Result<Option<Move>> {
        if self.part >= position.parts().len() {
            return Ok(None);
        }
        let narrowing = Narrowing::keeping(0, self.with.clone());
        let mut found = None;
        let _ = planner.each_move_in(position, self.part, Some(narrowing), &mut |_, choice| {
            if Self::of(&choice) != *self {
                return Ok(ControlFlow::Continue(()));
            }
            found = Some(choice);
            Ok(ControlFlow::Break(()))
        })?;
        Ok(found)
    }
}

/// How a game ends for the player to move.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Prospect {
    /// The result.
    pub outcome: Outcome,
    /// In a scoring game, the margin or the shared total over the whole game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<i128>,
}

/// How the game ends for the player who makes a move.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct MoveVerdict {
    /// The result, and any score.
    #[serde(flatten)]
    pub prospect: Prospect,
    /// How many moves it then lasts, that one included, where that is cheap to find.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remoteness: Option<u64>,
}

/// Where a game stands.
pub(super) struct Reached {
    pub position: Position,
    pub turn: Side,
    /// What the first player and the second have scored so far.
    pub points: [i128; 2],
}

impl Reached {
    pub fn by(
        planner: &mut Planner,
        start: Position,
        starter: Side,
        moves: &[MoveId],
    ) -> Result<Self> {
        let mut reached = Self { position: start, turn: starter, points: [0; 2] };
        for (index, id) in moves.iter().enumerate() {
            planner.budget().check()?;
            let Self { position, turn, mut points } = reached;
            let Some(choice) = id.find(planner, &position)? else {
                return Err(Refusal::IllegalMove(index + 1, position.to_string()).into());
            };
            points[usize::from(turn == Side::Second)] += i128::from(choice.score);
            reached = Self { position: position.after(&choice), turn: turn.after(&choice), points };
        }
        Ok(reached)
    }

    /// The result of best play for the player to move, counting what has been scored.
    pub fn prospect(&self, planner: &mut Planner) -> Result<Prospect> {
        let solution = pattern::solve(planner, &self.position, Question::default())?;
        let margin = solution.score.map(|score| self.position.score_sign() * score);
        Ok(self.with_points(solution.outcome, margin))
    }

    pub fn verdict(&self, worth: Worth) -> MoveVerdict {
        MoveVerdict {
            prospect: self.with_points(worth.outcome, worth.margin),
            remoteness: worth.remoteness,
        }
    }

    /// The total that both players have added to so far, if they share one.
    pub fn shared_total(&self) -> Option<i128> {
        self.position.shares_a_total().then(|| i128::from(self.position.score_sign()) * self.lead())
    }

    /// What the player to move has scored so far, less what the other has.
    fn lead(&self) -> i128 {
        let [first, second] = self.points;
        if self.turn == Side::First { first - second } else { second - first }
    }

    /// From the result and the margin of the rest of the game, for the player to move.
    fn with_points(&self, outcome: Outcome, margin: Option<i64>) -> Prospect {
        let margin = margin.map(|margin| i128::from(margin) + self.lead());
        let by_score = margin.map(|margin| Outcome::from_sign(margin.signum() as i64));
        let score = margin.map(|margin| i128::from(self.position.score_sign()) * margin);
        Prospect { outcome: by_score.unwrap_or(outcome), score }
    }
}
