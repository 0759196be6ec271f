//! The features that a formula may be made of, each with how much it adds to the price.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::{Feature, Fold, Folding, Order, View, feature, item};
use crate::formula::term::{Head, Term};
use crate::formula::{Derived, Input};
use caniwin_lang::Structure;
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_solve::space::{Quantity, Shape, Space};

/// What a plain feature such as `sum(a)` costs beyond an integer input. Others cost more.
pub(super) const PLAIN: u32 = 2;
/// With a larger alphabet, single characters are unlikely to matter.
const MOST_CHARACTERS: usize = 4;
const MOST_NUMBERS: usize = 3;
const MOST_CLASSES: usize = 2;
const LARGEST_CLASS: usize = 8;

#[derive(Default)]
pub(super) struct Candidates {
    pub features: Vec<Feature>,
    pub prices: Vec<u32>,
    /// The counts of the kinds of item in one collection, which formulas often set against each other.
    pub censuses: Vec<Vec<usize>>,
}

/// Whether the item at `place` in a fold's window is that character.
fn is_at(code: i64, place: usize) -> Term {
    Head::Compare(Compare::Eq).of([item(place), Head::Character(code).of([])])
}

impl Candidates {
    /// Cheapest first, as far as one uses no other. The `derived` inputs follow those of the space,
    /// and `numbers` are from the rules.
    pub fn new(space: &Space, derived: &[Derived], numbers: &[i64]) -> Self {
        let (mut all, inputs) = (Self::default(), Input::all(space));
        let of_kind = |kinds: &[Structure]| {
            Vec::from_iter((0..inputs.len()).filter(|&it| kinds.contains(&inputs[it].structure)))
        };
        let (integers, collections) =
            (of_kind(&[Structure::Int]), of_kind(&[Structure::List, Structure::Text]));
        let mut scalars: Vec<Term> =
            integers.iter().map(|&input| all.add(Feature::Integer(input), 0)).collect();
        scalars.extend(numbers.iter().take(MOST_NUMBERS).copied().map(Term::number));
        let extremes: Vec<[Term; 2]> =
            collections.iter().map(|&input| all.add_plain(input, &inputs[input])).collect();
        for (&input, extremes) in collections.iter().zip(&extremes) {
            let shape = &space.free[input].shape;
            match &shape.alphabet {
                Some(alphabet) => {
                    all.add_of_characters(input, alphabet);
                    all.add_of_classes(input, shape, space.program.quoted_texts());
                }
                None => all.add_of_numbers(input, &scalars),
            }
            all.add_of_order(input, extremes);
            // Two characters are more plainly counted by name.
            if shape.has_unnamed_characters || shape.alphabet.as_ref().is_none_or(|it| it.len() > 2)
            {
                all.add_of_multiplicities(input);
            }
            if space.quantity == Quantity::Score {
                all.add_for_scores(input, shape);
            }
        }
        for (derived, input) in derived.iter().zip(inputs.len()..) {
            all.add_of_derived(input, derived, &space.free[derived.source].shape);
        }
        all
    }

    /// What sums a graph or a board up is plain, as there is nothing plainer.
    fn add_of_derived(&mut self, input: usize, derived: &Derived, source: &Shape) {
        let is_of_sequence = matches!(source.structure, Structure::List | Structure::Text);
        let first = self.prices.len();
        match derived.structure {
            Structure::Int => _ = self.add(Feature::Integer(input), PLAIN),
            Structure::Text => {
                let codes = source.alphabet.iter().flatten().take(MOST_CHARACTERS);
                self.add_counts(input, codes.map(|&code| is_at(code, 0)));
            }
            _ => {
                self.add(Feature::Len(input), PLAIN + 1);
                for op in [Arith::Add, Arith::Xor, Arith::Min, Arith::Max] {
                    self.add(Feature::Fold(Fold::of(Folding::By(op), input, item(0))), PLAIN + 1);
                }
                self.add_counts(
                    input,
                    [1, 0].map(|rest| item(0).arith(Arith::Mod, 2).compare(Compare::Eq, rest)),
                );
                self.add_counts(
                    input,
                    [0, 1, 2].map(|number| item(0).compare(Compare::Eq, number)),
                );
            }
        }
        self.prices[first..].iter_mut().for_each(|price| *price += 3 * u32::from(is_of_sequence));
    }

