//! Statements.

use super::advice::{self, STATEMENT_WORDS};
use super::carets::refuse_powers;
use super::cursor::Parser;
use super::expressions::{ARITHMETIC, operator};
use super::lexer;
use super::token::{Kind, Token};
use super::{
    Assignment, Clause, Contest, Declaration, Effect, Form, Move, Name, Node, Shorthand, Statement,
};
use crate::diagnostic::Checked;
use crate::{Mistake, Objective, Who};
use caniwin_core::values::Outcome;

fn tokens(source: &str) -> Checked<Vec<Token<'_>>> {
    let tokens = lexer::tokens(source)?;
    refuse_powers(&tokens)?;
    Ok(tokens)
}

pub fn parse(source: &str) -> Checked<Vec<Statement<'_>>> {
    let mut parser = Parser::new(tokens(source)?);
    let mut statements = Vec::new();
    while !parser.is_done() {
        if parser.peek().kind != Kind::End {
            statements.push(parser.statement()?);
            parser.expect_end()?;
        }
        parser.advance();
    }
    Ok(statements)
}

/// Reads all of `source` from `start` on as one thing.
fn parse_tail<'a, T>(
    source: &'a str,
    start: usize,
    one: impl FnOnce(&mut Parser<'a>) -> Checked<T>,
) -> Checked<T> {
    let mut tokens = tokens(&source[start..]).map_err(|error| error.moved(start as i32))?;
    tokens.iter_mut().for_each(|token| token.span = token.span.moved(start as i32));
    let mut parser = Parser::new(tokens);
    if parser.peek().kind == Kind::End {
        parser.advance();
    }
    let parsed = one(&mut parser)?;
    while !parser.is_done() {
        parser.expect_end()?;
        parser.advance();
    }
    Ok(parsed)
}

pub(crate) fn parse_expression(source: &str, start: usize) -> Checked<Node<'_>> {
    parse_tail(source, start, Parser::expression)
}

pub(crate) fn parse_assignments(source: &str, start: usize) -> Checked<Vec<Assignment<'_>>> {
    parse_tail(source, start, |parser| {
        parser.separated(|parser| parser.assignment(Parser::expression))
    })
}

fn objective(word: &str) -> Option<Objective> {
    match word {
        "maximises" | "maximizes" => Some(Objective::Maximise),
        "minimises" | "minimizes" => Some(Objective::Minimise),
        _ => None,
    }
}

impl<'a> Parser<'a> {
    fn expect_end(&self) -> Checked<()> {
        match self.peek().kind {
            Kind::End => Ok(()),
            _ => Err(self.unexpected("the end of the statement")),
        }
    }

