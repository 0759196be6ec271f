//! Random rules of the kinds that contests set at large sizes, and near misses of each.

use fastrand::Rng;

use super::games::{Sample, pick};

fn sample(indented: String, inputs: Vec<String>) -> Sample {
    let source = Vec::from_iter(indented.lines().map(str::trim)).join("\n");
    Sample { source, ranges: inputs.clone(), inputs }
}

/// On the vertices 1 to `size`, with `more` edges besides.
fn tree(rng: &mut Rng, size: usize, more: &str) -> String {
    let edges: Vec<_> = (2..=size).map(|own| format!("{}-{own}", rng.usize(1..own))).collect();
    edges.join(",") + more
}

fn list(rng: &mut Rng, length: usize, items: std::ops::RangeInclusive<i64>) -> String {
    format!("{:?}", Vec::from_iter((0..length).map(|_| rng.i64(items.clone()))))
}

/// A cut drops all that is no longer joined to a root.
pub fn branches(seed: u64) -> Sample {
    let rng = &mut Rng::with_seed(seed);
    let (size, root) = (rng.usize(4..9), rng.usize(1..4));
    let more = pick(rng, &["", "", "", ",1-4,2-4", ",11-12"]);
    let misere = pick(rng, &["", "", "", "misere"]);
    let source = if rng.bool() {
        let only = pick(rng, &["", "", "and v % 3 != 0", "and len(alive) != 3", "or v == 2"]);
        let start = pick(rng, &["vertices(g)", "vertices(g)", "vertices(g) - {4}"]);
        format!(
            "param g: graph; state alive: set = {start}
             move alive = reachable(g, {root}, alive - {{v}}) for v in alive if v != {root} {only}"
        )
    } else {
        let only = pick(rng, &["", "", "and u + v != 5", "and degree(g, v) < 3", "and v in held"]);
        format!(
            "state g: graph
             move g -= [(u, v)] let held = reachable(g, {root}) for u, v in edges(g) if u in held {only}"
        )
    };
    sample(format!("{source}\n{misere}"), vec![tree(rng, size, more)])
}

/// A token walks, and visits no vertex twice.
pub fn trail(seed: u64) -> Sample {
    let rng = &mut Rng::with_seed(seed);
    let size = rng.usize(4..12);
    let (kind, more) =
        pick(rng, &[("tree", ""), ("tree", ""), ("tree", ""), ("graph", ",1-4,2-3")]);
    let (start, step) = pick(
        rng,
        &[
            ("{v}", "seen |= {u} for u in neighbours(g, v) if u not in seen"),
            ("{}", "seen |= {v} for u in neighbours(g, v) if u not in seen"),
            ("{}", "seen |= {u} for u in neighbours(g, v) if u not in seen"),
            ("{v, 2}", "seen |= {u} for u in neighbours(g, v) if u not in seen"),
            ("{v, 1, 3}", "seen |= {u} for u in neighbours(g, v) - seen"),
            ("vertices(g) - {v}", "seen -= {u} for u in neighbours(g, v) if u in seen"),
            ("vertices(g)", "seen -= {v} for u in neighbours(g, v) & seen"),
        ],
    );
    let other =
        pick(rng, &["", "", "misere", "mover loses if len(seen) == 3", "mover wins if v == 3"]);
    let source = format!(
        "param g: {kind}; state v in 1..; state seen: set = {start}\nmove v = u, {step}\n{other}"
    );
    let tree = tree(rng, size, more);
    let inputs = vec![tree.clone(), rng.usize(1..=size).to_string()];
    Sample { source, inputs, ranges: vec![tree, format!("1..{size}")] }
}

/// A move takes any amount up to a cap.
pub fn capped(seed: u64) -> Sample {
    let rng = &mut Rng::with_seed(seed);
    let floor = pick(rng, &[0, 0, 1, 4]);
    let caps = [
        "n // 2",
        "(n - 1) // 2",
        "n // 3 + 2",
        "2 * n // 5",
        "isqrt(n)",
        "min(n // 2, 9)",
        "max(1, n // 4)",
        "2 * (n // 4)",
        "n % 7",
        "20 - n // 3",
    ];
    let (cap, least) = (pick(rng, &caps), pick(rng, &[1, 1, 1, 2]));
    let rule = match rng.bool() {
        true => format!("n -= x for x in {least}..{cap}"),
        false => format!("n = x for x in n - ({cap})..n - {least}"),
    };
    let misere = pick(rng, &["", "", "", "; misere"]);
    let top = rng.u32(20..90);
    let source = format!("state n in {floor}..; move {rule}{misere}");
    Sample { source, inputs: vec![top.to_string()], ranges: vec![format!("{floor}..{top}")] }
}

/// Items are taken in any order, and the rules ask little about them.
pub fn classes(seed: u64) -> Sample {
    let rng = &mut Rng::with_seed(seed);
    let added = pick(
        rng,
        &["a[i]", "a[i] * 2 + 1", "(a[i] if turn == 0 else 0)", "a[i] * a[i]", "a[i] // 2", "i"],
    );
    let only =
        pick(rng, &["", "", "if a[i] > 2 or total % 2 == 0", "if a[i] % 2 == turn", "if i != 1"]);
    let endings = [
        "mover loses if total % 3 == 0",
        "first wins if len(a) == 0 and total % 2 == 0; second wins if len(a) == 0",
        "mover wins if (total + sum(a)) % 2 == 1 and len(a) < 3",
        "next wins if all(x % 2 == 0 for x in a)",
        "draw if count(a, 3) == 2 and total % 2 == 1",
        "mover loses if total % 3 == 0; mover wins if total > 9",
        "mover wins if len(a) == 2 and a[0] % 2 == 0",
    ];
    let source = format!(
        "state a: list; state total = 0
         move a = without(a, i), total += {added} for i in indices(a) {only}\n{}",
        pick(rng, &endings)
    );
    let length = rng.usize(3..7);
    sample(source, vec![list(rng, length, -4..=7)])
}

/// A move takes some items from each end of a row, for a score.
pub fn ends_of_a_row(seed: u64) -> Sample {
    let rng = &mut Rng::with_seed(seed);
    let taken = "sum(a[:l]) + sum(a[len(a) - k + l:])";
    let score =
        pick(rng, &[taken, taken, "sum(a[:l]) - k", "l - sum(a)", "l * a[0]", "max(a[:l + 1])"]);
    let (most, cost) = (rng.u32(2..12), rng.i32(-2..5));
    let other = pick(rng, &["", "move a = a[1:] score a[0] if len(a) > 0", "payoff len(a) - 1"]);
    let source = format!(
        "state a: list
         move a = a[l:len(a) - k + l] score {score} - {cost} if len(a) > 0 let k = min(len(a), {most}) for l in 0..k - {}
         {other}",
        rng.u32(..2)
    );
    let length = rng.usize(5..24);
    sample(source, vec![list(rng, length, -9..=20)])
}
