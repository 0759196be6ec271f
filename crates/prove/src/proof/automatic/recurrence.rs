//! Decides whether a guess at the values of all positions agrees with the rules at every one.

use super::game::Among;
use super::symbol::{Int, Place, Symbol};
use super::translator::{Made, Then, Translator};
use crate::proof::Proving;
use caniwin_automata::{Automaton, Var};
use caniwin_core::values::Outcome;
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Claim, Expr, Type};

/// The value of every position.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Values {
    /// Only rules with a draw need the losses too.
    Outcomes { wins: Automaton, losses: Option<Automaton> },
    /// Each position followed by its Grundy value.
    Grundy(Automaton),
}

impl Values {
    pub fn main(&self) -> &Automaton {
        let (Self::Outcomes { wins: main, .. } | Self::Grundy(main)) = self;
        main
    }
}

impl<'a> Translator<'a> {
    /// Where the present place has `wanted` for the player to move, if `values` are right.
    pub fn has_outcome(&mut self, values: &Values, after_move: bool, wanted: Outcome) -> Made {
        let ends = self.endings(after_move, wanted)?;
        let open = self.given(self.logic.not(&ends.any)?, |it| {
            let is_on_tracks = it.is_on_tracks()?;
            it.either(is_on_tracks, &mut |it, is_on_tracks| match is_on_tracks {
                true => it.has_outcome_on_tracks(values, wanted),
                // There it has no move.
                false => it.truth(wanted == Outcome::win_if(it.setting.program().misere)),
            })
        })?;
        Ok(self.logic.or(&ends.wanted, &open)?)
    }

    fn has_outcome_on_tracks(&mut self, values: &Values, wanted: Outcome) -> Made {
        let (holds, is_negated) = match (values, wanted) {
            (Values::Grundy(_) | Values::Outcomes { losses: None, .. }, Outcome::Draw) => {
                return self.truth(false);
            }
            (Values::Grundy(grundy), _) => {
                (self.is_in(grundy, Some(&0.into()))?, wanted == Outcome::Win)
            }
            (Values::Outcomes { losses: Some(losses), .. }, Outcome::Loss) => {
                (self.is_in(losses, None)?, false)
            }
            (Values::Outcomes { wins, losses: Some(losses) }, Outcome::Draw) => {
                (self.is_in(&self.logic.or(wins, losses)?, None)?, true)
            }
            (Values::Outcomes { wins, .. }, _) => {
                (self.is_in(wins, None)?, wanted == Outcome::Loss)
            }
        };
        Ok(if is_negated { self.logic.not(&holds)? } else { holds })
    }

    /// Where the present place has the Grundy value `value`, if `grundy` is right.
    pub fn has_nimber(&mut self, grundy: &Automaton, value: &Int) -> Made {
        let is_on_tracks = self.is_on_tracks()?;
        self.either(is_on_tracks, &mut |it, is_on_tracks| match is_on_tracks {
            true => it.is_in(grundy, Some(value)),
            false => it.compare(value, Compare::Eq, &0.into()),
        })
    }

    /// Where the parts that a move has `left` add up to `value`.
    pub fn leaves_nimber(&mut self, grundy: &Automaton, left: &[Place], value: &Int) -> Made {
        let Some((part, rest)) = left.split_first() else {
            return self.compare(value, Compare::Eq, &0.into());
        };
        if rest.is_empty() {
            return self.at(part, |it| it.has_nimber(grundy, value));
        }
        self.some_natural(|it, own| {
            let is_own = it.at(part, |it| it.has_nimber(grundy, &own))?;
            it.given(is_own, |it| {
                it.xor(value, &own, &mut |it, of_rest| it.leaves_nimber(grundy, rest, &of_rest))
            })
        })
    }

    fn xor(&mut self, first: &Int, second: &Int, then: Then<'_, 'a, Int>) -> Made {
        let mut moves = self.setting.program().moves.iter();
        let split =
            moves.rfind(|rule| rule.assignments().is_empty()).and_then(|rule| rule.exprs().last());
        self.operate(
            Arith::Xor,
            [first, second],
            split.expect("only `into` leaves several parts"),
            then,
        )
    }

