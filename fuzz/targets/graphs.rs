//! Any text is read or refused as a graph.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    for ty in ["graph", "digraph", "tree"] {
        caniwin_fuzz::read_as(ty, text);
    }
});
