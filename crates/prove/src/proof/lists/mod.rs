//! Proofs of a claim about lists and texts of every length, by induction over their aggregates.
//! `docs/proofs.md` has the argument.

mod encoder;
mod facts;
mod play;
mod sequence;

use std::sync::Arc;

use encoder::Encoder;
use sequence::choose;

use super::derivation::{Derivation, ProofMethod, Scope};
use super::list_formula::{ListFormula, Recipe, room};
use super::smt::{all, any, not};
use super::starts::StartsDefined;
use super::transcript::Transcript;
use super::z3::Z3;
use super::{Attempt, Halt, Proving, Statement, Theorem, settled};
use caniwin_core::runtime::{Budget, Result};
use caniwin_ir::spell::{equal, int};
use caniwin_lang::{Claim, Expr, MoveRule, Type};
use caniwin_solve::Planner;
use caniwin_solve::space::{Quantity, Space};

impl ListFormula {
    /// Whether the position is won. Except with nothing left, a failure of the claim is a fault.
    fn encode(&self, encoder: &mut Encoder) -> Proving<String> {
        let doubtful_before = encoder.doubtful_faults;
        let (wins, fails) = encoder.apart(|it| it.scalar(&self.claim.content))?;
        if fails == "false" || encoder.doubtful_faults > doubtful_before {
            encoder.fail_if(fails);
            return Ok(wins);
        }
        let is_empty = encoder.scalar(&equal(&self.length, &int(0)))?;
        encoder.fail_if(all([fails.clone(), not(&is_empty)]));
        Ok(choose(&fails, &self.claim.program.misere.to_string(), &wins))
    }
}

/// Whether the prover can speak of these rules, whatever the claim.
pub(crate) fn takes_lists(space: &Space, budget: &Budget) -> bool {
    let program = &space.program;
    let encoded = || {
        let mut encoder = Encoder::at_any_position(space, budget)?;
        encoder.ended(program, false)?;
        let mut rules = program.moves.iter();
        rules.try_for_each(|rule| {
            encoder.after_move(program, rule, None, |it| it.ended(program, true)).map(drop)
        })
    };
    let is_plain =
        !(program.uses_turn || program.splits() || program.scores() || program.has_drawn_ending());
    space.quantity == Quantity::Wins
        && is_plain
        && caniwin_ir::is_modest(program)
        && encoded().is_ok()
}

pub(crate) fn for_all_lengths(
    planner: &mut Planner,
    space: &Space,
    claim: &Claim,
) -> Result<Attempt> {
    attempt(planner, space, claim, |transcript| {
        if !takes_lists(space, &transcript.budget) {
            return Err(Halt::because(
                "these rules are beyond the prover for lists of every length",
            ));
        }
        Induction { space, formula: ListFormula::new(claim), transcript }.derive()
    })
}

/// `known` is the proof of the claim `proved`, which `claim` is to be the same as.
pub(crate) fn by_equivalence(
    planner: &mut Planner,
    space: &Space,
    known: &Attempt,
    proved: &Claim,
    claim: &Claim,
) -> Result<Attempt> {
    let Ok(theorem) = &known.result else { return Ok(known.clone()) };
    let mut attempt = attempt(planner, space, claim, |transcript| {
        let mut encoder = Encoder::at_any_position(space, &transcript.budget)?;
        let [first, second] = [encoder.scalar(&proved.content)?, encoder.scalar(&claim.content)?];
        let goal = any(encoder.faults.into_iter().chain([format!("(distinct {first} {second})")]));
        let step = format!("the claim is the same as {}", proved.program.quote(&proved.content));
        transcript.show_that(&step, encoder.facts.query(&goal))?;
        let mut derivation = Derivation::new(Scope::whole(space), theorem.method());
        derivation.argument = theorem.argument().into();
        derivation.say(&format!("{step}, as Z3 shows"));
        Ok(derivation)
    })?;
    attempt.queries.splice(..0, known.queries.iter().cloned());
    Ok(attempt)
}

fn attempt(
    planner: &mut Planner,
    space: &Space,
    claim: &Claim,
    derive: impl FnOnce(&mut Transcript) -> Proving<Derivation>,
) -> Result<Attempt> {
    let mut z3 = Z3::find(&planner.context.host);
    let mut transcript = Transcript::new(z3.as_mut(), planner.budget());
    let theorem = derive(&mut transcript).and_then(|derivation| {
        Theorem::new(derivation, StartsDefined::by_shape(), planner, space, Statement::Claim(claim))
    });
    Ok(Attempt { result: settled(theorem)?, queries: transcript.queries })
}

struct Induction<'a, 'z> {
    space: &'a Space,
    formula: ListFormula,
    transcript: &'a mut Transcript<'z>,
}

