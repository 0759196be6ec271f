//! `caniwin value`

use std::path::PathBuf;

use super::output::Done;
use super::resources::Resources;
use super::session::OutputFile;
use super::subject::Start;
use crate::Request;
use crate::request::ValueRequest;

/// What is a position worth? Its canonical form, class, mean and temperature.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caniwin value domineering 2x3
  caniwin value toads-and-frogs TT.FF + nim 3
  caniwin value 'value:{2|{1|-1}} + ^*' -o thermograph.svg")]
pub struct Value {
    #[command(flatten)]
    start: Start,
    /// Draw the thermograph in a .svg or .png file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    resources: Resources,
}

impl Value {
    pub fn run(self) -> Done {
        let request = ValueRequest {
            subject: self.start.subject.into(),
            heaps: self.start.heaps,
            output: self.output.as_ref().map(|path| path.to_string_lossy().into_owned()),
        };
        let file = OutputFile::new(self.output)?;
        file.save(self.resources.respond(Request::Value(request))?)
    }
}
