//! Gives the thread that waits for a job a regular chance to look around.
//!
//! An interpreter such as Python notices Ctrl-C only on its own thread, and only when asked.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use super::{Instant, Progress};

pub(super) const INTERVAL: Duration = Duration::from_millis(50);

type Listener = dyn Fn(Option<Progress>) -> ControlFlow<()> + Send + Sync;

pub(super) struct Heartbeat {
    thread: ThreadId,
    last_beat: Mutex<Instant>,
    listener: Box<Listener>,
}

impl Heartbeat {
    /// Beats on the present thread.
    pub fn new(listener: Box<Listener>) -> Self {
        Self { thread: thread::current().id(), last_beat: Mutex::new(Instant::now()), listener }
    }

    pub fn is_on_this_thread(&self) -> bool {
        thread::current().id() == self.thread
    }

    pub fn is_due(&self) -> bool {
        self.is_on_this_thread()
            && self.last_beat.lock().unwrap_or_else(PoisonError::into_inner).elapsed() >= INTERVAL
    }

    pub fn beat(&self, progress: Option<Progress>) -> ControlFlow<()> {
        let flow = (self.listener)(progress);
        // Counted from the end, so that a slow listener can't starve the job.
        *self.last_beat.lock().unwrap_or_else(PoisonError::into_inner) = Instant::now();
        flow
    }
}
