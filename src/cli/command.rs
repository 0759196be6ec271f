//! What the command line does around a request: the terminal, the output file and notes.

use std::io::stdout;
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use terminal_size::{Width, terminal_size_of};

use super::output::{self, Done};
use super::resources::{Resources, Timed};
use crate::request::{Answer, Word};
use crate::{Request, Response};
use caniwin_core::runtime::system::files;

pub fn run(mut request: Request, resources: &Resources, is_json: bool) -> Done {
    if let Request::Plot(plot) = &mut request {
        plot.columns = terminal_size_of(stdout()).map(|(Width(columns), _)| columns.into());
        plot.colour = !is_json && AutoStream::choice(&stdout()) != ColorChoice::Never;
    }
    // Better to fail now than after the work.
    destination(&request).map(files::require_writable).transpose()?;
    let response = resources.run(timed(&request), |session| {
        session.solver.planner.context.only_prints_moves =
            matches!(request, Request::Solve(_) | Request::Explain(_));
        session.respond(&mut request)
    })?;
    let is_code = matches!(&request, Request::Pattern(pattern) if pattern.emit.is_some());
    if is_json || is_code {
        output::note(&response);
    }
    if !is_json {
        print_judged_before_failure(&response)?;
    }
    if let (Some(path), Some(bytes)) = (destination(&request), &response.file) {
        crate::write_file(path, bytes)?;
    }
    Ok(response)
}

/// Where the picture or script of the response goes.
fn destination(request: &Request) -> Option<&Path> {
    match request {
        Request::Value(value) => value.output.as_deref(),
        Request::Plot(plot) => plot.output.as_deref(),
        Request::Pattern(pattern) => pattern.smt.path.as_deref().or(pattern.output.as_deref()),
        Request::Check(check) => check.smt.path.as_deref(),
        _ => None,
    }
}

fn timed(request: &Request) -> Timed {
    let names_several =
        |word: &Word| word.written().is_some_and(|word| word.contains('?') || word.contains(".."));
    match request {
        Request::Table(table) if table.keep_going => Timed::EachRow,
        Request::Period(period) if period.subject.words.iter().any(names_several) => Timed::EachRow,
        Request::Quotient(quotient) if quotient.subject.words.iter().any(names_several) => {
            Timed::EachRow
        }
        _ => Timed::Whole,
    }
}

/// Samples often end with one huge case, which must not cost the answers before it.
fn print_judged_before_failure(response: &Response) -> Done<()> {
    let (Some(Answer::Judge(so_far)), Some(_)) = (&response.answer, &response.error) else {
        return Ok(());
    };
    so_far.answers.iter().try_for_each(|answer| output::print(format!("{answer}\n")))
}
