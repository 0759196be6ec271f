//! Takes a request to its response.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::commands::VisitPeriod;
use super::rules::Rules;
use super::subject::{self, PartWords};
use super::words::Reader;
use super::{Answer, Columns, Request, Response, Side, Subject};
use crate::language::Program;
use crate::runtime::{Budget, Error, ErrorKind, Result};
use crate::solve::{Inputs, Position, Row, Solver};

/// Beyond this many games a solver starts afresh, so that editing rules doesn't pile them up.
const MOST_GAMES_KEPT: usize = 64;

/// Takes each row of a table as soon as it is known.
pub(crate) type Visit<'a> = dyn FnMut(&Columns, Row) -> ControlFlow<()> + 'a;

/// Who takes rows as they come. Those that nobody takes go into the response.
#[derive(Default)]
pub(crate) struct Visitors<'a> {
    pub table: Option<&'a mut Visit<'a>>,
    pub periods: Option<&'a VisitPeriod<'a>>,
}

/// A request that is being answered.
pub(super) struct Job<'a> {
    pub solver: &'a mut Solver,
    pub reader: Reader<'a>,
    /// The answer, or as much of it as is established.
    pub answer: Option<Answer>,
    pub file: Option<Vec<u8>>,
}

impl Solver {
    /// Answers a request within `budget`. A failure is part of the response.
    ///
    /// Later requests about the same rules reuse this one's work, even if it was cut short.
    pub fn respond(&mut self, request: &Request, budget: &Budget) -> Response {
        self.respond_with(request, budget, Visitors::default())
    }

    /// [`Solver::respond`], except that the rows of a table go to `visit` as they come, rather
    /// than into the response.
    pub fn respond_in_rows(
        &mut self,
        request: &Request,
        budget: &Budget,
        mut visit: impl FnMut(&Columns, Row) -> ControlFlow<()>,
    ) -> Response {
        self.respond_with(request, budget, Visitors { table: Some(&mut visit), periods: None })
    }

    pub(crate) fn respond_with(
        &mut self,
        request: &Request,
        budget: &Budget,
        mut visitors: Visitors,
    ) -> Response {
        self.set_budget(budget);
        // A checkpoint's values must stay until they are saved.
        let may_forget = self.context.checkpoint.is_none() && !self.programs.is_empty();
        if may_forget && self.programs.len() > MOST_GAMES_KEPT {
            self.programs.clear();
            self.forget();
        }
        let response = self.try_request(request, &mut visitors);
        let lacks_memory =
            response.error.as_ref().is_some_and(|error| error.kind() == ErrorKind::Memory);
        if !(may_forget && lacks_memory) || response.has_streamed_rows() {
            return response;
        }
        // What earlier requests left behind must not be why this one fails.
        drop(response);
        self.forget();
        self.try_request(request, &mut visitors)
    }

    fn try_request(&mut self, request: &Request, visitors: &mut Visitors) -> Response {
        self.start_engine_list();
        let reader = match Reader::new(request.files(), self.budget()) {
            Ok(reader) => reader,
            Err(error) => return error.into(),
        };
        let mut job = Job { solver: self, reader, answer: None, file: None };
        let error = job.run(request, visitors).err();
        let Job { answer, file, .. } = job;
        // Rules that fail cast doubt on all but the rows that came before.
        let still_holds = |answer: &Answer| {
            matches!(answer, Answer::Table(_) | Answer::Periods(_))
                || error.as_ref().is_none_or(|error| error.is_interruption())
        };
        let answer = answer.filter(still_holds);
        let starter = request.subject().map_or(Side::First, Subject::starter);
        Response { answer, file, warnings: Vec::new(), error, engines: self.engines(), starter }
    }
}

impl Job<'_> {
    fn run(&mut self, request: &Request, visitors: &mut Visitors) -> Result<()> {
        match request {
            Request::Solve(request) => request.run(self),
            Request::Table(request) => request.run(self, visitors.table.as_deref_mut()),
            Request::Explain(request) => request.run(self),
            Request::Play(request) => request.run(self),
            Request::Value(request) => request.run(self),
            Request::Period(request) => request.run(self, visitors.periods),
            Request::Pattern(request) => request.run(self),
            Request::Check(request) => request.run(self),
            Request::Judge(request) => request.run(self),
            Request::Gen(request) => request.run(self),
            #[cfg(feature = "plot")]
            Request::Plot(request) => request.run(self),
            Request::Games(request) => request.run(self),
        }
    }

    pub fn inputs(&mut self, subject: &Subject) -> Result<Inputs> {
        let plays_alike = |program: &&Arc<Program>| program.misere == subject.misere;
        self.reader.known = self.solver.programs.iter().filter(plays_alike).cloned().collect();
        let own_rules = subject.own_rules(&self.reader)?;
        let parts = subject.parts(own_rules, &mut |word| subject::load(word, &mut self.reader))?;
        if subject.turn > 1 {
            return Err(Error::input(format!("turn is 0 or 1, not {}", subject.turn)));
        }
        let mut inputs = Inputs { parts: Vec::new(), turn: subject.turn, filter: None };
        for PartWords { rules, words, parameters } in parts {
            let program = self.kept(rules);
            inputs = inputs.plus(self.reader.inputs(&program, words, parameters)?);
        }
        Ok(inputs)
    }

    /// The one position of `subject`, or its sum over the file of `heaps`.
    pub fn position(&mut self, subject: &Subject, heaps: Option<&str>) -> Result<Position> {
        let inputs = self.inputs(subject)?;
        match heaps {
            Some(file) => self.reader.heaps(&inputs, file),
            None => inputs.position(self.solver.budget()),
        }
    }

    /// The solver's own copy of these rules. It knows solved games by that copy's address.
    fn kept(&mut self, Rules { program }: Rules) -> Arc<Program> {
        let is_same = |kept: &&Arc<Program>| {
            Arc::ptr_eq(kept, &program)
                || kept.name == program.name
                    && kept.misere == program.misere
                    && kept.source == program.source
        };
        if let Some(kept) = self.solver.programs.iter().find(is_same) {
            return kept.clone();
        }
        self.solver.programs.push(program.clone());
        program
    }
}
