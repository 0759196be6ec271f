//! Evaluates calls of built-in functions.

use smallvec::SmallVec;

use super::evaluate::{Scope, stop_if};
use crate::Fault;
use crate::builtins::{Fold, Meaning};
use crate::graph::VertexList;
use crate::{Builtin, Expr, Op, Type, Value};
use caniwin_core::runtime::Result;

impl Scope<'_> {
    /// A call whose result is an integer or a condition.
    pub(super) fn call_for_int(&mut self, builtin: Builtin, call: &Expr) -> Result<i64> {
        match builtin.definition().meaning {
            Meaning::OfInt(function) => {
                let argument = self.int(&call.args[0])?;
                self.checked(call, function(argument))
            }
            Meaning::Fold(_) if builtin == Builtin::Len && !needs_walk(&call.args[0]) => {
                self.len(call)
            }
            Meaning::Fold(_)
                if builtin == Builtin::Sum
                    && let Some(sum) = self.sum_of_slice(&call.args[0])? =>
            {
                Ok(sum)
            }
            Meaning::Fold(fold) => self.fold(fold, call),
            _ => Ok(self.call(builtin, call)?.int()),
        }
    }

    pub(super) fn call(&mut self, builtin: Builtin, call: &Expr) -> Result<Value> {
        let arguments = self.arguments(builtin, call)?;
        self.ticker.tick((builtin.definition().work)(&arguments), self.budget)?;
        let result = self.checked(call, builtin.apply(&arguments))?;
        let weight = result.weight();
        self.ticker.tick(40 * weight as u64, self.budget)?;
        self.make_room(call, weight as u128)?;
        Ok(result)
    }

    /// Evaluates the arguments, and charges the budget for what the function will do with them.
    fn arguments(&mut self, builtin: Builtin, call: &Expr) -> Result<SmallVec<[Value; 3]>> {
        let mut arguments = SmallVec::new();
        for (argument, takes) in call.args.iter().zip(builtin.definition().takes) {
            arguments.push(match takes.is_collection() && argument.ty == Type::Set {
                true => Value::List(self.collect(argument)?.into()),
                false => self.value(argument)?,
            });
        }
        match builtin.definition().size.map(|size| size(&arguments)) {
            None => {}
            Some(size) if matches!(builtin, Builtin::Subsets | Builtin::Sublists) => {
                self.make_room(call, size)?
            }
            Some(size) => self.afford(size as u64)?,
        }
        Ok(arguments)
    }

    /// The vertices that `source` gives, if it is such a call.
    pub(super) fn vertex_list(&mut self, source: &Expr) -> Result<Option<VertexList>> {
        let Op::Call(builtin) = source.op else { return Ok(None) };
        let Meaning::Vertices(function) = builtin.definition().meaning else { return Ok(None) };
        let arguments = self.arguments(builtin, source)?;
        self.checked(source, function(&arguments)).map(Some)
    }

    fn fold(&mut self, fold: Fold, call: &Expr) -> Result<i64> {
        let others: Vec<Value> =
            call.args[1..].iter().map(|other| self.value(other)).collect::<Result<_>>()?;
        let mut total = fold.empty;
        let _ = self.each(&call.args[0], &mut |scope, item| {
            total = Some(scope.checked(call, fold.add(total, &item, &others))?);
            Ok(stop_if(total == fold.decisive))
        })?;
        self.checked(call, total.ok_or(Fault::NoItems))
    }

    /// The sum of a slice of a parameter, if running sums give it.
    fn sum_of_slice(&mut self, slice: &Expr) -> Result<Option<i64>> {
        let params = self.params;
        let (Op::Slice, [Expr { op: Op::Param(index), .. }, ..]) = (&slice.op, &slice.args[..])
        else {
            return Ok(None);
        };
        let Value::List(list) = &params[*index] else { return Ok(None) };
        let ends = self.slice_ends(slice, list.len())?;
        Ok(self.running_sums.as_mut().and_then(|sums| sums.of(list, ends)))
    }

    /// The length of a collection that needs no walk.
    fn len(&mut self, call: &Expr) -> Result<i64> {
        if let Some(range) = self.range(&call.args[0])? {
            return self.checked(call, range.count().try_into().map_err(|_| Fault::Overflow));
        }
        if let Some(vertices) = self.vertex_list(&call.args[0])? {
            return Ok(vertices.as_slice().len() as i64);
        }
        Ok(match self.value(&call.args[0])? {
            Value::List(items) => items.len() as i64,
            set => set.member_count(),
        })
    }
}

/// A comprehension is never stored.
fn needs_walk(source: &Expr) -> bool {
    matches!(source.op, Op::For(_))
}
