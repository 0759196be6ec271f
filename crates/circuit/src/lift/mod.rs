//! Takes rules to logic, for all positions of one shape.

mod calls;
mod codings;
mod context;
mod evaluate;
mod moves;
mod paths;
mod symbol;

use codings::Codings;
pub use codings::GREATEST_MEMBER;
use evaluate::Evaluator;

use crate::layout::{Layout, Purpose};
use crate::logic::{Bit, Change, Logic, Sum};
use caniwin_core::runtime::{Budget, Error};
use caniwin_core::values::Outcome;
use caniwin_lang::{Fault, Instance, Origin, State, Who};

/// Why there is no result.
pub enum Stop {
    Failed(Error),
    /// Another engine must answer, for this reason.
    Unfit(&'static str),
    /// The move must be taken as one for each of these cases. This never leaves the lifting.
    #[doc(hidden)]
    Split(Vec<Bit>),
}

pub type Lifted<T> = Result<T, Stop>;

impl Stop {
    const MAY_FAIL: Self = Self::Unfit("the rules are not shown to be free of faults");
    pub(crate) const TOO_LARGE: Self =
        Self::Unfit("the position, its numbers or its moves are too many");
    const LENGTH_VARIES: Self = Self::Unfit("the length of a list depends on the position");
    const OTHER_OPERATION: Self = Self::Unfit("a function of the position has no form in logic");
    pub(crate) const OTHER_GRAPH: Self =
        Self::Unfit("paths run over more than 64 vertices and changing edges, or along arrows");
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Fault> for Stop {
    fn from(_: Fault) -> Self {
        Self::MAY_FAIL
    }
}

/// One move, in all the positions where it is legal. All else means something only where the guard holds.
pub struct Action {
    pub origin: Origin,
    pub guard: Bit,
    pub change: Change,
    pub gain: Sum,
    pub again: Bit,
    /// Where it leaves a position that the layout has no room for, and of which the logic says nothing.
    pub escapes: Bit,
    /// Whether that can be by a counter that falls.
    pub may_underflow: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Ending {
    pub condition: Bit,
    /// For the player to move, if the other has just moved.
    pub result: Outcome,
    pub is_of_mover: bool,
}

/// The rules, with one player to move.
pub struct Side {
    pub actions: Vec<Action>,
    /// In the order that they are tested after a move.
    pub endings: Vec<Ending>,
    /// The value of a position with no move.
    pub stuck: Sum,
}

pub struct Circuit {
    pub(crate) layout: Layout,
    pub(crate) logic: Logic,
    /// One for each `turn`, or just one if the rules don't use that.
    pub(crate) sides: Vec<Side>,
    pub(crate) is_scored: bool,
}

impl Circuit {
    /// For positions of the same shape as `start`, with room for all that moves may write.
    pub fn new(instance: &Instance, start: &State, budget: &Budget) -> Lifted<Self> {
        Self::lift(instance, start, Purpose::Words, budget)
    }

    pub(crate) fn lift(
        instance: &Instance,
        start: &State,
        purpose: Purpose,
        budget: &Budget,
    ) -> Lifted<Self> {
        let program = &instance.program;
        let mut codings = Codings::new(instance, start, purpose)?;
        loop {
            let layout = codings.layout()?;
            let mut evaluator = Evaluator::new(instance, &layout, start, budget);
            let mut listings = Vec::new();
            for turn in 0..=u8::from(program.uses_turn) {
                evaluator.turn = turn;
                listings.push(evaluator.list_moves()?);
            }
            let mut needs = listings.iter().flat_map(|listing| &listing.needs).peekable();
            if needs.peek().is_some() {
                needs.try_for_each(|&need| codings.provide(need))?;
                continue;
            }
            let sides =
                listings.into_iter().zip(0..).map(|(it, turn)| evaluator.side(turn, it.actions));
            let sides = sides.collect::<Lifted<_>>()?;
            return Ok(Self { logic: evaluator.logic, layout, sides, is_scored: program.scores() });
        }
    }

    /// Of all sides.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.sides.iter().flat_map(|side| &side.actions)
    }

    /// Who is to move after the player `turn`, unless that one moves again.
    pub fn next(&self, turn: usize) -> usize {
        (turn + 1) % self.sides.len()
    }
}

impl Evaluator<'_> {
    fn side(&mut self, turn: u8, actions: Vec<Action>) -> Lifted<Side> {
        let program = &self.instance.program;
        self.turn = turn;
        let mut endings = Vec::new();
        for ending in &program.endings {
            let (result, is_of_mover) = (program.result_of(ending, turn), ending.who == Who::Mover);
            endings.push(Ending {
                condition: self.condition(&ending.condition)?,
                result,
                is_of_mover,
            });
        }
        endings.retain(|ending| ending.condition != Bit::FALSE);
        endings.sort_by_key(|ending| !ending.is_of_mover);
        let stuck = match &program.payoff {
            Some(payoff) => self.sum(payoff)?.times(1 - 2 * i64::from(turn)),
            None if program.scores() => Sum::default(),
            None => (Outcome::win_if(program.misere) as i64).into(),
        };
        Ok(Side { actions, endings, stuck })
    }
}
