//! Sums of slices of a long fixed list, each as the difference of two running sums.

use std::ops::Range;
use std::sync::Arc;

use crate::Value;

/// A shorter list is added up as quickly.
const FEWEST_ITEMS: usize = 64;

#[derive(Clone, Default)]
pub(crate) struct RunningSums(Vec<Summed>);

#[derive(Clone)]
struct Summed {
    list: Arc<[Value]>,
    /// From 0 on, or `None` if adding up some slice might overflow.
    sums: Option<Arc<[i64]>>,
}

impl RunningSums {
    /// `None` where the items should be added one by one. `list` is one of a game's few fixed lists.
    pub fn of(&mut self, list: &Arc<[Value]>, slice: Range<usize>) -> Option<i64> {
        if list.len() < FEWEST_ITEMS {
            return None;
        }
        let place = self.0.iter().take_while(|known| !Arc::ptr_eq(&known.list, list)).count();
        if place == self.0.len() {
            self.0.push(Summed { list: list.clone(), sums: running_sums(list) });
        }
        self.0[place].sums.as_ref().map(|sums| sums[slice.end] - sums[slice.start])
    }
}

fn running_sums(list: &[Value]) -> Option<Arc<[i64]>> {
    list.iter().try_fold(0i64, |total, item| total.checked_add(item.int().checked_abs()?))?;
    let later = list.iter().scan(0, |total, item| {
        *total += item.int();
        Some(*total)
    });
    Some(std::iter::once(0).chain(later).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_slice_has_the_sum_of_its_items() {
        let (mut rng, mut kept) = (fastrand::Rng::with_seed(1), RunningSums::default());
        let mut list = |most: i64| (0..FEWEST_ITEMS).map(|_| rng.i64(-most..most).into()).collect();
        let [small, large, huge]: [Arc<[Value]>; 3] = [list(9), list(1 << 56), list(i64::MAX)];
        for end in 0..=FEWEST_ITEMS {
            for start in 0..=end {
                for list in [&small, &large] {
                    let wanted = list[start..end].iter().map(Value::int).sum();
                    assert_eq!(kept.of(list, start..end), Some(wanted));
                }
                assert_eq!(kept.of(&huge, start..end), None);
            }
        }
    }
}
