//! Puts moves that were found item by item into the order in which the rules offer them.

use caniwin_core::runtime::Result;
use caniwin_lang::{Clause, Expr, Machine, Op, Origin, State, Value};

/// Each of `moves` must be legal at `state`.
pub fn sort_as_written(
    moves: Vec<Origin>,
    machine: &mut Machine,
    state: &State,
) -> Result<Vec<Origin>> {
    let mut ranked = Vec::new();
    for origin in moves {
        ranked.push((ranks(&origin, machine, state)?, origin));
    }
    ranked.sort_by(|(first, _), (second, _)| first.cmp(second));
    Ok(ranked.into_iter().map(|(_, origin)| origin).collect())
}

/// The place of the move's rule, and then how far on each of its loops is.
fn ranks(origin: &Origin, machine: &mut Machine, state: &State) -> Result<Vec<i128>> {
    let program = machine.instance.program.clone();
    let (mut ranks, mut values) = (vec![origin.rule as i128], &origin.values[..]);
    for clause in &program.moves[origin.rule].clauses {
        match clause {
            Clause::If(_) => {}
            Clause::Let(slot, value) => {
                let value = machine.evaluate(state, value)?;
                machine.bind(*slot, value);
            }
            Clause::For(slots, source) => {
                let own;
                (own, values) = values.split_at(slots.len());
                ranks.push(rank(own, source, machine, state)?);
                for (&slot, value) in slots.iter().zip(own) {
                    machine.bind(slot, value.clone());
                }
            }
        }
    }
    Ok(ranks)
}

fn rank(values: &[Value], source: &Expr, machine: &mut Machine, state: &State) -> Result<i128> {
    match source.op {
        Op::Range | Op::Candidates => return Ok(values[0].int().into()),
        Op::Reversed if source.args[0].op == Op::Range => return Ok(-i128::from(values[0].int())),
        _ => {}
    }
    let wanted = if let [only] = values { only.clone() } else { values.iter().cloned().collect() };
    Ok(machine.place_in(state, source, &wanted)? as i128)
}
