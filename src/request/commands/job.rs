//! What every command works with while it answers a request.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Answer;
use crate::request::family_row::FamilyRow;
use crate::request::refusal::Refusal;
use crate::request::rules::Rules;
use crate::request::subject::{self, PartWords};
use crate::request::words::Reader;
use crate::request::{Columns, Heaps, Subject};
use caniwin_core::runtime::Result;
use caniwin_lang::Program;
use caniwin_solve::{Inputs, Planner, Position, Row};

/// Takes each row of a table as soon as it is known.
pub(crate) type Visit<'a> = dyn FnMut(&Columns, Row) -> ControlFlow<()> + 'a;

/// Takes each game of a family as soon as those before it are known, on any thread.
pub(crate) type VisitPeriod<'a> = dyn Fn(&FamilyRow) -> ControlFlow<()> + Sync + 'a;

/// Who takes rows as they come. Those that nobody takes go into the response.
#[derive(Default)]
pub(crate) struct Visitors<'a> {
    pub table: Option<&'a mut Visit<'a>>,
    pub periods: Option<&'a VisitPeriod<'a>>,
}

/// A request that is being answered.
pub(in crate::request) struct Job<'a, 'v> {
    pub planner: &'a mut Planner,
    /// The rules of this and earlier requests, whose solved positions a later one may reuse.
    pub programs: &'a mut Vec<Arc<Program>>,
    pub reader: Reader<'a>,
    pub visitors: &'a mut Visitors<'v>,
    /// The answer, or as much of it as is established.
    pub answer: Option<Answer>,
    pub file: Option<Vec<u8>>,
}

impl Job<'_, '_> {
    pub fn inputs(&mut self, subject: &Subject) -> Result<Inputs> {
        let plays_alike = |program: &&Arc<Program>| program.misere == subject.misere;
        self.reader.known = self.programs.iter().filter(plays_alike).cloned().collect();
        let own_rules = subject.own_rules(&self.reader)?;
        let parts = subject.parts(own_rules, &mut |word| subject::load(word, &mut self.reader))?;
        if subject.turn > 1 {
            return Err(Refusal::NoTurn(subject.turn).into());
        }
        let mut inputs = Inputs { parts: Vec::new(), turn: subject.turn, filter: None };
        for PartWords { rules, words, parameters } in parts {
            let program = self.kept(rules);
            inputs = inputs.plus(self.reader.inputs(&program, words, parameters)?);
        }
        Ok(inputs)
    }

    /// The one position of `subject`, or its sum over `heaps`.
    pub fn position(&mut self, subject: &Subject, heaps: &Heaps) -> Result<Position> {
        let inputs = self.inputs(subject)?;
        match &heaps.sizes {
            Some(sizes) => self.reader.heaps(&inputs, sizes),
            None => inputs.position(self.planner.budget()),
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
        if let Some(kept) = self.programs.iter().find(is_same) {
            return kept.clone();
        }
        self.programs.push(program.clone());
        program
    }
}
