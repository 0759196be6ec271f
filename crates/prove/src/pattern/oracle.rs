//! A theorem as an engine. Its region is the theorem's domain.

use std::sync::Arc;

use crate::proof::{self, ListFormula, PositionFormula, Solved, Theorem, WinningMoves};
use crate::refusal::Refusal;
use caniwin_core::runtime::{Budget, Host, Result};
use caniwin_core::values::{Measure, Measured, Outcome};
use caniwin_engines::oracle::theorem::Proof;
use caniwin_engines::oracle::{Description, Goal, Job, Oracle, Turn, Wanted};
use caniwin_engines::race::Step;
use caniwin_lang::{Expr, Instance, Machine, Narrowing, Op, Origin, State};
use caniwin_solve::Part;
use caniwin_solve::space::Space;

pub const PROVED_FORMULA: &str = "proved formula";
pub const PROVED_AUTOMATON: &str = "proved automaton";

/// The longest loops that are tried in full, for one winning move and for all of them.
const LONGEST_FOR_ONE: i64 = 1 << 12;
const LONGEST_FOR_ALL: i64 = 1 << 24;
/// Loops no longer than these are spelt out in queries and in automata, so they must be tried whole.
const ENDS_IN_QUERIES: u64 = 32;
const ENDS_IN_AUTOMATA: u64 = 8;
const MOST_MOVES: usize = 1 << 12;

/// What is proved of the positions of a game.
pub(super) struct Proved {
    pub description: Description,
    pub means: Means,
}

pub(super) enum Means {
    Formula(Box<ByFormula>),
    Automaton(Arc<Solved>),
    /// A formula for lists of every length.
    Lists(Arc<ListFormula>),
}

pub(super) struct ByFormula {
    pub theorem: Theorem,
    pub space: Space,
    /// Where Z3 is, which may have to name a move.
    pub host: Host,
}

struct ByTheorem {
    proved: Arc<Proved>,
    /// Of an automaton. They are made when a move is first asked for.
    moves: Option<WinningMoves>,
    instance: Arc<Instance>,
    budget: Budget,
}

impl Proved {
    pub fn by_automaton(solved: Arc<Solved>) -> Self {
        let description = Description::new(PROVED_AUTOMATON, solved.describe());
        Self { description, means: Means::Automaton(solved) }
    }

    pub fn measure(&self) -> Measure {
        match &self.means {
            Means::Formula(formula) => formula.space.quantity.measure(),
            Means::Automaton(solved) => solved.measure(),
            Means::Lists(_) => Measure::Outcome,
        }
    }

    pub fn covers(&self, instance: &Instance, state: &State, budget: &Budget) -> bool {
        match &self.means {
            Means::Formula(formula) => formula.theorem.formula_at(instance, state).is_some(),
            Means::Automaton(solved) => solved.covers(instance, state),
            Means::Lists(formula) => formula.covers(instance, state, budget),
        }
    }

    /// Of a position that it covers.
    pub fn value(
        &self,
        instance: &Arc<Instance>,
        state: &State,
        budget: &Budget,
    ) -> Result<Measured> {
        match &self.means {
            Means::Formula(formula) => {
                let claim = &formula.at(instance, state).claim;
                proof::value_by_formula(claim, formula.space.quantity, instance, state, budget)
            }
            Means::Automaton(solved) => solved.value(instance, state, budget),
            Means::Lists(formula) => {
                Ok(Measured::Outcome(Outcome::win_if(formula.is_win(instance, state, budget)?)))
            }
        }
    }
}

impl ByFormula {
    fn at(&self, instance: &Instance, state: &State) -> &PositionFormula {
        self.theorem.formula_at(instance, state).expect("only what is covered is asked")
    }
}

impl Proof for Proved {
    fn oracle(self: Arc<Self>, job: &Job) -> Box<dyn Oracle> {
        let (instance, budget) = (job.instance.clone(), job.budget.clone());
        Box::new(ByTheorem { proved: self, moves: None, instance, budget })
    }
}

