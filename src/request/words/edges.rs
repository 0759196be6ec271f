//! Lists of edges: `1-2,2-3`, pairs in brackets, or an edge a line.

use super::cells::{self, Delimiter};
use super::edge_list::{EdgeList, FORMS, TWO_NUMBERS};
use super::sheet::{self, Sheet};
use super::source::{Source, excerpt};
use super::table::Table;
use super::{commas, graph_size};
use caniwin_core::runtime::{Budget, Result};
use caniwin_lang::Declaration;
use caniwin_lang::graph::{Direction, Edge};

const LINKS: [char; 5] = ['-', '>', '–', '—', '→'];
/// What a header may call the columns of the two ends.
const END_NAMES: [&[&str]; 2] =
    [&["from", "source", "src"], &["to", "target", "dst", "dest", "destination"]];

/// Whether `text` opens with an edge such as `0-1`.
pub(super) fn starts_with_link(text: &str) -> bool {
    let first = words(text).next().and_then(|word| word.split_once(LINKS));
    first.is_some_and(|(from, to)| commas::is_digits(from) && cells::starts_as_number(to))
}

/// The edges of `0-1,1-2` as they are written, with any repeats.
pub(super) fn in_order(budget: &Budget, source: &Source, sheet: Sheet) -> Result<Vec<Edge>> {
    let mut list = EdgeList::new(budget, source, Direction::OneWay);
    for line in sheet.rows() {
        list.read_links(line)?;
        if let Some(lone) = list.lone.first() {
            return Err(source.error(line, format!("{lone} is no pair: join two ends with `-`")));
        }
    }
    Ok(list.edges)
}

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    cells::filled(text, Delimiter::Typed)
}

fn is_pajek(line: &str) -> bool {
    line.get(..9).is_some_and(|start| start.eq_ignore_ascii_case("*vertices"))
}

/// The columns of the two ends, if the header says which they are.
fn named_ends(names: &[&str]) -> Option<[usize; 2]> {
    let [from, to] = END_NAMES.map(|known| {
        let is_end = |name: &str| {
            let name = name.to_lowercase().replace([' ', '_', '-'], "");
            let mut endings = known.iter().filter_map(|word| name.strip_prefix(word));
            endings.any(|ending| ["", "id", "node", "nodeid", "vertex"].contains(&ending))
        };
        let mut columns = (0..names.len()).filter(|&column| is_end(names[column]));
        columns.next().filter(|_| columns.next().is_none())
    });
    Some([from?, to?])
}

