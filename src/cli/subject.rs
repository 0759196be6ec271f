//! The arguments that say which game and inputs a command is about.

use super::arguments::unprotect;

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
    /// Who starts: 0 for the first player, 1 for the second
    #[arg(long, value_name = "0|1", default_value_t = 0, value_parser = clap::value_parser!(u8).range(0..=1))]
    turn: u8,
}

/// A subject that is one position.
#[derive(clap::Args)]
pub struct Start {
    #[command(flatten)]
    pub subject: Subject,
    /// Play a sum with one part for each number in this file (- is standard input)
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    pub heaps: Option<String>,
}

impl From<Subject> for crate::request::Subject {
    fn from(arguments: Subject) -> Self {
        Self {
            words: arguments.words,
            rules: arguments.rules,
            misere: arguments.misere,
            turn: arguments.turn,
            ..Self::default()
        }
    }
}
