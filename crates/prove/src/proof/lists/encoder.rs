//! Expressions over integers and lists of any length, as terms of SMT-LIB.

use foldhash::HashMap;

use super::facts::{Facts, PLACE, at};
use super::sequence::{Sequence, choose};
use crate::proof::smt::{self, all, any, maximum, minimum, not};
use crate::proof::{Halt, Proving};
use caniwin_core::runtime::Budget;
use caniwin_ir::spell;
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::{Builtin, Expr, Op, Type, Value};

/// Stands for the variable of a comprehension, followed by its slot and another such mark.
const VARIABLE: char = '¤';
const LONGEST_CONSTANT: usize = 32;
/// Terms hold copies of their parts.
const LONGEST_TERM: usize = 1 << 16;

#[derive(Clone)]
pub enum Term {
    /// An integer or a condition.
    Scalar(String),
    List(Sequence),
}

pub struct Encoder {
    pub facts: Facts,
    pub params: Vec<Term>,
    pub fields: Vec<Term>,
    pub locals: HashMap<usize, Term>,
    /// All hold where the interpreter would evaluate the present expression.
    pub path: Vec<String>,
    /// One holds if something so far has failed, and only then unless some are doubtful.
    pub faults: Vec<String>,
    /// How many faults lie in comprehensions, which `any` or `all` may leave before they come to them.
    pub doubtful_faults: usize,
    budget: Budget,
}

fn beyond() -> Halt {
    Halt::because("the rules or the formula do more with a list than the prover can follow")
}

fn or_beyond<T>(result: Option<T>) -> Proving<T> {
    result.ok_or_else(beyond)
}

/// An aggregate can't depend on the variable of a comprehension around it.
fn closed(template: String) -> Proving<String> {
    (!template.contains(VARIABLE)).then_some(template).ok_or_else(beyond)
}

impl Encoder {
    pub fn new(budget: &Budget) -> Self {
        let (facts, params, fields, locals, path, faults) = Default::default();
        Self {
            facts,
            params,
            fields,
            locals,
            path,
            faults,
            doubtful_faults: 0,
            budget: budget.clone(),
        }
    }

    /// Runs `job`, and gives where that fails in place of adding it to the faults.
    pub fn apart<T>(&mut self, job: impl FnOnce(&mut Self) -> Proving<T>) -> Proving<(T, String)> {
        let outer = (std::mem::take(&mut self.path), std::mem::take(&mut self.faults));
        let result = job(self);
        let fails = any(std::mem::take(&mut self.faults));
        (self.path, self.faults) = outer;
        Ok((result?, fails))
    }

    pub fn assuming<T>(&mut self, condition: String, job: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(condition);
        let result = job(self);
        self.path.pop();
        result
    }

    pub fn fail_if(&mut self, condition: String) {
        if condition != "false" {
            self.faults.push(all(self.path.iter().cloned().chain([condition])));
        }
    }

    pub fn constant(&mut self, value: &Value) -> Proving<Term> {
        match value {
            Value::List(items) if items.len() <= LONGEST_CONSTANT => {
                Ok(Term::List(self.listed(or_beyond(items.iter().map(smt::literal).collect())?)))
            }
            _ => or_beyond(smt::literal(value)).map(Term::Scalar),
        }
    }

    fn listed(&mut self, items: Vec<String>) -> Sequence {
        self.facts.note_place("0".into());
        let one = |item| Sequence::of("1", item);
        items
            .into_iter()
            .map(one)
            .reduce(Sequence::followed_by)
            .unwrap_or(Sequence::of("0", "0".into()))
    }

    pub fn term(&mut self, expr: &Expr) -> Proving<Term> {
        match expr.ty {
            Type::Int | Type::Bool => self.scalar(expr).map(Term::Scalar),
            _ => self.list(expr).map(Term::List),
        }
    }

    /// Of what has a name, or is a constant.
    fn named(&mut self, expr: &Expr) -> Proving<Option<Term>> {
        Ok(Some(match &expr.op {
            Op::Const(value) => self.constant(value)?,
            Op::Param(index) => self.params[*index].clone(),
            Op::Field(index) => self.fields[*index].clone(),
            Op::Local(slot) => self.locals[slot].clone(),
            Op::Let(slot) => {
                let value = self.term(&expr.args[0])?;
                self.locals.insert(*slot, value);
                self.term(&expr.args[1])?
            }
            _ => return Ok(None),
        }))
    }