impl Induction<'_, '_> {
    fn derive(mut self) -> Proving<Derivation> {
        if !self.transcript.has_z3() {
            return Err(Halt::without_z3());
        }
        let recipes = self.formula.choose_recipes(self.space, &self.transcript.budget)?;
        self.formula.recipes = recipes
            .ok_or_else(|| Halt::because("the prover has no recipe for the winning move"))?;
        self.show_starts_defined()?;
        self.keep_invariants()?;
        self.show_no_fault()?;
        self.show_end_of_play()?;
        self.show_losses()?;
        self.show_wins()?;

        let mut derivation = Derivation::new(Scope::whole(self.space), ProofMethod::Aggregates);
        for invariant in self.formula.invariants.iter().filter(|it| it.depends_on_state()) {
            derivation.say(&format!("every move keeps `{}`", self.space.program.quote(invariant)));
        }
        derivation.say("play ends, since each move shortens a list or else takes the numbers nearer to one end of their ranges");
        derivation.say("where the formula is false, every move leaves it true");
        derivation.say("where it is true, one of a few moves leaves it false");
        derivation.lists = Some(Arc::new(self.formula));
        Ok(derivation)
    }

    /// Shows that `counterexample` holds at no position that meets the invariants.
    fn rule_out(
        &mut self,
        step: &str,
        counterexample: impl FnOnce(&mut Encoder, &ListFormula) -> Proving<String>,
    ) -> Proving<()> {
        let mut encoder = Encoder::at_any_position(self.space, &self.transcript.budget)?;
        for invariant in &self.formula.invariants {
            let (holds, fails) = encoder.apart(|it| it.scalar(invariant))?;
            encoder.facts.assert(all([holds, not(&fails)]));
        }
        let goal = counterexample(&mut encoder, &self.formula)?;
        self.transcript.show_that(step, encoder.facts.query(&goal))
    }

    /// Shows that no move is a `counterexample`. It gets the encoder before the move, and gives what to ask after it.
    fn rule_out_moves<After: FnOnce(&mut Encoder, &ListFormula) -> Proving<String>>(
        &mut self,
        step: &str,
        counterexample: impl Fn(&mut Encoder, &ListFormula) -> Proving<After>,
    ) -> Proving<()> {
        let program = &*self.space.program;
        program.moves.iter().try_for_each(|rule: &MoveRule| {
            self.rule_out(step, |encoder, formula| {
                let (ended, after) =
                    (encoder.ended(program, false)?, counterexample(encoder, formula)?);
                let (is_legal, is_bad) =
                    encoder.after_move(program, rule, None, |it| after(it, formula))?;
                Ok(all([not(&ended.holds), is_legal, is_bad]))
            })
        })
    }

    /// Whether the step holds. One that doesn't leaves no trace.
    fn holds(&mut self, step: impl FnOnce(&mut Self) -> Proving<()>) -> Proving<bool> {
        let queries = self.transcript.queries.len();
        let holds = settled(step(self))?.is_ok();
        if !holds {
            self.transcript.queries.truncate(queries);
        }
        Ok(holds)
    }

    fn show_starts_defined(&mut self) -> Proving<()> {
        let mut encoder = Encoder::at_any_position(self.space, &self.transcript.budget)?;
        let (program, requirements) = (&self.space.program, &self.space.program.requirements);
        for (_, condition) in requirements {
            let holds = encoder.scalar(condition)?;
            encoder.path.push(holds);
        }
        // A contest gives no empty list. Any other start needs the claim to have a value.
        if self.space.format.input.is_some() {
            let is_empty = encoder.scalar(&equal(&self.formula.length, &int(0)))?;
            let has_lists = program.fields().any(|field| field.ty == Type::ints());
            encoder.path.extend(has_lists.then(|| not(&is_empty)));
        }
        encoder.scalar(&self.formula.claim.content)?;
        if encoder.faults.is_empty() {
            return Ok(());
        }
        let step = "neither the requirements nor the formula can fail at a start";
        self.transcript.show_that(step, encoder.facts.query(&any(encoder.faults)))
    }

    /// Drops the requirements that a move may break, until the rest are all kept.
    fn keep_invariants(&mut self) -> Proving<()> {
        let (program, queries) = (self.space.program.clone(), self.transcript.queries.len());
        for (place, invariant) in self.formula.invariants.clone().iter().enumerate() {
            let breaks = |after: &mut Encoder, _: &ListFormula| {
                let ended = after.ended(&program, true)?;
                let (holds, fails) = after.apart(|it| it.scalar(invariant))?;
                Ok(all([not(&ended.holds), any([fails, not(&holds)])]))
            };
            let step = format!("every move keeps `{}`", program.quote(invariant));
            if invariant.depends_on_state()
                && !self.holds(|it| it.rule_out_moves(&step, |_, _| Ok(breaks)))?
            {
                self.formula.invariants.remove(place);
                self.transcript.queries.truncate(queries);
                return self.keep_invariants();
            }
        }
        Ok(())
    }

