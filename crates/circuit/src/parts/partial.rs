//! Evaluates logic where only some sites are known, and notes which sites each result rests on.

use smallvec::SmallVec;

use super::{Cells, Sites};
use crate::logic::{Bit, Flood, Gate, Link, Logic, MOST_NODES, Sum, Term};
use caniwin_lang::Interval;
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::interval_arithmetic::binary;

/// A condition, in every position that agrees with the known sites among those that it `reads`.
/// If its truth is open, that is a function of the other sites that it reads.
#[derive(Clone, Copy, Default)]
pub struct Finding {
    pub truth: Option<bool>,
    pub reads: Sites,
}

impl Finding {
    pub fn is_false(self) -> bool {
        self.truth == Some(false)
    }

    fn is_true(self) -> bool {
        self.truth == Some(true)
    }
}

#[derive(Clone, Copy)]
struct Quantity {
    range: Interval,
    reads: Sites,
}

/// Some vertices of a graph.
#[derive(Clone, Copy, Default)]
struct Vertices([u64; MOST_NODES / 64]);

impl Vertices {
    fn contains(&self, vertex: usize) -> bool {
        self.0[vertex / 64] >> (vertex % 64) & 1 == 1
    }

    fn insert(&mut self, vertex: usize) {
        self.0[vertex / 64] |= 1 << (vertex % 64);
    }
}

/// A [`Flood`], borrowed.
#[derive(Clone, Copy)]
struct Paths<'a> {
    graph: usize,
    starts: &'a [Bit],
    within: &'a [Bit],
}

/// The vertices that a flood comes to whatever the unknown sites hold.
#[derive(Clone, Default)]
struct SureRegion {
    vertices: Vertices,
    reads: Sites,
}

/// What is found so far of one flood.
#[derive(Clone, Default)]
struct Flooding {
    sure: SureRegion,
    others: Vec<Option<Finding>>,
}

/// A result that holds while the evaluator is in this `round`.
#[derive(Clone, Copy, Default)]
struct Dated<T> {
    round: u64,
    found: T,
}

pub struct Partial {
    /// The number of the first site of each strip.
    first_sites: Vec<usize>,
    cells: Cells,
    unknown: Sites,
    round: u64,
    gates: Vec<Dated<Finding>>,
    terms: Vec<Option<Dated<Quantity>>>,
    floods: Vec<Dated<Flooding>>,
    /// Gates and vertices handled since it was last taken.
    pub steps: u64,
}

impl Partial {
    pub fn new(logic: &Logic, first_sites: Vec<usize>) -> Self {
        let size = logic.size();
        Self {
            first_sites,
            cells: Cells::default(),
            unknown: 0,
            round: 0,
            gates: vec![Dated::default(); size.gates],
            terms: vec![None; size.terms],
            floods: vec![Dated::default(); size.floods],
            steps: 0,
        }
    }

    /// From now on the position is `cells`, but for the `hidden` sites.
    pub fn assume(&mut self, cells: &Cells, hidden: Sites) {
        (self.cells, self.unknown) = (*cells, hidden | !cells.known);
        self.round += 1;
    }

    pub fn finding(&mut self, logic: &Logic, bit: Bit) -> Finding {
        if bit.is_known() {
            return Finding { truth: Some(bit == Bit::TRUE), reads: 0 };
        }
        if self.gates[bit.number()].round != self.round {
            self.steps += 1;
            let mut found = self.of_gate(logic, logic.gate(bit));
            if found.truth.is_some() {
                found.reads &= !self.unknown;
            }
            self.gates[bit.number()] = Dated { round: self.round, found };
        }
        let Finding { truth, reads } = self.gates[bit.number()].found;
        Finding { truth: truth.map(|truth| truth != bit.is_negated()), reads }
    }

