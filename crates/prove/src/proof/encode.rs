//! Typed expressions → SMT-LIB terms over unbounded integers. `None` means that there is no translation.

use super::remainders::{Remainder, Remainders};
use super::smt::{all, any, comparison, literal, maximum, minimum, not};
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::{Builtin, Declaration, Expr, Machine, Op, Program, Type, Value};

const LONGEST_TERM: usize = 1 << 17;
const LONGEST_LIST: usize = 1000;

/// A term that a loop variable or a shorthand's argument stands for.
#[derive(Clone)]
pub(super) struct Binding {
    pub slot: usize,
    pub term: String,
}

#[derive(Clone)]
pub(super) struct Encoder<'a> {
    pub program: &'a Program,
    /// Evaluates what depends only on fixed parameters.
    machine: Machine,
    /// The name of each parameter that varies.
    params: Vec<Option<String>>,
    pub fields: Vec<String>,
    pub locals: Vec<Binding>,
    /// The conditions under which the current expression is evaluated.
    pub path: Vec<String>,
    /// What must hold for evaluation not to fail.
    pub needs: Vec<String>,
    pub remainders: Remainders,
    /// The innermost expression that had no translation.
    pub untranslated: Option<Expr>,
}

impl<'a> Encoder<'a> {
    pub fn new(
        program: &'a Program,
        machine: Machine,
        params: Vec<Option<String>>,
        fields: Vec<String>,
    ) -> Self {
        Self {
            program,
            machine,
            params,
            fields,
            locals: Vec::new(),
            path: Vec::new(),
            needs: Vec::new(),
            remainders: Remainders::default(),
            untranslated: None,
        }
    }

    pub fn constant(&mut self, expr: &Expr) -> Option<Value> {
        let varies = |op: &Op| matches!(op, Op::Param(index) if self.params[*index].is_some());
        if !expr.is_fixed() || expr.mentions(&varies) {
            return None;
        }
        self.machine.constant(expr)
    }

    /// The items of a constant collection, if there are no more than `most`.
    pub fn items(&mut self, source: &Expr, most: usize) -> Option<Vec<Value>> {
        if let (Op::Range, [low, high]) = (&source.op, &source.args[..]) {
            let span = self.constant(high)?.int().saturating_sub(self.constant(low)?.int());
            if span >= most as i64 {
                return None;
            }
        }
        let items: Vec<Value> = match self.constant(source)? {
            set if set.is_set() => set.members().map(Value::Int).collect(),
            list => list.items().into(),
        };
        (items.len() <= most).then_some(items)
    }

    pub fn need(&mut self, condition: String) {
        self.needs.push(format!("(=> {} {condition})", all(self.path.clone())));
    }

    pub fn under<T>(
        &mut self,
        condition: String,
        body: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        self.path.push(condition);
        let result = body(self);
        self.path.pop();
        result
    }

    /// Runs `body`, and leaves no trace if it finds no translation.
    pub fn attempt<T>(&mut self, body: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut copy = self.clone();
        let result = body(&mut copy)?;
        *self = copy;
        Some(result)
    }

    /// Adds a condition to the path. Leaving out one with no translation only widens a statement.
    pub fn assume_if_possible(&mut self, condition: impl FnOnce(&mut Self) -> Option<String>) {
        let condition = self.attempt(condition);
        self.path.extend(condition);
    }

    /// Passes on `found`, and blames `expr` if there is nothing and no part of it was blamed.
    pub fn blame<T>(&mut self, expr: &Expr, found: Option<T>) -> Option<T> {
        if found.is_none() && self.untranslated.is_none() {
            self.untranslated = Some(expr.clone());
        }
        found
    }

    /// Encodes `expr` at a position with other fields.
    pub fn at(&mut self, fields: &[String], expr: &Expr) -> Option<String> {
        let own = std::mem::replace(&mut self.fields, fields.into());
        let term = self.expr(expr);
        self.fields = own;
        term
    }

