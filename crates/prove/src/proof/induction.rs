//! Proves a formula for every position by induction, one query to Z3 for each obligation.

use super::derivation::{Admitted, Derivation, ProofMethod, Scope};
use super::expressible::setting_of;
use super::obligations::{Obligations, Way};
use super::transcript::Transcript;
use super::witness::{self, Observed};
use super::{Goal, Halt, PositionFormula, Proving, Statement, rank, settled};
use crate::formula::{self, Formula};
use caniwin_core::runtime::work::SECOND;
use caniwin_core::runtime::{ErrorKind, Result};
use caniwin_lang::{Claim, Declaration, Type};
use caniwin_solve::space::{Quantity, Space};
use caniwin_solve::{Given, Planner};

/// Why play can reach a position that is no start, if it can.
fn why_play_leaves_the_starts(space: &Space) -> Option<String> {
    let mut declarations = space.program.declarations.iter().zip(space.given());
    let of_a_field = declarations.find_map(|(field, given)| match given {
        _ if field.is_param => None,
        Given::One(_) => Some(format!("{} is fixed at the start but not in play", field.name)),
        _ if field.is_input() => None,
        _ => Some(format!("{} leaves its start value in play", field.name)),
    });
    let mut requirements = space.program.requirements.iter();
    let is_restricted = requirements.any(|(_, condition)| condition.depends_on_state());
    of_a_field.or(is_restricted.then(|| "a `require` holds only at the start".into()))
}

/// Rules may fail, or never end, in positions that play doesn't reach. That only costs the proof.
fn side_job<T>(
    planner: &mut Planner,
    job: impl FnOnce(&mut Planner) -> Result<T>,
) -> Result<Option<T>> {
    match planner.attempt(8 * SECOND, job) {
        Err(error) if matches!(error.kind(), ErrorKind::Rules | ErrorKind::Input) => Ok(None),
        other => other,
    }
}

pub(super) fn derive(
    planner: &mut Planner,
    transcript: &mut Transcript,
    goal: Goal,
) -> Proving<Derivation> {
    let positions = goal.space.of_positions()?;
    let reason_to_widen = why_play_leaves_the_starts(goal.space);
    let wider = match (goal.statement, &reason_to_widen) {
        (Statement::Claim(_), None) => None,
        _ => side_job(planner, |planner| formula::guess(planner, &positions))?.flatten(),
    };
    let formula = match (&wider, goal.statement) {
        (Some(wider), _) => &wider.claim,
        (None, Statement::Claim(claim)) => claim,
        (None, _) => {
            let reason = "no formula was found for the winning positions, and induction needs one";
            return Err(Halt::because(reason));
        }
    };
    let filling = positions.unfilled_slots().map(|slot| goal.sample.declared(slot).clone());
    let positions = positions.filled(&filling.collect::<Vec<_>>());
    let observed = side_job(planner, |planner| witness::observe(planner, &positions))?;
    let observed = observed.unwrap_or_default();

    let mut induction = Induction::new(transcript, goal, formula, &observed)?;
    let Err(mut obstacle) = settled(induction.run(wider.as_ref()))? else {
        return Ok(induction.derivation);
    };
    // A step that fails says nothing against a statement that it was not about.
    match (wider.as_ref(), reason_to_widen) {
        (None, Some(reason)) => {
            let need = "so induction needs a formula for every position, and none was found";
            obstacle.reason = format!("{reason}, {need}");
        }
        (Some(wider), _) if !induction.is_about_the_statement() => {
            obstacle.reason +=
                &format!(", with `{}` as the formula for every position", wider.text);
        }
        _ => {}
    }
    Err(Halt::Stuck(obstacle))
}

struct Induction<'a, 'z> {
    transcript: &'a mut Transcript<'z>,
    statement: Statement<'a>,
    formula: &'a Claim,
    obligations: Obligations<'a>,
    observed: &'a Observed,
    derivation: Derivation,
}

impl<'a, 'z> Induction<'a, 'z> {
    fn new(
        transcript: &'a mut Transcript<'z>,
        goal: Goal<'a>,
        formula: &'a Claim,
        observed: &'a Observed,
    ) -> Proving<Self> {
        let Goal { space, sample, statement } = goal;
        let claims = observed.witnesses.iter().map(|witness| &witness.value).chain([formula]);
        let locals = claims.map(|claim| claim.program.locals).fold(statement.locals(), usize::max);
        let setting = setting_of(space, &sample.instance, locals, &transcript.budget)?;
        let mut scope = Scope::fixed(space);
        for (slot, symbol) in setting.symbols.iter().enumerate() {
            if symbol.is_some() && space.varies(slot) {
                scope.widen(slot, Admitted::Any);
            }
        }
        let derivation = Derivation::new(scope, ProofMethod::Induction);
        let obligations = Obligations { setting, formula: &formula.content };
        Ok(Self { transcript, statement, formula, obligations, observed, derivation })
    }

    fn is_about_the_statement(&self) -> bool {
        matches!(self.statement, Statement::Claim(claim) if claim.content == self.formula.content)
    }

    fn show(
        &mut self,
        title: &str,
        ways: impl IntoIterator<Item = Option<String>>,
    ) -> Proving<usize> {
        self.transcript.show(&self.obligations.setting, title, ways)
    }

    /// Shows an obligation, and makes it a step of the argument.
    fn step(&mut self, title: &str, ways: impl IntoIterator<Item = Option<String>>) -> Proving<()> {
        self.show(title, ways)?;
        self.derivation.say(title);
        Ok(())
    }

