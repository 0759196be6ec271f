//! Runs a user's program on some cases, and reads its answers.

use std::time::Duration;

use foldhash::HashSet;

use caniwin_core::runtime::{Budget, Error, ErrorKind, Host, Instant, Result};
use caniwin_core::values::Outcome;
use caniwin_solve::cases::{Known, Truth};
use caniwin_solve::space::Space;

const WINS: [&str; 6] = ["true", "yes", "first", "alice", "win", "1"];
const LOSSES: [&str; 4] = ["second", "bob", "lose", "loss"];
/// These only deny a win, so they may stand for a draw.
const DENIALS: [&str; 3] = ["false", "no", "0"];
const DRAWS: [&str; 2] = ["draw", "tie"];

pub(super) struct Runner<'a> {
    host: Host,
    command: &'a str,
    /// For each run.
    limit: Duration,
    /// The inputs that it has passed.
    passed: HashSet<String>,
    /// When the runs that nobody asked for began.
    extra_since: Option<Instant>,
}

/// What is wrong with a run.
pub(super) struct Fault {
    /// It follows "the program".
    pub problem: String,
    pub is_too_slow: bool,
    /// The place of the first wrong answer.
    pub case: Option<usize>,
}

impl<'a> Runner<'a> {
    pub fn new(host: Host, command: &'a str, limit: Duration) -> Self {
        Self { host, command, limit, passed: HashSet::default(), extra_since: None }
    }

    /// From now on, runs end with a time error once twice the limit has passed. The work of
    /// another program can't be counted, so this one choice goes by the clock.
    pub fn begin_extra_runs(&mut self) {
        self.extra_since = Some(Instant::now());
    }

    pub fn end_extra_runs(&mut self) {
        self.extra_since = None;
    }

    /// Runs it once, on all of `cases`.
    pub fn fault(
        &mut self,
        space: &Space,
        cases: &[Known],
        budget: &Budget,
    ) -> Result<Option<Fault>> {
        cases.iter().try_for_each(|known| space.require_word(&known.case, known.truth))?;
        let input = space.write(cases.iter().map(|known| &known.case));
        if self.passed.contains(&input) {
            return Ok(None);
        } else if self.extra_since.is_some_and(|since| since.elapsed() / 2 > self.limit) {
            return Err(Error::new(ErrorKind::Time, "the program has had its share of time"));
        }
        let finished =
            self.host.run("sh", &["-c", self.command], input.clone(), self.limit, budget)?;
        let of_the_run =
            |problem| Some(Fault { problem, is_too_slow: finished.status.is_none(), case: None });
        let fault = match finished.status {
            None => of_the_run(format!("gave no answer within {} s", self.limit.as_secs_f64())),
            Some(status) if status.success() => wrong_output(space, &finished.output, cases),
            Some(status) => of_the_run(match finished.errors.trim().lines().last() {
                Some(last) => format!("failed ({status}): {}", excerpt(last)),
                None => format!("failed ({status})"),
            }),
        };
        if fault.is_none() && cases.len() == 1 {
            self.passed.insert(input);
        }
        Ok(fault)
    }
}

pub(super) fn excerpt(text: &str) -> String {
    let shown: String = text.trim().chars().take(200).collect();
    format!("{shown:?}{}", if shown.len() < text.trim().len() { "…" } else { "" })
}

/// Each case takes as many words as its answer has, and the last takes all that are left.
fn wrong_output(space: &Space, output: &str, cases: &[Known]) -> Option<Fault> {
    let mut words = output.split_whitespace();
    for (index, known) in cases.iter().enumerate() {
        let is_last = index + 1 == cases.len();
        let count =
            if is_last { usize::MAX } else { space.answer(known.truth).split_whitespace().count() };
        let printed = words.by_ref().take(count).collect::<Vec<_>>().join(" ");
        if let Some(problem) = wrong_answer(space, &printed, known.truth) {
            let place =
                if cases.len() == 1 { String::new() } else { format!(", in case {}", index + 1) };
            return Some(Fault {
                problem: problem + &place,
                is_too_slow: false,
                case: Some(index),
            });
        }
    }
    None
}

fn wrong_answer(space: &Space, printed: &str, truth: Truth) -> Option<String> {
    let (answer, printed) = (printed.to_lowercase(), excerpt(printed));
    if let Some(right) = truth.number {
        let noun = if space.format.output.is_some() { "total" } else { "score" };
        return match answer.parse::<i64>() {
            Ok(number) if number == right => None,
            Ok(number) => Some(format!("printed {number}, but the {noun} is {right}")),
            Err(_) => Some(format!("printed {printed}, which is not a {noun}")),
        };
    } else if let Some(verdicts) = space.format.verdicts() {
        let right = verdicts.word(truth.outcome);
        let is_right = right.to_lowercase().split_whitespace().eq(answer.split_whitespace());
        return (!is_right).then(|| format!("printed {printed} rather than {right:?}"));
    }
    let is_right = match answer.as_str() {
        word if WINS.contains(&word) => truth.outcome == Outcome::Win,
        word if DENIALS.contains(&word) && !space.format.is_given() => {
            truth.outcome != Outcome::Win
        }
        word if DENIALS.contains(&word) || LOSSES.contains(&word) => truth.outcome == Outcome::Loss,
        word if DRAWS.contains(&word) => truth.outcome == Outcome::Draw,
        _ => {
            let known = "true/false, yes/no, first/second, alice/bob, win/lose or 1/0";
            return Some(format!("printed {printed}, which is none of {known}"));
        }
    };
    (!is_right).then(|| format!("printed {printed}"))
}
