//! The rule language: text → syntax tree → typed rules, and the interpreter that gives them meaning.

mod addition;
pub mod arithmetic;
pub mod builtins;
mod check;
mod contest;
mod declaration;
mod diagnostic;
mod expression;
pub mod extent;
mod fault;
pub mod graph;
mod interpret;
mod interval;
pub mod interval_arithmetic;
mod json;
pub mod layout;
mod literals;
mod lookups;
mod mistake;
mod notation;
pub mod number;
mod pieces;
mod program;
mod state;
mod syntax;
mod value;
mod written_value;

pub use addition::{Choice, Claim, Evaluator, Winning};
pub use builtins::Builtin;
pub(crate) use contest::Objective;
pub use contest::{ContestFormat, Output, Piece, Verdicts};
pub use declaration::Declaration;
pub use diagnostic::Span;
pub use expression::{Expr, Op};
pub use extent::Extent;
pub use fault::Fault;
pub use interpret::{BYTES_PER_MOVE, Machine, Narrowing, Origin, Played, Start, Successor};
pub use interval::Interval;
pub use layout::{Layout, Structure};
pub use lookups::Lookup;
pub use mistake::Mistake;
pub use notation::{Alphabet, Notation, show_character};
pub use program::{Assignment, Clause, Effect, Ending, MoveRule, Program, Who};
pub use state::{Instance, State, show_bindings};
pub use value::set::{MEMBERS, SMALL_MEMBERS};
pub use value::{MOST_ITEMS, Type, Value, Words};
pub use written_value::read_value;

use caniwin_core::runtime::{Error, ErrorKind, Result};

pub const MOST_SOURCE_BYTES: usize = 1 << 20;

/// Reads and checks rules. `name` is what messages call them.
pub fn compile(name: &str, source: &str) -> Result<Program> {
    if source.len() > MOST_SOURCE_BYTES {
        return Err(Error::new(ErrorKind::Rules, Mistake::TooLong(name.into()).to_string()));
    }
    let source = source.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
    let program = syntax::parse(&source).and_then(|tree| check::program(name, &source, &tree));
    program.map_err(|diagnostic| diagnostic.render(name, &source))
}
