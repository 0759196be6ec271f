//! How many games the random tests of every crate try.

/// Seeds from 0, or as many as `CANIWIN_SEEDS` asks for.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("CANIWIN_SEEDS").map_or(usual, |count| count.parse().unwrap())
}
