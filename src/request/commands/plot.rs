//! `plot`

use std::fmt::{self, Formatter};
use std::path::PathBuf;

use serde::ser::SerializeMap;

use super::job::Job;
use crate::plot;
use crate::plot::Canvas;
use crate::request::json::{Keys, Written};
use crate::request::options::options;
#[cfg(feature = "cli")]
use crate::request::parse;
use crate::request::{Answer, Subject};
use caniwin_core::runtime::Result;
use caniwin_solve::Question;

const USUAL_COLUMNS: usize = 100;

options! {
    /// A picture of a table: a strip or a scatter for one range, a map for two.
    #[command(after_help = "\
Examples:
  caniwin plot wythoff 0..200 0..200 -o wythoff.png
  caniwin plot octal:0.6 0..10^5 --grundy -o officers.svg
  caniwin plot dawson 0..300 --grundy --wrap 34")]
    pub struct PlotRequest {
        /// The game and its inputs.
        #[both(flatten)]
        pub subject: Subject,
        /// Show Grundy values rather than outcomes
        #[arg(long)]
        pub grundy: bool,
        /// Fold one range into rows of this length, so that a period shows as columns
        #[arg(long, value_name = "P", value_parser = parse::count)]
        pub wrap: Option<u64>,
        /// Write a .svg or .png file [default: draw in the terminal]
        #[arg(short, long, value_name = "FILE")]
        pub output: Option<PathBuf>,
        /// Without `output`, how wide the drawing in text may be. The default is 100.
        #[arg(skip)]
        pub columns: Option<usize>,
        /// Whether that drawing has a terminal's colour codes.
        #[arg(skip)]
        pub colour: bool,
    }
}

/// A picture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum PlotAnswer {
    /// The name for the response's file.
    Output(String),
    /// The picture as text.
    Drawing(String),
}

impl PlotRequest {
    pub(in crate::request) fn run(&self, job: &mut Job) -> Result<()> {
        let canvas = match &self.output {
            Some(name) => Canvas::for_file(name)?,
            None => Canvas::Terminal(self.columns.unwrap_or(USUAL_COLUMNS)),
        };
        let inputs = job.inputs(&self.subject)?;
        let question = Question::default().grundy(self.grundy);
        caniwin_prove::pattern::prove_for_rows(job.planner, &inputs, question)?;
        let picture = plot::gather(job.planner, &inputs, question, self.wrap, canvas)?;
        job.answer = Some(Answer::Plot(match &self.output {
            Some(name) => {
                job.file = Some(picture.bytes()?);
                PlotAnswer::Output(name.to_string_lossy().into_owned())
            }
            None => PlotAnswer::Drawing(picture.text(self.colour)),
        }));
        Ok(())
    }
}

impl PlotAnswer {
    pub(in crate::request) fn write_keys<M: SerializeMap>(&self, keys: &mut Keys<M>) -> Written<M> {
        match self {
            Self::Output(name) => keys.put("output", name),
            Self::Drawing(drawing) => keys.put("drawing", drawing),
        }
    }

    pub(in crate::request) fn print(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Output(_) => Ok(()),
            Self::Drawing(drawing) => f.write_str(drawing),
        }
    }
}
