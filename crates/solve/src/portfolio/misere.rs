//! Races three ways to the outcome of a misère sum.

use std::sync::Arc;

use super::FIRST_LAP;
use super::sources::Sources;
use crate::{Engine, Part};
use caniwin_core::runtime::work::MILLISECOND;
use caniwin_core::runtime::{Budget, ErrorKind, Result, Work};
use caniwin_core::values::partisan::Player;
use caniwin_core::values::{Code, Measure};
use caniwin_engines::oracle::{ProvedPeriod, Survey};
use caniwin_engines::race::{Step, race};
use caniwin_engines::search::WholeSums;
use caniwin_engines::sums::{MisereSums, Piece, Quotients, Summand};
use caniwin_lang::{Instance, Narrowing, State};

/// The quotient and the reference each get this part of the work of the search over trees.
const RIVAL_SHARE: Work = 4;
const FIRST_CREDIT: Work = 2 * MILLISECOND;
/// Most quotients that have no period by then have none at all.
const WORK_FOR_A_PERIOD: Work = 500 * MILLISECOND;
const BY_PERIODICITY: &str =
    "the elements of the misère quotient repeat as far as its periodicity theorem needs";
/// Search is seldom a match for a period from here on, and loops are worth cutting short.
const LARGE_HEAP: u64 = 1 << 12;

pub(super) struct Misere {
    pub sums: MisereSums,
    pub sources: Sources,
    /// The work that the quotient may yet do in vain. Many sums must not each pay for one that is infinite.
    credit: Work,
    has_quotient: bool,
    /// The reference, which needs no more of a part than play reaches, on the work of `rival_share`.
    pub rival: WholeSums,
    rival_share: Budget,
    /// Whether that gave the latest answer.
    is_outrun: bool,
    engine: Engine,
    budget: Budget,
}

#[derive(Clone, Copy)]
enum Way {
    Quotient,
    Trees,
    Whole,
}

pub(super) enum Solved {
    ByQuotient { wins: bool },
    ByTrees { wins: bool, pieces: Vec<Piece> },
    Whole(Result<Code>),
}

/// Who is to move, where that matters.
pub(super) fn mover(parts: &[Part]) -> Player {
    let partisan = parts.iter().find(|part| part.instance.program.uses_turn);
    partisan.map_or(Player::Left, |part| Player::of_turn(part.state.turn))
}

pub(super) fn search_whole(sums: &mut WholeSums, parts: &[Part]) -> Result<Code> {
    sums.value(parts.iter().map(|part| (&part.instance, &part.state)))
}

impl Misere {
    pub fn new(budget: &Budget, engine: Engine) -> Self {
        let rival_share = budget.within(0);
        Self {
            sums: MisereSums::new(budget),
            sources: Sources::default(),
            credit: FIRST_CREDIT,
            has_quotient: engine == Engine::Auto,
            rival: WholeSums::new(Measure::Outcome, true, &rival_share),
            rival_share,
            is_outrun: false,
            engine,
            budget: budget.clone(),
        }
    }

    pub fn pieces(&mut self, parts: &[Part]) -> Result<Vec<Piece>> {
        let mut pieces = Vec::with_capacity(parts.len());
        for part in parts {
            pieces.extend(self.sources.pieces(&mut self.sums.games, part, self.engine)?);
        }
        Ok(pieces)
    }

    fn as_heap(&mut self, part: &Part) -> Option<Summand> {
        self.sums.quotients.as_heap(&mut self.sums.games, &part.instance, &part.state)
    }

    /// Whether the player to move wins.
    fn by_quotient(&mut self, parts: &[Part], allowance: Work) -> Result<Step<bool>> {
        if !self.has_quotient || parts.iter().any(|part| part.instance.program.uses_turn) {
            return Ok(Step::Declined("it needs impartial parts, and room for their quotient"));
        }
        let mut summands = Vec::new();
        for part in parts {
            match self.as_heap(part) {
                Some(heap) => summands.push(heap),
                None => {
                    let pieces = self.pieces(std::slice::from_ref(part))?;
                    summands.extend(pieces.into_iter().map(Summand::Piece));
                }
            }
        }
        let MisereSums { games, quotients, .. } = &mut self.sums;
        match games.within(allowance, |games| quotients.is_loss(games, &summands)) {
            Ok(Some(Some(is_loss))) => Ok(Step::Done(!is_loss)),
            Ok(Some(None)) => Ok(Step::Declined("a part is partisan")),
            Ok(None) => Ok(Step::Paused),
            Err(error) if error.kind() == ErrorKind::Memory => {
                self.has_quotient = false;
                *quotients = Quotients::new(games);
                Ok(Step::Declined("the quotient has grown too large"))
            }
            Err(error) => Err(error),
        }
    }

