//! A finished normal form: rules for the engines, and the way from a written position and back to a written move.

use std::sync::Arc;

use super::draft::{Departure, Draft};
use super::family::{Binder, Family};
use super::frame::{Frame, Variable, name_of};
use super::nest::nested;
use crate::algebra::spell::typed;
use caniwin_lang::{Declaration, Expr, MoveRule, Op, Program};

pub struct NormalForm {
    pub program: Arc<Program>,
    /// What was understood, in the rules' own words. It is empty where only the spelling differs.
    pub findings: Vec<String>,
    pub(super) departure: Departure,
    /// Whether it has the written parameters and fields, and each position has the value that it has there.
    pub keeps_state: bool,
    /// Whether some loop goes over other values than a written one.
    pub(super) has_new_loops: bool,
    pub(super) frame: Frame,
    /// For each of its rules, the values of the written statement's loop variables.
    pub(super) written_values: Vec<Vec<Expr>>,
    /// The written rules with locals enough to evaluate views.
    pub(super) viewer: Arc<Program>,
}

impl NormalForm {
    /// `None` if it is the written rules, or has a loop with no end.
    pub(super) fn of(draft: Draft, written: &Program) -> Option<Self> {
        let scene = draft.scene();
        let rule = |family: &Family| nested(family, &written.moves[family.rule], &scene);
        let moves: Vec<MoveRule> = draft.families.iter().map(rule).collect::<Option<_>>()?;
        let written_values =
            draft.families.iter().map(|family| written_values(family, &draft.frame)).collect();
        let Draft { frame, endings, payoff, misere, findings, departure, .. } = draft;
        let (locals, uses_turn) = (frame.locals(), frame.turn.is_some());
        let mut program = Program {
            moves,
            endings,
            payoff,
            misere,
            locals,
            uses_turn,
            is_normal: true,
            ..written.clone()
        };
        let keeps_state = frame.is_that_of(written);
        if program.moves.is_empty() || keeps_state && is_spelt_alike(&program, written) {
            return None;
        }
        // Moves that can never be made may have been all that scored.
        (program.scores() == written.scores()).then_some(())?;
        if !keeps_state {
            let as_input = |it: &Variable| Declaration { start: None, ..it.declared.clone() };
            program.declare(frame.params.iter().chain(&frame.fields).map(as_input).collect());
        }
        let is_as_written =
            |rule: &MoveRule| rule.loops().eq(written.moves[rule.statement].loops());
        let has_new_loops = !program.moves.iter().all(is_as_written);
        let (program, viewer) =
            (Arc::new(program), Arc::new(Program { locals, ..written.clone() }));
        Some(Self {
            program,
            findings,
            departure,
            keeps_state,
            has_new_loops,
            frame,
            written_values,
            viewer,
        })
    }

    /// Whether each written move has one here. Otherwise each has one that is as good.
    pub fn has_every_move(&self) -> bool {
        self.departure <= Departure::InPositions
    }

    /// Whether its moves are named by the written loop variables.
    pub fn keeps_variables(&self) -> bool {
        let is_written = |rule: &MoveRule| {
            rule.variables.iter().all(|it| self.viewer.moves[rule.statement].variables.contains(it))
        };
        self.keeps_state && self.program.moves.iter().all(is_written)
    }

    /// A formula about its positions, as one about the written ones.
    pub fn in_written_terms(&self, formula: &str) -> String {
        let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let letters: Vec<char> = formula.chars().collect();
        let written = |word: &[char]| {
            let word = String::from_iter(word);
            let field = self.frame.fields.iter().find(|field| *field.declared.name == word);
            field.and_then(|field| field.meaning.clone()).unwrap_or(word)
        };
        letters.chunk_by(|&a, &b| is_in_word(a) && is_in_word(b)).map(written).collect()
    }
}

/// Over the loop variables alone, which are all that names a move.
fn written_values(family: &Family, frame: &Frame) -> Vec<Expr> {
    let named = |value: &Expr| {
        let free = value.free_locals();
        family.binders.iter().rev().find_map(|binder| match binder {
            Binder::Let(slot, own) if free.contains(slot) => {
                Some(typed(Op::Let(*slot), &[&frame.as_written(own), value], value.ty.clone()))
            }
            _ => None,
        })
    };
    let closed = |value: &Expr| std::iter::successors(Some(value.clone()), named).last();
    family.written_values.iter().filter_map(closed).collect()
}

impl Frame {
    fn is_that_of(&self, written: &Program) -> bool {
        let is_unchanged = |variable: &Variable| {
            let Some(declared) = variable.written.map(|slot| &written.declarations[slot]) else {
                return false;
            };
            let own = &variable.declared;
            variable.view == name_of(declared)
                && (&own.low, &own.high) == (&declared.low, &declared.high)
        };
        self.params.len() + self.fields.len() == written.declarations.len()
            && self.conditions.is_empty()
            && self.params.iter().chain(&self.fields).all(is_unchanged)
    }
}

fn is_spelt_alike(normal: &Program, written: &Program) -> bool {
    let has_same_clauses = |(own, other): (&MoveRule, &MoveRule)| own.clauses == other.clauses;
    normal.moves.len() == written.moves.len()
        && normal.misere == written.misere
        && normal.moves.iter().zip(&written.moves).all(has_same_clauses)
        && normal.moves.iter().zip(&written.moves).all(|(own, other)| {
            own.assignments()
                .iter()
                .map(|it| it.field)
                .eq(other.assignments().iter().map(|it| it.field))
        })
        && normal.exprs().eq(written.exprs())
}
