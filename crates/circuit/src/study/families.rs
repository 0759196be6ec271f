//! Sorts moves into families that differ only in where they are made, so that one word holds them all.

use std::collections::BTreeMap;

use crate::layout::{LANES, Site};
use crate::lift::{Action, Circuit};
use crate::logic::{Bit, Change};

/// The place among its side's actions of the one in each lane.
pub type Family = BTreeMap<usize, usize>;

/// What the moves of a family have in common, beside their statement.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    /// What they write: strip, distance from the lane, and planes.
    Marks(Vec<(usize, isize, Vec<Bit>)>),
    /// They are for the values of a counter, and this is the one in the first lane.
    Readings {
        counter: usize,
        first: i64,
    },
    Nothing,
}

impl Circuit {
    pub(super) fn background(&mut self, turn: usize) -> Change {
        let (actions, mut background) = (&self.sides[turn].actions, Change::default());
        let mut counts = BTreeMap::<(Site, &[Bit]), usize>::new();
        for (&site, planes) in actions.iter().flat_map(|action| &action.change.sites) {
            *counts.entry((site, planes)).or_default() += 1;
        }
        for ((site, planes), count) in counts {
            if 2 * count > actions.len() && !planes.iter().all(|plane| plane.is_known()) {
                background.sites.insert(site, planes.to_vec());
            }
        }
        background
    }

    pub(super) fn families(&self, turn: usize, background: &Change) -> Vec<Family> {
        let mut alike = BTreeMap::<(usize, Likeness), Vec<Family>>::new();
        for (place, action) in self.sides[turn].actions.iter().enumerate() {
            let (likeness, lane) =
                self.likeness(action, background).unwrap_or((Likeness::Nothing, place % LANES));
            let families = alike.entry((action.origin.rule, likeness)).or_default();
            match families.iter_mut().find(|family| !family.contains_key(&lane)) {
                Some(family) => _ = family.insert(lane, place),
                None => families.push(Family::from([(lane, place)])),
            }
        }
        alike.into_values().flatten().collect()
    }

    /// With its lane.
    fn likeness(&self, action: &Action, background: &Change) -> Option<(Likeness, usize)> {
        if let Some((first, _)) = action.marks(background).next() {
            let relative = |(site, planes): (Site, &[Bit])| {
                (site.strip, site.index as isize - first.index as isize, planes.to_vec())
            };
            return Some((
                Likeness::Marks(action.marks(background).map(relative).collect()),
                first.index,
            ));
        }
        let parts = self.logic.conjuncts(action.guard);
        let (counter, value) = parts.into_iter().find_map(|part| self.logic.as_reading(part))?;
        let lane = (value - self.layout.counters[counter].range.low) % LANES as i64;
        Some((Likeness::Readings { counter, first: value - lane }, lane as usize))
    }
}

impl Action {
    /// The sites where it surely writes one value, with their planes.
    pub(super) fn marks<'a>(
        &'a self,
        background: &'a Change,
    ) -> impl Iterator<Item = (Site, &'a [Bit])> {
        let is_mark = |(site, planes): &(Site, &[Bit])| {
            planes.iter().all(|plane| plane.is_known())
                && background.sites.get(site).is_none_or(|it| it != planes)
        };
        self.change.sites.iter().map(|(&site, planes)| (site, &planes[..])).filter(is_mark)
    }
}
