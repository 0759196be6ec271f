//! A statement that is proved, with the inputs that it covers and what it assumes.

use std::fmt;
use std::sync::Arc;

use super::starts::StartsDefined;
use super::{Halt, Proving, Solved, Statement, Witness, spot};
use caniwin_lang::{Claim, Instance, Interval, State, Value};
use caniwin_solve::space::{Space, outer_range};
use caniwin_solve::{Given, Planner};

/// The values of one parameter or field that a proof speaks of.
#[derive(Clone)]
pub(super) enum Admitted {
    Nothing,
    Only(Value),
    /// Whatever the rules compute for it.
    StartValue,
    Within(Interval),
    /// All that the rules allow.
    Any,
}

/// The starts that a proof speaks of, as what it admits for each declaration.
#[derive(Clone)]
pub(super) struct Scope(Vec<Admitted>);

impl Scope {
    /// What `domain` fixes, and none of what varies: a method must claim each of those itself.
    pub fn fixed(domain: &Space) -> Self {
        let admitted = |(slot, given): (usize, &Given)| match given {
            _ if domain.varies(slot) => Admitted::Nothing,
            Given::One(value) => Admitted::Only(value.clone()),
            _ => Admitted::StartValue,
        };
        Self(domain.given().iter().enumerate().map(admitted).collect())
    }

    pub fn widen(&mut self, slot: usize, admitted: Admitted) {
        self.0[slot] = admitted;
    }

    /// Whether it holds every start of `domain`, where a given range stands for all the rules allow.
    pub fn covers(&self, domain: &Space) -> bool {
        self.0.iter().enumerate().all(|(slot, admitted)| match (admitted, &domain.given()[slot]) {
            (Admitted::Any, _) => true,
            (Admitted::Within(range), _) => {
                range.covers(outer_range(&domain.program.declarations[slot]))
            }
            (Admitted::Only(own), Given::One(value)) => own == value,
            (Admitted::StartValue, Given::Nothing) => !domain.varies(slot),
            (Admitted::Nothing | Admitted::Only(_) | Admitted::StartValue, _) => false,
        })
    }

    fn admits_params(&self, instance: &Instance) -> bool {
        let declarations = instance.program.declarations.iter().zip(&self.0);
        declarations.filter(|(declaration, _)| declaration.is_param).all(|(param, admitted)| {
            let value = &instance.params[param.index];
            match admitted {
                Admitted::Nothing => false,
                Admitted::Only(own) => own == value,
                Admitted::Within(range) => value.find_outside(*range).is_none(),
                Admitted::StartValue | Admitted::Any => true,
            }
        })
    }
}

/// A formula for the value of every position, start or not, that meets its assumptions.
#[derive(Clone)]
pub struct PositionFormula {
    pub claim: Claim,
    /// The fields that are assumed to be from 0 up. They are so in every start, and stay so.
    pub(super) never_negative: Vec<usize>,
    /// If known, moves of which one wins in each win.
    pub witnesses: Option<Vec<Witness>>,
}

/// A method of proof.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ProofMethod {
    Induction,
    Automata,
    Period,
    DivisorGame,
    SumOfItems,
    Exhaustion,
}

impl fmt::Display for ProofMethod {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Induction => "by induction, with each step checked by Z3",
            Self::Automata => "by automata",
            Self::Period => "by the period of the game",
            Self::DivisorGame => "by the theorem of the Divisor Game",
            Self::SumOfItems => "as a sum of its items",
            Self::Exhaustion => "by trying every input",
        })
    }
}

/// What one method of proof has shown.
#[derive(Clone)]
pub(super) struct Derivation {
    pub scope: Scope,
    method: ProofMethod,
    argument: Vec<String>,
    pub positions: Option<PositionFormula>,
    pub automaton: Option<Arc<Solved>>,
}

impl Derivation {
    pub fn new(scope: Scope, method: ProofMethod) -> Self {
        Self { scope, method, argument: Vec::new(), positions: None, automaton: None }
    }

    /// Adds a step to the argument, as a sentence.
    pub fn say(&mut self, step: &str) {
        self.argument.push(sentence(step));
    }
}

pub fn sentence(step: &str) -> String {
    format!("{}{}.", step[..1].to_uppercase(), &step[1..])
}

/// A derivation that covers its question, and that the interpreter has agreed with.
#[derive(Clone)]
pub struct Theorem(Derivation);

impl Theorem {
    /// The only way to a theorem, and so to the standing `proved`.
    pub(super) fn new(
        derivation: Derivation,
        _: StartsDefined,
        planner: &mut Planner,
        question: &Space,
        statement: Statement,
    ) -> Proving<Self> {
        if !derivation.scope.covers(question) {
            let method = derivation.method;
            return Err(Halt::because(format!("the proof {method} covers only some inputs")));
        }
        spot::check(
            planner,
            question,
            statement,
            derivation.positions.as_ref(),
            derivation.automaton.as_deref(),
        )?;
        Ok(Self(derivation))
    }

    pub(super) fn method(&self) -> ProofMethod {
        self.0.method
    }

    pub(super) fn argument(&self) -> &[String] {
        &self.0.argument
    }

    /// The values of all positions, where automata have proved them.
    pub fn automaton(&self) -> Option<&Arc<Solved>> {
        self.0.automaton.as_ref()
    }

    /// The formula for a position, unless that is outside what was proved.
    pub fn formula_at(&self, instance: &Instance, state: &State) -> Option<&PositionFormula> {
        let formula = self.0.positions.as_ref()?;
        let mut fields = state.fields.iter().zip(&instance.ranges);
        let is_inside = self.0.scope.admits_params(instance)
            && fields.all(|(value, range)| value.find_outside(*range).is_none())
            && formula.never_negative.iter().all(|&field| state.fields[field].int() >= 0);
        is_inside.then_some(formula)
    }
}
