//! The functions that compiled code calls for what is rare or long.

#![allow(unsafe_code)]

use crate::language::arithmetic::{Arith, Computed, Unary};
use crate::runtime::Work;
use crate::runtime::sieve::Sieve;
use crate::runtime::{Budget, Error, numbers};

const WORK_PER_ROUND: Work = 3;

/// The word of a [`Runtime`] that counts rounds.
pub(super) const ROUNDS: usize = 1;

#[repr(C)]
pub(super) struct Runtime {
    /// Whether the last arithmetic failed. Compiled code reads it, so it comes first.
    failed: i64,
    /// Rounds of loops that have not been charged yet. Compiled code counts them in side jobs.
    rounds: Work,
    pub stopped: Option<Error>,
    sieve: Sieve,
    budget: Budget,
}

impl Runtime {
    pub fn new(budget: &Budget) -> Self {
        Self {
            failed: 0,
            rounds: 0,
            stopped: None,
            sieve: Sieve::default(),
            budget: budget.clone(),
        }
    }

    /// Charges the rounds so far, once they are enough to be worth it.
    #[inline]
    pub fn settle(&mut self) -> crate::runtime::Result<()> {
        if self.rounds < 1 << 14 { Ok(()) } else { self.charge() }
    }

    fn charge(&mut self) -> crate::runtime::Result<()> {
        self.budget.spend(WORK_PER_ROUND * std::mem::take(&mut self.rounds))
    }

    fn deliver(&mut self, result: Computed) -> i64 {
        self.failed = result.is_err().into();
        result.unwrap_or(0)
    }
}

/// Those that take an address need it to be valid for as many words as they are told.
pub(super) type Helper = unsafe extern "C" fn(&mut Runtime, i64, i64, i64) -> i64;

pub(super) const HELPED: [Arith; 5] = [Arith::Div, Arith::Mod, Arith::Pow, Arith::Shl, Arith::Gcd];

pub(super) extern "C" fn binary(runtime: &mut Runtime, op: i64, a: i64, b: i64) -> i64 {
    runtime.deliver(HELPED[op as usize].apply(a, b))
}

pub(super) extern "C" fn unary(runtime: &mut Runtime, function: i64, n: i64, _: i64) -> i64 {
    runtime.deliver(Unary::ALL[function as usize].1.apply(n))
}

pub(super) extern "C" fn is_prime(runtime: &mut Runtime, n: i64, _: i64, _: i64) -> i64 {
    runtime.sieve.is_prime(n.max(0) as u64).into()
}

/// Gives 1 if the budget is spent.
pub(super) extern "C" fn poll(runtime: &mut Runtime, _: i64, _: i64, _: i64) -> i64 {
    runtime.stopped = runtime.charge().err();
    runtime.stopped.is_some().into()
}

unsafe fn words<'a>(address: i64, len: i64) -> &'a mut [i64] {
    // SAFETY: compiled code passes only a stretch of its scratch memory, which it isn't using.
    unsafe {
        std::slice::from_raw_parts_mut(
            std::ptr::with_exposed_provenance_mut(address as usize),
            len as usize,
        )
    }
}

/// Gives the count, or -1 if there is too little room.
pub(super) unsafe extern "C" fn divisors(
    runtime: &mut Runtime,
    n: i64,
    out: i64,
    room: i64,
) -> i64 {
    // SAFETY: as `Helper` requires.
    runtime.sieve.divisors(n as u64, unsafe { words(out, room) }).map_or(-1, |count| count as i64)
}

/// Gives the count, or -1 if there is too little room.
pub(super) unsafe extern "C" fn factors(_: &mut Runtime, n: i64, out: i64, room: i64) -> i64 {
    let found = numbers::factors(n as u64);
    // SAFETY: as `Helper` requires.
    let Some(out) = unsafe { words(out, room) }.get_mut(..found.len()) else { return -1 };
    out.copy_from_slice(&found);
    found.len() as i64
}

pub(super) unsafe extern "C" fn sort(_: &mut Runtime, items: i64, len: i64, _: i64) -> i64 {
    // SAFETY: as `Helper` requires.
    unsafe { words(items, len) }.sort_unstable();
    0
}

pub(super) unsafe extern "C" fn mex(_: &mut Runtime, items: i64, len: i64, _: i64) -> i64 {
    // SAFETY: as `Helper` requires.
    numbers::mex(unsafe { words(items, len) })
}

/// Sorts the items on the way.
pub(super) unsafe extern "C" fn distinct(_: &mut Runtime, items: i64, len: i64, _: i64) -> i64 {
    // SAFETY: as `Helper` requires.
    let items = unsafe { words(items, len) };
    items.sort_unstable();
    items.is_sorted_by(|a, b| a < b).into()
}

/// Unlike the others, this counts bytes.
pub(super) unsafe extern "C" fn fill(_: &mut Runtime, address: i64, bytes: i64, byte: i64) -> i64 {
    // SAFETY: as `Helper` requires.
    unsafe {
        std::ptr::with_exposed_provenance_mut::<u8>(address as usize)
            .write_bytes(byte as u8, bytes as usize)
    };
    0
}