    /// A census of counts alone.
    fn add_counts(&mut self, input: usize, tests: impl IntoIterator<Item = Term>) {
        let first = self.features.len();
        tests.into_iter().for_each(|test| _ = self.add_fold(Fold::of(Folding::Count, input, test)));
        self.censuses.push((first..self.features.len()).collect());
    }

    /// Totals of what the players may take.
    fn add_for_scores(&mut self, input: usize, shape: &Shape) {
        let total = |term| Fold::of(Folding::By(Arith::Add), input, term);
        let if_odd = Head::Arith(Arith::Mul).of([item(0), item(0).arith(Arith::Mod, 2)]);
        let terms = match shape.structure {
            Structure::Text => vec![item(0)],
            _ => vec![if_odd, Head::Arith(Arith::Max).of([item(0), Term::number(0)])],
        };
        for term in terms {
            self.add_fold(total(term.clone()));
            for first in 0..2 {
                self.add_fold(Fold {
                    view: View { order: Order::Falling, alternate: Some(first) },
                    ..total(term.clone())
                });
            }
        }
    }

    fn add(&mut self, new: Feature, price: u32) -> Term {
        self.features.push(new);
        self.prices.push(price);
        feature(self.features.len() - 1)
    }

    fn add_fold(&mut self, fold: Fold) -> Term {
        let of_view = match fold.view {
            View::WHOLE => 0,
            View { order: Order::Given, .. } => 4,
            _ => 6,
        };
        // A test is priced low, since the fold is nothing without one.
        let of_term = if fold.term == item(0) { 0 } else { fold.term.cost() / 3 };
        let of_kind = if matches!(fold.kind, Folding::FirstPlace { .. } | Folding::By(Arith::Gcd)) {
            4
        } else {
            0
        };
        self.add(Feature::Fold(fold), PLAIN + of_view + of_term + of_kind)
    }

    /// Gives the least and the greatest item.
    fn add_plain(&mut self, input: usize, kind: &Input) -> [Term; 2] {
        self.add(Feature::Len(input), PLAIN);
        let folds: &[Arith] = if kind.structure == Structure::Text {
            &[]
        } else {
            &[Arith::Add, Arith::Xor, Arith::Gcd]
        };
        for &op in folds {
            let whole = self.add_fold(Fold::of(Folding::By(op), input, item(0)));
            if op != Arith::Add {
                self.add_fold(Fold::of(
                    Folding::Count,
                    input,
                    Head::Compare(Compare::Eq).of([item(0), whole]),
                ));
            }
        }
        let extremes = [Arith::Min, Arith::Max]
            .map(|op| self.add_fold(Fold::of(Folding::By(op), input, item(0))));
        self.add(Feature::First(input), PLAIN);
        self.add(Feature::Last(input), PLAIN);
        extremes
    }

    /// The count of `test` first, then where it first fails, and its counts in every other place.
    fn add_test(&mut self, input: usize, test: Term) {
        self.add_fold(Fold::of(Folding::Count, input, test.clone()));
        for short_by in 0..2 {
            self.add_fold(Fold::of(
                Folding::FirstPlace { short_by },
                input,
                test.clone().negated(),
            ));
        }
        for first in 0..2 {
            let view = View { order: Order::Given, alternate: Some(first) };
            self.add_fold(Fold { view, ..Fold::of(Folding::Count, input, test.clone()) });
        }
    }

    /// Each item passes at most one of `tests`.
    fn add_census(&mut self, input: usize, tests: impl Iterator<Item = Term>) {
        let mut counts = Vec::new();
        for test in tests {
            counts.push(self.features.len());
            self.add_test(input, test);
        }
        self.censuses.push(counts);
    }

    fn add_parities(&mut self, input: usize) {
        self.add_census(
            input,
            [1, 0].into_iter().map(|rest| item(0).arith(Arith::Mod, 2).compare(Compare::Eq, rest)),
        );
    }

