//! Random formulas over two integers and a list, and inputs at the edges of 64 bits.

use std::sync::Arc;

use fastrand::Rng;

use crate::formula::features::{Feature, FeatureTerm, Fold, Folding, Order, View, feature, item};
use crate::formula::term::{Head, Surd, Term};
use crate::formula::{Formula, Input};
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Builtin, Structure, compile};
use caniwin_solve::space::{Quantity, Space};

/// The list's place among the inputs.
const LIST: usize = 2;

/// Keywords, macros, builtins, and what emitted code itself uses.
const NAMES: &str = "x y a i i2 v2 N _ __x _Y é x_ int int_ BUFSIZ EOF errno unix i386 True None \
    Some Self self fn match lambda print len range min sum Wide add narrow ensure item_at result \
    inner total_a falling_a std i128 f0 main";

pub(super) struct Sample {
    pub expression: FeatureTerm,
    returns: Quantity,
    /// Of the inputs, in emitted code.
    names: Vec<&'static str>,
}

impl Sample {
    pub fn formula(&self) -> Formula {
        let rules = compile("the game", "state m; state n; state a: list; move m -= 1").unwrap();
        let space =
            Space::new(&caniwin_solve::Inputs::left_out(rules.into()), self.returns).unwrap();
        let mut formula = self.expression.read(&space, self.returns).unwrap();
        // Some of the names would hide a function from the text, so they come in after it is read.
        let declarations = &mut Arc::make_mut(&mut formula.claim.program).declarations;
        for (place, &name) in self.names.iter().enumerate() {
            declarations[place].name = name.into();
            formula.inputs[place].name = name.into();
        }
        formula
    }
}

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

fn operations() -> Vec<Head> {
    use Arith::{Add, And, Div, Gcd, Max, Min, Mod, Mul, Sub, Xor};
    let plain = [Add, Sub, Mul, Div, Mod, Min, Max, Xor, And, Gcd].map(Head::Arith);
    [&plain[..], &[Head::Distance]].concat()
}

fn functions() -> Vec<Head> {
    vec![
        Head::Unary(Builtin::V2),
        Head::Unary(Builtin::Isqrt),
        Head::Unary(Builtin::Popcount),
        Head::Golden,
        Head::LowestBit,
        Head::SquareBelow,
        Head::Surd(Surd { plus: 0, radicand: 2, over: 2 }),
        Head::Surd(Surd { plus: -1, radicand: 13, over: 6 }),
        Head::Lookup(vec![0, 5, 1, i64::MAX, 2]),
    ]
}

fn properties() -> Vec<Head> {
    vec![
        Head::Unary(Builtin::IsSquare),
        Head::Unary(Builtin::IsPow2),
        Head::Unary(Builtin::IsFib),
        Head::HasDigit { digit: 2, base: 3 },
        Head::In(vec![-1, 0, 3]),
        Head::NotIn(vec![1, i64::MAX]),
    ]
}

fn number(rng: &mut Rng, variables: &[Term], depth: u32) -> Term {
    if depth == 0 {
        return pick(rng, variables);
    }
    let inner = number(rng, variables, depth - 1);
    let other_depth = rng.u32(..depth);
    let other = number(rng, variables, other_depth);
    match rng.u8(..8) {
        0..2 => pick(rng, &functions()).of([inner]),
        2..4 => pick(rng, &operations()).of([inner, Term::number(pick(rng, &[-3, -1, 1, 2, 7]))]),
        4..7 => pick(rng, &operations()).of([inner, other]),
        _ => Head::If.of([condition(rng, variables, depth - 1), inner, other]),
    }
}

