//! Simple conditions on the terms of a bank, each as the set of sample rows where it holds.

use foldhash::HashMap;

use super::bank::{Bank, Column, WORK_PER_COLUMN, fingerprint};
use super::periodic::remainders;
use super::rows::{ROWS, Rows};
use super::term::{Head, LEAF, TWO_TERMS, Term};
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, Result, Work};
use caniwin_lang::Builtin;
use caniwin_lang::arithmetic::Compare;

static PROPERTIES: [Head; 9] = [
    Head::Unary(Builtin::IsPrime),
    Head::Unary(Builtin::IsSquare),
    Head::Unary(Builtin::IsPow2),
    Head::Unary(Builtin::IsFib),
    Head::HasDigit { digit: 1, base: 3 },
    Head::HasDigit { digit: 2, base: 3 },
    Head::HasDigit { digit: 1, base: 4 },
    Head::HasDigit { digit: 2, base: 4 },
    Head::HasDigit { digit: 3, base: 4 },
];
/// The largest modulus that is tried on a term with each number of operations.
const LARGEST_MODULUS: [i32; 4] = [24, 12, 4, 2];

const PERIODS_SEEN: i32 = 4;

#[derive(Clone, Copy)]
enum Test {
    Number(Compare, i32),
    Character(i64),
    Remainder {
        modulus: u8,
        among: u32,
    },
    /// By its place among the properties.
    Is(u8),
    /// With another term of the bank.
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
            Test::Character(code) => {
                Head::Compare(Compare::Eq).of([subject, Head::Character(code).of([])])
            }
            Test::Remainder { modulus, among } => {
                let chosen: Vec<bool> = (0..modulus).map(|rest| among >> rest & 1 == 1).collect();
                remainders(subject, &chosen)
            }
            Test::Is(property) => PROPERTIES[usize::from(property)].clone().of([subject]),
            Test::Term(op, other) => Head::Compare(op).of([subject, bank.term(other as usize)]),
        }
    }
}

pub(super) struct Atoms<'a> {
    /// Cheapest first.
    pub all: Vec<Atom>,
    bank: &'a Bank<'a>,
    /// The rows where the condition sought holds, and those where it doesn't.
    classes: [Rows; 2],
    /// The place of each set of rows, or of its complement.
    places: HashMap<Rows, u32>,
    /// Atoms that cost this much are of no use.
    bound: u32,
    unreported: Work,
    _lease: Lease,
}

impl<'a> Atoms<'a> {
    /// Conditions that cost less than `bound`. Some are made to suit `target`.
    pub fn new(bank: &'a Bank, target: Rows, bound: u32, budget: &Budget) -> Result<Self> {
        let mut lease = budget.lease();
        lease.cover(bank.columns.len() as u64 * 2000, || "the search for a formula".into())?;
        let mut atoms = Self {
            all: Vec::new(),
            bank,
            classes: [target, target.complement()],
            places: HashMap::default(),
            bound,
            unreported: 0,
            _lease: lease,
        };
        for (depth, level) in bank.levels.iter().enumerate() {
            for index in level.clone() {
                if !bank.is_number(index) && bank.cost(index) + 2 * LEAF < bound {
                    atoms.add_all_about(index, depth);
                    budget.spend(std::mem::take(&mut atoms.unreported))?;
                }
            }
        }
        let mut smaller_first = atoms.classes;
        if target.len() as usize >= ROWS / 2 {
            smaller_first.reverse();
        }
        smaller_first.into_iter().for_each(|class| atoms.add_equations(class));
        budget.spend(atoms.unreported)?;
        atoms.all.sort_by_key(|atom| atom.cost);
        atoms.places = HashMap::default();
        Ok(atoms)
    }

