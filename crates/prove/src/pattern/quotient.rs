//! The misère quotient of a game of one heap.

use super::period::{Period, free_heap_for, in_normal_form, smallest_heap, with_heap};
use crate::refusal::Refusal;
use caniwin_core::runtime::{Budget, Error, Result};
use caniwin_engines::heap::repeat::Repeat;
use caniwin_engines::quotient::{Element, Part, Presentation};
use caniwin_engines::sums::{HeapsId, MisereSums, Quotients};
use caniwin_lang::State;
use caniwin_solve::space::Quantity;
use caniwin_solve::{Given, Inputs, Planner};

/// A monoid whose products say who wins any sum of heaps in misère play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MisereQuotient {
    /// Whether it holds for every heap, and not only for those that were computed.
    pub is_proved: bool,
    /// How many heaps were computed, counting from heap 0.
    pub computed: u64,
    /// The number of its elements.
    pub order: usize,
    /// Their names, such as `a`.
    pub generators: Vec<String>,
    /// Such as `b^3=b`.
    pub relations: Vec<String>,
    /// The elements of the sums that the player to move loses.
    pub losses: Vec<String>,
    /// The element of each heap from 0 to the end of the first period. Those below the least have none.
    pub pretending: Vec<Option<String>>,
    /// Of those elements, once it is proved.
    pub period: Option<Period>,
}

impl MisereQuotient {
    /// `"proved"` or `"partial"`.
    pub fn standing(&self) -> &'static str {
        if self.is_proved { "proved" } else { "partial" }
    }
}

/// The heaps that have their place in the quotient.
struct Survey {
    sums: MisereSums,
    heaps: HeapsId,
    /// The least heap that the rules allow.
    first: u64,
    /// For each heap from that one on.
    parts: Vec<Option<Part>>,
}

impl Survey {
    fn computed(&self) -> u64 {
        self.first + self.parts.len() as u64
    }

    /// Up to heap `last`, or else until a period is proved and one round of it is listed.
    fn extend(&mut self, last: u64, check: impl Fn(i64) -> Result<()>) -> Result<()> {
        loop {
            let is_done = match self.sums.quotients.repeat(self.heaps) {
                Some(repeat) => self.parts.len() >= repeat.period,
                None => self.computed() > last,
            };
            if is_done {
                return Ok(());
            } else if self.computed() <= last {
                check(self.computed() as i64)?;
            }
            let size = self.sums.quotients.size(self.heaps, self.computed() as i64);
            self.parts.push(self.sums.quotients.of_heap(&mut self.sums.games, self.heaps, size)?);
        }
    }

    fn quotient(&self, has_every_heap: bool) -> MisereQuotient {
        let quotients = &self.sums.quotients;
        let monoid = quotients.quotient.monoid();
        let presentation = Presentation::new(monoid, quotients.quotient.images());
        let mut elements = Vec::from_iter(self.parts.iter().map(|&part| quotients.element(part)));
        let period = quotients.repeat(self.heaps).map(|Repeat { period, .. }| {
            let last_change =
                (period..elements.len()).rfind(|&it| elements[it] != elements[it - period]);
            let start = last_change.map_or(0, |place| place + 1 - period);
            elements.truncate(start + period);
            Period { preperiod: self.first + start as u64, period: period as u64, saltus: 0 }
        });
        let name = |element: Element| presentation.name(element).to_owned();
        let not_allowed = (0..self.first).map(|_| None);
        MisereQuotient {
            is_proved: has_every_heap || period.is_some(),
            computed: self.computed(),
            order: monoid.order(),
            losses: monoid.elements().filter(|&it| monoid.is_loss(it)).map(name).collect(),
            pretending: not_allowed.chain(elements.into_iter().map(name).map(Some)).collect(),
            period,
            generators: presentation.generators,
            relations: presentation.relations,
        }
    }
}

/// Fails unless the rules allow `heap`, and it starts as the `smallest` does in all other fields.
fn require_like_smallest(
    inputs: &Inputs,
    slot: usize,
    smallest: &State,
    heap: i64,
    budget: &Budget,
) -> Result<()> {
    let declaration = &inputs.parts[0].program.declarations[slot];
    let (name, mut expected) = (&declaration.name, smallest.clone());
    expected.fields[declaration.index] = heap.into();
    match with_heap(inputs, slot, Given::One(heap.into())).position_or_refusal(budget)? {
        Ok(start) if start.parts[0].state == expected => Ok(()),
        Ok(_) => Err(Refusal::HeapsDiffer(name.to_string()).into()),
        Err(_) => Err(Refusal::HeapSkipped(name.to_string(), heap).into()),
    }
}

/// Of the heaps up to `limit`, or with none until a period is proved or the budget is spent. It leaves in
/// `established` what it knew when it was cut short.
pub fn find_quotient(
    planner: &mut Planner,
    inputs: &Inputs,
    limit: Option<u64>,
    established: &mut Option<MisereQuotient>,
) -> Result<MisereQuotient> {
    const LARGEST_FIRST_HEAP: u64 = 1 << 20;
    let inputs = in_normal_form(planner, inputs, Quantity::Wins);
    let (slot, budget) = (free_heap_for("a quotient", &inputs)?, planner.budget().clone());
    let smallest = smallest_heap(&inputs, slot, &budget)?.map_err(Error::input)?;
    let (program, first) = (&smallest.instance.program, smallest.declared(slot).int() as u64);
    caniwin_solve::require_nimbers(program, "misère quotients")?;
    if first > LARGEST_FIRST_HEAP {
        return Err(Refusal::LateFirstHeap(first).into());
    }
    let field = program.declarations[slot].index;
    let largest = smallest.instance.ranges[field].high as u64;
    let mut sums = MisereSums::new(&budget);
    let heaps = sums.quotients.add_heaps(
        &mut sums.games,
        &smallest.instance,
        smallest.state.clone(),
        field,
    );
    let mut survey = Survey { sums, heaps, first, parts: Vec::new() };
    let description = Quotients::description();
    planner.credit(&description.name, description.reason);
    let check = |heap| require_like_smallest(&inputs, slot, &smallest.state, heap, &budget);
    match survey.extend(limit.unwrap_or(u64::MAX).min(largest), check) {
        Ok(()) => Ok(survey.quotient(survey.computed() > largest)),
        Err(error) if error.is_interruption() => {
            let MisereQuotient { computed, order, losses, .. } =
                established.insert(survey.quotient(false));
            let losses = losses.len();
            Err(error.with_note(format!(
                "so far, the quotient of the first {computed} heaps has {order} elements, of which {losses} are losses"
            )))
        }
        Err(error) => Err(error),
    }
}
