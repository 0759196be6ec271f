//! The threads of a budget, which start when they are first needed.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub(super) use rayon::ThreadPool as Pool;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

pub(super) struct Threads {
    pub count: usize,
    pool: OnceLock<Option<Arc<Pool>>>,
}

impl Threads {
    const MOST: usize = 256;

    pub fn new(count: usize) -> Self {
        Self { count: count.clamp(1, Self::MOST), pool: OnceLock::new() }
    }

    /// `None` with one thread, or where threads can't be started.
    pub fn pool(&self) -> Option<Arc<Pool>> {
        let start = || ThreadPoolBuilder::new().num_threads(self.count).build().ok().map(Arc::new);
        (self.count > 1).then(|| self.pool.get_or_init(start))?.clone()
    }
}

/// Shares the items among the threads of the pool that this runs in.
pub(super) fn share<T: Send>(items: &mut [T], work: &(impl Fn(&mut T) + Sync)) {
    items.par_iter_mut().with_max_len(1).for_each(work);
}

/// Runs `job` in the pool, while this thread calls `meanwhile` after each `interval`.
pub(super) fn install_and_wait<T: Send>(
    pool: &Pool,
    job: impl FnOnce() -> T + Send,
    interval: Duration,
    meanwhile: impl Fn(),
) -> T {
    let mut result = None;
    pool.in_place_scope(|scope| {
        let (running, has_ended) = mpsc::channel::<()>();
        let result = &mut result;
        scope.spawn(move |_| {
            *result = Some(job());
            drop(running);
        });
        while has_ended.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
            meanwhile();
        }
    });
    result.expect("the scope passes on a panic")
}
