//! Finds a side of any graph, by sidling: from a bound that is too good for one player, down to a fixed point.
//!
//! Every bound is at least as good for that player as the side, and a fixed point is at most as good.

use std::collections::BTreeSet;

use super::canonical::row_of;
use super::survival::Draft;
use super::{Sides, Stopper};
use crate::runtime::{Cause, Result};
use crate::values::partisan::graph::{
    Link, Moves, by_components, components, explore, twins_after,
};
use crate::values::partisan::{Forms, Pair, Player};

/// Sidling may only approach a side. So after a few rounds, play is cut off after each of these many
/// alternating moves, which leaves a stopper that has the side's own cycles.
const LENGTHS: [u32; 5] = [1, 2, 4, 8, 16];
/// Rounds go on while fewer and fewer bounds change, and then for so many more.
const IDLE_ROUNDS: u32 = 3;
/// The same, once no more cuts are to come.
const LAST_ROUNDS: u32 = 32;
/// To simplify a stopper takes the square of its nodes.
const MOST_NODES_CUT: usize = 2048;
/// A larger component is first cut only where its bounds move.
const FEW_NODES: usize = 24;
const LENGTH_FOR_ALL: u32 = 8;

/// A node, with the line of alternating moves that has led to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Reached {
    node: usize,
    last_mover: Option<Player>,
    moves: u32,
}

/// One side of a node.
#[derive(Clone, Copy, Debug)]
pub enum FoundSide {
    Is(Stopper),
    /// No stopper was found for it, which needn't matter to the games that lead to it. It has this
    /// place among the `Unsettled`.
    Unsettled(usize),
}

impl FoundSide {
    pub fn stopper(self) -> Result<Stopper> {
        if let Self::Is(stopper) = self { Ok(stopper) } else { Err(Cause::NoSides.into()) }
    }
}

impl Pair<FoundSide> {
    pub fn of(sides: Sides) -> Self {
        Self::from_fn(|favoured| FoundSide::Is(sides[favoured]))
    }

    pub fn settled(self) -> Result<Sides> {
        Ok(Sides { left: self.left.stopper()?, right: self.right.stopper()? })
    }
}

/// The components of which only bounds were found, with their own moves.
#[derive(Default)]
pub(super) struct Unsettled {
    nodes: Draft,
    bounds: Vec<Stopper>,
}

impl Unsettled {
    pub fn entries(&self) -> usize {
        2 * self.bounds.len() + self.nodes.count_claims()
    }
}

struct Sidled {
    bounds: Vec<Stopper>,
    is_fixed_point: bool,
}

/// `graph` with other values and numbers of nodes.
fn relinked<Old, New>(
    graph: &[Moves<Old>],
    link: impl Fn(&Link<Old>) -> Link<New>,
) -> Vec<Moves<New>> {
    graph
        .iter()
        .map(|own| Moves::from_fn(|player| own[player].iter().map(&link).collect()))
        .collect()
}

impl Forms {
    /// The value of each node.
    pub fn sides(&mut self, graph: &[Moves<Pair<FoundSide>>]) -> Result<Vec<Pair<FoundSide>>> {
        let mut of =
            |favoured| self.side(&relinked(graph, |link| link.map(|it| it[favoured])), favoured);
        let (onsides, offsides) = (of(Player::Left)?, of(Player::Right)?);
        Ok(onsides.into_iter().zip(offsides).map(|(left, right)| Pair { left, right }).collect())
    }

    /// The value of the first node.
    pub(in crate::values::partisan) fn sides_of_root(
        &mut self,
        graph: &[Moves<Sides>],
    ) -> Result<Sides> {
        self.sides(&relinked(graph, |link| link.map(Pair::of)))?[0].settled()
    }

    /// The value of each node, if endless play is a win for `favoured`.
    pub(super) fn side(
        &mut self,
        graph: &[Moves<FoundSide>],
        favoured: Player,
    ) -> Result<Vec<FoundSide>> {
        by_components(graph, |component| {
            let bound = |side| match side {
                FoundSide::Is(stopper) => stopper,
                FoundSide::Unsettled(place) => self.loopy.unsettled[favoured].bounds[place],
            };
            let bounded = relinked(&component, |link| link.map(bound));
            let Sidled { bounds, is_fixed_point } = match has_alternating_cycle(&bounded) {
                true => self.sidled(&bounded, favoured)?,
                false => {
                    Sidled { bounds: self.stoppers_of_component(bounded)?, is_fixed_point: true }
                }
            };
            let mut links =
                component.iter().flat_map(|moves| moves.left.iter().chain(&moves.right));
            if is_fixed_point
                && !links.any(|link| matches!(link, Link::Known(FoundSide::Unsettled(_))))
            {
                return Ok(bounds.into_iter().map(FoundSide::Is).collect());
            }
            let mut unsettled = std::mem::take(&mut self.loopy.unsettled[favoured]);
            let sides = self.settle(&mut unsettled, &component, &bounds, favoured);
            self.loopy.unsettled[favoured] = unsettled;
            sides
        })
    }

