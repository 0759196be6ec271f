//! The text of one value, and messages that point into it.

use std::borrow::Cow;

use super::sheet::Sheet;
use crate::request::files;
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, Error, Result, Span};
use caniwin_lang::number;

/// A word or a file. Methods that take a `part` need a slice of [`Self::plain`].
pub(super) struct Source<'a> {
    written: Cow<'a, str>,
    /// The same with plain characters, one for each, unless it is the same text.
    plain: Option<String>,
    /// What messages call the file.
    file: Option<&'a str>,
    _copies: Option<Lease>,
}

impl<'a> Source<'a> {
    pub fn of_word(word: &'a str) -> Self {
        Self { written: word.into(), plain: plain_copy(word), file: None, _copies: None }
    }

    pub fn of_file(name: &'a str, text: &'a str, budget: &Budget) -> Result<Self> {
        let file = files::shown_name(name);
        let copies = u64::from(text.contains('\r')) + u64::from(!text.is_ascii());
        let mut lease = budget.lease();
        lease.cover(copies * text.len() as u64, || format!("reading {file}"))?;
        let written = files::with_plain_line_ends(text);
        let plain = plain_copy(&written);
        let source = Self { written, plain, file: Some(file), _copies: Some(lease) };
        // A zero byte is valid, but is what UTF-16 with no byte-order mark looks like.
        match source.plain().matches([char::REPLACEMENT_CHARACTER, '\0']).next() {
            Some(part) => Err(source.error(part, "this is not UTF-8; save the file as UTF-8")),
            None => Ok(source),
        }
    }

    pub fn written(&self) -> &str {
        &self.written
    }

    /// The text with full-width and typographic characters made plain.
    pub fn plain(&self) -> &str {
        self.plain.as_deref().unwrap_or(&self.written)
    }

    pub fn is_file(&self) -> bool {
        self.file.is_some()
    }

    /// The text up to `part`.
    fn before(&self, part: &str) -> &str {
        &self.plain()[..part.as_ptr().addr() - self.plain().as_ptr().addr()]
    }

    /// Where the numbers are, for a value that messages call a `noun`. A file must have some: an
    /// empty one is more often what a failed command has left than an empty value.
    pub fn sheet(&self, noun: &str) -> Result<Sheet<'_>> {
        if !self.is_file() {
            return Ok(Sheet { separator: None, heading: None, body: self.plain() });
        }
        let sheet = Sheet::of(self.plain());
        if sheet.rows().next().is_some() {
            return Ok(sheet);
        }
        let Some(heading) = sheet.heading else { return Err(self.emptiness(noun)) };
        let cause = format!(
            "`{}` is not a number, and none follows it; an empty {noun} is written `[]`",
            excerpt(heading)
        );
        Err(self.error(heading, cause))
    }

    /// The error for a file with no `noun` in it.
    pub fn emptiness(&self, noun: &str) -> Error {
        let cause = format!("there is nothing in it; an empty {noun} is written `[]`");
        self.error(&self.plain()[..0], cause)
    }

    /// The part of the plain text that stands for `part` of the written one.
    pub fn plain_part(&self, part: &str) -> &str {
        let start = part.as_ptr().addr() - self.written.as_ptr().addr();
        let offset = |end: usize| {
            let characters = self.plain().chars().take(self.written[..end].chars().count());
            characters.map(char::len_utf8).sum::<usize>()
        };
        &self.plain()[offset(start)..offset(start + part.len())]
    }

    pub fn error(&self, part: &str, cause: impl Into<String>) -> Error {
        let Some(file) = self.file else { return Error::input(cause.into()) };
        // Plain characters may be shorter than the written ones, so the place is found by count.
        let offset = |characters: usize| {
            self.written.chars().take(characters).map(char::len_utf8).sum::<usize>()
        };
        let first = self.before(part).chars().count();
        let bytes = offset(first)..offset(first + part.chars().count());
        let span = Span::new(file, &self.written, bytes);
        Error::input(format!("{file}, line {}: {}", span.line, cause.into())).at(span)
    }
}

/// The start of `text`, for a message.
pub(super) fn excerpt(text: &str) -> String {
    text.trim().chars().take(40).collect::<String>().replace('\n', " ")
}

fn plain_copy(text: &str) -> Option<String> {
    (!text.is_ascii()).then(|| number::plain_characters(text))
}
