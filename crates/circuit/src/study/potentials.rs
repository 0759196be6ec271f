//! Weighted counts of what a position holds. One that falls shows that play ends, or bounds the score.

use std::collections::BTreeSet;

use crate::layout::{Layout, Site, Slot};
use crate::lift::{Action, Circuit, Lifted};
use crate::logic::{Bit, Change, Logic, Substitution, Sum};
use caniwin_core::runtime::Budget;

/// So many moves that change no potential, such as passes, are tried in pairs.
const MOST_IDLE_MOVES: usize = 16;

#[derive(Clone, Copy)]
enum Counted {
    /// The sites that hold this value.
    Sites(i64),
    /// The integers of one field.
    Field(usize),
    Counters,
}

/// The weight of the nth slot of a field.
#[derive(Clone, Copy)]
enum Slope {
    Level,
    Rising,
    Falling,
}

#[derive(Clone, Copy)]
struct Potential {
    counted: Counted,
    slope: Slope,
}

/// A potential, slot by slot.
struct Weights {
    /// For each strip and each site in it, of each value.
    sites: Vec<Vec<Vec<i64>>>,
    counters: Vec<i64>,
}

/// One side's action, with what its guard plainly says.
struct Premise<'a> {
    turn: usize,
    action: &'a Action,
    given: Change,
}

impl Potential {
    fn weights(self, multiple: i64, layout: &Layout) -> Weights {
        let sites = layout.strips.iter().map(|strip| vec![Vec::new(); strip.len]).collect();
        let mut weights = Weights { sites, counters: vec![0; layout.counters.len()] };
        for (field, own) in layout.fields.iter().enumerate() {
            let is_counted = matches!(self.counted, Counted::Field(counted) if counted == field);
            for (slot, place) in own.slots.iter().zip(0..) {
                let weight = multiple
                    * match self.slope {
                        Slope::Level => 1,
                        Slope::Rising => place + 1,
                        Slope::Falling => own.slots.len() as i64 - place,
                    };
                let of_value = |&value: &i64| match self.counted {
                    Counted::Sites(counted) if counted == value => weight,
                    _ if is_counted => weight * value.clamp(-1 << 20, 1 << 20),
                    _ => 0,
                };
                match *slot {
                    Slot::Site(Site { strip, index }) => {
                        weights.sites[strip][index] =
                            layout.strips[strip].values.iter().map(of_value).collect();
                    }
                    Slot::Counter(counter)
                        if is_counted || matches!(self.counted, Counted::Counters) =>
                    {
                        weights.counters[counter] = weight;
                    }
                    Slot::Counter(_) => {}
                }
            }
        }
        weights
    }

    /// The likeliest come first.
    fn all(layout: &Layout, slopes: &[Slope]) -> Vec<Self> {
        let values: BTreeSet<i64> = layout.strips.iter().flat_map(|it| it.values.clone()).collect();
        let counted = values.iter().copied().map(Counted::Sites).chain([Counted::Counters]);
        let counted = counted.chain((0..layout.fields.len()).map(Counted::Field));
        slopes
            .iter()
            .flat_map(|&slope| counted.clone().map(move |counted| Self { counted, slope }))
            .collect()
    }
}

impl Weights {
    fn of_site(&self, logic: &mut Logic, site: Site, planes: &[Bit]) -> Sum {
        let weights = &self.sites[site.strip][site.index];
        let add = |sum: Sum, (&plane, weight): (&Bit, &i64)| {
            sum.plus(weight - weights[0], &logic.flag(plane))
        };
        planes.iter().zip(&weights[1..]).fold(weights[0].into(), add)
    }

    fn total(&self, logic: &mut Logic, layout: &Layout) -> Sum {
        let mut total = Sum::default();
        for site in layout.sites() {
            let planes = logic.planes(site);
            total = total.plus(1, &self.of_site(logic, site, &planes));
        }
        let add = |sum: Sum, (counter, &weight)| sum.plus(weight, &logic.counter(counter));
        self.counters.iter().enumerate().fold(total, add)
    }

