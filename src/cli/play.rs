//! `caniwin play`

use std::io::{self, IsTerminal};

use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use super::output::{self, Done, Failure};
use super::resources::{Resources, Timed};
use super::session::Session;
use crate::request::{Answer, Ask, Offer, PlayAnswer, PlayRequest, Side};
use crate::{Error, ErrorKind, Request, Response};
use caniwin_lang::number::parse_integer;

const HELP: &str = "Type a move as its values (`3`, `x = 3`), its name, or `#2` for the second one listed.\n\
                    Commands: hint, moves, undo, help, quit.";

pub fn run(request: PlayRequest, resources: &Resources, has_side: bool) -> Done {
    resources.run(Timed::Whole, |session| {
        let mut game = Match::start(session, request)?;
        let must_ask = !has_side && io::stdin().is_terminal();
        if !must_ask || game.ask_side()? == Step::Continue {
            game.run()?;
        }
        Ok(Response::default())
    })
}

#[derive(PartialEq)]
enum Step {
    Continue,
    Quit,
}

struct Match<'a> {
    session: &'a mut Session,
    editor: DefaultEditor,
    /// The game and its moves so far.
    request: PlayRequest,
    /// Who is to move, and who made each of the moves so far.
    turn: Side,
    movers: Vec<Side>,
    /// The moves that `#1`, `#2` and so on stand for.
    listed: Vec<Offer>,
    has_given_caveat: bool,
}

impl<'a> Match<'a> {
    fn start(session: &'a mut Session, request: PlayRequest) -> Done<Self> {
        let mut whole = Request::Play(request);
        session.read_files(&mut whole)?;
        let opening = session.solver.respond(&whole, &session.budget);
        if let Some(error) = opening.error {
            return Err(error.into());
        }
        let Request::Play(request) = whole else { unreachable!("it was made as one") };
        let Some(Answer::Play(answer)) = opening.answer else {
            unreachable!("play has one kind of answer")
        };
        let editor = DefaultEditor::new().map_err(terminal_error)?;
        let (turn, movers, listed) = (answer.turn, Vec::new(), Vec::new());
        Ok(Self { session, editor, request, turn, movers, listed, has_given_caveat: false })
    }

    fn run(&mut self) -> Done<()> {
        say(HELP)?;
        loop {
            let is_users_turn = self.turn == self.request.side;
            let answer = self.ask(if is_users_turn { Ask::Position } else { Ask::Reply })?;
            if let Some(reply) = answer.reply {
                self.make(&reply);
                continue;
            } else if !is_users_turn || answer.result.is_some() {
                return Ok(());
            }
            self.listed = answer.moves;
            if self.user_turn()? == Step::Quit {
                return say("Game left unfinished.");
            }
        }
    }

    fn make(&mut self, offer: &Offer) {
        self.request.moves.push(offer.id.clone());
        self.movers.push(self.turn);
        self.turn = self.turn.after(&offer.choice);
    }

    /// Goes back to before the user's last move.
    fn undo(&mut self) -> Done<()> {
        let Some(last) = self.movers.iter().rposition(|&mover| mover == self.request.side) else {
            return say("There is nothing to undo.");
        };
        self.request.moves.truncate(last);
        self.movers.truncate(last);
        Ok(())
    }

    /// Asks about the present position, and prints the answer.
    fn ask(&mut self, ask: Ask) -> Done<PlayAnswer> {
        self.request.ask = ask;
        let request = Request::Play(self.request.clone());
        let response = self.session.solver.respond(&request, &self.session.budget);
        if let Some(error) = response.error {
            return Err(error.into());
        }
        output::print(response.to_string())?;
        if let Some(caveat) = response.caveat().filter(|_| !self.has_given_caveat) {
            self.has_given_caveat = true;
            say(&format!("Note: {caveat}."))?;
        }
        match response.answer {
            Some(Answer::Play(answer)) => Ok(*answer),
            _ => unreachable!("play has one kind of answer"),
        }
    }

    fn ask_side(&mut self) -> Done<Step> {
        while let Some(answer) = self.read("Do you play first or second? [first] ")? {
            self.request.side = match answer.to_lowercase().as_str() {
                "" | "first" | "f" | "1" => Side::First,
                "second" | "s" | "2" => Side::Second,
                _ => continue,
            };
            return Ok(Step::Continue);
        }
        Ok(Step::Quit)
    }

    /// Reads until the position or the user's side changes.
    fn user_turn(&mut self) -> Done<Step> {
        let played = self.request.moves.len();
        while let Some(line) = self.read("Your move: ")? {
            match line.to_lowercase().as_str() {
                "" => {}
                "help" | "?" => say(HELP)?,
                "hint" => _ = self.ask(Ask::Hint)?,
                "moves" => self.listed = self.ask(Ask::Moves)?.moves,
                "undo" => self.undo()?,
                side @ ("first" | "second") if played == 0 => {
                    self.request.side = if side == "first" { Side::First } else { Side::Second };
                    return Ok(Step::Continue);
                }
                _ => self.try_move(&line)?,
            }
            if self.request.moves.len() != played {
                return Ok(Step::Continue);
            }
        }
        Ok(Step::Quit)
    }

    fn try_move(&mut self, line: &str) -> Done<()> {
        if let Some(number) = line.strip_prefix('#') {
            let Some(offer) = self.listed_as(number) else {
                return say(&format!("`{line}` is not in the list. Try again."));
            };
            self.make(&offer.clone());
            return Ok(());
        }
        match self.ask(Ask::Typed(line.into())).map(|answer| answer.moves) {
            Ok(meant) if meant.len() == 1 => self.make(&meant[0]),
            Ok(meant) => self.listed = meant,
            Err(Failure::Error(error)) if error.kind() == ErrorKind::Input => {
                say(&format!("{error}. Try again."))?
            }
            Err(failure) => return Err(failure),
        }
        Ok(())
    }

    fn listed_as(&self, number: &str) -> Option<&Offer> {
        let place = usize::try_from(parse_integer(number).ok()?).ok()?;
        self.listed.get(place.checked_sub(1)?)
    }

    /// The next line, or `None` when the user quits.
    fn read(&mut self, prompt: &str) -> Done<Option<String>> {
        loop {
            output::flush()?;
            match self.editor.readline(prompt) {
                Ok(line) => {
                    self.editor.add_history_entry(&line).map_err(terminal_error)?;
                    let line = line.trim();
                    let quits = ["quit", "q", "exit"].contains(&line.to_lowercase().as_str());
                    return Ok((!quits).then(|| line.into()));
                }
                Err(ReadlineError::Eof) => return Ok(None),
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    say("That is not UTF-8. Try again.")?
                }
                Err(error) => return Err(terminal_error(error).into()),
            }
        }
    }
}

fn say(line: &str) -> Done<()> {
    output::print(format!("{line}\n"))
}

fn terminal_error(error: ReadlineError) -> Error {
    match error {
        ReadlineError::Interrupted => Error::new(ErrorKind::Cancelled, "interrupted"),
        _ => Error::new(ErrorKind::System, format!("cannot read from the terminal: {error}")),
    }
}
