//! Reads a value in the usual notation, to any depth.

use std::ops::Range;

use super::forms::LEAST_ALLOCATION;
use super::tokens::{self, Token};
use super::{Atom, Flaw, Form, Forms, Options, Player};
use crate::runtime::{Error, Result};

#[derive(Debug)]
pub enum Unread {
    /// With the bytes of the text that have the flaw.
    Malformed(Flaw, Place),
    /// The budget is spent.
    Failed(Error),
}

impl From<Error> for Unread {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

type Place = Range<usize>;

fn flaw<T>(place: Place, cause: Flaw) -> Result<T, Unread> {
    Err(Unread::Malformed(cause, place))
}

/// What is between a bracket and its partner, or the whole text, as far as it has been read.
#[derive(Default)]
struct Group {
    opening: Option<Token>,
    place: Place,
    /// The options before each run of bars that is still open. The runs get shorter.
    barred: Vec<Barred>,
    /// The finished options since the last bar.
    list: Vec<Form>,
    /// The terms so far of the option that is being read.
    sum: Option<Form>,
    /// The signs before its next term.
    signs: Vec<Token>,
}

struct Barred {
    left: Vec<Form>,
    bars: usize,
}

impl Forms {
    pub fn read(&mut self, text: &str) -> Result<Form, Unread> {
        let (mut outer, mut group) = (Vec::<Group>::new(), Group::default());
        let (mut lease, mut bytes_in_outer) = (self.budget.lease(), 0);
        for (token, place) in tokens::tokens(text) {
            let token = token.or_else(|cause| flaw(place.clone(), cause))?;
            self.spend(100)?;
            match token {
                Token::Plus | Token::Minus | Token::PlusMinus => group.signs.push(token),
                Token::Comma if group.sum.is_none() => return flaw(place, Flaw::MissingValue),
                Token::Comma => group.end_option(place)?,
                Token::Bars => group.bar(self, place)?,
                Token::CloseBrace | Token::CloseParenthesis => {
                    let Some(around) = outer.pop() else {
                        return flaw(place, Flaw::Unopened);
                    };
                    bytes_in_outer -= around.heap_bytes();
                    let inner = std::mem::replace(&mut group, around);
                    if (inner.opening == Some(Token::OpenBrace)) != (token == Token::CloseBrace) {
                        return flaw(place, Flaw::OtherBracket);
                    }
                    group.take_group(self, inner, place)?;
                }
                _ if group.sum.is_some() && group.signs.is_empty() => {
                    return flaw(place, Flaw::MissingOperator);
                }
                Token::Atom => {
                    let atom = tokens::atom(&text[place.clone()]);
                    group.take_atom(self, atom.or_else(|cause| flaw(place, cause))?)?;
                }
                Token::OpenBrace | Token::OpenParenthesis | Token::OpenTiny | Token::OpenMiny => {
                    let inner = Group { opening: Some(token), place, ..Group::default() };
                    bytes_in_outer += group.heap_bytes();
                    outer.push(std::mem::replace(&mut group, inner));
                    let bytes = 2 * outer.capacity() * size_of::<Group>() + bytes_in_outer;
                    lease.cover(bytes as u64, || "reading a value this deep".into())?;
                }
            }
        }
        if group.opening.is_some() {
            return flaw(group.place, Flaw::Unclosed);
        }
        let list = group.finish(self, text.len()..text.len())?;
        only(&list, 0..text.len())
    }
}

fn only(list: &[Form], place: Place) -> Result<Form, Unread> {
    match *list {
        [only] => Ok(only),
        [] => flaw(place, Flaw::MissingValue),
        _ => flaw(place, Flaw::OptionsWithoutBar),
    }
}

impl Group {
    fn heap_bytes(&self) -> usize {
        fn of<T>(items: &Vec<T>) -> usize {
            if items.capacity() == 0 {
                0
            } else {
                LEAST_ALLOCATION + items.capacity() * size_of::<T>()
            }
        }
        let before_bars: usize = self.barred.iter().map(|barred| of(&barred.left)).sum();
        of(&self.barred) + before_bars + of(&self.list) + of(&self.signs)
    }

    /// A minus sign that opens a term belongs to its number alone: `-1^` is -1 plus an up.
    fn take_atom(&mut self, forms: &mut Forms, mut atom: Atom) -> Result<()> {
        let subtracts = self.sum.is_some() && self.signs.len() == 1;
        if !subtracts && !atom.number.is_zero() && self.signs.last() == Some(&Token::Minus) {
            atom.number = -&atom.number;
            *self.signs.last_mut().expect("it has a sign") = Token::Plus;
        }
        let term = forms.atom(atom)?;
        self.take_term(forms, term)
    }

