//! Families of games, which expand to rules.

use super::words::{self, Reader};
use crate::runtime::{Error, Result};

const FAMILIES: [&str; 3] = ["octal", "subtract", "value"];

/// Whether a word is a family's name and argument, even if that holds a `/`.
pub(super) fn is_member(name: &str) -> bool {
    FAMILIES.iter().any(|family| argument_of(family, name).is_some())
}

/// Whether a word is `value:TEXT`.
pub(super) fn is_value(name: &str) -> bool {
    argument_of("value", name).is_some()
}

/// The file in `subtract:@FILE` or `value:@FILE`.
pub(super) fn file_named(name: &str) -> Option<&str> {
    argument_of("subtract", name).or(argument_of("value", name)).and_then(words::file_named)
}

/// The rules of `octal:CODE`, `subtract:SET` or `value:TEXT`.
pub(super) fn expand(name: &str, reader: &mut Reader) -> Result<String> {
    let rules = if let Some(code) = argument_of("octal", name) {
        octal(code)
    } else if let Some(set) = argument_of("subtract", name) {
        reader.integers(set).and_then(subtract)
    } else if let Some(text) = argument_of("value", name) {
        // Its errors show the text already.
        return reader.partisan_value(text).map(|canonical| value(&canonical));
    } else {
        Err(Error::input("the families are octal:CODE, subtract:SET and value:TEXT"))
    };
    rules.map_err(|error| words::within(&format!("in the game `{name}`"), error))
}

fn argument_of<'a>(family: &str, name: &'a str) -> Option<&'a str> {
    let (prefix, argument) = name.split_once(':')?;
    prefix.eq_ignore_ascii_case(family).then_some(argument)
}

/// What one bit of an octal digit allows a move to leave.
struct Leaving {
    bit: u8,
    heaps: &'static str,
    clause: &'static str,
}

const LEAVINGS: [Leaving; 3] = [
    Leaving { bit: 1, heaps: "[]", clause: "if k == n" },
    Leaving { bit: 2, heaps: "[n - k]", clause: "if k < n" },
    Leaving { bit: 4, heaps: "[a, n - k - a]", clause: "for a in 1..(n - k) // 2" },
];

fn octal(code: &str) -> Result<String> {
    let digits = octal_digits(code)?;
    let mut rules = format!(
        "# The octal game {code}: take k from a heap, and leave the heaps that digit k allows.\n\
         state n in 0..\n"
    );
    // Rules need a move, even in the game that has none.
    let has_no_move = digits.iter().all(|&digit| digit == 0);
    for Leaving { bit, heaps, clause } in LEAVINGS {
        let allowed = (0..digits.len()).filter(|&taken| digits[taken] & bit != 0);
        let takes: Vec<i64> = allowed.map(|taken| taken as i64).collect();
        if !takes.is_empty() || (bit == 1 && has_no_move) {
            rules += &format!("move into {heaps} for k in {} {clause}\n", show_list(&takes));
        }
    }
    Ok(rules)
}

/// The digit for each amount taken, from 0.
fn octal_digits(code: &str) -> Result<Vec<u8>> {
    let is_code = |(whole, places): &(&str, &str)| {
        ["", "0", "4"].contains(whole) && places.chars().all(|digit| digit.is_digit(8))
    };
    let Some((whole, places)) = code.split_once('.').filter(is_code) else {
        let form = "a code is `0.` or `4.` and then digits from 0 to 7, such as 0.77";
        return Err(Error::input(form));
    };
    if places.is_empty() && whole != "4" {
        return Err(Error::input("the code has no digits"));
    }
    let mut digits = vec![if whole == "4" { 4 } else { 0 }];
    digits.extend(places.bytes().map(|digit| digit - b'0'));
    Ok(digits)
}

fn subtract(mut amounts: Vec<i64>) -> Result<String> {
    amounts.sort_unstable();
    amounts.dedup();
    if amounts.first().is_none_or(|&least| least < 1) {
        let form = "the amounts must be one or more numbers from 1 up, such as 2,3,5";
        return Err(Error::input(form));
    }
    Ok(format!(
        "# Subtract one of these amounts.\nstate n in 0..\nmove n -= x for x in {}\n",
        show_list(&amounts)
    ))
}

fn value(canonical: &str) -> String {
    format!(
        "# The canonical form of a value.\n\
         state value: text in \"0123456789-/^v*{{,|}}\" = \"{canonical}\"\n\
         move value = option for option in value_options(value, turn)\n"
    )
}

/// A rising list as rules write it, with long runs as ranges.
fn show_list(items: &[i64]) -> String {
    let mut shown = String::new();
    for run in items.chunk_by(|item, next| item + 1 == *next) {
        if !shown.is_empty() {
            shown += ", ";
        }
        shown += &match run {
            [first, _, _, .., last] => format!("{first}..{last}"),
            _ => run.iter().map(i64::to_string).collect::<Vec<_>>().join(", "),
        };
    }
    format!("[{shown}]")
}
