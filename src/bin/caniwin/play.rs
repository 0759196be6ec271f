//! `caniwin play`

use std::io::{IsTerminal, Write};

use caniwin::{
    Error, ErrorKind, Move, Outcome, Position, Question, Solver, Strategy, parse_integer,
};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::output::{Done, Output};
use crate::resources::{Resources, choice};
use crate::subject::Start;

/// A game against the perfect player.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caniwin play pick 10 40
  caniwin play divisor 30 --side second")]
pub struct Play {
    #[command(flatten)]
    subject: Start,
    /// The side that you play [default: ask on a terminal, else first]
    #[arg(long, value_parser = choice(&[("first", 0usize), ("second", 1)]))]
    side: Option<usize>,
    /// Play against this strategy rather than the perfect player, such as 'x = max(pool)'
    #[arg(long, value_name = "ASSIGNMENTS")]
    strategy: Option<String>,
    #[command(flatten)]
    resources: Resources,
}

const HELP: &str = "Type a move as its values (`3`, `x = 3`), its name, or `#2` for the second one listed.\n\
                    Commands: hint, moves, undo, help, quit.";
const MOVES_SHOWN: usize = 12;

impl Play {
    pub fn run(&self, out: &mut Output) -> Done {
        self.resources.run(|solver| {
            let start = self.subject.position(solver)?;
            let strategy =
                self.strategy.as_ref().map(|text| Strategy::new(&start, text)).transpose()?;
            // A game that can't be solved is refused before the user has invested in it.
            solver.solve(&start, Question::default())?;
            let editor = DefaultEditor::new().map_err(terminal_error)?;
            let history = vec![(start, 0)];
            let mut game = Match {
                solver,
                out,
                editor,
                history,
                user: self.side.unwrap_or(0),
                listed: Vec::new(),
                strategy,
            };
            if self.side.is_none() && std::io::stdin().is_terminal() && !game.ask_side()? {
                return Ok(());
            }
            game.run()
        })
    }
}

struct Match<'a> {
    solver: &'a mut Solver,
    out: &'a mut Output,
    editor: DefaultEditor,
    /// Each position so far, with the first player's score minus the second's.
    history: Vec<(Position, i128)>,
    user: usize,
    /// The moves that `#1`, `#2` and so on stand for.
    listed: Vec<Move>,
    /// The opponent, unless that is the perfect player.
    strategy: Option<Strategy>,
}

