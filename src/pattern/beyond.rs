//! Answers for positions too large to compute, from a formula that has been proved.

use super::oracle::Proved;
use crate::formula;
use crate::language::{Interval, Value};
use crate::proof::{self, Prover, Statement};
use crate::runtime::work::{MILLISECOND, SECOND};
use crate::runtime::{ErrorKind, Result, Work};
use crate::solve::domain::{Domain, Quantity};
use crate::solve::{
    Engine, Explanation, Given, Inputs, Move, Part, Position, Question, Solution, Solver,
};

/// A box with more positions than this is unlikely to be solved quickly.
const LARGE: f64 = 3e8;
/// What the engines may spend on such a position before a formula is looked for.
const FIRST_TRY: Work = 400 * MILLISECOND;
const WORK_FOR_A_FORMULA: Work = 20 * SECOND;
/// A parameter up to this is taken as a constant of the rules.
const SMALL: u64 = 64;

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
        let context = &self.context;
        let may_prove = context.engine == Engine::Auto
            && context.checkpoint.is_none()
            && !context.is_beyond_tables;
        let ([part], true) = (&position.parts[..], may_prove) else { return job(self) };
        self.context.is_beyond_tables = true;
        let answer = answer(self, part, Quantity::grundy_if(grundy), &mut job);
        self.context.is_beyond_tables = false;
        answer
    }
}

fn answer<T>(
    solver: &mut Solver,
    part: &Part,
    quantity: Quantity,
    job: &mut impl FnMut(&mut Solver) -> Result<T>,
) -> Result<T> {
    if solver.context.formulas_sought.contains(&(part.instance.clone(), quantity)) {
        return job(solver);
    }
    if part.is_large()
        && let Some(domain) = part.provable_domain(quantity, solver)
        && Prover::new(solver).has_z3()
    {
        if let Some(answer) = solver.attempt(FIRST_TRY, &mut *job)? {
            return Ok(answer);
        }
        adopt_formula(solver, part, &domain)?;
        return job(solver);
    }
    let error = match job(solver) {
        Err(error) if error.kind() == ErrorKind::Memory => error,
        result => return result,
    };
    let Some(domain) = part.provable_domain(quantity, solver) else { return Err(error) };
    if !Prover::new(solver).has_z3() {
        let advice = "with Z3 (`pip install z3-solver`), a proved formula might answer";
        return Err(error.with_note(advice));
    }
    solver.forget();
    if adopt_formula(solver, part, &domain)? { job(solver) } else { Err(error) }
}

/// Whether a formula was proved, and now answers for the game of `part`.
fn adopt_formula(solver: &mut Solver, part: &Part, domain: &Domain) -> Result<bool> {
    let proved = solver.attempt(WORK_FOR_A_FORMULA, |solver| {
        let Some(formula) = formula::guess(solver, domain)? else { return Ok(None) };
        let statement = Statement::Claim(&formula.claim);
        let attempt = Prover::new(solver).prove(solver, domain, part, statement)?;
        Ok(attempt.result.ok().map(|theorem| (theorem, formula.text)))
    });
    let proved = match proved {
        Err(error) if error.is_interruption() => return Err(error),
        // Rules may fail in positions that play from this one doesn't reach.
        other => other.ok().flatten().flatten(),
    };
    let is_proved = proved.is_some();
    if let Some((theorem, text)) = proved {
        let oracle = Proved::new(theorem, &text, domain, &part.instance, solver);
        solver.adopt(&part.instance, domain.measure(), Box::new(oracle));
    }
    solver.context.formulas_sought.push((part.instance.clone(), domain.quantity));
    Ok(is_proved)
}

impl Part {
    fn is_large(&self) -> bool {
        let size = |value: &Value| value.as_int().unwrap_or(0).unsigned_abs() as f64 + 1.0;
        self.instance.params.iter().chain(&self.state.fields).map(size).product::<f64>() > LARGE
    }

    /// Every position of this game, with its large parameters left free, if Z3 can speak of them.
    fn provable_domain(&self, quantity: Quantity, solver: &Solver) -> Option<Domain> {
        let program = &self.instance.program;
        let mut given = vec![Given::Nothing; program.declarations.len()];
        for (declaration, given) in program.declarations.iter().zip(&mut given) {
            if declaration.is_param {
                *given = match self.instance.params[declaration.index] {
                    Value::Int(large) if large.unsigned_abs() > SMALL => {
                        Given::Range(Interval::point(large))
                    }
                    ref value => Given::One(value.clone()),
                };
            }
        }
        let starts = Domain::new(&Inputs::of(program.clone(), given), quantity).ok()?;
        let domain = starts.of_positions().ok()?;
        proof::is_expressible(&domain, &self.instance, solver.budget()).then_some(domain)
    }
}
