//! Finds permutations of the sites that carry the rules to themselves.
//!
//! Colour refinement gives two sites the same colour only if the rules treat them alike so far.
//! Singling out a site and refining again leads to colourings in which all sites differ, and two of
//! those suggest a permutation. Colours are only hashes, so each permutation is then verified.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::fast::FixedState;

use crate::board::model::{Action, Model};

/// Visits of one fact of one rule, after which the permutations found so far must do.
const MOST_STEPS: usize = 2 << 20;

/// An action as refinement sees it: a hash of its kind, and of the part that each site has in it.
struct Hyperedge {
    kind: u64,
    members: Vec<(usize, u64)>,
}

struct Finder {
    /// Each action, after whose turn it is.
    rules: HashSet<(usize, Action)>,
    edges: Vec<Hyperedge>,
    /// The colourings on the way to the first in which all sites differ.
    first_path: Vec<Vec<u64>>,
    found: Vec<Vec<usize>>,
    most: usize,
    steps: usize,
}

fn hash(value: impl std::hash::Hash) -> u64 {
    FixedState::default().hash_one(value)
}

fn sorted(colours: &[u64]) -> Vec<u64> {
    let mut sorted = colours.to_vec();
    sorted.sort_unstable();
    sorted
}

/// Up to `most` permutations of `0..sites`, the identity first.
pub fn find(model: &Model, sites: usize, most: usize) -> Vec<Vec<usize>> {
    let mut rules = HashSet::default();
    for (turn, own) in model.turns.iter().enumerate() {
        rules.extend(own.iter().map(|action| (turn, action.clone())));
    }
    let edge = |(turn, action): &(usize, Action)| {
        let lists = [&action.need, &action.clear, &action.set].into_iter().enumerate();
        let members = lists.flat_map(|(list, facts)| {
            facts.iter().map(move |fact| (fact.site, hash((list, fact.plane))))
        });
        Hyperedge { kind: hash(turn), members: members.collect() }
    };
    let edges = rules.iter().map(edge).collect();
    let found = vec![(0..sites).collect()];
    let mut finder = Finder { rules, edges, first_path: Vec::new(), found, most, steps: 0 };
    finder.descend(vec![0; sites], 0);
    finder.found
}

impl Finder {
    fn refine(&mut self, mut colours: Vec<u64>) -> Vec<u64> {
        let mut classes = 0;
        loop {
            let mut heard = vec![0u64; colours.len()];
            for Hyperedge { kind, members } in &self.edges {
                let add = |sum: u64, &(site, part): &(usize, u64)| {
                    sum.wrapping_add(hash((part, colours[site])))
                };
                let colour = members.iter().fold(*kind, add);
                members.iter().for_each(|&(site, part)| {
                    heard[site] = heard[site].wrapping_add(hash((part, colour)))
                });
                self.steps += members.len();
            }
            colours = colours.into_iter().zip(heard).map(hash).collect();
            self.steps += 8 * colours.len();
            let now = sorted(&colours).chunk_by(|a, b| a == b).count();
            if std::mem::replace(&mut classes, now) >= now {
                return colours;
            }
        }
    }

    fn descend(&mut self, colours: Vec<u64>, depth: usize) {
        let colours = self.refine(colours);
        let palette = sorted(&colours);
        match self.first_path.get(depth) {
            Some(first) if sorted(first) != palette => return,
            Some(_) => {}
            None => self.first_path.push(colours.clone()),
        }
        let classes = palette.chunk_by(|a, b| a == b).filter(|class| class.len() > 1);
        let Some(&[shared, ..]) = classes.min_by_key(|class| class.len()) else {
            return self.verify(&colours, depth);
        };
        for site in (0..colours.len()).filter(|&site| colours[site] == shared) {
            if self.found.len() >= self.most || self.steps > MOST_STEPS {
                return;
            }
            let mut singled_out = colours.clone();
            singled_out[site] = hash(shared);
            self.descend(singled_out, depth + 1);
        }
    }

    fn verify(&mut self, colours: &[u64], depth: usize) {
        let site_with = |colour: &u64| {
            colours.iter().position(|other| other == colour).expect("the palettes are equal")
        };
        let image: Vec<usize> = self.first_path[depth].iter().map(site_with).collect();
        let is_kept = |(turn, action): &(usize, Action)| {
            self.rules.contains(&(*turn, action.moved(&|site| image[site])))
        };
        self.steps += 16 * self.rules.len();
        if !self.found.contains(&image) && self.rules.iter().all(is_kept) {
            self.found.push(image);
        }
    }
}