impl<'a> EdgeList<'a> {
    pub fn read(&mut self, declaration: &Declaration) -> Result<()> {
        let sheet = self.source.sheet("graph")?;
        let text = sheet.body.trim();
        match text.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')) {
            Some(inner) if inner.trim_start().starts_with(['[', '(']) => self.read_pairs(inner),
            Some(inner) if !inner.contains(LINKS) && !inner.contains('[') => {
                self.read_vertices_only(inner)
            }
            Some(inner) if !inner.contains('[') => self.read_typed(inner),
            _ if text.starts_with(['[', '(']) => self.read_pairs(text),
            _ if text.parse::<u64>().is_ok_and(|number| number > 1) => {
                let advice = format!("write path:{text} for a path, or [{text}] for one vertex");
                Err(self.source.error(text, format!("`{text}` is ambiguous: {advice}")))
            }
            _ if self.source.is_file() => self.read_file(sheet, declaration),
            _ => self.read_typed(text),
        }
    }

    fn add_edge(&mut self, ends: [&str; 2], text: &str) -> Result<()> {
        self.add(self.edge(ends, text)?, text)
    }

    fn read_vertices(&mut self, text: &str) -> Result<()> {
        words(text).try_for_each(|word| self.add_vertices(self.vertex(word, word)?, 1, word))
    }

    /// Reads `[1,2,3]`, as JSON shows a graph with no edge. Other such lists may be edges or parents.
    fn read_vertices_only(&mut self, text: &str) -> Result<()> {
        self.read_vertices(text)?;
        if self.lone.len() != 2 && self.lone.is_sorted_by(|a, b| a < b) {
            return Ok(());
        }
        let advice = "write edges as [[1,2],[2,3]], or vertices with no edge as the word '1;2'";
        Err(self.source.error(text, format!("`[{}]` is ambiguous: {advice}", excerpt(text))))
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

    /// Reads a word, in which a semicolon ends an edge.
    fn read_typed(&mut self, text: &str) -> Result<()> {
        let lines = text.split(['\n', ';']).filter_map(sheet::uncommented);
        for line in lines.filter(|line| !cells::is_blank(line)) {
            let mut words = words(line);
            match [(); 3].map(|()| words.next()) {
                _ if line.contains(LINKS) => self.read_links(line)?,
                [Some(_), None, _] => self.read_vertices(line)?,
                [Some(from), Some(to), None] => self.add_edge([from, to], line)?,
                _ => return Err(self.bad_edge(line, FORMS)),
            }
        }
        Ok(())
    }

    fn read_file(&mut self, sheet: Sheet<'a>, declaration: &Declaration) -> Result<()> {
        if let Some(line) = self.source.plain().lines().find(|line| is_pajek(line)) {
            let cause = "Pajek's format is not read: keep only the lines of the edges";
            return Err(self.source.error(line, cause));
        }
        let table = Table::of(self.source, sheet, 2)?;
        let named_ends = named_ends(&table.names);
        for line in table.sheet.rows() {
            match named_ends {
                Some(columns) => self.read_named_ends(line, table.delimiter, columns)?,
                None => self.read_row(line, &table)?,
            }
        }
        let first = table.sheet.rows().next().unwrap_or(sheet.body);
        if self.edges.is_empty() && self.lone.len() > 1 {
            let cause = "there is no edge in it; write vertices with no edge as the word '1;2'";
            return Err(self.source.error(first, cause));
        } else if named_ends.is_some() || table.has_marked_header() || table.names == ["u", "v"] {
            return Ok(());
        }
        graph_size::settle(self, first, declaration)
    }

    /// The other columns are attributes, which a graph doesn't have.
    fn read_named_ends(
        &mut self,
        line: &str,
        delimiter: Delimiter,
        columns: [usize; 2],
    ) -> Result<()> {
        let cell = |column| cells::cells(line, delimiter).nth(column).map(|cell| cell.text);
        match columns.map(|column| cell(column).filter(|text| !text.is_empty())) {
            [Some(from), Some(to)] => self.add_edge([from, to], line),
            _ => self.read_lone_vertex(line),
        }
    }

    fn read_row(&mut self, line: &'a str, table: &Table<'a>) -> Result<()> {
        let mut words = table.cells(line).map(|cell| cell.text).filter(|text| !text.is_empty());
        let is_end = |word: &str| commas::is_digits(word) || !word.contains(LINKS);
        let [from, to, third] = [(); 3].map(|()| words.next());
        // After mere spaces, a further number may be a further neighbour, as in `1 2 and 3`.
        let mut has_more_numbers =
            || table.delimiter == Delimiter::Any && words.any(commas::is_digits);
        // The braces are what NetworkX writes around the attributes of an edge.
        let is_remark =
            |word: &str| word.starts_with('{') || cells::is_text(word) && !has_more_numbers();
        let is_all = third.is_none_or(is_remark);
        match [from, to] {
            [Some(from), Some(to)] if is_all && is_end(from) && is_end(to) => {
                self.add_edge([from, to], line)
            }
            _ if line.contains(LINKS) => self.read_links(line),
            [_, None] => self.read_lone_vertex(line),
            _ => Err(self.bad_edge(
                line,
                "a line holds two vertices. If the third number is a weight or an index, remove \
                 it, or name the columns of the ends `from` and `to` in a header",
            )),
        }
    }

    fn read_lone_vertex(&mut self, line: &str) -> Result<()> {
        if !line.contains([',', ';', '\t', '|']) && words(line).count() == 1 {
            return self.read_vertices(line);
        }
        let advice = "one end is empty. Fill it, or write a vertex by itself with no separator";
        Err(self.bad_edge(line, advice))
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
}
