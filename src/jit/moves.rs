//! Moves and endings.

use cranelift_codegen::ir::condcodes::IntCC::*;
use cranelift_codegen::ir::{Block, Value};

use super::Exit;
use super::emitter::{Emitter, Words, members};
use super::loops::Order;
use crate::analysis::Trend;
use crate::language::arithmetic::Arith;
use crate::language::{
    Assignment, Builtin, Clause, Effect, Expr, Interval, MoveRule, Op, Program, Type, Who,
};
use crate::values::Outcome;

/// A field after a move.
#[derive(Clone)]
pub(super) enum After<'a> {
    Same,
    Whole(Words),
    /// The old list, with a new value at each of these indices.
    Cells(Vec<(Value, Value)>),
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
                let rising = (rises && self.facts.is_safe_rule(rule)).then_some((slots[0], done));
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

    /// Jumps to `below` or `above` if `value`, which comes from `expr`, is out of `range`.
    fn keep_inside(
        &mut self,
        value: &[Value],
        ty: &Type,
        expr: &Expr,
        range: Interval,
        [below, above]: [Block; 2],
    ) {
        let known = self.facts.extent(expr);
        match ty {
            _ if range.covers(known.items) => {}
            Type::Int => {
                if known.items.low < range.low {
                    self.jump_when(value[0], SignedLessThan, range.low, below);
                }
                if known.items.high > range.high {
                    self.jump_when(value[0], SignedGreaterThan, range.high, above);
                }
            }
            Type::Set => {
                let outside: u128 =
                    (0..128).filter(|&it| !range.contains(it)).map(|it| 1 << it).sum();
                let (low, high) = (
                    self.and(value[0], outside as i64),
                    self.and(value[1], (outside >> 64) as i64),
                );
                let strays = self.or(low, high);
                self.jump_if(strays, below);
            }
            Type::List(_) => self.each_item(value, &Type::Int, known.len.high, &mut |it, item| {
                it.keep_inside(&item, &Type::Int, expr, range, [below, above]);
            }),
            _ => {}
        }
    }

    fn split(&mut self, expr: &'a Expr, illegal: Block, visit: &mut VisitMove<'_, 'a, 'b>) {
        let parts = match expr.op {
            Op::List if expr.args.len() <= 4 => {
                Parts::Few(expr.args.iter().map(|arg| self.value(arg)).collect())
            }
            _ => Parts::Stored(self.value(expr), expr),
        };
        let instance = &self.facts.instance;
        self.each_part(&parts, &mut |it, fields, _| {
            for ((value, field), &range) in
                fields.iter().zip(instance.program.fields()).zip(&instance.ranges)
            {
                it.keep_inside(value, &field.ty, expr, range, [illegal; 2]);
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
            let range = facts.instance.ranges[*field];
            let can_wait = facts.is_safe(value, false)
                && range.covers(facts.range(value))
                && !self.ending_uses(*field);
            if value.ty == Type::ints() && can_wait {
                after[*field] = After::Unevaluated(value);
                continue;
            }
            let index = cells.first().map(|cell| self.index(cell, self.fields[*field][1]));
            let words = self.value(value);
            match (index, &mut after[*field]) {
                (Some(index), After::Cells(cells)) => {
                    cells
                        .iter()
                        .for_each(|earlier| self.exit_when(earlier.0, Equal, index, Exit::Fault));
                    cells.push((index, words[0]));
                }
                (Some(index), slot) => *slot = After::Cells(vec![(index, words[0])]),
                (None, slot) => *slot = After::Whole(words.clone()),
            }
            to_check.push((words, value, range));
        }
        for (words, value, range) in to_check {
            let targets =
                [Trend::Falling, Trend::Rising].map(|wrong| self.escape_from(escape, value, wrong));
            self.keep_inside(
                &words,
                &value.ty,
                value,
                range,
                if value.ty == Type::Int { targets } else { [escape.next; 2] },
            );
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

    fn seen_by_endings(&mut self, field: usize, after: &After) -> Words {
        let (old, most) = (self.fields[field].clone(), self.facts.fields[field].len.high);
        match after {
            After::Whole(words) => words.clone(),
            After::Cells(cells) if self.ending_uses(field) => {
                let copy = self.build(|it, push| it.each_item(&old, &Type::Int, most, push));
                for &(index, value) in cells {
                    let address = self.address(copy[0], index, 1);
                    self.store(address, 0, value);
                }
                copy
            }
            _ => old,
        }
    }
}
