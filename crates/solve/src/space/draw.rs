//! Random inputs, in which every order of magnitude is as likely as any other.

use fastrand::Rng;

use super::{Filling, Space, outer_range};
use caniwin_lang::{Interval, MEMBERS, Type, Value};

const LONGEST_DRAWN: u32 = 4;

/// A number in `range`, within `bits` binary digits of 0 or of one of its ends.
pub fn draw_integer(rng: &mut Rng, range: Interval, bits: u32) -> i64 {
    let digits = rng.u32(0..=bits);
    let distance = rng.i64(0..1 << digits);
    let origin = match rng.u8(..8) {
        0 if range.low > i64::MIN => range.low,
        1 if range.high < i64::MAX => range.high,
        _ => range.low.max(0).min(range.high),
    };
    let (above, below) = (origin.saturating_add(distance), origin.saturating_sub(distance));
    match (range.contains(above), range.contains(below)) {
        (true, true) if rng.bool() => below,
        (true, _) => above,
        (false, true) => below,
        (false, false) if range.is_empty() => origin,
        (false, false) => rng.i64(range.low..=range.high),
    }
}

impl Space {
    /// A value for each variable, from all that its declaration allows, whatever range was given.
    pub fn draw_point(&self, rng: &mut Rng, bits: u32) -> Vec<i64> {
        self.variables().iter().map(|free| draw_integer(rng, self.declared(free), bits)).collect()
    }

    /// Booleans and short collections. `draw_item` picks an item within a range.
    pub fn draw_filling(
        &self,
        rng: &mut Rng,
        mut draw_item: impl FnMut(&mut Rng, Interval) -> i64,
    ) -> Filling {
        let mut filling = Filling::new();
        for (place, declaration) in self.unfilled().enumerate() {
            let declared = outer_range(declaration);
            let draws = 0..self
                .lengths
                .as_ref()
                .map_or_else(|| rng.u32(1..=LONGEST_DRAWN), |lengths| lengths[place] as u32);
            filling.push(match declaration.ty {
                Type::Bool => rng.bool().into(),
                Type::Set => {
                    let members = draws.map(|_| draw_item(rng, declared.meet(MEMBERS)));
                    let members = members.map(|member| member.max(MEMBERS.low));
                    Value::set_of(members).expect("the members were clamped")
                }
                _ => draws.map(|_| draw_item(rng, declared)).collect(),
            });
        }
        filling
    }
}
