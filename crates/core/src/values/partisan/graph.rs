//! Games as graphs, in which play may return to a position.

use std::hash::Hash;

use indexmap::IndexSet;
use petgraph::graph::{DiGraph, NodeIndex};

use super::{Pair, Player};
use crate::runtime::{Budget, Result, Ticker, Work};

/// With room for finding the components, and for a copy of each.
pub const BYTES_PER_NODE: u64 = 400;
pub const BYTES_PER_MOVE: u64 = 120;
const WORK_PER_MOVE: Work = 60;

/// Where a move leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Link<Value, Node = usize> {
    /// Out of the graph, to a game of this value.
    Known(Value),
    Node(Node),
}

impl<Value> Link<Value> {
    pub fn map<Other>(self, change: impl FnOnce(Value) -> Other) -> Link<Other> {
        match self {
            Self::Known(value) => Link::Known(change(value)),
            Self::Node(node) => Link::Node(node),
        }
    }

    pub fn node(&self) -> Option<usize> {
        if let Self::Node(node) = *self { Some(node) } else { None }
    }
}

/// The moves of one node. A graph is a slice of these.
pub type Moves<Value> = Pair<Vec<Link<Value>>>;

/// For play in turns, where node n stands twice: as 2n with Left to move, and as 2n + 1 with Right.
pub fn twins_after<Value>(graph: &[Moves<Value>], twin: usize) -> impl Iterator<Item = usize> {
    let nodes = graph[twin / 2][Player::BOTH[twin % 2]].iter().filter_map(Link::node);
    nodes.map(move |node| 2 * node + 1 - twin % 2)
}

/// The strongly connected components, each after all that it leads to.
pub fn components<Next: Iterator<Item = usize>>(
    nodes: usize,
    next: impl Fn(usize) -> Next,
) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), (), usize>::default();
    let indices: Vec<_> = (0..nodes).map(|_| graph.add_node(())).collect();
    graph.extend_with_edges(
        indices
            .iter()
            .flat_map(|&from| next(from.index()).map(move |to| (from, NodeIndex::new(to)))),
    );
    let members =
        |component: Vec<NodeIndex<usize>>| component.iter().map(|it| it.index()).collect();
    petgraph::algo::kosaraju_scc(&graph).into_iter().map(members).collect()
}

/// The value of each node. `solve` gets each component as a graph of its own.
pub fn by_components<Value: Copy>(
    graph: &[Moves<Value>],
    mut solve: impl FnMut(Vec<Moves<Value>>) -> Result<Vec<Value>>,
) -> Result<Vec<Value>> {
    if graph.len() == 1 {
        return solve(graph.to_vec());
    }
    let next =
        |node: usize| graph[node].left.iter().chain(&graph[node].right).filter_map(Link::node);
    // What each node is to the component at hand.
    let mut links = vec![Link::Node(0); graph.len()];
    for members in components(graph.len(), next) {
        for (place, &node) in members.iter().enumerate() {
            links[node] = Link::Node(place);
        }
        let inside = |link: &Link<Value>| link.node().map_or(*link, |node| links[node]);
        let moves = |&node: &usize| {
            Moves::from_fn(|player| graph[node][player].iter().map(inside).collect())
        };
        for (&node, value) in members.iter().zip(solve(members.iter().map(moves).collect())?) {
            links[node] = Link::Known(value);
        }
    }
    let value = |link| if let Link::Known(value) = link { Some(value) } else { None };
    Ok(links.into_iter().filter_map(value).collect())
}

/// A graph, with the name of each node. Its roots come first.
pub struct Explored<Name, Value> {
    pub names: IndexSet<Name, foldhash::fast::RandomState>,
    pub graph: Vec<Moves<Value>>,
}

/// Numbers all that `moves` leads to from `roots`.
pub fn explore<Name: Copy + Eq + Hash, Value>(
    roots: impl IntoIterator<Item = Name>,
    budget: &Budget,
    mut moves: impl FnMut(Name, Player) -> Result<Vec<Link<Value, Name>>>,
) -> Result<Explored<Name, Value>> {
    let (mut names, mut graph) = (IndexSet::from_iter(roots), Vec::new());
    let (mut lease, mut bytes, mut ticker) = (budget.lease(), 0, Ticker::default());
    while let Some(&name) = names.get_index(graph.len()) {
        let mut own = Moves::from_fn(|_| Vec::new());
        for player in Player::BOTH {
            own[player].extend(moves(name, player)?.into_iter().map(|link| match link {
                Link::Known(value) => Link::Known(value),
                Link::Node(name) => Link::Node(names.insert_full(name).0),
            }));
        }
        let count = (own.left.len() + own.right.len()) as u64;
        bytes += BYTES_PER_NODE + BYTES_PER_MOVE * count;
        lease.cover(bytes, || format!("a game of {} positions with cycles", names.len()))?;
        ticker.tick(WORK_PER_MOVE * (1 + count), budget)?;
        graph.push(own);
    }
    Ok(Explored { names, graph })
}
