//! Random rules with rays, paths, many writes and extra moves, and near misses that break a symmetry,
//! a bound on the score, or that one more cell never hurts.

use fastrand::Rng;

use super::games::{Sample, pick};

fn sample(source: String, input: String) -> Sample {
    Sample { source, ranges: vec![input.clone()], inputs: vec![input] }
}

fn board(rng: &mut Rng, cells: &str) -> String {
    let (height, width) = rng.choice([(1, 6), (2, 3), (3, 2), (2, 4), (3, 3), (3, 3)]).unwrap();
    let mut row = |_| {
        (0..width)
            .map(|_| rng.choice(cells.as_bytes()).map(|&it| char::from(it)).unwrap())
            .collect::<String>()
    };
    format!("b={}", Vec::from_iter((0..height).map(&mut row)).join("|"))
}

const HEAD: &str = "state b: board in \".XO\"\nlet me = \"XO\"[turn]\nlet you = \"OX\"[turn]";

pub fn on_board(seed: u64) -> Sample {
    let rng = &mut Rng::with_seed(seed);
    let moves = [
        "b[r][c] = me @ for r, c in cells(b) if b[r][c] == '.'",
        "b[r][c] = me @ for r, c in cells(b) if b[r][c] == '.' and (r, c) != (0, 1)",
        "b[r][c] = me, b[ray(b, r, c, 0, 1, you)] = me @ for r, c in cells(b) if b[r][c] == '.'",
        "b[r][c] = me, b[[it for it in neighbours(b, r, c, N) if b[it] == you]] = me @ for r, c in cells(b) if b[r][c] == '.'",
        "b[ray(b, (r, c), (dr, dc), '.') + [(r, c)]] = me @ for r, c in cells(b) if b[r][c] == '.' for dr, dc in [(0, 1), (1, 0)]",
        "b[reachable(b, (r, c), '.', N)] = me @ for r, c in cells(b) if b[r][c] == '.' and r == c",
        "b[r][c] = me @ for r, c in cells(b) if b[r][c] == '.' if any(b[near] == '.' and near != (r, c) for it in reachable(b, (r, c), me, N) for near in neighbours(b, it))",
        "b[r][c] = me @ for c in 0..width(b) - 1 if b[0][c] == '.' let r = max(i for i in indices(b) if b[i][c] == '.')",
        "b[r][c] = '.', b[to] = me @ for r, c in cells(b) if b[r][c] == me for to in ray(b, r, c, 1 - 2 * turn, 0, '.')",
        "b[r][c] = '.', b[to] = me @ for r, c in cells(b) if b[r][c] == me for to in neighbours(b, r, c, N) if b[to] == you",
        "b[r][c] = me, b[neighbours(b, 0, 0)] = you @ for r, c in cells(b) if b[r][c] == '.'",
        "b[r][c] = me, b[0][(min(i for i in indices(b[0]) if b[0][i] == you) if you in b[0] else 0)] = me @ for r, c in cells(b) if r > 0 and b[r][c] == '.'",
        "b = b @ if count(b[0], me) > count(b[0], you)",
    ];
    let endings = [
        "",
        "misere",
        "first wins if any(r == height(b) - 1 for r, c in reachable(b, [(0, c) for c in indices(b[0]) if b[0][c] == 'X'], 'X', N))\n\
         second wins if any(c == width(b) - 1 for r, c in reachable(b, [(r, 0) for r in indices(b) if b[r][0] == 'O'], 'O', N))",
        "mover wins if any(len(ray(b, r, c, dr, dc, you)) >= 2 for r, c in cells(b) if b[r][c] == you for dr, dc in [(0, 1), (1, 0)])",
        "mover loses if any(b[it] == you for r, c in cells(b) if b[r][c] == you for it in neighbours(b, r, c, N))",
        "first wins if 'X' in b[-1]\nsecond wins if count(b[0], 'O') > 1\ndraw if b[0][0] == 'X'",
        "payoff sum(count(row, 'X') - count(row, 'O') for row in b)",
        "payoff 3 * count(b[0], 'X') - len(reachable(b, (0, 0), 'O', N))",
    ];
    let (mut source, ending) = (HEAD.to_owned(), pick(rng, &endings));
    for _ in 0..rng.usize(1..3) {
        let scores = if ending.starts_with("payoff") {
            &["", "score 1", "score 2 - count(b[0], '.')"][..]
        } else {
            &[""]
        };
        let again =
            pick(rng, &["", "", "", "again if b[0][0] == me", "again if count(b[-1], '.') == 1"]);
        source += &format!(
            "\nmove {}",
            pick(rng, &moves).replace('@', &format!("{} {again}", pick(rng, scores)))
        );
    }
    let source = format!("{source}\n{ending}").replace('N', pick(rng, &["4", "6", "8"]));
    let cells = pick(rng, &[".", "....XO", "..XO"]);
    sample(source, board(rng, cells))
}

