//! Random well-typed expressions, as text.

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Int,
    Bool,
    List,
    Set,
}

pub struct Writer {
    pub rng: Rng,
    /// The variables in scope.
    pub names: Vec<(String, Kind)>,
    /// Whether to use operations that can fail.
    pub risky: bool,
    pub fresh: usize,
}

// In a template, I, B, L and S stand for an expression of each type, and C for a comprehension
// whose item has the type of the next letter.
const INTS: &[&str] = &[
    "(I + I)",
    "(I - I)",
    "(I * I)",
    "(I // 3)",
    "(I % 4)",
    "(I % 7)",
    "(I // (1 + abs(I)))",
    "(I & I)",
    "(I | I)",
    "((I) ^ (I))",
    "(I >> 1)",
    "min(I, I)",
    "max(I, I)",
    "abs(I)",
    "gcd(I, I)",
    "(I if B else I)",
    "len(L)",
    "len(S)",
    "sum(L)",
    "sum(S)",
    "xor(L)",
    "mex(L)",
    "mex(S)",
    "count(L, I)",
    "sum(CI)",
    "sum(CB)",
    "len([CI])",
    "max(L + [I])",
    "isqrt(abs(I))",
    "popcount(abs(I))",
    "(I ** 2)",
    "sum(digits(abs(I)))",
    "twice(I)",
    "(I, B)[0]",
    "sum(row[I:I])",
    "len(I..I)",
    "sum(u * v for u, v in [(I, 1), (2, I)])",
    "count([L, L], L)",
    "len([x for line in rows for x in line if x > I])",
    "gcd(L)",
    "sum(y * y for x in L let y = x + I if y > 0)",
    "sum(len(y) for x in S let y = L[x:])",
    "len(neighbours(ring, I % 5))",
    "sum(neighbours(far, [2, 9, 200, 5000][I % 4]))",
    "distance(ring, I % 5, I % 5)",
    "sum(u * v for u, v in edges(far) if u > I)",
    "sum(r - 2 * c for r, c in cells(rows[I:]))",
    "sum(map[p] - 46 for p in neighbours(map, I % 2, I % 3))",
    "(height([L, L]) + width([[I, 1]] * (I % 2)))",
    "len(components(ring, {I % 5, I % 5, 3}))",
    "len(components([(I % 4, I % 4), (1, 2)]))",
    "len(reachable(map, (I % 2, I % 3), 88))",
    "sum(len(group) ** 2 for group in components(map, map[I % 2][:1]))",
    "sum(sum(t) ** 2 for t in subsets(S & {1..3}))",
    "sum(len(t) for t in subsets(L[:2]))",
    "len(neighbours((ring if B else path(5)), 0))",
];
const RISKY_INTS: &[&str] = &[
    "(I // I)",
    "(I % I)",
    "(I ** I)",
    "(2 ** I)",
    "(I << I)",
    "(I >> I)",
    "v2(I)",
    "isqrt(I)",
    "popcount(I)",
    "L[I]",
    "L[-1]",
    "min(L)",
    "max(S)",
    "rows[I][I]",
    "(I * 4611686018427387904 // 4611686018427387904)",
    "(9223372036854775807 - I) % 5",
    "((I << 40) % (1 + abs(I) << 33) >> 31)",
    "sum(u - v for u, v in rows[:I])",
    "isqrt(I * 36028797018963968) % 7",
    "len(-9223372036854775807..I) % 3",
    "abs(I - 9223372036854775807) % 3",
    "len(neighbours(ring, I))",
    "len(neighbours(far, I))",
    "len(neighbours(map, I, I))",
    "(map[I, I] - 46)",
    "width(rows[I:])",
    "len(reachable(ring, {I % 5}, {1..I % 5}))",
    "len(reachable(far, 2))",
];
const BOOLS: &[&str] = &[
    "(I < I)",
    "(I <= I)",
    "(I == I)",
    "(I != I)",
    "(I > I)",
    "(I <= I < I)",
    "(B and B)",
    "(B or B)",
    "(not B)",
    "(I in L)",
    "(I not in S)",
    "(I in I..I)",
    "(L == L)",
    "(S != S)",
    "(B == B)",
    "any(CB)",
    "all(CB)",
    "distinct(L)",
    "is_prime(I)",
    "is_square(I)",
    "is_pow2(I)",
    "is_fib(I)",
    "(B if B else B)",
    "((I, L) == (I, L))",
    "distinct([S, S, S])",
    "(L in rows)",
    "(S <= S)",
    "(S > S)",
    "(L < L)",
    "((I, I) >= (I, I))",
    "inside(rows, I, I)",
    "((I, I) in cells(map))",
    "(I in neighbours(ring, I % 5))",
    "(I in neighbours(far, 9))",
    "(I in vertices(far))",
    "((I, I) in edges(ring))",
];
const LISTS: &[&str] = &[
    "[I]",
    "[I, I]",
    "(L + L)",
    "L[I:]",
    "L[:I]",
    "L[I:I]",
    "sorted(L)",
    "L + [I]",
    "sorted(S)",
    "reversed(L)",
    "reversed(S)",
    "[CI]",
    "[I % 3..I % 5]",
    "reversed(I % 3..I % 6)",
    "([I] * (I % 3))",
    "digits(abs(I))",
    "divisors(1 + I % 24)",
    "(L if B else L)",
    "factors(1 + I % 50)",
    "indices(L)",
    "[1..2, I]",
    "L[I:I:2]",
    "L[::-1]",
    "L[I::I % 2 * 3 - 2]",
    "sorted(neighbours(ring, I % 5))",
];
const RISKY_LISTS: &[&str] =
    &["without(L, I)", "digits(I)", "divisors(I)", "factors(I)", "L[:I:I]"];
