//! Boxes of parameters and positions that play never leaves, and in which no move can fail.

use std::sync::Arc;

use super::NormalForm;
use super::draft::Departure;
use crate::bounds::{Bounds, Overflows};
use crate::facts::{Facts, most_moves_at};
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::interval_arithmetic::binary;
use caniwin_lang::{Declaration, Expr, Extent, Instance, Interval, Program, State, Type};

/// No search has the memory to pass this length by moves that add a few items each.
const LONGEST_LIST: i64 = 1 << 20;
/// No search has the memory for a longer line of play.
const MOST_MOVES: i64 = 1 << 30;
const MOST_BOXES: usize = 256;
/// After this many positions that are in no safe box, no more boxes are looked for.
const MOST_REFUSALS: usize = 4;

/// The least number of bits that ranges are rounded out to, or `None` to leave them as they are.
struct Widening {
    of_numbers: Option<u32>,
    of_items: Option<u32>,
}

const WIDENINGS: [Widening; 4] = [
    Widening { of_numbers: Some(31), of_items: Some(31) },
    Widening { of_numbers: Some(0), of_items: Some(0) },
    // A number may be an index, or a count of bits.
    Widening { of_numbers: None, of_items: Some(31) },
    Widening { of_numbers: None, of_items: None },
];

impl Widening {
    fn of(&self, declared: &Declaration, extent: Extent) -> Extent {
        let bits = match declared.ty {
            Type::Int => self.of_numbers,
            Type::List(_) => self.of_items,
            _ => None,
        };
        let wider = bits
            .zip(declared.constant_range())
            .map(|(bits, allowed)| rounded(extent.items, bits).meet(allowed));
        Extent { items: wider.unwrap_or(Interval::EMPTY).join(extent.items), ..extent }
    }
}

/// Of each parameter and of each field.
#[derive(Clone, PartialEq)]
pub(super) struct Extents {
    pub params: Vec<Extent>,
    pub fields: Vec<Extent>,
}

/// The safe boxes that have been found for some rules.
pub(super) struct Region {
    rules: Spelling,
    /// The one used last is last.
    boxes: Vec<Extents>,
    latest: LatestParams,
    refusals: usize,
}

/// The game last asked about, with the extents of its parameters, which may be long lists.
#[derive(Default)]
struct LatestParams(Option<(Arc<Instance>, Vec<Extent>)>);

impl LatestParams {
    fn of(&mut self, instance: &Arc<Instance>) -> &[Extent] {
        self.0.take_if(|(latest, _)| !Arc::ptr_eq(latest, instance));
        &self
            .0
            .get_or_insert_with(|| {
                (instance.clone(), instance.params.iter().map(Extent::of).collect())
            })
            .1
    }
}

impl Region {
    pub fn new(rules: Spelling) -> Self {
        Self { rules, boxes: Vec::new(), latest: LatestParams::default(), refusals: 0 }
    }

    pub fn forget_refusals(&mut self) {
        self.refusals = 0;
    }

    /// The most rounds that the loops of the moves at `state` go through.
    pub fn most_moves(&mut self, instance: &Arc<Instance>, state: &State) -> u128 {
        most_moves_at(Bounds::over(self.latest.of(instance).to_vec()), instance, state)
    }

    pub fn admits(&mut self, instance: &Arc<Instance>, state: &State) -> bool {
        if self.boxes.is_empty() && self.refusals >= MOST_REFUSALS {
            return false;
        }
        let params = self.latest.of(instance);
        let fields: smallvec::SmallVec<[Extent; 4]> = state.fields.iter().map(Extent::of).collect();
        let covers =
            |outer: &[Extent], inner: &[Extent]| outer.iter().zip(inner).all(|(a, b)| a.covers(*b));
        if let Some(at) = self
            .boxes
            .iter()
            .rposition(|it| covers(&it.params, params) && covers(&it.fields, &fields))
        {
            self.boxes[at..].rotate_left(1);
            return true;
        }
        let exact = Extents { params: params.to_vec(), fields: fields.into_vec() };
        let found = (self.refusals < MOST_REFUSALS).then(|| self.box_around(&exact)).flatten();
        self.refusals += usize::from(found.is_none());
        self.boxes.drain(..self.boxes.len().saturating_sub(MOST_BOXES));
        found.map(|found| self.boxes.push(found)).is_some()
    }

    /// The widest of a few boxes that is safe, so that the next positions are likely to be in it too.
    fn box_around(&self, exact: &Extents) -> Option<Extents> {
        let widened = |widening: &Widening| {
            let program = &self.rules.program;
            let params =
                program.params().zip(&exact.params).map(|(it, extent)| widening.of(it, *extent));
            let fields =
                program.fields().zip(&exact.fields).map(|(it, extent)| widening.of(it, *extent));
            Extents { params: params.collect(), fields: fields.collect() }
        };
        let mut tries: Vec<Extents> = WIDENINGS.iter().map(widened).collect();
        tries.dedup();
        tries.into_iter().find_map(|starts| {
            let fields = self.rules.safe_box(&starts, Overflows::All)?;
            Some(Extents { fields, ..starts })
        })
    }
}

