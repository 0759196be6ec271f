//! Code that reads and writes packed keys, as [`Layout`] does in Rust.

use cranelift_codegen::ir::Value;
use cranelift_codegen::ir::condcodes::IntCC::*;
use smallvec::smallvec;

use super::Exit;
use super::boards::Write;
use super::clamp::Clamp;
use super::emitter::{Emitter, Operand};
use super::layout::{Items, Layout, Piece, Place, mask};
use super::loops::{Order, Visit};
use super::moves::After;
use super::words::Words;
use caniwin_lang::{Expr, Op, Type};

/// A position's entry, in memory and as loaded once.
pub(super) struct Source {
    address: Value,
    /// The bits of each short list.
    short: Vec<Option<Value>>,
}

impl<'a, 'b> Emitter<'a, 'b> {
    fn read_piece(&mut self, entry: Value, piece: Piece) -> Value {
        if piece.bits == 0 {
            return self.word(piece.origin);
        }
        let word = self.load(entry, piece.word);
        self.extract(word, i64::from(piece.shift), piece.bits, piece.origin)
    }

    fn extract(&mut self, word: Value, shift: impl Operand, bits: u32, origin: i64) -> Value {
        let shifted = self.shr(word, shift);
        let offset = self.and(shifted, mask(bits) as i64);
        self.add(offset, origin)
    }

    /// The address of the word that holds an item of a long list, and its shift there.
    fn locate(&mut self, entry: Value, first: usize, items: Items, index: Value) -> (Value, Value) {
        let word = self.divide_by_constant(index, items.per_word() as u64);
        let before = self.mul(word, items.per_word() as i64);
        let (place, word) = (self.sub(index, before), self.add(word, first as i64));
        (self.address(entry, word, 1), self.mul(place, i64::from(items.bits)))
    }

    /// How far an item of a short list is shifted, which is the size of the items after it.
    fn shift_in_short(&mut self, items: Items, len: Value, index: Value) -> Value {
        let from_here = self.sub(len, index);
        let after = self.sub(from_here, 1);
        self.mul(after, i64::from(items.bits))
    }

    /// Sets the fields and the turn from an entry.
    pub fn unpack(&mut self, layout: &Layout, address: Value) -> Source {
        self.turn = self.read_piece(address, layout.turn);
        let mut short = vec![None; layout.fields.len()];
        for (field, (&place, bits)) in layout.fields.iter().zip(&mut short).enumerate() {
            let value = match place {
                Place::Number(piece) => smallvec![self.read_piece(address, piece)],
                Place::Set(halves) => (halves.into_iter())
                    .map(|(lowest, piece)| {
                        let members = self.read_piece(address, piece);
                        self.shl(members, i64::from(lowest))
                    })
                    .collect(),
                Place::Short(items, piece) => {
                    let all = *bits.insert(self.read_piece(address, piece));
                    self.unpack_list(field, address, items, |it, len, index| {
                        (all, it.shift_in_short(items, len, index))
                    })
                }
                Place::Long(items, first) => {
                    self.unpack_list(field, address, items, |it, _, index| {
                        let (word, shift) = it.locate(address, first, items, index);
                        (it.load(word, 0), shift)
                    })
                }
            };
            self.fields.push(value);
        }
        Source { address, short }
    }

    /// `find` gives the word and the shift of an item, from the length and its index.
    fn unpack_list(
        &mut self,
        field: usize,
        entry: Value,
        items: Items,
        find: impl Fn(&mut Self, Value, Value) -> (Value, Value),
    ) -> Words {
        let len = self.read_piece(entry, items.len);
        let alphabet = items.alphabet(self.program().field(field));
        let codes = alphabet.map(|alphabet| self.keep(alphabet.codes().to_vec()));
        let list = self.build(|it, push| {
            it.each_index(len, items.lengths.high, &mut |it, index| {
                let (word, shift) = find(it, len, index);
                let item = it.extract(word, shift, items.bits, items.origin);
                let item = codes.map_or(smallvec![item], |codes| it.item(codes, item, &Type::Int));
                push(it, item);
            });
        });
        self.unflattened(field, smallvec![list[0], len])
    }

