//! What formulas may be made of.

use indexmap::IndexSet;

use super::term::{Head, TWO_TERMS, Term};
use caniwin_lang::{Program, Value};

/// Every formula may use the numbers up to this.
const SMALL: i64 = 4;
const MOST_CHARACTERS: usize = 16;

#[derive(Clone)]
pub(crate) struct Vocabulary {
    /// From 1 up, with 1 first.
    pub(super) numbers: Vec<i64>,
    /// The codes that the rules write in quotes. They may be compared with, but are no operands.
    pub(super) characters: Vec<i64>,
    /// The rules' own names, which hide any function so called.
    hidden: Vec<String>,
    pub(super) is_linear: bool,
    /// What each variable costs beyond a plain integer. Where there are some, the variables are features.
    pub(super) prices: Vec<u32>,
    /// The variables that hold a character, which is compared but is no number.
    character_variables: Vec<usize>,
}

/// The numbers that are written in the moves and endings.
pub(crate) fn constants_of(program: &Program) -> impl Iterator<Item = i64> {
    let in_moves = program.moves.iter().flat_map(|rule| rule.exprs());
    let in_endings = program.endings.iter().map(|ending| &ending.condition);
    in_moves.chain(in_endings).flat_map(|expr| program.literals(expr).numbers)
}

impl Vocabulary {
    /// Small numbers, and those in the rules and their parameters.
    pub fn of(program: &Program, params: impl Iterator<Item = Value>) -> Self {
        let given = params.filter_map(|value| value.as_int());
        let own = given.chain(constants_of(program)).filter_map(i64::checked_abs);
        let own: IndexSet<i64> = own.filter(|number| (4..1 << 20).contains(number)).collect();
        let mut numbers: IndexSet<i64> = (1..=SMALL).collect();
        numbers.extend(own.iter().take(2).flat_map(|&number| [number, number + 1]));
        numbers.extend(own.iter().skip(2).take(2));
        Self {
            numbers: numbers.into_iter().collect(),
            characters: program.quoted_texts().concat().into_iter().take(MOST_CHARACTERS).collect(),
            hidden: program.names.clone(),
            is_linear: false,
            prices: Vec::new(),
            character_variables: Vec::new(),
        }
    }

    pub(super) fn numbers_of_the_rules(&self) -> &[i64] {
        &self.numbers[SMALL as usize..]
    }

    pub(super) fn for_features(&self, prices: Vec<u32>, character_variables: Vec<usize>) -> Self {
        Self { prices, character_variables, ..self.clone() }
    }

    pub(super) fn is_character(&self, head: &Head) -> bool {
        matches!(head, Head::Variable(index) if self.character_variables.contains(index))
    }

    /// What `head` costs beyond the usual.
    pub(super) fn surcharge(&self, head: &Head) -> u32 {
        if let Head::Variable(index) = head {
            self.prices.get(*index).copied().unwrap_or(0)
        } else {
            0
        }
    }

    /// Features of different kinds, which show in their prices, often compare right by accident.
    pub(super) fn mismatch(&self, first: &Head, second: &Head) -> u32 {
        let [first, second] = [first, second].map(|head| self.surcharge(head));
        if first != second && first.min(second) > 0 { 2 * TWO_TERMS } else { 0 }
    }

    pub(super) fn price(&self, term: &Term) -> u32 {
        fn surcharges(vocabulary: &Vocabulary, term: &Term) -> u32 {
            let own = match (&term.head, &term.args[..]) {
                (Head::Compare(_), [first, second]) => {
                    vocabulary.mismatch(&first.head, &second.head)
                }
                (head, _) => vocabulary.surcharge(head),
            };
            own + term.args.iter().map(|arg| surcharges(vocabulary, arg)).sum::<u32>()
        }
        term.cost() + surcharges(self, term)
    }

    /// Only what is plain, which every prover can translate.
    pub fn keep_linear(&mut self) {
        self.is_linear = true;
    }

    pub(super) fn allows(&self, head: &Head) -> bool {
        let is_hidden = |name: &&str| self.hidden.iter().any(|own| own == name);
        (head.is_plain() || !self.is_linear) && !head.functions().iter().any(is_hidden)
    }
}