/// Out to powers of two of at least `bits` bits, on each side of zero that `range` reaches.
fn rounded(range: Interval, bits: u32) -> Interval {
    let ones = |value: i64| i64::MAX >> (63 - bits.max(64 - value.leading_zeros()));
    match range {
        _ if range.is_empty() => range,
        Interval { low: low @ 0.., high } => Interval::new(low.min(1), ones(high)),
        Interval { low, high } => Interval::new(!ones(!low), ones(high.max(0))),
    }
}

/// All that a declaration allows for some parameters in these extents.
pub(super) fn widest_range(declared: &Declaration, params: &[Extent]) -> Interval {
    let values = |end: &Expr| Bounds::over(params.to_vec()).eval(end).items;
    let [low, high] =
        [&declared.low, &declared.high].map(|end| end.as_ref().map_or(Interval::ALL, values));
    Interval::new(low.low, high.high)
}

/// Rules, and perhaps a normal form with just the same moves.
#[derive(Clone)]
pub(super) struct Spelling {
    pub program: Arc<Program>,
    /// Intervals often show more of where its moves lead than of where the written ones do.
    normal: Option<Arc<Program>>,
}

impl Spelling {
    pub fn alone(program: &Arc<Program>) -> Self {
        Self { program: program.clone(), normal: None }
    }

    pub fn written(program: &Arc<Program>, forms: &[Arc<NormalForm>]) -> Self {
        let normal = forms
            .iter()
            .find(|form| form.departure == Departure::None)
            .map(|form| form.program.clone());
        Self { program: program.clone(), normal }
    }

    /// The fields of a box around `starts` from which play can't fail. An overflow that comes only after
    /// `MOST_ROUNDS` rounds of a loop, or `MOST_MOVES` moves, never counts.
    pub fn safe_box(&self, starts: &Extents, overflows: Overflows) -> Option<Vec<Extent>> {
        let bounds = |overflows| Bounds::over(starts.params.clone()).counting(overflows);
        let any_game = |program: &Arc<Program>| {
            let ranges =
                program.fields().map(|field| widest_range(field, &starts.params)).collect();
            Arc::new(Instance { program: program.clone(), params: Vec::new(), ranges })
        };
        let game = any_game(&self.program);
        let facts =
            |overflows, fields: &[Extent]| Facts::inside(bounds(overflows), &game, fields.to_vec());
        let safe_part = |closed: Facts| {
            if facts(overflows, &closed.fields).infallible {
                return Some(closed.fields);
            }
            facts(Overflows::None, &closed.fields).infallible.then_some(())?;
            let early = facts(Overflows::InFirstRounds, &closed.fields);
            let after = |moves| in_first_moves(moves, &early, &starts.fields);
            facts(Overflows::InFirstRounds, &after(2 * MOST_MOVES))
                .infallible
                .then(|| after(MOST_MOVES))
        };
        let closure = |program| {
            let (game, mut fields) = (any_game(program), starts.fields.clone());
            loop {
                let facts = Facts::within(bounds(overflows), &game, &fields);
                match with_room_for_lengths(&facts, &fields) {
                    Some(longer) => fields = longer,
                    None => return facts,
                }
            }
        };
        let by_normal = self.normal.iter().map(closure).filter(|facts| facts.infallible);
        by_normal.chain([&self.program].into_iter().map(closure)).find_map(safe_part)
    }
}

/// The part of the box of `facts` that some `moves` from `starts` can reach.
fn in_first_moves(moves: i64, facts: &Facts, starts: &[Extent]) -> Vec<Extent> {
    let mut fields = facts.fields.clone();
    for field in facts.instance.program.fields().filter(|it| it.ty == Type::Int).map(|it| it.index)
    {
        let change =
            facts.changes.iter().map(|rule| rule[field]).fold(Interval::point(0), Interval::join);
        let (most, is_unbounded) = binary(Arith::Mul, change, Interval::point(moves));
        if !is_unbounded {
            fields[field].items =
                fields[field].items.meet(binary(Arith::Add, starts[field].items, most).0);
        }
    }
    fields
}

/// `starts` with lengths that hold those that moves leave, unless they do already.
fn with_room_for_lengths(facts: &Facts, starts: &[Extent]) -> Option<Vec<Extent>> {
    let roomy = |own: Interval, reached: Interval| match reached {
        _ if own.covers(reached) => own,
        _ if own.is_empty() => Interval::new(0, LONGEST_LIST),
        Interval { low, high } => Interval::new(
            if low < own.low { 0 } else { own.low },
            if high > own.high { own.high.max(LONGEST_LIST) } else { own.high },
        ),
    };
    let mut longer = starts.to_vec();
    for field in facts.instance.program.fields().filter(|field| field.ty.is_sequence()) {
        let (own, reached) = (&mut longer[field.index], facts.reached[field.index]);
        (own.len, own.inner) = (roomy(own.len, reached.len), roomy(own.inner, reached.inner));
    }
    (longer != starts).then_some(longer)
}
