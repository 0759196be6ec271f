//! A game with its parameters fixed, and its positions.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Declaration, Interval, Program, Type, Value, Words};

/// Rules with a value for each parameter.
#[derive(Debug)]
pub(crate) struct Instance {
    pub program: Arc<Program>,
    pub params: Vec<Value>,
    /// The declared range of each field.
    pub ranges: Vec<Interval>,
}

impl PartialEq for Instance {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.program, &other.program) && self.params == other.params
    }
}

impl Eq for Instance {}

impl Hash for Instance {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        Arc::as_ptr(&self.program).hash(hasher);
        // Long lists are left out to keep lookups quick; equality still compares them.
        let scalars = self.params.iter().filter(|value| !matches!(value, Value::List(_)));
        scalars.for_each(|value| value.hash(hasher));
    }
}

/// The changing part of a position.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub fields: SmallVec<[Value; 1]>,
    /// Always 0 in rules that treat both players alike.
    pub turn: u8,
}

impl State {
    /// Of a game whose only field is an integer.
    pub fn heap(size: i64) -> Self {
        Self { fields: [size.into()].into(), turn: 0 }
    }
}

impl Program {
    /// The place among the declarations of the only field, if there is one and it is an integer.
    pub fn heap_slot(&self) -> Option<usize> {
        let slot = self.declarations.iter().position(|it| !it.is_param && it.ty == Type::Int);
        slot.filter(|_| self.fields().count() == 1)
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

    pub fn decode(&self, words: &[i64]) -> State {
        let mut words = words.iter();
        let fields = self.fields().map(|field| Value::decode(&field.ty, &mut words)).collect();
        State { fields, turn: words.next().map_or(0, |&turn| turn as u8) }
    }
}

impl Declaration {
    /// A value of this declaration, as users see it.
    pub fn present(&self, value: &Value) -> Value {
        if self.is_text { value.as_text() } else { value.clone() }
    }
}

/// `a = 1, b = [2, 3]`, with long collections shortened.
pub(crate) fn show_bindings<'a>(
    bindings: impl IntoIterator<Item = (&'a Declaration, &'a Value)>,
) -> String {
    let show = |(it, value): (&Declaration, _)| format!("{} = {:#}", it.name, it.present(value));
    bindings.into_iter().map(show).collect::<Vec<_>>().join(", ")
}

impl Instance {
    /// Names a field that only grows, or only shrinks, along a line of play with no bound in the way.
    pub fn runaway(&self, line: &[State; 3]) -> Option<String> {
        self.program.fields().zip(&self.ranges).find_map(|(field, range)| {
            let name = &field.name;
            let values = line.each_ref().map(|state| &state.fields[field.index]);
            let (subject, sizes) = match values {
                [Value::Int(_), ..] => (format!("`{name}`"), values.map(Value::int)),
                [Value::List(_), ..] => {
                    let lengths = values.map(|list| list.items().len() as i64);
                    if lengths[0] < lengths[1] && lengths[1] < lengths[2] {
                        return Some(format!("the length of `{name}` has no bound, and reached {}", lengths[2]));
                    }
                    let extreme = |list: &Value| list.items().iter().map(Value::int).max_by_key(|it| it.unsigned_abs());
                    (format!("an item of `{name}`"), values.map(|list| extreme(list).unwrap_or(0)))
                }
                _ => return None,
            };
            let side = match sizes {
                [a, b, c] if a < b && b < c && range.high == i64::MAX => "upper",
                [a, b, c] if a > b && b > c && range.low == i64::MIN => "lower",
                _ => return None,
            };
            let (first, last) = (sizes[0], sizes[2]);
            Some(format!(
                "{subject} has no {side} bound, and went from {first} to {last} in one line of play; \
                 if the game should end, give it a range, as in `state {name} in 0..100`"
            ))
        })
    }
}
