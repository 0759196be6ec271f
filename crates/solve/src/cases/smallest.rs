//! Values for some inputs, lightest first.
//!
//! Items are ranked by size: 0, 1, -1, 2 and so on, within the declared range. A collection weighs
//! its length and the ranks of its items, a graph its vertices and edges, and a scalar its rank. So a
//! short list of large items comes up as soon as a long list of small ones, and no input has to wait
//! for another.

use crate::space::{Case, Free, Shape, Signs, Space, rows_of};
use caniwin_core::runtime::numbers::clamped_index;
use caniwin_lang::{Structure, Value};

/// Of a collection, beyond its least length.
const HEAVIEST: usize = 64;
/// Longer collections are left to random draws.
const LONGEST: usize = 256;

pub struct Smallest {
    /// Each has a value for every input.
    pub lightest: Vec<Vec<Value>>,
    /// Whether there are no others.
    pub is_complete: bool,
}

impl Space {
    /// Up to `most` cases, smallest first. The rules may refuse some.
    pub fn smallest(&self, signs: Signs, most: usize) -> Vec<Case> {
        let lightest = smallest(self.free.iter(), signs, most).lightest;
        lightest.into_iter().map(|values| self.case(values)).collect()
    }

    /// Up to `most` values for the inputs that are no integers.
    pub fn fillings(&self, signs: Signs, most: usize) -> Smallest {
        smallest(self.non_integers(), signs, most)
    }
}

fn smallest<'a>(inputs: impl Iterator<Item = &'a Free>, signs: Signs, most: usize) -> Smallest {
    // One more than is wanted shows whether there are others.
    let mut found = Capped { items: Vec::new(), most: most + 1 };
    let mut inputs: Vec<Weighed> =
        inputs.map(|free| Weighed::new(&free.shape, signs, found.most)).collect();
    for weight in 0..=inputs.iter().map(|input| input.heaviest).sum() {
        inputs.iter_mut().for_each(|input| input.add_next_weight(found.most));
        combine(&inputs, weight, &mut Vec::new(), &mut found);
        if found.is_full() {
            break;
        }
    }
    let is_complete = !found.is_full() && inputs.iter().all(|input| input.is_whole);
    found.items.truncate(most);
    Smallest { lightest: found.items, is_complete }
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
fn combine(
    inputs: &[Weighed],
    weight: usize,
    chosen: &mut Vec<Value>,
    found: &mut Capped<Vec<Value>>,
) {
    let Some((first, others)) = inputs.split_first() else {
        found.items.push(chosen.clone());
        return;
    };
    let others_take: usize = others.iter().map(|input| input.heaviest).sum();
    for own in weight.saturating_sub(others_take)..=weight.min(first.heaviest) {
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
struct Weighed<'a> {
    shape: &'a Shape,
    /// By rank.
    items: Vec<i64>,
    heaviest: usize,
    /// Whether every value that is declared weighs no more than that.
    is_whole: bool,
    by_weight: Vec<Vec<Value>>,
}

/// The size of a value, before its items are chosen.
#[derive(Clone, Copy)]
struct Frame {
    /// Its items, rows or vertices.
    len: usize,
    width: usize,
}

impl<'a> Weighed<'a> {
    fn new(shape: &'a Shape, signs: Signs, most: usize) -> Self {
        let is_scalar = shape.structure.is_scalar();
        let items = shape.first_items(signs, if is_scalar { most } else { HEAVIEST + 1 });
        let needed = match shape.structure {
            Structure::Int | Structure::Bool => items.len().saturating_sub(1),
            Structure::Set => (1..=items.len()).sum(),
            _ => usize::MAX,
        };
        let heaviest = if is_scalar { needed } else { needed.min(HEAVIEST) };
        let is_every_set = shape.len.low == 0 && shape.len.high >= items.len() as i64;
        let is_whole = heaviest == needed && !shape.is_narrowed && (is_scalar || is_every_set);
        Self { shape, items, heaviest, is_whole, by_weight: Vec::new() }
    }

    /// Finds up to `most` values of the next weight, shortest first.
    fn add_next_weight(&mut self, most: usize) {
        let weight = self.by_weight.len();
        let mut found = Capped { items: Vec::new(), most };
        if self.shape.structure.is_scalar() {
            found
                .items
                .extend(self.items.get(weight).and_then(|&item| self.shape.of_items(&[item])));
        } else if weight <= self.heaviest {
            for (frame, own) in self.frames(weight) {
                self.collect(
                    frame,
                    &self.radices(frame),
                    weight - own,
                    &mut Vec::new(),
                    &mut found,
                );
            }
        }
        self.by_weight.push(found.items);
    }

    /// Those that weigh at most `weight` more than the least, each with how much more.
    fn frames(&self, weight: usize) -> Vec<(Frame, usize)> {
        let least = clamped_index(self.shape.len.low);
        let sides = least..=clamped_index(self.shape.len.high).min(least + weight);
        let widths = if self.shape.structure.has_rows() { sides.clone() } else { 1..=1 };
        let frames = sides.flat_map(|len| widths.clone().map(move |width| Frame { len, width }));
        let weighed = frames.map(|frame| (frame, frame.len * frame.width - least * widths.start()));
        let longest = if self.shape.structure.has_edges() { LONGEST.isqrt() } else { LONGEST };
        weighed
            .filter(|(frame, own)| *own <= weight && frame.len * frame.width <= longest)
            .collect()
    }

    /// How many choices there are in each place: an item, a vertex's parent, or whether there is an edge.
    fn radices(&self, frame: Frame) -> Vec<usize> {
        match self.shape.structure {
            Structure::Tree => (1..frame.len).collect(),
            Structure::Graph | Structure::Digraph => {
                self.shape.pairs(frame.len).map(|_| 2).collect()
            }
            _ => vec![self.items.len(); frame.len * frame.width],
        }
    }

    /// Extends `ranks` by one for each of `radices`, in every way that adds up to `weight`.
    fn collect(
        &self,
        frame: Frame,
        radices: &[usize],
        weight: usize,
        ranks: &mut Vec<usize>,
        found: &mut Capped<Value>,
    ) {
        if found.is_full() || weight > radices.iter().map(|radix| radix.saturating_sub(1)).sum() {
            return;
        }
        let Some((&radix, rest)) = radices.split_first() else {
            found.items.extend(self.value(frame, ranks));
            return;
        };
        // The members of a set rise.
        let first = ranks
            .last()
            .filter(|_| self.shape.structure == Structure::Set)
            .map_or(0, |last| last + 1);
        for rank in first..radix.min(weight + 1) {
            ranks.push(rank);
            self.collect(frame, rest, weight - rank, ranks, found);
            ranks.pop();
        }
    }

    fn value(&self, frame: Frame, ranks: &[usize]) -> Option<Value> {
        let shape = self.shape;
        let items = || ranks.iter().map(|&rank| self.items[rank]).collect::<Vec<_>>();
        match shape.structure {
            Structure::Tree => shape
                .graph(frame.len, ranks.iter().zip(1..).map(|(&parent, child)| [parent, child])),
            Structure::Graph | Structure::Digraph => {
                let chosen = shape.pairs(frame.len).zip(ranks).filter(|(_, rank)| **rank == 1);
                shape.graph(frame.len, chosen.map(|(pair, _)| pair))
            }
            Structure::Board | Structure::Grid => Some(rows_of(&items(), frame.width)),
            _ => shape.of_items(&items()),
        }
    }
}
