//! What a move leaves: fields with its assignments made, or the parts of `into`.

use std::sync::Arc;

use smallvec::SmallVec;

use super::evaluate::{Scope, Within};
use crate::diagnostic::Span;
use crate::notation::raggedness;
use crate::{Assignment, Expr, Interval, Mistake, Notation, Op, State, Value};
use caniwin_core::runtime::{Result, Work};

/// Making and looking up a part, beyond the two that the price of a move covers.
const WORK_PER_FURTHER_PART: Work = 100;

/// A field, then the indices of what is written in it.
type Path = SmallVec<[usize; 3]>;

impl Scope<'_> {
    /// The fields after a move, unless one is out of its range or its alphabet.
    pub(super) fn assign(
        &mut self,
        assignments: &[Assignment],
        ranges: &[Interval],
    ) -> Result<Option<SmallVec<[Value; 1]>>> {
        let mut fields: SmallVec<[Value; 1]> = self.fields.into();
        let mut written: SmallVec<[Path; 4]> = SmallVec::new();
        let mut legal = true;
        for assignment in assignments {
            let mut target = &mut fields[assignment.field];
            if !assignment.cells.is_empty() {
                let path = self.path(assignment, &written)?;
                for &index in &path[1..] {
                    let Value::List(items) = target else { unreachable!("typed as a list") };
                    target = &mut Arc::make_mut(items)[index];
                }
                written.push(path);
            }
            *target = self.value(&assignment.value)?;
            legal &= self.program.field(assignment.field).allows(target, ranges[assignment.field]);
        }
        for assignment in assignments.iter().filter(|assignment| assignment.cells.len() < 2) {
            self.require_rectangle(assignment.field, &fields[assignment.field], assignment.span)?;
        }
        Ok(legal.then_some(fields))
    }

    /// Where an assignment writes, which must be clear of what is already `written`.
    fn path(&mut self, assignment: &Assignment, written: &[Path]) -> Result<Path> {
        let (field, span) = (Op::Field(assignment.field), assignment.span);
        let mut path = Path::from_slice(&[assignment.field]);
        let mut list = &self.fields[assignment.field];
        for (cell, within) in
            assignment.cells.iter().zip([Within::Whole(&field), Within::Row(&field)])
        {
            let index = self.index(cell, list.items().len(), within, span)?;
            list = &list.items()[index];
            path.push(index);
        }
        if written.iter().any(|other| other.starts_with(&path) || path.starts_with(other)) {
            let indices: Vec<String> = path[1..].iter().map(usize::to_string).collect();
            return Err(self.fault(span, Mistake::CellWrittenTwice(indices.join(", "))));
        }
        Ok(path)
    }

    #[inline]
    fn require_rectangle(&self, field: usize, value: &Value, span: Span) -> Result<()> {
        let is_board = self.program.field(field).notation == Notation::Board;
        match is_board.then(|| raggedness(value)).flatten() {
            Some(flaw) => Err(self.fault(span, Mistake::Ragged(flaw))),
            None => Ok(()),
        }
    }

    /// The parts that `into` leaves, unless a field of one is out of its range or its alphabet.
    pub(super) fn parts(
        &mut self,
        list: &Expr,
        ranges: &[Interval],
        turn: u8,
    ) -> Result<Option<Vec<State>>> {
        let state = |part: &Value| State {
            fields: if ranges.len() > 1 { part.items().into() } else { [part.clone()].into() },
            turn,
        };
        let parts: Vec<State> = self.value(list)?.items().iter().map(state).collect();
        self.ticker
            .tick(WORK_PER_FURTHER_PART * parts.len().saturating_sub(2) as Work, self.budget)?;
        let mut legal = true;
        for (field, value) in parts.iter().flat_map(|part| part.fields.iter().enumerate()) {
            self.require_rectangle(field, value, list.span)?;
            legal &= self.program.field(field).allows(value, ranges[field]);
        }
        Ok(legal.then_some(parts))
    }
}
