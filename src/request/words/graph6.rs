//! McKay's formats graph6, sparse6 and digraph6, in which a character holds six bits.

use super::edge_list::{EdgeList, FORMS};
use super::source::excerpt;
use caniwin_core::runtime::Result;
use caniwin_lang::graph::{Direction, Edge};

/// A character is its six bits, plus this.
const ZERO: u8 = 63;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    /// The upper triangle of the matrix, column by column.
    Graph6,
    /// A list of edges.
    Sparse6,
    /// All of the matrix, row by row.
    Digraph6,
}

impl Format {
    fn name(self) -> &'static str {
        match self {
            Self::Graph6 => "graph6",
            Self::Sparse6 => "sparse6",
            Self::Digraph6 => "digraph6",
        }
    }
}

/// One line in such a format.
pub(super) struct Code<'a> {
    line: &'a str,
    format: Format,
    /// The number of vertices, and then the edges.
    sextets: &'a [u8],
}

impl<'a> Code<'a> {
    /// The first line, if all are in these formats. No list of edges is, since digits can't occur.
    pub fn of(text: &'a str) -> Option<Self> {
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let first = Self::of_line(lines.next()?)?;
        lines.all(|line| Self::of_line(line).is_some()).then_some(first)
    }

    fn of_line(line: &'a str) -> Option<Self> {
        let headers = [">>graph6<<", ">>sparse6<<", ">>digraph6<<"];
        let code = headers.iter().find_map(|header| line.strip_prefix(header)).unwrap_or(line);
        let (format, sextets) = match code.as_bytes() {
            [b':', rest @ ..] => (Format::Sparse6, rest),
            [b'&', rest @ ..] => (Format::Digraph6, rest),
            all => (Format::Graph6, all),
        };
        let is_brackets = line.trim_matches(['[', ']']).is_empty();
        let is_code = sextets.iter().all(|byte| (ZERO..=b'~').contains(byte)) && !is_brackets;
        is_code.then_some(Self { line, format, sextets })
    }

    pub fn read(&self, list: &mut EdgeList, text: &str) -> Result<()> {
        let name = self.format.name();
        let source = list.source;
        let refusal = |cause: String| Err(source.error(self.line, cause));
        let no_graph = |flaw: String| {
            refusal(format!("`{}` is no graph: as {name} {flaw}. Or {FORMS}", excerpt(self.line)))
        };
        let Some((order, body)) = self.order_and_body() else {
            return no_graph("it is cut short".into());
        };
        if let Some(needed) = self.length_for(order).filter(|&needed| needed != body.len() as u128)
        {
            let found = body.len();
            return no_graph(format!(
                "its {order} vertices need {needed} characters after their count, but it has {found}"
            ));
        }
        if let Some(second) = text.lines().filter(|line| !line.trim().is_empty()).nth(1) {
            let cause = format!("a {name} file must hold one graph, but this is a second");
            return Err(source.error(second, cause));
        }
        match (self.format, list.direction) {
            (Format::Graph6 | Format::Sparse6, Direction::OneWay) => {
                return refusal(format!("{name} has no directions, so it can't give a digraph"));
            }
            (Format::Digraph6, Direction::BothWays) => {
                return refusal("digraph6 has directions, so it gives only a `digraph`".into());
            }
            _ => {}
        }
        list.add_vertices(0, order, self.line)?;
        let order = order as i64;
        let mut add = |edge| list.add(edge, self.line);
        match self.format {
            Format::Graph6 => {
                let pairs = (0..order).flat_map(|to| (0..to).map(move |from| Edge { from, to }));
                those_set(pairs, body).try_for_each(add)
            }
            Format::Digraph6 => {
                let row = |from| (0..order).map(move |to| Edge { from, to });
                those_set((0..order).flat_map(row), body).try_for_each(add)
            }
            Format::Sparse6 => read_sparse(order, body, &mut add),
        }
    }

    fn order_and_body(&self) -> Option<(u64, &'a [u8])> {
        let (order, body) = match self.sextets {
            [b'~', b'~', rest @ ..] => rest.split_at_checked(6)?,
            [b'~', rest @ ..] => rest.split_at_checked(3)?,
            all => all.split_at_checked(1)?,
        };
        Some((order.iter().fold(0, |order, byte| order << 6 | u64::from(byte - ZERO)), body))
    }

    /// How many characters the edges take, where the format fixes that.
    fn length_for(&self, order: u64) -> Option<u128> {
        let order = u128::from(order);
        match self.format {
            Format::Graph6 => Some((order * order.saturating_sub(1) / 2).div_ceil(6)),
            Format::Digraph6 => Some((order * order).div_ceil(6)),
            Format::Sparse6 => None,
        }
    }
}

fn bits(sextets: &[u8]) -> impl Iterator<Item = bool> {
    sextets.iter().flat_map(|byte| (0..6).rev().map(move |bit| (byte - ZERO) >> bit & 1 == 1))
}

fn those_set(pairs: impl Iterator<Item = Edge>, sextets: &[u8]) -> impl Iterator<Item = Edge> {
    pairs.zip(bits(sextets)).filter_map(|(edge, is_set)| is_set.then_some(edge))
}

/// Each entry is a bit that moves on to the next vertex, and a number: a later vertex to jump to,
/// or else the other end of an edge.
fn read_sparse(order: i64, body: &[u8], add: &mut impl FnMut(Edge) -> Result<()>) -> Result<()> {
    let number_width = (order.max(2) - 1).ilog2() as usize + 1;
    let mut bits = bits(body);
    let mut vertex = 0;
    for _ in 0..body.len() * 6 / (1 + number_width) {
        vertex += i64::from(bits.next() == Some(true));
        let number = bits.by_ref().take(number_width).fold(0, |sum, bit| sum << 1 | i64::from(bit));
        if number >= order || vertex >= order {
            break;
        } else if number > vertex {
            vertex = number;
        } else {
            add(Edge { from: number, to: vertex })?;
        }
    }
    Ok(())
}
