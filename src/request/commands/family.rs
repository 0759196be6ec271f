//! `period` and `quotient` for a family of games: one row for each.

use std::collections::BTreeMap;
use std::fmt::{self, Formatter};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use serde::ser::SerializeMap;

use crate::request::commands::job::{Job, VisitPeriod};
use crate::request::family_row::{FamilyRow, Findings, Labels};
use crate::request::json::{Array, Keys, Written};
use crate::request::lines::{self, BfileIndex, Heading, LineObject};
use crate::request::refusal::Refusal;
use crate::request::{Answer, Format, Subject, family};
use caniwin_core::runtime::work::SECOND;
use caniwin_core::runtime::{Error, ErrorKind, Result, Work};
use caniwin_prove::pattern;
use caniwin_prove::pattern::{Periodicity, allows_some_heap, free_heap_for};
use caniwin_solve::space::{Quantity, points, row_count};
use caniwin_solve::{Given, Inputs, Planner};

/// With no limit and no time-out, a game that never repeats must not hold up the others.
const USUAL_LIMIT: u64 = 1 << 16;
const USUAL_WORK_FOR_A_QUOTIENT: Work = SECOND;
const MOST_COMBINATIONS: u64 = 1 << 24;
const BYTES_PER_GAME: u64 = 1024;

/// What is asked of each game.
#[derive(Clone, Copy)]
pub(super) enum Topic {
    Period(Quantity),
    Quotient,
}

/// A request that may be about many games.
pub(super) struct Family<'a> {
    pub subject: &'a Subject,
    pub format: Format,
    pub limit: Option<u64>,
    pub topic: Topic,
}

/// The periods, or the misère quotients, of a family of games.
#[derive(Clone, Debug)]
pub struct FamilyAnswer {
    heading: Arc<Heading>,
    rows: Vec<FamilyRow>,
    /// Whether rows were handed out instead.
    pub(in crate::request) is_streamed: bool,
    /// Whether any game ran out of its budget.
    pub(in crate::request) is_over_budget: bool,
}

impl FamilyAnswer {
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
struct Games {
    /// Its name, if that is one of several.
    code: Option<String>,
    inputs: Inputs,
}

/// One game.
struct Member {
    labels: Labels,
    inputs: Inputs,
}

/// A game's row, or `None` for inputs that the rules exclude.
type Found = Result<Option<FamilyRow>>;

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
    answer: FamilyAnswer,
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

    fn hand_on(&mut self, row: FamilyRow) -> Result<ControlFlow<()>> {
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
            job.answer = Some(Answer::Family(self.answer));
        }
        end
    }
}

impl Subject {
    /// The games that a code with `?` stands for.
    pub(in crate::request) fn open_codes(&self) -> Option<Result<Vec<String>>> {
        family::codes_like(self.words.first().filter(|_| self.rules.is_none())?.written()?)
    }
}

impl Family<'_> {
    /// The inputs of the game, if there is just one. Otherwise it answers with a row for each.
    pub fn run_unless_one_game(&self, job: &mut Job) -> Result<Option<Inputs>> {
        let mut games = self.games(job)?;
        match &games[..] {
            [only] if only.inputs.varying_columns().is_empty() && self.format == Format::Text => {
                Ok(games.pop().map(|only| only.inputs))
            }
            _ => self.run_family(job, &games).map(|()| None),
        }
    }

    fn games(&self, job: &mut Job) -> Result<Vec<Games>> {
        let Some(codes) = self.subject.open_codes() else {
            return Ok(vec![Games { code: None, inputs: job.inputs(self.subject)? }]);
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

    fn run_family(&self, job: &mut Job, family: &[Games]) -> Result<()> {
        let (first, budget) = (&family[0], job.planner.budget().clone());
        let mut columns = Vec::from_iter(first.code.as_ref().map(|_| "game".to_owned()));
        let names = first.inputs.columns();
        let (noun, findings) = match self.topic {
            Topic::Period(_) => ("a period", &Findings::OF_PERIOD[..]),
            Topic::Quotient => ("a quotient", &Findings::OF_QUOTIENT[..]),
        };
        free_heap_for(noun, &first.inputs)?;
        let renamed = |name: &String| {
            if findings.contains(&&**name) { format!("input_{name}") } else { name.clone() }
        };
        columns.extend(
            first.inputs.varying_columns().into_iter().map(|column| renamed(&names[column])),
        );
        if job.planner.context.checkpoint.is_some() {
            return Err(caniwin_solve::refusal::Refusal::CheckpointOfSeveral.into());
        } else if self.format == Format::Bfile && matches!(self.topic, Topic::Quotient) {
            return Err(Refusal::SequenceOfQuotients.into());
        } else if self.format == Format::Bfile && (first.code.is_some() || columns.len() != 1) {
            return Err(Refusal::NoSequence("exactly one range").into());
        }
        columns.extend(findings.iter().map(|&name| name.to_owned()));
        let mut heading = Heading::new(columns, 0, self.format);

        let (mut members, mut lease) = (Vec::new(), budget.lease());
        for Games { code, inputs } in family {
            let ranges = inputs.ranges();
            if row_count(&ranges) > MOST_COMBINATIONS {
                return Err(Refusal::TooManyGames(MOST_COMBINATIONS).into());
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
            answer: FamilyAnswer {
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
        let is_unbounded = !planner.budget().has_timeout();
        let (findings, is_over_budget) = match self.topic {
            Topic::Period(quantity) => {
                let (limit, mut so_far) =
                    (self.limit.or(is_unbounded.then_some(USUAL_LIMIT)), None);
                let found = pattern::find_period(planner, &inputs, quantity, limit, &mut so_far);
                let is_over_budget = found.as_ref().is_err_and(Error::is_over_budget);
                let known = if is_over_budget {
                    so_far.unwrap_or_else(Periodicity::of_nothing)
                } else {
                    found?
                };
                (Findings::Period(known), is_over_budget)
            }
            Topic::Quotient => {
                let work = if is_unbounded { USUAL_WORK_FOR_A_QUOTIENT } else { Work::MAX };
                let (mut helper, mut so_far) =
                    (planner.helper(planner.budget().within(work)), None);
                match (
                    pattern::find_quotient(&mut helper, &inputs, self.limit, &mut so_far),
                    so_far,
                ) {
                    (Err(error), Some(so_far)) if error.is_over_budget() => {
                        (Findings::Quotient(so_far), !is_unbounded)
                    }
                    (found, _) => (Findings::Quotient(found?), false),
                }
            }
        };
        Ok(Some(FamilyRow { heading, labels, findings, is_over_budget }))
    }
}
