//! Proof by automata: guess the values of all positions, and decide that they obey the rules.
//!
//! It needs no outside prover. `docs/proofs.md` says what such a proof rests on.

mod counting;
mod expressions;
mod finiteness;
mod functions;
mod game;
mod guess;
mod recurrence;
mod setting;
mod solution;
mod symbol;
mod table;
#[cfg(test)]
mod tests;
mod translator;

use std::sync::Arc;

use game::Among;
use guess::{Target, guess};
use recurrence::Values;
use setting::Setting;
pub use solution::describe;
pub(crate) use solution::{Solved, StartAutomaton, WinningMoves};
use table::{TrackTable, cell_count};
use translator::Translator;

use super::{Halt, ObstacleKind, Proving, Suspect, settled};
use caniwin_automata::{Numeration, Var};
use caniwin_core::runtime::work::{MILLISECOND, SECOND, Series};
use caniwin_core::runtime::{Budget, Result, Stop, Work};
use caniwin_core::values::{Code, Outcome};
use caniwin_lang::Claim;
use caniwin_solve::space::{Quantity, Space};
use caniwin_solve::{Part, Planner};

/// The sizes of the tables that guesses come from.
const TABLE_CELLS: [u64; 5] = [1 << 9, 1 << 12, 1 << 15, 1 << 18, 1 << 21];
const WORK_FOR_TABLES: Work = 1500 * MILLISECOND;
const WORK_FOR_A_GUESS: Work = 300 * MILLISECOND;
/// A wrong guess can take long to refute, so only one that two tables suggest gets the larger share.
const WORK_FOR_A_NEW_GUESS: Work = 100 * MILLISECOND;
const WORK_FOR_A_STEP: Work = 2 * SECOND;
const NONE_FITS: &str = "no small automaton fits the values";

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Failed(error) => Self::Failed(error),
            Stop::Unfit => Self::because("an automaton in the proof has too many states"),
        }
    }
}

/// Runs a step of a proof, which is stuck if it needs more than `work`.
pub(super) fn within<T>(
    work: Work,
    budget: &Budget,
    step: impl FnOnce(&Budget) -> Proving<T>,
) -> Proving<T> {
    match step(&budget.within(work)) {
        Err(Halt::Failed(error)) if error.is_over_budget() => {
            budget.check()?;
            Err(Halt::because("the automata in the proof grow too large"))
        }
        other => other,
    }
}

pub(super) fn step<T>(budget: &Budget, step: impl FnOnce(&Budget) -> Proving<T>) -> Proving<T> {
    within(WORK_FOR_A_STEP, budget, step)
}

/// A game that automata can speak of, and that ends.
pub(super) struct Automatic {
    setting: Setting,
    why_play_ends: String,
    /// At most one for each numeration.
    pub solved: Vec<Arc<Solved>>,
    /// Those in which no table has suggested the values.
    exhausted: Vec<Numeration>,
    /// A start at which the latest claim doesn't follow from the moves.
    pub misstep: Option<Suspect>,
}

/// What came of holding a guess against the rules.
enum Verdict {
    Right,
    /// What each track holds at a position where it is wrong.
    WrongAt(Vec<u128>),
    WrongBeyond64Bits,
}

/// The search for an automaton in one numeration.
struct Search {
    numeration: Numeration,
    latest: Option<Values>,
    /// Whether that is known to be wrong, or to be too costly.
    is_settled: bool,
}

/// What `attempt` gives in the first of `numerations` that has the arithmetic for it.
fn in_first_of<T>(
    numerations: impl IntoIterator<Item = Numeration>,
    budget: &Budget,
    attempt: impl Fn(Numeration, &Budget) -> Proving<T>,
) -> Proving<T> {
    let mut first_obstacle = None;
    for numeration in numerations {
        match step(budget, |budget| attempt(numeration, budget)) {
            Err(Halt::Stuck(obstacle)) if obstacle.kind == ObstacleKind::Arithmetic => {
                first_obstacle.get_or_insert(obstacle);
            }
            result => return result,
        }
    }
    Err(Halt::Stuck(first_obstacle.expect("each numeration has met one")))
}

