//! The symbols of a game, what is assumed of them, and queries about them.

use std::sync::Arc;

use super::encode::Encoder;
use super::smt::{all, literal, not};
use super::z3::Model;
use super::{Halt, Proving, Suspect, rank};
use caniwin_core::runtime::Budget;
use caniwin_core::runtime::work::SECOND;
use caniwin_lang::{Declaration, Expr, Instance, Machine, Op, Program, Type};
use caniwin_solve::Given;
use caniwin_solve::space::{Free, Space};

pub(super) struct Setting<'a> {
    pub space: &'a Space,
    encoder: Encoder<'a>,
    /// The symbol of each declaration, unless it is a parameter with one value.
    pub symbols: Vec<Option<String>>,
    /// What holds in every position.
    pub assumptions: Vec<String>,
}

/// Which positions something is said of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Among {
    Starts,
    AllPositions,
}

/// Users' names are kept only where they are plain.
fn symbol(slot: usize, declaration: &Declaration) -> String {
    let is_plain =
        declaration.name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_plain { format!("${}", declaration.name) } else { format!("${slot}") }
}

impl<'a> Setting<'a> {
    /// `sample` has the values of the fixed parameters, and `locals` slots must fit any expression met.
    pub fn new(
        space: &'a Space,
        sample: &Instance,
        locals: usize,
        budget: &Budget,
    ) -> Proving<Self> {
        let program = &*space.program;
        let mut symbols = Vec::new();
        let mut params: Vec<Option<String>> = Vec::new();
        let mut fields = Vec::new();
        for (slot, declaration) in program.declarations.iter().enumerate() {
            let varies = |op: &Op| matches!(op, Op::Param(index) if params[*index].is_some());
            let is_symbolic = match (&space.given()[slot], &declaration.start) {
                _ if !declaration.is_param || space.varies(slot) => true,
                (Given::Nothing, Some(start)) => start.mentions(&varies),
                _ => false,
            };
            if is_symbolic && !matches!(declaration.ty, Type::Int | Type::Bool) {
                let (name, kind) = (&declaration.name, declaration.type_name());
                let known = "the prover knows only integers and booleans";
                return Err(Halt::because(format!("{name} is {kind}, and {known}")));
            }
            let name = is_symbolic.then(|| symbol(slot, declaration));
            match declaration.is_param {
                true => params.push(name.clone()),
                false => fields.extend(name.clone()),
            }
            symbols.push(name);
        }
        let instance = Instance {
            program: Arc::new(Program { locals: locals.max(program.locals), ..program.clone() }),
            params: sample.params.clone(),
            ranges: sample.ranges.clone(),
        };
        // It only folds constants. One that takes longer than this is left untranslated.
        let machine = Machine::new(&Arc::new(instance), &budget.within(SECOND));
        let encoder = Encoder::new(program, machine, params, fields);
        Ok(Self { space, encoder, symbols, assumptions: Vec::new() })
    }

    pub fn program(&self) -> &'a Program {
        &self.space.program
    }

    pub fn encoder(&self) -> Encoder<'a> {
        self.encoder.clone()
    }

    /// The preconditions that are tested just before the declaration at `slot`.
    pub fn requirements_before(&self, slot: usize) -> impl Iterator<Item = &'a Expr> + use<'a> {
        let requirements = self.program().requirements.iter();
        requirements.filter(move |(place, _)| *place == slot).map(|(_, condition)| condition)
    }

    /// What is known of the symbol at `slot` when play starts.
    pub fn start_value(&self, encoder: &mut Encoder, slot: usize) -> Option<String> {
        let value = match (&self.space.given()[slot], &self.program().declarations[slot].start) {
            (Given::One(value), _) => literal(value)?,
            (Given::Nothing, Some(start)) => encoder.expr(start)?,
            _ => return Some("true".into()),
        };
        Some(format!("(= {} {value})", self.symbols[slot].as_ref()?))
    }

    /// What the declared ranges, start values and preconditions say of some positions.
    pub fn declared(&self, encoder: &mut Encoder, among: Among) -> Option<Vec<String>> {
        let depth = encoder.path.len();
        for slot in 0..=self.symbols.len() {
            for condition in self.requirements_before(slot) {
                if among == Among::Starts || !condition.depends_on_state() {
                    encoder.assume_if_possible(|encoder| encoder.expr(condition));
                }
            }
            let Some(Some(name)) = self.symbols.get(slot) else { continue };
            let declaration = &self.program().declarations[slot];
            if among == Among::Starts || declaration.is_param {
                let value = self.start_value(encoder, slot)?;
                encoder.path.push(value);
            }
            let in_range = encoder.in_range(declaration, name)?;
            encoder.path.push(in_range);
        }
        Some(encoder.path.split_off(depth))
    }

    /// A number that doesn't change in play, far enough below zero for any rank to stay above it.
    pub fn floor(&self) -> String {
        let changing: Vec<usize> = rank::changing(self.program()).collect();
        let mut sizes = i64::MAX.to_string();
        for (declaration, symbol) in self.program().declarations.iter().zip(&self.symbols) {
            let is_steady = declaration.is_param || !changing.contains(&declaration.index);
            if let (Some(symbol), Type::Int, true) = (symbol, &declaration.ty, is_steady) {
                sizes += &format!(" (abs {symbol})");
            }
        }
        format!("(* (- 1024) (+ {sizes}))")
    }

    /// The inputs in a model. Any value will do for those that it leaves out.
    pub fn suspect(&self, model: &Model) -> Suspect {
        let value = |slot: usize| model.get(self.symbols[slot].as_ref()?).copied();
        let integer = |variable: &&Free| value(variable.slot).unwrap_or(variable.range.low);
        let booleans = self.space.unfilled_slots().map(|slot| (value(slot) == Some(1)).into());
        Suspect {
            filling: booleans.collect(),
            point: self.space.variables().iter().map(integer).collect(),
        }
    }

    /// A query that is unsatisfiable exactly when `failure` is impossible in every position.
    /// `free` variables are declared, and `bound` ones belong to a quantifier in `failure`.
    pub fn query(
        &self,
        encoder: &Encoder,
        failure: &str,
        free: &[String],
        bound: &[String],
    ) -> String {
        self.script(encoder, &all([all(self.assumptions.clone()), failure.into()]), free, bound)
    }

    /// A query that is unsatisfiable exactly when all that the encoder needs holds.
    pub fn query_needs(&self, encoder: &Encoder, free: &[String]) -> String {
        self.script(encoder, &not(&all(encoder.needs.clone())), free, &[])
    }

    fn script(
        &self,
        encoder: &Encoder,
        assertion: &str,
        free: &[String],
        bound: &[String],
    ) -> String {
        let mut text = String::new();
        for (declaration, symbol) in self.program().declarations.iter().zip(&self.symbols) {
            if let Some(symbol) = symbol {
                let sort = if declaration.ty == Type::Bool { "Bool" } else { "Int" };
                text += &format!("(declare-const {symbol} {sort})\n");
            }
        }
        for name in free {
            text += &format!("(declare-const {name} Int)\n");
        }
        for lemma in encoder.remainders.lemmas(bound) {
            text += &format!("; True of all integers:\n(assert {lemma})\n");
        }
        text + &format!("(assert {assertion})\n(check-sat)\n")
    }
}
