//! Learns a formula from cases: found on small ones, and confirmed on fresh ones of all sizes.

use std::sync::Arc;

use super::candidates::{Candidates, PLAIN};
use super::{Feature, FeatureTerm, UNDEFINED, WINDOW, feature, values_of};
use crate::formula::search::{Breadth, among_features};
use crate::formula::{Derived, Formula, Input, Term, Vocabulary, constants_of, linear};
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::work::{MILLISECOND, SECOND};
use caniwin_core::runtime::{Budget, Result, Work};
use caniwin_lang::{Claim, Machine, Structure, Type, Value};
use caniwin_solve::cases::{
    Asked, CANDIDATES_PER_CASE, CaseSolver, Characters, Known, Reached, Sampler, Truth, probes,
};
use caniwin_solve::space::{Quantity, Signs, Space, Tally};
use caniwin_solve::table::BoxTable;
use caniwin_solve::{Coverage, Given, Planner};

const SEED: u64 = 0x5EED;
/// Of the smallest cases, of random ones to learn from, and of those that confirm.
const CASES_PER_BATCH: usize = 1500;
const WORK_PER_BATCH: Work = SECOND;
const WORK_PER_CASE: Work = 15 * MILLISECOND;
const WORK_FOR_A_SEARCH: Work = 4 * SECOND;
/// The search computes in 32 bits.
const BITS_TO_LEARN_FROM: u32 = 10;
const LARGEST_FEATURE: u64 = 1 << 24;
/// How often a formula that fails its confirmation is looked for again.
const ATTEMPTS: usize = 3;
/// A formula at this price is one simple condition, and not worth many more searches.
const PLAIN_ENOUGH: u32 = 32;
/// Of the integers and lengths that each rare feature is tried with.
const MOST_SIZES: usize = 6;
/// With fewer cases, some formula would fit by chance.
const FEWEST_CASES: usize = 20;

/// What a formula must give.
pub(crate) type Target = fn(&Truth) -> i64;

pub(crate) struct SampleLearner<'a> {
    space: &'a Space,
    cases: CaseSolver<'a>,
    sampler: Sampler<'a>,
    /// Smallest first, and then as they were drawn.
    pub known: Vec<Known>,
    /// Those with an empty list, which is often an exception.
    empties: Vec<Known>,
    /// Whether the latest formula holds on those too.
    covers_empties: bool,
    /// Whether a proof will follow, and nothing is said unless it succeeds.
    is_hurried: bool,
    budget: Budget,
    lease: Lease,
    bytes: u64,
}

fn is_empty(value: &Value) -> bool {
    matches!(value, Value::List(items) if items.is_empty())
}

impl<'a> SampleLearner<'a> {
    pub fn new(planner: &Planner, space: &'a Space, asked: Asked) -> Self {
        Self {
            space,
            cases: CaseSolver::new(planner, space, asked, WORK_PER_CASE),
            sampler: Sampler::new(space, Signs::Both, SEED, planner.budget())
                .with_characters(Characters::Any),
            known: Vec::new(),
            empties: Vec::new(),
            covers_empties: true,
            is_hurried: false,
            budget: planner.budget().clone(),
            lease: planner.budget().lease(),
            bytes: 0,
        }
    }

    /// With less work for each step, and no confirmation.
    pub fn hurried(self) -> Self {
        Self { is_hurried: true, ..self }
    }

    fn share(&self, work: Work) -> Work {
        if self.is_hurried { work / 8 } else { work }
    }

    pub fn add(&mut self, known: Known) -> Result<()> {
        self.bytes += 2 * self.space.bytes_of(&known.case) + 4096;
        self.lease.cover(self.bytes, || "the cases to learn from".into())?;
        let has_empty = self.space.values(&known.case).any(is_empty);
        if has_empty { &mut self.empties } else { &mut self.known }.push(known);
        Ok(())
    }

