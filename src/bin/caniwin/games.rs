//! `caniwin games`

use std::io::Write;

use caniwin::{Rules, catalogue};
use serde_json::json;

use crate::output::{Done, Output};

/// The catalogue; with a name, that game's rules.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caniwin games
  caniwin games pick")]
pub struct Games {
    /// The game whose rules to print
    name: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Games {
    pub fn run(&self, out: &mut Output) -> Done {
        let Some(name) = &self.name else { return self.list(out) };
        let rules = crate::subject::load(name)?;
        if self.json {
            let inputs: Vec<&str> = rules.input_names().collect();
            return out
                .json(&json!({"name": rules.name(), "inputs": inputs, "rules": rules.source()}));
        }
        Ok(writeln!(out, "{}", rules.source().trim_end())?)
    }

    fn list(&self, out: &mut Output) -> Done {
        let mut games = Vec::new();
        for entry in catalogue() {
            let rules = Rules::named(entry.name)?;
            let (name, title, aliases) = (entry.name, entry.title(), entry.aliases);
            let inputs: Vec<&str> = rules.input_names().collect();
            if self.json {
                games.push(
                    json!({"name": name, "aliases": aliases, "inputs": inputs, "title": title}),
                );
                continue;
            }
            let usage = format!("{name} {}", inputs.join(" ").to_uppercase());
            let also = if aliases.is_empty() {
                String::new()
            } else {
                format!("; also {}", aliases.join(", "))
            };
            writeln!(out, "{usage:26} {title}{also}")?;
        }
        if self.json {
            return out.json(&json!({"games": games}));
        }
        writeln!(out, "{:26} An octal game, such as octal:0.77", "octal:CODE N")?;
        Ok(writeln!(out, "{:26} A subtraction game, such as subtract:2,3,5", "subtract:SET N")?)
    }
}
