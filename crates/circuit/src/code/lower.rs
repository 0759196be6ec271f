//! Takes logic to words.
//!
//! Conditions that differ only in where they look are one expression on shifted planes, with a lane
//! for each. Nothing says which those are: each is written for its own lane, and they come out identical.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;

use foldhash::HashMap;

use super::words::{Edges, Node, Op, Spread, Word, Words};
use crate::layout::{Counter, LANES, Layout, Place, Site};
use crate::logic::{Bit, Change, Gate, Link, Logic, Sum, Term, Values};
use caniwin_lang::arithmetic::Arith;

/// A condition, and the bit of a word that it goes to.
#[derive(Clone, Copy)]
pub struct Lane {
    pub lane: usize,
    pub bit: Bit,
}

/// The lanes that have each key, in the order that the keys came.
type Classes<Key> = indexmap::IndexMap<Key, u64, foldhash::fast::RandomState>;

fn classes<Key: Hash + Eq>(keyed: impl IntoIterator<Item = (Key, usize)>) -> Classes<Key> {
    let mut classes = Classes::default();
    keyed.into_iter().for_each(|(key, lane)| *classes.entry(key).or_default() |= 1 << lane);
    classes
}

/// For one position.
pub struct Lowering<'a> {
    pub words: &'a mut Words,
    logic: &'a Logic,
    layout: &'a Layout,
    position: Vec<Word>,
    truths: HashMap<Bit, Word>,
    patterns: HashMap<(Bit, usize), Word>,
    floods: HashMap<usize, Word>,
    terms: HashMap<usize, Word>,
}

impl<'a> Lowering<'a> {
    /// For the position that is a routine's input.
    pub fn new(words: &'a mut Words, logic: &'a Logic, layout: &'a Layout) -> Self {
        let position = (0..layout.words()).map(|word| words.add(Node::Input(word))).collect();
        let (truths, patterns, floods, terms) = Default::default();
        Self { words, logic, layout, position, truths, patterns, floods, terms }
    }

