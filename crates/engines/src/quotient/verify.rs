//! Finds the least sum at which a candidate breaks the rules of misère play.
//!
//! A *context* is the element of what is added to a sum. A sum is *stuck* in a context where the two are
//! taken for a win, but no move in the sum leaves a loss.

use std::ops::ControlFlow;

use fixedbitset::FixedBitSet;

use super::Candidate;
use super::least::{Grown, LeastSums, Part, Sum};
use super::monoid::{Element, Monoid};
use caniwin_core::runtime::{Budget, Result, Work};

/// The context of nothing else, which comes first.
const ALONE: usize = 0;

/// The contexts in which some move in a part leaves a loss.
pub(super) fn winning_contexts(monoid: &Monoid, options: &[Element]) -> FixedBitSet {
    let mut contexts = FixedBitSet::with_capacity(monoid.order());
    for &option in options {
        let multiples = monoid.multiples(option).iter().enumerate();
        contexts.extend(
            multiples.filter(|(_, left)| monoid.is_loss(**left)).map(|(context, _)| context),
        );
    }
    contexts
}

/// The first context in which a part of this `image` is taken for a loss, though it has a winning move.
pub(super) fn first_false_loss(
    monoid: &Monoid,
    image: Element,
    winning: &FixedBitSet,
) -> Option<usize> {
    winning.ones().find(|&context| monoid.is_loss(monoid.multiples(image)[context]))
}

#[derive(Clone, Copy)]
struct Stuck {
    element: Element,
    /// The place of its contexts.
    place: usize,
}

/// For each element and context, the least sum of the parts so far that is stuck there.
#[derive(Clone)]
pub(super) struct StuckSums {
    least: LeastSums<Stuck>,
    /// Those for which each sum is the least of its element.
    contexts: Vec<FixedBitSet>,
    /// For each element, the contexts of all its sums.
    known: Vec<FixedBitSet>,
}

impl StuckSums {
    pub fn of_nothing(monoid: &Monoid) -> Self {
        let mut known = vec![FixedBitSet::with_capacity(monoid.order()); monoid.order()];
        known[0].extend((0..monoid.order()).filter(|&context| !monoid.losses[context]));
        let contexts = vec![known[0].clone()];
        // Alone, the empty sum is a win by the rules.
        known[0].remove(ALONE);
        Self {
            least: LeastSums::of_nothing(Stuck { element: Element::IDENTITY, place: 0 }),
            contexts,
            known,
        }
    }

    pub fn bytes(&self) -> u64 {
        ((self.contexts.len() + self.known.len()) * (96 + self.known.len() / 8)) as u64
    }

    /// Adds the sums with `part`. If one is stuck by itself, it gives the least and adds none.
    pub fn extend(
        &mut self,
        monoid: &Monoid,
        part: Part,
        image: Element,
        winning: &FixedBitSet,
        budget: &Budget,
    ) -> Result<Option<Sum>> {
        let (with_part, earlier, mut work) = (monoid.multiples(image), self.contexts.len(), 0);
        let is_stuck = |context: usize| !winning[context] && !monoid.is_loss(with_part[context]);
        // For each element, the contexts in which the part is stuck beside it.
        let mut beside: Vec<Option<Vec<usize>>> = vec![None; monoid.order()];
        let flow = self.least.extend(part, |rest| {
            let of_part = beside[rest.element.index()].get_or_insert_with(|| {
                let with_rest = monoid.multiples(rest.element);
                work += monoid.order();
                (0..monoid.order())
                    .filter(|&context| is_stuck(with_rest[context].index()))
                    .collect()
            });
            work += 30 + of_part.len();
            let (element, of_rest) = (with_part[rest.element.index()], &self.contexts[rest.place]);
            let known = &mut self.known[element.index()];
            let is_new = |&context: &usize| of_rest[with_part[context].index()] && !known[context];
            let mut new = of_part.iter().copied().filter(is_new).peekable();
            match new.peek() {
                None => Grown::Known,
                Some(&ALONE) => Grown::Sought,
                Some(_) => {
                    let mut contexts = FixedBitSet::with_capacity(monoid.order());
                    contexts.extend(new);
                    known.union_with(&contexts);
                    self.contexts.push(contexts);
                    Grown::New(Stuck { element, place: self.contexts.len() - 1 })
                }
            }
        });
        let spent = budget.spend(2 * (work + monoid.order()) as Work);
        if flow.is_break() || spent.is_err() {
            for (node, contexts) in
                self.least.nodes.drain(earlier..).zip(self.contexts.drain(earlier..))
            {
                self.known[node.value.element.index()].difference_with(&contexts);
            }
        }
        spent.map(|()| flow.break_value())
    }
}

impl Candidate {
    /// The least sum whose outcome it gets wrong, or else all that are stuck.
    pub(super) fn verify(
        &self,
        options: &[Vec<Sum>],
        budget: &Budget,
    ) -> Result<ControlFlow<Sum, StuckSums>> {
        let (monoid, images) = (&self.monoid, &self.images);
        let least = monoid.least_sums(images);
        let (mut stuck, mut lease) = (StuckSums::of_nothing(monoid), budget.lease());
        let mut failure: Option<Sum> = None;
        for (part, &image) in images.iter().enumerate() {
            if failure.as_ref().is_some_and(|sum| sum[0] < part) {
                break;
            }
            let left = self.images_of(&options[part]);
            budget.spend((monoid.order() * (left.len() + 1)) as Work)?;
            let winning = winning_contexts(monoid, &left);
            let false_loss = first_false_loss(monoid, image, &winning).map(|context| {
                let mut sum = least.sum(context);
                sum.insert(sum.partition_point(|&other| other > part), part);
                sum
            });
            let false_win = stuck.extend(monoid, part, image, &winning, budget)?;
            lease.cover(stuck.bytes(), || "the check of a misère quotient".into())?;
            failure = [failure, false_loss, false_win].into_iter().flatten().min();
        }
        Ok(failure.map_or(ControlFlow::Continue(stuck), ControlFlow::Break))
    }
}
