//! Boards and grids. Like any list of lists, each is a table with the address and length of each row.
//!
//! A field's cells also lie side by side, row after row, so that they can be packed as one list.

use cranelift_codegen::ir::condcodes::IntCC::*;
use cranelift_codegen::ir::{Block, Value};
use smallvec::smallvec;

use super::emitter::Emitter;
use super::layout::Shape;
use super::loops::Visit;
use super::words::Words;
use super::{Exit, runtime};
use caniwin_lang::builtins::boards::Steps;
use caniwin_lang::{Expr, Op, Type};

/// A row that a move replaces is written cell by cell, if it is no wider than this.
const WIDEST_ROW_WRITTEN: i64 = 32;

/// A new value for the item at some index of a list, or for a cell counted row by row.
#[derive(Clone, Copy)]
pub(super) struct Write {
    pub index: Value,
    pub value: Value,
}

impl<'a, 'b> Emitter<'a, 'b> {
    pub fn shape_of_field(&self, field: usize) -> Option<Shape> {
        Shape::of(&self.program().field(field).ty, self.facts.fields[field])
    }

    /// The items of a list field, or all the cells of a grid, before the move.
    pub fn flat_field(&mut self, field: usize) -> Words {
        match self.shape_of_field(field) {
            Some(shape) => smallvec![self.load(self.fields[field][0], 0), self.word(shape.area())],
            None => self.fields[field].clone(),
        }
    }

    /// The value of a field whose items or cells are in `flat`.
    pub fn unflattened(&mut self, field: usize, flat: Words) -> Words {
        let Some(Shape { height, width }) = self.shape_of_field(field) else { return flat };
        let count = self.word(height);
        let rows = self.build(|emitter, push| {
            emitter.each_index(count, height, &mut |emitter, row| {
                let words =
                    smallvec![emitter.address(flat[0], row, width as usize), emitter.word(width)];
                push(emitter, words);
            });
        });
        smallvec![rows[0], count]
    }

    /// Gives way unless `value`, which is for `field`, has that field's shape.
    pub fn require_shape(&mut self, field: usize, value: &[Value]) {
        let Some(shape) = self.shape_of_field(field) else { return };
        self.exit_when(value[1], NotEqual, shape.height, Exit::NoRoom);
        self.each_item(value, &Type::ints(), shape.height, &mut |emitter, row| {
            emitter.exit_when(row[1], NotEqual, shape.width, Exit::NoRoom);
        });
    }

    /// The index among the items or cells of `field` of the first that `cells` lead to.
    pub fn flat_index(&mut self, field: usize, cells: &[Expr]) -> Value {
        let first = self.index(&cells[0], self.fields[field][1]);
        let Some(shape) = self.shape_of_field(field) else { return first };
        let (row_start, width) = (self.mul(first, shape.width), self.word(shape.width));
        match cells.get(1).map(|column| self.index(column, width)) {
            Some(column) => self.add(row_start, column),
            None => row_start,
        }
    }

    /// The writes that put an item or a row into `field` at `index`.
    pub fn writes(&mut self, field: usize, index: Value, value: &[Value]) -> Vec<Write> {
        let (&[first, len], Some(Shape { width, .. })) = (value, self.shape_of_field(field)) else {
            return vec![Write { index, value: value[0] }];
        };
        if width > WIDEST_ROW_WRITTEN {
            self.give_way(&Type::Int);
            return Vec::new();
        }
        self.exit_when(len, NotEqual, width, Exit::NoRoom);
        let write = |column| Write {
            index: self.add(index, column),
            value: self.load(first, column as usize),
        };
        (0..width).map(write).collect()
    }

    /// Jumps to `outside` unless `board` has a cell in that row and column.
    fn jump_unless_inside(&mut self, board: &[Value], [row, column]: [Value; 2], outside: Block) {
        self.jump_when(row, UnsignedGreaterThanOrEqual, board[1], outside);
        let width = self.item(board[0], row, &Type::ints())[1];
        self.jump_when(column, UnsignedGreaterThanOrEqual, width, outside);
    }

    fn board_and_cell(&mut self, call: &Expr) -> (Words, [Value; 2]) {
        (self.value(&call.args[0]), [self.int(&call.args[1]), self.int(&call.args[2])])
    }

    pub fn inside(&mut self, call: &Expr) -> Value {
        let (board, cell) = self.board_and_cell(call);
        let holds = |emitter: &mut Self, outside| {
            emitter.jump_unless_inside(&board, cell, outside);
            emitter.word(1)
        };
        self.either(holds, |emitter| emitter.word(0))
    }

    /// Of a board whose rows are known to be of one length.
    pub fn board_width(&mut self, board: &Expr) -> Value {
        let board = self.value(board);
        let of_first_row = |emitter: &mut Self, no_rows| {
            emitter.jump_when(board[1], Equal, 0, no_rows);
            emitter.load(board[0], 1)
        };
        self.either(of_first_row, |emitter| emitter.word(0))
    }

    /// The shape of the board in a call of `reachable`, if [`runtime::flood`] can answer that call.
    pub fn floodable(&self, call: &Expr) -> Option<Shape> {
        let Op::Field(field) = call.args[0].op else { return None };
        let fits = |shape: &Shape| shape.height * (shape.width + 1) <= 128;
        self.shape_of_field(field).filter(fits).filter(|_| {
            matches!(&call.args[..], [_, start, within]
                if start.ty == Type::pair() && *within.item_type() == Type::pair())
        })
    }

    pub fn flood(&mut self, shape: Shape, call: &Expr) -> Words {
        let (start, within) = (self.value(&call.args[1]), self.collect(&call.args[2]));
        let (height, width) = (self.word(shape.height), self.word(shape.width));
        let arguments = [height, width, start[0], start[1], within[0], within[1]];
        let address = self.allocate(arguments.len() as i64);
        arguments
            .into_iter()
            .enumerate()
            .for_each(|(index, word)| self.store(address, index, word));
        let written = self.fill_arena(address, |emitter, room| {
            let written = emitter.call(runtime::flood, address, room, 0);
            emitter.fault_if_helper_failed();
            written
        });
        smallvec![address, self.shr(written, 1)]
    }

    pub fn each_cell(&mut self, board: &Expr, visit: &mut Visit<'_, 'a, 'b>) {
        let (rows, extent) = (self.value(board), self.facts.extent(board));
        self.each_index(rows[1], extent.len.high, &mut |emitter, row| {
            let width = emitter.item(rows[0], row, &Type::ints())[1];
            emitter.each_index(width, extent.inner.high, &mut |emitter, column| {
                visit(emitter, smallvec![row, column])
            });
        });
    }

    pub fn each_cell_around(&mut self, call: &Expr, steps: Steps, visit: &mut Visit<'_, 'a, 'b>) {
        let (board, centre) = self.board_and_cell(call);
        let fault = self.exit(Exit::Fault);
        self.jump_unless_inside(&board, centre, fault);
        let list = [self.keep(steps.concat()), steps.len() as i64].map(|word| self.word(word));
        self.each_item(&list, &Type::pair(), steps.len() as i64, &mut |emitter, step| {
            let (cell, next) =
                ([0, 1].map(|half| emitter.add(centre[half], step[half])), emitter.block());
            emitter.jump_unless_inside(&board, cell, next);
            visit(emitter, cell.into());
            emitter.enter(next);
        });
    }
}
