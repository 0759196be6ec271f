//! Reachability and components.

use super::Graph;
use crate::Fault;
use crate::arithmetic::Computed;

/// Disjoint groups of places. Each is led by its least member.
struct Groups {
    leaders: Vec<usize>,
}

impl Groups {
    fn new(count: usize) -> Self {
        Self { leaders: (0..count).collect() }
    }

    fn leader(&mut self, mut place: usize) -> usize {
        while self.leaders[place] != place {
            self.leaders[place] = self.leaders[self.leaders[place]];
            place = self.leaders[place];
        }
        place
    }

    /// Whether the two were apart.
    fn unite(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.leader(a), self.leader(b));
        self.leaders[a.max(b)] = a.min(b);
        a != b
    }
}

impl Graph {
    /// For each vertex, whether it is among `chosen`. Without a choice, all are.
    fn marks(&self, chosen: Option<&[i64]>) -> Computed<Vec<bool>> {
        let mut marks = vec![chosen.is_none(); self.vertices.len()];
        for &vertex in chosen.unwrap_or_default() {
            marks[self.place_of(vertex).ok_or(Fault::NoSuchVertex)?] = true;
        }
        Ok(marks)
    }

    /// The starts, and what steps onto vertices `within` lead to from them, rising.
    pub(crate) fn reachable(&self, starts: &[i64], within: Option<&[i64]>) -> Computed<Vec<i64>> {
        let is_open = self.marks(within)?;
        let mut is_reached = self.marks(Some(starts))?;
        let mut waiting: Vec<usize> = starts.iter().map(|&it| self.place_of_known(it)).collect();
        while let Some(place) = waiting.pop() {
            for &neighbour in self.neighbours_at(place) {
                let next = self.place_of_known(neighbour);
                if is_open[next] && !is_reached[next] {
                    is_reached[next] = true;
                    waiting.push(next);
                }
            }
        }
        let reached = self.vertices.iter().zip(is_reached).filter(|&(_, is_reached)| is_reached);
        Ok(reached.map(|(&vertex, _)| vertex).collect())
    }

    /// The connected pieces of the vertices `within`, whichever way edges point. Each is rising,
    /// and so are their first vertices.
    pub(crate) fn components(&self, within: Option<&[i64]>) -> Computed<Vec<Vec<i64>>> {
        let is_open = self.marks(within)?;
        let mut groups = Groups::new(is_open.len());
        for edge in self.edges() {
            let [from, to] = edge.map(|end| self.place_of_known(end));
            if is_open[from] && is_open[to] {
                groups.unite(from, to);
            }
        }
        let mut pieces =
            indexmap::IndexMap::<usize, Vec<i64>, foldhash::fast::RandomState>::default();
        for place in (0..is_open.len()).filter(|&place| is_open[place]) {
            pieces.entry(groups.leader(place)).or_default().push(self.vertices[place]);
        }
        Ok(pieces.into_values().collect())
    }

    /// Why this is no tree, if it isn't.
    pub(crate) fn flaw_as_tree(&self) -> Option<String> {
        if self.is_tree {
            return None;
        }
        let mut groups = Groups::new(self.vertices.len());
        for [from, to] in self.edges() {
            if !groups.unite(self.place_of_known(from), self.place_of_known(to)) {
                return Some(format!("the edge {from}-{to} closes a cycle"));
            }
        }
        let Some(first) = self.vertices.first() else { return Some("it has no vertex".into()) };
        let apart = (0..self.vertices.len()).find(|&place| groups.leader(place) != 0)?;
        Some(format!("no path joins {first} and {}", self.vertices[apart]))
    }
}
