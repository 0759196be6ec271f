//! A picture in characters, which reads the same without colour.

use super::palette::STYLES;
use super::{Cell, Kind, Picture};

const MIXED: char = ':';
/// Grundy values are written with the digits and the letters.
const RADIX: i64 = 36;

/// What Grundy values are divided by, so that each is one character.
fn scale(largest: i64) -> i64 {
    largest / RADIX + 1
}

impl Picture {
    /// The picture as lines of text, with ANSI colours if `colour` is set.
    pub fn text(&self, colour: bool) -> String {
        let largest = self.largest();
        let has_rows = self.kind != Kind::Strip;
        let number = |row| if has_rows { self.up.number(row).to_string() } else { String::new() };
        let margin = number(0).len().max(number(self.up.cells - 1).len());
        let mut rows = Vec::new();
        for (row, cells) in self.rows() {
            let cells: String = cells.iter().map(|cell| self.draw(cell, largest, colour)).collect();
            rows.push(format!("{:>margin$} |{cells}", number(row)));
        }
        if !self.is_folded() {
            rows.reverse();
        }

        let mut lines = vec![self.title.clone()];
        lines.extend(has_rows.then(|| self.up.name.clone()));
        lines.extend(rows);
        lines.extend(self.ruler().map(|line| format!("{:margin$}  {line}", "")));
        lines.extend(self.key(largest));
        lines.extend(self.caption());
        lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
    }

    fn character(&self, cell: &Cell, largest: i64) -> char {
        let mut present = STYLES.iter().filter(|style| cell.count(style.outcome) > 0);
        match (present.next(), present.next()) {
            (None, _) => ' ',
            _ if self.kind == Kind::Scatter => '*',
            _ if self.shows_grundy => {
                let digit = cell.largest / scale(largest);
                char::from_digit(digit as u32, RADIX as u32).unwrap_or('?')
            }
            (Some(only), None) => only.character,
            (Some(_), Some(_)) => MIXED,
        }
    }

    fn draw(&self, cell: &Cell, largest: i64, in_colour: bool) -> String {
        let character = self.character(cell, largest);
        match self.colour(cell, largest) {
            Some([red, green, blue]) if in_colour && self.kind != Kind::Scatter => {
                let (black, white) = (30, 97);
                let ink = if green > 120 { black } else { white };
                format!("\x1b[{ink};48;2;{red};{green};{blue}m{character}\x1b[0m")
            }
            _ => character.into(),
        }
    }

    /// The axis across: a line of marks, and a line of their numbers.
    fn ruler(&self) -> [String; 2] {
        let axis = &self.across;
        let digits = |cell: usize| axis.number(cell).to_string().len();
        let gap = (digits(0).max(digits(axis.cells)) + 2).next_multiple_of(5).max(10);
        let (mut marks, mut numbers) = (String::new(), String::new());
        for cell in 0..axis.cells {
            let is_round = match axis.step {
                1 => axis.number(cell) % gap as i128 == 0,
                _ => cell % gap == 0,
            };
            let is_marked = cell == 0 || is_round && numbers.len() < cell;
            marks.push(if is_marked { '+' } else { '-' });
            if is_marked {
                numbers = format!("{numbers:cell$}{}", axis.number(cell));
            }
        }
        [marks, format!("{numbers}  {}", axis.name)]
    }

    /// What the characters mean.
    fn key(&self, largest: i64) -> Option<String> {
        if self.kind == Kind::Scatter {
            return None;
        } else if self.shows_grundy {
            return Some(match scale(largest) {
                1 => "Values from 10 on are the letters a to z.".into(),
                scale => format!("0-9 and a-z are the value divided by {scale}."),
            });
        }
        let outcomes = self.legend().map(|style| format!("{} {}", style.character, style.name));
        let mixed = self.caption().map(|_| format!("{MIXED} mixed"));
        Some(outcomes.chain(mixed).collect::<Vec<_>>().join("   "))
    }
}
