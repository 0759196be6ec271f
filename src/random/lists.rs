//! Rules over a list in many spellings, and near misses that are no sum or that depend on order.

use fastrand::Rng;

use super::games::{Sample, pick};

const PRELUDE: &str = "param k = 2\n";
const SHORTHANDS: &str = "let heap(i) = a[i]\nlet put(i, xs) = a[:i] + xs + a[i + 1:]\n\
                          let positive(xs) = [p for p in xs if p > 0]\nlet twice(n) = n + n\n";

/// New items, and the clauses that give them. N is the picked item.
const ONE_ITEM: &[(&str, &str)] = &[
    ("[N - x]", "for x in 1..N"),
    ("[N - x]", "for x in reversed(1..N)"),
    ("[N - x]", "for x in 1..k if x <= N"),
    ("[N - x]", "for x in [3, 1, 4] if N >= x"),
    ("[N - x]", "for x in {1, 3} if N % 2 == 1 and N >= x"),
    ("[N - x]", "for x in 1..N - 1 if N % x == 0"),
    ("[N - x]", "let amounts = [2, 3] for x in amounts if x <= N"),
    ("[N // 2]", "if N > 0"),
    ("[N - twice(x + 0)]", "for x in 1..N // 2"),
    ("[N - x - y]", "for x, y in [(1, 1), (0, 1)] if x + y <= N"),
    ("[]", "if N <= k"),
    ("[x, N - x]", "for x in 1..N - 1 if x != N - x"),
    ("[x, N - y - x]", "for y in 1..2 for x in 0..N - y"),
    ("[p for p in [x, N - 1 - x] if p > 0]", "for x in 0..N - 1"),
    ("positive([N - x])", "for x in 1..N"),
    ("([N - x] if x < N else [])", "for x in 1..N"),
    ("[m]", "for x in 1..3 let m = N - x if m >= 0"),
    ("parts", "let n = N for x in 1..n - 1 let parts = [x, n - x]"),
    ("[N // 3] * x", "for x in 1..2 if N > 2"),
];

/// Each has a fault, a cycle or a move that is not confined to its item.
const NEAR_ONE_ITEM: &[(&str, &str)] = &[
    ("[N - 6 // (N - 2)]", "if N > 1 and N < 9"),
    ("[N - 1]", "for x in 1..2 // (k - 2)"),
    ("[N - 1]", "let d = 6 // (N - 2) if N > 2 and d > 0"),
    ("[N - 1]", "let left = without(a, i) if N > len(left)"),
    ("[3 - N]", "if 0 <= N <= 3"),
    ("[N - 1]", "if N > i"),
    ("[N - 1]", "if N > 0 and len(a) % 2 == 0"),
    ("[N - 1]", "if N > a[0] and N > 0"),
    ("[N - 1]", "if N > 0 and N == max(a)"),
    ("[N - 1]", "if N > 0 and a[i + 1] > 0"),
    ("[N - 1]", "if N > turn"),
    ("[N - 1]", "if N > 0 and any(6 // q > 2 for q in a)"),
];

