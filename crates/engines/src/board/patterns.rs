//! Tests many sets of facts at once. Those that differ by a shift are one shift-and-mask.

use indexmap::IndexMap;

use super::bits::{Planes, Sites};
use super::model::Fact;

/// A fact, as seen from the lowest site of its pattern.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Probe {
    plane: u32,
    offset: u32,
}

/// Patterns that are shifts of each other.
struct Family<S> {
    /// The lowest site of each.
    anchors: S,
    tests: Vec<Probe>,
    /// The number of the pattern at each anchor.
    numbers: Vec<u32>,
}

pub(super) struct Patterns<S, const P: usize> {
    families: Vec<Family<S>>,
    /// Those that are like no other, with their numbers.
    singles: Vec<(Planes<S, P>, usize)>,
}

impl Probe {
    #[inline(always)]
    fn read<S: Sites, const P: usize>(self, position: &Planes<S, P>) -> S {
        position.0[self.plane as usize % P] >> self.offset
    }
}

impl<S: Sites> Family<S> {
    #[inline(always)]
    fn matches<const P: usize>(&self, position: &Planes<S, P>) -> S {
        let mut anchors = self.anchors;
        for test in &self.tests {
            anchors &= test.read(position);
        }
        anchors
    }
}

impl<S: Sites, const P: usize> Patterns<S, P> {
    /// They are numbered in this order.
    pub fn new<'a>(patterns: impl Iterator<Item = &'a Vec<Fact>>) -> Self {
        let patterns: Vec<&Vec<Fact>> = patterns.collect();
        let anchor_of = |number: usize| patterns[number].first().map_or(0, |fact| fact.site);
        // Equal patterns go to families of their own, the first of each to one and so on.
        let mut repeats = foldhash::HashMap::<&Vec<Fact>, usize>::default();
        let mut alike = IndexMap::<(Vec<Probe>, usize), Vec<usize>>::new();
        for (number, &facts) in patterns.iter().enumerate() {
            let test = |fact: &Fact| Probe {
                plane: fact.plane as u32,
                offset: (fact.site - anchor_of(number)) as u32,
            };
            let repeat = *repeats.entry(facts).and_modify(|count| *count += 1).or_default();
            alike.entry((facts.iter().map(test).collect(), repeat)).or_default().push(number);
        }
        let mut all = Self { families: Vec::new(), singles: Vec::new() };
        for ((tests, _), members) in alike {
            if members.len() <= tests.len() / 2 || tests.is_empty() {
                all.singles.extend(
                    members.into_iter().map(|number| (Planes::of(patterns[number]), number)),
                );
                continue;
            }
            let last = members.iter().map(|&number| anchor_of(number)).max().unwrap_or(0);
            let mut family = Family { anchors: S::NONE, tests, numbers: vec![0; last + 1] };
            for number in members {
                family.anchors |= S::site(anchor_of(number) as u32);
                family.numbers[anchor_of(number)] = number as u32;
            }
            all.families.push(family);
        }
        all
    }

    #[inline(always)]
    fn singles_in(&self, position: Planes<S, P>) -> impl Iterator<Item = &(Planes<S, P>, usize)> {
        self.singles.iter().filter(move |(facts, _)| position.includes(*facts))
    }

    /// Visits the number of each pattern whose facts all hold.
    #[inline(always)]
    pub fn each(&self, position: Planes<S, P>, mut visit: impl FnMut(usize)) {
        for family in &self.families {
            family
                .matches(&position)
                .each(|anchor| visit(family.numbers[anchor as usize] as usize));
        }
        self.singles_in(position).for_each(|&(_, number)| visit(number));
    }

    #[inline(always)]
    pub fn count(&self, position: Planes<S, P>) -> u32 {
        let mut count = 0;
        for family in &self.families {
            count += family.matches(&position).count();
        }
        for (facts, _) in &self.singles {
            count += u32::from(position.includes(*facts));
        }
        count
    }

    /// For each position, all the facts of the patterns that hold.
    #[inline(always)]
    pub fn covers<const N: usize>(&self, positions: [Planes<S, P>; N]) -> [Planes<S, P>; N] {
        let mut covered = [Planes::NONE; N];
        for &(facts, _) in &self.singles {
            for (covered, position) in covered.iter_mut().zip(&positions) {
                *covered |= if position.includes(facts) { facts } else { Planes::NONE };
            }
        }
        for family in &self.families {
            let mut anchors = [family.anchors; N];
            for test in &family.tests {
                for (anchors, position) in anchors.iter_mut().zip(&positions) {
                    *anchors &= test.read(position);
                }
            }
            for test in &family.tests {
                for (covered, anchors) in covered.iter_mut().zip(anchors) {
                    covered.0[test.plane as usize % P] |= anchors << test.offset;
                }
            }
        }
        covered
    }
}
