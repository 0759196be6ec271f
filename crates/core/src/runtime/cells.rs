//! Tables of signed values in the narrowest type that holds them.

use bytemuck::{cast_slice, cast_slice_mut};

use super::memory::Buffer;
use super::{Budget, Result};

pub struct Cells {
    bytes: Buffer<u8>,
    /// Bytes a cell: 1, 2, 4 or 8.
    width: usize,
}

/// Evaluates `$body` with `$name` as a slice of the cells' own type.
macro_rules! typed {
    ($width:expr, $cast:ident($bytes:expr), |$name:ident| $body:expr) => {
        match $width {
            1 => typed!(i8, $cast($bytes), $name, $body),
            2 => typed!(i16, $cast($bytes), $name, $body),
            4 => typed!(i32, $cast($bytes), $name, $body),
            _ => typed!(i64, $cast($bytes), $name, $body),
        }
    };
    ($ty:ty, $cast:ident($bytes:expr), $name:ident, $body:expr) => {{
        let $name = $cast::<u8, $ty>($bytes);
        $body
    }};
}

impl Cells {
    pub fn zeroed(len: u64, width: usize, budget: &Budget) -> Result<Self> {
        let what = format!("a table of {len} positions");
        Ok(Self { bytes: Buffer::zeroed(len.saturating_mul(width as u64), budget, &what)?, width })
    }

    pub fn len(&self) -> usize {
        self.bytes.len() / self.width
    }

    #[inline]
    pub fn holds(&self, value: i64) -> bool {
        matches!(value >> (8 * self.width - 1), 0 | -1)
    }

    #[inline]
    pub fn get(&self, index: usize) -> i64 {
        typed!(self.width, cast_slice(&self.bytes), |cells| cells[index] as _)
    }

    /// The value must fit.
    #[inline]
    pub fn set(&mut self, index: usize, value: i64) {
        typed!(self.width, cast_slice_mut(&mut self.bytes), |cells| cells[index] = value as _)
    }

    /// Sets a cell, first widening the `index` cells before it if the value needs that.
    #[inline]
    pub fn push(&mut self, index: usize, value: i64, budget: &Budget) -> Result<()> {
        while !self.holds(value) {
            self.widen(index, budget)?;
        }
        self.set(index, value);
        Ok(())
    }

    /// Doubles the width, keeping the first `used` cells.
    #[cold]
    pub fn widen(&mut self, used: usize, budget: &Budget) -> Result<()> {
        let mut wider = Self::zeroed(self.len() as u64, 2 * self.width, budget)?;
        (0..used).for_each(|index| wider.set(index, self.get(index)));
        *self = wider;
        Ok(())
    }

    /// [`Self::widen`], unless the cells are words already.
    pub fn widen_if_narrow(&mut self, used: usize, budget: &Budget) -> Result<(), super::Stop> {
        if self.width == 8 { Err(super::Stop::Unfit) } else { Ok(self.widen(used, budget)?) }
    }

    pub fn read(&self, first: usize, values: &mut [i64]) {
        typed!(self.width, cast_slice(&self.bytes), |cells| {
            values.iter_mut().zip(&cells[first..]).for_each(|(value, &cell)| *value = cell as _);
        })
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }
}
