//! The inputs that a statement is about, and tables over growing boxes of them.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::language::{Declaration, Interval, Program, Type, Value};
use crate::runtime::memory::Lease;
use crate::runtime::work::SECOND;
use crate::runtime::{Budget, Error, ErrorKind, Result};
use crate::solve::Given;
use crate::solve::table::{Grid, Stretch};
use crate::solve::{Inputs, Method, Part, Solver};
use crate::values::Measure;

/// An integer input that was left out or given a range.
#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub slot: usize,
    /// Where to look. With no declared least value, a free input starts from 0.
    pub range: Interval,
    pub is_free: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Domain {
    pub program: Arc<Program>,
    pub given: Vec<Given>,
    pub variables: Vec<Variable>,
    method: Method,
    /// Values are 1 for a win and 0 otherwise, rather than the engine's own.
    pub is_condition: bool,
}

/// The inputs that a statement was checked on.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Coverage {
    /// The name, least and greatest value of each integer input that varied.
    pub ranges: Vec<(String, i64, i64)>,
    /// How many combinations of inputs there were.
    pub positions: u64,
}

impl std::fmt::Display for Coverage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} position{}", self.positions, if self.positions == 1 { "" } else { "s" })?;
        self.ranges.iter().try_for_each(|(name, low, high)| write!(f, ", {name} in {low}..{high}"))
    }
}

/// The rows of a box, in table order.
pub(crate) struct Table {
    pub ranges: Vec<Interval>,
    points: Vec<i64>,
    pub values: Vec<i64>,
    /// Which variables count towards a row's size.
    is_free: Vec<bool>,
    _lease: Lease,
}

impl Table {
    pub fn point(&self, row: usize) -> &[i64] {
        &self.points[row * self.ranges.len()..][..self.ranges.len()]
    }

    pub fn rows(&self) -> impl Iterator<Item = (&[i64], i64)> {
        self.values.iter().enumerate().map(|(row, &value)| (self.point(row), value))
    }

    /// The first number, if the rows are one variable counting up with no gap.
    pub fn first_of_run(&self) -> Option<i64> {
        let (first, last) = (*self.points.first()?, *self.points.last()?);
        (self.ranges.len() == 1 && Interval::new(first, last).count() == self.values.len() as u128)
            .then_some(first)
    }

    /// The rows in the order of growing boxes.
    pub fn by_size(&self) -> Vec<usize> {
        let size = |&row: &usize| {
            let sides =
                self.point(row).iter().zip(&self.ranges).zip(&self.is_free).filter(|it| *it.1);
            sides
                .map(|((value, range), _)| {
                    value.abs_diff(if range.contains(0) { 0 } else { range.low })
                })
                .max()
        };
        let mut rows: Vec<usize> = (0..self.values.len()).collect();
        rows.sort_by_cached_key(size);
        rows
    }
}

impl Domain {
    /// Inputs other than integers may be left out only until [`Self::given`] is filled in.
    pub fn new(inputs: &Inputs, grundy: bool) -> Result<Self> {
        let [part] = &inputs.parts[..] else {
            return Err(Error::input("formulas and checks are about one game, not a sum"));
        };
        let variable = |(slot, (declaration, given)): (usize, (&Declaration, &Given))| {
            let end = |end: &Option<crate::language::Expr>| end.as_ref().and_then(|it| it.as_int());
            let high = end(&declaration.high).unwrap_or(i64::MAX);
            let low = end(&declaration.low);
            match given {
                Given::Range(range) => Some(Variable {
                    slot,
                    range: range.meet(Interval::new(low.unwrap_or(i64::MIN), high)),
                    is_free: false,
                }),
                Given::Nothing if declaration.is_input() && declaration.ty == Type::Int => {
                    Some(Variable {
                        slot,
                        range: Interval::new(low.unwrap_or(high.min(0)), high),
                        is_free: true,
                    })
                }
                _ => None,
            }
        };
        let (program, given) = (part.program.clone(), part.given.clone());
        let variables =
            program.declarations.iter().zip(&given).enumerate().filter_map(variable).collect();
        let method = Method::of([&*program].into_iter(), program.misere, grundy)?;
        Ok(Self { program, given, variables, method, is_condition: !grundy })
    }

