//! Typed rules → machine code, with Cranelift.
//!
//! Code is specialised to one instance and one box of positions: parameters are constants, and
//! checks that [`Facts`](caniwin_ir::Facts) rule out are left out. It never builds an error.
//! It only says where it stopped, and the interpreter, run on that position, says why.

mod arithmetic;
mod batch;
mod boards;
mod calls;
mod clamp;
mod emitter;
mod expand;
mod folds;
mod graphs;
mod layout;
mod legality;
mod lists;
mod loops;
mod module;
mod moves;
mod packing;
mod runtime;
mod sweep;
mod values;
mod wavefront;
mod words;

pub(crate) use batch::Batch;
pub use batch::{Format, PackedList, Rest};
pub use expand::Moves;
pub use layout::Layout;
pub use loops::Order;
pub use sweep::{Filled, Filler};
pub use wavefront::Wavefront;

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
    /// The scratch memory is full, or a value is beyond compiled code: a set with a member above
    /// 127, a graph that is made in play, or a grid of another shape.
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
