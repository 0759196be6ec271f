//! Any JSON is refused or answered.
#![no_main]

libfuzzer_sys::fuzz_target!(|request: &str| {
    caniwin_fuzz::respond(request);
});
