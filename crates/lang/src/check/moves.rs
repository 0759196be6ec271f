//! Move statements.

use super::advice;
use super::expressions::binary;
use super::scope::{Checker, Meaning, distinct_names};
use super::types::{convert, mismatch};
use super::writes::PlaceLoop;
use crate::arithmetic::Arith;
use crate::diagnostic::Checked;
use crate::syntax::{self, Name, Statement};
use crate::{Assignment, Clause, Effect, Expr, Mistake, MoveRule, Op, Type};

impl<'a> Checker<'a> {
    pub fn move_rule(&mut self, written: &'a syntax::Move<'a>) -> Checked<MoveRule> {
        let (mut clauses, mut variables, mut names) = (Vec::new(), Vec::new(), Vec::new());
        self.depth = written.clauses.len();
        for clause in &written.clauses {
            let checked = self.clause(clause)?;
            if let (syntax::Clause::For(bound, _), Clause::For(slots, _)) = (clause, &checked) {
                variables
                    .extend(bound.iter().zip(slots).map(|(name, &slot)| (name.text.into(), slot)));
            }
            names.extend(clause.names());
            clauses.push(checked);
        }
        distinct_names(&names)?;
        if let Some(Name { text, span }) =
            names.iter().find(|name| self.global(name.text).is_some())
        {
            let error = span.error(Mistake::Redeclared(text.to_string()));
            return Err(error.help(advice::RENAME_VARIABLE));
        }
        let effect = match &written.effect {
            syntax::Effect::Into(parts) => Effect::Into(self.parts(parts)?),
            syntax::Effect::Assign(written) => {
                let (mut assignments, mut loops) = (Vec::new(), Vec::new());
                for assignment in written {
                    let mut own = Vec::new();
                    assignments.push(self.write(assignment, &assignments, &mut own)?);
                    loops.push(own);
                }
                Effect::Assign(self.without_loops(assignments, &loops)?)
            }
        };
        let score = written.score.as_ref().map(|node| self.expect(node, &Type::Int)).transpose()?;
        score.iter().try_for_each(|score| self.refuse_character_as_score(score))?;
        let again =
            written.again.as_ref().map(|node| self.expect(node, &Type::Bool)).transpose()?;
        self.locals.clear();
        self.depth = 0;
        let slots = variables.iter().map(|&(_, slot)| slot);
        let characters = slots.filter(|slot| self.provenances.contains_key(slot)).collect();
        Ok(MoveRule {
            statement: self.program.moves.len(),
            name: written.name.map(|name| name.text.into()),
            clauses,
            characters,
            variables,
            effect,
            score,
            again,
        })
    }

    fn parts(&mut self, node: &'a syntax::Node<'a>) -> Checked<Expr> {
        let mut types: Vec<Type> = self.program.fields().map(|field| field.ty.clone()).collect();
        let count = |statement: &Statement| match statement {
            Statement::Declare(it) if !it.is_param => it.names.len(),
            _ => 0,
        };
        // The first `into` speaks for all, which saves going through the statements for each.
        let is_first =
            !self.program.moves.iter().rev().any(|rule| matches!(rule.effect, Effect::Into(_)));
        if is_first && (types.is_empty() || types.len() < self.statements.iter().map(count).sum()) {
            return Err(node.span.error(Mistake::EarlyInto));
        }
        let (part, help) = match types.len() {
            1 => (types.remove(0), advice::PARTS_OF_ONE_FIELD),
            _ => (Type::Tuple(types), advice::PARTS_AS_TUPLES),
        };
        let parts = self.expect(node, &Type::list(part)).map_err(|error| error.or_help(help))?;
        self.refuse_strangers_in_parts(&parts)?;
        Ok(parts)
    }

    /// One that writes a single place.
    pub fn assignment(
        &mut self,
        written: &'a syntax::Assignment<'a>,
        earlier: &[Assignment],
    ) -> Checked<Assignment> {
        let mut loops = Vec::new();
        let assignment = self.write(written, earlier, &mut loops)?;
        match loops.first() {
            Some(PlaceLoop { places, .. }) => Err(mismatch(places, places.span, &Type::Int)),
            None => Ok(assignment),
        }
    }

    /// It is made in each round of the `loops` that it adds.
    fn write(
        &mut self,
        written: &'a syntax::Assignment<'a>,
        earlier: &[Assignment],
        loops: &mut Vec<PlaceLoop>,
    ) -> Checked<Assignment> {
        let name = written.field;
        let span = name.span.to(written.value.span);
        let mut target = match self.global(name.text) {
            Some(Meaning::Declared(slot)) => self.declared(slot, name.span),
            None if self.local(name.text).is_none() => return Err(self.unknown(name, "field")),
            _ => Expr::int(0, span),
        };
        let Op::Field(field) = target.op else {
            return Err(name.span.error(Mistake::NotAField(name.text.into())));
        };
        let mut cells = Vec::new();
        for node in &written.cells {
            for index in self.indices_of_target(&target, node, name.span, loops)? {
                let ty = target.item_type().clone();
                target = Expr::new(Op::Index, [target, index.clone()], ty, span);
                cells.push(index);
            }
        }
        let clashes =
            |other: &Assignment| other.cells.starts_with(&cells) || cells.starts_with(&other.cells);
        if earlier.len() == 1000 {
            return Err(span.error(Mistake::TooManyAssignments));
        } else if earlier.iter().any(|other| other.field == field && clashes(other)) {
            return Err(span.error(Mistake::WrittenTwice(name.text.into())));
        }
        let ty = target.ty.clone();
        let value = match written.operator {
            None => {
                let value = self.expect(&written.value, &ty)?;
                refuse_joined_sign(written, &target, &value)?;
                if let (Op::Arith(Arith::Add | Arith::Sub), [own, amount]) =
                    (&value.op, &value.args[..])
                    && *own == target
                {
                    self.refuse_cells_as_amount(&target, amount)?;
                }
                value
            }
            Some(op) => {
                let amount = self.expr(&written.value)?;
                if matches!(op, Arith::Add | Arith::Sub) {
                    self.refuse_cells_as_amount(&target, &amount)?;
                }
                let value = binary(op, target, amount, span)?;
                convert(value, &ty).map_err(|found| mismatch(&found, span, &ty))?
            }
        };
        self.refuse_strangers(&value, self.program.field(field))?;
        Ok(Assignment { field, cells, value, span })
    }
}

/// `n =- x` may mean `n -= x` or `n = -x`. Only `n=-n` leaves no doubt.
fn refuse_joined_sign(written: &syntax::Assignment, target: &Expr, value: &Expr) -> Checked<()> {
    let Some(Name { text: sign, span }) = written.joined_sign else { return Ok(()) };
    let negated = Expr::arith(Arith::Sub, Expr::int(0, span), target.clone(), span);
    if *value == negated && value.args[1].span.start == span.end {
        return Ok(());
    }
    let verb = if sign == "-" { "subtract" } else { "add" };
    Err(span.error(Mistake::JoinedSign(sign.into(), verb)))
}
