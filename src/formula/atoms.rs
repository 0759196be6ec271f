//! Simple conditions on the terms of a bank, each as the set of sample rows where it holds.

use foldhash::HashMap;

use super::bank::{Bank, Column, ROWS, fingerprint};
use super::{Head, LEAF, Term};
use crate::language::Builtin;
use crate::language::arithmetic::Compare;
use crate::runtime::memory::Lease;
use crate::runtime::{Budget, Result};

/// A set of sample rows.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Rows([u64; ROWS / 64]);

impl Rows {
    pub const ALL: Self = Self([u64::MAX; ROWS / 64]);

    #[inline(always)]
    pub fn of(holds: impl Fn(usize) -> bool) -> Self {
        let mut bytes = [0u8; ROWS];
        bytes.iter_mut().enumerate().for_each(|(row, byte)| *byte = holds(row).into());
        // The product gathers the low bit of each of eight bytes in its top byte.
        let gather = |at: usize| {
            (u64::from_le_bytes(bytes.as_chunks().0[at]).wrapping_mul(0x0102_0408_1020_4080) >> 56)
                as u8
        };
        Self(std::array::from_fn(|word| {
            u64::from_le_bytes(std::array::from_fn(|at| gather(8 * word + at)))
        }))
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    #[inline(always)]
    pub fn complement(self) -> Self {
        Self(self.0.map(|word| !word))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn has(self, row: usize) -> bool {
        self.0[row / 64] >> (row % 64) & 1 == 1
    }
}

#[derive(Clone, Copy)]
enum Test {
    Number(Compare, i32),
    /// A modulus, and the set of remainders.
    Remainder(u8, u32),
    Is(Builtin),
    Term(Compare, u32),
}

#[derive(Clone, Copy)]
pub(super) struct Atom {
    pub rows: Rows,
    pub cost: u32,
    subject: u32,
    test: Test,
}

impl Atom {
    pub fn term(&self, bank: &Bank) -> Term {
        let subject = bank.term(self.subject as usize);
        match self.test {
            Test::Number(op, number) => subject.compare(op, number.into()),
            Test::Remainder(modulus, set) => super::periodic::remainders(
                subject,
                &(0..modulus).map(|it| set >> it & 1 == 1).collect::<Vec<_>>(),
            ),
            Test::Is(test) => Head::Unary(test).of([subject]),
            Test::Term(op, other) => Head::Compare(op).of([subject, bank.term(other as usize)]),
        }
    }
}

pub(super) struct Atoms {
    pub all: Vec<Atom>,
    /// The place of each set of rows, or of its complement.
    places: HashMap<Rows, u32>,
    /// Atoms that cost this much are of no use.
    bound: u32,
    _lease: Lease,
}

impl Atoms {
    /// Conditions that cost less than `bound`. Some are made to suit `target`.
    pub fn new(bank: &Bank, target: Rows, bound: u32, budget: &Budget) -> Result<Self> {
        let mut lease = budget.lease();
        lease.cover(bank.columns.len() as u64 * 2000, || "the search for a formula".into())?;
        let mut atoms = Self { all: Vec::new(), places: HashMap::default(), bound, _lease: lease };
        for (depth, level) in bank.levels.iter().enumerate() {
            for index in
                level.clone().filter(|&it| !bank.is_number(it) && bank.cost(it) + 2 * LEAF < bound)
            {
                budget.check()?;
                atoms.add_tests(bank, index, depth, target);
                // Each term meets every variable, and the smallest meet each other.
                for other in 0..if depth > 1 { bank.levels[0].end } else { index } {
                    if !bank.is_number(other) && depth < 3 {
                        let ops = [Compare::Eq, Compare::Lt, Compare::Gt];
                        ops.into_iter().for_each(|op| atoms.add_pair(bank, other, op, index));
                    }
                }
            }
        }
        atoms.add_equations(
            bank,
            if target.len() < ROWS as u32 / 2 { target } else { target.complement() },
        );
        atoms.add_equations(
            bank,
            if target.len() < ROWS as u32 / 2 { target.complement() } else { target },
        );
        atoms.all.sort_by_key(|atom| atom.cost);
        atoms.places = HashMap::default();
        Ok(atoms)
    }

    fn add(&mut self, atom: Atom) {
        let key = if atom.rows.has(0) { atom.rows.complement() } else { atom.rows };
        if atom.cost >= self.bound || key.is_empty() {
            return;
        }
        let place = *self.places.entry(key).or_insert(self.all.len() as u32) as usize;
        match self.all.get_mut(place) {
            None => self.all.push(atom),
            Some(known) if atom.cost < known.cost => *known = atom,
            Some(_) => {}
        }
    }

    fn add_pair(&mut self, bank: &Bank, a: usize, op: Compare, b: usize) {
        let (x, y, cost) = (&bank.columns[a], &bank.columns[b], bank.cost(a) + bank.cost(b) + LEAF);
        // Two unrelated terms often compare right by accident, which explains nothing.
        let cost = cost + if a.min(b) >= bank.levels[0].end { 2 * LEAF } else { 0 };
        let rows = match op {
            _ if cost >= self.bound => return,
            Compare::Eq => Rows::of(|row| x[row] == y[row]),
            Compare::Lt => Rows::of(|row| x[row] < y[row]),
            _ => Rows::of(|row| x[row] > y[row]),
        };
        self.add(Atom { rows, cost, subject: a as u32, test: Test::Term(op, b as u32) });
    }

    fn add_tests(&mut self, bank: &Bank, index: usize, depth: usize, target: Rows) {
        let column = &bank.columns[index];
        let mut add = |rows, cost, test| {
            self.add(Atom { rows, cost: bank.cost(index) + cost, subject: index as u32, test })
        };
        let mut numbers = vec![0, 1];
        if depth < 2 {
            numbers.extend(bank.vocabulary.numbers.iter().map(|&number| number as i32));
            // The least and the greatest value in each class of rows, where a threshold would be.
            for class in [target, target.complement()] {
                let values = || (0..ROWS).filter(|&row| class.has(row)).map(|row| column[row]);
                numbers.extend(
                    values().min().map(|it| it.saturating_sub(1)).into_iter().chain(values().max()),
                );
            }
            numbers.extend((2..=24).filter(|_| depth == 0));
        }
        for number in numbers {
            let cost = LEAF + Head::Number(number.into()).cost();
            add(Rows::of(|row| column[row] == number), cost, Test::Number(Compare::Eq, number));
            add(Rows::of(|row| column[row] > number), cost, Test::Number(Compare::Gt, number));
        }
        for modulus in 2..=[24, 12, 4, 2][depth] {
            let remainders = match modulus {
                2 => column.map(|cell| cell & 1),
                3 => column.map(|cell| cell.rem_euclid(3)),
                4 => column.map(|cell| cell & 3),
                _ => column.map(|cell| cell.rem_euclid(modulus)),
            };
            let cost = 3 * LEAF + Head::Number(modulus.into()).cost();
            let seen_in = |class: Rows| {
                (0..ROWS)
                    .filter(|&row| class.has(row))
                    .fold(0u32, |set, row| set | 1 << remainders[row])
            };
            let single =
                (0..if modulus == 2 { 1 } else { modulus }).map(|remainder| 1 << remainder);
            let classes =
                [target, target.complement()].into_iter().filter(|_| modulus > 3 && depth < 2);
            for set in single.chain(classes.map(seen_in)) {
                let listed = set.count_ones().min(modulus as u32 - set.count_ones());
                let rows = match set.count_ones() {
                    1 => Rows::of(|row| remainders[row] == set.trailing_zeros() as i32),
                    _ => Rows::of(|row| set >> remainders[row] & 1 == 1),
                };
                add(
                    rows,
                    cost + LEAF * listed.saturating_sub(1),
                    Test::Remainder(modulus as u8, set),
                );
            }
        }
        for test in [Builtin::IsPrime, Builtin::IsSquare, Builtin::IsPow2, Builtin::IsFib]
            .into_iter()
            .filter(|_| depth < 2)
        {
            if bank.vocabulary.allows(&Head::Unary(test)) {
                add(
                    Rows::of(|row| test.of_int(column[row].into()) == Ok(1)),
                    Head::Unary(test).cost(),
                    Test::Is(test),
                );
            }
        }
    }

    /// Equations between terms of any size that agree on all the rows of `class`.
    fn add_equations(&mut self, bank: &Bank, class: Rows) {
        let mask: Column = std::array::from_fn(|row| -i32::from(class.has(row)));
        let mut cheapest = HashMap::<u64, usize>::default();
        for (index, column) in bank.columns.iter().enumerate() {
            let first = cheapest
                .entry(fingerprint(&std::array::from_fn(|row| column[row] & mask[row])))
                .or_insert(index);
            let other = std::mem::replace(
                first,
                if bank.cost(index) < bank.cost(*first) { index } else { *first },
            );
            if other != index {
                let (a, b) = if bank.is_number(other) { (index, other) } else { (other, index) };
                self.add_pair(bank, a, Compare::Eq, b);
            }
        }
    }
}