    pub fn scalar(&mut self, expr: &Expr) -> Proving<String> {
        let term = match (&expr.op, &expr.args[..]) {
            _ if let Some(Term::Scalar(term)) = self.named(expr)? => term,
            (Op::Not, [inner]) => not(&self.scalar(inner)?),
            (Op::And | Op::Or, operands) => self.connect(operands, expr.op == Op::And)?,
            (Op::If, [condition, then, otherwise]) => {
                let holds = self.scalar(condition)?;
                let then = self.assuming(holds.clone(), |it| it.scalar(then))?;
                choose(&holds, &then, &self.assuming(not(&holds), |it| it.scalar(otherwise))?)
            }
            (Op::Arith(op), [left, right]) => self.arith(*op, left, right)?,
            (Op::Compare(relation), [left, right]) if matches!(left.ty, Type::Int | Type::Bool) => {
                let symbol = smt::comparison(*relation);
                format!("({symbol} {} {})", self.scalar(left)?, self.scalar(right)?)
            }
            (Op::Contains, [item, list]) => {
                let (item, list) = (self.scalar(item)?, self.list(list)?);
                self.contains(&list, &item)?
            }
            (Op::Index, [list, index]) => {
                let list = self.list(list)?;
                let index = self.index_into(&list, index)?;
                at(&or_beyond(list.order)?.item, &index)
            }
            (Op::Call(Builtin::Abs), [inner]) => format!("(abs {})", self.scalar(inner)?),
            (Op::Call(function), [list, rest @ ..]) if function.is_fold() => {
                let list = self.list(list)?;
                self.fold(*function, &list, expr.args[0].item_type(), rest)?
            }
            _ => return Err(beyond()),
        };
        self.budget.spend(term.len() as u64)?;
        (term.len() <= LONGEST_TERM).then_some(term).ok_or_else(beyond)
    }

    fn connect(&mut self, operands: &[Expr], is_and: bool) -> Proving<String> {
        let mut goes_on = Vec::new();
        for operand in operands {
            let own = self.assuming(all(goes_on.clone()), |it| it.scalar(operand))?;
            goes_on.push(if is_and { own } else { not(&own) });
        }
        Ok(if is_and { all(goes_on) } else { not(&all(goes_on)) })
    }

    fn arith(&mut self, op: Arith, left: &Expr, right: &Expr) -> Proving<String> {
        let (first, second) = (self.scalar(left)?, self.scalar(right)?);
        let symbol = match op {
            Arith::Add => "+",
            Arith::Sub => "-",
            Arith::Mul => "*",
            Arith::Div => "div",
            Arith::Mod => "mod",
            Arith::Min => return Ok(minimum(&first, &second)),
            Arith::Max => return Ok(maximum(&first, &second)),
            _ => return Err(beyond()),
        };
        let plain = format!("({symbol} {first} {second})");
        let divides = matches!(op, Arith::Div | Arith::Mod);
        self.facts.has_remainders |= divides;
        if !divides || right.as_int().is_some_and(|divisor| divisor > 0) {
            return Ok(plain);
        }
        self.fail_if(format!("(= {second} 0)"));
        // Only for a positive divisor does SMT-LIB round as the rules do.
        let mirrored = format!("({symbol} (- {first}) (- {second}))");
        let by_negative = if op == Arith::Div { mirrored } else { format!("(- {mirrored})") };
        Ok(choose(&format!("(> {second} 0)"), &plain, &by_negative))
    }

    /// An index that fails unless it is in `list`.
    pub fn index_into(&mut self, list: &Sequence, index: &Expr) -> Proving<String> {
        let (index, len) = (self.scalar(index)?, &or_beyond(list.order.as_ref())?.len);
        self.fail_if(format!("(or (< {index} 0) (>= {index} {len}))"));
        self.note_place(index.clone());
        Ok(index)
    }

    fn note_place(&mut self, place: String) {
        closed(place).into_iter().for_each(|place| self.facts.note_place(place));
    }

    pub fn exists(&mut self, list: &Sequence, test: impl Fn(&str) -> String) -> Proving<String> {
        Ok(self.facts.exists(closed(list.some_item(test))?))
    }