/// Each player takes free vertices, and has a goal of their own.
pub fn placement(seed: u64) -> Sample {
    let rng = &mut Rng::with_seed(seed);
    let count = rng.usize(5..10);
    let edges: Vec<_> =
        (1..count).flat_map(|to| [(rng.usize(..to), to), (rng.usize(..to), to)]).collect();
    let mut goal = |own: &str, other: &str| {
        let mut some = || format!("{{{}, {}}}", rng.usize(..count), rng.usize(..count));
        let (first, second, third) = (some(), some(), some());
        match rng.u8(..8) {
            0..4 => format!("len(reachable(g, {first} & {own}, {own}) & {second}) > 0"),
            4..6 => format!("{first} <= {own} or {second} | {third} <= {own}"),
            6 => format!("{first} <= {own} and len({second} & {own}) == 0"),
            _ => format!("{first} <= {own} and len({second} & {other}) > 0"),
        }
    };
    let (first, second) = (goal("black", "white"), goal("white", "black"));
    let source = format!(
        "param g: graph\nstate black, white: set = {{}}\n\
         move black |= {{v}} if turn == 0 for v in g if v not in black | white\n\
         move white |= {{v}} if turn == 1 for v in g if v not in black | white\n\
         first wins if {first}\nsecond wins if {second}\n{}",
        pick(rng, &["", "", "", "", "misere"])
    );
    sample(source, Vec::from_iter(edges.iter().map(|(from, to)| format!("{from}-{to}"))).join(","))
}

pub fn counters(seed: u64) -> Sample {
    let rng = &mut Rng::with_seed(seed);
    let moves = [
        "a[i] -= x @ for i in indices(a) for x in 1..a[i]",
        "a[i] = 0, a[[j for j in indices(a) if i < j < i + a[i]]] += 1 @ for i in indices(a) if a[i] > 0",
        "a[{i, 0}] -= 1 @ for i in indices(a)",
        "a[i] -= 1, a[min(i + a[i], len(a) - 1)] += 1 @ for i in 0..len(a) - 2 if a[i] > 0",
        "a[i] = a[i] // 2 @ for i in indices(a) if a[i] > 0 and i % 2 == turn",
        "a[i] -= 1, a[i + 1] += 2 @ for i in 0..len(a) - 2 if a[i] > 1 and a[i + 1] < 2",
        "a[i] -= 1, a[(i + 1) % len(a)] += 1 @ for i in indices(a) if a[i] > 2",
    ];
    let ending = pick(
        rng,
        &[
            "",
            "mover wins if a[-1] >= 3",
            "payoff a[0] - a[-1]",
            "payoff 0",
            "payoff 2 * sum(a) - 3",
        ],
    );
    let mut source = "state a: list in 0..".to_owned();
    for _ in 0..rng.usize(1..3) {
        let scores = ["score 1", "score a[i] % 2", "score (a[0] - 2) // 2", "score max(a)"];
        let score = if ending.starts_with("payoff") { pick(rng, &scores) } else { "" };
        let again = pick(rng, &["again if a[i] == 1", "again if a[0] == 0", "again if i == 1", ""]);
        source +=
            &format!("\nmove {}", pick(rng, &moves).replace('@', &format!("{score} {again}")));
    }
    let heaps = Vec::from_iter((0..rng.usize(2..5)).map(|_| rng.u8(..4).to_string()));
    sample(format!("{source}\n{ending}"), heaps.join(","))
}

