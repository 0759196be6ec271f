//! Conditions in disjunctive normal form.

use std::rc::Rc;

use foldhash::HashMap;

use crate::layout::{Layout, Site};
use crate::lift::{Lifted, Stop};
use crate::logic::{Bit, Change, Gate, Logic, Substitution, Values};
use caniwin_core::runtime::{Budget, Ticker};

/// More cubes than this are slower to test than the rules are to run.
const MOST_CUBES: usize = 1024;
/// A comparison that rests on more gates has too many cubes.
const MOST_GATES: usize = 128;
/// So many comparisons of two cubes are a step of work.
const COMPARISONS_PER_STEP: usize = 8;

pub const TANGLED: Stop = Stop::Unfit("its moves are not tests and writes of a few fixed cells");

/// A cell has one of `values`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Literal {
    pub cell: usize,
    pub values: Values,
}

/// Literals that all hold, at most one for each cell, in the order of the cells.
pub type Cube = Vec<Literal>;

/// What a cube says of a condition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Known(bool),
    DependsOn(Literal),
}

pub struct Cubes<'a> {
    pub logic: Logic,
    /// Of each strip.
    first_cells: Vec<usize>,
    known: HashMap<Bit, Rc<[Cube]>>,
    ticker: Ticker,
    budget: &'a Budget,
}

impl<'a> Cubes<'a> {
    pub fn new(logic: Logic, layout: &Layout, budget: &'a Budget) -> Self {
        let firsts = layout.sites().enumerate().filter(|(_, site)| site.index == 0);
        let first_cells = firsts.map(|(cell, _)| cell).collect();
        Self { logic, first_cells, known: HashMap::default(), ticker: Ticker::default(), budget }
    }

    pub fn cell(&self, site: Site) -> usize {
        self.first_cells[site.strip] + site.index
    }

    pub fn count_work(&mut self) -> Lifted<()> {
        Ok(self.ticker.tick(self.logic.take_work(), self.budget)?)
    }

    /// Cubes, of which one holds exactly where `bit` does.
    pub fn of(&mut self, bit: Bit) -> Lifted<Rc<[Cube]>> {
        if let Some(known) = self.known.get(&bit) {
            return Ok(known.clone());
        }
        let cubes: Rc<[Cube]> = match self.logic.gate(bit).clone() {
            _ if let Some((site, values)) = self.logic.as_test(bit) => {
                [vec![Literal { cell: self.cell(site), values }]].into()
            }
            Gate::And(parts) if bit.is_negated() => {
                let mut union = Vec::new();
                for &part in &*parts {
                    union.extend_from_slice(&self.of(!part)?);
                }
                self.weakest(union)?.into()
            }
            Gate::And(parts) => {
                let mut product = vec![Cube::new()];
                for &part in &*parts {
                    let own = self.of(part)?;
                    product = self.product(&product, &own)?;
                }
                product.into()
            }
            Gate::Zero(_) | Gate::Natural(_) => self.of_comparison(bit)?.into(),
            _ => return Err(TANGLED),
        };
        self.known.insert(bit, cubes.clone());
        Ok(cubes)
    }

    /// Shannon's expansion, with the consensus of its two halves. That leaves the prime implicants,
    /// which don't depend on the order of the cells, and so keep the rules' symmetries.
    fn of_comparison(&mut self, bit: Bit) -> Lifted<Vec<Cube>> {
        let gates = self.logic.gates_in(bit);
        let test = gates.iter().find(|&&gate| self.logic.as_test(gate).is_some());
        let &test = test.filter(|_| gates.len() <= MOST_GATES).ok_or(TANGLED)?;
        let (passed, failed) = (self.assuming(test, bit)?, self.assuming(!test, bit)?);
        let mut union = self.product(&passed, &failed)?;
        for (case, half) in [(test, passed), (!test, failed)] {
            let case = self.of(case)?;
            union.extend(self.product(&case, &half)?);
        }
        self.weakest(union)
    }

    fn assuming(&mut self, test: Bit, bit: Bit) -> Lifted<Rc<[Cube]>> {
        let unchanged = Change::default();
        let mut case = Substitution::new(&unchanged);
        case.assume(test, Bit::TRUE);
        let rest = case.bit(&mut self.logic, bit);
        self.of(rest)
    }

    fn product(&mut self, first: &[Cube], second: &[Cube]) -> Lifted<Vec<Cube>> {
        let mut product = Vec::new();
        for cube in second {
            if first.iter().any(|weak| implies(cube, weak)) {
                product.push(cube.clone());
            } else {
                product.extend(first.iter().filter_map(|other| both(other, cube)));
            }
            self.logic.steps += first.len();
            (product.len() <= 4 * MOST_CUBES).then_some(()).ok_or(TANGLED)?;
        }
        self.weakest(product)
    }

    /// Leaves out each cube that holds only where another does.
    fn weakest(&mut self, mut cubes: Vec<Cube>) -> Lifted<Vec<Cube>> {
        let excluded = |cube: &Cube| cube.iter().map(|it| it.values.count_zeros()).sum::<u32>();
        cubes.sort_by_key(|cube| (cube.len(), excluded(cube)));
        let mut kept: Vec<Cube> = Vec::new();
        for cube in cubes {
            self.logic.steps += kept.len() / COMPARISONS_PER_STEP;
            if !kept.iter().any(|weak| implies(&cube, weak)) {
                kept.push(cube);
            }
            (kept.len() <= MOST_CUBES).then_some(()).ok_or(TANGLED)?;
        }
        self.count_work()?;
        Ok(kept)
    }

    /// Whether `bit` holds where `given` does.
    pub fn verdict(&mut self, bit: Bit, given: &Cube) -> Lifted<Verdict> {
        if bit.is_known() {
            return Ok(Verdict::Known(bit == Bit::TRUE));
        }
        let mut verdict = Verdict::Known(false);
        for cube in self.of(bit)?.iter().filter(|cube| both(given, cube).is_some()) {
            self.logic.steps += 1;
            match cube.iter().find(|&&literal| !implies(given, &[literal])) {
                Some(&open) => verdict = Verdict::DependsOn(open),
                None => return Ok(Verdict::Known(true)),
            }
        }
        Ok(verdict)
    }
}

/// `None` if they contradict each other.
pub fn both(first: &Cube, second: &[Literal]) -> Option<Cube> {
    let mut cube = first.clone();
    for literal in second {
        match cube.binary_search_by_key(&literal.cell, |known| known.cell) {
            Ok(place) if cube[place].values & literal.values == 0 => return None,
            Ok(place) => cube[place].values &= literal.values,
            Err(place) => cube.insert(place, *literal),
        }
    }
    Some(cube)
}

/// Whether `weak` holds wherever `strong` does.
pub fn implies(strong: &Cube, weak: &[Literal]) -> bool {
    weak.iter().all(|literal| {
        let place = strong.binary_search_by_key(&literal.cell, |known| known.cell);
        place.is_ok_and(|place| strong[place].values & !literal.values == 0)
    })
}
