//! The compiled sweep: nested loops over a box, with each move a load from an earlier cell.

#![allow(unsafe_code)]

use std::ops::Range;
use std::sync::Arc;

use cranelift_codegen::ir::condcodes::IntCC::*;
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData, Value, types};
use cranelift_frontend::Variable;
use smallvec::{SmallVec, smallvec};

use super::emitter::{Emitter, Operand};
use super::loops::Order;
use super::module::Compiled;
use super::moves::{After, Made};
use super::{Exit, runtime};
use caniwin_core::runtime::cells::Cells;
use caniwin_core::runtime::memory::Buffer;
use caniwin_core::runtime::{Budget, Stop, Threshold};
use caniwin_core::values::Measure;
use caniwin_ir::{Dimension, Facts, Lattice};
use caniwin_lang::Expr;
use caniwin_lang::arithmetic::Arith;

/// In a shorter row, finding the cells that have no move costs as much as solving them.
const SHORTEST_ROW_TO_SKIP_IN: Threshold<u64> = Threshold { tuned: 64, low: 1 };

// The arguments. Cells are counted from the first one kept. The value of each dimension follows.
const CELLS: usize = 0;
const BASE: usize = 1;
const END: usize = 2;
const SEEN: usize = 3;
const SEEN_LEN: usize = 4;
/// Also a result: the cell whose value was too wide.
const AT: usize = 5;
const DIMENSIONS: usize = 6;

/// With no more moves than this, trying them all beats a branch that is hard to predict.
const FEW_MOVES: u128 = 6;

const SEEN_VALUES: &str = "the Grundy values of a position's moves";

pub enum Filled {
    All,
    /// The value of this cell doesn't fit. Those before it are done.
    TooNarrow(u64),
}

pub struct Filler {
    facts: Arc<Facts>,
    lattice: Lattice,
    measure: Measure,
    /// The code for cells of this width.
    code: Option<(usize, Compiled)>,
    /// For each Grundy value, the last cell to have a move to it, counted from 1. Its length is
    /// one more than a power of two that is above every value so far.
    seen: Buffer<u64>,
    budget: Budget,
}

impl Filler {
    pub fn new(
        facts: &Arc<Facts>,
        lattice: &Lattice,
        measure: Measure,
        budget: &Budget,
    ) -> caniwin_core::runtime::Result<Self> {
        let seen = Buffer::zeroed(129, budget, SEEN_VALUES)?;
        Ok(Self {
            facts: facts.clone(),
            lattice: lattice.clone(),
            measure,
            code: None,
            seen,
            budget: budget.clone(),
        })
    }

    /// Another of the same rules, for another thread.
    pub(super) fn twin(&self) -> caniwin_core::runtime::Result<Self> {
        Self::new(&self.facts, &self.lattice, self.measure, &self.budget)
    }

    /// Solves the cells numbered `range`, where `cells` starts with the one numbered `base`.
    pub fn fill(
        &mut self,
        cells: &mut Cells,
        base: u64,
        range: Range<u64>,
    ) -> Result<Filled, Stop> {
        assert!(
            base <= range.start
                && range.start < range.end
                && range.end - base <= cells.len() as u64
        );
        let mut rest = range;
        loop {
            // SAFETY: the cells are borrowed, and those before `rest` were filled by this code.
            let filled = unsafe { self.run(Table::of(cells, base), rest.clone()) }?;
            let Filled::TooNarrow(cell) = filled else { return Ok(filled) };
            if !self.make_room(cells)? {
                return Ok(filled);
            }
            rest.start = cell;
        }
    }

    /// After a value that was too large: allows for larger ones, unless the cells must widen first.
    pub(super) fn make_room(&mut self, cells: &Cells) -> caniwin_core::runtime::Result<bool> {
        let limit = self.seen.len() as u64 - 1;
        let has_room = self.measure == Measure::Grundy && cells.holds(limit as i64);
        if has_room {
            self.seen = Buffer::zeroed(2 * limit + 1, &self.budget, SEEN_VALUES)?;
        }
        Ok(has_room)
    }

    /// Allows for all the values that `other` does.
    pub(super) fn keep_up_with(&mut self, other: &Self) -> caniwin_core::runtime::Result<()> {
        if self.seen.len() < other.seen.len() {
            self.seen = Buffer::zeroed(other.seen.len() as u64, &self.budget, SEEN_VALUES)?;
        }
        Ok(())
    }

