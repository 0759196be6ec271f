//! Guesses an automaton from a table. Two prefixes are one state if no suffix in the table tells them apart.

use smallvec::SmallVec;

use super::table::TrackTable;
use caniwin_automata::{Alphabet, Automaton, Built, Logic, Padded, Var};
use caniwin_core::runtime::{Threshold, Ticker, Work};
use caniwin_core::values::Code;

const MOST_STATES: Threshold<usize> = Threshold { tuned: 1 << 10, low: 64 };
const ROWS_TO_FIT: usize = 1 << 11;
const WORK_PER_PREFIX: Work = 30;

/// What the automaton is to accept.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    /// The positions with this value.
    Value(Code),
    /// Each position followed by its value.
    Graph,
}

/// The first digits of a position.
#[derive(Clone)]
struct Prefix {
    /// Of the automaton of all positions.
    state: u32,
    tracks: SmallVec<[Padded; 4]>,
    /// The values that start with the digits so far are from the first of these to below the second.
    values: [Padded; 2],
}

struct Guesser<'a> {
    logic: &'a Logic,
    table: &'a TrackTable,
    target: Target,
    positions: &'a Automaton,
    dead: Option<u32>,
    alphabet: Alphabet,
    ticker: Ticker,
}

impl Guesser<'_> {
    /// With one more letter of the position, and a 0 for the value. `None` if no position starts so.
    #[inline]
    fn after(&self, prefix: &Prefix, letter: usize) -> Option<Prefix> {
        let state =
            Some(self.positions.row(prefix.state)[letter]).filter(|&it| Some(it) != self.dead)?;
        let push = |worth, digit: u8| self.logic.numeration.push(worth, digit.into());
        let digits = prefix.tracks.iter().zip(self.alphabet.digits(letter));
        let tracks = digits.map(|(&worth, &digit)| push(worth, digit)).collect();
        Some(Prefix { state, tracks, values: prefix.values.map(|worth| push(worth, 0)) })
    }

    /// `None` beyond the table, and else what the rest of the value's digits must be worth to be accepted.
    #[inline]
    fn label(&self, prefix: &Prefix) -> Option<Option<Code>> {
        let value = self.table.get(prefix.tracks.iter().map(|worth| worth.now))?;
        let [first, end] = prefix.values.map(|worth| worth.now);
        Some(match self.target {
            Target::Value(wanted) => (value == Some(wanted)).then_some(0),
            Target::Graph => {
                value.filter(|it| (first..end).contains(it)).map(|value| value - first)
            }
        })
    }

    /// On all suffixes of up to `depth` letters.
    fn agree(&mut self, first: &Prefix, second: &Prefix, depth: usize) -> Built<bool> {
        let (Some(own), Some(other)) = (self.label(first), self.label(second)) else {
            return Ok(true);
        };
        let mut tracks =
            first.tracks.iter().chain(&second.tracks).zip(self.table.sides.iter().cycle());
        if own != other || depth == 0 || tracks.any(|(worth, &side)| worth.next >= side) {
            return Ok(own == other);
        }
        self.ticker
            .tick(WORK_PER_PREFIX * self.alphabet.letters().len() as Work, &self.logic.budget)?;
        for letter in self.alphabet.letters() {
            if let (Some(first), Some(second)) =
                (self.after(first, letter), self.after(second, letter))
                && !self.agree(&first, &second, depth - 1)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the table goes on for at least one more digit.
    fn has_evidence(&self, prefix: &Prefix) -> bool {
        let mut tracks = prefix.tracks.iter().zip(&self.table.sides).zip(&self.table.is_whole);
        tracks.all(|((worth, &side), &is_whole)| is_whole || worth.next < side)
    }

    /// The bounds of the values whose first digits are worth `worth`.
    fn values_from(&self, worth: Padded) -> [Padded; 2] {
        [worth, self.logic.numeration.padded(worth.now as u64 + 1)]
    }
}

/// `None` if the table suggests no automaton within the cap. `positions` must have every track.
pub(super) fn guess(
    logic: &Logic,
    table: &TrackTable,
    positions: &Automaton,
    target: Target,
) -> Built<Option<Automaton>> {
    let (tracks, numeration) = (table.sides.len(), logic.numeration);
    let most_states = MOST_STATES.under(&logic.budget);
    let (alphabet, dead) = (logic.alphabet(tracks)?, positions.dead_state());
    let mut guesser =
        Guesser { logic, table, target, positions, dead, alphabet, ticker: Ticker::default() };
    let value_digits = if target == Target::Graph { numeration.radix() } else { 1 };
    let largest =
        table.sides.iter().fold(table.largest_value(), |largest, &side| largest.max(side));
    let depth = numeration.weights(largest as u128).len();

    let values = guesser.values_from(Padded::default());
    let mut states =
        vec![Prefix { state: 0, tracks: vec![Padded::default(); tracks].into(), values }];
    let mut moves: Vec<Vec<Option<usize>>> = Vec::new();
    while let Some(prefix) = states.get(moves.len()).cloned() {
        let mut row = Vec::new();
        for (digit, letter) in (0..value_digits as i64)
            .flat_map(|it| guesser.alphabet.letters().map(move |letter| (it, letter)))
            .collect::<Vec<_>>()
        {
            let value = numeration.push(prefix.values[0], digit);
            let is_valid = value.now <= 8 * largest && numeration.padded(value.now as u64) == value;
            let Some(next) = guesser.after(&prefix, letter).filter(|_| is_valid) else {
                row.push(None);
                continue;
            };
            let next = Prefix { values: guesser.values_from(value), ..next };
            if !guesser.has_evidence(&next) || states.len() > most_states {
                return Ok(None);
            }
            let mut found = 0;
            while let Some(known) = states.get(found)
                && !(known.state == next.state && guesser.agree(known, &next, depth)?)
            {
                found += 1;
            }
            states.extend((found == states.len()).then_some(next));
            row.push(Some(found));
        }
        moves.push(row);
    }

    let vars = (0..tracks + usize::from(target == Target::Graph)).map(Var).collect();
    let accepts = |&state: &usize| guesser.label(&states[state]) == Some(Some(0));
    let guess = logic.build(vars, 0, |&state, letter, _| moves[state][letter], accepts)?;
    let fits = table.sample(ROWS_TO_FIT).all(|(mut naturals, value)| {
        naturals.push(value as u64);
        guess.accepts(&naturals) == (target == Target::Graph || target == Target::Value(value))
    });
    Ok(fits.then_some(guess))
}
