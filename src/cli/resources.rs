//! The options that limit a job.

use std::io::IsTerminal;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::output::{Done, to_stderr};
use super::session::Session;
use super::{progress, watch};
use crate::{Budget, Engine, Request, Simd, Solver};

#[derive(clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct Resources {
    /// Use at most this many threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    threads: Option<u32>,
    /// Use at most this much memory, such as 512MiB or 4G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
    /// Give up after this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
    #[arg(skip)]
    times_each_game: bool,
    /// `search` uses no engine for a family of games; `reference` also interprets the rules
    #[arg(long, default_value = "auto", value_parser = choice(&[
        ("auto", Engine::Auto), ("search", Engine::Search), ("reference", Engine::Reference),
    ]))]
    engine: Engine,
    /// Use vector instructions no wider than these
    #[arg(long, env = "CANIWIN_SIMD", value_name = "LEVEL", value_parser = choice(&[
        ("avx512", Simd::Avx512), ("avx2", Simd::Avx2), ("portable", Simd::Portable),
    ]))]
    simd: Option<Simd>,
    /// Keep a heap game's values in this file, and go on from those already there
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<std::path::PathBuf>,
    /// Say which engine was chosen and why, on standard error
    #[arg(short, long)]
    verbose: bool,
}

pub fn choice<T: Copy + Send + Sync + 'static>(
    options: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    let names = || options.iter().map(|&(name, _)| name);
    PossibleValuesParser::new(names()).map(move |typed: String| {
        let (_, value) = options[names().position(|name| name == typed).unwrap_or(0)];
        value
    })
}

/// Reads a number of bytes such as `512MiB`. The error says what was expected.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let lower = text.trim().to_lowercase();
    let number = lower.trim_end_matches(char::is_alphabetic);
    let unit = &lower[number.len()..];
    let prefix = unit.strip_suffix("ib").filter(|prefix| !prefix.is_empty());
    let prefix = prefix.or(unit.strip_suffix('b')).unwrap_or(unit);
    let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == prefix);
    match (number.trim().parse::<f64>(), power) {
        (Ok(count), Some(power)) if count > 0.0 => Ok((count * 1024f64.powi(power as i32)) as u64),
        _ => Err("expected a size such as 512MiB or 4G".into()),
    }
}

pub fn parse_count(word: &str) -> Result<u64, String> {
    match caniwin_lang::number::parse_integer(word).map_err(|error| error.to_string())? {
        count @ 1.. => Ok(count as u64),
        _ => Err("expected at least 1".into()),
    }
}

pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim_end_matches('s').parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("expected a number of seconds above 0".into())
}

impl Resources {
    /// For a job in which the time-out applies to each of many games, so that the whole may take longer.
    pub fn timing_each_game(self) -> Self {
        Self { times_each_game: true, ..self }
    }

    /// Answers one request within these limits.
    pub fn respond(&self, request: Request) -> Done {
        self.run(|session| session.respond(request))
    }

    /// [`Self::respond`], for an answer that may list many moves.
    pub fn respond_with_moves(&self, request: Request) -> Done {
        self.run(|session| {
            session.solver.planner.context.only_prints_moves = true;
            session.respond(request)
        })
    }

    /// Runs `job` with a solver that keeps to these limits.
    pub fn run(&self, job: impl FnOnce(&mut Session) -> Done) -> Done {
        let budget = self.budget();
        watch::start(&budget, self.timeout.filter(|_| !self.times_each_game));
        let mut solver = Solver::new(budget.clone()).with_engine(self.engine);
        if let Some(path) = &self.checkpoint {
            solver = solver.with_checkpoint(path);
        }
        let mut session = Session { solver, budget };
        let result = job(&mut session);
        // Saving may take longer than the grace that a stuck job gets.
        watch::stop();
        progress::hide();
        let saved = session.solver.save_checkpoint();
        watch::saved();
        if self.verbose {
            for (name, reason) in session.solver.engines() {
                to_stderr(&format!("engine: {name}, because {reason}"));
            }
        }
        // Freeing millions of positions one by one would only delay the exit.
        std::mem::forget(session);
        saved?;
        result
    }

    fn budget(&self) -> Budget {
        let mut budget = Budget::default();
        if let Some(threads) = self.threads {
            budget = budget.with_threads(threads as usize);
        }
        if let Some(memory) = self.memory {
            budget = budget.with_memory(memory);
        }
        if let Some(simd) = self.simd {
            budget = budget.with_simd(simd);
        }
        if let Some(timeout) = self.timeout {
            budget = budget.with_timeout(timeout);
        }
        if std::io::stderr().is_terminal() {
            progress::hide();
            budget = budget.with_progress(progress::show);
        }
        budget
    }
}
