//! Conditions and integers that depend on the position. Each is kept once, so equal ones are identical.

mod floods;
mod substitution;
mod sums;

use std::collections::BTreeMap;
use std::hash::Hash;
use std::ops::Not;
use std::sync::Arc;

pub use floods::{Flood, Link, MOST_NODES};
pub use substitution::{Change, Substitution};
pub use sums::{Sum, Term};

use crate::layout::{Layout, Site};
use caniwin_core::runtime::Work;
use caniwin_lang::Interval;

const WORK_PER_STEP: Work = 40;

pub type Interned<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;

/// The `starts`, and all that `next` leads to from them.
pub fn closure<T: Copy + Eq + Hash>(
    starts: impl IntoIterator<Item = T>,
    next: impl Fn(T) -> Vec<T>,
) -> Interned<T> {
    let (mut found, mut done) = (Interned::from_iter(starts), 0);
    while let Some(&item) = found.get_index(done) {
        found.extend(next(item));
        done += 1;
    }
    found
}

/// A condition: the number of a gate, and in the lowest bit whether it is negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bit(u32);

/// Some of the values of a strip, with a bit for each.
pub type Values = u32;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Gate {
    /// Sorted, with no conjunction among them and at most one test of each site.
    And(Arc<[Bit]>),
    /// The first value is never among them, as that is the negation of the rest.
    Holds(Site, Values),
    Zero(Sum),
    Natural(Sum),
    /// Whether the flood of this number comes to a vertex.
    Reached {
        flood: usize,
        vertex: usize,
    },
    Joined(Link),
}

/// How many there are of each, numbered from 0.
pub struct Size {
    pub gates: usize,
    pub terms: usize,
    pub floods: usize,
}

#[derive(Clone)]
pub struct Logic {
    gates: Interned<Gate>,
    terms: Interned<Term>,
    /// Of each term.
    ranges: Vec<Interval>,
    floods: Interned<Flood>,
    /// Each has the neighbours of each vertex.
    graphs: Interned<Vec<Vec<usize>>>,
    /// Of each strip.
    all_values: Vec<Values>,
    counter_ranges: Vec<Interval>,
    /// How deeply each gate and each term is nested.
    gate_depths: Vec<usize>,
    term_depths: Vec<usize>,
    pub deepest: usize,
    /// Operands handled since the work was last taken.
    pub steps: usize,
}

impl Bit {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn known(truth: bool) -> Self {
        if truth { Self::TRUE } else { Self::FALSE }
    }

    pub fn is_known(self) -> bool {
        self.plain() == Self::TRUE
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    /// Of its gate.
    pub fn number(self) -> usize {
        self.0 as usize / 2
    }

    /// Its gate, not negated.
    pub fn plain(self) -> Self {
        Self(self.0 & !1)
    }

    pub fn negated_if(self, negates: bool) -> Self {
        Self(self.0 ^ u32::from(negates))
    }
}

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

impl Logic {
    pub fn new(layout: &Layout) -> Self {
        Self {
            gates: Interned::from_iter([Gate::And([].into())]),
            terms: Interned::default(),
            ranges: Vec::new(),
            floods: Interned::default(),
            graphs: Interned::default(),
            all_values: layout.strips.iter().map(|strip| (1 << strip.values.len()) - 1).collect(),
            counter_ranges: layout.counters.iter().map(|counter| counter.range).collect(),
            gate_depths: vec![0],
            term_depths: Vec::new(),
            deepest: 0,
            steps: 0,
        }
    }

    /// What has been done since the last call, which counts as a step itself.
    pub fn take_work(&mut self) -> Work {
        (1 + std::mem::take(&mut self.steps) as Work) * WORK_PER_STEP
    }

    pub fn size(&self) -> Size {
        Size { gates: self.gates.len(), terms: self.terms.len(), floods: self.floods.len() }
    }

    pub fn gate(&self, bit: Bit) -> &Gate {
        &self.gates[bit.number()]
    }

    fn intern(&mut self, gate: Gate) -> Bit {
        let (number, is_new) = self.gates.insert_full(gate);
        let bit = Bit(2 * number as u32);
        if is_new {
            let depth = match self.gate(bit) {
                Gate::Zero(sum) | Gate::Natural(sum) => self.depth_of_sum(sum),
                _ => self.operands(bit).into_iter().map(|it| self.depth(it)).max().unwrap_or(0),
            };
            self.gate_depths.push(depth + 1);
            self.deepest = self.deepest.max(depth + 1);
        }
        bit
    }

