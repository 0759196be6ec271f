//! Cases: whole inputs of any type, listed from the smallest, drawn at random, shrunk and solved.

mod draw;
mod nearby;
mod probes;
mod sampler;
mod shape;
mod shrink;
mod smallest;
mod solving;
mod tally;
mod write;

use std::hash::BuildHasher;
use std::sync::Arc;

pub use draw::Characters;
pub use nearby::Lengthening;
pub use probes::probes;
pub use sampler::{Known, Sampler};
pub use shape::{Bound, Shape, Signs};
pub use smallest::{Smallest, smallest};
pub use solving::{Asked, CaseSolver, Reached, Truth};
pub use tally::Tally;
pub use write::Header;

use super::domain::Filling;
use super::{Given, Inputs, Method, Part, Position};
use caniwin_core::runtime::{Budget, Error, Result};
use caniwin_lang::{ContestFormat, Declaration, Layout, Program, Start, State, Structure, Value};

/// A value for each declaration that has none from the rules. The field of a sum holds a list of its parts.
pub type Case = Vec<Option<Value>>;

/// Stands for a case in a set of those that have been met, since a case may be large.
fn fingerprint(case: &Case) -> u64 {
    foldhash::quality::FixedState::default().hash_one(case)
}

/// An input that was left out or given a range.
#[derive(Clone, Debug)]
pub struct Free {
    pub slot: usize,
    pub shape: Shape,
}

/// All the cases that some inputs leave open.
#[derive(Clone)]
pub struct Space {
    pub program: Arc<Program>,
    pub inputs: Inputs,
    pub format: ContestFormat,
    /// In declared order.
    pub free: Vec<Free>,
    /// The slot of the field that is given once for each part of a sum.
    parts: Option<usize>,
}

impl Space {
    /// Cases that need not be written down.
    pub fn plain(inputs: &Inputs) -> Result<Self> {
        Self::new(inputs, ContestFormat::default())
    }

    pub fn new(inputs: &Inputs, format: ContestFormat) -> Result<Self> {
        let [part] = &inputs.parts[..] else {
            return Err(Error::input(
                "cases are of one game, not a sum: `input` can make one of its field",
            ));
        };
        let (program, layout) = (&part.program, format.input.as_ref());
        let parts = layout.and_then(Layout::parts);
        let mut free = Vec::new();
        for (slot, (declaration, given)) in program.declarations.iter().zip(&part.given).enumerate()
        {
            let name = &declaration.name;
            let mut bound =
                part.bounds.iter().find(|bound| bound.slot == slot).cloned().unwrap_or_default();
            match given {
                Given::Range(range) => bound.items = Some(*range),
                Given::Nothing if declaration.is_input() => {}
                Given::One(_) if parts == Some(slot) => {
                    return Err(Error::input(format!(
                        "{name} is read once for each part, so it takes no single value"
                    )));
                }
                Given::Nothing | Given::One(_) | Given::Inherited => continue,
            }
            let structure =
                if parts == Some(slot) { Structure::Parts } else { Structure::of(declaration) };
            if layout.is_some_and(|layout| !layout.reads(slot)) {
                return Err(Error::input(format!(
                    "{name} needs a value, since it is not in the contest's input"
                )));
            }
            let mut shape = Shape::new(program, declaration, structure, &bound)?;
            // A contest has no empty collections unless it says so.
            if (layout.is_some() || program.format.input.is_some()) && bound.len.is_none() {
                shape.len.low = 1;
            }
            free.push(Free { slot, shape });
        }
        Ok(Self { program: program.clone(), inputs: inputs.clone(), format, free, parts })
    }

    pub fn declaration(&self, free: &Free) -> &Declaration {
        &self.program.declarations[free.slot]
    }

    pub fn is_of_sums(&self) -> bool {
        self.parts.is_some()
    }

    pub fn has_collections(&self) -> bool {
        self.free.iter().any(|free| !free.shape.structure.is_scalar())
    }

