//! Graphs: by name, in graph6, or as a list of edges.

use super::source::Source;
use super::{Reader, edges};
use crate::language::graph::{Direction, Edge, Family, Graph, MOST_EDGES, TOO_LARGE};
use crate::language::{Value, number};
use crate::runtime::{Error, Result};

const FAMILIES: &str = "path:5, cycle:5, grid:3x4, complete:5 and petersen:7,2";

/// In graph6, a character holds six bits, plus this.
const GRAPH6_ZERO: u8 = 63;

pub(super) fn read(reader: &mut Reader, direction: Direction, word: &str) -> Result<Value> {
    let source = reader.source(word)?;
    let text = source.plain().trim();
    let graph = if let Some(family) = family(text).transpose()? {
        let mut room = reader.budget.lease();
        let edges = family.edge_count().map_err(Error::input)?;
        room.cover(edges as u64 * Graph::BYTES_PER_EDGE, || format!("a graph of {edges} edges"))?;
        family.graph(direction).map_err(Error::input)?
    } else if let Some(code) = text.lines().next().and_then(Graph6::parse) {
        code.graph(reader, &source, direction)?
    } else {
        edges::read(reader, &source, direction)?
    };
    let bytes = (graph.size() + graph.vertices().len()) * size_of::<i64>();
    reader.held.add(bytes as u64, || "the graph".into())?;
    Ok(graph.into())
}

/// Reads `name:sizes`, or gives `None` for anything else.
fn family(text: &str) -> Option<Result<Family>> {
    let (name, sizes) = text.split_once(':').filter(|_| text.len() < 100)?;
    if name.is_empty() || !name.chars().all(char::is_alphabetic) || sizes.contains('\n') {
        return None;
    }
    let sizes: Result<Vec<i64>, String> = match name.eq_ignore_ascii_case("grid") {
        true => sizes.split(['x', 'X', '*', ',']).map(|size| number::parse(size.trim())).collect(),
        false => sizes.split(',').map(|size| number::parse(size.trim())).collect(),
    };
    Some(match (name.to_lowercase().as_str(), sizes.as_deref()) {
        ("path", Ok(&[n])) => Ok(Family::Path(n)),
        ("cycle", Ok(&[n])) => Ok(Family::Cycle(n)),
        ("complete", Ok(&[n])) => Ok(Family::Complete(n)),
        ("grid", Ok(&[rows, columns])) => Ok(Family::Grid { rows, columns }),
        ("petersen", Ok(&[n, step])) => Ok(Family::Petersen { n, step }),
        _ => Err(Error::input(format!("`{text}` is no named graph; those are like {FAMILIES}"))),
    })
}

/// A graph in McKay's format: its order, then the upper triangle of its matrix, column by column.
struct Graph6<'a> {
    order: u64,
    triangle: &'a [u8],
}

impl<'a> Graph6<'a> {
    /// `None` unless the line is exactly one graph. No list of edges is, since digits can't occur.
    fn parse(line: &'a str) -> Option<Self> {
        let bytes = line.trim().trim_start_matches(">>graph6<<").as_bytes();
        if !bytes.iter().all(|byte| (GRAPH6_ZERO..=b'~').contains(byte)) {
            return None;
        }
        let (order, triangle) = match bytes {
            [b'~', b'~', rest @ ..] => rest.split_at_checked(6)?,
            [b'~', rest @ ..] => rest.split_at_checked(3)?,
            _ => bytes.split_at_checked(1)?,
        };
        let order = order.iter().fold(0, |order, byte| order << 6 | u64::from(byte - GRAPH6_ZERO));
        let pairs = u128::from(order) * u128::from(order.saturating_sub(1)) / 2;
        (pairs.div_ceil(6) == triangle.len() as u128).then_some(Self { order, triangle })
    }

    fn graph(&self, reader: &Reader, source: &Source, direction: Direction) -> Result<Graph> {
        let mut lines = source.plain().lines().filter(|line| !line.trim().is_empty());
        if let Some(second) = lines.nth(1) {
            return Err(
                source.error(second, "a graph6 file must hold one graph, but this is a second")
            );
        } else if direction == Direction::OneWay {
            return Err(Error::input("graph6 has no directions, so it can't give a digraph"));
        }
        let sextets = self.triangle.iter().map(|byte| byte - GRAPH6_ZERO);
        let count: usize = sextets.clone().map(|sextet| sextet.count_ones() as usize).sum();
        if count > MOST_EDGES {
            return Err(Error::input(TOO_LARGE));
        }
        let mut room = reader.budget.lease();
        room.cover((count as u64 + self.order) * Graph::BYTES_PER_EDGE, || {
            format!("a graph of {count} edges")
        })?;
        let bits = sextets.flat_map(|sextet| (0..6).rev().map(move |bit| sextet >> bit & 1 == 1));
        let vertices = 0..self.order as i64;
        let pairs = vertices.clone().flat_map(|to| (0..to).map(move |from| Edge { from, to }));
        let edges: Vec<Edge> =
            pairs.zip(bits).filter_map(|(edge, is_set)| is_set.then_some(edge)).collect();
        Graph::new(direction, &edges, vertices.collect()).map_err(Error::input)
    }
}
