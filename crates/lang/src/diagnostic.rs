//! Errors that point at a place in the rules.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::Mistake;
use caniwin_core::runtime::{Error, ErrorKind, Worded};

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

    pub(crate) fn error(self, mistake: Mistake) -> Diagnostic {
        Diagnostic { span: self, mistake: Box::new(mistake), advice: None }
    }
}

#[derive(Debug)]
pub(crate) struct Diagnostic {
    pub span: Span,
    /// Boxed, since each level of the parser's and the checker's recursion has room for one.
    mistake: Box<Mistake>,
    /// Takes the place of the mistake's own help.
    advice: Option<String>,
}

pub(crate) type Checked<T> = Result<T, Diagnostic>;

impl Diagnostic {
    pub fn help(self, advice: impl Into<String>) -> Self {
        self.maybe_help(Some(advice))
    }

    pub fn maybe_help(self, advice: Option<impl Into<String>>) -> Self {
        Self { advice: advice.map(Into::into).or(self.advice), ..self }
    }

    /// Adds `advice` where there is no help yet.
    pub fn or_help(self, advice: &str) -> Self {
        if self.shown_help().is_some() { self } else { self.help(advice) }
    }

    fn shown_help(&self) -> Option<String> {
        self.advice.clone().or_else(|| self.mistake.help())
    }

    pub fn moved(self, by: i32) -> Self {
        Self { span: self.span.moved(by), ..self }
    }

    pub fn render(&self, name: &str, source: &str) -> Error {
        let (message, help) = (self.mistake.to_string(), self.shown_help());
        let mark = AnnotationKind::Primary.span(self.span.range());
        let report = Level::ERROR
            .primary_title(&message)
            .element(Snippet::source(source).path(name).annotation(mark))
            .elements(help.iter().map(|help| Level::HELP.message(help)));
        let text = Renderer::plain().render(&[report]);
        Error::new(ErrorKind::Rules, text.strip_prefix("error: ").unwrap_or(&text))
            .at(caniwin_core::runtime::Span::new(name, source, self.span.range()))
            .with_shown_help(help.as_deref())
    }
}

/// `did you mean …?`, if one of `known` is close to `word`.
pub(crate) fn suggest<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    let word: String = word.chars().take(60).collect::<String>().to_lowercase();
    let distance = |name: &&str| strsim::osa_distance(&name.to_lowercase(), &word);
    let nearest = known.filter(|name| name.len() < 200).min_by_key(distance)?;
    (distance(&nearest) <= (word.len() + 1) / 3).then(|| format!("did you mean `{nearest}`?"))
}
