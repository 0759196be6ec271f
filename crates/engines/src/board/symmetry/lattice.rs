//! Finds rows and columns in which the moves are the same everywhere.
//!
//! If the actions are exactly the placements of some shapes wherever their needs lie on the sites,
//! then the game of any position is that of the shapes on an endless lattice. It is unchanged by a
//! shift, and by each reflection or turn that carries the shapes to themselves.

use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};

use crate::board::model::{Action, Fact, Model, sorted};

/// How many of the likeliest ways to cut the sites into rows are verified.
const MOST_TRIED: usize = 3;

/// One of the eight symmetries of a square. Transposing comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Isometry {
    pub transposes: bool,
    pub flips_rows: bool,
    pub flips_columns: bool,
}

/// A rectangle with no more columns than rows, whose sites are numbered row by row.
pub struct Lattice {
    pub rows: usize,
    pub columns: usize,
    /// Those that carry the shapes to themselves, the identity first.
    pub isometries: Vec<Isometry>,
    /// For each turn, every placement of its shapes in the rectangle.
    pub actions: Vec<Vec<Action>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Spot {
    row: i32,
    column: i32,
    plane: usize,
}

/// An action on the lattice, with the first of its needs at the origin.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Shape {
    need: Vec<Spot>,
    clear: Vec<Spot>,
    set: Vec<Spot>,
}

/// Site `first` starts a row of `width` sites.
#[derive(Clone, Copy)]
struct Cut {
    first: usize,
    width: usize,
}

impl Cut {
    fn spot(self, fact: Fact) -> Spot {
        let offset = fact.site - self.first;
        Spot {
            row: (offset / self.width) as i32,
            column: (offset % self.width) as i32,
            plane: fact.plane,
        }
    }

    /// The right cut keeps the sites of each action close together.
    fn spread(self, sample: &[&Action]) -> i32 {
        let spread = |action: &&Action| {
            let spots = || action.facts().map(|fact| self.spot(fact));
            extent(spots().map(|spot| spot.row)).len()
                + extent(spots().map(|spot| spot.column)).len()
        };
        sample.iter().map(spread).sum::<usize>() as i32
    }
}

fn extent(numbers: impl Iterator<Item = i32> + Clone) -> std::ops::Range<i32> {
    numbers.clone().min().unwrap_or(0)..numbers.max().map_or(0, |last| last + 1)
}

impl Isometry {
    fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|code| Self {
            transposes: code & 4 != 0,
            flips_rows: code & 2 != 0,
            flips_columns: code & 1 != 0,
        })
    }

    fn apply(self, Spot { row, column, plane }: Spot) -> Spot {
        let (row, column) = if self.transposes { (column, row) } else { (row, column) };
        Spot {
            row: if self.flips_rows { -row } else { row },
            column: if self.flips_columns { -column } else { column },
            plane,
        }
    }
}

impl Shape {
    fn new<T: Copy>(lists: [&Vec<T>; 3], spot_of: impl Fn(T) -> Spot) -> Self {
        let origin = lists[0]
            .iter()
            .map(|&item| spot_of(item))
            .min()
            .expect("play ends, so every move has a need");
        let [need, clear, set] = lists.map(|list| {
            let relative = |spot: Spot| Spot {
                row: spot.row - origin.row,
                column: spot.column - origin.column,
                ..spot
            };
            let mut spots: Vec<Spot> = list.iter().map(|&item| relative(spot_of(item))).collect();
            spots.sort_unstable();
            spots
        });
        Self { need, clear, set }
    }

    fn turned(&self, isometry: Isometry) -> Self {
        Self::new([&self.need, &self.clear, &self.set], |spot| isometry.apply(spot))
    }

    /// Every placement whose needs are on the board, without the cleared facts that are off it.
    /// `None` if one would set a fact off the board, where play on the endless lattice could go on.
    fn placements(
        &self,
        board: &IndexMap<Spot, Fact, foldhash::fast::RandomState>,
    ) -> Option<Vec<Action>> {
        let mut actions = Vec::new();
        for anchor in board.keys().filter(|anchor| anchor.plane == self.need[0].plane) {
            let fact = |spot: &Spot| {
                board
                    .get(&Spot {
                        row: anchor.row + spot.row,
                        column: anchor.column + spot.column,
                        ..*spot
                    })
                    .copied()
            };
            if let Some(need) = self.need.iter().map(fact).collect::<Option<_>>() {
                let set = self.set.iter().map(fact).collect::<Option<_>>()?;
                let clear = self.clear.iter().filter_map(fact).collect();
                actions.push(Action { need: sorted(need), clear: sorted(clear), set: sorted(set) });
            }
        }
        Some(actions)
    }
}

