//! The inputs that a statement is about, and growing boxes of them.

mod coverage;
mod draw;
mod rows;
mod weak_spots;

use std::sync::Arc;

pub use coverage::Coverage;
pub use draw::draw_integer;
pub use rows::{BoxTable, row_count, work_for_rows, work_to_reach};

use crate::table::Grid;
use crate::{Given, Inputs, Method, Part, Planner};
use caniwin_core::runtime::work::SECOND;
use caniwin_core::runtime::{Budget, Error, ErrorKind, Result};
use caniwin_core::values::{Measure, Outcome};
use caniwin_lang::{Declaration, Expr, Interval, Program, Type, Value};

/// What a formula gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// Whether the player to move wins, as 1 or 0.
    Wins,
    Grundy,
    /// The margin of the player to move. Only claims are about it.
    Score,
}

impl Quantity {
    pub fn grundy_if(grundy: bool) -> Self {
        if grundy { Self::Grundy } else { Self::Wins }
    }

    /// What a theorem must be about, to answer in place of the engines that `method` asks.
    pub fn standing_in_for(method: Method) -> Option<Self> {
        match method {
            Method::Whole(Measure::Outcome) => Some(Self::Wins),
            Method::ByParts(Measure::Grundy) => Some(Self::Grundy),
            Method::Whole(_) | Method::ByParts(_) | Method::Jointly { .. } => None,
        }
    }

    /// The measure that a theorem about it gives values in.
    pub fn measure(self) -> Measure {
        match self {
            Self::Wins => Measure::Outcome,
            Self::Grundy => Measure::Grundy,
            Self::Score => Measure::Score,
        }
    }

    pub fn ty(self) -> Type {
        match self {
            Self::Wins => Type::Bool,
            Self::Grundy | Self::Score => Type::Int,
        }
    }

    /// What a formula over all positions says, in words.
    pub fn statement(self, formula: &str) -> String {
        match self {
            Self::Wins => format!("the player to move wins exactly when {formula}"),
            Self::Grundy => format!("the Grundy value is {formula}"),
            Self::Score => format!("the score is {formula}"),
        }
    }
}

/// An integer input that was left out or given a range.
#[derive(Clone, Debug)]
pub struct Variable {
    pub slot: usize,
    /// Where to look. With no declared least value, a free input starts from 0.
    pub range: Interval,
    pub is_free: bool,
}

impl Variable {
    fn of(slot: usize, declaration: &Declaration, given: &Given) -> Option<Self> {
        let declared = outer_range(declaration);
        match given {
            Given::Range(range) => Some(Self { slot, range: range.meet(declared), is_free: false }),
            Given::Nothing if declaration.is_input() && declaration.ty == Type::Int => {
                Some(Self { slot, range: from_origin(declared), is_free: true })
            }
            _ => None,
        }
    }
}

/// The declared range, left open at an end that depends on other inputs.
pub fn outer_range(declaration: &Declaration) -> Interval {
    let constant = |end: &Option<Expr>| end.as_ref().and_then(Expr::as_int);
    let low = constant(&declaration.low).unwrap_or(i64::MIN);
    Interval::new(low, constant(&declaration.high).unwrap_or(i64::MAX))
}

/// The part of `range` from its least value up, or from 0 if it has none.
pub(crate) fn from_origin(range: Interval) -> Interval {
    if range.low == i64::MIN { Interval::new(range.high.min(0), range.high) } else { range }
}

/// A value for each input that was left out and is no integer, in declared order.
pub type Filling = Vec<Value>;

/// One game, with each input fixed, ranged or free.
#[derive(Clone, Debug)]
pub struct Domain {
    pub program: Arc<Program>,
    pub given: Vec<Given>,
    pub variables: Vec<Variable>,
    pub quantity: Quantity,
    method: Method,
    pub turn: u8,
    /// Pins the length of each list that was left out, for a proof about that length alone.
    pub lengths: Option<Vec<usize>>,
}

