//! What a call may spend, and how it is watched and stopped.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, PoisonError, RwLock};
use std::time::Duration;

use super::account::{Account, Cancel, Lease, Terms, Timer};
use super::heartbeat::{self, Heartbeat};
use super::ledger::Ledger;
use super::meter::{Meter, Work};
use super::progress::{self, Half, Latest};
use super::system::limits;
use super::threads::{self, Pool, Threads};
use super::{Cause, Error, ErrorKind, Instant, Progress, Result, Simd};

/// Which value every [`Threshold`](super::Threshold) has. Answers are the same either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thresholds {
    /// Those that make solving fastest.
    Tuned,
    /// So low that games which plain search can check take the paths meant for large ones.
    Low,
}

/// The memory, time and threads that a job may use. Clones share one allowance.
#[derive(Clone)]
pub struct Budget {
    account: Arc<Account>,
    /// Limits the work of a side job.
    meter: Option<Arc<Meter>>,
    /// Limits its memory.
    quota: Option<Arc<Ledger>>,
    /// A helper keeps to its own thread, and leaves reports of progress to its caller.
    is_helper: bool,
    thresholds: Thresholds,
}

impl Default for Budget {
    /// All cores, most of the memory that the process may use, and no time limit.
    fn default() -> Self {
        Self::of(Terms {
            threads: Arc::new(Threads::new(limits::cores())),
            ledger: Ledger::new(limits::memory().usable),
            timer: None,
            cancel: Cancel::default(),
            observer: None,
            heartbeat: None,
            latest: Arc::default(),
            simd: Simd::detect(),
        })
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget")
            .field("threads", &self.threads())
            .field("memory", &self.account.terms().ledger.limit())
            .finish_non_exhaustive()
    }
}

impl Budget {
    fn of(terms: Terms) -> Self {
        let account = Account { terms: RwLock::new(terms), held: AtomicU64::new(0) };
        let (account, thresholds) = (Arc::new(account), Thresholds::Tuned);
        Self { account, meter: None, quota: None, is_helper: false, thresholds }
    }

    fn changed(&self, change: impl FnOnce(&mut Terms)) -> Self {
        let mut terms = self.account.terms().clone();
        change(&mut terms);
        Self { thresholds: self.thresholds, ..Self::of(terms) }
    }

    /// Uses at most this many threads.
    pub fn with_threads(self, threads: usize) -> Self {
        self.changed(|terms| terms.threads = Arc::new(Threads::new(threads)))
    }

    /// Uses at most this many bytes, and never more than the process may have.
    pub fn with_memory(self, bytes: u64) -> Self {
        self.changed(|terms| terms.ledger = Ledger::new(bytes.min(limits::memory().ceiling)))
    }

