//! Every normal form must have the interpreter's moves and values, and hide none of its errors.

mod rules;

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;
use std::sync::Arc;

use fastrand::Rng;

use super::draft::Departure;
use super::{Domain, NormalStarts, Reach, Translation, Translator, Values, forms};
use caniwin_core::runtime::system::seeds;
use caniwin_core::runtime::work::MILLISECOND;
use caniwin_core::runtime::{Budget, Result, Thresholds};
use caniwin_core::values::{Measure, Outcome};
use caniwin_lang::{
    Expr, Extent, Instance, Interval, Machine, Origin, Program, Start, State, Type, Value, compile,
};
use rules::{Input, Sample};

/// Values are compared as far as this many moves show them.
const DEPTH: u32 = 4;
const STARTS: usize = 6;

/// Loops that are too long for a test end it.
fn budget() -> Budget {
    Budget::default().with_thresholds(Thresholds::Low).within(10 * MILLISECOND)
}

struct Move {
    origin: Origin,
    parts: Vec<State>,
    gain: i64,
    ends: Option<Outcome>,
}

fn moves(machine: &mut Machine, state: &State) -> Result<Vec<Move>> {
    let (program, mut all) = (machine.instance.program.clone(), Vec::new());
    if machine.ending(state)?.is_none() {
        machine.moves(state, &mut |played| {
            let (origin, parts) =
                (played.origin(&program.moves), played.successor.parts().to_vec());
            all.push(Move { origin, parts, gain: played.gain, ends: played.ends });
            Ok(ControlFlow::Continue(()))
        })?;
    }
    Ok(all)
}

/// The score or the outcome, where play that is cut short counts as 0. It tries every move.
fn value(instance: &Arc<Instance>, state: &State) -> Result<i128> {
    type Memo = HashMap<(State, u32), i128>;
    fn search(machine: &mut Machine, state: &State, depth: u32, memo: &mut Memo) -> Result<i128> {
        if let Some(&known) = memo.get(&(state.clone(), depth)) {
            return Ok(known);
        }
        let (ending, moves) = (machine.ending(state)?, moves(machine, state)?);
        let mut best = match ending {
            Some(outcome) => Some(outcome as i128),
            None if moves.is_empty() => Some(machine.stuck(state)?.into()),
            None => (depth == 0).then_some(0),
        };
        for Move { parts, gain, ends, .. } in moves.iter().filter(|_| depth > 0) {
            let mut left = ends.map_or(0, |outcome| outcome as i128);
            for part in parts.iter().filter(|_| ends.is_none()) {
                left += search(machine, part, depth - 1, memo)?;
            }
            best = best.max(Some(i128::from(*gain) - left));
        }
        memo.insert((state.clone(), depth), best.expect("it has a move or a result"));
        Ok(memo[&(state.clone(), depth)])
    }
    search(&mut Machine::new(instance, &budget()), state, DEPTH, &mut Memo::new())
}

fn draw(rng: &mut Rng, input: Input) -> Value {
    match input {
        Input::Small => rng.i64(-1..6).into(),
        Input::Number if rng.u8(..12) == 0 => [i64::MAX, i64::MIN, 1 << 32][rng.usize(..3)].into(),
        Input::Number => rng.i64(-3..14).into(),
        Input::List => (0..rng.usize(..6)).map(|_| rng.i64(0..5).max(rng.i64(-1..3))).collect(),
    }
}

fn start(
    program: &Arc<Program>,
    given: &[Option<Value>],
    turn: bool,
) -> Result<Option<(Arc<Instance>, State)>> {
    Ok(match program.start(given, &budget())? {
        Start::Ready(instance, state) => {
            Some((instance, State { turn: u8::from(turn && program.uses_turn), ..state }))
        }
        Start::Refused(_) => None,
    })
}

