//! `caniwin games`

use caniwin::request::GamesRequest;
use caniwin::{Budget, Request, Solver};

use crate::output::Done;
use crate::session::Session;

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
        let mut request = GamesRequest::default();
        request.name = self.name;
        let mut session = Session { solver: Solver::default(), budget: Budget::default() };
        session.respond(Request::Games(request))
    }
}
