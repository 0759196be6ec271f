//! Memory is counted before it is allocated, so that a large job is refused rather than killed.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU64;

use bytemuck::Pod;

pub use super::account::Lease;
pub use super::size::show_size;
use super::system::pages::{Pages, SharedPages};
use super::{Budget, Cause, Result};

/// A zeroed, aligned array that counts against a budget.
pub struct Buffer<T> {
    pages: Pages,
    _lease: Lease,
    _items: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    pub fn zeroed(len: u64, budget: &Budget, what: &str) -> Result<Self> {
        let mut lease = budget.lease();
        let wanted = len as f64 * size_of::<T>() as f64;
        let size = usize::try_from(len).ok().and_then(|len| len.checked_mul(size_of::<T>()));
        let size = size.ok_or_else(|| lease.refusal(wanted, what))?;
        lease.cover(size as u64, || what.to_owned())?;
        let pages = Pages::zeroed(size)
            .map_err(|reason| Cause::MemoryRefused(what.into(), show_size(wanted), reason))?;
        Ok(Self { pages, _lease: lease, _items: PhantomData })
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(self.pages.bytes())
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(self.pages.bytes_mut())
    }
}

/// Zeroed words that threads share, which count against a budget.
pub struct AtomicBuffer {
    pages: SharedPages,
    _lease: Lease,
}

impl AtomicBuffer {
    pub fn zeroed(len: u64, budget: &Budget, what: &str) -> Result<Self> {
        let Buffer { pages, _lease, .. } = Buffer::<u64>::zeroed(len, budget, what)?;
        Ok(Self { pages: SharedPages::new(pages), _lease })
    }

    #[inline(always)]
    pub fn items(&self) -> &[AtomicU64] {
        self.pages.words()
    }
}
