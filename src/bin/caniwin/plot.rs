//! `caniwin plot`

use std::io::Write;
use std::path::PathBuf;

use caniwin::{Canvas, Question};

use crate::output::{Done, Output};
use crate::resources::{Resources, parse_count};
use crate::subject::Subject;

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
    json: bool,
    #[command(flatten)]
    resources: Resources,
}

impl Plot {
    pub fn run(&self, out: &mut Output) -> Done {
        self.resources.run(|solver| {
            let columns = terminal_size::terminal_size_of(std::io::stdout())
                .map_or(100, |size| size.0.0.into());
            let canvas =
                self.output.as_ref().map_or(Ok(Canvas::Terminal(columns)), Canvas::for_file)?;
            let question = Question::default().grundy(self.grundy);
            let picture = solver.plot(&self.subject.inputs()?, question, self.wrap, canvas)?;
            let object = match &self.output {
                Some(path) => picture
                    .save(path)
                    .map(|()| serde_json::json!({"output": path.to_string_lossy()}))?,
                None if self.json => serde_json::json!({"drawing": picture.text(false)}),
                None => {
                    let colour = anstream::AutoStream::choice(&std::io::stdout())
                        != anstream::ColorChoice::Never;
                    return Ok(write!(out, "{}", picture.text(colour))?);
                }
            };
            if self.json { out.json(&object) } else { Ok(()) }
        })
    }
}
