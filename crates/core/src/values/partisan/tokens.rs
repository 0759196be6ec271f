//! The words of a written value.

use std::ops::Range;

use logos::Logos;
use num_bigint::{BigInt, BigUint};

use super::forms::loopy::Name;
use super::{Atom, Dyadic, Flaw, Player};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"\s+")]
pub(super) enum Token {
    /// A number, arrows and a star, of which any two may be missing.
    #[regex(r"[0-9]+(/[0-9]+)?([\^v↑↓⇑⇓]+[0-9]*)?([*∗][0-9]*)?")]
    #[regex(r"[\^v↑↓⇑⇓]+[0-9]*([*∗][0-9]*)?")]
    #[regex(r"[*∗][0-9]*")]
    Atom,
    /// A word or a power of up, perhaps with a number before it and a star after it.
    #[regex(r"([0-9]+(/[0-9]+)?)?(on|off|over|under|upon|downon|dud)([*∗][0-9]*)?")]
    #[regex(r"([0-9]+(/[0-9]+)?)?[\^v↑↓](\[([0-9]+|on)\]|<([0-9]+|on)>)([*∗][0-9]*)?")]
    Named,
    #[token("pass")]
    Pass,
    /// Stands for the braces around it that have this name.
    #[regex(r"[a-uw-zA-Z][0-9]*")]
    Label,
    #[regex(r"[a-uw-zA-Z][0-9]*:?\{")]
    OpenLabelled,
    #[token("&")]
    Ampersand,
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
    /// Perhaps after a number and a star.
    #[regex(r"([0-9]+(/[0-9]+)?)?([*∗][0-9]*)?(?i-u:tiny)\(")]
    OpenTiny,
    #[regex(r"([0-9]+(/[0-9]+)?)?([*∗][0-9]*)?(?i-u:miny)\(")]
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
    let (atom, arrows) = around(word)?;
    Ok(Atom { ups: ups(arrows)?, ..atom })
}

/// The meaning of a [`Token::Named`]: the sum of these two.
pub(super) struct Named {
    pub atom: Atom,
    pub word: Word,
}

pub(super) enum Word {
    Stopper(Name),
    Dud,
    Ups { power: Power, favoured: Player },
}

/// The sum of the first powers of up, or the last of them.
pub(super) struct Power {
    /// `None` for `on`.
    pub count: Option<u64>,
    pub is_last_alone: bool,
}

pub(super) fn named(text: &str) -> Result<Named, Flaw> {
    let (atom, middle) = around(text)?;
    let Some((arrow, count)) = middle.split_once(['[', '<']) else {
        return Ok(Named { atom, word: Name::of_word(middle).map_or(Word::Dud, Word::Stopper) });
    };
    let count = match count.trim_end_matches([']', '>']) {
        "on" => None,
        digits => Some(digits.parse().ok().filter(|&count| count > 0).ok_or(Flaw::BadPower)?),
    };
    let power = Power { count, is_last_alone: middle.ends_with('>') };
    let favoured = if ups(arrow)? > 0 { Player::Left } else { Player::Right };
    Ok(Named { atom, word: Word::Ups { power, favoured } })
}

/// The name in a [`Token::OpenLabelled`].
pub(super) fn label(word: &str) -> &str {
    word.trim_end_matches([':', '{'])
}

/// The number that starts a word and the star that ends it, and what is between them.
fn around(word: &str) -> Result<(Atom, &str), Flaw> {
    let (rest, nimber) = match word.split_once(['*', '∗']) {
        None => (word, 0),
        Some((rest, "")) => (rest, 1),
        Some((rest, size)) => (rest, size.parse().map_err(|_| Flaw::LargeNimber)?),
    };
    let ends_number = |character: char| !character.is_ascii_digit() && character != '/';
    let (digits, middle) = rest.split_at(rest.find(ends_number).unwrap_or(rest.len()));
    Ok((Atom { number: number(digits)?, ups: 0, nimber }, middle))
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
