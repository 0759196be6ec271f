//! Typed expressions → SMT-LIB terms over unbounded integers. `None` means that there is no translation.

use indexmap::IndexSet;

use crate::language::arithmetic::{Arith, Compare};
use crate::language::{Builtin, Expr, Machine, Op, Type, Value};
use crate::runtime::numbers;

const LONGEST_TERM: usize = 1 << 17;

pub(super) fn number(value: i64) -> String {
    if value < 0 { format!("(- {})", value.unsigned_abs()) } else { value.to_string() }
}

fn join(op: &str, neutral: &str, terms: impl IntoIterator<Item = String>) -> String {
    match &terms.into_iter().filter(|term| term != neutral).collect::<Vec<_>>()[..] {
        [] => neutral.into(),
        [only] => only.clone(),
        terms => format!("({op} {})", terms.join(" ")),
    }
}

pub(super) fn all(terms: impl IntoIterator<Item = String>) -> String {
    join("and", "true", terms)
}

pub(super) fn any(terms: impl IntoIterator<Item = String>) -> String {
    join("or", "false", terms)
}

pub(super) fn not(term: &str) -> String {
    match term {
        "true" => "false".into(),
        "false" => "true".into(),
        _ => format!("(not {term})"),
    }
}

pub(super) fn literal(value: &Value) -> Option<String> {
    match value {
        Value::Int(value) => Some(number(*value)),
        Value::Bool(value) => Some(value.to_string()),
        _ => None,
    }
}

#[derive(Clone)]
pub(super) struct Encoder {
    /// Evaluates what depends only on fixed parameters.
    machine: Machine,
    /// The name of each parameter that varies.
    params: Vec<Option<String>>,
    pub fields: Vec<String>,
    pub locals: Vec<(usize, String)>,
    /// The conditions under which the current expression is evaluated.
    pub path: Vec<String>,
    /// What must hold for evaluation not to fail.
    pub needs: Vec<String>,
    /// Each remainder by something that varies, and each constant divisor.
    remainders: IndexSet<(String, String)>,
    moduli: IndexSet<String>,
}

impl Encoder {
    pub fn new(machine: Machine, params: Vec<Option<String>>, fields: Vec<String>) -> Self {
        let (locals, path, needs, remainders, moduli) = Default::default();
        Self { machine, params, fields, locals, path, needs, remainders, moduli }
    }

    pub fn constant(&mut self, expr: &Expr) -> Option<Value> {
        let varies = |op: &Op| matches!(op, Op::Param(index) if self.params[*index].is_some());
        (expr.is_fixed() && !expr.mentions(&varies)).then(|| self.machine.constant(expr))?
    }

    /// The items of a constant collection, if there are no more than `most`.
    pub fn items(&mut self, source: &Expr, most: usize) -> Option<Vec<Value>> {
        if source.op == Op::Range {
            let (low, high) =
                (self.constant(&source.args[0])?.int(), self.constant(&source.args[1])?.int());
            (high.saturating_sub(low) < most as i64).then_some(())?;
        }
        let items: Vec<Value> = match self.constant(source)? {
            Value::Set(set) => numbers::members(set).map(|it| i64::from(it).into()).collect(),
            list => list.items().into(),
        };
        (items.len() <= most).then_some(items)
    }

