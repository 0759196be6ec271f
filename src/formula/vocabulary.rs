//! What formulas may be made of.

use indexmap::IndexSet;

use super::Head;
use super::print::functions_of;
use crate::language::{Expr, Program, Value};

#[derive(Clone)]
pub(crate) struct Vocabulary {
    /// From 1 up, with 1 first.
    pub(super) numbers: Vec<i64>,
    /// The rules' own names, which hide any function so called.
    hidden: Vec<String>,
    is_linear: bool,
}

/// The integers that are written in the moves and endings.
pub(crate) fn constants_of(program: &Program) -> impl Iterator<Item = i64> {
    let in_moves = program.moves.iter().flat_map(|rule| rule.exprs());
    let in_endings = program.endings.iter().map(|ending| &ending.condition);
    in_moves.chain(in_endings).flat_map(Expr::numbers)
}

impl Vocabulary {
    /// Small numbers, and those in the rules and their parameters.
    pub fn of(program: &Program, params: impl Iterator<Item = Value>) -> Self {
        let given = params.filter_map(|value| value.as_int());
        let own = given.chain(constants_of(program)).filter_map(i64::checked_abs);
        let own: IndexSet<i64> = own.filter(|number| (4..1 << 20).contains(number)).collect();
        let mut numbers: IndexSet<i64> = (1..=4).collect();
        numbers.extend(own.iter().take(2).flat_map(|&number| [number, number + 1]));
        numbers.extend(own.iter().skip(2).take(2));
        Self {
            numbers: numbers.into_iter().collect(),
            hidden: program.names.clone(),
            is_linear: false,
        }
    }

    /// Only what is plain, which every prover can translate.
    pub fn keep_linear(&mut self) {
        self.is_linear = true;
    }

    pub(super) fn allows(&self, head: &Head) -> bool {
        let is_hidden = |name: &&str| self.hidden.iter().any(|own| own == name);
        (head.is_plain() || !self.is_linear) && !functions_of(head).iter().any(is_hidden)
    }
}
