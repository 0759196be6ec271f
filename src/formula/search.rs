//! Finds short formulas on a sample of a table's rows, and adds the rows where they fail to the sample.

use indexmap::IndexSet;

use super::atoms::{Atoms, Rows};
use super::bank::{Bank, ROWS};
use super::logic::Joiner;
use super::{Head, LEAF, Term, periodic};
use crate::language::{Expr, Program, Value};
use crate::runtime::{Budget, Result};
use crate::solve::domain::Table;

/// A formula that costs this much would explain little.
const DEAREST: u32 = 112;

/// What formulas may be made of.
pub(crate) struct Vocabulary {
    /// From 1 up, with 1 first.
    pub(super) numbers: Vec<i64>,
    /// The rules' own names, which hide any function so called.
    hidden: Vec<String>,
    is_linear: bool,
}

impl Vocabulary {
    /// Small numbers, and those in the rules and their parameters.
    pub fn of(program: &Program, params: impl Iterator<Item = Value>) -> Self {
        let conditions = program.endings.iter().map(|ending| &ending.condition);
        let written = program
            .moves
            .iter()
            .flat_map(|rule| rule.exprs())
            .chain(conditions)
            .flat_map(Expr::numbers);
        let given = params.filter_map(|it| it.as_int());
        let own = given.chain(written).filter_map(i64::checked_abs);
        let own: IndexSet<i64> = own.filter(|value| (4..1 << 20).contains(value)).collect();
        let numbers = (1..=4)
            .chain(own.iter().take(2).flat_map(|&it| [it, it + 1]))
            .chain(own.iter().skip(2).take(2).copied());
        Self {
            numbers: numbers.collect::<IndexSet<_>>().into_iter().collect(),
            hidden: program.names.clone(),
            is_linear: false,
        }
    }

    /// Only what the prover can translate.
    pub fn keep_linear(&mut self) {
        self.is_linear = true;
    }

    pub(super) fn allows(&self, head: &Head) -> bool {
        use crate::language::arithmetic::Arith::{And, Gcd, Xor};
        if self.is_linear
            && (matches!(head, Head::Arith(And | Gcd | Xor))
                || !matches!(head, Head::Arith(_) | Head::Distance))
        {
            return false;
        }
        super::print::functions_of(head)
            .iter()
            .all(|name| self.hidden.iter().all(|own| own != name))
    }
}

/// Formulas that fit all of `table`, shortest first. Without `thorough`, only the quick methods are tried.
pub(crate) fn search(
    table: &Table,
    is_condition: bool,
    vocabulary: &Vocabulary,
    thorough: bool,
    budget: &Budget,
) -> Result<Vec<Term>> {
    let Some(&first) = table.values.first() else { return Ok(Vec::new()) };
    if table.values.iter().all(|&value| value == first) {
        return Ok(vec![if is_condition {
            Head::Truth(first == 1).of([])
        } else {
            Term::number(first)
        }]);
    }
    let repeating =
        table.first_of_run().and_then(|first| periodic::fit(first, &table.values, is_condition));
    let bound = repeating.as_ref().map_or(DEAREST, |term| term.cost().min(DEAREST));
    let mut search =
        Search { table, vocabulary, best: None, bound, failures: IndexSet::new(), budget };
    for (depth, rounds) in
        [(1, 6), (3, 2)].into_iter().take(1 + usize::from(thorough && repeating.is_none()))
    {
        // A term with two operations costs at least five leaves, and comparing it two more.
        let is_worthwhile = depth == 1 || search.bound > if is_condition { 7 } else { 5 } * LEAF;
        for _ in (0..rounds).filter(|_| is_worthwhile) {
            let known = search.failures.len();
            search.round(depth, is_condition)?;
            if search.failures.len() == known {
                break;
            }
        }
    }
    Ok(search.best.into_iter().chain(repeating).collect())
}

struct Search<'a> {
    table: &'a Table,
    vocabulary: &'a Vocabulary,
    best: Option<Term>,
    bound: u32,
    /// Rows where a formula that fitted a sample was wrong.
    failures: IndexSet<usize>,
    budget: &'a Budget,
}