fn condition(rng: &mut Rng, variables: &[Term], depth: u32) -> Term {
    let subject = number(rng, variables, depth);
    let own = if rng.u8(..3) == 0 {
        pick(rng, &properties()).of([subject])
    } else {
        let relation = pick(rng, &[Compare::Eq, Compare::Ne, Compare::Lt, Compare::Ge]);
        Head::Compare(relation).of([subject, pick(rng, variables)])
    };
    match rng.u8(..4) {
        0 if depth > 0 => {
            pick(rng, &[Head::And, Head::Or]).of([own, condition(rng, variables, depth - 1)])
        }
        1 => own.negated(),
        _ => own,
    }
}

/// `outer` are the variables that its term may use beside the items.
fn fold(rng: &mut Rng, outer: &[Term]) -> Fold {
    let width = pick(rng, &[1, 1, 2, 3]);
    let variables = [&[item(0), item(0), item(width - 1)], outer].concat();
    let depth = rng.u32(..2);
    let (kind, term) = if rng.bool() {
        let op = pick(rng, &[Arith::Add, Arith::Xor, Arith::Gcd, Arith::Min, Arith::Max]);
        (Folding::By(op), number(rng, &variables, depth))
    } else {
        // The search looks for the first place of a test of one item only.
        let is_place = width == 1 && rng.bool();
        let first = Folding::FirstPlace { short_by: rng.i64(0..2) };
        (if is_place { first } else { Folding::Count }, condition(rng, &variables, depth))
    };
    let order = pick(rng, &[Order::Given, Order::Reversed, Order::Falling, Order::Multiplicities]);
    // The search takes every other item only one at a time, and never for a place.
    let may_alternate = width == 1 && !matches!(kind, Folding::FirstPlace { .. });
    let alternate = pick(rng, &[None, Some(0), Some(1)]).filter(|_| may_alternate);
    // It takes the least and the greatest only of the items themselves.
    let is_extreme = matches!(kind, Folding::By(Arith::Min | Arith::Max));
    let (width, term) = if is_extreme { (1, item(0)) } else { (width, term) };
    Fold { kind, input: LIST, view: View { order, alternate }, width, term }
}

fn sample(rng: &mut Rng, features: Vec<Feature>, term: Term, returns: Quantity) -> Sample {
    let names = rng.choose_multiple(NAMES.split_whitespace(), 3);
    let inputs = [("m", Structure::Int), ("n", Structure::Int), ("a", Structure::List)];
    let input = |(name, structure): (&str, _)| Input { name: name.into(), structure };
    let inputs = inputs.map(input).into();
    Sample { expression: FeatureTerm { inputs, features, term, taken: Vec::new() }, returns, names }
}

fn integers() -> Vec<Feature> {
    vec![Feature::Integer(0), Feature::Integer(1)]
}

fn over(rng: &mut Rng, features: Vec<Feature>, variables: &[Term]) -> Sample {
    let depth = rng.u32(1..4);
    let (term, returns) = match rng.bool() {
        true => (number(rng, variables, depth), Quantity::Grundy),
        false => (condition(rng, variables, depth - 1), Quantity::Wins),
    };
    sample(rng, features, term, returns)
}

pub(super) fn of_integers(rng: &mut Rng) -> Sample {
    over(rng, integers(), &[feature(0), feature(1)])
}

pub(super) fn of_a_list(rng: &mut Rng) -> Sample {
    let mut features = integers();
    let extreme = Folding::By(pick(rng, &[Arith::Min, Arith::Max]));
    features.push(Feature::Fold(Fold::of(extreme, LIST, item(0))));
    let outer = [feature(0), feature(2)];
    if rng.u8(..5) == 0 {
        let kind = pick(rng, &[Folding::Any, Folding::All]);
        let test = condition(rng, &[item(0), feature(0), feature(2)], 1);
        features.push(Feature::Fold(Fold::of(kind, LIST, test)));
        return sample(rng, features, feature(3), Quantity::Wins);
    }
    features.push(Feature::Fold(fold(rng, &outer)));
    let mex = Feature::Mex { input: LIST, from: rng.i64(0..2) };
    features.push(pick(rng, &[Feature::First(LIST), Feature::Last(LIST), Feature::Len(LIST), mex]));
    over(rng, features, &[1, 2, 3, 3, 3, 4].map(feature))
}

