//! Memoised search over positions packed into words, with moves made by compiled code.
//!
//! It tries moves in the same order as the plain search, and so meets the same errors.

mod compiled;
pub(crate) mod explored;
pub mod oracle;
mod ranks;
mod table;

use table::{ABANDONED, KeyTable, OPEN, UNKNOWN, decode, encode};

use crate::oracle::Watch;
use caniwin_core::runtime::Work;
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, Error, Ticker, numbers};
use caniwin_core::values::Measure;
use caniwin_jit::{Format, Moves, Rest};

pub enum Halt {
    Failed(Error),
    /// A move from this position ended its batch in a way that search can't get past.
    At(Vec<u64>, Rest),
    Cycle,
    /// A value needs more bits than the format leaves.
    TooWide,
    /// The table took every key to be a sorted list, and one is not.
    Unsorted,
    /// The allowed number of positions has been visited.
    Limit,
    /// By its watch.
    Paused,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub trait PackedSearch: Send {
    /// Solves a position, unless that takes the count of positions past `most`. After a halt, the
    /// search must be dropped, or if it was paused or its time was up, abandoned.
    fn value(&mut self, position: &[u64], most: u64, watch: &mut Watch) -> Result<i64, Halt>;

    /// Forgets the line being searched, and keeps what is solved.
    fn abandon(&mut self);

    fn knows(&self, position: &[u64]) -> bool;

    /// The length of the line being searched, and its first, middle and last position.
    fn line(&self) -> Option<(usize, [&[u64]; 3])>;
}

pub fn search(
    expander: Moves,
    format: Format,
    measure: Measure,
    budget: &Budget,
) -> Result<Box<dyn PackedSearch>, Error> {
    Ok(match format.key_words {
        1 => Box::new(Search::<true>::new(expander, format, measure, budget)?),
        _ => Box::new(Search::<false>::new(expander, format, measure, budget)?),
    })
}

/// A position being solved. Its own entry is the one at its parent's cursor.
struct Frame {
    /// Its moves that are still to be valued lie on the stack between these two.
    cursor: usize,
    end: usize,
    moves: u64,
    /// The best value so far. For Grundy values, the set of those below 64 that were seen.
    best: i64,
    /// Where its larger Grundy values start in `seen`.
    seen_base: usize,
    /// The xor of the parts valued so far in one move.
    parts: u32,
    rest: Rest,
}

struct Search<const ONE_WORD: bool> {
    expander: Moves,
    format: Format,
    measure: Measure,
    table: KeyTable<ONE_WORD>,
    stack: Vec<u64>,
    frames: Vec<Frame>,
    seen: Vec<i64>,
    lease: Lease,
    ticker: Ticker,
    budget: Budget,
}

/// Storing a position and looking up its moves, beside what compiled code charges.
const WORK_PER_BATCH: Work = 150;
/// A move, where compiled code doesn't count its loops.
const WORK_PER_MOVE: Work = 4;
/// Looking up a key of several words.
const WORK_PER_LONG_KEY: Work = 30;

/// The best worth before any move is valued.
const NO_MOVE: i64 = i64::MIN;

#[inline]
fn better(measure: Measure, first: i64, second: i64) -> i64 {
    if first == NO_MOVE || second == NO_MOVE {
        return first.max(second);
    }
    measure.valuation().merge(first, second).unwrap_or(first)
}

/// Adds the values of the leading `keys` to a set, as long as they are known and below 64. Gives their count.
#[inline(always)]
fn see_small_values(keys: &[u64], set: &mut i64, code_of: impl Fn(u64) -> u64) -> usize {
    let (mut seen, mut count) = (*set, 0);
    for &key in keys {
        match code_of(key).wrapping_sub(encode(0)) / 2 {
            value @ ..64 => seen |= 1 << value,
            _ => break,
        }
        count += 1;
    }
    *set = seen;
    count
}

/// Room for the parts of one move, beyond a batch's limit.
const SPARE_ENTRIES: usize = 1024;

impl<const ONE_WORD: bool> Search<ONE_WORD> {
    fn new(
        expander: Moves,
        format: Format,
        measure: Measure,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let table =
            KeyTable::new(format.key_words, format.last_bits, budget)?.of_lists(format.list);
        let (stack, frames, seen, ticker) = Default::default();
        Ok(Self {
            expander,
            format,
            measure,
            table,
            stack,
            frames,
            seen,
            lease: budget.lease(),
            ticker,
            budget: budget.clone(),
        })
    }

