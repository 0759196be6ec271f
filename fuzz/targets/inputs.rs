//! Any word, and any file of numbers, is read or refused for every type of input.
#![no_main]

use std::sync::LazyLock;

use caniwin::{Budget, Rules};

static GAMES: LazyLock<[Rules; 6]> = LazyLock::new(|| {
    let game =
        |ty| Rules::parse(&format!("param p: {ty}; state n = 0; move n = 0 if false")).unwrap();
    ["int", "bool", "list", "set", "text", "grid"].map(game)
});
static BUDGET: LazyLock<Budget> = LazyLock::new(Budget::default);
static FILE: LazyLock<tempfile::NamedTempFile> =
    LazyLock::new(|| tempfile::NamedTempFile::new().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    std::fs::write(FILE.path(), bytes).unwrap();
    // Only the fuzzer's own file is ever named.
    let word = String::from_utf8_lossy(bytes).replace(['@', '＠'], "");
    for word in [format!("@{}", FILE.path().display()), word.clone()] {
        for game in &*GAMES {
            let _ = game.inputs(&[&word]).and_then(|inputs| inputs.position(&BUDGET));
        }
    }
    let _ = Rules::named(&word);
    let _ = Rules::from_file(FILE.path());
});
