//! Random rules whose fields are boards, grids and texts, or sets of a graph's vertices.

use super::expressions::{Kind, PRELUDE};
use super::games::{Sample, writer};

/// In these, `r` and `c` are a cell of `b`.
const WRITES: &[&str] = &[
    "b[r][c] = '#'",
    "b[r, c] = \"x#\"[I % 2]",
    "b[r][c] = '#', b[r][c + 1] = 'x'",
    "b[r][c] = 'x', b[I % 2][I % 2] = '#'",
    "b[r][c] = 35 + I % 3 * 11",
    "b[r][c] += I % 2 * 74",
    "b[r][c] = b[-1][-1], b[0][0] = '#'",
    "b[r] = reversed(b[r])",
    "b[r] = b[r][1:] + \"#\", b[0][c] = 'x'",
    "b[r] = b[r][:I]",
    "b = reversed(b)",
    "b = b[r:]",
    "b = [[b[i][j] if (i, j) != (r, c) else 'x' for j in indices(b[i])] for i in indices(b)]",
    "b = [line[:I + i] for i in indices(b) let line = b[i]]",
];
const CONDITIONS: &[&str] = &[
    "",
    " if b[r][c] == '.'",
    " if b[r][c] == '.' and inside(b, r, c + 1)",
    " if any(b[p] != '.' for p in neighbours(b, r, c))",
    " let group = reachable(b, (r, c), '.') if len(group) > I",
    " if len(components(b, \"x#\")) < 2",
    " if b[r] <= b[0] and c < width(b) - 1",
    " if sum(i * 3 + j for i, j in reachable(b, (r, c + I % 2), [(0, 0), (I % 3, 0), (0, 1)])) % 2 == 0",
    " if B",
];
const ENDINGS: &[&str] = &[
    "",
    "",
    "misere",
    "mover wins if all(b[r][0] != '.' for r in indices(b))",
    "draw if count(b[0], '#') > 1",
    "first wins if b[-1][-1] == 'x'",
];

/// A counter `n` bounds the length of the game.
fn sample(declarations: &str, moves: &str, input: &str, top: u32) -> Sample {
    Sample {
        source: format!("{PRELUDE}state n in 0..\n{declarations}\n{moves}"),
        inputs: vec![top.to_string(), input.into()],
        ranges: vec![format!("0..{top}"), input.into()],
    }
}

pub fn board(seed: u64) -> Sample {
    let mut writer = writer(seed);
    writer.names.extend(["n", "r", "c"].map(|name| (name.into(), Kind::Int)));
    let kind = writer.pick(&[
        "board in \".#x\"",
        "board in \"x#.😀\"",
        "board",
        "grid",
        "grid in 35..119",
    ]);
    let input = writer.pick(match kind.starts_with("board") {
        true => &["2x2", "..#|...", ".x|..|#.", "5x7", "."],
        false => &["[[46,46],[46,35]]", "[[46,46,46],[35]]", "[[46],[46]]", "[]"],
    });
    let ending = writer.pick(ENDINGS);
    let mut moves = format!("{ending}\n");
    for _ in 0..writer.rng.u32(1..3) {
        let effect = match ending.is_empty() && writer.rng.u32(..4) == 0 {
            true => writer
                .pick(&[
                    "into [(n - 1, reversed(b)), (0, b)]",
                    "into [(n - 1, b[:r]), (n // 3 - 1, b[r:])]",
                ])
                .into(),
            false => format!("n -= 1, {}", writer.pick(WRITES)),
        };
        let condition = writer.pick(CONDITIONS);
        moves += &writer.fill(&format!("move {effect} for r, c in cells(b){condition}\n"), 1);
    }
    sample(&format!("state b: {kind}"), &moves, input, if input == "5x7" { 2 } else { 4 })
}

pub fn text(seed: u64) -> Sample {
    let mut writer = writer(seed);
    writer.names.extend(["n", "i"].map(|name| (name.into(), Kind::Int)));
    let mut moves = String::new();
    for _ in 0..writer.rng.u32(1..3) {
        let change = writer.pick(&[
            "s[i] = 'z'",
            "s[i] += I % 3",
            "s[i] -= i",
            "s = without(s, i)",
            "s = s[:i] + \"ca\" + s[i + 1:]",
            "s = s[i::-1]",
            "s = [code + I % 2 * 2 for code in s]",
            "s = sorted(s[i:]) + [s[i] + 1]",
        ]);
        moves += &writer.fill(&format!("move n -= 1, {change} for i in indices(s)\n"), 1);
    }
    moves += writer.pick(&["", "mover loses if s < \"ac\""]);
    let input = writer.pick(&["aca", "zzca", "a", "acacacacaczacacacacaczacacacacacza"]);
    sample("state s: text in \"zac\"", &moves, input, if input.len() > 9 { 2 } else { 4 })
}

pub fn graph(seed: u64) -> Sample {
    let mut writer = writer(seed);
    writer.names.extend(["n", "at"].map(|name| (name.into(), Kind::Int)));
    let kind = writer.pick(&["graph", "digraph"]);
    let input = writer.pick(&[
        "cycle:5",
        "path:4",
        "1-2,2-3,3-1,3-4,6",
        "0-70,70-127,5-70",
        "1-2,2-128,128-300",
        "1-2,2-5000",
    ]);
    let mut moves = String::from("state at = min(vertices(g))\n");
    let has_set = writer.rng.u32(..3) > 0;
    if has_set {
        moves += "state s: set = vertices(g)\n";
    }
    for _ in 0..writer.rng.u32(1..3) {
        let rule = writer.pick(match has_set {
            true => &[
                "s -= {v} | neighbours(g, v) for v in s",
                "s -= {u, v} for u, v in edges(g) if {u, v} <= s",
                "s -= {at}, at = v for v in neighbours(g, at) if v in s",
                "s = reachable(g, at, s - {v}) for v in s",
                "s -= piece for piece in components(g, s)",
            ],
            false => &[
                "at = v for v in neighbours(g, at)",
                "at = v for v in vertices(g) if at in neighbours(g, v) or B",
                "at = v for v in g if distance(g, at, v) == 2",
                "at += len(neighbours(g, at))",
                "at = v for v in reachable(g, at) if (v, at) not in edges(g)",
            ],
        });
        moves += &writer.fill(&format!("move n -= 1, {rule}\n"), 1);
    }
    sample(&format!("param g: {kind}"), &moves, input, 4)
}
