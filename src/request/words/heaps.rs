//! A sum with one part for each number in a list.

use serde::{Deserialize, Serialize};

use super::{Reader, list};
use caniwin_core::runtime::{Error, Result};
use caniwin_lang::{Interval, MOST_ITEMS, State};
use caniwin_solve::inputs::PartInputs;
use caniwin_solve::{Given, Inputs, Part, Position};

/// Where the sizes of heaps are.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected the name of a file, or a list of integers")]
#[non_exhaustive]
pub enum Sizes {
    /// In the file of this name.
    File(String),
    /// In the request itself.
    Listed(Vec<i64>),
}

impl From<String> for Sizes {
    fn from(name: String) -> Self {
        Self::File(name)
    }
}

impl Reader<'_> {
    /// The position of `inputs`, with its last part once for each of `sizes`.
    pub fn heaps(&mut self, inputs: &Inputs, sizes: &Sizes) -> Result<Position> {
        let last = inputs.parts.len() - 1;
        let slot = free_heap(&inputs.parts[last])?;
        let sizes = match sizes {
            Sizes::File(name) => list::integers(self, &self.file(name)?)?,
            Sizes::Listed(sizes) => list::held(self, sizes.clone())?,
        };
        let count = last + sizes.len();
        if sizes.is_empty() || count > MOST_ITEMS {
            return Err(Error::input("the heaps must be between 1 and 10 million numbers"));
        }
        let bytes = count as u64 * size_of::<Part>() as u64;
        self.held.add(bytes, || format!("a sum of {} heaps", sizes.len()))?;

        let unchecked = sizes_needing_no_check(&inputs.parts[last], slot);
        let mut inputs = inputs.clone();
        let mut parts: Vec<Part> = Vec::with_capacity(count);
        for (index, size) in sizes.into_iter().enumerate() {
            let instance = parts.last().map(|previous| previous.instance.clone());
            if let Some(instance) = instance.clone()
                && unchecked.is_some_and(|range| range.contains(size))
            {
                parts.push(Part { instance, state: State::heap(size) });
                continue;
            }
            inputs.parts[last].given[slot] = Given::One(size.into());
            let refused = |reason| Error::input(format!("heap {}: {reason}", index + 1));
            let mut position = inputs.position_or_refusal(&self.budget)?.map_err(refused)?;
            let heap = position.parts.remove(last);
            if index == 0 {
                parts.extend(position.parts);
            }
            // Heaps of the same game share one copy of its parameters.
            let shared = instance.filter(|previous| *previous == heap.instance);
            parts.push(Part { instance: shared.unwrap_or(heap.instance), state: heap.state });
        }
        Ok(Position::of(parts))
    }
}

/// The place among the declarations of the one integer field, which must have no value yet.
fn free_heap(PartInputs { program, given, .. }: &PartInputs) -> Result<usize> {
    let Some(slot) = program.heap_slot() else {
        let name = &program.name;
        return Err(Error::input(format!(
            "heaps need a game with one integer field, unlike {name}"
        )));
    };
    if !matches!(given[slot], Given::Nothing) {
        let name = &program.declarations[slot].name;
        return Err(Error::input(format!("{name} is given both as an input and by the heaps")));
    }
    Ok(slot)
}

/// The declared range, if nothing else in the rules can refuse a size.
fn sizes_needing_no_check(part: &PartInputs, slot: usize) -> Option<Interval> {
    let range = part.program.declarations[slot].constant_range();
    range.filter(|_| part.program.is_plain_input(slot))
}
