//! Ground rules as facts that moves need, clear and set.
//!
//! A *fact* is one of the tests that the rules make of one cell. The same test of different cells
//! makes up a *plane*. A position is the set of its true facts, so a move is legal if they include
//! its needs, and no test ever asks for a fact to be false.

use foldhash::HashSet;
use indexmap::IndexSet;

use caniwin_circuit::ground::{Cube, Ground, GroundMove, Literal, Values};
use caniwin_lang::Origin;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Fact {
    pub site: usize,
    pub plane: usize,
}

/// Each list of facts is sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Action {
    pub need: Vec<Fact>,
    pub clear: Vec<Fact>,
    pub set: Vec<Fact>,
}

pub(super) struct Model {
    pub planes: usize,
    /// The actions of each player, or of both where they are alike.
    pub turns: Vec<Vec<Action>>,
    /// For each turn, the move of the rules behind each action.
    pub origins: Vec<Vec<Origin>>,
    /// Where each fact holds.
    pub definitions: Vec<(Fact, Cube)>,
}

impl Action {
    pub fn facts(&self) -> impl Iterator<Item = Fact> + Clone {
        self.need.iter().chain(&self.clear).chain(&self.set).copied()
    }

    pub fn moved(&self, site_of: &impl Fn(usize) -> usize) -> Self {
        let [need, clear, set] =
            [&self.need, &self.clear, &self.set].map(|facts| moved(facts, site_of));
        Self { need, clear, set }
    }
}

fn moved(facts: &[Fact], site_of: &impl Fn(usize) -> usize) -> Vec<Fact> {
    sorted(facts.iter().map(|&Fact { site, plane }| Fact { site: site_of(site), plane }).collect())
}

pub(super) fn sorted(mut facts: Vec<Fact>) -> Vec<Fact> {
    facts.sort_unstable();
    facts
}

/// The test that the facts of one plane make.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Test {
    field: usize,
    values: Values,
}

impl Model {
    pub fn new(ground: &Ground) -> Self {
        let cells = &ground.board.cells;
        let test_of =
            |literal: &Literal| Test { field: cells[literal.cell].field, values: literal.values };
        let tests: IndexSet<Test> = ground.cubes().flatten().map(test_of).collect();
        let tests_of = |cell: usize| {
            let own =
                tests.iter().enumerate().filter(move |(_, test)| test.field == cells[cell].field);
            own.map(move |(plane, test)| (Fact { site: cells[cell].site, plane }, test.values))
        };
        let facts = |cube: &Cube| {
            let plane =
                |literal| tests.get_index_of(&test_of(literal)).expect("every test has a plane");
            sorted(
                cube.iter()
                    .map(|literal| Fact { site: cells[literal.cell].site, plane: plane(literal) })
                    .collect(),
            )
        };
        let action = |ground_move: &GroundMove| {
            let (mut clear, mut set) = (Vec::new(), Vec::new());
            for write in &ground_move.writes {
                let tested = ground_move.needs.iter().find(|literal| literal.cell == write.cell);
                let before = tested.map_or(Values::MAX, |literal| literal.values);
                for (fact, values) in tests_of(write.cell) {
                    match write.values & values != 0 {
                        true if before & !values != 0 => set.push(fact),
                        false if before & values != 0 => clear.push(fact),
                        _ => {}
                    }
                }
            }
            Action { need: facts(&ground_move.needs), clear: sorted(clear), set: sorted(set) }
        };

        let mut model = Self {
            planes: tests.len(),
            turns: Vec::new(),
            origins: Vec::new(),
            definitions: Vec::new(),
        };
        for cell in 0..cells.len() {
            model.definitions.extend(
                tests_of(cell).map(|(fact, values)| (fact, vec![Literal { cell, values }])),
            );
        }
        for turn in &ground.turns {
            model.turns.push(turn.iter().map(action).collect());
            model.origins.push(turn.iter().map(|ground_move| ground_move.origin.clone()).collect());
        }
        model.with_moves_as_facts(ground).unwrap_or(model).without_repeats()
    }

    /// Where each move fills one cell and only ever forbids others, all that matters is which moves
    /// are still legal. With those as the facts, positions that differ in nothing else are one.
    fn with_moves_as_facts(&self, ground: &Ground) -> Option<Self> {
        if !self.only_uses_up() {
            return None;
        }
        let mut definitions = Vec::new();
        for (plane, turn) in ground.turns.iter().enumerate() {
            for ground_move in turn {
                let [only] = ground_move.writes[..] else { return None };
                definitions.push((
                    Fact { site: ground.board.cells[only.cell].site, plane },
                    ground_move.needs.clone(),
                ));
            }
        }
        let own_facts: Vec<Fact> = definitions.iter().map(|(fact, _)| *fact).collect();
        if own_facts.iter().collect::<HashSet<_>>().len() < own_facts.len() {
            return None;
        }
        let mut turns = vec![Vec::new(); self.turns.len()];
        for (action, &own) in self.actions().zip(&own_facts) {
            let is_forbidden = |other: &Action| {
                action.clear.iter().any(|fact| other.need.binary_search(fact).is_ok())
            };
            let forbidden = self.actions().zip(&own_facts).filter(|(other, _)| is_forbidden(other));
            let clear = sorted(forbidden.map(|(_, &fact)| fact).collect());
            turns[own.plane].push(Action { need: vec![own], clear, set: Vec::new() });
        }
        Some(Self { planes: turns.len(), turns, origins: self.origins.clone(), definitions })
    }

    fn without_repeats(mut self) -> Self {
        for (turn, origins) in self.turns.iter_mut().zip(&mut self.origins) {
            let mut distinct = IndexSet::new();
            let mut actions = std::mem::take(turn).into_iter();
            origins.retain(|_| actions.next().is_some_and(|action| distinct.insert(action)));
            *turn = distinct.into_iter().collect();
        }
        self
    }

    pub fn actions(&self) -> impl Iterator<Item = &Action> + Clone {
        self.turns.iter().flatten()
    }

    /// Whether no fact ever becomes true.
    pub fn only_uses_up(&self) -> bool {
        self.actions().all(|action| action.set.is_empty())
    }

    /// Rising, and without repeats.
    pub fn sites(&self) -> Vec<usize> {
        let mut sites: Vec<usize> = self.definitions.iter().map(|(fact, _)| fact.site).collect();
        sites.sort_unstable();
        sites.dedup();
        sites
    }

    pub fn renumber(&mut self, site_of: impl Fn(usize) -> usize) {
        for action in self.turns.iter_mut().flatten() {
            *action = action.moved(&site_of);
        }
        self.definitions.iter_mut().for_each(|(fact, _)| fact.site = site_of(fact.site));
    }

    /// The true facts, where each cell has the one value that is given for it.
    pub fn facts_of(&self, cells: &[Values]) -> Vec<Fact> {
        let holds =
            |cube: &Cube| cube.iter().all(|literal| literal.values & cells[literal.cell] != 0);
        self.definitions.iter().filter(|(_, cube)| holds(cube)).map(|(fact, _)| *fact).collect()
    }
}
