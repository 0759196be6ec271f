//! Recognises games in which each rule's moves reach a whole interval of one field.
//!
//! The positions that agree in all else are a *row*, and its cells are counted the way that moves go back.

use std::ops::Range;
use std::sync::Arc;

use caniwin_core::runtime::{Budget, Result, Stop};
use caniwin_ir::Facts;
use caniwin_ir::linear::Constants;
use caniwin_lang::{Clause, Interval, Machine, MoveRule, Op, Program, State, Type, Value};

/// Below this many moves, trying each is quicker than keeping running sets.
const FEWEST_MOVES: u128 = 200;

pub(crate) struct Segments {
    machine: Machine,
    program: Arc<Program>,
    pub field: usize,
    /// The field's value at cell 0, and what each cell adds: 1 or -1.
    origin: i64,
    pub step: i64,
    /// The position last asked about.
    state: State,
    /// Of each rule, there.
    segments: Vec<Segment>,
}

#[derive(Clone, Default)]
struct Segment {
    cells: Range<u64>,
    /// The most cells that it would go back, if the row had no beginning.
    longest: u64,
    /// Unless the rule has no loop.
    variable: Option<LoopVariable>,
}

#[derive(Clone, Copy)]
struct LoopVariable {
    slot: usize,
    /// Its first value, and the field's value after that move, legal or not.
    first: i64,
    first_target: i64,
    /// Whether the field's value rises with it.
    is_rising: bool,
}

impl Segments {
    pub const REASON: &str = "each rule's moves reach a whole interval";

    pub fn find(facts: &Facts, budget: &Budget) -> Option<Self> {
        let program = &facts.instance.program;
        let is_of_numbers = program.fields().all(|field| field.ty == Type::Int);
        if !is_of_numbers
            || !program.endings.is_empty()
            || program.splits()
            || facts.most_moves < FEWEST_MOVES
        {
            return None;
        }
        let constants = Constants::new(&facts.instance, budget);
        let is_reached = |&field: &usize| {
            program.moves.iter().all(|rule| reaches_interval(rule, field, &constants))
        };
        let field = (0..facts.fields.len()).find(is_reached)?;
        let (values, rises) =
            (facts.fields[field].items, facts.changes.iter().all(|it| it[field].low >= 0));
        // A margin keeps the arithmetic on cells clear of overflow.
        Interval::new(i64::MIN / 2, i64::MAX / 2).covers(values).then(|| Self {
            machine: Machine::new(&facts.instance, budget),
            program: program.clone(),
            field,
            origin: if rises { values.high } else { values.low },
            step: if rises { -1 } else { 1 },
            state: State { fields: facts.fields.iter().map(|_| Value::Int(0)).collect(), turn: 0 },
            segments: vec![Segment::default(); program.moves.len()],
        })
    }

    pub fn rules(&self) -> usize {
        self.segments.len()
    }

    /// The row of a position, as a state in which the field is 0, and its cell there.
    pub fn locate(&self, state: &State) -> (State, u64) {
        let mut row = state.clone();
        let value = std::mem::replace(&mut row.fields[self.field], Value::Int(0));
        (row, value.int().abs_diff(self.origin))
    }

    pub fn go_to_row(&mut self, row: &State) {
        self.state.clone_from(row);
    }

    /// Makes `cell` of the present row the position that the other methods speak of.
    pub fn go_to(&mut self, cell: u64) -> Result<(), Stop> {
        self.state.fields[self.field] = Value::Int(self.value_at(cell));
        let is_only_row = self.state.fields.len() == 1 && !self.program.uses_turn;
        for rule in 0..self.rules() {
            self.segments[rule] = self.segment(rule)?;
            if self.segments[rule].cells.end > cell + u64::from(!is_only_row) {
                return Err(Stop::Unfit);
            }
        }
        Ok(())
    }

    /// The cells that a rule reaches. None is later than the present one, nor the same if there is one row.
    pub fn reached(&self, rule: usize) -> Range<u64> {
        self.segments[rule].cells.clone()
    }

    pub fn longest_move(&self, rule: usize) -> u64 {
        self.segments[rule].longest
    }