    /// Every position of the game with these parameters, whether or not play can start there.
    pub fn of_positions(&self) -> Result<Self> {
        let mut program = (*self.program).clone();
        program.requirements.retain(|it| !it.1.depends_on_state());
        let mut given = self.given.clone();
        for (declaration, given) in program.declarations.iter_mut().zip(&mut given) {
            if !declaration.is_param || matches!(given, Given::Range(_)) {
                (declaration.start, *given) = (None, Given::Nothing);
            }
        }
        Self::new(&Inputs::of(Arc::new(program), given), !self.is_condition)
    }

    pub fn measure(&self) -> Measure {
        self.method.measure()
    }

    pub fn declaration(&self, variable: &Variable) -> &Declaration {
        &self.program.declarations[variable.slot]
    }

    pub fn names(&self) -> Vec<String> {
        self.variables.iter().map(|it| self.declaration(it).name.to_string()).collect()
    }

    /// The inputs that were left out and are not integers.
    pub fn unfilled(&self) -> impl Iterator<Item = (usize, &Declaration)> {
        let is_open = |it: &(usize, &Declaration)| {
            matches!(self.given[it.0], Given::Nothing) && it.1.is_input()
        };
        self.program
            .declarations
            .iter()
            .enumerate()
            .filter(is_open)
            .filter(|it| it.1.ty != Type::Int)
    }

    /// The values of the parameters that were given one.
    pub fn fixed_params(&self) -> impl Iterator<Item = Value> {
        let params = self.program.declarations.iter().zip(&self.given).filter(|it| it.0.is_param);
        params
            .filter_map(|it| if let Given::One(value) = it.1 { Some(value.clone()) } else { None })
    }

    /// A box of about `rows` rows. Given ranges are cut to it too if `cut_all` is set.
    pub fn boxed(&self, rows: u64, cut_all: bool) -> Vec<Interval> {
        let is_cut = |variable: &Variable| cut_all || variable.is_free;
        let with_side = |side: i64| {
            let cut = |it: &Variable| {
                it.range.meet(Interval::up_to(it.range.low.saturating_add(side - 1)))
            };
            self.variables
                .iter()
                .map(|it| if is_cut(it) { cut(it) } else { it.range })
                .collect::<Vec<_>>()
        };
        let count = |side| {
            with_side(side)
                .iter()
                .zip(&self.variables)
                .filter(|it| is_cut(it.1))
                .fold(1u128, |all, it| all.saturating_mul(it.0.count()))
        };
        let (mut side, mut step) = (2, 1 << 32);
        while step > 0 {
            side += if count(side + step) <= rows.into() { step } else { 0 };
            step /= 2;
        }
        with_side(side)
    }

    /// Whether a box holds every input that the rules allow, of those that weren't given one value.
    pub fn is_exhausted_by(&self, ranges: &[Interval]) -> bool {
        let covers = |(range, it): (&Interval, &Variable)| {
            self.declaration(it).constant_range().is_some_and(|all| range.covers(all))
        };
        !ranges.is_empty() && ranges.iter().zip(&self.variables).all(covers)
    }

    /// A box that reaches below 0 in the free inputs with no declared least value, if there are any.
    pub fn below_zero(&self, rows: u64) -> Option<Vec<Interval>> {
        let is_open = |it: &Variable| {
            it.is_free && self.declaration(it).low.as_ref().is_none_or(|low| low.as_int().is_none())
        };
        let widen = |(range, it): (Interval, &Variable)| match is_open(it) {
            true => Interval::new(range.low.saturating_sub(range.count() as i64), range.high),
            false => range,
        };
        self.variables
            .iter()
            .any(is_open)
            .then(|| self.boxed(rows, true).into_iter().zip(&self.variables).map(widen).collect())
    }

    pub fn coverage(&self, ranges: &[Interval], positions: u64) -> Coverage {
        let named = self.names().into_iter().zip(ranges);
        Coverage {
            ranges: named.map(|(name, range)| (name, range.low, range.high)).collect(),
            positions,
        }
    }

