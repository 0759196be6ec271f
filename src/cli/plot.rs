//! `caniwin plot`

use std::io::stdout;
use std::path::PathBuf;

use anstream::{AutoStream, ColorChoice};
use terminal_size::{Width, terminal_size_of};

use super::output::Done;
use super::resources::{Resources, parse_count};
use super::session::OutputFile;
use super::subject::Subject;
use crate::Request;
use crate::request::PlotRequest;

/// A picture of a table: a strip or a scatter for one range, a map for two.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caniwin plot wythoff 0..200 0..200 -o wythoff.png
  caniwin plot octal:0.6 0..10^5 --grundy -o officers.svg
  caniwin plot dawson 0..300 --grundy --wrap 34")]
pub struct Plot {
    #[command(flatten)]
    subject: Subject,
    /// Show Grundy values rather than outcomes
    #[arg(long)]
    grundy: bool,
    /// Fold one range into rows of this length, so that a period shows as columns
    #[arg(long, value_name = "P", value_parser = parse_count)]
    wrap: Option<u64>,
    /// Write a .svg or .png file [default: draw in the terminal]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print one JSON object, with the file's name or the drawing
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    resources: Resources,
}

impl Plot {
    pub fn run(self) -> Done {
        let request = PlotRequest {
            subject: self.subject.into(),
            grundy: self.grundy,
            wrap: self.wrap,
            output: self.output.as_ref().map(|path| path.to_string_lossy().into_owned()),
            columns: terminal_size_of(stdout()).map(|(Width(columns), _)| columns.into()),
            colour: !self.json && AutoStream::choice(&stdout()) != ColorChoice::Never,
        };
        let file = OutputFile::new(self.output)?;
        file.save(self.resources.respond(Request::Plot(request))?)
    }
}
