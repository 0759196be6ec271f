//! A list or a board with many of its items replaced, which is what `b[CELLS] = v` comes to.
//!
//! The arguments are the whole, the places, a value for each, and the places that the move's
//! earlier assignments have written.

use std::sync::Arc;

use crate::arithmetic::Computed;
use crate::{Extent, Fault, Value};

pub(super) fn written(of: &[Value]) -> Computed<Value> {
    let mut whole = of[0].clone();
    let earlier: foldhash::HashSet<&Value> = of[3].items().iter().collect();
    for (place, value) in of[1].items().iter().zip(of[2].items()) {
        if earlier.contains(place) {
            return Err(Fault::WrittenTwice);
        }
        let target = match place {
            Value::Int(_) => item(&mut whole, place).ok_or(Fault::WrittenOutside)?,
            cell => {
                let [row, column] = cell.items() else { return Err(Fault::NotACell) };
                item(&mut whole, row).and_then(|row| item(row, column)).ok_or(Fault::OffTheBoard)?
            }
        };
        *target = value.clone();
    }
    Ok(whole)
}

fn item<'a>(list: &'a mut Value, index: &Value) -> Option<&'a mut Value> {
    let Value::List(items) = list else { unreachable!("typed as a list") };
    Arc::make_mut(items).get_mut(usize::try_from(index.int()).ok()?)
}

pub(super) fn bounds(of: &[Extent]) -> Extent {
    of[0].holding(of[2])
}
