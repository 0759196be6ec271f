//! The threads of a budget, which start when they are first needed.

use std::sync::OnceLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub(super) struct Threads {
    pub count: usize,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Threads {
    const MOST: usize = 256;

    pub fn new(count: usize) -> Self {
        Self { count: count.clamp(1, Self::MOST), pool: OnceLock::new() }
    }

    /// `None` with one thread, or where threads can't be started.
    fn pool(&self) -> Option<&ThreadPool> {
        let start = || ThreadPoolBuilder::new().num_threads(self.count).build().ok();
        (self.count > 1).then(|| self.pool.get_or_init(start))?.as_ref()
    }

    pub fn each<T: Send>(&self, items: &mut [T], work: impl Fn(&mut T) + Sync) {
        match (items.len() > 1).then(|| self.pool()).flatten() {
            Some(pool) => pool.install(|| items.par_iter_mut().with_max_len(1).for_each(&work)),
            None => items.iter_mut().for_each(work),
        }
    }

    pub fn install<T: Send>(&self, job: impl FnOnce() -> T + Send) -> T {
        match self.pool() {
            Some(pool) => pool.install(job),
            None => job(),
        }
    }
}
