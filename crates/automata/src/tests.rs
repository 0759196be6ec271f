//! Every operation against brute force.

use fastrand::Rng;

use super::*;
use caniwin_core::runtime::{Budget, Stop};
use caniwin_lang::arithmetic::Compare;

const RELATIONS: [Compare; 6] =
    [Compare::Eq, Compare::Ne, Compare::Lt, Compare::Le, Compare::Gt, Compare::Ge];
/// Hidden variables are held below this, so that brute force can try them all.
const HIDDEN: u128 = 12;

fn logic(numeration: Numeration) -> Logic {
    Logic::new(numeration, &Budget::default())
}

#[derive(Debug)]
enum Formula {
    Compare(Linear, Compare),
    Not(Box<Self>),
    And(Box<[Self; 2]>),
    Or(Box<[Self; 2]>),
    Differ(Box<[Self; 2]>),
    Exists(Var, Box<Self>),
    /// With these in place of the two variables, where both are natural.
    Apply([Linear; 2], Box<Self>),
}

fn form(rng: &mut Rng, largest: i128) -> Linear {
    let constant = if rng.u8(..8) == 0 { rng.i128(-150..150) } else { rng.i128(-6..7) };
    (0..2).fold(constant.into(), |sum: Linear, it| {
        sum.plus(rng.i128(-largest..=largest), &Var(it).into())
    })
}

fn formula(rng: &mut Rng, depth: u8) -> Formula {
    let mut inner = || formula(rng, depth - 1);
    let pair = (depth > 0).then(|| Box::new([inner(), inner()]));
    let Some(pair) = pair else { return Formula::Compare(form(rng, 3), RELATIONS[rng.usize(..6)]) };
    let only = |pair: Box<[Formula; 2]>| Box::new(pair.into_iter().next().unwrap());
    match rng.u8(..6) {
        0 => Formula::Not(only(pair)),
        1 => Formula::And(pair),
        2 => Formula::Or(pair),
        3 => Formula::Differ(pair),
        4 => Formula::Exists(Var(rng.usize(..2)), only(pair)),
        _ => Formula::Apply([Var(1).into(), form(rng, 1)], only(pair)),
    }
}

impl Formula {
    fn holds(&self, values: [u128; 2]) -> bool {
        let each = |pair: &[Self; 2]| pair.each_ref().map(|it| it.holds(values));
        match self {
            Self::Compare(form, relation) => relation.apply(form.at(&values) as i64, 0),
            Self::Not(inner) => !inner.holds(values),
            Self::And(pair) => each(pair) == [true; 2],
            Self::Or(pair) => each(pair) != [false; 2],
            Self::Differ(pair) => each(pair)[0] != each(pair)[1],
            Self::Exists(var, inner) => (0..HIDDEN).any(|hidden| {
                inner.holds(std::array::from_fn(|it| if it == var.0 { hidden } else { values[it] }))
            }),
            Self::Apply(forms, inner) => {
                let arguments = forms.each_ref().map(|form| form.at(&values));
                arguments.iter().all(|&it| it >= 0) && inner.holds(arguments.map(|it| it as u128))
            }
        }
    }

    fn automaton(&self, logic: &mut Logic) -> Built {
        let mut each =
            |pair: &[Self; 2]| Built::Ok([pair[0].automaton(logic)?, pair[1].automaton(logic)?]);
        match self {
            Self::Compare(form, relation) => logic.compare(form, *relation),
            Self::Not(inner) => inner.automaton(logic).and_then(|inner| logic.not(&inner)),
            Self::And(pair) => each(pair).and_then(|[a, b]| logic.and(&a, &b)),
            Self::Or(pair) => each(pair).and_then(|[a, b]| logic.or(&a, &b)),
            Self::Differ(pair) => each(pair).and_then(|[a, b]| logic.differ(&a, &b)),
            Self::Exists(var, inner) => {
                let small =
                    logic.compare(&Linear::from(*var).offset(-(HIDDEN as i128)), Compare::Lt)?;
                let inner = inner.automaton(logic)?;
                logic.exists(*var, &logic.and(&inner, &small)?)
            }
            Self::Apply(forms, inner) => {
                let inner = inner.automaton(logic)?;
                logic.apply(&logic.widened(&inner, &[Var(0), Var(1)])?, forms)
            }
        }
    }
}

