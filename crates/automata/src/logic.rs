//! Builds automata, and combines them by `and`, `or`, `not` and `exists`.

use std::hash::Hash;

use foldhash::HashMap;
use indexmap::IndexSet;
use smallvec::SmallVec;

use super::automaton::Table;
use super::{Alphabet, Automaton, Linear, Numeration, Var};
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, Stop, Ticker, Work};
use caniwin_lang::arithmetic::Compare;

/// The caps on one automaton before it is minimised.
const MOST_STATES: usize = 1 << 16;
const MOST_MOVES: usize = 1 << 23;
const MOST_LETTERS: usize = 1 << 14;
const WORK_PER_MOVE: Work = 15;
const WORK_PER_AUTOMATON: Work = 2000;

/// `Stop::Unfit` where an automaton passes the caps.
pub type Built<T = Automaton> = Result<T, Stop>;

pub struct Logic {
    pub numeration: Numeration,
    pub budget: Budget,
    pub(super) comparisons: HashMap<(Linear, Compare), Automaton>,
    pub(super) comparison_bytes: u64,
    pub(super) lease: Lease,
}

#[derive(Clone, Copy, PartialEq)]
enum Junction {
    And,
    Or,
    Differ,
    Without,
}

impl Junction {
    fn holds(self, first: bool, second: bool) -> bool {
        match self {
            Self::And => first && second,
            Self::Or => first || second,
            Self::Differ => first != second,
            Self::Without => first && !second,
        }
    }
}

impl Logic {
    pub fn new(numeration: Numeration, budget: &Budget) -> Self {
        Self {
            numeration,
            budget: budget.clone(),
            comparisons: HashMap::default(),
            comparison_bytes: 0,
            lease: budget.lease(),
        }
    }

    pub fn truth(&self, holds: bool) -> Automaton {
        Automaton::truth(self.numeration, holds)
    }

    pub fn alphabet(&self, tracks: usize) -> Built<Alphabet> {
        let letters = self.numeration.radix().checked_pow(tracks as u32);
        let letters = letters.filter(|&letters| letters <= MOST_LETTERS).ok_or(Stop::Unfit)?;
        self.budget.spend(WORK_PER_AUTOMATON + (4 * letters * tracks) as Work)?;
        Ok(Alphabet::new(self.numeration, tracks))
    }

    /// The automaton of all that `step` reaches from `start`, where `None` rejects for good.
    /// Letter 0 must lead from `start` to a state that is as good.
    pub fn build<State: Clone + Eq + Hash>(
        &self,
        vars: Vec<Var>,
        start: State,
        mut step: impl FnMut(&State, usize, &[u8]) -> Option<State>,
        accepts: impl Fn(&State) -> bool,
    ) -> Built {
        let alphabet = self.alphabet(vars.len())?;
        let letters = alphabet.letters().len();
        // Row 0 is the dead state's, and each of `states` has the row after its place.
        let mut table = Table { letters, moves: vec![0; letters], accepting: vec![false] };
        let mut states = IndexSet::<_, foldhash::fast::RandomState>::from_iter([(start, 0)]);
        let (mut lease, mut ticker) = (self.budget.lease(), Ticker::default());
        while let Some((state, barred)) = states.get_index(table.accepting.len() - 1).cloned() {
            if states.len() > MOST_STATES || states.len() * letters > MOST_MOVES {
                return Err(Stop::Unfit);
            }
            if let Some(work) = ticker.due(WORK_PER_MOVE * letters as Work) {
                let bytes = states.len() * (256 + 3 * letters * size_of::<u32>());
                lease.cover(bytes as u64, || "an automaton".into())?;
                self.budget.spend(work)?;
            }
            table.accepting.push(accepts(&state));
            for letter in alphabet.letters() {
                let next = alphabet.barred_after(barred, letter).and_then(|barred| {
                    Some((step(&state, letter, alphabet.digits(letter))?, barred))
                });
                table.moves.push(next.map_or(0, |next| states.insert_full(next).0 as u32 + 1));
            }
        }
        Ok(Automaton::new(self.numeration, vars, &table, 1, &self.budget)?)
    }

    /// For each letter on the tracks `all`, the letter that its digits for `some` make.
    fn letters_for(&self, some: &[Var], all: &[Var]) -> Built<Vec<usize>> {
        let (alphabet, radix) = (self.alphabet(all.len())?, self.numeration.radix());
        let places: Vec<usize> =
            some.iter().map(|var| all.partition_point(|it| it < var)).collect();
        let own = |letter| {
            let digits = alphabet.digits(letter);
            places.iter().rfold(0, |own, &place| own * radix + usize::from(digits[place]))
        };
        Ok(alphabet.letters().map(own).collect())
    }

