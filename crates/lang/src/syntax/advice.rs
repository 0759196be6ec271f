//! Help with syntax, which depends on what was written or on where the parser was.

use super::token::{Kind, Token};
use crate::diagnostic::suggest;

pub(super) const RANGE: &str = "a declared range is `a..b`, `a..` or `..b`";
pub(super) const SHARED_DECLARATION: &str =
    "names before the type share it, the range and the start; otherwise use a statement for each";
pub(super) const ORDER_IN_MOVE: &str =
    "assignments come first, and clauses follow each other with no commas";
pub(super) const LOOP: &str = "a loop is `for x in 1..n`";
pub(super) const LET_CLAUSE: &str = "a `let` clause names one value, as in `let y = x + 1`; \
    a shorthand is a statement, on a line that is not indented further";

pub(super) const AGAIN_ALWAYS: &str = "for a move that always earns another, write `again if true`";

/// Those that may follow a whole expression.
const JOINING_WORDS: [&str; 10] =
    ["for", "if", "in", "let", "and", "or", "not", "else", "score", "again"];

pub(super) const STATEMENT_WORDS: [&str; 14] = [
    "param", "state", "let", "require", "move", "mover", "next", "first", "second", "draw",
    "payoff", "misere", "input", "output",
];

pub(super) fn foreign_operator(symbol: &str) -> Option<&'static str> {
    Some(match symbol {
        "/" => "write `//`, which rounds down; comments start with `#`",
        "/=" => "write `//=`, which rounds down",
        "&&" => "write `and`",
        "||" => "write `or`",
        "!" => "write `not`",
        "=>" => "write `>=`",
        "=<" => "write `<=`",
        "<>" => "write `!=`",
        "..=" => "write `a..b`, which includes both ends",
        _ => return None,
    })
}

pub(super) fn foreign_character(character: char) -> Option<String> {
    let help = match character {
        '.' => "numbers are whole, a range is `a..b`, and functions are called as `len(xs)`",
        '?' => "write `a if condition else b`",
        '~' => "write `-x - 1`",
        '\\' => "a statement goes on when the next line is indented further",
        _ => return plain_spelling(character).map(|plain| format!("write the plain `{plain}`")),
    };
    Some(help.into())
}

fn plain_spelling(character: char) -> Option<String> {
    let plain = match character {
        '！'..='～' => return Some(char::from((character as u32 - 0xFEE0) as u8).into()),
        '“' | '”' => "\"",
        '‘' | '’' => "'",
        '−' | '–' | '—' => "-",
        '、' => ",",
        '【' => "[",
        '】' => "]",
        '×' => "*",
        '÷' => "//",
        '≤' => "<=",
        '≥' => ">=",
        '≠' => "!=",
        '…' | '。' => "..",
        _ => return None,
    };
    Some(plain.into())
}

pub(super) fn unexpected(token: Token, previous: &str) -> Option<String> {
    let help = match token.text {
        word if token.opens_line && STATEMENT_WORDS.contains(&word) => {
            "this line is indented further than the one before, so it continues that statement"
        }
        word if STATEMENT_WORDS.contains(&word) => "separate statements with `;` or a new line",
        "=" if previous == "==" || previous == "!=" => "comparisons are `==` and `!=`",
        "=" => "to compare, write `==`",
        "else" => "in a move, `if` starts a clause: put `(a if c else b)` in parentheses",
        "score" => "`score` follows a move's assignments, before its `for` and `if`",
        "again" => "`again if` follows a move's assignments and `score`, before its `for` and `if`",
        "is" => "to compare, write `==`",
        "//" => "comments start with `#`",
        "when" | "where" | "while" | "unless" => "a condition starts with `if`",
        "to" => "a range is `a..b`",
        "mod" => "write `%`",
        "xor" => "write `^`",
        _ if previous == ".." => "a range needs both ends, except in a declaration",
        _ if token.kind == Kind::End && ["+", "-", "and", "or", ","].contains(&previous) => {
            "a statement goes on only when the next line is indented further"
        }
        word if token.kind == Kind::Word && !JOINING_WORDS.contains(&word) => {
            return suggest(word, JOINING_WORDS.into_iter());
        }
        _ => return None,
    };
    Some(help.into())
}

/// For a `word` that starts no statement.
pub(super) fn statement(word: &str) -> String {
    match word {
        "for" | "if" | "and" | "or" | "score" | "again" => {
            "indent this line to continue the one before".into()
        }
        "//" => "comments start with `#`".into(),
        "def" | "fn" | "const" => "write a shorthand as `let name(x) = …`".into(),
        _ => suggest(word, STATEMENT_WORDS.into_iter())
            .unwrap_or(format!("a statement starts with one of: {}", STATEMENT_WORDS.join(", "))),
    }
}

/// For a `symbol` after `field` that assigns nothing.
pub(super) fn assignment(field: &str, symbol: &str) -> String {
    match symbol {
        "," => {
            "assign each field by itself: `a = b, b = a` swaps, as both see the old values".into()
        }
        _ => format!("a move changes fields, as in `{field} -= 1` or `{field} = {field} // 2`"),
    }
}
