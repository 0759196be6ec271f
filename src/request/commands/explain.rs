//! `explain`

use std::fmt::{self, Formatter};

use serde::Serialize;
use serde::ser::SerializeMap;

use super::SolveAnswer;
use super::job::Job;
use crate::request::drawing::print_position;
use crate::request::json::{self, Array, Keys, Written};
use crate::request::options::options;
use crate::request::prose::Scoring;
use crate::request::{Answer, Heaps, Side, Subject, prose};
use caniwin_core::runtime::Result;
use caniwin_core::values::Outcome;
use caniwin_prove::check::{SelfPlay, Strategy};
use caniwin_prove::pattern;
use caniwin_solve::{Explanation, Move, Position, Question, Solution, Verdict};

options! {
    /// Every move with its result and the reply that refutes it, then a best line.
    #[command(after_help = "\
Examples:
  caniwin explain divisor 4
  caniwin explain pick 10 40
  caniwin explain divisor 12 --strategy 'x = n // 2'")]
    pub struct ExplainRequest {
        /// The game and its inputs.
        #[both(flatten)]
        pub subject: Subject,
        /// More parts of a sum.
        #[both(flatten)]
        pub heaps: Heaps,
        /// Show this strategy playing against itself, such as 'x = max(pool)'
        #[arg(long, value_name = "ASSIGNMENTS")]
        pub strategy: Option<String>,
    }
}

/// A position's result, with the reasons.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExplainAnswer {
    /// The position that was asked about.
    pub position: Position,
    /// Its moves, and a line of best play.
    pub explanation: Explanation,
}

/// A strategy's game against itself.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SelfPlayAnswer {
    /// The result of best play.
    pub solution: Solution,
    /// What the strategy does.
    pub game: SelfPlay,
    scoring: Scoring,
}

impl ExplainRequest {
    pub(in crate::request) fn run(&self, job: &mut Job) -> Result<()> {
        let position = job.position(&self.subject, &self.heaps)?;
        if let Some(text) = &self.strategy {
            return play_itself(job, &position, text);
        }
        let mut established = None;
        let explained = pattern::beyond_tables(job.planner, &position, false, |planner| {
            let solution =
                planner.solve_by_engines(&position, Question::default(), &mut established)?;
            established = Some(solution);
            planner.explain_by_engines(&position, self.subject.turn)
        });
        job.answer = established.map(|solution| SolveAnswer::established(solution, &position));
        job.answer = Some(Answer::Explain(ExplainAnswer { explanation: explained?, position }));
        Ok(())
    }
}

fn play_itself(job: &mut Job, position: &Position, text: &str) -> Result<()> {
    let mut strategy = Strategy::new(position, text)?;
    let solution = pattern::solve(job.planner, position, Question::default())?;
    job.answer = Some(SolveAnswer::established(solution.clone(), position));
    let game = strategy.play_itself(job.planner, position)?;
    job.answer =
        Some(Answer::SelfPlay(SelfPlayAnswer { solution, game, scoring: Scoring::of(position) }));
    Ok(())
}

#[derive(Serialize)]
struct VerdictObject<'a> {
    r#move: &'a Move,
    outcome: Outcome,
    reply: &'a Option<Move>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<i64>,
}

impl<'a> VerdictObject<'a> {
    fn of(Verdict { choice, outcome, score, reply }: &'a Verdict) -> Self {
        Self { r#move: choice, outcome: *outcome, reply, score: *score }
    }
}

impl ExplainAnswer {
    pub(in crate::request) fn write_keys<M: SerializeMap>(&self, keys: &mut Keys<M>) -> Written<M> {
        let explanation = &self.explanation;
        keys.put("outcome", explanation.outcome)?;
        keys.put("moves", Array(explanation.moves.iter().map(VerdictObject::of)))?;
        keys.put("all_moves", explanation.all_moves)?;
        keys.put("line", json::line(&explanation.line))?;
        keys.put("whole_line", explanation.whole_line)?;
        keys.put("shortest_line", explanation.shortest_line)?;
        keys.put_some("score", explanation.score)?;
        keys.put_some("totals", explanation.score.map(|_| explanation.totals))?;
        keys.put_engine()
    }