impl Domain {
    /// It has tables only once [`Self::filled`] has given a value to each input that is no integer.
    pub fn new(inputs: &Inputs, quantity: Quantity) -> Result<Self> {
        let [part] = &inputs.parts[..] else {
            return Err(Error::input("formulas and checks are about one game, not a sum"));
        };
        let (program, given) = (part.program.clone(), part.given.clone());
        let variable = |slot: usize| Variable::of(slot, &program.declarations[slot], &given[slot]);
        let variables = (0..given.len()).filter_map(variable).collect();
        if quantity == Quantity::Score && !program.scores() {
            return Err(Error::input(format!("{} is not played for a score", program.name)));
        }
        let grundy = quantity == Quantity::Grundy;
        let method = Method::of([&*program].into_iter(), program.misere, grundy)?;
        Ok(Self { program, given, variables, quantity, method, turn: inputs.turn, lengths: None })
    }

    /// Every position of the game with these parameters, whether or not play can start there.
    pub fn of_positions(&self) -> Result<Self> {
        let mut program = (*self.program).clone();
        program.requirements.retain(|(_, condition)| !condition.depends_on_state());
        let mut given = self.given.clone();
        for (declaration, given) in program.declarations.iter_mut().zip(&mut given) {
            if !declaration.is_param || matches!(given, Given::Range(_)) {
                declaration.start = None;
                *given = Given::Nothing;
            }
        }
        Self::new(&Inputs::of(Arc::new(program), given), self.quantity)
    }

    /// The same inputs, with another question about them.
    pub fn asking(&self, quantity: Quantity) -> Result<Self> {
        let inputs =
            Inputs { turn: self.turn, ..Inputs::of(self.program.clone(), self.given.clone()) };
        Self::new(&inputs, quantity)
    }

    pub fn with_lengths(self, lengths: Vec<usize>) -> Self {
        Self { lengths: Some(lengths), ..self }
    }

    pub fn starting_with(self, turn: u8) -> Self {
        Self { turn, ..self }
    }

    pub fn measure(&self) -> Measure {
        self.method.measure()
    }

    pub fn declaration(&self, variable: &Variable) -> &Declaration {
        &self.program.declarations[variable.slot]
    }

    pub fn names(&self) -> Vec<String> {
        self.variables.iter().map(|variable| self.declaration(variable).name.to_string()).collect()
    }

    /// Whether the declaration at `slot` is an input that was left out or given a range.
    pub fn varies(&self, slot: usize) -> bool {
        match self.given[slot] {
            Given::Nothing => self.program.declarations[slot].is_input(),
            Given::Range(_) => true,
            Given::One(_) | Given::Inherited => false,
        }
    }

    pub fn unfilled_slots(&self) -> impl Iterator<Item = usize> {
        let is_integer = |slot: usize| self.program.declarations[slot].ty == Type::Int;
        (0..self.given.len()).filter(move |&slot| self.varies(slot) && !is_integer(slot))
    }

    /// The inputs that were left out and are not integers.
    pub fn unfilled(&self) -> impl Iterator<Item = &Declaration> {
        self.unfilled_slots().map(|slot| &self.program.declarations[slot])
    }

    /// The same domain with those inputs fixed.
    pub fn filled(&self, filling: &[Value]) -> Self {
        let mut filled = self.clone();
        for (slot, value) in self.unfilled_slots().zip(filling) {
            filled.given[slot] = Given::One(value.clone());
        }
        filled
    }

    /// The values of the parameters that were given one.
    pub fn fixed_params(&self) -> impl Iterator<Item = Value> {
        let declarations = self.program.declarations.iter().zip(&self.given);
        declarations.filter_map(|(declaration, given)| match given {
            Given::One(value) if declaration.is_param => Some(value.clone()),
            _ => None,
        })
    }

    /// A box of about `rows` rows.
    pub fn boxed(&self, rows: u64) -> Vec<Interval> {
        self.cut(rows, |_| true)
    }

    /// A box with the given ranges whole, and about `rows` rows for each of their combinations.
    pub fn boxed_where_free(&self, rows: u64) -> Vec<Interval> {
        self.cut(rows, |variable| variable.is_free)
    }

    fn cut(&self, rows: u64, is_cut: fn(&Variable) -> bool) -> Vec<Interval> {
        let shortened = |variable: &Variable, side: i64| {
            variable.range.meet(Interval::up_to(variable.range.low.saturating_add(side - 1)))
        };
        let count = |side: i64| {
            let cut = self.variables.iter().filter(|variable| is_cut(variable));
            cut.map(|variable| shortened(variable, side).count()).fold(1, u128::saturating_mul)
        };
        let mut side = 2;
        for step in (0..=rows.max(1).ilog2().min(32)).rev().map(|power| 1 << power) {
            if count(side + step) <= rows.into() {
                side += step;
            }
        }
        let range = |variable: &Variable| match is_cut(variable) {
            true => shortened(variable, side),
            false => variable.range,
        };
        self.variables.iter().map(range).collect()
    }

