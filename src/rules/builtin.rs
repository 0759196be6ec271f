//! The rules of the two built-in games.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::{Instance, Interval, State, Type, Value};
use crate::game::{Budget, Outcome, Result, numbers};

#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    pub name: Arc<str>,
    pub is_param: bool,
    pub is_text: bool,
    pub ty: Type,
    /// Its place among the parameters, or among the fields.
    pub index: usize,
    low: Option<i64>,
}

impl Declaration {
    pub fn is_input(&self) -> bool {
        self.low.is_some()
    }

    pub fn constant_range(&self) -> Option<Interval> {
        Some(Interval::new(self.low.unwrap_or(i64::MIN), i64::MAX))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub name: String,
    pub source: String,
    pub declarations: Vec<Declaration>,
    pub misere: bool,
    pub uses_turn: bool,
}

pub(crate) enum Start {
    Ready(Arc<Instance>, State),
    Refused(String),
}

impl Program {
    pub fn builtin(name: &str, source: &str) -> Self {
        let declare = |name: &str, is_param, ty, index, low| Declaration {
            name: name.into(),
            is_param,
            is_text: false,
            ty,
            index,
            low,
        };
        let declarations = match name {
            "divisor" => vec![declare("n", false, Type::Int, 0, Some(1))],
            _ => vec![
                declare("top", true, Type::Int, 0, Some(1)),
                declare("total", true, Type::Int, 1, Some(0)),
                declare("pool", false, Type::Set, 0, None),
                declare("reached", false, Type::Int, 1, None),
            ],
        };
        Self {
            name: name.into(),
            source: source.into(),
            declarations,
            misere: false,
            uses_turn: false,
        }
    }

    pub fn obstacle_to_sums(&self) -> Option<&'static str> {
        (self.name == "pick").then_some("an ending")
    }

    pub fn start(self: &Arc<Self>, given: &[Option<Value>], _: &Budget) -> Result<Start> {
        for (declaration, value) in self.declarations.iter().zip(given) {
            if let (Some(low), Some(value)) = (declaration.low, value)
                && value.int() < low
            {
                let name = &declaration.name;
                return Ok(Start::Refused(format!("{name} must be in {low}.., but it is {value}")));
            }
        }
        let (params, fields) = match given {
            [Some(top), Some(total), pool, reached] => {
                let pool = match (pool, top.int()) {
                    (Some(pool), _) => pool.clone(),
                    (_, top @ ..128) => Value::Set(u128::MAX >> (127 - top) & !1),
                    _ => {
                        return Err(crate::Error::input("sets hold 0..127, so top is at most 127"));
                    }
                };
                (vec![top.clone(), total.clone()], vec![pool, reached.clone().unwrap_or(0.into())])
            }
            _ => (vec![], given.iter().flatten().cloned().collect()),
        };
        let instance = Instance { program: self.clone(), params, ranges: Vec::new() };
        Ok(Start::Ready(Arc::new(instance), State { fields: fields.into(), turn: 0 }))
    }
}

pub(crate) enum Successor {
    To(State),
}

pub(crate) struct Played {
    x: i64,
    pub successor: Successor,
    pub gain: i64,
    pub ends: Option<Outcome>,
}

impl Played {
    pub fn name(&self) -> Option<Arc<str>> {
        None
    }

    pub fn bindings(&self) -> Vec<(Arc<str>, Value)> {
        vec![("x".into(), self.x.into())]
    }
}

pub(crate) struct Machine {
    pub instance: Arc<Instance>,
}

impl Machine {
    pub fn new(instance: &Arc<Instance>, _: &Budget) -> Self {
        Self { instance: instance.clone() }
    }

    pub fn ending(&mut self, state: &State) -> Result<Option<Outcome>> {
        Ok((state.fields[0] == Value::Set(0)).then_some(Outcome::Draw))
    }

    pub fn stuck(&mut self, _: &State) -> Result<i64> {
        Ok(Outcome::win_if(self.instance.program.misere) as i64)
    }

    pub fn moves(
        &mut self,
        state: &State,
        visit: &mut dyn FnMut(Played) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let choices: Vec<i64> = match state.fields[0] {
            Value::Set(pool) => numbers::members(pool).map(i64::from).collect(),
            ref n => {
                numbers::divisors(n.int() as u64).into_iter().filter(|&x| x < n.int()).collect()
            }
        };
        for x in choices {
            let (fields, over) = match &state.fields[..] {
                [pool, reached] => {
                    let reached = reached.int().saturating_add(x);
                    let over = reached >= self.instance.params[1].int();
                    (vec![Value::Set(pool.set() ^ 1 << x), reached.into()], over)
                }
                fields => (vec![Value::Int(fields[0].int() - x)], false),
            };
            let successor = Successor::To(State { fields: fields.into(), turn: 0 });
            let ends = over.then(|| Outcome::win_if(self.instance.program.misere));
            if visit(Played { x, successor, gain: 0, ends })?.is_break() {
                break;
            }
        }
        Ok(())
    }
}

impl Program {
    pub fn splits(&self) -> bool {
        false
    }
    pub fn scores(&self) -> bool {
        false
    }
    pub fn moves_look_alike(&self) -> bool {
        false
    }
    pub fn is_plain_input(&self, slot: usize) -> bool {
        !self.declarations[slot].is_param
    }
}
