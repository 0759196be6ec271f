//! What is measured.

pub struct Case {
    /// Arguments of caniwin.
    pub ours: &'static str,
    /// Further arguments, one set for each row.
    pub variants: &'static [&'static str],
    pub rival: Option<&'static str>,
    /// Known values of JSON keys.
    pub expected: &'static [(&'static str, &'static str)],
}

const SIMD_LEVELS: &[&str] = &["", "--threads 1", "--simd avx2", "--simd portable"];

fn race(ours: &'static str, variants: &'static [&'static str], rival: &'static str) -> Case {
    Case { ours, variants, rival: Some(rival), expected: &[] }
}

fn alone(ours: &'static str, expected: &'static [(&'static str, &'static str)]) -> Case {
    Case { ours, variants: &[""], rival: None, expected }
}

pub fn all() -> Vec<Case> {
    vec![
        race("table pick 23 1..276 --summary", SIMD_LEVELS, "baselines pick 23 1 276"),
        race("table pick 28 275..275 --summary", SIMD_LEVELS, "baselines pick 28 275 275"),
        alone("table pick 28 1..406 --summary", &[("losses", "116")]),
        alone("solve pick 36 470", &[]),
        alone("solve divisor 10^18 --all --grundy", &[("grundy", "18")]),
    ]
}
