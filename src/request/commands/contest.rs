//! `judge` and `gen`

use std::fmt::{self, Formatter};

use serde::ser::SerializeMap;

use super::job::Job;
use crate::request::json::{Keys, Written};
use crate::request::options::options;
use crate::request::refusal::Refusal;
use crate::request::{Answer, Subject};
use caniwin_core::runtime::{Error, Result};
use caniwin_lang::{ContestFormat, Layout, MOST_ITEMS, Output};
use caniwin_prove::check;
use caniwin_prove::pattern;
use caniwin_solve::Inputs;
use caniwin_solve::space::Space;

const USUAL_COUNT: u64 = 10;

options! {
    /// Print what an accepted solution prints for the contest's input on standard input
    #[command(after_help = "\
Examples:
  caniwin judge problem.game < sample.txt
  echo 3 2 3 4 | caniwin judge divisor --input 't: n' --output Alice,Bob")]
    pub struct JudgeRequest {
        /// The game, and any inputs that the contest doesn't give.
        #[both(flatten)]
        pub subject: Subject,
        /// The name of the file with the contest's input. The default is `-`.
        #[arg(skip)]
        pub cases: Option<String>,
        /// The contest's input and output.
        #[both(flatten)]
        pub format: ContestOptions,
    }
}

options! {
    /// Make a contest's input of random cases, with about as many wins as losses
    #[command(after_help = "\
Examples:
  caniwin gen problem.game --count 100 --seed 7
  caniwin gen nim-heaps 'len(a)=1..8' 'a[]=1..100' --input 't: n / a[n]'")]
    pub struct GenRequest {
        /// The game, with values, ranges and bounds for its inputs.
        #[both(flatten)]
        pub subject: Subject,
        /// How many cases: 10, or 1 where the input has no count of cases
        #[arg(long, value_name = "N")]
        pub count: Option<u64>,
        /// The same seed gives the same cases
        #[arg(long, value_name = "S", default_value_t = 0)]
        pub seed: u64,
        /// The contest's input and output.
        #[both(flatten)]
        pub format: ContestOptions,
    }
}

options! {
    /// What takes the place of the rules' `input` and `output`.
    pub struct ContestOptions {
        /// The layout of the contest's input, such as `t: n k / a[n]`
        #[arg(long, value_name = "TEMPLATE")]
        pub input: Option<String>,
        /// The words for a win, a loss and perhaps a draw, such as Alice,Bob,Draw; or `total`
        #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
        pub output: Option<String>,
    }
}

/// What an accepted solution prints.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct JudgeAnswer {
    /// A line for each case. After a failure, those that came before it.
    pub answers: Vec<String>,
}

/// A contest's input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GenAnswer {
    /// The input, in whole lines.
    pub input: String,
    /// What an accepted solution prints for each case.
    pub answers: Vec<String>,
}

impl ContestOptions {
    /// The rules' format, with whatever the request puts in its place.
    pub(super) fn for_game(&self, inputs: &Inputs) -> Result<ContestFormat> {
        let program = &inputs.parts[0].program;
        let mut format = program.format.clone();
        if let Some(template) = &self.input {
            let layout = Layout::parse(template, program);
            format.input = Some(layout.map_err(|cause| Refusal::InLayout(cause.to_string()))?);
        }
        if let Some(words) = &self.output {
            let output = match words.trim() {
                "total" => Output::Total.objection(program).map_or(Ok(Output::Total), Err),
                words => Output::of_words(&words.split(',').collect::<Vec<_>>(), program),
            };
            format.output = Some(output.map_err(|cause| Refusal::InOutput(cause.to_string()))?);
        }
        Ok(format)
    }
}

pub(super) fn layout_of(format: &ContestFormat) -> Result<&Layout> {
    format.input.as_ref().ok_or_else(|| Refusal::NoLayout.into())
}

impl JudgeRequest {
    pub(in crate::request) fn file(&self) -> &str {
        self.cases.as_deref().unwrap_or("-")
    }

    pub(in crate::request) fn run(&self, job: &mut Job) -> Result<()> {
        let inputs = job.inputs(&self.subject)?;
        let format = self.format.for_game(&inputs)?;
        let layout = layout_of(&format)?;
        let space = Space::of_contest(&inputs, format.clone())?;
        let cases = job.reader.cases(&space, layout, self.file())?;
        let mut truths = Vec::new();
        let judged = pattern::judge_cases(job.planner, &space, &cases, &mut truths);
        let mut answers = Vec::new();
        let worded = cases.iter().zip(truths).try_for_each(|(case, truth)| {
            let in_case =
                |error: Error| error.with_note(format_args!("in case {}", answers.len() + 1));
            answers.push(pattern::answer(job.planner, &space, case, truth).map_err(in_case)?);
            Ok(())
        });
        job.answer = Some(Answer::Judge(JudgeAnswer { answers }));
        worded.and(judged)
    }
}

impl GenRequest {
    pub(in crate::request) fn run(&self, job: &mut Job) -> Result<()> {
        let inputs = job.inputs(&self.subject)?;
        let format = self.format.for_game(&inputs)?;
        let count = match (self.count, layout_of(&format)?.has_many_cases()) {
            (None, true) => USUAL_COUNT,
            (None | Some(1), _) => 1,
            (Some(count), true) if (1..=MOST_ITEMS as u64).contains(&count) => count,
            (Some(_), true) => return Err(Refusal::CountOfCases.into()),
            (Some(_), false) => {
                return Err(Refusal::OneCaseOnly.into());
            }
        };
        let space = Space::of_contest(&inputs, format)?;
        let cases = check::generate(job.planner, &space, count as usize, self.seed)?;
        let answers =
            cases.iter().map(|it| pattern::answer(job.planner, &space, &it.case, it.truth));
        let answers = answers.collect::<Result<_>>()?;
        let input = space.write(cases.iter().map(|known| &known.case));
        job.answer = Some(Answer::Gen(GenAnswer { input, answers }));
        Ok(())
    }
}

impl JudgeAnswer {
    pub(in crate::request) fn write_keys<M: SerializeMap>(&self, keys: &mut Keys<M>) -> Written<M> {
        keys.put("answers", &self.answers)?;
        keys.put_engine()
    }

    pub(in crate::request) fn print(&self, f: &mut Formatter) -> fmt::Result {
        self.answers.iter().try_for_each(|answer| writeln!(f, "{answer}"))
    }
}

impl GenAnswer {
    pub(in crate::request) fn write_keys<M: SerializeMap>(&self, keys: &mut Keys<M>) -> Written<M> {
        keys.put("input", &self.input)?;
        keys.put("answers", &self.answers)
    }
}