    pub fn expr(&mut self, expr: &Expr) -> Option<String> {
        let term = self.translate(expr).filter(|term| term.len() <= LONGEST_TERM);
        self.blame(expr, term)
    }

    fn translate(&mut self, expr: &Expr) -> Option<String> {
        if !matches!(expr.ty, Type::Int | Type::Bool) {
            return None;
        } else if let Some(value) = self.constant(expr) {
            return literal(&value);
        }
        Some(match (&expr.op, &expr.args[..]) {
            (Op::Param(index), _) => self.params[*index].clone()?,
            (Op::Field(index), _) => self.fields.get(*index)?.clone(),
            (Op::Local(slot), _) => {
                self.locals.iter().rfind(|local| local.slot == *slot)?.term.clone()
            }
            (Op::Not, [inner]) => not(&self.expr(inner)?),
            (Op::Let(slot), [value, body]) => {
                let term = self.expr(value)?;
                self.locals.push(Binding { slot: *slot, term });
                let body = self.expr(body);
                self.locals.pop();
                body?
            }
            (Op::And, args) => all(self.short_circuit(args, str::to_owned)?),
            (Op::Or, args) => any(self.short_circuit(args, not)?),
            (Op::If, [condition, then, otherwise]) => {
                let condition = self.expr(condition)?;
                let then = self.under(condition.clone(), |encoder| encoder.expr(then))?;
                let otherwise = self.under(not(&condition), |encoder| encoder.expr(otherwise))?;
                format!("(ite {condition} {then} {otherwise})")
            }
            (Op::Compare(op), [left, right]) => {
                format!("({} {} {})", comparison(*op), self.expr(left)?, self.expr(right)?)
            }
            (Op::Arith(op), [left, right]) => self.arith(*op, left, right)?,
            (Op::Contains, [item, source]) => {
                let item = self.expr(item)?;
                self.contains(source, &item)?
            }
            (Op::Index, [list, index]) => self.look_up(list, index)?,
            (Op::Call(Builtin::Abs), [inner]) => format!("(abs {})", self.expr(inner)?),
            (Op::Call(Builtin::Min), [list]) => self.extreme(list, minimum)?,
            (Op::Call(Builtin::Max), [list]) => self.extreme(list, maximum)?,
            _ => return None,
        })
    }

    /// Conditions of which each is evaluated only if `goes_on` holds of all before it.
    fn short_circuit(&mut self, args: &[Expr], goes_on: fn(&str) -> String) -> Option<Vec<String>> {
        let depth = self.path.len();
        let mut terms = Vec::new();
        for arg in args {
            let term = self.expr(arg)?;
            self.path.push(goes_on(&term));
            terms.push(term);
        }
        self.path.truncate(depth);
        Some(terms)
    }

    fn look_up(&mut self, list: &Expr, index: &Expr) -> Option<String> {
        let items = self.items(list, LONGEST_LIST)?;
        let index = self.expr(index)?;
        self.need(format!("(and (<= 0 {index}) (< {index} {}))", items.len()));
        let mut term = literal(items.first()?)?;
        for (at, item) in items.iter().enumerate().rev() {
            term = format!("(ite (= {index} {at}) {} {term})", literal(item)?);
        }
        Some(term)
    }

    /// Of a short list that is written out. Each item doubles the term.
    fn extreme(&mut self, list: &Expr, of_two: fn(&str, &str) -> String) -> Option<String> {
        if list.op != Op::List || list.args.len() > 4 {
            return None;
        }
        let terms: Vec<String> =
            list.args.iter().map(|arg| self.expr(arg)).collect::<Option<_>>()?;
        terms.into_iter().reduce(|a, b| of_two(&a, &b))
    }

