//! How values lie in words, on which compiled code and its helpers must agree.

use cranelift_codegen::ir::Value;
use smallvec::SmallVec;

use caniwin_lang::Type;

/// A value of the language: one word for an integer or a boolean, two for a set, an address and a
/// length for a list, and its members' words for a tuple.
pub(super) type Words = SmallVec<[Value; 2]>;

pub(super) fn width(ty: &Type) -> usize {
    match ty {
        Type::Int | Type::Bool | Type::Graph => 1,
        Type::Set | Type::List(_) => 2,
        Type::Tuple(types) => types.iter().map(width).sum(),
    }
}

/// Cuts the words of a tuple into those of its members.
pub(super) fn members<'t>(
    mut words: &[Value],
    types: impl IntoIterator<Item = &'t Type>,
) -> Vec<Words> {
    types.into_iter().map(|ty| words.split_off(..width(ty)).unwrap_or_default().into()).collect()
}

/// Lists are built in arenas, one for each depth of lists being built at once.
pub(super) const ARENAS: usize = 6;
pub(super) const ARENA_WORDS: usize = 1 << 17;
