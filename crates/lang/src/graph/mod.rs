//! Graphs, as sorted lists of neighbours. Vertices keep the numbers that they were given.

mod distances;
mod families;
mod rooted;
mod search;

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use distances::Distances;
pub(crate) use distances::NO_PATH;
pub use families::Family;
pub use rooted::Rooted;

use super::Interval;
use super::arithmetic::Computed;
use crate::Fault;

/// The most edges in a graph, and the most vertices that no edge touches.
pub const MOST_EDGES: usize = 10_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    BothWays,
    OneWay,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub from: i64,
    pub to: i64,
}

/// A graph or a directed graph. It may have loops, but no edge twice.
#[derive(PartialEq, Eq)]
pub struct Graph {
    /// A hash of the rest. It comes first, so that different graphs are quickly told apart.
    fingerprint: u64,
    direction: Direction,
    /// Rising.
    vertices: Vec<i64>,
    /// Where the neighbours of each vertex begin in `neighbours`, and then its length.
    starts: Vec<usize>,
    neighbours: Vec<i64>,
    degrees: Interval,
    is_tree: bool,
    distances: Distances,
}

/// Rising vertices, which a loop can walk however large they are.
pub enum VertexList {
    All(Arc<Graph>),
    /// The neighbours of the vertex at this place.
    Around(Arc<Graph>, usize),
    Listed(Vec<i64>),
}

impl VertexList {
    pub(crate) fn as_slice(&self) -> &[i64] {
        match self {
            Self::All(graph) => graph.vertices(),
            Self::Around(graph, place) => graph.neighbours_at(*place),
            Self::Listed(vertices) => vertices,
        }
    }
}

impl Graph {
    /// The most memory that building a graph takes, for each edge or further vertex.
    pub const BYTES_PER_EDGE: u64 = 80;

    /// The graph of `edges`, whose vertices are their ends and `more`.
    pub fn new(direction: Direction, edges: &[Edge], more: Vec<i64>) -> Computed<Self> {
        if edges.len() > MOST_EDGES || more.len() > MOST_EDGES + 1 {
            return Err(Fault::TooManyEdges);
        }
        let mut vertices = more;
        vertices.reserve_exact(2 * edges.len());
        vertices.extend(edges.iter().flat_map(|edge| [edge.from, edge.to]));
        vertices.sort_unstable();
        vertices.dedup();
        vertices.shrink_to_fit();
        if vertices.first().is_some_and(|&least| least < 0) {
            return Err(Fault::NegativeVertex);
        }
        let mut graph = Self {
            fingerprint: 0,
            direction,
            starts: vec![0; vertices.len() + 1],
            vertices,
            neighbours: Vec::new(),
            degrees: Interval::EMPTY,
            is_tree: false,
            distances: Distances::default(),
        };
        graph.file_by_vertex(edges);
        graph.sort_neighbours();
        let could_be_tree = graph.neighbours.len() + 2 == 2 * graph.vertices.len();
        graph.is_tree = could_be_tree && graph.flaw_as_tree().is_none();
        let contents = (direction, &graph.vertices, &graph.starts, &graph.neighbours);
        graph.fingerprint = foldhash::fast::FixedState::default().hash_one(contents);
        Ok(graph)
    }

    /// The same vertices, with other edges among them.
    pub(crate) fn with_only(&self, edges: &[Edge]) -> Computed<Self> {
        let graph = Self::new(self.direction, edges, self.vertices.clone())?;
        (graph.vertices.len() == self.vertices.len()).then_some(graph).ok_or(Fault::NoSuchVertex)
    }

    pub(crate) fn encode(&self, words: &mut impl Extend<i64>) {
        words.extend([
            self.is_directed().into(),
            self.vertices.len() as i64,
            self.edges().count() as i64,
        ]);
        words.extend(self.vertices.iter().copied());
        words.extend(self.edges().flatten());
    }

    pub(crate) fn decode(mut next: impl FnMut() -> i64) -> Self {
        let direction = if next() == 1 { Direction::OneWay } else { Direction::BothWays };
        let (vertices, edges) = (next(), next());
        let vertices = (0..vertices).map(|_| next()).collect();
        let edges: Vec<Edge> = (0..edges).map(|_| Edge { from: next(), to: next() }).collect();
        Self::new(direction, &edges, vertices).expect("it was a graph")
    }

    /// A counting sort, in which `starts` first holds counts and then ends.
    fn file_by_vertex(&mut self, edges: &[Edge]) {
        let ways = if self.direction == Direction::BothWays { 2 } else { 1 };
        let steps = edges.iter().flat_map(|&Edge { from, to }| {
            [Edge { from, to }, Edge { from: to, to: from }].into_iter().take(ways)
        });
        for step in steps.clone() {
            let place = self.place_of_known(step.from);
            self.starts[place] += 1;
        }
        for place in 1..self.starts.len() {
            self.starts[place] += self.starts[place - 1];
        }
        self.neighbours = vec![0; ways * edges.len()];
        for step in steps {
            let place = self.place_of_known(step.from);
            self.starts[place] -= 1;
            self.neighbours[self.starts[place]] = step.to;
        }
    }

