//! `reachable` and `components`, over a graph, a list of edges or a board.
//!
//! The last argument, WITHIN, may be left out. A board is searched as the graph of its cells.

use super::boards::{self, OFF_THE_BOARD, pair};
use super::{NO_SET_HOLDS_IT, graphs};
use crate::language::Value;
use crate::language::arithmetic::Computed;
use crate::language::graph::{Direction, Edge, Graph, VertexList};

/// Authors differ on whether such a start counts, so neither meaning is guessed.
const START_NOT_WITHIN: &str = "one of the starts is not in the last argument, WITHIN: \
    leave it out of the starts, or add it to WITHIN if paths may begin there";

/// Where paths begin.
enum Starts {
    /// It need not be within.
    One(i64),
    Several(Vec<i64>),
}

impl Starts {
    fn of_vertices(value: &Value) -> Self {
        match value {
            Value::Int(vertex) => Self::One(*vertex),
            set if set.is_set() => Self::Several(set.members().collect()),
            list => Self::Several(numbers(list)),
        }
    }

    fn as_slice(&self) -> &[i64] {
        match self {
            Self::One(vertex) => std::slice::from_ref(vertex),
            Self::Several(vertices) => vertices,
        }
    }

    fn reach(&self, graph: &Graph, mut within: Option<Vec<i64>>) -> Computed<Vec<i64>> {
        if let (Self::Several(starts), Some(within)) = (self, &mut within) {
            within.sort_unstable();
            if starts.iter().any(|start| within.binary_search(start).is_err()) {
                return Err(START_NOT_WITHIN);
            }
        }
        graph.reachable(self.as_slice(), within.as_deref())
    }
}

fn numbers(list: &Value) -> Vec<i64> {
    list.items().iter().map(Value::int).collect()
}

fn as_sets(pieces: Vec<Vec<i64>>) -> Computed<Value> {
    pieces.into_iter().map(|piece| Value::set_of(piece).ok_or(NO_SET_HOLDS_IT)).collect()
}

pub(super) fn reachable(of: &[Value]) -> Computed<VertexList> {
    Starts::of_vertices(&of[1]).reach(of[0].graph(), of.get(2).map(numbers)).map(VertexList::Listed)
}

pub(super) fn components(of: &[Value]) -> Computed<Value> {
    as_sets(of[0].graph().components(of.get(1).map(numbers).as_deref())?)
}

pub(super) fn reachable_by_edges(of: &[Value]) -> Computed<VertexList> {
    let (starts, within) = (Starts::of_vertices(&of[1]), of.get(2).map(numbers));
    let named = [starts.as_slice(), within.as_deref().unwrap_or_default()].concat();
    let graph = graphs::of_pairs(&of[0], Direction::BothWays, named)?;
    starts.reach(&graph, within).map(VertexList::Listed)
}

pub(super) fn components_by_edges(of: &[Value]) -> Computed<Value> {
    let within = of.get(1).map(numbers);
    let graph = graphs::of_pairs(&of[0], Direction::BothWays, within.clone().unwrap_or_default())?;
    as_sets(graph.components(within.as_deref())?)
}

/// Gives each cell of a board a number, rising row by row.
struct Numbering<'a> {
    board: &'a Value,
    width: i64,
}

impl<'a> Numbering<'a> {
    fn new(board: &'a Value) -> Self {
        let widest = board.items().iter().map(|row| row.items().len()).max();
        Self { board, width: widest.unwrap_or(0) as i64 }
    }

    fn number(&self, [row, column]: [i64; 2]) -> i64 {
        row * self.width + column
    }

    fn of_pair(&self, pair: &Value) -> Computed {
        match pair.items() {
            [row, column] if boards::is_inside(self.board, [row.int(), column.int()]) => {
                Ok(self.number([row.int(), column.int()]))
            }
            [_, _] => Err(OFF_THE_BOARD),
            _ => Err("a cell is a pair of a row and a column"),
        }
    }

    fn of_pairs(&self, pairs: &Value) -> Computed<Vec<i64>> {
        pairs.items().iter().map(|pair| self.of_pair(pair)).collect()
    }

    fn pairs(&self, numbers: Vec<i64>) -> Value {
        numbers.into_iter().map(|cell| pair([cell / self.width, cell % self.width])).collect()
    }

    fn graph(&self) -> Computed<Graph> {
        let mut edges = Vec::new();
        for cell in boards::cells_of(self.board) {
            let later = boards::cells_around(self.board, cell).filter(|&other| other > cell);
            edges.extend(later.map(|to| Edge { from: self.number(cell), to: self.number(to) }));
        }
        let cells = boards::cells_of(self.board).map(|cell| self.number(cell));
        Graph::new(Direction::BothWays, &edges, cells.collect())
    }
}

pub(super) fn reachable_cells(of: &[Value]) -> Computed<Value> {
    let numbering = Numbering::new(&of[0]);
    let starts = match of[1].items() {
        [Value::Int(_), ..] => Starts::One(numbering.of_pair(&of[1])?),
        _ => Starts::Several(numbering.of_pairs(&of[1])?),
    };
    let within = numbering.of_pairs(&of[2])?;
    Ok(numbering.pairs(starts.reach(&numbering.graph()?, Some(within))?))
}

pub(super) fn components_of_cells(of: &[Value]) -> Computed<Value> {
    let numbering = Numbering::new(&of[0]);
    let pieces = numbering.graph()?.components(Some(&numbering.of_pairs(&of[1])?))?;
    Ok(pieces.into_iter().map(|piece| numbering.pairs(piece)).collect())
}
