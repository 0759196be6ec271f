//! Heap games in many spellings, and near misses that must not be taken for them.

use fastrand::Rng;

use super::games::Sample;

fn rule(rng: &mut Rng, splits: bool) -> String {
    let (k, j) = (rng.i64(1..5), rng.i64(1..9));
    let takes = [
        format!("n -= {k}"),
        format!("n -= x for x in [{k}, {j}]"),
        format!("n -= x for x in {k}..{j} if x <= n"),
        format!("n -= x for x in 1..min(n, {j})"),
        format!("n -= x * x for x in 1..{k}"),
        format!("n = m for m in max(n - {j}, 0)..n - {k}"),
        format!("n -= x for x in 1..n if x <= {j} or x == {j} + {k}"),
        "n -= x for x in 1..n".into(),
        format!("n -= {k} * i + j for i in 0..{j} for j in 1..{k}"),
        format!("n += {k} if n == -{j}"),
        format!("n -= {k} if n > {j}"),
        format!("n -= x for x in 1..{j} if 2 * x <= n"),
    ];
    let parts = [
        format!("into [] if n == {k}"),
        format!("into [] if n == -{k}"),
        format!("into [n - {k}] if n > {k}"),
        format!("into [n - k] for k in {k}..{j}"),
        format!("into [a, n - {k} - a] for a in 0..n - {k}"),
        format!("into [a, n - {k} - a] for a in 1..(n - {k}) // 2"),
        format!("into [a, n - k - a] for k in 1..min({k}, n) for a in 0..(n - k) // 2"),
        format!("into [i, n - j - 1] for i in 0..n - 1 for j in [i + {k}]"),
        format!("into [max(i - 1, 0), max(n - i - {k}, 0)] for i in 0..n - 1"),
        "into [a, n - a] for a in 1..n - 1 if a != n - a".into(),
        "into [a, n - a] for a in 1..(n - 1) // 2".into(),
        format!("into [a, n - {k} - a] for a in {j}..n"),
        format!("into [a, n - {k} - a] for a in 0..n if a != {j} * 5"),
        format!("into [a, n - {k} - a] for a in 0..n // 3"),
        format!("into [a, n - {k} - a] for a in 0..n if n != {j} * 7"),
        format!("into [a, a] for a in 1..(n - {k}) // 2"),
    ];
    let choices = if splits && rng.u8(..4) > 0 { &parts[..] } else { &takes[..] };
    format!("move {}\n", choices[rng.usize(..choices.len())])
}

pub fn heap(seed: u64) -> Sample {
    let mut rng = Rng::with_seed(seed);
    let (splits, low) = (rng.bool(), [0, 0, 0, 1, 3, -5][rng.usize(..6)]);
    let mut source = format!("state n in {low}..\n");
    (0..rng.usize(1..4)).for_each(|_| source += &rule(&mut rng, splits));
    if !splits && rng.u8(..3) == 0 {
        source += "misere\n";
    }
    Sample { source, inputs: vec![rng.i64(3..150).to_string()], ranges: vec!["-7..150".into()] }
}

/// "Take from 1 to k" and its neighbours, on heaps so large that the search for a move skips most of a loop.
pub fn large_subtraction(seed: u64) -> Sample {
    let mut rng = Rng::with_seed(seed);
    let (k, j) = (rng.i64(2..12), rng.i64(2..12));
    let spellings = [
        format!("n -= {k} * i + j for i in 0..{j} for j in 1..{k}"),
        format!("n -= x for x in 1..{k} + {j} if x * x > 0"),
        format!("n -= x + 9 for x in -20..{k} if x > -9"),
        format!("n = m for m in n - 30..n + {j} if n - {k} <= m < n"),
        format!("n -= x for x in 1..{k}; move n -= {k} + y for y in 1..{j}"),
        format!("n -= x for x in 1..{k}; move n -= {k} + 1 + y for y in 1..{j}"),
        format!("n -= x for y in 1..{j} for x in 1..{k} * y"),
    ];
    let (rule, play) =
        (&spellings[seed as usize % spellings.len()], ["", "misere"][rng.usize(..2)]);
    let heap = rng.i64(4200..6000);
    let source = format!("state n in {}..; move {rule}; {play}", rng.i64(0..3));
    Sample {
        source,
        inputs: vec![heap.to_string()],
        ranges: vec![format!("{}..{heap}", heap - 300)],
    }
}

/// Dawson's Kayles, with a loop that is longer than its splits.
#[cfg(feature = "jit")]
pub fn large_splits() -> Sample {
    let source = "state n in 0..; move into [a, n - 2 - a] for a in -9..n if a >= n - 2 - a";
    Sample { source: source.into(), inputs: vec!["17003".into()], ranges: vec!["100..400".into()] }
}