/// Fails the test unless a written position is the same game as its translation.
fn compare(
    instance: &Arc<Instance>,
    state: &State,
    normal: &Translation,
    context: &str,
) -> Result<()> {
    assert_eq!(value(instance, state)?, value(&normal.instance, &normal.state)?, "{context}");
    let budget = budget();
    let is_same = normal.form.departure == Departure::None;
    let shown = |origin: &Origin, it: &Move| {
        format!("{origin:?} {} {:?}", it.gain, is_same.then_some(&it.parts))
    };
    let written = moves(&mut Machine::new(instance, &budget), state)?;
    let written: BTreeSet<String> = written.iter().map(|it| shown(&it.origin, it)).collect();
    let (mut tracer, mut traced) = (normal.tracer(instance, state, &budget), BTreeSet::new());
    for own in moves(&mut Machine::new(&normal.instance, &budget), &normal.state)? {
        traced.insert(shown(&tracer.written(own.origin.clone())?, &own));
    }
    let is_right =
        if normal.form.has_every_move() { traced == written } else { traced.is_subset(&written) };
    assert!(is_right, "{traced:?}\n{written:?}\n{context}");
    Ok(())
}

/// Follows random play under each form of some rules, and gives the findings of the forms that held.
fn try_forms(program: &Arc<Program>, given: &[Option<Value>], rng: &mut Rng) -> Vec<String> {
    let (forms, mut findings) = (forms(program), Vec::new());
    for first in 0..forms.len() {
        let Ok(Some((instance, mut state))) = start(program, given, rng.bool()) else { break };
        let mut translator = Translator::new(program, &forms[first..]);
        for _ in 0..3 {
            let Some(normal) = translator.translate(&instance, &state, Measure::Outcome, &budget())
            else {
                break;
            };
            let context = format!(
                "at {:?} {state:?} with {:?} in\n{}",
                instance.params, normal.form.findings, program.source
            );
            if let Err(error) = compare(&instance, &state, &normal, &context) {
                assert!(error.is_over_budget(), "{error}\n{context}");
                break;
            }
            findings.extend(normal.form.findings.clone());
            let moves = moves(&mut Machine::new(&instance, &budget()), &state).unwrap_or_default();
            let next =
                rng.choice(moves).filter(|it| it.ends.is_none()).and_then(|mut it| it.parts.pop());
            let Some(next) = next else { break };
            state = next;
        }
    }
    findings
}

/// Rules for a table or a proof must allow the same starts as the written ones, with the same values.
fn try_starts(program: &Arc<Program>, given: &[Option<Value>], reach: Reach, turn: bool) {
    let around = |value: &Value| match value.as_int() {
        _ if reach == Reach::Proof => Extent::inside(Interval::ALL, &Type::Int),
        Some(number) => Extent::scalar(Interval::new(number.saturating_sub(1), number)),
        None => Extent::of(value),
    };
    let is_in_reach = |value: &Value| {
        reach == Reach::Rows || value.as_int().is_some_and(|it| it.abs_diff(0) < 100)
    };
    let values = given
        .iter()
        .map(|it| it.as_ref().map_or(Values::Computed, |it| Values::Within(around(it))));
    let domain = Domain { values: values.collect(), reach };
    let normal = NormalStarts::of(program, &forms(program), &domain)
        .filter(|_| given.iter().flatten().all(is_in_reach));
    let Some(normal) = normal else { return };
    let start_value =
        |rules| start(rules, given, turn)?.map(|(game, state)| value(&game, &state)).transpose();
    let [written, own] = [program, &normal.program].map(start_value);
    let is_cut_short =
        |found: &Result<_>| found.as_ref().is_err_and(|error| error.is_over_budget());
    // A scan that fails in normal form is run again as written.
    let fails_at_start = start(&normal.program, given, turn).is_err();
    let is_same = written == own || fails_at_start || is_cut_short(&written) || is_cut_short(&own);
    assert!(
        is_same,
        "{written:?} and {own:?} for {given:?} with {:?} in\n{}",
        normal.form.findings, program.source
    );
}

