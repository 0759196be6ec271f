//! The value of a position, and what each of its moves is worth.

use super::portfolio::{Portfolio, unless_cyclic};
use super::{Engine, Method, Move, Part, Planner, Position};
use crate::refusal::Refusal;
use caniwin_core::runtime::Result;
use caniwin_core::values::{Code, Measure, Outcome, Remoteness, Smith};
use caniwin_lang::Extent;

/// A position with its value, from which the values of its moves follow.
#[derive(Clone, Copy)]
pub struct Valued<'a> {
    pub position: &'a Position,
    pub method: Method,
    pub value: Code,
}

impl Valued<'_> {
    pub fn outcome(&self) -> Outcome {
        self.method.measure().outcome(self.value)
    }

    pub fn score(&self) -> Option<i64> {
        (self.method.measure() == Measure::Score).then(|| self.position.score_sign() * self.value)
    }

    pub fn remoteness(&self) -> Option<u64> {
        (self.method.measure() == Measure::Remoteness).then(|| Remoteness(self.value).moves())?
    }

    /// What a move of best play is worth.
    pub fn best_worth(&self) -> Code {
        if let Method::ByParts(_) = self.method { self.outcome() as Code } else { self.value }
    }
}

impl Planner {
    pub fn evaluate<'a>(&mut self, position: &'a Position, grundy: bool) -> Result<Valued<'a>> {
        let method = position.method(grundy)?;
        if grundy || !matches!(method, Method::ByParts(_)) {
            return self.evaluate_by(position, method);
        } else if !self.is_beside_cycle(&position.parts)
            && let Some(valued) = unless_cyclic(self.evaluate_by(position, method))?
        {
            return Ok(valued);
        }
        self.note_cycle(&position.parts);
        self.evaluate_by(position, Method::NORMAL_SUM)
    }

    /// The size of the Nim heap beside which an impartial position is lost, in normal or misère play.
    pub(crate) fn nim_value(&mut self, position: &Position) -> Result<Smith> {
        if position.misere {
            return Ok(Smith::Finite(self.genus(position)?.misere_nim_value()));
        }
        let method = position.method(true)?;
        if !self.is_beside_cycle(&position.parts)
            && let Some(valued) = unless_cyclic(self.evaluate_by(position, method))?
        {
            return Ok(Smith::Finite(valued.value as u64));
        }
        self.note_cycle(&position.parts);
        self.smith_value(&position.parts)
    }

    pub(crate) fn evaluate_by<'a>(
        &mut self,
        position: &'a Position,
        method: Method,
    ) -> Result<Valued<'a>> {
        let value = match position.ended {
            Some(outcome) => outcome as Code,
            None => self.value_of(&position.parts, method)?,
        };
        Ok(Valued { position, method, value })
    }

    pub fn value_of(&mut self, parts: &[Part], method: Method) -> Result<Code> {
        match method {
            Method::Whole(measure) => self.in_normal_form(parts, measure, |planner, parts| {
                planner.portfolio(&parts[0].instance, measure).value(&parts[0].state)
            }),
            Method::ByParts(measure) => self.add_parts(parts, measure),
            Method::Jointly { measure, misere } => {
                if let Some(heaps) = self.misere_nim(parts, method)? {
                    return Ok(misere_nim_outcome(&heaps) as Code);
                } else if self.context.checkpoint.is_some() {
                    return Err(Refusal::NoCheckpoint.into());
                } else if self.adds_values(method) {
                    return Ok(self.outcome_by_values(parts)? as Code);
                }
                if self.is_beside_cycle(parts) {
                    return self.sums().searched(parts, measure, misere);
                }
                // The forms that have Grundy values are those that may be added.
                let (value, has_cycle) =
                    self.in_normal_form(parts, Measure::Grundy, |planner, parts| {
                        let value = planner.sums().searched(parts, measure, misere)?;
                        Ok((value, planner.sums().has_searched_cycle(parts)))
                    })?;
                if has_cycle {
                    self.note_cycle(parts);
                }
                Ok(value)
            }
        }
    }

    /// Whether `method` is that of a sum in normal play, and values may stand in for its parts.
    pub(super) fn adds_values(&self, method: Method) -> bool {
        method == Method::NORMAL_SUM && self.context.engine != Engine::Reference
    }

    /// The Grundy value of the sum of the impartial ones among `parts`.
    pub(super) fn nimber_among(&mut self, parts: &[Part]) -> Result<u64> {
        let mut nimber = 0;
        for alike in parts.chunk_by(|a, b| a.instance == b.instance) {
            if !alike[0].instance.program.uses_turn {
                nimber ^= self.add_parts(alike, Measure::Grundy)? as u64;
            }
        }
        Ok(nimber)
    }

    fn add_parts(&mut self, parts: &[Part], measure: Measure) -> Result<Code> {
        self.in_normal_form(parts, measure, |planner, parts| planner.add_as_spelt(parts, measure))
    }

    fn add_as_spelt(&mut self, parts: &[Part], measure: Measure) -> Result<Code> {
        let valuation = measure.valuation();
        let mut total =
            valuation.combine(&[]).expect("a measure that adds has a value for nothing");
        for alike in parts.chunk_by(|a, b| a.instance == b.instance) {
            let portfolio = self.portfolio(&alike[0].instance, measure);
            if alike.len() > 2 {
                portfolio.expect(
                    &Extent::around(alike.iter().map(|part| &part.state)),
                    alike.len() as u128,
                );
            }
            for part in alike {
                total =
                    valuation.add(total, portfolio.value(&part.state)?).expect("the measure adds");
            }
        }
        Ok(total)
    }

    /// The size of each part, if the question is who wins misère Nim.
    pub(super) fn misere_nim(
        &mut self,
        parts: &[Part],
        method: Method,
    ) -> Result<Option<Vec<i64>>> {
        if method != Method::MISERE_SUM {
            return Ok(None);
        }
        let size = |part: &Part| self.ask(part, Measure::Outcome, Portfolio::nim_heap).transpose();
        parts.iter().map(size).collect::<Option<Result<_>>>().transpose()
    }

    /// What `choice` is worth to the mover. Its sign is the outcome, and with a score it is the final margin.
    pub fn worth(&mut self, valued: &Valued, choice: &Move) -> Result<Code> {
        let Valued { position, method, value } = *valued;
        let left = match (choice.ends, method) {
            (Some(outcome), _) => outcome as Code,
            (_, Method::Whole(_)) => self.value_of(&choice.to, method)?,
            (_, Method::Jointly { .. }) => self.value_of(&position.after(choice).parts, method)?,
            (_, Method::ByParts(_)) => {
                let valuation = method.measure().valuation();
                // A Grundy value is its own negative, so adding the old part takes it away.
                let old = self.value_of(&position.parts[choice.part..=choice.part], method)?;
                let new = self.value_of(&choice.to, method)?;
                let left = valuation.add(value, old).and_then(|rest| valuation.add(rest, new));
                return Ok(valuation.outcome(left.expect("the measure adds")).opposite() as Code);
            }
        };
        self.worth_leaving(left, choice, method.measure())
    }

    /// What `choice` is worth to the mover, if it leaves a position of the value `left`.
    pub(super) fn worth_leaving(
        &mut self,
        left: Code,
        choice: &Move,
        measure: Measure,
    ) -> Result<Code> {
        self.context.moves_valued += 1;
        let worth = match choice.again {
            true => measure.valuation().of_move_again(choice.score, left),
            false => measure.valuation().of_move(choice.score, left),
        };
        Ok(worth.ok_or(Refusal::ScoreOverflow)?)
    }
}

/// Bouton: misère Nim is normal Nim until no heap is above 1.
fn misere_nim_outcome(heaps: &[i64]) -> Outcome {
    let xor = heaps.iter().fold(0, |xor, heap| xor ^ heap);
    Outcome::win_if((xor == 0) == heaps.iter().all(|&heap| heap <= 1))
}
