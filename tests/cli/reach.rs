//! Games that search in written order would never finish.

use crate::run::{fails, json, outcome, text, with_input};

const HEAP: &str = "state n in 0..;";

#[test]
fn intervals_are_leapt_over() {
    let roots = format!("-e `{HEAP} move n -= x for x in 1..isqrt(n)`");
    let mut losses = vec![0u64];
    while let Some(&last) = losses.last().filter(|&&last| last < 10u64.pow(10)) {
        losses.extend((last + last.isqrt() + 1..).find(|n| n - n.isqrt() > last));
    }
    let answer = json(&format!("solve {roots} 10^10"));
    assert_eq!(answer["winning_moves"][0]["to"][0]["n"], losses[losses.len() - 2]);
    assert_eq!(outcome(&format!("{roots} {}", losses[losses.len() - 1])), "loss");
}

#[test]
fn leaps_name_their_move_in_a_range_of_any_length() {
    let thirds = format!("-e `{HEAP} move n -= x for x in 1..n // 3`");
    let left = json(&format!("solve {thirds} 10^15"))["winning_moves"][0]["to"][0]["n"].take();
    assert_eq!(outcome(&format!("{thirds} {left}")), "loss");
}

#[test]
fn losses_that_are_not_rare_are_not_listed() {
    let rules = "-e `state x, y in 0..; move x -= 1; move y -= k for k in 1..y`";
    assert_eq!(
        json(&format!("table {rules} 0..10^9 0..20 --summary --memory 256M"))["losses"],
        1_000_000_001
    );
}

#[test]
fn on_turn_k_take_up_to_k() {
    for moves in ["1..k", "1..min(k, n)", "1..k if x <= n; mover wins if n == 0"] {
        let rules = format!("-e `{HEAP} state k = 1; move n -= x, k += 1 for x in {moves}`");
        for (n, wanted) in [(9999, "loss"), (10000, "win"), (10099, "win"), (10100, "loss")] {
            assert_eq!(outcome(&format!("{rules} {n}")), wanted, "{n} with {moves}");
        }
    }
}

#[test]
fn a_win_at_the_end_of_a_range_is_found() {
    assert_eq!(json("solve euclid 10^6 1")["winning_moves"][0]["with"]["k"], 1_000_000);
    assert_eq!(
        json("solve benches/euclid.game 1000001 2")["winning_moves"][0]["with"]["k"],
        499_999
    );
}

#[test]
fn a_forced_result_is_found_where_play_has_no_bound() {
    let climbing = format!("-e `{HEAP} move n += 1; move n //= 3; mover wins if n == 0`");
    assert_eq!(json(&format!("solve {climbing} 2"))["winning_moves"][0]["to"][0]["n"], 0);
    let doubling = format!("-e `{HEAP} move n *= 2; move n -= 1; mover wins if n == 0`");
    assert_eq!(outcome(&format!("{doubling} 1")), "win");
    // Nobody can force a win from here, so the overflow is still the news.
    fails(&format!("solve {doubling} 5"), 2, "overflows");
}

#[test]
fn stone_game_viii_takes_one_pass() {
    let mut rng = fastrand::Rng::with_seed(1);
    let stones: Vec<i64> = (0..100_000).map(|_| rng.i64(-10_000..=10_000)).collect();
    let (mut sum, mut best) = (stones.iter().sum::<i64>(), None::<i64>);
    for stone in stones[1..].iter().rev() {
        (best, sum) = (best.max(Some(sum - best.unwrap_or(0))), sum - stone);
    }
    let input: Vec<String> = stones.iter().map(i64::to_string).collect();
    for rule in [
        "i = j score sum(a[:j]) for j in i + 1..len(a)",
        "i += x score sum(a[:i + x]) for x in 1..len(a) - i",
    ] {
        let ran = with_input(
            &format!("solve -e `param a: list; state i = 1; move {rule}` @- --json"),
            input.join(" "),
        );
        assert!(
            ran.out.contains(&format!("\"score\":{},", best.unwrap())),
            "{}{}",
            ran.out,
            ran.err
        );
    }
}

#[test]
fn numbers_above_the_slack_are_passes() {
    assert_eq!([outcome("pick 60 1810"), outcome("pick 61 1871")], ["loss", "win"]);
}

#[test]
fn a_ring_is_solved_backwards() {
    let steps = |first: u32, step| {
        format!(
            "{first},{}",
            (step..=2000).step_by(step).map(|x| x.to_string()).collect::<Vec<_>>().join(",")
        )
    };
    let summary = json(&format!(
        "table benches/ring.game 7000 {} {} 1..6999 --summary",
        steps(1, 2),
        steps(5, 3)
    ));
    assert_eq!([&summary["wins"], &summary["draws"]], [1001, 5998]);
}

#[test]
fn a_table_keeps_going_past_a_row_over_budget() {
    let rules =
        "-e `param p; state n in 0.. = 10 ** 17 if p == 2 else p; move n -= 1 + popcount(n) % 3`";
    for limit in ["--timeout 1", "--memory 32M"] {
        let ran = with_input(
            &format!("table {rules} 1..3 --keep-going --column d=2*p --format csv {limit}"),
            "",
        );
        assert_eq!(
            (ran.code, ran.out.as_str()),
            (3, "p,outcome,d\n1,loss,2\n2,unknown,\n3,win,6\n")
        );
        assert!(ran.err.contains("1 row is unknown"), "{}", ran.err);
    }
    let ran = with_input(
        &format!("table {rules} 1..3 --keep-going --only win --grundy --memory 32M --json"),
        "",
    );
    let answer: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(answer["rows"][0].to_string(), r#"{"p":2,"outcome":"unknown","grundy":null}"#);
    assert_eq!(answer["error"]["kind"], "memory");
    assert_eq!(
        text("table wythoff 0..9 0..9 --keep-going --grundy"),
        text("table wythoff 0..9 0..9 --grundy")
    );
    fails("table nim 1..9 --keep-going --format bfile", 2, "unknown row");
}
