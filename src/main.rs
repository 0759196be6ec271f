//! The `caniwin` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    caniwin::cli::run(std::env::args_os()).into()
}
