//! The starts that a table or a proof is about.

use super::region::{Extents, Spelling, widest_range};
use crate::bounds::{Bounds, Overflows};
use caniwin_lang::{Extent, Interval, Program};

/// Proofs speak of unbounded integers, but not for rules that overflow on numbers up to this.
const MODEST: Interval = Interval::new(-(1 << 20), 1 << 20);

pub struct Domain {
    /// For each declaration.
    pub values: Vec<Values>,
    pub reach: Reach,
}

#[derive(Clone, Copy)]
pub enum Values {
    /// From its start value.
    Computed,
    /// It is given one value or left free.
    Within(Extent),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Just the values that are given.
    Rows,
    /// All that the declarations allow, as unbounded integers.
    Proof,
}

/// A box around some starts.
struct Starts {
    extents: Extents,
    /// Whether computing a start value may fail.
    may_fail: bool,
}

impl Domain {
    pub(super) fn is_given(&self, slot: usize) -> bool {
        matches!(self.values[slot], Values::Within(_))
    }

    /// Whether no play from these starts can fail.
    pub(super) fn is_safe_in(&self, rules: &Spelling) -> bool {
        self.all(&rules.program, |starts, overflows| {
            rules.safe_box(&starts.extents, overflows).is_some()
        })
    }

    pub(super) fn has_safe_start_values(&self, program: &Program) -> bool {
        self.all(program, |starts, _| !starts.may_fail)
    }

    /// Whether every value that is given at `slot` is sure to be in its declared range.
    pub(super) fn is_in_range(&self, program: &Program, slot: usize) -> bool {
        let (Values::Within(given), Reach::Rows) = (self.values[slot], self.reach) else {
            return false;
        };
        let params = self.starts(program, Interval::ALL, Overflows::All).extents.params;
        let (declared, mut bounds) = (&program.declarations[slot], Bounds::over(params));
        let [low, high] =
            [&declared.low, &declared.high].map(|end| end.as_ref().map(|it| bounds.eval(it).items));
        low.is_none_or(|low| low.high <= given.items.low)
            && high.is_none_or(|high| given.items.high <= high.low)
    }

    /// Whether `holds` is true of each box of starts that matters, given the overflows that count there.
    fn all(&self, program: &Program, holds: impl Fn(Starts, Overflows) -> bool) -> bool {
        let holds_within =
            |within, overflows| holds(self.starts(program, within, overflows), overflows);
        match self.reach {
            Reach::Rows => holds_within(Interval::ALL, Overflows::All),
            Reach::Proof => {
                holds_within(Interval::ALL, Overflows::None) && holds_within(MODEST, Overflows::All)
            }
        }
    }

    /// Those whose free numbers are `within`.
    fn starts(&self, program: &Program, within: Interval, overflows: Overflows) -> Starts {
        let (mut params, mut fields, mut may_fail) = (Vec::new(), Vec::new(), false);
        for (declared, values) in program.declarations.iter().zip(&self.values) {
            let mut bounds = Bounds::over(params.clone()).counting(overflows);
            (bounds.known.fields, bounds.recording) = (fields.clone(), true);
            let mut extent = match *values {
                Values::Within(free) if free.items.count() > 1 => {
                    Extent { items: free.items.meet(within), ..free }
                }
                Values::Within(one) => one,
                Values::Computed => {
                    declared.start.as_ref().map_or(Extent::ANYTHING, |start| bounds.eval(start))
                }
            };
            declared.low.iter().chain(&declared.high).for_each(|end| _ = bounds.eval(end));
            may_fail |= bounds.record.values().any(|&(_, fails)| fails);
            extent.items = extent.items.meet(widest_range(declared, &params));
            if declared.is_param { &mut params } else { &mut fields }.push(extent);
        }
        Starts { extents: Extents { params, fields }, may_fail }
    }
}
