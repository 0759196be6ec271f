//! Distances, reachability and components.

use super::{Graph, NO_SUCH_VERTEX};
use crate::language::arithmetic::Computed;

/// The distance where there is no path. It is above every real one, so comparisons come out right.
pub(crate) const NO_PATH: i64 = 1_000_000_000;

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
            marks[self.place_of(vertex).ok_or(NO_SUCH_VERTEX)?] = true;
        }
        Ok(marks)
    }

    /// The fewest steps from a start to each vertex, stepping only onto those `within`. The search
    /// stops once it knows those to `goal`.
    fn steps(
        &self,
        starts: &[i64],
        within: Option<&[i64]>,
        goal: Option<usize>,
    ) -> Computed<Vec<i64>> {
        let is_open = self.marks(within)?;
        let mut steps = vec![NO_PATH; self.vertices.len()];
        let mut queue = std::collections::VecDeque::new();
        for &start in starts {
            let place = self.place_of(start).ok_or(NO_SUCH_VERTEX)?;
            if std::mem::replace(&mut steps[place], 0) != 0 {
                queue.push_back(place);
            }
        }
        while let Some(place) = queue.pop_front().filter(|&place| Some(place) != goal) {
            for &neighbour in self.neighbours_at(place) {
                let next = self.place_of_known(neighbour);
                if is_open[next] && steps[next] == NO_PATH {
                    steps[next] = steps[place] + 1;
                    queue.push_back(next);
                }
            }
        }
        Ok(steps)
    }

    pub(crate) fn distance(&self, from: i64, to: i64) -> Computed {
        let goal = self.place_of(to).ok_or(NO_SUCH_VERTEX)?;
        Ok(self.steps(&[from], None, Some(goal))?[goal])
    }

    /// The starts, and what steps onto vertices `within` lead to from them, rising.
    pub(crate) fn reachable(&self, starts: &[i64], within: Option<&[i64]>) -> Computed<Vec<i64>> {
        let reached = self.vertices.iter().zip(self.steps(starts, within, None)?);
        Ok(reached.filter(|&(_, steps)| steps != NO_PATH).map(|(&vertex, _)| vertex).collect())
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
