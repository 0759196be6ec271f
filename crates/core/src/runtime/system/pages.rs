//! Zeroed memory that is aligned for any vector.

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicPtr, AtomicU64, Ordering};

#[cfg(not(target_family = "wasm"))]
type Store = memmap2::MmapMut;
#[cfg(target_family = "wasm")]
type Store = Vec<u8>;

pub(in crate::runtime) struct Pages {
    store: Store,
    used: Range<usize>,
}

impl Pages {
    /// Pages are only backed once touched.
    #[cfg(not(target_family = "wasm"))]
    pub fn zeroed(size: usize) -> io::Result<Self> {
        const HUGE_PAGE: usize = 2 << 20;
        // First touching small pages costs more than most engines' work on them.
        if size < HUGE_PAGE / 4 {
            return Ok(Self { store: Store::map_anon(size.max(1))?, used: 0..size });
        }
        let store = Store::map_anon(size.next_multiple_of(HUGE_PAGE) + HUGE_PAGE)?;
        // Only a hint: small pages work too.
        #[cfg(target_os = "linux")]
        let _ = store.advise(memmap2::Advice::HugePage);
        let start = store.as_ptr().align_offset(HUGE_PAGE);
        Ok(Self { store, used: start..start + size })
    }

    #[cfg(target_family = "wasm")]
    pub fn zeroed(size: usize) -> io::Result<Self> {
        const ALIGNMENT: usize = 64;
        // So that the place of every bit fits a `usize`, as it does elsewhere.
        if size > usize::MAX / 8 {
            return Err(io::Error::other("no array in a browser may reach 512 MiB"));
        }
        let mut store = Store::new();
        store.try_reserve_exact(size.saturating_add(ALIGNMENT))?;
        store.resize(size + ALIGNMENT, 0);
        let start = store.as_ptr().align_offset(ALIGNMENT);
        Ok(Self { store, used: start..start + size })
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.store[self.used.clone()]
    }

    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.store[self.used.clone()]
    }
}

/// Pages that are only ever reached as atomic words.
pub(in crate::runtime) struct SharedPages {
    /// Atomic only so that threads may share it.
    first: AtomicPtr<AtomicU64>,
    len: usize,
    _pages: Pages,
}

impl SharedPages {
    pub fn new(mut pages: Pages) -> Self {
        let words: &mut [u64] = bytemuck::cast_slice_mut(pages.bytes_mut());
        Self { first: AtomicPtr::new(words.as_mut_ptr().cast()), len: words.len(), _pages: pages }
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn words(&self) -> &[AtomicU64] {
        // SAFETY: the pointer is to `len` initialised, aligned and writable words of a mapping that
        // stays in place while `self` lives, and nothing reaches them but through this slice.
        unsafe { std::slice::from_raw_parts(self.first.load(Ordering::Relaxed), self.len) }
    }
}
