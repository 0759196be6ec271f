//! `reachable` and `components`, with the position left open.

use std::collections::{BTreeMap, BTreeSet};

use super::evaluate::Evaluator;
use super::symbol::{Item, Symbol};
use super::{Lifted, Stop};
use crate::layout::{LANES, numbers};
use crate::logic::{Bit, Flood, MOST_NODES};
use caniwin_lang::builtins::boards;
use caniwin_lang::{Builtin, Expr, Type, Value};

/// Vertices or cells, each after where it is present.
type Named = Vec<(Bit, Value)>;

/// The vertices of a graph or the cells of a board as nodes, and a node for each edge that may be missing.
#[derive(Default)]
struct Network {
    /// A graph may leave gaps, and an edge has no name.
    names: Vec<Option<Value>>,
    neighbours: Vec<Vec<usize>>,
    /// Where a path may step onto each node.
    within: Vec<Bit>,
}

impl Network {
    fn node(&self, name: &Value) -> Lifted<usize> {
        self.names.iter().position(|it| it.as_ref() == Some(name)).ok_or(Stop::MAY_FAIL)
    }

    fn add_node(&mut self, name: Option<Value>, within: Bit) -> usize {
        self.names.push(name);
        self.neighbours.push(Vec::new());
        self.within.push(within);
        self.names.len() - 1
    }

    fn add_edge(&mut self, first: usize, second: usize) {
        self.neighbours[first].push(second);
        self.neighbours[second].push(first);
    }

    /// The vertices or cells that are `reached`, as a value of this type.
    fn collection(&self, reached: Vec<Bit>, ty: &Type) -> Lifted<Symbol> {
        let named =
            self.names.iter().zip(reached).filter_map(|(name, it)| Some((name.as_ref()?, it)));
        if *ty == Type::Set {
            return Symbol::set(BTreeMap::from_iter(named.map(|(name, it)| (name.int(), it))));
        }
        let item =
            |(name, present): (&Value, Bit)| Item { present, symbol: Symbol::Known(name.clone()) };
        Ok(Symbol::list(named.map(item).collect()))
    }
}

