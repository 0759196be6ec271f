//! Random rules on sets, boards, texts and graphs, and near misses: one more move that joins two
//! parts or breaks a symmetry.

use fastrand::Rng;

use super::games::{Sample, pick};

/// Some of `moves`, each perhaps for one player only, then perhaps a near miss and one of `endings`.
fn assemble(
    rng: &mut Rng,
    head: String,
    input: String,
    moves: &[&str],
    misses: &[&str],
    endings: &[&str],
) -> Sample {
    let (mut source, is_partisan) = (head, rng.u8(..3) == 0);
    let ending = if rng.u8(..3) == 0 { pick(rng, endings) } else { "" };
    for index in 0..rng.usize(1..4) {
        let guard = if is_partisan && rng.u8(..4) > 0 {
            format!(" if turn == {}", index % 2)
        } else {
            String::new()
        };
        let score = if ending.starts_with("payoff") {
            pick(rng, &["", " score 1", " score 3"])
        } else {
            ""
        };
        source += &format!("\nmove {}{guard}", pick(rng, moves).replace(" @", score));
    }
    if rng.u8(..3) == 0 {
        source += &format!("\nmove {}", pick(rng, misses));
    }
    let inputs: Vec<String> = input.split_whitespace().map(String::from).collect();
    Sample { source: format!("{source}\n{ending}"), ranges: inputs.clone(), inputs }
}

fn grid_as_set(rng: &mut Rng) -> Sample {
    let (rows, columns, first) = (rng.i64(1..4), rng.i64(2..5), rng.i64(0..3));
    let cells: Vec<i64> =
        (0..rows * columns).filter(|_| rng.u8(..8) > 0).map(|cell| cell + first).collect();
    let head = format!(
        "param n = {columns}\nlet row(i) = (i - {first}) // n\nlet col(i) = (i - {first}) % n\nstate free: set"
    );
    let moves = [
        "free -= {i, i + 1} @ for i in free if col(i) < n - 1 and i + 1 in free",
        "free -= {i, i + n} @ for i in free if i + n in free",
        "free -= {i, i + 1, i + n} @ for i in free if col(i) < n - 1 and {i + 1, i + n} <= free",
        "free -= {i, i + n + 1} @ for i in free if col(i) < n - 1 if i + n + 1 in free",
        "free = {u for u in free if abs(row(u) - row(v)) + abs(col(u) - col(v)) > 1} @ for v in free",
        "free = {u for u in free if row(u) != row(v) and col(u) != col(v)} @ for v in free",
        "free -= {v} @ for v in free if v + n not in free",
        "free = free - {v} | {v - n} @ for v in free if v >= n",
        "free = free - {v} | ({v - 1} if v > 0 else {}) @ for v in free",
        "free -= {v} @ for v in free if v + n in free or v - n in free",
        "free -= {min(u for u in free if col(u) == c)} @ for c in 0..n - 1 if any(col(u) == c for u in free)",
    ];
    let misses = [
        "free -= {i, i + 1} for i in free if i + 1 in free",
        "free -= {2, 7} if 2 in free",
        "free -= {3} if 3 in free and 8 in free",
        "free = free - {5} | {2} if 5 in free",
        "free -= {v} for v in free if 6 // (v - 4) > 0",
    ];
    let endings = [
        "misere",
        "mover wins if 3 not in free and 4 not in free",
        "draw if len(free) <= 1",
        "payoff len(free)",
        "payoff 0",
        "payoff len(free) + len(free & {1, 2})",
    ];
    assemble(rng, head, format!("{cells:?}").replace(' ', ""), &moves, &misses, &endings)
}

fn text(rng: &mut Rng) -> Sample {
    let line: String =
        (0..rng.usize(2..10)).map(|_| ['X', 'O', '.', 'X', 'O'][rng.usize(..5)]).collect();
    let moves = [
        "s[i] = '.', s[j] = s[i] @ for i in indices(s) if s[i] == 'X' for j in [i - 1, i + 1] if 0 <= j < len(s) and s[j] == 'O'",
        "s[i] = '.', s[j] = 'O' @ for i in indices(s) if s[i] == 'O' for j in [i - 1, i + 1] if 0 <= j < len(s) and s[j] == 'X'",
        "s = s[:i] + \".X\" + s[i + 2:] @ for i in 0..len(s) - 2 if s[i:i + 2] == \"X.\"",
        "s[i] = '.', s[i - 1] = 'O' @ for i in 1..len(s) - 1 if s[i] == 'O' and s[i - 1] == '.'",
        "s[i] = '.', s[i + 1] = '.' @ for i in 0..len(s) - 2 if s[i] == s[i + 1] != '.'",
        "s[i] = '.' @ for i in indices(s) if s[i] != '.'",
        "s[i] = 'O' @ for i in indices(s) if s[i] == 'X' and count(s[max(i - 1, 0):i + 2], 'O') == 1",
        "s[i] = '.', s[i + 1] = '.' @ for i in 0..len(s) - 2 if sorted(s[i:i + 2]) == \"OX\"",
        "s[i] = '.', s[i + 1] = max(s[i + 1], s[i - 1]) @ for i in 1..len(s) - 2 if s[i] == 'X'",
    ];
    let misses = [
        "s[0] = '.', s[-1] = '.' if s[0] == 'X'",
        "s[1] = '.' if s[1] == 'O'",
        "s[i] = '.', s[i + 2] = s[i] for i in 0..len(s) - 3 if s[i] == 'X' and s[i + 2] != 'X'",
        "s[i] = '.' for i in indices(s) if s[i] == 'X' and s[i + 1] == 'X'",
        "s = reversed(s) if s[0] == 'O'",
    ];
    let endings = [
        "misere",
        "next loses if 'X' not in s",
        "first wins if s[0] == '.'",
        "payoff count(s, 'X') - count(s, 'O')",
    ];
    assemble(rng, "state s: text".into(), format!("s={line}"), &moves, &misses, &endings)
}

