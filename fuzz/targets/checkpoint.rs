//! Any file is refused and left alone, or resumed. Each is also tried with its length and checksum put right.
#![no_main]

use std::sync::LazyLock;

use caniwin::{Budget, Solver};
use serde_json::json;

static FILE: LazyLock<tempfile::NamedTempFile> =
    LazyLock::new(|| tempfile::NamedTempFile::new().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut mended = bytes[..bytes.len().saturating_sub(32) / 2 * 2].to_vec();
    if let Some(count) = mended.len().checked_sub(52) {
        mended[44..52].copy_from_slice(&(count as u64 / 2).to_le_bytes());
    }
    mended.extend(*blake3::hash(&mended).as_bytes());
    for bytes in [bytes, &mended] {
        std::fs::write(FILE.path(), bytes).unwrap();
        let budget = Budget::default().with_threads(1).with_memory(1 << 26);
        let mut solver = Solver::default().with_checkpoint(FILE.path());
        let limit = bytes.len() as u64 / 2 + 16;
        let request = json!({"command": "period", "words": ["octal:0.6"], "limit": limit});
        if solver.respond(&serde_json::from_value(request).unwrap(), &budget).error.is_some() {
            assert_eq!(std::fs::read(FILE.path()).unwrap(), bytes);
        }
    }
});
