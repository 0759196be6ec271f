//! Proofs for all inputs: by induction in Z3, by automata, by a period, and by trying them all.
//!
//! Each method gives a derivation that says what it covers. Only `Theorem` turns one into the
//! standing `proved`, after holding it against the question and against the interpreter.

mod automatic;
mod by_automata;
mod cycle;
mod derivation;
mod encode;
mod evidence;
mod expressible;
mod family;
mod idle;
mod induction;
mod items;
mod lengths;
mod list_formula;
mod lists;
mod named_move;
mod obligations;
mod period;
mod periodic;
mod proven;
mod rank;
mod remainders;
mod respelt;
mod setting;
mod shape;
mod smt;
mod spot;
mod starts;
mod steps;
mod theorem;
mod transcript;
mod witness;
mod z3;

pub use automatic::describe;
pub(crate) use automatic::{Solved, StartAutomaton, WinningMoves};
pub(crate) use by_automata::is_automatic;
pub(crate) use cycle::{Cycle, LONGEST as LONGEST_CYCLE};
pub(crate) use derivation::PositionFormula;
pub use derivation::sentence;
pub use evidence::{Evidence, Standing};
pub(crate) use expressible::{find_move, is_expressible};
pub(crate) use items::{OneItem, by_items, by_misere_nim};
pub(crate) use lengths::{Refutation, by_lengths};
pub(crate) use list_formula::ListFormula;
pub(crate) use lists::{by_equivalence, for_all_lengths, takes_lists};
pub(crate) use named_move::{named_move, only_part};
pub(crate) use period::prove_period;
pub(crate) use periodic::cycle_of_game;
pub(crate) use proven::value_by_formula;
pub(crate) use theorem::Theorem;
use witness::Witness;

use std::sync::Arc;

use by_automata::{Automata, Effort};
use caniwin_core::runtime::{Budget, Error, Result};
use caniwin_core::values::Code;
use caniwin_lang::{Choice, Claim, Interval};
use caniwin_solve::space::{Filling, Space};
use caniwin_solve::{Part, Planner};
use derivation::{Admitted, Derivation, ProofMethod, Scope};
use idle::Idle;
use respelt::Respelt;
use starts::StartsDefined;
use transcript::{Query, Transcript};
use z3::Z3;

/// What is to be proved.
#[derive(Clone, Copy)]
pub enum Statement<'a> {
    /// A condition for the wins, or the Grundy value.
    Claim(&'a Claim),
    /// It wins from every winning position.
    Strategy(&'a Choice),
    /// An automaton, which the prover finds, gives every value.
    Automaton,
    /// A program is right. Nothing can be known of one but by running it.
    Program,
}

/// A statement about the inputs in a domain.
#[derive(Clone, Copy)]
struct Goal<'a> {
    space: &'a Space,
    /// Any start position of the domain, for the values of its fixed parameters.
    sample: &'a Part,
    statement: Statement<'a>,
}

/// Inputs at which a step of a proof failed, which is not yet a counterexample.
#[derive(Clone)]
pub struct Suspect {
    pub filling: Filling,
    pub point: Vec<i64>,
}

/// Why there is no proof.
#[derive(Clone)]
pub struct Obstacle {
    kind: ObstacleKind,
    /// It may be empty where all that is lacking is Z3.
    reason: String,
    pub suspect: Option<Suspect>,
    /// The proved value at the suspect, if that is known to refute the statement.
    pub truth: Option<Code>,
}

#[derive(Clone, Copy, PartialEq)]
enum ObstacleKind {
    /// An operation that automata in another numeration might have.
    Arithmetic,
    /// Z3 was not found, and might have got past it.
    LacksZ3,
    Other,
}

impl Obstacle {
    fn new(reason: impl Into<String>) -> Self {
        Self { kind: ObstacleKind::Other, reason: reason.into(), suspect: None, truth: None }
    }
}

/// Why work on a proof ends early.
enum Halt {
    Stuck(Obstacle),
    Failed(Error),
}

type Proving<T> = Result<T, Halt>;

impl Halt {
    fn because(reason: impl Into<String>) -> Self {
        Self::Stuck(Obstacle::new(reason))
    }

    fn of_kind(kind: ObstacleKind, reason: impl Into<String>) -> Self {
        Self::Stuck(Obstacle { kind, ..Obstacle::new(reason) })
    }

    fn beyond_arithmetic(quoted: &str) -> Self {
        let reason = format!("`{quoted}` is beyond the arithmetic that the prover knows");
        Self::of_kind(ObstacleKind::Arithmetic, reason)
    }

    fn without_z3() -> Self {
        Self::of_kind(ObstacleKind::LacksZ3, "")
    }

    fn at(suspect: Suspect, reason: String) -> Self {
        Self::Stuck(Obstacle { suspect: Some(suspect), ..Obstacle::new(reason) })
    }

