//! The numbers and characters that rules write out.

use super::{Expr, Op, Program, Value};

#[derive(Default)]
pub struct Literals {
    pub numbers: Vec<i64>,
    /// The codes of each text or character in quotes.
    pub(crate) texts: Vec<Vec<i64>>,
}

impl Program {
    /// Those in `expr`, which is from its source.
    pub fn literals(&self, expr: &Expr) -> Literals {
        let mut found = Literals::default();
        self.add_literals(expr, &mut found);
        found
    }

    pub fn quoted_texts(&self) -> Vec<Vec<i64>> {
        self.exprs().flat_map(|expr| self.literals(expr).texts).collect()
    }

    fn add_literals(&self, expr: &Expr, found: &mut Literals) {
        let is_quoted = || self.source[expr.span.range()].starts_with(['"', '\'']);
        match &expr.op {
            Op::Const(Value::List(codes)) if is_quoted() => {
                found.texts.push(codes.iter().filter_map(Value::as_int).collect())
            }
            Op::Const(Value::Int(code)) if is_quoted() => found.texts.push(vec![*code]),
            Op::Const(Value::Int(number)) => found.numbers.push(*number),
            _ => expr.args.iter().for_each(|arg| self.add_literals(arg, found)),
        }
    }
}
