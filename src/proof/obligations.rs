//! The queries of a proof by induction. Each is unsatisfiable when its obligation holds.

use super::encode::{Encoder, all, any, literal, not};
use super::rank::Rank;
use super::setting::Setting;
use super::steps::{Reach, Step};
use super::witness::Witness;
use crate::language::arithmetic::Arith;
use crate::language::{Choice, Expr, Op, Type, Value};
use crate::values::Outcome;

/// A formula for the value of every position: a condition for the wins, or the Grundy value.
pub(super) struct Obligations<'a> {
    pub setting: Setting<'a>,
    pub formula: &'a Expr,
}

/// The value that a move must leave, in a query about Grundy values.
const GOAL: &str = "goal";

fn remainders(expr: &Expr) -> Vec<&Expr> {
    let own = (expr.op == Op::Arith(Arith::Mod)).then_some(expr);
    own.into_iter().chain(expr.args.iter().flat_map(remainders)).collect()
}

impl Obligations<'_> {
    fn is_condition(&self) -> bool {
        self.formula.ty == Type::Bool
    }

    /// An encoder, the formula at its position, and whether play goes on there.
    fn begin(&self) -> Option<(Encoder, String, String)> {
        let mut encoder = self.setting.encoder();
        encoder.path.push(all(self.setting.assumptions.clone()));
        let (value, fields) = (encoder.expr(self.formula)?, encoder.fields.clone());
        let (_, goes_on) = encoder.endings(self.setting.program, &fields, false)?;
        encoder.path.push(goes_on.clone());
        Some((encoder, value, goes_on))
    }

    /// Whether a move is legal and leaves the opponent with this result, or for Grundy values, with `goal`.
    fn leaves(
        &self,
        encoder: &mut Encoder,
        step: &Step,
        result: Outcome,
        goal: &str,
    ) -> Option<String> {
        encoder.under(step.legal.clone(), |encoder| {
            let (endings, goes_on) = encoder.endings(self.setting.program, &step.after, true)?;
            let value = encoder.under(goes_on.clone(), |it| it.at(&step.after, self.formula))?;
            let later = match result {
                _ if !self.is_condition() => format!("(= {value} {goal})"),
                Outcome::Win => value,
                _ => not(&value),
            };
            let at_once = endings.into_iter().filter(|it| it.1 == result).map(|it| it.0);
            Some(all([step.legal.clone(), any(at_once.chain([all([goes_on, later])]))]))
        })
    }

    /// Neither the rules nor the formula can fail, as by dividing by zero.
    pub fn is_defined(&self) -> Option<String> {
        let (mut encoder, ..) = self.begin()?;
        let steps = encoder.steps(self.setting.program, Reach::Every("x"))?;
        steps
            .all
            .iter()
            .try_for_each(|step| self.leaves(&mut encoder, step, Outcome::Win, "0").map(drop))?;
        let needs = [&self.setting.needs[..], &encoder.needs].concat();
        Some(self.setting.query_needs(&encoder, needs, &steps.variables))
    }

    /// Where an ending holds, the formula has its result, and that is no draw. Grundy values are not negative.
    pub fn endings_agree(&self) -> Option<String> {
        let (mut encoder, value, _) = self.begin()?;
        let fields = encoder.fields.clone();
        let wrong = |(holds, result): (String, Outcome)| match result {
            Outcome::Win => all([holds, not(&value)]),
            Outcome::Loss => all([holds, value.clone()]),
            Outcome::Draw => holds,
        };
        let failure = match self.is_condition() {
            true => {
                any(encoder.endings(self.setting.program, &fields, false)?.0.into_iter().map(wrong))
            }
            false => format!("(< {value} 0)"),
        };
        Some(self.setting.query(&encoder, &failure, &[], &[]))
    }

    /// From a losing position every move leaves a win. No move keeps a Grundy value.
    pub fn losses_have_no_escape(&self) -> Option<String> {
        let (mut encoder, value, goes_on) = self.begin()?;
        let steps = encoder.steps(self.setting.program, Reach::Every("x"))?;
        let mut escapes = Vec::new();
        for step in &steps.all {
            let leaves = self.leaves(&mut encoder, step, Outcome::Win, &value)?;
            escapes.push(if self.is_condition() {
                all([step.legal.clone(), not(&value), not(&leaves)])
            } else {
                leaves
            });
        }
        Some(self.setting.query(&encoder, &all([goes_on, any(escapes)]), &steps.variables, &[]))
    }

    /// A query in which `premise` holds, yet no move in `reach` passes `is_wanted`.
    fn none_within(
        &self,
        mut encoder: Encoder,
        (premise, free): (String, &[String]),
        reach: Reach,
        mut is_wanted: impl FnMut(&mut Encoder, &Step) -> Option<String>,
    ) -> Option<String> {
        let steps = encoder.steps(self.setting.program, reach)?;
        let wanted: Option<Vec<_>> =
            steps.all.iter().map(|step| is_wanted(&mut encoder, step)).collect();
        let mut none = not(&any(wanted?));
        if !steps.variables.is_empty() {
            none = format!(
                "(forall ({}) {none})",
                steps.variables.iter().map(|it| format!("({it} Int)")).collect::<String>()
            );
        }
        Some(self.setting.query(&encoder, &all([premise, none]), free, &steps.variables))
    }

    /// An encoder, and what holds where a move must be found: a win that is not over, or a goal below the value.
    fn needing_a_move(&self) -> Option<(Encoder, String, Vec<String>)> {
        let (mut encoder, value, goes_on) = self.begin()?;
        if !self.is_condition() {
            return Some((
                encoder,
                format!("(and (<= 0 {GOAL}) (< {GOAL} {value}))"),
                vec![GOAL.into()],
            ));
        } else if !self.setting.program.misere {
            return Some((encoder, all([goes_on, value]), Vec::new()));
        }
        // In misère play, a player with no move has already won.
        let steps = encoder.steps(self.setting.program, Reach::Every("x"))?;
        Some((
            encoder,
            all([goes_on, value, any(steps.all.into_iter().map(|it| it.legal))]),
            steps.variables,
        ))
    }

    fn slots(&self) -> impl Iterator<Item = usize> {
        self.setting.program.moves.iter().flat_map(|rule| &rule.variables).map(|it| it.1)
    }

    /// Each win has a move to a loss, or each value a move to every smaller one. There are three
    /// ways to show it: by the witnesses alone, by those and other likely moves, and by a quantifier.
    pub fn wins_have_a_move(&self, witnesses: &[Witness]) -> [Option<String>; 3] {
        [Some(false), Some(true), None].map(|and_others| {
            let (mut encoder, premise, free) = self.needing_a_move()?;
            let mut chosen: Vec<_> = witnesses
                .iter()
                .filter_map(|it| Some((it.slot, encoder.expr(&it.value.content)?)))
                .collect();
            if !self.is_condition() {
                let value = encoder.expr(self.formula)?;
                chosen.extend(
                    self.slots().flat_map(|slot| {
                        [(slot, GOAL.into()), (slot, format!("(- {value} {GOAL})"))]
                    }),
                );
            }
            // The remainders in a formula are often the amounts to take.
            for remainder in
                remainders(self.formula).into_iter().filter(|_| and_others == Some(true)).take(3)
            {
                let term = encoder.clone().expr(remainder).into_iter();
                let near =
                    term.flat_map(|term| [format!("(- {term} 1)"), format!("(+ {term} 1)"), term]);
                chosen.extend(
                    near.flat_map(|term| self.slots().map(move |slot| (slot, term.clone()))),
                );
            }
            let reach = and_others
                .map_or(Reach::Every("y"), |and_others| Reach::Chosen(&chosen, and_others));
            self.none_within(encoder, (premise, &free), reach, |it, step| {
                self.leaves(it, step, Outcome::Loss, GOAL)
            })
        })
    }

    /// A query whose models are the winning moves from one position, given a value for each declaration.
    pub fn winning_move(&self, values: &[&Value]) -> Option<String> {
        let (mut encoder, ..) = self.begin()?;
        let steps = encoder.steps(self.setting.program, Reach::Every("x"))?;
        let wins = steps.all.iter().map(|step| self.leaves(&mut encoder, step, Outcome::Loss, "0"));
        let mut facts = vec![any(wins.collect::<Option<Vec<_>>>()?)];
        for (symbol, value) in self.setting.symbols.iter().zip(values) {
            facts.extend(
                symbol
                    .as_ref()
                    .zip(literal(value))
                    .map(|(symbol, value)| format!("(= {symbol} {value})")),
            );
        }
        Some(self.setting.query(&encoder, &all(facts), &steps.variables, &[]))
    }

    /// In misère play, a losing position must have a move.
    pub fn losses_have_a_move(&self) -> [Option<String>; 2] {
        [Reach::Chosen(&[], true), Reach::Every("y")].map(|reach| {
            let (encoder, value, goes_on) = self.begin()?;
            self.none_within(encoder, (all([goes_on, not(&value)]), &[]), reach, |_, step| {
                Some(step.legal.clone())
            })
        })
    }

    /// `holds` of every move after which play goes on, given the fields before and after.
    pub fn every_move(&self, holds: impl Fn(&[String], &[String]) -> String) -> Option<String> {
        let (mut encoder, _, goes_on) = self.begin()?;
        let steps = encoder.steps(self.setting.program, Reach::Every("x"))?;
        let mut failures = Vec::new();
        for Step { legal, after } in steps.all {
            let (_, is_open) = encoder.endings(self.setting.program, &after, true)?;
            failures.push(all([legal, is_open, not(&holds(&encoder.fields, &after))]));
        }
        Some(self.setting.query(&encoder, &all([goes_on, any(failures)]), &steps.variables, &[]))
    }

    pub fn rank_falls(&self, rank: &Rank) -> Option<String> {
        self.every_move(|before, after| rank.falls(before, after, &self.setting.floor()))
    }

    /// `holds` can be evaluated, and is true, in every start position.
    pub fn at_every_start(
        &self,
        holds: impl FnOnce(&mut Encoder) -> Option<String>,
    ) -> Option<String> {
        let mut encoder = self.setting.encoder();
        let is_start = all(self.setting.declared(&mut encoder, true)?);
        let holds = encoder.under(is_start.clone(), holds)?;
        let needs = [&encoder.needs[..], &[format!("(=> {is_start} {holds})")]].concat();
        Some(self.setting.query_needs(&encoder, needs, &[]))
    }

    /// From each win, the strategy names one legal move, and it leaves a loss.
    pub fn strategy_wins(&self, strategy: &Choice) -> Option<String> {
        let (mut encoder, premise, free) = self.needing_a_move()?;
        let (settings, mut chosen, mut after) =
            (&strategy.content, Vec::new(), encoder.fields.clone());
        encoder.needs.clear();
        encoder.path.push(premise.clone());
        for assignment in &settings.fields {
            let (old, new) = (after[assignment.field].clone(), encoder.expr(&assignment.value)?);
            let guesses = [format!("(- {old} {new})"), format!("(- {new} {old})"), new.clone()];
            chosen.extend(self.slots().flat_map(|slot| guesses.clone().map(|guess| (slot, guess))));
            after[assignment.field] = (assignment.value.ty == Type::Int).then_some(new)?;
        }
        let mut program = self.setting.program.clone();
        if !settings.variables.is_empty() {
            // One family of moves, with each of its variables set, leaves no doubt about the move.
            program.moves.retain(|rule| {
                settings.variables.iter().all(|set| rule.variables.iter().any(|it| it.0 == set.0))
            });
            let ([rule], []) = (&program.moves[..], &settings.fields[..]) else { return None };
            rule.loops().all(|(slots, _)| slots.len() == 1).then_some(())?;
            for (name, slot) in &rule.variables {
                let value =
                    &settings.variables.iter().find(|it| it.0 == *name && it.1.ty == Type::Int)?.1;
                chosen.push((*slot, encoder.expr(value)?));
            }
        }
        let needs = all(std::mem::take(&mut encoder.needs));
        let mut wanted = Vec::new();
        for step in
            encoder.steps(&program, Reach::Chosen(&chosen, settings.variables.is_empty()))?.all
        {
            let same = step.after.iter().zip(&after).filter(|_| settings.variables.is_empty());
            let is_named = all(same.map(|(found, named)| format!("(= {found} {named})")));
            wanted.push(all([is_named, self.leaves(&mut encoder, &step, Outcome::Loss, GOAL)?]));
        }
        Some(self.setting.query(
            &encoder,
            &all([premise, not(&all([needs, any(wanted)]))]),
            &free,
            &[],
        ))
    }
}
