//! Positions and moves as users see them.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::part::bytes_of;
use super::replay::Replay;
use super::{Method, Part};
use caniwin_core::runtime::Result;
use caniwin_core::values::Outcome;
use caniwin_lang::{Instance, Notation, Origin, Played, Program, Successor, Value, show_character};

/// A position: one part, or a sum of parts of which a move changes one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub parts: Vec<Part>,
    /// Set when the last move ended the game: the result for the player who would move next.
    #[doc(hidden)]
    pub ended: Option<Outcome>,
    /// Kept apart from the parts because a sum can run out of them.
    #[doc(hidden)]
    pub misere: bool,
}

impl Position {
    #[doc(hidden)]
    pub fn of(parts: Vec<Part>) -> Self {
        let misere = parts.iter().any(|part| part.instance.program.misere);
        Self { parts, ended: None, misere }
    }

    /// The components of the position.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The position after `choice`, which must be one of this position's moves.
    pub fn after(&self, choice: &Move) -> Self {
        debug_assert!(choice.replay.is_none(), "an abridged move must be made whole first");
        let mut parts = self.passed().parts;
        parts.splice(choice.part..=choice.part, choice.to.iter().cloned());
        Self { parts, ended: choice.ends, misere: self.misere }
    }

    /// The same with the other player to move.
    pub(super) fn passed(&self) -> Self {
        let mut passed = self.clone();
        for part in passed.parts.iter_mut().filter(|part| part.instance.program.uses_turn) {
            part.state.turn ^= 1;
        }
        passed
    }

    #[doc(hidden)]
    pub fn programs(&self) -> impl ExactSizeIterator<Item = &Program> + Clone {
        self.parts.iter().map(|part| &*part.instance.program)
    }

    /// Whether both players add to one total.
    #[doc(hidden)]
    pub fn shares_a_total(&self) -> bool {
        self.programs().any(|program| program.objective.is_some())
    }

    /// The score is the margin of the player to move times this, and the reverse.
    #[doc(hidden)]
    pub fn score_sign(&self) -> i64 {
        self.parts.first().map_or(1, |part| part.instance.program.score_sign(part.state.turn))
    }

    #[doc(hidden)]
    pub fn method(&self, grundy: bool) -> Result<Method> {
        Method::of(self.programs(), self.misere, grundy)
    }
}

fn show_sum(f: &mut fmt::Formatter<'_>, parts: &[Part]) -> fmt::Result {
    const MOST_SHOWN: usize = 30;
    match parts {
        [] => return f.write_str("nothing"),
        [only] => return write!(f, "{only}"),
        _ => {}
    }
    for (index, part) in parts.iter().enumerate().take(MOST_SHOWN) {
        f.write_str(if index > 0 { " + " } else { "" })?;
        match &part.state.fields[..] {
            [Value::Int(size)] => write!(f, "{size}")?,
            _ => write!(f, "({part})")?,
        }
    }
    match parts.len().saturating_sub(MOST_SHOWN) {
        0 => Ok(()),
        more => write!(f, " + … {more} more"),
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show_sum(f, &self.parts)
    }
}

/// A legal move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Move {
    /// The name that the rules give its family, if any.
    pub name: Option<Arc<str>>,
    /// Its loop variables.
    pub with: Vec<(Arc<str>, Value)>,
    /// The part of the sum that it is made in, counted from 0.
    pub part: usize,
    /// The parts that it leaves in place of that one.
    pub to: Vec<Part>,
    /// What it scores for the mover. What it adds to a shared total is a loss for whoever minimises that.
    pub score: i64,
    /// Whether the mover also makes the next move.
    pub again: bool,
    #[doc(hidden)]
    pub ends: Option<Outcome>,
    in_sum: bool,
    /// Whether the name and variables alone could mean another move.
    needs_result: bool,
    rule: RuleIndex,
    /// The places in `with` of the variables that hold characters.
    characters: Vec<usize>,
    /// Whether its rules have a board or an alphabet.
    has_alphabet: bool,
    /// Stands in for `to` in an [abridged](Move::abridged) move.
    replay: Option<Box<Replay>>,
}

/// Which `move` statement gave a move. All are equal, since two that give the same move give one.
#[derive(Clone, Copy, Debug, Eq)]
struct RuleIndex(usize);

impl PartialEq for RuleIndex {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for RuleIndex {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// Turns what the interpreter plays in one part of a position into moves.
pub(super) struct MoveMaker<'a> {
    instance: &'a Arc<Instance>,
    part: usize,
    in_sum: bool,
    /// Finding this goes through all the rules, so it is not done for each move.
    needs_result: bool,
}

impl<'a> MoveMaker<'a> {
    pub fn new(position: &'a Position, part: usize) -> Self {
        let (instance, in_sum) = (&position.parts[part].instance, position.parts.len() > 1);
        Self { instance, part, in_sum, needs_result: in_sum || instance.program.moves_look_alike() }
    }

