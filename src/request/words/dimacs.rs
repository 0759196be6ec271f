//! Graphs in the DIMACS format, whose vertices are numbered from 1.

use super::cells::{self, Delimiter};
use super::edge_list::EdgeList;
use super::sheet;
use super::source::excerpt;
use caniwin_core::runtime::Result;
use caniwin_lang::graph::Edge;

const ONE_PROBLEM_LINE: &str = "a DIMACS file starts with one `p edge VERTICES EDGES`";

/// The `p` line.
#[derive(Clone, Copy)]
struct Problem<'a> {
    line: &'a str,
    vertices: i64,
    edges: usize,
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    let is_comment = |line: &str| line.split_whitespace().next() == Some("c");
    let lines = text.lines().filter_map(sheet::uncommented);
    lines.filter(move |line| !cells::is_blank(line) && !is_comment(line))
}

pub(super) fn is_dimacs(text: &str) -> bool {
    let Some(first) = lines(text).next() else { return false };
    let mut words = cells::filled(first, Delimiter::Typed);
    let is_keyed = matches!(words.next(), Some("p" | "e" | "a"));
    let opens_with_comment = text.starts_with("c ") && cells::starts_as_number(first);
    is_keyed && words.last().is_some_and(cells::starts_as_number) || opens_with_comment
}

pub(super) fn read(list: &mut EdgeList, text: &str) -> Result<()> {
    let source = list.source;
    let mut problem: Option<Problem> = None;
    for line in lines(text) {
        let mut words = cells::filled(line, Delimiter::Typed);
        let ends = match [(); 5].map(|()| words.next()) {
            [Some("p"), Some(kind), Some(vertices), Some(edges), None] if kind != "cnf" => {
                let is_first = problem.is_none() && list.edges.is_empty();
                let (Ok(vertices @ 0..), Ok(edges), true) =
                    (vertices.parse(), edges.parse(), is_first)
                else {
                    return Err(source.error(line, ONE_PROBLEM_LINE));
                };
                list.add_vertices(1, vertices as u64, line)?;
                problem = Some(Problem { line, vertices, edges });
                continue;
            }
            [Some("p"), ..] => return Err(source.error(line, ONE_PROBLEM_LINE)),
            // Weights of vertices, their places in a drawing and how it was made leave the graph as it is.
            [Some("n" | "d" | "v" | "x"), ..] => continue,
            // So do the lengths and capacities after the ends of an edge.
            [Some("e" | "a"), Some(from), Some(to), ..] | [Some(from), Some(to), None, ..] => {
                [from, to]
            }
            _ => {
                let cause =
                    format!("`{}` is no line of a DIMACS graph, such as `e 1 2`", excerpt(line));
                return Err(source.error(line, cause));
            }
        };
        let edge = list.edge(ends, line)?;
        if let Some(Problem { vertices, .. }) = problem
            && (edge.from.min(edge.to) < 1 || edge.from.max(edge.to) > vertices)
        {
            let advice = format!("the DIMACS `p` line gives the vertices 1..{vertices}");
            return Err(list.bad_edge(line, &advice));
        }
        list.add(edge, line)?;
    }
    problem.map_or(Ok(()), |problem| check_count(list, problem))
}

/// Some programs list each edge from both ends, and count it once.
fn check_count(list: &EdgeList, Problem { line, edges, .. }: Problem) -> Result<()> {
    let found = list.edges.len();
    if edges == found || edges.checked_mul(2) == Some(found) && is_mirrored(&list.edges) {
        return Ok(());
    }
    let cause = format!(
        "this DIMACS line promises {edges} edges, but there are {found}: correct it, unless the \
         file is cut short"
    );
    Err(list.source.error(line, cause))
}

fn is_mirrored(edges: &[Edge]) -> bool {
    let mut forwards: Vec<[i64; 2]> = edges.iter().map(|edge| [edge.from, edge.to]).collect();
    forwards.sort_unstable();
    edges.iter().all(|edge| forwards.binary_search(&[edge.to, edge.from]).is_ok())
}
