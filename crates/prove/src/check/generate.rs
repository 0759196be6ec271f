//! Random cases that can be answered, with about as many wins as losses.

use indexmap::IndexMap;

use crate::pattern::Referee;
use caniwin_core::runtime::work::{MILLISECOND, SECOND};
use caniwin_core::runtime::{Result, Work};
use caniwin_core::values::Outcome;
use caniwin_solve::Planner;
use caniwin_solve::cases::{Asked, Known, Reached, Sampler};
use caniwin_solve::space::{Case, Signs, Space};

const WORK_PER_CASE: Work = 100 * MILLISECOND;
const LEAST_WORK: Work = 3 * SECOND;
/// How many more cases are drawn in search of the rarer outcome.
const SPARE_DRAWS: usize = 200;
const DRAWS_PER_CASE: usize = 8;

/// The different cases so far, by outcome.
struct Drawn {
    wins: IndexMap<Case, Known>,
    others: IndexMap<Case, Known>,
    count: usize,
    /// How many of those should be wins, unless the answer is a number.
    wins_wanted: Option<usize>,
}

impl Drawn {
    fn add(&mut self, known: Known) {
        let own =
            if known.truth.outcome == Outcome::Win { &mut self.wins } else { &mut self.others };
        own.insert(known.case.clone(), known);
    }

    fn is_enough(&self) -> bool {
        match self.wins_wanted {
            Some(wins) => self.wins.len() >= wins && self.others.len() >= self.count - wins,
            None => self.wins.len() + self.others.len() >= self.count,
        }
    }

    /// Up to `count`, as evenly as they allow.
    fn balanced(self) -> Vec<Known> {
        let wins = self.wins_wanted.unwrap_or(0).max(self.count.saturating_sub(self.others.len()));
        self.wins
            .into_values()
            .take(wins)
            .chain(self.others.into_values())
            .take(self.count)
            .collect()
    }
}

/// They have the same header, and differ unless there are too few.
pub fn generate(
    planner: &mut Planner,
    space: &Space,
    count: usize,
    seed: u64,
) -> Result<Vec<Known>> {
    let mut referee = Referee::new(planner, space, space.asked(), WORK_PER_CASE);
    referee.cases.allow(LEAST_WORK + count as Work * MILLISECOND);
    let mut sampler = Sampler::new(space, Signs::FromZero, seed, planner.budget());
    let (mut lease, mut largest) = (planner.budget().lease(), 0);
    // The seed decides an odd case, so that single cases are wins and losses in turn.
    let wins_wanted =
        (space.asked() == Asked::Outcome).then_some((count + (seed % 2) as usize) / 2);
    let mut drawn = Drawn { wins: IndexMap::new(), others: IndexMap::new(), count, wins_wanted };
    for draw in 0..SPARE_DRAWS + DRAWS_PER_CASE * count {
        let Some(mut known) = sampler.next(&mut |case| referee.solve(planner, case))? else {
            break;
        };
        if draw == 0 {
            sampler.keep_header_of(&known.case);
        }
        largest = space.bytes_of(&known.case).max(largest);
        lease.cover(largest * (2 * draw + count) as u64, || format!("a list of {count} cases"))?;
        if known.truth.outcome == Outcome::Win && drawn.wins.len() > drawn.others.len() {
            known = after_a_winning_move(planner, &mut referee, &known.case)?.unwrap_or(known);
        }
        drawn.add(known);
        if drawn.is_enough() {
            break;
        }
    }
    let mut cases: Vec<Known> = drawn.balanced().into_iter().cycle().take(count).collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut cases);
    if cases.is_empty() { Err(referee.cases.nothing_solved()) } else { Ok(cases) }
}

/// Losses may be too rare to be drawn, but a winning move leaves one, which is often a case too.
pub(super) fn after_a_winning_move(
    planner: &mut Planner,
    referee: &mut Referee,
    case: &Case,
) -> Result<Option<Known>> {
    let space = referee.cases.space;
    let is_impartial = referee.cases.asked == Asked::Outcome && !space.program.uses_turn;
    let Some(position) = space.position(case, planner.budget())?.ok().filter(|_| is_impartial)
    else {
        return Ok(None);
    };
    let helper = &mut referee.cases.planner;
    helper.budget().renew(WORK_PER_CASE / 20);
    let choice = match helper.best_by_engines(&position) {
        Ok(Some(choice)) => choice,
        Ok(None) => return Ok(None),
        Err(_) => {
            helper.forget();
            return planner.budget().check().map(|()| None);
        }
    };
    let left = space.with_fields_of(case, &position.after(&choice));
    if !space.holds(&left) || space.header(&left) != space.header(case) {
        return Ok(None);
    }
    Ok(match referee.solve(planner, &left)? {
        Reached::Known(truth) if truth.outcome != Outcome::Win => Some(Known { case: left, truth }),
        _ => None,
    })
}
