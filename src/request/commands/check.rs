//! `check`

use std::fmt::{self, Formatter};
use std::time::Duration;

use serde::Serialize;
use serde::ser::SerializeMap;

use super::job::Job;
use super::{ContestOptions, Script};
use crate::request::json::{self, Keys, Written};
use crate::request::options::options;
#[cfg(feature = "cli")]
use crate::request::parse;
use crate::request::refusal::Refusal;
use crate::request::{Answer, Side, Subject, prose};
use caniwin_core::runtime::Result;
use caniwin_core::values::Outcome;
use caniwin_prove::check;
use caniwin_prove::check::{Candidate, Counterexample, Function, Randomness, Report};
use caniwin_prove::pattern::show_inputs;
use caniwin_solve::Bindings;
use caniwin_solve::Move;
use caniwin_solve::space::Quantity;

const PROGRAM_TIMEOUT: Duration = Duration::from_secs(5);

options! {
    /// Is my formula, strategy or program right?
    ///
    /// An input that is left out is free, and a range says where to check.
    #[command(group = clap::ArgGroup::new("candidate").required(true))]
    #[command(after_help = "\
Examples:
  caniwin check divisor --claim 'n % 2 == 0'
  caniwin check pick 1..8 1..36 --strategy 'x = max(pool)'
  caniwin check divisor 1..200 --program 'python3 solution.py'
  caniwin check nim-heaps 'a[]=1..10^9' --input 't: n / a[n]' --output Alice,Bob --program ./a.out")]
    pub struct CheckRequest {
        /// The game and its inputs.
        #[both(flatten)]
        pub subject: Subject,
        /// A condition that should be true exactly when the first player wins
        #[arg(long, value_name = "EXPR", group = "candidate", allow_hyphen_values = true)]
        pub claim: Option<String>,
        /// The claim is the Grundy value
        #[arg(long, conflicts_with_all = ["score", "strategy", "program"])]
        pub grundy: bool,
        /// The claim is the score
        #[arg(long, conflicts_with_all = ["strategy", "program"])]
        pub score: bool,
        /// Values for a move's loop variables or fields that should win every winning start
        #[arg(long, value_name = "ASSIGNMENTS", group = "candidate")]
        pub strategy: Option<String>,
        /// A shell command that reads the contest's input, or else one line, and prints who wins, or the score
        #[arg(long, value_name = "COMMAND", group = "candidate")]
        pub program: Option<String>,
        /// A function of the calling program, which JSON can't hold.
        #[serde(skip)]
        #[arg(skip)]
        pub function: Option<Function>,
        /// How long the program may take on each input
        #[arg(long = "program-timeout", value_name = "SECONDS", default_value = "5",
            value_parser = parse::milliseconds)]
        pub program_timeout_ms: Option<u64>,
        /// The contest's input and output.
        #[both(flatten)]
        pub format: ContestOptions,
        /// After the small inputs, try this many random ones, and shrink any that fails
        #[arg(long, value_name = "N")]
        pub random: Option<u64>,
        /// The same seed gives the same random inputs
        #[arg(long, value_name = "S", default_value_t = 0)]
        pub seed: u64,
        /// Asks for the queries of the proof.
        #[both(flatten)]
        pub smt: Script,
    }
}

/// Whether a candidate is right.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckAnswer {
    /// How far it holds, or where it fails.
    pub report: Report,
    /// `claim`, `strategy`, `program` or `function`.
    noun: &'static str,
    /// Whether a program is to print a number, of which the winner says nothing.
    has_number: bool,
}