fn of_one_head(rng: &mut Rng, head: Head, args: Vec<Term>, returns: Quantity) -> Sample {
    sample(rng, integers(), head.of(args), returns)
}

/// Every operation alone, and every function of an input and of a sum that may pass 64 bits.
pub(super) fn of_each_head(rng: &mut Rng) -> Vec<Sample> {
    let both = vec![feature(0), feature(1)];
    let mut all = Vec::new();
    for head in operations() {
        all.push(of_one_head(rng, head, both.clone(), Quantity::Grundy));
    }
    for arg in [feature(0), Head::Arith(Arith::Add).of(both)] {
        for head in functions() {
            let result = head.of([arg.clone()]);
            // A result that is too large to return still has its digits.
            let rest = vec![result.clone(), Term::number(1_000_000_007)];
            all.push(of_one_head(rng, Head::Arith(Arith::Mod), rest, Quantity::Grundy));
            all.push(sample(rng, integers(), result, Quantity::Grundy));
        }
        for head in properties().into_iter().chain([Head::Unary(Builtin::IsPrime)]) {
            all.push(of_one_head(rng, head, vec![arg.clone()], Quantity::Wins));
        }
    }
    all
}

/// These take long on a large number, so they get inputs of their own.
pub(super) fn of_factors(rng: &mut Rng) -> Vec<Sample> {
    let sum = vec![Head::Arith(Arith::Add).of([feature(0), feature(1)])];
    vec![
        of_one_head(rng, Head::FactorCount, sum.clone(), Quantity::Grundy),
        of_one_head(rng, Head::DivisorCount, sum.clone(), Quantity::Grundy),
        of_one_head(rng, Head::Unary(Builtin::IsPrime), sum, Quantity::Wins),
    ]
}

fn integer(rng: &mut Rng) -> i64 {
    const LARGEST_FIBONACCI: i64 = 7_540_113_804_746_346_429;
    const LARGEST_SQUARE: i64 = 3_037_000_499 * 3_037_000_499;
    let centres = [0, 0, 0, 0, i64::MAX, i64::MIN, 1 << 62, LARGEST_FIBONACCI, LARGEST_SQUARE];
    match rng.u8(..5) {
        0 => rng.i64(..) >> rng.u32(..64),
        1 => rng.i64(-9..30),
        _ => pick(rng, &centres).saturating_add(rng.i64(-2..=2)),
    }
}

/// The two integers, each as a list of one, and the list.
pub(super) type Inputs = [Vec<i64>; 3];

pub(super) fn inputs(rng: &mut Rng) -> Vec<Inputs> {
    let corners = [0, 1, -1, i64::MAX, i64::MIN];
    let mut pairs: Vec<[i64; 2]> = corners.iter().flat_map(|&x| corners.map(|y| [x, y])).collect();
    pairs.extend((0..200).map(|_| [integer(rng), integer(rng)]));
    let with_list = |[x, y]: [i64; 2]| {
        let list = (0..rng.usize(..6)).map(|_| integer(rng)).collect();
        [vec![x], vec![y], list]
    };
    pairs.into_iter().map(with_list).collect()
}

pub(super) fn inputs_to_factor() -> Vec<Inputs> {
    let large = [
        [i64::MAX, 0],
        [i64::MAX, -24],                    // A prime
        [i64::MAX, i64::MAX - 57],          // A prime of 64 bits
        [3_037_000_493 * 3_037_000_493, 0], // The square of a prime
        [3_037_000_493 * 3_037_000_453, 0], // Two primes
        [2_097_143 * 2_097_143 * 2_097_143, 0],
        [3_825_123_056_546_413_051, 0], // Passes for a prime with the first nine bases
    ];
    let small = (-2..3000).map(|n| [n, 0]);
    small.chain(large).map(|[x, y]| [vec![x], vec![y], Vec::new()]).collect()
}
