//! `caniwin solve`

use super::output::Done;
use super::resources::Resources;
use super::subject::Start;
use crate::Request;
use crate::request::SolveRequest;

/// Who wins, and with which move?
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caniwin solve pick 10 12
  caniwin solve divisor 10^18 --all --grundy
  caniwin solve nim 3 + 4 + kayles 7
  caniwin solve -e 'state n in 0..; move n -= x for x in [2, 3, 5]' 100
  caniwin solve pick 10 40 pool=1,2,5,9 reached=28")]
pub struct Solve {
    #[command(flatten)]
    start: Start,
    /// List every winning move
    #[arg(long)]
    all: bool,
    /// Give the Grundy value too
    #[arg(long)]
    grundy: bool,
    /// Give the number of moves too, when the winner hurries and the loser delays
    #[arg(long)]
    remoteness: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    resources: Resources,
}

impl Solve {
    pub fn run(self) -> Done {
        let request = SolveRequest {
            subject: self.start.subject.into(),
            heaps: self.start.heaps,
            all: self.all,
            grundy: self.grundy,
            remoteness: self.remoteness,
        };
        self.resources.respond_with_moves(Request::Solve(request))
    }
}