impl CheckRequest {
    fn candidate(&self) -> Result<Candidate<'_>> {
        let timeout = self.program_timeout_ms.map_or(PROGRAM_TIMEOUT, Duration::from_millis);
        let quantity = if self.score { Quantity::Score } else { Quantity::grundy_if(self.grundy) };
        Ok(match (&self.claim, &self.function, &self.strategy, &self.program) {
            _ if self.grundy && self.score => {
                return Err(Refusal::ClaimOfBoth.into());
            }
            (None, None, ..) if self.grundy || self.score => {
                return Err(Refusal::NeedsClaim.into());
            }
            (Some(claim), None, None, None) => Candidate::Claim(claim, quantity),
            (None, Some(function), None, None) => Candidate::Function(function, quantity),
            (None, None, Some(strategy), None) => Candidate::Strategy(strategy),
            (None, None, None, Some(command)) => Candidate::Program(command, timeout),
            (_, Some(_), ..) => {
                return Err(Refusal::FunctionNotAlone.into());
            }
            _ => return Err(Refusal::NotOneCandidate.into()),
        })
    }

    pub(in crate::request) fn run(&self, job: &mut Job) -> Result<()> {
        let inputs = job.inputs(&self.subject)?;
        let candidate = self.candidate()?;
        let noun = candidate.noun();
        let mut established = None;
        if self.program.is_none() && (self.format.input.is_some() || self.format.output.is_some()) {
            return Err(Refusal::NeedsProgram.into());
        }
        let format = self.format.for_game(&inputs)?;
        let has_number = self.program.is_some()
            && format.is_given()
            && inputs.is_scored()
            && format.verdicts().is_none();
        let answer = |report| Answer::Check(Box::new(CheckAnswer { report, noun, has_number }));
        let randomness = Randomness { count: self.random, seed: self.seed };
        let checked =
            check::run_check(job.planner, &inputs, candidate, format, randomness, &mut established);
        job.answer = established.map(answer);
        let report = checked?;
        job.file = self.smt.of(&report.evidence);
        job.answer = Some(answer(report));
        Ok(())
    }
}

#[derive(Serialize)]
struct CounterexampleObject<'a, I, L> {
    inputs: I,
    outcome: Outcome,
    problem: &'a str,
    line: L,
    winning_move: &'a Option<Move>,
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<&'a str>,
}

impl CheckAnswer {
    pub(in crate::request) fn write_keys<M: SerializeMap>(&self, keys: &mut Keys<M>) -> Written<M> {
        keys.put_evidence(&self.report.evidence)?;
        let object = self.report.counterexample.as_ref().map(|found| CounterexampleObject {
            inputs: Bindings(&found.inputs),
            outcome: found.outcome,
            problem: &found.problem,
            line: json::line(&found.line),
            winning_move: &found.winning_move,
            input: found.input.as_deref(),
        });
        keys.put("counterexample", object)
    }

    pub(in crate::request) fn print(&self, f: &mut Formatter, starter: Side) -> fmt::Result {
        if let Some(found) = &self.report.counterexample {
            return self.print_counterexample(f, starter, found);
        }
        writeln!(f, "The {} holds.", self.noun)?;
        prose::print_evidence(f, &self.report.evidence)
    }

    fn print_counterexample(
        &self,
        f: &mut Formatter,
        starter: Side,
        found: &Counterexample,
    ) -> fmt::Result {
        let place =
            if found.inputs.is_empty() { "the start".into() } else { show_inputs(&found.inputs) };
        writeln!(f, "The {} fails at {place}.", self.noun)?;
        let truth = match found.outcome {
            Outcome::Win => format!("The {} player wins", starter.name()),
            Outcome::Loss => format!("The {} player wins", starter.other().name()),
            Outcome::Draw => "It is a draw".into(),
        };
        if self.has_number {
            writeln!(f, "There {}.", found.problem)?;
        } else if found.line.is_empty() {
            writeln!(f, "{truth}, but {}.", found.problem)?;
        } else {
            writeln!(f, "{truth}, but after")?;
            prose::print_line(f, starter, &found.line, &[])?;
            writeln!(f, "{}.", found.problem)?;
        }
        found.input.iter().try_for_each(|input| write!(f, "Its input:\n{input}"))?;
        found.winning_move.iter().try_for_each(|choice| writeln!(f, "Winning move: {choice}"))
    }
}
