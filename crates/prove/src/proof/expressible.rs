//! Which rules and statements can be put to Z3, and what is in the way of the others.

use super::encode::Encoder;
use super::obligations::Obligations;
use super::setting::{Among, Setting};
use super::steps::Reach;
use super::transcript::Transcript;
use super::z3::{Answer, Z3};
use super::{Goal, Halt, Proving, Statement, settled};
use caniwin_core::runtime::{Budget, Host, Result};
use caniwin_lang::{Claim, Expr, Instance, Program};
use caniwin_solve::Part;
use caniwin_solve::space::Space;

/// What to say of a failed translation. `source` has the text of whatever was being translated.
fn untranslated(encoder: &Encoder, source: &Program) -> Halt {
    match &encoder.untranslated {
        Some(expr) => Halt::beyond_arithmetic(&source.quote(expr)),
        None => Halt::because("the rules have too many different moves for the prover"),
    }
}

/// The setting of a game whose rules can be put to Z3, with what holds in all its positions.
pub(super) fn setting_of<'a>(
    space: &'a Space,
    sample: &Instance,
    locals: usize,
    budget: &Budget,
) -> Proving<Setting<'a>> {
    let program = &*space.program;
    let unknown = |what: &str| Err(Halt::because(format!("the prover knows no rules {what}")));
    if program.splits() {
        return unknown("that split a position with `into`");
    } else if program.scores() {
        return unknown("with scoring");
    } else if program.moves_again() {
        return unknown("with `again`");
    } else if program.uses_turn {
        return unknown("that depend on `turn`, as `first` and `second` endings do too");
    } else if !caniwin_ir::is_modest(program) {
        return unknown("as large as these");
    }
    let mut setting = Setting::new(space, sample, locals, budget)?;
    let mut encoder = setting.encoder();
    let mut translate = || {
        let assumptions = setting.declared(&mut encoder, Among::AllPositions)?;
        encoder.endings_here()?;
        for step in encoder.transitions(Reach::Every("x"))?.all.iter().take(1) {
            encoder.endings_after(step)?;
        }
        Some(assumptions)
    };
    setting.assumptions = translate().ok_or_else(|| untranslated(&encoder, program))?;
    Ok(setting)
}

/// Whether a game's rules can be put to Z3 at all.
pub(crate) fn is_expressible(space: &Space, sample: &Instance, budget: &Budget) -> bool {
    setting_of(space, sample, 0, budget).is_ok()
}

impl<'a> Statement<'a> {
    /// The rules with the statement's own text, and its expressions.
    pub(super) fn text(self) -> Option<(&'a Program, Vec<&'a Expr>)> {
        match self {
            Self::Claim(claim) => Some((&claim.program, vec![&claim.content])),
            Self::Strategy(strategy) => {
                let variables = strategy.content.variables.iter().map(|(_, value)| value);
                let fields = strategy.content.fields.iter().map(|assignment| &assignment.value);
                Some((&strategy.program, variables.chain(fields).collect()))
            }
            Self::Automaton | Self::Program => None,
        }
    }

    pub(super) fn locals(self) -> usize {
        self.text().map_or(0, |(source, _)| source.locals)
    }
}

/// Stuck, before any work is spent, unless the rules and the statement translate and Z3 is there.
pub(super) fn can_induct(goal: Goal, transcript: &Transcript) -> Proving<()> {
    let locals = goal.statement.locals();
    let setting = setting_of(goal.space, &goal.sample.instance, locals, &transcript.budget)?;
    if let Some((source, exprs)) = goal.statement.text() {
        let mut encoder = setting.encoder();
        if exprs.iter().any(|expr| encoder.expr(expr).is_none()) {
            return Err(untranslated(&encoder, source));
        }
    }
    if transcript.has_z3() { Ok(()) } else { Err(Halt::without_z3()) }
}

/// Values for loop variables that make a winning move at `part`, by a proved `formula`. Z3 finds them.
pub(crate) fn find_move(
    space: &Space,
    part: &Part,
    formula: &Claim,
    host: &Host,
    budget: &Budget,
) -> Result<Option<Vec<i64>>> {
    let setting = settled(setting_of(space, &part.instance, formula.program.locals, budget))?;
    let (Ok(setting), Some(mut z3)) = (setting, Z3::find(host)) else { return Ok(None) };
    let slots = 0..space.program.declarations.len();
    let values: Vec<_> = slots.map(|slot| part.declared(slot)).collect();
    let obligations = Obligations { setting, formula: &formula.content };
    let Some(query) = obligations.winning_move(&values) else { return Ok(None) };
    Ok(match z3.ask(&query, budget)? {
        Answer::Satisfiable(model) => Some(model.into_values().collect()),
        Answer::Unsatisfiable | Answer::Unknown => None,
    })
}
