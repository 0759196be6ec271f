//! Moves and endings.

use cranelift_codegen::ir::condcodes::IntCC::*;
use cranelift_codegen::ir::{Block, Value};

use super::Exit;
use super::boards::Write;
use super::emitter::Emitter;
use super::layout::Shape;
use super::legality::Illegal;
use super::loops::Order;
use super::words::{Words, members};
use caniwin_core::values::Outcome;
use caniwin_ir::Trend;
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::{Assignment, Builtin, Clause, Effect, Expr, MoveRule, Op, Program, Type, Who};

/// A field after a move.
#[derive(Clone)]
pub(super) enum After<'a> {
    Same,
    Whole(Words),
    /// The old list or grid, with these changes.
    Cells(Vec<Write>),
    /// A list that can't fail and that nothing has needed yet.
    Unevaluated(&'a Expr),
}

/// The parts that a move leaves, each as the words of all its fields.
pub(super) enum Parts<'a> {
    Few(Vec<Words>),
    Stored(Words, &'a Expr),
}

/// A legal move.
pub(super) enum Made<'a> {
    /// The fields and the score. No ending holds there.
    To(Vec<After<'a>>, Value),
    Into(Parts<'a>),
    /// The game is over, with this result for the mover.
    Ends(Value),
}

type VisitMove<'v, 'a, 'b> = dyn FnMut(&mut Emitter<'a, 'b>, Made<'a>) + 'v;

/// Where to go when a move turns out not to be legal.
#[derive(Clone, Copy)]
struct Escape {
    next: Block,
    /// The variable of the innermost loop and its end, if it rises and may be cut short.
    rising: Option<(usize, Block)>,
}

