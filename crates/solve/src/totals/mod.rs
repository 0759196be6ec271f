//! Each player's own total in a scoring game.
//!
//! Best play fixes the margin, but lines with the same margin may have different totals.

mod both_ends;

use std::ops::ControlFlow;

use indexmap::IndexSet;

use super::{Move, Part, Planner, Position};
use crate::refusal::Refusal;
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{ErrorKind, Result};
use caniwin_core::values::Measure;
use caniwin_lang::{Machine, Output, State};

/// The line is followed in the interpreter, and must not cost far more than the answer did.
const MOST_MOVES_VALUED: u64 = 1 << 18;

/// Of the player who moves at the start, and then of the other.
type Totals = [i128; 2];

/// A position on a line of best play.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Stop {
    state: State,
    /// The mover's place in the [`Totals`].
    mover: usize,
}

/// A best move.
struct Step {
    gain: i128,
    /// The place of the stop that it leads to.
    to: usize,
}

/// Every line of best play. The start is the first stop.
struct BestPlay {
    stops: IndexSet<Stop>,
    /// From each stop.
    steps: Vec<Vec<Step>>,
    lease: Lease,
    bytes: u64,
}

impl Planner {
    /// The totals, unless they would cost far more than the answer and the rules don't ask for them.
    /// `starter` is as in `sure_totals`.
    pub fn affordable_totals(
        &mut self,
        position: &Position,
        starter: u8,
    ) -> Result<Option<[i64; 2]>> {
        let Some(program) = position.programs().next().filter(|it| it.scores()) else {
            return Ok(None);
        };
        if program.format.output == Some(Output::Total) {
            return self.sure_totals(position, starter).map(Some);
        }
        let position = &self.for_totals(position);
        if !self.ask(&position.parts[0], Measure::Score, |portfolio, _| portfolio.can_retrace()) {
            return Ok(None);
        }
        match self.totals_of_one_line(position, MOST_MOVES_VALUED) {
            // The margin stands, even if a player's own total overflows or needs too much memory.
            Err(error) if matches!(error.kind(), ErrorKind::Memory | ErrorKind::Rules) => Ok(None),
            totals => totals,
        }
    }

    /// Totals name no move, so a line may be followed in a normal form that numbers the players alike.
    fn for_totals(&mut self, position: &Position) -> Position {
        let written = &position.parts[0];
        let normal = self.normal(written, Measure::Score).into_owned();
        match normal.instance.program.uses_turn == written.instance.program.uses_turn {
            true => Position::of(vec![normal]),
            false => position.clone(),
        }
    }

    /// Of the player to move, and then of the other. `None` once `most_moves` have been valued.
    fn totals_of_one_line(
        &mut self,
        start: &Position,
        most_moves: u64,
    ) -> Result<Option<[i64; 2]>> {
        let last_move = self.context.moves_valued.saturating_add(most_moves);
        let (mut position, mut gains, mut mover) = (start.clone(), [0; 2], 0);
        while let Some(choice) = self.best_by_engines(&position)? {
            self.context.moves_valued += 1;
            if self.context.moves_valued > last_move {
                return Ok(None);
            }
            gains[mover] += gain(&position, &choice);
            (position, mover) = (position.after(&choice), mover_after(&choice, mover));
        }
        let payoff = self.payoff(start, &position.parts[0].state)?;
        narrow([gains[0] + payoff[0], gains[1] + payoff[1]]).map(Some)
    }