    fn add_of_numbers(&mut self, input: usize, scalars: &[Term]) {
        let with = |op: Arith, other: Term| Head::Arith(op).of([item(0), other]);
        self.add_parities(input);
        for from in 0..2 {
            self.add(Feature::Mex { input, from }, PLAIN);
        }
        self.add_census(
            input,
            (0..3).map(|rest| item(0).arith(Arith::Mod, 3).compare(Compare::Eq, rest)),
        );
        for test in [
            item(0).compare(Compare::Eq, 1),
            item(0).compare(Compare::Gt, 1),
            item(0).compare(Compare::Gt, 0),
            item(0).compare(Compare::Eq, 0),
        ] {
            self.add_test(input, test);
        }
        let mut terms = vec![
            item(0).arith(Arith::Div, 2),
            item(0).arith(Arith::Mod, 3),
            item(0).arith(Arith::Mod, 4),
        ];
        let mut tests = vec![item(0).compare(Compare::Lt, 0), item(0).compare(Compare::Eq, 2)];
        for scalar in scalars {
            let above = scalar.clone().arith(Arith::Add, 1).tidied();
            terms.extend([
                with(Arith::Div, scalar.clone()),
                with(Arith::Mod, scalar.clone()),
                with(Arith::Mod, above),
            ]);
            tests.extend(
                [Compare::Eq, Compare::Gt, Compare::Lt]
                    .map(|relation| Head::Compare(relation).of([item(0), scalar.clone()])),
            );
            tests.push(with(Arith::Mod, scalar.clone()).compare(Compare::Eq, 0));
        }
        for term in terms {
            for op in [Arith::Add, Arith::Xor] {
                self.add_fold(Fold::of(Folding::By(op), input, term.clone()));
            }
        }
        for test in tests {
            self.add_fold(Fold::of(Folding::Count, input, test));
        }
        for order in [Order::Given, Order::Reversed, Order::Falling] {
            for (first, op) in [(0, Arith::Add), (1, Arith::Add), (0, Arith::Xor), (1, Arith::Xor)]
            {
                let view = View { order, alternate: Some(first) };
                self.add_fold(Fold { view, ..Fold::of(Folding::By(op), input, item(0)) });
            }
        }
    }

    fn add_of_characters(&mut self, input: usize, alphabet: &[i64]) {
        // The code of a digit has the digit's parity.
        if alphabet.iter().all(|code| (i64::from(b'0')..=i64::from(b'9')).contains(code))
            && alphabet.len() > 2
        {
            self.add_parities(input);
        }
        let codes = alphabet.iter().copied().take(MOST_CHARACTERS);
        self.add_census(input, codes.clone().map(|code| is_at(code, 0)));
        for (code, width) in codes.flat_map(|code| [(code, 2), (code, 3)]) {
            let run = (1..width)
                .fold(is_at(code, 0), |run, place| run.join(Head::And, is_at(code, place)));
            self.add_fold(Fold { width, ..Fold::of(Folding::Count, input, run) });
        }
    }

    /// Whether a character is in one of the rules' `texts`, such as "aeiou".
    fn add_of_classes(&mut self, input: usize, shape: &Shape, texts: Vec<Vec<i64>>) {
        let alphabet = shape.alphabet.as_deref().unwrap_or_default();
        let as_class = |text: Vec<i64>| -> BTreeSet<i64> {
            text.into_iter().filter(|code| alphabet.contains(code)).collect()
        };
        let is_telling = |class: &BTreeSet<i64>| {
            (2..=LARGEST_CLASS).contains(&class.len())
                && (shape.has_unnamed_characters || class.len() + 1 < alphabet.len())
        };
        let classes: IndexSet<_> = texts.into_iter().map(as_class).filter(is_telling).collect();
        for class in classes.into_iter().take(MOST_CLASSES) {
            let tests = class.into_iter().map(|code| is_at(code, 0));
            self.add_test(
                input,
                tests.fold(Term::truth(false), |any, test| any.join(Head::Or, test)),
            );
        }
    }

    /// Features that only compare items with each other.
    fn add_of_order(&mut self, input: usize, extremes: &[Term; 2]) {
        for extreme in extremes {
            let is_it = Head::Compare(Compare::Eq).of([item(0), extreme.clone()]);
            self.add_fold(Fold::of(Folding::Count, input, is_it.clone()));
            self.add_fold(Fold::of(Folding::FirstPlace { short_by: 0 }, input, is_it));
        }
        for relation in [Compare::Eq, Compare::Ne, Compare::Lt, Compare::Gt] {
            let test = Head::Compare(relation).of([item(0), item(1)]);
            self.add_fold(Fold { width: 2, ..Fold::of(Folding::Count, input, test) });
        }
    }

    fn add_of_multiplicities(&mut self, input: usize) {
        let view = View { order: Order::Multiplicities, alternate: None };
        self.add_fold(Fold { view, ..Fold::of(Folding::By(Arith::Max), input, item(0)) });
        for test in
            [item(0).arith(Arith::Mod, 2).compare(Compare::Eq, 1), item(0).compare(Compare::Eq, 1)]
        {
            self.add_fold(Fold { view, ..Fold::of(Folding::Count, input, test) });
        }
    }
}
