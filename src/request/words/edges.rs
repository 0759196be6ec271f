//! Lists of edges: `1-2,2-3`, pairs in brackets, an edge a line, or DIMACS.

use super::source::Source;
use super::{Reader, Tally, cells};
use crate::language::graph::{Direction, Edge, Graph, MOST_EDGES, TOO_LARGE};
use crate::language::number;
use crate::runtime::{Error, Result, Ticker, Warning, Work};

const FORMS: &str =
    "write a graph as 1-2,2-3, [[1,2],[2,3]], a name such as path:5, or @FILE with an edge a line";
const LINKS: [char; 5] = ['-', '>', '–', '—', '→'];
const TWO_NUMBERS: &str = "its ends must be two numbers from 0 up";
const WORK_PER_EDGE: Work = 100;

pub(super) fn read(reader: &mut Reader, source: &Source, direction: Direction) -> Result<Graph> {
    let room = Tally::new(&reader.budget);
    let (edges, lone) = (Vec::new(), Vec::new());
    let ticker = Ticker::default();
    let mut list = EdgeList { reader, source, direction, edges, lone, header: None, room, ticker };
    let text = source.plain().trim();
    match text.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')) {
        Some(inner) if inner.trim_start().starts_with(['[', '(']) => list.read_pairs(inner)?,
        Some(inner) if inner.trim().is_empty() => {}
        Some(inner) if !inner.contains(LINKS) && !inner.contains('[') => {
            list.warn(text, "these are read as vertices with no edge; an edge is written [[1,2]]");
            list.read_vertices(inner)?
        }
        Some(inner) if !inner.contains('[') => list.read_lines(inner)?,
        _ if text.starts_with(['[', '(']) => list.read_pairs(text)?,
        _ if text.parse::<u64>().is_ok_and(|number| number > 1) => {
            list.warn(
                text,
                format!("this is one vertex called {text}; a path is written path:{text}"),
            );
            list.read_vertices(text)?
        }
        _ => list.read_lines(text)?,
    }
    list.finish()
}

/// The `p` line of a DIMACS file, whose vertices are numbered from 1.
#[derive(Clone, Copy)]
struct Header<'a> {
    line: &'a str,
    vertices: i64,
    edges: i64,
}

struct EdgeList<'a, 'r> {
    reader: &'a mut Reader<'r>,
    source: &'a Source<'a>,
    direction: Direction,
    edges: Vec<Edge>,
    /// Vertices that are named by themselves.
    lone: Vec<i64>,
    header: Option<Header<'a>>,
    room: Tally,
    ticker: Ticker,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    cells::cells(text).map(|cell| cell.text.trim())
}

fn excerpt(text: &str) -> String {
    text.trim()
        .chars()
        .take(40)
        .map(|character| if character == '\n' { ' ' } else { character })
        .collect()
}

