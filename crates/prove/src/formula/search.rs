//! Finds short formulas on a sample of a table's rows, and adds the rows where they fail to the sample.

use indexmap::IndexSet;

use super::atoms::Atoms;
use super::bank::Bank;
use super::logic::Joiner;
use super::rows::{ROWS, Rows};
use super::term::{Head, LEAF, Term};
use super::vocabulary::Vocabulary;
use super::{linear, periodic, xors};
use caniwin_core::runtime::{Budget, Result, Work};
use caniwin_solve::space::Quantity;
use caniwin_solve::table::BoxTable;

/// A formula that costs this much would explain little.
const DEAREST: u32 = 112;
/// With more variables, there are too many terms of two operations.
const MOST_FOR_DEEP: usize = 3;
/// Evaluating a formula on one row, or sampling that row.
const WORK_PER_ROW: Work = 30;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Thoroughness {
    /// Periods, and terms of one operation.
    Quick,
    Full,
}

/// One pass of the search.
struct Pass {
    /// The most operations in a term.
    depth: usize,
    /// How often the sample is drawn again.
    rounds: usize,
    /// How many ways to go on are tried after each condition.
    widths: &'static [usize],
    /// Whether `a if b else c` is tried too.
    has_choices: bool,
}

const SHALLOW: Pass = Pass { depth: 1, rounds: 6, widths: &[16, 9, 3], has_choices: false };
const DEEP: Pass = Pass { depth: 3, rounds: 2, widths: &[6, 3], has_choices: false };

/// Which features of some collections a table holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Breadth {
    /// They are too many for arithmetic.
    All,
    Plain,
    /// One of many such tables.
    OneRare,
}

/// The cheapest formula in features that fits all of `table` and costs less than `bound`.
pub(super) fn among_features(
    table: &BoxTable,
    quantity: Quantity,
    vocabulary: &Vocabulary,
    breadth: Breadth,
    bound: Option<u32>,
    budget: &Budget,
) -> Result<Option<Term>> {
    if let Some(constant) = constant(table, quantity) {
        return Ok(Some(constant));
    }
    let pass = match breadth {
        Breadth::All => Pass { depth: 0, rounds: 6, widths: &[9, 4], has_choices: true },
        Breadth::Plain => Pass { depth: 1, rounds: 4, widths: &[9, 4], has_choices: true },
        Breadth::OneRare => Pass { depth: 1, rounds: 3, widths: &[4], has_choices: false },
    };
    let (bound, failures) = (bound.unwrap_or(DEAREST), IndexSet::new());
    let mut search = Search { table, quantity, vocabulary, best: None, bound, failures, budget };
    search.run(&pass)?;
    Ok(search.best)
}

fn constant(table: &BoxTable, quantity: Quantity) -> Option<Term> {
    let first = *table.values.first()?;
    table.values.iter().all(|&value| value == first).then(|| match quantity {
        Quantity::Wins => Term::truth(first == 1),
        Quantity::Grundy | Quantity::Score => Term::number(first),
    })
}

/// Formulas that fit all of `table`: the plainest first, and then the shortest.
pub(super) fn search(
    table: &BoxTable,
    quantity: Quantity,
    vocabulary: &Vocabulary,
    thoroughness: Thoroughness,
    budget: &Budget,
) -> Result<Vec<Term>> {
    let constant = constant(table, quantity);
    if constant.is_some() || table.values.is_empty() {
        return Ok(Vec::from_iter(constant));
    }
    let repeating =
        table.first_of_run().and_then(|first| periodic::fit(0, first, &table.values, quantity));
    let candidates = xors::candidates(table.ranges.len(), quantity, vocabulary);
    if let Some(xor) = candidates.into_iter().find(|term| term.fits(table)) {
        return Ok(vec![xor]);
    }
    let bound = repeating.as_ref().map_or(DEAREST, |term| term.cost().min(DEAREST));
    let goes_deep = thoroughness == Thoroughness::Full
        && repeating.is_none()
        && table.ranges.len() <= MOST_FOR_DEEP;
    let shortest = |vocabulary| {
        let failures = IndexSet::new();
        let mut search =
            Search { table, quantity, vocabulary, best: None, bound, failures, budget };
        search.run(&SHALLOW)?;
        // A term with two operations costs at least five leaves, and comparing it two more.
        let cheapest_deep = LEAF * if quantity == Quantity::Wins { 7 } else { 5 };
        if goes_deep && search.bound > cheapest_deep {
            search.run(&DEEP)?;
        }
        Result::<_>::Ok(search.best)
    };
    let (best, mut plainer) = (shortest(vocabulary)?, vocabulary.clone());
    if best.is_none() && repeating.is_none() && quantity == Quantity::Score {
        return Ok(Vec::from_iter(linear::fit(table, table.ranges.len(), budget)?));
    }
    plainer.keep_linear();
    let (plain, other) = match best {
        Some(best) if !best.is_plain() => (shortest(&plainer)?, Some(best)),
        best => (best, None),
    };
    let terms = plain.into_iter().chain(repeating).chain(other);
    Ok(terms.map(|term| term.tidied()).collect())
}

struct Search<'a> {
    table: &'a BoxTable,
    quantity: Quantity,
    vocabulary: &'a Vocabulary,
    best: Option<Term>,
    /// Only a formula that costs less is of use.
    bound: u32,
    /// Rows where a formula that fitted a sample was wrong.
    failures: IndexSet<usize>,
    budget: &'a Budget,
}

/// A term that is the Grundy value on some rows of the sample.
struct Piece {
    term: Term,
    cost: u32,
    right_on: Rows,
}