    fn take_term(&mut self, forms: &mut Forms, mut term: Form) -> Result<()> {
        while let Some(sign) = self.signs.pop() {
            term = match sign {
                Token::Minus => forms.negate(term)?,
                Token::PlusMinus => switch(forms, vec![term])?,
                _ => term,
            };
        }
        self.sum = Some(forms.add(self.sum.unwrap_or(Form::ZERO), term)?);
        Ok(())
    }

    fn take_group(&mut self, forms: &mut Forms, inner: Self, end: Place) -> Result<(), Unread> {
        let (opening, whole) = (inner.opening, inner.place.start..end.end);
        let has_bar = !inner.barred.is_empty();
        let list = inner.finish(forms, end)?;
        let is_switch = self.signs.last() == Some(&Token::PlusMinus) && !list.is_empty();
        let term = match opening {
            Some(Token::OpenTiny) => tiny(forms, only(&list, whole)?)?,
            Some(Token::OpenMiny) => {
                let tiny = tiny(forms, only(&list, whole)?)?;
                forms.negate(tiny)?
            }
            _ if is_switch => {
                self.signs.pop();
                switch(forms, list)?
            }
            Some(Token::OpenBrace) if !has_bar => {
                return flaw(whole, Flaw::BracesWithoutBar);
            }
            _ => only(&list, whole)?,
        };
        Ok(self.take_term(forms, term)?)
    }

    fn end_option(&mut self, place: Place) -> Result<(), Unread> {
        let follows_comma = self.sum.is_none() && !self.list.is_empty();
        if follows_comma || !self.signs.is_empty() {
            return flaw(place, Flaw::MissingValue);
        }
        self.list.extend(self.sum.take());
        Ok(())
    }

    /// Fewer bars bind more tightly: `2|1||0` is `{2|1}|0`.
    fn bar(&mut self, forms: &mut Forms, place: Place) -> Result<(), Unread> {
        self.end_option(place.clone())?;
        let bars = place.len();
        self.close_bars(forms, bars)?;
        if self.barred.last().is_some_and(|barred| barred.bars == bars) {
            return flaw(place, Flaw::EqualBars);
        }
        self.barred.push(Barred { left: std::mem::take(&mut self.list), bars });
        Ok(())
    }

    /// Finishes each game whose run has fewer than `bars`.
    fn close_bars(&mut self, forms: &mut Forms, bars: usize) -> Result<()> {
        while let Some(Barred { left, .. }) = self.barred.pop_if(|barred| barred.bars < bars) {
            let right = std::mem::take(&mut self.list);
            self.list.push(forms.game(&mut Options { left, right })?);
        }
        Ok(())
    }

    fn finish(mut self, forms: &mut Forms, end: Place) -> Result<Vec<Form>, Unread> {
        self.end_option(end)?;
        self.close_bars(forms, usize::MAX)?;
        Ok(self.list)
    }
}

/// Left moves to one of `left`, and Right to one of their negatives.
fn switch(forms: &mut Forms, left: Vec<Form>) -> Result<Form> {
    let right = left.iter().map(|&option| forms.negate(option)).collect::<Result<_>>()?;
    forms.game(&mut Options { left, right })
}

/// `{0||0|-G}`
fn tiny(forms: &mut Forms, threat: Form) -> Result<Form> {
    let mut form = forms.negate(threat)?;
    for _ in 0..2 {
        form = forms.game(&mut Options { left: vec![Form::ZERO], right: vec![form] })?;
    }
    Ok(form)
}

/// The options of `player` in a value that is written as forms are printed, each written likewise.
/// `None` for any other text, and for more than `most` options.
pub fn written_options(text: &str, player: Player, most: u64) -> Option<Vec<String>> {
    let Some(inside) = text.strip_prefix('{') else {
        let atom = signed_atom(text)?;
        let count = Some(atom.option_count(player)).filter(|&count| count <= most)?;
        return Some((0..count).map(|index| atom.option(player, index).to_string()).collect());
    };
    let [left, right] = split_outside_braces(inside.strip_suffix('}')?, '|')[..] else {
        return None;
    };
    let options = split_outside_braces(if player == Player::Left { left } else { right }, ',');
    Some(options.into_iter().filter(|option| !option.is_empty()).map(String::from).collect())
}

fn signed_atom(text: &str) -> Option<Atom> {
    let word = text.strip_prefix('-').unwrap_or(text);
    let mut atom = tokens::atom(word).ok()?;
    if word.len() < text.len() {
        atom.number = -&atom.number;
    }
    (atom.to_string() == text).then_some(atom)
}

fn split_outside_braces(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0i64;
    let separates = |character| {
        depth += i64::from(character == '{') - i64::from(character == '}');
        depth == 0 && character == separator
    };
    text.split(separates).collect()
}