    /// The positions where the value that `values` give doesn't follow from those after the moves.
    pub fn mistakes(&mut self, values: &Values) -> Made {
        let (wins, losses) = match values {
            Values::Grundy(grundy) => return self.mistakes_in_nimbers(grundy),
            Values::Outcomes { wins, losses } => (wins, losses),
        };
        let by_moves = self.by_moves(values, Outcome::Win)?;
        let mistakes = self.logic.differ(wins, &by_moves)?;
        let Some(losses) = losses else { return Ok(mistakes) };
        let by_moves = self.by_moves(values, Outcome::Loss)?;
        Ok(self.logic.or(&mistakes, &self.logic.differ(losses, &by_moves)?)?)
    }

    /// The wins or the losses, as they follow from the endings and from `values` after each move.
    fn by_moves(&mut self, values: &Values, wanted: Outcome) -> Made {
        self.among(Among::Positions, &mut |it, ()| {
            let ends = it.endings(false, wanted)?;
            let open = it.given(it.logic.not(&ends.any)?, |it| {
                // A win needs a move to a loss, and a loss needs no move to anything but a win.
                let mut escapes = it.some_move(&mut |it, left| {
                    let after =
                        it.at(&left[0], |it| it.has_outcome(values, true, wanted.opposite()))?;
                    Ok(if wanted == Outcome::Win { after } else { it.logic.not(&after)? })
                })?;
                if it.setting.program().misere {
                    let can_move = it.some_move(&mut |it, _| it.truth(true))?;
                    escapes = it.logic.or(&escapes, &it.logic.not(&can_move)?)?;
                }
                Ok(if wanted == Outcome::Win { escapes } else { it.logic.not(&escapes)? })
            })?;
            Ok(it.logic.or(&ends.wanted, &open)?)
        })
    }

    fn mistakes_in_nimbers(&mut self, grundy: &Automaton) -> Made {
        let (value, smaller) = (self.setting.value_var(), self.setting.other_value_var());
        let is_absent = self.among(Among::Positions, &mut |it, ()| {
            let is_left =
                it.some_move(&mut |it, left| it.leaves_nimber(grundy, left, &Int::natural(value)))?;
            Ok(it.logic.not(&is_left)?)
        })?;
        let arguments: Vec<_> = (0..value.0).map(Var).chain([smaller]).map(Into::into).collect();
        let smaller_is_absent = self.logic.apply(&is_absent, &arguments)?;
        let is_smaller = self.compare(&Int::natural(smaller), Compare::Lt, &Int::natural(value))?;
        let is_not_least =
            self.logic.exists(smaller, &self.logic.and(&smaller_is_absent, &is_smaller)?)?;
        let is_mex = self.logic.without(&is_absent, &is_not_least)?;
        Ok(self.logic.exists(value, &self.logic.differ(grundy, &is_mex)?)?)
    }

    /// Where `claim` holds at the present place, or if it is a number, where it is `value`.
    pub fn claims(&mut self, claim: &Claim, value: Var) -> Made {
        self.reading(claim, |it, expr: &Expr| match expr.ty {
            Type::Bool => it.condition(expr),
            _ => it.value(expr, &mut |it, claimed| {
                it.equal(&claimed, &Symbol::Int(Int::natural(value)))
            }),
        })
    }

    /// The values if `claim` is right about every position, and not only about the starts.
    pub fn values_claimed(&mut self, claim: &Claim, is_grundy: bool) -> Proving<Values> {
        let value = self.setting.value_var();
        let claimed = self.among(Among::Positions, &mut |it, ()| it.claims(claim, value))?;
        Ok(if is_grundy {
            Values::Grundy(claimed)
        } else {
            Values::Outcomes { wins: claimed, losses: None }
        })
    }
}
