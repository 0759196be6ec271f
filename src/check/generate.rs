//! Random cases that can be answered, with about as many wins as losses.

use indexmap::IndexMap;

use crate::pattern::Referee;
use crate::runtime::work::{MILLISECOND, SECOND};
use crate::runtime::{Result, Work};
use crate::solve::Solver;
use crate::solve::cases::{Asked, Case, Known, Reached, Sampler, Signs, Space};
use crate::values::Outcome;

const WORK_PER_CASE: Work = 100 * MILLISECOND;
const LEAST_WORK: Work = 3 * SECOND;
/// How many more cases are drawn in search of the rarer outcome.
const SPARE_DRAWS: usize = 200;
const DRAWS_PER_CASE: usize = 8;

impl Solver {
    /// They have the same header, and differ unless there are too few.
    pub(crate) fn generate(
        &mut self,
        space: &Space,
        count: usize,
        seed: u64,
    ) -> Result<Vec<Known>> {
        let mut referee = Referee::new(self, space, space.asked(), WORK_PER_CASE)?;
        referee.cases.allow(LEAST_WORK + count as Work * MILLISECOND);
        let mut sampler = Sampler::new(space, Signs::FromZero, seed);
        let mut lease = self.budget().lease();
        // The wins, and then all the others.
        let mut found: [IndexMap<Case, Known>; 2] = Default::default();
        let wants_a_win = seed % 2 == 1;
        let halves =
            [(count + usize::from(wants_a_win)) / 2, (count + usize::from(!wants_a_win)) / 2];
        let mut bytes = 0;
        for _ in 0..SPARE_DRAWS + DRAWS_PER_CASE * count {
            let has_enough = match space.asked() {
                Asked::Outcome => found.iter().zip(halves).all(|(found, half)| found.len() >= half),
                _ => found[0].len() + found[1].len() >= count,
            };
            if has_enough {
                break;
            }
            let Some(mut known) = sampler.next(&mut |case| referee.solve(self, case))? else {
                break;
            };
            if bytes == 0 {
                sampler.keep_header_of(&known.case);
            }
            bytes += 3 * space.bytes_of(&known.case);
            lease.cover(bytes, || format!("{count} cases"))?;
            if known.truth.outcome == Outcome::Win && found[0].len() > found[1].len() {
                known = self.after_a_winning_move(&mut referee, &known.case)?.unwrap_or(known);
            }
            found[usize::from(known.truth.outcome != Outcome::Win)]
                .insert(known.case.clone(), known);
        }
        let [wins, others] = found.map(|found| found.into_values().collect::<Vec<_>>());
        let from_wins = wins.len().min(halves[0].max(count.saturating_sub(others.len())));
        let distinct: Vec<Known> =
            wins.into_iter().take(from_wins).chain(others).take(count).collect();
        if distinct.is_empty() {
            return Err(referee.cases.nothing_solved());
        }
        let largest = distinct.iter().map(|known| space.bytes_of(&known.case)).max().unwrap_or(0);
        lease.cover(bytes + largest * (count - distinct.len()) as u64, || {
            format!("{count} cases")
        })?;
        let mut cases: Vec<Known> = distinct.into_iter().cycle().take(count).collect();
        fastrand::Rng::with_seed(seed).shuffle(&mut cases);
        Ok(cases)
    }

    /// Losses may be too rare to be drawn, but a winning move leaves one, which is often a case too.
    fn after_a_winning_move(
        &mut self,
        referee: &mut Referee,
        case: &Case,
    ) -> Result<Option<Known>> {
        let space = referee.cases.space;
        let is_impartial = referee.cases.asked == Asked::Outcome && !space.program.uses_turn;
        let Some(position) = space.position(case, self.budget())?.ok().filter(|_| is_impartial)
        else {
            return Ok(None);
        };
        let helper = &mut referee.cases.solver;
        helper.budget().renew(WORK_PER_CASE / 20);
        let choice = match helper.best_by_engines(&position) {
            Ok(Some(choice)) => choice,
            Ok(None) => return Ok(None),
            Err(_) => {
                helper.forget();
                return self.budget().check().map(|()| None);
            }
        };
        let left = space.with_fields_of(case, &position.after(&choice));
        if !space.holds(&left) || space.header_slots().any(|slot| left[slot] != case[slot]) {
            return Ok(None);
        }
        Ok(match referee.solve(self, &left)? {
            Reached::Known(truth) if truth.outcome != Outcome::Win => {
                Some(Known { case: left, truth })
            }
            _ => None,
        })
    }
}