    /// What a formula over all positions says, in words.
    pub fn statement(&self, formula: &str) -> String {
        let subject = if self.is_condition {
            "the player to move wins exactly when"
        } else {
            "the Grundy value is"
        };
        format!("{subject} {formula}")
    }

    pub fn nothing_allowed(&self, ranges: &[Interval]) -> Error {
        let tried = self.coverage(ranges, 0);
        Error::input(format!(
            "the rules allow none of the inputs tried ({tried}): give values or ranges that they do"
        ))
    }

    fn inputs(&self, each: impl Iterator<Item = Given>) -> Inputs {
        let mut given = self.given.clone();
        self.variables.iter().zip(each).for_each(|(variable, value)| given[variable.slot] = value);
        Inputs::of(self.program.clone(), given)
    }

    /// The start position at a point, unless the rules exclude it.
    pub fn start(&self, point: &[i64], budget: &Budget) -> Result<Option<Part>> {
        let position = self
            .inputs(point.iter().map(|&value| Given::One(value.into())))
            .position_or_refusal(budget)?;
        Ok(position.ok().and_then(|mut position| position.parts.pop()))
    }

    /// Every input at a point, by name and in declared order.
    pub fn bindings(&self, point: &[i64]) -> Vec<(String, Value)> {
        let inputs = self.inputs(point.iter().map(|&value| Given::One(value.into())));
        let binding = |(declaration, given): (&Declaration, &Given)| match given {
            Given::One(value) => Some((declaration.name.to_string(), declaration.present(value))),
            _ => None,
        };
        self.program.declarations.iter().zip(&inputs.parts[0].given).filter_map(binding).collect()
    }

    /// Visits the rows of a box in table order, with the engine's own values.
    pub fn each_row(
        &self,
        solver: &mut Solver,
        ranges: &[Interval],
        mut visit: impl FnMut(&[i64], i64) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let inputs = self.inputs(ranges.iter().copied().map(Given::Range));
        inputs.require_all()?;
        let (mut point, mut flow) = (Vec::new(), Ok(ControlFlow::Continue(())));
        solver.scan(&Grid::new(&inputs), self.method, &mut |Stretch { first, values }| {
            first.clone_into(&mut point);
            for &value in values {
                flow = visit(&point, value);
                let Ok(ControlFlow::Continue(())) = flow else { return ControlFlow::Break(()) };
                point.last_mut().into_iter().for_each(|last| *last = last.wrapping_add(1));
            }
            ControlFlow::Continue(())
        })?;
        flow.map(drop)
    }

    /// What a formula must give for an engine's value.
    pub fn expected(&self, value: i64) -> i64 {
        if self.is_condition { (value > 0).into() } else { value }
    }

    /// The rows of a box, with each value passed through `present`.
    pub fn table(
        &self,
        solver: &mut Solver,
        ranges: &[Interval],
        present: impl Fn(i64) -> i64,
    ) -> Result<Table> {
        let (mut points, mut values, mut lease) = (Vec::new(), Vec::new(), solver.budget().lease());
        self.each_row(solver, ranges, |point, value| {
            points.extend(point);
            values.push(present(value));
            lease.cover(16 * (points.len() + 2 * values.len()) as u64, || {
                format!("a table of {} rows", values.len())
            })?;
            Ok(ControlFlow::Continue(()))
        })?;
        let is_free = self.variables.iter().map(|it| it.is_free).collect();
        Ok(Table { ranges: ranges.into(), points, values, is_free, _lease: lease })
    }

    /// Starts inputs that have no declared least value from 1, if the rules fail on 0.
    pub fn avoid_failing_zero(&mut self, solver: &mut Solver) {
        let smallest = |solver: &mut Solver| self.table(solver, &self.boxed(1, true), |it| it);
        let fails = |error: Error| error.kind() == ErrorKind::Rules;
        if self.below_zero(1).is_some() && solver.attempt(SECOND, smallest).is_err_and(fails) {
            let declarations = &self.program.declarations;
            let open = self
                .variables
                .iter_mut()
                .filter(|it| it.is_free && declarations[it.slot].low.is_none());
            open.for_each(|variable| variable.range.low = variable.range.high.min(1));
        }
    }
}
