//! Budgets, signals and pipes.

use crate::run::*;

#[test]
fn too_little_memory_says_what_was_needed() {
    fails("solve pick 36 470 --memory 8M", 3, "GiB");
    fails("solve pick 24 200 --engine search --memory 2M", 3, "needs at least");
}

#[test]
fn too_little_time_says_how_far_it_got() {
    fails("table divisor 1..10^15 --summary --engine reference --timeout 0.3", 3, "time budget");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let ran = shell("(\"$0\" table divisor 1..10^15; echo \"exit $?\" >&2) | head -n 2");
    assert_eq!((ran.out.lines().count(), ran.err.as_str()), (2, "exit 0\n"));
}

#[test]
fn an_interrupt_exits_130() {
    use std::io::Read;
    let mut child =
        command("table divisor 1..10^15").stdout(std::process::Stdio::piped()).spawn().unwrap();
    // Output shows that the handler is in place.
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    assert_eq!(shell(&format!("kill -INT {}", child.id())).code, 0);
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    let ran = shell("\"$0\" solve divisor 4 > /dev/full");
    assert!(ran.code == 4 && ran.err.contains("No space left"), "{}", ran.err);
}
