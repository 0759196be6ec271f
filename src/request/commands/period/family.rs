//! `period` for a family of games: one row for each.

use std::fmt::{self, Formatter};

use serde::ser::SerializeMap;
use serde_json::Value as Json;

use super::PeriodRequest;
use crate::pattern::{Periodicity, allows_some_heap, free_heap};
use crate::request::job::Job;
use crate::request::json::{Array, Keys, Object, Written};
use crate::request::{Answer, Format, family};
use crate::runtime::{Error, ErrorKind, Result};
use crate::solve::table::Grid;
use crate::solve::{Inputs, Solver};

/// With no limit and no time-out, a game that never repeats must not hold up the others.
const USUAL_LIMIT: u64 = 1 << 16;
const MOST_COMBINATIONS: u128 = 1 << 24;
const BYTES_PER_GAME: u64 = 1024;
const FINDINGS: [&str; 7] =
    ["standing", "preperiod", "period", "saltus", "computed", "grundy_max", "last_loss"];

/// One set of rules, whose inputs may have ranges.
pub(super) struct Games {
    /// Its name, if that is one of several.
    code: Option<String>,
    pub inputs: Inputs,
}

/// The periods of a family of games.
#[derive(Clone, Debug)]
pub struct PeriodsAnswer {
    columns: Vec<String>,
    rows: Vec<Vec<Json>>,
    format: Format,
}

/// One game, and what has been found of it.
struct Member {
    labels: Vec<Json>,
    inputs: Inputs,
    /// `None` for inputs that the rules exclude.
    found: Result<Option<Periodicity>>,
}

impl PeriodRequest {
    pub(in crate::request) fn has_open_code(&self) -> bool {
        self.codes().is_some()
    }

    fn codes(&self) -> Option<Result<Vec<String>>> {
        family::codes_like(self.subject.words.first().filter(|_| self.subject.rules.is_none())?)
    }

    pub(super) fn games(&self, job: &mut Job) -> Result<Vec<Games>> {
        let Some(codes) = self.codes() else {
            return Ok(vec![Games { code: None, inputs: job.inputs(&self.subject)? }]);
        };
        let (mut subject, kept) = (self.subject.clone(), job.solver.programs.len());
        let games = |code: String| {
            subject.words[0].clone_from(&code);
            let inputs = job.inputs(&subject)?;
            job.solver.programs.truncate(kept);
            Ok(Games { code: Some(code), inputs })
        };
        codes?.into_iter().map(games).collect()
    }

    pub(super) fn run_family(&self, job: &mut Job, family: &[Games]) -> Result<()> {
        let (first, budget) = (&family[0], job.solver.budget().clone());
        free_heap(&first.inputs)?;
        let mut columns = Vec::from_iter(first.code.as_ref().map(|_| "game".to_owned()));
        let names = first.inputs.columns();
        let renamed = |name: &String| {
            if FINDINGS.contains(&&**name) { format!("input_{name}") } else { name.clone() }
        };
        columns.extend(
            first.inputs.varying_columns().into_iter().map(|column| renamed(&names[column])),
        );
        if job.solver.context.checkpoint.is_some() {
            return Err(Error::input(
                "a checkpoint holds one game, with one value for each parameter",
            ));
        } else if self.format == Format::Bfile && (first.code.is_some() || columns.len() != 1) {
            return Err(Error::input("a b-file holds one sequence, so it needs exactly one range"));
        }
        columns.extend(FINDINGS.map(String::from));

        let (mut members, mut lease) = (Vec::new(), budget.lease());
        for Games { code, inputs } in family {
            let grid = Grid::new(inputs);
            if grid.row_count() > MOST_COMBINATIONS {
                return Err(Error::input(format!(
                    "a family has at most {MOST_COMBINATIONS} games"
                )));
            }
            for point in grid.points() {
                lease.cover(BYTES_PER_GAME * (members.len() as u64 + 1), || {
                    "a family of this many games".into()
                })?;
                let labels = code
                    .iter()
                    .cloned()
                    .map(Json::from)
                    .chain(point.iter().copied().map(Json::from))
                    .collect();
                let mut inputs = inputs.clone();
                grid.place(&mut inputs, &point);
                members.push(Member { labels, inputs, found: Ok(None) });
            }
        }
        let engine = job.solver.context.engine;
        budget.each(&mut members, |member| {
            let mut own = Solver::spending(budget.with_time_restarted()).with_engine(engine);
            member.found = self.period_of(&mut own, &member.inputs);
        });

        let mut answer = PeriodsAnswer { columns, rows: Vec::new(), format: self.format };
        let finished = members.into_iter().try_for_each(|Member { labels, found, .. }| {
            answer.rows.extend(found?.map(|known| [labels, findings(&known)].concat()));
            Ok(())
        });
        job.answer = Some(Answer::Periods(answer));
        finished
    }