/// `count` of `rows`, by steps of the golden ratio, which are even yet share no period with a table.
fn spread(rows: impl Iterator<Item = usize>, count: u64) -> impl Iterator<Item = usize> {
    let rows: Vec<usize> = rows.collect();
    (0..count).filter_map(move |step| {
        let fraction = u128::from(step.wrapping_mul(0x9E37_79B9_7F4A_7C15));
        rows.get(((fraction * rows.len() as u128) >> 64) as usize).copied()
    })
}

impl Search<'_> {
    fn run(&mut self, pass: &Pass) -> Result<()> {
        for _ in 0..pass.rounds {
            let known = self.failures.len();
            self.round(pass)?;
            if self.failures.len() == known {
                break;
            }
        }
        Ok(())
    }

    /// Failures, the smallest rows, rows on both sides of a change, and rows from all over.
    fn sample(&self) -> Vec<usize> {
        let values = &self.table.values;
        let all = || 0..values.len();
        let zeros_are_rare = 2 * all().filter(|&row| values[row] == 0).count() < values.len();
        let rare = all().filter(|&row| (values[row] == 0) == zeros_are_rare);
        let changes = all().skip(1).filter(|&row| values[row] != values[row - 1]);
        let mut rows: IndexSet<usize> = self.failures.iter().rev().take(80).copied().collect();
        rows.extend(self.table.by_size().into_iter().take(40));
        rows.extend(spread(rare, 48));
        rows.extend(spread(changes, 24).flat_map(|row| [row - 1, row]));
        rows.extend(spread(all(), 4 * ROWS as u64));
        rows.into_iter().take(ROWS).collect()
    }

    /// Whether `term` fits the whole table. If so, and if it is the best so far, it is kept.
    fn offer(&mut self, term: Term) -> Result<bool> {
        let wrong = term.first_misfit(self.table);
        self.budget.spend(WORK_PER_ROW * wrong.unwrap_or(self.table.values.len()) as Work)?;
        self.failures.extend(wrong);
        if wrong.is_none() && self.vocabulary.price(&term) < self.bound {
            self.bound = self.vocabulary.price(&term);
            self.best = Some(term);
        }
        Ok(wrong.is_none())
    }

    fn round(&mut self, pass: &Pass) -> Result<()> {
        let table = self.table;
        self.budget.spend(WORK_PER_ROW * table.values.len() as Work)?;
        let sample = self.sample();
        let wanted = |row: usize| table.values[sample[row % sample.len()]];
        let points: Vec<&[i64]> = sample.iter().map(|&row| table.point(row)).collect();
        let bank = Bank::new(&points, self.vocabulary, pass.depth, self.budget)?;
        match self.quantity {
            Quantity::Wins => self.find_condition(&bank, Rows::of(|row| wanted(row) == 1), pass),
            Quantity::Grundy | Quantity::Score => {
                self.find_value(&points, &pieces(&bank, wanted), pass)
            }
        }
    }

    fn find_condition(&mut self, bank: &Bank, target: Rows, pass: &Pass) -> Result<()> {
        let (bound, budget, widths) = (self.bound, self.budget, pass.widths);
        let atoms = Atoms::new(bank, target, bound, budget)?;
        let accept = &mut |term| self.offer(term);
        let mut joiner = Joiner { bank, atoms: &atoms.all, target, widths, bound, accept, budget };
        joiner.run(Rows::ALL)?;
        if pass.has_choices { joiner.try_choices() } else { Ok(()) }
    }

    /// One piece that fits every row, or two that do between them, with a condition that chooses.
    fn find_value(&mut self, points: &[&[i64]], pieces: &[Piece], pass: &Pass) -> Result<()> {
        for whole in pieces.iter().filter(|piece| piece.right_on == Rows::ALL) {
            if self.offer(whole.term.clone())? {
                return Ok(());
            }
        }
        let mut pairs = Vec::new();
        let is_mostly_right = |piece: &&Piece| piece.right_on.len() as usize >= ROWS / 2;
        for main in pieces.iter().filter(is_mostly_right).take(200) {
            let missed = main.right_on.complement();
            let other = pieces.iter().find(|other| other.right_on.covers(missed));
            pairs.extend(other.map(|other| (main, other)));
        }
        pairs.sort_by_key(|(main, other)| main.cost + other.cost);
        let budget = self.budget;
        let bank = &Bank::new(points, self.vocabulary, pass.depth.min(1), budget)?;
        for (main, other) in pairs.into_iter().take(6) {
            let target = main.right_on.complement();
            let bound = self.bound.saturating_sub(main.cost + other.cost + LEAF);
            let atoms = Atoms::new(bank, target, bound, budget)?;
            let accept = &mut |condition| {
                self.offer(Head::If.of([condition, other.term.clone(), main.term.clone()]))
            };
            let where_they_differ = main.right_on.and(other.right_on).complement();
            Joiner { bank, atoms: &atoms.all, target, widths: &[6], bound, accept, budget }
                .run(where_they_differ)?;
        }
        Ok(())
    }
}

/// The terms that are right somewhere, cheapest first.
fn pieces(bank: &Bank, wanted: impl Fn(usize) -> i64) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for (index, column) in bank.columns.iter().enumerate() {
        let right_on = Rows::of(|row| i64::from(column[row]) == wanted(row));
        pieces.push(Piece { term: bank.term(index), cost: bank.cost(index), right_on });
    }
    let right_on = Rows::of(|row| wanted(row) == 0);
    pieces.push(Piece { term: Term::number(0), cost: LEAF, right_on });
    pieces.retain(|piece| !piece.right_on.is_empty());
    pieces.sort_by_key(|piece| piece.cost);
    pieces
}
