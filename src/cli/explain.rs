//! `caniwin explain`

use super::output::Done;
use super::resources::Resources;
use super::subject::Start;
use crate::Request;
use crate::request::ExplainRequest;

/// Every move with its result and the reply that refutes it, then a best line.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caniwin explain divisor 4
  caniwin explain pick 10 40
  caniwin explain divisor 12 --strategy 'x = n // 2'")]
pub struct Explain {
    #[command(flatten)]
    start: Start,
    /// Show this strategy playing against itself, such as 'x = max(pool)'
    #[arg(long, value_name = "ASSIGNMENTS")]
    strategy: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    resources: Resources,
}

impl Explain {
    pub fn run(self) -> Done {
        let request = ExplainRequest {
            subject: self.start.subject.into(),
            heaps: self.start.heaps,
            strategy: self.strategy,
        };
        self.resources.respond_with_moves(Request::Explain(request))
    }
}
