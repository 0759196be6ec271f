//! The canonical graph of a stopper: no move is dominated or reversible, and no two nodes are equal.

use foldhash::HashSet;

use super::survival::{Draft, Place};
use super::{BYTES_PER_OPTION, Row, Stopper};
use crate::runtime::Result;
use crate::runtime::slices::next_number;
use crate::values::partisan::graph::{Link, Moves, by_components};
use crate::values::partisan::{Form, Forms, Options, Pair, Player};

impl Forms {
    /// The value of each node of a graph with no alternating cycle.
    pub(super) fn stoppers(&mut self, graph: &[Moves<Stopper>]) -> Result<Vec<Stopper>> {
        by_components(graph, |component| self.stoppers_of_component(component))
    }

    pub(super) fn stoppers_of_component(
        &mut self,
        graph: Vec<Moves<Stopper>>,
    ) -> Result<Vec<Stopper>> {
        if let Some(row) = only_row(&graph)
            && let Some(known) = self.known_row(&row)?
        {
            return Ok(vec![known]);
        }
        let (mut draft, mut has_changed) = (Draft::new(graph), true);
        // A node that has been simplified may offer new replies, which reverse moves to it.
        while std::mem::take(&mut has_changed) {
            for node in 0..draft.graph.len() {
                for player in Player::BOTH {
                    let simpler = self.simpler_options(&mut draft, node, player)?;
                    has_changed |= simpler != draft.graph[node][player];
                    draft.graph[node][player] = simpler;
                }
            }
        }
        by_components(&draft.graph, |component| self.store(component))
    }

    /// The value of a row that is short, or that is canonical and stored.
    fn known_row(&mut self, row: &Row) -> Result<Option<Stopper>> {
        let shorts = |player| row[player].iter().map(|it| it.short()).collect::<Option<_>>();
        if let (Some(left), Some(right)) = (shorts(Player::Left), shorts(Player::Right)) {
            return Ok(Some(Stopper::Short(self.game(&mut Options { left, right })?)));
        }
        Ok(self.loopy.rows.get_index_of(row).map(|place| Stopper::Loopy(place as u32)))
    }

    fn simpler_options(
        &mut self,
        draft: &mut Draft,
        node: usize,
        player: Player,
    ) -> Result<Vec<Place>> {
        let mut waiting = draft.graph[node][player].clone();
        waiting = self.undominated(draft, waiting, player)?;
        let (mut seen, mut kept) = (HashSet::default(), Vec::new());
        while let Some(option) = waiting.pop() {
            if !seen.insert(option) {
                continue;
            }
            let Some(reply) = self.reply_that_reverses(draft, node, option, player.other())? else {
                kept.push(option);
                continue;
            };
            for index in 0..draft.count_options(self, reply, player) {
                waiting.push(draft.option(self, reply, player, index)?);
            }
        }
        self.undominated(draft, kept, player)
    }

    fn reply_that_reverses(
        &mut self,
        draft: &mut Draft,
        node: usize,
        option: Place,
        replier: Player,
    ) -> Result<Option<Place>> {
        for index in 0..draft.count_options(self, option, replier) {
            let reply = draft.option(self, option, replier, index)?;
            if draft.favours(self, replier, reply, Link::Node(node))? {
                return Ok(Some(reply));
            }
        }
        Ok(None)
    }

    /// In order. Of equal options it keeps the first, so one that is known before a node.
    fn undominated(
        &mut self,
        draft: &mut Draft,
        mut options: Vec<Place>,
        player: Player,
    ) -> Result<Vec<Place>> {
        options.sort_unstable();
        let mut kept = Vec::new();
        'options: for option in options {
            for &rival in &kept {
                if draft.favours(self, player, rival, option)? {
                    continue 'options;
                }
            }
            for rival in std::mem::take(&mut kept) {
                if !draft.favours(self, player, option, rival)? {
                    kept.push(rival);
                }
            }
            kept.push(option);
        }
        Ok(kept)
    }

    /// Stores a component that has no move to spare. Nodes that are equal then have equal options,
    /// so either all of a cycle is stored already or none of it.
    fn store(&mut self, graph: Vec<Moves<Stopper>>) -> Result<Vec<Stopper>> {
        if let Some(row) = only_row(&graph) {
            return Ok(vec![self.known_row(&row)?.map_or_else(|| self.push_row(row), Ok)?]);
        }
        let shorts: Vec<_> = graph.iter().map(short_options).collect();
        let (mut draft, mut values) = (Draft::new(graph), Vec::new());
        // The nodes that get a row of their own.
        let mut fresh: Vec<usize> = Vec::new();
        'nodes: for (node, own) in shorts.iter().enumerate() {
            let stored = self.loopy.on_cycles.get(own).filter(|_| fresh.is_empty()).cloned();
            let stored = stored.into_iter().flatten().map(|it| (Link::Known(it), it));
            let alike = fresh.iter().filter(|&&other| shorts[other] == *own);
            let rivals: Vec<_> =
                stored.chain(alike.map(|&it| (Link::Node(it), values[it]))).collect();
            for (place, value) in rivals {
                if draft.are_equal(self, Link::Node(node), place)? {
                    values.push(value);
                    continue 'nodes;
                }
            }
            values.push(Stopper::Loopy(next_number(self.loopy.rows.len() + fresh.len())?));
            fresh.push(node);
        }
        for node in fresh {
            let stopper = self.push_row(row_of(&draft.graph[node], |other| values[other]))?;
            debug_assert_eq!(stopper, values[node]);
            self.loopy.on_cycles.entry(shorts[node].clone()).or_default().push(stopper);
        }
        Ok(values)
    }

    fn push_row(&mut self, row: Row) -> Result<Stopper> {
        self.other_bytes += BYTES_PER_OPTION * (row.left.len() + row.right.len()) as u64;
        Ok(Stopper::Loopy(next_number(self.loopy.rows.insert_full(row).0)?))
    }
}

pub(super) fn row_of(moves: &Moves<Stopper>, value: impl Fn(usize) -> Stopper) -> Row {
    Row::from_fn(|player| {
        let mut options = Vec::from_iter(moves[player].iter().map(|link| match *link {
            Link::Known(stopper) => stopper,
            Link::Node(node) => value(node),
        }));
        options.sort_unstable();
        options.dedup();
        options
    })
}

/// The options of a component that has no cycle.
fn only_row(component: &[Moves<Stopper>]) -> Option<Row> {
    let [moves] = component else { return None };
    let has_pass = moves.left.iter().chain(&moves.right).any(|link| link.node().is_some());
    (!has_pass).then(|| row_of(moves, |_| Stopper::ZERO))
}

fn short_options(moves: &Moves<Stopper>) -> Pair<Vec<Form>> {
    Pair::from_fn(|player| {
        let short = |link: &Place| if let Link::Known(it) = link { it.short() } else { None };
        let mut forms = Vec::from_iter(moves[player].iter().filter_map(short));
        forms.sort_unstable();
        forms
    })
}