impl Search<'_> {
    /// Failures, the smallest rows, rows on both sides of a change, and rows from all over.
    fn sample(&self) -> Vec<usize> {
        let values = &self.table.values;
        let spread = |rows: Vec<usize>, count: usize| {
            // Steps of the golden ratio are even, yet share no period with the table.
            let place = |step: usize| {
                (((step as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) as u128 * rows.len() as u128)
                    >> 64) as usize
            };
            (0..count).filter_map(|step| rows.get(place(step)).copied()).collect::<Vec<_>>()
        };
        let all = || 0..values.len();
        let zeros = values.iter().filter(|&&value| value == 0).count();
        let rare = all().filter(|&row| (values[row] == 0) == (2 * zeros < values.len()));
        let changes = all().skip(1).filter(|&row| values[row] != values[row - 1]);
        let mut rows: IndexSet<usize> = self.failures.iter().rev().take(80).copied().collect();
        rows.extend(self.table.by_size().into_iter().take(40));
        rows.extend(spread(rare.collect(), 48));
        rows.extend(spread(changes.collect(), 24).into_iter().flat_map(|row| [row - 1, row]));
        rows.extend(spread(all().collect(), 4 * ROWS));
        rows.into_iter().take(ROWS).collect()
    }

    /// Keeps `term` if it is the best so far and fits the whole table.
    fn offer(&mut self, term: Term) -> bool {
        let wrong = self.table.rows().position(|(point, value)| term.value(point) != Some(value));
        self.failures.extend(wrong);
        if wrong.is_none() && term.cost() < self.bound {
            (self.bound, self.best) = (term.cost(), Some(term));
        }
        wrong.is_none()
    }

    fn round(&mut self, depth: usize, is_condition: bool) -> Result<()> {
        let (sample, table, budget) = (self.sample(), self.table, self.budget);
        let wanted = |row: usize| table.values[sample[row % sample.len()]];
        let points: Vec<&[i64]> = sample.iter().map(|&row| table.point(row)).collect();
        let mut bank = Bank::new(&points, self.vocabulary, budget);
        (0..depth).try_for_each(|_| bank.grow())?;
        let widths: &[usize] = if depth == 1 { &[16, 9, 3] } else { &[6, 3] };
        if is_condition {
            let (target, bound) = (Rows::of(|row| wanted(row) == 1), self.bound);
            let atoms = Atoms::new(&bank, target, bound, budget)?;
            let accept = &mut |term| self.offer(term);
            return Joiner {
                bank: &bank,
                atoms: &atoms.all,
                target,
                widths,
                bound,
                accept,
                budget,
            }
            .run(Rows::ALL);
        }

        let matches =
            |index: usize| Rows::of(|row| i64::from(bank.columns[index][row]) == wanted(row));
        let mut partial: Vec<_> =
            (0..bank.columns.len()).map(|it| (bank.cost(it), bank.term(it), matches(it))).collect();
        partial.push((LEAF, Term::number(0), Rows::of(|row| wanted(row) == 0)));
        partial.retain(|it| !it.2.is_empty());
        partial.sort_by_key(|it| it.0);
        if partial.iter().filter(|it| it.2 == Rows::ALL).any(|it| self.offer(it.1.clone())) {
            return Ok(());
        }
        // Two terms that between them fit every row, and a condition that chooses.
        let mut pairs = Vec::new();
        for main in partial.iter().filter(|it| it.2.len() as usize >= ROWS / 2).take(200) {
            let rest = partial
                .iter()
                .find(|other| main.2.complement().and(other.2.complement()).is_empty());
            pairs.extend(rest.map(|other| (other, main)));
        }
        pairs.sort_by_key(|(other, main)| other.0 + main.0);
        let mut small = Bank::new(&points, self.vocabulary, budget);
        small.grow()?;
        for (other, main) in pairs.into_iter().take(6) {
            let (target, bound) =
                (main.2.complement(), self.bound.saturating_sub(other.0 + main.0 + LEAF));
            let atoms = Atoms::new(&small, target, bound, budget)?;
            let accept = &mut |condition| {
                self.offer(Head::If.of([condition, other.1.clone(), main.1.clone()]))
            };
            let mut joiner = Joiner {
                bank: &small,
                atoms: &atoms.all,
                target,
                widths: &[6],
                bound,
                accept,
                budget,
            };
            joiner.run(main.2.and(other.2).complement())?;
        }
        Ok(())
    }
}