    /// The row that a rule reaches, unless it is out of range. It is the same from every cell.
    pub fn row_reached(&mut self, rule: usize) -> Result<Option<State>> {
        let (mut row, _) = self.locate(&self.state);
        row.turn ^= u8::from(self.program.uses_turn);
        for assignment in
            self.program.moves[rule].assignments().iter().filter(|it| it.field != self.field)
        {
            row.fields[assignment.field] = self.machine.evaluate(&self.state, &assignment.value)?;
        }
        let mut others = self
            .machine
            .instance
            .ranges
            .iter()
            .zip(&row.fields)
            .enumerate()
            .filter(|&(field, _)| field != self.field);
        Ok(others.all(|(_, (range, value))| range.contains(value.int())).then_some(row))
    }

    pub fn has_no_move(&self) -> bool {
        self.segments.iter().all(|segment| segment.cells.is_empty())
    }

    /// The slot and the value of the loop variable, if there is one, in the move of `rule` that reaches `cell`.
    pub fn variable(&self, rule: usize, cell: u64) -> Option<(usize, i64)> {
        let LoopVariable { slot, first, first_target, is_rising } = self.segments[rule].variable?;
        let further = i128::from(self.value_at(cell)) - i128::from(first_target);
        Some((slot, (i128::from(first) + if is_rising { further } else { -further }) as i64))
    }

    fn value_at(&self, cell: u64) -> i64 {
        self.origin + self.step * cell as i64
    }

    fn segment(&mut self, rule: usize) -> Result<Segment> {
        let Self { machine, program, state, field, .. } = self;
        let rule = &program.moves[rule];
        let mut looped = None;
        for clause in &rule.clauses {
            let mut int = |expr| machine.evaluate(state, expr).map(|value| value.int());
            match clause {
                Clause::If(condition) if int(condition)? == 0 => return Ok(Segment::default()),
                Clause::If(_) => {}
                Clause::Let(..) => unreachable!("`find` declines these"),
                Clause::For(slots, source) => {
                    let values = Interval::new(int(&source.args[0])?, int(&source.args[1])?);
                    if values.is_empty() {
                        return Ok(Segment::default());
                    }
                    looped = Some((slots[0], values));
                }
            }
        }
        let mut target = |end: fn(Interval) -> i64| {
            looped.iter().for_each(|&(slot, values)| machine.bind(slot, end(values).into()));
            let after = rule.value_of(*field).map(|value| machine.evaluate(state, value));
            after.map_or(Ok(state.fields[*field].int()), |after| after.map(|value| value.int()))
        };
        let (first_target, last_target) =
            (target(|values| values.low)?, target(|values| values.high)?);
        let targets = Interval::point(first_target).join(Interval::point(last_target));
        let legal = targets.meet(machine.instance.ranges[*field]);
        if legal.is_empty() {
            return Ok(Segment::default());
        }
        let [low, high] = [legal.low, legal.high].map(|value| value.abs_diff(self.origin));
        let is_rising = first_target <= last_target;
        let variable = looped.map(|(slot, values)| LoopVariable {
            slot,
            first: values.low,
            first_target,
            is_rising,
        });
        let farthest = if self.step == 1 { targets.low } else { targets.high };
        let longest = farthest.abs_diff(state.fields[*field].int()).min(i64::MAX as u64);
        Ok(Segment { cells: low.min(high)..low.max(high) + 1, longest, variable })
    }
}

/// Whether the moves of `rule` from one position are an interval of `field`, in a row that the field has no bearing on.
fn reaches_interval(rule: &MoveRule, field: usize, constants: &Constants) -> bool {
    let keeps_from_others =
        |op: &Op| rule.assignments().iter().all(|it| it.field == field || !it.value.uses(op));
    let has_one_interval = match rule.loops().collect::<Vec<_>>()[..] {
        [] => true,
        [(&[slot], source)] if source.op == Op::Range => {
            let x = Op::Local(slot);
            let slope = rule.value_of(field).and_then(|value| constants.linear(value).split(&x));
            slope.is_some_and(|it| it.0.abs() == 1)
                && !rule.conditions().any(|it| it.uses(&x))
                && keeps_from_others(&x)
        }
        _ => false,
    };
    has_one_interval && !rule.has_lets() && keeps_from_others(&Op::Field(field))
}