impl Automatic {
    pub fn new(space: &Space, sample: &Part, budget: &Budget) -> Proving<Self> {
        let numerations = [Numeration::BINARY, Numeration::ZECKENDORF, Numeration::Base(3)];
        in_first_of(numerations, budget, |numeration, budget| {
            let mut setting = Setting::new(space, sample)?;
            let why_play_ends = finiteness::show(&mut setting, numeration, budget)?;
            let (solved, exhausted) = (Vec::new(), Vec::new());
            Ok(Self { setting, why_play_ends, solved, exhausted, misstep: None })
        })
    }

    /// Whether the values of positions are Grundy values.
    fn is_grundy(&self) -> bool {
        self.setting.space.quantity == Quantity::Grundy || self.setting.program().splits()
    }

    fn has_draws(&self) -> bool {
        self.setting.program().has_drawn_ending()
    }

    /// The first numeration in which `claim` is an automaton. Stuck if there is none.
    pub fn numeration_for(&self, claim: &Claim, budget: &Budget) -> Proving<Numeration> {
        let solved = self.solved.iter().map(|solved| solved.numeration());
        in_first_of(solved.chain(Numeration::ALL), budget, |numeration, budget| {
            let value = self.setting.value_var();
            Translator::new(&self.setting, numeration, budget)
                .among(Among::Starts { below_zero: &[] }, &mut |it, ()| it.claims(claim, value))?;
            Ok(numeration)
        })
    }

    fn known(&self, numerations: &[Numeration]) -> Option<Arc<Solved>> {
        self.solved.iter().find(|solved| numerations.contains(&solved.numeration())).cloned()
    }

    /// Values that are right are kept as proved.
    fn decide(&mut self, values: &Values, budget: &Budget) -> Proving<Verdict> {
        let mut translator = Translator::new(&self.setting, values.main().numeration(), budget);
        let mistakes = translator.mistakes(values)?;
        if !mistakes.is_empty() {
            let sides: Vec<_> = self.setting.tracks.iter().map(|track| track.side()).collect();
            let first = translator.logic.members(&mistakes, &sides, 1)?.pop();
            return Ok(first.map_or(Verdict::WrongBeyond64Bits, Verdict::WrongAt));
        }
        let (setting, why_play_ends) = (self.setting.clone(), self.why_play_ends.clone());
        self.solved.push(Arc::new(Solved { setting, values: values.clone(), why_play_ends }));
        Ok(Verdict::Right)
    }

    /// The values, if they are known already or if `claim` gives them for every position.
    pub fn solve_by_claim(
        &mut self,
        claim: &Claim,
        numeration: Numeration,
        budget: &Budget,
    ) -> Result<Option<Arc<Solved>>> {
        let is_grundy = self.setting.space.quantity == Quantity::Grundy;
        if self.known(&[numeration]).is_none() && is_grundy == self.is_grundy() && !self.has_draws()
        {
            let verdict = settled(step(budget, |budget| {
                let values = Translator::new(&self.setting, numeration, budget)
                    .values_claimed(claim, is_grundy)?;
                self.decide(&values, budget)
            }))?;
            self.misstep = match verdict {
                Ok(Verdict::WrongAt(position)) => self.setting.as_start(&position),
                Ok(Verdict::Right | Verdict::WrongBeyond64Bits) | Err(_) => None,
            };
        }
        Ok(self.known(&[numeration]))
    }