impl<'a, 'b> Emitter<'a, 'b> {
    pub fn program(&self) -> &'a Program {
        &self.facts.instance.program
    }

    /// If an ending holds, hands `visit` the result for the player to move and jumps to `ended`.
    pub fn endings(
        &mut self,
        after_move: bool,
        ended: Block,
        visit: impl FnOnce(&mut Self, Value),
    ) {
        let program = self.program();
        let (of_mover, others): (Vec<_>, Vec<_>) =
            program.endings.iter().partition(|it| it.who == Who::Mover);
        let endings: Vec<_> = of_mover.into_iter().filter(|_| after_move).chain(others).collect();
        if endings.is_empty() {
            return;
        }
        let (result, holds, open) = (self.variable(0), self.block(), self.block());
        for ending in endings {
            let next = self.block();
            self.test(&ending.condition, false, next);
            let [first, second] = [0, 1].map(|turn| program.result_of(ending, turn) as i64);
            let value = if first == second {
                self.word(first)
            } else {
                self.select(self.turn, second, first)
            };
            self.set(result, value);
            self.jump(holds, next);
        }
        self.jump(open, holds);
        let result = self.word(result);
        visit(self, result);
        self.jump(ended, open);
    }

    /// The value of a position with no move.
    pub fn stuck(&mut self) -> Value {
        let program = self.program();
        match &program.payoff {
            Some(payoff) => {
                let payoff = self.int(payoff);
                let for_second = |it: &mut Self, first| {
                    it.jump_when(it.turn, Equal, 0, first);
                    let zero = it.word(0);
                    it.checked(Arith::Sub, zero, payoff)
                };
                self.either(for_second, |_| payoff)
            }
            None if program.scores() => self.word(0),
            None => self.word(Outcome::win_if(program.misere) as i64),
        }
    }

    pub fn next_turn(&mut self) -> Value {
        self.xor(self.turn, i64::from(self.program().uses_turn))
    }

    pub fn moves(&mut self, order: Order, visit: &mut VisitMove<'_, 'a, 'b>) {
        for (index, rule) in self.program().moves.iter().enumerate() {
            self.rule = index;
            let escape = Escape { next: self.block(), rising: None };
            self.clauses(rule, &rule.clauses, escape, order, visit);
            self.enter(escape.next);
        }
    }

    fn clauses(
        &mut self,
        rule: &'a MoveRule,
        clauses: &[Clause],
        escape: Escape,
        order: Order,
        visit: &mut VisitMove<'_, 'a, 'b>,
    ) {
        match clauses.split_first() {
            None => match &rule.effect {
                Effect::Assign(_) => self.assign(rule, escape, visit),
                Effect::Into(parts) => self.split(parts, escape.next, visit),
            },
            Some((Clause::If(condition), rest)) => {
                for condition in condition.conjuncts() {
                    let target = self.escape_from(escape, condition, Trend::Falling);
                    self.test(condition, false, target);
                }
                self.clauses(rule, rest, escape, order, visit);
            }
            Some((Clause::Let(slot, value), rest)) => {
                let words = self.value(value);
                self.locals.insert(*slot, words);
                // Trends take every other local to stay the same from round to round.
                let rising =
                    escape.rising.filter(|&(variable, _)| !value.uses(&Op::Local(variable)));
                self.clauses(rule, rest, Escape { rising, ..escape }, order, visit);
            }
            Some((Clause::For(slots, source), rest)) => {
                let done = self.block();
                let rises = source.ty == Type::Set
                    || matches!(
                        source.op,
                        Op::Range | Op::Candidates | Op::Call(Builtin::Divisors)
                    );
                let rising = (rises && order != Order::Reversed && self.facts.is_safe_rule(rule))
                    .then_some((slots[0], done));
                self.each(source, order, &mut |it, item| {
                    let (next, mark) = (it.block(), it.mark());
                    it.bind(slots, item, source.item_type());
                    it.clauses(rule, rest, Escape { next, rising }, order, visit);
                    it.enter(next);
                    it.release(mark);
                });
                self.enter(done);
            }
        }
    }

    /// The end of the innermost loop if `expr` only goes the `wrong` way from here, else its next round.
    fn escape_from(&self, escape: Escape, expr: &Expr, wrong: Trend) -> Block {
        let hopeless = |&(slot, _): &(usize, Block)| {
            let variables =
                |op: &Op| if *op == Op::Local(slot) { Trend::Rising } else { Trend::Flat };
            [Trend::Flat, wrong].contains(&Trend::of(expr, self.facts, &variables))
        };
        escape.rising.filter(hopeless).map_or(escape.next, |it| it.1)
    }

    fn split(&mut self, expr: &'a Expr, illegal: Block, visit: &mut VisitMove<'_, 'a, 'b>) {
        let parts = match expr.op {
            Op::List if expr.args.len() <= 4 => {
                Parts::Few(expr.args.iter().map(|arg| self.value(arg)).collect())
            }
            _ => Parts::Stored(self.value(expr), expr),
        };
        let program = self.program();
        if program.fields().any(|field| field.ty == Type::rows()) {
            self.each_part(&parts, &mut |emitter, fields, _| {
                fields
                    .iter()
                    .enumerate()
                    .for_each(|(field, value)| emitter.require_shape(field, value));
            });
        }
        self.each_part(&parts, &mut |emitter, fields, _| {
            for (value, field) in fields.iter().zip(program.fields()) {
                emitter.require_allowed(
                    field.index,
                    value,
                    &field.ty,
                    expr,
                    Illegal::going_to(illegal),
                );
            }
        });
        visit(self, Made::Into(parts));
    }

    /// Visits the fields of each part, with a word that is 1 for the last part.
    pub fn each_part(
        &mut self,
        parts: &Parts,
        visit: &mut dyn FnMut(&mut Self, Vec<Words>, Value),
    ) {
        let types = self.program().fields().map(|field| &field.ty);
        match parts {
            Parts::Few(parts) => {
                for (index, part) in parts.iter().enumerate() {
                    let is_last = self.word(i64::from(index + 1 == parts.len()));
                    visit(self, members(part, types.clone()), is_last);
                }
            }
            Parts::Stored(list, expr) => {
                self.each_index(list[1], self.facts.extent(expr).len.high, &mut |it, index| {
                    let (part, count) =
                        (it.item(list[0], index, expr.item_type()), it.add(index, 1));
                    let is_last = it.compare(count, Equal, list[1]);
                    let is_last = it.widen(is_last);
                    visit(it, members(&part, types.clone()), is_last);
                })
            }
        }
    }

    fn ending_uses(&self, field: usize) -> bool {
        self.program().endings.iter().any(|it| it.condition.uses(&Op::Field(field)))
    }

    fn assign(&mut self, rule: &'a MoveRule, escape: Escape, visit: &mut VisitMove<'_, 'a, 'b>) {
        let (facts, mut after) = (self.facts, vec![After::Same; self.fields.len()]);
        let mut to_check = Vec::new();
        for Assignment { field, cells, value, .. } in rule.assignments() {
            let can_wait = facts.is_safe(value, false)
                && self.always_allows(*field, value)
                && !self.ending_uses(*field);
            if cells.is_empty() && value.ty == Type::ints() && can_wait {
                after[*field] = After::Unevaluated(value);
                continue;
            }
            let index = (!cells.is_empty()).then(|| self.flat_index(*field, cells));
            let words = self.value(value);
            match index {
                Some(index) => {
                    let writes = self.writes(*field, index, &words);
                    self.add_writes(&mut after[*field], writes);
                }
                None => after[*field] = After::Whole(words.clone()),
            }
            to_check.push((*field, words, value));
        }
        for (field, after) in after.iter().enumerate() {
            if let After::Whole(words) = after {
                self.require_shape(field, words);
            }
        }
        for (field, words, value) in to_check {
            let mut illegal = Illegal::going_to(escape.next);
            if value.ty == Type::Int {
                illegal.below = self.escape_from(escape, value, Trend::Falling);
                illegal.above = self.escape_from(escape, value, Trend::Rising);
            }
            self.require_allowed(field, &words, &value.ty, value, illegal);
        }
        let gain = match &rule.score {
            Some(score) => self.int(score),
            None => self.word(0),
        };

        let fields =
            (0..after.len()).map(|field| self.seen_by_endings(field, &after[field])).collect();
        let turn = self.next_turn();
        let before =
            (std::mem::replace(&mut self.fields, fields), std::mem::replace(&mut self.turn, turn));
        self.endings(true, escape.next, |it, result| {
            let for_mover = it.sub(0, result);
            visit(it, Made::Ends(for_mover));
        });
        (self.fields, self.turn) = before;
        visit(self, Made::To(after, gain));
    }

    /// Writing a cell twice is a fault.
    fn add_writes(&mut self, after: &mut After, writes: Vec<Write>) {
        let After::Cells(all) = after else {
            *after = After::Cells(writes);
            return;
        };
        for earlier in all.iter() {
            for write in &writes {
                self.exit_when(earlier.index, Equal, write.index, Exit::Fault);
            }
        }
        all.extend(writes);
    }

    fn seen_by_endings(&mut self, field: usize, after: &After) -> Words {
        match after {
            After::Whole(words) => words.clone(),
            After::Cells(writes) if self.ending_uses(field) => {
                let longest = self.facts.fields[field].len.high;
                let most = self.shape_of_field(field).map_or(longest, Shape::area);
                let old = self.flat_field(field);
                let copy =
                    self.build(|emitter, push| emitter.each_item(&old, &Type::Int, most, push));
                for write in writes {
                    let address = self.address(copy[0], write.index, 1);
                    self.store(address, 0, write.value);
                }
                self.unflattened(field, copy)
            }
            After::Same | After::Cells(_) | After::Unevaluated(_) => self.fields[field].clone(),
        }
    }
}
