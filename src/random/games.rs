//! Random rules, each with inputs to solve it for.

use fastrand::Rng;

use super::expressions::{Kind, PRELUDE, Writer};

pub struct Sample {
    pub source: String,
    pub inputs: Vec<String>,
    /// The same, with ranges for some integers.
    pub ranges: Vec<String>,
}

pub(super) fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

pub(super) fn writer(seed: u64) -> Writer {
    let mut rng = Rng::with_seed(seed);
    Writer { risky: rng.u32(..3) == 0, rng, names: Vec::new(), fresh: 0 }
}

/// Rules that use any feature of the language.
pub fn wild(seed: u64) -> Sample {
    let mut it = writer(seed);
    let top = it.rng.u32(2..9);
    let mut source = format!("{PRELUDE}state n in 0..{}\n", it.pick(&["", "9"]));
    let (mut inputs, mut ranges) = (vec![top.to_string()], vec![format!("0..{top}")]);
    it.names.push(("n".into(), Kind::Int));
    let mut changes: Vec<&[&str]> = Vec::new();
    let others: [(_, _, _, &[&str], &[&str]); 5] = [
        ("m", Kind::Int, " in -2..5", &["3", "-1"], &["m = I", "m += I", "m = I % 3", "m -= 1"]),
        ("z", Kind::Int, "", &["0", "1000000000000"], &["z += I % 3", "z = I % 5"]),
        ("on", Kind::Bool, ": bool", &["true", "false"], &["on = B"]),
        (
            "xs",
            Kind::List,
            if it.rng.bool() { ": list in 0..6" } else { ": list" },
            &["[1,2,0]", "[]", "[3,3,1,0,2,5,1,1,2,0,4,4,6,1,0,2,3,1,1,5,2,0,1]"],
            &[
                "xs = L[:4]",
                "xs[I % 3] = I % 4",
                "xs = xs[:I] + [I % 3] + xs[I:][:2]",
                "xs[0] -= 1, xs[I % 3 + 0] = 2",
                "xs = xs[1:] + xs[:1]",
                "xs = [min(q, I) for q in xs]",
                "xs = without(xs, I % 2)",
                "xs += [1]",
            ],
        ),
        (
            "s",
            Kind::Set,
            if it.rng.bool() { ": set in 1..70" } else { ": set" },
            &["1,2,4", "3,63,64,70", "1,2,4", "2,130"],
            &["s = S", "s -= {I % 5}", "s |= S"],
        ),
    ];
    let mut part = vec!["I % max(n, 1)"];
    for (name, kind, declaration, values, assignments) in others {
        if it.rng.u32(..4) == 0 {
            source += &format!("state {name}{declaration}\n");
            it.names.push((name.into(), kind));
            inputs.push(it.pick(values).into());
            ranges.push(if name == "m" {
                "-2..5".into()
            } else {
                inputs[inputs.len() - 1].clone()
            });
            changes.push(assignments);
            part.push(["I % 3", "B", "L[:2]", "S"][kind as usize]);
        }
    }
    let style = it.pick(&["plain", "plain", "endings", "endings", "score", "into"]);
    if ["endings", "score"].contains(&style) && it.rng.bool() {
        it.names.push(("turn".into(), Kind::Int));
    }
    let fields = it.names.len();
    for _ in 0..it.rng.u32(1..4) {
        let mut clauses = String::new();
        for _ in 0..it.rng.u32(..3) {
            let loop_over = it.pick(&[
                "1..n",
                "I % 3..I % 6",
                "L[:5]",
                "S",
                "[1, 2, 5]",
                "divisors(n + 1)",
                "1..60",
                "digits(n * 37)",
            ]);
            let loop_over = it.fill(loop_over, 1);
            let name = it.variable();
            clauses += &format!(" for {name} in {loop_over}");
            if it.rng.u32(..4) == 0 {
                let value = it.fill("I", 1);
                let value = it
                    .pick(&["#", "@ + 1", "5 - @", "@ * #"])
                    .replace('#', &value)
                    .replace('@', &name);
                clauses += &format!(" let {} = {value}", it.variable());
            }
            let name = it.names[it.names.len() - 1].0.clone();
            let condition = it
                .pick(&["", " if B", " if # * # <= n", " if n % # == 0", " if # < I"])
                .replace('#', &name);
            clauses += &it.fill(&condition, 2);
        }
        let last = it.names[it.names.len() - 1].clone();
        let mut effect = match it.pick(&[
            "n -= 1",
            "n -= 1 + I % 3",
            "n -= max(#, 1)",
            "n -= 2",
            "n = n // 2 - 1",
            "n -= 1",
            "n = I % 9",
        ]) {
            _ if style == "into" && it.rng.u32(..4) > 0 => {
                let part =
                    if part.len() == 1 { part[0].into() } else { format!("({})", part.join(", ")) };
                it.pick(&["into [#, #]", "into [#]", "into []", "into [#] * (I % 4)"])
                    .replace('#', &part)
            }
            step => step.replace('#', if last.1 == Kind::Int { &last.0 } else { "1" }),
        };
        for assignments in &changes {
            if effect.starts_with('n') && it.rng.bool() {
                effect += &format!(", {}", it.pick(assignments));
            }
        }
        if style == "score" {
            effect += it.pick(&[" score I", " score I * 1000", " score I * 100000000000", ""]);
        }
        let guard = if effect.starts_with("into") { " if n > 0" } else { "" };
        source += &format!("move {}{guard}{clauses}\n", it.fill(&effect, 2));
        it.names.truncate(fields);
    }
    for _ in 0..if style == "endings" { it.rng.u32(1..3) } else { 0 } {
        let ending = it.pick(&[
            "mover wins",
            "mover loses",
            "next wins",
            "next loses",
            "first wins",
            "second wins",
            "draw",
        ]);
        source += &format!("{ending} if {}\n", it.fill("n < 4 and B", 2));
    }
    source += &match (style, it.rng.u32(..4)) {
        ("score", 0..2) => it.fill("payoff I\n", 2),
        ("plain" | "endings", 0) => "misere\n".into(),
        _ => String::new(),
    };
    Sample { source, inputs, ranges }
}

