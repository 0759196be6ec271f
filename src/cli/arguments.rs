//! Lets inputs such as `-3..5`, `-1,2` and `-+-` through the option parser.

use std::convert::Infallible;
use std::ffi::OsString;

use clap::{Arg, Command};

use crate::request::Word;

/// No real argument holds this character, so it can mark the protected ones.
pub const MARK: char = '\0';

pub fn protect_negative_inputs(
    grammar: &Command,
    arguments: impl Iterator<Item = OsString>,
) -> Vec<OsString> {
    let mut previous = String::new();
    let protect = |argument: OsString| {
        let word = argument.to_string_lossy().into_owned();
        let is_input = word.strip_prefix('-').is_some_and(|rest| {
            let signs = rest.chars().all(|sign| sign == '+' || sign == '-') && word != "--";
            rest.starts_with(char::is_numeric) || signs
        });
        let marked = is_input && !takes_value(grammar, &previous);
        previous = word;
        if marked { format!("{MARK}{previous}").into() } else { argument }
    };
    arguments.map(protect).collect()
}

/// Whether arguments that could not be parsed have the option `--json`.
pub fn mention_json(arguments: &[OsString]) -> bool {
    arguments.iter().take_while(|&word| word != "--").any(|word| word == "--json")
}

fn takes_value(grammar: &Command, word: &str) -> bool {
    let is_word = |option: &Arg| {
        option.get_long().is_some_and(|long| word.strip_prefix("--") == Some(long))
            || option.get_short().is_some_and(|short| word == format!("-{short}"))
    };
    let mut options = grammar.get_subcommands().flat_map(Command::get_arguments);
    options.any(|option| is_word(option) && option.get_action().takes_values())
}

/// Makes the inputs lose their marks as they are parsed. Options stay as they are.
pub fn unprotect_inputs(argument: Arg) -> Arg {
    let unprotect = |word: &str| Ok::<Word, Infallible>(word.trim_start_matches(MARK).into());
    if argument.is_positional() { argument.value_parser(unprotect) } else { argument }
}
