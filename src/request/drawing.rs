//! Positions that hold a board, drawn over several lines.

use std::fmt::{self, Formatter};

use caniwin_lang::{Declaration, Notation, Value, show_bindings};
use caniwin_solve::{Part, Position};

/// Anything larger stays on one line, where it is shortened.
const MOST_ROWS: usize = 100;
const MOST_COLUMNS: usize = 100;

/// Displays as whole lines. A width, as in `{:4}`, indents them.
pub(super) struct Drawing<'a> {
    parts: &'a [Part],
}

struct Field<'a> {
    declaration: &'a Declaration,
    value: &'a Value,
}

fn fields(part: &Part) -> impl Iterator<Item = Field<'_>> {
    let fields = part.instance.program.fields().zip(&part.state.fields);
    fields.map(|(declaration, value)| Field { declaration, value })
}

impl Field<'_> {
    fn is_drawn(&self) -> bool {
        let is_visible = |row: &Value| {
            let is_printable = |text: &str| !text.contains(char::is_control);
            (1..=MOST_COLUMNS).contains(&row.items().len())
                && matches!(row.as_text(), Value::Text(text) if is_printable(&text))
        };
        self.declaration.notation == Notation::Board
            && (1..=MOST_ROWS).contains(&self.value.items().len())
            && self.value.items().iter().all(is_visible)
    }

    /// The rows with their numbers, under the last digit of each column's.
    fn draw(&self, f: &mut Formatter, indent: &str) -> fmt::Result {
        let rows = self.value.items();
        let margin = (rows.len() - 1).to_string().len();
        let digits: String = ('0'..='9').cycle().take(rows[0].items().len()).collect();
        writeln!(f, "{indent}{:margin$} {digits}", "")?;
        for (index, row) in rows.iter().enumerate() {
            if let Value::Text(row) = row.as_text() {
                writeln!(f, "{indent}{index:margin$} {row}")?;
            }
        }
        Ok(())
    }
}

impl<'a> Drawing<'a> {
    /// `None` for a position with no board to draw.
    pub fn of(position: &'a Position) -> Option<Self> {
        let parts = position.parts();
        let boards = || parts.iter().flat_map(fields).filter(Field::is_drawn);
        let is_modest = parts.len() <= MOST_ROWS;
        (is_modest && boards().next().is_some()).then_some(Self { parts })
    }
}

impl fmt::Display for Drawing<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let indent = " ".repeat(f.width().unwrap_or(0));
        for (index, part) in self.parts.iter().enumerate() {
            if self.parts.len() > 1 {
                writeln!(f, "{indent}Part {}:", index + 1)?;
            }
            let (boards, others): (Vec<_>, Vec<_>) = fields(part).partition(Field::is_drawn);
            for board in &boards {
                if boards.len() > 1 {
                    writeln!(f, "{indent}{}:", board.declaration.name)?;
                }
                board.draw(f, &indent)?;
            }
            if !others.is_empty() {
                let others = others.iter().map(|field| (field.declaration, field.value));
                writeln!(f, "{indent}{}", show_bindings(others))?;
            }
        }
        Ok(())
    }
}

/// Prints `opening`, then the position: as a drawing, or else on the same line and before `end`.
pub(super) fn print_position(
    f: &mut Formatter,
    opening: &str,
    position: &Position,
    end: &str,
) -> fmt::Result {
    match Drawing::of(position) {
        Some(drawing) => write!(f, "{}:\n{drawing:4}", opening.trim_end_matches(':')),
        None => writeln!(f, "{opening} {position}{end}"),
    }
}
