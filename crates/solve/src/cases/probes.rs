//! Cases where a formula that fits small and random ones is likeliest to fail.
//!
//! Each is a small case with one item, or its length, taken to a number that the formula or the
//! rules mention, or far past any that random cases have. The rest stays small, so it can be solved.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::nearby::Lengthening;
use super::{CaseSolver, Known, Reached};
use crate::space::{Case, Signs, Space};
use caniwin_core::runtime::work::{MILLISECOND, SECOND};
use caniwin_core::runtime::{Result, Work};

const SEED: u64 = 0x5EED;
const FAR: [i64; 5] = [40, 64, 100, 256, 1000];
/// Smaller numbers occur in the smallest cases.
const LEAST_LANDMARK: i64 = 5;
const MOST_LANDMARKS: usize = 8;
const LONGEST: i64 = 1 << 12;
/// How many of the smallest cases are made into probes.
const BASES: usize = 128;
/// Of one kind, for each number.
const PROBES: usize = 12;
const WORK_IN_ALL: Work = 3 * SECOND / 2;
const WORK_IF_FAR: Work = 10 * MILLISECOND;
const WORK_AT_A_LANDMARK: Work = 100 * MILLISECOND;
/// A kind of probe goes no further once so many in a row were out of reach.
const MISSES_TO_GIVE_UP: usize = 3;

#[derive(Clone, Copy)]
enum Kind {
    LargeItem,
    LongRun,
    Repeated,
}

struct Prober<'a> {
    space: &'a Space,
    bases: Vec<Case>,
    rng: Rng,
}

impl Prober<'_> {
    /// With an item, a length or a run that is about `number`.
    fn probe(&mut self, kind: Kind, number: i64) -> Option<Case> {
        let (space, rng) = (self.space, &mut self.rng);
        let base = &self.bases[rng.u32(..self.bases.len() as u32) as usize];
        let input = rng.u32(..space.free.len() as u32) as usize;
        let place = space.some_place(base, input, rng)?;
        let number = number.checked_add(rng.i64(-1..=1))?;
        if let Kind::LargeItem = kind {
            return space
                .numbers_of(input)
                .and_then(|_| space.changed(base, place, |_| Some(number)));
        }
        let how =
            Lengthening { repeats_whole: matches!(kind, Kind::Repeated), with_others: rng.bool() };
        // A run is as long as the list, less the few other items.
        let others = if rng.bool() { rng.i64(1..=2) } else { 0 };
        (number <= LONGEST)
            .then(|| space.lengthened(base, place, (number + others) as usize, how))?
    }
}

/// The probes that can be solved, with their answers. `landmarks` are the numbers that are mentioned.
pub fn probes(cases: &mut CaseSolver, landmarks: &[i64]) -> Result<Vec<Known>> {
    let space = cases.space;
    let bases = space.smallest(Signs::FromZero, BASES);
    if bases.is_empty() || !space.has_collections() {
        return Ok(Vec::new());
    }
    let mut prober = Prober { space, bases, rng: Rng::with_seed(SEED) };
    let large = landmarks.iter().copied().filter(|&number| number >= LEAST_LANDMARK);
    let landmarks: BTreeSet<i64> = large.take(MOST_LANDMARKS).collect();
    let usual_work = cases.work_per_case;
    cases.allow(WORK_IN_ALL);
    let mut known = Vec::new();
    for (numbers, work) in [(&landmarks, WORK_AT_A_LANDMARK), (&FAR.into(), WORK_IF_FAR)] {
        cases.work_per_case = work;
        for kind in [Kind::LargeItem, Kind::LongRun, Kind::Repeated] {
            let rising = numbers.iter().flat_map(|&number| [number; PROBES]);
            let mut misses = 0;
            for case in rising.filter_map(|number| prober.probe(kind, number)) {
                match cases.solve(&case)? {
                    Reached::Known(truth) => {
                        known.push(Known { case, truth });
                        misses = 0;
                    }
                    Reached::OutOfReach | Reached::OutOfWork => misses += 1,
                    Reached::Refused | Reached::Failed(_) => {}
                }
                if misses == MISSES_TO_GIVE_UP {
                    break;
                }
            }
        }
    }
    cases.work_per_case = usual_work;
    Ok(known)
}
