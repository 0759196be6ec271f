//! Lifted rules as *ground moves*: cells that are tested, and cells that are written.

mod cubes;
mod moves;

pub use crate::logic::Values;
pub use cubes::{Cube, Literal};
use cubes::{Cubes, TANGLED};
use moves::Write;

use crate::layout::{Layout, Purpose, Shape, Site, Slot};
use crate::lift::{Action, Circuit, GREATEST_MEMBER, Lifted, Side, Stop};
use caniwin_core::runtime::Budget;
use caniwin_lang::{Instance, Origin, State};

const MOST_MOVES: usize = 50_000;
const BYTES_PER_MOVE: u64 = 2048;

/// Rules on every position that `board` holds. They can't fail on any of them.
pub struct Ground {
    pub board: Board,
    /// The moves of each player, or of both where they are alike.
    pub turns: Vec<Vec<GroundMove>>,
}

pub struct GroundMove {
    pub needs: Cube,
    /// Each with one value.
    pub writes: Vec<Literal>,
    pub origin: Origin,
}

/// The fields of a position as cells with small alphabets.
pub struct Board {
    pub cells: Vec<Cell>,
    layout: Layout,
    /// Of each cell.
    sites: Vec<Site>,
    /// Where two sets change places with each move, as `mine` and `theirs` do, each player's set keeps
    /// its cells. The partner of a cell is that of the same member in the other set, or else itself.
    partners: Option<Vec<usize>>,
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub field: usize,
    /// Cells of different fields that belong together, such as those of one member, have the same site.
    pub site: usize,
}

impl Ground {
    /// For a board that holds `start`. Endings, scores and `again` are left out.
    pub fn new(instance: &Instance, start: &State, budget: &Budget) -> Lifted<Self> {
        let Circuit { layout, logic, sides, .. } =
            Circuit::lift(instance, start, Purpose::Ground, budget)?;
        let mut cubes = Cubes::new(logic, &layout, budget);
        let mut board = Board::new(layout);
        let turns = match board.turns(&sides, &mut cubes, budget) {
            // A move that swaps two sets writes all that it reads, unless the cells stay with the players.
            Err(Stop::Unfit(_)) => {
                board.partners = Some(board.partners_of_two_sets().ok_or(TANGLED)?);
                board.turns(&sides, &mut cubes, budget)?
            }
            turns => turns?,
        };
        Ok(Self { board, turns })
    }

    pub fn cubes(&self) -> impl Iterator<Item = &Cube> {
        self.turns.iter().flatten().map(|ground_move| &ground_move.needs)
    }
}

impl Board {
    fn new(layout: Layout) -> Self {
        let mut cells = Vec::new();
        for (field, own) in layout.fields.iter().enumerate() {
            let site = |place: usize| match own.shape {
                Shape::Set => own.members[place] as usize,
                Shape::List | Shape::Rows(_) => place,
                // It belongs with no other cell.
                Shape::Number | Shape::Truth => GREATEST_MEMBER as usize + 1 + field,
            };
            cells.extend((0..own.slots.len()).map(|place| Cell { field, site: site(place) }));
        }
        Self { cells, sites: layout.sites().collect(), layout, partners: None }
    }

    /// Whether the players can only take turns, since their sets change places.
    pub fn alternates(&self) -> bool {
        self.partners.is_some()
    }

    /// The one value of each cell, if the board holds `state`.
    pub fn encode(&self, state: &State) -> Option<Vec<Values>> {
        let mut cells = Vec::with_capacity(self.cells.len());
        for (field, value) in self.layout.fields.iter().zip(&state.fields) {
            for (slot, number) in field.slots.iter().zip(field.contents(value)?) {
                let Slot::Site(site) = slot else { unreachable!("it has no counters") };
                cells.push(1 << self.layout.strips[site.strip].place_of(number)?);
            }
        }
        Some(match &self.partners {
            Some(partners) if state.turn == 1 => partners.iter().map(|&it| cells[it]).collect(),
            _ => cells,
        })
    }

    fn partners_of_two_sets(&self) -> Option<Vec<usize>> {
        let fields = &self.layout.fields;
        let sets = (0..fields.len()).filter(|&field| fields[field].shape == Shape::Set);
        let [first, second] = sets.collect::<Vec<_>>()[..] else { return None };
        let cells_of = |set| (0..self.cells.len()).filter(move |&it| self.cells[it].field == set);
        let mut partners: Vec<usize> = (0..self.cells.len()).collect();
        cells_of(first).zip(cells_of(second)).for_each(|(one, other)| partners.swap(one, other));
        Some(partners)
    }

    fn turns(
        &self,
        sides: &[Side],
        cubes: &mut Cubes,
        budget: &Budget,
    ) -> Lifted<Vec<Vec<GroundMove>>> {
        let (mut turns, mut lease) = (Vec::new(), budget.lease());
        for side in sides.iter().cycle().take(if self.alternates() { 2 } else { sides.len() }) {
            let mut moves = Vec::new();
            for action in &side.actions {
                let writes = self.writes(action, cubes);
                cubes.add_moves(action, &writes, &self.sites, &mut moves)?;
                let bytes = (moves.len() as u64).next_multiple_of(64) * BYTES_PER_MOVE;
                if moves.len() > MOST_MOVES || lease.cover(bytes, String::new).is_err() {
                    return Err(TANGLED);
                }
            }
            turns.push(moves);
        }
        if let Some(partners) = &self.partners {
            let lists = turns[1].iter_mut().flat_map(|it| [&mut it.needs, &mut it.writes]);
            for literals in lists {
                literals.iter_mut().for_each(|literal| literal.cell = partners[literal.cell]);
                literals.sort_unstable();
            }
        }
        Ok(turns)
    }

    /// As the first player's move, after which each set that changes places is in its partner's cells.
    fn writes(&self, action: &Action, cubes: &mut Cubes) -> Vec<Write> {
        let changed = &action.change.sites;
        let Some(partners) = &self.partners else {
            return changed.iter().map(|(&site, it)| Write { site, planes: it.clone() }).collect();
        };
        let mut writes = Vec::new();
        for (&site, &partner) in self.sites.iter().zip(partners) {
            let from = self.sites[partner];
            let planes = changed.get(&from).cloned().unwrap_or_else(|| cubes.logic.planes(from));
            if planes != cubes.logic.planes(site) {
                writes.push(Write { site, planes });
            }
        }
        writes
    }
}
