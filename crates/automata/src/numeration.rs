//! Ways to write numbers, most significant digit first.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Numeration {
    Base(u8),
    /// That of [1; k, k, …]. The weights start 1, k + 1, and each is k times the last plus the one
    /// before. A digit is at most k, and a 0 follows each k. With k = 1 it is Zeckendorf's.
    Ostrowski(u8),
}

/// The worth of some digits as they stand, and with one more 0 after them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Padded {
    pub now: i64,
    pub next: i64,
}

impl Numeration {
    pub const BINARY: Self = Self::Base(2);
    pub const ZECKENDORF: Self = Self::Ostrowski(1);
    /// In the order in which they are tried.
    pub const ALL: [Self; 5] =
        [Self::BINARY, Self::ZECKENDORF, Self::Base(3), Self::Ostrowski(2), Self::Ostrowski(3)];

    /// How many digits there are, which is also the second weight.
    pub fn radix(self) -> usize {
        match self {
            Self::Base(base) => base.into(),
            Self::Ostrowski(k) => usize::from(k) + 1,
        }
    }

    /// Each weight is these multiples of the last and of the one before.
    pub fn recurrence(self) -> [u8; 2] {
        match self {
            Self::Base(base) => [base, 0],
            Self::Ostrowski(k) => [k, 1],
        }
    }

    /// After one more digit, or after a linear combination of digits.
    #[inline]
    pub fn push(self, worth: Padded, digit: i64) -> Padded {
        let [last, before] = self.recurrence().map(i64::from);
        let next = last * worth.next + before * worth.now + digit * self.radix() as i64;
        Padded { now: worth.next + digit, next }
    }

    pub fn padded(self, number: u64) -> Padded {
        let digits = spell(number.into(), &self.weights(number.into()));
        digits.into_iter().fold(Padded::default(), |worth, digit| self.push(worth, digit.into()))
    }

    /// Enough weights for every number up to `most`, the largest first.
    pub fn weights(self, most: u128) -> Vec<u128> {
        let [last, before] = self.recurrence().map(u128::from);
        let pairs = std::iter::successors(Some([1, self.radix() as u128]), |&[now, next]| {
            Some([next, last * next + before * now])
        });
        let mut weights: Vec<u128> =
            pairs.map(|[now, _]| now).take_while(|&it| it <= most).collect();
        weights.reverse();
        weights
    }
}

/// The digits of `number`, one for each of `weights`.
pub(super) fn spell(mut number: u128, weights: &[u128]) -> Vec<u8> {
    let digit = |&weight: &u128| {
        let digit = number / weight;
        number %= weight;
        digit as u8
    };
    weights.iter().map(digit).collect()
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Base(base) => write!(f, "base {base}"),
            Self::Ostrowski(1) => f.write_str("Zeckendorf"),
            Self::Ostrowski(k) => write!(f, "Ostrowski [1; {k}, {k}, ...]"),
        }
    }
}

/// The letters of some tracks. A letter is one digit of each, with the first track's the lowest.
pub struct Alphabet {
    tracks: usize,
    digits: Vec<u8>,
    /// For each letter, a bit for each track whose digit is not 0, and for each that must have 0 next.
    nonzero: Vec<u32>,
    full: Vec<u32>,
}

impl Alphabet {
    pub fn new(numeration: Numeration, tracks: usize) -> Self {
        let radix = numeration.radix();
        let mut alphabet =
            Self { tracks, digits: Vec::new(), nonzero: Vec::new(), full: Vec::new() };
        for mut letter in 0..radix.pow(tracks as u32) {
            let (mut nonzero, mut full) = (0, 0);
            for track in 0..tracks {
                let digit = (letter % radix) as u8;
                letter /= radix;
                alphabet.digits.push(digit);
                nonzero |= u32::from(digit != 0) << track;
                full |= u32::from(numeration == Numeration::Ostrowski(digit)) << track;
            }
            alphabet.nonzero.push(nonzero);
            alphabet.full.push(full);
        }
        alphabet
    }

    pub fn letters(&self) -> std::ops::Range<usize> {
        0..self.nonzero.len()
    }

    #[inline]
    pub fn digits(&self, letter: usize) -> &[u8] {
        &self.digits[letter * self.tracks..][..self.tracks]
    }

    /// The tracks that must have 0 after `letter`, unless it breaks that rule for the `barred` ones.
    #[inline]
    pub(crate) fn barred_after(&self, barred: u32, letter: usize) -> Option<u32> {
        (barred & self.nonzero[letter] == 0).then(|| self.full[letter])
    }
}