    /// At least what the action adds to the total.
    fn rise(&self, logic: &mut Logic, Premise { action, given, .. }: &Premise) -> Sum {
        let mut rise = Sum::default();
        for (&site, planes) in &action.change.sites {
            let before = logic.planes(site);
            let is_copied = |plane: &Bit| logic.as_test(*plane).is_some_and(|test| test.0 != site);
            // What is copied from another site cancels against what that one loses.
            rise = match planes.iter().any(is_copied) || is_source(logic, action, site) {
                true => rise
                    .plus(1, &self.of_site(logic, site, planes))
                    .plus(-1, &self.of_site(logic, site, &before)),
                false => rise.offset(self.most_rise_at(logic, site, planes, given)),
            };
        }
        for (&counter, after) in &action.change.counters {
            let weight = self.counters[counter];
            rise = rise.plus(weight, after).plus(-weight, &logic.counter(counter));
        }
        Substitution::new(given).sum(logic, &rise)
    }

    /// Over each value that the site may hold, and each that may then replace it.
    fn most_rise_at(&self, logic: &mut Logic, site: Site, planes: &[Bit], given: &Change) -> i64 {
        let weights = &self.sites[site.strip][site.index];
        let mut most = None;
        for (from, before) in
            weights.iter().enumerate().filter(|_| weights.iter().any(|&it| it != weights[0]))
        {
            let held = logic.holds(site, 1 << from);
            if Substitution::new(given).bit(logic, held) == Bit::FALSE {
                continue;
            }
            let holding = logic.given(held);
            let mut holding = Substitution::new(&holding);
            let mut after: Vec<Bit> =
                planes.iter().map(|&plane| holding.bit(logic, plane)).collect();
            after.insert(0, !logic.any(after.clone()));
            let possible = after.iter().zip(weights).filter(|(when, _)| **when != Bit::FALSE);
            most = most.max(possible.map(|(_, weight)| weight - before).max());
        }
        most.unwrap_or(0)
    }
}

/// Whether the action copies what `site` holds to another.
fn is_source(logic: &Logic, action: &Action, site: Site) -> bool {
    let copies = |plane: &Bit| logic.as_test(*plane).is_some_and(|test| test.0 == site);
    action.change.sites.iter().any(|(other, planes)| *other != site && planes.iter().any(copies))
}

fn premises<'a>(logic: &mut Logic, sides: &'a [crate::lift::Side]) -> Vec<Premise<'a>> {
    let actions = sides
        .iter()
        .enumerate()
        .flat_map(|(turn, side)| side.actions.iter().map(move |it| (turn, it)));
    actions
        .map(|(turn, action)| Premise { turn, action, given: logic.given(action.guard) })
        .collect()
}

impl Circuit {
    /// Sets aside the moves that lower a potential which no move that is left raises, until the rest can't go on.
    pub(super) fn always_ends(&mut self, budget: &Budget) -> Lifted<bool> {
        let Self { layout, logic, sides, .. } = self;
        let mut left = premises(logic, sides);
        let potentials = Potential::all(layout, &[Slope::Level, Slope::Rising, Slope::Falling]);
        let guesses = potentials.iter().flat_map(|it| [(it, 1), (it, -1)]);
        let (mut guesses, mut failures) = (guesses.cycle(), 0);
        while !cannot_follow_each_other(logic, &left, sides.len()) {
            let Some((potential, sign)) =
                guesses.next().filter(|_| failures < 2 * potentials.len())
            else {
                return Ok(false);
            };
            let weights = potential.weights(sign, layout);
            let most_rise = |premise| {
                let rise = weights.rise(logic, premise);
                Some(logic.range(&rise).high).filter(|&most| most <= 0 && logic.is_modest(&rise))
            };
            let rises: Option<Vec<i64>> = left.iter().map(most_rise).collect();
            let (count, mut rises) = (left.len(), rises.unwrap_or_default().into_iter());
            left.retain(|_| rises.next().is_none_or(|rise| rise == 0));
            failures = if left.len() < count { 0 } else { failures + 1 };
            budget.spend(logic.take_work())?;
        }
        Ok(true)
    }

