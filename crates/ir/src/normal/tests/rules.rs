//! Random rules, each part of which is spelt in one of several ways or narrowly misses one.

use fastrand::Rng;

pub struct Sample {
    pub source: String,
    /// For each input, the values to try.
    pub inputs: Vec<Input>,
}

#[derive(Clone, Copy)]
pub enum Input {
    Number,
    Small,
    List,
}

/// Takes one of the alternatives in each `«a¦b»`, and fills in `names`, until neither is left.
fn written(rng: &mut Rng, template: &str, names: &[(&str, &str)]) -> String {
    let mut text = template.to_owned();
    loop {
        if let Some(end) = text.find('»') {
            let start = text[..end].rfind('«').expect("each choice opens");
            let options: Vec<&str> = text[start + '«'.len_utf8()..end].split('¦').collect();
            let chosen = options[rng.usize(..options.len())].to_owned();
            text.replace_range(start..end + '»'.len_utf8(), &chosen);
        } else if let Some((name, value)) = names.iter().find(|(name, _)| text.contains(name)) {
            text = text.replacen(name, value, 1);
        } else {
            return text;
        }
    }
}

fn one_of<'a, T>(rng: &mut Rng, options: &'a [T]) -> &'a T {
    &options[rng.usize(..options.len())]
}

const LOW: &str = "«1¦1¦1¦1¦0¦2¦-2¦max(1, k - 2)¦HEAP - 3»";
const HIGH: &str =
    "«HEAP¦HEAP¦HEAP - 1¦HEAP // 2¦3¦k¦min(k, HEAP)¦max(HEAP, 2)¦isqrt(HEAP)¦HEAP + 1¦n¦n»";

/// The loops of a move, and the amount that it takes.
const LOOPS: &[(&str, &str)] = &[
    ("for x in LOW..HIGH", "x"),
    ("for x in LOW..HIGH", "x"),
    ("for x in reversed(LOW..HIGH)", "«x¦(x + 1)»"),
    ("for m in «0¦1¦-1¦HEAP - k¦HEAP // 2»..«HEAP - 1¦HEAP - 1¦HEAP¦HEAP - 2»", "(HEAP - m)"),
    ("for m in 0..HEAP - 1", "(HEAP - m)"),
    ("for y in LOW..HIGH let x = «y * y¦y ** 2¦2 * y¦y * k¦y - 1¦y << 1»", "x"),
    ("for x in «[1, 3]¦{2, 5, k}¦[k, HEAP // 2]¦[1..2, 5]¦[-1, 2]»", "x"),
    ("for x in divisors(«HEAP¦HEAP¦HEAP + 1»)«¦¦[:-1]¦[1:]¦[1:-1]¦[2:]¦[:-2]»", "x"),
    ("for x in divisors(HEAP) if «x <= HEAP // 2¦HEAP // x > 1¦HEAP // x > 2¦3 * x <= HEAP»", "x"),
    ("for m in «(HEAP + 1) // 2¦HEAP // 3¦(2 * HEAP + k) // 3»..HEAP - 1", "(HEAP - m)"),
    ("for d in divisors(HEAP) «if d > 1¦if d != HEAP¦if 2 * d <= HEAP¦if d > 2¦»", "(HEAP // d)"),
    ("for x in [«j * j¦j + 1¦j» for j in LOW..HIGH «if j != 2¦»]", "x"),
    (
        "for x in LOW..HIGH for y in LOW..HIGH if «x + y¦x * y¦2 * x + 3 * y¦x - y¦x + y * y» == HEAP",
        "x",
    ),
    ("for u, x in [(1, 2), (k, 1), (0, 3)] for y in 1..«2¦HEAP»", "(x + u * y)"),
];

