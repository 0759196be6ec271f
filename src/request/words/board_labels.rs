//! What a file may have above the rows of a board: titles, a header or a size.
//!
//! Cells are characters, so a line is only skipped where it can't be a row with a mistake in it.

use super::cells::{self, Delimiter};
use super::{commas, sheet};
use caniwin_lang::Alphabet;

/// A board's file, parted into its rows and their labels.
pub(super) struct Labels<'a> {
    /// From the first row on.
    pub body: &'a str,
    /// A line above the rows that has their number, and perhaps their length.
    pub size: Option<&'a str>,
    /// Whether the header leaves the first column unnamed, so that it labels the rows.
    pub has_index: bool,
}

impl<'a> Labels<'a> {
    pub fn none(body: &'a str) -> Self {
        Self { body, size: None, has_index: false }
    }

    pub fn of(text: &'a str, alphabet: Option<&Alphabet>) -> Self {
        let mut labels = Self::none(text);
        let Some(last) = rows(text).next_back() else { return labels };
        let board = Board { alphabet, last };
        while let Some((line, rest)) = labels.body.split_once('\n')
            && rows(rest).next().is_some()
        {
            if board.is_heading(line) {
                labels.has_index = lacks_corner(line) && !lacks_corner(last);
            } else if is_size(line, rest) {
                return Self { body: rest, size: Some(line), ..labels };
            } else if !board.is_decoration(line) {
                break;
            }
            labels.body = rest;
        }
        labels
    }
}

fn rows(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.lines().filter(|line| !cells::is_blank(line))
}

/// The numbers on the line of a board's size.
pub(super) fn sides(line: &str) -> impl Iterator<Item = &str> + Clone {
    cells::filled(line, Delimiter::Typed)
}

fn is_size(line: &str, below: &str) -> bool {
    let is_width = |side: &str| {
        let row = rows(below).next().unwrap_or_default();
        commas::is_digits(side) && side.parse() == Ok(width_of(row))
    };
    let is_height = |side: &str| side.parse() == Ok(rows(below).count()) && !side.starts_with('0');
    let mut sides = sides(line);
    match [(); 3].map(|()| sides.next()) {
        [Some(height), None, _] => {
            is_height(height) && width_of(line) != below.lines().next().map_or(0, width_of)
        }
        [Some(height), Some(width), None] => is_height(height) && is_width(width),
        _ => false,
    }
}

/// How many cells a row has, whether or not anything separates them.
fn width_of(row: &str) -> usize {
    match cells::filled(row, Delimiter::Typed).count() {
        1 => row.trim().trim_matches(['"', ',', ';']).chars().count(),
        count => count,
    }
}

fn lacks_corner(line: &str) -> bool {
    line.trim_start_matches("\"\"").starts_with([',', ';'])
}

/// What is known of a board before it is read.
struct Board<'a> {
    alphabet: Option<&'a Alphabet>,
    /// Its last row.
    last: &'a str,
}

impl Board<'_> {
    /// Whether it may be a cell, perhaps in the wrong letter case.
    fn may_hold(&self, character: char) -> bool {
        self.alphabet.is_none_or(|alphabet| alphabet.has_in_either_case(character))
    }

    fn declares_any(&self, line: &str) -> bool {
        self.alphabet.is_some() && line.contains(|character| self.may_hold(character))
    }

    fn is_decoration(&self, line: &str) -> bool {
        let is_rule = sheet::is_rule(line) && line.contains("|--");
        sheet::separator_named(line).is_some()
            || (cells::is_blank(line) || is_rule) && !self.declares_any(line)
    }

    fn is_heading(&self, line: &str) -> bool {
        let mark = cells::first_mark(line);
        let names: Vec<&str> =
            cells::filled(line, Delimiter::Mark(mark.unwrap_or(b','))).take(1 << 14).collect();
        let is_one_character = |name: &&str| name.chars().nth(1).is_none();
        if names.is_empty() || names.iter().any(|name| cells::stands_for_number(name)) {
            return false;
        } else if is_sequence(&names) {
            let is_foreign =
                self.alphabet.is_some() && !names.iter().any(|it| self.declares_any(it));
            return is_foreign || lacks_corner(line) && !lacks_corner(self.last);
        } else if names.iter().any(is_one_character) || !line.contains(char::is_alphabetic) {
            return false;
        }
        let is_spelt = |name: &&str| name.chars().all(|character| self.may_hold(character));
        if self.alphabet.is_some() && names.iter().all(is_spelt) {
            return false;
        }
        let has_columns = mark.is_some() && mark == cells::first_mark(self.last);
        if has_columns && width_of(self.last) == cells::filled(self.last, Delimiter::Typed).count()
        {
            return true;
        }
        // With no columns to compare, it takes a line that is mostly foreign, and of another length.
        let visible = line
            .chars()
            .filter(|character| character.is_alphanumeric() || self.may_hold(*character));
        let foreign = visible.clone().filter(|&character| !self.may_hold(character)).count();
        let is_row_sized = width_of(line) == width_of(self.last) && !line.trim().contains(' ');
        3 * foreign >= 2 * visible.count() && foreign > 0 && !is_row_sized
    }
}

/// Whether the names run `A,B,C`, `0,1,2` or `1,2,3`, as those of columns do.
fn is_sequence(names: &[&str]) -> bool {
    let letters =
        |first: char| names.iter().zip(first..).all(|(name, letter)| name.chars().eq([letter]));
    let numbers = |first: usize| names.iter().zip(first..).all(|(name, it)| name.parse() == Ok(it));
    names.len() > 1 && (letters('A') || letters('a') || numbers(0) || numbers(1))
}