    fn need(&mut self, condition: String) {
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

    /// Encodes `expr` at a position with other fields.
    pub fn at(&mut self, fields: &[String], expr: &Expr) -> Option<String> {
        let own = std::mem::replace(&mut self.fields, fields.into());
        let term = self.expr(expr);
        self.fields = own;
        term
    }

    pub fn expr(&mut self, expr: &Expr) -> Option<String> {
        if !matches!(expr.ty, Type::Int | Type::Bool) {
            return None;
        } else if let Some(value) = self.constant(expr) {
            return literal(&value);
        }
        let term = match (&expr.op, &expr.args[..]) {
            (Op::Param(index), _) => self.params[*index].clone()?,
            (Op::Field(index), _) => self.fields.get(*index)?.clone(),
            (Op::Local(slot), _) => self.locals.iter().rfind(|it| it.0 == *slot)?.1.clone(),
            (Op::Not, [inner]) => not(&self.expr(inner)?),
            (Op::Let(slot), [value, body]) => {
                let value = self.expr(value)?;
                self.locals.push((*slot, value));
                let body = self.expr(body);
                self.locals.pop();
                body?
            }
            (Op::And | Op::Or, args) => {
                let (depth, mut terms) = (self.path.len(), Vec::new());
                for arg in args {
                    let term = self.expr(arg)?;
                    self.path.push(if expr.op == Op::And { term.clone() } else { not(&term) });
                    terms.push(term);
                }
                self.path.truncate(depth);
                if expr.op == Op::And { all(terms) } else { any(terms) }
            }
            (Op::If, [condition, then, otherwise]) => {
                let condition = self.expr(condition)?;
                let then = self.under(condition.clone(), |it| it.expr(then))?;
                format!(
                    "(ite {condition} {then} {})",
                    self.under(not(&condition), |it| it.expr(otherwise))?
                )
            }
            (Op::Compare(op), [left, right]) => {
                let symbol = match op {
                    Compare::Eq => "=",
                    Compare::Ne => "distinct",
                    Compare::Lt => "<",
                    Compare::Le => "<=",
                    Compare::Gt => ">",
                    Compare::Ge => ">=",
                };
                format!("({symbol} {} {})", self.expr(left)?, self.expr(right)?)
            }
            (Op::Call(Builtin::Abs), [inner]) => format!("(abs {})", self.expr(inner)?),
            (Op::Arith(op), [left, right]) => self.arith(*op, left, right)?,
            (Op::Contains, [item, source]) => {
                let item = self.expr(item)?;
                self.contains(source, &item)?
            }
            (Op::Index, [list, index]) => {
                let (items, index) = (self.items(list, 1000)?, self.expr(index)?);
                self.need(format!("(and (<= 0 {index}) (< {index} {}))", items.len()));
                let choose = |rest, (at, item)| {
                    Some(format!("(ite (= {index} {at}) {} {rest})", literal(item)?))
                };
                items.iter().enumerate().rev().try_fold(literal(items.first()?)?, choose)?
            }
            (Op::Call(fold @ (Builtin::Min | Builtin::Max)), [Expr { op: Op::List, args, .. }])
                if args.len() <= 4 =>
            {
                let terms: Vec<String> =
                    args.iter().map(|arg| self.expr(arg)).collect::<Option<_>>()?;
                terms.into_iter().reduce(|a, b| extreme(*fold == Builtin::Min, &a, &b))?
            }
            _ => return None,
        };
        (term.len() <= LONGEST_TERM).then_some(term)
    }

    fn arith(&mut self, op: Arith, left: &Expr, right: &Expr) -> Option<String> {
        let (a, b) = (self.expr(left)?, self.expr(right)?);
        let power = |bits: i64| (1u64 << bits).to_string();
        Some(match (op, b.parse::<i64>().ok()) {
            (Arith::Add, _) => format!("(+ {a} {b})"),
            (Arith::Sub, _) => format!("(- {a} {b})"),
            (Arith::Mul, _) => format!("(* {a} {b})"),
            (Arith::Min | Arith::Max, _) => extreme(op == Arith::Min, &a, &b),
            (Arith::Div | Arith::Mod, _) => self.divide(op == Arith::Mod, a, b),
            (Arith::Shr, Some(bits @ 0..63)) => self.divide(false, a, power(bits)),
            (Arith::Shl, Some(bits @ 0..63)) => format!("(* {a} {})", power(bits)),
            (Arith::And, Some(mask)) if (mask as u64 + 1).is_power_of_two() => {
                self.divide(true, a, (mask as u64 + 1).to_string())
            }
            (Arith::Pow, Some(times @ 1..=3)) => {
                format!("(* 1{})", format!(" {a}").repeat(times as usize))
            }
            _ => return None,
        })
    }

    /// SMT-LIB rounds down only for a positive divisor, so a negative one changes both signs.
    fn divide(&mut self, remainder: bool, a: String, b: String) -> String {
        let op = if remainder { "mod" } else { "div" };
        if b.parse::<u64>().is_ok_and(|divisor| divisor > 0) {
            self.moduli.insert(b.clone());
            return format!("({op} {a} {b})");
        }
        self.need(format!("(distinct {b} 0)"));
        let negative = format!("({op} (- {a}) (- {b}))");
        let negative = if remainder { format!("(- {negative})") } else { negative };
        let term = format!("(ite (> {b} 0) ({op} {a} {b}) {negative})");
        self.remainders.extend(remainder.then_some((a, b)));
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
                self.remainders.insert((of.clone(), item.into()));
                format!("(and (<= 1 {item} {of}) (= (mod {of} {item}) 0))")
            }
            (Op::Concat, pieces) => {
                any(pieces.iter().map(|it| self.contains(it, item)).collect::<Option<Vec<_>>>()?)
            }
            _ => any(self.listed(source, 1000)?.iter().map(|it| format!("(= {item} {it})"))),
        })
    }

    /// The terms of a list of up to `most` integers that is constant or written out.
    pub fn listed(&mut self, source: &Expr, most: usize) -> Option<Vec<String>> {
        match self.items(source, most) {
            Some(items) => items.iter().map(literal).collect(),
            None if source.op == Op::List && source.args.len() <= most => {
                source.args.iter().map(|it| self.expr(it)).collect()
            }
            None => None,
        }
    }

    /// Facts about remainders that hold for all integers, and that Z3 would not find by itself.
    pub fn lemmas(&self, bound: &[String]) -> Vec<String> {
        let is_ground = |it: &&(String, String)| {
            bound.iter().all(|name| !it.0.contains(name) && !it.1.contains(name))
        };
        let remainders: Vec<_> = self.remainders.iter().filter(is_ground).take(16).collect();
        let mut lemmas = Vec::new();
        for (index, (a, m)) in remainders.iter().enumerate() {
            let r = format!("(mod {a} {m})");
            let mut facts = vec![
                format!("(<= 0 {r} (- {m} 1))"),
                format!("(=> (<= 0 {a} (- {m} 1)) (= {r} {a}))"),
                format!("(=> (= {a} {m}) (= {r} 0))"),
                format!("(=> (and (= {r} 0) (> {a} {m})) (<= (* 2 {m}) {a}))"),
            ];
            for c in self.moduli.iter().take(8) {
                facts.push(format!("(=> (= {a} (* {c} {m})) (= {r} 0))"));
                facts.push(format!("(=> (= {m} {c}) (= {r} (mod {a} {c})))"));
                facts.push(format!("(=> (= (mod {m} {c}) 0) (= (mod {r} {c}) (mod {a} {c})))"));
            }
            // Moving a number moves its remainder alike, but for one wrap either way.
            for (b, _) in remainders[..index].iter().filter(|other| other.1 == *m) {
                let moved = format!("(+ (mod {b} {m}) (- {a} {b}))");
                for wrapped in
                    [moved.clone(), format!("(+ {moved} {m})"), format!("(- {moved} {m})")]
                {
                    facts.push(format!("(=> (<= 0 {wrapped} (- {m} 1)) (= {r} {wrapped}))"));
                }
            }
            lemmas.push(format!("(=> (> {m} 0) {})", all(facts)));
        }
        lemmas
    }
}

fn extreme(least: bool, a: &str, b: &str) -> String {
    format!("(ite ({} {a} {b}) {a} {b})", if least { "<=" } else { ">=" })
}
