//! Recognises games where the players take free cells, and one more cell of one's own never undoes a win.

use super::Repertoire;
use crate::lift::{Action, Circuit, Side};
use crate::logic::{Bit, Change, Gate, Logic, Substitution, closure};
use caniwin_core::values::Outcome;

/// Each player has one family, with the same lanes.
pub struct Placement {
    /// For each player: whether the other would have won, with all the free cells besides their own.
    pub overrun: [Bit; 2],
}

/// One lane's cell.
struct Cell<'a> {
    is_free: Bit,
    /// Of each player.
    takings: [&'a Action; 2],
}

impl Circuit {
    pub(super) fn placement(&mut self, players: &[Repertoire]) -> Option<Placement> {
        let (Self { logic, sides, is_scored: false, .. }, [first, second]) = (self, players) else {
            return None;
        };
        let ([first], [second]) = (&first.families[..], &second.families[..]) else { return None };
        first.keys().eq(second.keys()).then_some(())?;
        let mut cells = Vec::new();
        for ((&lane, &own), &other) in first.iter().zip(second.values()) {
            let takings = [&sides[0].actions[own], &sides[1].actions[other]];
            let cell = Cell { is_free: takings[0].guard, takings };
            takings.iter().all(|action| takes(logic, action, lane, cell.is_free)).then_some(())?;
            cells.push(cell);
        }
        let goals = [0, 1].map(|player| condition_of(logic, &sides[1 - player], Outcome::Loss));
        for (player, side) in sides.iter().enumerate() {
            let has_won = condition_of(logic, side, Outcome::Win);
            let is_plain = side.endings.iter().all(|ending| ending.result != Outcome::Draw);
            (is_plain && [Bit::FALSE, goals[player]].contains(&has_won)).then_some(())?;
            (goals[player] != Bit::FALSE && only_grows(logic, goals[player], &cells, player))
                .then_some(())?;
        }
        let overrun = [1, 0].map(|other| {
            let mut filled = Change::default();
            for Cell { is_free, takings } in &cells {
                for (&site, taken) in &takings[other].change.sites {
                    let planes = taken.iter().zip(logic.planes(site));
                    filled.sites.insert(
                        site,
                        planes.map(|(&new, old)| logic.choose(*is_free, new, old)).collect(),
                    );
                }
            }
            Substitution::new(&filled).bit(logic, goals[other])
        });
        Some(Placement { overrun })
    }
}

fn condition_of(logic: &mut Logic, side: &Side, result: Outcome) -> Bit {
    logic.any(side.endings.iter().filter(|it| it.result == result).map(|it| it.condition))
}

/// Whether it needs only that its cell `is_free`, and does nothing but take that.
fn takes(logic: &mut Logic, action: &Action, lane: usize, is_free: Bit) -> bool {
    let Action { guard, change, again, .. } = action;
    let is_here = |&part: &Bit| logic.as_test(part).is_some_and(|(site, _)| site.index == lane);
    *guard == is_free
        && *again == Bit::FALSE
        && change.counters.is_empty()
        && logic.conjuncts(is_free).iter().all(is_here)
        && change
            .sites
            .iter()
            .all(|(site, planes)| site.index == lane && planes.iter().all(|it| it.is_known()))
        && Substitution::new(change).bit(logic, is_free) == Bit::FALSE
}

/// Whether `goal` is built by `and`, `or` and paths from tests that pass only on the player's own cells.
fn only_grows(logic: &mut Logic, goal: Bit, cells: &[Cell], player: usize) -> bool {
    let parts = closure([goal], |bit| {
        logic.operands(bit).iter().map(|it| it.negated_if(bit.is_negated())).collect()
    });
    parts.into_iter().all(|bit| match *logic.gate(bit) {
        Gate::And(_) => true,
        Gate::Reached { .. } | Gate::Joined(_) => !bit.is_negated(),
        Gate::Holds(site, _) => {
            let writes =
                |cell: &&Cell| cell.takings.iter().any(|it| it.change.sites.contains_key(&site));
            cells.iter().find(writes).is_none_or(|cell| is_own(logic, bit, cell, player))
        }
        Gate::Zero(_) | Gate::Natural(_) => false,
    })
}

/// Whether `test` fails while the cell is free or the other's, and passes once `player` has taken it.
fn is_own(logic: &mut Logic, test: Bit, cell: &Cell, player: usize) -> bool {
    let given = logic.given(cell.is_free);
    let mut after = |change: &Change| {
        let then = Substitution::new(change).bit(logic, test);
        Substitution::new(&given).bit(logic, then)
    };
    after(&Change::default()) == Bit::FALSE
        && after(&cell.takings[player].change) == Bit::TRUE
        && after(&cell.takings[1 - player].change) == Bit::FALSE
}