impl Match<'_> {
    fn run(&mut self) -> Done {
        writeln!(self.out, "{HELP}")?;
        loop {
            let position = self.position();
            if self.solver.legal_moves(&position, 1)?.is_empty() {
                return self.announce_result();
            }
            if self.mover() == self.user {
                writeln!(self.out, "\nPosition: {position}")?;
                if !self.user_turn(&position)? {
                    return Ok(writeln!(self.out, "Game left unfinished.")?);
                }
            } else if let Some(strategy) = &mut self.strategy {
                match strategy.choose(self.solver, &position)? {
                    Ok(choice) => {
                        writeln!(self.out, "I play {choice}")?;
                        self.make(&choice);
                    }
                    Err(problem) => {
                        return Ok(writeln!(
                            self.out,
                            "The strategy forfeits: {problem}. You win."
                        )?);
                    }
                }
            } else if let Some(choice) = self.solver.best_move(&position)? {
                writeln!(self.out, "I play {choice}")?;
                self.make(&choice);
            }
        }
    }

    fn position(&self) -> Position {
        self.history[self.history.len() - 1].0.clone()
    }

    fn mover(&self) -> usize {
        (self.history.len() - 1) % 2
    }

    /// Turns a margin of the player to move into one of the first player, and back.
    fn sign(&self) -> i128 {
        [1, -1][self.mover()]
    }

    fn make(&mut self, choice: &Move) {
        let (position, margin) = &self.history[self.history.len() - 1];
        self.history
            .push((position.after(choice), margin + self.sign() * i128::from(choice.score)));
    }

    fn ask_side(&mut self) -> Done<bool> {
        while let Some(answer) = self.read("Do you play first or second? [first] ")? {
            if answer.is_empty() || self.take_side(&answer) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn take_side(&mut self, answer: &str) -> bool {
        self.user = match answer.to_lowercase().as_str() {
            "first" | "f" | "1" => 0,
            "second" | "s" | "2" => 1,
            _ => return false,
        };
        true
    }

    /// Reads until the position changes. Returns false if the user quits.
    fn user_turn(&mut self, position: &Position) -> Done<bool> {
        let moves = self.solver.legal_moves(position, MOVES_SHOWN + 1)?;
        self.list(moves, MOVES_SHOWN)?;
        while let Some(line) = self.read("Your move: ")? {
            match line.to_lowercase().as_str() {
                "" => {}
                "help" | "?" => writeln!(self.out, "{HELP}")?,
                "hint" => self.hint(position)?,
                "moves" => {
                    let moves = self.solver.legal_moves(position, 1001)?;
                    self.list(moves, 1000)?;
                }
                "undo" if self.history.len() < 3 => {
                    writeln!(self.out, "There is nothing to undo.")?
                }
                "undo" => {
                    self.history.truncate(self.history.len() - 2);
                    return Ok(true);
                }
                "first" | "second" if self.history.len() == 1 => return Ok(self.take_side(&line)),
                _ if self.try_move(position, &line)? => return Ok(true),
                _ => {}
            }
        }
        Ok(false)
    }

    fn try_move(&mut self, position: &Position, line: &str) -> Done<bool> {
        let meant = match line.strip_prefix('#').map(parse_integer) {
            Some(Ok(number @ 1..)) if number as usize <= self.listed.len() => {
                Ok(vec![self.listed[number as usize - 1].clone()])
            }
            Some(_) => Err(crate::output::bad_input(format!("`{line}` is not in the list"))),
            None => self.solver.read_move(position, line),
        };
        match meant {
            Ok(meant) if meant.len() == 1 => {
                self.make(&meant[0]);
                return Ok(true);
            }
            Ok(meant) => {
                writeln!(self.out, "That could be several moves. Choose one by its # number.")?;
                self.list(meant, usize::MAX)?;
            }
            Err(error) if error.kind() == ErrorKind::Input => {
                writeln!(self.out, "{error}. Try again.")?
            }
            Err(error) => return Err(error.into()),
        }
        Ok(false)
    }

    fn list(&mut self, moves: Vec<Move>, most: usize) -> Done {
        for (index, choice) in moves.iter().enumerate().take(most) {
            writeln!(self.out, "  #{}  {choice}", index + 1)?;
        }
        if moves.len() > most {
            writeln!(self.out, "  … and more")?;
        }
        self.listed = moves;
        Ok(())
    }

    /// The result for the player to move, counting what has been scored, and the margin if any.
    fn prospect(&mut self) -> Done<(Outcome, String)> {
        let solution = self.solver.solve(&self.position(), Question::default())?;
        let Some(score) = solution.score else { return Ok((solution.outcome, String::new())) };
        let margin = i128::from(score) + self.sign() * self.history[self.history.len() - 1].1;
        let outcome = [Outcome::Loss, Outcome::Draw, Outcome::Win][(margin.signum() + 1) as usize];
        Ok((outcome, format!(" by {}", margin.abs())))
    }

    fn hint(&mut self, position: &Position) -> Done {
        let Some(best) = self.solver.best_move(position)? else { return Ok(()) };
        Ok(match self.prospect()? {
            (Outcome::Win, margin) => writeln!(self.out, "Hint: {best} wins{margin}."),
            (Outcome::Draw, _) => writeln!(self.out, "Hint: {best} holds the draw."),
            (Outcome::Loss, margin) => {
                writeln!(self.out, "Hint: every move loses; the best is {best}, losing{margin}.")
            }
        }?)
    }

    fn announce_result(&mut self) -> Done {
        let (outcome, margin) = self.prospect()?;
        writeln!(self.out, "\nThe game ends at {}.", self.position())?;
        Ok(match if self.mover() == self.user { outcome } else { outcome.opposite() } {
            Outcome::Win => writeln!(self.out, "You win{margin}."),
            Outcome::Loss => writeln!(self.out, "I win{margin}."),
            Outcome::Draw => writeln!(self.out, "It is a draw."),
        }?)
    }

    /// The next line, or `None` when the user quits.
    fn read(&mut self, prompt: &str) -> Done<Option<String>> {
        self.out.flush()?;
        match self.editor.readline(prompt) {
            Ok(line) => {
                self.editor.add_history_entry(&line).map_err(terminal_error)?;
                let line = line.trim();
                Ok((!["quit", "q", "exit"].contains(&line.to_lowercase().as_str()))
                    .then(|| line.into()))
            }
            Err(ReadlineError::Eof) => Ok(None),
            Err(error) => Err(terminal_error(error).into()),
        }
    }
}

fn terminal_error(error: ReadlineError) -> Error {
    match error {
        ReadlineError::Interrupted => Error::new(ErrorKind::Cancelled, "interrupted"),
        _ => Error::new(ErrorKind::System, format!("cannot read from the terminal: {error}")),
    }
}