    pub fn contains(&mut self, list: &Sequence, item: &str) -> Proving<String> {
        if list.is_of_places() {
            self.note_place(item.into());
            return Ok(at(&list.runs[0].is_present, item));
        }
        self.exists(list, |own| format!("(= {own} {item})"))
    }

    fn total(&mut self, list: &Sequence, term: impl Fn(&str) -> String) -> Proving<String> {
        Ok(self.facts.total(closed(list.sum_of_items(term))?))
    }

    fn count(&mut self, list: &Sequence, test: impl Fn(&str) -> String) -> Proving<String> {
        // Where the count is not 0, that gives a place to play at.
        self.exists(list, &test)?;
        self.total(list, |item| choose(&test(item), "1", "0"))
    }

    /// Counts the items, so that the other sums over them are set against their number.
    pub fn tie_to_length(&mut self, list: &Sequence) -> Proving<()> {
        if let Some(order) = list.order.as_ref().filter(|order| !order.len.contains(VARIABLE)) {
            let count = self.total(list, |_| "1".into())?;
            self.facts.assert(format!("(= {count} {})", order.len));
        }
        Ok(())
    }

    fn fold(
        &mut self,
        function: Builtin,
        list: &Sequence,
        item: &Type,
        rest: &[Expr],
    ) -> Proving<String> {
        Ok(match function {
            Builtin::Len if let Some(order) = &list.order => order.len.clone(),
            Builtin::Len => self.count(list, |_| "true".into())?,
            Builtin::Any => self.exists(list, str::to_owned)?,
            Builtin::All => not(&self.exists(list, not)?),
            Builtin::Count => {
                let wanted = self.scalar(&rest[0])?;
                self.count(list, |own| format!("(= {own} {wanted})"))?
            }
            Builtin::Sum if *item == Type::Bool => self.count(list, str::to_owned)?,
            Builtin::Sum => self.total(list, str::to_owned)?,
            Builtin::Min => self.extreme(list, "<")?,
            Builtin::Max => self.extreme(list, ">")?,
            Builtin::Xor => self.xor(list)?,
            _ => return Err(beyond()),
        })
    }

    /// No item has the relation `past` to it.
    fn extreme(&mut self, list: &Sequence, past: &str) -> Proving<String> {
        let has_items = match &list.order {
            Some(order) => closed(format!("(> {} 0)", order.len))?,
            None => self.exists(list, |_| "true".into())?,
        };
        self.fail_if(not(&has_items));
        let has = |relation: &str, extreme: &str| {
            list.some_item(|own| format!("({relation} {own} {extreme})"))
        };
        closed(has("=", "0"))?;
        Ok(self.facts.extreme(&has_items, |it| not(&has(past, it)), |it| has("=", it)))
    }

    /// Only its parity is known, and that it is small where all the items are.
    fn xor(&mut self, list: &Sequence) -> Proving<String> {
        self.facts.has_remainders = true;
        let sum = self.total(list, str::to_owned)?;
        let has_large = self.exists(list, |own| format!("(or (< {own} 0) (> {own} 1))"))?;
        Ok(self.facts.aggregate(format!("xor {sum}"), "Int", |facts, xor| {
            facts.assert(format!("(= (mod {xor} 2) (mod {sum} 2))"));
            facts.assert(format!("(or {has_large} (= {xor} (mod {sum} 2)))"));
        }))
    }