    fn run(&mut self, wider: Option<&Formula>) -> Proving<()> {
        let program = self.obligations.setting.program();
        let never_negative = self.assume_signs()?;
        self.introduce(wider, &never_negative);
        self.show(
            "nothing divides by zero or fails in another way",
            [self.obligations.is_defined()],
        )?;
        let way = self.show_recurrence()?;
        let ranks = rank::candidates(program, &self.observed.moves);
        let queries: Vec<_> = ranks.iter().map(|rank| self.obligations.rank_falls(rank)).collect();
        let rank = ranks[self.show("play always ends", queries)?].show(program);
        let moves = self.moves_covered();
        self.derivation
            .say(&format!("play ends, because every {moves} lowers {rank}, which has a floor"));
        self.show_statement()?;
        self.derivation.positions = Some(PositionFormula {
            claim: self.formula.clone(),
            never_negative: never_negative.iter().map(|field| field.index).collect(),
            witnesses: (way == Some(Way::Witnesses)).then(|| self.observed.witnesses.clone()),
        });
        Ok(())
    }

    /// Nothing is shown of a move after which an ending holds.
    fn moves_covered(&self) -> &'static str {
        let has_endings = !self.obligations.setting.program().endings.is_empty();
        if has_endings { "move that lets play go on" } else { "move" }
    }

    /// Assumes that a field with no least value stays from 0 up, where that can be shown.
    fn assume_signs(&mut self) -> Result<Vec<&'a Declaration>> {
        let mut assumed = Vec::new();
        for field in self.obligations.setting.program().fields() {
            if field.low.is_some() || field.ty != Type::Int || field.is_input() {
                continue;
            }
            let holds = |fields: &[String]| format!("(>= {} 0)", fields[field.index]);
            let stays =
                |old: &[String], new: &[String]| format!("(=> {} {})", holds(old), holds(new));
            let at_start = self.obligations.at_every_start(|encoder| Some(holds(&encoder.fields)));
            let in_play = self.obligations.every_move(stays);
            let title = format!("{} is never negative", field.name);
            let earlier = self.transcript.queries.len();
            let shown = self.show(&title, [at_start]).and_then(|_| self.show(&title, [in_play]));
            if settled(shown)?.is_ok() {
                let setting = &mut self.obligations.setting;
                setting.assumptions.push(holds(&setting.encoder().fields));
                assumed.push(field);
            } else {
                self.transcript.queries.truncate(earlier);
            }
        }
        Ok(assumed)
    }

    /// Says which positions the induction is about, and what it says of them.
    fn introduce(&mut self, wider: Option<&Formula>, never_negative: &[&Declaration]) {
        let signs: Vec<_> =
            never_negative.iter().map(|field| format!("{} ≥ 0", field.name)).collect();
        let signs = signs.join(" and ");
        let quantity = self.obligations.setting.space.quantity;
        let holds = wider.map(|wider| quantity.statement(&wider.text));
        if !signs.is_empty() {
            let holds = holds.unwrap_or("the statement holds".into());
            self.derivation.say(&format!("in any position where {signs}, {holds}"));
            let moves = self.moves_covered();
            self.derivation.say(&format!("play starts with {signs}, and no {moves} changes that"));
        } else if let Some(holds) = holds {
            self.derivation.say(&format!("in any position, {holds}"));
        }
    }

    /// Shows that the formula's value follows from its values after each move. For the wins, it
    /// gives how the winning move was found.
    fn show_recurrence(&mut self) -> Proving<Option<Way>> {
        let program = self.obligations.setting.program();
        let witnesses = &self.observed.witnesses;
        let ways = Way::ALL.map(|way| self.obligations.wins_have_a_move(way, witnesses));
        if self.obligations.setting.space.quantity == Quantity::Grundy {
            self.step("it is never negative", [self.obligations.is_never_negative()])?;
            self.step("no move keeps its value", [self.obligations.has_no_escape()])?;
            self.step("each smaller value is left by some move", ways)?;
            return Ok(None);
        }
        if !program.endings.is_empty() {
            self.step("the endings agree with it", [self.obligations.endings_agree()])?;
        }
        self.step("no move joins two losing positions", [self.obligations.has_no_escape()])?;
        if program.misere {
            self.step("a position with no move is a win", self.obligations.losses_have_a_move())?;
        }
        let title = "each winning position has a move to a losing one";
        let way = Way::ALL[self.show(title, ways)?];
        match witness::describe(program, witnesses).filter(|_| way == Way::Witnesses) {
            Some(how) => self.derivation.say(&format!("{title}: {how}")),
            None => self.derivation.say(title),
        }
        Ok(Some(way))
    }

    /// Gets from the formula for every position to what was to be proved.
    fn show_statement(&mut self) -> Proving<()> {
        match self.statement {
            _ if self.is_about_the_statement() => Ok(()),
            Statement::Claim(claim) => {
                let query = self.obligations.at_every_start(|encoder| {
                    let stated = encoder.expr(&claim.content)?;
                    Some(format!("(= {stated} {})", encoder.expr(&self.formula.content)?))
                });
                self.step("at the start, that is the same as the statement", [query])
            }
            Statement::Strategy(strategy) => self.step(
                "from each winning position, the strategy's move is legal and leaves a losing one",
                [self.obligations.strategy_wins(strategy)],
            ),
            Statement::Automaton | Statement::Program => {
                Err(Halt::because("induction needs a formula"))
            }
        }
    }
}