    /// Stops when this much time has passed, counted from now.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        self.changed(|terms| {
            terms.timer = Some(Timer { began: Instant::now(), allowed: timeout });
            terms.latest = Arc::default();
        })
    }

    /// Uses vector instructions no wider than these.
    pub fn with_simd(self, simd: Simd) -> Self {
        self.changed(|terms| terms.simd = simd.min(Simd::detect()))
    }

    /// Calls `observer` now and then during long work.
    pub fn with_progress(self, observer: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.changed(|terms| terms.observer = Some(Arc::new(observer)))
    }

    /// Calls `listener` about twenty times a second during long work, with the latest progress,
    /// and always on the thread that calls this. If it breaks, the job is cancelled.
    pub fn with_heartbeat(
        self,
        listener: impl Fn(Option<Progress>) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        let heartbeat = Arc::new(Heartbeat::new(Box::new(listener)));
        self.changed(|terms| terms.heartbeat = Some(heartbeat))
    }

    /// A handle that cancels every job run under this budget.
    pub fn canceller(&self) -> Cancel {
        self.account.terms().cancel.clone()
    }

    /// Fails if the job was cancelled or its time is up.
    pub fn check(&self) -> Result<()> {
        let mut terms = self.account.terms();
        if terms.heartbeat.as_deref().is_some_and(Heartbeat::is_due) {
            drop(terms);
            self.beat();
            terms = self.account.terms();
        }
        if terms.cancel.is_cancelled() {
            return Err(Cause::Interrupted.into());
        }
        if let Some(timer) = terms.timer.filter(|timer| timer.began.elapsed() >= timer.allowed) {
            let latest = *terms.latest.lock().unwrap_or_else(PoisonError::into_inner);
            let shortfall = latest.shortfall(timer.allowed);
            return Err(Cause::TimeOut(timer.allowed.as_secs_f64(), shortfall).into());
        }
        match self.meter.as_ref().is_some_and(|meter| meter.has_run_out()) {
            true => Err(Cause::ShareSpent.into()),
            false => Ok(()),
        }
    }

    fn beat(&self) {
        let Terms { heartbeat, latest, cancel, .. } = self.account.terms().clone();
        let progress = latest.lock().unwrap_or_else(PoisonError::into_inner).foremost();
        if heartbeat.is_some_and(|heartbeat| heartbeat.beat(progress).is_break()) {
            cancel.cancel();
        }
    }
}

#[doc(hidden)]
impl Budget {
    pub fn with_thresholds(self, thresholds: Thresholds) -> Self {
        Self { thresholds, ..self }
    }

    #[inline]
    pub(super) fn thresholds(&self) -> Thresholds {
        self.thresholds
    }

    /// Counts work that has been done, then checks.
    pub fn spend(&self, work: Work) -> Result<()> {
        if let Some(meter) = &self.meter {
            meter.charge(work);
        }
        self.check()
    }

    /// Publishes an engine's progress.
    pub fn report(&self, done: u64, total: Option<u64>, unit: &'static str) {
        if self.is_helper {
            return;
        }
        let progress = Progress { done, total, unit };
        let terms = self.account.terms();
        let is_late = terms.timer.is_some_and(|timer| timer.began.elapsed() > timer.allowed / 2);
        let half = if is_late { Half::Second } else { Half::First };
        terms.latest.lock().unwrap_or_else(PoisonError::into_inner).record(progress, half);
        let observer = terms.observer.clone();
        drop(terms);
        if let Some(observer) = observer {
            observer(progress);
        }
    }

    /// Ends a phase of a job, whose rate says nothing of the time that the next one needs.
    pub fn forget_progress(&self) {
        if !self.is_helper {
            *self.account.terms().latest.lock().unwrap_or_else(PoisonError::into_inner) =
                Latest::default();
        }
    }

    /// Says that the engine which last reported has finished. Any table around it goes on.
    pub fn end_engine_progress(&self) {
        if !self.is_helper {
            let terms = self.account.terms();
            terms.latest.lock().unwrap_or_else(PoisonError::into_inner).forget_engine();
        }
    }

    /// Publishes the progress of a table, which outranks that of the engine at work on a row.
    pub fn report_rows(&self, done: u128, total: u128) {
        self.report(done as u64, total.try_into().ok(), progress::ROWS);
    }

    /// `error`, but if it is the time-out, then with the progress that has been reported since.
    pub fn restated(&self, error: Error) -> Error {
        let is_time_out = |error: &Error| error.kind() == ErrorKind::Time && !self.is_helper;
        match self.check() {
            Err(fresh) if is_time_out(&error) && is_time_out(&fresh) => {
                error.with_cause(fresh.cause())
            }
            _ => error,
        }
    }

    /// The same allowance in a new account, whose terms [`Self::replace_terms`] can change alone.
    pub fn in_own_account(&self) -> Self {
        self.changed(|_| ())
    }