    /// A game that runs out of its budget has what was found by then.
    fn period_of(&self, solver: &mut Solver, inputs: &Inputs) -> Result<Option<Periodicity>> {
        if !allows_some_heap(inputs, solver.budget())? {
            return Ok(None);
        }
        let limit = self.limit.or((!solver.budget().has_timeout()).then_some(USUAL_LIMIT));
        let mut established = None;
        match solver.find_period(inputs, self.quantity(), limit, &mut established) {
            Err(error) if matches!(error.kind(), ErrorKind::Time | ErrorKind::Memory) => {
                Ok(Some(established.unwrap_or_else(Periodicity::of_nothing)))
            }
            found => found.map(Some),
        }
    }
}

fn findings(known: &Periodicity) -> Vec<Json> {
    vec![
        known.standing.as_str().into(),
        known.found.map(|found| found.preperiod).into(),
        known.found.map(|found| found.period).into(),
        known.found.map(|found| found.saltus).into(),
        known.computed.into(),
        known.largest.map(|(value, _)| value).into(),
        known.last_loss.into(),
    ]
}

impl PeriodsAnswer {
    fn objects(&self) -> impl Iterator<Item = impl serde::Serialize> + Clone {
        self.rows.iter().map(|row| Object(self.columns.iter().zip(row)))
    }

    pub(in crate::request) fn write_keys<M: SerializeMap>(&self, keys: &mut Keys<M>) -> Written<M> {
        keys.put("rows", Array(self.objects()))
    }

    /// The header and the rows, with `nothing` for a null. No cell needs quotes.
    fn cells(&self, nothing: &str) -> Vec<Vec<String>> {
        let cell = |value: &Json| match value {
            Json::Null => nothing.into(),
            Json::String(text) => text.clone(),
            number => number.to_string(),
        };
        let rows = self.rows.iter().map(|row| row.iter().map(cell).collect());
        [self.columns.clone()].into_iter().chain(rows).collect()
    }

    pub(in crate::request) fn print(&self, f: &mut Formatter) -> fmt::Result {
        match self.format {
            Format::Csv => {
                self.cells("").iter().try_for_each(|row| writeln!(f, "{}", row.join(",")))
            }
            Format::Jsonl => self.objects().try_for_each(|row| {
                writeln!(f, "{}", serde_json::to_string(&row).map_err(|_| fmt::Error)?)
            }),
            Format::Bfile => {
                let period = self
                    .columns
                    .iter()
                    .rposition(|name| name == "period")
                    .expect("it is a finding");
                self.cells("-1")[1..]
                    .iter()
                    .try_for_each(|row| writeln!(f, "{} {}", row[0], row[period]))
            }
            Format::Text => {
                let rows = self.cells("-");
                let width = |column: usize| {
                    rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
                };
                let widths: Vec<usize> = (0..self.columns.len()).map(width).collect();
                rows.iter().try_for_each(|row| {
                    let padded: Vec<_> = row
                        .iter()
                        .zip(&widths)
                        .map(|(cell, width)| format!("{cell:width$}"))
                        .collect();
                    writeln!(f, "{}", padded.join("  ").trim_end())
                })
            }
        }
    }
}