    /// # Safety
    ///
    /// `table` must hold `range`. No other thread may use those cells, or write any that their moves
    /// reach. Those must have been filled by code that allowed for no larger values than this does.
    pub(super) unsafe fn run(&mut self, table: Table, range: Range<u64>) -> Result<Filled, Stop> {
        let Table { address, width, base } = table;
        let (lattice, measure) = (&self.lattice, self.measure);
        if self.code.as_ref().is_none_or(|code| code.0 != width) {
            let code = Compiled::new(&self.facts, &self.budget, |emitter| {
                emitter.sweep(lattice, measure, width, &self.budget)
            });
            self.code = code.map(|code| (width, code));
        }
        let (_, code) = self.code.as_mut().ok_or(Stop::Unfit)?;
        let (seen, seen_len) =
            (self.seen.as_mut_ptr().expose_provenance() as i64, self.seen.len() as i64 - 1);
        let [start, end] = [range.start, range.end].map(|cell| (cell - base) as i64);
        let mut arguments: SmallVec<[i64; 12]> =
            smallvec![address as i64, base as i64, end, seen, seen_len, start];
        arguments.extend(
            lattice.dimensions.iter().map(|it| it.value_at(range.start / it.stride % it.size)),
        );
        // SAFETY: the code writes the cells of `range`, and checks that each cell it reads is an
        // earlier one. The caller vouches that their values, and so any xor of them, index `seen`.
        match unsafe { code.call(&mut arguments) }? {
            Exit::Done => Ok(Filled::All),
            Exit::TooWide => Ok(Filled::TooNarrow(base + arguments[AT] as u64)),
            _ => Err(Stop::Unfit),
        }
    }
}

/// Cells as compiled code sees them.
#[derive(Clone, Copy)]
pub(super) struct Table {
    address: usize,
    width: usize,
    /// The number of the first.
    base: u64,
}

impl Table {
    pub fn of(cells: &mut Cells, base: u64) -> Self {
        Self {
            address: cells.bytes_mut().as_mut_ptr().expose_provenance(),
            width: cells.width(),
            base,
        }
    }
}

/// The cell being solved.
#[derive(Clone, Copy)]
struct Cell<'l> {
    lattice: &'l Lattice,
    first: Value,
    at: Value,
    ty: ir::Type,
}

impl Emitter<'_, '_> {
    fn sweep(&mut self, lattice: &Lattice, measure: Measure, width: usize, budget: &Budget) {
        let (first, start, end) = (self.argument(CELLS), self.argument(AT), self.argument(END));
        let at = self.variable(start);
        let mut loops = Vec::new();
        for index in 0..lattice.dimensions.len() {
            let value = self.argument(DIMENSIONS + index);
            loops.push((self.variable(value), self.block()));
        }
        self.fields = vec![smallvec![]; self.facts.fields.len()];
        for (&(value, head), dimension) in loops.iter().zip(&lattice.dimensions) {
            self.enter(head);
            self.place(dimension, value);
        }
        let (Some((inner, _)), Some(row)) = (loops.pop(), lattice.dimensions.last()) else {
            return;
        };
        let (round, next_row) = (self.block(), self.block());
        let ty = ir::Type::int_with_byte_size(width as u16).unwrap_or(types::I64);
        let passed = self.sub(inner, row.value_at(row.size));
        let left = self.mul(passed, -row.step);
        let row_end = self.add(at, left);
        let stop = self.min(row_end, end);
        // Idle cells are filled byte by byte, which the remoteness of a misère ending doesn't allow.
        if measure != Measure::Remoteness
            && row.size >= SHORTEST_ROW_TO_SKIP_IN.under(budget)
            && let Some(guards) = self.facts.rising_guards(row)
        {
            let idle = self.idle_cells(&guards, row, inner, at, stop);
            let stuck = if measure == Measure::Grundy { self.word(0) } else { self.stuck() };
            let (from, passed) = (self.word(at), self.mul(idle, row.step));
            let address = self.cell_address(Cell { lattice, first, at: from, ty }, from);
            // Only outcomes can be other than 0 here, and their cells are bytes.
            let bytes = self.mul(idle, width as i64);
            self.call(runtime::fill, address, bytes, stuck);
            self.increase(at, idle);
            self.increase(inner, passed);
            self.jump_when(at, Equal, stop, next_row);
        }

        self.enter(round);
        self.place(row, inner);
        self.clear_arenas();
        let cell = Cell { lattice, first, at: self.word(at), ty };
        let value = match measure {
            Measure::Grundy => self.first_gap(cell),
            Measure::Outcome | Measure::Score => self.best(cell, measure),
            Measure::Remoteness => self.remoteness(cell),
        };
        let narrow = if width == 8 { value } else { self.builder.ins().ireduce(ty, value) };
        if matches!(measure, Measure::Score | Measure::Remoteness) && width < 8 {
            let kept = self.builder.ins().sextend(types::I64, narrow);
            self.too_wide_unless(kept, Equal, value, cell);
        }
        let address = self.cell_address(cell, cell.at);
        self.builder.ins().store(MemFlagsData::trusted(), narrow, address, 0);
        self.increase(inner, row.step);
        self.increase(at, 1);
        self.jump_when(at, NotEqual, stop, round);

        self.enter(next_row);
        self.exit_when(at, Equal, end, Exit::Done);
        let mut finished = (inner, row.origin);
        for (&(value, head), dimension) in loops.iter().zip(&lattice.dimensions).rev() {
            self.set(finished.0, finished.1);
            self.increase(value, dimension.step);
            self.jump_when(value, NotEqual, dimension.value_at(dimension.size), head);
            finished = (value, dimension.origin);
        }
    }

