//! What a condition or an integer comes to in another position.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::{Bit, Flood, Gate, Interned, Link, Logic, Sum, Term, Values};
use crate::layout::Site;
use caniwin_lang::Interval;

/// A position in terms of the present one. What is left out is the same in both.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Change {
    /// For each plane, whether the site has its value.
    pub sites: BTreeMap<Site, Vec<Bit>>,
    /// Each stays in its range, wherever the position is used.
    pub counters: BTreeMap<usize, Sum>,
}

impl Logic {
    /// Those of the present position.
    pub fn planes(&mut self, site: Site) -> Vec<Bit> {
        (1..self.all_values(site).count_ones()).map(|value| self.holds(site, 1 << value)).collect()
    }

    /// The present position, with what `condition` plainly says of it filled in.
    pub fn given(&mut self, condition: Bit) -> Change {
        let mut known = Change::default();
        for part in self.conjuncts(condition) {
            if let Some((site, values)) = self.as_test(part) {
                known.sites.insert(site, self.planes_among(site, values));
            } else if let Some((counter, value)) = self.as_reading(part) {
                known.counters.insert(counter, value.into());
            }
        }
        known
    }

    /// The same condition, with what it plainly says filled in in the rest of it.
    pub fn tidied(&mut self, condition: Bit) -> Bit {
        let given = self.given(condition);
        let (mut known, mut parts) = (Substitution::new(&given), self.conjuncts(condition));
        for part in &mut parts {
            if self.as_test(*part).is_none() && self.as_reading(*part).is_none() {
                *part = known.bit(self, *part);
            }
        }
        self.all(parts)
    }

    /// As [`Self::range`], but tighter where a few conditions choose between terms.
    pub fn range_by_cases(&mut self, sum: &Sum) -> Interval {
        const MOST_CONDITIONS: usize = 3;
        let conditions = Interned::from_iter(self.conditions_in(sum).into_iter().map(Bit::plain));
        if conditions.len() > MOST_CONDITIONS {
            return self.range(sum);
        }
        let unchanged = Change::default();
        let in_case = |truths: usize| {
            let mut case = Substitution::new(&unchanged);
            for (place, &condition) in conditions.iter().enumerate() {
                case.assume(condition, Bit::known(truths >> place & 1 == 1));
            }
            let sum = case.sum(self, sum);
            self.range(&sum)
        };
        (0..1 << conditions.len()).map(in_case).fold(Interval::EMPTY, Interval::join)
    }

    /// Of a site that is known to hold one of `values`.
    pub fn planes_among(&mut self, site: Site, values: Values) -> Vec<Bit> {
        let count = self.all_values(site).count_ones();
        let plane = |value: u32| match 1 << value {
            own if own == values => Bit::TRUE,
            own => self.holds(site, own & values),
        };
        (1..count).map(plane).collect()
    }

    /// The counter and its value, if `bit` says just that.
    pub fn as_reading(&self, bit: Bit) -> Option<(usize, i64)> {
        let Gate::Zero(Sum { constant, terms }) = self.gate(bit) else { return None };
        let [(term, 1)] = terms[..] else { return None };
        let Term::Counter(counter) = *self.term(term) else { return None };
        (!bit.is_negated()).then_some((counter, -constant))
    }
}

pub struct Substitution<'a> {
    change: &'a Change,
    /// Where each vertex goes, in the graphs of which that is a symmetry. No path is changed by it.
    renumbering: &'a [usize],
    bits: HashMap<Bit, Bit>,
    terms: HashMap<usize, Sum>,
    floods: HashMap<usize, Vec<Bit>>,
}

impl<'a> Substitution<'a> {
    pub fn new(change: &'a Change) -> Self {
        let (bits, terms, floods) = Default::default();
        Self { change, renumbering: &[], bits, terms, floods }
    }

    pub fn renumbering(self, renumbering: &'a [usize]) -> Self {
        Self { renumbering, ..self }
    }

    /// Also takes `bit` to be `value`.
    pub fn assume(&mut self, bit: Bit, value: Bit) {
        self.bits.insert(bit.plain(), value.negated_if(bit.is_negated()));
    }

