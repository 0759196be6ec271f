//! Lays the fields of a position out as cells with small alphabets.

use std::collections::BTreeSet;

use super::condition::{Condition, Literal, Values};
use super::symbol::{Guarded, Symbol};
use caniwin_lang::{Instance, Program, State, Type, Value};

const LARGEST_ALPHABET: usize = Values::BITS as usize;
pub const MOST_CELLS: usize = 1024;

/// How the sets of a position share cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sets {
    /// They never overlap, so one cell for each member says which of them holds it.
    Disjoint,
    /// Likewise, but they are two that change places with each move, as `mine` and `theirs` do.
    Alternating,
    Separate,
}

/// Cells that have one alphabet.
#[derive(Clone)]
pub struct Layer {
    pub source: Source,
    pub alphabet: Vec<i64>,
    first_cell: usize,
}

#[derive(Clone)]
pub enum Source {
    /// A cell's value is 0 if no set holds its member, and else the place of the set, from 1.
    Members { fields: Vec<usize>, members: BTreeSet<i64> },
    /// Every integer inside a field, in order. `like` is a value of the same shape.
    Items { field: usize, like: Value },
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub layer: usize,
    /// Cells of different layers that belong together, such as those of one member, have the same site.
    pub site: usize,
}

#[derive(Clone)]
pub struct Layout {
    pub layers: Vec<Layer>,
    pub cells: Vec<Cell>,
    sets: Sets,
}

/// What a move writes that a layout has no room for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Growth {
    Member { layer: usize, member: i64 },
    Value { layer: usize, value: i64 },
}

/// The integers inside a value, in order.
fn items(value: &Value) -> Vec<i64> {
    match value {
        Value::List(list) => list.iter().flat_map(items).collect(),
        number => vec![number.int()],
    }
}

fn has_same_shape(first: &Value, second: &Value) -> bool {
    match (first, second) {
        (Value::List(first), Value::List(second)) => {
            first.len() == second.len()
                && first.iter().zip(&**second).all(|(a, b)| has_same_shape(a, b))
        }
        _ => true,
    }
}

impl Sets {
    /// The ways that may suit these rules, the most compact first.
    pub fn candidates(instance: &Instance) -> &'static [Self] {
        let sets = instance.program.fields().filter(|field| field.ty == Type::Set);
        match sets.map(|field| instance.ranges[field.index]).collect::<Vec<_>>()[..] {
            [] | [_] => &[Self::Separate],
            // Members change sets with no write, so no range is tested then.
            [first, second] if first == second => {
                &[Self::Disjoint, Self::Alternating, Self::Separate]
            }
            _ => &[Self::Disjoint, Self::Separate],
        }
    }
}

impl Layout {
    /// The least layout that holds `start`, if there is a small one.
    pub fn new(program: &Program, start: &State, sets: Sets) -> Option<Self> {
        let (set_fields, others): (Vec<_>, Vec<_>) =
            program.fields().partition(|field| field.ty == Type::Set);
        let mut layers = Vec::new();
        for together in set_fields.chunks(if sets == Sets::Separate { 1 } else { set_fields.len() })
        {
            let fields: Vec<usize> = together.iter().map(|field| field.index).collect();
            let members = fields.iter().flat_map(|&field| start.fields[field].members()).collect();
            let alphabet = (0..=fields.len() as i64).collect();
            layers.push(Layer {
                source: Source::Members { fields, members },
                alphabet,
                first_cell: 0,
            });
        }
        for field in others {
            let like = Some(start.fields[field.index].clone())
                .filter(|value| value.weight() <= MOST_CELLS)?;
            let alphabet = BTreeSet::from_iter(items(&like)).into_iter().collect();
            layers.push(Layer {
                source: Source::Items { field: field.index, like },
                alphabet,
                first_cell: 0,
            });
        }
        Self { layers, cells: Vec::new(), sets }
            .grown([])
            .filter(|layout| layout.encode(start).is_some())
    }

