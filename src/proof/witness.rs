//! Learns the winning move as a formula, from small positions.

use std::ops::ControlFlow;

use crate::formula::{Bank, ROWS, Vocabulary};
use crate::language::{Claim, Machine, State, Successor, Type};
use crate::runtime::Result;
use crate::solve::Solver;
use crate::solve::domain::Domain;
use crate::values::{Measure, Outcome};

const MOST_WITNESSES: usize = 6;
const MOST_MOVES: usize = 4096;

/// A value for one loop variable of one family of moves, which often wins.
#[derive(Clone)]
pub(crate) struct Witness {
    pub rule: usize,
    pub slot: usize,
    pub text: String,
    pub value: Claim,
}

/// What small positions show.
#[derive(Default)]
pub(super) struct Observed {
    pub witnesses: Vec<Witness>,
    /// Some moves, each as the fields before and after.
    pub moves: Vec<(State, State)>,
}

pub(super) fn observe(solver: &mut Solver, positions: &Domain) -> Result<Observed> {
    let (budget, mut observed) = (solver.budget().clone(), Observed::default());
    let table = positions.table(solver, &positions.boxed(1024, true), |it| it)?;
    let wins: Vec<_> = table.rows().filter(|row| row.1 > 0).map(|row| row.0).collect();
    // An odd step through the rows, so as not to see only some remainders.
    let points: Vec<&[i64]> =
        (0..wins.len().min(ROWS)).map(|at| wins[at * 1009 % wins.len()]).collect();
    let mut winning: Vec<Vec<(usize, usize, i64)>> = Vec::new();
    for point in &points {
        let Some(part) = positions.start(point, &budget)? else { continue };
        let (rules, mut found, mut count) = (&part.instance.program.moves, Vec::new(), 0);
        let mut machine = Machine::new(&part.instance, &budget);
        let is_over = machine.ending(&part.state)?.is_some();
        if !is_over {
            machine.moves(&part.state, &mut |played| {
                let rule = rules.iter().position(|it| std::ptr::eq(it, played.rule)).unwrap_or(0);
                let Successor::To(after) = &played.successor else {
                    return Ok(ControlFlow::Break(()));
                };
                let mut oracle =
                    |state| solver.oracle(&part.instance, Measure::Outcome).value(state);
                if played.ends.map_or_else(|| oracle(after), |it| Ok(it as i64))?
                    == Outcome::Loss as i64
                {
                    for ((_, slot), (_, value)) in
                        played.rule.variables.iter().zip(played.bindings())
                    {
                        found.extend(value.as_int().map(|value| (rule, *slot, value)));
                    }
                }
                if played.ends.is_none() && count < 16 {
                    observed.moves.push((part.state.clone(), after.clone()));
                }
                count += 1;
                Ok(if count < MOST_MOVES {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                })
            })?;
        }
        winning.push(found);
    }
    if winning.len() < points.len() || points.is_empty() {
        return Ok(observed);
    }

    let mut vocabulary = Vocabulary::of(&positions.program, positions.fixed_params());
    vocabulary.keep_linear();
    let mut bank = Bank::new(&points, &vocabulary, &budget);
    (0..2).try_for_each(|_| bank.grow())?;
    let loops = positions
        .program
        .moves
        .iter()
        .enumerate()
        .flat_map(|(rule, it)| it.variables.iter().map(move |it| (rule, it.1)));
    let mut options = Vec::new();
    for (rule, slot) in loops.take(8) {
        for (index, column) in bank.columns.iter().enumerate() {
            let wins = |&row: &usize| winning[row].contains(&(rule, slot, column[row].into()));
            options.push((
                rule,
                slot,
                index,
                (0..points.len()).filter(wins).map(|row| row as u8).collect::<Vec<_>>(),
            ));
        }
        budget.check()?;
    }
    // Greedily, for the first variable of any rule, then for the second, and so on.
    for place in 0..3 {
        let is_placed = |rule: usize, slot| {
            positions.program.moves[rule].variables.get(place).is_some_and(|it| it.1 == slot)
        };
        let mut covered = [false; ROWS];
        for _ in 0..MOST_WITNESSES {
            let gain =
                |rows: &[u8]| rows.iter().filter(|&&row| !covered[usize::from(row)]).count() as u32;
            let useful = options.iter().filter(|it| is_placed(it.0, it.1) && gain(&it.3) > 0);
            let best = useful.min_by_key(|it| (bank.cost(it.2) + 40) * 4096 / gain(&it.3));
            let Some((rule, slot, index, rows)) = best else { break };
            rows.iter().for_each(|&row| covered[usize::from(row)] = true);
            let text = bank.term(*index).show(&positions.names());
            let value = Claim::read(&positions.program, "the move", &text, &Type::Int)?;
            observed.witnesses.push(Witness { rule: *rule, slot: *slot, text, value });
        }
    }
    Ok(observed)
}
