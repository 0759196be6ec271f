//! Evaluates calls of built-in functions.

use smallvec::SmallVec;

use super::evaluate::{Scope, stop_if};
use crate::language::arithmetic::OVERFLOW;
use crate::language::builtins::{Fold, Meaning, NO_ITEMS};
use crate::language::{Builtin, Expr, Op, Type, Value};
use crate::runtime::Result;

impl Scope<'_> {
    /// A call whose result is an integer or a condition.
    pub(super) fn call_for_int(&mut self, builtin: Builtin, call: &Expr) -> Result<i64> {
        match builtin.definition().meaning {
            Meaning::OfInt(function) => {
                let argument = self.int(&call.args[0])?;
                self.checked(call, function(argument))
            }
            Meaning::Fold(_)
                if builtin == Builtin::Len && !matches!(call.args[0].op, Op::For(_)) =>
            {
                self.len(call)
            }
            Meaning::Fold(fold) => self.fold(fold, call),
            _ => Ok(self.call(builtin, call)?.int()),
        }
    }

    pub(super) fn call(&mut self, builtin: Builtin, call: &Expr) -> Result<Value> {
        let mut arguments = SmallVec::<[Value; 3]>::new();
        for (argument, takes) in call.args.iter().zip(builtin.definition().takes) {
            arguments.push(match takes.is_collection() && argument.ty == Type::Set {
                true => Value::List(self.collect(argument)?.into()),
                false => self.value(argument)?,
            });
        }
        let result = self.checked(call, builtin.apply(&arguments))?;
        let weight = result.weight();
        self.ticker
            .tick((builtin.definition().work)(&arguments) + 40 * weight as u64, self.budget)?;
        self.make_room(call, weight as u128)?;
        Ok(result)
    }

    fn fold(&mut self, fold: Fold, call: &Expr) -> Result<i64> {
        let others: Vec<Value> =
            call.args[1..].iter().map(|other| self.value(other)).collect::<Result<_>>()?;
        let mut total = fold.empty;
        let _ = self.each(&call.args[0], &mut |scope, item| {
            total = Some(scope.checked(call, fold.add(total, &item, &others))?);
            Ok(stop_if(total == fold.decisive))
        })?;
        self.checked(call, total.ok_or(NO_ITEMS))
    }

    /// The length of a collection that needs no walk.
    fn len(&mut self, call: &Expr) -> Result<i64> {
        if let Some(range) = self.range(&call.args[0])? {
            return self.checked(call, range.count().try_into().map_err(|_| OVERFLOW));
        }
        Ok(match self.value(&call.args[0])? {
            Value::Set(set) => set.count_ones().into(),
            list => list.items().len() as i64,
        })
    }
}
