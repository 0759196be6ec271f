//! Finds the one clause that keeps a game from a faster engine, by leaving out each in turn.

use std::sync::Arc;

use super::entrants::Role;
use super::{Place, Portfolio};
use caniwin_core::runtime::work::MILLISECOND;
use caniwin_core::runtime::{Budget, Work};
use caniwin_engines::oracle::Job;
use caniwin_lang::{Clause, Expr, Program};

const MOST_CLAUSES: usize = 32;
const WORK_PER_CLAUSE: Work = 20 * MILLISECOND;

impl Portfolio {
    /// Which engine would take the rules but for one condition or ending, as a sentence.
    pub(crate) fn near_miss(&self) -> Option<String> {
        let program = &self.job.instance.program;
        let is_taken = |place: &Place| {
            place.leader.role != Role::FamilyByTrial && place.seat.oracle().is_some()
        };
        (!self.places[..self.families].iter().any(is_taken)).then_some(())?;
        let conditions = program.moves.iter().enumerate().flat_map(|(index, rule)| {
            rule.clauses.iter().enumerate().filter_map(move |(at, clause)| {
                let Clause::If(condition) = clause else { return None };
                let mut without = Program::clone(program);
                without.moves[index].clauses.remove(at);
                Some((without, condition, format!("in move {}", rule.statement + 1)))
            })
        });
        let endings = program.endings.iter().enumerate().map(|(at, ending)| {
            let mut without = Program::clone(program);
            without.endings.remove(at);
            (without, &ending.condition, "in an ending".into())
        });
        let is_written = |(_, clause, _): &(_, &Expr, _)| !clause.span.range().is_empty();
        conditions.chain(endings).filter(is_written).take(MOST_CLAUSES).find_map(
            |(without, clause, place)| {
                let engine = self.family_of(without)?;
                Some(format!(
                    "the {engine} engine would take these rules but for `{}` {place}",
                    program.quote(clause)
                ))
            },
        )
    }

    /// The name of the family that recognises other rules with the same parameters.
    fn family_of(&self, program: Program) -> Option<&'static str> {
        // The job's own budget may be spent, which is when the answer is wanted most.
        let budget = Budget::default().with_threads(1).within(WORK_PER_CLAUSE);
        let instance = Arc::new(self.job.instance.under(Arc::new(program)));
        let job = Job { instance, budget, checkpoint: None, ..self.job.clone() };
        let mut other = Self::new(job, self.engine, self.demand.circumstances);
        let place = other.first_family().ok()??;
        Some(other.places[place].leader)
            .filter(|it| it.role != Role::FamilyByTrial)
            .map(|it| it.name)
    }
}
