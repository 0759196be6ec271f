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

/// Which half of the time allowed a report was made in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Half {
    First,
    Second,
}

/// The reports of one piece of work.
#[derive(Clone, Copy)]
struct Course {
    latest: Progress,
    latest_in: Half,
    done_at_first: u64,
    /// `None` if it began later.
    done_at_half_time: Option<u64>,
}

impl Course {
    /// The course that `progress` belongs to, which is a new one unless it goes on from `earlier`.
    fn with(earlier: Option<Self>, progress: Progress, half: Half) -> Self {
        let earlier = earlier.filter(|Self { latest, .. }| {
            (latest.unit, latest.total) == (progress.unit, progress.total)
                && latest.done <= progress.done
        });
        Self {
            latest: progress,
            latest_in: half,
            done_at_first: earlier.map_or(progress.done, |earlier| earlier.done_at_first),
            done_at_half_time: match half {
                Half::First => Some(progress.done),
                Half::Second => earlier.and_then(|earlier| earlier.done_at_half_time),
            },
        }
    }

    /// What was done in the second half of the time, unless the work had slowed down by then. Work
    /// that grows with each unit would take far longer than its rate suggests.
    fn steady_gain(self) -> Option<f64> {
        let at_half_time = self.done_at_half_time?;
        let early = (at_half_time - self.done_at_first) as f64;
        let late = (self.latest.done - at_half_time) as f64;
        (late > 0.0 && 3.0 * late >= 2.0 * early).then_some(late)
    }

    fn shortfall(self, allowed: Duration) -> String {
        let Progress { done, total, unit } = self.latest;
        let Some(total) = total.filter(|&total| done < total) else {
            return format!("it needs more after {done} {unit}");
        };
        let so_far = format!("{done} of {total} {unit} were done");
        let Some(gain) = self.steady_gain() else { return so_far };
        let halves_left = (total - done) as f64 / gain;
        let needed = show_seconds(allowed.as_secs_f64() * (1.0 + halves_left / 2.0));
        format!("{so_far}, so at that rate it needs {needed}")
    }
}

/// The latest reports of one job.
#[derive(Clone, Copy, Default)]
pub(super) struct Latest {
    table: Option<Course>,
    engine: Option<Course>,
}

impl Latest {
    pub fn record(&mut self, progress: Progress, half: Half) {
        match progress.unit {
            ROWS => {
                *self = Self { table: Some(Course::with(self.table, progress, half)), engine: None }
            }
            _ => self.engine = Some(Course::with(self.engine, progress, half)),
        }
    }

    pub fn forget_engine(&mut self) {
        self.engine = None;
    }

    fn table_of_several_rows(self) -> Option<Course> {
        self.table.filter(|table| table.latest.total != Some(1))
    }

    /// The progress of a table of several rows, or else of the engine at work.
    pub fn foremost(self) -> Option<Progress> {
        self.table_of_several_rows().or(self.engine).map(|course| course.latest)
    }

    /// What the job still needed when the time `allowed` was up.
    pub fn shortfall(self, allowed: Duration) -> String {
        // An engine that has long been silent is not what took the time.
        let engine = self.engine.filter(|engine| engine.latest_in == Half::Second);
        match (self.table_of_several_rows(), engine) {
            (Some(table), Some(Course { latest: row, .. })) if table.latest.done == 0 => {
                let rows =
                    table.latest.total.map_or("the rows".into(), |total| format!("{total} rows"));
                format!("the first of {rows} was unfinished after {} {}", row.done, row.unit)
            }
            (Some(course), _) | (None, Some(course)) => course.shortfall(allowed),
            (None, None) => "the job needs more".into(),
        }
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
    use super::Half::{First, Second};
    use super::*;

    fn shortfall(reports: &[(Half, u64, u64, &'static str)]) -> String {
        let mut latest = Latest::default();
        for &(half, done, total, unit) in reports {
            latest.record(Progress { done, total: Some(total), unit }, half);
        }
        latest.shortfall(Duration::from_secs(1))
    }

    fn steadily(total: u64, unit: &'static str) -> [(Half, u64, u64, &'static str); 3] {
        [(First, 0, total, unit), (First, 1, total, unit), (Second, 2, total, unit)]
    }

    #[test]
    fn an_estimate_is_for_the_whole_job_in_a_unit_that_fits() {
        assert!(shortfall(&steadily(8, "tiles")).ends_with("about 4.0 s"));
        let one_row = [&[(First, 0, 1, ROWS)], &steadily(1200, "tiles")[..]].concat();
        assert!(shortfall(&one_row).ends_with("about 10 minutes"));
        let rows = [&steadily(5_811_316_852, ROWS)[..], &[(Second, 1, 2, "tiles")]].concat();
        assert!(shortfall(&rows).ends_with("92 years"));
        let first_row = [(First, 0, 9, ROWS), (Second, 1, 2, "tiles")];
        assert!(shortfall(&first_row).starts_with("the first of 9 rows"));
    }

    #[test]
    fn only_steady_work_that_is_in_hand_gets_an_estimate() {
        let over = [(First, 0, 9999, "heaps"), (First, 160, 9999, "heaps")];
        assert_eq!(shortfall(&over), "the job needs more");
        let slowing = [(First, 0, 150, ROWS), (First, 78, 150, ROWS), (Second, 82, 150, ROWS)];
        assert_eq!(shortfall(&slowing), "82 of 150 rows were done");
        let begun_again = [(First, 0, 9, "tiles"), (First, 8, 9, "tiles"), (Second, 1, 9, "tiles")];
        assert_eq!(shortfall(&begun_again), "1 of 9 tiles were done");
    }
}
