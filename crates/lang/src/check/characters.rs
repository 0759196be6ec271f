//! Which expressions hold characters, and whose alphabet those are from.
//!
//! A character is an integer to the type checker. But one that is written out and is not in the
//! alphabet can never be stored or matched, so the rules would silently be of another game.

use super::scope::{Checker, Provenance};
use crate::diagnostic::Checked;
use crate::notation::show_character;
use crate::{Builtin, Declaration, Expr, Mistake, Notation, Op, Value};

/// A text with no alphabet may be used as a list of codes.
fn has_strict_cells(declared: &Declaration) -> bool {
    declared.alphabet.is_some() || declared.notation == Notation::Board
}

impl Checker<'_> {
    /// `None` unless `expr` is a character, or holds only characters.
    pub(super) fn provenance(&self, expr: &Expr) -> Option<Provenance> {
        match &expr.op {
            Op::Const(_) => self.quoted.contains(&expr.span).then_some(Provenance::Elsewhere),
            Op::Call(Builtin::ValueOptions) => Some(Provenance::Elsewhere),
            Op::Call(Builtin::Min | Builtin::Max) => self.provenance(&expr.args[0]),
            Op::Local(slot) => self.provenances.get(slot).cloned(),
            op @ (Op::Param(_) | Op::Field(_)) => {
                let notation = self.program.declaration_named_by(op)?.notation;
                matches!(notation, Notation::Text | Notation::Board)
                    .then(|| Provenance::Declared(op.clone()))
            }
            _ => {
                let mut provenances = expr.contributors().iter().map(|arg| self.provenance(arg));
                let first = provenances.next()??;
                provenances.try_fold(first, |all, next| {
                    Some(if next? == all { all } else { Provenance::Elsewhere })
                })
            }
        }
    }

    pub fn holds_characters(&self, expr: &Expr) -> bool {
        self.provenance(expr).is_some()
    }

    /// Records that the local in `slot` is `source`, or a part of it: whose characters, and in what range.
    pub(super) fn note_provenance(&mut self, slot: usize, source: &Expr) {
        self.local_ranges.insert(slot, self.range_of(source));
        if let Some(provenance) = self.provenance(source) {
            self.provenances.insert(slot, provenance);
        }
    }

    /// Refuses what is written out in `value` and is not in the alphabet of `declared`.
    pub(super) fn refuse_strangers(&self, value: &Expr, declared: &Declaration) -> Checked<()> {
        if !has_strict_cells(declared) {
            return Ok(());
        }
        let codes = match &value.op {
            Op::Const(Value::List(codes)) => &codes[..],
            Op::Const(code @ Value::Int(_)) => std::slice::from_ref(code),
            _ if value.contributors().is_empty() => {
                return self.refuse_number_as_cell(value, declared);
            }
            _ => {
                let mut parts = value.contributors().iter();
                return parts.try_for_each(|part| self.refuse_strangers(part, declared));
            }
        };
        self.refuse_bare_digit(value, declared)?;
        let Some(alphabet) = &declared.alphabet else { return Ok(()) };
        let Some(stranger) = codes.iter().find(|code| !alphabet.spells(code)) else {
            return Ok(());
        };
        let (shown, name) = (show_character(stranger.int()), declared.name.clone());
        Err(value.span.error(Mistake::NotInAlphabet(shown, name, alphabet.clone())))
    }

    /// The same for a value that is compared with the characters of `other`.
    pub(super) fn refuse_strangers_beside(&self, value: &Expr, other: &Expr) -> Checked<()> {
        self.holder_of(other).map_or(Ok(()), |declared| self.refuse_strangers(value, declared))
    }

    /// The board, or the text with an alphabet, that all the characters of `expr` come from.
    pub(super) fn holder_of(&self, expr: &Expr) -> Option<&Declaration> {
        let Provenance::Declared(source) = self.provenance(expr)? else { return None };
        self.program.declaration_named_by(&source).filter(|declared| has_strict_cells(declared))
    }

    /// Whoever writes 1 beside a character means '1', and not the character of code 1.
    fn refuse_bare_digit(&self, value: &Expr, declared: &Declaration) -> Checked<()> {
        match value.op {
            Op::Const(Value::Int(digit @ 0..=9)) if !self.quoted.contains(&value.span) => {
                Err(value.span.error(Mistake::DigitAsCell(declared.name.clone(), digit)))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn refuse_bare_digit_beside(&self, value: &Expr, other: &Expr) -> Checked<()> {
        self.holder_of(other).map_or(Ok(()), |declared| self.refuse_bare_digit(value, declared))
    }

    pub(super) fn refuse_character_as_score(&self, score: &Expr) -> Checked<()> {
        let Some(declared) = self.holder_of(score) else {
            return self.refuse_cells_as_number(score);
        };
        Err(score.span.error(Mistake::CellAsScore(declared.name.clone())))
    }

    /// The same for the list that follows `into`.
    pub(super) fn refuse_strangers_in_parts(&self, parts: &Expr) -> Checked<()> {
        if self.program.field_slots.len() == 1 {
            return self.refuse_strangers(parts, self.program.field(0));
        } else if parts.op == Op::Tuple {
            let mut fields = parts.args.iter().zip(self.program.fields());
            return fields.try_for_each(|(value, field)| self.refuse_strangers(value, field));
        }
        parts.contributors().iter().try_for_each(|part| self.refuse_strangers_in_parts(part))
    }
}
