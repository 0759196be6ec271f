//! Guesses that are wrong must be refused, and random games must be proved as search finds them.

use fastrand::Rng;

use super::*;
use crate::proof::Obstacle;
use caniwin_core::runtime::Thresholds;
use caniwin_lang::compile;
use caniwin_solve::{Engine, Inputs, Position};

fn low_thresholds() -> Budget {
    Budget::default().with_thresholds(Thresholds::Low)
}

fn automatic(rules: &str, quantity: Quantity) -> (Space, Result<Automatic, Obstacle>) {
    let inputs = Inputs::left_out(compile("the game", rules).unwrap().into());
    let (space, budget) = (Space::new(&inputs, quantity).unwrap(), low_thresholds());
    let sample = space.start(&vec![1; space.variables().len()], &budget).unwrap().unwrap();
    let automatic = settled(Automatic::new(&space, &sample, &budget)).unwrap();
    (space, automatic)
}

/// Whether the automaton of `claim` passes as the values of `rules`.
fn passes(rules: &str, claim: &str, quantity: Quantity) -> bool {
    let (space, Ok(mut automatic)) = automatic(rules, quantity) else { return false };
    let claim = Claim::read(&space.program, "the claim", claim, &quantity.ty()).unwrap();
    automatic.solve_by_claim(&claim, Numeration::BINARY, &Budget::default()).unwrap().is_some()
}

#[test]
fn a_wrong_automaton_is_refused() {
    let take_three = "state n in 0..; move n -= x for x in 1..3";
    assert!(passes(take_three, "n % 4 != 0", Quantity::Wins));
    assert!(passes(take_three, "n % 4", Quantity::Grundy));
    for wrong in
        ["n % 4 != 1", "n % 4 != 0 or n == 2 ** 62", "true", "false", "n % 4 != 0 and n < 10 ** 15"]
    {
        assert!(!passes(take_three, wrong, Quantity::Wins), "{wrong}");
    }
    for wrong in ["n % 4 * 2", "n % 4 - (1 if n == 10 ** 12 else 0)", "n % 8"] {
        assert!(!passes(take_three, wrong, Quantity::Grundy), "{wrong}");
    }
}

/// In each, parity obeys the recurrence, but it is not the only solution.
#[test]
fn play_that_never_ends_is_no_proof() {
    for rules in [
        "state n in 0..; move n += 1",
        "state n in 0..; move n -= 1 if n % 2 == 1; move n += 1 if n % 2 == 0",
        "state n in 0..; move n -= 1 if n != 10 ** 12; move n += 1 if n == 10 ** 12",
        "state n; move n -= 1",
    ] {
        assert!(!passes(rules, "n % 2 == 1", Quantity::Wins), "{rules}");
    }
    assert!(passes(
        "state n in 0..; move n += 1 if n < 10 ** 12",
        "n % 2 == 1 and n < 10 ** 12",
        Quantity::Wins
    ));
}

#[test]
fn a_guess_is_refused_for_an_exception_beyond_its_table_or_for_too_many_states() {
    for rules in [
        "state n in 0..; move n -= 1; move n -= 2 if n == 10 ** 12",
        "state n in 0..; move n -= x for x in 1..100",
    ] {
        let mut automatic = automatic(rules, Quantity::Wins).1.ok().unwrap();
        let solved = settled(
            automatic.solve_by_tables(&mut Planner::new(low_thresholds()), &[Numeration::BINARY]),
        );
        assert!(solved.unwrap().is_err(), "{rules}");
    }
}

#[test]
fn a_limit_is_kept_where_a_move_could_pass_it() {
    let rules = "state x in 0..; state y in 0..5000; move x -= 1, y += 1";
    assert!(!passes(rules, "x % 2 == 1", Quantity::Wins));
    assert!(passes(rules, "min(x, 5000 - y) % 2 == 1", Quantity::Wins));
}

fn random_rules(rng: &mut Rng) -> String {
    let mut rules =
        format!("state x in 0..; state y in {}", ["0..2", "-1..1", "0..", "0..3"][rng.usize(..4)]);
    let moves = [
        "x -= k for k in [1, #]",
        "x -= #, y += 1",
        "y -= 1",
        "x -= k for k in 1..x if k % # == 0",
        "x //= 2 if x > 0",
        "x -= 1 + turn",
        "x -= 1, y = (y - #) % 3",
        "x -= max(y % 3, 1) if x % # != 1",
        "x -= k, y -= k for k in 1..#",
        "x = k for k in -2..x - 1 if k >= x - 2",
        "x -= 1 if any(x == k * 2 for k in 1..x)",
    ];
    for _ in 0..rng.usize(1..4) {
        rules += &format!(
            "\nmove {}",
            moves[rng.usize(..moves.len())].replace('#', &rng.u8(2..5).to_string())
        );
    }
    let endings = [
        "",
        "",
        "",
        "misere",
        "mover wins if x == 3",
        "draw if x == 2",
        "first wins if x < 2",
        "misere; next loses if x + y == 4",
    ];
    rules + "\n" + endings[rng.usize(..endings.len())]
}

#[test]
fn what_is_proved_of_random_games_is_what_search_finds() {
    let mut proved = 0;
    for seed in caniwin_core::runtime::system::seeds(60) {
        let rng = &mut Rng::with_seed(seed);
        let rules = random_rules(rng);
        let is_impartial = !rules.contains("turn") && rules.ends_with('\n');
        let quantity = Quantity::grundy_if(is_impartial && rng.bool());
        let (space, Ok(mut automatic)) = automatic(&rules, quantity) else { continue };
        let mut planner = Planner::new(low_thresholds());
        let numeration = Numeration::ALL[[0, 0, 1, 2][seed as usize % 4]];
        let Ok(solved) = settled(automatic.solve_by_tables(&mut planner, &[numeration])).unwrap()
        else {
            continue;
        };
        proved += 1;
        let mut reference = Planner::default().with_engine(Engine::Reference);
        for _ in 0..40 {
            let Some(start) =
                space.start(&[rng.i64(0..150), rng.i64(-1..4)], planner.budget()).unwrap()
            else {
                continue;
            };
            let proven = solved.value(&start.instance, &start.state, planner.budget()).unwrap();
            let found = proven.code_in(solved.measure()).unwrap();
            let position = Position::of(vec![start]);
            let wanted = reference.evaluate(&position, quantity == Quantity::Grundy).unwrap().value;
            assert_eq!(found, wanted, "at {position} in\n{rules}");
        }
    }
    assert!(
        proved > caniwin_core::runtime::system::seeds(60).end / 2,
        "only {proved} games were proved"
    );
}
