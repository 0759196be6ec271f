//! Distances between vertices. Rules mostly measure from a few, so those searches are kept.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use super::Graph;
use crate::Fault;
use crate::arithmetic::Computed;

/// The distance where there is no path. It is above every real one, so comparisons come out right.
pub(crate) const NO_PATH: i64 = 1_000_000_000;

/// Searches are kept up to about this many vertices in all, within the two counts that follow.
const KEPT_VERTICES: usize = 1 << 20;
const FEWEST_KEPT: usize = 4;
const MOST_KEPT: usize = 32;

/// The index of a vertex among the vertices, of which there are at most 30 million.
type Place = u32;

/// What has been found of a graph's distances. It is no part of the graph's value.
#[derive(Default)]
pub(super) struct Distances(Mutex<Searches>);

impl PartialEq for Distances {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Distances {}

#[derive(Default)]
struct Searches {
    /// The latest used comes last.
    kept: Vec<Search>,
    /// The end and then the start of each edge of a directed graph, rising, once a search needs them.
    reversed_edges: Vec<[Place; 2]>,
    #[cfg(test)]
    visits: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Heading {
    AlongEdges,
    AgainstEdges,
}

/// A breadth-first search, which goes only as far as it has been asked to.
struct Search {
    root: Place,
    heading: Heading,
    /// The vertex that it was started for.
    first_goal: Place,
    /// One more than the distance of each vertex, or 0 until that is known.
    levels: Vec<u32>,
    queue: VecDeque<Place>,
}

impl Graph {
    pub(crate) fn distance(&self, from: i64, to: i64) -> Computed {
        let place = |vertex| self.place_of(vertex).map(|it| it as Place).ok_or(Fault::NoSuchVertex);
        let (from, to) = (place(from)?, place(to)?);
        let mut searches = self.distances.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut search = searches.take_for(self, from, to);
        let goal = if search.root == from { to } else { from };
        let distance = searches.advance(self, &mut search, goal);
        searches.kept.push(search);
        Ok(distance)
    }
}

impl Searches {
    /// A search from either end, which is a kept one if that will do.
    fn take_for(&mut self, graph: &Graph, from: Place, to: Place) -> Search {
        let back = if graph.is_directed() { Heading::AgainstEdges } else { Heading::AlongEdges };
        let will_do = |search: &Search| {
            [(from, Heading::AlongEdges), (to, back)].contains(&(search.root, search.heading))
        };
        if let Some(index) = self.kept.iter().rposition(will_do) {
            return self.kept.remove(index);
        }
        // A goal that comes up again is likely to be the end that stays fixed.
        let goal_recurs = self.kept.iter().any(|search| search.first_goal == to);
        let count = graph.vertices.len();
        if self.kept.len() == (KEPT_VERTICES / count).clamp(FEWEST_KEPT, MOST_KEPT) {
            self.kept.remove(0);
        }
        let (root, first_goal, heading) =
            if goal_recurs { (to, from, back) } else { (from, to, Heading::AlongEdges) };
        if heading == Heading::AgainstEdges && self.reversed_edges.is_empty() {
            let reversed =
                |[from, to]: [i64; 2]| [to, from].map(|it| graph.place_of_known(it) as Place);
            self.reversed_edges = graph.edges().map(reversed).collect();
            self.reversed_edges.sort_unstable();
        }
        let mut levels = vec![0; count];
        levels[root as usize] = 1;
        Search { root, heading, first_goal, levels, queue: [root].into() }
    }

    /// Goes on with `search` until it knows the distance of `goal`.
    fn advance(&mut self, graph: &Graph, search: &mut Search, goal: Place) -> i64 {
        while search.levels[goal as usize] == 0 {
            let Some(place) = search.queue.pop_front() else { return NO_PATH };
            #[cfg(test)]
            {
                self.visits += 1;
            }
            let level = search.levels[place as usize] + 1;
            match search.heading {
                Heading::AlongEdges => {
                    for &neighbour in graph.neighbours_at(place as usize) {
                        search.reach(graph.place_of_known(neighbour) as Place, level);
                    }
                }
                Heading::AgainstEdges => {
                    let first = self.reversed_edges.partition_point(|&[end, _]| end < place);
                    let edges = self.reversed_edges[first..].iter();
                    for &[_, start] in edges.take_while(|&&[end, _]| end == place) {
                        search.reach(start, level);
                    }
                }
            }
        }
        i64::from(search.levels[goal as usize] - 1)
    }
}

impl Search {
    fn reach(&mut self, place: Place, level: u32) {
        if self.levels[place as usize] == 0 {
            self.levels[place as usize] = level;
            self.queue.push_back(place);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Direction, Edge};
    use super::*;

    const DIRECTIONS: [Direction; 2] = [Direction::BothWays, Direction::OneWay];

    #[test]
    fn distances_from_and_to_fixed_vertices_take_one_search_each() {
        const LAST: i64 = 2000;
        let edges: Vec<Edge> = (0..LAST).map(|from| Edge { from, to: from + 1 }).collect();
        for direction in DIRECTIONS {
            let path = Graph::new(direction, &edges, Vec::new()).unwrap();
            for vertex in 0..=LAST {
                assert_eq!(path.distance(0, vertex), Ok(vertex));
                assert_eq!(path.distance(vertex, LAST), Ok(LAST - vertex));
            }
            let visits = path.distances.0.lock().unwrap().visits;
            assert!(visits < 5 * LAST as usize, "{visits}");
        }
    }

    #[test]
    fn kept_searches_agree_with_floyd_and_warshall() {
        const COUNT: usize = 50;
        let mut rng = fastrand::Rng::with_seed(1);
        for direction in DIRECTIONS {
            let name = |place: usize| 3 * place as i64;
            let mut table = [[NO_PATH; COUNT]; COUNT];
            let mut edges = Vec::new();
            for _ in 0..70 {
                let (from, to) = (rng.usize(..COUNT), rng.usize(..COUNT));
                edges.push(Edge { from: name(from), to: name(to) });
                table[from][to] = 1;
                if direction == Direction::BothWays {
                    table[to][from] = 1;
                }
            }
            (0..COUNT).for_each(|place| table[place][place] = 0);
            for via in 0..COUNT {
                for (from, to) in (0..COUNT * COUNT).map(|pair| (pair / COUNT, pair % COUNT)) {
                    table[from][to] = table[from][to].min(table[from][via] + table[via][to]);
                }
            }
            let graph = Graph::new(direction, &edges, (0..COUNT).map(name).collect()).unwrap();
            for _ in 0..20_000 {
                let (from, to) = (rng.usize(..COUNT), rng.usize(..COUNT));
                assert_eq!(graph.distance(name(from), name(to)), Ok(table[from][to]));
            }
        }
    }
}
