//! `caniwin games`

use super::output::Done;
use super::session::Session;
use crate::request::GamesRequest;
use crate::{Budget, Request, Solver};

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
    pub json: bool,
}

impl Games {
    pub fn run(self) -> Done {
        let request = GamesRequest { name: self.name, ..Default::default() };
        let mut session = Session { solver: Solver::default(), budget: Budget::default() };
        session.respond(Request::Games(request))
    }
}
