//! What a job may spend, and how it is watched and stopped.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::memory::{self, Lease, Ledger};
use super::{Error, ErrorKind, Result, Simd};

/// How far a long job has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Units finished.
    pub done: u64,
    /// Units in all, when that is known.
    pub total: Option<u64>,
    /// What is counted, in the plural: `"positions"`, `"rows"`.
    pub unit: &'static str,
}

/// A handle that stops a job from another thread.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Makes the job fail with [`ErrorKind::Cancelled`] at its next check.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

type Observer = Arc<dyn Fn(Progress) + Send + Sync>;

/// The memory, time and threads that a job may use. Clones share one allowance.
#[derive(Clone)]
pub struct Budget {
    threads: usize,
    workers: Arc<OnceLock<Option<rayon::ThreadPool>>>,
    ledger: Arc<Ledger>,
    timer: Option<(Instant, Duration)>,
    cancel: Cancel,
    observer: Option<Observer>,
    latest: Arc<Mutex<Option<Progress>>>,
    muted: bool,
    simd: Simd,
}

impl Default for Budget {
    /// All cores, most of the memory that the process may use, and no time limit.
    fn default() -> Self {
        Self {
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            workers: Arc::default(),
            ledger: Ledger::new(memory::usable()),
            timer: None,
            cancel: Cancel::default(),
            observer: None,
            latest: Arc::default(),
            muted: false,
            simd: Simd::detect(),
        }
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget")
            .field("threads", &self.threads)
            .field("memory", &self.ledger.limit())
            .finish_non_exhaustive()
    }
}

const MOST_THREADS: usize = 256;

impl Budget {
    /// Uses at most this many threads.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, MOST_THREADS), workers: Arc::default(), ..self }
    }

    /// Uses at most this many bytes, and never more than the process may have.
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { ledger: Ledger::new(bytes.min(memory::ceiling())), ..self }
    }

    /// Stops when this much time has passed, counted from now.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timer: Some((Instant::now(), timeout)), ..self }
    }

    /// Uses vector instructions no wider than these.
    pub fn with_simd(self, simd: Simd) -> Self {
        Self { simd: simd.min(Simd::detect()), ..self }
    }

    /// Calls `observer` now and then during long work.
    pub fn with_progress(self, observer: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..self }
    }

    /// A handle that cancels every job run under this budget.
    pub fn canceller(&self) -> Cancel {
        self.cancel.clone()
    }

    /// Fails if the job was cancelled or its time is up.
    pub fn check(&self) -> Result<()> {
        if self.cancel.0.load(Ordering::Relaxed) {
            return Err(Error::new(ErrorKind::Cancelled, "interrupted"));
        }
        match self.timer {
            Some((start, allowed)) if start.elapsed() >= allowed => Err(self.out_of_time(allowed)),
            _ => Ok(()),
        }
    }

    fn out_of_time(&self, allowed: Duration) -> Error {
        let seconds = allowed.as_secs_f64();
        let latest = *self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let needed = match latest {
            Some(Progress { done: done @ 1.., total: Some(total), unit }) if done < total => {
                let estimate = seconds * total as f64 / done as f64;
                format!("{done} of {total} {unit} were done, so it needs about {estimate:.1} s")
            }
            Some(Progress { done, unit, .. }) => format!("it needs more after {done} {unit}"),
            None => "the job needs more".to_owned(),
        };
        Error::new(ErrorKind::Time, format!("over the time budget of {seconds} s: {needed}"))
    }

    /// Publishes progress, then checks.
    pub(crate) fn report(&self, done: u64, total: Option<u64>, unit: &'static str) -> Result<()> {
        if !self.muted {
            let progress = Progress { done, total, unit };
            *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = Some(progress);
            if let Some(observer) = &self.observer {
                observer(progress);
            }
        }
        self.check()
    }

    /// For one of several jobs that run side by side, while their caller reports progress.
    pub(crate) fn for_worker(&self) -> Self {
        Self { muted: true, ..self.clone() }.with_threads(1)
    }

    /// For a side job that must stop quietly after `most`, or sooner if this budget's time is up.
    pub(crate) fn within(&self, most: Duration) -> Self {
        let left =
            self.timer.map_or(most, |(start, allowed)| allowed.saturating_sub(start.elapsed()));
        Self { muted: true, ..self.clone() }.with_timeout(most.min(left))
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads
    }

    pub(crate) fn simd(&self) -> Simd {
        self.simd
    }

    pub(crate) fn lease(&self) -> Lease {
        Lease::new(self.ledger.clone())
    }

    pub(crate) fn free_memory(&self) -> u64 {
        self.ledger.free()
    }

    /// `None` with one thread, or if threads can't be started.
    fn pool(&self) -> Option<&rayon::ThreadPool> {
        let start = || rayon::ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
        (self.threads > 1).then(|| self.workers.get_or_init(start))?.as_ref()
    }

    /// Applies `work` to every item, on all threads.
    pub(crate) fn each<T: Send>(&self, items: &mut [T], work: impl Fn(&mut T) + Sync) {
        use rayon::prelude::*;
        match (items.len() > 1).then(|| self.pool()).flatten() {
            Some(pool) => pool.install(|| items.par_iter_mut().with_max_len(1).for_each(&work)),
            None => items.iter_mut().for_each(work),
        }
    }

    /// Runs `job` on one of the threads, so that each short [`Self::each`] inside it starts at once.
    pub(crate) fn among_threads<T: Send>(&self, job: impl FnOnce() -> T + Send) -> T {
        match self.pool() {
            Some(pool) => pool.install(job),
            None => job(),
        }
    }
}

/// Spaces out budget checks in a loop whose steps are cheap.
#[derive(Clone, Default)]
pub(crate) struct Ticker(u32);

impl Ticker {
    #[inline]
    pub(crate) fn is_due(&mut self) -> bool {
        self.0 = self.0.wrapping_add(1);
        self.0.is_multiple_of(1024)
    }

    #[inline]
    pub(crate) fn tick(&mut self, budget: &Budget) -> Result<()> {
        if self.is_due() { budget.check() } else { Ok(()) }
    }
}
