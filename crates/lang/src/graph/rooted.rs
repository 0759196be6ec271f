//! Breadth-first trees, and the diameter.

use super::{Graph, NO_PATH};
use caniwin_core::runtime::Work;

const WORK_PER_STEP: Work = 5;

/// The vertices that a root leads to, each by its place among the graph's.
pub struct Rooted {
    /// The root first, and each after its parent.
    pub order: Vec<usize>,
    /// The root is its own parent.
    pub parents: Vec<Option<usize>>,
}

impl Rooted {
    /// The most edges from the root to a vertex.
    fn height(&self) -> i64 {
        let last = self.order.last().copied();
        let up = |&place: &usize| self.parents[place].filter(|&parent| parent != place);
        std::iter::successors(last, up).count() as i64 - 1
    }
}

impl Graph {
    #[doc(hidden)]
    pub fn rooted_at(&self, root: usize) -> Rooted {
        let (mut order, mut parents) = (vec![root], vec![None; self.vertices.len()]);
        parents[root] = Some(root);
        let mut done = 0;
        while let Some(&place) = order.get(done) {
            for &neighbour in self.neighbours_at(place) {
                let next = self.place_of_known(neighbour);
                if parents[next].is_none() {
                    parents[next] = Some(place);
                    order.push(next);
                }
            }
            done += 1;
        }
        Rooted { order, parents }
    }

    /// In a tree, a vertex that is furthest from any other ends a longest path.
    pub(crate) fn diameter(&self) -> i64 {
        if self.is_tree {
            let end = *self.rooted_at(0).order.last().expect("it has the root");
            return self.rooted_at(end).height();
        }
        let mut greatest = 0;
        for rooted in (0..self.vertices.len()).map(|root| self.rooted_at(root)) {
            if rooted.order.len() < self.vertices.len() {
                return NO_PATH;
            }
            greatest = greatest.max(rooted.height());
        }
        greatest
    }

    pub(crate) fn work_of_diameter(&self) -> Work {
        let searches = if self.is_tree { 2 } else { self.vertices.len() };
        WORK_PER_STEP * searches as Work * self.size() as Work
    }
}
