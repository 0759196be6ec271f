//! What is measured.

pub struct Case {
    /// Arguments of caniwin.
    pub ours: &'static str,
    /// Further arguments, one set for each row.
    pub variants: &'static [&'static str],
    pub rival: Option<&'static str>,
    /// Known values of JSON keys.
    pub expected: &'static [(&'static str, &'static str)],
}

const SIMD_LEVELS: &[&str] = &["", "--threads 1", "--simd portable"];

const HEAP: &[&str] = &["--threads 1", "--threads 2", "--threads 1 --simd portable"];

const ONE_AND_TWO_THREADS: &[&str] = &["--threads 1", "--threads 2"];

const ONE_THREAD: &[&str] = &["--threads 1"];

fn race(ours: &'static str, variants: &'static [&'static str], rival: &'static str) -> Case {
    Case { ours, variants, rival: Some(rival), expected: &[] }
}

fn alone(ours: &'static str, expected: &'static [(&'static str, &'static str)]) -> Case {
    Case { ours, variants: &[""], rival: None, expected }
}

fn one_thread(ours: &'static str, expected: &'static [(&'static str, &'static str)]) -> Case {
    Case { variants: ONE_THREAD, ..alone(ours, expected) }
}

pub fn all() -> Vec<Case> {
    vec![
        race("table pick 23 1..276 --summary", SIMD_LEVELS, "baselines pick 23 1 276"),
        race("table pick 28 275..275 --summary", SIMD_LEVELS, "baselines pick 28 275 275"),
        alone("table pick 28 1..406 --summary", &[("losses", "116")]),
        alone("solve pick 36 470", &[]),
        alone("solve pick 38 520 --memory 12GiB", &[]),
        alone("solve pick 39 545", &[]),
        alone("solve divisor 10^18 --all --grundy", &[("grundy", "18")]),
        race("table squares.game 0..10000000 --summary", ONE_THREAD, "baselines squares 10000000"),
        race("table divisors.game 1..3000000 --summary", ONE_THREAD, "baselines divisors 3000000"),
        race(
            "table wythoff.game 0..1500 0..1500 --summary --grundy",
            ONE_THREAD,
            "baselines wythoff 1500",
        ),
        race(
            "table three-heaps.game 0..1000 0..1000 0..1000 --summary",
            ONE_THREAD,
            "boards three-heaps 1000",
        ),
        race("table euclid.game 1..8000 1..8000 --summary", ONE_THREAD, "boards euclid 8000"),
        race(
            "table ring.game 7000 @ring-first.txt @ring-second.txt 1..6999 --summary",
            ONE_THREAD,
            "boards ring 7000 2000",
        ),
        race("solve ends.game 15000", ONE_THREAD, "baselines ends 15000"),
        race("solve juniper.game 40", ONE_THREAD, "baselines juniper 40"),
        race(
            "solve chomp.game 12,12,12,12,12,12,12,12,12,12,12,12 --grundy",
            ONE_THREAD,
            "igsolve -m def chomp -r 12 -c 12",
        ),
        race(
            "table digits.game 0..50000000 --summary --grundy",
            ONE_THREAD,
            "plain digits 50000000",
        ),
        race(
            "table quotient.game 0..5000 0..5000 --summary --grundy",
            ONE_AND_TWO_THREADS,
            "plain quotient 5000",
        ),
        race("table mixing.game 0..5000000 --summary --grundy", ONE_THREAD, "plain mixing 5000000"),
        Case {
            expected: &[("grundy_sum", "119235370"), ("grundy_max", "302")],
            ..race(
                "table octal:0.6 0..1048576 --summary --grundy",
                HEAP,
                "ogsolve 0.6 -n 1048576 -m rcs",
            )
        },
        race(
            "table octal:0.161 0..1048576 --summary --grundy",
            HEAP,
            "ogsolve 0.161 -n 1048576 -m rcs",
        ),
        Case {
            expected: &[("grundy_sum", "37363361"), ("grundy_max", "1024")],
            ..race(
                "table octal:0.007 0..131072 --summary --grundy",
                HEAP,
                "ogsolve 0.007 -n 131072 -m rcs",
            )
        },
        race(
            "table octal:0.14 0..1048576 --summary --grundy",
            HEAP,
            "ogsolve 0.14 -n 1048576 -m rcs",
        ),
        race(
            "table octal:0.104 0..131072 --summary --grundy",
            HEAP,
            "ogsolve 0.104 -n 131072 -m rcs",
        ),
        race("table octal:0.76 0..65536 --summary --grundy", HEAP, "ogsolve 0.76 -n 65536 -m rcs"),
        alone(
            "period octal:0.376",
            &[("standing", "proved"), ("preperiod", "2268248"), ("period", "4")],
        ),
        alone(
            "period octal:0.354",
            &[("standing", "proved"), ("preperiod", "10061916"), ("period", "1180")],
        ),
        alone(
            "period octal:0.454",
            &[("standing", "proved"), ("preperiod", "160949019"), ("period", "60620715")],
        ),
        race("solve cram.game 5 7 --grundy", ONE_THREAD, "igsolve cram -r 5 -c 7"),
        race("solve cram.game 4 9 --grundy", ONE_THREAD, "igsolve cram -r 4 -c 9"),
        race("solve cram.game 5 8 --grundy", ONE_AND_TWO_THREADS, "igsolve cram -r 5 -c 8"),
        race("solve node-kayles.game 3 16 --grundy", ONE_THREAD, "boards node-kayles 3 16"),
        race("solve domineering.game 7 6", ONE_AND_TWO_THREADS, "boards domineering 7 6"),
        race("solve connect-four.game 6 5", ONE_AND_TWO_THREADS, "boards connect-four 6 5"),
        race("solve connect-four.game 7 5", ONE_AND_TWO_THREADS, "boards connect-four 7 5"),
        race(
            "solve breakthrough.game XXXX|XXXX|....|OOOO|OOOO",
            ONE_THREAD,
            "classics breakthrough 5 4",
        ),
        race("solve hex.game 4", ONE_THREAD, "classics hex 4"),
        race("solve nogo 4x4", ONE_THREAD, "classics nogo 4 4"),
        race("solve othello.game ......|..OX..|..XO..|......", ONE_THREAD, "classics othello 4 6"),
        race("solve kalah.game 5 4", ONE_AND_TWO_THREADS, "classics kalah 5 4"),
        race("solve kalah.game 6 3", ONE_THREAD, "classics kalah 6 3"),
        race(
            "solve pawns.game XXXXX|.....|.....|.....|.....|OOOOO",
            ONE_THREAD,
            "others pawns 6 5",
        ),
        race("solve four-in-a-row.game 4x5", ONE_THREAD, "others four-in-a-row 4 5"),
        race("solve dots-and-boxes 3 3", ONE_THREAD, "others dots-and-boxes 3 3"),
        one_thread("solve hex.game 5", &[("outcome", "win")]),
        race("value domineering 5x5", ONE_THREAD, "cgt-py 5 5"),
        race("value domineering 3x8", ONE_THREAD, "cgt-py 3 8"),
        race("solve kayles 55 --misere", ONE_THREAD, "boards misere-kayles 55"),
        one_thread("quotient octal:0.31", &[("order", "6")]),
        one_thread("quotient octal:0.75", &[("order", "8")]),
        one_thread("quotient octal:0.34", &[("order", "12")]),
        one_thread("quotient octal:0.53", &[("order", "16")]),
        one_thread("quotient octal:0.123", &[("order", "20")]),
        one_thread("quotient octal:0.152", &[("order", "34")]),
        one_thread("quotient octal:0.77", &[("order", "40")]),
        one_thread("quotient octal:0.15", &[("order", "42")]),
        one_thread("quotient octal:0.07 --limit 31", &[("order", "520")]),
        one_thread("solve notakto.game 3x3 + 3x3 + 3x3", &[("outcome", "win")]),
        one_thread("value amazons X...|....|...O", &[("temperature", "37/8")]),
        one_thread("solve domineering 2x31", &[("outcome", "loss")]),
        one_thread("solve cram 5x7 --grundy", &[("grundy", "1")]),
        one_thread("solve node-kayles grid:3x16 --grundy", &[("grundy", "3")]),
        one_thread("solve domineering 7x6", &[("outcome", "loss")]),
        one_thread("solve connect-four 5x6", &[("outcome", "draw")]),
        one_thread("solve clobber.game 18", &[("outcome", "win")]),
        one_thread("solve kings.game 8x8 --grundy", &[]),
        one_thread("solve trominoes.game 6x6 --grundy", &[]),
        one_thread("solve arc-kayles.game petersen:13,2 --grundy", &[]),
        alone("table squares.game 0..100000000 --summary", &[]),
        alone("table divisors.game 1..30000000 --summary", &[]),
        alone("table wythoff.game 0..4743 0..4743 --summary --grundy", &[]),
        alone("solve ends.game 47434", &[]),
        one_thread("table three-heaps.game 0..2155 0..2155 0..2155 --summary", &[]),
        one_thread("table euclid.game 1..25298 1..25298 --summary", &[]),
        one_thread(
            "table ring.game 70000 @ring-first.txt @ring-second.txt 1..69999 --summary",
            &[],
        ),
        one_thread("solve roots.game 10^12", &[("outcome", "win")]),
        one_thread("solve roots.game 10^13", &[]),
        one_thread("solve turns.game 10^4", &[("outcome", "win")]),
        one_thread("solve turns.game 10^5", &[("outcome", "win")]),
        one_thread("solve stones.game 100000", &[]),
        one_thread("solve stones.game 1000000", &[]),
        one_thread("solve euclid 10^6 1", &[("outcome", "win")]),
        one_thread("solve pick 60 1810", &[("outcome", "loss")]),
        one_thread("solve pick 61 1871", &[("outcome", "win")]),
        alone("solve juniper.game 12", &[]),
        alone("solve kayles 10^18 + 10^17", &[]),
        alone("pattern wythoff", &[("standing", "proved")]),
    ]
}