    /// The values in one of `numerations`, from guesses on ever larger tables.
    pub fn solve_by_tables(
        &mut self,
        planner: &mut Planner,
        numerations: &[Numeration],
    ) -> Proving<Arc<Solved>> {
        // The values of parts are added by xor, which only base 2 can do.
        let can_add =
            |numeration| numeration == Numeration::BINARY || !self.setting.program().splits();
        let open = numerations.iter().filter(|&&it| can_add(it) && !self.exhausted.contains(&it));
        let mut searches: Vec<Search> = open
            .map(|&numeration| Search { numeration, latest: None, is_settled: false })
            .collect();
        let quantity = if self.is_grundy() { Quantity::Grundy } else { Quantity::Wins };
        let positions = self.setting.space.asking(quantity)?.of_positions()?;
        let (share, mut mistake, mut earlier) =
            (planner.budget().within(WORK_FOR_TABLES), None, Vec::new());
        let mut forecast = Series::new(WORK_FOR_TABLES);
        for cells in TABLE_CELLS {
            if self.known(numerations).is_some() || searches.is_empty() {
                break;
            }
            let sides = self.next_sides(cells, mistake.take());
            if !earlier.is_empty()
                && sides.iter().zip(&earlier).all(|(side, earlier)| side <= earlier)
            {
                continue;
            }
            if !forecast.is_next_in_reach(&share) {
                break;
            }
            earlier.clone_from(&sides);
            let table = match TrackTable::new(
                &mut planner.helper(share.clone()),
                &self.setting,
                &positions,
                sides,
            ) {
                // Rules may fail or go on for ever in positions that no start reaches.
                Err(_) => {
                    planner.budget().check()?;
                    break;
                }
                Ok(table) => table,
            };
            for search in &mut searches {
                mistake = mistake.or(self.follow(search, &table, planner.budget())?);
                if self.known(numerations).is_some() {
                    break;
                }
            }
        }
        self.known(numerations).ok_or_else(|| {
            self.exhausted.extend(numerations);
            Halt::because(NONE_FITS)
        })
    }

    /// Of a table of about `cells` cells, stretched to where a guess went wrong if that is affordable.
    fn next_sides(&self, cells: u64, mistake: Option<Vec<u128>>) -> Vec<i64> {
        let sides = self.setting.sides(cells);
        let stretched = mistake.map(|position| self.setting.sides_around(&sides, &position));
        stretched.filter(|sides| cell_count(sides) <= TABLE_CELLS[4]).unwrap_or(sides)
    }

    /// Guesses from `table`, and decides. Gives a position at which the guess is wrong, if it finds one.
    fn follow(
        &mut self,
        search: &mut Search,
        table: &TrackTable,
        budget: &Budget,
    ) -> Result<Option<Vec<u128>>> {
        let guessed =
            within(WORK_FOR_A_GUESS, budget, |budget| self.guess(table, search.numeration, budget));
        let Ok(Some(values)) = settled(guessed)? else { return Ok(None) };
        let is_repeat = search.latest.as_ref() == Some(&values);
        if is_repeat && search.is_settled {
            return Ok(None);
        }
        let is_final = is_repeat || table.is_whole.iter().all(|&is_whole| is_whole);
        let work = if is_final { WORK_FOR_A_STEP } else { WORK_FOR_A_NEW_GUESS };
        let decided = settled(within(work, budget, |budget| self.decide(&values, budget)))?;
        (search.latest, search.is_settled) = (Some(values), is_final || decided.is_ok());
        Ok(if let Ok(Verdict::WrongAt(position)) = decided { Some(position) } else { None })
    }

    fn guess(
        &self,
        table: &TrackTable,
        numeration: Numeration,
        budget: &Budget,
    ) -> Proving<Option<Values>> {
        let mut translator = Translator::new(&self.setting, numeration, budget);
        let positions = translator.among(Among::Positions, &mut |it, ()| it.truth(true))?;
        let tracks: Vec<Var> = (0..self.setting.tracks.len()).map(Var).collect();
        let positions = translator.logic.widened(&positions, &tracks)?;
        let guess = |target| guess(&translator.logic, table, &positions, target);
        if self.is_grundy() {
            return Ok(guess(Target::Graph)?.map(Values::Grundy));
        }
        let Some(losses) = guess(Target::Value(Outcome::Loss as Code))? else { return Ok(None) };
        Ok(match self.has_draws() {
            true => guess(Target::Value(Outcome::Win as Code))?
                .map(|wins| Values::Outcomes { wins, losses: Some(losses) }),
            false => Some(Values::Outcomes {
                wins: translator.logic.without(&positions, &losses)?,
                losses: None,
            }),
        })
    }
}