fn board(rng: &mut Rng) -> Sample {
    let (rows, columns) = (rng.usize(2..4), rng.usize(2..4));
    let row =
        |_| format!("{:?}", (0..columns).map(|_| b"....#XO"[rng.usize(..7)]).collect::<Vec<_>>());
    let head = format!("state b: grid = [{}]", (0..rows).map(row).collect::<Vec<_>>().join(", "));
    let moves = [
        "b[r][c] = '#', b[r + 1][c] = '#' @ for r, c in cells(b) if inside(b, r + 1, c) and b[r][c] == b[r + 1][c] == '.'",
        "b[r][c] = '#', b[r][d] = '#' @ for r, c in cells(b) let d = c + 1 if d < width(b) and b[r][c] == b[r][d] == '.'",
        "b[r][c] = 'X' @ for r, c in cells(b) if b[r][c] == '.' and all(b[y][x] != 'X' for y, x in neighbours(b, r, c))",
        "b[r][c] = 'O' @ for r, c in cells(b) if b[r][c] == '.' and all(b[y][x] != 'X' for y, x in neighbours(b, r, c))",
        "b[r][c] = 'X' @ for r, c in cells(b) if b[r][c] == '.' and sum(b[y][x] == 'X' for y, x in neighbours(b, r, c)) < 2",
        "b[r][c] = 'O' @ for r, c in cells(b) if b[r][c] == '.' and (count(b[r], 'O') + count(b[0], '.')) % 2 == 0",
        "b[r][c] = \"XO\"[turn] @ for r, c in cells(b) if b[r][c] == '.'",
        "b[r][c] = '#', b[y][x] = b[r][c] @ for r, c in cells(b) if b[r][c] in \"XO\" for y, x in neighbours(b, r, c) if b[y][x] == '.'",
    ];
    let misses = [
        "b[0][0] = '#' if b[0][0] == '.' and b[-1][-1] != '#'",
        "b[1][0] = '#', b[0][1] = '#' if b[1][0] == '.'",
    ];
    let endings = [
        "misere",
        "mover wins if any(all(cell == 'X' for cell in row) for row in b)",
        "mover wins if any(b[r][0] == b[r][1] != '.' for r in indices(b)); draw if all('.' not in row for row in b)",
        "payoff sum(count(row, 'X') for row in b)",
    ];
    assemble(rng, head, String::new(), &moves, &misses, &endings)
}

fn triangle(rng: &mut Rng) -> Sample {
    let rows: Vec<Vec<u8>> = (1..=3).map(|len| (0..len).map(|_| rng.u8(..3)).collect()).collect();
    let moves = [
        "t[r][c] = 0, t[r][c + 1] = 0 @ for r in indices(t) for c in 0..r - 1 if min(t[r][c:c + 2]) > 0",
        "t[r][c] -= 1, t[r + 1][c] -= 1 @ for r in 0..len(t) - 2 for c in indices(t[r])",
        "t[r][c] = 0 @ for r in indices(t) for c in indices(t[r]) if t[r][c] > t[-1][c]",
        "t[r] = [0 for _ in t[r]] @ for r in indices(t) if sum(t[r]) == 2",
    ];
    let misses = ["t[0][1] = 0 if t[0][0] == 2", "t[1] = t[0] if t[1][1] == 1"];
    let head = format!("state t: grid in 0..2 = {rows:?}");
    assemble(rng, head, String::new(), &moves, &misses, &["misere", "payoff sum(t[1])"])
}

fn graph(rng: &mut Rng) -> Sample {
    let size = rng.i64(3..8);
    let edges: Vec<_> = (0..size).map(|_| (rng.i64(0..4) * 50, rng.i64(4..8) * 50)).collect();
    let graphs = [
        format!("path({size})"),
        format!("cycle({size})"),
        "grid(2, 3)".into(),
        "complete(4)".into(),
        format!("graph({edges:?})"),
    ];
    let head = format!(
        "param g = {}\nstate red, blue: set = {{}}\nlet free = vertices(g) - red - blue",
        graphs[rng.usize(..graphs.len())]
    );
    let (moves, misses): (&[&str], &[&str]) = match rng.bool() {
        true => (
            &[
                "red |= {v} @ for v in free if len(neighbours(g, v) & red) == 0",
                "blue |= {v} @ for v in free if all(u not in red for u in neighbours(g, v))",
                "blue |= {u, v} @ for u, v in edges(g) if u in free and v in free",
                "red |= {v} | neighbours(g, v) @ for v in vertices(g) if v not in red",
            ],
            &["red |= {1} if 1 not in red | blue", "blue |= {2} if 2 in red and 2 not in blue"],
        ),
        false => (
            &[
                "red = blue, blue = red | {v} @ for v in free",
                "red = blue, blue = red | {u, v} @ for u, v in edges(g) if u in free and v in free",
                "red = blue - {v}, blue = red @ for v in blue if neighbours(g, v) & red != {}",
                "red = blue, blue = red | {v} @ for v in free if neighbours(g, v) & blue == {}",
            ],
            &["red = blue, blue = red | {0} if 0 not in red | blue", "red |= {v} for v in free"],
        ),
    };
    let endings = [
        "misere",
        "mover wins if any({u, v} <= blue for u, v in edges(g))",
        "draw if free == {}",
        "payoff len(red)",
    ];
    assemble(rng, head, String::new(), moves, misses, &endings)
}

pub fn any(seed: u64) -> Sample {
    [grid_as_set, text, board, triangle, graph][seed as usize % 5](&mut Rng::with_seed(seed))
}