    fn product(&self, first: &Automaton, junction: Junction, second: &Automaton) -> Built {
        let mut vars = [first.vars(), second.vars()].concat();
        vars.sort_unstable();
        vars.dedup();
        let letters =
            [self.letters_for(first.vars(), &vars)?, self.letters_for(second.vars(), &vars)?];
        let dead = [first.dead_state(), second.dead_state()];
        let step = |&[p, q]: &[u32; 2], letter: usize, _: &[u8]| {
            let [p, q] = [first.row(p)[letters[0][letter]], second.row(q)[letters[1][letter]]];
            let is_hopeless = Some(p) == dead[0] && !junction.holds(false, true)
                || Some(q) == dead[1] && !junction.holds(true, false);
            (!is_hopeless).then_some([p, q])
        };
        let accepts =
            |&[p, q]: &[u32; 2]| junction.holds(first.is_accepting(p), second.is_accepting(q));
        self.build(vars, [0, 0], step, accepts)
    }

    pub fn and(&self, first: &Automaton, second: &Automaton) -> Built {
        match () {
            () if first.is_empty() || second.is_empty() => Ok(self.truth(false)),
            () if first.vars().is_empty() => Ok(second.clone()),
            () if second.vars().is_empty() => Ok(first.clone()),
            () => self.product(first, Junction::And, second),
        }
    }

    pub fn or(&self, first: &Automaton, second: &Automaton) -> Built {
        match () {
            () if first.is_empty() => Ok(second.clone()),
            () if second.is_empty() => Ok(first.clone()),
            () if first.vars().is_empty() || second.vars().is_empty() => Ok(self.truth(true)),
            () => self.product(first, Junction::Or, second),
        }
    }

    /// Where exactly one of the two holds.
    pub fn differ(&self, first: &Automaton, second: &Automaton) -> Built {
        self.product(first, Junction::Differ, second)
    }

    /// Where the first holds and the second doesn't.
    pub fn without(&self, first: &Automaton, second: &Automaton) -> Built {
        if first.is_empty() || second.is_empty() {
            return Ok(first.clone());
        }
        self.product(first, Junction::Without, second)
    }

    pub fn not(&self, set: &Automaton) -> Built {
        self.without(&self.truth(true), set)
    }

    /// The same set, with a track for each of `vars`, which rise and include its own.
    pub fn widened(&self, set: &Automaton, vars: &[Var]) -> Built {
        self.renamed_among(set, set.vars(), vars.to_vec())
    }

    /// With `names`, which differ, in place of its variables.
    pub(super) fn renamed(&self, set: &Automaton, names: &[Var]) -> Built {
        if names.is_sorted() {
            return Ok(set.on(names.to_vec()));
        }
        let mut vars = names.to_vec();
        vars.sort_unstable();
        self.renamed_among(set, names, vars)
    }

    fn renamed_among(&self, set: &Automaton, names: &[Var], vars: Vec<Var>) -> Built {
        let letters = self.letters_for(names, &vars)?;
        let step = |&state: &u32, letter: usize, _: &[u8]| Some(set.row(state)[letters[letter]]);
        self.build(vars, 0, step, |&state| set.is_accepting(state))
    }

    /// By the subset construction.
    pub fn exists(&self, var: Var, set: &Automaton) -> Built {
        let Ok(track) = set.vars().binary_search(&var) else { return Ok(set.clone()) };
        let mut vars = set.vars().to_vec();
        vars.remove(track);
        let (radix, dead) = (self.numeration.radix(), set.dead_state());
        let stride = radix.pow(track as u32);
        let after = |states: &[u32], letter: usize| {
            let with_zero = letter / stride * stride * radix + letter % stride;
            let mut next = SmallVec::<[u32; 8]>::new();
            for &state in states {
                let row = set.row(state)[with_zero..].iter().step_by(stride).take(radix);
                next.extend(row.copied().filter(|&state| Some(state) != dead));
            }
            next.sort_unstable();
            next.dedup();
            next
        };
        // The hidden number may have more digits than all the others.
        let mut start = after(&[0], 0);
        while let longer = after(&start, 0)
            && longer != start
        {
            start = longer;
        }
        let (mut ticker, mut spent, mut stored) = (Ticker::default(), Ok(()), 0);
        let mut lease = self.budget.lease();
        let step = |states: &SmallVec<[u32; 8]>, letter: usize, _: &[u8]| {
            stored += if letter == 0 { size_of_val(&states[..]) * radix } else { 0 };
            if let Some(work) =
                ticker.due((8 * radix * states.len()) as Work).filter(|_| spent.is_ok())
            {
                spent = self
                    .budget
                    .spend(work)
                    .and(lease.cover(stored as u64, || "an automaton".into()));
            }
            spent.is_ok().then(|| after(states, letter)).filter(|next| !next.is_empty())
        };
        let accepts = |states: &SmallVec<[u32; 8]>| states.iter().any(|&it| set.is_accepting(it));
        let projected = self.build(vars, start, step, accepts);
        spent?;
        projected
    }
}
