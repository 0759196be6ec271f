//! From input values to a start position.

use std::sync::Arc;

use smallvec::SmallVec;

use super::evaluate::Scope;
use super::running_sums::RunningSums;
use crate::{Expr, Instance, Interval, Program, State, Value};
use caniwin_core::runtime::{Budget, Result, Ticker};

pub enum Start {
    Ready(Arc<Instance>, State),
    /// The inputs are outside a declared range or fail a precondition, for this reason.
    Refused(String),
}

impl Program {
    /// `given` has an entry for each declaration, and a value for each input.
    pub fn start(self: &Arc<Self>, given: &[Option<Value>], budget: &Budget) -> Result<Start> {
        let (mut params, mut fields, mut ranges) = (Vec::new(), SmallVec::new(), Vec::new());
        let mut locals = vec![Value::Int(0); self.locals];
        let (mut ticker, mut running_sums) = (Ticker::default(), RunningSums::default());
        // One more round than there are declarations, for the preconditions after the last.
        for (slot, given) in given.iter().chain([&None]).enumerate() {
            let (locals, ticker) = (&mut locals[..], &mut ticker);
            let mut scope = Scope {
                program: self,
                params: &params,
                fields: &fields,
                turn: 0,
                locals,
                variables: &[],
                budget,
                ticker,
                running_sums: Some(&mut running_sums),
            };
            for (_, condition) in self.requirements.iter().filter(|it| it.0 == slot) {
                if !scope.test(condition)? {
                    return Ok(Start::Refused(format!(
                        "the inputs fail `require {}`",
                        self.quote(condition)
                    )));
                }
            }
            let Some(declaration) = self.declarations.get(slot) else { break };
            let mut end =
                |end: &Option<Expr>, open| end.as_ref().map_or(Ok(open), |end| scope.int(end));
            let range =
                Interval::new(end(&declaration.low, i64::MIN)?, end(&declaration.high, i64::MAX)?);
            let value = match (given, &declaration.start) {
                (Some(value), _) => value.clone(),
                (None, Some(start)) => scope.value(start)?,
                (None, None) => {
                    return Ok(Start::Refused(format!("{} has no value", declaration.name)));
                }
            };
            if let Some(objection) = declaration.objection(&value, range) {
                return Ok(Start::Refused(objection));
            }
            if declaration.is_param {
                params.push(value);
            } else {
                fields.push(value);
                ranges.push(range);
            }
        }
        let instance = Instance { program: self.clone(), params, ranges };
        Ok(Start::Ready(Arc::new(instance), State { fields, turn: 0 }))
    }
}