const SEVERAL_ITEMS: &[&str] = &[
    "a[i] -= x, a[j] -= y PAIR for x in 0..a[i] for y in 0..a[j] if x + y > 0",
    "a[i] -= 1, a[j] -= 1 PAIR if a[i] > 0 and a[j] > 0",
    "a[i] -= x, a[j] -= x PAIR for x in 1..min(a[j], a[i])",
    "a[i] -= x, a[j] += x PAIR for x in 1..a[i] if a[i] <= a[j]",
    "a[i] -= 1, a[j] += 1 PAIR if a[i] > 0",
    "a[i] -= 2, a[j] -= 1 PAIR if a[i] > 1 and a[j] > 0",
    "a[i] -= x, a[j] -= y PAIR for x in 1..a[i] for y in 0..a[j]",
    "a[i] = 0, a[j] = 0 PAIR if a[i] + a[j] > 0 and abs(a[i] - a[j]) <= 1",
    "a[i] = 0, a[j] = 0 PAIR if a[i] - a[j] > 0",
    "a[i] = a[j], a[j] = a[i] PAIR",
    "a = REST + [a[i] + a[j]] PAIR",
    "a = sorted([a[i] + a[j]] + REST) PAIR if a[i] != a[j]",
    "a = REST + [abs(a[i] - a[j])] PAIR",
    "a = left + [both] PAIR let left = REST let both = a[i] + a[j] if both < 7",
    "a = REST + [d] PAIR let d = a[i] - a[j] if d > 0",
    "a = REST + [a[j]] PAIR",
    "a = REST + [a[i] // a[j]] PAIR",
    "a = REST PAIR if gcd(a[i], a[j]) > 1",
    "a[i] = 0, a[j] = 0, a[l] = 0 PAIR for l in j + 1..len(a) - 1 if a[i] + a[j] + a[l] > 2",
    "a = [q - 1 for q in a if q > 1] if len(a) > 0",
    "a = [q for q in a if q != x] for x in a",
    "a = [min(q, x) for q in a] for x in 0..3 if any(q > x for q in a)",
    "a[i] -= 1 for i in indices(a) if a[i] > 0 and count(a, a[i]) == 1",
    "a[i] -= 1 for i in indices(a) if a[i] > 0 and sum(without(a, i)) % 2 == 0",
    "a = without(sorted(a), 0) if sum(a) > 3",
    "a = a[1:] if len(a) > 0",
];

const PAIRS: &[&str] = &[
    "for i in indices(a) for j in indices(a) if i != j",
    "for i in indices(a) for j in indices(a) if i != j",
    "for i in indices(a) for j in indices(a) if i < j",
    "for i in indices(a) for j in i + 1..len(a) - 1",
    "for i in 0..len(a) - 2 for j in i + 1..len(a) - 1",
    "for j in 1..len(a) - 1 for i in 0..j - 1",
    "for i in indices(a) for j in indices(a)",
    "for i in 1..len(a) - 1 for j in i + 1..len(a) - 1",
    "for i in indices(a) for j in i + 2..len(a) - 1",
    "for i in 0..len(a) - 2 for j in [i + 1]",
];

const RESTS: &[&str] = &[
    "without(without(a, j), i)",
    "without(without(a, i), j - 1)",
    "without(without(a, max(i, j)), min(i, j))",
    "[a[q] for q in indices(a) if q != i and q != j]",
    "a[:i] + a[i + 1:j] + a[j + 1:]",
    "without(without(a, i), j)",
];

const ENDINGS: &[&str] = &[
    "misere",
    "misere",
    "mover wins if sum(a) <= 2",
    "next wins if len(a) == 1",
    "draw if xor(a) == 7",
    "first wins if count(a, 1) == 2",
    "mover loses if min(a) == 0",
    "mover wins if a[0] == 0",
    "payoff sum(a)",
];

/// Endings that normal play implies, and some that only look so.
const EXHAUSTION: &[&str] = &[
    "mover wins if sum(a) == 0",
    "next loses if max(a) == 0",
    "mover wins if len(a) == 0",
    "mover wins if all(q == 0 for q in a)",
    "mover wins if all(q == 0 for q in a if q < 2)",
    "mover loses if sum(a) == 0",
    "next wins if sum(a) == 0; misere",
    "mover wins if sum(a) == 0; move a[i] = -1 for i in indices(a) if a[i] >= 0",
    "mover wins if sum(a) == 0; move a[i] = -1 for i in indices(a) if a[i] == 2",
];

