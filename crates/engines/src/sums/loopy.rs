//! The values of parts that play can return to. Each strongly connected component is valued once,
//! after all that it leads to.

use std::sync::Arc;

use indexmap::IndexSet;

use super::{OptionStack, PartId, Parts, PlainParts};
use crate::shared::costs::Costs;
use caniwin_core::runtime::{Budget, Result, Work};
use caniwin_core::values::partisan::graph::{
    BYTES_PER_MOVE, BYTES_PER_NODE, Link, Moves, components,
};
use caniwin_core::values::partisan::{Form, Forms, FoundSide, Pair, Player};
use caniwin_lang::{Instance, State};

const WORK_PER_MOVE: Work = 60;

/// A kind of value for games with cycles.
pub trait LoopyFold {
    type Value: Clone;
    /// Those whose moves it needs.
    const PLAYERS: &[Player];

    fn nothing(&self) -> Self::Value;

    fn add(&mut self, first: &Self::Value, second: &Self::Value) -> Result<Self::Value>;

    /// The value of each node of a strongly connected graph.
    fn solve(&mut self, component: &[Moves<Self::Value>]) -> Result<Vec<Self::Value>>;
}

impl LoopyFold for Forms {
    type Value = Pair<FoundSide>;
    const PLAYERS: &[Player] = &Player::BOTH;

    fn nothing(&self) -> Self::Value {
        Pair::of(Form::ZERO.into())
    }

    fn add(&mut self, first: &Self::Value, second: &Self::Value) -> Result<Self::Value> {
        self.sum(first.settled()?, second.settled()?).map(Pair::of)
    }

    fn solve(&mut self, component: &[Moves<Self::Value>]) -> Result<Vec<Self::Value>> {
        self.sides(component)
    }
}

#[derive(Clone)]
struct Placed<Value> {
    value: Value,
    /// Play that leaves a component never comes back to it.
    component: usize,
    has_moves: bool,
}

/// Valid for rules with no ending, scoring or `again`.
pub struct LoopyParts<F: LoopyFold> {
    parts: PlainParts,
    /// By the number of the part.
    placed: Vec<Option<Placed<F::Value>>>,
    components: usize,
    costs: Costs,
}

/// The parts that one leads to and that have no value yet.
struct Region {
    parts: IndexSet<PartId, foldhash::fast::RandomState>,
    options: OptionStack,
    /// Where the options of each part start, for one player after the other, and then where the last end.
    starts: Vec<usize>,
    players: usize,
}

impl Region {
    fn options(&self, place: usize, player: Player) -> impl Iterator<Item = &[PartId]> {
        let list = place * self.players + player as usize;
        (self.starts[list]..self.starts[list + 1]).map(|option| self.options.get(option))
    }

    fn next(&self, place: usize) -> impl Iterator<Item = usize> {
        let options = self.starts[place * self.players]..self.starts[(place + 1) * self.players];
        self.options.parts_of(options).iter().filter_map(|part| self.parts.get_index_of(part))
    }
}

impl<F: LoopyFold> LoopyParts<F> {
    pub fn new(instance: &Arc<Instance>, budget: &Budget) -> Self {
        let plain = PlainParts::new(instance, budget);
        let parts =
            if caniwin_ir::is_modest(&instance.program) { plain.compiling() } else { plain };
        Self { parts, placed: Vec::new(), components: 0, costs: Costs::new(budget) }
    }

    fn part(&mut self, state: &State) -> Result<PartId> {
        Ok(self.parts.split(state)?.expect("it covers every position")[0])
    }

    fn placed(&self, part: PartId) -> Option<&Placed<F::Value>> {
        self.placed.get(part.0 as usize)?.as_ref()
    }

    /// `None` unless it has been valued.
    pub fn component(&mut self, state: &State) -> Result<Option<usize>> {
        let part = self.part(state)?;
        Ok(self.placed(part).map(|placed| placed.component))
    }

