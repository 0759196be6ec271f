//! The members of a set inside a box: their number, their total, and the first few.
//!
//! A bound as an automaton has a state for each digit, and several multiply. Here all numbers are read
//! at one fixed length, so that a bound only needs to know whether the digits so far are its own.

use foldhash::HashMap;
use num_bigint::BigInt;

use super::numeration::spell;
use super::{Alphabet, Automaton, Built, Linear, Logic, Var};
use caniwin_core::runtime::{Ticker, Work};

const WORK_PER_MOVE: Work = 10;
const WORK_PER_SUM: Work = 60;

/// The range of one variable, with both ends.
#[derive(Clone, Copy)]
pub struct Side {
    pub low: u128,
    pub high: u128,
}

impl Side {
    /// Holds every number that the rules can compute.
    pub(crate) const ANY: Self = Self { low: 0, high: 1 << 64 };

    pub fn point(value: u128) -> Self {
        Self { low: value, high: value }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Total {
    pub count: BigInt,
    pub sum: BigInt,
}

/// A state of the automaton, and a bit for each track whose digits so far are those of each bound.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cursor {
    state: u32,
    at_low: u32,
    at_high: u32,
}

struct BoxWalk {
    set: Automaton,
    dead: Option<u32>,
    alphabet: Alphabet,
    weights: Vec<u128>,
    /// The digits of the bounds of each track.
    lows: Vec<Vec<u8>>,
    highs: Vec<Vec<u8>>,
}

impl BoxWalk {
    const START: Cursor = Cursor { state: 0, at_low: u32::MAX, at_high: u32::MAX };

    #[inline]
    fn step(&self, cursor: Cursor, place: usize, letter: usize) -> Option<Cursor> {
        let state = Some(self.set.row(cursor.state)[letter]).filter(|&it| Some(it) != self.dead)?;
        let mut next = Cursor { state, at_low: 0, at_high: 0 };
        for (track, &digit) in self.alphabet.digits(letter).iter().enumerate() {
            let (low, high, bit) = (self.lows[track][place], self.highs[track][place], 1 << track);
            if cursor.at_low & bit != 0 && digit < low || cursor.at_high & bit != 0 && digit > high
            {
                return None;
            }
            next.at_low |= if digit == low { cursor.at_low & bit } else { 0 };
            next.at_high |= if digit == high { cursor.at_high & bit } else { 0 };
        }
        Some(next)
    }
}

/// A search for members, in the order of their digits.
struct Listing<'a> {
    walk: BoxWalk,
    logic: &'a Logic,
    /// Where nothing more can be found, with the number of digits read.
    barren: foldhash::HashSet<(usize, Cursor)>,
    values: Vec<u128>,
    found: Vec<Vec<u128>>,
    most: usize,
    ticker: Ticker,
}

impl Listing<'_> {
    fn visit(&mut self, cursor: Cursor, place: usize) -> Built<()> {
        let Some(&weight) = self.walk.weights.get(place) else {
            self.found
                .extend(self.walk.set.is_accepting(cursor.state).then(|| self.values.clone()));
            return Ok(());
        };
        let (letters, before) = (self.walk.alphabet.letters(), self.found.len());
        self.ticker.tick(WORK_PER_MOVE * letters.len() as Work, &self.logic.budget)?;
        for letter in letters {
            let Some(next) = self.walk.step(cursor, place, letter) else { continue };
            if self.found.len() < self.most && !self.barren.contains(&(place + 1, next)) {
                let earlier = self.values.clone();
                for (var, &digit) in
                    self.walk.set.vars().iter().zip(self.walk.alphabet.digits(letter))
                {
                    self.values[var.0] += weight * u128::from(digit);
                }
                self.visit(next, place + 1)?;
                self.values = earlier;
            }
        }
        if self.found.len() == before {
            self.barren.insert((place, cursor));
        }
        Ok(())
    }
}

impl Logic {
    /// The first variables have `sides`, and any others of `set` or in `more` are free.
    fn box_walk(&self, set: &Automaton, sides: &[Side], more: &[Var]) -> Built<BoxWalk> {
        let mut vars: Vec<Var> =
            (0..sides.len()).map(Var).chain([set.vars(), more].concat()).collect();
        vars.sort_unstable();
        vars.dedup();
        let sides: Vec<Side> =
            vars.iter().map(|var| *sides.get(var.0).unwrap_or(&Side::ANY)).collect();
        let largest = sides.iter().map(|side| side.high.max(side.low)).max();
        let weights = self.numeration.weights(largest.unwrap_or(0));
        let set = if vars == set.vars() { set.clone() } else { self.widened(set, &vars)? };
        Ok(BoxWalk {
            dead: set.dead_state(),
            alphabet: self.alphabet(vars.len())?,
            lows: sides.iter().map(|side| spell(side.low, &weights)).collect(),
            highs: sides.iter().map(|side| spell(side.high, &weights)).collect(),
            weights,
            set,
        })
    }

    /// Up to `most` members, each indexed by variable. Those with fewer digits come first.
    pub fn members(&self, set: &Automaton, sides: &[Side], most: usize) -> Built<Vec<Vec<u128>>> {
        let walk = self.box_walk(set, sides, &[])?;
        let values = vec![0; walk.set.vars().last().map_or(0, |var| var.0 + 1)];
        let (barren, found, ticker) = Default::default();
        let mut listing = Listing { walk, logic: self, barren, values, found, most, ticker };
        listing.visit(BoxWalk::START, 0)?;
        Ok(listing.found)
    }

    /// How many members there are, and the sum of `form` over them.
    pub fn total(&self, set: &Automaton, sides: &[Side], form: &Linear) -> Built<Total> {
        let walk = self.box_walk(set, sides, &Vec::from_iter(form.vars()))?;
        let multiple =
            |var: &Var| form.terms.iter().find(|term| term.0 == *var).map_or(0, |it| it.1);
        let multiples: Vec<i128> = walk.set.vars().iter().map(multiple).collect();
        let start = Total { count: 1.into(), sum: form.constant.into() };
        let mut totals = HashMap::from_iter([(BoxWalk::START, start)]);
        let mut lease = self.budget.lease();
        for (place, &weight) in walk.weights.iter().enumerate() {
            let mut after = HashMap::<Cursor, Total>::default();
            for (&cursor, Total { count, sum }) in &totals {
                self.budget.spend(WORK_PER_SUM * walk.alphabet.letters().len() as Work)?;
                lease.cover(400 * after.len() as u64, || "counting by an automaton".into())?;
                for letter in walk.alphabet.letters() {
                    let Some(next) = walk.step(cursor, place, letter) else { continue };
                    let digits = walk.alphabet.digits(letter).iter().zip(&multiples);
                    let added: i128 = digits.map(|(&digit, it)| it * i128::from(digit)).sum();
                    let total = after.entry(next).or_default();
                    total.count += count;
                    total.sum += sum + count * added * weight;
                }
            }
            totals = after;
        }
        let mut all = Total::default();
        for (_, total) in totals.iter().filter(|(cursor, _)| walk.set.is_accepting(cursor.state)) {
            all.count += &total.count;
            all.sum += &total.sum;
        }
        Ok(all)
    }
}