    /// `truth` is the proved value at `suspect`, if the rules allow that start.
    fn refuted_at(suspect: Suspect, truth: Option<Code>, reason: String) -> Self {
        Self::Stuck(Obstacle { suspect: Some(suspect), truth, ..Obstacle::new(reason) })
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Sets apart being stuck, which is an answer, from an error, which ends the call.
fn settled<T>(result: Proving<T>) -> Result<Result<T, Obstacle>> {
    match result {
        Ok(found) => Ok(Ok(found)),
        Err(Halt::Stuck(obstacle)) => Ok(Err(obstacle)),
        Err(Halt::Failed(error)) => Err(error),
    }
}

/// What came of trying to prove a statement.
#[derive(Clone)]
pub struct Attempt {
    pub result: Result<Theorem, Obstacle>,
    queries: Vec<Query>,
}

impl Attempt {
    pub fn stopped(reason: &str) -> Self {
        Self { result: Err(Obstacle::new(reason)), queries: Vec::new() }
    }

    pub fn is_proof(&self) -> bool {
        self.result.is_ok()
    }

    /// Inputs at which the statement is proved to fail. They may be outside the ranges that were given.
    pub fn counterexample(&self) -> Option<&Suspect> {
        let obstacle = self.result.as_ref().err()?;
        obstacle.suspect.as_ref().filter(|_| obstacle.truth.is_some())
    }

    /// For a statement that held on every row of a box, with every value of each input that is no
    /// integer. That proves it if the declarations allow nothing else.
    pub fn or_by_exhaustion(
        self,
        planner: &mut Planner,
        space: &Space,
        statement: Statement,
        tried: &[Interval],
    ) -> Result<Self> {
        let mut scope = Scope::whole(space);
        for (variable, &range) in space.variables().iter().zip(tried) {
            scope.widen(variable.slot, Admitted::Within(range));
        }
        let varies = (0..space.given().len()).any(|slot| space.varies(slot));
        if self.is_proof() || !varies || !scope.covers(space) {
            return Ok(self);
        }
        let derivation = Derivation::new(scope, ProofMethod::Exhaustion);
        let starts = StartsDefined::by_exhaustion();
        let result = settled(Theorem::new(derivation, starts, planner, space, statement))?;
        Ok(Self { result, queries: Vec::new() })
    }
}

/// Makes all the attempts of one call, about one domain. They share automata, and what Z3 may spend.
pub(crate) struct Prover {
    z3: Option<Z3>,
    automata: Automata,
    spellings: Spellings,
}

/// Which rules a prover may argue from.
enum Spellings {
    Written,
    /// The normal form too, which is yet to be looked for.
    Any,
    Both(Box<Respelt>),
}

impl Prover {
    pub fn new(planner: &Planner) -> Self {
        let z3 = Z3::find(&planner.context.host);
        Self { z3, automata: Automata::default(), spellings: Spellings::Written }
    }

    /// Lets it argue from the normal form too. Its theorems may then speak only of the starts.
    pub fn in_any_spelling(self) -> Self {
        Self { spellings: Spellings::Any, ..self }
    }

    /// Makes [`Self::solve`] choose a numeration in which these are automata too.
    pub fn able_to_express<'a>(mut self, claims: impl Iterator<Item = &'a Claim>) -> Self {
        self.automata.needed.extend(claims.cloned());
        self
    }

    pub fn has_z3(&self) -> bool {
        self.z3.is_some()
    }

    /// Whether an attempt on `claim` has been an attempt by automata too.
    pub fn has_tried_automata_on(&self, claim: &Claim, budget: &Budget) -> bool {
        self.automata.can_express(claim, budget)
    }

    /// `sample` is any start position of the domain.
    pub fn prove(
        &mut self,
        planner: &mut Planner,
        space: &Space,
        sample: &Part,
        statement: Statement,
    ) -> Result<Attempt> {
        let goal = Goal { space, sample, statement };
        if let Spellings::Any = self.spellings {
            let respelt = Respelt::of(planner, goal)?.map(Box::new);
            self.spellings = respelt.map_or(Spellings::Written, Spellings::Both);
        }
        let mut attempt = |respelt: Option<&mut Respelt>| -> Result<Attempt> {
            let mut transcript = Transcript::new(self.z3.as_mut(), planner.budget());
            let result = settled(match respelt {
                Some(respelt) => respelt.prove(planner, &mut transcript, goal),
                None => prove(planner, &mut transcript, &mut self.automata, goal),
            })?;
            Ok(Attempt { result, queries: transcript.queries })
        };
        let Spellings::Both(respelt) = &mut self.spellings else { return attempt(None) };
        let is_settled =
            |attempt: &Attempt| attempt.is_proof() || attempt.counterexample().is_some();
        if respelt.goes_first() {
            let normal = attempt(Some(respelt))?;
            return if is_settled(&normal) { Ok(normal) } else { attempt(None) };
        }
        let written = attempt(None)?;
        let normal = (!is_settled(&written)).then(|| attempt(Some(respelt))).transpose()?;
        Ok(normal.filter(is_settled).unwrap_or(written))
    }

    /// The values of all positions, if an automaton is proved to give them.
    pub fn solve(
        &mut self,
        planner: &mut Planner,
        space: &Space,
        sample: &Part,
    ) -> Result<Option<Arc<Solved>>> {
        let attempt = self.prove(planner, space, sample, Statement::Automaton)?;
        Ok(attempt.result.ok().and_then(|theorem| theorem.automaton().cloned()))
    }
}

fn prove(
    planner: &mut Planner,
    transcript: &mut Transcript,
    automata: &mut Automata,
    goal: Goal,
) -> Proving<Theorem> {
    let idle = Idle::of(goal);
    match settled(derive(planner, transcript, automata, Goal { space: &idle.narrowed, ..goal }))? {
        Ok((mut derivation, starts)) => {
            idle.free(&mut derivation);
            Theorem::new(derivation, starts, planner, goal.space, goal.statement)
        }
        Err(mut obstacle) => {
            obstacle.suspect.iter_mut().for_each(|suspect| idle.restore(suspect, goal.space));
            Err(Halt::Stuck(obstacle))
        }
    }
}

/// Automata are quick where the claim is its own guess. Z3 then still gets a short claim, since an
/// induction names the winning move and can be checked again by anyone. Tables for a guess come last.
fn derive(
    planner: &mut Planner,
    transcript: &mut Transcript,
    automata: &mut Automata,
    goal: Goal,
) -> Proving<(Derivation, StartsDefined)> {
    const LONGEST_FOR_BOTH: usize = 24;
    let claim = match goal.statement {
        Statement::Claim(claim) => claim,
        Statement::Automaton => return automata.derive(planner, goal, Effort::Tables),
        Statement::Strategy(_) | Statement::Program => {
            return derive_otherwise(planner, transcript, goal);
        }
    };
    match settled(automata.derive(planner, goal, Effort::Claim))? {
        Ok((by_automata, starts)) => {
            let has_period = goal.space.program.heap_slot().is_some();
            if (has_period || claim.content.size() <= LONGEST_FOR_BOTH)
                && let Ok((mut other, starts)) =
                    settled(derive_otherwise(planner, transcript, goal))?
            {
                other.automaton = by_automata.automaton;
                return Ok((other, starts));
            }
            transcript.queries.clear();
            return Ok((by_automata, starts));
        }
        Err(refutation) if refutation.truth.is_some() => return Err(Halt::Stuck(refutation)),
        Err(_) => {}
    }
    let obstacle = match settled(derive_otherwise(planner, transcript, goal))? {
        Ok(derived) => return Ok(derived),
        Err(refutation) if refutation.truth.is_some() => return Err(Halt::Stuck(refutation)),
        Err(obstacle) => obstacle,
    };
    let is_beyond_z3 = goal.space.program.uses_turn || goal.space.program.splits();
    let says_more =
        |own: &Obstacle| (is_beyond_z3 || own.suspect.is_some()) && obstacle.suspect.is_none();
    match settled(automata.derive(planner, goal, Effort::Tables))? {
        Ok(derived) => {
            transcript.queries.clear();
            Ok(derived)
        }
        Err(own) if own.truth.is_some() || says_more(&own) => Err(Halt::Stuck(own)),
        Err(own) if obstacle.kind == ObstacleKind::LacksZ3 && obstacle.reason.is_empty() => {
            Err(Halt::of_kind(ObstacleKind::LacksZ3, own.reason))
        }
        Err(_) => Err(Halt::Stuck(obstacle)),
    }
}

/// By induction in Z3, by a period, or by the theorem of a family.
fn derive_otherwise(
    planner: &mut Planner,
    transcript: &mut Transcript,
    goal: Goal,
) -> Proving<(Derivation, StartsDefined)> {
    let by_period = match goal.statement {
        Statement::Claim(claim) => match family::derive(goal, claim, planner.budget()) {
            None => periodic::derive(planner, goal, claim)?,
            by_family => by_family,
        },
        Statement::Strategy(_) | Statement::Automaton => None,
        Statement::Program => return Err(Halt::because("a program can only be run")),
    };
    let can_induct = settled(expressible::can_induct(goal, transcript))?;
    if let (None, Err(obstacle)) = (&by_period, &can_induct) {
        return Err(Halt::Stuck(obstacle.clone()));
    }
    let starts = StartsDefined::show(transcript, goal)?;
    let queries_on_starts = transcript.queries.len();
    // An induction is tried even after a period, as it also gives the winning move and queries to save.
    let by_induction = match can_induct {
        Ok(()) => settled(induction::derive(planner, transcript, goal))?,
        Err(obstacle) => Err(obstacle),
    };
    let derivation = match (by_induction, by_period) {
        (Ok(by_induction), _) => by_induction,
        (Err(_), Some(by_period)) => {
            transcript.queries.truncate(queries_on_starts);
            by_period
        }
        (Err(obstacle), None) => return Err(Halt::Stuck(obstacle)),
    };
    Ok((derivation, starts))
}
