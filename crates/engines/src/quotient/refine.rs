//! Mends a candidate at its least failure: counts the copies of some parts, values the least sum of each
//! new element by the rules, and merges the elements that no context tells apart.

use foldhash::HashMap;

use super::Candidate;
use super::least::{LeastSums, Part, Sum};
use super::monoid::{Element, Monoid};
use caniwin_core::runtime::{Budget, Error, Result, Work};

const BYTES_PER_STATE: u64 = 8;
const BYTES_PER_ELEMENT: u64 = 64;
const WORK_PER_STEP: Work = 6;
const WORK_PER_LOOKUP: Work = 12;

/// An element of the candidate, with the counts as one number.
#[derive(Clone, Copy)]
struct Counted {
    element: Element,
    counts: u32,
}

const NOTHING: Counted = Counted { element: Element::IDENTITY, counts: 0 };

/// Adds up the weights of parts. It tells apart the totals below `start`, and others only by their remainder.
struct Counter {
    weights: Vec<usize>,
    start: usize,
    period: usize,
}

impl Counter {
    /// Nearly all powers in known quotients repeat after 2. Longer rounds are allowed for where that keeps failing.
    fn beyond(sum: &Sum, weights: Vec<usize>) -> Self {
        let total = total(&weights, sum);
        Self { weights, start: total + 1, period: if total < 24 { 2 } else { 12 } }
    }

    fn counts(&self) -> usize {
        self.start + self.period
    }

    fn count_of(&self, total: usize) -> usize {
        if total < self.start { total } else { self.start + (total - self.start) % self.period }
    }
}

fn total(weights: &[usize], sum: &Sum) -> usize {
    sum.iter().map(|&part| weights[part]).sum()
}

/// The candidate with counters.
struct Expansion<'a> {
    candidate: &'a Candidate,
    /// For each part that is counted, what one more makes of the counts.
    steps: Vec<Option<Vec<u32>>>,
    states: usize,
}

impl<'a> Expansion<'a> {
    fn new(candidate: &'a Candidate, counters: &[Counter]) -> Self {
        let all_counts: usize = counters.iter().map(Counter::counts).product();
        let step = |part: Part, counts: usize| {
            let (mut after, mut unit) = (0, 1);
            for counter in counters {
                after += unit
                    * counter.count_of(counts / unit % counter.counts() + counter.weights[part]);
                unit *= counter.counts();
            }
            after as u32
        };
        let steps_of = |part: Part| {
            let is_counted = counters.iter().any(|counter| counter.weights[part] > 0);
            is_counted.then(|| (0..all_counts).map(|counts| step(part, counts)).collect())
        };
        let steps = (0..candidate.images.len()).map(steps_of).collect();
        Self { candidate, steps, states: all_counts * candidate.monoid.order() }
    }

    #[inline]
    fn number(&self, state: Counted) -> usize {
        state.counts as usize * self.candidate.monoid.order() + state.element.index()
    }

    #[inline]
    fn with(&self, Counted { element, counts }: Counted, part: Part) -> Counted {
        Counted {
            element: self.candidate.monoid.times(self.candidate.images[part], element),
            counts: self.steps[part].as_ref().map_or(counts, |step| step[counts as usize]),
        }
    }

    #[inline]
    fn with_all(&self, state: Counted, parts: &[Part]) -> Counted {
        parts.iter().fold(state, |state, &part| self.with(state, part))
    }
}

/// The states that some sum has, in the order of their least sums.
struct Reached<'a> {
    expansion: Expansion<'a>,
    least: LeastSums<Counted>,
    /// By the number of a state.
    places: Vec<u32>,
}

impl<'a> Reached<'a> {
    fn new(expansion: Expansion<'a>) -> Self {
        let (number, with) = (|it| expansion.number(it), |it, part| expansion.with(it, part));
        let least =
            LeastSums::of_all(NOTHING, expansion.steps.len(), expansion.states, number, with);
        let mut places = vec![0; expansion.states];
        for (place, node) in least.nodes.iter().enumerate() {
            places[number(node.value)] = place as u32;
        }
        Self { expansion, least, places }
    }

    #[inline]
    fn place(&self, state: Counted) -> usize {
        self.places[self.expansion.number(state)] as usize
    }

    /// Those before `first` are as in the candidate. Each other is as its least sum, whose options are earlier.
    fn losses(&self, first: usize, options: &[Vec<Sum>], budget: &Budget) -> Result<Vec<bool>> {
        let (expansion, nodes) = (&self.expansion, &self.least.nodes);
        let monoid = &expansion.candidate.monoid;
        let mut losses =
            Vec::from_iter(nodes[..first].iter().map(|it| monoid.is_loss(it.value.element)));
        for place in first..nodes.len() {
            let sum = self.least.sum(place);
            let has_winning_move = |moved: usize| {
                let rest = expansion
                    .with_all(expansion.with_all(NOTHING, &sum[..moved]), &sum[moved + 1..]);
                options[sum[moved]]
                    .iter()
                    .any(|left| losses[self.place(expansion.with_all(rest, left))])
            };
            let is_loss = !(0..sum.len()).any(has_winning_move);
            losses.push(is_loss);
            budget
                .spend(WORK_PER_STEP * (sum.len() * (sum.len() + options[sum[0]].len())) as Work)?;
        }
        Ok(losses)
    }