    /// The totals of the player to move and of the other, where both make only best moves, and among
    /// those the first player goes for the largest total of their own and the second for the least
    /// of it. `starter` is the `turn` of the player to move.
    pub(crate) fn sure_totals(&mut self, start: &Position, starter: u8) -> Result<[i64; 2]> {
        let start = &self.for_totals(start);
        if both_ends::has_fixed_sum(&start.parts[0], self.budget())
            && let Some(totals) = self.totals_of_one_line(start, u64::MAX)?
        {
            return Ok(totals);
        }
        let BestPlay { stops, steps, lease: _lease, .. } = self.best_play(start)?;
        let first_player = usize::from(starter);
        let mut known: Vec<Option<Totals>> = vec![None; stops.len()];
        let mut pending = vec![0];
        while let Some(&place) = pending.last() {
            let (stop, steps) = (&stops[place], &steps[place]);
            let waiting = pending.len();
            pending.extend(steps.iter().map(|step| step.to).filter(|&to| known[to].is_none()));
            if pending.len() > waiting {
                continue;
            }
            let after = steps.iter().filter_map(|step| {
                let mut totals = known[step.to]?;
                totals[stop.mover] += step.gain;
                Some(totals)
            });
            let chosen = match stop.mover == first_player {
                true => after.max_by_key(|totals| totals[first_player]),
                false => after.min_by_key(|totals| totals[first_player]),
            };
            known[place] = Some(chosen.map_or_else(|| self.payoff(start, &stop.state), Ok)?);
            pending.pop();
        }
        narrow(known[0].expect("the start is settled last"))
    }

    /// Goes breadth first, since a sweep that keeps only some of its rows is slow to go back.
    fn best_play(&mut self, start: &Position) -> Result<BestPlay> {
        let Part { instance, state } = &start.parts[0];
        let stops = IndexSet::from([Stop { state: state.clone(), mover: 0 }]);
        let mut play =
            BestPlay { stops, steps: Vec::new(), lease: self.budget().lease(), bytes: 0 };
        while let Some(Stop { state, mover }) = play.stops.get_index(play.steps.len()).cloned() {
            let position = Position::of(vec![Part { instance: instance.clone(), state }]);
            let valued = self.evaluate(&position, false)?;
            let mut steps = Vec::new();
            self.each_move(&position, &mut |planner, choice| {
                if planner.worth(&valued, &choice)? == valued.best_worth() {
                    let stop = Stop {
                        state: choice.to[0].state.clone(),
                        mover: mover_after(&choice, mover),
                    };
                    steps.push(Step { gain: gain(&position, &choice), to: play.step_to(stop)? });
                }
                Ok(ControlFlow::Continue(()))
            })?;
            play.steps.push(steps);
        }
        Ok(play)
    }

    /// What the players get when the game that began at `start` stops at `end`.
    fn payoff(&self, start: &Position, end: &State) -> Result<Totals> {
        let Part { instance, state } = &start.parts[0];
        // The payoff is the first player's, and the machine gives it as the mover's margin.
        let margin = i128::from(Machine::new(instance, self.budget()).stuck(end)?);
        let payoff = if end.turn == 0 { margin } else { -margin };
        let mut totals = [0; 2];
        totals[usize::from(state.turn)] = payoff * i128::from(instance.program.score_sign(0));
        Ok(totals)
    }
}

impl BestPlay {
    /// The place of `stop`, which may be new. It counts the memory of one more step.
    fn step_to(&mut self, stop: Stop) -> Result<usize> {
        // Each list may be twice as long as it needs to be.
        const PER_STEP: usize = 2 * (size_of::<Step>() + size_of::<usize>());
        const PER_STOP: usize = 2 * size_of::<(Stop, Vec<Step>, Option<Totals>)>() + PER_STEP;
        let own_bytes = PER_STOP as u64 + stop.state.heap_bytes();
        let (place, is_new) = self.stops.insert_full(stop);
        self.bytes += PER_STEP as u64 + if is_new { own_bytes } else { 0 };
        self.lease.cover(self.bytes, || format!("{} positions of best play", self.stops.len()))?;
        Ok(place)
    }
}

fn mover_after(choice: &Move, mover: usize) -> usize {
    if choice.again { mover } else { 1 - mover }
}

/// What `choice` adds to the mover's own total.
fn gain(position: &Position, choice: &Move) -> i128 {
    let Part { instance, state } = &position.parts[0];
    i128::from(choice.score) * i128::from(instance.program.score_sign(state.turn))
}

fn narrow(totals: Totals) -> Result<[i64; 2]> {
    match totals.map(i64::try_from) {
        [Ok(own), Ok(other)] => Ok([own, other]),
        _ => Err(Refusal::TotalOverflow.into()),
    }
}
