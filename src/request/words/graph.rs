//! Graphs: by name, in graph6 and its kin, in DIMACS, or as a list of edges.

use super::edge_list::EdgeList;
use super::graph6::Code;
use super::source::Source;
use super::word::GraphItem;
use super::{Reader, dimacs, sheet};
use caniwin_core::runtime::{Error, Result};
use caniwin_lang::graph::{Edge, Family, Graph};
use caniwin_lang::{Declaration, Value, number};

const FAMILIES: &str = "path:5, cycle:5, grid:3x4, complete:5 and petersen:7,2";

pub(super) fn read(reader: &mut Reader, declaration: &Declaration, word: &str) -> Result<Value> {
    let source = reader.source(word)?;
    let text = sheet::unfenced(source.plain()).trim();
    let direction = declaration.direction();
    let graph = if let Some(family) = family(text).transpose()? {
        let mut room = reader.budget.lease();
        let edges = family.edge_count().map_err(Error::input)?;
        room.cover(edges as u64 * Graph::BYTES_PER_EDGE, || format!("a graph of {edges} edges"))?;
        family.graph(direction).map_err(Error::input)?
    } else {
        let mut list = EdgeList::new(&reader.budget, &source, direction);
        match Code::of(text) {
            Some(code) => code.read(&mut list, text)?,
            None if dimacs::is_dimacs(text) => dimacs::read(&mut list, text)?,
            None => list.read(declaration)?,
        }
        list.into_graph()?
    };
    held(reader, graph)
}

pub(super) fn of(
    reader: &mut Reader,
    declaration: &Declaration,
    items: &[GraphItem],
) -> Result<Value> {
    let source = Source::of_word("");
    let mut list = EdgeList::new(&reader.budget, &source, declaration.direction());
    for &item in items {
        match item {
            GraphItem::Edge(from, to) => list.add(Edge { from, to }, "")?,
            GraphItem::Vertex(vertex) => list.add_vertices(vertex, 1, "")?,
        }
    }
    held(reader, list.into_graph()?)
}

fn held(reader: &mut Reader, graph: Graph) -> Result<Value> {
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
    let marks = if name.eq_ignore_ascii_case("grid") { "xX*," } else { "," };
    let sizes = sizes.split(|mark| marks.contains(mark));
    let sizes: Result<Vec<i64>, String> = sizes.map(|size| number::parse(size.trim())).collect();
    Some(match (name.to_lowercase().as_str(), sizes.as_deref()) {
        ("path", Ok(&[n])) => Ok(Family::Path(n)),
        ("cycle", Ok(&[n])) => Ok(Family::Cycle(n)),
        ("complete", Ok(&[n])) => Ok(Family::Complete(n)),
        ("grid", Ok(&[rows, columns])) => Ok(Family::Grid { rows, columns }),
        ("petersen", Ok(&[n, step])) => Ok(Family::Petersen { n, step }),
        _ => Err(Error::input(format!("`{text}` is no named graph; those are like {FAMILIES}"))),
    })
}
