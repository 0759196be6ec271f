//! Positions that soon fall apart: small parts by value, and the rest by search.

use fastrand::Rng;

use super::{GameId, OptionStack, PartId, PartisanSums, Parts, Piece, Term};
use crate::oracle::{Description, Job, Oracle, Turn};
use crate::race::Step;
use caniwin_core::runtime::work::MILLISECOND;
use caniwin_core::runtime::{Budget, ErrorCode, ErrorKind, Result, Work};
use caniwin_core::values::partisan::Player;
use caniwin_core::values::{Code, Measure, Measured, Outcome};
use caniwin_lang::State;

const PLAYOUTS: u32 = 24;
/// Rules may have a cycle, and a position may be won in one move.
const WORK_FOR_PLAYOUTS: Work = 60 * MILLISECOND;
/// After so many, those that are far from enough end the trial.
const FEWEST_PLAYOUTS: u32 = 4;
/// The share of the moves that must be left when a position falls apart, in hundredths. With less,
/// search of the whole is quicker.
const LEAST_LEFT: u32 = 45;

pub struct ByValues {
    sums: PartisanSums,
    game: GameId,
    measure: Measure,
    description: Description,
}

impl ByValues {
    /// `None` unless it suits positions like `state`. `parts` gets the budget that they must spend.
    /// `engine` has the name of whoever makes them, and what that has made of the rules.
    pub fn new(
        job: &Job,
        state: &State,
        engine: Description,
        parts: impl FnOnce(&Budget) -> Option<Box<dyn Parts>>,
    ) -> Result<Option<Self>> {
        let mut sums = PartisanSums::new(&job.budget);
        let Some(mut parts) = parts(sums.games.share()) else { return Ok(None) };
        if !soon_falls_apart(&mut *parts, state, sums.games.share())? {
            return Ok(None);
        }
        let description = Description::new(
            engine.name + " (values of parts)",
            engine.reason + "; positions soon fall into parts, and small ones get their values",
        );
        Ok(Some(Self { game: sums.games.add(parts), sums, measure: job.measure, description }))
    }

    fn terms(&mut self, state: &State) -> Result<Vec<Term>> {
        let (game, parts) = (self.game, self.sums.games.parts(self.game).split(state)?);
        let parts = parts.expect("the layout was prepared for this position");
        Ok(parts.into_iter().map(|part| Term::Unknown(Piece { game, part })).collect())
    }
}

impl Oracle for ByValues {
    fn description(&self) -> Description {
        self.description.clone()
    }

    fn covers(&self, state: &State) -> bool {
        self.sums.games.covers(self.game, state)
    }

    fn value(&mut self, state: &State, _: &mut Turn) -> Result<Step<Measured>> {
        let terms = self.terms(state)?;
        let code = if self.measure == Measure::Grundy {
            let value = self.sums.value(&terms)?;
            self.sums.games.fold.as_atom(value).expect("an impartial game is a nimber").nimber
                as Code
        } else {
            Outcome::win_if(self.sums.wins(&terms, Player::of_turn(state.turn))?) as Code
        };
        Ok(Step::Done(Measured::new(self.measure, code)))
    }

    fn is_at_hand(&mut self, state: &State) -> bool {
        let known =
            self.terms(state).and_then(|it| self.sums.known(&it, Player::of_turn(state.turn)));
        // Any error comes up again when the value is asked for.
        !matches!(known, Ok(None))
    }
}

/// Judges by seeded random games from `state`, which `parts` must cover. They spend `budget`.
pub fn soon_falls_apart(parts: &mut dyn Parts, state: &State, budget: &Budget) -> Result<bool> {
    let deadline = budget.effort() + WORK_FOR_PLAYOUTS;
    let mut trial = || -> Result<bool> {
        let start = parts.split(state)?.expect("the layout was made for this position");
        let (mut rng, mut count, mut left) = (Rng::with_seed(0), 0, 0);
        while count < PLAYOUTS && (count < FEWEST_PLAYOUTS || 3 * left >= LEAST_LEFT * count) {
            let Some(own) = left_when_apart(parts, start.clone(), &mut rng, budget, deadline)?
            else {
                break;
            };
            (count, left) = (count + 1, left + own);
        }
        Ok(count > 0 && left >= LEAST_LEFT * count)
    };
    match trial() {
        Err(error)
            if error.kind() == ErrorKind::Memory || error.code() == Some(ErrorCode::Uncuttable) =>
        {
            Ok(false)
        }
        result => result,
    }
}

/// Plays at random in the largest part until the others hold a third of the legal moves. Gives how
/// many moves there are then, in hundredths of those at the start. `None` if the `deadline` comes first.
fn left_when_apart(
    parts: &mut dyn Parts,
    mut position: Vec<PartId>,
    rng: &mut Rng,
    budget: &Budget,
    deadline: Work,
) -> Result<Option<u32>> {
    let (mut at_start, mut stack) = (None, OptionStack::new(budget));
    loop {
        position.sort_by_cached_key(|&part| parts.outlook(part).moves);
        let moves: u32 = position.iter().map(|&part| parts.outlook(part).moves).sum();
        let left = 100 * moves / *at_start.get_or_insert(moves.max(1));
        let Some(largest) = position.pop().filter(|_| left >= LEAST_LEFT / 2) else {
            return Ok(Some(0));
        };
        if 3 * parts.outlook(largest).moves <= 2 * moves {
            return Ok(Some(left.min(100)));
        } else if budget.effort() > deadline {
            return Ok(None);
        }
        stack.truncate(0);
        Player::BOTH
            .into_iter()
            .try_for_each(|player| parts.options(largest, player, &mut stack))?;
        position.extend(stack.get(rng.u32(..stack.len() as u32) as usize));
    }
}
