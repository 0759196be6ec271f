//! Lists a position's moves, and finds the one that a person means.

use std::ops::ControlFlow;

use indexmap::IndexSet;

use super::solver::Valued;
use super::{Move, Position, Solver, parse_integer};
use crate::game::{Error, Result};
use crate::rules::{Machine, Value};

pub(crate) type Visit<'a> = dyn FnMut(&mut Solver, Move) -> Result<ControlFlow<()>> + 'a;

impl Solver {
    /// The first `most` legal moves, in written order. There are none once the game is over.
    pub fn legal_moves(&mut self, position: &Position, most: usize) -> Result<Vec<Move>> {
        let mut found = IndexSet::new();
        self.each_move(position, &mut |_, choice| {
            found.insert(choice);
            Ok(if found.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        Ok(found.into_iter().take(most).collect())
    }

    /// The legal moves that `text` could mean, or an error that says why there is none.
    ///
    /// The text holds a move's name, the values of its loop variables, or `name=value` for a loop
    /// variable, for a field after the move, or for `part` (counted from 1).
    pub fn read_move(&mut self, position: &Position, text: &str) -> Result<Vec<Move>> {
        let typed = Typed::parse(text)?;
        let mut found = IndexSet::new();
        self.each_move(position, &mut |_, choice| {
            found.extend(typed.matches(&choice).then_some(choice));
            Ok(if found.len() < 100 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        if found.is_empty() {
            return Err(Error::input(format!(
                "`{}` is not a legal move at {position}",
                text.trim()
            )));
        }
        Ok(found.into_iter().collect())
    }

    pub(crate) fn each_move(&mut self, position: &Position, visit: &mut Visit) -> Result<()> {
        for part in 0..position.parts.len() {
            if self.each_move_in(position, part, visit)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Visits moves among which is a best one, or else all that win.
    pub(crate) fn each_candidate(
        &mut self,
        valued: &Valued,
        _one: bool,
        visit: &mut Visit,
    ) -> Result<()> {
        self.each_move(valued.position, visit)
    }

    fn each_move_in(
        &mut self,
        position: &Position,
        part: usize,
        visit: &mut Visit,
    ) -> Result<ControlFlow<()>> {
        let mut machine = Machine::new(&position.parts[part].instance, self.budget());
        let state = &position.parts[part].state;
        let mut flow = ControlFlow::Continue(());
        if position.ended.is_none() && machine.ending(state)?.is_none() {
            machine.moves(state, &mut |played| {
                flow = visit(self, Move::new(position, part, played))?;
                Ok(flow)
            })?;
        }
        Ok(flow)
    }
}

/// A move as a person typed it.
#[derive(Default)]
struct Typed {
    name: Option<String>,
    plain: Vec<i64>,
    named: Vec<(String, i64)>,
}

impl Typed {
    fn parse(text: &str) -> Result<Self> {
        let joined = text.split('=').map(str::trim).collect::<Vec<_>>().join("=");
        let mut typed = Self::default();
        for word in joined.split([' ', '\t', ',', ':']).filter(|word| !word.is_empty()) {
            match word.split_once('=') {
                Some((name, value)) => typed.named.push((name.into(), parse_integer(value)?)),
                None if word.starts_with(char::is_alphabetic) && typed.name.is_none() => {
                    typed.name = Some(word.into());
                }
                None => typed.plain.push(parse_integer(word)?),
            }
        }
        Ok(typed)
    }

    fn matches(&self, choice: &Move) -> bool {
        let values = || choice.with.iter().map(|(_, value)| value.clone());
        let plain = match (&choice.with[..], &choice.to[..]) {
            _ if self.plain.is_empty() => true,
            ([], [only]) => only.fields().map(|it| it.1).eq(self.plain.iter().map(|&it| it.into())),
            _ => values().eq(self.plain.iter().map(|&it| it.into())),
        };
        let holds =
            |(name, value): &(String, i64)| match choice.with.iter().find(|it| *it.0 == **name) {
                Some((_, actual)) => *actual == Value::Int(*value),
                None if name == "part" => choice.part as i64 + 1 == *value,
                None => choice
                    .to
                    .iter()
                    .flat_map(|part| part.fields())
                    .any(|it| it == (name, Value::Int(*value))),
            };
        let name = self.name.as_ref().is_none_or(|name| choice.name.as_deref() == Some(name));
        name && plain && self.named.iter().all(holds)
    }
}
