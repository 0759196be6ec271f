//! How far a job has come, and what that says about the time that it needs.

use std::time::Duration;

/// How far a long job has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Units finished.
    pub done: u64,
    /// Units in all, when that is known.
    pub total: Option<u64>,
    /// What is counted, in the plural: `"positions"`, `"rows"`.
    pub unit: &'static str,
}

/// The unit of a table's progress, within which engines report that of a single row.
pub(super) const ROWS: &str = "rows";

/// The latest reports of one job.
#[derive(Clone, Copy, Default)]
pub(super) struct Latest {
    table: Option<Progress>,
    engine: Option<Progress>,
}

impl Latest {
    pub fn record(&mut self, progress: Progress) {
        match progress.unit {
            ROWS => *self = Self { table: Some(progress), engine: None },
            _ => self.engine = Some(progress),
        }
    }

    /// The progress of a table of several rows, or else of the engine at work.
    pub fn foremost(self) -> Option<Progress> {
        self.table.filter(|table| table.total != Some(1)).or(self.engine)
    }

    /// What the job still needed when it was stopped, `elapsed` after it began.
    pub fn shortfall(self, elapsed: Duration) -> String {
        let of_several_rows = self.table.filter(|table| table.total != Some(1));
        match (of_several_rows, self.engine) {
            (Some(Progress { done: 0, total, .. }), Some(row)) => {
                let rows = total.map_or("the rows".into(), |total| format!("{total} rows"));
                format!("the first of {rows} was unfinished after {} {}", row.done, row.unit)
            }
            (Some(progress), _) | (None, Some(progress)) => estimate(progress, elapsed),
            (None, None) => "the job needs more".into(),
        }
    }
}

fn estimate(Progress { done, total, unit }: Progress, elapsed: Duration) -> String {
    match total.filter(|&total| 0 < done && done < total) {
        Some(total) => {
            let needed = show_seconds(elapsed.as_secs_f64() * total as f64 / done as f64);
            format!("{done} of {total} {unit} were done, so at that rate it needs {needed}")
        }
        None => format!("it needs more after {done} {unit}"),
    }
}

fn show_seconds(seconds: f64) -> String {
    const YEAR: f64 = 365.25 * 86_400.0;
    let units = [("years", YEAR), ("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0)];
    match units.into_iter().find(|&(_, length)| seconds >= 2.0 * length) {
        _ if seconds > 1000.0 * YEAR => "over a thousand years".into(),
        Some((unit, length)) => format!("about {:.0} {unit}", seconds / length),
        None => format!("about {seconds:.1} s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shortfall(reports: &[(u64, u64, &'static str)]) -> String {
        let mut latest = Latest::default();
        for &(done, total, unit) in reports {
            latest.record(Progress { done, total: Some(total), unit });
        }
        latest.shortfall(Duration::from_secs(1))
    }

    #[test]
    fn an_estimate_is_for_the_whole_job_in_a_unit_that_fits() {
        assert!(shortfall(&[(1, 4, "tiles")]).ends_with("about 4.0 s"));
        assert!(shortfall(&[(0, 1, ROWS), (1, 600, "tiles")]).ends_with("about 10 minutes"));
        assert!(shortfall(&[(1, 2_905_658_426, ROWS), (1, 2, "tiles")]).ends_with("92 years"));
        assert!(shortfall(&[(0, 9, ROWS), (1, 2, "tiles")]).starts_with("the first of 9 rows"));
    }
}
