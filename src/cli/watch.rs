//! What watches over a job: the timer, Ctrl-C and the signals that end a process.
//!
//! Each first asks the job to stop, so that it can end its child, save its checkpoint and say what
//! it has found. One that is stuck in a step that can't be interrupted, such as a read, is then
//! ended from outside.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::output;
use crate::{Budget, Error, ErrorKind};

/// How long a job has to notice that it must stop.
const GRACE: Duration = Duration::from_millis(600);

/// Set by whoever gets to print the response: the job or a watcher.
static IS_ENDING: AtomicBool = AtomicBool::new(false);
/// Set once nothing is left to do but to print.
static IS_SAVED: AtomicBool = AtomicBool::new(false);
#[cfg(unix)]
static TERMINATED_BY: std::sync::OnceLock<std::ffi::c_int> = std::sync::OnceLock::new();

/// Where threads can't be started, signals still end the process and the job still checks the time.
pub fn start(budget: &Budget, timeout: Option<Duration>) {
    if let Some(timeout) = timeout {
        let budget = budget.clone();
        in_background(move || end_after(timeout.saturating_add(GRACE), &budget));
    }
    watch_signals(budget.clone());
}

/// What each press of Ctrl-C does.
fn interrupter(budget: Budget) -> impl FnMut() {
    let mut presses = 0;
    move || {
        presses += 1;
        budget.canceller().cancel();
        end_after(GRACE, &budget);
        in_background(end_unread_output);
        if presses > 1 {
            std::process::exit(exit_code(ErrorKind::Cancelled).into());
        }
    }
}

#[cfg(not(unix))]
fn watch_signals(budget: Budget) {
    let _ = ctrlc::set_handler(interrupter(budget));
}

#[cfg(unix)]
fn watch_signals(budget: Budget) {
    use signal_hook::consts::SIGINT;
    use signal_hook::iterator::Signals;

    let (sender, receiver) = mpsc::channel::<Signals>();
    let is_watched = in_background(move || {
        let Ok(mut signals) = receiver.recv() else { return };
        let mut interrupt = interrupter(budget.clone());
        for signal in signals.forever() {
            if signal == SIGINT {
                interrupt();
                continue;
            }
            let _ = TERMINATED_BY.set(signal);
            budget.canceller().cancel();
            end_after(GRACE, &budget);
            pass_on_termination();
        }
    });
    // They are caught from here on, so the job needn't wait for that thread before it starts a child.
    if is_watched && let Ok(signals) = Signals::new(super::signals::terminating().chain([SIGINT])) {
        let _ = sender.send(signals);
    }
}

/// After a signal such as SIGTERM, the process ends by it, as its sender expects.
pub fn pass_on_termination() {
    #[cfg(unix)]
    if let Some(&signal) = TERMINATED_BY.get() {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
}

/// False if no thread could be started.
pub fn in_background(job: impl FnOnce() + Send + 'static) -> bool {
    thread::Builder::new().stack_size(1 << 18).spawn(job).is_ok()
}

/// Says that the job has ended by itself. It never returns if a watcher was first.
pub fn stop() {
    if IS_ENDING.swap(true, Ordering::SeqCst) {
        loop {
            thread::park();
        }
    }
}

/// Says that the job's checkpoint is safe, so that Ctrl-C need wait no longer.
pub fn saved() {
    IS_SAVED.store(true, Ordering::SeqCst);
}

/// The job has ended, but its output may wait for ever for a reader.
fn end_unread_output() {
    while !IS_SAVED.load(Ordering::SeqCst) {
        thread::sleep(GRACE);
    }
    thread::sleep(GRACE);
    std::process::exit(exit_code(ErrorKind::Cancelled).into());
}

fn end_after(delay: Duration, budget: &Budget) {
    thread::sleep(delay);
    if let Err(error) = budget.check()
        && !IS_ENDING.swap(true, Ordering::SeqCst)
    {
        end_with(error);
    }
}

fn end_with(error: Error) -> ! {
    let code = exit_code(error.kind());
    // The job may be stuck because nobody reads its output, and then this would be too.
    let (printing, is_printed) = mpsc::channel::<()>();
    let response = error.clone().into();
    in_background(move || {
        let _ = output::finish(&response);
        drop(printing);
    });
    let _ = is_printed.recv_timeout(GRACE);
    output::report(&error);
    pass_on_termination();
    std::process::exit(code.into())
}

pub fn exit_code(kind: ErrorKind) -> u8 {
    match kind {
        ErrorKind::Input | ErrorKind::Rules => 2,
        ErrorKind::Memory | ErrorKind::Time => 3,
        ErrorKind::Cancelled => 130,
        _ => 4,
    }
}
