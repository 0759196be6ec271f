//! Whether play ends, and which field is to blame where it may not.

use std::sync::Arc;

use super::taking::taking;
use super::{Facts, is_modest};
use crate::language::{Declaration, Extent, Instance, Interval, State, Type, Value};

/// Shorter lines of play say nothing about whether a game ends.
pub(crate) const SHORTEST_SUSPECT_LINE: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Upper,
    Lower,
}

impl Facts {
    /// Whether no move can fail and play can't go round in a circle. Then nothing depends on the
    /// order of moves, and every winning move makes progress.
    #[cfg(feature = "jit")]
    pub fn allows_any_order(&self) -> bool {
        self.infallible && self.has_no_cycle()
    }

    pub fn has_no_cycle(&self) -> bool {
        self.every_move_advances(|_, _| true)
    }

    pub fn is_sure_to_end(&self) -> bool {
        self.every_move_advances(|field, side| self.is_bounded(field, side))
    }

    /// Whether every number in a position has both bounds.
    pub fn is_finite(&self) -> bool {
        let mut fields = self.instance.program.fields();
        fields
            .all(|field| self.is_bounded(field, Side::Lower) && self.is_bounded(field, Side::Upper))
    }

    /// A field that goes only one way can't return, so the rules that always move it are on no
    /// circle. Only the directions that pass `counts` are used.
    fn every_move_advances(&self, counts: impl Fn(&Declaration, Side) -> bool) -> bool {
        let program = &self.instance.program;
        let mut rules: Vec<usize> = (0..program.moves.len()).collect();
        for field in program.fields().cycle().take(self.fields.len().pow(2)) {
            let goes_only = |side, changes: Interval| {
                counts(field, side)
                    && rules.iter().all(|&rule| changes.covers(self.change(rule, field)))
            };
            if goes_only(Side::Lower, Interval::up_to(0))
                || goes_only(Side::Upper, Interval::from(0))
            {
                rules.retain(|&rule| self.change(rule, field).contains(0));
            }
        }
        rules.is_empty()
    }

    /// What a rule adds to a number, or to the size of a set.
    fn change(&self, rule: usize, field: &Declaration) -> Interval {
        let program = &self.instance.program;
        let assignments = program.moves[rule].assignments();
        match field.ty {
            Type::Int | Type::Bool => self.changes[rule][field.index],
            _ if program.splits() => Interval::ALL,
            _ if assignments.iter().all(|assignment| assignment.field != field.index) => {
                Interval::point(0)
            }
            _ => match taking(&program.moves[rule], field.index) {
                Some(taking) => Interval::point(if taking.collects { 1 } else { -1 }),
                None => Interval::ALL,
            },
        }
    }

    /// Whether anything but the size of a word stops a field, or its items, on that side.
    fn is_bounded(&self, field: &Declaration, side: Side) -> bool {
        let items = self.fields[field.index].items;
        match side {
            Side::Upper => items.high < i64::MAX / 2,
            Side::Lower => items.low > i64::MIN / 2,
        }
    }
}

/// For a search that ran out of budget `depth` moves deep: a note that names a field with no
/// bound, unless play is sure to end. `line` has the first, middle and last position.
pub(crate) fn runaway(instance: &Arc<Instance>, depth: usize, line: &[State; 3]) -> Option<String> {
    if depth < SHORTEST_SUSPECT_LINE || !is_modest(&instance.program) {
        return None;
    }
    let facts = Facts::new(instance, &Extent::around(line.iter()));
    if facts.is_sure_to_end() {
        return None;
    }
    let symptom = instance.program.fields().find_map(|field| unbounded(&facts, field, line))?;
    Some(format!(
        "{symptom}, so play may never end. If the game has a limit that these rules leave out, add it; \
         a range makes the moves beyond it illegal, so one that the game doesn't have changes the rules"
    ))
}

fn unbounded(facts: &Facts, field: &Declaration, line: &[State; 3]) -> Option<String> {
    let name = &field.name;
    let values = line.each_ref().map(|state| &state.fields[field.index]);
    let (subject, [first, middle, last]) = match values {
        [Value::Int(_), ..] => (format!("`{name}`"), values.map(Value::int)),
        [Value::List(_), ..] => {
            let lengths = values.map(|list| list.items().len());
            if lengths.is_sorted_by(|a, b| a < b) {
                return Some(format!(
                    "the length of `{name}` has no bound, and reached {}",
                    lengths[2]
                ));
            }
            let extreme = |list| {
                let Interval { low, high } = Extent::of(list).items;
                std::cmp::max_by_key(low, high, |end| end.unsigned_abs())
            };
            (format!("an item of `{name}`"), values.map(extreme))
        }
        _ => return None,
    };
    let side = match () {
        () if first < middle && middle < last && !facts.is_bounded(field, Side::Upper) => "upper",
        () if first > middle && middle > last && !facts.is_bounded(field, Side::Lower) => "lower",
        () => return None,
    };
    Some(format!(
        "{subject} has no {side} bound, and went from {first} to {last} in one line of play"
    ))
}
