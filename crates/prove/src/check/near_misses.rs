//! The random cases of a check, of which every other one is made to be hard.
//!
//! Most random cases are wins, and stay so when a program loses some of their digits. A wrong
//! answer shows next to a loss, or where a number crosses a power of two.

use std::collections::VecDeque;

use fastrand::Rng;

use super::generate::after_a_winning_move;
use crate::pattern::Referee;
use caniwin_core::runtime::{Budget, Result};
use caniwin_core::values::Outcome;
use caniwin_solve::Planner;
use caniwin_solve::cases::{Characters, Known, Lengthening, Reached, Sampler};
use caniwin_solve::space::{Case, Signs, Space};

/// Losses to start from are looked for among so many of the smallest cases.
const SMALLEST: usize = 64;
/// The widths of common types, at which programs go wrong.
const USUAL_WIDTHS: [u32; 8] = [32, 16, 8, 31, 15, 53, 24, 7];
/// For one hard case. Some are refused, out of reach, or have been tried.
const MOST_TRIES: usize = 24;

/// The powers of two that one input's numbers are taken across, by their exponents.
struct Powers {
    input: usize,
    /// The largest first, since a program that drops any digit drops that one.
    exponents: VecDeque<u32>,
}

/// One input of a case is at or next to this power.
#[derive(Clone, Copy)]
struct Crossing {
    input: usize,
    exponent: u32,
}

struct Hard {
    case: Case,
    crossing: Option<Crossing>,
}

pub(super) struct NearMisses<'a> {
    space: &'a Space,
    sampler: Sampler<'a>,
    rng: Rng,
    /// The inputs take turns.
    powers: VecDeque<Powers>,
    /// Among the smallest cases, once those are solved. With no loss there, any that can be solved.
    small_losses: Option<Vec<Case>>,
    latest_loss: Option<Case>,
    latest_win: Option<Case>,
    waiting: VecDeque<Hard>,
    is_hard_next: bool,
}

impl Powers {
    fn of(space: &Space, input: usize) -> Option<Self> {
        let largest = space.numbers_of(input)?.high.checked_ilog2()?;
        let all = [largest].into_iter().chain(USUAL_WIDTHS).chain((1..largest).rev());
        let exponents: indexmap::IndexSet<u32> = all.filter(|&own| own <= largest).collect();
        Some(Self { input, exponents: exponents.into_iter().collect() })
    }
}

impl<'a> NearMisses<'a> {
    pub fn new(space: &'a Space, characters: Characters, seed: u64, budget: &Budget) -> Self {
        Self {
            space,
            sampler: Sampler::new(space, Signs::Both, seed, budget).with_characters(characters),
            rng: Rng::with_seed(seed),
            powers: (0..space.free.len()).filter_map(|input| Powers::of(space, input)).collect(),
            small_losses: None,
            latest_loss: None,
            latest_win: None,
            waiting: VecDeque::new(),
            is_hard_next: true,
        }
    }

    /// For a case that is tried elsewhere. False if it has been tried already.
    pub fn exclude(&mut self, case: &Case) -> bool {
        self.sampler.exclude(case)
    }

    /// `None` once there seem to be no more.
    pub fn next(&mut self, planner: &mut Planner, referee: &mut Referee) -> Result<Option<Known>> {
        let hard = if self.is_hard_next { self.next_hard(planner, referee)? } else { None };
        self.is_hard_next = !self.is_hard_next;
        if hard.is_some() {
            return Ok(hard);
        }
        let drawn = self.sampler.next(&mut |case| referee.solve(planner, case))?;
        if let Some(Known { case, truth }) = &drawn {
            let is_win = truth.outcome == Outcome::Win;
            *if is_win { &mut self.latest_win } else { &mut self.latest_loss } = Some(case.clone());
        }
        Ok(drawn)
    }

    fn next_hard(&mut self, planner: &mut Planner, referee: &mut Referee) -> Result<Option<Known>> {
        for _ in 0..MOST_TRIES {
            if self.waiting.is_empty() {
                self.add_crossings(planner, referee)?;
                self.add_loss_and_neighbours(planner, referee)?;
            }
            let Some(Hard { case, crossing }) = self.waiting.pop_front() else { break };
            if !self.sampler.exclude(&case) {
                continue;
            }
            match referee.solve(planner, &case)? {
                Reached::Known(truth) => return Ok(Some(Known { case, truth })),
                Reached::OutOfReach => crossing.into_iter().for_each(|it| self.keep_below(it)),
                Reached::Refused | Reached::Failed(_) => {}
                Reached::OutOfWork => break,
            }
        }
        Ok(None)
    }

