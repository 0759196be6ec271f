//! Lists a position's moves, and finds the one that a person means.

use std::ops::ControlFlow;

use indexmap::IndexSet;

use super::solver::Valued;
use super::{Method, Move, Position, Solver};
use crate::language::number::parse_integer;
use crate::language::{Machine, MoveRule, Narrowing, Value};
use crate::runtime::{Error, Result};
use crate::values::Outcome;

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
        let chosen =
            typed.plain.iter().chain(typed.named.iter().map(|it| &it.1)).copied().collect();
        let narrowing = Narrowing { ends: 1 << 10, chosen };
        for part in (0..position.parts.len()).filter(|&part| typed.allows_part(part)) {
            let _ =
                self.each_move_in(position, part, Some(narrowing.clone()), &mut |_, choice| {
                    found.extend(typed.matches(&choice).then_some(choice));
                    Ok(if found.len() < 100 {
                        ControlFlow::Continue(())
                    } else {
                        ControlFlow::Break(())
                    })
                })?;
        }
        if found.is_empty() {
            let reason =
                self.objection(position, &typed)?.map_or(String::new(), |it| format!(": {it}"));
            return Err(Error::input(format!(
                "`{}` is not a legal move at {position}{reason}",
                text.trim()
            )));
        }
        Ok(found.into_iter().collect())
    }

    /// Why the first family of moves that `typed` describes in full doesn't allow it.
    fn objection(&self, position: &Position, typed: &Typed) -> Result<Option<String>> {
        let Some((_, part)) = position.parts.iter().enumerate().find(|it| typed.allows_part(it.0))
        else {
            return Ok(Some("there is no such part".into()));
        };
        let mut rules = part.instance.program.moves.iter();
        let objection = |(rule, values): (_, Vec<i64>)| {
            let values: Vec<Value> = values.into_iter().map(Value::Int).collect();
            Machine::new(&part.instance, self.budget()).objection(&part.state, rule, &values)
        };
        rules.find_map(|rule| Some((rule, typed.values_for(rule)?))).map(objection).transpose()
    }

    pub(crate) fn each_move(&mut self, position: &Position, visit: &mut Visit) -> Result<()> {
        for part in 0..position.parts.len() {
            if self.each_move_in(position, part, None, visit)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Visits moves among which is a best one if `one` is set, or else all that win.
    pub(crate) fn each_candidate(
        &mut self,
        valued: &Valued,
        one: bool,
        visit: &mut Visit,
    ) -> Result<()> {
        let Valued { position, method, value } = *valued;
        let nim = (method == Method::MisereSum).then(|| self.nim_heaps(&position.parts)).flatten();
        if valued.outcome() != Outcome::Win || method == Method::MisereSum && nim.is_none() {
            return self.each_move(position, visit);
        }
        let total = nim.iter().flatten().fold(0, |xor, heap| xor ^ heap);
        let lone_large = nim.as_ref().filter(|it| it.iter().filter(|&&heap| heap > 1).count() <= 1);
        for (index, part) in position.parts.iter().enumerate() {
            let oracle = self.oracle(&part.instance, method.measure());
            // The part's own value, and the values to which a move in it may win.
            let (own, goals) = match (method, &nim) {
                (Method::Xor, _) => oracle.value(&part.state).map(|own| (own, [own ^ value; 2]))?,
                (_, Some(heaps)) if lone_large.is_none() => {
                    (heaps[index], [heaps[index] ^ total; 2])
                }
                (_, Some(heaps)) if total > 1 && heaps[index] <= 1 => continue,
                (_, Some(heaps)) => (heaps[index], [0, 1]),
                _ => (i64::MAX, [0, 1]),
            };
            // A part can always move to a smaller value, and only perhaps to a larger one.
            if goals[0] >= own && (one || oracle.as_heap().is_some_and(|heap| heap.is_nim())) {
                continue;
            }
            let narrowing = oracle.narrowing(&part.state, &goals, !one)?;
            if self.each_move_in(position, index, narrowing, visit)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    pub(crate) fn each_move_in(
        &mut self,
        position: &Position,
        part: usize,
        narrowing: Option<Narrowing>,
        visit: &mut Visit,
    ) -> Result<ControlFlow<()>> {
        let mut machine = Machine::new(&position.parts[part].instance, self.budget());
        machine.narrowing = narrowing;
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

    fn allows_part(&self, part: usize) -> bool {
        self.named.iter().all(|(name, value)| name != "part" || *value == part as i64 + 1)
    }

    /// A value for each loop variable of `rule`, if that is what was typed.
    fn values_for(&self, rule: &MoveRule) -> Option<Vec<i64>> {
        let named = || self.named.iter().filter(|it| it.0 != "part");
        let mut plain = self.plain.iter().copied();
        let value = |(name, _): &(std::sync::Arc<str>, _)| {
            named().find(|it| it.0 == **name).map(|it| it.1).or_else(|| plain.next())
        };
        let whole = self.plain.len() + named().count() == rule.variables.len();
        let same_name = self.name.is_none() || self.name.as_deref() == rule.name.as_deref();
        rule.variables.iter().map(value).collect::<Option<_>>().filter(|_| whole && same_name)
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
