//! Subsets, slices with a step, and the order of lists.

use std::cmp::Ordering;

use crate::Fault;
use crate::arithmetic::Computed;
use crate::{Extent, Interval, MOST_ITEMS, Value};

/// Every choice of `items`, in the order of counting in binary with the first item lowest.
fn choices<T>(items: &[T]) -> Computed<impl Iterator<Item = impl Iterator<Item = &T>>> {
    let count = usize::try_from(subset_count(items.len() as i64)).ok();
    let count = count.filter(|&count| count <= MOST_ITEMS).ok_or(Fault::TooManyItems)?;
    Ok((0..count).map(move |bits| {
        (0..items.len()).filter(move |index| bits >> index & 1 == 1).map(move |index| &items[index])
    }))
}

fn subset_count(len: i64) -> i64 {
    1 << len.clamp(0, 62)
}

pub(super) fn subsets(of: &[Value]) -> Computed<Value> {
    let members: Vec<i64> = of[0].members().collect();
    choices(&members)?.map(|chosen| Value::set_of(chosen.copied())).collect()
}

pub(super) fn sublists(of: &[Value]) -> Computed<Value> {
    Ok(choices(of[0].items())?.map(|chosen| chosen.cloned().collect::<Value>()).collect())
}

pub(super) fn size_of_subsets(of: &[Value]) -> u128 {
    subset_count(of[0].member_count()) as u128
}

pub(super) fn size_of_sublists(of: &[Value]) -> u128 {
    subset_count(of[0].items().len() as i64) as u128 / 2 * of[0].weight() as u128
}

pub(super) fn subset_bounds(of: &[Extent]) -> Extent {
    Extent {
        items: of[0].items,
        len: Interval::new(1, subset_count(of[0].len.high)),
        inner: of[0].inner.join(Interval::new(0, of[0].len.high)),
    }
}

/// The list, from, to and the step. The ends are clamped, and `to` is left out.
pub(super) fn stepped(of: &[Value]) -> Computed<Value> {
    let (items, [from, to, step]) = (of[0].items(), [1, 2, 3].map(|index| of[index].int()));
    let clamp = |end: i64| end.clamp(0, items.len() as i64) as usize;
    let stride = usize::try_from(step.unsigned_abs()).unwrap_or(usize::MAX);
    match step.cmp(&0) {
        Ordering::Equal => Err(Fault::ZeroStep),
        Ordering::Greater => {
            Ok(items[clamp(from)..clamp(to.max(from))].iter().step_by(stride).cloned().collect())
        }
        Ordering::Less => {
            let [low, high] = [to.min(from), from].map(|end| clamp(end.saturating_add(1)));
            Ok(items[low..high].iter().rev().step_by(stride).cloned().collect())
        }
    }
}

/// -1, 0 or 1, as the first list comes before the second in a dictionary, equals it or follows it.
pub(super) fn order(of: &[Value]) -> Computed<Value> {
    Ok(Value::Int(compare(&of[0], &of[1]) as i64))
}

fn compare(left: &Value, right: &Value) -> Ordering {
    let (Value::List(left), Value::List(right)) = (left, right) else {
        return left.int().cmp(&right.int());
    };
    let mut orders = left.iter().zip(right.iter()).map(|(left, right)| compare(left, right));
    orders.find(|order| order.is_ne()).unwrap_or(left.len().cmp(&right.len()))
}
