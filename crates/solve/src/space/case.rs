//! Assignments of values to the free inputs, and the starts that they give.

use super::{Free, Space, points};
use crate::inputs::{show_inputs, start};
use crate::{Part, Position};
use caniwin_core::runtime::{Budget, Result};
use caniwin_lang::{Declaration, Interval, State, Value};

/// A value for each declaration that has none from the rules. The field of a sum holds a list of its parts.
pub type Case = Vec<Option<Value>>;

/// A value for each free input that is no integer, in declared order.
pub type Filling = Vec<Value>;

impl Space {
    /// The case in which the free inputs have these values.
    pub fn case(&self, values: impl IntoIterator<Item = Value>) -> Case {
        let mut case: Case = self.given().iter().map(|given| given.value().cloned()).collect();
        for (free, value) in self.free.iter().zip(values) {
            case[free.slot] = Some(value);
        }
        case
    }

    /// The case with `point` for the free integers, and `filling` for the rest.
    pub fn join(&self, filling: &[Value], point: &[i64]) -> Case {
        let (mut filling, mut point) = (filling.iter(), point.iter());
        let next = |free: &Free| match free.is_integer() {
            true => point.next().copied().map(Value::Int),
            false => filling.next().cloned(),
        };
        self.case(self.free.iter().map_while(next))
    }

    /// Of the free inputs.
    pub fn values<'a>(&'a self, case: &'a Case) -> impl Iterator<Item = &'a Value> + Clone {
        self.free.iter().map(|free| case[free.slot].as_ref().expect("a case fills each free input"))
    }

    /// Every input by name, as users see it.
    pub fn bindings(&self, case: &Case) -> Vec<(String, Value)> {
        let binding = |(declaration, value): (&Declaration, &Option<Value>)| {
            Some((declaration.name.to_string(), declaration.present(value.as_ref()?)))
        };
        self.program.declarations.iter().zip(case).filter_map(binding).collect()
    }

    /// `k = 3, n = 50`
    pub fn show_point(&self, point: &[i64]) -> String {
        show_inputs(&self.bindings(&self.join(&[], point)))
    }

    /// About the memory that `case` takes.
    pub fn bytes_of(&self, case: &Case) -> u64 {
        let items = |value: &Value| {
            if let Value::Graph(graph) = value { graph.size() } else { value.weight() }
        };
        ((self.values(case).map(items).sum::<usize>() + 2 * case.len() + 4) * size_of::<Value>())
            as u64
    }

    /// The position at a point, or why the rules refuse it.
    pub fn position_at(&self, point: &[i64], budget: &Budget) -> Result<Result<Position, String>> {
        let variables = self.free.iter().filter(|free| free.is_integer());
        let mut assigned = variables.zip(point).peekable();
        self.inputs.position_with(budget, |part, slot| {
            let (_, &value) =
                assigned.next_if(|(free, _)| (free.part, free.slot) == (part, slot))?;
            Some(value)
        })
    }

    /// The start of the one game at a point, unless the rules exclude it.
    pub fn start(&self, point: &[i64], budget: &Budget) -> Result<Option<Part>> {
        Ok(self.position_at(point, budget)?.ok().and_then(|mut position| position.parts.pop()))
    }

    /// A start among the smallest, if the rules allow one.
    pub fn first_start(&self, budget: &Budget) -> Result<Option<Part>> {
        points(&self.boxed(1 << 12))
            .find_map(|point| self.start(&point, budget).transpose())
            .transpose()
    }

    /// The last row of a table, if the rules allow one of its last few. It leaves any fault to the table.
    pub fn last_position(&self, budget: &Budget) -> Option<Position> {
        const MOST_TRIED: usize = 256;
        let ranges = self.ranges();
        let from_end = |(at, range): (i64, &Interval)| range.high - (at - range.low);
        let backwards =
            points(&ranges).map(|it| Vec::from_iter(it.into_iter().zip(&ranges).map(from_end)));
        backwards.take(MOST_TRIED).find_map(|point| self.position_at(&point, budget).ok()?.ok())
    }

    /// The start position, or why the rules refuse the case.
    pub fn position(&self, case: &Case, budget: &Budget) -> Result<Result<Position, String>> {
        let part = |case: &Case| start(&self.program, case, self.inputs.turn, budget);
        let Some(slot) = self.parts_slot() else {
            return Ok(part(case)?.map(|part| Position::of(vec![part])));
        };
        let unchecked = self.program.declarations[slot]
            .constant_range()
            .filter(|_| self.program.is_plain_input(slot));
        let sizes = case[slot].as_ref().expect("a case fills each free input").items();
        let (mut one, mut parts) = (case.clone(), Vec::<Part>::with_capacity(sizes.len()));
        for size in sizes {
            let shared = parts.first().map(|first| first.instance.clone());
            let part = match shared {
                Some(instance) if unchecked.is_some_and(|range| range.contains(size.int())) => {
                    Part {
                        instance,
                        state: State { turn: parts[0].state.turn, ..State::heap(size.int()) },
                    }
                }
                _ => {
                    one[slot] = Some(size.clone());
                    match part(&one)? {
                        Ok(part) => {
                            Part { instance: shared.unwrap_or(part.instance), state: part.state }
                        }
                        Err(refusal) => return Ok(Err(refusal)),
                    }
                }
            };
            parts.push(part);
        }
        Ok(Ok(Position { misere: self.program.misere, ..Position::of(parts) }))
    }

    /// The start of the one game, or the last part of a sum, unless the rules refuse the case.
    pub fn start_of(&self, case: &Case, budget: &Budget) -> Result<Option<Part>> {
        Ok(self.position(case, budget)?.ok().and_then(|mut position| position.parts.pop()))
    }

    /// `case` with the fields of `position`, which came from it. It may be no such start.
    pub fn with_fields_of(&self, case: &Case, position: &Position) -> Case {
        let mut changed = case.clone();
        for free in self.free.iter().filter(|free| !self.declaration(free).is_param) {
            let mut fields = position.parts.iter().map(|part| part.declared(free.slot).clone());
            let value =
                if self.parts_slot().is_some() { Some(fields.collect()) } else { fields.next() };
            changed[free.slot] = value.or(changed[free.slot].take());
        }
        changed
    }
}