    fn depth(&self, bit: Bit) -> usize {
        self.gate_depths[bit.number()]
    }

    fn depth_of_sum(&self, sum: &Sum) -> usize {
        sum.terms.iter().map(|&(term, _)| self.term_depths[term]).max().unwrap_or(0)
    }

    pub fn all_values(&self, site: Site) -> Values {
        self.all_values[site.strip]
    }

    pub fn holds(&mut self, site: Site, values: Values) -> Bit {
        match values {
            0 => Bit::FALSE,
            _ if values & 1 == 1 => !self.holds(site, self.all_values(site) & !values),
            _ => self.intern(Gate::Holds(site, values)),
        }
    }

    /// The site that `bit` tests and the values that pass, if it is such a test.
    pub fn as_test(&self, bit: Bit) -> Option<(Site, Values)> {
        let Gate::Holds(site, values) = *self.gate(bit) else { return None };
        Some((site, if bit.is_negated() { self.all_values(site) & !values } else { values }))
    }

    pub fn conjuncts(&self, bit: Bit) -> Vec<Bit> {
        match self.gate(bit) {
            Gate::And(operands) if !bit.is_negated() => operands.to_vec(),
            _ => vec![bit],
        }
    }

    pub fn disjuncts(&self, bit: Bit) -> Vec<Bit> {
        self.conjuncts(!bit).into_iter().map(Not::not).collect()
    }

    pub fn and(&mut self, first: Bit, second: Bit) -> Bit {
        match (first, second) {
            (Bit::TRUE, other) | (other, Bit::TRUE) => other,
            (Bit::FALSE, _) | (_, Bit::FALSE) => Bit::FALSE,
            _ => self.all([first, second]),
        }
    }

    pub fn or(&mut self, first: Bit, second: Bit) -> Bit {
        !self.and(!first, !second)
    }

    pub fn any(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        !self.all(bits.into_iter().map(Not::not))
    }

    pub fn all(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        let (mut operands, mut tests) = (Vec::new(), BTreeMap::new());
        for bit in bits {
            let parts = match self.gate(bit) {
                _ if bit == Bit::FALSE => return Bit::FALSE,
                Gate::And(parts) if !bit.is_negated() => parts,
                _ => std::slice::from_ref(&bit),
            };
            for &part in parts {
                match self.as_test(part) {
                    Some((site, values)) => *tests.entry(site).or_insert(values) &= values,
                    None => operands.push(part),
                }
            }
        }
        operands.extend(tests.into_iter().map(|(site, values)| self.holds(site, values)));
        self.steps += operands.len();
        operands.sort_unstable();
        operands.dedup();
        let has = |bit: &Bit| operands.binary_search(bit).is_ok();
        let is_contradicted = |&operand: &Bit| match self.gate(operand) {
            Gate::And(parts) => parts.iter().all(has),
            _ => has(&!operand),
        };
        match operands[..] {
            _ if operands.iter().any(is_contradicted) => Bit::FALSE,
            [only] => only,
            _ => self.intern(Gate::And(operands.into())),
        }
    }

    pub fn choose(&mut self, condition: Bit, then: Bit, otherwise: Bit) -> Bit {
        match (then, otherwise) {
            _ if then == otherwise => then,
            (Bit::TRUE, _) => self.or(condition, otherwise),
            (_, Bit::TRUE) => self.or(!condition, then),
            _ => {
                let (first, second) = (self.and(condition, then), self.and(!condition, otherwise));
                self.or(first, second)
            }
        }
    }

    /// The conditions that a gate is made of.
    pub fn operands(&self, bit: Bit) -> Vec<Bit> {
        match self.gate(bit) {
            Gate::And(operands) => operands.to_vec(),
            Gate::Holds(..) => Vec::new(),
            Gate::Zero(sum) | Gate::Natural(sum) => self.conditions_in(sum),
            Gate::Reached { flood, .. } => {
                let Flood { starts, within, .. } = self.flood(*flood);
                [&starts[..], within].concat()
            }
            Gate::Joined(Link { ends: [from, to], within, .. }) => [&from[..], to, within].concat(),
        }
    }

    /// Every gate that `bit` rests on, itself included.
    pub fn gates_in(&self, bit: Bit) -> Interned<Bit> {
        closure([bit.plain()], |gate| self.operands(gate).into_iter().map(Bit::plain).collect())
    }
}
