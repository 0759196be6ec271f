//! What a game's inputs, positions and moves mean.

mod builtin;
mod state;
mod value;

pub(crate) use builtin::{Declaration, Machine, Played, Program, Start, Successor};
pub(crate) use state::{Instance, Interval, State, show_bindings};
pub use value::Value;
pub(crate) use value::{MOST_ITEMS, Type, Words};
