//! Random rules for the sweeps and the searches of cycles, with near misses among them.

use fastrand::Rng;

use super::games::Sample;

/// One of `choices`, with a digit from 1 to 5 for each `D`.
fn pick(rng: &mut Rng, choices: &[&str]) -> String {
    let chosen = choices[rng.usize(..choices.len())];
    chosen.chars().map(|letter| if letter == 'D' { rng.char('1'..='5') } else { letter }).collect()
}

fn moves(rng: &mut Rng, most: usize, choices: &[&str]) -> String {
    (0..rng.usize(1..=most)).map(|_| format!("move {}\n", pick(rng, choices))).collect()
}

fn sample(source: String, inputs: &[&str], ranges: &[&str]) -> Sample {
    let owned = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
    Sample { source, inputs: owned(inputs), ranges: owned(ranges) }
}

/// Each of two fields goes down by multiples of a step.
pub fn multiples(seed: u64) -> Sample {
    let rng = &mut Rng::with_seed(seed);
    let forms = [
        "A -= k * B if B > 0 for k in 1..A // B",
        "A -= B * k if B > 0 if A >= B for k in 1..A // B",
        "A -= k * (B + D) for k in 1..A // (B + 1)",
        "A -= k * (B + 60) for k in 1..A",
        "A -= k * (B + 1) for k in 1..A if k * (B + 1) <= A",
        "A -= k * B if B > 0 for k in 1..(A - 1) // B",
        "A -= k * B if B % 7 > 0 for k in 1..A",
        "A -= k * B if B > 0 for k in 2..A // B",
        "A -= k * B if A > 2 * B and B > 0 for k in 1..A // B",
        "A -= k for k in 1..A",
    ];
    let mut rule = |own, other| pick(rng, &forms).replace('A', own).replace('B', other);
    let mut source =
        format!("state x, y in 0..\nmove {}\nmove {}\n", rule("x", "y"), rule("y", "x"));
    let endings = [
        "",
        "",
        "misere",
        "next loses if x == 0 or y == 0",
        "mover loses if x < 2 or y < 1",
        "next wins if x == 0",
        "next loses if x == y",
    ];
    source += &pick(rng, &endings);
    sample(source, &["139", "71"], &[["0..139", "1..139"][rng.usize(..2)], "1..135"])
}

/// Intervals of one number, and near misses that leave gaps.
pub fn intervals(seed: u64) -> Sample {
    let rng = &mut Rng::with_seed(seed);
    let forms = [
        "n -= x for x in 1..n // D",
        "n -= x for x in D..n // 2",
        "n -= x for x in 1..n - D",
        "n = x for x in n // D..n - D",
        "n -= x for x in 1..n if x != D",
        "n -= D",
    ];
    let source = format!("state n in 0..\n{}", moves(rng, 2, &forms));
    sample(source + &pick(rng, &["", "misere"]), &["450"], &["0..450"])
}

/// Scores over intervals of one number.
pub fn scored_intervals(seed: u64) -> Sample {
    let rng = &mut Rng::with_seed(seed);
    let items: Vec<String> = (0..230).map(|_| rng.i32(-50..60).to_string()).collect();
    let forms = [
        "i = j score sum(a[:j]) for j in i + 1..len(a)",
        "i += x score sum(a[i:i + x]) for x in 1..len(a) - i",
        "i += x score a[i + x - 1] - i * D for x in D..len(a) - i",
        "i = j score j * j % 17 + i % D for j in i + 1..min(len(a), 2 * i + D)",
        "i += x score x * D - a[i % 9] for x in 1..min(len(a) - i, 1 + i * 7 % 23)",
        "i += 1 score a[i] if i < len(a)",
        "i = j score sum(a[i + 3:j]) for j in i + 1..len(a)",
        "i += x score x * x % 13 for x in 1..len(a) - i",
        "i = j score a[j] for j in i + 1..len(a)",
        "i = j score i * j % 11 for j in i + 1..len(a)",
    ];
    let source = format!(
        "param a: list = [{}]\nstate i in 0..\n{}",
        items.join(", "),
        moves(rng, 2, &forms)
    );
    sample(source + &pick(rng, &["", "payoff i % 7"]), &["0"], &["0..230"])
}

