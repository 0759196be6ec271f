//! Proves a formula for every position by induction, one query to Z3 for each obligation.

use super::obligations::Obligations;
use super::setting::Setting;
use super::witness::{self, Observed, Witness};
use super::z3::{Answer, Z3};
use super::{Attempt, Statement, rank};
use crate::language::{Claim, Declaration, Instance, Program, State, Type};
use crate::runtime::Host;
use crate::runtime::work::SECOND;
use crate::runtime::{Budget, ErrorKind, Result};
use crate::solve::Given;
use crate::solve::Solver;
use crate::solve::domain::Domain;

/// Whether a game's moves can be put to Z3 at all.
pub(crate) fn is_expressible(domain: &Domain, sample: &Instance, solver: &Solver) -> bool {
    let translate = |setting: Setting| {
        setting.encoder().steps(setting.program, super::steps::Reach::Every("x"))
    };
    Setting::new(domain, sample, 0, solver.budget()).and_then(translate).is_some()
}

/// Values for loop variables that make a winning move at `state`, by a proved `formula`. Z3 finds them.
pub(crate) fn find_move(
    domain: &Domain,
    instance: &Instance,
    formula: &Claim,
    state: &State,
    host: Host,
    budget: &Budget,
) -> Result<Option<Vec<i64>>> {
    let value = |it: &Declaration| {
        if it.is_param { &instance.params[it.index] } else { &state.fields[it.index] }
    };
    let values: Vec<_> = domain.program.declarations.iter().map(value).collect();
    let setting = Setting::new(domain, instance, formula.program.locals, budget);
    let query = setting.and_then(|setting| {
        Obligations { setting, formula: &formula.content }.winning_move(&values)
    });
    Ok(
        match query.zip(Z3::find(host, budget)).map(|(query, mut z3)| z3.ask(&query)).transpose()? {
            Some(Answer::Satisfiable(model)) => Some(model.into_iter().map(|it| it.1).collect()),
            _ => None,
        },
    )
}

struct Prover<'a> {
    z3: &'a mut Z3,
    attempt: Attempt,
    /// The symbol of each of the domain's variables.
    symbols: Vec<Option<String>>,
}

impl Prover<'_> {
    /// Tries each way to show one obligation, and gives the place of the first that works.
    fn show(
        &mut self,
        title: &str,
        ways: impl IntoIterator<Item = Option<String>>,
    ) -> Result<Option<usize>> {
        let (mut last, mut suspect) = (None, None);
        for (place, query) in ways.into_iter().enumerate() {
            let Some(query) = query else { continue };
            let answer = self.z3.ask(&query)?;
            if matches!(answer, Answer::Unsatisfiable) {
                self.attempt.queries.push((title.into(), query));
                return Ok(Some(place));
            }
            if let Answer::Satisfiable(model) = &answer {
                let value = |symbol: &Option<String>| {
                    model.iter().find(|it| Some(&it.0) == symbol.as_ref()).map(|it| it.1)
                };
                suspect = self.symbols.iter().map(value).collect();
            }
            last = Some((query, answer));
        }
        self.attempt.obstacle = match &last {
            None => "the statement is beyond the arithmetic that the prover knows".into(),
            Some((_, Answer::Satisfiable(_))) => {
                format!("the induction fails at the step that {title}")
            }
            Some(_) => format!("Z3 gave no answer on whether {title}"),
        };
        self.attempt.suspect = suspect;
        self.attempt.queries.extend(last.map(|(query, _)| (format!("NOT SHOWN: {title}"), query)));
        Ok(None)
    }

    /// Assumes that a field with no least value stays from 0 up, where that can be shown.
    fn assume_signs(&mut self, obligations: &mut Obligations) -> Result<()> {
        let program = obligations.setting.program;
        for field in
            program.fields().filter(|it| it.low.is_none() && it.ty == Type::Int && !it.is_input())
        {
            let holds = |fields: &[String]| format!("(>= {} 0)", fields[field.index]);
            let (before, title) =
                (self.attempt.clone(), format!("field {} is never negative", field.index + 1));
            let start = obligations.at_every_start(|encoder| Some(holds(&encoder.fields)));
            let step =
                obligations.every_move(|old, new| format!("(=> {} {})", holds(old), holds(new)));
            if self.show(&title, [start])?.is_some() && self.show(&title, [step])?.is_some() {
                let fields = obligations.setting.encoder().fields;
                obligations.setting.assumptions.push(holds(&fields));
            } else {
                self.attempt = before;
            }
        }
        Ok(())
    }

    fn prove(
        &mut self,
        obligations: &mut Obligations,
        observed: &Observed,
        statement: Statement,
    ) -> Result<bool> {
        macro_rules! show {
            ($title:expr, $ways:expr) => {
                match self.show($title, $ways)? {
                    Some(place) => place,
                    None => return Ok(false),
                }
            };
        }
        // A prover that calls even this unsatisfiable would prove anything.
        let Answer::Satisfiable(_) =
            self.z3.ask("(declare-const x Int)\n(assert (> x 0))\n(check-sat)\n")?
        else {
            self.attempt.obstacle = "Z3 gave no right answer to a trivial query".into();
            return Ok(false);
        };
        self.assume_signs(obligations)?;
        let (program, is_condition) =
            (obligations.setting.program, obligations.formula.ty == Type::Bool);
        let [ends, stays, moves] = match is_condition {
            true => [
                "the endings agree with it",
                "no move joins two losing positions",
                "each winning position has a move to a losing one",
            ],
            false => [
                "it is never negative",
                "no move keeps its value",
                "each smaller value is left by some move",
            ],
        };
        show!("nothing divides by zero or fails in another way", [obligations.is_defined()]);
        if !program.endings.is_empty() || !is_condition {
            show!(ends, [obligations.endings_agree()]);
            self.attempt.say(ends);
        }
        show!(stays, [obligations.losses_have_no_escape()]);
        self.attempt.say(stays);
        if program.misere {
            let title = "a position with no move is a win";
            show!(title, obligations.losses_have_a_move());
            self.attempt.say(title);
        }
        let by_witnesses =
            show!(moves, obligations.wins_have_a_move(&observed.witnesses)) == 0 && is_condition;
        match describe(program, &observed.witnesses).filter(|_| by_witnesses) {
            Some(how) => self.attempt.say(&format!("{moves}: {how}")),
            None => self.attempt.say(moves),
        }
        self.attempt.witnesses = by_witnesses.then(|| observed.witnesses.clone());
        let ranks = rank::candidates(program, &observed.moves);
        let rank = &ranks
            [show!("play always ends", ranks.iter().map(|rank| obligations.rank_falls(rank)))];
        self.attempt.say(&format!(
            "play ends, because every move lowers {}, which has a floor",
            rank.show(program)
        ));
        match statement {
            Statement::Claim(claim) if claim.content == *obligations.formula => {}
            Statement::Claim(claim) => {
                let title = "at the start, that is the same as the statement";
                let same = |it: &mut super::encode::Encoder| {
                    Some(format!(
                        "(= {} {})",
                        it.expr(&claim.content)?,
                        it.expr(obligations.formula)?
                    ))
                };
                show!(title, [obligations.at_every_start(same)]);
                self.attempt.say(title);
            }
            Statement::Strategy(strategy) => {
                let title = "from each winning position, the strategy's move is legal and leaves a losing one";
                show!(title, [obligations.strategy_wins(strategy)]);
                self.attempt.say(title);
            }
        }
        Ok(true)
    }
}

