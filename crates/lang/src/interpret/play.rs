//! Moves and endings.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use smallvec::SmallVec;

use super::Narrowing;
use super::evaluate::{Flow, Scope, stop_if};
use super::running_sums::RunningSums;
use crate::Fault;
use crate::{
    Clause, Effect, Expr, Instance, Interval, MoveRule, State, Value, Who, show_character,
};
use caniwin_core::runtime::{Budget, Error, Result, Ticker};
use caniwin_core::values::Outcome;

/// What a move in a list costs, up to the point where it is printed.
pub const BYTES_PER_MOVE: u64 = 2048;

pub enum Successor {
    To(State),
    Into(Vec<State>),
}

impl Successor {
    /// What the move leaves in place of the position.
    pub fn parts(&self) -> &[State] {
        match self {
            Self::To(state) => std::slice::from_ref(state),
            Self::Into(parts) => parts,
        }
    }
}

/// A legal move.
pub struct Played<'a> {
    pub rule: &'a MoveRule,
    locals: &'a [Value],
    pub successor: Successor,
    pub gain: i64,
    /// Whether the mover also makes the next move.
    pub again: bool,
    /// If a `mover` ending holds: the result for the player who would move next.
    pub ends: Option<Outcome>,
}

impl Played<'_> {
    pub fn name(&self) -> Option<Arc<str>> {
        self.rule.name.clone()
    }

    /// Its name among `rules`, of which its own is one.
    pub fn origin(&self, rules: &[MoveRule]) -> Origin {
        let rule = rules.element_offset(self.rule).expect("it is a move of these rules");
        let values = self.rule.variables.iter().map(|(_, slot)| self.locals[*slot].clone());
        Origin { rule, values: values.collect() }
    }

    pub fn bindings(&self) -> Vec<(Arc<str>, Value)> {
        self.rule
            .variables
            .iter()
            .map(|(name, slot)| (name.clone(), self.locals[*slot].clone()))
            .collect()
    }
}

/// Names one move: the place of its statement among the rules' moves, and its loop variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub rule: usize,
    pub values: Vec<Value>,
}

type Visit<'a> = dyn FnMut(Played) -> Flow + 'a;

/// Runs one game's rules.
#[derive(Clone)]
pub struct Machine {
    pub instance: Arc<Instance>,
    pub narrowing: Option<Narrowing>,
    /// Whether to add up each sum item by item, rather than from running sums.
    pub as_written: bool,
    locals: Vec<Value>,
    budget: Budget,
    ticker: Ticker,
    running_sums: RunningSums,
}

impl Machine {
    pub fn new(instance: &Arc<Instance>, budget: &Budget) -> Self {
        let locals = vec![Value::Int(0); instance.program.locals];
        Self {
            instance: instance.clone(),
            narrowing: None,
            as_written: false,
            locals,
            budget: budget.clone(),
            ticker: Ticker::default(),
            running_sums: RunningSums::default(),
        }
    }

