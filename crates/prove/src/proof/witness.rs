//! Learns the winning move as a formula, from small positions.

use std::ops::ControlFlow;

use foldhash::HashSet;

use crate::formula::{Bank, ROWS, Rows, Vocabulary};
use caniwin_core::runtime::work::MICROSECOND;
use caniwin_core::runtime::{Budget, Result};
use caniwin_core::values::{Measure, Outcome};
use caniwin_lang::{Claim, Machine, Program, State, Successor, Type};
use caniwin_solve::space::Space;
use caniwin_solve::table::work_for_rows;
use caniwin_solve::{Part, Planner};

/// The tables that are tried in turn, until one takes too much work.
const TABLE_ROWS: [u64; 3] = [64, 256, 1024];
const MOST_LOOPS: usize = 8;
/// For each place in the nest of loops, of which the first `MOST_PLACES` get any.
const MOST_WITNESSES: usize = 6;
const MOST_PLACES: usize = 3;
/// How many of a position's moves are looked at, and how many are kept to test ranks on.
const MOST_MOVES: usize = 4096;
const MOVES_KEPT: usize = 16;

/// A value for one loop variable of one family of moves, which often wins.
#[derive(Clone)]
pub struct Witness {
    rule: usize,
    pub(super) slot: usize,
    text: String,
    pub value: Claim,
}

pub(super) struct SeenMove {
    pub before: State,
    pub after: State,
}

/// What small positions show.
#[derive(Default)]
pub(super) struct Observed {
    pub witnesses: Vec<Witness>,
    pub moves: Vec<SeenMove>,
}

/// The value of a loop variable in a winning move.
#[derive(PartialEq, Eq, Hash)]
struct Winner {
    slot: usize,
    value: i64,
}

pub(super) fn observe(planner: &mut Planner, positions: &Space) -> Result<Observed> {
    let mut observed = Observed::default();
    let mut points = Vec::new();
    let mut winners = Vec::new();
    let Some(rows) = affordable_rows(planner, positions)? else { return Ok(observed) };
    // Half is for the moves of the rows that are sampled. If it runs out, those seen will do.
    planner.attempt(2 * work_for_rows(rows), |planner| {
        let table = positions.table(planner, &positions.boxed(rows))?;
        let is_win =
            |&(_, value): &(&[i64], i64)| positions.measure().outcome(value) == Outcome::Win;
        let wins: Vec<&[i64]> = table.rows().filter(is_win).map(|(point, _)| point).collect();
        for step in 0..wins.len().min(ROWS) {
            // A prime stride, so as not to see only some remainders.
            let point = wins[step * 1009 % wins.len()];
            if let Some(part) = positions.start(point, planner.budget())? {
                winners.push(winners_at(planner, &part, &mut observed.moves)?);
                points.push(point.to_vec());
            }
        }
        Ok(())
    })?;
    if !points.is_empty() {
        let points: Vec<&[i64]> = points.iter().map(Vec::as_slice).collect();
        observed.witnesses = learn(positions, &points, &winners, planner.budget())?;
    }
    Ok(observed)
}

/// Endless play is so met in a small table, where it costs little.
fn affordable_rows(planner: &mut Planner, positions: &Space) -> Result<Option<u64>> {
    let mut affordable = None;
    for rows in TABLE_ROWS {
        let table = |planner: &mut Planner| positions.table(planner, &positions.boxed(rows));
        if planner.attempt(work_for_rows(rows), table)?.is_none() {
            break;
        }
        affordable = Some(rows);
    }
    Ok(affordable)
}

