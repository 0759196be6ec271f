//! Rules on their way to a normal form.

use super::family::{Family, Scene};
use super::frame::{Frame, Variable};
use super::moves;
use crate::algebra::Known;
use crate::algebra::spell::{not, truth};
use caniwin_lang::{Effect, Ending, Expr, Op, Program, Who};

#[derive(Clone)]
pub(super) struct Draft {
    pub frame: Frame,
    pub families: Vec<Family>,
    pub endings: Vec<Ending>,
    pub payoff: Option<Expr>,
    pub misere: bool,
    /// What has been understood, in the rules' own words.
    pub findings: Vec<String>,
    pub departure: Departure,
}

/// How far the moves of a form may differ from the written ones, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Departure {
    /// Each leaves the very position that the written one does.
    None,
    /// Each written move has one here that leaves a position of the same value.
    InPositions,
    /// A move may have been left out in favour of one that is as good.
    InMoves,
}

impl Draft {
    pub fn of(program: &Program) -> Self {
        let families =
            program.moves.iter().enumerate().map(|(rule, written)| Family::of(rule, written));
        Self {
            frame: Frame::of(program),
            families: families.collect(),
            endings: program.endings.clone(),
            payoff: program.payoff.clone(),
            misere: program.misere,
            findings: Vec::new(),
            departure: Departure::None,
        }
    }

    /// With the moves rewritten, and every expression simplified.
    pub fn settled(mut self) -> Self {
        let known = self.frame.known();
        self.final_exprs_mut().for_each(|expr| *expr = known.simplified(expr));
        self.endings.retain(|ending| ending.condition != truth(false));
        // Moves that rely on an ending would hide that it adds nothing.
        self.settle_moves(known);
        self.drop_idle_ending();
        if self.endings.iter().any(|ending| ending.who != Who::Mover) {
            self.settle_moves(self.scene().known);
        }
        self
    }

    fn settle_moves(&mut self, known: Known) {
        let (families, scene) =
            (std::mem::take(&mut self.families), Scene { frame: &self.frame, known });
        self.families = moves::settled(families, &scene, &mut self.findings);
    }

    /// A `mover` ending isn't tested at the start, so it says nothing of where moves are made.
    pub fn scene(&self) -> Scene<'_> {
        let tested = self.endings.iter().filter(|ending| ending.who != Who::Mover);
        let goes_on: Vec<Expr> = tested.map(|ending| not(&ending.condition)).collect();
        Scene { frame: &self.frame, known: self.frame.known().assuming(&goes_on) }
    }

    pub fn splits(&self) -> bool {
        self.families.iter().any(|family| matches!(family.effect, Effect::Into(_)))
    }

    /// The endings' conditions and the payoff.
    pub fn final_exprs(&self) -> impl Iterator<Item = &Expr> {
        self.endings.iter().map(|ending| &ending.condition).chain(&self.payoff)
    }

    pub fn final_exprs_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        self.endings.iter_mut().map(|ending| &mut ending.condition).chain(&mut self.payoff)
    }

    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.families.iter().flat_map(Family::exprs).chain(self.final_exprs())
    }

    pub fn exprs_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        let at_ends =
            self.endings.iter_mut().map(|ending| &mut ending.condition).chain(&mut self.payoff);
        let in_moves = self.families.iter_mut().flat_map(Family::exprs_mut);
        in_moves.chain(at_ends).chain(&mut self.frame.invariants)
    }

    /// Replaces parts of every expression of the rules.
    pub fn replace(&mut self, replacement: &impl Fn(&Expr) -> Option<Expr>) {
        self.exprs_mut().for_each(|expr| *expr = expr.replacing(replacement));
    }

    pub fn substitute(&mut self, variable: &Op, value: &Expr) {
        self.replace(&|part| (part.op == *variable).then(|| value.clone()));
    }

    pub fn name(&self, field: usize) -> &str {
        &self.frame.fields[field].declared.name
    }

    /// Takes away a field that nothing reads, with the assignments to it.
    pub fn remove_field(&mut self, field: usize) {
        for assignments in self.families.iter_mut().map(Family::assignments_mut) {
            assignments.retain(|assignment| assignment.field != field);
            assignments.iter_mut().filter(|it| it.field > field).for_each(|it| it.field -= 1);
        }
        self.frame.invariants.retain(|invariant| !invariant.uses(&Op::Field(field)));
        remove(&mut self.frame.fields, field);
        self.replace(&|part| match part.op {
            Op::Field(later) if later > field => {
                Some(Expr { op: Op::Field(later - 1), ..part.clone() })
            }
            _ => None,
        });
    }

    /// Takes away a parameter that only other parameters' ranges mention.
    pub fn remove_param(&mut self, param: usize) {
        let renumbered = |part: &Expr| match part.op {
            Op::Param(later) if later > param => {
                Some(Expr { op: Op::Param(later - 1), ..part.clone() })
            }
            _ => None,
        };
        remove(&mut self.frame.params, param);
        for Variable { declared, .. } in self.frame.params.iter_mut().chain(&mut self.frame.fields)
        {
            for end in [&mut declared.low, &mut declared.high] {
                let kept = end.take().filter(|end| !end.uses(&Op::Param(param)));
                *end = kept.map(|end| end.replacing(&renumbered));
            }
        }
        self.replace(&renumbered);
    }
}

fn remove(variables: &mut Vec<Variable>, index: usize) {
    variables.remove(index);
    variables[index..].iter_mut().for_each(|later| later.declared.index -= 1);
}