    fn of_gate(&mut self, logic: &Logic, gate: &Gate) -> Finding {
        match gate {
            Gate::Holds(site, values) => {
                let site = self.first_sites[site.strip] + site.index;
                let is_known = self.unknown >> site & 1 == 0;
                let truth = is_known.then(|| values >> self.cells.value(site) & 1 == 1);
                Finding { truth, reads: 1 << site }
            }
            Gate::And(operands) => {
                let mut all = Finding { truth: Some(true), reads: 0 };
                for &operand in &**operands {
                    let own = self.finding(logic, operand);
                    if own.is_false() {
                        return own;
                    }
                    all = Finding { truth: all.truth.and(own.truth), reads: all.reads | own.reads };
                }
                all
            }
            Gate::Zero(sum) => self.is_among(logic, sum, Interval::point(0)),
            Gate::Natural(sum) => self.is_among(logic, sum, Interval::from(0)),
            Gate::Reached { flood, vertex } => self.reached(logic, *flood, *vertex),
            Gate::Joined(link) => self.joined(logic, link),
        }
    }

    fn is_among(&mut self, logic: &Logic, sum: &Sum, wanted: Interval) -> Finding {
        let Quantity { range, reads } = self.quantity(logic, sum);
        let is_settled = wanted.covers(range) || wanted.meet(range).count() == 0;
        Finding { truth: is_settled.then(|| wanted.covers(range)), reads }
    }

    fn quantity(&mut self, logic: &Logic, sum: &Sum) -> Quantity {
        let mut all = Quantity { range: Interval::point(sum.constant), reads: 0 };
        for &(term, multiple) in &sum.terms {
            let own = self.term(logic, term);
            let scaled = binary(Arith::Mul, own.range, Interval::point(multiple)).0;
            all.range = binary(Arith::Add, all.range, scaled).0;
            all.reads |= own.reads;
        }
        all
    }

    fn term(&mut self, logic: &Logic, term: usize) -> Quantity {
        if let Some(kept) = self.terms[term].filter(|kept| kept.round == self.round) {
            return kept.found;
        }
        self.steps += 1;
        let gated = |gate: Finding, inner: Quantity| match gate.truth {
            Some(false) => Quantity { range: Interval::point(0), reads: gate.reads },
            Some(true) => Quantity { range: inner.range, reads: gate.reads | inner.reads },
            None => Quantity {
                range: inner.range.join(Interval::point(0)),
                reads: gate.reads | inner.reads,
            },
        };
        let found = match logic.term(term) {
            Term::Counter(_) => unreachable!("rules with counters are not cut into parts"),
            Term::Flag(bit) => {
                gated(self.finding(logic, *bit), Quantity { range: Interval::point(1), reads: 0 })
            }
            Term::Gated(bit, inner) => gated(self.finding(logic, *bit), self.term(logic, *inner)),
            Term::Arith(op, left, right) => {
                let (left, right) = (self.quantity(logic, left), self.quantity(logic, right));
                let is_fixed = left.range.count() == 1 && right.range.count() == 1;
                let exact = op.apply(left.range.low, right.range.low).ok().filter(|_| is_fixed);
                let range = exact.map_or(logic.range_of_term(term), Interval::point);
                Quantity { range, reads: left.reads | right.reads }
            }
        };
        self.terms[term] = Some(Dated { round: self.round, found });
        found
    }

    /// Spreads from the `starts` through `within`, wherever a condition `passes`. It gives the
    /// vertices that it comes to, and `notes` every condition that it tries.
    fn spread(
        &mut self,
        logic: &Logic,
        Paths { graph, starts, within }: Paths,
        passes: fn(Finding) -> bool,
        mut notes: impl FnMut(Finding),
    ) -> Vertices {
        let mut tries = |it: &mut Self, bit: Bit| {
            let found = it.finding(logic, bit);
            notes(found);
            passes(found)
        };
        let mut reached = Vertices::default();
        let mut rim = SmallVec::<[usize; 32]>::new();
        for (vertex, &start) in starts.iter().enumerate() {
            if start != Bit::FALSE && tries(self, start) {
                reached.insert(vertex);
                rim.push(vertex);
            }
        }
        while let Some(vertex) = rim.pop() {
            self.steps += 1;
            for next in logic.neighbours(graph, vertex) {
                if !reached.contains(next) && tries(self, within[next]) {
                    reached.insert(next);
                    rim.push(next);
                }
            }
        }
        reached
    }

