//! Runs another program on some input, within a time limit.

use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use crate::runtime::Result;

/// A program that prints more than this finds its pipe closed.
const MOST_OUTPUT: u64 = 1 << 20;
/// It may write any amount to standard error, of which at least this much of the end is kept.
const LAST_ERRORS: usize = 1 << 16;

pub struct Finished {
    /// `None` if it ran out of time.
    pub status: Option<ExitStatus>,
    pub output: String,
    pub errors: String,
}

/// Ends the program, and any that it started, when dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn in_background(job: impl FnOnce() + Send + 'static) -> io::Result<()> {
    std::thread::Builder::new().stack_size(1 << 17).spawn(job).map(drop)
}

/// Reads a pipe while the program runs, so that it never waits for room there.
fn drain<P: Read + Send + 'static>(
    pipe: Option<P>,
    keep: fn(P) -> Vec<u8>,
) -> io::Result<Receiver<String>> {
    let (sender, receiver) = channel();
    in_background(move || {
        let bytes = pipe.map(keep).unwrap_or_default();
        let _ = sender.send(String::from_utf8_lossy(&bytes).into_owned());
    })?;
    Ok(receiver)
}

fn beginning(pipe: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = pipe.take(MOST_OUTPUT).read_to_end(&mut bytes);
    bytes
}

fn end(mut pipe: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    while let Ok(LAST_ERRORS) = pipe.by_ref().take(LAST_ERRORS as u64).read_to_end(&mut bytes) {
        bytes.drain(..bytes.len() - LAST_ERRORS);
    }
    bytes
}

/// The program that the environment's `variable` names, or else `name` on the `PATH`.
pub(in crate::runtime) fn find(variable: &str, name: &Path) -> Option<PathBuf> {
    let named = std::env::var_os(variable).filter(|value| !value.is_empty());
    which::which(named.unwrap_or(name.into())).ok()
}

/// `check` is called while it runs, and ends it by failing.
pub(in crate::runtime) fn run(
    program: &OsStr,
    arguments: &[&str],
    input: String,
    limit: Duration,
    check: impl Fn() -> Result<()>,
) -> Result<Finished> {
    let mut command = Command::new(program);
    command.args(arguments);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let began = Instant::now();
    let mut running = Running(command.spawn()?);
    let output = drain(running.0.stdout.take(), beginning)?;
    let errors = drain(running.0.stderr.take(), end)?;
    let pipe = running.0.stdin.take();
    // A program is free not to read its input.
    in_background(move || _ = pipe.map(|mut pipe| pipe.write_all(input.as_bytes())))?;
    let status = loop {
        check()?;
        match running.0.try_wait()? {
            None if began.elapsed() < limit => {
                std::thread::sleep((began.elapsed() / 8).min(Duration::from_millis(20)))
            }
            status => break status,
        }
    };
    drop(running);
    let text =
        |pipe: Receiver<String>| pipe.recv_timeout(Duration::from_millis(300)).unwrap_or_default();
    Ok(Finished { status, output: text(output), errors: text(errors) })
}
