//! Lets inputs such as `-3..5`, `-1,2` and `-+-` through the option parser.

use std::convert::Infallible;
use std::ffi::OsString;

use clap::CommandFactory;

/// No real argument holds this character, so it can mark the protected ones.
pub const MARK: char = '\0';

pub fn protect_negative_inputs<C: CommandFactory>(
    arguments: impl Iterator<Item = OsString>,
) -> Vec<OsString> {
    let mut previous = String::new();
    let protect = |argument: OsString| {
        let word = argument.to_string_lossy().into_owned();
        let is_input = word.strip_prefix('-').is_some_and(|rest| {
            let signs = rest.chars().all(|sign| sign == '+' || sign == '-') && word != "--";
            rest.starts_with(char::is_numeric) || signs
        });
        let marked = is_input && !takes_value::<C>(&previous);
        previous = word;
        if marked { format!("{MARK}{previous}").into() } else { argument }
    };
    arguments.map(protect).collect()
}

/// Whether arguments that could not be parsed have the option `--json`.
pub fn mention_json(arguments: &[OsString]) -> bool {
    arguments.iter().take_while(|&word| word != "--").any(|word| word == "--json")
}

fn takes_value<C: CommandFactory>(word: &str) -> bool {
    let is_word = |option: &clap::Arg| {
        option.get_long().is_some_and(|long| word.strip_prefix("--") == Some(long))
            || option.get_short().is_some_and(|short| word == format!("-{short}"))
    };
    word.starts_with('-') && {
        let command = C::command();
        let mut options = command.get_subcommands().flat_map(clap::Command::get_arguments);
        options.any(|option| is_word(option) && option.get_action().takes_values())
    }
}

pub fn unprotect(word: &str) -> Result<String, Infallible> {
    Ok(word.trim_start_matches(MARK).to_owned())
}