    fn sure_region(&mut self, logic: &Logic, flood: Paths) -> SureRegion {
        let mut reads = 0;
        let notes = |found: Finding| reads |= if found.is_true() { found.reads } else { 0 };
        let vertices = self.spread(logic, flood, Finding::is_true, notes);
        SureRegion { vertices, reads }
    }

    fn joined(&mut self, logic: &Logic, Link { graph, ends, within }: &Link) -> Finding {
        // From the smaller end, so that no more is read than lies around it.
        let size = |end: &[Bit]| end.iter().filter(|&&bit| bit != Bit::FALSE).count();
        let from = usize::from(size(&ends[1]) < size(&ends[0]));
        let flood = Paths { graph: *graph, starts: &ends[from], within };
        let goals = |reached: Vertices| {
            let all = ends[1 - from].iter().enumerate();
            all.filter(move |&(vertex, _)| reached.contains(vertex)).map(|(_, &goal)| goal)
        };

        let sure = self.sure_region(logic, flood);
        if let Some(goal) =
            goals(sure.vertices).map(|it| self.finding(logic, it)).find(|it| it.is_true())
        {
            return Finding { truth: Some(true), reads: sure.reads | goal.reads };
        }
        let mut reads = 0;
        let possible = self.spread(logic, flood, |it| !it.is_false(), |it| reads |= it.reads);
        // A start that drops out may still be crossed.
        for (&start, &within) in flood.starts.iter().zip(flood.within) {
            if self.finding(logic, start).truth.is_none() {
                reads |= self.finding(logic, within).reads;
            }
        }
        let mut may_meet = false;
        for goal in goals(possible) {
            let goal = self.finding(logic, goal);
            reads |= goal.reads;
            may_meet |= !goal.is_false();
        }
        Finding { truth: (!may_meet).then_some(false), reads }
    }

    fn reached(&mut self, logic: &Logic, number: usize, vertex: usize) -> Finding {
        let flood = logic.flood(number);
        // The conditions of a flood rest only on earlier floods.
        let mut kept = std::mem::take(&mut self.floods[number]);
        if kept.round != self.round {
            let paths = Paths { graph: flood.graph, starts: &flood.starts, within: &flood.within };
            let (sure, others) = (self.sure_region(logic, paths), vec![None; flood.within.len()]);
            kept = Dated { round: self.round, found: Flooding { sure, others } };
        }
        let flooding = &mut kept.found;
        let found = match flooding.others[vertex] {
            _ if flooding.sure.vertices.contains(vertex) => {
                Finding { truth: Some(true), reads: flooding.sure.reads }
            }
            Some(found) => found,
            None => self.beyond_sure_region(logic, flood, flooding, vertex),
        };
        self.floods[number] = kept;
        found
    }

    /// Of all that may be joined to `vertex` outside the sure region. No path from beyond that matters.
    fn beyond_sure_region(
        &mut self,
        logic: &Logic,
        flood: &Flood,
        Flooding { sure, others }: &mut Flooding,
        vertex: usize,
    ) -> Finding {
        let (mut piece, mut done) = (Vec::new(), 0);
        let (mut reads, mut has_source) = (0, false);
        let mut next_to_try = vec![vertex];
        loop {
            for next in next_to_try.drain(..) {
                if sure.vertices.contains(next) {
                    (reads, has_source) = (reads | sure.reads, true);
                } else if others[next].is_none() {
                    let start = self.finding(logic, flood.starts[next]);
                    let within = self.finding(logic, flood.within[next]);
                    reads |= start.reads | within.reads;
                    has_source |= !start.is_false();
                    if !start.is_false() || !within.is_false() {
                        others[next] = Some(Finding::default());
                        piece.push(next);
                    }
                }
            }
            let Some(&inner) = piece.get(done) else { break };
            next_to_try.extend(logic.neighbours(flood.graph, inner));
            done += 1;
        }
        self.steps += piece.len() as u64;
        let found = Finding { truth: (!has_source).then_some(false), reads };
        piece.into_iter().for_each(|inner| others[inner] = Some(found));
        found
    }
}
