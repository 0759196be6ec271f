//! Minimal deterministic automata.

use std::sync::Arc;

use super::Numeration;
use super::numeration::spell;
use caniwin_core::runtime::slices::SliceSet;
use caniwin_core::runtime::{Budget, Result, Work};

const WORK_PER_MOVE: Work = 4;

/// A natural number, which has a track.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub usize);

/// It starts in state 0, ignores leading zeros, and rejects digits that are no number's.
/// States are numbered as a search from the start meets them, so equal sets on the same tracks are equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Automaton {
    numeration: Numeration,
    /// Rising.
    vars: Vec<Var>,
    table: Arc<Table>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Table {
    pub(crate) letters: usize,
    /// A row for each state.
    pub(crate) moves: Vec<u32>,
    pub(crate) accepting: Vec<bool>,
}

impl Table {
    fn row(&self, state: usize) -> &[u32] {
        &self.moves[state * self.letters..][..self.letters]
    }

    /// Moore's refinement: the class of each state, where no word tells two of a class apart.
    fn classes(&self, budget: &Budget) -> Result<Vec<u32>> {
        let mut classes: Vec<u32> = self.accepting.iter().map(|&accepts| accepts.into()).collect();
        let (mut count, mut signature) = (0, Vec::new());
        loop {
            budget.spend(WORK_PER_MOVE * self.moves.len() as Work + 30 * classes.len() as Work)?;
            let (mut signatures, mut refined) = (SliceSet::default(), Vec::new());
            for (state, &class) in classes.iter().enumerate() {
                signature.clear();
                signature.push(class);
                signature.extend(self.row(state).iter().map(|&next| classes[next as usize]));
                refined.push(signatures.intern(&signature)?);
            }
            if signatures.len() == count {
                return Ok(refined);
            }
            (classes, count) = (refined, signatures.len());
        }
    }

    fn minimal(&self, start: usize, budget: &Budget) -> Result<Self> {
        let classes = self.classes(budget)?;
        let mut numbers = vec![None; classes.len()];
        numbers[classes[start] as usize] = Some(0);
        let (mut members, mut minimal) =
            (vec![start], Self { moves: Vec::new(), accepting: Vec::new(), ..*self });
        while let Some(&state) = members.get(minimal.accepting.len()) {
            minimal.accepting.push(self.accepting[state]);
            for &next in self.row(state) {
                minimal.moves.push(*numbers[classes[next as usize] as usize].get_or_insert_with(
                    || {
                        members.push(next as usize);
                        members.len() as u32 - 1
                    },
                ));
            }
        }
        Ok(minimal)
    }
}

impl Automaton {
    pub(super) fn new(
        numeration: Numeration,
        vars: Vec<Var>,
        table: &Table,
        start: usize,
        budget: &Budget,
    ) -> Result<Self> {
        Ok(Self { numeration, vars, table: Arc::new(table.minimal(start, budget)?) })
    }

    /// A statement about no number.
    pub(super) fn truth(numeration: Numeration, holds: bool) -> Self {
        let table = Table { letters: 1, moves: vec![0], accepting: vec![holds] };
        Self { numeration, vars: Vec::new(), table: Arc::new(table) }
    }

    /// The same on other tracks, which must rise too.
    pub(super) fn on(&self, vars: Vec<Var>) -> Self {
        Self { vars, ..self.clone() }
    }

    pub fn numeration(&self) -> Numeration {
        self.numeration
    }

    pub fn vars(&self) -> &[Var] {
        &self.vars
    }

    pub fn states(&self) -> usize {
        self.table.accepting.len()
    }

    /// The next state for each letter.
    #[inline]
    pub fn row(&self, state: u32) -> &[u32] {
        self.table.row(state as usize)
    }

    #[inline]
    pub fn is_accepting(&self, state: u32) -> bool {
        self.table.accepting[state as usize]
    }

    /// The state from which nothing is accepted, if there is one.
    pub fn dead_state(&self) -> Option<u32> {
        let is_dead = |&state: &u32| {
            !self.is_accepting(state) && self.row(state).iter().all(|&next| next == state)
        };
        (0..self.states() as u32).find(is_dead)
    }

    pub fn is_empty(&self) -> bool {
        self.states() == 1 && !self.is_accepting(0)
    }

    pub(super) fn bytes(&self) -> u64 {
        size_of_val(&self.table.moves[..]) as u64 + 200
    }

    /// `values` is indexed by variable.
    pub fn accepts(&self, values: &[u64]) -> bool {
        let own = || self.vars.iter().map(|var| u128::from(values[var.0]));
        let weights = self.numeration.weights(own().max().unwrap_or(0));
        let spelt: Vec<Vec<u8>> = own().map(|value| spell(value, &weights)).collect();
        let radix = self.numeration.radix();
        let letter = |place: usize| {
            spelt.iter().rfold(0, |letter, it| letter * radix + usize::from(it[place]))
        };
        self.is_accepting((0..weights.len()).fold(0, |state, place| self.row(state)[letter(place)]))
    }
}
