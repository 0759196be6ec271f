//! One direction of a picture's grid.

use caniwin_lang::Interval;

#[derive(Clone, Default)]
pub(super) struct Axis {
    pub name: String,
    /// The number at the first cell.
    pub first: i128,
    /// What the number grows by from one position to the next, and from one cell to the next.
    stride: i128,
    pub step: i128,
    pub per_cell: u128,
    pub cells: usize,
}

/// A number that is marked on an axis.
pub(super) struct Tick {
    pub number: i128,
    /// In pixels from the start of the axis.
    pub offset: i32,
}

impl Axis {
    /// For `count` positions that are `stride` apart, in at most `most` cells.
    pub fn new(name: &str, first: i128, count: u128, stride: u64, most: usize) -> Self {
        let per_cell = count.div_ceil(most as u128);
        Self {
            name: name.into(),
            first,
            stride: stride.into(),
            step: per_cell as i128 * i128::from(stride),
            per_cell,
            cells: count.div_ceil(per_cell) as usize,
        }
    }

    pub fn over(name: &str, range: Interval, most: usize) -> Self {
        Self::new(name, range.low.into(), range.count(), 1, most)
    }

    pub fn cell(&self, number: i64) -> usize {
        let offset = (i128::from(number) - self.first) as u128;
        (if self.step == 1 { offset } else { offset / self.step as u128 }) as usize
    }

    pub fn number(&self, cell: usize) -> i128 {
        self.first + cell as i128 * self.step
    }

    /// Round numbers at least `gap` pixels apart. In a folded sequence, each begins a row.
    pub fn ticks(&self, cell_size: i32, gap: i32) -> Vec<Tick> {
        let least = (i128::from(gap) * self.step / i128::from(cell_size)).max(1);
        let round = (0..20).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i128.pow(power)));
        let mut spacings = round.map(|positions| positions.saturating_mul(self.stride));
        let spacing = spacings.find(|&spacing| spacing >= least).unwrap_or(i128::MAX);
        let tick = |number: i128| {
            let doubled_middle = 2 * (number - self.first) + self.stride;
            Tick {
                number,
                offset: (doubled_middle * i128::from(cell_size) / (2 * self.step)) as i32,
            }
        };
        let lowest = -(-self.first).div_euclid(spacing) * spacing;
        let numbers = std::iter::successors(Some(lowest), |number| number.checked_add(spacing));
        let end = self.number(self.cells);
        let ticks: Vec<Tick> = numbers.take_while(|&number| number < end).map(tick).collect();
        if ticks.is_empty() { vec![tick(self.first)] } else { ticks }
    }
}
