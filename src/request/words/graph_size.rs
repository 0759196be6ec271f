//! The line `n m` or `n` with which contests open a list of edges. It looks like an edge or a vertex.

use super::cells::{self, Delimiter};
use super::edge_list::EdgeList;
use super::items;
use super::source::excerpt;
use caniwin_core::runtime::Result;
use caniwin_lang::graph::{Direction, Edge};
use caniwin_lang::{Declaration, Notation};

/// What the first line of a list of edges is.
enum Reading {
    PartOfGraph,
    Size,
    InDoubt,
}

/// The edges after the first line, and the number of vertices that it may give.
struct Later<'a> {
    edges: &'a [Edge],
    vertices: i64,
    is_tree: bool,
}

/// Takes `line`, which `list` has read as its first edge or vertex, for the size where it is that.
pub(super) fn settle(list: &mut EdgeList, line: &str, declaration: &Declaration) -> Result<()> {
    let numbers: Result<Vec<i64>, String> =
        cells::filled(line, Delimiter::Typed).take(3).map(items::number_in).collect();
    let is_tree = declaration.notation == Notation::Tree;
    let (vertices, reading) = match (numbers.as_deref(), &list.lone[..]) {
        (Ok(&[vertices, count]), []) if list.edges.len() as i64 - 1 == count => {
            let later = Later { edges: &list.edges[1..], vertices, is_tree };
            (vertices, later.after_both_counts(line, list.direction))
        }
        (Ok(&[vertices]), [_]) if size_as_first_edge(list, is_tree).is_none() => {
            (vertices, Later { edges: &list.edges, vertices, is_tree }.after_one_count())
        }
        // The two counts may be on a line each.
        (Ok(&[vertices]), &[_, count]) if list.edges.len() as i64 == count => {
            let fits = Later { edges: &list.edges, vertices, is_tree }.fits();
            (vertices, if fits { Reading::InDoubt } else { Reading::PartOfGraph })
        }
        // A vertex by itself may be a count of cases before the graph, or a start after it.
        (_, [_, ..]) => return refuse_size_among_vertices(list, line, is_tree),
        _ => return Ok(()),
    };
    let is_edge = list.lone.is_empty();
    match reading {
        Reading::PartOfGraph => Ok(()),
        Reading::Size => {
            list.lone.clear();
            list.edges.drain(..usize::from(is_edge));
            let has = |vertex| Later { edges: &list.edges, vertices, is_tree }.has(vertex);
            let is_declared_from_0 =
                declaration.low.as_ref().and_then(|low| low.as_int()) == Some(0);
            let is_from_0 = has(0) || is_declared_from_0 && !has(vertices);
            list.add_vertices(i64::from(!is_from_0), vertices as u64, line)
        }
        Reading::InDoubt => {
            let count = list.edges.len() - usize::from(is_edge);
            let otherwise = match is_edge {
                true => format!("write `{vertices}-{count}` if it is an edge"),
                false => "move it to the end if it is a vertex".into(),
            };
            let cause = format!(
                "`{}` is ambiguous: {otherwise}. If it is the size of the graph, remove it, and \
                 put each vertex that is on no edge on a line at the end",
                excerpt(line)
            );
            Err(list.source.error(line, cause))
        }
    }
}

/// The first edge, if it would pass for the size of the graph that the others make.
fn size_as_first_edge(list: &EdgeList, is_tree: bool) -> Option<Edge> {
    let (&first, edges) = list.edges.split_first()?;
    let later = Later { edges, vertices: first.from, is_tree };
    (first.to > 0 && edges.len() as i64 == first.to && later.fits()).then_some(first)
}

fn refuse_size_among_vertices(list: &EdgeList, line: &str, is_tree: bool) -> Result<()> {
    let size = size_as_first_edge(list, is_tree).filter(|_| !list.source.plain().contains('-'));
    let Some(Edge { from, to }) = size else { return Ok(()) };
    let cause = format!(
        "`{from} {to}` is ambiguous: write `{from}-{to}` if it is an edge. If it is the size of the \
         graph, remove the lines that hold one number"
    );
    Err(list.source.error(line, cause))
}

impl Later<'_> {
    fn ends(&self) -> impl Iterator<Item = i64> {
        self.edges.iter().flat_map(|edge| [edge.from, edge.to])
    }

    fn has(&self, vertex: i64) -> bool {
        self.ends().any(|end| end == vertex)
    }

    fn fits(&self) -> bool {
        self.ends().all(|end| end <= self.vertices)
    }

    /// Counted from 0 or from 1, the vertices can't include both 0 and their number.
    fn has_one_too_many(&self) -> bool {
        self.has(0) && self.has(self.vertices)
    }

    fn spans_a_tree(&self) -> bool {
        self.edges.len() as i64 == self.vertices - 1
    }

    /// Whether the vertices are 1 to n - 1, so that an edge to n would just complete them.
    fn lacks_only_the_last(&self) -> bool {
        let mut ends: Vec<i64> = self.ends().collect();
        ends.sort_unstable();
        ends.dedup();
        ends.into_iter().eq(1..self.vertices)
    }

    /// Whether there are none, or they go on down as those after `3 2` do in `3 2`, `2 1`, `1 0`.
    fn runs_downwards(&self) -> bool {
        self.edges.iter().all(|edge| edge.from > edge.to)
            && self.edges.is_sorted_by(|above, below| above.from >= below.from)
    }

    /// `line` has the number of vertices and the true number of these edges, if it is no edge itself.
    fn after_both_counts(&self, line: &str, direction: Direction) -> Reading {
        let count = self.edges.len() as i64;
        let is_same_edge = |edge: &Edge| {
            [edge.from, edge.to] == [self.vertices, count]
                || direction == Direction::BothWays
                    && [edge.to, edge.from] == [self.vertices, count]
        };
        let is_unlike_an_edge = || count > self.vertices || self.edges.iter().any(is_same_edge);
        // Contests write no commas.
        let is_from_spreadsheet = line.contains([',', ';']);
        if !self.fits() || self.is_tree && !self.spans_a_tree() {
            Reading::PartOfGraph
        } else if self.has_one_too_many() {
            if self.is_tree { Reading::PartOfGraph } else { Reading::InDoubt }
        } else if is_unlike_an_edge() {
            Reading::Size
        } else if self.runs_downwards() && !(self.is_tree && self.has(self.vertices)) {
            Reading::InDoubt
        } else if self.is_tree {
            Reading::Size
        } else if is_from_spreadsheet || self.lacks_only_the_last() {
            Reading::InDoubt
        } else {
            Reading::Size
        }
    }

    /// The first line has one number. A vertex that is on an edge needs no line of its own.
    fn after_one_count(&self) -> Reading {
        let could_count_edges = self.edges.len() as i64 == self.vertices;
        let could_count_vertices = self.fits() && !self.has_one_too_many();
        if self.edges.is_empty() {
            Reading::PartOfGraph
        } else if could_count_vertices && (self.has(self.vertices) || self.is_tree) {
            Reading::Size
        } else if self.has(self.vertices) {
            Reading::PartOfGraph
        } else if self.lacks_only_the_last() && !could_count_edges {
            // Both readings give the same graph.
            Reading::Size
        } else if could_count_vertices || could_count_edges {
            Reading::InDoubt
        } else {
            Reading::PartOfGraph
        }
    }
}