    pub(in crate::request) fn print(&self, f: &mut Formatter, starter: Side) -> fmt::Result {
        let Self { position, explanation } = self;
        let scoring = Scoring::of(position);
        writeln!(f, "{}", scoring.headline(starter, explanation.outcome, explanation.score))?;
        if explanation.moves.is_empty() {
            return print_position(f, "The game is already over at", position, ".");
        }
        print_position(f, "\nMoves from", position, ":")?;
        let verdicts = &explanation.moves;
        let labels: Vec<_> = verdicts.iter().map(|verdict| verdict.choice.to_string()).collect();
        let width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0);
        for (label, verdict) in labels.iter().zip(verdicts) {
            let padding = " ".repeat(width - label.chars().count());
            writeln!(f, "  {label}{padding}  {}", result_of(verdict, scoring))?;
        }
        if !explanation.all_moves {
            writeln!(f, "  … and more: these are the first {}", labels.len())?;
        }
        let doubt = if explanation.shortest_line { "" } else { ", which may not be the shortest" };
        writeln!(f, "\nOne line of best play{doubt}:")?;
        prose::print_line(f, starter, &explanation.line, &[])?;
        print_end(f, explanation.whole_line)
    }
}

impl SelfPlayAnswer {
    pub(in crate::request) fn write_keys<M: SerializeMap>(&self, keys: &mut Keys<M>) -> Written<M> {
        keys.put("outcome", self.solution.outcome)?;
        keys.put("line", json::line(&self.game.line))?;
        keys.put("better", &self.game.better)?;
        keys.put("whole_line", self.game.whole_line)?;
        keys.put("illegal", &self.game.illegal)?;
        keys.put_engine()
    }

    pub(in crate::request) fn print(&self, f: &mut Formatter, starter: Side) -> fmt::Result {
        let Self { solution, game, scoring } = self;
        writeln!(
            f,
            "With best play: {}",
            scoring.headline(starter, solution.outcome, solution.score)
        )?;
        writeln!(f, "\nThe strategy against itself:")?;
        prose::print_line(f, starter, &game.line, &game.better)?;
        match &game.illegal {
            Some(problem) => writeln!(f, "  The strategy can't go on: {problem}."),
            None => print_end(f, game.whole_line),
        }
    }
}

fn result_of(verdict: &Verdict, scoring: Scoring) -> String {
    if let (Some(total), Scoring::SharedTotal) = (verdict.score, scoring) {
        return format!("makes the total {total}");
    }
    let margin = prose::margin(verdict.score);
    match (verdict.outcome, &verdict.reply) {
        (Outcome::Win, _) => format!("wins{margin}"),
        (Outcome::Loss, _) if verdict.choice.again => format!("loses{margin}"),
        (Outcome::Draw, _) if verdict.choice.again => "draws".into(),
        (Outcome::Loss, Some(reply)) => format!("loses{margin} to {}", as_noun(reply)),
        (Outcome::Loss, None) => format!("loses{margin} at once"),
        (Outcome::Draw, Some(reply)) => format!("draws after {}", as_noun(reply)),
        (Outcome::Draw, None) => "draws at once".into(),
    }
}

/// A move in the middle of a sentence.
fn as_noun(choice: &Move) -> String {
    let text = choice.to_string();
    let is_phrase = text.starts_with("in part ") || text.starts_with("to ");
    if is_phrase { format!("the move {text}") } else { text }
}

fn print_end(f: &mut Formatter, is_over: bool) -> fmt::Result {
    writeln!(f, "  {}", if is_over { "The game is over." } else { "… and play goes on." })
}
