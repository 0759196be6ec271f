//! The games that come with caniwin.

use crate::request::refusal::Refusal;
use caniwin_core::runtime::Result;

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

    fn names(&self) -> impl Iterator<Item = &'static str> {
        self.aliases.iter().copied().chain([self.name])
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
        "domineering",
        "cram",
        "clobber",
        "amazons",
        "nogo",
        "toppling-dominoes",
        "toads-and-frogs",
        "node-kayles",
        "col",
        "snort",
        "hackenbush",
        "tic-tac-toe",
        "connect-four",
        "breakthrough",
        "hex",
        "othello",
        "kalah",
        "dots-and-boxes",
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
    if let Some(entry) = catalogue().iter().find(|entry| entry.names().any(|name| name == wanted)) {
        return Ok(entry);
    }
    let advice = match nearest(&wanted) {
        Some(known) => format!("did you mean `{known}`?"),
        None if name.starts_with(['{', '*', '^']) => format!("a value is written `value:{name}`"),
        None => "`caniwin games` lists the catalogue, and a rules file ends in .game".into(),
    };
    Err(Refusal::UnknownGame(name.into(), advice).into())
}

/// A name of which `wanted` could be a misspelling. Another number is another problem.
fn nearest(wanted: &str) -> Option<&'static str> {
    let number = |name: &str| name.chars().filter(char::is_ascii_digit).collect::<String>();
    let distance = |known: &&str| strsim::damerau_levenshtein(known, wanted);
    let names = catalogue().iter().flat_map(Entry::names);
    let candidates = names.filter(|known| number(known) == number(wanted));
    candidates.min_by_key(distance).filter(|known| distance(known) <= 1 + wanted.len() / 4)
}
