//! Simplifies an expression from its leaves up: shorthands, conditions and choices.

use super::Known;
use super::spell::{self, compare, not, truth};
use caniwin_lang::builtins::Meaning;
use caniwin_lang::{Builtin, Expr, Op, Type};

/// A shorthand of more operations than this is not copied to each use.
const LARGEST_COPIED: usize = 48;

impl Known {
    pub fn simplified(&self, expr: &Expr) -> Expr {
        let simple = match (&expr.op, &expr.args[..]) {
            _ if self.allowance.spend(1).is_none() => expr.clone(),
            (Op::Let(slot), [value, body]) => {
                let (value, name) = (self.simplified(value), Op::Local(*slot));
                let has_loop = body.mentions(&|op| matches!(op, Op::For(_)));
                match is_cheap(&value) || body.count_uses(&name) <= 1 && !has_loop {
                    true => self.simplified(&body.substituting(&name, &value)),
                    false => expr.with_args([value, self.simplified(body)]),
                }
            }
            (Op::And | Op::Or, each) => self.junction(&expr.op, each),
            (Op::Not, [inner]) => self.negation(&self.simplified(inner)),
            (_, []) => expr.clone(),
            (_, args) => {
                let args = Vec::from_iter(args.iter().map(|arg| self.simplified(arg)));
                let expr = expr.with_args(args);
                self.operation(&expr).unwrap_or(expr)
            }
        };
        Expr { span: expr.span, ..simple }
    }

    /// Simplifies the outermost operation, whose arguments are simple.
    fn operation(&self, expr: &Expr) -> Option<Expr> {
        match (&expr.op, &expr.args[..]) {
            (Op::Arith(op), [left, right]) => self.arithmetic(left, *op, right),
            (Op::Compare(relation), [left, right]) => self.comparison(left, *relation, right),
            (Op::If, [_, then, otherwise]) if then == otherwise => Some(then.clone()),
            (Op::If, [Expr { op: Op::Const(holds), .. }, branches @ ..]) => {
                Some(branches[usize::from(holds.int() == 0)].clone())
            }
            (Op::Call(builtin), [argument])
                if let Meaning::OfInt(_) = builtin.definition().meaning =>
            {
                self.function(*builtin, argument)
            }
            _ => self.of_collections(expr).map(|simpler| self.simplified(&simpler)),
        }
    }

    /// Of a condition that is simple.
    fn negation(&self, condition: &Expr) -> Expr {
        match (&condition.op, &condition.args[..]) {
            (Op::Const(holds), _) => truth(holds.int() == 0),
            (Op::Not, [inner]) => inner.clone(),
            (Op::And, each) => self.junction(&Op::Or, &Vec::from_iter(each.iter().map(not))),
            (Op::Or, each) => self.junction(&Op::And, &Vec::from_iter(each.iter().map(not))),
            (Op::Compare(relation), [left, right]) => {
                self.simplified(&compare(left, relation.negated(), right))
            }
            _ => not(condition),
        }
    }

    /// `op` is `And` or `Or`. Each condition is reached only if those before it haven't decided.
    fn junction(&self, op: &Op, conditions: &[Expr]) -> Expr {
        let (decisive, idle) = (truth(*op == Op::Or), truth(*op == Op::And));
        let mut kept: Vec<Expr> = Vec::new();
        for condition in conditions.iter().map(|condition| self.simplified(condition)) {
            for part in if condition.op == *op { condition.args } else { vec![condition] } {
                if part == decisive {
                    return decisive;
                } else if part != idle && !kept.contains(&part) {
                    kept.push(part);
                }
            }
        }
        match kept.len() {
            0 | 1 => kept.pop().unwrap_or(idle),
            _ if *op == Op::And => spell::all(kept),
            _ => spell::any(kept),
        }
    }
}

/// Whether evaluating it again at each use costs next to nothing.
pub fn is_cheap(value: &Expr) -> bool {
    fn has_no_loop(expr: &Expr) -> bool {
        let is_one_step = match expr.op {
            Op::Call(Builtin::Len | Builtin::Height | Builtin::Width | Builtin::Abs) => true,
            Op::Arith(_) | Op::Compare(_) | Op::Not | Op::And | Op::Or | Op::If => true,
            Op::Index | Op::Slice | Op::Member(_) | Op::Tuple => true,
            Op::List => expr.ty == Type::ints(),
            _ => expr.args.is_empty(),
        };
        is_one_step && expr.args.iter().all(has_no_loop)
    }
    value.size() <= LARGEST_COPIED && has_no_loop(value)
}
