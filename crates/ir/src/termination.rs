//! Whether play is sure to end.

use super::Facts;
use super::taking::taking;
use caniwin_lang::{Declaration, Interval, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Upper,
    Lower,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Upper, Self::Lower];

    pub fn name(self) -> &'static str {
        match self {
            Self::Upper => "upper",
            Self::Lower => "lower",
        }
    }

    /// The changes that take a number this way.
    pub fn steps(self) -> Interval {
        match self {
            Self::Upper => Interval::from(1),
            Self::Lower => Interval::up_to(-1),
        }
    }
}

impl Facts {
    /// Whether no move can fail and play can't go round in a circle. Then nothing depends on the
    /// order of moves, and every winning move makes progress.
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
    pub(super) fn is_bounded(&self, field: &Declaration, side: Side) -> bool {
        let items = self.fields[field.index].items;
        match side {
            Side::Upper => items.high < i64::MAX / 2,
            Side::Lower => items.low > i64::MIN / 2,
        }
    }
}