const GUARDS: &[&str] = &[
    "AMOUNT * AMOUNT «<=¦<¦>=» HEAP«¦ - 3¦ + k»",
    "«HEAP % AMOUNT == 0¦0 == HEAP % AMOUNT¦HEAP // AMOUNT * AMOUNT == HEAP¦HEAP % AMOUNT < 1»",
    "«(HEAP - AMOUNT) % AMOUNT == 0¦gcd(HEAP, AMOUNT) == AMOUNT¦HEAP % AMOUNT == 1¦k % AMOUNT == 0»",
    "AMOUNT «in¦in¦not in» «{1, 4}¦[2, k]¦[1, 1, 3, 4, 6]¦1..k¦divisors(HEAP)¦{1..3} - {k}»",
    "«is_square(AMOUNT)¦is_square(HEAP - AMOUNT)¦isqrt(AMOUNT) ** 2 == AMOUNT¦is_square(AMOUNT - 2)»",
    "any(«j * j¦j + 1¦2 * j» «==¦==¦<» AMOUNT for j in «0..3¦1..HEAP¦[1, 2]»)",
    "«AMOUNT¦(HEAP - AMOUNT)¦(0 - AMOUNT)» % «2¦3¦k¦-3¦(k + 1)» == «0¦0¦1¦2¦-1¦HEAP % 3»",
    "AMOUNT == 1 or «AMOUNT == k¦2 * AMOUNT == HEAP¦AMOUNT > 3¦AMOUNT in [3, 4]»",
    "«AMOUNT <= HEAP¦HEAP >= AMOUNT¦not AMOUNT > HEAP¦HEAP - AMOUNT >= 0¦AMOUNT < HEAP¦AMOUNT != HEAP»",
    "«AMOUNT != 1¦AMOUNT > 0¦3 * AMOUNT <= HEAP + 1¦-2 * AMOUNT < -3¦k * AMOUNT <= HEAP¦k * AMOUNT > 2»",
    "«HEAP > 0¦HEAP != k¦HEAP * k == 0¦abs(HEAP - k) > 1¦AMOUNT & 1 == 1¦HEAP >> 1 >= AMOUNT¦6 // HEAP > 0»",
    "«HEAP + BIG - BIG >= 0¦AMOUNT * BIG != 0¦HEAP * HEAP >= 0¦0 * (HEAP - BIG - BIG) == 0»",
];

/// The declarations, the heap, and the assignment that takes an amount from it.
const HEAPS: &[(&str, &str, &str)] = &[
    ("state n in «0¦0¦0¦1¦-3»..«¦¦¦20»", "n", "«n -= AMOUNT¦n = n - AMOUNT»"),
    ("state n in «0¦1»..", "n", "n -= AMOUNT"),
    ("state n«¦¦ in k..¦ in k - 3..»", "n", "n -= AMOUNT"),
    ("param n; «param¦state» big = n ** «2¦20»; state t in 0.. = max(n, 0)", "t", "t -= AMOUNT"),
    (
        "param n in «0¦1¦-2»..; state t «in 0..n ¦in ..n ¦¦in 0..n - 1 »= «0¦0¦1»",
        "(n - t)",
        "t += AMOUNT",
    ),
    ("param n in 0..; state t «in 0..n ¦in 0.. ¦»= n", "t", "t -= AMOUNT"),
];

const ENDINGS: &str = "«¦¦¦¦misere¦«mover¦next» «wins¦loses» if HEAP «== 0¦<= 0¦<= 0¦< 2¦== k»«¦¦; misere»¦draw if HEAP == 1»";

/// A field beside the heap, what a move does to it, and a guard on it.
const COMPANIONS: &[(&str, &str, &str)] = &[
    ("", "", ""),
    ("", "", ""),
    ("", "", ""),
    (
        "state p = «0¦1»",
        ", «p = 1 - p¦p ^= 1¦p = 3 - p¦p = -p¦p = (p + 1) % 3»",
        "«if p == 0 or AMOUNT != 2¦¦if turn <= p»",
    ),
    ("state p in 0..9 = 3; move p = 2 if turn == 0", "", "if turn == 1 and AMOUNT <= p"),
    ("state p = true", ", p = not p", "«if p or AMOUNT > 1¦»"),
    ("state p «in 0..3 ¦»= 0", ", p = AMOUNT", "«if AMOUNT != p¦¦if AMOUNT <= 2 * p + 1»"),
];

pub fn heap(rng: &mut Rng) -> Sample {
    let (&(declarations, heap, takes), &(field, keeps, test)) =
        (one_of(rng, HEAPS), one_of(rng, COMPANIONS));
    let common = [("LOW", LOW), ("HIGH", HIGH), ("HEAP", heap), ("BIG", "9223372036854775800")];
    let (mut source, keeps) = (
        written(rng, &format!("param k «in 1..¦in 0..¦»; {declarations}\n{field}\n"), &[]),
        written(rng, keeps, &[]),
    );
    for _ in 0..rng.usize(1..3) {
        let &(loops, amount) = one_of(rng, LOOPS);
        let guards: String =
            (0..rng.usize(..3)).map(|_| format!(" if {}", one_of(rng, GUARDS))).collect();
        let amount = written(rng, amount, &common);
        let names = [&[("AMOUNT", &*amount)], &common[..]].concat();
        source += &written(rng, &format!("move {takes}{keeps} {loops}{guards} {test}\n"), &names);
    }
    source += &written(rng, ENDINGS, &common);
    Sample { source, inputs: vec![Input::Small, Input::Number] }
}

