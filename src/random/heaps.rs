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
        format!("n -= {k} if n > {j}"),
        format!("n -= x for x in 1..{j} if 2 * x <= n"),
    ];
    let parts = [
        format!("into [] if n == {k}"),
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
    let (splits, low) = (rng.bool(), [0, 0, 0, 1, 3][rng.usize(..5)]);
    let mut source = format!("state n in {low}..\n");
    (0..rng.usize(1..4)).for_each(|_| source += &rule(&mut rng, splits));
    if !splits && rng.u8(..3) == 0 {
        source += "misere\n";
    }
    Sample { source, inputs: vec![rng.i64(3..150).to_string()], ranges: vec!["0..150".into()] }
}
