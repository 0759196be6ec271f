//! The command line: arguments and printing.

mod arguments;
mod explain;
mod games;
mod output;
mod period;
mod play;
mod resources;
mod solve;
mod subject;
mod table;

use std::process::ExitCode;

use caniwin::ErrorKind;
use clap::{Parser, Subcommand};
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
    Games(games::Games),
}

fn main() -> ExitCode {
    let cli = Cli::parse_from(arguments::protect_negative_inputs::<Cli>(std::env::args_os()));
    let mut out = Output::new();
    let result = match cli.command {
        Command::Solve(command) => command.run(&mut out),
        Command::Table(command) => command.run(&mut out),
        Command::Explain(command) => command.run(&mut out),
        Command::Play(command) => command.run(&mut out),
        Command::Period(command) => command.run(&mut out),
        Command::Games(command) => command.run(&mut out),
    };
    resources::finish();
    match result.and(out.finish()) {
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