const SPLITS: &[&str] = &[
    "into [a, b] for a in «0¦1»..n for b in «0¦a¦a + 1»..n if «n - a - b in [1, 2]¦a + b + k == n¦a + b < n¦a + 2 * b == n - 1»",
    "into [i, n - j] for i in 0..n - 1 for j in i + «1¦0»..min(i + «2¦k», n)",
    "into [p for p in [i - 1, n - i - «2¦k»] if p > «0¦1»] for i in 0..n - 1",
    "into parts for a in 1..n // 2 let parts = [a, n - a] «if distinct(parts)¦»",
    "into ([a] if a > k else [a, 1]) + [n - a - 2] for a in 0..n for e in 1..2 if a + e <= n",
];

pub fn splitting(rng: &mut Rng) -> Sample {
    let template = format!("param k in 0..; state n in «0¦0¦1¦-2»..; move {}", one_of(rng, SPLITS));
    Sample { source: written(rng, &template, &[]), inputs: vec![Input::Small, Input::Number] }
}

const PAIRS: &[&str] = &[
    "x = u, y = v for u in 0..x for v in 0..y if (u, v) != (x, y) and (u == x or v == y «or x - u == y - v¦or u > v¦»)",
    "x = u, y = y - x + u for u in «0¦-1»..x - 1; move y = v for v in 0..y - «1¦0»",
    "x -= a * k, y -= b * k for a, b in [(1, 0), (0, «1¦-1»), (1, «1¦2»)] for k in 1..«max(x, y)¦x + y¦min(x, y)¦3»",
    "x -= k * (m & 1), y -= k * (m >> 1) for m in 1..3 for k in 1..max(x, y)",
    "x = c «if y > 0 ¦»for c in 0..x - 1 if «(x - c) % y == 0¦c % y == x % y¦(c - x) % y == 1»; move y -= 1",
    "«x = LARGE - k * SMALL, y = SMALL¦x = SMALL, y = LARGE - k * SMALL¦x = LARGE - k * SMALL, y = y» «if SMALL > 0 ¦if x > 0 ¦»for k in «1¦1¦0»..LARGE // SMALL",
    "x = p[0], y = p[1] if 0 not in [x, y] for k in 1..«LARGE // SMALL¦2» let p = sorted([SMALL, LARGE - k * SMALL])",
    "x = SMALL, y = LARGE - k for k in 1..3 let c = is_prime(«x¦SMALL») if c and k == 1 or not c and k > 1",
    "x = «k¦x // 2¦y» if turn == 0 for k in 0..y - 1; move y = «k¦y - 1» if turn == 1 «¦if x > 1 »for k in 0..«2¦x»",
];

pub fn pair(rng: &mut Rng) -> Sample {
    let ending = "«¦¦next loses if SMALL == 0¦next loses if x * y == 0¦mover wins if (x, y) == (0, 0)¦next wins if x == 0¦misere»";
    let template = format!("state x, y in «0¦0¦0¦-1»..; move {}\n{ending}", one_of(rng, PAIRS));
    let source = written(rng, &template, &[("LARGE", "max(x, y)"), ("SMALL", "min(x, y)")]);
    Sample { source, inputs: vec![Input::Number; 2] }
}