const SETS: &[&str] = &[
    "{I % 5}",
    "{I % 4, 60 + I % 9}",
    "(S | S)",
    "(S & S)",
    "(S - S)",
    "{1..I % 4}",
    "(S if B else S)",
    "neighbours(ring, I % 5)",
    "reachable(ring, I % 5, S & vertices(ring))",
    "reachable([(1, I % 4), (3, 2)], {1})",
    "({I % 2 * 200} & S)",
];
const RISKY_SETS: &[&str] = &["{I}", "{CI}", "{126 + I % 3}", "neighbours(far, 2 + I % 2 * 7)"];

/// What the templates refer to.
pub const PRELUDE: &str = r#"param row: list = [3, 1, 4, 1, 5]
param rows: grid = [[1, 2], [0, 3], [2]]
param map: board = "X.X|XX."
param ring = cycle(5)
param far: graph = [(2, 9), (9, 200), (9, 5000)]
let twice(w) = w + w
"#;

impl Writer {
    pub fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.rng.usize(..choices.len())]
    }

    /// Brings a new integer variable into scope.
    pub fn variable(&mut self) -> String {
        self.fresh += 1;
        self.names.push((format!("k{}", self.fresh), Kind::Int));
        format!("k{}", self.fresh)
    }

    pub fn expr(&mut self, kind: Kind, depth: u32) -> String {
        if depth == 0 || self.rng.u32(..5) == 0 {
            return self.leaf(kind);
        }
        let risky = self.risky && self.rng.u32(..4) == 0;
        let template = self.pick(match (kind, risky) {
            (Kind::Int, false) => INTS,
            (Kind::Int, true) => RISKY_INTS,
            (Kind::Bool, _) => BOOLS,
            (Kind::List, false) => LISTS,
            (Kind::List, true) => RISKY_LISTS,
            (Kind::Set, false) => SETS,
            (Kind::Set, true) => RISKY_SETS,
        });
        let text = self.fill(template, depth - 1);
        if kind == Kind::Int { format!("({text})") } else { text }
    }

    fn leaf(&mut self, kind: Kind) -> String {
        let names: Vec<_> = self.names.iter().filter(|it| it.1 == kind).collect();
        if !names.is_empty() && self.rng.u32(..4) > 0 {
            return names[self.rng.usize(..names.len())].0.clone();
        }
        match kind {
            Kind::Int => format!("({})", self.rng.i32(-1..6)),
            Kind::Bool => self.fill("(I < I)", 0),
            Kind::List => self.pick(&["row", "[2, 0]", "[1]", "row[5:]"]).into(),
            Kind::Set => self.pick(&["{1, 2}", "{0, 64, 127}", "{}"]).into(),
        }
    }

    pub fn fill(&mut self, template: &str, depth: u32) -> String {
        let (mut text, mut letters) = (String::new(), template.chars());
        while let Some(letter) = letters.next() {
            text += &match letter {
                'I' => self.expr(Kind::Int, depth),
                'B' => self.expr(Kind::Bool, depth),
                'L' => self.expr(Kind::List, depth),
                'S' => self.expr(Kind::Set, depth),
                'C' => {
                    let source = self.pick(&["L", "S", "I % 2..I % 5"]);
                    let (source, name) = (self.fill(source, depth), self.variable());
                    let filter = if self.rng.bool() { " if B" } else { "" };
                    let item = self.fill(&letters.next().unwrap().to_string(), depth);
                    let filter = self.fill(filter, depth);
                    self.names.pop();
                    format!("{item} for {name} in {source}{filter}")
                }
                other => other.into(),
            };
        }
        text
    }
}
