//! The progress bar.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::Progress;
use indicatif::{ProgressBar, ProgressStyle};

const QUIET_START: Duration = Duration::from_millis(400);

static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);
static BAR_HIDDEN_AT: Mutex<Option<Instant>> = Mutex::new(None);

pub fn show(progress: Progress) {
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
pub fn hide() {
    *BAR_HIDDEN_AT.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
    if let Some(bar) = BAR.lock().unwrap_or_else(PoisonError::into_inner).take() {
        bar.finish_and_clear();
    }
}
