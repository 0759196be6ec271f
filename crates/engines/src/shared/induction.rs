//! Backward induction, for games with cycles.
//!
//! A position is decided by its first move that is found to win, or else by the last of its moves to
//! be valued. That is its best move, if moves are valued in order of remoteness with draws last.
//! What is never decided is a draw: each player can keep the game among such positions for ever.

use std::convert::Infallible;

use caniwin_core::values::Outcome;

/// The number of a position.
pub type Id = u32;

/// When a position is solved that is never decided, or never looked at.
pub const NEVER: u32 = u32::MAX;
/// Its count, its outcome, and its place in the order both ways, in vectors that may be half empty.
pub const BYTES_PER_POSITION: u64 = 26;

/// Its user adds the positions, and then passes on each [`Self::next`] to its parents.
#[derive(Default)]
pub struct Induction {
    /// How many moves are not yet valued. It is 0 where that no longer matters.
    hopes: Vec<u32>,
    outcomes: Vec<Outcome>,
    /// The positions in the order that they were decided, and each position's place in that.
    decided: Vec<Id>,
    places: Vec<u32>,
    /// How many of them their parents have heard of.
    passed_on: usize,
}

impl Induction {
    pub fn len(&self) -> usize {
        self.hopes.len()
    }

    /// Adds the next position, which has so many moves to be valued.
    pub fn add_open(&mut self, hopes: u32) {
        self.hopes.push(hopes);
        self.outcomes.push(Outcome::Draw);
        self.places.push(NEVER);
    }

    /// Adds the next position, whose outcome is known. A draw is not passed on, so that no position
    /// with a move to it can lose.
    pub fn add_known(&mut self, outcome: Outcome) {
        self.add_open(0);
        if outcome != Outcome::Draw {
            self.decide(self.len() as Id - 1, outcome);
        }
    }

    pub fn count_decided(&self) -> usize {
        self.decided.len()
    }

    fn decide(&mut self, position: Id, outcome: Outcome) {
        let index = position as usize;
        (self.hopes[index], self.outcomes[index]) = (0, outcome);
        self.places[index] = self.decided.len() as u32;
        self.decided.push(position);
    }

    /// Takes the worth of one move of `position`.
    #[inline(always)]
    pub fn hear(&mut self, position: Id, worth: Outcome) {
        let hopes = &mut self.hopes[position as usize];
        if worth == Outcome::Win && *hopes > 0 || *hopes == 1 {
            self.decide(position, worth);
        } else {
            *hopes = hopes.saturating_sub(1);
        }
    }

    /// The first decided position that its parents have not heard of.
    #[inline(always)]
    pub fn next(&self) -> Option<Id> {
        self.decided.get(self.passed_on).copied()
    }

    /// `parents` lists where the moves to [`Self::next`] come from, once for each move.
    #[inline(always)]
    pub fn pass_on(&mut self, parents: impl Iterator<Item = Id>) {
        let worth = self.outcome(self.decided[self.passed_on]).opposite();
        for parent in parents {
            self.hear(parent, worth);
        }
        self.passed_on += 1;
    }

    /// For the moves to [`Self::next`] after which the mover moves again. [`Self::pass_on`] follows.
    pub fn pass_on_again(&mut self, parents: impl Iterator<Item = Id>) {
        let worth = self.outcome(self.decided[self.passed_on]);
        parents.for_each(|parent| self.hear(parent, worth));
    }

    /// A draw until it is decided.
    pub fn outcome(&self, position: Id) -> Outcome {
        self.outcomes[position as usize]
    }

    /// Moving to an earlier lost position always makes progress.
    pub fn solved_at(&self, position: Id) -> u32 {
        self.places[position as usize]
    }
}

/// For each position in turn, a list of positions.
pub struct Links {
    targets: Vec<Id>,
    /// Where each list starts, and then where the last ends.
    starts: Vec<usize>,
}

impl Links {
    pub fn new() -> Self {
        Self { targets: Vec::new(), starts: vec![0] }
    }

    /// How many positions have their lists.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The length of all the lists together.
    pub fn total(&self) -> usize {
        self.targets.len()
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = Id>) {
        self.targets.extend(list);
        self.starts.push(self.targets.len());
    }

    pub fn of(&self, position: Id) -> impl DoubleEndedIterator<Item = Id> + ExactSizeIterator {
        let index = position as usize;
        self.targets[self.starts[index]..self.starts[index + 1]].iter().copied()
    }

    /// For each of `count` positions, those that list it, from the last to the first.
    pub fn reversed(&self, count: usize) -> Self {
        let Ok(reversed) = self.try_reversed(count, |_| Ok::<_, Infallible>(()));
        reversed
    }

    /// `report` hears the length of each list that is done.
    pub fn try_reversed<E>(
        &self,
        count: usize,
        mut report: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<Self, E> {
        let (mut starts, mut targets) = (vec![0; count + 1], vec![0; self.total()]);
        self.targets.iter().for_each(|&target| starts[target as usize] += 1);
        (1..=count).for_each(|index| starts[index] += starts[index - 1]);
        for source in 0..self.len() as Id {
            for target in self.of(source) {
                starts[target as usize] -= 1;
                targets[starts[target as usize]] = source;
            }
            report(self.of(source).len())?;
        }
        Ok(Self { targets, starts })
    }
}
