//! Families of games, which expand to rules.

use super::words::{self, Reader};
use crate::request::refusal::Refusal;
use caniwin_core::runtime::Result;
use caniwin_core::values::partisan::is_written_with_cycles;

const FAMILIES: [&str; 4] = ["octal", "hex", "subtract", "value"];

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

/// The rules of `octal:CODE`, `hex:CODE`, `subtract:SET` or `value:TEXT`.
pub(super) fn expand(name: &str, reader: &mut Reader) -> Result<String> {
    let rules = if let Some(code) = argument_of("octal", name) {
        take_and_break(code, 8)
    } else if let Some(code) = argument_of("hex", name) {
        take_and_break(code, 16)
    } else if let Some(set) = argument_of("subtract", name) {
        reader.integers(set).and_then(subtract)
    } else if let Some(text) = argument_of("value", name) {
        // Its errors show the text already.
        return reader.partisan_value(text).map(|canonical| value(&canonical));
    } else {
        Err(Refusal::UnknownFamily.into())
    };
    rules.map_err(|error| words::within(&format!("in the game `{name}`"), error))
}

/// The names that a code with `?` for some digits stands for, in order. `None` for any other word.
pub(super) fn codes_like(name: &str) -> Option<Result<Vec<String>>> {
    const MOST_CODES: usize = 1 << 16;
    let radix = argument_of("octal", name).map(|_| 8).or(argument_of("hex", name).map(|_| 16))?;
    let open = Some(name.split_once('.')?.1.matches('?').count()).filter(|&open| open > 0)?;
    if usize::checked_pow(radix, open as u32).is_none_or(|count| count > MOST_CODES) {
        return Some(Err(Refusal::TooManyCodes(name.into(), MOST_CODES).into()));
    }
    let fill = |names: Vec<String>, _| {
        let with_each = |name: &String| {
            (0..radix).map(|digit| name.replacen('?', &format!("{digit:X}"), 1)).collect::<Vec<_>>()
        };
        names.iter().flat_map(with_each).collect()
    };
    Some(Ok((0..open).fold(vec![name.to_owned()], fill)))
}

fn argument_of<'a>(family: &str, name: &'a str) -> Option<&'a str> {
    let (prefix, argument) = name.split_once(':')?;
    prefix.eq_ignore_ascii_case(family).then_some(argument)
}

/// What one bit of a digit of a code allows a move to leave.
struct Leaving {
    bit: u8,
    heaps: &'static str,
    clause: &'static str,
}

const LEAVINGS: [Leaving; 4] = [
    Leaving { bit: 1, heaps: "[]", clause: "if k == n" },
    Leaving { bit: 2, heaps: "[n - k]", clause: "if k < n" },
    Leaving { bit: 4, heaps: "[a, n - k - a]", clause: "for a in 1..(n - k) // 2" },
    Leaving {
        bit: 8,
        heaps: "[a, b, n - k - a - b]",
        clause: "for a in 1..(n - k) // 3 for b in a..(n - k - a) // 2",
    },
];

fn take_and_break(code: &str, radix: u32) -> Result<String> {
    let (digits, kind) =
        (digits_of(code, radix)?, if radix == 8 { "octal" } else { "hexadecimal" });
    let mut rules = format!(
        "# The {kind} game {code}: take k from a heap, and leave the heaps that digit k allows.\n\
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
fn digits_of(code: &str, radix: u32) -> Result<Vec<u8>> {
    let digits = |text: &str| {
        text.chars()
            .map(|digit| digit.to_digit(radix).map(|it| it as u8))
            .collect::<Option<Vec<u8>>>()
    };
    // A move that takes nothing must split the heap.
    let read = code.split_once('.').and_then(|(whole, places)| match digits(whole)?[..] {
        [] => Some((0, digits(places)?)),
        [first] if first % 4 == 0 => Some((first, digits(places)?)),
        _ => None,
    });
    match read {
        Some((0, places)) if places.is_empty() => Err(Refusal::EmptyCode.into()),
        Some((first, places)) => Ok([vec![first], places].concat()),
        None if code.contains('?') => Err(Refusal::OpenDigits.into()),
        None if radix == 8 => Err(Refusal::NoOctalCode.into()),
        None => Err(Refusal::NoHexadecimalCode.into()),
    }
}

fn subtract(mut amounts: Vec<i64>) -> Result<String> {
    amounts.sort_unstable();
    amounts.dedup();
    if amounts.first().is_none_or(|&least| least < 1) {
        return Err(Refusal::NoAmounts.into());
    }
    Ok(format!(
        "# Subtract one of these amounts.\nstate n in 0..\nmove n -= x for x in {}\n",
        show_list(&amounts)
    ))
}

fn value(canonical: &str) -> String {
    let cycles = if is_written_with_cycles(canonical) { "& abcdefghijklmnopqrstuw" } else { "" };
    format!(
        "# The canonical form of a value.\n\
         state value: text in \"0123456789-/^v*{{,|}}{cycles}\" = \"{canonical}\"\n\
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