    /// Solves the smallest cases. It fails if there is none.
    pub fn add_smallest(&mut self) -> Result<()> {
        self.cases.allow(self.share(WORK_PER_BATCH));
        for case in self.space.smallest(Signs::FromZero, CANDIDATES_PER_CASE * CASES_PER_BATCH) {
            self.sampler.exclude(&case);
            match self.cases.solve(&case)? {
                Reached::Known(truth) => self.add(Known { case, truth })?,
                Reached::OutOfWork => break,
                Reached::Refused | Reached::Failed(_) | Reached::OutOfReach => {}
            }
            if self.known.len() == CASES_PER_BATCH {
                break;
            }
        }
        if self.known.is_empty() {
            self.add_random(BITS_TO_LEARN_FROM)?;
        }
        if self.known.is_empty() { Err(self.cases.nothing_solved()) } else { Ok(()) }
    }

    fn add_random(&mut self, bits: u32) -> Result<()> {
        self.sampler.set_most_bits(bits);
        self.cases.allow(self.share(WORK_PER_BATCH));
        for _ in 0..CASES_PER_BATCH {
            let Some(known) = self.sampler.next(&mut |case| self.cases.solve(case))? else { break };
            self.add(known)?;
        }
        Ok(())
    }

    /// Adds long cases, and cases at the numbers in `guess` and the rules.
    fn add_probes(&mut self, guess: &FeatureTerm) -> Result<()> {
        let in_rules = constants_of(&self.space.program);
        let landmarks: Vec<i64> = guess.numbers().into_iter().chain(in_rules).collect();
        for known in probes(&mut self.cases, &landmarks)? {
            if self.sampler.exclude(&known.case) {
                self.add(known)?;
            }
        }
        Ok(())
    }

    pub fn all(&self) -> impl Iterator<Item = &Known> {
        self.empties.iter().filter(|_| self.covers_empties).chain(&self.known)
    }

    pub fn coverage(&self) -> Coverage {
        let mut tally = Tally::new(self.space);
        self.all().for_each(|known| tally.add(self.space, &known.case));
        tally.coverage(self.space)
    }

