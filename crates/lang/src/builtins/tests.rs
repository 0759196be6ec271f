use fastrand::Rng;

use super::*;
use crate::graph::Direction;

/// Mostly small numbers, which can be indices and vertices.
fn argument(takes: Takes, is_small: bool, rng: &mut Rng) -> Value {
    let centres = [0, 0, 0, 0, 62, -64, 1 << 32, i64::MAX - 3, i64::MIN + 3];
    let (len, centre) = (rng.usize(..4), centres[rng.usize(..centres.len())]);
    let number = |rng: &mut Rng| if is_small { rng.i64(0..4) } else { centre + rng.i64(-3..=3) };
    let pairs = |rng: &mut Rng| -> Value {
        (0..len).map(|_| boards::pair([rng.i64(0..4), rng.i64(0..4)])).collect()
    };
    match takes {
        Takes::Int | Takes::Item => number(rng).into(),
        Takes::Conditions => (0..len).map(|_| rng.bool()).collect(),
        Takes::Collection
        | Takes::Ints
        | Takes::IntsOrConditions
        | Takes::Same
        | Takes::Vertices => (0..len).map(|_| number(rng)).collect(),
        Takes::Pairs | Takes::Cells => pairs(rng),
        Takes::Set => Value::set_of((0..len).map(|_| rng.i64(120..140))).unwrap(),
        Takes::Board => {
            let (width, slack) = (rng.i64(0..4), rng.i64(0..2));
            (0..len).map(|_| (0..width + rng.i64(0..=slack)).collect::<Value>()).collect()
        }
        Takes::Graph => {
            let direction = if rng.bool() { Direction::OneWay } else { Direction::BothWays };
            graphs::of_pairs(&pairs(rng), direction, (0..rng.i64(0..5)).collect()).unwrap().into()
        }
    }
}

#[test]
fn every_entry_keeps_to_its_bounds_and_failures() {
    let mut rng = Rng::with_seed(5);
    for &builtin in Builtin::ALL.iter().cycle().take(80_000) {
        let definition = builtin.definition();
        if matches!(definition.meaning, Meaning::Operator(_)) {
            continue;
        }
        let is_small = definition.gives == Gives::Graph || rng.bool();
        let given = rng.usize(definition.fewest_arguments()..=definition.takes.len());
        let mut draw = |takes: &Takes| argument(*takes, is_small, &mut rng);
        let arguments: Vec<Value> = definition.takes[..given].iter().map(&mut draw).collect();
        let widen = |(value, takes)| Extent::of(value).join(Extent::of(&draw(takes)));
        let extents: Vec<Extent> = arguments.iter().zip(definition.takes).map(widen).collect();
        let holds = match (builtin.apply(&arguments), definition.bounds) {
            (Ok(set), Some(bounds)) if set.is_set() => {
                bounds(&extents).covers(Extent::of(&set.members().collect()))
            }
            (Ok(result), Some(bounds)) => bounds(&extents).covers(Extent::of(&result)),
            (Ok(_), None) => true,
            (Err(_), _) => builtin.can_fail(&extents),
        };
        assert!(holds, "{builtin:?} of {arguments:?} in {extents:?}");
    }
}
