//! What has been released must keep working: the Rust items of the manual, the command line, rules and checkpoints.
//!
//! A failure here means that a user's code, script or file would break, so change the program
//! rather than the test. Wording, engine names and the choice among winning moves are free to change.

#[path = "../support/ask.rs"]
mod ask;
#[cfg(feature = "cli")]
mod commands;
mod formats;
#[cfg(feature = "cli")]
mod json;
mod library;
#[cfg(feature = "cli")]
#[allow(dead_code)]
#[path = "../cli/run.rs"]
mod run;

/// Asserts equality at a stated type, so that a change of type fails to compile.
#[track_caller]
fn same<T: PartialEq + std::fmt::Debug>(actual: T, expected: T) {
    assert_eq!(actual, expected);
}
