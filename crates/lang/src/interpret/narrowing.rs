//! Cuts a move's long ranges down to the values that can matter.

use crate::Interval;

#[derive(Clone, Debug, Default)]
pub struct Narrowing {
    /// How many values to keep at each end, beside the end itself.
    pub ends: u64,
    /// Values to keep besides, each with `margin` more on either side.
    pub chosen: Vec<i64>,
    pub margin: u64,
    /// The slots of the only loops that may be cut, or `None` for all.
    pub loops: Option<Vec<usize>>,
}

impl Narrowing {
    /// For every loop.
    pub fn keeping(ends: u64, chosen: Vec<i64>) -> Self {
        Self { ends, chosen, ..Self::default() }
    }

    pub(super) fn cuts(&self, slot: usize) -> bool {
        self.loops.as_ref().is_none_or(|loops| loops.contains(&slot))
    }

    /// The values that are kept, rising.
    pub(super) fn apply(&self, range: Interval) -> impl Iterator<Item = i64> + use<> {
        let around = |centre: i64, margin: u64| {
            range.meet(Interval::new(
                centre.saturating_sub_unsigned(margin),
                centre.saturating_add_unsigned(margin),
            ))
        };
        let mut kept = vec![around(range.low, self.ends), around(range.high, self.ends)];
        kept.extend(self.chosen.iter().map(|&value| around(value, self.margin)));
        Interval::merge(kept).into_iter().flat_map(|run| run.low..=run.high)
    }
}
