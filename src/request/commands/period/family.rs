//! `period` for a family of games: one row for each.

use std::collections::BTreeMap;
use std::fmt::{self, Formatter};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use serde::ser::SerializeMap;

use super::PeriodRequest;
use crate::request::commands::job::{Job, VisitPeriod};
use crate::request::json::{Array, Keys, Written};
use crate::request::lines::{self, BfileIndex, Heading, LineObject};
use crate::request::period_row::{FINDINGS, Labels, PeriodRow};
use crate::request::{Answer, Format, family};
use caniwin_core::runtime::{Error, ErrorKind, Result};
use caniwin_prove::pattern;
use caniwin_prove::pattern::{Periodicity, allows_some_heap, free_heap};
use caniwin_solve::space::{points, row_count};
use caniwin_solve::{Given, Inputs, Planner};

/// With no limit and no time-out, a game that never repeats must not hold up the others.
const USUAL_LIMIT: u64 = 1 << 16;
const MOST_COMBINATIONS: u64 = 1 << 24;
const BYTES_PER_GAME: u64 = 1024;

/// The periods of a family of games.
#[derive(Clone, Debug)]
pub struct PeriodsAnswer {
    heading: Arc<Heading>,
    rows: Vec<PeriodRow>,
    /// Whether rows were handed out instead.
    pub(in crate::request) is_streamed: bool,
    /// Whether any game ran out of its budget.
    pub(in crate::request) is_over_budget: bool,
}

impl PeriodsAnswer {
    pub(in crate::request) fn write_keys<M: SerializeMap>(&self, keys: &mut Keys<M>) -> Written<M> {
        keys.put_some(
            "rows",
            (!self.is_streamed).then_some(Array(self.rows.iter().map(LineObject))),
        )
    }

    pub(in crate::request) fn print(&self, f: &mut Formatter) -> fmt::Result {
        if self.is_streamed { Ok(()) } else { lines::print_all(f, &self.heading, self.rows.iter()) }
    }
}

/// One set of rules, whose inputs may have ranges.
pub(super) struct Games {
    /// Its name, if that is one of several.
    code: Option<String>,
    pub inputs: Inputs,
}

/// One game.
struct Member {
    labels: Labels,
    inputs: Inputs,
}

/// A game's row, or `None` for inputs that the rules exclude.
type Found = Result<Option<PeriodRow>>;

/// Hands games to threads, and their rows on in order.
struct Dispatcher<'a> {
    unstarted: std::iter::Enumerate<std::vec::IntoIter<Member>>,
    /// The place of the first game whose row has not been handed on.
    next: usize,
    /// Later games that are done, by their places.
    waiting: BTreeMap<usize, Found>,
    visit: Option<&'a VisitPeriod<'a>>,
    /// Only in a b-file.
    index: Option<BfileIndex>,
    answer: PeriodsAnswer,
    /// How it ended, once no more games are to be started.
    end: Option<Result<()>>,
}

impl Dispatcher<'_> {
    fn start_next(&mut self) -> Option<(usize, Member)> {
        self.unstarted.next().filter(|_| self.end.is_none())
    }

    fn finish(&mut self, place: usize, found: Found) {
        self.waiting.insert(place, found);
        while self.end.is_none()
            && let Some(found) = self.waiting.remove(&self.next)
        {
            self.next += 1;
            let flow = found
                .and_then(|row| row.map_or(Ok(ControlFlow::Continue(())), |row| self.hand_on(row)));
            if flow != Ok(ControlFlow::Continue(())) {
                self.end = Some(flow.map(drop));
            }
        }
    }

    fn hand_on(&mut self, row: PeriodRow) -> Result<ControlFlow<()>> {
        if let Some(index) = &mut self.index {
            index.advance_to(row.labels.point[0])?;
        }
        self.answer.is_over_budget |= row.is_over_budget;
        let Some(visit) = self.visit else {
            self.answer.rows.push(row);
            return Ok(ControlFlow::Continue(()));
        };
        self.answer.is_streamed = true;
        Ok(visit(&row))
    }

    /// An interruption must not cost the games that were done while an earlier one was not.
    fn conclude(mut self, job: &mut Job) -> Result<()> {
        let end = self.end.take().unwrap_or(Ok(()));
        if end.as_ref().is_err_and(Error::is_interruption) && self.index.is_none() {
            for row in std::mem::take(&mut self.waiting).into_values().flatten().flatten() {
                if self.hand_on(row)?.is_break() {
                    break;
                }
            }
        }
        let has_rows = self.answer.is_streamed || !self.answer.rows.is_empty();
        if has_rows || end.as_ref().err().is_none_or(Error::is_interruption) {
            job.answer = Some(Answer::Periods(self.answer));
        }
        end
    }
}

