//! Small values for inputs that are not integers.

use crate::language::{Declaration, Interval, Type, Value};
use crate::runtime::{Error, Result};
use crate::solve::Given;
use crate::solve::domain::Domain;

const MOST: usize = 200_000;

/// Each way to fill the domain's other inputs with up to `size` items of `size` kinds, shortest
/// first. `None` if there are too many.
pub(super) fn fillings(domain: &Domain, size: usize) -> Result<Option<Vec<Vec<Given>>>> {
    let mut all = vec![domain.given.clone()];
    for (slot, declaration) in domain.unfilled() {
        let Some(values) = values(declaration, size)?.filter(|it| it.len() * all.len() <= MOST)
        else {
            return Ok(None);
        };
        let fill = |given: &Vec<Given>, value: &Value| {
            [&given[..slot], &[Given::One(value.clone())], &given[slot + 1..]].concat()
        };
        all = all
            .iter()
            .flat_map(|given| values.iter().map(move |value| fill(given, value)))
            .collect();
    }
    Ok(Some(all))
}

fn values(declaration: &Declaration, size: usize) -> Result<Option<Vec<Value>>> {
    let declared = declaration.constant_range().unwrap_or(Interval::ALL);
    let low = if declared.low == i64::MIN { declared.high.min(0) } else { declared.low };
    let items = || (low..=declared.high).take(size);
    Ok(match &declaration.ty {
        Type::Bool => Some(vec![false.into(), true.into()]),
        Type::Set if size < 16 => {
            Some((0..1u128 << size).map(|set| Value::Set(set << low.clamp(0, 127))).collect())
        }
        Type::Set => None,
        ty if *ty == Type::ints() && !declaration.is_text => {
            let (mut lists, mut done) = (vec![Vec::new()], 0);
            while let Some(list) = lists
                .get(done)
                .filter(|list: &&Vec<Value>| list.len() < size && lists.len() <= MOST)
                .cloned()
            {
                lists.extend(items().map(|item| [&list[..], &[item.into()]].concat()));
                done += 1;
            }
            (lists.len() <= MOST)
                .then(|| lists.into_iter().map(|list| list.into_iter().collect()).collect())
        }
        _ => {
            return Err(Error::input(format!(
                "{} needs a value: text and grids can't be left free",
                declaration.name
            )));
        }
    })
}