    pub fn is_in_given_ranges(&self, point: &[i64]) -> bool {
        let mut sides = self.variables.iter().zip(point);
        sides.all(|(variable, &value)| variable.is_free || variable.range.contains(value))
    }

    /// Whether no larger box than this one is asked for.
    pub fn is_largest_box(&self, ranges: &[Interval]) -> bool {
        self.variables.iter().map(|variable| &variable.range).eq(ranges)
    }

    /// A box that reaches below 0 in the free inputs with no declared least value, if there are any.
    pub fn below_zero(&self, rows: u64) -> Option<Vec<Interval>> {
        let is_open = |variable: &Variable| {
            variable.is_free && outer_range(self.declaration(variable)).low == i64::MIN
        };
        if !self.variables.iter().any(is_open) {
            return None;
        }
        let mut ranges = self.boxed(rows);
        for (range, variable) in ranges.iter_mut().zip(&self.variables) {
            if is_open(variable) {
                range.low = range.low.saturating_sub(range.count() as i64);
            }
        }
        Some(ranges)
    }

    fn inputs(&self, each: impl Iterator<Item = Given>) -> Inputs {
        let mut given = self.given.clone();
        for (variable, value) in self.variables.iter().zip(each) {
            given[variable.slot] = value;
        }
        Inputs { turn: self.turn, ..Inputs::of(self.program.clone(), given) }
    }

    pub fn inputs_at(&self, point: &[i64]) -> Inputs {
        self.inputs(point.iter().map(|&value| Given::One(value.into())))
    }

    /// The start position at a point, unless the rules exclude it.
    pub fn start(&self, point: &[i64], budget: &Budget) -> Result<Option<Part>> {
        let position = self.inputs_at(point).position_or_refusal(budget)?;
        Ok(position.ok().and_then(|mut position| position.parts.pop()))
    }

    /// A start among the smallest, if the rules allow one.
    pub fn first_start(&self, budget: &Budget) -> Result<Option<Part>> {
        let inputs = self.inputs(self.boxed(1 << 12).into_iter().map(Given::Range));
        Grid::new(&inputs)
            .points()
            .find_map(|point| self.start(&point, budget).transpose())
            .transpose()
    }

    /// Every input at a point, by name and in declared order.
    pub fn bindings(&self, point: &[i64]) -> Vec<(String, Value)> {
        let inputs = self.inputs_at(point);
        let binding = |(declaration, given): (&Declaration, &Given)| match given {
            Given::One(value) => Some((declaration.name.to_string(), declaration.present(value))),
            _ => None,
        };
        self.program.declarations.iter().zip(&inputs.parts[0].given).filter_map(binding).collect()
    }

    /// `k = 3, n = 50`
    pub fn show_point(&self, point: &[i64]) -> String {
        let bindings = self.bindings(point).into_iter();
        bindings.map(|(name, value)| format!("{name} = {value:#}")).collect::<Vec<_>>().join(", ")
    }

    /// What a formula must give for an engine's value.
    pub fn expected(&self, value: i64) -> i64 {
        match self.quantity {
            Quantity::Wins => (self.measure().outcome(value) == Outcome::Win).into(),
            Quantity::Grundy => value,
            Quantity::Score => self.program.score_sign(self.turn) * value,
        }
    }

    pub fn is_draw(&self, value: i64) -> bool {
        self.measure().outcome(value) == Outcome::Draw
    }

    /// Starts inputs that have no declared least value from 1, if the rules fail on 0.
    pub fn avoid_failing_zero(&mut self, planner: &mut Planner) {
        if self.below_zero(1).is_none() {
            return;
        }
        let smallest = planner.attempt(SECOND, |planner| self.table(planner, &self.boxed(1)));
        if smallest.is_err_and(|error| error.kind() == ErrorKind::Rules) {
            for variable in &mut self.variables {
                if variable.is_free && self.program.declarations[variable.slot].low.is_none() {
                    variable.range.low = variable.range.high.min(1);
                }
            }
        }
    }
}
