//! The rule language: text → syntax tree → typed rules, and the interpreter that gives them meaning.

mod addition;
pub(crate) mod arithmetic;
pub(crate) mod builtins;
mod check;
mod contest;
mod diagnostic;
mod expression;
pub(crate) mod extent;
mod fault;
pub(crate) mod graph;
mod interpret;
mod interval;
pub(crate) mod interval_arithmetic;
pub(crate) mod layout;
mod literals;
mod notation;
pub(crate) mod number;
mod program;
mod rewrite;
mod set;
mod state;
mod syntax;
mod value;
mod written_value;

pub(crate) use addition::{Choice, Claim, Evaluator, Winning};
pub(crate) use builtins::Builtin;
pub(crate) use contest::{ContestFormat, Objective, Output, Verdicts};
pub(crate) use expression::{Expr, Op};
pub(crate) use extent::Extent;
pub(crate) use fault::Fault;
pub(crate) use interpret::{BYTES_PER_MOVE, Machine, Narrowing, Origin, Played, Start, Successor};
pub(crate) use interval::Interval;
pub(crate) use layout::{Layout, Structure};
pub(crate) use notation::{Alphabet, Notation, show_character};
pub(crate) use program::{Assignment, Clause, Declaration, Effect, Ending, MoveRule, Program, Who};
pub(crate) use rewrite::dividend;
#[cfg(feature = "jit")]
pub(crate) use set::SMALL_MEMBERS;
pub(crate) use set::{MEMBERS, SetBuilder};
pub(crate) use state::{Instance, State, show_bindings};
pub use value::Value;
pub(crate) use value::{MOST_ITEMS, Type, Words};
pub(crate) use written_value::read_value;

use crate::runtime::{Error, ErrorKind, Result};

pub(crate) const MOST_SOURCE_BYTES: usize = 1 << 20;

/// Reads and checks rules. `name` is what messages call them.
pub(crate) fn compile(name: &str, source: &str) -> Result<Program> {
    if source.len() > MOST_SOURCE_BYTES {
        return Err(Error::new(ErrorKind::Rules, format!("{name} is larger than 1 MiB")));
    }
    let source = source.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
    let program = syntax::parse(&source).and_then(|tree| check::program(name, &source, &tree));
    program.map(rewrite::trial_divisions).map_err(|diagnostic| diagnostic.render(name, &source))
}