    fn split<'a>(&'a mut self, state: &'a State) -> (Scope<'a>, Mover<'a>) {
        let Self { instance, narrowing, locals, budget, ticker, running_sums, as_written } = self;
        let Instance { program, params, ranges } = &**instance;
        let scope = Scope {
            program,
            params,
            fields: &state.fields,
            turn: state.turn,
            locals,
            variables: &[],
            budget,
            ticker,
            running_sums: (!*as_written).then_some(running_sums),
        };
        (scope, Mover { ranges, narrowing: narrowing.as_ref() })
    }

    /// The result for the player to move, if an ending other than a `mover` one holds.
    pub fn ending(&mut self, state: &State) -> Result<Option<Outcome>> {
        first_ending(&mut self.split(state).0, false)
    }

    /// The result for the player to move, if the game is over when a move leads to `state`.
    pub fn ending_on_arrival(&mut self, state: &State) -> Result<Option<Outcome>> {
        match first_ending(&mut self.split(state).0, true)? {
            None => self.ending(state),
            of_mover => Ok(of_mover),
        }
    }

    /// The value of a position with no move: an outcome's sign, or the payoff for the player to move.
    pub fn stuck(&mut self, state: &State) -> Result<i64> {
        let mut scope = self.split(state).0;
        match &scope.program.payoff {
            Some(payoff) if state.turn == 0 => scope.int(payoff),
            Some(payoff) => scope
                .int(payoff)?
                .checked_neg()
                .ok_or_else(|| scope.failed(payoff.span, Fault::Overflow)),
            None if scope.program.scores() => Ok(0),
            None => Ok(Outcome::win_if(scope.program.misere) as i64),
        }
    }

    /// Visits the legal moves in written order. The caller has tested the endings.
    pub fn moves(&mut self, state: &State, visit: &mut Visit) -> Result<()> {
        let (mut scope, mover) = self.split(state);
        let program = scope.program;
        for rule in &program.moves {
            if mover.clauses(&mut scope, rule, (0, 0), visit)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Visits the move that `origin` names, if it is legal, without going through the others.
    pub fn play(&mut self, state: &State, origin: &Origin, visit: &mut Visit) -> Result<()> {
        let program = self.instance.program.clone();
        if self.failing_clause(state, &program.moves[origin.rule], &origin.values)?.is_some() {
            return Ok(());
        }
        let (mut scope, mover) = self.split(state);
        let rule = &scope.program.moves[origin.rule];
        scope.variables = &rule.variables;
        mover.make(&mut scope, rule, visit).map(drop)
    }

    /// An error about the rules as a whole, met at `state`.
    pub fn fault(&self, state: &State, problem: &str) -> Error {
        let program = &self.instance.program;
        let place = crate::show_bindings(program.fields().zip(&state.fields));
        Error::new(
            caniwin_core::runtime::ErrorKind::Rules,
            format!("in {}, {problem}", program.name),
        )
        .with_note(format_args!("at {place}"))
    }

    /// The value of `expr` at `state`, with the loop variables as they were last bound.
    pub fn evaluate(&mut self, state: &State, expr: &Expr) -> Result<Value> {
        self.split(state).0.value(expr)
    }

    /// How many items of `source` come before the first that is `wanted`.
    pub fn place_in(&mut self, state: &State, source: &Expr, wanted: &Value) -> Result<u64> {
        let mut place = 0;
        let _ = self.split(state).0.each(source, &mut |_, item| {
            place += u64::from(item != *wanted);
            Ok(stop_if(item == *wanted))
        })?;
        Ok(place)
    }

    /// The value of an expression that uses no field, unless it fails.
    pub fn constant(&mut self, expr: &Expr) -> Option<Value> {
        self.evaluate(&State { fields: SmallVec::new(), turn: 0 }, expr).ok()
    }

    pub fn bind(&mut self, slot: usize, value: Value) {
        self.locals[slot] = value;
    }

    /// The first clause of `rule` that rules out these values of its loop variables.
    pub fn failing_clause<'a>(
        &mut self,
        state: &State,
        rule: &'a MoveRule,
        values: &[Value],
    ) -> Result<Option<&'a Clause>> {
        let mut scope = self.split(state).0;
        let mut values = values.iter().cloned();
        for clause in &rule.clauses {
            let holds = match clause {
                Clause::If(condition) => scope.test(condition)?,
                Clause::Let(slot, value) => {
                    scope.locals[*slot] = scope.value(value)?;
                    true
                }
                Clause::For(slots, source) => {
                    let mut own = values.by_ref().take(slots.len());
                    let item = if slots.len() == 1 {
                        own.next().unwrap_or(0.into())
                    } else {
                        own.collect()
                    };
                    scope.bind(slots, item.clone());
                    scope.contains(source, &item)?
                }
            };
            if !holds {
                return Ok(Some(clause));
            }
        }
        Ok(None)
    }

    /// Why `rule` is no legal move when its loop variables have these values.
    pub fn objection(
        &mut self,
        state: &State,
        rule: &MoveRule,
        values: &[Value],
    ) -> Result<String> {
        let program = self.instance.program.clone();
        Ok(match self.failing_clause(state, rule, values)? {
            Some(Clause::If(condition)) => format!("`{}` is false", program.quote(condition)),
            Some(Clause::For(slots, source)) => {
                let show = |slot: &usize| match &self.locals[*slot] {
                    Value::Int(code) if rule.characters.contains(slot) => show_character(*code),
                    value => value.to_string(),
                };
                let shown: Vec<_> = slots.iter().map(show).collect();
                format!("{} is not in `{}`", shown.join(", "), program.quote(source))
            }
            Some(Clause::Let(..)) | None
                if program.fields().any(|field| field.alphabet.is_some()) =>
            {
                "it would take a field out of its range or its alphabet".into()
            }
            Some(Clause::Let(..)) | None => "it would take a field out of its range".into(),
        })
    }
}

