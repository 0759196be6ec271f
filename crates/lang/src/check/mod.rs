//! Syntax tree → typed rules.

mod advice;
mod calls;
mod characters;
mod collections;
mod contest;
mod declarations;
mod digits;
mod expressions;
mod indexing;
mod layout;
mod moves;
mod relations;
mod scope;
mod structures;
mod types;
mod writes;

pub(super) use scope::Checker;

use super::diagnostic::{Checked, Span};
use super::syntax::Statement;
use super::{Effect, Ending, Expr, Mistake, Op, Program, Type, Who};

pub(super) fn program<'a>(
    name: &str,
    source: &'a str,
    statements: &'a [Statement<'a>],
) -> Checked<Program> {
    let program = Program { name: name.into(), source: source.into(), ..Program::default() };
    let mut program = Checker::after(program, statements)?.program;
    if program.moves.is_empty() {
        return Err(Span::default().error(Mistake::NoMove));
    }
    let sided = |ending: &Ending| matches!(ending.who, Who::First | Who::Second);
    program.uses_turn |=
        program.payoff.is_some() || program.endings.iter().any(sided) || program.moves_again();
    refuse_bad_mixes(&program, statements)?;
    contest::add(&mut program, statements)?;
    Ok(program)
}

fn refuse_bad_mixes(program: &Program, statements: &[Statement]) -> Checked<()> {
    // Each of these goes through all the moves.
    let (obstacle_to_sums, scores) = (program.obstacle_to_sums(), program.scores());
    for rule in &program.moves {
        if let (Effect::Into(parts), Some(obstacle)) = (&rule.effect, obstacle_to_sums) {
            return Err(parts.span.error(Mistake::IntoWith(obstacle)));
        }
    }
    for statement in statements.iter().filter(|_| scores) {
        let (span, other) = match statement {
            Statement::Ending(.., condition) => (condition.span, "an ending"),
            Statement::Misere(span) => (*span, "`misere`"),
            _ => continue,
        };
        return Err(span.error(Mistake::ScoringWith(other)));
    }
    Ok(())
}

impl<'a> Checker<'a> {
    /// A checker that has read all of `statements`.
    pub fn after(program: Program, statements: &'a [Statement<'a>]) -> Checked<Self> {
        let mut checker = Self::new(program, statements);
        statements.iter().try_for_each(|statement| checker.statement(statement))?;
        Ok(checker)
    }

    fn statement(&mut self, statement: &'a Statement<'a>) -> Checked<()> {
        match statement {
            Statement::Declare(declaration) => self.declare(declaration)?,
            Statement::Let(shorthand) => self.define(shorthand)?,
            Statement::Require(node) => {
                let condition = self.expect(node, &Type::Bool)?;
                before_play(&condition)?;
                self.program.requirements.push((self.program.declarations.len(), condition));
            }
            Statement::Move(rule) => {
                let rule = self.move_rule(rule)?;
                self.program.moves.push(rule);
            }
            Statement::Ending(who, result, node) => {
                let condition = self.expect(node, &Type::Bool)?;
                self.program.endings.push(Ending { who: *who, result: *result, condition });
            }
            Statement::Payoff(node) if self.program.payoff.is_some() => {
                return Err(node.span.error(Mistake::SecondPayoff));
            }
            Statement::Payoff(node) => self.program.payoff = Some(self.expect(node, &Type::Int)?),
            Statement::Misere(_) => self.program.misere = true,
            Statement::Contest(..) => {}
        }
        Ok(())
    }
}

fn before_play(expr: &Expr) -> Checked<()> {
    match expr.mentions(&|op| *op == Op::Turn) {
        true => Err(expr.span.error(Mistake::TurnBeforePlay)),
        false => Ok(()),
    }
}
