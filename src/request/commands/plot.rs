//! `plot`

use std::fmt::{self, Formatter};

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize};

use crate::plot;
use crate::plot::Canvas;
use crate::request::job::Job;
use crate::request::json::{Keys, Written};
use crate::request::{Answer, Subject};
use caniwin_core::runtime::Result;
use caniwin_solve::Question;

const USUAL_COLUMNS: usize = 100;

/// A picture of a table: a strip or a scatter for one range, a map for two.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PlotRequest {
    /// The game and its inputs.
    #[serde(flatten)]
    pub subject: Subject,
    /// Shows Grundy values rather than outcomes.
    pub grundy: bool,
    /// Folds one range into rows of this length.
    pub wrap: Option<u64>,
    /// A name that ends in `.svg` or `.png` asks for that format, as the response's file.
    pub output: Option<String>,
    /// Without `output`, how wide the drawing in text may be. The default is 100.
    pub columns: Option<usize>,
    /// Whether that drawing has a terminal's colour codes.
    pub colour: bool,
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
        let picture = plot::gather(job.planner, &inputs, question, self.wrap, canvas)?;
        job.answer = Some(Answer::Plot(match &self.output {
            Some(name) => {
                job.file = Some(picture.bytes()?);
                PlotAnswer::Output(name.clone())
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
