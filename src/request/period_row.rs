//! The row that `period` has for each game of a family.

use std::io::{self, Write};
use std::sync::Arc;

use super::lines::{Cell, Heading, Line};
use caniwin_prove::pattern::Periodicity;
use caniwin_prove::proof::Standing;

/// The names of the columns that follow the labels.
pub(super) const FINDINGS: [&str; 7] =
    ["standing", "preperiod", "period", "saltus", "computed", "grundy_max", "last_loss"];

/// What tells one game of a family from the others.
#[derive(Clone, Debug)]
pub(super) struct Labels {
    /// Its name, if that is one of several.
    pub code: Option<String>,
    /// Its inputs that vary.
    pub point: Vec<i64>,
}

impl Labels {
    pub fn make_room_in(&self, heading: &mut Heading) {
        let spelt = self.code.iter().cloned().chain(self.point.iter().map(i64::to_string));
        for (width, label) in heading.widths.iter_mut().zip(spelt) {
            *width = (*width).max(label.chars().count());
        }
    }
}

/// What is known of one game.
#[derive(Clone, Debug)]
pub(crate) struct PeriodRow {
    pub(super) heading: Arc<Heading>,
    pub(super) labels: Labels,
    pub(super) known: Periodicity,
    pub(super) is_over_budget: bool,
}

impl Line for &PeriodRow {
    fn heading(&self) -> &Heading {
        &self.heading
    }

    fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        let PeriodRow { labels: Labels { code, point }, known, .. } = self;
        let count = |count: Option<u64>| count.map_or(Cell::Nothing, Cell::Count);
        let findings = [
            Cell::Notation(known.standing.as_str()),
            count(known.found.map(|found| found.preperiod)),
            count(known.found.map(|found| found.period)),
            known.found.map_or(Cell::Nothing, |found| Cell::Signed(found.saltus)),
            Cell::Count(known.computed),
            count(known.largest.map(|(value, _)| value)),
            count(known.last_loss),
        ];
        let code = code.as_deref().map(Cell::Notation);
        code.into_iter().chain(point.iter().copied().map(Cell::Signed)).chain(findings)
    }

    fn write_term(&self, _: u64, out: &mut impl Write) -> io::Result<()> {
        let heaps = self.known.computed;
        // A b-file has no column for the standing, but may have comments.
        match self.known.standing {
            Standing::Proved => {}
            Standing::Checked => writeln!(out, "# Only checked, on {heaps} heaps:")?,
            Standing::None | Standing::Refuted => writeln!(out, "# None in {heaps} heaps:")?,
        }
        let period = self.known.found.map_or(-1, |found| i128::from(found.period));
        write!(out, "{} {period}", self.labels.point[0])
    }
}
