//! Takes rules to logic, for all positions of one shape.

mod calls;
mod context;
mod evaluate;
mod moves;
mod paths;
mod symbol;

use evaluate::Evaluator;
use moves::Need;

use crate::layout::{Coding, LANES, Layout, MOST_WORDS, Shape, numbers};
use crate::logic::{Bit, Change, Logic, Sum};
use caniwin_core::runtime::numbers::clamped_index;
use caniwin_core::runtime::{Budget, Error};
use caniwin_core::values::Outcome;
use caniwin_lang::{Declaration, Fault, Instance, Interval, Notation, Origin, State, Who};

/// A field with more different values is kept in counters, unless they are characters.
const FEW_NUMBERS: usize = 3;
const MOST_CHARACTERS: usize = 16;
/// A counter with no declared end has room for at least so much.
const LEAST_ROOM: i64 = 15;
const COUNTABLE: Interval = Interval::new(-1 << 20, 1 << 20);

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
        Self::Unfit("the position, its numbers or its moves are too many for a few words");
    const LENGTH_VARIES: Self = Self::Unfit("the length of a list depends on the position");
    const OTHER_OPERATION: Self = Self::Unfit("a function of the position has no form on words");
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
        let program = &instance.program;
        let shapes =
            program.fields().zip(&start.fields).map(|(field, value)| Shape::of(value, &field.ty));
        let shapes: Vec<Shape> = shapes.collect::<Option<_>>().ok_or(Stop::LENGTH_VARIES)?;
        let mut codings = Codings::new(instance, start, &shapes)?;
        loop {
            let layout = Layout::new(start, &shapes, &codings.all).ok_or(Stop::TOO_LARGE)?;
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

/// How the fields are kept, which grows with what moves are found to write.
struct Codings<'a> {
    instance: &'a Instance,
    start: &'a State,
    all: Vec<Coding>,
}

impl<'a> Codings<'a> {
    fn new(instance: &'a Instance, start: &'a State, shapes: &[Shape]) -> Lifted<Self> {
        let first = |shape: &Shape| match shape {
            Shape::Set => Coding::Members(0),
            Shape::Truth => Coding::Planes(vec![0, 1]),
            _ => Coding::Planes(Vec::new()),
        };
        let mut codings = Self { instance, start, all: shapes.iter().map(first).collect() };
        for (field, value) in start.fields.iter().enumerate() {
            let mut values = numbers(value);
            (values.len() <= MOST_WORDS * LANES).then_some(()).ok_or(Stop::TOO_LARGE)?;
            // The commonest value is the one that needs no plane.
            let all = values.clone();
            values.sort_by_cached_key(|value| all.iter().filter(|other| *other != value).count());
            values
                .into_iter()
                .try_for_each(|value| codings.provide(Need::Value { field, value }))?;
        }
        Ok(codings)
    }

    fn provide(&mut self, need: Need) -> Lifted<()> {
        let (Need::Value { field, .. } | Need::Counters { field }) = need;
        let declared = self.instance.program.field(field);
        let most = if has_characters(declared) { MOST_CHARACTERS } else { FEW_NUMBERS };
        match (&mut self.all[field], need) {
            (Coding::Counters(_), _) => {}
            (Coding::Planes(values), Need::Value { value, .. }) if values.contains(&value) => {}
            (Coding::Planes(values), Need::Value { value, .. }) if values.len() < most => {
                values.push(value)
            }
            // All sets are alike, since their members often pass from one to another.
            (Coding::Members(_), Need::Value { value, .. }) => {
                for coding in &mut self.all {
                    if let Coding::Members(count) = coding {
                        *count = (*count).max(clamped_index(value) + 1);
                    }
                }
            }
            _ if has_characters(declared) => return Err(Stop::TOO_LARGE),
            _ => self.all[field] = Coding::Counters(self.room_for(field)?),
        }
        Ok(())
    }

    /// Enough for any one counter to gather all that they hold at the start, or to name any site.
    fn room_for(&self, field: usize) -> Lifted<Interval> {
        let (declared, own) = (self.instance.ranges[field], numbers(&self.start.fields[field]));
        own.iter().all(|&it| COUNTABLE.contains(it)).then_some(()).ok_or(Stop::TOO_LARGE)?;
        let total: i64 = own.iter().map(|it| it.abs()).sum();
        let guess = match own[..] {
            [_] => Interval::new(-total.max(LANES as i64 - 1), total.max(3 * LANES as i64)),
            _ if own.iter().all(|&it| it >= 0) => Interval::new(0, total.max(LEAST_ROOM)),
            _ => Interval::new(-total, total),
        };
        let room = if declared.count() <= guess.count() { declared } else { guess.meet(declared) };
        COUNTABLE.covers(room).then_some(room).ok_or(Stop::TOO_LARGE)
    }
}

fn has_characters(declared: &Declaration) -> bool {
    declared.alphabet.is_some() || matches!(declared.notation, Notation::Text | Notation::Board)
}
