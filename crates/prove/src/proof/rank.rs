//! Candidates for a measure that every move lowers, which shows that play ends.

use super::smt::{all, any};
use super::witness::SeenMove;
use caniwin_lang::{Program, State, Type};

const MOST_FIELDS: usize = 4;
const MOST_CANDIDATES: usize = 3;

/// A field, or its negation.
#[derive(Clone, Copy)]
struct Signed {
    field: usize,
    is_negated: bool,
}

type Sum = Vec<Signed>;

/// Sums of fields, compared in dictionary order.
pub(super) struct Rank(Vec<Sum>);

fn both_signs(fields: &[usize]) -> impl Iterator<Item = Signed> {
    fields.iter().flat_map(|&field| [false, true].map(|is_negated| Signed { field, is_negated }))
}

/// The sum of all the fields, with each choice of signs.
fn sums(fields: &[usize]) -> impl Iterator<Item = Sum> {
    (0..1 << fields.len()).map(|signs: u32| {
        let signed = |(place, &field)| Signed { field, is_negated: signs >> place & 1 == 1 };
        fields.iter().enumerate().map(signed).collect()
    })
}

/// Each order of all the fields, with each choice of signs.
fn orders(fields: &[usize]) -> Vec<Vec<Sum>> {
    if fields.is_empty() {
        return vec![Vec::new()];
    }
    let mut found = Vec::new();
    for first in both_signs(fields) {
        let others: Vec<usize> =
            fields.iter().copied().filter(|&field| field != first.field).collect();
        found.extend(orders(&others).into_iter().map(|rest| [vec![vec![first]], rest].concat()));
    }
    found
}

/// The simplest ranks that each of `moves` lowers.
pub(super) fn candidates(program: &Program, moves: &[SeenMove]) -> Vec<Rank> {
    let fields: Vec<usize> = changing(program).take(MOST_FIELDS).collect();
    let mut ranks: Vec<Rank> = both_signs(&fields).map(|only| Rank(vec![vec![only]])).collect();
    if fields.len() > 1 {
        ranks.extend(sums(&fields).map(|sum| Rank(vec![sum])));
    }
    if fields.len() != 1 {
        ranks.extend(orders(&fields).into_iter().map(Rank));
    }
    let falls_in =
        |rank: &Rank, seen: &SeenMove| rank.value(&seen.after).lt(rank.value(&seen.before));
    let fitting = ranks.into_iter().filter(|rank| moves.iter().all(|seen| falls_in(rank, seen)));
    fitting.take(MOST_CANDIDATES).collect()
}

/// The integer fields that some move assigns.
pub(super) fn changing(program: &Program) -> impl Iterator<Item = usize> {
    let integers = program.fields().filter(|field| field.ty == Type::Int);
    let is_assigned =
        |&field: &usize| program.moves.iter().any(|rule| rule.value_of(field).is_some());
    integers.map(|field| field.index).filter(is_assigned)
}

impl Signed {
    fn value(self, state: &State) -> i128 {
        let value = i128::from(state.fields[self.field].int());
        if self.is_negated { -value } else { value }
    }

    fn term(self, fields: &[String]) -> String {
        let field = &fields[self.field];
        if self.is_negated { format!("(- {field})") } else { field.clone() }
    }
}

impl Rank {
    fn value(&self, state: &State) -> impl Iterator<Item = i128> {
        self.0.iter().map(|sum| sum.iter().map(|signed| signed.value(state)).sum())
    }

    /// The first sum that changes falls, from no lower than `floor` for each of its fields.
    pub fn falls(&self, before: &[String], after: &[String], floor: &str) -> String {
        let total = |sum: &Sum, fields: &[String]| {
            let terms: Vec<String> = sum.iter().map(|signed| signed.term(fields)).collect();
            format!("(+ 0 {})", terms.join(" "))
        };
        self.0.iter().rev().fold("false".into(), |later, sum| {
            let (old, new) = (total(sum, before), total(sum, after));
            let lower = format!("(and (< {new} {old}) (>= {old} (* {} {floor})))", sum.len());
            any([lower, all([format!("(= {new} {old})"), later])])
        })
    }

    pub fn show(&self, program: &Program) -> String {
        let names: Vec<_> = program.fields().map(|field| &field.name).collect();
        let show = |sum: &Sum| {
            let mut text = String::new();
            for signed in sum {
                text += match (text.is_empty(), signed.is_negated) {
                    (true, false) => "",
                    (true, true) => "-",
                    (false, false) => " + ",
                    (false, true) => " - ",
                };
                text += names[signed.field];
            }
            text
        };
        match &self.0.iter().map(show).collect::<Vec<_>>()[..] {
            [only] => only.clone(),
            sums => format!("({}) in dictionary order", sums.join(", ")),
        }
    }
}
