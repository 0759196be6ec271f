//! The functions that compiled code calls for what is rare or long.

#![allow(unsafe_code)]

use super::words::{ARENA_WORDS, width};
use caniwin_core::runtime::sieve::Sieve;
use caniwin_core::runtime::{Budget, Error, Work, numbers};
use caniwin_lang::Fault;
use caniwin_lang::arithmetic::{Arith, Computed};
use caniwin_lang::{Builtin, Type, Value};

const WORK_PER_ROUND: Work = 3;

/// The word of a [`Runtime`] that counts rounds.
pub(super) const ROUNDS: usize = 1;

#[repr(C)]
pub(super) struct Runtime {
    /// Whether the last arithmetic failed. Compiled code reads it, so it comes first.
    failed: i64,
    /// Rounds of loops that have not been charged yet. Compiled code counts them in side jobs, and where
    /// a position may have very many moves.
    rounds: Work,
    /// Those that have been.
    rounds_charged: Work,
    pub stopped: Option<Error>,
    call_sites: Vec<CallSite>,
    sieve: Sieve,
    budget: Budget,
}

/// One call of a built-in function that has no code of its own.
pub(super) struct CallSite {
    pub builtin: Builtin,
    pub arguments: Vec<Argument>,
    pub result: Type,
}

pub(super) enum Argument {
    Fixed(Value),
    /// Compiled code stores its words.
    Stored(Type),
}

impl Runtime {
    pub fn new(call_sites: Vec<CallSite>, budget: &Budget) -> Self {
        Self {
            failed: 0,
            rounds: 0,
            rounds_charged: 0,
            stopped: None,
            call_sites,
            sieve: Sieve::default(),
            budget: budget.clone(),
        }
    }

    /// Charges the rounds so far, once they are enough to be worth it.
    #[inline]
    pub fn settle(&mut self) -> caniwin_core::runtime::Result<()> {
        if self.rounds < 1 << 14 { Ok(()) } else { self.charge() }
    }

    /// Of all the rounds that have been counted.
    pub fn work(&self) -> Work {
        WORK_PER_ROUND * (self.rounds_charged + self.rounds)
    }

    fn charge(&mut self) -> caniwin_core::runtime::Result<()> {
        self.rounds_charged += self.rounds;
        self.budget.spend(WORK_PER_ROUND * std::mem::take(&mut self.rounds))
    }