fn one_item(rng: &mut Rng, effects: &[(&str, &str)]) -> String {
    let (items, clauses) = pick(rng, effects);
    let only = items.strip_prefix("[N").and_then(|rest| rest.strip_suffix(']'));
    let effect = match (rng.u8(..12), only) {
        (..4, Some(change)) => format!("a[i] = N{change}"),
        (0 | 4, _) => format!("a = without(a, i) + {items}"),
        (1 | 5, _) => format!("a = a[:i] + {items} + a[i + 1:]"),
        (2 | 6, _) => format!("a = sorted({items} + a[1 + i:len(a)] + a[0:i])"),
        (3 | 7, _) => format!("a = put(i, {items})"),
        (8, _) => format!("a = [a[q] for q in indices(a) if q != i] + {items}"),
        (9, _) => format!("a = (without(a, i) if N == 3 else put(i, {items}))"),
        (10, Some(change)) => format!("a = without(a, i) + reversed([N{change}])"),
        (10, _) => format!("a = reversed(without(a, i)) + {items}"),
        _ => format!("a = a[:i] + {items} + a[i + 2:]"),
    };
    let every = ["indices(a)", "indices(a)", "0..len(a) - 1", "reversed(indices(a))"];
    let indices = if rng.u8(..12) == 0 { "1..len(a) - 1" } else { pick(rng, &every) };
    let before = pick(rng, &["", "", "for z in [2, 1] ", "if k > 0 "]);
    let name = pick(rng, &["", "", "take: "]);
    let rule = format!("move {name}{effect} {before}for i in {indices} {clauses}\n");
    rule.replace('N', pick(rng, &["a[i]", "a[i]", "heap(i)"]))
}

fn several_items(rng: &mut Rng) -> String {
    let rule = pick(rng, SEVERAL_ITEMS).replace("PAIR", pick(rng, PAIRS));
    let rule = rule.replace("REST", pick(rng, RESTS));
    // Slices overlap where j is below i, and the list would then grow for ever.
    let limit = if rule.contains("a[j + 1:]") { " if len(a) < 5" } else { "" };
    format!("move {rule}{limit}\n")
}

fn sample(rng: &mut Rng, statements: &str) -> Sample {
    let range = pick(rng, &["", " in 0..", " in 0..", " in 1..", " in 0..6"]);
    let items: Vec<u8> = (0..pick(rng, &[0, 1, 2, 2, 3, 3, 3])).map(|_| rng.u8(1..5)).collect();
    let inputs = vec![format!("{items:?}")];
    let source = format!("{PRELUDE}state a: list{range}\n{SHORTHANDS}{statements}\n");
    Sample { source, ranges: inputs.clone(), inputs }
}

/// Moves that each touch one item.
pub fn sum(seed: u64) -> Sample {
    let mut rng = Rng::with_seed(seed);
    let mut statements: String = (0..rng.u8(1..3)).map(|_| one_item(&mut rng, ONE_ITEM)).collect();
    match rng.u8(..8) {
        0 | 1 => statements += &one_item(&mut rng, NEAR_ONE_ITEM),
        2 => statements += pick(&mut rng, ENDINGS),
        3 => statements += "misere",
        4 | 5 => statements += pick(&mut rng, EXHAUSTION),
        _ => {}
    }
    sample(&mut rng, &statements)
}

/// Moves that touch several items, some with a score or a second field.
pub fn unordered(seed: u64) -> Sample {
    let mut rng = Rng::with_seed(seed);
    let mut statements = several_items(&mut rng);
    match rng.u8(..8) {
        0 => statements += &several_items(&mut rng),
        1 => statements += &one_item(&mut rng, ONE_ITEM),
        2 | 3 => statements += pick(&mut rng, ENDINGS),
        4 => statements += "move a = without(a, i) score a[i] for i in indices(a)",
        5 => {
            statements += "state m in 0..\nmove m -= 1, a[i] = m for i in indices(a) if a[i] != m";
            let mut sample = sample(&mut rng, &statements);
            sample.inputs.push("2".into());
            sample.ranges.push("0..2".into());
            return sample;
        }
        _ => {}
    }
    sample(&mut rng, &statements)
}
