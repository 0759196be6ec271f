//! The game and inputs that a command is about.

use caniwin::{Inputs, Position, Result, Rules, Solver};

use crate::arguments::unprotect;
use crate::output::bad_input;

#[derive(clap::Args)]
pub struct Subject {
    /// A game from `caniwin games`, then its inputs, as values in order or as name=value
    #[arg(value_name = "GAME INPUT", value_parser = unprotect)]
    words: Vec<String>,
    /// Misère play: win and loss change places at every ending
    #[arg(long)]
    misere: bool,
}

impl Subject {
    pub fn inputs(&self) -> Result<Inputs> {
        let Some((game, words)) = self.words.split_first() else {
            return Err(bad_input("no game is given: `caniwin games` lists them"));
        };
        let rules = Rules::named(game)?;
        if self.misere { rules.misere()? } else { rules }.inputs(words)
    }

    pub fn position(&self, solver: &Solver) -> Result<Position> {
        self.inputs()?.position(solver.budget())
    }
}
