//! Scores as sums of multiples of a few columns, case by case.
//!
//! Least squares picks the columns one at a time. What it finds is rounded, and then tested exactly.

use super::term::{Head, Term};
use caniwin_core::runtime::{Budget, Result, Work};
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_solve::table::BoxTable;

const MOST_TERMS: usize = 8;
const MOST_CASES: usize = 3;
/// A fit is looked for on so many rows.
const SAMPLE: usize = 128;
/// With fewer rows to spare, some sum would fit by chance.
const SPARE_ROWS: usize = 6;
/// Of the variables that are set against each other.
const MOST_PLAIN: usize = 12;
/// What is left of a column is rounding error if its square is this part of the whole's.
const NEGLIGIBLE: f64 = 1e-14;

struct Fitter<'a> {
    table: &'a BoxTable,
    /// The plainest first.
    columns: Vec<Term>,
    conditions: Vec<Term>,
    budget: &'a Budget,
}

/// A formula that fits all of `table`. Its first `plain` variables may be compared with each other.
pub(super) fn fit(table: &BoxTable, plain: usize, budget: &Budget) -> Result<Option<Term>> {
    let variables = |count| (0..count).map(Term::variable);
    let plain: Vec<Term> = variables(plain.min(MOST_PLAIN)).collect();
    let mut columns =
        Vec::from_iter([Term::number(1)].into_iter().chain(variables(table.ranges.len())));
    let mut conditions = Vec::new();
    for (place, own) in plain.iter().enumerate() {
        conditions.extend(
            [2, 3].map(|modulus| own.clone().arith(Arith::Mod, modulus).compare(Compare::Eq, 0)),
        );
        conditions.extend((0..=2).map(|most| own.clone().compare(Compare::Le, most)));
        columns.push(own.clone().arith(Arith::Mod, 2));
        for other in &plain[..place] {
            let pair = || [other.clone(), own.clone()];
            columns.push(Head::Arith(Arith::Min).of(pair()));
            conditions.extend(
                [Compare::Eq, Compare::Lt, Compare::Le].map(|it| Head::Compare(it).of(pair())),
            );
        }
    }
    let (fitter, rows) =
        (Fitter { table, columns, conditions, budget }, Vec::from_iter(0..table.values.len()));
    for cases in 1..=MOST_CASES {
        if let Some(term) = fitter.by_cases(&rows, cases)? {
            return Ok(Some(term));
        }
    }
    Ok(None)
}

fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

/// Takes the part along `direction` away from `vector`, and gives how many times that was.
fn project_out(vector: &mut [f64], direction: &[f64]) -> f64 {
    let times = dot(vector, direction) / dot(direction, direction);
    vector.iter_mut().zip(direction).for_each(|(own, other)| *own -= times * other);
    times
}

/// What the columns that have been picked leave of a vector.
struct Remainder {
    left: Vec<f64>,
    /// The square of the whole.
    size: f64,
    /// How many times each picked remainder has been taken away.
    taken: Vec<f64>,
}

impl Remainder {
    fn of(whole: Vec<f64>) -> Self {
        Self { size: dot(&whole, &whole), left: whole, taken: Vec::new() }
    }

    fn is_spent(&self) -> bool {
        dot(&self.left, &self.left) <= NEGLIGIBLE * self.size
    }
}