/// The pool, a move that takes an amount from it, and that it is empty.
const POOLS: &[(&str, &str, &str)] = &[
    (
        "s = «0¦0¦2¦-8»",
        "«s |= 1 << x¦s += 2 ** x¦s ^= 1 << x», TAKE x«¦ + 1» for x in «1¦0¦60»..«k¦k + 58» if «s >> x & 1 == 0¦s & 1 << x == 0¦s // 2 ** x % 2 != 1¦s >> x & 3 == 0¦s >> x & 3 == 2¦x > 1»",
        "«s == (1 << k + 1) - 2¦popcount(s) == k¦s > 5»",
    ),
    (
        "s = (1 << k) - 1",
        "«s -= 1 << x¦s &= -1 - (1 << x)¦s ^= 3 << x¦s ^= 1 << x», TAKE x + 1 for x in 0..k if «s & 1 << x > 0¦s >> x & 3 == 3¦s & (1 + (1 << 2)) << x != 0¦s >> x & 1 + x > 1»",
        "s == 0",
    ),
    (
        "s: list «in 0..1 ¦in 0..0 ¦¦»= [«0¦0¦2»] * (k + «1¦1¦0»)",
        "s[x] = «1¦1¦2», TAKE x for x in 1..k if «s[x] == 0¦s[x] != 1¦s[x] < s[0] + 1¦s[x - 1] == 0»",
        "«sum(s) == k¦count(s, 0) == 1¦s[1:] == [1]»",
    ),
    (
        "s: list = «[1..k]¦[1..k]¦[2, 2, k]¦[k, 1]¦[-1, k]»",
        "s = «without(s, i)¦s[:i] + s[i + 1:]¦s[:i] + s[i + 2:]», TAKE «s[i]¦s[i]¦i» for i in «indices(s)¦indices(s)¦1..len(s) - 1¦0..len(s) - 2»",
        "«s == []¦len(s) == 0¦s[:1] == [2]»",
    ),
    (
        "s: list = «[]¦[]¦[1, 1]¦[-1]»",
        "s += [x], TAKE x for x in «1¦-1»..k «if x not in s¦if x not in s¦»",
        "«len(s) == k¦sum(s) > 4¦s == [2, 1]»",
    ),
    (
        "s: text «in \"01\" ¦»= \"0\" * k",
        "s[i] = '1', TAKE i + 1 for i in indices(s) if s[i] «== '0'¦!= '1'»",
        "count(s, '1') == k",
    ),
    (
        "s in 0..«2 ** k - 1¦7¦6¦(1 << k + 1) - 1» = 0",
        "s |= 1 << x, TAKE x for x in 1..k if s >> x & 1 == 0",
        "s == 6",
    ),
    (
        "s = 0",
        "s |= «d¦[3, 6, -4][d % 3]», TAKE 1 for d in [«3¦-2», 5, 12] if s & d == 0",
        "s == 15",
    ),
    (
        "s: list = [1..k]",
        "s = [«y¦y¦y + 1» for y in s if «y != x¦y > x¦y not in [x, x + 1]»], TAKE x for x in s",
        "sum(s) == 0",
    ),
    (
        "s: set «in 0..3 ¦¦¦»= «{}¦{}¦{0}¦{9}»",
        "s |= {x«¦¦ + 1»}, TAKE x for x in «1..k if x not in s¦{1..k} - s¦[1, 3, 4] if x not in s¦1..k if x not in s and x != 2¦1..k»",
        "«s == {1..k}¦len(s) == k¦sum(s) > 5¦2 in s»",
    ),
    (
        "s: set = {«0¦1»..k}",
        "s -= {x}, TAKE x«¦ + 2¦ - 1» for x in «1..k if x in s¦s¦s if x > 1¦[1, 2] if x in s»",
        "«s == {}¦s == {1}¦sum(s) < 2»",
    ),
];

pub fn pool(rng: &mut Rng) -> Sample {
    let &(pool, takes, is_empty) = one_of(rng, POOLS);
    let &(start, take, goal) = one_of(rng, &[("0", "t +=", "t >= n"), ("n", "t -=", "t <= 0")]);
    let template = format!(
        "param k in 0..; param n; state {pool}; state t = {start}\nmove {takes}\nmover wins if {goal}\n«draw if {is_empty}¦»"
    );
    Sample {
        source: written(rng, &template, &[("TAKE", take)]),
        inputs: vec![Input::Small, Input::Number],
    }
}

const ROWS: &[&str] = &[
    "a = a[1:] score a[0] «if len(a) > 0¦if a != []¦»; move a = a[:«-1¦-2¦len(a) // 2»] score a[-1] if len(a) > «0¦1»",
    "a = without(a, i) score a[i] if len(a) > 0 for i in [0, len(a) - «1¦1¦2»]",
    "a = a[z:] score «sum(a[:z])¦sum(a[j] for j in 0..z - 1)¦len(a[1:z])» for z in «[1, 2, 3]¦1..k¦-1..1» «if z <= len(a)¦»",
    "a = rest score sum(rest) if len(a) > 0 for rest in [a[1:], a[:-1]«¦, a[1:] + [1]¦, a[1:][:k]»]",
    "a = (a[1:] if c else a[:-1]) score (a[0] if c else a[-1]) if len(a) > 0 for c in [true, false]",
    "x = a[i], a = a[i + 1:] if turn == 0 «¦if y > 1 »for i in indices(a); move y = «a[i]¦a[i]¦y + 1», a = a[i + 1:] if turn == 1 for i in «indices(a)¦1..len(a) - 1»; payoff «abs(x - y)¦x¦0»",
    "a = a[:i] + [«a[i] - j¦j - 1»] + a[i + «1¦1¦2»:] for i in «indices(a)¦0..len(a)» for j in 1..«a[i]¦2»",
    "a = [«v if j == i else a[j]¦a[j] if j != i else v¦v if j == i + 1 else a[j]¦a[j] - 1 if j == i else a[j]¦v if j <= i else a[j]» for j in indices(a)] for i in indices(a) for v in 0..a[i] - 1",
    "a[i] = j for i in indices(a) for j in 0..a[i] - 1 if «(a[i] - j) % 2 == 1¦a[i] % (a[i] - j) == 0¦j != k»",
];

pub fn row(rng: &mut Rng) -> Sample {
    let template = format!(
        "param k in 0..; state a: list «in 0..¦in 1..9¦»; state x, y «in 1..9 ¦»= 1\nmove {}",
        one_of(rng, ROWS)
    );
    Sample { source: written(rng, &template, &[]), inputs: vec![Input::Small, Input::List] }
}