    pub fn make(&self, played: Played) -> Move {
        let Self { instance, part, in_sum, needs_result } = *self;
        let (name, with) = (played.name(), played.bindings());
        let rule = instance.program.moves.element_offset(played.rule);
        let rule = RuleIndex(rule.expect("a move comes from its own game's rules"));
        let is_character =
            |&index: &usize| played.rule.characters.contains(&played.rule.variables[index].1);
        let characters: Vec<usize> = (0..with.len()).filter(is_character).collect();
        let has_alphabet = !characters.is_empty()
            && instance.program.declarations.iter().any(|declared| {
                declared.alphabet.is_some() || declared.notation == Notation::Board
            });
        let wrap = |state| Part { instance: instance.clone(), state };
        let to = match played.successor {
            Successor::To(state) => vec![wrap(state)],
            Successor::Into(parts) => parts.into_iter().map(wrap).collect(),
        };
        Move {
            name,
            with,
            part,
            to,
            score: played.gain,
            again: played.again,
            ends: played.ends,
            in_sum,
            needs_result,
            rule,
            characters,
            has_alphabet,
            replay: None,
        }
    }
}

impl Move {
    /// For a move of `position` that is only to be printed: if what it leaves is large, `to` is
    /// emptied, and [`Move::parts_left`] makes the move again.
    pub(super) fn abridged(self, position: &Position) -> Self {
        let replay = Replay::of(self.origin(), position.parts[self.part].clone());
        self.abridged_to(replay)
    }

    /// The same for a reply to `choice`, which keeps no copy of what that left either.
    pub(super) fn abridged_as_reply(self, position: &Position, choice: &Self) -> Self {
        let replay = match self.part.checked_sub(choice.part) {
            Some(index) if index < choice.to.len() => {
                Replay::of(choice.origin(), position.parts[choice.part].clone())
                    .then(index, self.origin())
            }
            _ => Replay::of(self.origin(), position.after(choice).parts.swap_remove(self.part)),
        };
        self.abridged_to(replay)
    }

    fn origin(&self) -> Origin {
        let values = self.with.iter().map(|(_, value)| value.clone()).collect();
        Origin { rule: self.rule(), values }
    }

    fn abridged_to(self, replay: Replay) -> Self {
        const SMALL: u64 = 2048;
        match bytes_of(&self.to) <= SMALL {
            true => self,
            false => Self { to: Vec::new(), replay: Some(Box::new(replay)), ..self },
        }
    }

    /// The reverse of [`Move::abridged`].
    pub(super) fn whole(&self) -> Result<Self> {
        Ok(Self { to: self.parts_left()?.into_owned(), replay: None, ..self.clone() })
    }

    /// `to`, even if the move is abridged.
    pub(crate) fn parts_left(&self) -> Result<Cow<'_, [Part]>> {
        match &self.replay {
            Some(replay) => replay.parts().map(Cow::Owned),
            None => Ok(Cow::Borrowed(&self.to)),
        }
    }

    /// The place of its statement among the rules' moves.
    #[doc(hidden)]
    pub fn rule(&self) -> usize {
        self.rule.0
    }

    /// Whether the loop variable at `index` holds a character, or a text.
    pub(crate) fn has_characters_at(&self, index: usize) -> bool {
        self.characters.contains(&index)
    }

    /// The value of a loop variable, as a contest's output has it.
    pub(crate) fn variable_as_words(&self, name: &str) -> Option<String> {
        let index = self.with.iter().position(|(own, _)| **own == *name)?;
        let value = &self.with[index].1;
        Some(words_of(&if self.has_characters_at(index) { value.as_text() } else { value.clone() }))
    }

    fn show_variable(&self, index: usize) -> String {
        match &self.with[index] {
            (name, Value::Int(code)) if self.has_characters_at(index) => {
                format!("{name} = {}", show_character(*code))
            }
            (name, text) if self.has_characters_at(index) => {
                format!("{name} = {:#}", text.as_text())
            }
            (name, value) => format!("{name} = {value:#}"),
        }
    }

    /// The loop variables. A character is a string only in rules with a board or an alphabet: in
    /// others, programs rely on its code.
    pub(crate) fn with_in_json(&self) -> Vec<(Arc<str>, Value)> {
        let mut with = self.with.clone();
        for &index in self.characters.iter().filter(|_| self.has_alphabet) {
            with[index].1 = with[index].1.as_text();
        }
        with
    }

    /// The move for a place where what it leaves is shown beside it.
    #[doc(hidden)]
    pub fn without_result(&self) -> String {
        Self { needs_result: false, ..self.clone() }.to_string()
    }

    /// The move as a step in a line of play, which shows the position `after` it only once.
    #[doc(hidden)]
    pub fn leading_to(&self, after: &Position) -> String {
        if self.in_sum {
            format!("{self} -> {after}")
        } else if self.name.is_none() && self.with.is_empty() {
            self.to_string()
        } else {
            format!("{} -> {after}", self.without_result())
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show_parts_left =
            |f: &mut fmt::Formatter| show_sum(f, &self.parts_left().map_err(|_| fmt::Error)?);
        if self.in_sum {
            write!(f, "in part {}, ", self.part + 1)?;
        }
        let with: Vec<_> = (0..self.with.len()).map(|index| self.show_variable(index)).collect();
        match (&self.name, with.join(", ")) {
            (None, with) if with.is_empty() => {
                f.write_str("to ")?;
                return show_parts_left(f);
            }
            (None, with) => f.write_str(&with)?,
            (Some(name), with) if with.is_empty() => f.write_str(name)?,
            (Some(name), with) => write!(f, "{name}: {with}")?,
        }
        if self.needs_result {
            f.write_str(" (leaving ")?;
            show_parts_left(f)?;
            f.write_str(")")?;
        }
        Ok(())
    }
}

fn words_of(value: &Value) -> String {
    match value {
        Value::Text(text) => text.to_string(),
        Value::List(items) => Vec::from_iter(items.iter().map(words_of)).join(" "),
        set if set.is_set() => words_of(&set.members().collect()),
        other => other.to_string(),
    }
}
