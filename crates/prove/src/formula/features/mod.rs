//! Formulas over collections: numbers that sum a collection up, and a term in those.

mod candidates;
mod learner;
mod text;

pub(crate) use learner::SampleLearner;

use super::term::{Head, Term};
use super::{Formula, Input};
use caniwin_core::runtime::Result;
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Structure, Value};
use caniwin_solve::space::{Quantity, Space};

/// In a fold's term, the first variables are an item and those after it. The features follow.
pub(super) const WINDOW: usize = 3;

/// Each names an input by its place among those of the formula.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Feature {
    Integer(usize),
    Len(usize),
    First(usize),
    Last(usize),
    /// The least number from 0, or from 1, that is no item.
    Mex {
        input: usize,
        from: i64,
    },
    Fold(Fold),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Fold {
    pub kind: Folding,
    pub input: usize,
    pub view: View,
    /// How many neighbouring items `term` looks at.
    pub width: usize,
    pub term: Term,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Folding {
    /// By `Add`, `Xor`, `Min`, `Max` or `Gcd`.
    By(Arith),
    Count,
    Any,
    All,
    /// The first place where the term holds, or else the length less `short_by`.
    FirstPlace {
        short_by: i64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct View {
    pub order: Order,
    /// Takes every other item, from this place on.
    pub alternate: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Order {
    Given,
    Reversed,
    Falling,
    /// In place of each item, how often it occurs.
    Multiplicities,
}

impl View {
    const WHOLE: Self = Self { order: Order::Given, alternate: None };

    pub fn of(self, items: &[i64]) -> Vec<i64> {
        let mut seen = items.to_vec();
        match self.order {
            Order::Given => {}
            Order::Reversed => seen.reverse(),
            Order::Falling => seen.sort_unstable_by(|first, second| second.cmp(first)),
            Order::Multiplicities => {
                let mut counts = foldhash::HashMap::<i64, i64>::default();
                items.iter().for_each(|&item| *counts.entry(item).or_default() += 1);
                seen.iter_mut().for_each(|item| *item = counts[item]);
            }
        }
        self.alternate
            .map_or(seen.clone(), |first| seen.into_iter().skip(first).step_by(2).collect())
    }
}

pub(super) fn item(place: usize) -> Term {
    Term::variable(place)
}

pub(super) fn feature(index: usize) -> Term {
    Term::variable(WINDOW + index)
}

impl Fold {
    pub fn of(kind: Folding, input: usize, term: Term) -> Self {
        Self { kind, input, view: View::WHOLE, width: 1, term }
    }

    /// `point` has room for the items, and then the earlier features.
    fn value(&self, items: &[i64], point: &mut [i64]) -> Option<i64> {
        let items = self.view.of(items);
        let terms: Vec<i64> = items
            .windows(self.width)
            .map(|window| {
                point[..self.width].copy_from_slice(window);
                self.term.value(point)
            })
            .collect::<Option<_>>()?;
        let mut terms = terms.into_iter();
        match self.kind {
            Folding::By(op @ (Arith::Min | Arith::Max)) => {
                terms.reduce(|all, term| op.apply(all, term).unwrap_or(all))
            }
            Folding::By(op) => terms.try_fold(0, |all, term| op.apply(all, term).ok()),
            Folding::Count => Some(terms.sum()),
            Folding::Any => Some(terms.any(|holds| holds == 1).into()),
            Folding::All => Some(terms.all(|holds| holds == 1).into()),
            Folding::FirstPlace { short_by } => {
                let first = terms.position(|holds| holds == 1);
                Some(first.map_or(items.len() as i64 - short_by, |place| place as i64))
            }
        }
    }
}

/// Of a feature that fails. It is too large to be used.
const UNDEFINED: i64 = i64::MAX;

impl Feature {
    fn input(&self) -> usize {
        match *self {
            Self::Integer(input) | Self::Len(input) | Self::First(input) | Self::Last(input) => {
                input
            }
            Self::Mex { input, .. } | Self::Fold(Fold { input, .. }) => input,
        }
    }
}

/// The value of each of `features`, each of which may use those before it. A derived input may have no value.
fn values_of(features: &[Feature], inputs: impl Iterator<Item = Option<Value>>) -> Vec<i64> {
    let items = |value: Value| match value {
        Value::List(items) => items.iter().map(Value::as_int).collect(),
        other => other.as_int().map(|int| vec![int]),
    };
    let inputs: Vec<Option<Vec<i64>>> = inputs.map(|value| items(value?)).collect();
    let mut point = vec![0; WINDOW];
    for feature in features {
        let value = inputs[feature.input()].as_ref().and_then(|items| match feature {
            Feature::Integer(_) | Feature::First(_) => items.first().copied(),
            Feature::Len(_) => Some(items.len() as i64),
            Feature::Last(_) => items.last().copied(),
            Feature::Mex { from, .. } => (*from..).find(|number| !items.contains(number)),
            Feature::Fold(fold) => fold.value(items, &mut point),
        });
        point.push(value.unwrap_or(UNDEFINED));
    }
    point.split_off(WINDOW)
}

/// A term in features, as the search holds a formula over inputs of any kind.
#[derive(Clone, Debug)]
pub(crate) struct FeatureTerm {
    pub(super) inputs: Vec<Input>,
    pub(super) features: Vec<Feature>,
    pub(super) term: Term,
    /// The rules' names, which an item can't be called.
    pub(super) taken: Vec<String>,
}

/// The term of which `term` is the remainder modulo 2.
fn as_parity(term: &Term) -> Option<Term> {
    match (&term.head, &term.args[..]) {
        (Head::Arith(Arith::Mod), [inner, two]) if *two == Term::number(2) => Some(inner.clone()),
        (Head::Lookup(items), [index]) if items[..] == [1, 0] => {
            Some(as_parity(index)?.arith(Arith::Sub, 1))
        }
        _ => None,
    }
}

impl FeatureTerm {
    pub fn read(&self, space: &Space, quantity: Quantity) -> Result<Formula> {
        Formula::read(space, self.show(), quantity)
    }

    /// The xor over the only list of a Grundy value, which is in the inputs with an item in the list's place.
    pub fn xor_of_items(space: &Space, grundy: &Term) -> Option<Self> {
        let inputs = Input::all(space);
        let list = inputs.iter().position(|input| input.structure == Structure::List)?;
        let mut features: Vec<Feature> = (0..inputs.len()).map(Feature::Integer).collect();
        features[list] = Feature::Len(list);
        let of_item =
            grundy.substituted(&|index| if index == list { item(0) } else { feature(index) });
        let (fold, term) = match as_parity(&of_item) {
            Some(inner) => (
                Fold::of(Folding::By(Arith::Add), list, inner.arith(Arith::Mod, 2)),
                feature(inputs.len()).arith(Arith::Mod, 2),
            ),
            None => (Fold::of(Folding::By(Arith::Xor), list, of_item), feature(inputs.len())),
        };
        features.push(Feature::Fold(fold));
        Some(Self { inputs, features, term, taken: space.program.names.clone() })
    }

    /// Bouton's condition, for the only input. Each item less `empty` is the size of a heap.
    pub fn misere_nim(space: &Space, empty: i64) -> Self {
        let xor = Fold::of(Folding::By(Arith::Xor), 0, item(0).arith(Arith::Sub, empty).tidied());
        let has_large = Fold::of(Folding::Any, 0, item(0).compare(Compare::Gt, empty + 1));
        let is_zero = feature(0).compare(Compare::Eq, 0);
        Self {
            inputs: Input::all(space),
            features: vec![Feature::Fold(xor), Feature::Fold(has_large)],
            term: Head::If.of([feature(1), is_zero.clone().negated(), is_zero]),
            taken: space.program.names.clone(),
        }
    }

    /// The condition that this Grundy value is a win.
    pub fn not_zero(self) -> Self {
        Self { term: self.term.compare(Compare::Eq, 0).negated(), ..self }
    }

    /// Adds `new` unless it is there, and gives its variable.
    fn variable_of(&mut self, new: Feature) -> Term {
        feature(self.features.iter().position(|known| *known == new).unwrap_or_else(|| {
            self.features.push(new);
            self.features.len() - 1
        }))
    }

    /// The same, but with the value `otherwise` where the input at this place is empty.
    fn guarded(mut self, input: usize, otherwise: Term) -> Self {
        let len = self.variable_of(Feature::Len(input));
        self.term = match otherwise.head {
            Head::Truth(false) => len.compare(Compare::Gt, 0).join(Head::And, self.term),
            Head::Truth(true) => len.compare(Compare::Eq, 0).join(Head::Or, self.term),
            _ => Head::If.of([len.compare(Compare::Eq, 0), otherwise, self.term]),
        };
        self
    }

    /// Whether the feature at `index` is one of the characters of a text.
    fn is_character(&self, index: usize) -> bool {
        let input = match &self.features[index] {
            Feature::First(input) | Feature::Last(input) => input,
            Feature::Fold(Fold {
                kind: Folding::By(Arith::Min | Arith::Max),
                view: View::WHOLE,
                input,
                ..
            }) => input,
            _ => return false,
        };
        self.inputs[*input].structure == Structure::Text
    }

    /// Writes `any` and `all` for counts that are compared with 0, and characters for their codes.
    fn readable(&mut self, term: &Term) -> Term {
        if let (Head::Compare(relation), [subject, other]) = (&term.head, &term.args[..])
            && let (&Head::Variable(variable), &Head::Number(number)) = (&subject.head, &other.head)
        {
            if self.is_character(variable - WINDOW) {
                return term.head.clone().of([subject.clone(), Head::Character(number).of([])]);
            } else if let Feature::Fold(fold) = self.features[variable - WINDOW].clone()
                && (fold.kind, number) == (Folding::Count, 0)
            {
                let (kind, term) = match relation {
                    Compare::Gt | Compare::Ne => (Folding::Any, fold.term),
                    Compare::Le | Compare::Eq => (Folding::All, fold.term.negated()),
                    Compare::Lt | Compare::Ge => return term.clone(),
                };
                return self.variable_of(Feature::Fold(Fold { kind, term, ..fold }));
            }
        }
        term.head.clone().of(term.args.iter().map(|arg| self.readable(arg)).collect::<Vec<_>>())
    }

    /// The numbers that are written in it.
    fn numbers(&self) -> Vec<i64> {
        let in_feature = |(index, feature): (usize, &Feature)| match feature {
            Feature::Fold(fold) if self.term.uses(WINDOW + index) => fold.term.numbers(),
            _ => Vec::new(),
        };
        let in_features = self.features.iter().enumerate().flat_map(in_feature);
        self.term.numbers().into_iter().chain(in_features).collect()
    }
}