/// Intervals of one field, in rows that another field or the turn picks.
pub fn rows_of_intervals(seed: u64) -> Sample {
    let rng = &mut Rng::with_seed(seed);
    let forms = [
        "n -= x, k += 1 for x in 1..k",
        "n -= x, k += D for x in D..k + isqrt(n)",
        "n -= x, k = (k + D) % 7 for x in k + 1..2 * k + D",
        "n -= x for x in 1 + turn..D + n // 9",
        "n -= x, k -= 1 for x in 1..n // D",
        "n -= x, k += 1 for x in 1..min(n - turn, k)",
        "n -= x, k += 1 for x in 1..min(k + D, n) if x <= n",
        "n -= x for x in 1..k + 1 if n - x >= D - 2",
        "n -= x, k -= min(k, 1) for x in 1..D",
        "n -= D, k = 0 if n > 20",
        "n -= x for x in 1..1 + n % 9",
        "n -= x, k = x % 3 for x in 1..D",
    ];
    let source = format!(
        "state n, k in 0..\nmove n -= x if k == 999 for x in 1..300\n{}",
        moves(rng, 2, &forms)
    );
    let endings = [
        "",
        "misere",
        "mover wins if n == 0",
        "next loses if n == 0; misere",
        "mover wins if n == 1",
        "next loses if k == 0",
        "mover loses if n == 0",
    ];
    sample(source + &pick(rng, &endings), &["90", "1"], &["0..90", "0..3"])
}

/// Play that can go round.
pub fn cycles(seed: u64) -> Sample {
    let rng = &mut Rng::with_seed(seed);
    let forms = [
        "x = (x + d) % 13 for d in [D, D]",
        "x = (x - d) % 13 for d in ([D] if turn == 0 else [D, DD])",
        "x = (x + D) % 13, y += d for d in -1..1",
        "y += d for d in {1, 2} if d != turn",
        "y -= D",
        "x = (x + d) % 13, y -= e for (d, e) in [(1, 0), (D, 1)]",
        "x = (x * D + y) % 13",
        "y += 1 if x > D",
        "x = (x + D) % 11",
    ];
    let endings = [
        "mover wins if x == D",
        "next wins if x + y == D",
        "mover loses if y == 0",
        "draw if x == y",
        "misere",
        "",
    ];
    let source = format!("state x in 0..12\nstate y in 0..6\n{}", moves(rng, 3, &forms));
    sample(
        format!("{source}{}\n{}", pick(rng, &endings[..4]), pick(rng, &endings)),
        &["7", "4"],
        &["0..12", "0..6"],
    )
}

/// Lists that are clamped, and mostly stay sorted.
pub fn clamps(seed: u64) -> Sample {
    let rng = &mut Rng::with_seed(seed);
    let forms = [
        "a = a[:i] + [min(r, j) for r in a[i:]] for i in indices(a) for j in 0..a[i] - 1",
        "a = [min(j, r) for r in a] for j in 0..max(a) - 1",
        "a = [max(r, j) for r in a[:i]] + [min(r, 0) for r in a[i:]] for i in indices(a) if a[i] > 0 for j in 0..1",
        "a = [min(r, j) for r in a[:i + 1]] + a[i + 1:] for i in indices(a) for j in 0..a[i] - 1",
        "a[1] -= 1 if sum(a) < 2 * D",
    ];
    let start =
        pick(rng, &["[5,5,4,4,3]", "[1,2,4,4,7]", "[D,D,D,D]", "[8,8,8]", "[1,1,1,1,1,1,1,1,1,0]"]);
    sample(format!("state a: list in 0..\n{}", moves(rng, 2, &forms)), &[&start], &[&start])
}