    /// By the interpreter, so that it is the formula's text that is tested.
    fn fits(
        &self,
        guess: &FeatureTerm,
        cases: &[Known],
        quantity: Quantity,
        target: Target,
    ) -> Result<bool> {
        let (formula, budget) = (guess.read(self.space, quantity)?, &self.budget);
        let mut evaluator = formula.claim.evaluator(budget);
        for Known { case, truth } in cases {
            let Some(start) = self.space.start_of(case, budget)? else { continue };
            match evaluator.value(&start.instance, &start.state) {
                Err(error) if error.is_interruption() => return Err(error),
                Err(error) if error.is_overflow() => {}
                value if value.as_ref().ok() == Some(&target(truth)) => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// A formula that fits every case so far, a batch that was drawn after it was found, and its probes.
    /// `hint` is tried if the search finds none.
    pub fn learn(
        &mut self,
        planner: &mut Planner,
        quantity: Quantity,
        target: Target,
        hint: Option<&FeatureTerm>,
    ) -> Result<Option<Formula>> {
        self.add_random(BITS_TO_LEARN_FROM)?;
        for _ in 0..ATTEMPTS {
            let found = self.search(planner, quantity, target)?;
            if self.is_hurried {
                return found.map(|guess| guess.read(self.space, quantity)).transpose();
            } else if found.is_some() || hint.is_some() {
                self.add_random(u32::MAX)?;
            }
            for guess in found.iter().chain(hint) {
                if !self.fits(guess, &self.known, quantity, target)? {
                    continue;
                }
                let fitted = self.known.len();
                self.add_probes(guess)?;
                if self.fits(guess, &self.known[fitted..], quantity, target)? {
                    let guarded = self.with_empties(guess.clone(), quantity, target)?;
                    return guarded.read(self.space, quantity).map(Some);
                }
            }
            if found.is_none() {
                break;
            }
        }
        Ok(None)
    }

    /// With a guard for each empty list that needs one, if that is enough.
    fn with_empties(
        &mut self,
        guess: FeatureTerm,
        quantity: Quantity,
        target: Target,
    ) -> Result<FeatureTerm> {
        const MOST_GUARDED: usize = 3;
        let defaults = match quantity {
            Quantity::Wins => vec![Term::truth(false), Term::truth(true)],
            Quantity::Grundy | Quantity::Score => vec![Term::number(0)],
        };
        let lists: Vec<usize> = (0..self.space.free.len())
            .filter(|&input| self.space.free[input].shape.structure == Structure::List)
            .collect();
        let mut tried = vec![(guess.clone(), Vec::new())];
        let mut next = 0;
        while let Some((own, guarded)) = tried.get(next).cloned() {
            if self.fits(&own, &self.empties, quantity, target)? {
                self.covers_empties = true;
                return Ok(own);
            }
            for &input in lists.iter().take(MOST_GUARDED).filter(|input| !guarded.contains(*input))
            {
                let guard = |otherwise: &Term| {
                    (
                        own.clone().guarded(input, otherwise.clone()),
                        [&guarded[..], &[input]].concat(),
                    )
                };
                tried.extend(defaults.iter().map(guard));
            }
            next += 1;
        }
        self.covers_empties = false;
        Ok(guess)
    }

    /// For each known case, the value of each feature and what a formula must give.
    fn rows(
        &self,
        features: &[Feature],
        derived: &[Derived],
        target: Target,
    ) -> Result<Vec<(Vec<i64>, i64)>> {
        let read = |it: &Derived| {
            let ty = if it.structure == Structure::Int { Type::Int } else { Type::ints() };
            Claim::read(&self.space.program, "a feature", &it.text, &ty).ok()
        };
        let (claims, mut rows): (Vec<_>, _) = (derived.iter().map(read).collect(), Vec::new());
        for Known { case, truth } in &self.known {
            let Some(start) = self.space.start_of(case, &self.budget)? else { continue };
            let evaluate = |claim: &Option<Claim>| {
                let Claim { program, content, .. } = claim.as_ref()?;
                let instance = Arc::new(start.instance.under(program.clone()));
                Machine::new(&instance, &self.budget).evaluate(&start.state, content).ok()
            };
            let inputs =
                self.space.values(case).cloned().map(Some).chain(claims.iter().map(evaluate));
            rows.push((values_of(features, inputs), target(truth)));
        }
        self.budget.check().map(|()| rows)
    }

    fn search(
        &self,
        planner: &mut Planner,
        quantity: Quantity,
        target: Target,
    ) -> Result<Option<FeatureTerm>> {
        let (space, mut inputs, derived) =
            (self.space, Input::all(self.space), Derived::all(self.space));
        inputs.extend(
            derived.iter().map(|it| Input { name: it.text.clone(), structure: it.structure }),
        );
        let fixed = space.given().iter().filter_map(Given::value).cloned();
        let vocabulary = Vocabulary::of(&space.program, fixed);
        let Candidates { features, prices, censuses } =
            Candidates::new(space, &derived, vocabulary.numbers_of_the_rules());
        let mut guess = FeatureTerm {
            inputs,
            features,
            term: Term::number(0),
            taken: space.program.names.clone(),
        };

        let is_small = |row: &Vec<i64>| {
            row.iter().all(|&value| value == UNDEFINED || value.unsigned_abs() < LARGEST_FEATURE)
        };
        let mut rows = self.rows(&guess.features, &derived, target)?;
        rows.retain(|(row, _)| is_small(row));
        if rows.len() < FEWEST_CASES && rows.iter().any(|(_, value)| *value != rows[0].1) {
            return Ok(None);
        }
        let texts = guess.texts();
        let is_usable = |&index: &usize| {
            rows.iter().all(|(row, _)| row[index] != UNDEFINED)
                && !uses_hidden_function(&texts[WINDOW + index], space)
        };
        let mut usable: Vec<usize> = (0..prices.len()).filter(is_usable).collect();
        usable.sort_by_key(|&index| prices[index]);

        let (mut best, mut bound) = (None, None);
        let table_of = |columns: &[usize], budget: &Budget| {
            let own = |(row, value): &(Vec<i64>, i64)| {
                (columns.iter().map(|&column| row[column]).collect(), *value)
            };
            BoxTable::of_rows(columns.len(), rows.iter().map(own), budget)
        };
        if quantity == Quantity::Score {
            let plain = usable.iter().filter(|&&index| prices[index] <= PLAIN).count();
            let fit = |planner: &mut Planner| {
                linear::fit(&table_of(&usable, planner.budget())?, plain, planner.budget())
            };
            if let Some(term) = planner.attempt(WORK_FOR_A_SEARCH, fit)?.flatten() {
                return Ok(Some(FeatureTerm {
                    term: term.substituted(&|index| feature(usable[index])),
                    ..guess
                }));
            }
        }
        planner.attempt(self.share(WORK_FOR_A_SEARCH), |planner| {
            for (columns, breadth) in selections(&usable, &prices, &guess, &censuses) {
                if breadth == Breadth::OneRare && bound.is_some_and(|price| price <= PLAIN_ENOUGH) {
                    break;
                }
                let table = table_of(&columns, planner.budget())?;
                let characters = (0..columns.len()).filter(|&it| guess.is_character(columns[it]));
                let prices = columns.iter().map(|&column| prices[column]).collect();
                let vocabulary = vocabulary.for_features(prices, characters.collect());
                if let Some(term) =
                    among_features(&table, quantity, &vocabulary, breadth, bound, planner.budget())?
                {
                    bound = Some(vocabulary.price(&term));
                    best = Some(term.substituted(&|index| feature(columns[index])));
                }
            }
            Ok(())
        })?;
        Ok(best.map(|term| {
            guess.term = guess.readable(&term.tidied());
            guess
        }))
    }
}

/// The features of each search in turn: all side by side, the plain ones in arithmetic, and then each
/// census and each other feature in arithmetic with the integers and the lengths.
fn selections(
    usable: &[usize],
    prices: &[u32],
    guess: &FeatureTerm,
    censuses: &[Vec<usize>],
) -> Vec<(Vec<usize>, Breadth)> {
    // Arithmetic on the code of a character only fits by accident.
    let numbers = usable.iter().filter(|&&index| !guess.is_character(index));
    let (plain, rare): (Vec<usize>, Vec<usize>) =
        numbers.partition(|&&index| prices[index] <= PLAIN);
    let features = &guess.features;
    let sizes = plain
        .iter()
        .copied()
        .filter(|&index| matches!(features[index], Feature::Integer(_) | Feature::Len(_)))
        .take(MOST_SIZES);
    let with_sizes = |index: usize| (sizes.clone().chain([index]).collect(), Breadth::OneRare);
    let first = [(usable.to_vec(), Breadth::All), (plain.clone(), Breadth::Plain)];
    let of_census = |counts: &Vec<usize>| {
        let counts = counts.iter().copied().filter(|count| usable.contains(count));
        (sizes.clone().chain(counts).collect(), Breadth::Plain)
    };
    first
        .into_iter()
        .chain(censuses.iter().map(of_census))
        .chain(rare.into_iter().map(with_sizes))
        .filter(|(columns, _)| !columns.is_empty())
        .collect()
}

/// Whether `text` calls a function whose name the rules have taken.
fn uses_hidden_function(text: &str, space: &Space) -> bool {
    let calls = text.split_inclusive('(').filter_map(|piece| piece.strip_suffix('('));
    let mut names = calls.filter_map(|call| {
        call.rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_').next()
    });
    names.any(|name| space.program.names.iter().any(|own| own == name))
}
