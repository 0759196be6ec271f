//! Depth-first search on an explicit stack, so that play may be millions of moves deep.
//!
//! An engine says what a position and a value are, and keeps them in a table that suits them.

use caniwin_core::runtime::Error;

/// A search that was left unfinished.
pub struct Stopped<Frame, Reason> {
    pub reason: Reason,
    /// The positions that were open, from the first on. Their engine must forget that they were.
    pub line: Vec<Frame>,
}

/// Solves the position of `frame`. `advance` gets the last frame of the line and those before it. It
/// works until the position is solved, or else gives the frame of one that must be solved first.
#[inline(always)]
pub fn descend<Frame, Reason>(
    mut frame: Frame,
    mut advance: impl FnMut(&mut Frame, &[Frame]) -> Result<Option<Frame>, Reason>,
) -> Result<(), Stopped<Frame, Reason>> {
    let mut line = Vec::new();
    loop {
        match advance(&mut frame, &line) {
            Ok(Some(next)) => line.push(std::mem::replace(&mut frame, next)),
            Ok(None) => match line.pop() {
                Some(parent) => frame = parent,
                None => return Ok(()),
            },
            Err(reason) => {
                line.push(frame);
                return Err(Stopped { reason, line });
            }
        }
    }
}

/// Adds to a spent budget's error the reason why the game may never end. `runaway` looks for one,
/// from the places of the first, middle and last position in a line of `depth`.
pub fn diagnose(
    error: Error,
    depth: usize,
    runaway: impl FnOnce([usize; 3]) -> Option<String>,
) -> Error {
    let reason = (error.is_over_budget() && depth > 2).then(|| runaway([0, depth / 2, depth - 1]));
    reason.flatten().into_iter().fold(error, Error::with_note)
}