impl Fitter<'_> {
    /// A sum, or else one where some condition holds and fewer cases where it doesn't.
    fn by_cases(&self, rows: &[usize], cases: usize) -> Result<Option<Term>> {
        if cases == 1 {
            return self.sum(rows);
        }
        for condition in &self.conditions {
            let holds = |&row: &usize| condition.value(self.table.point(row)) == Some(1);
            let (inside, outside): (Vec<usize>, Vec<usize>) =
                rows.iter().partition(|row| holds(row));
            if inside.is_empty() || outside.is_empty() {
                continue;
            }
            for (condition, first, rest) in [
                (condition.clone(), &inside, &outside),
                (condition.clone().negated(), &outside, &inside),
            ] {
                if let Some(then) = self.sum(first)?
                    && let Some(otherwise) = self.by_cases(rest, cases - 1)?
                {
                    let is_one_case = then == otherwise;
                    return Ok(Some(if is_one_case {
                        then
                    } else {
                        Head::If.of([condition, then, otherwise])
                    }));
                }
            }
        }
        Ok(None)
    }

    fn sum(&self, rows: &[usize]) -> Result<Option<Term>> {
        let sample: Vec<usize> =
            rows.iter().copied().step_by(rows.len().div_ceil(SAMPLE).max(1)).collect();
        self.budget.spend((8 * MOST_TERMS * sample.len() * self.columns.len()) as Work)?;
        let Some(multiples) = self.least_squares(&sample) else { return Ok(None) };
        let fits = |term: &Term| {
            rows.iter()
                .all(|&row| term.value(self.table.point(row)) == Some(self.table.values[row]))
        };
        Ok([1, 2].into_iter().map(|divisor| self.rounded(&multiples, divisor)).find(fits))
    }

    /// The multiple of each of a few columns, if together they give the values.
    fn least_squares(&self, rows: &[usize]) -> Option<Vec<(usize, f64)>> {
        let on_rows = |value: &dyn Fn(usize) -> i64| {
            Remainder::of(rows.iter().map(|&row| value(row) as f64).collect())
        };
        let of_column =
            |column: &Term| on_rows(&|row| column.value(self.table.point(row)).unwrap_or(0));
        let mut columns: Vec<Remainder> = self.columns.iter().map(of_column).collect();
        let (mut target, mut picked) = (on_rows(&|row| self.table.values[row]), Vec::new());
        while !target.is_spent() {
            (picked.is_empty()
                || picked.len() < MOST_TERMS.min(rows.len().saturating_sub(SPARE_ROWS)))
            .then_some(())?;
            let gain = |column: &Remainder| {
                dot(&column.left, &target.left).powi(2) / dot(&column.left, &column.left)
            };
            let gains = columns
                .iter()
                .enumerate()
                .filter(|(_, it)| !it.is_spent())
                .map(|(place, it)| (place, gain(it)));
            // The constant goes first, and a later column must be clearly better.
            let is_better = |best: f64, own: f64| !picked.is_empty() && own > best * (1.0 + 1e-9);
            let (best, _) =
                gains.reduce(|best, own| if is_better(best.1, own.1) { own } else { best })?;
            let direction = columns[best].left.clone();
            for remainder in columns.iter_mut().chain([&mut target]) {
                remainder.taken.push(project_out(&mut remainder.left, &direction));
            }
            picked.push(best);
        }
        let mut multiples = Vec::new();
        for (step, &place) in picked.iter().enumerate().rev() {
            let multiple = target.taken[step];
            target
                .taken
                .iter_mut()
                .zip(&columns[place].taken)
                .for_each(|(left, own)| *left -= multiple * own);
            multiples.push((place, multiple));
        }
        Some(multiples)
    }

    /// What is added comes first, and the constant last.
    fn rounded(&self, multiples: &[(usize, f64)], divisor: i64) -> Term {
        let whole =
            |&(place, multiple): &(usize, f64)| (place, (multiple * divisor as f64).round() as i64);
        let mut terms: Vec<(usize, i64)> =
            multiples.iter().map(whole).filter(|it| it.1 != 0).collect();
        terms.sort_by_key(|&(place, multiple)| (place == 0, multiple < 0, place));
        let times = |place: usize, multiple: i64| match (place, multiple) {
            (0, _) => Term::number(multiple),
            (_, 1) => self.columns[place].clone(),
            _ => Head::Arith(Arith::Mul).of([Term::number(multiple), self.columns[place].clone()]),
        };
        let first =
            terms.first().map_or(Term::number(0), |&(place, multiple)| times(place, multiple));
        let sum = terms.iter().skip(1).fold(first, |sum, &(place, multiple)| {
            let op = if multiple < 0 { Arith::Sub } else { Arith::Add };
            Head::Arith(op).of([sum, times(place, multiple.saturating_abs())])
        });
        if divisor == 1 { sum } else { sum.arith(Arith::Div, divisor) }
    }
}