    fn arith(&mut self, op: Arith, left: &Expr, right: &Expr) -> Option<String> {
        let (a, b) = (self.expr(left)?, self.expr(right)?);
        let power = |bits: i64| (1u64 << bits).to_string();
        Some(match (op, b.parse::<i64>().ok()) {
            (Arith::Add, _) => format!("(+ {a} {b})"),
            (Arith::Sub, _) => format!("(- {a} {b})"),
            (Arith::Mul, _) => format!("(* {a} {b})"),
            (Arith::Min, _) => minimum(&a, &b),
            (Arith::Max, _) => maximum(&a, &b),
            (Arith::Div, _) => self.quotient(a, b),
            (Arith::Mod, _) => self.remainder(a, b),
            (Arith::Shr, Some(bits @ 0..63)) => self.quotient(a, power(bits)),
            (Arith::Shl, Some(bits @ 0..63)) => format!("(* {a} {})", power(bits)),
            (Arith::And, Some(mask)) if (mask as u64 + 1).is_power_of_two() => {
                self.remainder(a, (mask as u64 + 1).to_string())
            }
            (Arith::Pow, Some(times @ 1..=3)) => {
                format!("(* 1{})", format!(" {a}").repeat(times as usize))
            }
            _ => return None,
        })
    }

    /// Notes a divisor, and gives whether it is a positive constant. SMT-LIB rounds down only for
    /// a positive divisor, so any other needs a second case with both signs changed.
    fn is_plain_divisor(&mut self, divisor: &str) -> bool {
        let is_plain = divisor.parse::<u64>().is_ok_and(|divisor| divisor > 0);
        if is_plain {
            self.remainders.constant_divisors.insert(divisor.into());
        } else {
            self.need(format!("(distinct {divisor} 0)"));
        }
        is_plain
    }

    fn quotient(&mut self, a: String, b: String) -> String {
        match self.is_plain_divisor(&b) {
            true => format!("(div {a} {b})"),
            false => format!("(ite (> {b} 0) (div {a} {b}) (div (- {a}) (- {b})))"),
        }
    }

    fn remainder(&mut self, a: String, b: String) -> String {
        if self.is_plain_divisor(&b) {
            return format!("(mod {a} {b})");
        }
        let term = format!("(ite (> {b} 0) (mod {a} {b}) (- (mod (- {a}) (- {b}))))");
        self.remainders.varying.insert(Remainder { dividend: a, modulus: b });
        term
    }

    /// Whether `item` is one of the integers in `source`.
    pub fn contains(&mut self, source: &Expr, item: &str) -> Option<String> {
        Some(match (&source.op, &source.args[..]) {
            (Op::Range | Op::Candidates, [low, high, ..]) => {
                format!("(<= {} {item} {})", self.expr(low)?, self.expr(high)?)
            }
            (Op::Call(Builtin::Divisors), [of]) => {
                let of = self.expr(of)?;
                self.need(format!("(>= {of} 1)"));
                let remainder = Remainder { dividend: of.clone(), modulus: item.into() };
                self.remainders.varying.insert(remainder);
                format!("(and (<= 1 {item} {of}) (= (mod {of} {item}) 0))")
            }
            (Op::Concat, pieces) => {
                let in_each = pieces.iter().map(|piece| self.contains(piece, item));
                any(in_each.collect::<Option<Vec<_>>>()?)
            }
            _ => {
                let members = self.listed(source, LONGEST_LIST);
                any(self
                    .blame(source, members)?
                    .iter()
                    .map(|member| format!("(= {item} {member})")))
            }
        })
    }

    /// The terms of a list of up to `most` integers that is constant or written out.
    pub fn listed(&mut self, source: &Expr, most: usize) -> Option<Vec<String>> {
        match self.items(source, most) {
            Some(items) => items.iter().map(literal).collect(),
            None if source.op == Op::List && source.args.len() <= most => {
                source.args.iter().map(|arg| self.expr(arg)).collect()
            }
            None => None,
        }
    }

    /// Whether `value` is in the declared range.
    pub fn in_range(&mut self, declaration: &Declaration, value: &str) -> Option<String> {
        let mut bounds = Vec::new();
        for (end, op) in [(&declaration.low, ">="), (&declaration.high, "<=")] {
            if let Some(end) = end {
                bounds.push(format!("({op} {value} {})", self.expr(end)?));
            }
        }
        Some(all(bounds))
    }
}
