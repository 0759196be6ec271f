//! Derivations from the proved automata of one domain.

use std::sync::Arc;

use super::automatic::{Automatic, Solved, step};
use super::derivation::{Derivation, ProofMethod, Scope};
use super::starts::StartsDefined;
use super::{Goal, Halt, Obstacle, Proving, Statement, settled};
use caniwin_automata::Numeration;
use caniwin_core::runtime::Budget;
use caniwin_lang::Claim;
use caniwin_solve::space::Space;
use caniwin_solve::{Part, Planner};

/// Where a guess at the values may come from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effort {
    /// Only from the claim, taken for every position.
    Claim,
    Tables,
}

/// What automata can say of the game, once that has been looked into.
#[derive(Default)]
pub(super) struct Automata {
    game: Option<Result<Automatic, Obstacle>>,
    /// What else must be expressed in the numeration of the values.
    pub needed: Vec<Claim>,
}

impl Automata {
    /// Whether `claim` is an automaton in some numeration, once the rules are known to be.
    pub fn can_express(&self, claim: &Claim, budget: &Budget) -> bool {
        matches!(&self.game, Some(Ok(automatic)) if automatic.numeration_for(claim, budget).is_ok())
    }

    pub fn derive(
        &mut self,
        planner: &mut Planner,
        goal: Goal,
        effort: Effort,
    ) -> Proving<(Derivation, StartsDefined)> {
        let (solved, budget) = (self.solve(planner, goal, effort)?, planner.budget());
        step(budget, |budget| solved.cover_starts(budget))?;
        let mut derivation = Derivation::new(Scope::whole(goal.space), ProofMethod::Automata);
        solved.argument().iter().for_each(|step| derivation.say(step));
        if let Statement::Claim(claim) = goal.statement {
            step(budget, |budget| solved.confirm(claim, budget))?;
            derivation.say("the formula is an automaton too, and the two agree at every start");
        }
        derivation.automaton = Some(solved);
        Ok((derivation, StartsDefined::by_automata()))
    }

    fn solve(&mut self, planner: &mut Planner, goal: Goal, effort: Effort) -> Proving<Arc<Solved>> {
        let budget = &planner.budget().clone();
        if self.game.is_none() {
            self.game = Some(settled(Automatic::new(goal.space, goal.sample, budget))?);
        }
        let automatic = self.game.as_mut().expect("it was just made").as_mut();
        let automatic = automatic.map_err(|obstacle| Halt::Stuck(obstacle.clone()))?;
        let Statement::Claim(claim) = goal.statement else {
            for claim in &self.needed {
                // What base 2 can't express has only one numeration.
                let numeration = automatic.numeration_for(claim, budget)?;
                if numeration != Numeration::BINARY {
                    return automatic.solve_by_tables(planner, &[numeration]);
                }
            }
            return automatic.solve_by_tables(planner, &Numeration::ALL);
        };
        let numeration = automatic.numeration_for(claim, budget)?;
        match effort {
            Effort::Tables => {
                match (automatic.solve_by_tables(planner, &[numeration]), automatic.misstep.take())
                {
                    (Err(Halt::Stuck(_)), Some(suspect)) => {
                        let place = goal.space.filled(&suspect.filling).show_point(&suspect.point);
                        Err(Halt::at(
                            suspect,
                            format!("it fails at {place} to follow from the moves"),
                        ))
                    }
                    (solved, _) => solved,
                }
            }
            Effort::Claim => {
                let solved = automatic.solve_by_claim(claim, numeration, budget)?;
                solved.ok_or_else(|| Halt::because("the claim is not true of every position"))
            }
        }
    }
}

/// Whether automata can speak of the rules, and show that play ends.
pub(crate) fn is_automatic(space: &Space, sample: &Part, budget: &Budget) -> bool {
    Automatic::new(space, sample, budget).is_ok()
}