    /// The case in which the free inputs have these values.
    pub fn case(&self, values: impl IntoIterator<Item = Value>) -> Case {
        let fixed =
            |given: &Given| if let Given::One(value) = given { Some(value.clone()) } else { None };
        let mut case: Case = self.inputs.parts[0].given.iter().map(fixed).collect();
        for (free, value) in self.free.iter().zip(values) {
            case[free.slot] = Some(value);
        }
        case
    }

    /// Of the free inputs.
    pub fn values<'a>(&'a self, case: &'a Case) -> impl Iterator<Item = &'a Value> + Clone {
        self.free.iter().map(|free| case[free.slot].as_ref().expect("a case fills each free input"))
    }

    /// The free inputs that are no integers, and those that are, as a [`super::domain::Domain`] has them.
    pub fn split(&self, case: &Case) -> (Filling, Vec<i64>) {
        let filling = self.values(case).filter(|value| value.as_int().is_none()).cloned().collect();
        (filling, self.values(case).filter_map(Value::as_int).collect())
    }

    /// The reverse of [`Self::split`].
    pub fn join(&self, filling: &[Value], point: &[i64]) -> Case {
        let (mut filling, mut point) =
            (filling.iter().cloned(), point.iter().copied().map(Value::Int));
        let next = |free: &Free| match free.shape.structure {
            Structure::Int => point.next(),
            _ => filling.next(),
        };
        self.case(self.free.iter().map_while(next))
    }

    /// Up to `most` cases, smallest first. The rules may refuse some.
    pub fn smallest(&self, signs: Signs, most: usize) -> Vec<Case> {
        let shapes: Vec<&Shape> = self.free.iter().map(|free| &free.shape).collect();
        smallest(&shapes, signs, most)
            .lightest
            .into_iter()
            .map(|values| self.case(values))
            .collect()
    }

    /// Whether each value is within its bounds, and the layout can say it.
    pub fn holds(&self, case: &Case) -> bool {
        self.free.iter().zip(self.values(case)).all(|(free, value)| free.shape.holds(value))
            && self.can_write(case)
    }

    /// Every input by name, as users see it.
    pub fn bindings(&self, case: &Case) -> Vec<(String, Value)> {
        let binding = |(declaration, value): (&Declaration, &Option<Value>)| {
            Some((declaration.name.to_string(), declaration.present(value.as_ref()?)))
        };
        self.program.declarations.iter().zip(case).filter_map(binding).collect()
    }

    /// About the memory that `case` takes.
    pub fn bytes_of(&self, case: &Case) -> u64 {
        let items = |value: &Value| {
            if let Value::Graph(graph) = value { graph.size() } else { value.weight() }
        };
        ((self.values(case).map(items).sum::<usize>() + 2 * case.len() + 4) * size_of::<Value>())
            as u64
    }

    pub fn method(&self, grundy: bool) -> Result<Method> {
        let copies = if self.is_of_sums() { 2 } else { 1 };
        Method::of(std::iter::repeat_n(&*self.program, copies), self.program.misere, grundy)
    }

    /// The start position, or why the rules refuse the case.
    pub fn position(&self, case: &Case, budget: &Budget) -> Result<Result<Position, String>> {
        let Some(slot) = self.parts else {
            return Ok(self.part(case, budget)?.map(|part| Position::of(vec![part])));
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
                    match self.part(&one, budget)? {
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

    fn part(&self, case: &Case, budget: &Budget) -> Result<Result<Part, String>> {
        Ok(match self.program.start(case, budget)? {
            Start::Refused(refusal) => Err(refusal),
            Start::Ready(instance, mut state) => {
                state.turn = if self.program.uses_turn { self.inputs.turn } else { 0 };
                Ok(Part { instance, state })
            }
        })
    }

    /// `case` with the fields of `position`, which came from it. It may be no such start.
    pub fn with_fields_of(&self, case: &Case, position: &Position) -> Case {
        let mut changed = case.clone();
        for free in self.free.iter().filter(|free| !self.declaration(free).is_param) {
            let mut fields = position.parts.iter().map(|part| part.declared(free.slot).clone());
            let value = if self.is_of_sums() { Some(fields.collect()) } else { fields.next() };
            changed[free.slot] = value.or(changed[free.slot].take());
        }
        changed
    }
}
