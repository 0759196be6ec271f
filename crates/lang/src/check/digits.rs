//! Refuses arithmetic that takes a character for the number that it shows.
//!
//! The cell `'1'` holds 49, so `1 - b[r][c]` is no character and `1..b[r][c]` has 49 members.
//! Such slips show in the range of an expression's values.

use super::scope::Checker;
use crate::arithmetic::Arith;
use crate::diagnostic::{Checked, Diagnostic};
use crate::{Builtin, Declaration, Expr, Interval, Mistake, Op, Type, interval_arithmetic};

/// The codes of all visible characters.
const VISIBLE: Interval = Interval::new(b' ' as i64, char::MAX as i64);
/// Numbers in here are no visible character, nor the negative of one.
const SMALL: Interval = Interval::new(1 - VISIBLE.low, VISIBLE.low - 1);
const DIGITS: Interval = Interval::new(b'0' as i64, b'9' as i64);
const OF_NUMBERS: [Builtin; 6] = [
    Builtin::IsPrime,
    Builtin::IsSquare,
    Builtin::IsPow2,
    Builtin::Isqrt,
    Builtin::Divisors,
    Builtin::Factors,
];

fn codes_of(declared: &Declaration) -> Interval {
    declared.alphabet.as_ref().map_or(VISIBLE, |alphabet| alphabet.span())
}

fn cells_are_characters(expr: &Expr, declared: &Declaration) -> Diagnostic {
    expr.span.error(Mistake::CellAsNumber(declared.name.clone()))
}

impl Checker<'_> {
    /// A range that holds the integer `expr`, or every integer in it.
    pub(super) fn range_of(&self, expr: &Expr) -> Interval {
        if let Some(declared) = self.holder_of(expr) {
            return codes_of(declared);
        }
        let arg = |index: usize| self.range_of(&expr.args[index]);
        match &expr.op {
            Op::Const(_) => expr.as_int().map_or(Interval::ALL, Interval::point),
            Op::Turn => Interval::new(0, 1),
            op @ (Op::Param(_) | Op::Field(_)) => {
                let declared = self.program.declaration_named_by(op);
                declared.and_then(Declaration::constant_range).unwrap_or(Interval::ALL)
            }
            Op::Local(slot) => self.local_ranges.get(slot).copied().unwrap_or(Interval::ALL),
            // Its bounds are too loose to show that `cell ^ 1` is a character.
            Op::Arith(Arith::Xor) => Interval::ALL,
            Op::Arith(op) => interval_arithmetic::binary(*op, arg(0), arg(1)).0,
            Op::Range => Interval::new(arg(0).low, arg(1).high),
            _ if expr.contributors().is_empty() => Interval::ALL,
            _ => {
                let ranges = expr.contributors().iter().map(|part| self.range_of(part));
                ranges.fold(Interval::EMPTY, Interval::join)
            }
        }
    }

    /// Refuses a value that is worked out for a cell of `declared`, and can never be one.
    pub(super) fn refuse_number_as_cell(
        &self,
        value: &Expr,
        declared: &Declaration,
    ) -> Checked<()> {
        let range = self.range_of(value);
        let is_no_character = range.meet(codes_of(declared)).is_empty() && !range.is_empty();
        // `cell + 1` may pass the end of the alphabet, which only makes the move illegal.
        let is_far = SMALL.covers(range) || range.high < 0 || self.scales_a_cell(value);
        match is_no_character && is_far {
            true => Err(cells_are_characters(value, declared)),
            false => Ok(()),
        }
    }

    /// Whether it multiplies a cell, or adds two.
    fn scales_a_cell(&self, value: &Expr) -> bool {
        let mut cells = value.args.iter().map(|arg| self.cell_taken_as_number(arg).is_some());
        match value.op {
            Op::Arith(Arith::Add) => cells.all(|is_cell| is_cell),
            Op::Arith(Arith::Mul | Arith::Shl | Arith::Pow) => cells.any(|is_cell| is_cell),
            _ => false,
        }
    }

    /// Refuses to compare a small number with arithmetic on cells, or to range from one to the other.
    pub(super) fn refuse_cells_beside_number(&self, first: &Expr, second: &Expr) -> Checked<()> {
        for (cells, number) in [(first, second), (second, first)] {
            // A negative number may stand for no character at all.
            let is_small = number.ty == Type::Int
                && Interval::new(0, SMALL.high).covers(self.range_of(number))
                && self.provenance(number).is_none();
            let declared = self.program.declaration_named_by(&number.op);
            let is_typed = number.ty == Type::Int && declared.is_some_and(Declaration::is_input);
            if is_small || is_typed && self.digit_holder(cells).is_some() {
                self.refuse_cells_as_number(cells)?;
            }
        }
        Ok(())
    }

    /// Refuses to add cells to a `target` that is a number, or to take them from it.
    pub(super) fn refuse_cells_as_amount(&self, target: &Expr, amount: &Expr) -> Checked<()> {
        if self.holds_characters(target) { Ok(()) } else { self.refuse_cells_as_number(amount) }
    }

    /// Refuses to multiply, divide or factorise a digit's code.
    pub(super) fn refuse_digit_as_operand(&self, expr: &Expr) -> Checked<()> {
        let differs_by_code = match expr.op {
            Op::Arith(Arith::Mul | Arith::Div | Arith::Pow) => true,
            Op::Arith(Arith::Mod) => {
                expr.args[1].as_int().is_none_or(|by| DIGITS.low.checked_rem(by) != Some(0))
            }
            Op::Call(builtin) => OF_NUMBERS.contains(&builtin),
            _ => false,
        };
        let digit =
            expr.args.iter().filter(|_| differs_by_code).find_map(|arg| self.digit_holder(arg));
        digit.map_or(Ok(()), |declared| Err(cells_are_characters(expr, declared)))
    }

    /// The text or board, if `expr` is one of its cells and they are all digits.
    fn digit_holder(&self, expr: &Expr) -> Option<&Declaration> {
        let holder = self.holder_of(expr).filter(|_| expr.ty == Type::Int);
        holder.filter(|declared| DIGITS.covers(codes_of(declared)))
    }

    /// For a score, or whatever else must be a number.
    pub(super) fn refuse_cells_as_number(&self, expr: &Expr) -> Checked<()> {
        self.cell_taken_as_number(expr)
            .map_or(Ok(()), |declared| Err(cells_are_characters(expr, declared)))
    }

    /// The text or board, if `expr` is made of its cells and of small numbers alone, and is still
    /// as large as a code.
    fn cell_taken_as_number(&self, expr: &Expr) -> Option<&Declaration> {
        if let (Op::Call(Builtin::Sum), [items]) = (&expr.op, &expr.args[..]) {
            return self.holder_of(items);
        }
        let is_large = expr.ty == Type::Int && self.range_of(expr).meet(SMALL).is_empty();
        self.cell_in_arithmetic(expr).filter(|_| is_large)
    }

    fn cell_in_arithmetic(&self, expr: &Expr) -> Option<&Declaration> {
        let Op::Arith(_) = expr.op else { return self.holder_of(expr) };
        let mut holder = None;
        for arg in &expr.args {
            match self.cell_in_arithmetic(arg) {
                Some(declared) => holder = Some(declared),
                None if SMALL.covers(self.range_of(arg)) => {}
                None => return None,
            }
        }
        holder
    }
}
