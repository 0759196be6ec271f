//! Values of the rule language, in terms of the variables of automata.

use caniwin_automata::{Linear, Var};
use caniwin_lang::Value;

/// Stands for no bound. Sums and small multiples of it still fit.
pub(super) const UNBOUNDED: i128 = 1 << 100;

/// An integer, or a condition as 1 or 0, with bounds that hold wherever it is evaluated.
#[derive(Clone, Debug)]
pub(super) struct Int {
    pub form: Linear,
    pub low: i128,
    pub high: i128,
}

#[derive(Clone, Debug)]
pub(super) enum Symbol {
    Int(Int),
    /// A list, tuple or set whose length is known.
    List(Vec<Symbol>),
}

/// A position.
#[derive(Clone)]
pub(super) struct Place {
    pub params: Vec<Option<Symbol>>,
    pub fields: Vec<Symbol>,
    pub turn: Int,
}

impl From<i128> for Int {
    fn from(value: i128) -> Self {
        Self { form: value.into(), low: value, high: value }
    }
}

impl Int {
    pub fn natural(var: Var) -> Self {
        Self { form: var.into(), low: 0, high: UNBOUNDED }
    }

    pub fn within(self, low: i128, high: i128) -> Self {
        Self { low: self.low.max(low), high: self.high.min(high), ..self }
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.form.as_constant()
    }

    /// This, plus `times` the other. `None` if a number in it passes 64 bits.
    pub fn plus(&self, times: i128, other: &Self) -> Option<Self> {
        let fits = |number: i128| number.unsigned_abs() <= 1 << 63;
        let is_modest = |it: &Linear| fits(it.constant) && it.terms.iter().all(|term| fits(term.1));
        let form = Some(self.form.plus(times, &other.form)).filter(is_modest)?;
        let is_bounded = |end: i128| end.unsigned_abs() < 1 << 64;
        let end = |own: i128, other: i128, open: i128| match is_bounded(own) && is_bounded(other) {
            true => other.saturating_mul(times).saturating_add(own).clamp(-UNBOUNDED, UNBOUNDED),
            false => open,
        };
        let [least, most] =
            if times < 0 { [other.high, other.low] } else { [other.low, other.high] };
        Some(match form.as_constant() {
            Some(constant) => constant.into(),
            None => Self {
                form,
                low: end(self.low, least, -UNBOUNDED),
                high: end(self.high, most, UNBOUNDED),
            },
        })
    }
}

impl Symbol {
    /// `None` for a graph, or a collection too long to go through item by item.
    pub fn of(value: &Value) -> Option<Self> {
        const LONGEST: usize = 1 << 12;
        match value {
            Value::Int(_) | Value::Bool(_) => Some(Self::Int(i128::from(value.int()).into())),
            Value::Set(_) | Value::LargeSet(_) => Self::of(&value.members().collect()),
            Value::List(items) if value.weight() <= LONGEST => {
                items.iter().map(Self::of).collect::<Option<_>>().map(Self::List)
            }
            Value::List(_) | Value::Text(_) | Value::Graph(_) => None,
        }
    }

    /// The integers inside it, in order.
    pub fn ints(&self) -> Vec<&Int> {
        match self {
            Self::Int(int) => vec![int],
            Self::List(items) => items.iter().flat_map(Self::ints).collect(),
        }
    }

    pub fn items(&self) -> &[Self] {
        match self {
            Self::Int(_) => &[],
            Self::List(items) => items,
        }
    }
}
