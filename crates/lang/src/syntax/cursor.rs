//! The parser's place in the tokens, and what it says when the next one is wrong.

use super::advice;
use super::token::{Kind, Token};
use super::{MOST_NESTING, Name};
use crate::Mistake;
use crate::diagnostic::{Checked, Diagnostic, Span};

const RESERVED: [&str; 14] = [
    "in", "for", "if", "else", "and", "or", "not", "true", "false", "True", "False", "turn",
    "score", "into",
];

pub(super) struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(tokens: Vec<Token<'a>>) -> Self {
        Self { tokens, at: 0, depth: 0 }
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.tokens.len()
    }

    pub fn ahead(&self, by: usize) -> Token<'a> {
        self.tokens[(self.at + by).min(self.tokens.len() - 1)]
    }

    pub fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    pub fn previous(&self) -> Token<'a> {
        self.tokens[self.at.clamp(1, self.tokens.len()) - 1]
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.at += 1;
        token
    }

    pub fn sees(&self, text: &str) -> bool {
        self.peek().text == text
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.sees(text).then(|| self.advance()).is_some()
    }

    pub fn expect(&mut self, text: &str) -> Checked<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    pub fn name(&mut self) -> Checked<Name<'a>> {
        let Token { kind, text, span, .. } = self.peek();
        if RESERVED.contains(&text) {
            return Err(span.error(Mistake::Reserved(text.into())));
        } else if kind != Kind::Word {
            return Err(self.unexpected("a name"));
        }
        self.advance();
        Ok(Name { text, span })
    }

    pub fn sees_name(&self) -> bool {
        self.peek().kind == Kind::Word && !RESERVED.contains(&self.peek().text)
    }

    /// One or more of something, with commas between.
    pub fn separated<T>(
        &mut self,
        mut one: impl FnMut(&mut Self) -> Checked<T>,
    ) -> Checked<Vec<T>> {
        let mut found = vec![one(self)?];
        while self.eat(",") {
            found.push(one(self)?);
        }
        Ok(found)
    }

    /// Runs `parse` one level deeper.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        self.depth += 1;
        if self.depth > MOST_NESTING {
            return Err(too_deep(self.previous().span));
        }
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    pub fn unexpected(&self, wanted: &str) -> Diagnostic {
        let (token, previous) = (self.peek(), self.previous().text);
        let found = match token.kind {
            Kind::End => "the end of the statement".into(),
            _ => format!("`{}`", token.text),
        };
        let help = advice::unexpected(token, previous);
        token.span.error(Mistake::Unexpected(wanted.into(), found)).maybe_help(help)
    }
}

pub(crate) fn too_deep(span: Span) -> Diagnostic {
    span.error(Mistake::TooDeep(MOST_NESTING))
}