/// Rules over integers that are of, or close to, the shapes that analyses look for.
pub fn arithmetical(seed: u64) -> Sample {
    let mut it = writer(seed);
    let two = it.rng.u32(..3) == 0;
    let (low, top) =
        (it.rng.i32(-2..3), if two { it.rng.i32(9..22) } else { it.rng.i32(200..330) });
    let rising = !two && it.rng.u32(..5) == 0;
    let mut source = format!(
        "state {} in {low}..{}\n",
        if two { "n, m" } else { "n" },
        if rising { top.to_string() } else { String::new() }
    );
    let of_one = [
        "n -= x for x in [D, D, D]",
        "n -= x * x for x in 1..isqrt(max(n, 0))",
        "n -= x for x in 1..n",
        "n -= x for x in D..n // D",
        "n -= x for x in 1..n if is_prime(x)",
        "n -= D if n > D",
        "n -= D if n > DD",
        "n -= D if n % D == 0",
        "n = x for x in n // D..n - D",
        "n -= 2 ** x for x in 0..8",
        "n -= x * x for x in 1..400 if x * x <= n",
        "n -= x for x in 1..n - 1 if n % x == 0",
        "n -= x for x in divisors(max(n, 1)) if x < n",
        "n -= D * x for x in 1..n",
        "n -= x for x in digits(abs(n)) if x > 0",
        "n -= x for x in 1..D",
        "n //= D + 1 if n > 0",
        "n -= x for x in 1..n if n % D != 0",
        "n -= D if n < 100",
        "n -= y for x in 1..D let y = x + D",
        "n -= y for x in 1..n let y = n - x + 1 if y < DD",
        "n -= x let most = n // D for x in 1..most",
        "n -= x for x in 1..n let unused = 1 // (n - 7 * D)",
        "n = y for x in divisors(max(n, 1)) let y = n - x if y > 0",
        "into [a, n - D - a] if n > 5 for a in 1..(n - 5) // 2",
    ];
    let going_up = [
        "n += x for x in [D, D]",
        "n += x for x in 1..300",
        "n += x * x for x in 1..20",
        "n *= D + 1 if n > 0",
        "n += D if n > 50",
    ];
    let of_two = [
        "n -= x for x in 1..n",
        "m -= x for x in 1..m",
        "n -= x, m -= x for x in 1..min(n, m)",
        "n -= x, m -= D * x for x in 1..30",
        "n -= D, m -= D",
        "m -= D",
        "n -= x, m -= y for x in 1..n for y in 0..m if abs(x - y) < D",
        "n -= 1, m += 1",
        "n -= x * m if m > 0 for x in 1..n // m",
        "m -= x * n if n > 0 for x in 1..m // n",
        "n -= x, m = x for x in 1..m + 1",
        "n = m, m = n - 1",
        "n -= x, m += x for x in 1..D",
        "n -= D if n > m",
        "m -= D if m > n",
        "n -= x, m -= y for x in 1..30 let y = D * x",
        "n -= x let room = m for x in 1..room",
    ];
    for _ in 0..it.rng.u32(1..4) {
        let rule = it.pick(if two {
            &of_two
        } else if rising {
            &going_up
        } else {
            &of_one
        });
        let digit = |letter| if letter == 'D' { it.rng.char('1'..='5') } else { letter };
        source += &format!("move {}\n", rule.chars().map(digit).collect::<String>());
    }
    if it.rng.u32(..4) == 0 && !source.contains("into") {
        source += "misere\n";
    }
    let count = 1 + usize::from(two);
    let start = if rising { low + 3 } else { top };
    Sample {
        source,
        inputs: vec![start.to_string(); count],
        ranges: vec![format!("{low}..{top}"); count],
    }
}