    fn show_no_fault(&mut self) -> Proving<()> {
        let program = self.space.program.clone();
        self.rule_out("neither the rules nor the formula can fail", |encoder, formula| {
            formula.encode(encoder)?;
            let ended = encoder.ended(&program, false)?;
            encoder.path.push(not(&ended.holds));
            for rule in &program.moves {
                encoder.after_move(&program, rule, None, |it| it.ended(&program, true))?;
            }
            Ok(any(encoder.faults.clone()))
        })
    }

    fn show_end_of_play(&mut self) -> Proving<()> {
        const STEP: &str = "each move shortens a list, or else takes the numbers nearer to one end of their ranges";
        let shows = |it: &mut Self, room: &Expr| {
            it.rule_out_moves(STEP, |before, formula| {
                let [length, gap] = [before.scalar(&formula.length)?, before.scalar(room)?];
                Ok(move |after: &mut Encoder, formula: &ListFormula| {
                    let [new_length, new_gap] = [after.scalar(&formula.length)?, after.scalar(room)?];
                    Ok(format!("(or (> {new_length} {length}) (and (= {new_length} {length}) (>= {new_gap} {gap})))"))
                })
            })
        };
        let [above_low, below_high] =
            [true, false].map(|is_above_low| room(&self.formula, is_above_low));
        if self.holds(|it| shows(it, &above_low))? { Ok(()) } else { shows(self, &below_high) }
    }

    fn show_losses(&mut self) -> Proving<()> {
        let program = self.space.program.clone();
        if program.endings.iter().any(|ending| ending.who != caniwin_lang::Who::Mover) {
            self.rule_out("the formula agrees with the endings", |encoder, formula| {
                let (wins, ended) = (formula.encode(encoder)?, encoder.ended(&program, false)?);
                Ok(all([ended.holds, format!("(distinct {wins} {})", ended.wins)]))
            })?;
        }
        self.rule_out_moves("no move leads from a loss to a loss", |before, formula| {
            let wins = formula.encode(before)?;
            Ok(move |after: &mut Encoder, formula: &ListFormula| {
                Ok(all([not(&wins), mover_wins(after, formula)?]))
            })
        })
    }

    fn show_wins(&mut self) -> Proving<()> {
        const STEP: &str = "each win has a move to a loss";
        let program = self.space.program.clone();
        let is_unwon = |encoder: &mut Encoder, formula: &ListFormula| {
            let wins = formula.encode(encoder)?;
            Proving::Ok(all([wins, not(&some_recipe(encoder, formula, mover_wins)?)]))
        };
        let is_open =
            |encoder: &mut Encoder| Ok::<_, Halt>(not(&encoder.ended(&program, false)?.holds));
        if !program.misere {
            return self
                .rule_out(STEP, |it, formula| Ok(all([is_open(it)?, is_unwon(it, formula)?])));
        }
        self.rule_out("each loss has a move", |it, formula| {
            let (is_open, wins) = (is_open(it)?, formula.encode(it)?);
            Ok(all([
                is_open,
                not(&wins),
                not(&some_recipe(it, formula, |_, _| Ok("true".into()))?),
            ]))
        })?;
        self.rule_out_moves(&format!("{STEP}, or none at all"), |before, formula| {
            let is_unwon = is_unwon(before, formula)?;
            Ok(move |_: &mut Encoder, _: &ListFormula| Ok(is_unwon))
        })
    }
}

/// Whether the move just made wins, if the claim is right about what it leaves.
fn mover_wins(after: &mut Encoder, formula: &ListFormula) -> Proving<String> {
    let ended = after.ended(&formula.claim.program, true)?;
    Ok(not(&choose(&ended.holds, &ended.wins, &formula.encode(after)?)))
}

/// Whether some recipe gives a legal move that passes `test`.
fn some_recipe(
    encoder: &mut Encoder,
    formula: &ListFormula,
    test: fn(&mut Encoder, &ListFormula) -> Proving<String>,
) -> Proving<String> {
    let program = &formula.claim.program;
    let follow = |recipe: &Recipe| {
        let (is_legal, passes) =
            encoder.after_move(program, &program.moves[recipe.rule], Some(recipe), |it| {
                test(it, formula)
            })?;
        Ok(all([is_legal, passes]))
    };
    Ok(any(formula.recipes.iter().map(follow).collect::<Proving<Vec<_>>>()?))
}
