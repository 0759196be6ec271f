//! Syntax tree → typed rules.

mod calls;
mod collections;
mod expressions;
mod moves;
mod scope;

pub(super) use scope::Checker;
use scope::Meaning;

use super::diagnostic::{Checked, Span, suggest};
use super::syntax::{self, Form, Node, Statement};
use super::{Declaration, Effect, Ending, Expr, Op, Program, Type, Who};

pub(super) fn program<'a>(
    name: &str,
    source: &'a str,
    statements: &'a [Statement<'a>],
) -> Checked<Program> {
    let program = Program { name: name.into(), source: source.into(), ..Program::default() };
    let mut program = Checker::after(program, statements)?.program;
    if program.moves.is_empty() {
        let error = Span::default().error("these rules have no move");
        return Err(error.help("a game needs at least `state n in 0..` and `move n -= 1`"));
    }
    let sided = |ending: &Ending| matches!(ending.who, Who::First | Who::Second);
    program.uses_turn |= program.payoff.is_some() || program.endings.iter().any(sided);
    refuse_bad_mixes(&program, statements)?;
    Ok(program)
}

fn refuse_bad_mixes(program: &Program, statements: &[Statement]) -> Checked<()> {
    for rule in &program.moves {
        if let (Effect::Into(parts), Some(obstacle)) = (&rule.effect, program.obstacle_to_sums()) {
            let error = parts.span.error(format!("`into` can't go with {obstacle}"));
            return Err(error.help("sums need rules with no ending, `turn` or scoring"));
        }
    }
    for statement in statements.iter().filter(|_| program.scores()) {
        let (span, other) = match statement {
            Statement::Ending(.., condition) => (condition.span, "an ending"),
            Statement::Misere(span) => (*span, "`misere`"),
            _ => continue,
        };
        let error = span.error(format!("scoring can't go with {other}"));
        return Err(
            error.help("a scoring game ends when no move is left, and the higher score wins")
        );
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
                return Err(node
                    .span
                    .error("there is already a payoff")
                    .help("add the two in one statement"));
            }
            Statement::Payoff(node) => self.program.payoff = Some(self.expect(node, &Type::Int)?),
            Statement::Misere(_) => self.program.misere = true,
        }
        Ok(())
    }

    fn declare(&mut self, written: &'a syntax::Declaration<'a>) -> Checked<()> {
        let is_param = written.is_param;
        let declared = written.ty.map(|name| declared_type(name, is_param)).transpose()?;
        let start = match (&written.start, &declared) {
            (Some(node), Some(ty)) => Some(self.expect(node, ty)?),
            (Some(node), None) => Some(self.expr(node)?),
            (None, _) => None,
        };
        let ty = declared.or(start.as_ref().map(|start| start.ty.clone())).unwrap_or(Type::Int);
        if let Some(start) = &start {
            before_play(start)?;
            let storable = matches!(ty, Type::Int | Type::Bool | Type::Set) || ty == Type::ints();
            if !(storable || is_param && ty == Type::list(Type::ints())) {
                let error = start.span.error(format!("{} can't hold {ty}", written.names[0].text));
                return Err(error.help(
                    "the types are int, bool, list and set of integers, text, and for a param grid",
                ));
            } else if is_param && start.depends_on_state() {
                return Err(start
                    .span
                    .error("a parameter can't depend on state")
                    .help("declare it with `state`"));
            }
        }
        let [low, high] =
            written.range.each_ref().map(|end| end.as_ref().map(|end| self.range_end(end, &ty)));
        let (low, high) = (low.transpose()?, high.transpose()?);
        let is_text = match (written.ty, &written.start) {
            (Some(name), _) => name.text == "text",
            (None, start) => matches!(start, Some(Node { form: Form::Text(_), .. })),
        };
        for name in &written.names {
            let slot = self.program.declarations.len();
            if slot == MOST_DECLARATIONS {
                return Err(name
                    .span
                    .error("rules may declare at most 1000 parameters and fields"));
            }
            self.bind_global(*name, Meaning::Declared(slot))?;
            let index =
                self.program.declarations.iter().filter(|it| it.is_param == is_param).count();
            let (name, ty, low, high, start) =
                (name.text.into(), ty.clone(), low.clone(), high.clone(), start.clone());
            for copy in [&low, &high, &start].into_iter().flatten() {
                self.count_copy(copy)?;
            }
            self.program.declarations.push(Declaration {
                name,
                is_param,
                is_text,
                ty,
                index,
                low,
                high,
                start,
            });
        }
        Ok(())
    }

    fn range_end(&mut self, node: &'a Node<'a>, ty: &Type) -> Checked<Expr> {
        let end = self.expect(node, &Type::Int)?;
        if *ty == Type::Bool {
            Err(node.span.error("a boolean has no range"))
        } else if end.depends_on_state() {
            Err(node
                .span
                .error("a range can't depend on state")
                .help("use a `param`, or an `if` in the move"))
        } else {
            Ok(end)
        }
    }
}

const MOST_DECLARATIONS: usize = 1000;

fn before_play(expr: &Expr) -> Checked<()> {
    match expr.mentions(&|op| *op == Op::Turn) {
        true => Err(expr.span.error("`turn` has no meaning before play starts")),
        false => Ok(()),
    }
}

fn declared_type(name: syntax::Name, is_param: bool) -> Checked<Type> {
    let known = ["int", "bool", "list", "set", "text", "grid"];
    match name.text {
        "int" => Ok(Type::Int),
        "bool" => Ok(Type::Bool),
        "list" | "text" => Ok(Type::ints()),
        "set" => Ok(Type::Set),
        "grid" if is_param => Ok(Type::list(Type::ints())),
        "grid" => {
            Err(name.span.error("only a `param` can be a grid").help("keep the cells in one list"))
        }
        other => {
            let help = match other {
                "str" | "string" => "write `text`".into(),
                _ => suggest(other, known.into_iter())
                    .unwrap_or(format!("the types are {}", known.join(", "))),
            };
            Err(name.span.error(format!("unknown type `{other}`")).help(help))
        }
    }
}
