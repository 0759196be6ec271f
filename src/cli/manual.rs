//! `caniwin completions` and `caniwin man`

use std::io::Write;

use clap::Command;

use super::output::{self, Done};
use crate::Response;

/// Print the script that completes commands and options in a shell.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caniwin completions bash > ~/.local/share/bash-completion/completions/caniwin
  caniwin completions fish > ~/.config/fish/completions/caniwin.fish")]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(&self, mut cli: Command) -> Done {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut cli, "caniwin", &mut script);
        output::print(script)?;
        Ok(Response::default())
    }
}

/// Print the manual page.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caniwin man | man -l -
  caniwin man > ~/.local/share/man/man1/caniwin.1")]
pub struct Man {}

const EXIT_STATUS: &str = ".SH \"EXIT STATUS\"\n0 answered; 1 counterexample found; 2 bad input or rules; \
    3 over the memory or time budget; 4 system failure; 130 interrupted.\n";

impl Man {
    pub fn run(&self, cli: Command) -> Done {
        let mut cli = cli.disable_help_subcommand(true);
        cli.build();
        let out = &mut Vec::new();
        let page = clap_mangen::Man::new(cli.clone());
        page.render_title(out)?;
        page.render_name_section(out)?;
        page.render_synopsis_section(out)?;
        // One page holds every command, each under its own heading.
        for command in cli.get_subcommands() {
            let (page, mut text) = (clap_mangen::Man::new(command.clone()), Vec::new());
            page.render_synopsis_section(&mut text)?;
            page.render_description_section(&mut text)?;
            page.render_options_section(&mut text)?;
            writeln!(out, ".SH \"CANIWIN {}\"", command.get_name().to_uppercase())?;
            let text = String::from_utf8_lossy(&text);
            let mut lines =
                text.lines().filter(|line| !line.starts_with(".ie ") && !line.starts_with(".el "));
            lines.try_for_each(|line| writeln!(out, "{}", line.replace(".SH ", ".SS ")))?;
            let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples =
                examples.replace("Examples:\n", "").replace('-', "\\-").replace('\'', "\\(aq");
            writeln!(out, ".SS EXAMPLES\n.nf\n{examples}\n.fi")?;
        }
        out.write_all(EXIT_STATUS.as_bytes())?;
        output::print(out)?;
        Ok(Response::default())
    }
}