    fn statement(&mut self) -> Checked<Statement<'a>> {
        let word = self.advance();
        Ok(match word.text {
            "param" | "state" => Statement::Declare(self.declaration(word.text == "param")?),
            "let" => Statement::Let(self.shorthand()?),
            "require" => Statement::Require(self.expression()?),
            "move" => Statement::Move(self.move_rule()?),
            "payoff" => Statement::Payoff(self.expression()?),
            "misere" | "misère" => Statement::Misere(word.span),
            "input" => {
                self.contest(|parser| parser.quoted("the layout in quotes").map(Contest::Input))?
            }
            "output" if self.sees("total") => {
                self.contest(|parser| parser.expect("total").map(|()| Contest::Total))?
            }
            "output" => self.contest(|parser| {
                parser
                    .separated(|parser| parser.quoted("a word in quotes, or `total`"))
                    .map(Contest::Words)
            })?,
            "first" if let Some(objective) = objective(self.peek().text) => {
                self.contest(|parser| {
                    parser.advance();
                    parser.expect("score").map(|()| Contest::Objective(objective))
                })?
            }
            "second" if objective(self.peek().text).is_some() => {
                return Err(word.span.error(Mistake::SecondsObjective));
            }
            "mover" => self.ending(Who::Mover)?,
            "next" => self.ending(Who::Next)?,
            "first" => self.ending(Who::First)?,
            "second" => self.ending(Who::Second)?,
            "draw" => {
                self.expect("if")?;
                Statement::Ending(Who::Next, Outcome::Draw, self.expression()?)
            }
            "win" | "wins" | "lose" | "loses" | "loss" => {
                return Err(word.span.error(Mistake::EndingWithoutPlayer));
            }
            other => {
                return Err(word
                    .span
                    .error(Mistake::NoStatement(other.into()))
                    .help(advice::statement(other)));
            }
        })
    }

    fn contest(
        &mut self,
        rest: impl FnOnce(&mut Self) -> Checked<Contest>,
    ) -> Checked<Statement<'a>> {
        let first = self.peek().span;
        Ok(Statement::Contest(rest(self)?, first.to(self.previous().span)))
    }

    fn quoted(&mut self, wanted: &str) -> Checked<String> {
        let unexpected = self.unexpected(wanted);
        match self.expression() {
            Ok(Node { form: Form::Text(text), .. }) => Ok(text),
            Err(error) if self.previous().text.starts_with(['"', '\'']) => Err(error),
            Ok(_) | Err(_) => Err(unexpected),
        }
    }

    fn ending(&mut self, who: Who) -> Checked<Statement<'a>> {
        let result = match self.peek().text {
            "wins" => Outcome::Win,
            "loses" => Outcome::Loss,
            _ => return Err(self.unexpected("`wins` or `loses`")),
        };
        self.advance();
        self.expect("if")?;
        Ok(Statement::Ending(who, result, self.expression()?))
    }

    fn declaration(&mut self, is_param: bool) -> Checked<Declaration<'a>> {
        let names = self.separated(Self::name)?;
        let ty = self.eat(":").then(|| self.name()).transpose()?;
        let (mut range, mut alphabet) = ([None, None], None);
        let is_bounded = self.eat("in");
        if is_bounded && !self.sees("..") {
            match self.binding(ARITHMETIC)? {
                text @ Node { form: Form::Text(_), .. } if !self.sees("..") => {
                    alphabet = Some(text)
                }
                low => range[0] = Some(low),
            }
        }
        if is_bounded && alphabet.is_none() {
            self.expect("..").map_err(|error| error.help(advice::RANGE))?;
            let open = range[0].is_some()
                && (self.sees("=") || self.sees(",") || self.peek().kind == Kind::End);
            let next_statement =
                self.peek().opens_line && STATEMENT_WORDS.contains(&self.peek().text);
            range[1] = (!open && !next_statement).then(|| self.binding(ARITHMETIC)).transpose()?;
        }
        let start = self.eat("=").then(|| self.expression()).transpose()?;
        if self.sees(",") {
            return Err(self
                .unexpected("the end of the statement")
                .help(advice::SHARED_DECLARATION));
        }
        Ok(Declaration { is_param, names, ty, range, alphabet, start })
    }

    fn shorthand(&mut self) -> Checked<Shorthand<'a>> {
        let name = self.name()?;
        let mut arguments = None;
        if self.eat("(") {
            arguments = Some(if self.sees(")") { Vec::new() } else { self.separated(Self::name)? });
            self.expect(")")?;
        }
        self.expect("=")?;
        Ok(Shorthand { name, arguments, body: self.expression()? })
    }

    fn move_rule(&mut self) -> Checked<Move<'a>> {
        let name = (self.ahead(1).text == ":").then(|| self.name()).transpose()?;
        if name.is_some() {
            self.advance();
        }
        let effect = match self.eat("into") {
            true => Effect::Into(self.unconditional()?),
            false => {
                Effect::Assign(self.separated(|parser| parser.assignment(Self::unconditional))?)
            }
        };
        let score = self.eat("score").then(|| self.unconditional()).transpose()?;
        let again = self.eat("again").then(|| self.condition_of_again()).transpose()?;
        let clauses = self.clauses()?;
        if matches!(clauses.last(), Some(Clause::If(_))) {
            self.refuse_bare_list()?;
        }
        if self.sees(",") {
            let wanted = "`for`, `if`, `let` or the end of the statement";
            return Err(self.unexpected(wanted).help(advice::ORDER_IN_MOVE));
        }
        Ok(Move { name, effect, score, again, clauses })
    }

    fn condition_of_again(&mut self) -> Checked<Node<'a>> {
        match self.eat("if") {
            true => self.unconditional(),
            false => Err(self.unexpected("`if`").help(advice::AGAIN_ALWAYS)),
        }
    }

    fn assignment(&mut self, value: fn(&mut Self) -> Checked<Node<'a>>) -> Checked<Assignment<'a>> {
        let field = self.name()?;
        let mut cells = Vec::new();
        while self.eat("[") {
            cells.push(self.subscript()?);
            self.expect("]")?;
        }
        let symbol = self.peek().text;
        let operator = symbol.strip_suffix('=').and_then(operator).map(|(operator, _)| operator);
        if operator.is_none() && symbol != "=" {
            return Err(self
                .unexpected("an assignment")
                .help(advice::assignment(field.text, symbol)));
        }
        let (equals, sign) = (self.advance(), self.peek());
        let is_joined = equals.span.end == sign.span.start;
        let joined_sign = (operator.is_none() && is_joined && ["-", "+"].contains(&sign.text))
            .then_some(Name { text: sign.text, span: equals.span.to(sign.span) });
        Ok(Assignment { field, cells, operator, joined_sign, value: value(self)? })
    }
}