    /// `None` if it would be too large.
    pub fn grown(mut self, growths: impl IntoIterator<Item = Growth>) -> Option<Self> {
        for growth in growths {
            match growth {
                Growth::Value { layer, value } => self.layers[layer].alphabet.push(value),
                Growth::Member { layer, member } => {
                    if let Source::Members { members, .. } = &mut self.layers[layer].source {
                        members.insert(member);
                    }
                }
            }
        }
        self.cells.clear();
        for (index, layer) in self.layers.iter_mut().enumerate() {
            layer.first_cell = self.cells.len();
            let sites: Vec<usize> = match &layer.source {
                Source::Members { members, .. } => {
                    members.iter().map(|&member| member as usize).collect()
                }
                Source::Items { like: like @ Value::List(_), .. } => {
                    (0..items(like).len()).collect()
                }
                // A number belongs with no other cell.
                Source::Items { .. } => vec![usize::from(u16::MAX) + index],
            };
            self.cells.extend(sites.into_iter().map(|site| Cell { layer: index, site }));
        }
        let is_small = |layer: &Layer| {
            let has_sites = match &layer.source {
                Source::Members { members, .. } => {
                    members.last().is_none_or(|&it| it < u16::MAX.into())
                }
                Source::Items { .. } => true,
            };
            has_sites && layer.alphabet.len() <= LARGEST_ALPHABET
        };
        let is_small = self.layers.iter().all(is_small);
        (is_small && self.cells.len() <= MOST_CELLS).then_some(self)
    }

    pub fn alternates(&self) -> bool {
        self.sets == Sets::Alternating
    }

    pub fn alphabet(&self, cell: usize) -> &[i64] {
        &self.layers[self.cells[cell].layer].alphabet
    }

    /// Every value of each cell.
    pub fn anything(&self) -> Vec<Values> {
        (0..self.cells.len())
            .map(|cell| ((1u32 << self.alphabet(cell).len()) - 1) as Values)
            .collect()
    }

    /// The value that stands for the set at `place` among those of a layer, while `turn` is to move.
    pub fn value_of_set(&self, place: usize, turn: u8) -> i64 {
        1 + if self.alternates() { place ^ usize::from(turn) } else { place } as i64
    }

    /// The one value of each cell, if the layout holds `state`.
    pub fn encode(&self, state: &State) -> Option<Vec<Values>> {
        let mut cells = vec![1; self.cells.len()];
        for layer in &self.layers {
            match &layer.source {
                Source::Members { fields, .. } => {
                    for (place, &field) in fields.iter().enumerate() {
                        for member in state.fields[field].members() {
                            let cell = layer.cell_of(member).filter(|&cell| cells[cell] == 1)?;
                            cells[cell] = layer.only(self.value_of_set(place, state.turn))?;
                        }
                    }
                }
                Source::Items { field, like } => {
                    let value =
                        Some(&state.fields[*field]).filter(|value| has_same_shape(value, like))?;
                    for (cell, item) in (layer.first_cell..).zip(items(value)) {
                        cells[cell] = layer.only(item)?;
                    }
                }
            }
        }
        Some(cells)
    }

    /// Each field in terms of the cells, while `turn` is to move.
    pub fn view(&self, program: &Program, turn: u8) -> Vec<Symbol> {
        let mut view = vec![Symbol::Known(false.into()); program.fields().count()];
        for layer in &self.layers {
            match &layer.source {
                Source::Members { fields, members } => {
                    for (place, &field) in fields.iter().enumerate() {
                        let values = 1 << self.value_of_set(place, turn);
                        let member = |(cell, &member): (usize, &i64)| Guarded {
                            guard: Condition::Cell(Literal { cell, values }),
                            item: Symbol::int(member),
                        };
                        view[field] =
                            Symbol::Items((layer.first_cell..).zip(members).map(member).collect());
                    }
                }
                Source::Items { field, like } => {
                    view[*field] = layer.symbol(like, &mut layer.cells_from_first())
                }
            }
        }
        view
    }
}

impl Layer {
    pub fn cells_from_first(&self) -> std::ops::RangeFrom<usize> {
        self.first_cell..
    }

    pub fn cell_of(&self, member: i64) -> Option<usize> {
        let Source::Members { members, .. } = &self.source else { return None };
        members.contains(&member).then(|| self.first_cell + members.range(..member).count())
    }

    /// Just this value, if it is in the alphabet.
    pub fn only(&self, value: i64) -> Option<Values> {
        Some(1 << self.alphabet.iter().position(|&known| known == value)?)
    }

    fn symbol(&self, like: &Value, cells: &mut std::ops::RangeFrom<usize>) -> Symbol {
        if let Value::List(items) = like {
            return Symbol::list(items.iter().map(|item| self.symbol(item, cells)));
        }
        let cell = cells.next().unwrap_or_default();
        match like {
            Value::Bool(_) => {
                Symbol::Truth(Condition::Cell(Literal { cell, values: self.only(1).unwrap_or(0) }))
            }
            _ => Symbol::OfCell {
                cell,
                numbers: std::array::from_fn(|index| {
                    self.alphabet.get(index).copied().unwrap_or(0)
                }),
            },
        }
    }
}