    pub fn list(&mut self, expr: &Expr) -> Proving<Sequence> {
        if !matches!(expr.item_type(), Type::Int | Type::Bool) {
            return Err(beyond());
        }
        match (&expr.op, &expr.args[..]) {
            _ if let Some(Term::List(list)) = self.named(expr)? => Ok(list),
            (Op::Range, [_, last]) if let Some(list) = indexed_by(expr, last) => {
                or_beyond(self.list(list)?.indices())
            }
            (Op::Range, [low, high]) => {
                Ok(Sequence::range(&self.scalar(low)?, &self.scalar(high)?))
            }
            (Op::List, items) if expr.ty == Type::ints() && items.len() <= LONGEST_CONSTANT => {
                let items = items.iter().map(|item| self.scalar(item)).collect::<Proving<_>>()?;
                Ok(self.listed(items))
            }
            (Op::Concat, [first, rest @ ..]) => {
                let first = self.list(first)?;
                rest.iter().try_fold(first, |all, next| Ok(all.followed_by(self.list(next)?)))
            }
            (Op::Without, [list, index]) => {
                let list = self.list(list)?;
                let index = self.index_into(&list, index)?;
                or_beyond(list.without(&index))
            }
            (Op::Slice, [list, from, to]) => self.slice(list, from, to),
            (Op::Reversed, [list]) => or_beyond(self.list(list)?.reversed()),
            (Op::If, [condition, then, otherwise]) => {
                let holds = self.scalar(condition)?;
                let then = self.assuming(holds.clone(), |it| it.list(then))?;
                Ok(Sequence::either(
                    &holds,
                    then,
                    self.assuming(not(&holds), |it| it.list(otherwise))?,
                ))
            }
            (Op::For(slots), [source, body]) if slots.len() == 1 => {
                self.comprehension(slots[0], source, body)
            }
            (Op::ToSet, [list]) => {
                let members =
                    Some(self.list(list)?).filter(Sequence::is_of_places).ok_or_else(beyond)?;
                let has_negative = self.exists(&members, |member| format!("(< {member} 0)"))?;
                self.fail_if(has_negative);
                Ok(Sequence { order: None, ..members })
            }
            _ => Err(beyond()),
        }
    }

    fn slice(&mut self, list: &Expr, from: &Expr, to: &Expr) -> Proving<Sequence> {
        let list = self.list(list)?;
        let from = or_beyond(list.clamped(&self.scalar(from)?))?;
        // A slice with no end has the greatest integer there, which an unbounded length may pass.
        let to = match to.as_int() {
            Some(i64::MAX) => or_beyond(list.order.as_ref())?.len.clone(),
            _ => maximum(&from, &or_beyond(list.clamped(&self.scalar(to)?))?),
        };
        self.note_place(format!("(- {from} 1)"));
        self.note_place(to.clone());
        or_beyond(list.slice(&from, &to))
    }

    fn comprehension(&mut self, slot: usize, source: &Expr, body: &Expr) -> Proving<Sequence> {
        let (mut list, variable) = (self.list(source)?, format!("{VARIABLE}{slot}{VARIABLE}"));
        self.locals.insert(slot, Term::Scalar(variable.clone()));
        let ((filters, item), fails) = self.apart(|it| it.body(body))?;
        let for_item = |template: &str, own: &str| template.replace(&variable, own);
        if fails != "false" {
            let fails = self.exists(&list, |own| for_item(&fails, own))?;
            self.doubtful_faults += 1;
            self.fail_if(fails);
        }
        if filters != "true" {
            list = list.filtered(|own| for_item(&filters, own));
        }
        Ok(list.mapped(|own| for_item(&item, own)))
    }

    /// Where the body of a comprehension gives an item, and that item.
    fn body(&mut self, body: &Expr) -> Proving<(String, String)> {
        match (&body.op, &body.args[..]) {
            (Op::Yield, [item]) => Ok(("true".into(), self.scalar(item)?)),
            (Op::Filter, [condition, rest]) => {
                let holds = self.scalar(condition)?;
                let (further, item) = self.assuming(holds.clone(), |it| it.body(rest))?;
                Ok((all([holds, further]), item))
            }
            (Op::Let(slot), [value, rest]) => {
                let value = self.term(value)?;
                self.locals.insert(*slot, value);
                self.body(rest)
            }
            _ => Err(beyond()),
        }
    }

    /// Any sublist of `whole`.
    pub fn any_part_of(&mut self, whole: Sequence) -> Proving<Sequence> {
        if whole.runs.len() != 1 {
            return Err(beyond());
        }
        let is_chosen = self.facts.declare("chosen", "(Int) Bool");
        Ok(whole.filtered(|_| format!("({is_chosen} {PLACE})")))
    }
}

/// The list that has a name, and of which `range` is the indices.
fn indexed_by<'a>(range: &Expr, last: &'a Expr) -> Option<&'a Expr> {
    let list = last.args.first()?.args.first()?;
    (matches!(list.op, Op::Field(_) | Op::Param(_)) && *range == spell::indices(list))
        .then_some(list)
}
