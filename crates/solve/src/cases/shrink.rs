//! Makes a failing case as small as it can be while it still fails.

use std::rc::Rc;

use super::fingerprint;
use crate::space::{Case, Shape, Space, extent, rows_of};
use caniwin_core::runtime::Result;
use caniwin_lang::{Structure, Value};

/// Each may run a program.
const MOST_TRIES: usize = 1000;
/// Of the cases of one try, and of all tries. Long cases get fewer.
const BYTES_PER_TRY: u64 = 16 << 20;
const BYTES_IN_ALL: u64 = 1 << 30;
const LONGEST_MERGED: usize = 64;

/// Gives the place of a case that fails, if one does.
type FindFailure<'a> = dyn FnMut(&[Case]) -> Result<Option<usize>> + 'a;

impl Space {
    /// `find` gets smaller and smaller cases, up to `per_try` at a time. The last that it names is the smallest.
    pub fn shrink(&self, mut case: Case, per_try: usize, find: &mut FindFailure) -> Result<()> {
        let mut passed = foldhash::HashSet::default();
        // After a step that works, one like it is the likeliest to work next.
        let (mut resume, mut bytes_tried) = (0, 0);
        for _ in 0..MOST_TRIES {
            let bytes = self.bytes_of(&case);
            let per_try = per_try.min((BYTES_PER_TRY / bytes).max(1) as usize);
            bytes_tried += bytes * per_try as u64;
            if bytes_tried > BYTES_IN_ALL {
                break;
            }
            let untried = self.smaller(&case).enumerate().skip(resume);
            let untried = untried.filter(|(_, smaller)| {
                !passed.contains(&fingerprint(smaller)) && self.holds(smaller)
            });
            let (steps, cases): (Vec<usize>, Vec<Case>) = untried.take(per_try).unzip();
            match (find(&cases)?, steps.last()) {
                (Some(place), _) => (case, resume) = (cases[place].clone(), steps[place]),
                (None, Some(last)) => {
                    passed.extend(cases.iter().map(fingerprint));
                    resume = last + 1;
                }
                (None, None) if resume > 0 => resume = 0,
                (None, None) => break,
            }
        }
        Ok(())
    }

    /// Shorter collections first, and then smaller numbers, each with the boldest step first.
    fn smaller(&self, case: &Case) -> impl Iterator<Item = Case> + use<'_> {
        let values: Vec<Value> = self.values(case).cloned().collect();
        let lengths: Vec<usize> = values.iter().map(length).collect();
        let longest = lengths.iter().copied().max().unwrap_or(0);
        let (inputs, unchanged) = (values.len(), values.clone());
        // Inputs of equal length may have to stay so, and an integer may be that length.
        let shorter = cuts(longest).flat_map(move |cut| {
            let targets = (0..inputs).flat_map(|input| [(input, false), (input, true)]);
            targets
                .filter_map(|(input, with_others)| {
                    self.cut(&unchanged, &lengths, input, cut.clone(), with_others)
                })
                .collect::<Vec<_>>()
        });
        let simpler = (0..inputs).flat_map(move |input| {
            let values = values.clone();
            simpler(&self.free[input].shape, values[input].clone()).map(move |value| {
                let mut values = values.clone();
                values[input] = value;
                values
            })
        });
        shorter.chain(simpler).map(|values| self.case(values))
    }

    fn cut(
        &self,
        values: &[Value],
        lengths: &[usize],
        input: usize,
        cut: Cut,
        with_others: bool,
    ) -> Option<Vec<Value>> {
        let (len, least) = (lengths[input], self.free[input].shape.len.low as usize);
        if cut.end > len || len - cut.len() < least {
            return None;
        }
        let after = |(index, value): (usize, &Value)| match value {
            _ if index != input && !with_others => Some(value.clone()),
            Value::Int(size) if *size == len as i64 => Some(((len - cut.len()) as i64).into()),
            _ if lengths[index] == len => without(&self.free[index].shape, value, &cut),
            _ => Some(value.clone()),
        };
        values.iter().enumerate().map(after).collect()
    }
}

/// The places of the items, rows or vertices to be taken out.
type Cut = std::ops::Range<usize>;

/// Halves, quarters and so on, down to every pair and single place.
fn cuts(len: usize) -> impl Iterator<Item = Cut> {
    let sizes = std::iter::successors(Some(len.next_power_of_two()), |&size| {
        (size > 1).then_some(size / 2)
    });
    sizes.flat_map(move |size| {
        let starts = (0..len).step_by(if size > 2 { size } else { 1 });
        starts.map(move |start| start..(start + size).min(len))
    })
}

