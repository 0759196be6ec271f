//! Paths in a fixed graph with no directions, through vertices that depend on the position.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Bit, Gate, Logic};

/// No graph has more vertices.
pub const MOST_NODES: usize = 256;

/// What paths from the starts come to. Each list has a condition for each vertex, and starts are within.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Flood {
    pub graph: usize,
    pub starts: Arc<[Bit]>,
    pub within: Arc<[Bit]>,
}

/// Whether a path joins the two ends, which are within.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Link {
    pub graph: usize,
    pub ends: [Arc<[Bit]>; 2],
    pub within: Arc<[Bit]>,
}

impl Logic {
    pub fn add_graph(&mut self, neighbours: &[Vec<usize>]) -> usize {
        let known = self.graphs.get_index_of(neighbours);
        known.unwrap_or_else(|| self.graphs.insert_full(neighbours.to_vec()).0)
    }

    pub fn graph(&self, graph: usize) -> &[Vec<usize>] {
        &self.graphs[graph]
    }

    pub fn graphs(&self) -> impl Iterator<Item = &[Vec<usize>]> {
        self.graphs.iter().map(Vec::as_slice)
    }

    pub fn neighbours(&self, graph: usize, vertex: usize) -> impl Iterator<Item = usize> {
        self.graphs[graph][vertex].iter().copied()
    }

    pub fn flood(&self, flood: usize) -> &Flood {
        &self.floods[flood]
    }

    /// For each vertex, whether the flood comes to it.
    pub fn reached(&mut self, flood: Flood) -> Vec<Bit> {
        let number = self.floods.insert_full(flood.clone()).0;
        let is_dry = flood.starts.iter().all(|&start| start == Bit::FALSE);
        self.steps += flood.within.len();
        let of_vertex = |vertex: usize| match (flood.starts[vertex], flood.within[vertex]) {
            _ if is_dry => Bit::FALSE,
            (Bit::TRUE, _) => Bit::TRUE,
            (_, Bit::FALSE) => Bit::FALSE,
            _ => self.intern(Gate::Reached { flood: number, vertex }),
        };
        (0..flood.within.len()).map(of_vertex).collect()
    }

    pub fn joined(&mut self, mut link: Link) -> Bit {
        if link.ends.iter().any(|end| end.iter().all(|&bit| bit == Bit::FALSE)) {
            return Bit::FALSE;
        }
        self.steps += link.within.len();
        link.ends.sort();
        self.intern(Gate::Joined(link))
    }

    /// As [`Self::any`]. All that one flood must come to is a single search, which can stop early.
    pub fn exists(&mut self, bits: Vec<Bit>) -> Bit {
        let (mut others, mut targets) = (Vec::new(), BTreeMap::new());
        for bit in bits.iter().flat_map(|&bit| self.disjuncts(bit)).collect::<Vec<_>>() {
            let mut parts = self.conjuncts(bit);
            let as_reached = |part: &Bit| match *self.gate(*part) {
                Gate::Reached { flood, vertex } if !part.is_negated() => Some((flood, vertex)),
                _ => None,
            };
            let [(flood, vertex)] = parts.iter().filter_map(as_reached).collect::<Vec<_>>()[..]
            else {
                others.push(bit);
                continue;
            };
            parts.retain(|part| as_reached(part).is_none());
            let count = self.floods[flood].within.len();
            let own = &mut targets.entry(flood).or_insert_with(|| vec![Bit::FALSE; count])[vertex];
            let rest = self.all(parts);
            *own = self.or(*own, rest);
        }
        for (flood, targets) in targets {
            let Flood { graph, starts, within } = self.floods[flood].clone();
            let targets = targets.iter().zip(&*within).map(|(&a, &b)| self.and(a, b)).collect();
            others.push(self.joined(Link { graph, ends: [starts, targets], within }));
        }
        self.any(others)
    }

    pub fn has_paths(&self, bit: Bit) -> bool {
        let is_path =
            |gate: &Bit| matches!(self.gate(*gate), Gate::Reached { .. } | Gate::Joined(_));
        !self.graphs.is_empty() && self.gates_in(bit).iter().any(is_path)
    }
}
