//! Answers for positions too large to compute, from a formula that has been proved.

use crate::engines::oracle::{Description, Goal, Oracle, Wanted};
use crate::language::{Claim, Expr, Instance, Machine, Narrowing, Op, State, Value};
use crate::pattern;
use crate::proof::{self, Statement, Witness, Z3};
use crate::runtime::work::{MILLISECOND, SECOND};
use crate::runtime::{Budget, Error, ErrorKind, Host, Result, Work};
use crate::solve::domain::Domain;
use crate::solve::{
    Engine, Explanation, Given, Inputs, Move, Part, Position, Question, Solution, Solver,
};

/// A box with more positions than this is unlikely to be solved quickly.
const LARGE: f64 = 3e8;
const FIRST_TRY: Work = 400 * MILLISECOND;
/// A parameter up to this is taken as a constant of the rules.
const SMALL: u64 = 64;
/// The longest loop of moves that is tried in full.
const LONGEST_LOOP: i64 = 1 << 24;

/// Loops no longer than this are spelt out in queries, so a model has no value for them.
const ENDS: u64 = 32;

struct Proved {
    domain: Domain,
    text: String,
    formula: Claim,
    witnesses: Option<Vec<Witness>>,
    instance: std::sync::Arc<Instance>,
    host: Host,
    budget: Budget,
}

impl Oracle for Proved {
    fn description(&self) -> Description {
        Description::new(Solver::PROVED, self.domain.statement(&self.text))
    }

    fn covers(&self, _state: &State) -> bool {
        true
    }

    fn value(&mut self, state: &State) -> Result<i64> {
        let (formula, machine) = self.formula.with(&self.instance, &self.budget);
        let value = machine.evaluate(state, formula)?.int();
        Ok(if self.domain.is_condition { 2 * value - 1 } else { value })
    }

    fn narrowing(
        &mut self,
        state: &State,
        _goal: Goal,
        wanted: Wanted,
    ) -> Result<Option<Narrowing>> {
        let all = wanted == Wanted::All;
        let Self { witnesses, instance, budget, .. } = self;
        if let Some(witnesses) = witnesses.as_mut().filter(|_| !all) {
            let value = |witness: &mut Witness| {
                let (value, machine) = witness.value.with(instance, budget);
                machine.evaluate(state, value).ok().map(|it| it.int())
            };
            return Ok(Some(Narrowing::keeping(
                ENDS,
                witnesses.iter_mut().filter_map(value).collect(),
            )));
        }
        let (mut machine, longest) =
            (Machine::new(instance, budget), if all { LONGEST_LOOP } else { 1 << 12 });
        let is_long = |range: &Expr| {
            if range.mentions(&|op| matches!(op, Op::Local(_))) {
                return !all;
            }
            let ends = [0, 1].map(|end| machine.evaluate(state, &range.args[end]));
            matches!(ends, [Ok(low), Ok(high)] if high.int().saturating_sub(low.int()) > longest)
        };
        let sources = instance.program.moves.iter().flat_map(|rule| rule.loops()).map(|it| it.1);
        if !sources.filter(|source| source.op == Op::Range).any(is_long) {
            return Ok(None);
        }
        let found = (!all).then(|| {
            proof::find_move(&self.domain, instance, &self.formula, state, self.host, budget)
        });
        let cause = "the first player wins by a proved formula, but there are too many moves to try them all";
        let chosen = found.transpose()?.flatten().ok_or(Error::new(ErrorKind::Time, cause))?;
        Ok(Some(Narrowing::keeping(ENDS, chosen)))
    }
}

impl Solver {
    /// The name under which [`Solver::engines`] lists a proved formula.
    pub const PROVED: &str = "proved formula";

    /// Who wins, and with which moves.
    pub fn solve(&mut self, position: &Position, question: Question) -> Result<Solution> {
        self.beyond_tables(position, question.grundy, |solver| {
            solver.solve_by_engines(position, question, &mut None)
        })
    }

    /// A move of best play, or `None` if the game is over. Winning moves always make progress.
    pub fn best_move(&mut self, position: &Position) -> Result<Option<Move>> {
        self.beyond_tables(position, false, |solver| solver.best_by_engines(position))
    }

    /// Gives each move's result with the reply that refutes it, and a line of best play.
    pub fn explain(&mut self, position: &Position) -> Result<Explanation> {
        self.beyond_tables(position, false, |solver| solver.explain_by_engines(position))
    }

    /// Runs `job`, which asks about `position`. If that is too large to compute, it first looks for a
    /// formula and proves it with Z3. A formula that is only checked is never used.
    pub fn beyond_tables<T>(
        &mut self,
        position: &Position,
        grundy: bool,
        mut job: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let ([part], Engine::Auto, None) =
            (&position.parts[..], self.context.engine, &self.context.checkpoint)
        else {
            return job(self);
        };
        let size = |value: &Value| value.as_int().unwrap_or(0).unsigned_abs() as f64 + 1.0;
        let is_large =
            part.instance.params.iter().chain(&part.state.fields).map(size).product::<f64>()
                > LARGE;
        let provable = |solver: &Self| {
            let domain = part.generalised(grundy).ok()?;
            proof::is_expressible(&domain, &part.instance, solver).then_some(domain)
        };
        let has_z3 = |solver: &Self| Z3::find(solver.context.host, solver.budget()).is_some();
        if let Some(domain) = is_large.then(|| provable(self)).flatten().filter(|_| has_z3(self)) {
            return match self.attempt(FIRST_TRY, &mut job)? {
                Some(answer) => Ok(answer),
                None => self.adopt_formula(part, &domain).and_then(|_| job(self)),
            };
        }
        let error = match job(self) {
            Err(error) if error.kind() == ErrorKind::Memory => error,
            result => return result,
        };
        self.forget();
        match provable(self) {
            Some(_) if !has_z3(self) => {
                Err(error
                    .with_note("with Z3 (`pip install z3-solver`), a proved formula might answer"))
            }
            Some(domain) if self.adopt_formula(part, &domain)? => job(self),
            _ => Err(error),
        }
    }

    fn adopt_formula(&mut self, part: &Part, domain: &Domain) -> Result<bool> {
        let attempt = self.attempt(20 * SECOND, |solver| {
            let Some((text, claim)) = pattern::guess(solver, domain)? else { return Ok(None) };
            let attempt = proof::prove(solver, domain, part, Statement::Claim(&claim))?;
            Ok(attempt.method.map(|_| (text, claim, attempt.witnesses)))
        });
        let (text, formula, witnesses) = match attempt {
            Ok(Some(Some(found))) => found,
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            _ => return Ok(false),
        };
        let (instance, budget) = (part.instance.clone(), self.budget().clone());
        self.adopt(
            &part.instance,
            domain.measure(),
            Box::new(Proved {
                domain: domain.clone(),
                text,
                formula,
                witnesses,
                instance,
                host: self.context.host,
                budget,
            }),
        );
        Ok(true)
    }
}

impl Part {
    /// Every position of this game, with its large parameters left free.
    fn generalised(&self, grundy: bool) -> Result<Domain> {
        let program = &self.instance.program;
        let given = program.declarations.iter().map(|it| {
            match it.is_param.then(|| &self.instance.params[it.index]) {
                Some(&Value::Int(value)) if value.unsigned_abs() > SMALL => {
                    Given::Range(crate::language::Interval::point(value))
                }
                Some(value) => Given::One(value.clone()),
                None => Given::Nothing,
            }
        });
        Domain::new(&Inputs::of(program.clone(), given.collect()), grundy)?.of_positions()
    }
}
