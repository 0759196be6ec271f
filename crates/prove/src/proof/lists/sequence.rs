//! A list of unknown length, as terms about any place of the lists that it was made from.

use super::facts::{PLACE, at};
use crate::proof::smt::{all, any, maximum, minimum, not};

/// Some of the items. Each term is about one place, which an item keeps when others are dropped.
#[derive(Clone)]
pub struct Run {
    pub is_present: String,
    pub item: String,
    /// Where it stands in this list. It means nothing unless the list has an order.
    pub index: String,
}

#[derive(Clone)]
pub struct Order {
    pub len: String,
    /// The item at any index.
    pub item: String,
}

#[derive(Clone)]
pub struct Sequence {
    pub runs: Vec<Run>,
    /// A filter leaves it unknown.
    pub order: Option<Order>,
}

pub fn choose(condition: &str, then: &str, otherwise: &str) -> String {
    format!("(ite {condition} {then} {otherwise})")
}

impl Sequence {
    /// `item` is about any index.
    pub fn of(len: &str, item: String) -> Self {
        let is_present = format!("(and (<= 0 {PLACE}) (< {PLACE} {len}))");
        let run = Run { is_present, item: item.clone(), index: PLACE.into() };
        Self { runs: vec![run], order: Some(Order { len: len.into(), item }) }
    }

    /// Each number is its own place.
    pub fn range(low: &str, high: &str) -> Self {
        let is_present = format!("(and (<= {low} {PLACE}) (<= {PLACE} {high}))");
        let run = Run { is_present, item: PLACE.into(), index: format!("(- {PLACE} {low})") };
        let len = maximum("0", &format!("(+ (- {high} {low}) 1)"));
        Self { runs: vec![run], order: Some(Order { len, item: format!("(+ {PLACE} {low})") }) }
    }

    /// Whether each item is its own place, so that none comes twice.
    pub fn is_of_places(&self) -> bool {
        matches!(&self.runs[..], [only] if only.item == PLACE)
    }

    /// Whether some item at a place passes `test`.
    pub fn some_item(&self, test: impl Fn(&str) -> String) -> String {
        any(self.runs.iter().map(|run| all([run.is_present.clone(), test(&run.item)])))
    }

    /// The sum of `term` over the items at a place.
    pub fn sum_of_items(&self, term: impl Fn(&str) -> String) -> String {
        let own = |run: &Run| format!(" {}", choose(&run.is_present, &term(&run.item), "0"));
        format!("(+ 0{})", String::from_iter(self.runs.iter().map(own)))
    }

    pub fn mapped(mut self, new_item: impl Fn(&str) -> String) -> Self {
        let items = self.runs.iter_mut().map(|run| &mut run.item);
        for item in items.chain(self.order.iter_mut().map(|order| &mut order.item)) {
            *item = new_item(item);
        }
        self
    }

    pub fn filtered(mut self, test: impl Fn(&str) -> String) -> Self {
        for run in &mut self.runs {
            run.is_present = all([run.is_present.clone(), test(&run.item)]);
        }
        Self { order: None, ..self }
    }

    pub fn indices(mut self) -> Option<Self> {
        self.order.as_mut()?.item = PLACE.into();
        self.runs.iter_mut().for_each(|run| run.item = run.index.clone());
        Some(self)
    }

    /// The items whose index `is_kept`, each at its `new_index`. `old_index` is the reverse of that.
    fn rearranged(
        mut self,
        len: String,
        [is_kept, new_index, old_index]: [&str; 3],
    ) -> Option<Self> {
        for run in &mut self.runs {
            run.is_present = all([run.is_present.clone(), at(is_kept, &run.index)]);
            run.index = at(new_index, &run.index);
        }
        let order = Some(Order { len, item: at(&self.order?.item, old_index) });
        Some(Self { runs: self.runs, order })
    }

    /// An index that is out of range drops nothing, so that this is a real list where the move fails too.
    pub fn without(self, index: &str) -> Option<Self> {
        let old_len = &self.order.as_ref()?.len;
        let is_in_range = format!("(and (<= 0 {index}) (< {index} {old_len}))");
        let len = choose(&is_in_range, &format!("(- {old_len} 1)"), old_len);
        let index = choose(&is_in_range, index, old_len);
        let new_index = choose(&format!("(> {PLACE} {index})"), &format!("(- {PLACE} 1)"), PLACE);
        let old_index = choose(&format!("(>= {PLACE} {index})"), &format!("(+ {PLACE} 1)"), PLACE);
        self.rearranged(len, [&not(&format!("(= {PLACE} {index})")), &new_index, &old_index])
    }

    /// An end of a slice, as it is clamped.
    pub fn clamped(&self, end: &str) -> Option<String> {
        Some(maximum("0", &minimum(end, &self.order.as_ref()?.len)))
    }

    /// The ends are clamped, and don't cross.
    pub fn slice(self, from: &str, to: &str) -> Option<Self> {
        let is_kept = format!("(and (<= {from} {PLACE}) (< {PLACE} {to}))");
        let [new_index, old_index] = ['-', '+'].map(|sign| format!("({sign} {PLACE} {from})"));
        self.rearranged(format!("(- {to} {from})"), [&is_kept, &new_index, &old_index])
    }

    pub fn reversed(self) -> Option<Self> {
        let len = self.order.as_ref()?.len.clone();
        let mirrored = format!("(- {len} 1 {PLACE})");
        self.rearranged(len, ["true", &mirrored, &mirrored])
    }

    pub fn with_item(mut self, index: &str, new: &str) -> Option<Self> {
        let written = |own: &str, old: &str| choose(&format!("(= {own} {index})"), new, old);
        let order = self.order.as_mut()?;
        order.item = written(PLACE, &order.item);
        self.runs.iter_mut().for_each(|run| run.item = written(&run.index, &run.item));
        Some(self)
    }

    pub fn followed_by(mut self, mut rest: Self) -> Self {
        self.order = self.order.zip(rest.order).map(|(first, second)| {
            let len = &first.len;
            rest.runs.iter_mut().for_each(|run| run.index = format!("(+ {len} {})", run.index));
            let later = at(&second.item, &format!("(- {PLACE} {len})"));
            let item = choose(&format!("(< {PLACE} {len})"), &first.item, &later);
            Order { len: format!("(+ {len} {})", second.len), item }
        });
        self.runs.extend(rest.runs);
        self
    }

    pub fn either(condition: &str, then: Self, otherwise: Self) -> Self {
        let order =
            then.order.clone().zip(otherwise.order.clone()).map(|(then, otherwise)| Order {
                len: choose(condition, &then.len, &otherwise.len),
                item: choose(condition, &then.item, &otherwise.item),
            });
        let mut runs = then.filtered(|_| condition.into()).runs;
        runs.extend(otherwise.filtered(|_| not(condition)).runs);
        Self { runs, order }
    }
}