    pub fn at(&mut self, position: Vec<Word>) -> Lowering<'_> {
        Lowering { position, ..Lowering::new(self.words, self.logic, self.layout) }
    }

    /// 1 or 0.
    pub fn truth(&mut self, bit: Bit) -> Word {
        if let Some(&known) = self.truths.get(&bit) {
            return known;
        }
        let word = match self.logic.gate(bit) {
            _ if bit.is_known() => self.words.constant((bit == Bit::TRUE).into()),
            _ if bit.is_negated() => {
                let plain = self.truth(!bit);
                self.words.with(Op::Xor, plain, 1)
            }
            Gate::Holds(..) | Gate::Reached { .. } => self.lanes(&[Lane { lane: 0, bit }]),
            Gate::And(_) => {
                let objection = self.witness(!bit);
                self.words.with(Op::Equal, objection, 0)
            }
            Gate::Zero(sum) => self.against_constant(Op::Equal, sum),
            Gate::Natural(sum) => self.against_constant(Op::AtLeast, sum),
            Gate::Joined(link) => self.joined(link),
        };
        self.truths.insert(bit, word);
        word
    }

    fn against_constant(&mut self, op: Op, sum: &Sum) -> Word {
        let rest = self.number(&sum.offset(-sum.constant));
        self.words.with(op, rest, -sum.constant as u64)
    }

    /// A word that is 0 just where `bit` is false. Paths are followed last, and only if they matter.
    pub fn witness(&mut self, bit: Bit) -> Word {
        let (costly, cheap): (Vec<_>, _) =
            self.logic.disjuncts(bit).into_iter().partition(|&it| self.logic.has_paths(it));
        let lanes: Vec<Lane> = cheap
            .into_iter()
            .map(|bit| Lane { lane: self.first_lane(bit).unwrap_or(0), bit })
            .collect();
        let mut found = self.lanes(&lanes);
        for way in costly {
            let (own, is_open) = (self.truth(way), self.words.with(Op::Equal, found, 0));
            let own = if self.words.as_constant(is_open) == Some(1) {
                own
            } else {
                self.words.add(Node::Provided(is_open, own))
            };
            found = self.words.binary(Op::Or, found, own);
        }
        found
    }

    /// The least index of a site that it tests, outside sums and paths.
    fn first_lane(&self, bit: Bit) -> Option<usize> {
        let lane_of = |part: &Bit| self.logic.as_test(*part).map(|(site, _)| site.index);
        lane_of(&bit).or_else(|| self.logic.conjuncts(bit.plain()).iter().filter_map(lane_of).min())
    }

    /// Each lane is set where one of its conditions holds.
    pub fn lanes(&mut self, lanes: &[Lane]) -> Word {
        let ways = |&Lane { lane, bit }: &Lane| {
            self.logic.disjuncts(bit).into_iter().map(move |bit| Lane { lane, bit })
        };
        let ways: Vec<Lane> = lanes.iter().flat_map(ways).collect();
        let identical = classes(ways.iter().map(|way| (way.bit, way.lane)));
        let (flat, nested): (Vec<Lane>, _) = ways
            .into_iter()
            .filter(|way| way.bit != Bit::TRUE)
            .partition(|way| self.is_flat(way.bit));

        // A condition goes with those that are alike or with those that are the same, whichever are more.
        let patterns: Vec<Word> = flat.iter().map(|way| self.pattern(*way)).collect();
        let alike = classes(patterns.iter().zip(&flat).map(|(&pattern, way)| (pattern, way.lane)));
        let (mut shifted, mut shared) = (Vec::new(), Vec::new());
        for (way, pattern) in flat.into_iter().zip(patterns) {
            let counts = [alike[&pattern], identical[&way.bit]].map(u64::count_ones);
            match counts[0] > counts[1] || self.is_in_planes(way.bit) {
                true => shifted.push((pattern, way.lane)),
                false => shared.push((way.bit, way.lane)),
            }
        }
        let (same, own): (Vec<Lane>, _) =
            nested.into_iter().partition(|way| identical[&way.bit].count_ones() > 1);
        shared.extend(same.iter().map(|way| (way.bit, way.lane)));

        let mut parts = Vec::new();
        for (pattern, mask) in classes(shifted) {
            parts.push(self.words.with(Op::And, pattern, mask));
        }
        for (bit, mask) in classes(shared) {
            let (truth, mask) = (self.truth(bit), self.words.constant(mask));
            parts.push(self.words.gated(truth, mask));
        }
        parts.extend(self.layers(own).into_iter().map(|layer| self.conjunctions(&layer)));
        let varying = self.words.join(Op::Or, &parts);
        self.words.with(Op::Or, varying, identical.get(&Bit::TRUE).copied().unwrap_or(0))
    }

    fn is_in_planes(&self, bit: Bit) -> bool {
        matches!(self.logic.gate(bit), Gate::Holds(..) | Gate::Reached { .. })
    }

    /// Whether it has no disjunction inside it.
    fn is_flat(&self, bit: Bit) -> bool {
        self.logic.conjuncts(bit).iter().all(|&part| !matches!(self.logic.gate(part), Gate::And(_)))
    }

    /// Groups conjunctions so that none shares a lane, and those of a group begin alike.
    fn layers(&mut self, conjunctions: Vec<Lane>) -> Vec<Vec<Lane>> {
        let mut layers: Vec<(Option<Word>, Vec<Lane>)> = Vec::new();
        let is_crowded =
            classes(conjunctions.iter().map(|it| (it.lane, 0))).len() < conjunctions.len();
        for way in conjunctions {
            let tests: Vec<Bit> = self
                .logic
                .conjuncts(way.bit)
                .into_iter()
                .filter(|&it| self.is_in_planes(it))
                .collect();
            let beginning = is_crowded.then(|| self.pattern_of_all(tests, way.lane));
            let has_room = |layer: &&mut (_, Vec<Lane>)| {
                layer.0 == beginning && layer.1.iter().all(|it| it.lane != way.lane)
            };
            match layers.iter_mut().find(has_room) {
                Some(layer) => layer.1.push(way),
                None => layers.push((beginning, vec![way])),
            }
        }
        layers.into_iter().map(|layer| layer.1).collect()
    }

    fn conjunctions(&mut self, layer: &[Lane]) -> Word {
        if let [Lane { lane, bit }] = *layer {
            let truth = self.truth(bit);
            return self.words.moved(truth, 0, lane);
        }
        let negated: Vec<Lane> = layer.iter().map(|way| Lane { bit: !way.bit, ..*way }).collect();
        let objections = self.lanes(&negated);
        self.words.with(Op::Xor, objections, layer.iter().map(|way| 1 << way.lane).sum())
    }

    /// A word with the flat condition in its lane, and with the same one moved along in the others.
    fn pattern(&mut self, Lane { lane, bit }: Lane) -> Word {
        if let Some(&known) = self.patterns.get(&(bit, lane)) {
            return known;
        }
        let word = match *self.logic.gate(bit) {
            _ if let Some((site, values)) = self.logic.as_test(bit) => {
                self.holding(site, values, lane)
            }
            _ if bit.is_negated() => {
                let plain = self.pattern(Lane { lane, bit: !bit });
                self.words.not(plain)
            }
            Gate::And(ref operands) => self.pattern_of_all(operands.to_vec(), lane),
            Gate::Reached { flood, vertex } => {
                let reached = self.flood(flood);
                self.words.moved(reached, vertex, lane)
            }
            _ if let Some((counter, value)) = self.logic.as_reading(bit) => {
                let held = self.counter(counter);
                let place = self.words.with(Op::Add, held, (lane as i64 - value) as u64);
                let is_near = self.words.with(Op::Below, place, LANES as u64);
                self.words.binary(Op::Shl, is_near, place)
            }
            _ => {
                let (zero, truth) = (self.words.constant(0), self.truth(bit));
                self.words.binary(Op::Sub, zero, truth)
            }
        };
        self.patterns.insert((bit, lane), word);
        word
    }

    /// The nearest sites come first, so that a longer line goes on from a shorter one.
    fn pattern_of_all(&mut self, operands: Vec<Bit>, lane: usize) -> Word {
        let ranked = |bit: Bit| {
            (self.first_lane(bit).map(|own| own.abs_diff(lane)), self.pattern(Lane { lane, bit }))
        };
        let mut parts: Vec<_> = operands.into_iter().map(ranked).collect();
        parts.sort_unstable();
        let all = self.words.constant(u64::MAX);
        parts.into_iter().fold(all, |all, (_, part)| self.words.binary(Op::And, all, part))
    }

    /// Whether `site` holds one of `values`, in `lane`.
    fn holding(&mut self, site: Site, values: Values, lane: usize) -> Word {
        let has_no_plane = values & 1 == 1;
        let with_planes = if has_no_plane { !values } else { values };
        let planes = self.layout.strips[site.strip].planes.iter().zip(1..);
        let places: Vec<Place> =
            planes.filter(|(_, value)| with_planes >> value & 1 == 1).map(|it| *it.0).collect();
        let first = places[0].shift;
        let aligned =
            |place: &Place| self.words.moved(self.position[place.word], place.shift, first);
        let aligned: Vec<Word> = places.iter().map(aligned).collect();
        let any = self.words.join(Op::Or, &aligned);
        let passing = if has_no_plane { self.words.not(any) } else { any };
        self.words.moved(passing, first + site.index, lane)
    }

    fn vertices(&mut self, bits: &[Bit]) -> Word {
        self.lanes(&Vec::from_iter(bits.iter().zip(0..).map(|(&bit, lane)| Lane { lane, bit })))
    }

    fn spread(&mut self, graph: usize, from: &[Bit], within: &[Bit], until: Word) -> Word {
        let mut by_rotation = BTreeMap::<u32, u64>::new();
        for vertex in 0..within.len() {
            for next in self.logic.neighbours(graph, vertex) {
                *by_rotation.entry(((LANES + next - vertex) % LANES) as u32).or_default() |=
                    1 << next;
            }
        }
        let edges: Arc<[Edges]> =
            by_rotation.into_iter().map(|(rotation, to)| Edges { to, rotation }).collect();
        let (from, within) = (self.vertices(from), self.vertices(within));
        self.words.add(Node::Spread(Spread { edges, from, within, until }))
    }

    fn flood(&mut self, number: usize) -> Word {
        if !self.floods.contains_key(&number) {
            let (flood, nowhere) = (self.logic.flood(number), self.words.constant(0));
            let reached = self.spread(flood.graph, &flood.starts, &flood.within, nowhere);
            self.floods.insert(number, reached);
        }
        self.floods[&number]
    }

    fn joined(&mut self, Link { graph, ends, within }: &Link) -> Word {
        let mut ends = ends.clone();
        ends.sort_by_key(|end| end.iter().filter(|&&bit| bit != Bit::FALSE).count());
        let goal = self.vertices(&ends[1]);
        let reached = self.spread(*graph, &ends[0], within, goal);
        let (zero, met) = (self.words.constant(0), self.words.binary(Op::And, reached, goal));
        self.words.binary(Op::Below, zero, met)
    }

    pub fn number(&mut self, sum: &Sum) -> Word {
        let (mut parts, mut counted) = (Vec::new(), Vec::new());
        for &(term, multiple) in &sum.terms {
            match *self.logic.term(term) {
                Term::Flag(bit)
                    if let Some(lane) = self.first_lane(bit)
                        && self.is_flat(bit) =>
                {
                    counted.push(((self.pattern(Lane { lane, bit }), multiple), lane));
                }
                _ => parts.push((self.term(term), multiple)),
            }
        }
        for ((pattern, multiple), mask) in classes(counted) {
            let passing = self.words.with(Op::And, pattern, mask);
            parts.push((self.words.add(Node::CountOnes(passing)), multiple));
        }
        let [gains, losses] = [1, -1].map(|sign| {
            let own = parts.iter().filter(|(_, multiple)| multiple.signum() == sign);
            let scaled: Vec<Word> =
                own.map(|&(word, it)| self.words.with(Op::Mul, word, it.unsigned_abs())).collect();
            self.words.join(Op::Add, &scaled)
        });
        let balance = self.words.binary(Op::Sub, gains, losses);
        self.words.with(Op::Add, balance, sum.constant as u64)
    }

    fn counter(&mut self, counter: usize) -> Word {
        let Counter { range, place, bits } = self.layout.counters[counter];
        let lowered = self.words.moved(self.position[place.word], place.shift, 0);
        let excess = self.words.with(Op::And, lowered, (1 << bits) - 1);
        self.words.with(Op::Add, excess, range.low as u64)
    }

    fn term(&mut self, term: usize) -> Word {
        if let Some(&known) = self.terms.get(&term) {
            return known;
        }
        let word = match self.logic.term(term) {
            Term::Counter(counter) => self.counter(*counter),
            Term::Flag(bit) => self.truth(*bit),
            Term::Gated(bit, inner) => {
                let (truth, inner) = (self.truth(*bit), self.term(*inner));
                self.words.gated(truth, inner)
            }
            Term::Arith(op, left, right) => {
                let (left, mut right) = (self.number(left), self.number(right));
                // Where a guard fails, the divisor needn't be in its range.
                if matches!(op, Arith::Div | Arith::Mod) {
                    right = self.words.with(Op::Max, right, 1);
                }
                self.words.binary(instruction(*op), left, right)
            }
        };
        self.terms.insert(term, word);
        word
    }

    /// The words of the position that `change` leaves.
    pub fn after(&mut self, change: &Change) -> Vec<Word> {
        (0..self.position.len()).map(|word| self.word_after(change, word)).collect()
    }

    fn word_after(&mut self, change: &Change, word: usize) -> Word {
        let (mut kept, mut lanes, mut added, mut constant) =
            (u64::MAX, Vec::new(), Vec::new(), 0u64);
        for (site, planes) in &change.sites {
            let places = self.layout.strips[site.strip].planes.iter().zip(planes).zip(1..);
            for ((place, &bit), value) in places.filter(|it| it.0.0.word == word) {
                let (lane, as_before) = (place.shift + site.index, Some((*site, 1 << value)));
                // What only adds to a site's own bit leaves that where it is.
                let mut ways = self.logic.disjuncts(bit);
                let count = ways.len();
                ways.retain(|&way| self.logic.as_test(way) != as_before);
                kept &= !(u64::from(ways.len() == count) << lane);
                lanes.extend(ways.into_iter().map(|bit| Lane { lane, bit }));
            }
        }
        for (&counter, sum) in &change.counters {
            let Counter { range, place, bits } = self.layout.counters[counter];
            if place.word != word {
                continue;
            }
            let mut rest = sum.clone();
            rest.terms.retain(|&(term, multiple)| {
                multiple != 1 || *self.logic.term(term) != Term::Counter(counter)
            });
            if rest.terms.len() == sum.terms.len() {
                kept &= !(((1 << bits) - 1) << place.shift);
                rest.constant -= range.low;
            }
            constant =
                constant.wrapping_add((std::mem::take(&mut rest.constant) as u64) << place.shift);
            let amount = self.number(&rest);
            added.push(self.words.moved(amount, 0, place.shift));
        }
        let (old, new) = (self.words.with(Op::And, self.position[word], kept), self.lanes(&lanes));
        added.push(self.words.binary(Op::Or, old, new));
        let total = self.words.join(Op::Add, &added);
        self.words.with(Op::Add, total, constant)
    }
}

fn instruction(op: Arith) -> Op {
    match op {
        Arith::Add => Op::Add,
        Arith::Sub => Op::Sub,
        Arith::Mul => Op::Mul,
        Arith::Div => Op::Div,
        Arith::Mod => Op::Rem,
        Arith::And => Op::And,
        Arith::Or => Op::Or,
        Arith::Xor => Op::Xor,
        Arith::Shl => Op::Shl,
        Arith::Shr => Op::SignedShr,
        Arith::Min => Op::Min,
        Arith::Max => Op::Max,
        Arith::Pow | Arith::Gcd => unreachable!("no term has these"),
    }
}
