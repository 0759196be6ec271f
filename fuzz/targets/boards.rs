//! Any text is read or refused as a board.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    for ty in ["board", r#"board in ".XO#""#, r#"board in "01 ,x""#] {
        caniwin_fuzz::read_as(ty, text);
    }
});