/// Tries `count` random rules of one kind, among whose forms each of `expected` must be found.
fn try_all(count: u64, kind: fn(&mut Rng) -> Sample, expected: &[&str]) {
    let mut findings = BTreeSet::new();
    for seed in seeds(count) {
        let rng = &mut Rng::with_seed(seed);
        let Sample { source, inputs } = kind(rng);
        let program =
            Arc::new(compile("the game", &source).unwrap_or_else(|error| panic!("{error}")));
        for round in 0..STARTS {
            let mut given: Vec<_> = inputs.iter().map(|&input| Some(draw(rng, input))).collect();
            given.resize(program.declarations.len(), None);
            findings.extend(try_forms(&program, &given, rng));
            try_starts(
                &program,
                &given,
                if round % 2 == 0 { Reach::Rows } else { Reach::Proof },
                rng.bool(),
            );
        }
    }
    for wanted in expected {
        assert!(findings.iter().any(|finding| finding.contains(wanted)), "no form with: {wanted}");
    }
}

#[test]
fn heaps_in_any_spelling_keep_their_moves() {
    let of_moves = [
        "comprehension",
        "short loop",
        "equation",
        "`or`",
        "`in`",
        "square",
        "division",
        "step",
        "go with",
        "amount",
    ];
    let of_state = [
        "counts up",
        "below 0",
        "only at the start",
        "adds nothing",
        "misère",
        "past the end",
        "who is to move",
        "no difference",
    ];
    try_all(700, rules::heap, &[&of_moves[..], &of_state].concat());
}

#[test]
fn splits_in_any_spelling_keep_their_moves() {
    try_all(60, rules::splitting, &["choice of parts", "equation", "amount"]);
}

#[test]
fn pairs_in_any_spelling_keep_their_moves() {
    try_all(150, rules::pair, &["change places", "`or`", "step", "no longer matters"]);
}

#[test]
fn pools_in_any_spelling_keep_their_moves() {
    try_all(
        400,
        rules::pool,
        &[
            "bits",
            "flags",
            "only loses items",
            "only gains",
            "taken from a pool",
            "stands for an amount",
        ],
    );
}

#[test]
fn rows_in_any_spelling_keep_their_moves() {
    try_all(150, rules::row, &["two indices", "no longer matters", "amount"]);
}

#[test]
fn rules_that_would_grow_exponentially_are_given_up_on() {
    let nested =
        |depth, wrap: fn(String) -> String| (0..depth).fold("n".into(), |inner, _| wrap(inner));
    let lets: String =
        (0..30).map(|k| format!(" let a{} = isqrt(a{k}) + isqrt(a{k} + x)", k + 1)).collect();
    let minima: Vec<String> = (2..22).map(|k| format!("min(n // {k}, {k})")).collect();
    for (moves, guard) in [
        (format!("for x in 1..2 let a0 = n{lets}"), "a30".to_owned()),
        (format!("for x in 1..{}", minima.join(" + ")), "n".into()),
        ("for x in 1..2".into(), nested(40, |inner| format!("({inner} // x + 1)"))),
        ("for x in 1..2".into(), nested(40, |inner| format!("({inner} ** 2)"))),
        ("for x in 1..2".into(), nested(40, |inner| format!("sorted([{inner}, x])[0]"))),
        ("for x in 1..2".into(), nested(40, |inner| format!("({inner} & (m >> x))"))),
    ] {
        let source =
            format!("state n in 0..; state m = 0; move n -= x, m |= 1 << x {moves} if {guard} > 0");
        let sizes = forms(&Arc::new(compile("the game", &source).unwrap()))
            .into_iter()
            .map(|form| form.program.exprs().map(Expr::size).sum::<usize>());
        assert!(sizes.max() < Some(100_000), "{source}");
    }
}