impl Evaluator<'_> {
    pub fn reachable(&mut self, builtin: Builtin, call: &Expr) -> Lifted<Symbol> {
        let has_one_start = matches!(call.args[1].ty, Type::Int | Type::Tuple(_));
        let named = match has_one_start {
            true => vec![(Bit::TRUE, self.fixed_value(&call.args[1])?)],
            false => self.fixed_items(&call.args[1])?,
        };
        let mut network = self.network(builtin, &call.args[0], &call.args[2..], &named)?;
        let has_within = call.args.len() > 2;
        let starts = self.nodes_of(&network, &named)?;
        for ((&start, within), name) in starts.iter().zip(&mut network.within).zip(&network.names) {
            if name.is_some() && !has_within || has_one_start && start == Bit::TRUE {
                *within = Bit::TRUE;
            }
            let is_outside = self.logic.and(start, !*within);
            self.rule_out(is_outside)?;
        }
        let reached = self.flood(&network, starts);
        network.collection(reached, &call.ty)
    }

    /// There is a piece for each node that is the first of its own.
    pub fn components(&mut self, builtin: Builtin, call: &Expr) -> Lifted<Symbol> {
        let network = self.network(builtin, &call.args[0], &call.args[1..], &Named::new())?;
        let mut pieces = Vec::new();
        for node in (0..network.names.len()).filter(|&node| network.names[node].is_some()) {
            let mut starts = vec![Bit::FALSE; network.names.len()];
            starts[node] = network.within[node];
            let reached = self.flood(&network, starts);
            let has_earlier = self.logic.exists(reached[..node].to_vec());
            let present = self.logic.and(network.within[node], !has_earlier);
            pieces.push(Item { present, symbol: network.collection(reached, call.item_type())? });
            self.count_work()?;
        }
        Ok(Symbol::list(pieces))
    }

    fn flood(&mut self, network: &Network, starts: Vec<Bit>) -> Vec<Bit> {
        let graph = self.logic.add_graph(&network.neighbours);
        self.logic.reached(Flood {
            graph,
            starts: starts.into(),
            within: network.within[..].into(),
        })
    }

    /// For each node, whether it is among the `named`.
    fn nodes_of(&mut self, network: &Network, named: &Named) -> Lifted<Vec<Bit>> {
        let mut nodes = vec![Bit::FALSE; network.names.len()];
        for (present, name) in named {
            let node = network.node(name)?;
            nodes[node] = self.logic.or(nodes[node], *present);
        }
        Ok(nodes)
    }

    /// `rest` are the arguments from WITHIN on.
    fn network(
        &mut self,
        builtin: Builtin,
        over: &Expr,
        rest: &[Expr],
        starts: &Named,
    ) -> Lifted<Network> {
        let within = rest.first().map(|within| self.fixed_items(within)).transpose()?;
        let mut network = match builtin {
            Builtin::Reachable | Builtin::Components => self.of_graph(over)?,
            Builtin::ReachableCells | Builtin::ComponentsOfCells => {
                self.of_board(over, rest.get(1))?
            }
            _ => self.of_edges(over, starts.iter().chain(within.iter().flatten()))?,
        };
        self.require_room(network.names.len())?;
        self.logic.steps += network.names.len().pow(2) / 8;
        if let Some(within) = within {
            let given = self.nodes_of(&network, &within)?;
            for node in (0..given.len()).filter(|&node| network.names[node].is_some()) {
                network.within[node] = given[node];
            }
        }
        Ok(network)
    }

    /// Only the cutting into parts takes more nodes than a word has lanes.
    fn require_room(&self, nodes: usize) -> Lifted<()> {
        let may_split = self.instance.program.obstacle_to_sums().is_none();
        let most = if may_split { MOST_NODES } else { LANES };
        (nodes <= most).then_some(()).ok_or(Stop::OTHER_GRAPH)
    }

    fn of_graph(&mut self, over: &Expr) -> Lifted<Network> {
        let graph = self.fixed_value(over)?.graph().clone();
        (!graph.is_directed()).then_some(()).ok_or(Stop::OTHER_GRAPH)?;
        self.require_room(usize::try_from(graph.span().high).map_or(0, |last| last + 1))?;
        let mut network = Network::default();
        for vertex in 0..=graph.span().high {
            let place = graph.place_of(vertex);
            let node = network.add_node(place.map(|_| vertex.into()), Bit::known(place.is_some()));
            let around = place.into_iter().flat_map(|place| graph.neighbours_at(place));
            network.neighbours[node] = around.map(|&next| next as usize).collect();
        }
        Ok(network)
    }

    fn of_board(&mut self, board: &Expr, touching: Option<&Expr>) -> Lifted<Network> {
        let cells = Builtin::Cells.apply(&[self.shape(board)?])?;
        self.require_room(cells.items().len())?;
        let steps = boards::steps(touching.map(|it| self.fixed_number(it)).transpose()?)?;
        let places: Vec<Vec<i64>> = cells.items().iter().map(numbers).collect();
        let mut network = Network::default();
        for (cell, from) in cells.items().iter().zip(&places) {
            let node = network.add_node(Some(cell.clone()), Bit::TRUE);
            let touches = |to: &[i64]| steps.contains(&[to[0] - from[0], to[1] - from[1]]);
            network.neighbours[node] =
                (0..places.len()).filter(|&it| touches(&places[it])).collect();
        }
        Ok(network)
    }

    /// A vertex is there where one of its edges is.
    fn of_edges<'n>(
        &mut self,
        pairs: &Expr,
        more: impl Iterator<Item = &'n (Bit, Value)>,
    ) -> Lifted<Network> {
        let edges = self.fixed_items(pairs)?;
        let ends = edges.iter().flat_map(|(_, pair)| numbers(pair));
        let vertices: BTreeSet<i64> = ends.chain(more.map(|(_, name)| name.int())).collect();
        self.require_room(vertices.len())?;
        let mut network = Network::default();
        for &vertex in &vertices {
            (vertex >= 0).then_some(()).ok_or(Stop::MAY_FAIL)?;
            network.add_node(Some(vertex.into()), Bit::FALSE);
        }
        for (present, pair) in edges {
            let [from, to] = pair.items() else { return Err(Stop::MAY_FAIL) };
            let [from, to] = [network.node(from)?, network.node(to)?];
            if present == Bit::TRUE {
                network.add_edge(from, to);
            } else {
                let edge = network.add_node(None, present);
                network.add_edge(from, edge);
                network.add_edge(edge, to);
            }
            for end in [from, to] {
                network.within[end] = self.logic.or(network.within[end], present);
            }
        }
        Ok(network)
    }
}
