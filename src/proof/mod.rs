//! Proofs for all inputs: by a period where there is one, and by induction in Z3.

mod encode;
mod induction;
mod obligations;
mod periodic;
mod rank;
mod setting;
mod standing;
mod steps;
mod witness;
mod z3;

use std::path::Path;

pub(crate) use induction::{find_move, is_expressible};
pub(crate) use witness::Witness;
pub(crate) use z3::Z3;

use crate::language::{Choice, Claim};
use crate::runtime::Result;
use crate::runtime::system::files;
use crate::solve::domain::{Coverage, Domain};
use crate::solve::{Part, Solver};
pub use standing::Standing;

/// What is to be proved.
#[derive(Clone, Copy)]
pub(crate) enum Statement<'a> {
    /// A condition for the wins, or the Grundy value.
    Claim(&'a Claim),
    /// It wins from every winning position.
    Strategy(&'a Choice),
}

#[derive(Clone, Default)]
pub(crate) struct Attempt {
    /// How it was proved, if it was.
    pub method: Option<&'static str>,
    argument: Vec<String>,
    /// Each query, after what it shows.
    queries: Vec<(String, String)>,
    /// Why there is no proof.
    obstacle: String,
    /// Inputs at which a step failed, which is not yet a counterexample.
    pub suspect: Option<Vec<i64>>,
    /// After an induction: the formula for every position, and moves of which one wins in each win.
    pub formula: Option<Claim>,
    pub witnesses: Option<Vec<Witness>>,
}

impl Attempt {
    pub fn stopped(obstacle: &str) -> Self {
        Self { obstacle: obstacle.into(), ..Self::default() }
    }

    fn say(&mut self, step: &str) {
        self.argument.push(format!("{}{}.", step[..1].to_uppercase(), &step[1..]));
    }
}

/// `sample` is any start position of the domain.
pub(crate) fn prove(
    solver: &mut Solver,
    domain: &Domain,
    sample: &Part,
    statement: Statement,
) -> Result<Attempt> {
    let by_period = match statement {
        Statement::Claim(claim) => periodic::prove(solver, domain, sample, claim)?,
        Statement::Strategy(_) => None,
    };
    // An induction is tried even so, since it also gives the winning move and queries to save.
    let by_induction = match Z3::find(solver.context.host, solver.budget()) {
        _ if by_period.as_ref().is_some_and(|it| it.suspect.is_some()) => Attempt::default(),
        _ if !is_expressible(domain, &sample.instance, solver) => {
            Attempt::stopped("these rules are beyond the arithmetic that the prover knows")
        }
        None => Attempt::stopped("Z3 was not found; `pip install z3-solver` enables proofs"),
        Some(mut z3) => induction::prove(solver, &mut z3, domain, &sample.instance, statement)?,
    };
    Ok(by_period.filter(|_| by_induction.method.is_none()).unwrap_or(by_induction))
}

/// How far a statement is known to hold, and why.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evidence {
    /// The verdict.
    pub standing: Standing,
    /// How it was proved, or why it was not. The wording may change.
    pub method: String,
    /// The steps of the proof, as sentences.
    pub argument: Vec<String>,
    /// The inputs that were tried one by one.
    pub checked: Coverage,
    queries: Vec<(String, String)>,
}

impl Evidence {
    pub(crate) fn plain(standing: Standing, method: &str, checked: Coverage) -> Self {
        Self { standing, method: method.into(), argument: Vec::new(), checked, queries: Vec::new() }
    }

    /// For a statement that held on `checked`, which may be every input there is.
    pub(crate) fn of(attempt: Attempt, checked: Coverage, is_exhaustive: bool) -> Self {
        let Attempt { method, argument, queries, obstacle, .. } = attempt;
        match method {
            Some(method) => {
                Self { argument, queries, ..Self::plain(Standing::Proved, method, checked) }
            }
            None if is_exhaustive => {
                Self::plain(Standing::Proved, "by trying every input", checked)
            }
            None => Self { queries, ..Self::plain(Standing::Checked, &obstacle, checked) },
        }
    }

    /// Saves the queries to Z3 as one SMT-LIB script. For a proof by induction, each answer is `unsat`.
    pub fn save_queries(&self, path: impl AsRef<Path>) -> Result<()> {
        files::write_whole(path.as_ref(), |file| file.write_all(self.script().as_bytes()))
    }

    /// The text that [`Evidence::save_queries`] writes.
    pub(crate) fn script(&self) -> String {
        let mut script = format!("; Standing: {} ({}).\n", self.standing.as_str(), self.method);
        if self.queries.is_empty() {
            script += "; It rests on no query to an SMT solver.\n";
        }
        for (index, (title, query)) in self.queries.iter().enumerate() {
            let reset = if index > 0 { "(reset)\n" } else { "" };
            script += &format!("\n{reset}; `unsat` means: {title}.\n(set-logic ALL)\n{query}");
        }
        script
    }
}
