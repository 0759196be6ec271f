//! The options that limit a job.

use std::io::IsTerminal;
use std::time::Duration;

use super::output::{Done, to_stderr};
use super::session::Session;
use super::{progress, watch};
use crate::request::parse;
use crate::{Budget, Engine, Simd, Solver};

#[derive(clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct Resources {
    /// Use at most this many threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    threads: Option<u32>,
    /// Use at most this much memory, such as 512MiB or 4G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse::size)]
    memory: Option<u64>,
    /// Give up after this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = parse::seconds)]
    timeout: Option<Duration>,
    /// `search` uses no engine for a family of games; `reference` also interprets the rules
    #[arg(long, default_value = "auto", value_parser = parse::choice(&Engine::NAMED))]
    engine: Engine,
    /// Use vector instructions no wider than these
    #[arg(long, env = "CANIWIN_SIMD", value_name = "LEVEL", value_parser = parse::choice(&[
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

/// What the time-out applies to.
#[derive(Clone, Copy, PartialEq)]
pub enum Timed {
    Whole,
    /// So the whole may take longer.
    EachRow,
}

impl Resources {
    /// Runs `job` with a solver that keeps to these limits.
    pub fn run(&self, timed: Timed, job: impl FnOnce(&mut Session) -> Done) -> Done {
        let budget = self.budget();
        watch::start(&budget, self.timeout.filter(|_| timed == Timed::Whole));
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
            for finding in session.solver.planner.findings() {
                to_stderr(&format!("understood: {finding}"));
            }
            for (name, reason) in session.solver.engines() {
                to_stderr(&format!("engine: {name}, because {reason}"));
            }
            for (name, reason) in session.solver.planner.refusals() {
                to_stderr(&format!("not used: {name}, because {reason}"));
            }
            if let Some(near_miss) = session.solver.planner.near_miss() {
                to_stderr(&format!("near miss: {near_miss}"));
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