impl PeriodRequest {
    pub(in crate::request) fn has_open_code(&self) -> bool {
        self.codes().is_some()
    }

    fn codes(&self) -> Option<Result<Vec<String>>> {
        family::codes_like(
            self.subject.words.first().filter(|_| self.subject.rules.is_none())?.written()?,
        )
    }

    pub(super) fn games(&self, job: &mut Job) -> Result<Vec<Games>> {
        let Some(codes) = self.codes() else {
            return Ok(vec![Games { code: None, inputs: job.inputs(&self.subject)? }]);
        };
        let (mut subject, kept) = (self.subject.clone(), job.programs.len());
        let games = |code: String| {
            subject.words[0] = code.as_str().into();
            let inputs = job.inputs(&subject)?;
            job.programs.truncate(kept);
            Ok(Games { code: Some(code), inputs })
        };
        codes?.into_iter().map(games).collect()
    }

    pub(super) fn run_family(&self, job: &mut Job, family: &[Games]) -> Result<()> {
        let (first, budget) = (&family[0], job.planner.budget().clone());
        free_heap(&first.inputs)?;
        let mut columns = Vec::from_iter(first.code.as_ref().map(|_| "game".to_owned()));
        let names = first.inputs.columns();
        let renamed = |name: &String| {
            if FINDINGS.contains(&&**name) { format!("input_{name}") } else { name.clone() }
        };
        columns.extend(
            first.inputs.varying_columns().into_iter().map(|column| renamed(&names[column])),
        );
        if job.planner.context.checkpoint.is_some() {
            return Err(Error::input(
                "a checkpoint holds one game, with one value for each parameter",
            ));
        } else if self.format == Format::Bfile && (first.code.is_some() || columns.len() != 1) {
            return Err(Error::input("a b-file holds one sequence, so it needs exactly one range"));
        }
        columns.extend(FINDINGS.map(String::from));
        let mut heading = Heading::new(columns, 0, self.format);

        let (mut members, mut lease) = (Vec::new(), budget.lease());
        for Games { code, inputs } in family {
            let ranges = inputs.ranges();
            if row_count(&ranges) > MOST_COMBINATIONS {
                return Err(Error::input(format!(
                    "a family has at most {MOST_COMBINATIONS} games"
                )));
            }
            for point in points(&ranges) {
                lease.cover(BYTES_PER_GAME * (members.len() as u64 + 1), || {
                    "a family of this many games".into()
                })?;
                let inputs = inputs.replacing_ranges(point.iter().map(|&at| Given::One(at.into())));
                let labels = Labels { code: code.clone(), point: point.to_vec() };
                labels.make_room_in(&mut heading);
                members.push(Member { labels, inputs });
            }
        }

        let heading = Arc::new(heading);
        let dispatcher = Mutex::new(Dispatcher {
            unstarted: members.into_iter().enumerate(),
            next: 0,
            waiting: BTreeMap::new(),
            visit: job.visitors.periods,
            index: (self.format == Format::Bfile).then(BfileIndex::default),
            answer: PeriodsAnswer {
                heading: heading.clone(),
                rows: Vec::new(),
                is_streamed: false,
                is_over_budget: false,
            },
            end: None,
        });
        let locked = || dispatcher.lock().unwrap_or_else(PoisonError::into_inner);
        let start_next = || locked().start_next();
        let engine = job.planner.context.engine;
        budget.each(&mut vec![(); budget.threads()], |()| {
            while let Some((place, member)) = start_next() {
                let mut own = Planner::spending(budget.with_time_restarted()).with_engine(engine);
                let found = self.row_of(&mut own, member, heading.clone());
                locked().finish(place, found);
            }
        });
        dispatcher.into_inner().unwrap_or_else(PoisonError::into_inner).conclude(job)
    }

    /// A game that runs out of its budget has what was found by then.
    fn row_of(&self, planner: &mut Planner, member: Member, heading: Arc<Heading>) -> Found {
        let Member { labels, inputs } = member;
        // A quick game may never look at its budget, and would not notice Ctrl-C.
        if let Err(error) = planner.budget().check()
            && error.kind() == ErrorKind::Cancelled
        {
            return Err(error);
        } else if !allows_some_heap(&inputs, planner.budget())? {
            return Ok(None);
        }
        let limit = self.limit.or((!planner.budget().has_timeout()).then_some(USUAL_LIMIT));
        let mut established = None;
        let found =
            pattern::find_period(planner, &inputs, self.quantity(), limit, &mut established);
        let is_over_budget = found.as_ref().is_err_and(Error::is_over_budget);
        let known = if is_over_budget {
            established.unwrap_or_else(Periodicity::of_nothing)
        } else {
            found?
        };
        Ok(Some(PeriodRow { heading, labels, known, is_over_budget }))
    }
}
