//! The command line: arguments and printing. It is in the library so that the Python package can
//! hold it too, and is no part of the API.

mod arguments;
mod check;
mod contest;
mod explain;
mod games;
#[cfg(unix)]
mod limits;
mod manual;
mod output;
mod pattern;
mod period;
mod play;
mod plot;
mod progress;
mod resources;
mod session;
#[cfg(unix)]
mod signals;
mod solve;
mod subject;
mod table;
mod value;
mod watch;

use std::ffi::OsString;

use crate::{Error, ErrorKind, Response};
use clap::{CommandFactory, Parser, Subcommand};
use output::{Done, Failure};
pub use resources::parse_size;

/// An exact solver for two-player games of numbers.
#[derive(Parser)]
#[command(name = "caniwin", version, arg_required_else_help = true, max_term_width = 100)]
#[command(after_help = "\
Examples:
  caniwin solve pick 10 12
  caniwin table divisor 1..20 --grundy
  caniwin games")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Solve),
    Table(table::Table),
    Explain(explain::Explain),
    Play(play::Play),
    Value(value::Value),
    Period(period::Period),
    Pattern(pattern::Pattern),
    Check(check::Check),
    Judge(contest::Judge),
    Gen(contest::Gen),
    Plot(plot::Plot),
    Games(games::Games),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Command {
    fn wants_json(&self) -> bool {
        match self {
            Self::Solve(command) => command.json,
            Self::Table(command) => command.json,
            Self::Explain(command) => command.json,
            Self::Value(command) => command.json,
            Self::Period(command) => command.json,
            Self::Pattern(command) => command.json,
            Self::Check(command) => command.json,
            Self::Judge(command) => command.json,
            Self::Gen(command) => command.json,
            Self::Plot(command) => command.json,
            Self::Games(command) => command.json,
            Self::Play(_) | Self::Completions(_) | Self::Man(_) => false,
        }
    }

    fn run(self) -> Done {
        match self {
            Self::Solve(command) => command.run(),
            Self::Table(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Play(command) => command.run(),
            Self::Value(command) => command.run(),
            Self::Period(command) => command.run(),
            Self::Pattern(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Judge(command) => command.run(),
            Self::Gen(command) => command.run(),
            Self::Plot(command) => command.run(),
            Self::Games(command) => command.run(),
            Self::Completions(command) => command.run(Cli::command()),
            Self::Man(command) => command.run(Cli::command()),
        }
    }
}

/// Runs the command that `arguments` give after the program's name, and gives its exit code.
///
/// It takes over the signals and the output of the process, and may end it.
pub fn run(arguments: impl Iterator<Item = OsString>) -> u8 {
    #[cfg(unix)]
    limits::prepare();
    let command = parse(arguments);
    if command.wants_json() {
        output::use_json();
    }
    let code = match command.run() {
        Ok(response) => conclude(&response),
        Err(Failure::Error(error)) => conclude(&error.into()),
        Err(Failure::ClosedPipe) => 0,
    };
    watch::pass_on_termination();
    code
}

/// The command, unless the arguments ask for help or are wrong, which ends the process.
fn parse(arguments: impl Iterator<Item = OsString>) -> Command {
    let arguments = arguments::protect_negative_inputs::<Cli>(arguments);
    let usage = match Cli::try_parse_from(&arguments) {
        Ok(cli) => return cli.command,
        Err(usage) => usage,
    };
    if usage.use_stderr() && arguments::mention_json(&arguments) {
        let text = usage.to_string().replace(arguments::MARK, "");
        let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        output::use_json();
        let _ = output::finish(&Error::new(ErrorKind::Input, cause.trim_end()).into());
    }
    usage.exit()
}

/// Prints a response and gives its exit code.
fn conclude(response: &Response) -> u8 {
    let unwritten = match output::finish(response) {
        Err(Failure::Error(error)) => Some(error),
        Ok(()) | Err(Failure::ClosedPipe) => None,
    };
    match response.error.as_ref().or(unwritten.as_ref()) {
        Some(error) => {
            output::report(error);
            watch::exit_code(error.kind())
        }
        None if response.is_refuted() => 1,
        None => 0,
    }
}
