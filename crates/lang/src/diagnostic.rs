//! Errors that point at a place in the rules.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use caniwin_core::runtime::{Error, ErrorKind};

/// A range of bytes in the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn moved(self, by: i32) -> Self {
        Self {
            start: self.start.saturating_add_signed(by),
            end: self.end.saturating_add_signed(by),
        }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { span: self, message: message.into(), help: None }
    }
}

#[derive(Debug)]
pub struct Diagnostic {
    pub span: Span,
    message: String,
    help: Option<String>,
}

pub(crate) type Checked<T> = Result<T, Diagnostic>;

impl Diagnostic {
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn moved(self, by: i32) -> Self {
        Self { span: self.span.moved(by), ..self }
    }

    pub fn maybe_help(self, help: Option<impl Into<String>>) -> Self {
        Self { help: help.map(Into::into).or(self.help), ..self }
    }

    /// Adds `help` where there is none yet.
    pub fn or_help(self, help: &str) -> Self {
        Self { help: self.help.or(Some(help.into())), ..self }
    }

    pub fn render(&self, name: &str, source: &str) -> Error {
        let mark = AnnotationKind::Primary.span(self.span.range());
        let report = Level::ERROR
            .primary_title(&self.message)
            .element(Snippet::source(source).path(name).annotation(mark))
            .elements(self.help.iter().map(|help| Level::HELP.message(help)));
        let text = Renderer::plain().render(&[report]);
        Error::new(ErrorKind::Rules, text.strip_prefix("error: ").unwrap_or(&text))
            .at(caniwin_core::runtime::Span::new(name, source, self.span.range()))
            .with_shown_help(self.help.as_deref())
    }
}

/// `did you mean …?`, if one of `known` is close to `word`.
pub(crate) fn suggest<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    let word: String = word.chars().take(60).collect::<String>().to_lowercase();
    let distance = |name: &&str| strsim::osa_distance(&name.to_lowercase(), &word);
    let nearest = known.filter(|name| name.len() < 200).min_by_key(distance)?;
    (distance(&nearest) <= (word.len() + 1) / 3).then(|| format!("did you mean `{nearest}`?"))
}