impl ByTheorem {
    /// Whether some move's loop may be too long to try in full.
    fn has_long_loop(&self, state: &State, wanted: Wanted) -> bool {
        let mut machine = Machine::new(&self.instance, &self.budget);
        let longest = match wanted {
            Wanted::One => LONGEST_FOR_ONE,
            Wanted::All => LONGEST_FOR_ALL,
        };
        let is_long = |range: &Expr| {
            if range.mentions(&|op| matches!(op, Op::Local(_))) {
                return wanted == Wanted::One;
            }
            match [0, 1].map(|end| machine.evaluate(state, &range.args[end])) {
                [Ok(low), Ok(high)] => high.int().saturating_sub(low.int()) > longest,
                _ => false,
            }
        };
        let loops = self.instance.program.moves.iter().flat_map(|rule| rule.loops());
        loops.map(|(_, source)| source).filter(|source| source.op == Op::Range).any(is_long)
    }

    /// Witnesses and Z3's models are moves to a loss.
    fn narrowing_to_loss(
        &self,
        by_formula: &ByFormula,
        state: &State,
        wanted: Wanted,
    ) -> Result<Option<Narrowing>> {
        let (ByFormula { space, host, .. }, formula) =
            (by_formula, by_formula.at(&self.instance, state));
        if let (Some(witnesses), Wanted::One) = (&formula.witnesses, wanted) {
            let values = witnesses.iter().filter_map(|witness| {
                witness.value.evaluator(&self.budget).value(&self.instance, state).ok()
            });
            return Ok(Some(Narrowing::keeping(ENDS_IN_QUERIES, values.collect())));
        }
        if !self.has_long_loop(state, wanted) {
            return Ok(None);
        }
        let part = Part { instance: self.instance.clone(), state: state.clone() };
        let found = match wanted {
            Wanted::One => proof::find_move(space, &part, &formula.claim, host, &self.budget)?,
            Wanted::All => None,
        };
        let chosen = found.ok_or(Refusal::MovesUntried)?;
        Ok(Some(Narrowing::keeping(ENDS_IN_QUERIES, chosen)))
    }

    fn narrowing_by_automaton(
        &mut self,
        solved: &Solved,
        state: &State,
        goal: Goal,
        wanted: Wanted,
    ) -> Result<Option<Narrowing>> {
        let Some(target) = goal.grundy() else { return Ok(None) };
        let moves = match &mut self.moves {
            Some(moves) => moves,
            none => none.insert(solved.winning_moves(&self.budget)?),
        };
        let most = if wanted == Wanted::One { 1 } else { MOST_MOVES };
        let chosen =
            solved.loop_values(moves, (&self.instance, state), target, most, &self.budget)?;
        if wanted == Wanted::All && chosen.len() >= MOST_MOVES {
            return Err(Refusal::MovesUnlisted.into());
        }
        Ok(Some(Narrowing::keeping(ENDS_IN_AUTOMATA, chosen)))
    }
}

impl Oracle for ByTheorem {
    fn description(&self) -> Description {
        self.proved.description.clone()
    }

    fn covers(&self, state: &State) -> bool {
        self.proved.covers(&self.instance, state, &self.budget)
    }

    fn value(&mut self, state: &State, _: &mut Turn) -> Result<Step<Measured>> {
        self.proved.value(&self.instance, state, &self.budget).map(Step::Done)
    }

    fn best_move(&mut self, state: &State, _: Goal) -> Result<Option<Origin>> {
        let Means::Lists(formula) = &self.proved.means else { return Ok(None) };
        let found = formula.winning_move(&self.instance, state, &self.budget);
        self.budget.check().map(|()| found)
    }

    fn narrowing(
        &mut self,
        state: &State,
        goal: Goal,
        wanted: Wanted,
    ) -> Result<Option<Narrowing>> {
        match &self.proved.clone().means {
            Means::Formula(formula) if goal.grundy() == Some(0) => {
                self.narrowing_to_loss(formula, state, wanted)
            }
            Means::Automaton(solved) => self.narrowing_by_automaton(solved, state, goal, wanted),
            Means::Formula(_) | Means::Lists(_) => Ok(None),
        }
    }
}