    /// Counters from 0 whose total never rises can't escape, from a position where one has room for that.
    pub(super) fn rule_out_escapes(&mut self) {
        let Self { layout, logic, sides, .. } = self;
        let Some(room) = layout.counters.first().map(|counter| counter.range) else { return };
        let weights =
            Potential { counted: Counted::Counters, slope: Slope::Level }.weights(1, layout);
        let premises = premises(logic, sides);
        let keeps_total = |premise: &Premise| {
            let rise = weights.rise(logic, premise);
            !premise.action.may_underflow && logic.range(&rise).high <= 0
        };
        let are_alike =
            room.low == 0 && layout.counters.iter().all(|counter| counter.range == room);
        if are_alike
            && premises.iter().any(|it| it.action.escapes != Bit::FALSE)
            && premises.iter().all(keeps_total)
        {
            layout.most_total = Some(room.high);
            sides
                .iter_mut()
                .flat_map(|side| &mut side.actions)
                .for_each(|action| action.escapes = Bit::FALSE);
        }
    }

    /// A potential that each move lowers by at least what it scores, with room for the payoff.
    pub(super) fn bound_on_score(&mut self, budget: &Budget) -> Lifted<Option<Sum>> {
        if !self.is_scored {
            return Ok(Some(1.into()));
        } else if self.actions().any(|it| it.escapes != Bit::FALSE) {
            // A bound would cut off the lines that show it to be wrong.
            return Ok(None);
        }
        let Self { layout, logic, sides, .. } = self;
        let premises = premises(logic, sides);
        let size = |logic: &Logic, sum: &Sum| logic.range(sum).high.max(-logic.range(sum).low);
        let most_gain = premises.iter().map(|it| size(logic, &it.action.gain)).max().unwrap_or(0);
        let multiples = if most_gain == 0 { vec![0] } else { vec![1, most_gain] };
        for multiple in multiples {
            for potential in Potential::all(layout, &[Slope::Level]) {
                let weights = potential.weights(multiple, layout);
                let pays_for = |premise: &Premise| {
                    let rise = weights.rise(logic, premise);
                    let gain = Substitution::new(&premise.given).sum(logic, &premise.action.gain);
                    logic.is_modest(&rise)
                        && [1, -1]
                            .iter()
                            .all(|&sign| logic.range(&rise.clone().plus(sign, &gain)).high <= 0)
                };
                if multiple == 0 || premises.iter().all(pays_for) {
                    let total = weights.total(logic, layout);
                    let excesses = sides.iter().flat_map(|side| {
                        [1, -1].map(|sign| side.stuck.times(sign).plus(-1, &total))
                    });
                    let room = excesses.map(|excess| logic.range(&excess).high).max().unwrap_or(0);
                    return Ok(Some(total.offset(room)).filter(|bound| logic.is_modest(bound)));
                }
                budget.spend(logic.take_work())?;
            }
        }
        Ok(None)
    }
}

fn cannot_follow_each_other(logic: &mut Logic, moves: &[Premise], sides: usize) -> bool {
    let mut may_follow = |first: &Premise, second: &Premise| {
        let is_in_turn = match first.action.again {
            Bit::FALSE => second.turn == (first.turn + 1) % sides,
            _ => true,
        };
        let later = Substitution::new(&first.action.change).bit(logic, second.action.guard);
        is_in_turn && logic.and(first.action.guard, later) != Bit::FALSE
    };
    moves.len() <= MOST_IDLE_MOVES
        && !moves.iter().any(|first| moves.iter().any(|second| may_follow(first, second)))
}