    fn add(&mut self, atom: Atom) {
        self.unreported += WORK_PER_COLUMN / 4;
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

    fn add_test(&mut self, index: usize, test: Test, cost: u32, rows: Rows) {
        self.add(Atom { rows, cost: self.bank.cost(index) + cost, subject: index as u32, test });
    }

    fn add_all_about(&mut self, index: usize, depth: usize) {
        let bank = self.bank;
        self.add_thresholds(index, depth);
        self.add_remainders(index, depth);
        if bank.vocabulary.is_character(bank.head(index)) {
            self.add_characters(index);
        } else if depth < 2 {
            self.add_properties(index);
        }
        // Each term meets every variable, and the smallest meet each other.
        let partners = match depth {
            0 => 0..index,
            1 if bank.vocabulary.prices.is_empty() => 0..index,
            1 | 2 => bank.levels[0].clone(),
            _ => 0..0,
        };
        for other in partners.filter(|&other| !bank.is_number(other)) {
            for op in [Compare::Eq, Compare::Lt, Compare::Gt] {
                self.add_comparison(other, op, index);
            }
        }
    }

    fn add_comparison(&mut self, left: usize, op: Compare, right: usize) {
        let bank = self.bank;
        let mut cost =
            bank.cost(right) + LEAF + bank.vocabulary.mismatch(bank.head(left), bank.head(right));
        if left.min(right) >= bank.levels[0].end {
            cost += TWO_TERMS;
        }
        if bank.cost(left) + cost >= self.bound {
            return;
        }
        let (x, y) = (&bank.columns[left], &bank.columns[right]);
        // A closure for each of the common cases lets it be vectorised.
        let rows = match op {
            Compare::Eq => Rows::of(|row| x[row] == y[row]),
            Compare::Lt => Rows::of(|row| x[row] < y[row]),
            Compare::Gt => Rows::of(|row| x[row] > y[row]),
            other => Rows::of(|row| other.apply(x[row].into(), y[row].into())),
        };
        self.add_test(left, Test::Term(op, right as u32), cost, rows);
    }

    fn add_characters(&mut self, index: usize) {
        let column = &self.bank.columns[index];
        for &code in &self.bank.vocabulary.characters {
            let rows = Rows::of(|row| i64::from(column[row]) == code);
            self.add_test(index, Test::Character(code), LEAF + Head::Character(code).cost(), rows);
        }
    }

    fn add_thresholds(&mut self, index: usize, depth: usize) {
        let column = &self.bank.columns[index];
        let mut numbers = vec![0, 1];
        if depth < 2 {
            numbers.extend(self.bank.vocabulary.numbers.iter().map(|&number| number as i32));
            // A threshold would be at one end of the values of a class.
            for class in self.classes {
                let values = || class.iter().map(|row| column[row]);
                numbers.extend(values().min().map(|least| least.saturating_sub(1)));
                numbers.extend(values().max());
            }
        }
        if depth == 0 {
            numbers.extend(2..=24);
        }
        for number in numbers {
            let cost = LEAF + Head::Number(number.into()).cost();
            let equal = Rows::of(|row| column[row] == number);
            let greater = Rows::of(|row| column[row] > number);
            self.add_test(index, Test::Number(Compare::Eq, number), cost, equal);
            self.add_test(index, Test::Number(Compare::Gt, number), cost, greater);
        }
    }

    fn add_remainders(&mut self, index: usize, depth: usize) {
        let column = &self.bank.columns[index];
        // A feature such as a count has few values, and a remainder that doesn't come round would only list them.
        let (least, greatest) = column
            .iter()
            .fold((i32::MAX, i32::MIN), |(low, high), &cell| (low.min(cell), high.max(cell)));
        let is_feature = !self.bank.vocabulary.prices.is_empty();
        let observed = if self.bank.vocabulary.is_character(self.bank.head(index)) {
            // Only the parity of a digit's code means anything.
            2
        } else if is_feature {
            (greatest.saturating_sub(least) / PERIODS_SEEN).max(3)
        } else {
            i32::MAX
        };
        for modulus in 2..=LARGEST_MODULUS[depth].min(observed) {
            // Constant divisors are far quicker, and these are tried on every term.
            let rests = match modulus {
                2 => column.map(|cell| cell & 1),
                3 => column.map(|cell| cell.rem_euclid(3)),
                4 => column.map(|cell| cell & 3),
                _ => column.map(|cell| cell.rem_euclid(modulus)),
            };
            let cost = 3 * LEAF + Head::Number(modulus.into()).cost();
            let test = |among| Test::Remainder { modulus: modulus as u8, among };
            // Odd is only the negation of even.
            for rest in 0..if modulus == 2 { 1 } else { modulus } {
                self.add_test(index, test(1 << rest), cost, Rows::of(|row| rests[row] == rest));
            }
            if modulus <= 3 || depth >= 2 {
                continue;
            }
            for class in self.classes {
                let seen = class.iter().fold(0u32, |seen, row| seen | 1 << rests[row]);
                let listed = seen.count_ones().min(modulus as u32 - seen.count_ones());
                let rows = Rows::of(|row| seen >> rests[row] & 1 == 1);
                self.add_test(index, test(seen), cost + LEAF * listed.saturating_sub(1), rows);
            }
        }
    }

    fn add_properties(&mut self, index: usize) {
        let column = &self.bank.columns[index];
        for (property, head) in (0..).zip(&PROPERTIES) {
            if self.bank.vocabulary.allows(head) {
                let rows = Rows::of(|row| head.apply(column[row].into(), 0) == Some(1));
                self.add_test(index, Test::Is(property), head.cost(), rows);
            }
        }
    }

    /// Equations between terms of any size that agree on all the rows of `class`.
    fn add_equations(&mut self, class: Rows) {
        let bank = self.bank;
        let mask: Column = std::array::from_fn(|row| -i32::from(class.has(row)));
        let mut cheapest = HashMap::<u64, usize>::default();
        for (index, column) in bank.columns.iter().enumerate() {
            let on_class = fingerprint(&std::array::from_fn(|row| column[row] & mask[row]));
            let other = *cheapest.entry(on_class).or_insert(index);
            if other == index {
                continue;
            }
            if bank.cost(index) < bank.cost(other) {
                cheapest.insert(on_class, index);
            }
            // A number reads better on the right.
            match bank.is_number(other) {
                true => self.add_comparison(index, Compare::Eq, other),
                false => self.add_comparison(other, Compare::Eq, index),
            }
        }
    }
}