/// The shapes of these actions, if they are all the placements of those shapes.
fn shapes_of(
    actions: &[Action],
    cut: Cut,
    board: &IndexMap<Spot, Fact, foldhash::fast::RandomState>,
) -> Option<IndexSet<Shape>> {
    // At an edge a move clears less, so those that differ in nothing else are taken for one shape.
    let mut cleared: IndexMap<Shape, Vec<Spot>> = IndexMap::new();
    let mut exact = IndexSet::new();
    for action in actions {
        let mut shape =
            Shape::new([&action.need, &action.clear, &action.set], |fact| cut.spot(fact));
        exact.insert(shape.clone());
        let clear = std::mem::take(&mut shape.clear);
        cleared.entry(shape).or_default().extend(clear);
    }
    let united = cleared.into_iter().map(|(shape, mut clear)| {
        clear.sort_unstable();
        clear.dedup();
        Shape { clear, ..shape }
    });
    let wanted: HashSet<&Action> = actions.iter().collect();
    [united.collect(), exact].into_iter().find(|shapes: &IndexSet<Shape>| {
        let mut found = HashSet::default();
        let only_wanted = shapes.iter().all(|shape| {
            let placed = shape
                .placements(board)
                .filter(|placed| placed.iter().all(|action| wanted.contains(action)));
            placed.map(|placed| found.extend(placed)).is_some()
        });
        only_wanted && found.len() == wanted.len()
    })
}

impl Lattice {
    /// Renumbers the sites of `model` if it finds a rectangle of at most `most_sites`.
    pub fn find(model: &mut Model, most_sites: usize) -> Option<Self> {
        let sites = model.sites();
        let (&least, &greatest) = (sites.first()?, sites.last()?);
        let step = model.actions().count().div_ceil(64).max(1);
        let sample: Vec<&Action> = model.actions().step_by(step).collect();
        // Numbering mostly starts at 0 or 1, but the first sites may be missing.
        let firsts: IndexSet<usize> = [least, least.min(1), 0].into();
        let widths = 1..(greatest - least + 1).clamp(2, 128);
        let mut cuts: Vec<Cut> = widths
            .flat_map(|width| firsts.iter().map(move |&first| Cut { first, width }))
            .collect();
        cuts.sort_by_cached_key(|cut| cut.spread(&sample));
        cuts.into_iter().take(MOST_TRIED).find_map(|cut| Self::verify(model, cut, most_sites))
    }

    fn verify(model: &mut Model, cut: Cut, most_sites: usize) -> Option<Self> {
        let board: IndexMap<Spot, Fact, _> =
            model.definitions.iter().map(|&(fact, _)| (cut.spot(fact), fact)).collect();
        let upright = extent(board.keys().map(|spot| spot.row)).len()
            >= extent(board.keys().map(|spot| spot.column)).len();
        let standing = Isometry { transposes: !upright, ..Isometry::default() };
        let spots = || board.keys().map(|&spot| standing.apply(spot));
        let (rows, columns) =
            (extent(spots().map(|spot| spot.row)), extent(spots().map(|spot| spot.column)));
        if rows.len() * columns.len() > most_sites {
            return None;
        }
        let mut shapes: Vec<IndexSet<Shape>> = Vec::new();
        for turn in &model.turns {
            shapes.push(
                shapes_of(turn, cut, &board)?.iter().map(|shape| shape.turned(standing)).collect(),
            );
        }

        let site = |spot: Spot| {
            (spot.row - rows.start) as usize * columns.len()
                + (spot.column - columns.start) as usize
        };
        let mut rectangle = IndexMap::default();
        for (row, column) in
            rows.clone().flat_map(|row| columns.clone().map(move |column| (row, column)))
        {
            let spots = (0..model.planes).map(|plane| Spot { row, column, plane });
            rectangle
                .extend(spots.map(|spot| (spot, Fact { site: site(spot), plane: spot.plane })));
        }
        let placed = |shapes: &IndexSet<Shape>| {
            shapes.iter().map(|shape| shape.placements(&rectangle)).collect::<Option<Vec<_>>>()
        };
        let actions =
            shapes.iter().map(|shapes| Some(placed(shapes)?.concat())).collect::<Option<_>>()?;
        let keeps_shapes = |isometry: &Isometry| {
            shapes.iter().all(|own| own.iter().all(|shape| own.contains(&shape.turned(*isometry))))
        };
        let isometries = Isometry::all().filter(keeps_shapes).collect();

        let sites: HashMap<usize, usize> =
            board.iter().map(|(&spot, fact)| (fact.site, site(standing.apply(spot)))).collect();
        model.renumber(|old| sites[&old]);
        Some(Self { rows: rows.len(), columns: columns.len(), isometries, actions })
    }
}
