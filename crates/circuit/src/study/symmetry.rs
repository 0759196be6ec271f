//! Guesses rearrangements of the slots from the shape of a field, and keeps those that the logic bears out.

use foldhash::HashSet;

use crate::layout::{Shape, Slot};
use crate::lift::{Circuit, Lifted};
use crate::logic::{Bit, Change, Substitution, Sum};
use caniwin_core::runtime::Budget;

const MOST_IMAGES: usize = 8;

/// For each place in a field, the one that it is filled from.
type Permutation = Vec<usize>;

#[derive(Default)]
pub struct Symmetries {
    /// Each is applied to all the images so far, which starts with the position itself.
    pub generators: Vec<Change>,
    /// An image that has the same value with the other player to move.
    pub turning: Option<Change>,
}

/// All that an action does.
#[derive(PartialEq, Eq, Hash)]
struct Meaning {
    guard: Bit,
    change: Change,
    gain: Sum,
    again: Bit,
}

impl Circuit {
    pub(super) fn symmetries(&mut self, budget: &Budget) -> Lifted<Symmetries> {
        let mut found = Symmetries::default();
        let Some(largest) = self.layout.fields.iter().max_by_key(|field| field.slots.len()) else {
            return Ok(found);
        };
        let count = largest.slots.len();
        let widths: Vec<usize> = match &largest.shape {
            Shape::Rows(widths) if widths.iter().all(|&it| it == widths[0]) => vec![widths[0]],
            _ => (1..=count).filter(|&width| count.is_multiple_of(width)).collect(),
        };
        let meanings: Vec<HashSet<Meaning>> =
            (0..self.sides.len()).map(|turn| self.meanings(turn)).collect();
        let mut images: Vec<Permutation> = vec![(0..count).collect()];
        let mut tried: HashSet<Permutation> = HashSet::default();
        for guess in widths.into_iter().flat_map(|width| reflections(count / width, width)) {
            let is_new = !images.contains(&guess) && tried.insert(guess.clone());
            if is_new && images.len() < MOST_IMAGES && self.is_symmetry(&guess, 0, &meanings) {
                let composed =
                    |image: &Permutation| guess.iter().map(|&from| image[from]).collect();
                images.extend(images.iter().map(composed).collect::<Vec<_>>());
                found.generators.push(self.image(&guess));
            }
            budget.spend(self.logic.take_work())?;
        }
        // The players may be alike, or each have one half.
        for rotation in
            [0, count / 2].into_iter().take(if self.sides.len() == 2 { 2 - count % 2 } else { 0 })
        {
            let guess: Permutation = (0..count).map(|place| (place + rotation) % count).collect();
            if found.turning.is_none() && self.is_symmetry(&guess, 1, &meanings) {
                found.turning = Some(self.image(&guess));
            }
        }
        Ok(found)
    }

    fn meanings(&self, turn: usize) -> HashSet<Meaning> {
        let actions = self.sides[turn].actions.iter();
        actions
            .map(|it| Meaning {
                guard: it.guard,
                change: it.change.clone(),
                gain: it.gain.clone(),
                again: it.again,
            })
            .collect()
    }

    /// Each slot that is filled from another, and that one. Only fields of the permutation's length move.
    fn pairs(&self, permutation: &[usize]) -> Vec<[Slot; 2]> {
        let fields =
            self.layout.fields.iter().filter(|field| field.slots.len() == permutation.len());
        fields
            .flat_map(|it| {
                it.slots.iter().zip(permutation).map(|(&to, &from)| [to, it.slots[from]])
            })
            .collect()
    }

    fn image(&mut self, permutation: &[usize]) -> Change {
        let mut image = Change::default();
        for pair in self.pairs(permutation) {
            match pair {
                [Slot::Site(to), Slot::Site(from)] => {
                    _ = image.sites.insert(to, self.logic.planes(from))
                }
                [Slot::Counter(to), Slot::Counter(from)] => {
                    _ = image.counters.insert(to, self.logic.counter(from))
                }
                _ => unreachable!("the slots of a field are alike"),
            }
        }
        image
    }

    /// Whether each position has the moves and the results of its image, `turns` turns later.
    fn is_symmetry(
        &mut self,
        permutation: &[usize],
        turns: usize,
        meanings: &[HashSet<Meaning>],
    ) -> bool {
        let (image, pairs) = (self.image(permutation), self.pairs(permutation));
        let Self { logic, sides, .. } = self;
        let mut in_image = Substitution::new(&image).renumbering(permutation);
        let source =
            |slot: Slot| pairs.iter().find(|pair| pair[0] == slot).map_or(slot, |pair| pair[1]);
        for (turn, side) in sides.iter().enumerate() {
            let other = (turn + turns) % sides.len();
            let mut endings = side.endings.clone();
            endings.iter_mut().for_each(|it| it.condition = in_image.bit(logic, it.condition));
            if endings != sides[other].endings
                || in_image.sum(logic, &side.stuck) != sides[other].stuck
            {
                return false;
            }
            for action in &side.actions {
                let mut change = Change::default();
                for (&site, planes) in &action.change.sites {
                    let Slot::Site(from) = source(Slot::Site(site)) else { return false };
                    change
                        .sites
                        .insert(from, planes.iter().map(|&it| in_image.bit(logic, it)).collect());
                }
                for (&counter, sum) in &action.change.counters {
                    let Slot::Counter(from) = source(Slot::Counter(counter)) else { return false };
                    change.counters.insert(from, in_image.sum(logic, sum));
                }
                let (guard, again) =
                    (in_image.bit(logic, action.guard), in_image.bit(logic, action.again));
                let gain = in_image.sum(logic, &action.gain);
                if !meanings[other].contains(&Meaning { guard, change, gain, again }) {
                    return false;
                }
            }
        }
        true
    }
}

/// Of a rectangle. Each is its own inverse, and those that are costlier to apply come first.
fn reflections(height: usize, width: usize) -> Vec<Permutation> {
    let by = |from: &dyn Fn(usize, usize) -> [usize; 2]| {
        let cells = (0..height * width).map(|place| from(place / width, place % width));
        cells.map(|[row, column]| row * width + column).collect()
    };
    let (bottom, right) = (height - 1, width - 1);
    let mut all: Vec<Permutation> = Vec::new();
    all.extend((height == width).then(|| by(&|row, column| [column, row])));
    all.push(by(&|row, column| [bottom - row, column]));
    all.push(by(&|row, column| [row, right - column]));
    all.extend((height == width).then(|| by(&|row, column| [right - column, bottom - row])));
    all.push(by(&|row, column| [bottom - row, right - column]));
    all
}
