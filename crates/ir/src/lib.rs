//! What can be learnt from rules without playing them. No result depends on names or text.

mod algebra;
mod bounds;
pub mod determined;
mod endless;
mod facts;
mod lattice;
pub mod linear;
pub mod normal;
mod restated;
mod runaway;
mod shape;
pub mod taking;
mod termination;
mod trend;

pub use algebra::spell;
pub use bounds::starts;
pub use endless::require_some_end;
pub use facts::Facts;
pub use lattice::Dimension;
pub use lattice::Lattice;
pub use restated::without_restated_floors;
pub use runaway::{SHORTEST_SUSPECT_LINE, runaway};
pub use trend::Trend;

use caniwin_lang::Program;

/// Whether rules are small enough that analysing and compiling them takes no noticeable time.
pub fn is_modest(program: &Program) -> bool {
    let in_moves = program.moves.iter().flat_map(|rule| rule.exprs());
    let in_endings: usize = program.endings.iter().map(|it| it.condition.size()).sum();
    let size: usize = in_moves.chain(&program.payoff).map(|expr| expr.size()).sum();
    size + in_endings * (1 + program.moves.len()) < 20_000 && program.fields().count() <= 64
}
