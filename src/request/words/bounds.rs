//! `len(a)=1..8` and `a[]=1..100`, which bound a collection that is left free.

use super::{Word, scalar, within};
use caniwin_core::runtime::{Error, Result};
use caniwin_lang::{Interval, Program, number};
use caniwin_solve::Given;
use caniwin_solve::inputs::Bound;

#[derive(Clone, Copy)]
enum Measured {
    Length,
    Items,
}

struct Written<'a> {
    measured: Measured,
    name: &'a str,
    range: &'a str,
}

fn written(word: &str) -> Option<Written<'_>> {
    let (left, range) = word.split_once('=')?;
    let (measured, name) = match left.strip_suffix("[]") {
        Some(name) => (Measured::Items, name),
        None => (Measured::Length, left.strip_prefix("len(")?.strip_suffix(')')?),
    };
    Some(Written { measured, name, range })
}

/// In a game that takes text, a word with an unknown name is that text.
pub(super) fn is_bound(program: &Program, word: &str) -> bool {
    written(word).is_some_and(|bound| {
        !program.takes_text() || program.input_names().any(|name| name == bound.name)
    })
}

/// Those among `words`, at most one for each input.
pub(super) fn read(program: &Program, words: &[Word], given: &[Given]) -> Result<Vec<Bound>> {
    let mut bounds: Vec<Bound> = Vec::new();
    let words = words.iter().filter_map(Word::written).filter(|word| is_bound(program, word));
    for (word, Written { measured, name, range }) in
        words.filter_map(|word| Some((word, written(word)?)))
    {
        let refused = |cause: &str| Error::input(format!("`{word}`: {name} {cause}"));
        let slot = program.declarations.iter().position(|it| it.is_input() && *it.name == *name);
        let slot = slot.ok_or_else(|| refused("is no input of the game"))?;
        if matches!(given[slot], Given::One(_)) {
            return Err(refused("has a value, so it takes no bounds"));
        }
        let single = || number::parse(range).map(Interval::point).map_err(Error::input);
        let range = scalar::input_range(range)
            .unwrap_or_else(single)
            .map_err(|error| within(&format!("`{word}`"), error))?;
        let place = bounds.iter().position(|bound| bound.slot == slot).unwrap_or_else(|| {
            bounds.push(Bound { slot, ..Bound::default() });
            bounds.len() - 1
        });
        let own = match measured {
            Measured::Length => &mut bounds[place].len,
            Measured::Items => &mut bounds[place].items,
        };
        if own.replace(range).is_some() {
            return Err(refused("is bounded twice"));
        }
    }
    Ok(bounds)
}
