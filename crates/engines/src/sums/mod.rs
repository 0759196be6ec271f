//! Sums that no xor decides: those of partisan games, and those in misère play.
//!
//! Each distinct part gets a number, and its moves are made once. What follows works on numbers alone.

pub(crate) mod by_values;
#[cfg(feature = "jit")]
mod compiled;
mod games;
mod genus;
mod loopy;
mod misere;
mod partisan;
mod parts;
mod plain;
mod prospect;
mod quotients;
mod search;
mod smith;
mod trees;
mod walk;

pub use games::{GameId, Games, Piece};
pub use genus::Genus;
pub use loopy::LoopyParts;
pub use misere::MisereSums;
pub use partisan::{PartisanSums, Term};
pub use parts::Parts;
pub(crate) use parts::{OptionStack, Outlook, PartId};
pub use plain::PlainParts;
pub use quotients::{HeapsId, Quotients, Summand};
pub use smith::{SmithValues, Stamped};
pub use walk::Fold;