    fn place(&mut self, dimension: &Dimension, value: impl Operand) {
        match dimension.field {
            Some(field) => self.fields[field] = smallvec![self.word(value)],
            None => self.turn = self.word(value),
        }
    }

    /// How many cells from `at` on, where the row has the value `first`, fail every guard.
    fn idle_cells(
        &mut self,
        guards: &[&Expr],
        row: &Dimension,
        first: Variable,
        at: Variable,
        stop: Value,
    ) -> Value {
        let count = self.sub(stop, at);
        let (idle, busy) = (self.variable(0), self.variable(count));
        let [halve, passes, found] = [(); 3].map(|()| self.block());
        self.enter(halve);
        self.jump_when(idle, Equal, busy, found);
        let both = self.add(idle, busy);
        let middle = self.shr(both, 1);
        let passed = self.mul(middle, row.step);
        let value = self.add(first, passed);
        self.place(row, value);
        self.clear_arenas();
        guards.iter().for_each(|guard| self.test(guard, true, passes));
        let next = self.add(middle, 1);
        self.set(idle, next);
        self.jump(halve, passes);
        self.set(busy, middle);
        self.jump(halve, found);
        self.word(idle)
    }

    fn too_wide_unless(&mut self, a: Value, relation: ir::condcodes::IntCC, b: Value, cell: Cell) {
        let (fits, wide, exit) = (self.block(), self.block(), self.exit(Exit::TooWide));
        self.builder.set_cold_block(wide);
        self.jump_when(a, relation, b, fits);
        self.enter(wide);
        self.give_back(AT, cell.at);
        self.jump(exit, fits);
    }

    fn cell_address(&mut self, cell: Cell, index: Value) -> Value {
        let offset = self.mul(index, i64::from(cell.ty.bytes()));
        self.add(cell.first, offset)
    }

    /// The value of the cell that a move leads to.
    fn value_after(&mut self, cell: Cell, after: &[After]) -> Value {
        let mut index = cell.at;
        for dimension in &cell.lattice.dimensions {
            let (old, new) = match dimension.field {
                Some(field) if self.facts.changes[self.rule][field].count() == 1 => {
                    (self.word(0), self.word(self.facts.changes[self.rule][field].low))
                }
                Some(field) if let After::Whole(new) = &after[field] => {
                    (self.fields[field][0], new[0])
                }
                Some(_) => continue,
                None => (self.turn, self.next_turn()),
            };
            // Split so that the part that a move's loops don't change can be hoisted out of them.
            let [old, new] =
                [old, new].map(|value| self.mul(value, dimension.step * dimension.stride as i64));
            let rest = self.sub(index, old);
            index = self.add(rest, new);
        }
        self.exit_when(index, UnsignedGreaterThanOrEqual, cell.at, Exit::Outside);
        let address = self.cell_address(cell, index);
        let value = self.builder.ins().load(cell.ty, MemFlagsData::trusted(), address, 0);
        if cell.ty == types::I64 { value } else { self.builder.ins().sextend(types::I64, value) }
    }

    fn order(&self) -> Order {
        if self.facts.allows_any_order() { Order::Any } else { Order::Written }
    }