    pub fn bit(&mut self, logic: &mut Logic, bit: Bit) -> Bit {
        let plain = self.bits.get(&bit.plain()).copied().unwrap_or_else(|| {
            let found = self.gate(logic, bit.plain());
            self.bits.insert(bit.plain(), found);
            found
        });
        plain.negated_if(bit.is_negated())
    }

    fn gate(&mut self, logic: &mut Logic, bit: Bit) -> Bit {
        logic.steps += 1;
        match logic.gate(bit).clone() {
            Gate::And(operands) => {
                let new: Vec<Bit> = operands.iter().map(|&it| self.bit(logic, it)).collect();
                if new[..] == operands[..] { bit } else { logic.all(new) }
            }
            Gate::Holds(site, values) => self.change.sites.get(&site).map_or(bit, |planes| {
                let passing = planes.iter().zip(1..).filter(|(_, value)| values >> value & 1 == 1);
                logic.any(passing.map(|(&plane, _)| plane))
            }),
            Gate::Zero(sum) => {
                let sum = self.sum(logic, &sum);
                logic.zero(sum)
            }
            Gate::Natural(sum) => {
                let sum = self.sum(logic, &sum);
                logic.natural(sum)
            }
            Gate::Reached { flood, vertex } => {
                if !self.floods.contains_key(&flood) {
                    let reached = self.reached(logic, logic.flood(flood).clone());
                    self.floods.insert(flood, reached);
                }
                self.floods[&flood][vertex]
            }
            Gate::Joined(Link { graph, ends, within }) => {
                let ends = ends.map(|end| self.vertices(logic, graph, &end));
                let within = self.vertices(logic, graph, &within);
                logic.joined(Link { graph, ends, within })
            }
        }
    }

    /// By the old numbers of the vertices.
    fn reached(&mut self, logic: &mut Logic, Flood { graph, starts, within }: Flood) -> Vec<Bit> {
        let [starts, within] = [starts, within].map(|bits| self.vertices(logic, graph, &bits));
        let reached = logic.reached(Flood { graph, starts, within });
        self.new_numbers(logic, graph).into_iter().map(|vertex| reached[vertex]).collect()
    }

    fn vertices(&mut self, logic: &mut Logic, graph: usize, bits: &[Bit]) -> Arc<[Bit]> {
        let mut new = bits.to_vec();
        for (&bit, vertex) in bits.iter().zip(self.new_numbers(logic, graph)) {
            new[vertex] = self.bit(logic, bit);
        }
        new.into()
    }

    fn new_numbers(&self, logic: &Logic, graph: usize) -> Vec<usize> {
        let (neighbours, to) = (logic.graph(graph), self.renumbering);
        let keeps_edges = |vertex: usize| {
            logic.neighbours(graph, vertex).all(|next| neighbours[to[vertex]].contains(&to[next]))
        };
        let is_symmetry = to.len() == neighbours.len() && (0..to.len()).all(keeps_edges);
        if is_symmetry { to.to_vec() } else { (0..neighbours.len()).collect() }
    }

    pub fn sum(&mut self, logic: &mut Logic, sum: &Sum) -> Sum {
        let add = |total: Sum, &(term, multiple): &(usize, i64)| {
            total.plus(multiple, &self.term(logic, term))
        };
        sum.terms.iter().fold(sum.constant.into(), add)
    }

    fn term(&mut self, logic: &mut Logic, term: usize) -> Sum {
        if let Some(known) = self.terms.get(&term) {
            return known.clone();
        }
        let found = match logic.term(term).clone() {
            Term::Counter(counter) => self
                .change
                .counters
                .get(&counter)
                .cloned()
                .unwrap_or_else(|| logic.counter(counter)),
            Term::Flag(bit) => {
                let bit = self.bit(logic, bit);
                logic.flag(bit)
            }
            Term::Gated(bit, inner) => {
                let (bit, inner) = (self.bit(logic, bit), self.term(logic, inner));
                logic.gated(bit, &inner)
            }
            Term::Arith(op, left, right) => {
                let (left, right) = (self.sum(logic, &left), self.sum(logic, &right));
                logic.arith_in_range(op, left, right, term)
            }
        };
        self.terms.insert(term, found.clone());
        found
    }
}
