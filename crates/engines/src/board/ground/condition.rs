//! Conditions on cells, and their expansion into cubes.

use std::rc::Rc;

/// Some of a cell's values: bit `i` stands for item `i` of its alphabet.
pub type Values = u8;

/// A cell has one of `values`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Literal {
    pub cell: usize,
    pub values: Values,
}

/// Literals that all hold, at most one for each cell, in the order of the cells.
pub type Cube = Vec<Literal>;

/// More cubes than this are slower to test than the rules are to run.
const MOST_CUBES: usize = 1024;

/// Negations are pushed down to the literals.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Known(bool),
    Cell(Literal),
    /// With `count` from 1 to the number of parts: 1 is `or`, and all of them is `and`.
    AtLeast {
        count: usize,
        parts: Rc<[Condition]>,
    },
}

impl Literal {
    pub fn negated(self) -> Self {
        Self { values: !self.values, ..self }
    }
}

impl Condition {
    pub const TRUE: Self = Self::Known(true);

    pub fn all(parts: Vec<Self>) -> Self {
        Self::at_least(parts.len() as i64, parts)
    }

    pub fn any(parts: Vec<Self>) -> Self {
        Self::at_least(1, parts)
    }

    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Known(true), only) | (only, Self::Known(true)) => only,
            (first, second) => Self::all(vec![first, second]),
        }
    }

    pub fn or(self, other: Self) -> Self {
        Self::any(vec![self, other])
    }

    pub fn iff(self, other: Self) -> Self {
        self.negated().and(other.negated()).or(self.and(other))
    }

    pub fn at_least(count: i64, mut parts: Vec<Self>) -> Self {
        let count =
            count.saturating_sub(parts.iter().filter(|&part| *part == Self::TRUE).count() as i64);
        parts.retain(|part| !matches!(part, Self::Known(_)));
        if count <= 0 || count > parts.len() as i64 {
            return Self::Known(count <= 0);
        }
        let (count, is_conjunction) = (count as usize, count as usize == parts.len());
        if count > 1 && !is_conjunction {
            return Self::AtLeast { count, parts: parts.into() };
        }
        let mut merged = Self::merge(parts, is_conjunction);
        match merged.len() {
            1 => merged.remove(0),
            len => {
                Self::AtLeast { count: if is_conjunction { len } else { 1 }, parts: merged.into() }
            }
        }
    }

    /// Flattens an `and` or an `or`, and joins its literals on the same cell.
    fn merge(parts: Vec<Self>, is_conjunction: bool) -> Vec<Self> {
        let mut merged: Vec<Self> = Vec::with_capacity(parts.len());
        let mut add = |part: Self| {
            for earlier in &mut merged {
                if let (Self::Cell(earlier), Self::Cell(literal)) = (earlier, &part)
                    && earlier.cell == literal.cell
                {
                    let (both, either) =
                        (earlier.values & literal.values, earlier.values | literal.values);
                    earlier.values = if is_conjunction { both } else { either };
                    return;
                }
            }
            merged.push(part);
        };
        for part in parts {
            match &part {
                Self::AtLeast { count, parts }
                    if *count == if is_conjunction { parts.len() } else { 1 } =>
                {
                    parts.iter().cloned().for_each(&mut add)
                }
                _ => add(part),
            }
        }
        merged
    }

    pub fn negated(&self) -> Self {
        match self {
            Self::Known(holds) => Self::Known(!holds),
            Self::Cell(literal) => Self::Cell(literal.negated()),
            Self::AtLeast { count, parts } => Self::AtLeast {
                count: parts.len() - count + 1,
                parts: parts.iter().map(Self::negated).collect(),
            },
        }
    }

    /// What is left of it where each cell has one of its `allowed` values.
    pub fn under(&self, allowed: &[Values]) -> Self {
        match self {
            Self::Known(_) => self.clone(),
            &Self::Cell(Literal { cell, values }) => match values & allowed[cell] {
                0 => Self::Known(false),
                values if values == allowed[cell] => Self::TRUE,
                values => Self::Cell(Literal { cell, values }),
            },
            Self::AtLeast { count, parts } => {
                let parts = parts.iter().map(|part| part.under(allowed)).collect();
                let joined = Self::at_least(*count as i64, parts);
                // Joining the literals of one cell may have settled them.
                let mut is_settled = false;
                joined.each_literal(&mut |Literal { cell, values }| {
                    is_settled |= values == 0 || values == allowed[cell]
                });
                if is_settled { joined.under(allowed) } else { joined }
            }
        }
    }

    pub fn each_literal(&self, visit: &mut impl FnMut(Literal)) {
        match self {
            Self::Known(_) => {}
            Self::Cell(literal) => visit(*literal),
            Self::AtLeast { parts, .. } => parts.iter().for_each(|part| part.each_literal(visit)),
        }
    }

    /// Cubes, of which one holds exactly where this does. `None` if there are too many.
    pub fn cubes(&self) -> Option<Vec<Cube>> {
        let (count, parts) = match self {
            Self::Known(holds) => return Some(if *holds { vec![Cube::new()] } else { Vec::new() }),
            Self::Cell(literal) => return Some(vec![vec![*literal]]),
            Self::AtLeast { count, parts } => (*count, parts),
        };
        // For each number of parts chosen so far, the ways in which that many hold.
        let mut ways = vec![Vec::new(); count + 1];
        ways[0].push(Cube::new());
        for (index, part) in parts.iter().enumerate() {
            let own = part.cubes()?;
            let fewest_useful = (count + index).saturating_sub(parts.len());
            for chosen in (fewest_useful..count.min(index + 1)).rev() {
                if ways[chosen].len() * own.len() + ways[chosen + 1].len() > MOST_CUBES {
                    return None;
                }
                let joined = ways[chosen]
                    .iter()
                    .flat_map(|cube| own.iter().filter_map(|other| both(cube, other)));
                let joined: Vec<Cube> = joined.collect();
                ways[chosen + 1].extend(joined);
            }
        }
        ways.pop()
    }
}

/// `None` if they contradict each other.
fn both(first: &Cube, second: &Cube) -> Option<Cube> {
    let mut cube = first.clone();
    for literal in second {
        match cube.binary_search_by_key(&literal.cell, |known| known.cell) {
            Ok(place) if cube[place].values & literal.values == 0 => return None,
            Ok(place) => cube[place].values &= literal.values,
            Err(place) => cube.insert(place, *literal),
        }
    }
    Some(cube)
}

/// Whether `weak` holds wherever `strong` does.
pub fn implies(strong: &Cube, weak: &Cube) -> bool {
    weak.iter().all(|literal| {
        let place = strong.binary_search_by_key(&literal.cell, |known| known.cell);
        place.is_ok_and(|place| strong[place].values & !literal.values == 0)
    })
}

/// Leaves out each cube that holds only where another does.
pub fn weakest(mut cubes: Vec<Cube>) -> Vec<Cube> {
    cubes.sort_by_key(|cube| {
        (cube.len(), cube.iter().map(|literal| literal.values.count_zeros()).sum::<u32>())
    });
    let mut kept: Vec<Cube> = Vec::new();
    for cube in cubes {
        if !kept.iter().any(|weak| implies(&cube, weak)) {
            kept.push(cube);
        }
    }
    kept
}
