//! The command line: arguments and printing.

mod arguments;
mod check;
mod evidence;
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
mod resources;
mod solve;
mod subject;
mod table;

use std::process::ExitCode;

use caniwin::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use output::{Failure, Output};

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
    Period(period::Period),
    Pattern(pattern::Pattern),
    Check(check::Check),
    Plot(plot::Plot),
    Games(games::Games),
    Completions(manual::Completions),
    Man(manual::Man),
}

fn main() -> ExitCode {
    #[cfg(unix)]
    limits::prepare();
    let cli = Cli::parse_from(arguments::protect_negative_inputs::<Cli>(std::env::args_os()));
    let mut out = Output::new();
    let result = match cli.command {
        Command::Solve(command) => command.run(&mut out),
        Command::Table(command) => command.run(&mut out),
        Command::Explain(command) => command.run(&mut out),
        Command::Play(command) => command.run(&mut out),
        Command::Period(command) => command.run(&mut out),
        Command::Pattern(command) => command.run(&mut out),
        Command::Check(command) => command.run(&mut out),
        Command::Plot(command) => command.run(&mut out),
        Command::Completions(command) => command.run(Cli::command(), &mut out),
        Command::Man(command) => command.run(Cli::command(), &mut out),
        Command::Games(command) => command.run(&mut out),
    };
    resources::finish();
    let result = match (result, out.finish()) {
        (Ok(()) | Err(Failure::Refuted), Err(Failure::Error(error))) => Err(error.into()),
        (result, _) => result,
    };
    match result {
        Err(Failure::Refuted) => ExitCode::FAILURE,
        Ok(()) | Err(Failure::ClosedPipe) => ExitCode::SUCCESS,
        Err(Failure::Error(error)) => ExitCode::from(report(&error)),
    }
}

/// Prints an error and gives its exit code.
fn report(error: &caniwin::Error) -> u8 {
    output::to_stderr(&format!("\x1b[1;31merror\x1b[0m: {error}"));
    match error.kind() {
        ErrorKind::Input | ErrorKind::Rules => 2,
        ErrorKind::Memory | ErrorKind::Time => 3,
        ErrorKind::Cancelled => 130,
        _ => 4,
    }
}
