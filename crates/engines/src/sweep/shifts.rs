//! Recognises moves that don't depend on the position, except that they must stay in the box.
//!
//! Suppose that each move changes the fields by amounts that only its loop variables decide, and
//! that loops and conditions allow more, never less, as coordinates grow. Then the far corner of
//! the box has every move there is. If each is also allowed at the nearest position from which it
//! stays in the box, it is allowed wherever it stays in the box.

use std::ops::ControlFlow;

use caniwin_core::runtime::{Budget, Result};
use caniwin_ir::linear::Constants;
use caniwin_ir::{Facts, Lattice, Trend};
use caniwin_lang::{Clause, Machine, MoveRule, Op, Successor, Value};

const MOST_SHIFTS: usize = 1 << 20;

/// Whether a rule's loops and conditions allow more, never less, as variables go the way of `growing`.
pub(super) fn allows_more(rule: &MoveRule, facts: &Facts, growing: &impl Fn(&Op) -> Trend) -> bool {
    let trend = |expr| Trend::of(expr, facts, growing);
    rule.clauses.iter().all(|clause| match clause {
        Clause::If(condition) => trend(condition).never_falls(),
        Clause::For(_, source) if source.op == Op::Range => {
            trend(&source.args[0]).reversed().never_falls() && trend(&source.args[1]).never_falls()
        }
        Clause::For(_, value) | Clause::Let(_, value) => !value.depends_on_state(),
    })
}

/// Whether a rule has that form.
fn is_uniform(rule: &MoveRule, facts: &Facts, constants: &Constants, lattice: &Lattice) -> bool {
    let growing = |op: &Op| match op {
        Op::Field(field) if lattice.along(*field).step == 1 => Trend::Rising,
        Op::Field(_) => Trend::Falling,
        _ => Trend::Flat,
    };
    allows_more(rule, facts, &growing)
        && rule.assignments().iter().all(|it| {
            let parts = constants.linear(&it.value).split(&Op::Field(it.field));
            parts.is_some_and(|(multiple, rest)| {
                multiple == 1 && rest.terms.iter().all(|term| !term.0.depends_on_state())
            })
        })
}

/// What each move takes off the coordinates, sorted and with no repeats.
pub(crate) fn find(
    facts: &Facts,
    lattice: &Lattice,
    budget: &Budget,
) -> Result<Option<Vec<Vec<u64>>>> {
    let constants = Constants::new(&facts.instance, budget);
    let uniform = |rule| is_uniform(rule, facts, &constants, lattice);
    if !facts.is_plain()
        || facts.most_moves > 16 * MOST_SHIFTS as u128
        || !facts.instance.program.moves.iter().all(uniform)
    {
        return Ok(None);
    }
    let far = lattice.state(&lattice.sizes().iter().map(|size| size - 1).collect::<Vec<_>>());
    let [mut machine, mut probe] = [(); 2].map(|()| Machine::new(&facts.instance, budget));
    // A move that leaves its field's range even from the far corner must do so everywhere.
    let backwards =
        |(field, changes): (usize, &caniwin_lang::Interval)| match lattice.along(field).step {
            1 => changes.high <= 0,
            _ => changes.low >= 0,
        };
    let mut shifts =
        facts.changes.iter().all(|rule| rule.iter().enumerate().all(backwards)).then(Vec::new);
    let mut lease = budget.lease();
    machine.moves(&far, &mut |played| {
        let (Some(found), Successor::To(next)) = (&mut shifts, &played.successor) else {
            return Ok(ControlFlow::Break(()));
        };
        let taken = |field: usize| far.fields[field].int().abs_diff(next.fields[field].int());
        let shift: Vec<u64> =
            lattice.dimensions.iter().filter_map(|it| it.field.map(taken)).collect();
        let values: Vec<Value> = played.bindings().into_iter().map(|it| it.1).collect();
        let refused = probe.failing_clause(&lattice.state(&shift), played.rule, &values)?.is_some();
        let too_many = found.len() == MOST_SHIFTS
            || lease.cover(found.len() as u64 * 128, String::new).is_err();
        if refused || too_many || shift.iter().all(|&it| it == 0) {
            shifts = None;
        } else {
            found.push(shift);
        }
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(shifts.map(|mut shifts| {
        shifts.sort_unstable();
        shifts.dedup();
        shifts
    }))
}
