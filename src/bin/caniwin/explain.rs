//! `caniwin explain`

use std::io::Write;

use caniwin::{Explanation, Move, Outcome, Position, Question, SelfPlay, Strategy, Verdict};
use serde_json::{Value as Json, json};

use crate::output::{Done, Output, engine_names, headline, move_json, print_formula, set_some};
use crate::resources::Resources;
use crate::subject::Start;

/// Every move with its result and the reply that refutes it, then a best line.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caniwin explain divisor 4
  caniwin explain pick 10 40
  caniwin explain divisor 12 --strategy 'x = n // 2'")]
pub struct Explain {
    #[command(flatten)]
    subject: Start,
    /// Show this strategy playing against itself, such as 'x = max(pool)'
    #[arg(long, value_name = "ASSIGNMENTS")]
    strategy: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    resources: Resources,
}

impl Explain {
    pub fn run(&self, out: &mut Output) -> Done {
        self.resources.run(|solver| {
            let position = self.subject.position(solver)?;
            let mut object = if let Some(text) = &self.strategy {
                let mut strategy = Strategy::new(&position, text)?;
                let solution = solver.solve(&position, Question::default())?;
                let game = strategy.play_itself(solver, &position)?;
                if !self.json {
                    writeln!(out, "With best play: {}", headline(solution.outcome, solution.score))?;
                    return print_self_play(&game, out);
                }
                json!({
                    "outcome": solution.outcome.as_str(),
                    "line": game.line.iter().map(|(choice, _)| move_json(choice)).collect::<Json>(),
                    "better": game.better.iter().map(|it| it.as_ref().map(move_json)).collect::<Json>(),
                    "whole_line": game.whole_line,
                    "illegal": game.illegal,
                })
            } else {
                let explanation = solver.beyond_tables(&position, false, |solver| solver.explain(&position))?;
                if !self.json {
                    return print(&position, &explanation, out).and_then(|()| print_formula(solver, out));
                }
                to_json(&explanation)
            };
            object["engine"] = engine_names(solver).into();
            out.json(&object)
        })
    }
}

fn to_json(explanation: &Explanation) -> Json {
    let verdict = |verdict: &Verdict| {
        let mut object = json!({
            "move": move_json(&verdict.choice),
            "outcome": verdict.outcome.as_str(),
            "reply": verdict.reply.as_ref().map(move_json),
        });
        set_some(&mut object, "score", verdict.score);
        object
    };
    let mut object = json!({
        "outcome": explanation.outcome.as_str(),
        "moves": explanation.moves.iter().map(verdict).collect::<Json>(),
        "all_moves": explanation.all_moves,
        "line": explanation.line.iter().map(|(choice, _)| move_json(choice)).collect::<Json>(),
        "whole_line": explanation.whole_line,
    });
    set_some(&mut object, "score", explanation.score);
    object
}

fn print(position: &Position, explanation: &Explanation, out: &mut Output) -> Done {
    writeln!(out, "{}", headline(explanation.outcome, explanation.score))?;
    if explanation.moves.is_empty() {
        return Ok(writeln!(out, "The game is already over at {position}.")?);
    }
    writeln!(out, "\nMoves from {position}:")?;
    let labels: Vec<String> = explanation.moves.iter().map(|it| it.choice.to_string()).collect();
    let width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0);
    for (label, Verdict { outcome, score, reply, .. }) in labels.iter().zip(&explanation.moves) {
        let margin = score.map_or(String::new(), |score| format!(" by {}", score.unsigned_abs()));
        let result = match (outcome, reply) {
            (Outcome::Win, _) => format!("wins{margin}"),
            (Outcome::Loss, Some(reply)) => format!("loses{margin} to {}", as_noun(reply)),
            (Outcome::Loss, None) => format!("loses{margin} at once"),
            (Outcome::Draw, Some(reply)) => format!("draws after {}", as_noun(reply)),
            (Outcome::Draw, None) => "draws at once".into(),
        };
        writeln!(out, "  {label:width$}  {result}")?;
    }
    if !explanation.all_moves {
        writeln!(out, "  … and more: these are the first {}", labels.len())?;
    }
    writeln!(out, "\nOne line of best play:")?;
    print_moves(&explanation.line, &[], out)?;
    print_end(explanation.whole_line, out)
}

/// A move in the middle of a sentence.
fn as_noun(choice: &Move) -> String {
    let text = choice.to_string();
    if text.starts_with("in part ") || text.starts_with("to ") {
        format!("the move {text}")
    } else {
        text
    }
}

fn print_self_play(game: &SelfPlay, out: &mut Output) -> Done {
    writeln!(out, "\nThe strategy against itself:")?;
    print_moves(&game.line, &game.better, out)?;
    match &game.illegal {
        Some(problem) => Ok(writeln!(out, "  The strategy can't go on: {problem}.")?),
        None => print_end(game.whole_line, out),
    }
}

/// Prints a line of play. `better` holds, for some of its moves, the win that they missed.
pub fn print_moves(line: &[(Move, Position)], better: &[Option<Move>], out: &mut Output) -> Done {
    for (index, (choice, position)) in line.iter().enumerate() {
        let player = ["First", "Second"][index % 2];
        let missed = better
            .get(index)
            .and_then(Option::as_ref)
            .map(|it| format!("  (a mistake: {it} wins)"));
        writeln!(
            out,
            "  {}. {player}: {choice} -> {position}{}",
            index + 1,
            missed.unwrap_or_default()
        )?;
    }
    Ok(())
}

fn print_end(is_over: bool, out: &mut Output) -> Done {
    Ok(writeln!(out, "  {}", if is_over { "The game is over." } else { "… and play goes on." })?)
}
