//! The value of a partisan position, and where the winning moves of a partisan sum can be.

use std::fmt;
use std::ops::ControlFlow;

use foldhash::HashSet;

use super::evaluate::Valued;
use super::method::require_alternation;
use super::moves::Visit;
use super::{Part, Planner, Position};
use crate::refusal::Refusal;
use caniwin_core::runtime::Result;
use caniwin_core::values::partisan::{AtomicWeight, Dyadic, Pair, Sides, Thermograph};
use caniwin_core::values::{Code, Measure, OutcomeClass};
use caniwin_engines::oracle::{Goal, Wanted};
use caniwin_lang::Program;

/// The canonical form of a position in normal play. It displays in the usual notation, such as
/// `{2|-1/2}`, and equal games have the same text.
///
/// Its numbers are exact at any size, so they are given as text too: `3`, `-1/2`. A game with cycles
/// may lack any of them.
#[derive(Clone, Debug)]
pub struct PartisanValue {
    #[doc(hidden)]
    pub text: String,
    class: OutcomeClass,
    stops: Pair<Option<String>>,
    /// Only for a game with cycles.
    sides: Option<Pair<String>>,
    #[doc(hidden)]
    pub thermograph: Option<Thermograph>,
    #[doc(hidden)]
    pub weight: AtomicWeight<String>,
}

impl PartisanValue {
    /// Who wins.
    pub fn class(&self) -> OutcomeClass {
        self.class
    }

    /// What one copy is worth to Left, among very many.
    pub fn mean(&self) -> Option<String> {
        self.thermograph.as_ref().map(|it| it.mean.to_string())
    }

    /// What the first move is worth. It is -1 for an integer, and -1/2^k for an odd multiple of 1/2^k.
    pub fn temperature(&self) -> Option<String> {
        self.thermograph.as_ref().map(|it| it.temperature.to_string())
    }

    /// About how many ups it is worth, if it is all-small and that is within reach.
    pub fn atomic_weight(&self) -> Option<&str> {
        if let AtomicWeight::Is(weight) = &self.weight { Some(weight) } else { None }
    }

    /// The number that best play reaches when Left starts.
    pub fn left_stop(&self) -> Option<&str> {
        self.stops.left.as_deref()
    }

    /// The number that best play reaches when Right starts.
    pub fn right_stop(&self) -> Option<&str> {
        self.stops.right.as_deref()
    }

    /// For a game with cycles, its value if endless play is a win for Left.
    pub fn onside(&self) -> Option<&str> {
        self.sides.as_ref().map(|sides| &*sides.left)
    }

    /// For a game with cycles, its value if endless play is a win for Right.
    pub fn offside(&self) -> Option<&str> {
        self.sides.as_ref().map(|sides| &*sides.right)
    }
}

impl fmt::Display for PartisanValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

/// Fails unless positions of these rules have partisan values.
pub fn require_values<'a>(mut programs: impl Iterator<Item = &'a Program>) -> Result<()> {
    programs.try_for_each(|program| {
        let name = &program.name;
        require_alternation(program, "values")?;
        match program.obstacle_to_sums() {
            Some(obstacle) => {
                Err(Refusal::Obstacle("values", name.to_string(), obstacle.to_string()).into())
            }
            None if program.misere => Err(Refusal::MisereValue(name.to_string()).into()),
            None => Ok(()),
        }
    })
}

impl Planner {
    /// The canonical form of a position or a sum. The first player is Left, whoever is to move.
    ///
    /// The rules must be in normal play, with no ending or scoring.
    pub fn value(&mut self, position: &Position) -> Result<PartisanValue> {
        let value = self.form(position)?;
        let forms = self.sums().forms();
        let weight = match value.short().map(|form| forms.atomic_weight(form)).transpose()? {
            Some(AtomicWeight::Is(weight)) => AtomicWeight::Is(forms.text(weight)?),
            Some(AtomicWeight::None) | None => AtomicWeight::None,
            Some(AtomicWeight::OutOfReach) => AtomicWeight::OutOfReach,
        };
        let sides = match value.short() {
            Some(_) => None,
            None => Some(Pair {
                left: forms.written_stopper(value.left)?,
                right: forms.written_stopper(value.right)?,
            }),
        };
        let stops = forms.stops(value)?;
        Ok(PartisanValue {
            weight,
            sides,
            text: forms.written(value)?,
            class: forms.class_of(value)?,
            stops: Pair::from_fn(|player| stops[player].as_ref().map(Dyadic::to_string)),
            thermograph: forms.thermograph_of(value)?,
        })
    }

    pub(super) fn form(&mut self, position: &Position) -> Result<Sides> {
        require_values(position.programs())?;
        if self.context.checkpoint.is_some() && position.programs().any(|it| it.uses_turn) {
            return Err(Refusal::NoCheckpoint.into());
        }
        self.sides(&position.parts)
    }

    /// Visits moves of a partisan sum among which are the `wanted` winning ones.
    pub(super) fn each_partisan_candidate(
        &mut self,
        valued: &Valued,
        wanted: Wanted,
        visit: &mut Visit,
    ) -> Result<()> {
        let position = valued.position;
        let (mut seen, mut heaps) = (HashSet::default(), Vec::new());
        for (index, part) in position.parts.iter().enumerate() {
            let flow = match (wanted, part.instance.program.uses_turn) {
                (Wanted::One, _) if !seen.insert(part) => continue,
                (Wanted::All, _) | (Wanted::One, true) => {
                    self.each_move_in(position, index, None, visit)?
                }
                (Wanted::One, false) => {
                    heaps.push(index);
                    continue;
                }
            };
            if flow.is_break() {
                return Ok(());
            }
        }
        self.each_fall(position, &heaps, visit)
    }

    fn own_nimber(&mut self, part: &Part) -> Result<u64> {
        self.nimber_among(std::slice::from_ref(part))
    }

    /// Whether the mover wins by a move in an impartial part that makes the total nimber `nimber`.
    fn wins_by_leaving(&mut self, position: &Position, nimber: u64) -> Result<bool> {
        Ok(!self.sums().partisan_wins(&position.passed().parts, nimber)?)
    }

    /// Visits the moves in an impartial part that may leave it the Grundy value `target`.
    fn each_move_towards(
        &mut self,
        position: &Position,
        index: usize,
        target: u64,
        visit: &mut Visit,
    ) -> Result<ControlFlow<()>> {
        let goal = Goal::Grundy(target as Code);
        self.each_candidate_in(position, index, Measure::Grundy, (goal, Wanted::One), visit)
    }

    /// Visits the moves to each smaller nimber that wins. Only small totals differ from one another,
    /// so it tries first the nimbers that leave those, and small nimbers for a total that is large.
    fn each_fall(&mut self, position: &Position, heaps: &[usize], visit: &mut Visit) -> Result<()> {
        let total = self.nimber_among(&position.parts)?;
        let own = |&index: &usize| Ok((index, self.own_nimber(&position.parts[index])?));
        let heaps: Vec<(usize, u64)> = heaps.iter().map(own).collect::<Result<_>>()?;
        let largest = heaps.iter().map(|&(_, own)| own).max().unwrap_or(0);
        for small in 0..largest {
            for &(index, own) in &heaps {
                for target in [total ^ own ^ small, small].into_iter().filter(|&it| it < own) {
                    self.budget().check()?;
                    if self.wins_by_leaving(position, total ^ own ^ target)?
                        && self.each_move_towards(position, index, target, visit)?.is_break()
                    {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }
}