    /// Small numbers mostly come from the sieve.
    #[inline]
    fn count_factoring(&mut self, n: i64) {
        if n > 1 << 24 {
            self.rounds += numbers::factoring_work(n as u64) / WORK_PER_ROUND;
        }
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

pub(super) extern "C" fn of_int(runtime: &mut Runtime, function: i64, n: i64, _: i64) -> i64 {
    runtime.deliver(Builtin::ALL[function as usize].of_int(n))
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
    runtime.count_factoring(n);
    // SAFETY: as `Helper` requires.
    runtime.sieve.divisors(n as u64, unsafe { words(out, room) }).map_or(-1, |count| count as i64)
}

/// Gives the count, or -1 if there is too little room.
pub(super) unsafe extern "C" fn factors(runtime: &mut Runtime, n: i64, out: i64, room: i64) -> i64 {
    runtime.count_factoring(n);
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

/// The index of `wanted` among rising items, or -1. They may lie outside the scratch memory.
pub(super) unsafe extern "C" fn find(_: &mut Runtime, items: i64, len: i64, wanted: i64) -> i64 {
    let first = std::ptr::with_exposed_provenance::<i64>(items as usize);
    // SAFETY: as `Helper` requires.
    let items = unsafe { std::slice::from_raw_parts(first, len as usize) };
    items.binary_search(&wanted).map_or(-1, |index| index as i64)
}

/// `reachable` from one cell of a board, on a bitboard whose rows each end in a spare bit.
///
/// Replaces the height, the width, the start and the list of open cells at `address` by the cells
/// reached. Gives how many words those take, or -1 if there is too little room.
pub(super) unsafe extern "C" fn flood(
    runtime: &mut Runtime,
    address: i64,
    room: i64,
    _: i64,
) -> i64 {
    // SAFETY: as `Helper` requires.
    let out = unsafe { words(address, room) };
    let [height, width, row, column, open, count] = std::array::from_fn(|index| out[index]);
    let stride = width as u32 + 1;
    let bit = |&[row, column]: &[i64; 2]| {
        let is_inside = (0..height).contains(&row) && (0..width).contains(&column);
        is_inside.then(|| 1u128 << (row * i64::from(stride) + column))
    };
    // SAFETY: the list was built in the scratch memory, before `address`.
    let (open, _) = unsafe { words(open, 2 * count) }.as_chunks();
    let open = open.iter().try_fold(0, |open, cell| Some(open | bit(cell)?));
    let (Some(open), Some(mut reached)) = (open, bit(&[row, column])) else {
        return runtime.deliver(Err(Fault::OffTheBoard));
    };
    let mut newest = reached;
    while newest != 0 {
        let vertical = newest.unbounded_shl(stride) | newest.unbounded_shr(stride);
        newest = (newest << 1 | newest >> 1 | vertical) & open & !reached;
        reached |= newest;
    }
    let written = 2 * reached.count_ones() as usize;
    let halves = numbers::members(reached).flat_map(|cell| [cell / stride, cell % stride]);
    out.iter_mut().zip(halves).for_each(|(word, half)| *word = half.into());
    runtime.deliver(Ok(if written <= out.len() { written as i64 } else { -1 }))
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

/// Replaces the arguments at `address` by the result and the items of its lists. Gives how many
/// words those take, or -1 if there is too little room.
pub(super) unsafe extern "C" fn through_table(
    runtime: &mut Runtime,
    site: i64,
    address: i64,
    room: i64,
) -> i64 {
    let site = &runtime.call_sites[site as usize];
    let mut next = address;
    let read_argument = |argument: &Argument| match argument {
        Argument::Fixed(value) => value.clone(),
        // SAFETY: compiled code has stored a value of each such type, one after the other.
        Argument::Stored(ty) => unsafe { read(ty, &mut next) },
    };
    let arguments: Vec<Value> = site.arguments.iter().map(read_argument).collect();
    let size = site.builtin.definition().size.map_or(0, |size| size(&arguments));
    runtime.failed = 0;
    if size > ARENA_WORDS as u128 {
        return -1;
    }
    let result = site.builtin.apply(&arguments);
    runtime.failed = result.is_err().into();
    runtime.rounds += 50 + 3 * size as Work;
    let Ok(result) = result else { return 0 };
    let mut laid_out = vec![0; width(&site.result)];
    if lay_out(&result, &site.result, 0, &mut laid_out, address).is_none() {
        return -1;
    }
    // SAFETY: as `Helper` requires.
    let Some(out) = unsafe { words(address, room) }.get_mut(..laid_out.len()) else { return -1 };
    out.copy_from_slice(&laid_out);
    laid_out.len() as i64
}

/// Reads the value at `address`, which must be one of type `ty`, and moves past it.
unsafe fn read(ty: &Type, address: &mut i64) -> Value {
    let mut word = || {
        *address += 8;
        // SAFETY: the caller vouches for the value's words.
        unsafe { std::ptr::with_exposed_provenance::<i64>(*address as usize - 8).read() }
    };
    match ty {
        Type::Int => Value::Int(word()),
        Type::Bool => Value::Bool(word() != 0),
        Type::Graph => unreachable!("compiled code gives way where it would store a graph"),
        Type::Set => Value::Set(u128::from(word() as u64) | u128::from(word() as u64) << 64),
        Type::List(item) => {
            let (mut items, len) = (word(), word());
            // SAFETY: a list's address holds that many items.
            (0..len).map(|_| unsafe { read(item, &mut items) }).collect()
        }
        // SAFETY: a tuple is its members, one after the other.
        Type::Tuple(types) => types.iter().map(|ty| unsafe { read(ty, address) }).collect(),
    }
}

/// Writes `value` at `words[at..]` and the items of its lists at the end, for words that will lie at `base`.
/// `None` if it holds a graph or a large set.
fn lay_out(value: &Value, ty: &Type, mut at: usize, words: &mut Vec<i64>, base: i64) -> Option<()> {
    match ty {
        Type::Int | Type::Bool => words[at] = value.int(),
        Type::Graph => return None,
        Type::Set => {
            let set = value.small_set()?;
            words[at..at + 2].copy_from_slice(&[set as i64, (set >> 64) as i64]);
        }
        Type::List(item_type) => {
            let (first, items) = (words.len(), value.items());
            words[at..at + 2].copy_from_slice(&[base + 8 * first as i64, items.len() as i64]);
            words.resize(first + items.len() * width(item_type), 0);
            for (index, item) in items.iter().enumerate() {
                lay_out(item, item_type, first + index * width(item_type), words, base)?;
            }
        }
        Type::Tuple(types) => {
            for (member, ty) in value.items().iter().zip(types) {
                lay_out(member, ty, at, words, base)?;
                at += width(ty);
            }
        }
    }
    Some(())
}