fn length(value: &Value) -> usize {
    extent(value).len.high.max(0) as usize
}

fn edges_by_place(value: &Value) -> Vec<[usize; 2]> {
    let graph = value.graph();
    graph
        .edges()
        .map(|ends| ends.map(|end| graph.place_of(end).expect("an end is a vertex")))
        .collect()
}

fn without(shape: &Shape, value: &Value, cut: &Cut) -> Option<Value> {
    let is_kept = |place: &usize| !cut.contains(place);
    match value {
        Value::List(items) => {
            Some((0..items.len()).filter(is_kept).map(|place| items[place].clone()).collect())
        }
        Value::Graph(_) => {
            let renumbered =
                |place: usize| if place < cut.start { place } else { place - cut.len() };
            let edges = edges_by_place(value).into_iter().filter(|ends| ends.iter().all(is_kept));
            shape.graph(length(value) - cut.len(), edges.map(|ends| ends.map(renumbered)))
        }
        _ => Value::set_of(
            value
                .members()
                .enumerate()
                .filter(|(place, _)| is_kept(place))
                .map(|(_, member)| member),
        )
        .ok(),
    }
}

/// With an edge or a column less, with two neighbours added up, or with one number nearer to the simplest.
fn simpler(shape: &Shape, value: Value) -> Box<dyn Iterator<Item = Value> + '_> {
    if shape.structure.has_edges() {
        let (vertices, edges) = (length(&value), edges_by_place(&value));
        let removable = if shape.structure == Structure::Tree { 0 } else { edges.len() };
        return Box::new((0..removable).filter_map(move |gone| {
            shape.graph(vertices, edges.iter().copied().filter(|&edge| edge != edges[gone]))
        }));
    }
    let items: Vec<i64> = match &value {
        Value::List(rows) if shape.structure.has_rows() => {
            rows.iter().flat_map(Value::items).map(Value::int).collect()
        }
        Value::List(items) => items.iter().map(Value::int).collect(),
        set if set.is_set() => set.members().collect(),
        scalar => vec![scalar.int()],
    };
    let width = if shape.structure.has_rows() { items.len() / length(&value).max(1) } else { 0 };
    let narrower: Vec<Value> = (0..width)
        .filter(|_| width > 1)
        .map(|column| {
            let kept = items.iter().enumerate().filter(|(place, _)| place % width != column);
            rows_of(&kept.map(|(_, &item)| item).collect::<Vec<_>>(), width - 1)
        })
        .collect();
    let merge = |place: usize| {
        let sum = items[place - 1].checked_add(items[place])?;
        shape.of_items(&[&items[..place - 1], &[sum], &items[place + 1..]].concat())
    };
    let can_merge = shape.structure == Structure::List && items.len() <= LONGEST_MERGED;
    let merged: Vec<Value> = (1..items.len()).filter(|_| can_merge).filter_map(merge).collect();
    let items: Rc<[i64]> = items.into();
    let lower = (0..items.len()).flat_map(move |place| {
        let items = items.clone();
        nearer(shape, items[place]).into_iter().filter_map(move |item| {
            let mut items = items.to_vec();
            items[place] = item;
            if width > 0 { Some(rows_of(&items, width)) } else { shape.of_items(&items) }
        })
    });
    Box::new(narrower.into_iter().chain(merged).chain(lower))
}

/// Earlier characters, or numbers between the simplest and `item`.
fn nearer(shape: &Shape, item: i64) -> Vec<i64> {
    if let Some(alphabet) = &shape.alphabet {
        return alphabet.iter().copied().take_while(|&code| code != item).collect();
    }
    let (origin, distance) =
        (i128::from(shape.origin()), i128::from(item) - i128::from(shape.origin()));
    let sign = distance.signum();
    // Taking off one binary digit keeps the parity and most small remainders.
    let bits = (0..u64::BITS).rev().map(|bit| 1i128 << bit).filter(|&step| step <= distance.abs());
    let lowered = bits.map(|step| distance - sign * step);
    let distances = [0, sign, 2 * sign, -distance.min(0), distance / 2].into_iter().chain(lowered);
    let is_simpler =
        |near: &i128| near.abs() < distance.abs() || distance < 0 && *near == -distance;
    distances.filter(is_simpler).filter_map(|near| i64::try_from(origin + near).ok()).collect()
}
