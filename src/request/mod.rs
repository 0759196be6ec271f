//! Every command as data: a [`Request`] goes in and a [`Response`] comes out, with no I/O between.
//!
//! ```
//! use caniwin::{Budget, Request, Solver};
//!
//! let request: Request = serde_json::from_str(r#"{"command": "solve", "words": ["nim", "0"]}"#)?;
//! let response = Solver::default().respond(&request, &Budget::default());
//! assert_eq!(serde_json::to_value(&response)?["outcome"], "loss");
//! assert_eq!(response.to_string(), "Second player wins.\n");
//! # Ok::<(), serde_json::Error>(())
//! ```

pub(crate) mod catalogue;
mod column_store;
mod columns;
mod commands;
mod drawing;
mod family;
mod files;
mod job;
mod json;
mod printer;
mod prose;
mod response;
pub(crate) mod rules;
mod solver;
mod subject;
mod words;

use std::io;

pub use column_store::{Column, ColumnStore};
pub use columns::{Columns, Format};
pub use commands::*;
use files::{Content, Fetcher, Files};
#[cfg(feature = "cli")]
pub(crate) use job::Visitors;
pub use printer::Printer;
pub use response::{Answer, Response};
use serde::{Deserialize, Serialize};
pub use solver::Solver;
pub use subject::Subject;

use caniwin_core::runtime::{Budget, Result};

/// A command with all that it needs. In JSON it is one flat object, whose `command` says which.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Request {
    /// Who wins, and with which move?
    Solve(SolveRequest),
    /// Who wins, over ranges of inputs?
    Table(TableRequest),
    /// Why does that player win?
    Explain(ExplainRequest),
    /// One step of a game against the perfect player.
    Play(PlayRequest),
    /// What is a position worth, as a canonical form?
    Value(ValueRequest),
    /// Where do a heap game's Grundy values start to repeat?
    Period(PeriodRequest),
    /// What is the closed form, and is it proved?
    Pattern(PatternRequest),
    /// Is a formula, strategy or program right?
    Check(CheckRequest),
    /// What does an accepted solution print for a contest's input?
    Judge(JudgeRequest),
    /// A contest's input of random cases.
    Gen(GenRequest),
    /// A picture of a table.
    #[cfg(feature = "plot")]
    Plot(PlotRequest),
    /// The catalogue, or one game's rules.
    Games(GamesRequest),
}

impl Request {
    /// Adds the text of each file that the request names and doesn't hold yet.
    ///
    /// `read` gets a name and a number of bytes, beyond which it should not read: see
    /// [`read_file`](crate::read_file). A file that doesn't fit in `budget` is an error.
    pub fn fill_files(
        &mut self,
        budget: &Budget,
        mut read: impl FnMut(&str, u64) -> io::Result<Vec<u8>>,
    ) -> Result<()> {
        let mut fetcher =
            Fetcher { files: std::mem::take(self.files_mut()), budget, read: &mut read };
        let fetched = self.fetch(&mut fetcher);
        *self.files_mut() = fetcher.files;
        fetched
    }

    fn fetch(&self, fetcher: &mut Fetcher) -> Result<()> {
        let (subject, heaps) = match self {
            Self::Solve(request) => (&request.subject, request.heaps.as_ref()),
            Self::Explain(request) => (&request.subject, request.heaps.as_ref()),
            Self::Play(request) => (&request.subject, request.heaps.as_ref()),
            Self::Value(request) => (&request.subject, request.heaps.as_ref()),
            Self::Table(request) => (&request.subject, None),
            // A code with `?` names no file, and is no game yet.
            Self::Period(request) if request.has_open_code() => return Ok(()),
            Self::Period(request) => (&request.subject, None),
            Self::Pattern(request) => (&request.subject, None),
            Self::Check(request) => (&request.subject, None),
            Self::Gen(request) => (&request.subject, None),
            Self::Judge(request) => {
                request.subject.fetch(fetcher)?;
                return fetcher.fetch(request.file(), Content::Input);
            }
            #[cfg(feature = "plot")]
            Self::Plot(request) => (&request.subject, None),
            Self::Games(request) => {
                return request.name.iter().try_for_each(|name| subject::fetch_game(name, fetcher));
            }
        };
        subject.fetch(fetcher)?;
        heaps.map_or(Ok(()), |file| fetcher.fetch(file, Content::Input))
    }

    fn subject(&self) -> Option<&Subject> {
        Some(match self {
            Self::Solve(request) => &request.subject,
            Self::Table(request) => &request.subject,
            Self::Explain(request) => &request.subject,
            Self::Play(request) => &request.subject,
            Self::Value(request) => &request.subject,
            Self::Period(request) => &request.subject,
            Self::Pattern(request) => &request.subject,
            Self::Check(request) => &request.subject,
            Self::Judge(request) => &request.subject,
            Self::Gen(request) => &request.subject,
            #[cfg(feature = "plot")]
            Self::Plot(request) => &request.subject,
            Self::Games(_) => return None,
        })
    }

    fn files(&self) -> &Files {
        match self {
            Self::Games(request) => &request.files,
            _ => &self.subject().expect("every other command is about a game").files,
        }
    }

    fn files_mut(&mut self) -> &mut Files {
        match self {
            Self::Solve(request) => &mut request.subject.files,
            Self::Table(request) => &mut request.subject.files,
            Self::Explain(request) => &mut request.subject.files,
            Self::Play(request) => &mut request.subject.files,
            Self::Value(request) => &mut request.subject.files,
            Self::Period(request) => &mut request.subject.files,
            Self::Pattern(request) => &mut request.subject.files,
            Self::Check(request) => &mut request.subject.files,
            Self::Judge(request) => &mut request.subject.files,
            Self::Gen(request) => &mut request.subject.files,
            #[cfg(feature = "plot")]
            Self::Plot(request) => &mut request.subject.files,
            Self::Games(request) => &mut request.files,
        }
    }
}
