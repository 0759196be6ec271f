//! One spelling for a game, however its rules are written. `docs/shortcuts.md` has the argument.
//!
//! Rules become a `Draft`, which rewrites of moves and of the state take to a fixed point. Each
//! keeps the game over unbounded integers, wherever the written rules don't fail. A [`Translator`]
//! therefore gives a position its normal form only inside a box where neither spelling can fail.

mod domain;
mod draft;
mod endings;
mod family;
mod form;
mod frame;
mod legality;
mod moves;
mod nest;
mod region;
mod starts;
mod state;
#[cfg(test)]
mod tests;
mod tidy;
mod translator;

use std::sync::Arc;

use caniwin_lang::{Program, Type};
pub use domain::{Domain, Reach, Values};
use draft::Draft;
pub use form::NormalForm;
pub use starts::NormalStarts;
pub use translator::{Tracer, Translation, Translator};

/// Larger rules are left as they are, since each question about them takes longer too.
const MOST_OPERATIONS: usize = 2000;
const MOST_STATE_REWRITES: usize = 16;

/// The normal forms of some rules, the most rewritten first. Each holds for more positions than
/// those before it. There are none where the rules are already normal.
pub fn forms(program: &Arc<Program>) -> Vec<Arc<NormalForm>> {
    let size: usize = program.exprs().map(|expr| expr.size()).sum();
    // The board engine tries each move on each cell, which shows more than any spelling.
    let is_of_boards = program.fields().all(|field| field.ty == Type::rows());
    let is_large = size > MOST_OPERATIONS || program.declarations.len() > 32;
    if is_large || is_of_boards || program.moves_again() {
        return Vec::new();
    }
    let first = Draft::of(program).settled();
    let drafts =
        std::iter::successors(Some(first), |draft| state::rewritten(draft).map(Draft::settled));
    let finished = drafts.take(MOST_STATE_REWRITES).take_while(|it| !it.frame.allowance.is_spent());
    let forms = finished.filter_map(|draft| NormalForm::of(draft, program));
    let mut forms: Vec<_> = forms.map(Arc::new).collect();
    forms.reverse();
    forms
}