impl<'a> EdgeList<'a, '_> {
    fn warn(&mut self, part: &str, cause: impl Into<String>) {
        self.reader.warnings.push(self.source.warning(part, cause));
    }

    fn bad_edge(&self, part: &str, advice: &str) -> Error {
        self.source.error(part, format!("`{}` is no edge: {advice}", excerpt(part)))
    }

    /// `edge` is the text that `word` is in.
    fn vertex(&self, word: &str, edge: &str) -> Result<i64> {
        let vertex =
            word.parse().or_else(|_| number::parse(word)).ok().filter(|&vertex| vertex >= 0);
        match (vertex, self.header) {
            (Some(vertex), Some(Header { vertices, .. })) if !(1..=vertices).contains(&vertex) => {
                Err(self.bad_edge(edge, &format!("the `p` line gives the vertices 1..{vertices}")))
            }
            (Some(vertex), _) => Ok(vertex),
            (None, _) if self.source.is_file() || edge.contains(char::is_numeric) => {
                Err(self.bad_edge(edge, TWO_NUMBERS))
            }
            (None, _) => Err(self.bad_edge(edge, &format!("vertices are numbers, so {FORMS}"))),
        }
    }

    fn make_room(&mut self, part: &str, count: u64) -> Result<()> {
        if self.edges.len() as u64 + count > MOST_EDGES as u64 {
            return Err(self.source.error(part, TOO_LARGE));
        }
        self.ticker.tick(WORK_PER_EDGE, &self.reader.budget)?;
        self.room.add(count * Graph::BYTES_PER_EDGE, || "reading the graph".into())
    }

    fn add_edge(&mut self, [from, to]: [&str; 2], text: &str) -> Result<()> {
        let edge = Edge { from: self.vertex(from, text)?, to: self.vertex(to, text)? };
        self.make_room(text, 1)?;
        self.edges.push(edge);
        Ok(())
    }

    fn read_vertices(&mut self, text: &str) -> Result<()> {
        for word in words(text) {
            let vertex = self.vertex(word, word)?;
            self.make_room(word, 1)?;
            self.lone.push(vertex);
        }
        Ok(())
    }

    /// Reads `[1,2],[2,3],7`.
    fn read_pairs(&mut self, mut text: &str) -> Result<()> {
        while let Some(open) = text.find(['[', '(']) {
            self.read_vertices(&text[..open])?;
            let unclosed = || self.bad_edge(&text[open..], "its bracket is never closed");
            let close = open + text[open..].find([']', ')']).ok_or_else(unclosed)?;
            let (pair, mut ends) = (&text[open..=close], words(&text[open + 1..close]));
            let (Some(from), Some(to), None) = (ends.next(), ends.next(), ends.next()) else {
                return Err(self.bad_edge(pair, "each must be a pair of vertices"));
            };
            self.add_edge([from, to], pair)?;
            text = &text[close + 1..];
        }
        self.read_vertices(text)
    }

    fn read_lines(&mut self, text: &'a str) -> Result<()> {
        // In a file, a spreadsheet may have put a semicolon between the two ends.
        let line_ends: &[char] = if self.source.is_file() { &['\n'] } else { &['\n', ';'] };
        let mut lines = text.split(line_ends).filter_map(content).peekable();
        let is_heading = |line: &&str| self.source.is_file() && !line.contains(char::is_numeric);
        if let Some(heading) = lines.next_if(is_heading) {
            if lines.peek().is_none() {
                return Err(self.bad_edge(heading, TWO_NUMBERS));
            }
            self.warn(heading, "this line has no number, so it is skipped as a heading");
        }
        let first = lines.peek().copied();
        lines.try_for_each(|line| self.read_line(line))?;
        self.reader.warnings.extend(first.and_then(|line| self.doubt_counts(line)));
        Ok(())
    }

    fn read_line(&mut self, line: &'a str) -> Result<()> {
        let mut all = words(line);
        match [(); 5].map(|()| all.next()) {
            [Some("p"), Some(_), Some(vertices), Some(edges), None] => {
                self.read_header(line, vertices, edges)
            }
            [Some("e" | "a"), Some(from), Some(to), None, _] => self.add_edge([from, to], line),
            _ if line.contains(LINKS) => self.read_links(line),
            [Some(_), None, ..] => {
                if self.source.is_file() && line.contains([',', ';']) && self.lone.is_empty() {
                    self.warn(
                        line,
                        "one end of this edge is empty, so the other is read as a vertex by itself",
                    );
                }
                self.read_vertices(line)
            }
            // The braces are what NetworkX writes for an edge with no attribute.
            [Some(from), Some(to), None | Some("{}"), None, _] => self.add_edge([from, to], line),
            _ if self.source.is_file() => {
                Err(self.bad_edge(line, "a line holds two vertices, and no weight"))
            }
            _ => Err(self.bad_edge(line, FORMS)),
        }
    }

    fn read_header(&mut self, line: &'a str, vertices: &str, edges: &str) -> Result<()> {
        let is_first = self.header.is_none() && self.edges.is_empty() && self.lone.is_empty();
        let (Ok(vertices @ 0..), Ok(edges), true) = (vertices.parse(), edges.parse(), is_first)
        else {
            return Err(self
                .source
                .error(line, "a DIMACS file starts with one `p edge VERTICES EDGES`"));
        };
        self.make_room(line, vertices as u64)?;
        self.lone.extend(1..=vertices);
        self.header = Some(Header { line, vertices, edges });
        Ok(())
    }

    /// Reads `1-2, 2 -> 3 3-4-5, 7`.
    fn read_links(&mut self, line: &str) -> Result<()> {
        for piece in line.split([',', ';']).map(|piece| piece.trim().trim_matches('"')) {
            if piece.contains(['>', '→']) && self.direction == Direction::BothWays {
                return Err(self.bad_edge(piece, "only a `digraph` has arrows"));
            }
            let between: Vec<&str> = piece.split(LINKS).collect();
            match between[..] {
                [_] if words(piece).nth(1).is_some() => {
                    return Err(self.bad_edge(piece, "join its ends with `-`"));
                }
                [_] => self.read_vertices(piece)?,
                _ => self.read_chain(piece, &between)?,
            }
        }
        Ok(())
    }

    /// `between` has what stands around and between the links of `piece`.
    fn read_chain(&mut self, piece: &str, between: &[&str]) -> Result<()> {
        let last = between.len() - 1;
        let mut from = None;
        for (index, text) in between.iter().enumerate() {
            let is_outer = index == 0 || index == last;
            let mut ends = text.split_whitespace();
            // A space parts two edges, as in `1-2 2-3`.
            let (arrival, departure) = match [ends.next(), ends.next(), ends.next()] {
                [None, ..] if text.is_empty() && !is_outer => continue,
                [Some(only), None, _] => (only, only),
                [Some(arrival), Some(departure), None] if !is_outer => (arrival, departure),
                _ => return Err(self.bad_edge(piece, TWO_NUMBERS)),
            };
            if let Some(from) = from.replace(departure) {
                self.add_edge([from, arrival], piece)?;
            }
        }
        Ok(())
    }

    /// Contests open with the number of vertices, and perhaps that of the edges.
    fn doubt_counts(&self, line: &str) -> Option<Warning> {
        let counts: Vec<usize> =
            words(line).take(3).map(|word| word.parse().ok()).collect::<Option<_>>()?;
        let later = self.edges.get(counts.len().checked_sub(1)?..)?;
        let is_in_range = |edge: &Edge| edge.from.max(edge.to) <= counts[0] as i64;
        let read_as = match counts[..] {
            _ if later.is_empty() || !later.iter().all(is_in_range) => return None,
            [_, edges] if edges == later.len() => "an edge",
            [vertices]
                if !later.iter().any(|edge| [edge.from, edge.to].contains(&(vertices as i64))) =>
            {
                "a vertex"
            }
            _ => return None,
        };
        let cause = format!(
            "the first line looks like the size of the graph, but is read as {read_as}; if it is the size, remove it"
        );
        self.source.is_file().then(|| self.source.warning(line, cause))
    }

    fn finish(mut self) -> Result<Graph> {
        let found = self.edges.len() as i64;
        // Some programs list each edge from both ends, and count it once.
        if let Some(Header { line, edges, .. }) = self.header
            && edges != found
            && edges.checked_mul(2) != Some(found)
        {
            self.warn(line, format!("this line promises {edges} edges, but there are {found}"));
        }
        if found == 0 && self.header.is_none() && self.source.is_file() {
            self.warn(self.source.plain().trim(), "there is no edge in it");
        }
        Graph::new(self.direction, &self.edges, self.lone).map_err(Error::input)
    }
}

/// A line without its comment, unless nothing is left.
fn content(line: &str) -> Option<&str> {
    // A spreadsheet's marks for a failed cell start like a comment.
    let is_failed_cell = ["#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#NUM!"]
        .iter()
        .any(|mark| line.contains(mark));
    let line = if is_failed_cell { line } else { line.split('#').next()? }.trim();
    let is_comment = line.starts_with('%')
        || line.starts_with("//")
        || line.split_whitespace().next() == Some("c");
    (!is_comment && words(line).next().is_some()).then_some(line)
}