    /// The class of each state, by Moore's algorithm. Classes are numbered as they first occur.
    fn classes(&self, losses: &[bool], budget: &Budget) -> Result<Vec<u32>> {
        let nodes = &self.least.nodes;
        let generators = nodes[1..].iter().filter(|node| node.rest == 0).map(|node| node.latest);
        let action = |part| {
            Vec::from_iter(
                nodes.iter().map(|it| self.place(self.expansion.with(it.value, part)) as u32),
            )
        };
        let actions: Vec<Vec<u32>> = generators.map(action).collect();
        let (mut classes, mut count) = (Vec::from_iter(losses.iter().map(|&it| u32::from(it))), 0);
        let (mut numbers, mut idle) = (HashMap::default(), 0);
        for action in actions.iter().cycle() {
            budget.spend(WORK_PER_LOOKUP * nodes.len() as Work)?;
            numbers.clear();
            let split = |(own, &next): (&u32, &u32)| {
                let fresh = numbers.len() as u32;
                *numbers.entry((*own, classes[next as usize])).or_insert(fresh)
            };
            classes = classes.iter().zip(action).map(split).collect();
            idle = if numbers.len() == count { idle + 1 } else { 0 };
            count = numbers.len();
            if idle == actions.len() {
                break;
            }
        }
        Ok(classes)
    }

    fn reduced(&self, losses: &[bool], budget: &Budget) -> Result<Candidate> {
        let (classes, mut firsts) = (self.classes(losses, budget)?, Vec::new());
        for (place, &class) in classes.iter().enumerate() {
            firsts.extend((class as usize == firsts.len()).then_some(place));
        }
        let order = firsts.len();
        let what = || format!("a misère quotient of {order} elements");
        u16::try_from(order).map_err(|_| Error::memory(format!("{} is out of reach", what())))?;
        budget.lease().cover((order * order * size_of::<Element>()) as u64, what)?;
        budget.spend((order * order) as Work)?;

        let with =
            |state, part| Element(classes[self.place(self.expansion.with(state, part))] as u16);
        let mut products = Vec::with_capacity(order * order);
        products.extend((0..order).map(|index| Element(index as u16)));
        let mut actions: HashMap<Part, Vec<Element>> = HashMap::default();
        for node in firsts[1..].iter().map(|&place| &self.least.nodes[place]) {
            let action = actions.entry(node.latest).or_insert_with(|| {
                firsts
                    .iter()
                    .map(|&place| with(self.least.nodes[place].value, node.latest))
                    .collect()
            });
            let row = classes[node.rest] as usize * order;
            for place in row..row + order {
                products.push(action[products[place].index()]);
            }
        }
        let losses = firsts.iter().map(|&place| losses[place]).collect();
        let images = (0..self.expansion.steps.len()).map(|part| with(NOTHING, part)).collect();
        Ok(Candidate { monoid: Monoid { products, losses }, images })
    }
}

impl Candidate {
    /// Tells `failure` from a smaller sum. If it can, it counts a generator wherever that is a factor, so that
    /// parts that are alike stay so.
    fn counter_between(&self, failure: &Sum, smaller: &Sum) -> Counter {
        let (least, newest) = (self.monoid.least_sums(&self.images), self.images.len() - 1);
        let factors = |part: Part| {
            if part == newest { vec![part] } else { least.sum(self.images[part].index()) }
        };
        let factors: Vec<Sum> = (0..=newest).map(factors).collect();
        let copies_of =
            |counted: Part, sum: &[Part]| sum.iter().filter(|&&part| part == counted).count();
        let mut generators: Sum =
            failure.iter().flat_map(|&part| &factors[part]).copied().collect();
        generators.sort_unstable();
        generators.dedup();
        for &generator in generators.iter().rev() {
            let weights = Vec::from_iter(factors.iter().map(|own| copies_of(generator, own)));
            if total(&weights, smaller) < total(&weights, failure) {
                return Counter::beyond(failure, weights);
            }
        }
        let shared = failure.iter().zip(smaller).take_while(|(own, other)| own == other).count();
        Counter::beyond(
            failure,
            (0..=newest).map(|part| usize::from(part == failure[shared])).collect(),
        )
    }

    /// One that is right at `failure` too, if this one is right at all smaller sums.
    pub(super) fn mended_at(
        &self,
        failure: &Sum,
        options: &[Vec<Sum>],
        budget: &Budget,
    ) -> Result<Self> {
        let (mut counters, mut lease) = (Vec::new(), budget.lease());
        let mut states = self.monoid.order() as u64;
        loop {
            let reached = Reached::new(Expansion::new(self, &counters));
            budget.spend(states + WORK_PER_LOOKUP * reached.least.nodes.len() as Work)?;
            let place = reached.place(reached.expansion.with_all(NOTHING, failure));
            let twin = reached.least.sum(place);
            if twin == *failure {
                return reached.reduced(&reached.losses(place, options, budget)?, budget);
            }
            let counter = self.counter_between(failure, &twin);
            states *= counter.counts() as u64;
            let what = || "the search for a misère quotient".to_owned();
            u32::try_from(states)
                .map_err(|_| Error::memory(format!("{} is out of reach", what())))?;
            lease.cover(states * (BYTES_PER_STATE + BYTES_PER_ELEMENT), what)?;
            counters.push(counter);
        }
    }
}
