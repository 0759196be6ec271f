//! Finds a field that the others determine during any one game, so that keys can leave it out.

use super::linear::{Constants, Linear};
use super::taking::taking;
use caniwin_lang::{Instance, MoveRule, Op, State, Type};

/// No move changes `field` plus the weighted sum of `others`.
pub struct Determined {
    pub field: usize,
    others: Vec<(usize, Weight)>,
}

#[derive(Clone, Copy)]
enum Weight {
    /// Times an integer field.
    Times(i128),
    /// `a * member + b` for each member of a set.
    PerMember(i128, i128),
}

impl Determined {
    pub fn find(instance: &Instance, constants: &Constants) -> Option<Self> {
        let program = &instance.program;
        let of_type =
            |ty| program.fields().filter(|it| it.ty == ty).map(|it| it.index).collect::<Vec<_>>();
        let (integers, sets) = (of_type(Type::Int), of_type(Type::Set));
        if program.splits() || integers.len() > 6 {
            return None;
        }
        // `None` where the new value is not the old one plus something else.
        let change = |rule, field| match MoveRule::value_of(rule, field) {
            Some(value) => constants
                .linear(value)
                .split(&Op::Field(field))
                .filter(|it| it.0 == 1)
                .map(|it| it.1),
            None => Some(Linear::default()),
        };
        let changes: Vec<Option<Vec<Linear>>> = integers
            .iter()
            .map(|&field| program.moves.iter().map(|rule| change(rule, field)).collect())
            .collect();
        (0..integers.len()).rev().find_map(|at| {
            let own = changes[at].as_ref()?;
            let by_set = sets
                .iter()
                .find_map(|&set| Some(vec![(set, per_member(&program.moves, own, set)?)]));
            let others = by_set.or_else(|| by_integers(own, &changes[..at], &integers))?;
            Some(Self { field: integers[at], others })
        })
    }

    /// The quantity that play never changes. Positions can share keys only if they share this.
    pub fn invariant(&self, state: &State) -> i128 {
        let term = |&(field, weight): &(usize, Weight)| match (&state.fields[field], weight) {
            (set, Weight::PerMember(a, b)) => {
                set.members().map(|member| a * i128::from(member) + b).sum()
            }
            (value, Weight::Times(times)) => times * i128::from(value.int()),
        };
        i128::from(state.fields[self.field].int()) + self.others.iter().map(term).sum::<i128>()
    }
}

/// The weight under which each move's change equals what it takes out of `set`.
fn per_member(rules: &[MoveRule], changes: &[Linear], set: usize) -> Option<Weight> {
    let mut found = None;
    for (rule, change) in rules.iter().zip(changes) {
        if rule.value_of(set).is_none() && change.as_constant() == Some(0) {
            continue;
        }
        let taking = taking(rule, set)?;
        let ([a], b) = change.clone().over([taking.number])?;
        let weight = if taking.collects { (-a, -b) } else { (a, b) };
        if *found.get_or_insert(weight) != weight {
            return None;
        }
    }
    found.map(|(a, b)| Weight::PerMember(a, b))
}

/// Tries each way to add, subtract or leave out the earlier integer fields.
fn by_integers(
    own: &[Linear],
    earlier: &[Option<Vec<Linear>>],
    fields: &[usize],
) -> Option<Vec<(usize, Weight)>> {
    (1..3i128.pow(earlier.len() as u32)).find_map(|code| {
        let signs = (0..earlier.len())
            .map(|at| (at, (code / 3i128.pow(at as u32) + 1) % 3 - 1))
            .filter(|it| it.1 != 0);
        for (rule, change) in own.iter().enumerate() {
            let total = signs.clone().try_fold(change.clone(), |sum, (at, sign)| {
                Some(sum.plus(&earlier[at].as_ref()?[rule], sign))
            });
            total?.as_constant().filter(|&sum| sum == 0)?;
        }
        Some(signs.map(|(at, sign)| (fields[at], Weight::Times(sign))).collect())
    })
}
