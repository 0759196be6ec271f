//! The options that limit a job, and what watches over it: Ctrl-C, the timer and the progress bar.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use caniwin::{Budget, Engine, Progress, Simd, Solver};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};

use crate::output::{Done, to_stderr};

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
    let chosen = |name: String| options.iter().find(|it| it.0 == name).unwrap_or(&options[0]).1;
    PossibleValuesParser::new(options.iter().map(|it| it.0)).map(chosen)
}

fn parse_size(text: &str) -> Result<u64, String> {
    let lower = text.trim().to_lowercase();
    let number = lower.trim_end_matches(char::is_alphabetic);
    let unit = &lower[number.len()..];
    let prefix = unit.strip_suffix("ib").filter(|it| !it.is_empty());
    let prefix = prefix.or(unit.strip_suffix('b')).unwrap_or(unit);
    let power = ["", "k", "m", "g", "t"].iter().position(|&it| it == prefix);
    match (number.trim().parse::<f64>(), power) {
        (Ok(count), Some(power)) if count > 0.0 => Ok((count * 1024f64.powi(power as i32)) as u64),
        _ => Err("expected a size such as 512MiB or 4G".into()),
    }
}

pub fn parse_count(word: &str) -> Result<u64, String> {
    match caniwin::parse_integer(word).map_err(|error| error.to_string())? {
        count @ 1.. => Ok(count as u64),
        _ => Err("expected at least 1".into()),
    }
}

pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim_end_matches('s').parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("expected a number of seconds above 0".into())
}

/// How long a job has to notice that it must stop before the process is ended for it.
const GRACE: Duration = Duration::from_millis(600);
const QUIET_START: Duration = Duration::from_millis(400);

static FINISHED: AtomicBool = AtomicBool::new(false);
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);
static BAR_HIDDEN_AT: Mutex<Option<Instant>> = Mutex::new(None);

impl Resources {
    /// Runs `job` with a solver that keeps to these options.
    pub fn run(&self, job: impl FnOnce(&mut Solver) -> Done) -> Done {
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
        if std::io::stderr().is_terminal() {
            hide_progress();
            budget = budget.with_progress(show_progress);
        }
        // Without these two threads, Ctrl-C still ends the process and the job still checks the time.
        if let Some(timeout) = self.timeout {
            budget = budget.with_timeout(timeout);
            let budget = budget.clone();
            let watch = move || end_after(timeout.saturating_add(GRACE), &budget);
            let _ = std::thread::Builder::new().stack_size(1 << 18).spawn(watch);
        }
        let watched = budget.clone();
        let _ = ctrlc::set_handler(move || {
            watched.canceller().cancel();
            end_after(GRACE, &watched);
        });

        let mut solver = Solver::new(budget).with_engine(self.engine);
        if let Some(path) = &self.checkpoint {
            solver = solver.with_checkpoint(path);
        }
        let result = job(&mut solver);
        // Saving may take longer than the grace that a stuck job gets.
        FINISHED.store(self.checkpoint.is_some(), Ordering::Relaxed);
        let result = solver.save_checkpoint().map_err(Into::into).and(result);
        for (name, reason) in solver.engines().iter().filter(|_| self.verbose) {
            to_stderr(&format!("engine: {name}, because {reason}"));
        }
        // Freeing millions of positions one by one would only delay the exit.
        std::mem::forget(solver);
        result
    }
}

/// Ends the process if the job is stuck in a step that can't be interrupted, such as a read.
fn end_after(delay: Duration, budget: &Budget) {
    std::thread::sleep(delay);
    if let Err(error) = budget.check()
        && !FINISHED.load(Ordering::Relaxed)
    {
        std::process::exit(crate::report(&error).into());
    }
}

pub fn finish() {
    FINISHED.store(true, Ordering::Relaxed);
    hide_progress();
}

fn show_progress(progress: Progress) {
    let hidden_at = *BAR_HIDDEN_AT.lock().unwrap_or_else(PoisonError::into_inner);
    if hidden_at.is_some_and(|time| time.elapsed() < QUIET_START) {
        return;
    }
    let mut bar = BAR.lock().unwrap_or_else(PoisonError::into_inner);
    let bar = bar.get_or_insert_with(ProgressBar::no_length);
    if bar.length() != progress.total || bar.message() != progress.unit {
        let template = match progress.total {
            Some(_) => "{bar:30} {human_pos} of {human_len} {msg}, {eta} left",
            None => "{spinner} {human_pos} {msg}, {elapsed}",
        };
        bar.set_style(
            ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar()),
        );
        progress.total.map_or_else(|| bar.unset_length(), |total| bar.set_length(total));
        bar.set_message(progress.unit);
    }
    bar.set_position(progress.done);
}

/// Takes the bar down. It comes back if work goes on for a while without output.
pub fn hide_progress() {
    *BAR_HIDDEN_AT.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
    if let Some(bar) = BAR.lock().unwrap_or_else(PoisonError::into_inner).take() {
        bar.finish_and_clear();
    }
}