#[test]
fn random_formulas_have_the_members_and_totals_of_brute_force() {
    let mut built = 0;
    for seed in caniwin_core::runtime::system::seeds(150) {
        let (rng, mut logic) =
            (&mut Rng::with_seed(seed), logic(Numeration::ALL[seed as usize % 5]));
        let formula = formula(rng, 2);
        let Ok(set) = formula.automaton(&mut logic) else { continue };
        built += 1;
        for bits in [4, 8, 40].repeat(10) {
            let values = [(); 2].map(|()| rng.u64(..1 << bits));
            assert_eq!(set.accepts(&values), formula.holds(values.map(u128::from)), "{formula:?}");
        }
        let sides = [(); 2].map(|()| Side { low: rng.u128(..9), high: rng.u128(7..30) });
        let range = |side: Side| side.low..=side.high;
        let points = range(sides[0]).flat_map(|x| range(sides[1]).map(move |y| vec![x, y]));
        let wanted: Vec<_> = points.filter(|point| formula.holds([point[0], point[1]])).collect();
        let mut members = logic.members(&set, &sides, usize::MAX).unwrap();
        members.sort();
        assert_eq!(members, wanted, "{formula:?}");
        let form = form(rng, 5);
        let sum: i128 = wanted.iter().map(|point| form.at(point)).sum();
        let total = Total { count: wanted.len().into(), sum: sum.into() };
        assert_eq!(logic.total(&set, &sides, &form).unwrap(), total, "{formula:?}");
    }
    assert!(built > 140, "only {built} formulas kept to the caps");
}

#[test]
fn a_hidden_number_may_be_longer_than_the_others() {
    for numeration in Numeration::ALL {
        let mut logic = logic(numeration);
        let multiple =
            logic.compare(&Linear::from(Var(0)).times(9).minus(&Var(1).into()), Compare::Eq);
        let has_multiple = logic.exists(Var(1), &multiple.unwrap()).unwrap();
        assert!(logic.not(&has_multiple).unwrap().is_empty(), "{numeration}");
    }
}

#[test]
fn every_invalid_digit_string_is_rejected_even_by_a_negation() {
    for k in 1..=3 {
        let mut logic = logic(Numeration::Ostrowski(k));
        let nothing = logic.compare(&Var(0).into(), Compare::Lt).unwrap();
        let everything = logic.widened(&logic.not(&nothing).unwrap(), &[Var(0)]).unwrap();
        let never = logic.compare(&Linear::from(Var(0)).offset(-3), Compare::Eq).unwrap();
        let radix = usize::from(k) + 1;
        for set in [everything, logic.or(&logic.not(&never).unwrap(), &never).unwrap()] {
            for word in 0..radix.pow(6) {
                let digits: Vec<usize> =
                    (0..6).map(|place| word / radix.pow(place) % radix).collect();
                let is_valid = digits.windows(2).all(|pair| pair[0] < radix - 1 || pair[1] == 0);
                let state = digits.iter().fold(0, |state, &digit| set.row(state)[digit]);
                assert_eq!(set.is_accepting(state), is_valid, "{digits:?}");
            }
        }
    }
}

#[test]
fn relations_on_bits_are_those_of_the_machine() {
    let logic = logic(Numeration::BINARY);
    let made = |relation: Built<Option<Automaton>>| relation.unwrap().unwrap();
    let [and, or, xor] =
        [Bitwise::And, Bitwise::Or, Bitwise::Xor].map(|it| made(logic.bitwise(it)));
    let odd_ones = made(logic.count_is(Counter::Ones, Classes::Modulo(2), 1));
    let eights = made(logic.count_is(Counter::TrailingZeros, Classes::UpTo(3), 3));
    let (lowest, power) = (made(logic.lowest_bit()), made(logic.is_weight(Numeration::BINARY)));
    for [x, y, z] in (0..1u64 << 15).map(|bits| [bits & 31, bits >> 5 & 31, bits >> 10]) {
        let found =
            [&and, &or, &xor, &odd_ones, &eights, &lowest, &power].map(|it| it.accepts(&[x, y, z]));
        let is_lowest = x > 0 && y == 1 << x.trailing_zeros();
        let (has_odd_ones, is_eights) = (x.count_ones() % 2 == 1, x > 0 && x % 8 == 0);
        let wanted = [
            x & y == z,
            x | y == z,
            x ^ y == z,
            has_odd_ones,
            is_eights,
            is_lowest,
            x.is_power_of_two(),
        ];
        assert_eq!(found, wanted, "{x} {y} {z}");
    }
}

#[test]
fn multiples_of_roots_are_rounded_down() {
    for (k, radicand) in [(1, 5), (1, 20), (2, 2), (2, 8), (3, 13)] {
        let mut logic = logic(Numeration::Ostrowski(k));
        assert!(logic.times_root(3).unwrap().is_none());
        let relation = logic.times_root(radicand).unwrap().unwrap();
        let mut rng = Rng::with_seed(1);
        for n in (0..300).chain((0..100).map(|_| rng.u128(..1 << 58))) {
            let members = logic.members(&relation, &[Side::point(n)], 2).unwrap();
            assert_eq!(members, [[n, (radicand as u128 * n * n).isqrt()]], "{radicand}");
        }
    }
}

#[test]
fn an_automaton_that_passes_the_cap_is_given_up() {
    let step = |&count: &u64, _, bit: &[u8]| Some(2 * count + u64::from(bit[0]));
    let endless = logic(Numeration::BINARY).build(vec![Var(0)], 0, step, |_| true);
    assert!(matches!(endless, Err(Stop::Unfit)));
}
