//! Where each part of a position is kept in its words.

use std::collections::BTreeSet;

use caniwin_lang::{Interval, State, Type, Value};

/// No position takes more.
pub const MOST_WORDS: usize = 8;
pub const LANES: usize = 64;

/// What a layout is for, which decides what it may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A few words, with counters, and a site for each number up to a set's greatest member.
    Words,
    /// [Ground moves](crate::ground): more sites, no counters, and only the members that occur.
    Ground,
}

impl Purpose {
    /// Of one field.
    pub fn most_sites(self) -> usize {
        match self {
            Self::Words => MOST_WORDS * LANES,
            Self::Ground => 1024,
        }
    }
}

/// How the integers of one field are kept.
#[derive(Clone, PartialEq)]
pub enum Coding {
    /// Each holds one of these values. All but the first have a plane, with a bit for each site.
    Planes(Vec<i64>),
    /// A set of some of these numbers.
    Members(BTreeSet<i64>),
    /// Each is a binary number in this range.
    Counters(Interval),
}

/// A cell, an item or a possible member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    pub strip: usize,
    pub index: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Site(Site),
    Counter(usize),
}

#[derive(Clone, Copy)]
pub struct Place {
    pub word: usize,
    pub shift: usize,
}

/// As many sites of one field as a word has lanes for.
#[derive(Clone)]
pub struct Strip {
    pub values: Vec<i64>,
    pub len: usize,
    /// Of each value but the first.
    pub planes: Vec<Place>,
}

#[derive(Clone)]
pub struct Counter {
    pub range: Interval,
    pub place: Place,
    pub bits: usize,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Shape {
    Number,
    Truth,
    Set,
    List,
    /// With the length of each.
    Rows(Vec<usize>),
}

#[derive(Clone)]
pub struct Field {
    pub shape: Shape,
    /// Row by row.
    pub slots: Vec<Slot>,
    /// Of a set, the number that each slot stands for. They rise.
    pub members: Vec<i64>,
}

#[derive(Clone, Default)]
pub struct Layout {
    pub fields: Vec<Field>,
    pub strips: Vec<Strip>,
    pub counters: Vec<Counter>,
    /// What the counters of a position may hold together, if that is limited.
    pub most_total: Option<i64>,
    /// How many bits of each word are taken.
    filled: Vec<usize>,
}

impl Shape {
    pub fn of(value: &Value, ty: &Type) -> Option<Self> {
        match ty {
            Type::Int => Some(Self::Number),
            Type::Bool => Some(Self::Truth),
            Type::Set => Some(Self::Set),
            _ if *ty == Type::ints() => Some(Self::List),
            _ if *ty == Type::rows() => {
                let widths: Vec<usize> =
                    value.items().iter().map(|row| row.items().len()).collect();
                widths.iter().any(|&width| width > 0).then_some(Self::Rows(widths))
            }
            _ => None,
        }
    }
}

/// The integers of a value, row by row. Those of a set are its members.
pub fn numbers(value: &Value) -> Vec<i64> {
    match value {
        Value::List(items) => items.iter().flat_map(numbers).collect(),
        set if set.is_set() => set.members().collect(),
        number => vec![number.int()],
    }
}

impl Layout {
    /// For positions of the same shape as `sample`.
    pub fn new(sample: &State, shapes: &[Shape], codings: &[Coding]) -> Self {
        let mut layout = Self { filled: vec![0], ..Self::default() };
        for ((value, shape), coding) in sample.fields.iter().zip(shapes).zip(codings) {
            let (len, mut members) = (numbers(value).len(), Vec::new());
            let slots = match coding {
                Coding::Planes(values) => layout.add_sites(len, values),
                Coding::Members(possible) => {
                    members.extend(possible);
                    layout.add_sites(members.len(), &[0, 1])
                }
                Coding::Counters(range) => (0..len).map(|_| layout.add_counter(*range)).collect(),
            };
            layout.fields.push(Field { shape: shape.clone(), slots, members });
        }
        layout
    }

    fn add_sites(&mut self, count: usize, values: &[i64]) -> Vec<Slot> {
        let mut slots = Vec::new();
        while slots.len() < count {
            let (strip, len) = (self.strips.len(), LANES.min(count - slots.len()));
            let planes = values[1..].iter().map(|_| self.take(len)).collect();
            self.strips.push(Strip { values: values.to_vec(), len, planes });
            slots.extend((0..len).map(|index| Slot::Site(Site { strip, index })));
        }
        slots
    }

    fn add_counter(&mut self, range: Interval) -> Slot {
        let bits = range.count().next_power_of_two().ilog2().max(1) as usize;
        let place = self.take(bits);
        self.counters.push(Counter { range, place, bits });
        Slot::Counter(self.counters.len() - 1)
    }

    fn take(&mut self, bits: usize) -> Place {
        let word =
            self.filled.iter().position(|filled| filled + bits <= LANES).unwrap_or_else(|| {
                self.filled.push(0);
                self.filled.len() - 1
            });
        let shift = self.filled[word];
        self.filled[word] += bits;
        Place { word, shift }
    }

    pub fn words(&self) -> usize {
        self.filled.len()
    }

    pub fn sites(&self) -> impl Iterator<Item = Site> + Clone {
        let strips = self.strips.iter().enumerate();
        strips.flat_map(|(strip, it)| (0..it.len).map(move |index| Site { strip, index }))
    }

    /// `None` unless it has the shape and the values that are provided for.
    pub fn encode(&self, state: &State) -> Option<[u64; MOST_WORDS]> {
        let (mut words, mut total) = ([0; MOST_WORDS], 0);
        for (field, value) in self.fields.iter().zip(&state.fields) {
            for (slot, number) in field.slots.iter().zip(field.contents(value)?) {
                let (place, bits) = match *slot {
                    Slot::Site(Site { strip, index }) => {
                        let strip = &self.strips[strip];
                        let Some(plane) = strip.place_of(number)?.checked_sub(1) else { continue };
                        (strip.planes[plane], 1 << index)
                    }
                    Slot::Counter(counter) => {
                        let Counter { range, place, .. } = self.counters[counter];
                        total += range.contains(number).then_some(number)?;
                        (place, number.abs_diff(range.low))
                    }
                };
                words[place.word] |= bits << place.shift;
            }
        }
        self.most_total.is_none_or(|most| total <= most).then_some(words)
    }
}

impl Strip {
    /// Among its values.
    pub fn place_of(&self, number: i64) -> Option<usize> {
        self.values.iter().position(|&value| value == number)
    }
}

impl Field {
    /// What each slot holds.
    pub fn contents(&self, value: &Value) -> Option<Vec<i64>> {
        let count = self.slots.len();
        match self.shape {
            Shape::Set => value.members().try_fold(vec![0; count], |mut has, member| {
                has[self.members.binary_search(&member).ok()?] = 1;
                Some(has)
            }),
            Shape::Rows(_) if Shape::of(value, &Type::rows())? != self.shape => None,
            _ => Some(numbers(value)).filter(|numbers| numbers.len() == count),
        }
    }
}
