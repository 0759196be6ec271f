//! Graphs that have names. Their vertices are numbered from 0.

use super::{Direction, Edge, Graph, MOST_EDGES};
use crate::Fault;
use crate::arithmetic::Computed;

#[derive(Clone, Copy, Debug)]
pub enum Family {
    Path(i64),
    Cycle(i64),
    /// Numbered row by row.
    Grid {
        rows: i64,
        columns: i64,
    },
    Complete(i64),
    /// An outer cycle `0..n - 1`, each `i` joined to `n + i`, and each of those to the one `step` on.
    Petersen {
        n: i64,
        step: i64,
    },
}

impl Family {
    fn vertex_count(self) -> i128 {
        match self {
            Self::Path(n) | Self::Cycle(n) | Self::Complete(n) => n.into(),
            Self::Grid { rows, columns } => i128::from(rows) * i128::from(columns),
            Self::Petersen { n, .. } => 2 * i128::from(n),
        }
    }

    /// How many edges it has, or why there is no such graph.
    pub fn edge_count(self) -> Computed<usize> {
        let vertices = self.vertex_count();
        let edges = match self {
            Self::Path(..0)
            | Self::Complete(..0)
            | Self::Grid { rows: ..0, .. }
            | Self::Grid { columns: ..0, .. } => return Err(Fault::NegativeGraphSize),
            Self::Cycle(..3) => return Err(Fault::CycleTooShort),
            Self::Petersen { n, step } if n < 3 || step < 1 || step >= n => {
                return Err(Fault::NoPetersenGraph);
            }
            Self::Path(_) => vertices - 1,
            Self::Cycle(_) => vertices,
            Self::Grid { rows, columns } => 2 * vertices - i128::from(rows) - i128::from(columns),
            Self::Complete(_) => vertices * (vertices - 1) / 2,
            Self::Petersen { .. } => vertices / 2 * 3,
        };
        usize::try_from(edges.max(0))
            .ok()
            .filter(|&edges| edges <= MOST_EDGES)
            .ok_or(Fault::TooManyEdges)
    }

    /// Only a path and a cycle have an obvious `OneWay` direction, which is that of rising numbers.
    pub fn graph(self, direction: Direction) -> Computed<Graph> {
        let mut edges = Vec::with_capacity(self.edge_count()?);
        let mut join = |from, to| edges.push(Edge { from, to });
        let count = self.vertex_count() as i64;
        match self {
            Self::Path(n) => (1..n).for_each(|vertex| join(vertex - 1, vertex)),
            Self::Cycle(n) => (0..n).for_each(|vertex| join(vertex, (vertex + 1) % n)),
            _ if direction == Direction::OneWay => {
                return Err(Fault::FamilyWithoutDirection);
            }
            Self::Grid { columns, .. } => {
                (0..count).filter(|cell| cell % columns > 0).for_each(|cell| join(cell - 1, cell));
                (columns..count).for_each(|cell| join(cell - columns, cell));
            }
            Self::Complete(n) => (0..n).for_each(|to| (0..to).for_each(|from| join(from, to))),
            Self::Petersen { n, step } => {
                for outer in 0..n {
                    join(outer, (outer + 1) % n);
                    join(outer, n + outer);
                    join(n + outer, n + (outer + step) % n);
                }
            }
        }
        // In a larger one, every vertex is on an edge.
        Graph::new(direction, &edges, (0..count.min(1)).collect())
    }
}
