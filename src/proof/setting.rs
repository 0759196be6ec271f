//! The symbols of a game, what is assumed of them, and queries about them.

use std::fmt::Write;
use std::sync::Arc;

use super::encode::{Encoder, all, literal, not};
use crate::language::{Declaration, Instance, Machine, Op, Program, Type};
use crate::runtime::Budget;
use crate::runtime::work::SECOND;
use crate::solve::Given;
use crate::solve::domain::Domain;

pub(super) struct Setting<'a> {
    pub program: &'a Program,
    domain: &'a Domain,
    encoder: Encoder,
    /// The symbol of each declaration, unless it is a parameter with one value.
    pub symbols: Vec<Option<String>>,
    /// What holds in every position.
    pub assumptions: Vec<String>,
    /// What evaluating those assumptions needs.
    pub needs: Vec<String>,
}

/// Users' names are kept only where they are plain.
fn symbol(slot: usize, declaration: &Declaration) -> String {
    let is_plain = declaration.name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    if is_plain { format!("${}", declaration.name) } else { format!("${slot}") }
}

impl<'a> Setting<'a> {
    /// `sample` has the values of the fixed parameters, and `locals` slots must fit any expression met.
    pub fn new(
        domain: &'a Domain,
        sample: &Instance,
        locals: usize,
        budget: &Budget,
    ) -> Option<Self> {
        let program = &*domain.program;
        let is_scalar = |it: &Declaration| matches!(it.ty, Type::Int | Type::Bool);
        if program.splits()
            || program.scores()
            || program.uses_turn
            || !crate::analysis::is_modest(program)
        {
            return None;
        }
        let (mut symbols, mut params, mut fields) =
            (Vec::new(), Vec::<Option<String>>::new(), Vec::new());
        for (slot, (declaration, given)) in
            program.declarations.iter().zip(&domain.given).enumerate()
        {
            let varies = |op: &Op| matches!(op, Op::Param(index) if params[*index].is_some());
            let is_fixed = declaration.is_param
                && match given {
                    Given::Nothing => {
                        declaration.start.as_ref().is_some_and(|start| !start.mentions(&varies))
                    }
                    given => matches!(given, Given::One(_)),
                };
            let name = (!is_fixed).then(|| symbol(slot, declaration));
            (is_fixed || is_scalar(declaration)).then_some(())?;
            if declaration.is_param {
                params.push(name.clone())
            } else {
                fields.extend(name.clone())
            }
            symbols.push(name);
        }
        let roomy = Arc::new(Program { locals: locals.max(program.locals), ..program.clone() });
        let instance = Instance {
            program: roomy,
            params: sample.params.clone(),
            ranges: sample.ranges.clone(),
        };
        // It only folds constants, each of which the table has needed too.
        let machine = Machine::new(&Arc::new(instance), &budget.within(60 * SECOND));
        let encoder = Encoder::new(machine, params, fields);
        let mut setting =
            Self { program, domain, encoder, symbols, assumptions: Vec::new(), needs: Vec::new() };
        let mut encoder = setting.encoder();
        setting.assumptions = setting.declared(&mut encoder, false)?;
        setting.needs = encoder.needs;
        Some(setting)
    }

    pub fn encoder(&self) -> Encoder {
        self.encoder.clone()
    }

    /// The declared ranges, start values and preconditions: of a start position, or those that hold in any.
    pub fn declared(&self, encoder: &mut Encoder, at_start: bool) -> Option<Vec<String>> {
        let depth = encoder.path.len();
        for slot in 0..=self.symbols.len() {
            for (_, condition) in self.program.requirements.iter().filter(|it| it.0 == slot) {
                // One that can't be translated is left out, which only makes the statement wider.
                let known = encoder.path.len();
                let term = (at_start || !condition.depends_on_state())
                    .then(|| encoder.expr(condition))
                    .flatten();
                encoder.path.truncate(known);
                encoder.path.extend(term);
            }
            let Some(Some(name)) = self.symbols.get(slot) else { continue };
            let declaration = &self.program.declarations[slot];
            let value = match (&self.domain.given[slot], &declaration.start) {
                _ if !at_start && !declaration.is_param => None,
                (Given::One(value), _) => Some(literal(value)?),
                (Given::Nothing, Some(start)) => Some(encoder.expr(start)?),
                _ => None,
            };
            let in_range = encoder.in_range(self.program, slot, name)?;
            encoder.path.extend(
                value.map(|value| format!("(= {name} {value})")).into_iter().chain([in_range]),
            );
        }
        Some(encoder.path.split_off(depth))
    }

    /// A number that doesn't change in play, far enough below zero for any rank to stay above it.
    pub fn floor(&self) -> String {
        let changing: Vec<usize> = super::rank::changing(self.program).collect();
        let is_steady =
            |it: &Declaration| it.ty == Type::Int && (it.is_param || !changing.contains(&it.index));
        let steady =
            self.program.declarations.iter().zip(&self.symbols).filter(|it| is_steady(it.0));
        let sizes: String =
            steady.filter_map(|it| it.1.as_ref()).map(|name| format!(" (abs {name})")).collect();
        format!("(* (- 1024) (+ {}{sizes}))", i64::MAX)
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

    /// A query for `needs`, with nothing assumed.
    pub fn query_needs(&self, encoder: &Encoder, needs: Vec<String>, free: &[String]) -> String {
        self.script(encoder, &not(&all(needs)), free, &[])
    }

    fn script(
        &self,
        encoder: &Encoder,
        assertion: &str,
        free: &[String],
        bound: &[String],
    ) -> String {
        let mut text = String::new();
        for (declaration, name) in self.program.declarations.iter().zip(&self.symbols) {
            let sort = if declaration.ty == Type::Bool { "Bool" } else { "Int" };
            let _ = name.as_ref().map(|name| writeln!(text, "(declare-const {name} {sort})"));
        }
        free.iter().for_each(|name| _ = writeln!(text, "(declare-const {name} Int)"));
        for lemma in encoder.lemmas(bound) {
            let _ = writeln!(text, "; True of all integers:\n(assert {lemma})");
        }
        text + &format!("(assert {assertion})\n(check-sat)\n")
    }
}