    /// Gives up a power that is out of reach, and all larger ones.
    fn keep_below(&mut self, Crossing { input, exponent }: Crossing) {
        self.waiting.retain(|hard| hard.crossing.is_none());
        for powers in self.powers.iter_mut().filter(|powers| powers.input == input) {
            powers.exponents.retain(|&own| own < exponent);
        }
        self.powers.retain(|powers| !powers.exponents.is_empty());
    }

    /// A small loss with the next power of two added to one number, and with that number on either
    /// side of the power.
    fn add_crossings(&mut self, planner: &mut Planner, referee: &mut Referee) -> Result<()> {
        let Some(powers) = self.powers.front_mut() else { return Ok(()) };
        let crossing = Crossing { input: powers.input, exponent: powers.exponents[0] };
        powers.exponents.rotate_left(1);
        self.powers.rotate_left(1);
        let losses = match &self.small_losses {
            Some(losses) => losses,
            None => self.small_losses.insert(small_losses(self.space, planner, referee)?),
        };
        let placed =
            |loss| Some((loss, self.space.some_place(loss, crossing.input, &mut self.rng)?));
        let placed: Vec<_> = losses.iter().filter_map(placed).collect();
        if placed.is_empty() {
            return Ok(());
        }
        let (loss, place) = placed[self.rng.u32(..placed.len() as u32) as usize];
        let power = 1i64 << crossing.exponent;
        let raised = self.space.changed(loss, place, |number| number.checked_add(power));
        let sides = [power, power - 1, power + 1]
            .map(|side| self.space.changed(loss, place, |_| Some(side)));
        for case in [raised].into_iter().chain(sides).flatten() {
            self.waiting.push_back(Hard { case, crossing: Some(crossing) });
        }
        Ok(())
    }

    /// The loss that a winning move leaves, or else one that was drawn, and cases that differ little from it.
    fn add_loss_and_neighbours(
        &mut self,
        planner: &mut Planner,
        referee: &mut Referee,
    ) -> Result<()> {
        let left = match self.latest_win.take() {
            Some(win) => after_a_winning_move(planner, referee, &win)?.map(|known| known.case),
            None => None,
        };
        let Some(loss) = left.or_else(|| self.latest_loss.take()) else { return Ok(()) };
        let neighbours = [self.nudged(&loss), self.nudged(&loss), self.one_longer(&loss)];
        for case in [Some(loss)].into_iter().chain(neighbours).flatten() {
            self.waiting.push_back(Hard { case, crossing: None });
        }
        Ok(())
    }

    fn some_input(&mut self) -> Option<usize> {
        let inputs = self.space.free.len() as u32;
        (inputs > 0).then(|| self.rng.u32(..inputs) as usize)
    }

    /// With one number changed by 1, or one character by another.
    fn nudged(&mut self, case: &Case) -> Option<Case> {
        let (space, input) = (self.space, self.some_input()?);
        let place = space.some_place(case, input, &mut self.rng)?;
        space.changed(case, place, |item| match &space.free[input].shape.alphabet {
            Some(alphabet) => Some(alphabet[self.rng.u32(..alphabet.len() as u32) as usize]),
            None => {
                let next = item.checked_add(if self.rng.bool() { 1 } else { -1 });
                next.filter(|&next| space.numbers_of(input).is_none_or(|own| own.contains(next)))
            }
        })
    }

    /// With one item of a list twice.
    fn one_longer(&mut self, case: &Case) -> Option<Case> {
        let input = self.some_input()?;
        let place = self.space.some_place(case, input, &mut self.rng)?;
        let how = Lengthening { repeats_whole: false, with_others: self.rng.bool() };
        self.space.lengthened(case, place, self.space.len_of(case, input)? + 1, how)
    }
}

fn small_losses(space: &Space, planner: &mut Planner, referee: &mut Referee) -> Result<Vec<Case>> {
    let (mut losses, mut wins) = (Vec::new(), Vec::new());
    for case in
        space.smallest(Signs::FromZero, SMALLEST).into_iter().filter(|case| space.holds(case))
    {
        match referee.solve(planner, &case)? {
            Reached::Known(truth) if truth.outcome == Outcome::Win => wins.push(case),
            Reached::Known(_) => losses.push(case),
            Reached::Refused | Reached::Failed(_) => {}
            Reached::OutOfReach | Reached::OutOfWork => break,
        }
    }
    Ok(if losses.is_empty() { wins } else { losses })
}
