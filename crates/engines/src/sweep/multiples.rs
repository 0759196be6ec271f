//! Recognises two fields of which each goes down by any multiple of a step that the other decides.

use std::sync::Arc;

use caniwin_core::runtime::{Budget, ErrorKind, Result, Stop};
use caniwin_core::values::Outcome;
use caniwin_ir::linear::Constants;
use caniwin_ir::{Facts, Lattice};
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Expr, Extent, Interval, Machine, MoveRule, Op, State, Type, Value};

/// The most rows and columns in which the game may be over, and the most outside the box.
const WIDEST_RIM: u64 = 4;

/// The step along one row or column.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Of(u64),
    NoMove,
    /// It fails or is below 1, which does no harm where the game is over.
    Invalid,
}

/// A grid that holds the box, and all that a move from there can reach.
pub(super) struct Multiples {
    facts: Arc<Facts>,
    /// The rows, then the columns.
    axes: [Axis; 2],
    /// No ending holds beyond this many rows and columns.
    pub rim: u64,
    machine: Machine,
}

struct Axis {
    field: usize,
    /// The only one that changes the field.
    rule: usize,
    step: Option<Expr>,
    /// The least value that the rule can leave, which is at coordinate 0.
    floor: i64,
    /// How many coordinates come before the box, and how many there are in all.
    margin: u64,
    size: u64,
}

impl Multiples {
    pub fn find(facts: &Arc<Facts>, lattice: &Lattice, budget: &Budget) -> Option<Self> {
        let program = &facts.instance.program;
        let is_of_two = program.fields().filter(|field| field.ty == Type::Int).count() == 2
            && lattice.dimensions.len() == 2;
        if !is_of_two || !facts.infallible || program.moves.len() != 2 {
            return None;
        }
        let constants = Constants::new(&facts.instance, budget);
        let axis = |index: usize| {
            let dimension = Some(lattice.dimensions[index]).filter(|it| it.step == 1)?;
            let field = dimension.field?;
            let rule = program
                .moves
                .iter()
                .position(|rule| rule.assignments().len() == 1 && rule.value_of(field).is_some())?;
            let Stepping { step, floor } =
                read(&program.moves[rule], facts.instance.ranges[field].low, &constants)?;
            let margin = u64::try_from(dimension.origin.checked_sub(floor)?)
                .ok()
                .filter(|&it| it <= WIDEST_RIM)?;
            Some(Axis {
                field,
                rule,
                step: step.cloned(),
                floor,
                margin,
                size: margin + dimension.size,
            })
        };
        let axes = [axis(0)?, axis(1)?];
        let rim = (0..=WIDEST_RIM).find(|&rim| {
            let mut inner = facts.fields.clone();
            for Axis { field, floor, .. } in &axes {
                inner[*field] =
                    Extent::scalar(Interval::new(floor + rim as i64, inner[*field].items.high));
            }
            !facts.may_end_in(&inner)
        })?;
        Some(Self {
            facts: facts.clone(),
            axes,
            rim,
            machine: Machine::new(&facts.instance, budget),
        })
    }

    pub fn sizes(&self) -> [u64; 2] {
        self.axes.each_ref().map(|axis| axis.size)
    }

    /// The coordinates of the box's first cell.
    pub fn margins(&self) -> [u64; 2] {
        self.axes.each_ref().map(|axis| axis.margin)
    }

    fn state(&self, at: [u64; 2]) -> State {
        let mut state = State { fields: smallvec::smallvec![Value::Int(0); 2], turn: 0 };
        for (axis, coordinate) in self.axes.iter().zip(at) {
            state.fields[axis.field] = Value::Int(axis.floor + coordinate as i64);
        }
        state
    }

    /// The step along `axis`, where the other coordinate is `line`.
    pub fn step(&mut self, axis: usize, line: u64) -> Result<Step> {
        let (state, axis) = (self.state([line; 2]), &self.axes[axis]);
        let rule = &self.facts.instance.program.moves[axis.rule];
        let mut int = |expr| self.machine.evaluate(&state, expr).map(|value| value.int());
        let mut find = || -> Result<Step> {
            for condition in rule.conditions().filter(|it| is_of_line(it, rule)) {
                if int(condition)? == 0 {
                    return Ok(Step::NoMove);
                }
            }
            let step = axis.step.as_ref().map_or(Ok(1), &mut int)?;
            Ok(if step < 1 { Step::Invalid } else { Step::Of(step as u64) })
        };
        match find() {
            Err(error) if error.kind() == ErrorKind::Rules => Ok(Step::Invalid),
            other => other,
        }
    }

    /// Who has won at a cell, if the game is over there.
    pub fn ending(&mut self, at: [u64; 2]) -> Result<Option<Outcome>, Stop> {
        let state = self.state(at);
        let ending = self.machine.ending_on_arrival(&state)?;
        let differs_as_start = self.facts.covers(&state) && self.machine.ending(&state)? != ending;
        if differs_as_start || ending == Some(Outcome::Draw) {
            return Err(Stop::Unfit);
        }
        Ok(ending)
    }
}

/// Whether `expr` is the same for all the moves of `rule` along one line.
fn is_of_line(expr: &Expr, rule: &MoveRule) -> bool {
    let is_looped = |op: &Op| rule.loops().any(|(slots, _)| *op == Op::Local(slots[0]));
    !expr.uses(&Op::Field(rule.assignments()[0].field)) && !expr.mentions(&is_looped)
}

/// `x -= k * step for k in 1..most`
struct Stepping<'a> {
    /// Unless it is 1.
    step: Option<&'a Expr>,
    /// Every multiple may be taken that leaves at least this.
    floor: i64,
}

fn read<'a>(rule: &'a MoveRule, declared_low: i64, constants: &Constants) -> Option<Stepping<'a>> {
    let assignment = &rule.assignments()[0];
    let [(&[slot], source)] = rule.loops().collect::<Vec<_>>()[..] else { return None };
    let (field, k) = (Op::Field(assignment.field), Op::Local(slot));
    let (Op::Arith(Arith::Sub), [old, taken]) = (&assignment.value.op, &assignment.value.args[..])
    else {
        return None;
    };
    let step = match (&taken.op, &taken.args[..]) {
        (op, []) if *op == k => None,
        (Op::Arith(Arith::Mul), [times, step] | [step, times]) if times.op == k => Some(step),
        _ => return None,
    };
    let counts_from_one = source.op == Op::Range && constants.int(&source.args[0]) == Some(1);
    if old.op != field
        || !counts_from_one
        || rule.has_lets()
        || !step.is_none_or(|step| is_of_line(step, rule))
    {
        return None;
    }

    let floor_in = |room| match constants.linear(room).over([&field])? {
        ([1], constant) => Some(-constant),
        _ => None,
    };
    let room = match (&source.args[1].op, &source.args[1].args[..]) {
        (Op::Arith(Arith::Div), [room, divisor]) if Some(divisor) == step => room,
        _ => step.is_none().then_some(&source.args[1])?,
    };
    let floor = floor_in(room)?.max(declared_low.into());
    // A condition may only say that one step fits.
    let is_idle = |condition| match (constants.comparison(condition), step) {
        (Some((room, Compare::Ge)), Some(step)) => {
            let after_step = room.plus(&constants.linear(step), 1).over([&field]);
            after_step.is_some_and(|([multiple], constant)| multiple == 1 && -constant <= floor)
        }
        _ => false,
    };
    let mut others = rule.conditions().filter(|it| !is_of_line(it, rule));
    others.all(is_idle).then_some(Stepping { step, floor: floor.try_into().ok()? })
}