    /// The bits that stand for `item`, which `field` must allow.
    fn bits_of(&mut self, field: usize, items: Items, item: Value) -> Value {
        let Some(alphabet) = items.alphabet(self.program().field(field)) else {
            return self.sub(item, items.origin);
        };
        let place_of = |code| alphabet.place_of(code).unwrap_or(0) as i64;
        if let Some(code) = self.known(item) {
            return self.word(place_of(code));
        }
        let span = alphabet.span();
        let (places, offset) =
            (self.keep((span.low..=span.high).map(place_of).collect()), self.sub(item, span.low));
        self.item(places, offset, &Type::Int)[0]
    }

    /// Writes the key and the carried field of the position after a move.
    pub fn pack(&mut self, layout: &Layout, source: &Source, after: &[After], out: Value) {
        let mut pieces = vec![(layout.turn, self.next_turn())];
        let mut filled = vec![false; layout.format.entry_words];
        for (field, (&place, after)) in layout.fields.iter().zip(after).enumerate() {
            let value = if let After::Whole(words) = after {
                words.clone()
            } else {
                self.fields[field].clone()
            };
            match place {
                Place::Number(piece) => pieces.push((piece, value[0])),
                Place::Set(halves) => {
                    pieces.extend(
                        halves.into_iter().zip(value).map(|((lowest, piece), word)| {
                            (piece, self.shr(word, i64::from(lowest)))
                        }),
                    );
                }
                Place::Short(items, piece) => {
                    let old = source.short[field].unwrap_or(value[0]);
                    let (all, len) = self.pack_short(field, items, old, after);
                    pieces.extend([(piece, all), (items.len, len)]);
                }
                Place::Long(items, first) => {
                    pieces.push((
                        items.len,
                        self.pack_long(field, (items, first), source.address, after, out),
                    ));
                    filled[first..first + items.words()].fill(true);
                }
            }
        }
        let words = pieces.iter().map(|it| it.0.word + 1).fold(layout.format.key_words, usize::max);
        for index in (0..words).filter(|&index| !filled[index]) {
            let mut word = self.word(0);
            for &(piece, value) in pieces.iter().filter(|it| it.0.word == index && it.0.bits > 0) {
                let offset = self.sub(value, piece.origin);
                let shifted = self.shl(offset, i64::from(piece.shift));
                word = self.or(word, shifted);
            }
            self.store(out, index, word);
        }
    }

    fn each_new_item(
        &mut self,
        field: usize,
        after: &After,
        most: i64,
        visit: &mut Visit<'_, 'a, 'b>,
    ) {
        match after {
            After::Whole(rows) if let Some(shape) = self.shape_of_field(field) => {
                self.each_item(rows, &Type::ints(), shape.height, &mut |emitter, row| {
                    emitter.each_item(&row, &Type::Int, shape.width, visit)
                })
            }
            After::Whole(list) => self.each_item(list, &Type::Int, most, visit),
            After::Unevaluated(expr) => self.each(expr, Order::Written, visit),
            After::Same | After::Cells(_) => {}
        }
    }

    fn check_len(&mut self, items: Items, len: impl Operand) -> Value {
        let beyond = self.sub(len, items.lengths.low);
        self.exit_when(
            beyond,
            UnsignedGreaterThan,
            items.lengths.high - items.lengths.low,
            Exit::Outside,
        );
        self.word(len)
    }

    /// `word` with `write` made to the item at `shift`.
    fn patch(
        &mut self,
        field: usize,
        items: Items,
        word: Value,
        shift: Value,
        write: Write,
    ) -> Value {
        let first = self.flat_field(field)[0];
        let old = self.item(first, write.index, &Type::Int)[0];
        let [old, new] = [old, write.value].map(|item| self.bits_of(field, items, item));
        let change = self.sub(new, old);
        let shifted = self.shl(change, shift);
        self.add(word, shifted)
    }