/// Spellings of pool games, and games that differ from one in some small way.
pub fn pool(seed: u64) -> Sample {
    let mut it = writer(seed);
    let (top, total) = (it.rng.u32(1..8), it.rng.u32(0..32));
    let (set, take, empty) = match it.rng.u32(..4) {
        0 => ("{1..top}", "s -= {x}# for x in s", "len(s) == 0"),
        1 => ("{0..top}", "s = s - {x}# for x in 0..top if x in s", "s == {}"),
        2 => ("{}", "s |= {x}# for x in 1..top if x not in s", "len(s) == top"),
        _ => ("{}", "s |= {x}# for x in {1..top} - s", "len(s) >= top - 1"),
    };
    let (field, count, goal) = match it.rng.u32(..7) {
        0 | 1 => (
            "state t = 0",
            ", t += x",
            it.pick(&["t >= total", "t > total", "total <= t", "t == total", "not t < total"]),
        ),
        2 | 3 => ("state t = total", ", t -= x", it.pick(&["t <= 0", "t < 0", "t >= 0"])),
        4 => ("state t in 0..total = 0", ", t += x", "t >= total"),
        5 => ("state t = 0", it.pick(&[", t += 1", ", t += 2 * x + 1"]), "t >= total"),
        _ => ("", "", it.pick(&["sum(s) >= total", "sum(s) <= total"])),
    };
    let mut endings = [
        format!(
            "{} if {goal}",
            it.pick(&["mover wins", "mover wins", "mover loses", "next loses", "draw"])
        ),
        it.pick(&["draw if #", "next wins if #", "mover wins if #", ""]).replace('#', empty),
        it.pick(&["", "", "misere"]).into(),
    ];
    it.rng.shuffle(&mut endings);
    let take = take.replace('#', count);
    let source = format!(
        "param top, total\nstate s: set = {set}\n{field}\nmove {take}\n{}\n",
        endings.join("\n")
    );
    let last = if field.is_empty() || it.rng.bool() {
        format!("0..{total}")
    } else {
        format!("{total} t=0..9")
    };
    let ranges = format!("{top} {last}").split(' ').map(String::from).collect();
    Sample { source, inputs: vec![top.to_string(), total.to_string()], ranges }
}

/// A heap whose guards and endings compare it with literals, on either side, so that each
/// comparison is read in the light of those before it.
pub fn compared(seed: u64) -> Sample {
    let mut rng = Rng::with_seed(seed);
    let mut comparison = || {
        let operator = ["<", "<=", ">", ">=", "==", "!=", "!=", "=="][rng.usize(..8)];
        let literal = rng.u32(..12);
        match rng.bool() {
            true => format!("{literal} {operator} n"),
            false => format!("n {operator} {literal}"),
        }
    };
    let [first, second, third] = [(); 3].map(|()| comparison());
    let rest = match seed % 3 {
        0 => format!("if {first} and {second}"),
        1 => format!("if 0 < n and {first}\nmove n -= 3 if not {second} if {third}"),
        _ => format!("\nnext loses if n <= 0\nnext wins if {first} and {second}\ndraw if {third}"),
    };
    Sample {
        source: format!("state n in 0..\nmove n -= x for x in 1..2 {rest}"),
        inputs: vec![rng.u32(4..14).to_string()],
        ranges: vec!["0..14".into()],
    }
}
