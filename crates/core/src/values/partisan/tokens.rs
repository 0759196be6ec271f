//! The words of a written value.

use std::ops::Range;

use logos::Logos;
use num_bigint::{BigInt, BigUint};

use super::{Atom, Dyadic, Flaw};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"\s+")]
pub(super) enum Token {
    /// A number, arrows and a star, of which any two may be missing.
    #[regex(r"[0-9]+(/[0-9]+)?([\^v↑↓⇑⇓]+[0-9]*)?([*∗][0-9]*)?")]
    #[regex(r"[\^v↑↓⇑⇓]+[0-9]*([*∗][0-9]*)?")]
    #[regex(r"[*∗][0-9]*")]
    Atom,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("(")]
    OpenParenthesis,
    #[token(")")]
    CloseParenthesis,
    #[regex(r"\|+")]
    Bars,
    #[token(",")]
    Comma,
    #[token("+")]
    Plus,
    #[token("-")]
    Minus,
    #[token("+-")]
    #[token("±")]
    PlusMinus,
    #[token("Tiny(", ignore(case))]
    OpenTiny,
    #[token("Miny(", ignore(case))]
    OpenMiny,
}

/// Each token, or the flaw of a stranger, with its bytes.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = (Result<Token, Flaw>, Range<usize>)> {
    Token::lexer(text).spanned().map(|(token, place)| {
        let Ok(token) = token else {
            let flaw = match text[place.start..].chars().next() {
                Some('.') => Flaw::DecimalPoint,
                Some('/') => Flaw::HalfAFraction,
                _ => Flaw::Stranger,
            };
            return (Err(flaw), place.start..text.ceil_char_boundary(place.start + 1));
        };
        (Ok(token), place)
    })
}

/// The meaning of a [`Token::Atom`].
pub(super) fn atom(word: &str) -> Result<Atom, Flaw> {
    let (rest, nimber) = match word.split_once(['*', '∗']) {
        None => (word, 0),
        Some((rest, "")) => (rest, 1),
        Some((rest, size)) => (rest, size.parse().map_err(|_| Flaw::LargeNimber)?),
    };
    let is_arrow = |character: char| !character.is_ascii_digit() && character != '/';
    let (digits, arrows) = rest.split_at(rest.find(is_arrow).unwrap_or(rest.len()));
    Ok(Atom { number: number(digits)?, ups: ups(arrows)?, nimber })
}

fn number(word: &str) -> Result<Dyadic, Flaw> {
    let (numerator, denominator) = word.split_once('/').unwrap_or((word, "1"));
    // Only no digits at all fail to parse.
    let numerator: BigInt = numerator.parse().unwrap_or_default();
    let denominator: BigUint = denominator.parse().unwrap_or_default();
    match denominator.trailing_zeros().filter(|_| denominator.count_ones() == 1) {
        Some(exponent) => Ok(Dyadic::new(numerator, exponent)),
        None => Err(Flaw::NotDyadic),
    }
}

fn ups(word: &str) -> Result<i64, Flaw> {
    let arrows = word.trim_end_matches(|character: char| character.is_ascii_digit());
    let worth = |arrow| match arrow {
        '^' | '↑' => 1,
        '⇑' => 2,
        '⇓' => -2,
        _ => -1,
    };
    let ups: i64 = arrows.chars().map(worth).sum();
    match &word[arrows.len()..] {
        "" => Ok(ups),
        _ if arrows.chars().count() > 1 || ups.abs() > 1 => Err(Flaw::CountAfterArrows),
        count => Ok(ups * count.parse::<i64>().map_err(|_| Flaw::LargeCount)?),
    }
}