    fn entry(&self, depth: usize) -> &[u64] {
        let at = depth.checked_sub(1).map_or(0, |parent| self.frames[parent].cursor);
        &self.stack[at..at + self.format.entry_words]
    }

    fn enter(&mut self, at: usize, top: usize) -> Result<(), Halt> {
        if !self.table.set(&self.stack[at..], OPEN)? {
            return Err(Halt::Unsorted);
        }
        let best = if self.measure == Measure::Grundy { 0 } else { NO_MOVE };
        self.frames.push(Frame {
            cursor: top,
            end: top,
            moves: 0,
            best,
            seen_base: self.seen.len(),
            parts: 0,
            rest: Rest::More,
        });
        Ok(())
    }

    /// Draws the top frame's next batch of moves.
    fn draw(&mut self) -> Result<(), Halt> {
        let (depth, stride) = (self.frames.len() - 1, self.format.entry_words);
        let (at, base) = depth
            .checked_sub(1)
            .map_or((0, stride), |it| (self.frames[it].cursor, self.frames[it].end));
        let skip = self.frames[depth].moves;
        let limit = (3 * skip).max(if self.measure == Measure::Outcome { 32 } else { 256 });
        let needed = base
            + (limit as usize * (1 + usize::from(self.format.splits)) + SPARE_ENTRIES) * stride;
        let due = self.ticker.due(WORK_PER_BATCH);
        if needed > self.stack.len() || due.is_some() {
            self.make_room(needed, due.unwrap_or(0))?;
        }
        let (below, out) = self.stack[..needed].split_at_mut(base);
        let batch = self.expander.expand(&below[at..at + stride], skip, limit, out)?;
        if !ONE_WORD {
            self.ticker.tick(WORK_PER_LONG_KEY * (batch.words / stride) as Work, &self.budget)?;
        }
        let frame = &mut self.frames[depth];
        (frame.cursor, frame.end) = (base, base + batch.words);
        (frame.moves, frame.rest) = (batch.moves, batch.rest);
        frame.best = match self.measure {
            Measure::Grundy => frame.best | i64::from(batch.best == 0),
            measure => better(measure, frame.best, batch.best),
        };
        let (view, entries) = (self.table.view(), out[..batch.words].chunks_exact(stride));
        view.warm(entries.clone());
        let any_order = self.measure == Measure::Outcome && self.format.any_order;
        if any_order
            && (frame.best == 1 || entries.into_iter().any(|entry| view.get(entry) == encode(-1)))
        {
            (frame.best, frame.cursor, frame.rest) = (1, frame.end, Rest::None);
        }
        Ok(())
    }

    #[cold]
    fn make_room(&mut self, words: usize, work: Work) -> Result<(), Error> {
        self.budget.report(self.table.len, None, "positions");
        self.budget.spend(work)?;
        // The vectors may be half empty.
        let bytes = 2
            * (8 * words.max(self.stack.len())
                + size_of_val(&self.frames[..])
                + size_of_val(&self.seen[..]));
        let positions = self.table.len;
        self.lease.cover(bytes as u64, || {
            format!("the search, unfinished after {positions} positions,")
        })?;
        if words > self.stack.len() {
            self.stack.resize(words + 4096, 0);
        }
        Ok(())
    }

    /// The common case of [`Self::value_moves`] in a loop of its own: leading small Grundy values.
    #[inline(never)]
    fn value_small_moves(&mut self) {
        let (view, Some(frame)) = (self.table.view(), self.frames.last_mut()) else { return };
        let keys = &self.stack[frame.cursor..frame.end];
        frame.cursor += match view.ranked {
            Some(ranked) => see_small_values(keys, &mut frame.best, |key| ranked.get(key)),
            None => see_small_values(keys, &mut frame.best, |key| view.get(&[key])),
        };
    }