/// The witnesses in words, where each is a whole move.
fn describe(program: &Program, witnesses: &[Witness]) -> Option<String> {
    let mut ways = Vec::new();
    for (index, rule) in program.moves.iter().enumerate() {
        let family =
            rule.name.as_ref().map_or(format!("move {}", index + 1), |name| format!("`{name}`"));
        let own = witnesses
            .iter()
            .filter(|it| it.rule == index)
            .map(|it| it.text.as_str())
            .collect::<Vec<_>>();
        match (&rule.variables[..], program.moves.len()) {
            ([], 1) => ways.push("the only move".into()),
            ([], _) => ways.push(family),
            ([(name, _)], 1) => ways.extend(own.iter().map(|text| format!("{name} = {text}"))),
            ([(name, _)], _) => {
                ways.extend(own.iter().map(|text| format!("{family} with {name} = {text}")))
            }
            _ => return None,
        }
    }
    (!ways.is_empty()).then(|| ways.join(", or "))
}

pub(super) fn prove(
    solver: &mut Solver,
    z3: &mut Z3,
    domain: &Domain,
    sample: &Instance,
    statement: Statement,
) -> Result<Attempt> {
    let positions = domain.of_positions()?;
    let is_start = |(it, given): (&Declaration, &Given)| {
        it.is_param || it.is_input() && !matches!(given, Given::One(_))
    };
    let all_are_starts = domain.program.declarations.iter().zip(&domain.given).all(is_start)
        && domain.program.requirements.iter().all(|it| !it.1.depends_on_state());
    // Unless every position is a start, induction needs a wider formula than the statement.
    let own = if let Statement::Claim(claim) = statement { Some(claim) } else { None };
    let wider = match own {
        Some(_) if all_are_starts => None,
        _ => side_job(solver, |solver| crate::pattern::guess(solver, &positions))?.flatten(),
    };
    let Some(formula): Option<&Claim> = wider.as_ref().map(|it| &it.1).or(own) else {
        return Ok(Attempt::stopped(
            "no formula was found for the winning positions, and induction needs one",
        ));
    };
    let observed =
        side_job(solver, |solver| witness::observe(solver, &positions))?.unwrap_or_default();
    let added = match statement {
        Statement::Claim(claim) => &claim.program,
        Statement::Strategy(strategy) => &strategy.program,
    };
    let programs =
        observed.witnesses.iter().map(|it| &it.value.program).chain([added, &formula.program]);
    let locals = programs.map(|program| program.locals).max().unwrap_or(0);
    let Some(setting) = Setting::new(domain, sample, locals, solver.budget()) else {
        return Ok(Attempt::default());
    };
    let symbols = domain.variables.iter().map(|it| setting.symbols[it.slot].clone()).collect();
    let mut prover = Prover { z3, attempt: Attempt::default(), symbols };
    if let Some((text, _)) = &wider {
        prover.attempt.say(&format!("in any position, {}", domain.statement(text)));
    }
    let mut obligations = Obligations { setting, formula: &formula.content };
    if prover.prove(&mut obligations, &observed, statement)? {
        prover.attempt.method = Some("by induction, with each step checked by Z3");
        prover.attempt.formula = Some(formula.clone());
    }
    Ok(prover.attempt)
}

/// Rules may fail, or never end, in positions that play doesn't reach. That only costs the proof.
fn side_job<T>(
    solver: &mut Solver,
    job: impl FnOnce(&mut Solver) -> Result<T>,
) -> Result<Option<T>> {
    match solver.attempt(8 * SECOND, job) {
        Err(error) if matches!(error.kind(), ErrorKind::Rules | ErrorKind::Input) => Ok(None),
        other => other,
    }
}
