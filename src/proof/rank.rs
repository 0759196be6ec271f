//! Candidates for a measure that every move lowers, which shows that play ends.

use std::cmp::Ordering;

use super::encode::{all, any};
use crate::language::{Program, State, Type};

/// Sums of fields, each field with a sign, compared in dictionary order.
pub(super) struct Rank(Vec<Vec<(usize, i64)>>);

/// The simplest ranks that each of `moves` lowers.
pub(super) fn candidates(program: &Program, moves: &[(State, State)]) -> Vec<Rank> {
    let fields: Vec<usize> = changing(program).take(4).collect();
    let signed = || fields.iter().flat_map(|&field| [(field, 1), (field, -1)]);
    let mut sums: Vec<Vec<_>> = signed().map(|term| vec![term]).collect();
    for signs in (0..1 << fields.len()).filter(|_| fields.len() > 1) {
        sums.push(
            fields
                .iter()
                .enumerate()
                .map(|(at, &field)| (field, 1 - 2 * (signs >> at & 1)))
                .collect(),
        );
    }
    let mut orders: Vec<Vec<(usize, i64)>> = vec![Vec::new()];
    for _ in &fields {
        let longer = |order: &Vec<_>| {
            let unused =
                signed().filter(|term| order.iter().all(|it: &(usize, i64)| it.0 != term.0));
            unused.map(|term| [&order[..], &[term]].concat()).collect::<Vec<_>>()
        };
        orders = orders.iter().flat_map(longer).collect();
    }
    let orders = orders.into_iter().map(|order| order.into_iter().map(|term| vec![term]).collect());
    let ranks =
        sums.into_iter().map(|sum| vec![sum]).chain(orders.filter(|_| fields.len() != 1)).map(Rank);
    ranks
        .filter(|rank| {
            moves
                .iter()
                .all(|(before, after)| rank.value(after).cmp(rank.value(before)) == Ordering::Less)
        })
        .take(3)
        .collect()
}

/// The integer fields that some move assigns.
pub(super) fn changing(program: &Program) -> impl Iterator<Item = usize> {
    let is_assigned =
        |field: &usize| program.moves.iter().any(|rule| rule.value_of(*field).is_some());
    program.fields().filter(|it| it.ty == Type::Int).map(|it| it.index).filter(is_assigned)
}

impl Rank {
    fn value(&self, state: &State) -> impl Iterator<Item = i128> {
        self.0.iter().map(|sum| {
            sum.iter()
                .map(|&(field, sign)| i128::from(sign) * i128::from(state.fields[field].int()))
                .sum()
        })
    }

    /// The first sum that changes falls, from no lower than `floor` for each of its fields.
    pub fn falls(&self, before: &[String], after: &[String], floor: &str) -> String {
        let total = |sum: &[(usize, i64)], fields: &[String]| {
            let term = |&(field, sign): &(usize, i64)| {
                if sign > 0 {
                    format!(" {}", fields[field])
                } else {
                    format!(" (- {})", fields[field])
                }
            };
            format!("(+ 0{})", sum.iter().map(term).collect::<String>())
        };
        self.0.iter().rev().fold("false".into(), |later, sum| {
            let (old, new) = (total(sum, before), total(sum, after));
            let lower = format!("(and (< {new} {old}) (>= {old} (* {} {floor})))", sum.len());
            any([lower, all([format!("(= {new} {old})"), later])])
        })
    }

    pub fn show(&self, program: &Program) -> String {
        let names: Vec<_> = program.fields().map(|field| &field.name).collect();
        let show = |sum: &Vec<(usize, i64)>| {
            let terms: String = sum
                .iter()
                .map(|&(field, sign)| {
                    format!(" {} {}", if sign > 0 { '+' } else { '-' }, names[field])
                })
                .collect();
            terms.strip_prefix(" + ").map_or_else(|| terms.replacen(" - ", "-", 1), String::from)
        };
        match &self.0.iter().map(show).collect::<Vec<_>>()[..] {
            [only] => only.clone(),
            sums => format!("({}) in dictionary order", sums.join(", ")),
        }
    }
}
