//! `caniwin solve`

use std::io::Write;

use caniwin::{Outcome, Question};
use serde_json::json;

use crate::output::{
    Done, Output, engine_names, headline, move_json, print_formula, proved_formula, set_some,
};
use crate::resources::Resources;
use crate::subject::Start;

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
    subject: Start,
    /// List every winning move
    #[arg(long)]
    all: bool,
    /// Give the Grundy value too
    #[arg(long)]
    grundy: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    resources: Resources,
}

impl Solve {
    pub fn run(&self, out: &mut Output) -> Done {
        self.resources.run(|solver| {
            let position = self.subject.position(solver)?;
            let question = Question::default().all_moves(self.all).grundy(self.grundy);
            let solution = solver.beyond_tables(&position, self.grundy, |solver| {
                solver.solve(&position, question)
            })?;
            if self.json {
                let moves: Vec<_> = solution.winning_moves.iter().map(move_json).collect();
                let mut object =
                    json!({"outcome": solution.outcome.as_str(), "winning_moves": moves});
                set_some(&mut object, "grundy", solution.grundy);
                set_some(&mut object, "score", solution.score);
                set_some(&mut object, "formula", proved_formula(solver));
                object["engine"] = engine_names(solver).into();
                return out.json(&object);
            }

            let worth_advice = solution.outcome != Outcome::Win && solution.score.is_some();
            let best = if worth_advice { solver.best_move(&position)? } else { None };
            writeln!(out, "{}", headline(solution.outcome, solution.score))?;
            match &solution.winning_moves[..] {
                [] => best.iter().try_for_each(|choice| writeln!(out, "Best move: {choice}"))?,
                [only] => writeln!(out, "Winning move: {only}")?,
                moves => {
                    writeln!(out, "Winning moves ({}):", moves.len())?;
                    moves.iter().try_for_each(|choice| writeln!(out, "  {choice}"))?;
                }
            }
            if let Some(grundy) = solution.grundy {
                writeln!(out, "Grundy value: {grundy}")?;
            }
            print_formula(solver, out)
        })
    }
}
