//! The game and inputs that a command is about.

use std::path::PathBuf;

use caniwin::{Inputs, Position, Result, Rules, Solver};

use crate::arguments::unprotect;
use crate::output::bad_input;

#[derive(clap::Args)]
pub struct Subject {
    /// A game from `caniwin games` or a rules file, then its inputs, as values in order or as
    /// name=value. A lone + starts another part of a sum
    #[arg(value_name = "GAME INPUT", value_parser = unprotect)]
    words: Vec<String>,
    /// The rules themselves, in place of a game
    #[arg(short = 'e', long = "rules", value_name = "RULES", allow_hyphen_values = true)]
    rules: Option<String>,
    /// Misère play: win and loss change places at every ending
    #[arg(long)]
    misere: bool,
}

/// A subject that is one position.
#[derive(clap::Args)]
pub struct Start {
    #[command(flatten)]
    subject: Subject,
    /// Play a sum with one part for each number in this file (- is standard input)
    #[arg(long, value_name = "FILE")]
    heaps: Option<PathBuf>,
}

fn is_file(word: &str) -> bool {
    word.contains(['/', std::path::MAIN_SEPARATOR]) || word.to_lowercase().ends_with(".game")
}

fn is_never_a_game(word: &str) -> bool {
    word.starts_with('@') || word.contains('=')
}

/// The rules that a GAME word stands for.
pub fn load(word: &str) -> Result<Rules> {
    let family = word.split_once(':').is_some_and(|it| ["octal", "subtract"].contains(&it.0));
    match word {
        _ if is_never_a_game(word) => Err(bad_input(format!(
            "expected a game, but `{word}` is an input; rules on the command line follow -e"
        ))),
        _ if is_file(word) && !family => Rules::from_file(word),
        _ => Rules::named(word),
    }
}

impl Subject {
    pub fn inputs(&self) -> Result<Inputs> {
        let (mut rules, words) = match (&self.rules, self.words.split_first()) {
            (Some(source), _) => (self.finish(Rules::parse(source)?)?, &self.words[..]),
            (None, Some((game, words))) => (self.finish(load(game)?)?, words),
            (None, None) => return Err(bad_input("no game is given: `caniwin games` lists them")),
        };
        if words == ["+"] && rules.takes_text() {
            return rules.inputs(words);
        }
        let mut parts = words.split(|word| word == "+");
        let mut inputs = rules.inputs(parts.next().unwrap_or_default())?;
        for part in parts {
            let Some((first, rest)) = part.split_first() else {
                return Err(bad_input("each `+` must be followed by a part of the sum"));
            };
            inputs = match self.game_of_part(first, &rules)? {
                Some(game) => {
                    rules = self.finish(game)?;
                    inputs.plus(rules.inputs(rest)?)
                }
                None => inputs.plus_another(part)?,
            };
        }
        Ok(inputs)
    }

    /// The game that the first word of a later part names, if it names one.
    fn game_of_part(&self, word: &str, previous: &Rules) -> Result<Option<Rules>> {
        let boolean = ["true", "false"].contains(&word.to_lowercase().as_str());
        let wordlike = is_file(word) || (word.starts_with(char::is_alphabetic) && !boolean);
        match () {
            () if self.rules.is_some() || is_never_a_game(word) || !wordlike => Ok(None),
            () if previous.takes_text() && !is_file(word) => Ok(load(word).ok()),
            () => load(word).map(Some),
        }
    }

    fn finish(&self, rules: Rules) -> Result<Rules> {
        if self.misere { rules.misere() } else { Ok(rules) }
    }
}

impl Start {
    pub fn position(&self, solver: &Solver) -> Result<Position> {
        let inputs = self.subject.inputs()?;
        match &self.heaps {
            Some(file) => inputs.heaps(file, solver.budget()),
            None => inputs.position(solver.budget()),
        }
    }
}