    /// With `heaps` above 0, it is `None` unless so many prove a period, or the budget is spent first.
    /// `wins` is room for their outcomes.
    pub fn survey<'a>(
        &mut self,
        instance: &Arc<Instance>,
        heaps: u64,
        wins: &'a mut Vec<u16>,
    ) -> Result<Option<Survey<'a>>> {
        if !self.has_quotient
            || instance.program.uses_turn
            || instance.program.heap_slot().is_none()
        {
            return Ok(None);
        }
        let largest =
            Part { instance: instance.clone(), state: State::heap(instance.ranges[0].high) };
        let Some(Summand::Heap { heaps: game, size }) = self.as_heap(&largest) else {
            return Ok(None);
        };
        let MisereSums { games, quotients, .. } = &mut self.sums;
        let Some(base) = quotients.periodic_base(game) else { return Ok(None) };
        let (mut period, mut interruption) = (None, None);
        if let Some(last) = heaps.checked_sub(1) {
            let extend = |games: &mut _| quotients.of_heap(games, game, last.min(size));
            match (games.within(WORK_FOR_A_PERIOD, extend), quotients.repeat(game)) {
                (Err(error), _) if error.is_interruption() => interruption = Some(error),
                (Err(error), _) => return Err(error),
                (Ok(_), None) => return Ok(None),
                (Ok(_), Some(repeat)) => {
                    period = Some(ProvedPeriod {
                        preperiod: repeat.preperiod as u64,
                        period: repeat.period as u64,
                        saltus: 0,
                        argument: BY_PERIODICITY,
                    })
                }
            }
            *wins = quotients.wins(game).map(u16::from).collect();
        }
        Ok(Some(Survey { base, values: wins, period, can_repeat: true, interruption }))
    }

    /// Whether the outcome needs no more search, as far as that can be told.
    pub fn is_at_hand(&mut self, parts: &[Part]) -> Result<bool> {
        if self.is_outrun || matches!(self.by_quotient(parts, 0)?, Step::Done(_)) {
            return Ok(true);
        }
        let pieces = self.pieces(parts)?;
        Ok(self.sums.known(&pieces, mover(parts)).is_some())
    }

    /// `None` unless the quotient has all the parts, as only then does a period hold beside the others.
    pub fn narrowings(&mut self, parts: &[Part]) -> Result<Option<Vec<Option<Narrowing>>>> {
        let Step::Done(_) = self.by_quotient(parts, 0)? else { return Ok(None) };
        let narrowing = |part| match self.as_heap(part)? {
            Summand::Heap { heaps, size: LARGE_HEAP.. } => self.sums.quotients.narrowing(heaps),
            Summand::Heap { .. } | Summand::Piece(_) => None,
        };
        Ok(Some(parts.iter().map(narrowing).collect()))
    }

    pub fn solve(&mut self, parts: &[Part]) -> Result<Solved> {
        let solved = race([Way::Quotient, Way::Trees, Way::Whole], FIRST_LAP, |way, lap| {
            self.step(parts, way, lap)
        })?;
        self.is_outrun = matches!(solved, Some(Solved::Whole(_)));
        Ok(solved.expect("the search over trees never declines"))
    }

    fn step(&mut self, parts: &[Part], way: Way, lap: Work) -> Result<Step<Solved>> {
        match way {
            Way::Quotient => {
                let step = self.by_quotient(parts, self.credit)?;
                if let Step::Paused = step {
                    self.credit = 0;
                }
                Ok(step.map(|wins| Solved::ByQuotient { wins }))
            }
            Way::Trees => {
                let pieces = self.pieces(parts)?;
                let wins = self.sums.wins(&pieces, mover(parts), lap)?;
                if wins.is_none() {
                    let is_large = |part| {
                        matches!(self.as_heap(part), Some(Summand::Heap { size: LARGE_HEAP.., .. }))
                    };
                    let earned = if parts.iter().any(is_large) { lap } else { lap / RIVAL_SHARE };
                    self.credit = self.credit.saturating_add(earned);
                }
                Ok(Step::of(wins.map(|wins| Solved::ByTrees { wins, pieces })))
            }
            Way::Whole => {
                let pieces = self.pieces(parts)?;
                if pieces.iter().all(|&piece| self.sums.games.known(piece).is_some()) {
                    return Ok(Step::Declined(
                        "the trees are known, and search on them is quicker",
                    ));
                }
                self.rival_share.renew(lap / RIVAL_SHARE);
                match search_whole(&mut self.rival, parts) {
                    Err(error) if error.is_over_budget() => {
                        self.budget.check().map(|()| Step::Paused)
                    }
                    answer => Ok(Step::Done(Solved::Whole(answer))),
                }
            }
        }
    }
}
