//! Conditions under which a move wins at once, in a position that a move has led to and that is not over.
//!
//! They are sufficient, and needn't be necessary.

use foldhash::HashSet;

use crate::lift::{Circuit, Lifted};
use crate::logic::{Bit, Change, Flood, Gate, Link, Logic, Substitution};
use caniwin_core::runtime::Budget;
use caniwin_core::values::Outcome;

/// Each list has an entry for each action.
#[derive(Default)]
pub struct Wins {
    /// It is legal, and wins.
    pub sure: Vec<Bit>,
    /// It would win if it were legal, and what it writes on is as it needs.
    pub threats: Vec<Bit>,
    /// In how many ways it can win.
    pub ways: Vec<usize>,
}

impl Circuit {
    pub(super) fn wins(
        &mut self,
        turn: usize,
        background: &Change,
        budget: &Budget,
    ) -> Lifted<Wins> {
        let next = self.next(turn);
        let Self { logic, sides, .. } = self;
        let endings = &sides[next].endings;
        let known_false: HashSet<Bit> = sides[turn]
            .endings
            .iter()
            .flat_map(|ending| logic.disjuncts(ending.condition))
            .collect();
        // The ways to end that most moves leave as they were.
        let (mut usual, mut stale) = (Substitution::new(background), Vec::new());
        for ending in endings {
            let condition = usual.bit(logic, ending.condition);
            stale.extend(logic.disjuncts(condition));
        }
        let links: Vec<Link> = stale.iter().filter_map(|&way| as_link(logic, way)).collect();
        let stale: HashSet<Bit> = stale.into_iter().collect();

        let mut wins = Wins::default();
        for action in &sides[turn].actions {
            let (mut after, mut goes_on) =
                (Substitution::new(&action.change), logic.and(!action.again, !action.escapes));
            let (mut fresh, mut sure) = (Vec::new(), Vec::new());
            for ending in endings {
                let condition = after.bit(logic, ending.condition);
                let mut ways = logic.disjuncts(condition);
                ways.retain(|way| !known_false.contains(way));
                if ending.result == Outcome::Loss {
                    ways.retain(|way| !stale.contains(way));
                    let ways: Vec<Bit> =
                        ways.into_iter().map(|way| at_a_glance(logic, way, &links)).collect();
                    let wins = logic.any(ways.iter().copied());
                    sure.push(logic.and(goes_on, wins));
                    fresh.extend(ways);
                } else {
                    let ends = logic.any(ways);
                    goes_on = logic.and(goes_on, !ends);
                }
            }
            let marked: Vec<usize> = action.marks(background).map(|(site, _)| site.index).collect();
            let mut needs = logic.conjuncts(action.guard);
            needs.retain(|&it| {
                logic.as_test(it).is_some_and(|(site, _)| marked.contains(&site.index))
            });
            needs.push(logic.any(fresh.iter().copied()));
            let sure = logic.any(sure);
            wins.sure.push(if logic.has_paths(action.guard) {
                Bit::FALSE
            } else {
                logic.and(action.guard, sure)
            });
            wins.threats.push(logic.all(needs));
            wins.ways.push(fresh.len());
            budget.spend(logic.take_work())?;
        }
        Ok(wins)
    }
}

fn as_link(logic: &Logic, bit: Bit) -> Option<Link> {
    match logic.gate(bit) {
        Gate::Joined(link) if !bit.is_negated() => Some(link.clone()),
        _ => None,
    }
}

/// A condition that implies `way`, and follows no path that is particular to one move.
fn at_a_glance(logic: &mut Logic, way: Bit, usual: &[Link]) -> Bit {
    let Some(link) = as_link(logic, way) else {
        return if logic.has_paths(way) { Bit::FALSE } else { way };
    };
    let turned = Link { ends: [link.ends[1].clone(), link.ends[0].clone()], ..link.clone() };
    let pairs = usual.iter().flat_map(|before| [(before, &link), (before, &turned)]);
    pairs
        .into_iter()
        .find_map(|(before, after)| through_new_vertex(logic, before, after))
        .unwrap_or(Bit::FALSE)
}

/// If `after` only adds one vertex to `before`: whether that vertex touches both ends' floods.
fn through_new_vertex(logic: &mut Logic, before: &Link, after: &Link) -> Option<Bit> {
    (before.graph == after.graph).then_some(())?;
    let at = |link: &Link, vertex: usize| {
        [link.within[vertex], link.ends[0][vertex], link.ends[1][vertex]]
    };
    let mut changed =
        (0..after.within.len()).filter(|&vertex| at(before, vertex) != at(after, vertex));
    let (Some(vertex), None) = (changed.next(), changed.next()) else { return None };
    let only_adds = at(before, vertex)
        .into_iter()
        .zip(at(after, vertex))
        .all(|(old, new)| old == new || new == Bit::TRUE);
    (only_adds && after.within[vertex] == Bit::TRUE).then_some(())?;
    let touches = [0, 1].map(|end| {
        let flood = Flood {
            graph: before.graph,
            starts: before.ends[end].clone(),
            within: before.within.clone(),
        };
        let reached = logic.reached(flood);
        let around = logic.neighbours(before.graph, vertex).map(|next| reached[next]);
        let ways: Vec<Bit> = around.chain([after.ends[end][vertex]]).collect();
        logic.any(ways)
    });
    Some(logic.all(touches))
}
