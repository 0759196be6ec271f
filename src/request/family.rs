//! Families of games, which expand to rules.

use std::fmt::Write;

use super::words::parse_list;
use crate::runtime::{Error, Result};

/// The rules of `octal:CODE` or `subtract:SET`, or `None` for a name of another kind.
pub(super) fn expand(name: &str) -> Option<Result<String>> {
    let (family, argument) = name.split_once(':')?;
    let rules = match family.to_lowercase().as_str() {
        "octal" => octal(argument),
        "subtract" => subtract(argument),
        _ => Err("the families are octal:CODE and subtract:SET".into()),
    };
    Some(rules.map_err(|cause| Error::input(format!("in the game `{name}`: {cause}"))))
}

fn octal(code: &str) -> Result<String, String> {
    let (whole, places) = code.split_once('.').unwrap_or((code, ""));
    if !code.contains('.')
        || !["", "0", "4"].contains(&whole)
        || !places.bytes().all(|it| (b'0'..b'8').contains(&it))
    {
        return Err("a code is `0.` or `4.` and then digits from 0 to 7, such as 0.77".into());
    } else if places.is_empty() && whole != "4" {
        return Err("the code has no digits".into());
    }
    let digits =
        || [if whole == "4" { 4 } else { 0 }].into_iter().chain(places.bytes().map(|it| it - b'0'));
    let mut rules = format!(
        "# The octal game {code}: take k from a heap, and leave the heaps that digit k allows.\nstate n in 0..\n"
    );
    for (bit, effect, clause) in [
        (1, "[]", "if k == n"),
        (2, "[n - k]", "if k < n"),
        (4, "[a, n - k - a]", "for a in 1..(n - k) // 2"),
    ] {
        let takes: Vec<i64> =
            (0..).zip(digits()).filter(|(_, digit)| digit & bit != 0).map(|it| it.0).collect();
        if !takes.is_empty() || (bit == 1 && digits().all(|digit| digit == 0)) {
            let _ = writeln!(rules, "move into {effect} for k in {} {clause}", show_list(&takes));
        }
    }
    Ok(rules)
}

fn subtract(set: &str) -> Result<String, String> {
    let mut amounts = parse_list(set)?;
    amounts.sort_unstable();
    amounts.dedup();
    if amounts.first().is_none_or(|&least| least < 1) {
        return Err("the amounts must be one or more numbers from 1 up, such as 2,3,5".into());
    }
    Ok(format!(
        "# Subtract one of these amounts.\nstate n in 0..\nmove n -= x for x in {}\n",
        show_list(&amounts)
    ))
}

/// A rising list as rules write it, with long runs as ranges.
fn show_list(items: &[i64]) -> String {
    let show = |run: &[i64]| match run {
        [first, _, _, .., last] => format!("{first}..{last}"),
        _ => run.iter().map(i64::to_string).collect::<Vec<_>>().join(", "),
    };
    format!("[{}]", items.chunk_by(|a, b| a + 1 == *b).map(show).collect::<Vec<_>>().join(", "))
}