    /// Makes every clone of this budget spend `next` from now on, memory that is held included.
    /// False if that is already more than `next` allows.
    pub fn replace_terms(&self, next: &Self) -> bool {
        let next = next.account.terms().clone();
        *next.latest.lock().unwrap_or_else(PoisonError::into_inner) = Latest::default();
        let mut terms = self.account.terms.write().unwrap_or_else(PoisonError::into_inner);
        let fits = terms.ledger.transfer(self.account.held.load(Ordering::Relaxed), &next.ledger);
        *terms = next;
        fits
    }

    /// For one of several jobs that each get the whole of the time, counted from now.
    pub fn with_time_restarted(&self) -> Self {
        let restart = |terms: &mut Terms| {
            terms.timer = terms.timer.map(|timer| Timer { began: Instant::now(), ..timer });
            terms.latest = Arc::default();
        };
        self.changed(restart).for_worker()
    }

    /// For one of several jobs that run side by side, while their caller reports progress.
    pub fn for_worker(&self) -> Self {
        Self { is_helper: true, ..self.clone() }
    }

    /// For a side job, which fails with [`ErrorKind::Time`] after `allowance`. It runs on one
    /// thread, so that where it stops depends on nothing but the job.
    pub fn within(&self, allowance: Work) -> Self {
        let meter = Meter::new(allowance, self.meter.clone());
        Self { meter: Some(Arc::new(meter)), ..self.for_worker() }
    }

    /// For a side job that may hold no more than `bytes`, however much is free.
    pub fn holding_at_most(self, bytes: u64) -> Self {
        Self { quota: Some(Ledger::new(bytes)), ..self }
    }

    /// Lets a side job do `allowance` more from now on.
    pub fn renew(&self, allowance: Work) {
        if let Some(meter) = &self.meter {
            meter.renew(allowance);
        }
    }

    /// Whether work is being counted, which it is only in side jobs.
    pub fn counts_work(&self) -> bool {
        self.meter.is_some()
    }

    /// A reading that rises as a job goes on: its work where that is counted, and else the clock.
    pub fn effort(&self) -> Work {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        self.meter
            .as_ref()
            .map_or_else(|| START.elapsed().as_nanos() as Work, |meter| meter.spent())
    }

    pub fn has_timeout(&self) -> bool {
        self.account.terms().timer.is_some()
    }

    pub fn threads(&self) -> usize {
        if self.is_helper { 1 } else { self.account.terms().threads.count }
    }

    pub fn simd(&self) -> Simd {
        self.account.terms().simd
    }

    pub fn lease(&self) -> Lease {
        Lease::new(self.account.clone(), self.quota.clone())
    }

    pub fn free_memory(&self) -> u64 {
        let in_quota = self.quota.as_ref().map_or(u64::MAX, |quota| quota.free());
        self.account.terms().ledger.free().min(in_quota)
    }

    /// Applies `work` to every item, on all threads.
    pub fn each<T: Send>(&self, items: &mut [T], work: impl Fn(&mut T) + Sync) {
        match (items.len() > 1).then(|| self.pool()).flatten() {
            Some(pool) => self.install(&pool, || threads::share(items, &work)),
            None => items.iter_mut().for_each(work),
        }
    }

    /// Runs `job` on one of the threads, so that each short [`Self::each`] inside it starts at once.
    pub fn among_threads<T: Send>(&self, job: impl FnOnce() -> T + Send) -> T {
        match self.pool() {
            Some(pool) => self.install(&pool, job),
            None => job(),
        }
    }

    fn pool(&self) -> Option<Arc<Pool>> {
        (!self.is_helper).then(|| self.account.terms().threads.pool())?
    }

    fn install<T: Send>(&self, pool: &Pool, job: impl FnOnce() -> T + Send) -> T {
        let must_beat =
            self.account.terms().heartbeat.as_deref().is_some_and(Heartbeat::is_on_this_thread);
        match must_beat {
            true => threads::install_and_wait(pool, job, heartbeat::INTERVAL, || self.beat()),
            false => pool.install(job),
        }
    }
}
