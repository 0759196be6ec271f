//! Finds the position that a list of moves reaches.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use crate::request::Side;
use caniwin_core::runtime::{Error, Result};
use caniwin_core::values::Outcome;
use caniwin_lang::{Narrowing, Words};
use caniwin_prove::pattern;
use caniwin_solve::{Move, Planner, Position, Question};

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

/// Where a game stands.
pub(super) struct Reached {
    pub position: Position,
    pub turn: Side,
    /// What the player to move has scored so far, less what the other has.
    lead: i128,
}

impl Reached {
    pub fn by(
        planner: &mut Planner,
        start: Position,
        starter: Side,
        moves: &[MoveId],
    ) -> Result<Self> {
        let mut reached = Self { position: start, turn: starter, lead: 0 };
        for (index, id) in moves.iter().enumerate() {
            planner.budget().check()?;
            let Self { position, turn, lead } = reached;
            let Some(choice) = id.find(planner, &position)? else {
                return Err(Error::input(format!("move {} is not legal at {position}", index + 1)));
            };
            let movers_lead = lead + i128::from(choice.score);
            let lead = if choice.again { movers_lead } else { -movers_lead };
            reached = Self { position: position.after(&choice), turn: turn.after(&choice), lead };
        }
        Ok(reached)
    }

    /// The result of best play for the player to move, counting what has been scored.
    pub fn prospect(&self, planner: &mut Planner) -> Result<Prospect> {
        let solution = pattern::solve(planner, &self.position, Question::default())?;
        let sign = i128::from(self.position.score_sign());
        let margin = solution.score.map(|score| sign * i128::from(score) + self.lead);
        let by_score = margin.map(|margin| Outcome::from_sign(margin.signum() as i64));
        let score = margin.map(|margin| sign * margin);
        Ok(Prospect { outcome: by_score.unwrap_or(solution.outcome), score })
    }
}
