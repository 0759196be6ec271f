//! Recognises heap games: subtraction games, Nim, octal games and Grundy's game.

mod cases;
mod octal;

use std::sync::Arc;

pub(crate) use cases::Form;
use cases::{Case, Reading};

use caniwin_core::runtime::Budget;
use caniwin_core::runtime::numbers::clamped_index;
use caniwin_lang::{Instance, Interval};

/// How many counters a move may take from a heap, by what it leaves. Each list rises.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Family {
    pub leaving_none: Vec<Interval>,
    pub leaving_one: Vec<Interval>,
    pub leaving_two: Vec<usize>,
    /// The two heaps must differ in size.
    pub unequal: bool,
}

impl Family {
    /// The `k` of "take from 1 to k", which is `i64::MAX` for Nim.
    pub fn takes_up_to(&self) -> Option<i64> {
        let plain = self.leaving_two.is_empty() && self.leaving_none == self.leaving_one;
        match self.leaving_one[..] {
            [Interval { low: 1, high }] if plain => Some(high),
            _ => None,
        }
    }

    pub fn largest_take(&self) -> usize {
        let runs =
            self.leaving_none.iter().chain(&self.leaving_one).map(|run| clamped_index(run.high));
        runs.chain(self.leaving_two.iter().copied()).max().unwrap_or(0)
    }
}

/// Rules that amount to a family.
#[derive(Clone, Debug)]
pub(crate) struct HeapRules {
    pub family: Family,
    /// The field's value for an empty heap.
    pub base: i64,
    /// The rules are the family from this value up, and those below `base` have no move.
    pub least: i64,
    /// The slots of the loop variables that every part depends on linearly.
    pub linear_loops: Vec<usize>,
    /// What the moves over a range leave, in terms of the heap and the loop variable.
    pub ranged: Vec<Form>,
}

impl HeapRules {
    pub fn recognise(instance: &Arc<Instance>, budget: &Budget) -> Option<Self> {
        let program = &instance.program;
        let [range] = instance.ranges[..] else { return None };
        if program.obstacle_to_nimbers().is_some() || program.heap_slot().is_none() {
            return None;
        }
        let Reading { mut cases, linear_loops } = cases::of(instance, budget)?;
        for Case { guard, parts } in cases.iter_mut().filter(|_| range.low > i64::MIN) {
            guard.extend(parts.iter().map(|part| part.plus(Form::of(range.low.into()), -1)));
        }
        let ranged =
            cases.iter().flat_map(|it| &it.parts).filter(|it| it.a != 0).copied().collect();
        let (family, base, least) = match subtraction(&cases) {
            // The cases themselves show that nothing below the base has a move.
            Some((family, base)) => (family, base, i64::MIN / 2),
            // The comparison starts at heap 0, so it says nothing of negative numbers.
            None => (octal::family(&cases, range.low)?, 0, 0),
        };
        let has_empty_heap = range.low <= base || base == 0 && range.low == 1 && program.splits();
        has_empty_heap.then_some(Self { family, base, least, linear_loops, ranged })
    }
}

/// The family and its base, if every move takes one of some amounts and may leave the same least heap.
fn subtraction(cases: &[Case]) -> Option<(Family, i64)> {
    let mut each = cases.iter().map(amounts).collect::<Option<Vec<_>>>()?;
    each.retain(|(run, _)| !run.is_empty());
    let base = each.first()?.1;
    let runs = Interval::merge(each.iter().map(|it| it.0).collect());
    let family = Family { leaving_none: runs.clone(), leaving_one: runs, ..Family::default() };
    let finite =
        family.leaving_one.iter().all(|run| run.high < i64::MAX) || family.takes_up_to().is_some();
    let regular = each.iter().all(|(run, least)| run.low >= 1 && *least == base);
    (finite && regular && base >= 0).then_some((family, base))
}

/// The amounts that a case takes, and the least that it may leave.
fn amounts(case: &Case) -> Option<(Interval, i64)> {
    let [left @ Form { n: 0 | 1, a: -1..=1, .. }] = case.parts[..] else { return None };
    let taken = Form::HEAP.plus(left, -1);
    let mut run = match taken {
        Form { n: 0, a: 0, constant } => Interval::point(constant.try_into().ok()?),
        Form { a: 0, .. } => return None,
        _ => Interval::ALL,
    };
    let (mut least_left, mut least_heap) = (i64::MIN, i64::MIN);
    for form in &case.guard {
        // Each form is rewritten over the heap and the amount, in place of the loop variable.
        let times = -form.a * left.a;
        let rest = form.plus(taken, -times);
        let bound = i64::try_from(rest.constant).ok()?;
        match (rest.n, times, rest.a) {
            (0, 1, 0) => run.low = run.low.max(bound.checked_neg()?),
            (0, -1, 0) => run.high = run.high.min(bound),
            (1, -1, 0) => least_left = least_left.max(bound.checked_neg()?),
            (1, 0, 0) => least_heap = least_heap.max(bound.checked_neg()?),
            _ => return None,
        }
    }
    let implied = least_heap.saturating_sub(run.low);
    (run.count() <= 1 || implied <= least_left).then_some((run, least_left.max(implied)))
}