    /// Also drops repeats.
    fn sort_neighbours(&mut self) {
        let mut kept = 0;
        for place in 0..self.vertices.len() {
            let (own, start) = (self.starts[place]..self.starts[place + 1], kept);
            self.neighbours[own.clone()].sort_unstable();
            for at in own {
                if kept == start || self.neighbours[kept - 1] != self.neighbours[at] {
                    self.neighbours[kept] = self.neighbours[at];
                    kept += 1;
                }
            }
            self.starts[place] = start;
            self.degrees = self.degrees.join(Interval::point((kept - start) as i64));
        }
        self.starts[self.vertices.len()] = kept;
        self.neighbours.truncate(kept);
    }

    /// The vertices, rising.
    pub fn vertices(&self) -> &[i64] {
        &self.vertices
    }

    /// The edges, rising. Unless the graph is directed, each comes once, with its smaller end first.
    pub fn edges(&self) -> impl Iterator<Item = [i64; 2]> {
        let steps =
            self.vertices.iter().enumerate().flat_map(|(place, &from)| {
                self.neighbours_at(place).iter().map(move |&to| [from, to])
            });
        steps.filter(|[from, to]| self.is_directed() || from <= to)
    }

    /// Whether edges lead only from their first end to their second.
    pub fn is_directed(&self) -> bool {
        self.direction == Direction::OneWay
    }

    pub(crate) fn direction(&self) -> Direction {
        self.direction
    }

    #[doc(hidden)]
    pub fn is_tree(&self) -> bool {
        self.is_tree
    }

    /// From the least vertex to the greatest.
    pub fn span(&self) -> Interval {
        match self.vertices[..] {
            [] => Interval::EMPTY,
            [only] => Interval::point(only),
            [least, .., greatest] => Interval::new(least, greatest),
        }
    }

    pub(crate) fn degrees(&self) -> Interval {
        self.degrees
    }

    /// Vertices and steps along edges: the work of one search.
    pub fn size(&self) -> usize {
        self.vertices.len() + self.neighbours.len()
    }

    /// Whether the vertices are consecutive numbers.
    pub fn has_no_gaps(&self) -> bool {
        self.span().count() == self.vertices.len() as u128
    }

    /// The index of `vertex` among the vertices.
    pub fn place_of(&self, vertex: i64) -> Option<usize> {
        if self.has_no_gaps() {
            return self.span().contains(vertex).then(|| (vertex - self.vertices[0]) as usize);
        }
        self.vertices.binary_search(&vertex).ok()
    }

    fn place_of_known(&self, vertex: i64) -> usize {
        self.place_of(vertex).expect("both ends of an edge are vertices")
    }

    /// Of the vertex at `place`, rising.
    pub fn neighbours_at(&self, place: usize) -> &[i64] {
        &self.neighbours[self.starts[place]..self.starts[place + 1]]
    }

    /// The neighbours of every vertex in turn, and where those of each begin and the last end.
    pub fn adjacency(&self) -> (&[i64], &[usize]) {
        (&self.neighbours, &self.starts)
    }

    pub(crate) fn has_edge(&self, Edge { from, to }: Edge) -> bool {
        self.place_of(from)
            .is_some_and(|place| self.neighbours_at(place).binary_search(&to).is_ok())
    }

    /// The vertices that no edge touches.
    pub fn lone_vertices(&self) -> impl Iterator<Item = i64> {
        let mut is_target = vec![false; self.vertices.len()];
        self.neighbours.iter().for_each(|&target| is_target[self.place_of_known(target)] = true);
        let is_lone =
            move |&place: &usize| !is_target[place] && self.neighbours_at(place).is_empty();
        (0..self.vertices.len()).filter(is_lone).map(|place| self.vertices[place])
    }
}

impl Hash for Graph {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.fingerprint.hash(hasher);
    }
}

/// As it is typed: `1-2,2-3,7`. The alternate form, `{:#}`, shortens a large graph.
impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let most = if f.alternate() { 40 } else { usize::MAX };
        let link = if self.is_directed() { "->" } else { "-" };
        // With no edge beside them, two numbers and a comma would be read as one.
        let gap = if self.neighbours.is_empty() { ";" } else { "," };
        let edges = self.edges().map(|[from, to]| format!("{from}{link}{to}"));
        let mut pieces = edges.chain(self.lone_vertices().map(|vertex| vertex.to_string()));
        for (index, piece) in pieces.by_ref().take(most).enumerate() {
            write!(f, "{}{piece}", if index > 0 { gap } else { "" })?;
        }
        match pieces.next() {
            Some(_) => write!(f, ",… on {} vertices", self.vertices.len()),
            None if self.vertices.is_empty() => f.write_str("[]"),
            None => Ok(()),
        }
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Graph({self:#})")
    }
}
