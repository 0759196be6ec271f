//! The games that come with caniwin.

use crate::runtime::{Error, Result};

/// A game of the catalogue.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// Its main name.
    pub name: &'static str,
    /// Other names for it.
    pub aliases: &'static [&'static str],
    /// Its rules, which open with a description.
    pub source: &'static str,
}

impl Entry {
    /// The first line of the description.
    pub fn title(&self) -> &'static str {
        self.source.lines().next().unwrap_or("").trim_start_matches("# ").trim_end_matches('.')
    }
}

macro_rules! entries {
    ($($name:literal $(| $alias:literal)*,)*) => {
        &[$(Entry {
            name: $name,
            aliases: &[$($alias),*],
            source: include_str!(concat!("../../games/", $name, ".game")),
        }),*]
    };
}

/// Every game of the catalogue.
pub fn catalogue() -> &'static [Entry] {
    entries![
        "divisor" | "lc1025",
        "pick" | "can-i-win" | "lc464",
        "nim",
        "kayles",
        "dawson",
        "grundy",
        "wythoff",
        "euclid",
        "fibonacci-nim",
        "subtract-a-square" | "lc1510",
        "chomp",
        "juniper-green",
        "thirty-one",
        "either-end",
        "take-three" | "lc292",
        "flip" | "lc294",
        "predict-the-winner" | "lc486",
        "stone-game" | "lc877",
        "cat-and-mouse" | "lc913",
        "stone-game-3" | "lc1406",
        "stone-game-7" | "lc1690",
        "nim-heaps" | "lc1908",
        "colored-pieces" | "lc2038",
        "coins" | "lc3222",
    ]
}

pub(super) fn find(name: &str) -> Result<&'static Entry> {
    let wanted = name.to_lowercase().replace('_', "-");
    let names = |entry: &'static Entry| entry.aliases.iter().copied().chain([entry.name]);
    catalogue().iter().find(|entry| names(entry).any(|it| it == wanted)).ok_or_else(|| {
        let distance = |known: &&str| strsim::damerau_levenshtein(known, &wanted);
        let nearest = catalogue().iter().flat_map(names).min_by_key(distance);
        let advice = match nearest.filter(|known| distance(known) <= 1 + wanted.len() / 4) {
            Some(known) => format!("did you mean `{known}`?"),
            None => "`caniwin games` lists the catalogue, and a rules file ends in .game".into(),
        };
        Error::input(format!("unknown game `{name}`: {advice}"))
    })
}
