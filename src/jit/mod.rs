//! Typed rules → machine code, with Cranelift.
//!
//! Code is specialised to one instance and one box of positions: parameters are constants, and
//! checks that [`Facts`](crate::analysis::Facts) rule out are left out. It never builds an error.
//! It only says where it stopped, and the interpreter, run on that position, says why.

mod arithmetic;
mod batch;
mod calls;
mod emitter;
mod expand;
mod folds;
mod layout;
mod lists;
mod loops;
mod module;
mod moves;
mod packing;
mod runtime;
mod sweep;
mod values;

pub(crate) use batch::{Batch, Format, Rest};
pub(crate) use expand::Moves;
pub(crate) use layout::Layout;
pub(crate) use sweep::{Filled, Filler};

use crate::language::{Expr, Program, Type};

/// Whether compiled code knows all that these rules use.
fn supports(program: &Program) -> bool {
    fn has_graph(expr: &Expr) -> bool {
        expr.ty == Type::Graph || expr.args.iter().any(has_graph)
    }
    let endings = program.endings.iter().map(|ending| &ending.condition);
    let mut exprs =
        program.moves.iter().flat_map(|rule| rule.exprs()).chain(endings).chain(&program.payoff);
    program.fields().all(|field| field.alphabet.is_none() && field.ty != Type::rows())
        && !exprs.any(has_graph)
}

/// Why compiled code returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Done,
    /// There are more moves than were asked for.
    More,
    /// The rules failed.
    Fault,
    /// A move leads outside the positions that the code was made for.
    Outside,
    /// The scratch memory is full, or a set has a member above 127.
    NoRoom,
    /// A value is too large for its cell.
    TooWide,
    /// The budget is spent.
    Stopped,
}

impl Exit {
    const ALL: [Self; 7] = [
        Self::Done,
        Self::More,
        Self::Fault,
        Self::Outside,
        Self::NoRoom,
        Self::TooWide,
        Self::Stopped,
    ];
}
