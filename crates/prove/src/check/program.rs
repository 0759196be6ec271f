//! Runs a user's program on some cases, and reads its answers.

use std::time::Duration;

use foldhash::HashSet;

use super::blunder::{Blunder, Failure};
use crate::pattern::{answer, find_answer};
use crate::refusal::Refusal;
use caniwin_core::runtime::{Budget, Instant, Result};
use caniwin_core::values::Outcome;
use caniwin_solve::Planner;
use caniwin_solve::cases::{Known, Truth};
use caniwin_solve::space::Space;

const WINS: [&str; 6] = ["true", "yes", "first", "alice", "win", "1"];
const LOSSES: [&str; 4] = ["second", "bob", "lose", "loss"];
/// These only deny a win, so they may stand for a draw.
const DENIALS: [&str; 3] = ["false", "no", "0"];
const DRAWS: [&str; 2] = ["draw", "tie"];

pub(super) struct Runner<'a> {
    /// It finds the winning moves that an output may name.
    planner: Box<Planner>,
    command: &'a str,
    /// For each run.
    limit: Duration,
    /// The inputs that it has passed.
    passed: HashSet<String>,
    /// When the runs that nobody asked for began.
    extra_since: Option<Instant>,
}

impl<'a> Runner<'a> {
    pub fn new(planner: &Planner, command: &'a str, limit: Duration) -> Self {
        let planner = Box::new(planner.worker());
        Self { planner, command, limit, passed: HashSet::default(), extra_since: None }
    }

    /// From now on, runs end with a time error once twice the limit has passed. The work of
    /// another program can't be counted, so this one choice goes by the clock.
    pub fn begin_extra_runs(&mut self) {
        self.extra_since = Some(Instant::now());
    }

    pub fn end_extra_runs(&mut self) {
        self.extra_since = None;
    }

    /// The first case that fails alone, or else cases that only fail together.
    pub fn failure(
        &mut self,
        space: &Space,
        cases: &[Known],
        budget: &Budget,
    ) -> Result<Option<Failure>> {
        let Some(blunder) = self.run(space, cases, budget)? else { return Ok(None) };
        if cases.len() > 1 {
            let (first, second) = cases.split_at(cases.len() / 2);
            let first_wrong = blunder.place.map(|place| &cases[place..=place]);
            for fewer in first_wrong.into_iter().chain([first, second]) {
                if let Some(failure) = self.failure(space, fewer, budget)? {
                    return Ok(Some(failure));
                }
            }
        }
        // The limit is on one case.
        Ok((cases.len() == 1 || !blunder.is_too_slow)
            .then(|| Failure { cases: cases.into(), blunder }))
    }

    /// For a program that carries something over from one case to the next.
    pub fn drop_cases(
        &mut self,
        space: &Space,
        failure: &mut Failure,
        budget: &Budget,
    ) -> Result<()> {
        for place in (0..failure.cases.len()).rev() {
            let mut cases = failure.cases.clone();
            cases.remove(place);
            if !cases.is_empty()
                && let Some(blunder) = self.run(space, &cases, budget)?
            {
                *failure = Failure { cases, blunder };
            }
        }
        Ok(())
    }

    /// Runs it once, on all of `cases`.
    fn run(&mut self, space: &Space, cases: &[Known], budget: &Budget) -> Result<Option<Blunder>> {
        cases.iter().try_for_each(|known| space.require_word(&known.case, known.truth))?;
        let input = space.write(cases.iter().map(|known| &known.case));
        if self.passed.contains(&input) {
            return Ok(None);
        } else if self.extra_since.is_some_and(|since| since.elapsed() / 2 > self.limit) {
            return Err(Refusal::ProgramsShareSpent.into());
        }
        let finished = self.planner.context.host.run(
            "sh",
            &["-c", self.command],
            input.clone(),
            self.limit,
            budget,
        )?;
        let blunder = match finished.status {
            None => {
                let problem = format!("gave no answer within {} s", self.limit.as_secs_f64());
                Some(Blunder { is_too_slow: true, ..Blunder::plain(problem) })
            }
            Some(status) if status.success() => {
                wrong_output(&mut self.planner, space, &finished.output, cases)?
            }
            Some(status) => Some(Blunder::plain(match finished.errors.trim().lines().last() {
                Some(last) => format!("failed ({status}): {}", excerpt(last)),
                None => format!("failed ({status})"),
            })),
        };
        let Some(blunder) = blunder else {
            self.passed.extend((cases.len() == 1).then_some(input));
            return Ok(None);
        };
        // A contest's input is shown whole, beside the problem.
        let problem = match space.format.is_given() {
            true => format!("the program {}", blunder.problem),
            false => format!("given {}, the program {}", excerpt(&input), blunder.problem),
        };
        Ok(Some(Blunder { problem, ..blunder }))
    }
}

fn excerpt(text: &str) -> String {
    let shown: String = text.trim().chars().take(200).collect();
    format!("{shown:?}{}", if shown.len() < text.trim().len() { "…" } else { "" })
}

/// Each case takes as many words as its answer has, and the last takes all that are left. Where
/// answers may differ in length and there is a line for each, it takes that line.
fn wrong_output(
    planner: &mut Planner,
    space: &Space,
    output: &str,
    cases: &[Known],
) -> Result<Option<Blunder>> {
    let mut words = output.split_whitespace();
    let lines = Vec::from_iter(output.lines().filter(|line| !line.trim().is_empty()));
    let is_by_lines =
        lines.len() == cases.len() && cases.iter().any(|it| space.shows_move(it.truth));
    for (index, Known { case, truth }) in cases.iter().enumerate() {
        let right = answer(planner, space, case, *truth)?;
        let is_last = index + 1 == cases.len();
        let like = if is_by_lines { lines[index] } else { &right };
        let count = if is_last { usize::MAX } else { like.split_whitespace().count() };
        let printed = words.by_ref().take(count).collect::<Vec<_>>().join(" ");
        let problem = if truth.number.is_none() && space.format.verdicts().is_some() {
            let is_printed = |it: &str| {
                it.to_lowercase().split_whitespace().eq(printed.to_lowercase().split_whitespace())
            };
            let is_right = is_printed(&right)
                || find_answer(planner, space, case, *truth, is_printed)?.is_some();
            (!is_right).then(|| format!("printed {} rather than {right:?}", excerpt(&printed)))
        } else {
            wrong_answer(space, &printed, *truth)
        };
        if let Some(problem) = problem {
            let place =
                if cases.len() == 1 { String::new() } else { format!(", in case {}", index + 1) };
            return Ok(Some(Blunder { place: Some(index), ..Blunder::plain(problem + &place) }));
        }
    }
    Ok(None)
}

/// Where the rules give no words.
fn wrong_answer(space: &Space, printed: &str, truth: Truth) -> Option<String> {
    let (answer, printed) = (printed.to_lowercase(), excerpt(printed));
    if let Some(right) = truth.number {
        let noun = if space.format.output.is_some() { "total" } else { "score" };
        return match answer.parse::<i64>() {
            Ok(number) if number == right => None,
            Ok(number) => Some(format!("printed {number}, but the {noun} is {right}")),
            Err(_) => Some(format!("printed {printed}, which is not a {noun}")),
        };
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
