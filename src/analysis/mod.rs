//! What can be learnt from rules without playing them. Nothing here looks at names or text.

mod bounds;
#[cfg(feature = "jit")]
pub(crate) mod determined;
mod endless;
mod facts;
mod lattice;
pub(crate) mod linear;
mod restated;
mod runaway;
mod shape;
pub(crate) mod taking;
mod termination;
mod trend;

pub(crate) use bounds::starts;
pub(crate) use endless::require_some_end;
pub(crate) use facts::Facts;
#[cfg(feature = "jit")]
pub(crate) use lattice::Dimension;
pub(crate) use lattice::Lattice;
pub(crate) use restated::without_restated_floors;
pub(crate) use runaway::{SHORTEST_SUSPECT_LINE, runaway};
pub(crate) use trend::Trend;

use crate::language::Program;

/// Whether rules are small enough that analysing and compiling them takes no noticeable time.
pub(crate) fn is_modest(program: &Program) -> bool {
    let in_moves = program.moves.iter().flat_map(|rule| rule.exprs());
    let in_endings: usize = program.endings.iter().map(|it| it.condition.size()).sum();
    let size: usize = in_moves.chain(&program.payoff).map(|expr| expr.size()).sum();
    size + in_endings * (1 + program.moves.len()) < 20_000 && program.fields().count() <= 64
}