    /// Values the top frame's moves in order. Returns true at one whose position is not yet solved.
    fn value_moves(&mut self) -> Result<bool, Halt> {
        if ONE_WORD && self.measure == Measure::Grundy && self.format.entry_words == 1 {
            self.value_small_moves();
        }
        let (view, stride) = (self.table.view(), self.format.entry_words);
        let Some(frame) = self.frames.last_mut() else { return Ok(false) };
        let (mut best, mut cursor) = (frame.best, frame.cursor);
        for entry in self.stack[cursor..frame.end].chunks_exact(stride) {
            let value = match view.get(entry) {
                UNKNOWN | ABANDONED => break,
                OPEN => return Err(Halt::Cycle),
                code => decode(code),
            };
            cursor += stride;
            match self.measure {
                Measure::Outcome if value < 0 => {
                    (frame.best, frame.rest) = (1, Rest::None);
                    return Ok(false);
                }
                Measure::Outcome => best = best.max(-value),
                Measure::Score => {
                    best = best
                        .max((entry[stride - 1] as i64).checked_sub(value).ok_or(Halt::TooWide)?)
                }
                Measure::Remoteness => {
                    let worth = self.measure.valuation().of_move(0, value);
                    best = better(self.measure, best, worth.ok_or(Halt::TooWide)?);
                }
                Measure::Grundy if self.format.splits && entry[stride - 1] == 0 => {
                    frame.parts ^= value as u32
                }
                Measure::Grundy => match value ^ i64::from(std::mem::take(&mut frame.parts)) {
                    small @ ..64 => best |= 1 << small,
                    large => self.seen.push(large - 64),
                },
            }
        }
        (frame.best, frame.cursor) = (best, cursor);
        Ok(cursor < frame.end)
    }

    fn leave(&mut self) -> Result<i64, Halt> {
        let Some(frame) = self.frames.pop() else { return Ok(0) };
        let value = match (self.measure, frame.best) {
            (Measure::Grundy, -1) => 64 + numbers::mex(&self.seen[frame.seen_base..]),
            (Measure::Grundy, seen) => seen.trailing_ones().into(),
            (_, best) => best,
        };
        self.seen.truncate(frame.seen_base);
        let at = self.frames.last().map_or(0, |parent| parent.cursor);
        let fits = self.measure != Measure::Grundy || value <= u32::MAX.into();
        if fits && self.table.set(&self.stack[at..], encode(value))? {
            Ok(value)
        } else {
            Err(Halt::TooWide)
        }
    }
}

impl<const ONE_WORD: bool> PackedSearch for Search<ONE_WORD> {
    fn value(&mut self, position: &[u64], most: u64, watch: &mut Watch) -> Result<i64, Halt> {
        let code = self.table.view().get(position);
        if code > OPEN {
            return Ok(decode(code));
        }
        self.stack.resize(self.stack.len().max(position.len()), 0);
        self.stack[..position.len()].copy_from_slice(position);
        self.enter(0, position.len())?;
        let mut unreported = Ticker::default();
        loop {
            let unsolved = self.value_moves()?;
            let depth = self.frames.len() - 1;
            let Frame { cursor, end, rest, .. } = self.frames[depth];
            match rest {
                _ if unsolved && self.table.len >= most => return Err(Halt::Limit),
                _ if unsolved => self.enter(cursor, end)?,
                Rest::More => {
                    let before = self.expander.work();
                    self.draw()?;
                    let of_moves = (self.expander.work() - before)
                        .max(WORK_PER_MOVE * self.frames[depth].moves);
                    if let Some(work) = unreported.due(WORK_PER_BATCH + of_moves)
                        && watch(work, depth)?.is_break()
                    {
                        return Err(Halt::Paused);
                    }
                }
                Rest::None if depth == 0 => return self.leave(),
                Rest::None => _ = self.leave()?,
                stuck => return Err(Halt::At(self.entry(depth).to_vec(), stuck)),
            }
        }
    }

    fn knows(&self, position: &[u64]) -> bool {
        self.table.view().get(position) > OPEN
    }

    fn abandon(&mut self) {
        while self.frames.pop().is_some() {
            let at = self.frames.last().map_or(0, |parent| parent.cursor);
            self.table.overwrite(&self.stack[at..], ABANDONED);
        }
        self.seen.clear();
    }

    fn line(&self) -> Option<(usize, [&[u64]; 3])> {
        let depth = self.frames.len();
        (depth > 2).then(|| (depth, [0, depth / 2, depth - 1].map(|depth| self.entry(depth))))
    }
}
