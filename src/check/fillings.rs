//! Values for the inputs that are not integers, lightest first.
//!
//! Items are ranked by size: 0, 1, -1, 2 and so on, within the declared range. An item weighs one
//! more than its rank, and `true` weighs 1. So a short list of large items comes up as soon as a
//! long list of small ones, and no input has to wait for another.

use crate::language::{Declaration, Interval, MEMBERS, Type, Value};
use crate::runtime::{Error, Result};
use crate::solve::domain::{Domain, Filling, from_origin, outer_range};

const HEAVIEST: usize = 64;

/// Where items go if no least value is declared.
#[derive(Clone, Copy)]
pub(super) enum Signs {
    FromZero,
    Both,
}

pub(super) struct Fillings {
    pub lightest: Vec<Filling>,
    /// Whether there are no others.
    pub is_complete: bool,
}

/// Fails if an input was left out that has no fillings.
pub(super) fn require_fillable(domain: &Domain) -> Result<()> {
    for input in domain.unfilled() {
        if input.is_text() || input.ty == Type::rows() || input.ty == Type::Graph {
            let cause = format!(
                "{} needs a value: text, grids, boards and graphs can't be left free",
                input.name
            );
            return Err(Error::input(cause));
        }
    }
    Ok(())
}

/// Up to `most` fillings.
pub(super) fn fillings(domain: &Domain, signs: Signs, most: usize) -> Fillings {
    let mut inputs: Vec<Weighed> =
        domain.unfilled().map(|input| Weighed::new(input, signs)).collect();
    let heaviest = inputs.iter().map(Weighed::heaviest).fold(0, usize::saturating_add);
    // One more than is wanted shows whether there are others.
    let mut found = Capped { items: Vec::new(), most: most + 1 };
    for weight in 0..=heaviest.min(HEAVIEST) {
        inputs.iter_mut().for_each(|input| input.add_next_weight(found.most));
        combine(&inputs, weight, &mut Vec::new(), &mut found);
        if found.is_full() {
            break;
        }
    }
    let is_complete = heaviest <= HEAVIEST && !found.is_full();
    found.items.truncate(most);
    Fillings { lightest: found.items, is_complete }
}

struct Capped<T> {
    items: Vec<T>,
    most: usize,
}

impl<T> Capped<T> {
    fn is_full(&self) -> bool {
        self.items.len() >= self.most
    }
}

/// Extends `chosen` by a value of each input, in every way that weighs exactly `weight`.
fn combine(inputs: &[Weighed], weight: usize, chosen: &mut Filling, found: &mut Capped<Filling>) {
    let Some((first, others)) = inputs.split_first() else {
        found.items.push(chosen.clone());
        return;
    };
    let others_take = others.iter().map(Weighed::heaviest).fold(0, usize::saturating_add);
    for own in weight.saturating_sub(others_take)..=weight {
        for value in &first.by_weight[own] {
            if found.is_full() {
                return;
            }
            chosen.push(value.clone());
            combine(others, weight - own, chosen, found);
            chosen.pop();
        }
    }
}

/// The values of one input.
struct Weighed {
    ty: Type,
    /// The items that it may hold, by rank. One more than can be used marks a longer range.
    items: Vec<i64>,
    by_weight: Vec<Vec<Value>>,
}

impl Weighed {
    fn new(input: &Declaration, signs: Signs) -> Self {
        let declared = outer_range(input);
        let range = match signs {
            _ if input.ty == Type::Set => declared.meet(MEMBERS),
            Signs::FromZero => from_origin(declared),
            Signs::Both => declared,
        };
        Self { ty: input.ty.clone(), items: by_rank(range), by_weight: Vec::new() }
    }

    fn heaviest(&self) -> usize {
        match self.ty {
            Type::Bool => 1,
            Type::Set => (1..=self.items.len()).sum(),
            _ => usize::MAX,
        }
    }

    /// Finds up to `most` values of the next weight, shortest first.
    fn add_next_weight(&mut self, most: usize) {
        let weight = self.by_weight.len();
        let mut found = Capped { items: Vec::new(), most };
        if self.ty != Type::Bool {
            (0..=weight).for_each(|len| self.collect(len, weight, &mut Vec::new(), &mut found));
        } else if weight <= 1 {
            found.items.push((weight == 1).into());
        }
        self.by_weight.push(found.items);
    }

    /// Extends `ranks` by `len` more, in every way that weighs exactly `weight`.
    fn collect(
        &self,
        len: usize,
        weight: usize,
        ranks: &mut Vec<usize>,
        found: &mut Capped<Value>,
    ) {
        if found.is_full() || weight < len || weight > len * self.items.len() {
            return;
        } else if len == 0 {
            let items = ranks.iter().map(|&rank| self.items[rank]);
            found.items.push(match self.ty {
                Type::Set => Value::set_of(items).expect("the items are within what sets hold"),
                _ => items.collect(),
            });
            return;
        }
        // The members of a set rise.
        let first = ranks.last().filter(|_| self.ty == Type::Set).map_or(0, |last| last + 1);
        for rank in first..self.items.len().min(weight) {
            ranks.push(rank);
            self.collect(len - 1, weight - 1 - rank, ranks, found);
            ranks.pop();
        }
    }
}

/// The first numbers of `range`, from the one nearest to 0 outwards.
fn by_rank(range: Interval) -> Vec<i64> {
    let origin = range.low.max(0).min(range.high);
    let offsets = (1..=HEAVIEST as i64).flat_map(|distance| [distance, -distance]);
    let numbers = [0].into_iter().chain(offsets).filter_map(|offset| origin.checked_add(offset));
    numbers.filter(|&number| range.contains(number)).take(HEAVIEST + 1).collect()
}
