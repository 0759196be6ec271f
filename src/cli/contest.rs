//! `caniwin judge` and `caniwin gen`

use super::output::{self, Done};
use super::resources::Resources;
use super::subject::Subject;
use crate::Request;
use crate::request::{Answer, GenRequest, JudgeRequest};

/// What takes the place of the rules' `input` and `output`.
#[derive(clap::Args)]
pub struct Format {
    /// The layout of the contest's input, such as `t: n k / a[n]`
    #[arg(long, value_name = "TEMPLATE")]
    pub input: Option<String>,
    /// The words for a win, a loss and perhaps a draw, such as Alice,Bob,Draw; or `total`
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    pub output: Option<String>,
}

/// Print what an accepted solution prints for the contest's input on standard input
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caniwin judge problem.game < sample.txt
  echo 3 2 3 4 | caniwin judge divisor --input 't: n' --output Alice,Bob")]
pub struct Judge {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    format: Format,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    resources: Resources,
}

/// Make a contest's input of random cases, with about as many wins as losses
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caniwin gen problem.game --count 100 --seed 7
  caniwin gen nim-heaps 'len(a)=1..8' 'a[]=1..100' --input 't: n / a[n]'")]
pub struct Gen {
    #[command(flatten)]
    subject: Subject,
    /// How many cases: 10, or 1 where the input has no count of cases
    #[arg(long, value_name = "N")]
    count: Option<u64>,
    /// The same seed gives the same cases
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    format: Format,
    /// Print one JSON object, which has the answers too
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    resources: Resources,
}

impl Judge {
    pub fn run(self) -> Done {
        let request = JudgeRequest {
            subject: self.subject.into(),
            input: self.format.input,
            output: self.format.output,
            cases: None,
        };
        let response = self.resources.respond(Request::Judge(request))?;
        // Samples often end with one huge case, which must not cost the answers before it.
        if let (Some(Answer::Judge(so_far)), true) =
            (&response.answer, response.error.is_some() && !self.json)
        {
            so_far.answers.iter().try_for_each(|answer| output::print(format!("{answer}\n")))?;
        }
        Ok(response)
    }
}

impl Gen {
    pub fn run(self) -> Done {
        let request = GenRequest {
            subject: self.subject.into(),
            count: self.count,
            seed: self.seed,
            input: self.format.input,
            output: self.format.output,
        };
        self.resources.respond(Request::Gen(request))
    }
}