/// The loop variables of the winning moves from `part`. Some of all its moves are added to `seen`.
fn winners_at(
    planner: &mut Planner,
    part: &Part,
    seen: &mut Vec<SeenMove>,
) -> Result<HashSet<Winner>> {
    let mut winners = HashSet::default();
    let mut machine = Machine::new(&part.instance, planner.budget());
    if machine.ending(&part.state)?.is_some() {
        return Ok(winners);
    }
    let mut count = 0;
    machine.moves(&part.state, &mut |played| {
        let Successor::To(after) = &played.successor else { return Ok(ControlFlow::Break(())) };
        let left = match played.ends {
            Some(outcome) => outcome,
            None => {
                let value = planner.portfolio(&part.instance, Measure::Outcome).value(after)?;
                Measure::Outcome.outcome(value)
            }
        };
        if left == Outcome::Loss {
            for (&(_, slot), (_, value)) in played.rule.variables.iter().zip(played.bindings()) {
                winners.extend(value.as_int().map(|value| Winner { slot, value }));
            }
        }
        if played.ends.is_none() && count < MOVES_KEPT {
            seen.push(SeenMove { before: part.state.clone(), after: after.clone() });
        }
        count += 1;
        Ok(if count < MOST_MOVES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    Ok(winners)
}

/// A term of the bank, as the value of one loop variable.
struct Guess {
    rule: usize,
    /// How many loop variables come before it in its move.
    place: usize,
    slot: usize,
    term: usize,
    cost: u32,
    wins_on: Rows,
}

impl Guess {
    /// `None` if it wins on no `open` row. Each witness costs something besides its term.
    fn cost_per_new_row(&self, open: Rows) -> Option<u32> {
        ((self.cost + 40) * 4096).checked_div(self.wins_on.and(open).len())
    }
}

/// A few terms of which one wins at each point, chosen greedily.
fn learn(
    positions: &Space,
    points: &[&[i64]],
    winners: &[HashSet<Winner>],
    budget: &Budget,
) -> Result<Vec<Witness>> {
    let program = &positions.program;
    let mut vocabulary = Vocabulary::of(program, positions.fixed_params());
    vocabulary.keep_linear();
    let bank = Bank::new(points, &vocabulary, 2, budget)?;
    let loops = program.moves.iter().enumerate().flat_map(|(rule, family)| {
        family.variables.iter().enumerate().map(move |(place, &(_, slot))| (rule, place, slot))
    });
    let mut guesses = Vec::new();
    for (rule, place, slot) in loops.take(MOST_LOOPS) {
        for (term, column) in bank.columns.iter().enumerate() {
            budget.spend(2 * MICROSECOND)?;
            let wins_on = Rows::of(|row| {
                let winner = Winner { slot, value: column[row].into() };
                winners.get(row).is_some_and(|winners| winners.contains(&winner))
            });
            guesses.push(Guess { rule, place, slot, term, cost: bank.cost(term), wins_on });
        }
    }
    let mut witnesses = Vec::new();
    for place in 0..MOST_PLACES {
        let mut open = Rows::ALL;
        for _ in 0..MOST_WITNESSES {
            let placed = guesses.iter().filter(|guess| guess.place == place);
            let useful = placed.filter(|guess| guess.cost_per_new_row(open).is_some());
            let Some(best) = useful.min_by_key(|guess| guess.cost_per_new_row(open)) else { break };
            open = open.and(best.wins_on.complement());
            let text = bank.term(best.term).show(&positions.names());
            let value = Claim::read(program, "the move", &text, &Type::Int)?;
            witnesses.push(Witness { rule: best.rule, slot: best.slot, text, value });
        }
    }
    Ok(witnesses)
}

/// The witnesses in words, where each is a whole move.
pub(super) fn describe(program: &Program, witnesses: &[Witness]) -> Option<String> {
    let is_alone = program.moves.len() == 1;
    let mut ways = Vec::new();
    for (index, rule) in program.moves.iter().enumerate() {
        let family = match &rule.name {
            Some(name) => format!("`{name}`"),
            None => format!("move {}", index + 1),
        };
        match &rule.variables[..] {
            [] if is_alone => ways.push("the only move".into()),
            [] => ways.push(family),
            [(name, _)] => {
                let lead = if is_alone { String::new() } else { format!("{family} with ") };
                let own = witnesses.iter().filter(|witness| witness.rule == index);
                ways.extend(own.map(|witness| format!("{lead}{name} = {}", witness.text)));
            }
            _ => return None,
        }
    }
    (!ways.is_empty()).then(|| ways.join(", or "))
}