/// Moves that depend on connection. Those that also change far cells, or all of them, are near misses.
pub fn connected(seed: u64) -> Sample {
    let rng = &mut Rng::with_seed(seed);
    match rng.u8(..3) {
        0 => stones_that_breathe(rng),
        1 => edges_that_fall(rng),
        _ => vertices_that_fall(rng),
    }
}

fn stones_that_breathe(rng: &mut Rng) -> Sample {
    let guards = [
        "breathes((r, c), me) and all(breathes(it, you) for it in neighbours(b, r, c) if b[it] == you)",
        "breathes((r, c), me)",
        "len(reachable(b, (r, c), me)) <= 2",
        "len(reachable(b, (r, c), '.')) % 2 == turn",
        "all(len(group) < 3 for group in components(b, me) if any(it in group for it in neighbours(b, r, c)))",
        "len(components(b, you)) <= 2",
    ];
    let more = ["", "", "", ", b[[it for it in neighbours(b, r, c) if b[it] == you]] = me"];
    let source = format!(
        "{HEAD}\nmove b[r][c] = me{} for r, c in cells(b) if b[r][c] == '.' if {}",
        pick(rng, &more),
        pick(rng, &guards),
    );
    let breathes = "any(b[near] == '.' and near != (r, c) for stone in reachable(b, ";
    let around = " for near in neighbours(b, stone))";
    let source = source
        .replace("breathes((r, c), me)", &format!("{breathes}(r, c), me){around}"))
        .replace("breathes(it, you)", &format!("{breathes}it, you){around}"));
    let (height, width) = rng.choice([(1, 9), (1, 11), (2, 5), (3, 4)]).unwrap();
    let mut row = |_| String::from_iter((0..width).map(|_| pick(rng, &[".", ".", "X", "O"])));
    sample(source, format!("b={}", Vec::from_iter((0..height).map(&mut row)).join("|")))
}

/// Mostly a forest on vertex 0, with some cycles.
fn bush(rng: &mut Rng) -> Vec<[usize; 2]> {
    let count = rng.usize(4..9);
    let mut edges: Vec<_> = (1..count).map(|to| [rng.usize(..to) * rng.usize(..2), to]).collect();
    edges.extend((0..rng.usize(..3)).map(|_| [rng.usize(..count), rng.usize(..count)]));
    edges
}

fn edges_that_fall(rng: &mut Rng) -> Sample {
    let edges = bush(rng);
    let left = "[ends[j] for j in indices(s) if s[j] != '.' and j != i]";
    let stays = [
        format!("ends[j][0] in reachable({left}, 0)"),
        format!("ends[j][1] in reachable({left}, [0, 1])"),
        format!("any(0 in piece and ends[j][0] in piece for piece in components({left}))"),
        format!("len(reachable({left}, ends[j][1])) > 2"),
        "(j == 0 or s[j - 1] != '.')".into(),
    ];
    let source = format!(
        "let ends = {edges:?}\nstate s: text in \".XO#\"\n\
         move s = [s[j] if j != i and {} else '.' for j in indices(s)] for i in indices(s) if {}",
        stays[rng.usize(..stays.len())],
        pick(rng, &["s[i] in [\"XO\"[turn], '#']", "s[i] == \"XO\"[turn]", "s[i] != '.'"]),
    );
    let colours =
        String::from_iter(edges.iter().map(|_| pick(rng, &["X", "X", "O", "O", "#", "."])));
    sample(source, format!("s={colours}"))
}

fn vertices_that_fall(rng: &mut Rng) -> Sample {
    let edges = Vec::from_iter(bush(rng).iter().map(|[from, to]| format!("{from}-{to}")));
    let moves = [
        "alive = reachable(g, 0, alive - {v})",
        "alive = reachable(g, 0, alive - {v} - {v + 1})",
        "alive -= reachable(g, v, alive - {0})",
        "alive = {u for u in alive if u != v and (u == 0 or len(reachable(g, u, alive)) > 2)}",
        "alive = {u for piece in components(g, alive - {v}) if len(piece) > 1 for u in piece}",
    ];
    let source = format!(
        "param g: graph\nstate alive: set = vertices(g)\nmove {} for v in alive if v != 0 {}",
        pick(rng, &moves),
        pick(rng, &["", "and v % 2 == turn", "and len(reachable(g, v, alive - {0})) != 2 + turn"]),
    );
    sample(source, edges.join(","))
}