    /// What is solved is kept after an error.
    pub fn value(&mut self, state: &State, fold: &mut F) -> Result<F::Value> {
        let root = self.part(state)?;
        if self.placed(root).is_none() {
            let mut for_region = Costs::new(&self.costs.budget);
            let region = self.explore(root, &mut for_region)?;
            for members in components(region.parts.len(), |place| region.next(place)) {
                self.solve(&region, &members, fold)?;
            }
        }
        Ok(self.placed(root).expect("it is solved").value.clone())
    }

    fn explore(&mut self, root: PartId, costs: &mut Costs) -> Result<Region> {
        let (parts, options) = (IndexSet::from_iter([root]), OptionStack::new(&costs.budget));
        let mut region = Region { parts, options, starts: vec![0], players: F::PLAYERS.len() };
        let Region { parts, options, starts, players } = &mut region;
        while let Some(&part) = parts.get_index(starts.len().saturating_sub(1) / *players) {
            let first = options.len();
            for &player in F::PLAYERS {
                self.parts.options(part, player, options)?;
                starts.push(options.len());
            }
            let left = options.parts_of(first..options.len());
            parts.extend(left.iter().filter(|&&part| self.placed(part).is_none()));
            costs.tick_with(WORK_PER_MOVE * (1 + left.len() as Work), |lease| {
                let bytes =
                    BYTES_PER_NODE * parts.len() as u64 + BYTES_PER_MOVE * options.len() as u64;
                lease.cover(bytes, || {
                    format!("a game with cycles, unfinished after {} positions,", parts.len())
                })
            })?;
        }
        let count =
            parts.iter().map(|part| part.0 as usize + 1).fold(self.placed.len(), usize::max);
        let bytes = 2 * count * size_of::<Option<Placed<F::Value>>>();
        self.costs.lease.cover(bytes as u64, || format!("the values of {count} positions"))?;
        self.placed.resize(count, None);
        Ok(region)
    }

    fn solve(&mut self, region: &Region, members: &[usize], fold: &mut F) -> Result<()> {
        let inside: IndexSet<PartId, foldhash::fast::RandomState> =
            members.iter().map(|&place| region.parts[place]).collect();
        let mut graph = Vec::with_capacity(members.len());
        for &place in members {
            let mut moves = Moves::from_fn(|_| Vec::new());
            for &player in F::PLAYERS {
                for left in region.options(place, player) {
                    self.costs.tick(WORK_PER_MOVE)?;
                    moves[player].push(
                        match left.iter().find_map(|part| inside.get_index_of(part)) {
                            None => Link::Known(self.sum_of(left, fold)?),
                            Some(node) if self.count_alive(left) == 1 => Link::Node(node),
                            Some(_) => {
                                return Err(self.parts.fault(region.parts[place], ENDLESS_SPLITS));
                            }
                        },
                    );
                }
            }
            graph.push(moves);
        }
        let has_moves = !graph[0].left.is_empty() || !graph[0].right.is_empty();
        for (part, value) in inside.iter().zip(fold.solve(&graph)?) {
            self.placed[part.0 as usize] =
                Some(Placed { value, component: self.components, has_moves });
        }
        self.components += 1;
        Ok(())
    }

    fn count_alive(&self, parts: &[PartId]) -> usize {
        parts
            .iter()
            .filter(|&&part| self.placed(part).is_none_or(|placed| placed.has_moves))
            .count()
    }

    fn sum_of(&self, parts: &[PartId], fold: &mut F) -> Result<F::Value> {
        let mut values =
            parts.iter().map(|&part| &self.placed(part).expect("it comes earlier").value);
        let first = values.next().cloned().unwrap_or_else(|| fold.nothing());
        values.try_fold(first, |sum, value| fold.add(&sum, value))
    }
}

const ENDLESS_SPLITS: &str = "a move splits a position into parts of which one can lead back to it, \
                              so there can be ever more parts";
