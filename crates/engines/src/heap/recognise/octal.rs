//! Recognises games that split a heap, by comparing their moves with a family's on enough heaps.
//!
//! Every guard must compare one of n, a, n − a and n − 2a with a constant, and every part must be
//! a sum of n, ±a and a constant. Let C bound the constants. Once n is many times C, a guard can
//! change only where a is within C of 0, n / 2 or n, and the stretches between are long. A larger
//! n of the same parity only lengthens those stretches, on which each case takes a fixed amount
//! or, in Nim, every amount between its ends.
//! So agreement on every heap up to 16 C + 32 is agreement on all.

use super::Family;
use super::cases::{Case, Form};
use caniwin_lang::Interval;

/// Larger constants would make the comparison slow.
const LARGEST_CONSTANT: i128 = 250;
const MOST_CASES: usize = 2000;

/// The moves from one heap.
#[derive(Debug, Default, PartialEq)]
struct Moves {
    to_nothing: bool,
    /// The amounts taken when one heap is left.
    to_one: Vec<Interval>,
    /// Each amount taken when two are left, with the sizes of the smaller.
    to_two: Vec<(usize, Vec<Interval>)>,
}

/// The family with these moves on every heap from `low`, or from 0 if that is larger.
pub(super) fn family(cases: &[Case], low: i64) -> Option<Family> {
    let is_plain = |case: &Case| {
        let guard = |it: &Form| {
            let (n, a) = (it.n * it.n.signum(), it.a * it.n.signum());
            matches!((n, a), (0, _) | (_, 0) | (1, -1 | -2) | (2, -2))
        };
        let part = |it: &Form| matches!(it, Form { n: 0 | 1, a: -1..=1, .. });
        case.guard.iter().all(guard) && case.parts.iter().all(part)
    };
    let forms = cases.iter().flat_map(|case| case.guard.iter().chain(&case.parts));
    let largest = forms.map(|form| form.constant.abs()).max().unwrap_or(0);
    if largest > LARGEST_CONSTANT || cases.len() > MOST_CASES || !cases.iter().all(is_plain) {
        return None;
    }
    let (top, most_taken) = (16 * largest as i64 + 32, 3 * largest as i64 + 2);
    let all: Vec<Moves> = (low.max(0)..=top).map(|n| moves(cases, n)).collect::<Option<_>>()?;
    let (last, heaps) = (all.last()?, || (low.max(0)..).zip(&all));
    let splits_evenly = |(n, moves): (i64, &Moves)| {
        let halves =
            |it: &(usize, Vec<Interval>)| it.1.iter().any(|run| 2 * run.high == n - it.0 as i64);
        moves.to_two.iter().any(halves)
    };
    // Nim is written with `into` where a heap that is emptied goes away.
    let any = vec![Interval::from(1)];
    let nim = Family { leaving_none: any.clone(), leaving_one: any, ..Family::default() };
    if heaps().all(|(n, moves)| *moves == moves_of(&nim, n)) {
        return Some(nim);
    }
    let family = Family {
        leaving_none: Interval::merge(
            heaps().filter(|it| it.1.to_nothing).map(|it| Interval::point(it.0)).collect(),
        ),
        leaving_one: last.to_one.clone(),
        leaving_two: last.to_two.iter().map(|it| it.0).collect(),
        unequal: !last.to_two.is_empty() && !heaps().any(splits_evenly),
    };
    let takes_some = family.leaving_none.iter().chain(&family.leaving_one).all(|run| run.low >= 1);
    let agrees = heaps().all(|(n, moves)| *moves == moves_of(&family, n));
    (takes_some && agrees && family.largest_take() <= most_taken as usize).then_some(family)
}

fn moves_of(family: &Family, n: i64) -> Moves {
    let smaller = |taken: usize| {
        let sizes = Interval::new(1, (n - taken as i64 - i64::from(family.unequal)).div_euclid(2));
        (!sizes.is_empty()).then(|| (taken, vec![sizes]))
    };
    Moves {
        to_nothing: family.leaving_none.iter().any(|run| run.contains(n)),
        to_one: Interval::merge(
            family.leaving_one.iter().map(|run| run.meet(Interval::up_to(n - 1))).collect(),
        ),
        to_two: family.leaving_two.iter().copied().filter_map(smaller).collect(),
    }
}

/// The values of the loop variable at which `form` is at least zero.
fn solutions(form: Form, n: i64) -> Interval {
    let (rest, times) = (form.at(n.into(), 0) as i64, form.a as i64);
    match times {
        0 if rest < 0 => Interval::EMPTY,
        0 => Interval::ALL,
        1.. => Interval::from(-rest.div_euclid(times)),
        _ => Interval::up_to(rest.div_euclid(-times)),
    }
}

fn moves(cases: &[Case], n: i64) -> Option<Moves> {
    let mut found = Moves::default();
    let mut splits = std::collections::BTreeMap::<usize, Vec<Interval>>::new();
    for case in cases {
        let mut run = case.guard.iter().fold(Interval::ALL, |run, &it| run.meet(solutions(it, n)));
        if case.parts.iter().all(|part| part.a == 0) && !run.is_empty() {
            run = Interval::point(0);
        }
        if run.is_empty() {
            continue;
        }
        (run.count() < 1 << 20 && run.low.abs() < 1 << 20).then_some(())?;
        // Parts are linear and never negative, so only the ends can have an empty one that others lack.
        let inner = Interval::new(run.low + 1, run.high - 1);
        for piece in [Interval::point(run.low), inner, Interval::point(run.high)] {
            let at = |part: &Form, a: i64| part.at(n.into(), a.into()) as i64;
            let ends = case.parts.iter().map(|part| [at(part, piece.low), at(part, piece.high)]);
            let parts: smallvec::SmallVec<[_; 2]> = ends.filter(|it| *it != [0, 0]).collect();
            let span = |[a, b]: [i64; 2]| Interval::new(a.min(b), a.max(b));
            match parts[..] {
                _ if piece.is_empty() => {}
                _ if parts.iter().flatten().any(|&size| size < 1) => return None,
                [] => found.to_nothing = true,
                [left] => found.to_one.push(span(left.map(|size| n - size))),
                [x, y] if x[0] + y[0] == x[1] + y[1] => {
                    let (sum, sizes) =
                        (x[0] + y[0], splits.entry((n - x[0] - y[0]).try_into().ok()?));
                    let smaller = [x, y].map(|it| span(it).meet(Interval::up_to(sum / 2)));
                    sizes.or_default().extend(smaller);
                }
                _ => return None,
            }
        }
    }
    found.to_one = Interval::merge(found.to_one);
    found.to_two =
        splits.into_iter().map(|(taken, sizes)| (taken, Interval::merge(sizes))).collect();
    Some(found)
}
