//! Shows that every start is defined: no declared range, start value or `require` can fail.
//!
//! A proof about positions says nothing of an input that never becomes one.

use super::encode::Encoder;
use super::setting::Setting;
use super::smt::{all, any, not, within};
use super::transcript::Transcript;
use super::{Goal, Halt, Obstacle, ObstacleKind, Proving, settled};
use caniwin_core::runtime::{Budget, ErrorKind};
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::builtins::Failure;
use caniwin_lang::{Expr, Op};
use caniwin_solve::Given;
use caniwin_solve::space::Space;

/// That the inputs of a domain are each either refused or a position.
pub(super) struct StartsDefined(());

impl StartsDefined {
    /// Each start was made while every input was tried.
    pub fn by_exhaustion() -> Self {
        Self(())
    }

    /// The parameters are those of a theorem, and each `require` on the rest is total by its shape.
    pub fn by_shape() -> Self {
        Self(())
    }

    /// The translation of the starts to automata has ruled every failure out.
    pub fn by_automata() -> Self {
        Self(())
    }

    pub fn show(transcript: &mut Transcript, goal: Goal) -> Proving<Self> {
        let space = goal.space;
        let setting = Setting::new(space, &goal.sample.instance, 0, &transcript.budget)?;
        let mut walk = Walk { encoder: setting.encoder(), first_doubt: None };
        let might_fail = |expr: &Expr| format!("`{}` might fail", space.program.quote(expr));
        if let Err(expr) = walk.declarations(&setting) {
            return Err(Halt::because(format!("{}, for all the prover knows", might_fail(expr))));
        }
        let Some(doubt) = walk.first_doubt else { return Ok(Self(())) };
        if !transcript.has_z3() {
            return Err(Halt::of_kind(ObstacleKind::LacksZ3, might_fail(doubt)));
        }
        let query = setting.query_needs(&walk.encoder, &[]);
        match settled(transcript.show(
            &setting,
            "the rules can't fail at the start",
            [Some(query)],
        ))? {
            Ok(_) => Ok(Self(())),
            Err(obstacle) => Err(Halt::Stuck(confirmed(obstacle, space, &transcript.budget))),
        }
    }
}

/// Names the failure, if the interpreter meets it where Z3 said.
fn confirmed(mut obstacle: Obstacle, space: &Space, budget: &Budget) -> Obstacle {
    if let Some(suspect) = &obstacle.suspect {
        let filled = space.filled(&suspect.filling);
        let failure = filled.start(&suspect.point, budget).err();
        if let Some(error) = failure.filter(|error| error.kind() == ErrorKind::Rules) {
            let place = filled.show_point(&suspect.point);
            obstacle.reason = format!("the rules fail at {place}: {}", error.cause());
        }
    }
    obstacle
}

/// Follows the interpreter through the declarations, and gathers what each expression needs.
struct Walk<'a> {
    encoder: Encoder<'a>,
    /// The first expression that is not total by its shape.
    first_doubt: Option<&'a Expr>,
}

/// The error is an expression of which not even the needs can be put to Z3.
type Walked<'a> = Result<(), &'a Expr>;

impl<'a> Walk<'a> {
    fn declarations(&mut self, setting: &Setting<'a>) -> Walked<'a> {
        let (program, given) = (&setting.space.program, setting.space.given());
        for slot in 0..=program.declarations.len() {
            for condition in setting.requirements_before(slot) {
                self.whole(condition)?;
                self.encoder.assume_if_possible(|encoder| encoder.expr(condition));
            }
            let Some(declaration) = program.declarations.get(slot) else { break };
            let start = declaration
                .start
                .as_ref()
                .filter(|_| matches!(given.get(slot), Some(Given::Nothing)));
            for expr in declaration.low.iter().chain(&declaration.high).chain(start) {
                self.whole(expr)?;
            }
            if let Some(symbol) = &setting.symbols[slot] {
                self.encoder.assume_if_possible(|encoder| setting.start_value(encoder, slot));
                self.encoder.assume_if_possible(|encoder| encoder.in_range(declaration, symbol));
            }
        }
        Ok(())
    }

    fn whole(&mut self, expr: &'a Expr) -> Walked<'a> {
        if !self.encoder.is_total(expr) {
            self.first_doubt.get_or_insert(expr);
        }
        self.add_needs(expr)
    }

    fn add_needs(&mut self, expr: &'a Expr) -> Walked<'a> {
        if self.encoder.is_total(expr)
            || self.encoder.attempt(|encoder| encoder.expr(expr)).is_some()
        {
            return Ok(());
        }
        // Its value is beyond Z3, but when it has one may not be.
        let depth = self.encoder.path.len();
        match (&expr.op, &expr.args[..]) {
            (Op::And | Op::Or, args) => {
                for arg in args {
                    self.add_needs(arg)?;
                    self.assume(arg, expr.op == Op::And);
                }
            }
            (Op::If, [condition, then, otherwise]) => {
                self.add_needs(condition)?;
                for (branch, truth) in [(then, true), (otherwise, false)] {
                    self.assume(condition, truth);
                    self.add_needs(branch)?;
                    self.encoder.path.truncate(depth);
                }
            }
            (_, args) => {
                args.iter().try_for_each(|arg| self.add_needs(arg))?;
                if !self.encoder.is_safe_operation(expr) {
                    let need = self.encoder.attempt(|encoder| own_need(encoder, expr));
                    self.encoder.need(need.ok_or(expr)?);
                }
            }
        }
        self.encoder.path.truncate(depth);
        Ok(())
    }

    fn assume(&mut self, condition: &Expr, truth: bool) {
        self.encoder.assume_if_possible(|encoder| {
            encoder.expr(condition).map(|term| if truth { term } else { not(&term) })
        });
    }
}

/// When the outermost operation of `expr` has a result.
fn own_need(encoder: &mut Encoder, expr: &Expr) -> Option<String> {
    match (&expr.op, &expr.args[..]) {
        (Op::Arith(Arith::Div | Arith::Mod), [_, divisor]) => {
            Some(format!("(distinct {} 0)", encoder.expr(divisor)?))
        }
        (Op::Arith(Arith::Pow | Arith::Shl | Arith::Shr), [_, exponent]) => {
            Some(format!("(>= {} 0)", encoder.expr(exponent)?))
        }
        (Op::Call(builtin), [argument]) if let Failure::Outside(space) = builtin.failure() => {
            let argument = encoder.expr(argument)?;
            Some(any(space.iter().map(|&part| all(within(&argument, part)))))
        }
        _ => None,
    }
}
