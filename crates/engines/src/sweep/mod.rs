//! Dense sweeps: every cell of a box in order, where moves lead to earlier cells.

mod columns;
mod leaps;
mod lines;
mod marking;
mod maxima;
mod multiples;
pub mod oracle;
mod pencils;
mod rare;
mod rays;
#[cfg(feature = "jit")]
mod rolling;
mod segments;
mod separable;
mod shifts;
mod strides;
mod swept;
mod windows;

pub use leaps::Leaps;
pub use rare::RareLosses;

use caniwin_core::runtime::Stop;

pub(crate) trait Sweep: Send {
    /// The values of consecutive cells, solving as far as that needs.
    fn read(&mut self, first: u64, values: &mut [i64]) -> Result<(), Stop>;
}

/// Steps row-major coordinates to the next cell.
fn advance(coordinates: &mut [u64], sizes: &[u64]) {
    for (coordinate, &size) in coordinates.iter_mut().zip(sizes).rev() {
        *coordinate += 1;
        if *coordinate < size {
            return;
        }
        *coordinate = 0;
    }
}

/// The row-major number of a cell.
fn offset(coordinates: &[u64], sizes: &[u64]) -> u64 {
    coordinates.iter().zip(sizes).fold(0, |offset, (coordinate, size)| offset * size + coordinate)
}

fn fits(shift: &[u64], within: &[u64]) -> bool {
    shift.iter().zip(within).all(|(shift, within)| shift <= within)
}
