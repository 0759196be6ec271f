//! Small boxes outside a table, where a formula that fits the table is likeliest to fail.

use indexmap::IndexSet;

use super::{Free, Space};
use caniwin_lang::Interval;

/// How far a box goes to either side of a point.
const NEAR: i64 = 16;
const MOST_LANDMARKS: usize = 4;
/// In a thin box, one variable goes this far, and each other one has a few values.
const FAR: i64 = 1 << 10;
const FEW: i64 = 3;

impl Space {
    /// The box around `point`, whatever ranges were given.
    pub fn around(&self, point: &[i64]) -> Vec<Interval> {
        let around = |(&at, variable): (&i64, &Free)| near(at).meet(self.declared(variable));
        point.iter().zip(self.variables()).map(around).collect()
    }

    /// The part of a box that is in the ranges that were given.
    pub fn within_given_ranges(&self, ranges: &[Interval]) -> Vec<Interval> {
        let cut = |(&range, variable): (&Interval, &Free)| match variable.is_left_out {
            true => range,
            false => range.meet(variable.range),
        };
        ranges.iter().zip(self.variables()).map(cut).collect()
    }

    /// Boxes in which one variable is outside `tried` and the others are small. That one is around
    /// one of `landmarks`, or goes far past its side of the table.
    pub fn weak_spots(&self, tried: &[Interval], landmarks: &[i64]) -> Vec<Vec<Interval>> {
        let variables = self.variables();
        let corner: Vec<Interval> = variables.iter().map(|variable| variable.first(FEW)).collect();
        let mut spots = Vec::new();
        for (index, variable) in variables.iter().enumerate() {
            let is_new = |side: &Interval| !side.is_empty() && !tried[index].covers(*side);
            let near_landmarks = landmarks.iter().map(|&at| near(at).meet(self.declared(variable)));
            let mut sides: IndexSet<Interval> = near_landmarks
                .filter(|side| is_new(side) && side.high > tried[index].high)
                .collect();
            sides.sort_by_key(|side| side.low);
            sides.truncate(MOST_LANDMARKS);
            let far = variable.first(FAR + 1);
            for side in sides.into_iter().chain(Some(far).filter(is_new)) {
                let mut spot = corner.clone();
                spot[index] = side;
                spots.push(spot);
            }
        }
        spots.sort_by_key(|spot| spot.iter().map(|side| side.high).max());
        spots
    }
}

fn near(at: i64) -> Interval {
    Interval::new(at.saturating_sub(NEAR), at.saturating_add(NEAR))
}
