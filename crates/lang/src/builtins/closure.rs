//! `reachable` and `components`, over a graph, a list of edges or a board.
//!
//! Except on a board, the last argument, WITHIN, may be left out.

use super::boards::{self, Steps, pair};
use super::graphs;
use crate::Fault;
use crate::Value;
use crate::arithmetic::Computed;
use crate::graph::{Direction, Graph, VertexList};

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
                return Err(Fault::StartNotWithin);
            }
        }
        graph.reachable(self.as_slice(), within.as_deref())
    }
}

fn numbers(list: &Value) -> Vec<i64> {
    list.items().iter().map(Value::int).collect()
}

fn as_sets(pieces: Vec<Vec<i64>>) -> Computed<Value> {
    pieces.into_iter().map(Value::set_of).collect()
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

/// The cells of a board that a search may still enter.
struct OpenCells<'a> {
    board: &'a Value,
    steps: Steps,
    /// Where each row begins in `is_open`.
    row_starts: Vec<usize>,
    is_open: Vec<bool>,
}

impl<'a> OpenCells<'a> {
    fn new(board: &'a Value, within: &Value, touching: Option<&Value>) -> Computed<Self> {
        let steps = boards::steps(touching.map(Value::int))?;
        let (mut row_starts, mut count) = (Vec::new(), 0);
        for row in board.items() {
            row_starts.push(count);
            count += row.items().len();
        }
        let mut open = Self { board, steps, row_starts, is_open: vec![false; count] };
        for pair in within.items() {
            *open.mark(open.cell(pair)?) = true;
        }
        Ok(open)
    }

    fn cell(&self, pair: &Value) -> Computed<[i64; 2]> {
        let [row, column] = pair.items() else { return Err(Fault::NotACell) };
        let cell = [row.int(), column.int()];
        if boards::is_inside(self.board, cell) { Ok(cell) } else { Err(Fault::OffTheBoard) }
    }

    fn mark(&mut self, [row, column]: [i64; 2]) -> &mut bool {
        &mut self.is_open[self.row_starts[row as usize] + column as usize]
    }

    /// Closes the starts and all that they lead to, and lists those cells row by row.
    fn flood(&mut self, mut reached: Vec<[i64; 2]>) -> Value {
        reached.iter().for_each(|&start| *self.mark(start) = false);
        let mut done = 0;
        while let Some(&cell) = reached.get(done) {
            for next in boards::cells_around(self.board, cell, self.steps) {
                reached.extend(std::mem::take(self.mark(next)).then_some(next));
            }
            done += 1;
        }
        reached.sort_unstable();
        reached.dedup();
        reached.into_iter().map(pair).collect()
    }
}

pub(super) fn reachable_cells(of: &[Value]) -> Computed<Value> {
    let mut open = OpenCells::new(&of[0], &of[2], of.get(3))?;
    if let [Value::Int(_), ..] = of[1].items() {
        return Ok(open.flood(vec![open.cell(&of[1])?]));
    }
    let starts: Vec<_> =
        of[1].items().iter().map(|pair| open.cell(pair)).collect::<Computed<_>>()?;
    if starts.iter().all(|&start| *open.mark(start)) {
        Ok(open.flood(starts))
    } else {
        Err(Fault::StartNotWithin)
    }
}

pub(super) fn components_of_cells(of: &[Value]) -> Computed<Value> {
    let mut open = OpenCells::new(&of[0], &of[1], of.get(2))?;
    let group = |cell| (*open.mark(cell)).then(|| open.flood(vec![cell]));
    Ok(boards::cells_of(&of[0]).filter_map(group).collect())
}
