//! Terms of SMT-LIB, as text.

use caniwin_lang::arithmetic::Compare;
use caniwin_lang::{Interval, Value};

pub(super) fn number(value: i64) -> String {
    if value < 0 { format!("(- {})", value.unsigned_abs()) } else { value.to_string() }
}

pub(super) fn literal(value: &Value) -> Option<String> {
    match value {
        Value::Int(value) => Some(number(*value)),
        Value::Bool(value) => Some(value.to_string()),
        _ => None,
    }
}

fn join(op: &str, neutral: &str, terms: impl IntoIterator<Item = String>) -> String {
    let terms: Vec<String> = terms.into_iter().filter(|term| term != neutral).collect();
    match &terms[..] {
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

pub(super) fn minimum(a: &str, b: &str) -> String {
    format!("(ite (<= {a} {b}) {a} {b})")
}

pub(super) fn maximum(a: &str, b: &str) -> String {
    format!("(ite (>= {a} {b}) {a} {b})")
}

/// The conditions for `term` to be in `range`, whose ends at the limits of 64 bits are open.
pub(super) fn within(term: &str, range: Interval) -> impl Iterator<Item = String> {
    let above = (range.low > i64::MIN).then(|| format!("(>= {term} {})", number(range.low)));
    let below = (range.high < i64::MAX).then(|| format!("(<= {term} {})", number(range.high)));
    above.into_iter().chain(below)
}

pub(super) fn comparison(op: Compare) -> &'static str {
    match op {
        Compare::Eq => "=",
        Compare::Ne => "distinct",
        Compare::Lt => "<",
        Compare::Le => "<=",
        Compare::Gt => ">",
        Compare::Ge => ">=",
    }
}
