//! The declared range of an input, as far as the parameters that have one value settle it.

use super::{Given, PartInputs};
use caniwin_lang::{Builtin, Expr, Interval, Op, Type, Value};

impl PartInputs {
    /// It is left open at an end that is more than arithmetic on those parameters and their lengths.
    pub fn declared(&self, slot: usize) -> Interval {
        let [low, high] = self.settled_ends(slot);
        Interval::new(low.unwrap_or(i64::MIN), high.unwrap_or(i64::MAX))
    }

    /// Whether the declared range is sure to cover `range`.
    pub fn allows_all(&self, slot: usize, range: Interval) -> bool {
        let [Some(low), Some(high)] = self.settled_ends(slot) else { return false };
        Interval::new(low, high).covers(range)
    }

    fn settled_ends(&self, slot: usize) -> [Option<i64>; 2] {
        let mut params = Vec::new();
        let earlier = self.program.declarations[..slot].iter().zip(&self.given);
        for (param, given) in earlier.filter(|(declaration, _)| declaration.is_param) {
            params.push(match (given, &param.start) {
                (Given::Nothing, Some(start)) => settled(start, &params),
                _ => given.value().cloned(),
            });
        }
        let declaration = &self.program.declarations[slot];
        let end = |end: &Option<Expr>, open| match end {
            Some(end) => settled(end, &params)?.as_int(),
            None => Some(open),
        };
        [end(&declaration.low, i64::MIN), end(&declaration.high, i64::MAX)]
    }
}

fn settled(expr: &Expr, params: &[Option<Value>]) -> Option<Value> {
    let value = |expr| settled(expr, params);
    match (&expr.op, &expr.args[..]) {
        (Op::Const(constant), _) => Some(constant.clone()),
        (Op::Param(index), _) => params[*index].clone(),
        (Op::Call(Builtin::Len), [collection]) => match collection.ty {
            Type::List(_) => Some((value(collection)?.items().len() as i64).into()),
            Type::Set => Some(value(collection)?.member_count().into()),
            _ => None,
        },
        (Op::Arith(op), [left, right]) => {
            op.apply(value(left)?.as_int()?, value(right)?.as_int()?).ok().map(Value::Int)
        }
        _ => None,
    }
}
