//! The functions of graphs, and those that make one.

use super::boards::pair;
use crate::Fault;
use crate::arithmetic::Computed;
use crate::graph::{Direction, Edge, Family, Graph, VertexList};
use crate::{Extent, Interval, Value};

pub(super) fn vertices(of: &[Value]) -> Computed<VertexList> {
    Ok(VertexList::All(of[0].graph().clone()))
}

pub(super) fn neighbours(of: &[Value]) -> Computed<VertexList> {
    let place = of[0].graph().place_of(of[1].int()).ok_or(Fault::NoSuchVertex)?;
    Ok(VertexList::Around(of[0].graph().clone(), place))
}

pub(super) fn edges(of: &[Value]) -> Computed<Value> {
    Ok(of[0].graph().edges().map(pair).collect())
}

pub(super) fn has_edge(of: &[Value]) -> Computed<Value> {
    Ok(of[0].graph().has_edge(Edge { from: of[1].int(), to: of[2].int() }).into())
}

pub(super) fn distance(of: &[Value]) -> Computed<Value> {
    of[0].graph().distance(of[1].int(), of[2].int()).map(Value::Int)
}

pub(super) fn named(family: Family) -> Computed<Value> {
    family.graph(Direction::BothWays).map(Value::from)
}

pub(super) fn degree(of: &[Value]) -> Computed<Value> {
    let (graph, vertex) = (of[0].graph(), of[1].int());
    let place = graph.place_of(vertex).ok_or(Fault::NoSuchVertex)?;
    Ok((graph.neighbours_at(place).len() as i64).into())
}

pub(super) fn without_edges(of: &[Value]) -> Computed<Value> {
    let graph = of[0].graph();
    let gone = of_pairs(&of[1], graph.direction(), Vec::new())?;
    let edges = graph.edges().map(|[from, to]| Edge { from, to });
    graph.with_only(&Vec::from_iter(edges.filter(|&edge| !gone.has_edge(edge)))).map(Value::from)
}

pub(super) fn with_edges(of: &[Value]) -> Computed<Value> {
    let (graph, mut edges) = (of[0].graph(), as_edges(&of[1])?);
    edges.extend(graph.edges().map(|[from, to]| Edge { from, to }));
    graph.with_only(&edges).map(Value::from)
}

/// The graph of a list of pairs or of rows, with `more` vertices.
pub(crate) fn of_pairs(pairs: &Value, direction: Direction, more: Vec<i64>) -> Computed<Graph> {
    Graph::new(direction, &as_edges(pairs)?, more)
}

fn as_edges(pairs: &Value) -> Computed<Vec<Edge>> {
    let edge = |pair: &Value| match pair {
        Value::List(ends) if let [Value::Int(from), Value::Int(to)] = ends[..] => {
            Ok(Edge { from, to })
        }
        _ => Err(Fault::NotAnEdge),
    };
    pairs.items().iter().map(edge).collect()
}

// Sizes.

pub(super) fn size(of: &[Value]) -> u128 {
    of[0].graph().size() as u128
}

pub(super) fn size_of_named(family: Family) -> u128 {
    family.edge_count().unwrap_or(0) as u128
}

// Bounds.

pub(super) fn some_vertices(of: &[Extent]) -> Extent {
    Extent::list(of[0].items, Interval::new(0, of[0].len.high))
}

pub(super) fn neighbour_bounds(of: &[Extent]) -> Extent {
    Extent::list(of[0].items, Interval::new(0, of[0].inner.high.max(0)))
}

pub(super) fn edge_bounds(of: &[Extent]) -> Extent {
    let most = of[0].len.high.saturating_mul(of[0].inner.high.max(0));
    Extent { items: of[0].items, len: Interval::new(0, most), inner: Interval::point(2) }
}

/// Whether an argument after the graph may be none of its vertices.
pub(super) fn may_be_no_vertex(of: &[Extent]) -> bool {
    let has_no_gaps = of[0].len.low >= 0 && of[0].items.count() == of[0].len.low as u128;
    !(has_no_gaps && of[1..].iter().all(|vertex| of[0].items.covers(vertex.items)))
}