    /// Gives the bits and the length.
    fn pack_short(
        &mut self,
        field: usize,
        items: Items,
        old: Value,
        after: &After,
    ) -> (Value, Value) {
        let old_len = self.flat_field(field)[1];
        let pieces = match after {
            After::Same => return (old, old_len),
            After::Cells(cells) => {
                let patched = cells.iter().fold(old, |word, &cell| {
                    let shift = self.shift_in_short(items, old_len, cell.index);
                    self.patch(field, items, word, shift, cell)
                });
                return (patched, old_len);
            }
            After::Unevaluated(expr) => joined(expr).into_iter().map(After::Unevaluated).collect(),
            After::Whole(_) => vec![after.clone()],
        };
        let (all, len) = (self.variable(0), self.variable(0));
        let append = |it: &mut Self, bits: Value, count: Value| {
            let size = it.mul(count, i64::from(items.bits));
            let moved = it.shl(all, size);
            let joined = it.or(moved, bits);
            it.set(all, joined);
            it.increase(len, count);
        };
        // A stretch of the old list is copied in one step.
        let stretch = |it: &mut Self, [from, to]: [Value; 2]| {
            let (count, later) = (it.sub(to, from), it.sub(old_len, to));
            let [size, shift] = [count, later].map(|count| it.mul(count, i64::from(items.bits)));
            let (shifted, limit) = (it.shr(old, shift), it.shl(1, size));
            let kept = it.sub(limit, 1);
            (it.and(shifted, kept), count)
        };
        let copy = |it: &mut Self, ends| {
            let (bits, count) = stretch(it, ends);
            append(it, bits, count);
        };
        for piece in &pieces {
            match piece {
                After::Unevaluated(expr)
                    if expr.op == Op::Slice && expr.args[0].op == Op::Field(field) =>
                {
                    let ends = self.slice_ends(expr, old_len);
                    copy(self, ends);
                }
                After::Unevaluated(expr)
                    if expr.op == Op::Without && expr.args[0].op == Op::Field(field) =>
                {
                    let index = self.index(&expr.args[1], old_len);
                    let (first, next) = (self.word(0), self.add(index, 1));
                    copy(self, [first, index]);
                    copy(self, [next, old_len]);
                }
                After::Unevaluated(expr)
                    if let Some(clamp) = Clamp::of(expr, field, items, self.facts) =>
                {
                    let ends = match clamp.source.op {
                        Op::Slice => self.slice_ends(clamp.source, old_len),
                        _ => [self.word(0), old_len],
                    };
                    let (bits, count) = stretch(self, ends);
                    let clamped = self.clamp_all(&clamp, items, bits, count);
                    append(self, clamped, count);
                }
                _ => self.each_new_item(field, piece, items.lengths.high, &mut |it, item| {
                    let (offset, one) = (it.bits_of(field, items, item[0]), it.word(1));
                    append(it, offset, one);
                }),
            }
        }
        (self.word(all), self.check_len(items, len))
    }

    /// Writes the words, and gives the length.
    fn pack_long(
        &mut self,
        field: usize,
        (items, first): (Items, usize),
        source: Value,
        after: &After,
        out: Value,
    ) -> Value {
        let is_new = matches!(after, After::Whole(_) | After::Unevaluated(_));
        for index in first..first + items.words() {
            let word = if is_new { self.word(0) } else { self.load(source, index) };
            self.store(out, index, word);
        }
        if let After::Cells(cells) = after {
            for &cell in cells {
                let (address, shift) = self.locate(out, first, items, cell.index);
                let word = self.load(address, 0);
                let patched = self.patch(field, items, word, shift, cell);
                self.store(address, 0, patched);
            }
        }
        if !is_new {
            return self.flat_field(field)[1];
        }
        let len = self.variable(0);
        self.each_new_item(field, after, items.lengths.high, &mut |it, item| {
            it.exit_when(len, Equal, items.lengths.high, Exit::Outside);
            let index = it.word(len);
            let (address, shift) = it.locate(out, first, items, index);
            let (word, offset) = (it.load(address, 0), it.bits_of(field, items, item[0]));
            let shifted = it.shl(offset, shift);
            let joined = it.or(word, shifted);
            it.store(address, 0, joined);
            it.increase(len, 1);
        });
        self.check_len(items, len)
    }
}

/// The lists that `expr` joins with `+`.
fn joined(expr: &Expr) -> Vec<&Expr> {
    if expr.op == Op::Concat { expr.args.iter().flat_map(joined).collect() } else { vec![expr] }
}
