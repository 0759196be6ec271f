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
mod family_row;
mod files;
mod json;
mod lines;
mod options;
#[cfg(feature = "cli")]
pub(crate) mod parse;
mod printer;
mod prose;
mod refusal;
mod response;
pub(crate) mod rules;
mod side;
mod solver;
mod subject;
mod tally;
mod words;

use std::io;

pub use column_store::{Column, ColumnStore};
pub use columns::Columns;
pub use commands::*;
#[cfg(feature = "cli")]
pub(crate) use family_row::FamilyRow;
use files::{Content, Fetcher, Files};
pub use lines::Format;
pub use printer::Printer;
pub use response::Response;
use serde::{Deserialize, Serialize};
pub use side::Side;
pub use solver::Solver;
pub use subject::{Heaps, Subject};
pub use words::{Sizes, TypedInput, Word};

use caniwin_core::runtime::{Budget, Result};

/// A command with all that it needs. In JSON it is one flat object, whose `command` says which.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Subcommand))]
#[serde(tag = "command", rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "a comment here would replace the help of the variant's struct")]
pub enum Request {
    Solve(SolveRequest),
    Table(TableRequest),
    Explain(ExplainRequest),
    Play(PlayRequest),
    Value(ValueRequest),
    Period(PeriodRequest),
    Quotient(QuotientRequest),
    Pattern(PatternRequest),
    Check(CheckRequest),
    Judge(JudgeRequest),
    Gen(GenRequest),
    #[cfg(feature = "plot")]
    Plot(PlotRequest),
    Games(GamesRequest),
}

/// A `match` with one arm for all the commands that are about a game, and another for `games`.
macro_rules! match_command {
    ($request:expr, $about_a_game:pat => $action:expr, $games:pat => $otherwise:expr) => {
        match $request {
            Request::Solve($about_a_game) => $action,
            Request::Table($about_a_game) => $action,
            Request::Explain($about_a_game) => $action,
            Request::Play($about_a_game) => $action,
            Request::Value($about_a_game) => $action,
            Request::Period($about_a_game) => $action,
            Request::Quotient($about_a_game) => $action,
            Request::Pattern($about_a_game) => $action,
            Request::Check($about_a_game) => $action,
            Request::Judge($about_a_game) => $action,
            Request::Gen($about_a_game) => $action,
            #[cfg(feature = "plot")]
            Request::Plot($about_a_game) => $action,
            Request::Games($games) => $otherwise,
        }
    };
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
        let input_file = match self {
            Self::Solve(SolveRequest { heaps, .. })
            | Self::Explain(ExplainRequest { heaps, .. })
            | Self::Play(PlayRequest { heaps, .. })
            | Self::Value(ValueRequest { heaps, .. }) => match &heaps.sizes {
                Some(Sizes::File(name)) => Some(name.as_str()),
                _ => None,
            },
            Self::Judge(request) => Some(request.file()),
            // A code with `?` names no file, and is no game yet.
            Self::Period(PeriodRequest { subject, .. })
            | Self::Quotient(QuotientRequest { subject, .. })
                if subject.open_codes().is_some() =>
            {
                return Ok(());
            }
            Self::Games(GamesRequest { name: Some(name), .. }) => {
                return subject::fetch_game(name, fetcher);
            }
            _ => None,
        };
        self.subject().map_or(Ok(()), |subject| subject.fetch(fetcher))?;
        input_file.map_or(Ok(()), |file| fetcher.fetch(file, Content::Input))
    }

    fn run(&self, job: &mut Job) -> Result<()> {
        match_command!(self, request => request.run(job), games => games.run(job))
    }

    fn subject(&self) -> Option<&Subject> {
        match_command!(self, request => Some(&request.subject), _ => None)
    }

    fn files(&self) -> &Files {
        match_command!(self, request => &request.subject.files, games => &games.files)
    }

    fn files_mut(&mut self) -> &mut Files {
        match_command!(self, request => &mut request.subject.files, games => &mut games.files)
    }
}
