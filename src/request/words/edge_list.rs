//! A graph that is being read, in whichever format.

use super::source::{Source, excerpt};
use super::{Tally, cells, items};
use caniwin_core::runtime::{Budget, Error, Result, Ticker, Work};
use caniwin_lang::Fault;
use caniwin_lang::graph::{Direction, Edge, Graph, MOST_EDGES};

pub(super) const FORMS: &str =
    "write a graph as 1-2,2-3, [[1,2],[2,3]], a name such as path:5, or @FILE with an edge a line";
pub(super) const TWO_NUMBERS: &str = "its ends must be two numbers from 0 up";
const WORK_PER_EDGE: Work = 100;

pub(super) struct EdgeList<'a> {
    pub source: &'a Source<'a>,
    pub direction: Direction,
    pub edges: Vec<Edge>,
    /// Vertices that are named by themselves.
    pub lone: Vec<i64>,
    budget: Budget,
    room: Tally,
    ticker: Ticker,
}

impl<'a> EdgeList<'a> {
    pub fn new(budget: &Budget, source: &'a Source<'a>, direction: Direction) -> Self {
        Self {
            source,
            direction,
            edges: Vec::new(),
            lone: Vec::new(),
            budget: budget.clone(),
            room: Tally::new(budget),
            ticker: Ticker::default(),
        }
    }

    pub fn into_graph(self) -> Result<Graph> {
        Graph::new(self.direction, &self.edges, self.lone).map_err(Error::input)
    }

    pub fn bad_edge(&self, part: &str, advice: &str) -> Error {
        self.source.error(part, format!("`{}` is no edge: {advice}", excerpt(part)))
    }

    /// `edge` is the text that `word` is in.
    pub fn vertex(&self, word: &str, edge: &str) -> Result<i64> {
        let number = word.parse().or_else(|_| match edge.contains([',', ';', '\t']) {
            true => items::number_between_marks(word),
            false => items::number_in(word),
        });
        match number {
            Ok(vertex @ 0..) => Ok(vertex),
            Err(cause) if cells::starts_as_number(word) => Err(self.bad_edge(edge, &cause)),
            _ if self.source.is_file() || edge.contains(char::is_numeric) => {
                Err(self.bad_edge(edge, TWO_NUMBERS))
            }
            _ => Err(self.bad_edge(edge, &format!("vertices are numbers, so {FORMS}"))),
        }
    }

    /// Here and below, `text` is what messages point to.
    pub fn edge(&self, [from, to]: [&str; 2], text: &str) -> Result<Edge> {
        Ok(Edge { from: self.vertex(from, text)?, to: self.vertex(to, text)? })
    }

    pub fn add(&mut self, edge: Edge, text: &str) -> Result<()> {
        self.make_room(self.edges.len(), 1, text)?;
        self.edges.push(edge);
        Ok(())
    }

    pub fn add_vertices(&mut self, first: i64, count: u64, text: &str) -> Result<()> {
        self.make_room(self.lone.len(), count, text)?;
        self.lone.extend((first..=i64::MAX).take(count as usize));
        Ok(())
    }

    fn make_room(&mut self, held: usize, more: u64, text: &str) -> Result<()> {
        if held as u64 + more > MOST_EDGES as u64 {
            return Err(self.source.error(text, Fault::TooManyEdges));
        }
        self.ticker.tick(WORK_PER_EDGE, &self.budget)?;
        self.room.add(more * Graph::BYTES_PER_EDGE, || "reading the graph".into())
    }
}