    /// An outcome or a score.
    fn best(&mut self, cell: Cell, measure: Measure) -> Value {
        let (solved, order) = (self.block(), self.order());
        let stops_at_win = measure == Measure::Outcome
            && (order == Order::Written || self.facts.most_moves > FEW_MOVES);
        let gains = self
            .program()
            .moves
            .iter()
            .filter_map(|rule| rule.score.as_ref())
            .map(|it| self.facts.range(it));
        let largest_gain = gains.map(|it| it.high.max(!it.low)).max().unwrap_or(0);
        let modest = cell.ty != types::I64 && largest_gain < 1 << 62;
        // Stands for no move so far. A short constant makes for shorter code.
        let none =
            if cell.ty.bytes() < 4 && largest_gain < 1 << 30 { i32::MIN.into() } else { i64::MIN };
        let best = self.variable(none);
        let (won, can_draw) =
            (self.block(), self.program().endings.iter().any(|it| it.result as i64 == 0));
        self.endings(false, solved, |it, result| it.set(best, result));
        self.moves(order, &mut |it, made| {
            let worth = match made {
                Made::To(after, gain) => {
                    let value = it.value_after(cell, &after);
                    if stops_at_win {
                        it.jump_when(value, SignedLessThan, 0, won);
                    }
                    match () {
                        () if stops_at_win && !can_draw => return it.set(best, -1),
                        () if modest => it.sub(gain, value),
                        () => it.checked(Arith::Sub, gain, value),
                    }
                }
                Made::Ends(result) => {
                    it.jump_when(result, Equal, 1, won);
                    result
                }
                Made::Into(_) => unreachable!("moves with parts are measured by Grundy values"),
            };
            if !modest {
                it.exit_when(worth, Equal, none, Exit::Fault);
            }
            let better = it.max(best, worth);
            it.set(best, better);
        });
        self.jump_when(best, NotEqual, none, solved);
        let stuck = self.stuck();
        self.set(best, stuck);
        self.jump(solved, won);
        self.set(best, 1);
        self.enter(solved);
        self.word(best)
    }

    /// Read as unsigned, the codes that a mover likes to leave are the large ones: quick losses, and
    /// failing those, slow wins. A draw is given a place between the two.
    fn remoteness(&mut self, cell: Cell) -> Value {
        const DRAW: i64 = i64::MAX;
        const NO_MOVE: i64 = 0;
        let (value, left) = (self.variable(0), self.variable(NO_MOVE));
        let (solved, can_move) = (self.block(), self.block());
        self.endings(false, solved, |emitter, result| emitter.set(value, result));
        self.moves(self.order(), &mut |emitter, made| {
            let code = match made {
                Made::To(after, _) => emitter.value_after(cell, &after),
                Made::Ends(result) => emitter.sub(0, result),
                Made::Into(_) => unreachable!("a sum is searched as one position"),
            };
            let (ranked, so_far) = (emitter.select(code, code, DRAW), emitter.word(left));
            let better = emitter.builder.ins().umax(so_far, ranked);
            emitter.set(left, better);
        });
        self.jump_when(left, NotEqual, NO_MOVE, can_move);
        let stuck = self.stuck();
        self.set(value, stuck);
        self.jump(solved, can_move);
        let (win, loss) = (self.sub(1, left), self.sub(-1, left));
        let (leaves_loss, leaves_draw) =
            (self.compare(left, SignedLessThan, 0), self.compare(left, Equal, DRAW));
        let decided = self.select(leaves_loss, win, loss);
        let code = self.select(leaves_draw, 0, decided);
        self.set(value, code);
        self.enter(solved);
        self.word(value)
    }

    /// A Grundy value.
    fn first_gap(&mut self, cell: Cell) -> Value {
        let in_register = self.facts.most_moves < 64;
        let (bits, seen, base) = (self.variable(0), self.argument(SEEN), self.argument(BASE));
        let number = self.add(base, cell.at);
        let stamp = self.add(number, 1);
        self.moves(self.order(), &mut |it, made| {
            let value = match made {
                Made::To(after, _) => it.value_after(cell, &after),
                Made::Into(parts) => {
                    let all = it.variable(0);
                    it.each_part(&parts, &mut |it, fields, _| {
                        let value = it.value_after(
                            cell,
                            &fields.into_iter().map(After::Whole).collect::<Vec<_>>(),
                        );
                        let joined = it.xor(all, value);
                        it.set(all, joined);
                    });
                    it.word(all)
                }
                Made::Ends(_) => unreachable!("games with Grundy values have no endings"),
            };
            if in_register {
                let bit = it.shl(1, value);
                let joined = it.or(bits, bit);
                it.set(bits, joined);
            } else {
                let address = it.address(seen, value, 1);
                it.store(address, 0, stamp);
            }
        });
        if in_register {
            let missing = self.xor(bits, -1);
            return self.builder.ins().ctz(missing);
        }
        let (gap, head) = (self.variable(-1), self.block());
        self.enter(head);
        self.increase(gap, 1);
        let address = self.address(seen, gap, 1);
        let last = self.load(address, 0);
        self.jump_when(last, Equal, stamp, head);
        let (gap, limit) = (self.word(gap), self.argument(SEEN_LEN));
        self.too_wide_unless(gap, UnsignedLessThan, limit, cell);
        gap
    }
}