fn first_ending(scope: &mut Scope, of_mover: bool) -> Result<Option<Outcome>> {
    let program = scope.program;
    for ending in program.endings.iter().filter(|ending| (ending.who == Who::Mover) == of_mover) {
        if scope.test(&ending.condition)? {
            return Ok(Some(program.result_of(ending, scope.turn)));
        }
    }
    Ok(None)
}

struct Mover<'a> {
    ranges: &'a [Interval],
    narrowing: Option<&'a Narrowing>,
}

impl Mover<'_> {
    /// Runs the clauses from `at` on, with `bound` loop variables set so far.
    fn clauses<'a>(
        &self,
        scope: &mut Scope<'a>,
        rule: &'a MoveRule,
        (at, bound): (usize, usize),
        visit: &mut Visit,
    ) -> Flow {
        scope.variables = &rule.variables[..bound];
        match rule.clauses.get(at) {
            None => self.make(scope, rule, visit),
            Some(Clause::If(condition)) if scope.test(condition)? => {
                self.clauses(scope, rule, (at + 1, bound), visit)
            }
            Some(Clause::If(_)) => Ok(Continue(())),
            Some(Clause::Let(slot, value)) => {
                scope.locals[*slot] = scope.value(value)?;
                self.clauses(scope, rule, (at + 1, bound), visit)
            }
            Some(Clause::For(slots, source)) => {
                let body = &mut |scope: &mut Scope<'a>, item| {
                    scope.bind(slots, item);
                    let flow = self.clauses(scope, rule, (at + 1, bound + slots.len()), visit);
                    scope.variables = &rule.variables[..bound];
                    flow
                };
                match self.narrowing {
                    Some(narrowing)
                        if narrowing.cuts(slots[0])
                            && let Some(range) = scope.range(source)? =>
                    {
                        scope.walk(narrowing.apply(range).map(Value::Int), body)
                    }
                    _ => scope.each(source, body),
                }
            }
        }
    }

    fn make(&self, scope: &mut Scope, rule: &MoveRule, visit: &mut Visit) -> Flow {
        let turn = if scope.program.uses_turn { 1 - scope.turn } else { 0 };
        let assignments = match &rule.effect {
            Effect::Assign(assignments) => assignments,
            Effect::Into(parts) => {
                let Some(parts) = scope.parts(parts, self.ranges, turn)? else {
                    return Ok(Continue(()));
                };
                return visit(Played {
                    rule,
                    locals: scope.locals,
                    successor: Successor::Into(parts),
                    gain: 0,
                    again: false,
                    ends: None,
                });
            }
        };
        let Some(fields) = scope.assign(assignments, self.ranges)? else { return Ok(Continue(())) };
        let gain = rule.score.as_ref().map_or(Ok(0), |score| scope.int(score))?;
        let again = rule.again.as_ref().map_or(Ok(false), |again| scope.test(again))?;
        let turn = if again { scope.turn } else { turn };
        let mut after = Scope {
            fields: &fields,
            turn,
            locals: scope.locals,
            variables: &[],
            ticker: scope.ticker,
            running_sums: scope.running_sums.as_deref_mut(),
            ..*scope
        };
        let for_opponent = first_ending(&mut after, true)?;
        let ends = if again { for_opponent.map(Outcome::opposite) } else { for_opponent };
        visit(Played {
            rule,
            locals: scope.locals,
            successor: Successor::To(State { fields, turn }),
            gain,
            again,
            ends,
        })
    }
}
