//! A game with its parameters fixed, and its positions.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Declaration, Extent, Interval, Program, Type, Value, Words};

/// Rules with a value for each parameter.
#[derive(Debug)]
pub struct Instance {
    pub program: Arc<Program>,
    pub params: Vec<Value>,
    /// The declared range of each field.
    pub ranges: Vec<Interval>,
}

impl Instance {
    /// The same parameters and ranges, for other rules with the same declarations.
    pub fn under(&self, program: Arc<Program>) -> Self {
        Self { program, params: self.params.clone(), ranges: self.ranges.clone() }
    }
}

impl PartialEq for Instance {
    fn eq(&self, other: &Self) -> bool {
        // The rows of a table share their long lists.
        let is_same = |(own, other): (&Value, &Value)| match (own, other) {
            (Value::List(own), Value::List(other)) if Arc::ptr_eq(own, other) => true,
            _ => own == other,
        };
        let has_same_params = || {
            self.params.len() == other.params.len()
                && self.params.iter().zip(&other.params).all(is_same)
        };
        Arc::ptr_eq(&self.program, &other.program) && has_same_params()
    }
}

impl Eq for Instance {}

impl Hash for Instance {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        Arc::as_ptr(&self.program).hash(hasher);
        for value in &self.params {
            match value {
                // The rest of a list is left out to keep lookups quick; equality still compares it.
                Value::List(items) => {
                    items.iter().take(8).for_each(|item| item.as_int().hash(hasher))
                }
                other => other.hash(hasher),
            }
        }
    }
}

/// The changing part of a position.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub fields: SmallVec<[Value; 1]>,
    /// Always 0 in rules that treat both players alike.
    pub turn: u8,
}

impl State {
    /// Of a game whose only field is an integer.
    pub fn heap(size: i64) -> Self {
        Self { fields: [size.into()].into(), turn: 0 }
    }

    /// The memory that its lists take.
    #[inline]
    pub fn heap_bytes(&self) -> u64 {
        self.fields.iter().map(heap_bytes).sum::<usize>() as u64
    }

    /// The memory of all the copies that may be held while one of its moves is made.
    #[inline]
    pub fn working_bytes(&self) -> u64 {
        const COPIES: u64 = 5;
        COPIES * self.heap_bytes()
    }
}

impl Extent {
    pub fn all_of(state: &State) -> Vec<Self> {
        state.fields.iter().map(Self::of).collect()
    }

    /// The least box that holds these states, of which there must be one.
    pub fn around<'a>(states: impl Iterator<Item = &'a State>) -> Vec<Self> {
        let mut all = Vec::new();
        for state in states {
            all.resize(state.fields.len(), Self::NOTHING);
            all.iter_mut()
                .zip(&state.fields)
                .for_each(|(all, value)| *all = all.join(Self::of(value)));
        }
        all
    }
}

fn heap_bytes(value: &Value) -> usize {
    match value {
        Value::List(rows) if matches!(rows.first(), Some(Value::List(_))) => {
            size_of_val(&**rows) + rows.iter().map(heap_bytes).sum::<usize>()
        }
        Value::List(items) => size_of_val(&**items),
        Value::LargeSet(set) => size_of_val(&*set.0),
        Value::Graph(graph) => 2 * size_of::<i64>() * graph.size(),
        Value::Int(_) | Value::Bool(_) | Value::Set(_) | Value::Text(_) => 0,
    }
}

impl Program {
    /// The place among the declarations of the only field, if there is one and it is an integer.
    pub fn heap_slot(&self) -> Option<usize> {
        let slot = self.declarations.iter().position(|it| !it.is_param && it.ty == Type::Int);
        slot.filter(|_| self.fields().count() == 1)
    }

    /// Replaces the parameters and fields, and drops the preconditions on the old ones.
    pub fn declare(&mut self, declarations: Vec<Declaration>) {
        self.field_slots =
            (0..declarations.len()).filter(|&slot| !declarations[slot].is_param).collect();
        (self.declarations, self.requirements) = (declarations, Vec::new());
    }

    pub fn field(&self, index: usize) -> &Declaration {
        &self.declarations[self.field_slots[index]]
    }

    pub fn fields(&self) -> impl Iterator<Item = &Declaration> + Clone {
        self.declarations.iter().filter(|it| !it.is_param)
    }

    pub fn params(&self) -> impl Iterator<Item = &Declaration> + Clone {
        self.declarations.iter().filter(|it| it.is_param)
    }

    pub fn encode(&self, state: &State) -> Words {
        let mut words = Words::new();
        state.fields.iter().for_each(|field| field.encode(&mut words));
        words.extend(self.uses_turn.then_some(state.turn.into()));
        words.shrink_to_fit();
        words
    }

    /// Gives the move in an encoded position to the other player.
    pub fn pass_turn(&self, words: &mut [i64]) {
        if self.uses_turn {
            words[words.len() - 1] ^= 1;
        }
    }

    pub fn decode(&self, words: &[i64]) -> State {
        let mut words = words.iter();
        let fields = self.fields().map(|field| Value::decode(&field.ty, &mut words)).collect();
        State { fields, turn: words.next().map_or(0, |&turn| turn as u8) }
    }
}

/// `a = 1, b = [2, 3]`, with long collections shortened.
pub fn show_bindings<'a>(
    bindings: impl IntoIterator<Item = (&'a Declaration, &'a Value)>,
) -> String {
    let show = |(declared, value): (&Declaration, _)| {
        format!("{} = {}", declared.name, declared.show(value))
    };
    bindings.into_iter().map(show).collect::<Vec<_>>().join(", ")
}
