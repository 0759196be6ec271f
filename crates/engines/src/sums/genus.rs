//! The genus of an impartial sum, from those of all the sums that it can lead to.

use std::fmt;

use foldhash::HashMap;

use super::trees::{Tree, Trees};
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, Result, Work, numbers};
use caniwin_core::values::partisan::Player;

const WORK_PER_OPTION: Work = 150;
const BYTES_PER_SUM: u64 = 256;

/// A position's Grundy value in normal play, and its misère Nim values beside ever more Nim heaps of 2.
///
/// It displays as `4^146`, with brackets around a value of two digits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Genus {
    normal: i64,
    /// The last two repeat for ever.
    misere: Vec<i64>,
}

impl Genus {
    /// The size of the Nim heap beside which the position is lost in misère play.
    pub fn misere_nim_value(&self) -> u64 {
        self.misere[0] as u64
    }

    fn beside(&self, twos: usize) -> i64 {
        let start = self.misere.len() - 2;
        self.misere[if twos < start { twos } else { start + (twos - start) % 2 }]
    }

    /// A move in a heap of 2 leaves the value before, or that beside a heap of 1.
    fn of_options(options: &[&Self]) -> Self {
        let beside = |twos: usize| options.iter().map(move |option| option.beside(twos));
        let mut misere =
            vec![if options.is_empty() { 1 } else { numbers::mex(&Vec::from_iter(beside(0))) }];
        let longest = options.iter().map(|option| option.misere.len()).max().unwrap_or(0);
        let repeats = |values: &[i64]| matches!(values, [.., first, _, last] if first == last);
        while misere.len() <= longest || !repeats(&misere) {
            let before = misere[misere.len() - 1];
            let values = Vec::from_iter(beside(misere.len()).chain([before, before ^ 1]));
            misere.push(numbers::mex(&values));
        }
        while repeats(&misere) {
            misere.pop();
        }
        let normal = numbers::mex(&Vec::from_iter(options.iter().map(|option| option.normal)));
        Self { normal, misere }
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}^", self.normal)?;
        self.misere.iter().try_for_each(|value| {
            if *value < 10 { write!(f, "{value}") } else { write!(f, "[{value}]") }
        })
    }
}

/// Of the sorted sums that have been met.
pub(super) struct Genera {
    known: HashMap<Vec<Tree>, Genus>,
    lease: Lease,
    budget: Budget,
}

fn options(trees: &Trees, sum: &[Tree]) -> Vec<Vec<Tree>> {
    let mut options = Vec::new();
    for place in (0..sum.len()).filter(|&place| place == 0 || sum[place - 1] != sum[place]) {
        for &left in trees.options(sum[place], Player::Left) {
            let mut option = [&sum[..place], &sum[place + 1..], trees.sum(left)].concat();
            trees.tidy_impartial(&mut option);
            options.push(option);
        }
    }
    options
}

impl Genera {
    pub fn new(budget: &Budget) -> Self {
        Self { known: HashMap::default(), lease: budget.lease(), budget: budget.clone() }
    }

    pub fn of(&mut self, trees: &Trees, sum: Vec<Tree>) -> Result<Genus> {
        let mut waiting = vec![sum.clone()];
        while let Some(own) = waiting.pop() {
            if self.known.contains_key(&own) {
                continue;
            }
            let options = options(trees, &own);
            self.budget.spend(WORK_PER_OPTION * (1 + options.len()) as Work)?;
            let count = self.known.len() + waiting.len() + options.len();
            let bytes = count as u64 * (BYTES_PER_SUM + size_of_val(&sum[..]) as u64);
            self.lease.cover(bytes, || format!("the genera of {count} sums"))?;
            match options.iter().map(|option| self.known.get(option)).collect::<Option<Vec<_>>>() {
                Some(genera) => _ = self.known.insert(own, Genus::of_options(&genera)),
                None => {
                    waiting.push(own);
                    waiting.extend(options.into_iter().filter(|it| !self.known.contains_key(it)));
                }
            }
        }
        Ok(self.known[&sum].clone())
    }
}
