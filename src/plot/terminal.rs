//! A picture in characters, which reads the same without colour.

use super::palette::OUTCOMES;
use super::{Cell, Kind, Picture};

const MIXED: char = ':';

impl Picture {
    fn character(&self, cell: &Cell, largest: i64) -> char {
        let mut present = OUTCOMES.iter().zip(cell.counts).filter(|it| it.1 > 0);
        match (present.next(), present.next()) {
            (None, _) => ' ',
            _ if self.kind == Kind::Scatter => '*',
            _ if self.shows_grundy => {
                char::from_digit((cell.largest / (largest / 36 + 1)) as u32, 36).unwrap_or('?')
            }
            (Some((outcome, _)), None) => outcome.2,
            _ => MIXED,
        }
    }

    /// The picture as lines of text, with ANSI colours if `colour` is set.
    pub fn text(&self, colour: bool) -> String {
        let (largest, has_rows) = (self.largest(), self.kind != Kind::Strip);
        let number =
            |row: usize| if has_rows { self.up.number(row).to_string() } else { String::new() };
        let margin = number(0).len().max(number(self.up.cells - 1).len());
        let draw = |cell: &Cell| match (self.colour(cell, largest), self.character(cell, largest)) {
            (Some([red, green, blue]), character) if colour && self.kind != Kind::Scatter => {
                let ink = if green > 120 { 30 } else { 97 };
                format!("\x1b[{ink};48;2;{red};{green};{blue}m{character}\x1b[0m")
            }
            (_, character) => character.into(),
        };
        let mut rows: Vec<String> = self
            .rows()
            .map(|(row, cells)| {
                format!("{:>margin$} |{}", number(row), cells.iter().map(draw).collect::<String>())
            })
            .collect();
        if self.kind != Kind::Folded {
            rows.reverse();
        }

        let ends = [0, self.across.cells].map(|cell| self.across.number(cell).to_string().len());
        let gap = (ends[0].max(ends[1]) + 2).next_multiple_of(5).max(10);
        let (mut ruler, mut numbers) = (String::new(), String::new());
        for cell in 0..self.across.cells {
            let is_round = if self.across.step == 1 {
                self.across.number(cell) % gap as i128 == 0
            } else {
                cell % gap == 0
            };
            let is_marked = cell == 0 || is_round && numbers.len() < cell;
            ruler.push(if is_marked { '+' } else { '-' });
            if is_marked {
                numbers = format!("{numbers:cell$}{}", self.across.number(cell));
            }
        }
        let mut lines = vec![self.title.clone()];
        lines.extend(has_rows.then(|| self.up.name.clone()).into_iter().chain(rows));
        lines.extend([
            format!("{:margin$}  {ruler}", ""),
            format!("{:margin$}  {numbers}  {}", "", self.across.name),
        ]);
        match (self.kind, self.shows_grundy, largest / 36 + 1) {
            (Kind::Scatter, ..) => {}
            (_, true, 1) => lines.push("Values from 10 on are the letters a to z.".into()),
            (_, true, scale) => {
                lines.push(format!("0-9 and a-z are the value divided by {scale}."))
            }
            _ => {
                let mixed = self.caption().map(|_| format!("{MIXED} mixed"));
                lines.push(
                    self.legend()
                        .map(|it| format!("{} {}", it.2, it.0))
                        .chain(mixed)
                        .collect::<Vec<_>>()
                        .join("   "),
                );
            }
        }
        lines
            .into_iter()
            .chain(self.caption())
            .map(|line| format!("{}\n", line.trim_end()))
            .collect()
    }
}