    /// A bound is the side wherever the favoured player survives the game itself against it.
    fn settle(
        &mut self,
        unsettled: &mut Unsettled,
        component: &[Moves<FoundSide>],
        bounds: &[Stopper],
        favoured: Player,
    ) -> Result<Vec<FoundSide>> {
        let first = unsettled.bounds.len();
        unsettled.bounds.extend(bounds);
        unsettled.nodes.graph.extend(relinked(component, |link| match *link {
            Link::Known(FoundSide::Is(stopper)) => Link::Known(stopper),
            Link::Known(FoundSide::Unsettled(place)) => Link::Node(place),
            Link::Node(node) => Link::Node(first + node),
        }));
        let side = |(place, &bound)| {
            let is_side =
                unsettled.nodes.favours(self, favoured, Link::Node(place), Link::Known(bound))?;
            Ok(if is_side { FoundSide::Is(bound) } else { FoundSide::Unsettled(place) })
        };
        (first..).zip(bounds).map(side).collect()
    }

    fn sidled(&mut self, graph: &[Moves<Stopper>], favoured: Player) -> Result<Sidled> {
        let mut bounds = vec![self.best_game(favoured)?; graph.len()];
        let fits = |nodes: usize, length: u32| 2 * length as usize * nodes <= MOST_NODES_CUT;
        for length in LENGTHS {
            let moving = self.sidle_until_idle(graph, &mut bounds, IDLE_ROUNDS)?;
            if moving.is_empty() {
                return Ok(Sidled { bounds, is_fixed_point: true });
            }
            // The cycle that keeps some bounds moving may pass through others that rest.
            let is_all_cut =
                graph.len() <= FEW_NODES || length >= LENGTH_FOR_ALL && fits(graph.len(), length);
            let nodes = if is_all_cut { (0..graph.len()).collect() } else { moving };
            if !fits(nodes.len(), length) {
                break;
            }
            self.cut_off(graph, &mut bounds, &nodes, length)?;
        }
        let is_fixed_point = self.sidle_until_idle(graph, &mut bounds, LAST_ROUNDS)?.is_empty();
        Ok(Sidled { bounds, is_fixed_point })
    }

    /// Gives the nodes whose bounds have changed in the idle rounds, in order. There are none at a fixed point.
    fn sidle_until_idle(
        &mut self,
        graph: &[Moves<Stopper>],
        bounds: &mut [Stopper],
        rounds: u32,
    ) -> Result<Vec<usize>> {
        let (mut fewest, mut idle, mut moving) = (usize::MAX, 0, BTreeSet::new());
        while idle < rounds {
            let changed = self.sidle(graph, bounds)?;
            if changed.is_empty() {
                return Ok(changed);
            } else if changed.len() < fewest {
                (fewest, idle) = (changed.len(), 0);
                moving.clear();
            }
            moving.extend(changed);
            idle += 1;
        }
        Ok(moving.into_iter().collect())
    }

    /// Makes each bound the game of its options' bounds. Gives the nodes where that is a change.
    fn sidle(&mut self, graph: &[Moves<Stopper>], bounds: &mut [Stopper]) -> Result<Vec<usize>> {
        let mut changed = Vec::new();
        for (node, moves) in graph.iter().enumerate() {
            let row = row_of(moves, |other| bounds[other]);
            let known =
                Moves::from_fn(|player| row[player].iter().copied().map(Link::Known).collect());
            let bound = self.stoppers_of_component(vec![known])?[0];
            changed.extend((bound != bounds[node]).then_some(node));
            bounds[node] = bound;
        }
        Ok(changed)
    }

    /// Lowers the bounds of the `moving` nodes to their values in a game that ends in a bound: on
    /// leaving those nodes, or after more than `length` alternating moves.
    fn cut_off(
        &mut self,
        graph: &[Moves<Stopper>],
        bounds: &mut [Stopper],
        moving: &[usize],
        length: u32,
    ) -> Result<()> {
        let roots = moving.iter().map(|&node| Reached { node, last_mover: None, moves: 0 });
        let explored = explore(roots, &self.budget, |from: Reached, mover| {
            let moves = if from.last_mover == Some(mover) { 1 } else { from.moves + 1 };
            let link = |link: &Link<Stopper>| match *link {
                Link::Known(stopper) => Link::Known(stopper),
                Link::Node(node) if moves > length || moving.binary_search(&node).is_err() => {
                    Link::Known(bounds[node])
                }
                Link::Node(node) => Link::Node(Reached { node, last_mover: Some(mover), moves }),
            };
            Ok(graph[from.node][mover].iter().map(link).collect())
        })?;
        for (&node, value) in moving.iter().zip(self.stoppers(&explored.graph)?) {
            bounds[node] = value;
        }
        Ok(())
    }
}

fn has_alternating_cycle(graph: &[Moves<Stopper>]) -> bool {
    if let [only] = graph {
        return Player::BOTH.iter().all(|&player| only[player].contains(&Link::Node(0)));
    }
    components(2 * graph.len(), |twin| twins_after(graph, twin)).len() < 2 * graph.len()
}
