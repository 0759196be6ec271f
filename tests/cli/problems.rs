//! Real problems, written in the rule language, give their published answers.

use serde_json::{Value as Json, json as object};

use crate::run::*;

/// The game for a problem, and whether its list `a` is a sum of heaps.
pub fn game(id: &str) -> (String, bool) {
    let (name, heaps) = match id {
        "cses-nim1" => ("nim", true),
        "cses-nim2" => ("subtract:1,2,3", true),
        "hr-misere" => ("nim --misere", true),
        "cf768e" => ("tests/games/cf768e.game", true),
        "cses-grundy" => ("grundy", false),
        "hr-stones" => ("subtract:2,3,5", false),
        "pe310" => ("subtract-a-square", false),
        "pe509" => ("divisor", false),
        "juniper" => ("juniper-green", false),
        "wythoff" | "kayles" | "dawson" | "chomp" | "thirty-one" => (id, false),
        _ if id.starts_with("lc") => (id, false),
        _ => return (format!("tests/games/{id}.game"), false),
    };
    (name.into(), heaps)
}

fn words(id: &str, input: &Json) -> String {
    let (game, heaps) = game(id);
    let items =
        |list: &Json| list.as_array().unwrap().iter().map(Json::to_string).collect::<Vec<_>>();
    let words = match id {
        _ if heaps => items(&input["a"]).join(" + "),
        "pe260" => items(&input["a"]).join(" "),
        "lc464" => format!("{} {}", input["m"], input["t"]),
        "hr-towers" => {
            vec![input["m"].to_string(); input["n"].as_u64().unwrap() as usize].join(" + ")
        }
        _ => {
            let given = input.as_object().unwrap().iter().filter(|it| it.0 != "move");
            let word = |(name, value): (_, &Json)| {
                format!("{name}={} ", value.to_string().trim_matches('"'))
            };
            given.map(word).collect()
        }
    };
    format!("{game} {words}")
}

fn answer(id: &str, query: &str, input: &Json) -> Json {
    let (game, n) = (game(id).0, input["n"].as_i64().unwrap_or(0));
    let score = || json(&format!("solve {}", words(id, input)))["score"].as_i64().unwrap();
    let openings = |n: i64| winning(&format!("{game} {n}"), "x");
    let sorted_losses = |inputs: String, names: [&str; 3]| -> Vec<[i64; 3]> {
        let triple = |row: &Json| names.map(|name| row[name].as_i64().unwrap());
        rows(&format!("{game} {inputs} --only loss"))
            .iter()
            .map(triple)
            .filter(|it| it.is_sorted())
            .collect()
    };
    match query {
        "first_wins" => object!(outcome(&words(id, input)) == "win"),
        "outcome" => {
            object!(outcome(&words(id, input)).replace("win", "first").replace("loss", "second"))
        }
        "margin" => object!(score()),
        "first_score" => object!((n + score()) / 2),
        "winning_moves" => object!(winning(&words(id, input), "x")),
        "move_wins" => {
            object!(winning(&words(id, input), "d").contains(&input["move"].as_i64().unwrap()))
        }
        "fewest_pieces" => object!(winning(&words(id, input), "k").first().unwrap_or(&-1)),
        "least_winning_move" => object!(openings(n)[0]),
        "losing_0_to_n" => object!(column(&format!("{game} 0..{n} --only loss"), "n")),
        "grundy_0_to_n" => object!(column(&format!("{game} 0..{n} --grundy"), "grundy")),
        "grundy_row_0_to_y" => {
            object!(column(&format!("{game} {} 0..{} --grundy", input["x"], input["y"]), "grundy"))
        }
        "WL_1_to_n" => {
            let letter = |row: &Json| row["outcome"].as_str().unwrap()[..1].to_uppercase();
            object!(
                rows(&format!("{game} 1..{n} {}", input["p"]))
                    .iter()
                    .map(letter)
                    .collect::<String>()
            )
        }
        "count_wins_1_to_n" => json(&format!("table {game} 1..{n} --summary"))["wins"].take(),
        "count_winning_triples_1_to_n" => {
            json(&format!("table {game} 1..{n} + 1..{n} + 1..{n} --summary"))["wins"].take()
        }
        "count_sorted_losing_triples_to_n" => {
            object!(sorted_losses(format!("0..{n} + 0..{n} + 0..{n}"), ["n", "n_2", "n_3"]).len())
        }
        "sum_of_sorted_losing_triples_to_n" => {
            object!(
                sorted_losses(format!("0..{n} 0..{n} 0..{n}"), ["x", "y", "z"])
                    .as_flattened()
                    .iter()
                    .sum::<i64>()
            )
        }
        "sum_of_largest_winning_move_1_to_n" => {
            object!((1..=n).filter_map(|n| openings(n).pop()).sum::<i64>())
        }
        "sum_of_least_winning_move_1_to_n" => object!((1..=n).map(|n| openings(n)[0]).sum::<i64>()),
        _ => panic!("unknown query {query}"),
    }
}

#[test]
fn published_answers() {
    for line in include_str!("../data/problems.jsonl").lines() {
        let problem: Json = serde_json::from_str(line).unwrap();
        let id = problem["id"].as_str().unwrap();
        for case in problem["published"].as_array().unwrap() {
            let found = answer(id, case["query"].as_str().unwrap(), &case["input"]);
            assert_eq!(found, case["expected"], "{id} {case}");
        }
    }
}

#[test]
fn problems_with_no_published_cases() {
    assert_eq!(outcome("tests/games/moore.game 3,3,3 2"), "loss");
    assert_eq!(outcome("tests/games/moore.game 3,3,2 2"), "win");
    assert_eq!(outcome("tests/games/moore.game 1,2,3,3 2"), "loss");
    assert_eq!(
        column("tests/games/no-more-than-last.game 1..70 --only loss", "n"),
        [1, 2, 4, 8, 16, 32, 64]
    );
    assert_eq!(winning("tests/games/no-more-than-last.game 44", "x"), [4, 12]);
    assert_eq!(column("juniper-green 2..10 --only win", "n"), [3, 8]);
}

#[test]
fn the_rest_of_the_catalogue() {
    for (row, score) in [("3,9,1,2", 7), ("5,10,3,2,4", 0), ("100,200,300,400,101", -99)] {
        assert_eq!(json(&format!("solve either-end {row}"))["score"], score);
    }
    assert_eq!(outcome("lc486 5,10,3,2,4"), "win");
    assert_eq!(outcome("lc294 +"), "loss");
    assert_eq!(column("fibonacci-nim 1..60 --only loss", "n"), [1, 2, 3, 5, 8, 13, 21, 34, 55]);
    assert_eq!(column("euclid 10 1..20 --only loss", "b"), [7, 8, 9, 11, 12, 13, 14, 15, 16]);
    for (family, game) in
        [("octal:.77", "kayles"), ("OCTAL:0.137", "dawson"), ("subtract:1..3", "lc292")]
    {
        assert_eq!(
            rows(&format!("{family} 0..90 --grundy")),
            rows(&format!("{game} 0..90 --grundy"))
        );
    }
    assert_eq!(column("octal:4.0 0..6 --grundy", "grundy"), [0, 0, 1, 0, 1, 0, 1]);
    assert_eq!(outcome("octal:0.0 5"), "loss");
}
