//! Finds where the end of a sequence has occurred before.

/// From `preperiod` on, items `period` apart are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repeat {
    pub preperiod: usize,
    pub period: usize,
}

/// The least shift at which the last `window` items also occur without using the first item, and
/// how far back that repetition goes.
pub(crate) fn find<T: PartialEq>(items: &[T], window: usize) -> Option<Repeat> {
    let len = items.len();
    let mut period = 1;
    // The distance from the end at which the longest match so far broke off.
    let mut longest = 0;
    while period + window < len {
        // Most shifts break off at the same place, so trying it first spares long comparisons.
        if longest > 64 && items[len - 1 - longest] != items[len - 1 - longest - period] {
            period += 1;
            continue;
        }
        let earlier = items[..len - period].iter().rev();
        let matched = items.iter().rev().zip(earlier).take_while(|(a, b)| a == b).count();
        if matched >= window {
            return Some(Repeat { preperiod: len - period - matched, period });
        }
        longest = longest.max(matched);
        // By the theorem of Fine and Wilf, a shift up to `matched` would fail at the same place.
        period = period.max(matched) + 1;
    }
    None
}

/// A period that holds over the last two thirds of `values`, and what each round adds to them.
pub fn observe(values: &[i64]) -> Option<(Repeat, i64)> {
    let steps: Vec<i64> = values.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let repeat = find(&steps, steps.len() - steps.len() / 3)?;
    Some((repeat, steps[repeat.preperiod..][..repeat.period].iter().sum()))
}
