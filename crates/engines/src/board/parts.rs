//! Splits a position into parts that no move can ever join.

use std::collections::BTreeMap;

use super::bits::Sites;
use super::model::Action;

/// With more different distances between neighbours than this, a flood goes site by site.
const MOST_STRIDES: usize = 6;

/// Two sites are neighbours if a move needs one of them and needs, clears or sets the other.
pub(super) struct Neighbours<S> {
    of_site: Vec<S>,
    /// Each distance, with the sites that have a neighbour that much higher. Empty if there are too many.
    strides: Vec<(u32, S)>,
}

impl<S: Sites> Neighbours<S> {
    pub fn new<'a>(sites: usize, actions: impl Iterator<Item = &'a Action>) -> Self {
        let mut of_site = vec![S::NONE; sites];
        for action in actions {
            for (needed, touched) in action
                .need
                .iter()
                .flat_map(|need| action.facts().map(|fact| (need.site, fact.site)))
            {
                of_site[needed] |= S::site(touched as u32);
                of_site[touched] |= S::site(needed as u32);
            }
        }
        let mut strides = BTreeMap::new();
        for (site, neighbours) in (0..).zip(&of_site) {
            neighbours.each(|other| {
                if other > site {
                    *strides.entry(other - site).or_insert(S::NONE) |= S::site(site);
                }
            });
        }
        let strides =
            if strides.len() <= MOST_STRIDES { strides.into_iter().collect() } else { Vec::new() };
        Self { of_site, strides }
    }

    /// The sites with three or more neighbours among them, where that is quick to find.
    #[inline(always)]
    pub fn crowded(&self, sites: S) -> S {
        let (mut once, mut twice, mut thrice) = (S::NONE, S::NONE, S::NONE);
        for &(stride, lower) in &self.strides {
            for beside in [(sites & lower) << stride, sites >> stride & lower] {
                thrice |= twice & beside;
                twice |= once & beside;
                once |= beside;
            }
        }
        thrice & sites
    }

    /// `component` of each, and nothing for an empty set.
    #[inline(always)]
    pub fn components<const N: usize>(&self, within: [S; N]) -> [S; N] {
        if self.strides.is_empty() || S::WORDS > 1 {
            return within
                .map(|sites| if sites.is_empty() { sites } else { self.component(sites) });
        }
        let mut parts = within;
        for part in &mut parts {
            *part &= !part.without_lowest();
        }
        loop {
            let before = parts;
            // Two rounds between tests, as the last test is always mispredicted.
            for _ in 0..2 {
                for &(stride, lower) in &self.strides {
                    for (part, within) in parts.iter_mut().zip(within) {
                        *part |= ((*part & lower) << stride | *part >> stride & lower) & within;
                    }
                }
            }
            let mut grown = S::NONE;
            for (part, before) in parts.into_iter().zip(before) {
                grown |= part & !before;
            }
            if grown.is_empty() {
                return parts;
            }
        }
    }

    #[inline(always)]
    pub fn each_component(&self, mut within: S, mut visit: impl FnMut(S)) {
        while !within.is_empty() {
            let part = self.component(within);
            within &= !part;
            visit(part);
        }
    }

    /// The component of `within` that holds its lowest site.
    #[inline(always)]
    fn component(&self, within: S) -> S {
        let mut part = self.of_site[within.lowest() as usize] & within | S::site(within.lowest());
        if self.strides.is_empty() {
            let mut unvisited = part.without_lowest();
            while !unvisited.is_empty() && part != within {
                let new = self.of_site[unvisited.lowest() as usize] & within & !part;
                part |= new;
                unvisited = unvisited.without_lowest() | new;
            }
            return part;
        }
        loop {
            let before = part;
            for &(stride, lower) in &self.strides {
                part |= ((part & lower) << stride | part >> stride & lower) & within;
            }
            if part == before || part == within {
                return part;
            }
        }
    }
}
