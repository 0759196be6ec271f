//! The game and inputs that a command is about.

use std::collections::BTreeMap;

use super::files::{self, Content, Fetcher};
use super::options::options;
use super::rules::{NAMELESS, Rules};
use super::words::{self, Parameters, Reader, Sizes, Word};
use super::{Side, family};
use crate::request::refusal::Refusal;
use caniwin_core::runtime::Result;

options! {
    /// A game and its inputs. In JSON its keys are those of the request.
    pub struct Subject {
        /// A game from `caniwin games` or a rules file, then its inputs, as values in order or as
        /// name=value. A lone + starts another part of a sum
        #[arg(value_name = "GAME INPUT")]
        pub words: Vec<Word>,
        /// The rules themselves, in place of a game
        #[arg(short = 'e', long = "rules", value_name = "RULES", allow_hyphen_values = true)]
        pub rules: Option<String>,
        /// Misère play: win and loss change places at every ending
        #[arg(long)]
        pub misere: bool,
        /// Who starts: 0 for the first player, 1 for the second
        #[arg(long, value_name = "0|1", default_value_t = 0,
            value_parser = clap::value_parser!(u8).range(0..=1))]
        pub turn: u8,
        /// The text of each file that the request names, by that name.
        #[arg(skip)]
        pub files: BTreeMap<String, String>,
    }
}

options! {
    /// The sizes of heaps, each of which becomes a part of the sum.
    pub struct Heaps {
        /// Play a sum with one part for each number in this file (- is standard input)
        #[serde(rename = "heaps")]
        #[arg(long = "heaps", value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
        pub sizes: Option<Sizes>,
    }
}

/// One part of a sum, before its words are read.
pub(super) struct PartWords<'a> {
    pub rules: Rules,
    pub words: &'a [Word],
    pub parameters: Parameters,
}

/// Gives the rules that a word stands for.
type Load<'a> = dyn FnMut(&str) -> Result<Rules> + 'a;

impl Subject {
    /// Who is to move at the start.
    pub(super) fn starter(&self) -> Side {
        if self.turn == 0 { Side::First } else { Side::Second }
    }

    /// Which words are files depends on the rules, so these are read first.
    pub(super) fn fetch(&self, fetcher: &mut Fetcher) -> Result<()> {
        let own_rules = self.rules.as_deref().map(Rules::parse).transpose()?;
        let parts = self.parts(own_rules, &mut |word| {
            fetch_game(word, fetcher)?;
            load(word, &mut Reader::new(&fetcher.files, fetcher.budget)?)
        })?;
        for PartWords { rules, words, parameters } in parts {
            for name in words::files_named(&rules.program, words, parameters)? {
                fetcher.fetch(name, Content::Input)?;
            }
        }
        Ok(())
    }

    /// Its `rules`, compiled.
    pub(super) fn own_rules(&self, reader: &Reader) -> Result<Option<Rules>> {
        let compile = |source: &String| Rules::known_or_compiled(NAMELESS, source, reader);
        self.rules.as_ref().map(compile).transpose()
    }

    /// The parts of the sum, of which there is at least one.
    pub(super) fn parts(
        &self,
        own_rules: Option<Rules>,
        load: &mut Load,
    ) -> Result<Vec<PartWords<'_>>> {
        let (rules, words) = match (own_rules, self.words.split_first()) {
            (Some(rules), _) => (rules, &self.words[..]),
            (None, Some((Word::Written(game), words))) => (load(game)?, words),
            (None, _) => {
                return Err(Refusal::NoGame.into());
            }
        };
        let first = self.with_own_game(rules, words)?;
        let is_plus = |word: &Word| word.written() == Some("+");
        if matches!(words, [only] if is_plus(only)) && first.rules.program.takes_text() {
            return Ok(vec![first]);
        }
        let mut groups = words.split(is_plus);
        let mut parts = vec![PartWords { words: groups.next().unwrap_or_default(), ..first }];
        for words in groups {
            let Some((opening, rest)) = words.split_first() else {
                return Err(Refusal::EmptyPart.into());
            };
            let previous = parts[parts.len() - 1].rules.clone();
            parts.push(match self.game_of_part(opening, &previous, load)? {
                Some(rules) => self.with_own_game(rules, rest)?,
                None => PartWords { rules: previous, words, parameters: Parameters::Inherited },
            });
        }
        Ok(parts)
    }

    fn with_own_game<'a>(&self, rules: Rules, words: &'a [Word]) -> Result<PartWords<'a>> {
        let rules = if self.misere { rules.misere()? } else { rules };
        Ok(PartWords { rules, words, parameters: Parameters::Own })
    }

    /// The game that the first word of a later part names, if it names one.
    fn game_of_part(
        &self,
        word: &Word,
        previous: &Rules,
        load: &mut Load,
    ) -> Result<Option<Rules>> {
        let Some(word) = word.written() else { return Ok(None) };
        let is_boolean = ["true", "false"].contains(&word.to_lowercase().as_str());
        let is_wordlike = is_file(word) || (word.starts_with(char::is_alphabetic) && !is_boolean);
        if self.rules.is_some() || is_never_a_game(word) || !is_wordlike {
            Ok(None)
        } else if previous.program.takes_words() && !is_file(word) && !family::is_value(word) {
            Ok(load(word).ok())
        } else {
            load(word).map(Some)
        }
    }
}

/// The rules that a word stands for: a file, a game of the catalogue, or one of a family.
pub(super) fn load(word: &str, reader: &mut Reader) -> Result<Rules> {
    if is_never_a_game(word) {
        Err(Refusal::InputForGame(word.into()).into())
    } else if is_file(word) {
        Rules::known_or_compiled(word, files::text(reader.files, word)?, reader)
    } else {
        Rules::by_name(word, reader)
    }
}

/// Fetches any file that [`load`] will need.
pub(super) fn fetch_game(word: &str, fetcher: &mut Fetcher) -> Result<()> {
    match family::file_named(word) {
        _ if is_never_a_game(word) => Ok(()),
        Some(amounts) => fetcher.fetch(amounts, Content::Input),
        None if is_file(word) => fetcher.fetch(word, Content::Rules),
        None => Ok(()),
    }
}

fn is_file(word: &str) -> bool {
    let has_folder = word.contains(['/', std::path::MAIN_SEPARATOR]);
    (has_folder || word.to_lowercase().ends_with(".game")) && !family::is_member(word)
}

fn is_never_a_game(word: &str) -> bool {
    word.starts_with('@') || word.contains('=')
}
