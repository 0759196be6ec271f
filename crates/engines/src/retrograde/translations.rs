//! Recognises moves that add the same amounts to the fields wherever they are made, perhaps modulo a constant.

use std::sync::Arc;

use caniwin_core::runtime::{Budget, Result};
use caniwin_ir::Facts;
use caniwin_ir::linear::Constants;
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::{Clause, Expr, Instance, Interval, Machine, MoveRule, Op, State, Type, Value};

const MOST_MOVES: u128 = 1 << 22;

/// The values of one field.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub range: Interval,
    /// Whether a move goes round to the other end. Otherwise it would leave the range, and is not legal.
    pub wraps: bool,
}

/// An axis for each field, if the rules have such moves, and the axes hold all that play can reach.
pub(super) fn axes(facts: &Facts, budget: &Budget) -> Option<Vec<Axis>> {
    let (program, constants) = (&facts.instance.program, Constants::new(&facts.instance, budget));
    let reads_field = |expr: &Expr| expr.mentions(&|op| matches!(op, Op::Field(_)));
    let is_free = |rule: &MoveRule| !rule.clauses.iter().any(|clause| reads_field(clause.expr()));
    let is_plain = facts.infallible
        && !program.splits()
        && program.fields().all(|field| field.ty == Type::Int);
    if !is_plain || facts.most_moves > MOST_MOVES || !program.moves.iter().all(is_free) {
        return None;
    }
    let axis = |(field, &declared): (usize, &Interval)| {
        let mut moduli = Vec::new();
        for value in program.moves.iter().filter_map(|rule| rule.value_of(field)) {
            let (sum, modulus) = without_modulus(value);
            let (1, amount) = constants.linear(sum).split(&Op::Field(field))? else { return None };
            if amount.terms.iter().any(|(term, _)| reads_field(term)) {
                return None;
            }
            moduli.push(match modulus {
                Some(modulus) => Some(constants.int(modulus).filter(|&it| it > 0)?),
                None => None,
            });
        }
        moduli.dedup();
        let axis = match moduli[..] {
            [] => Axis { range: facts.fields[field].items, wraps: false },
            [None] => Axis { range: declared, wraps: false },
            [Some(modulus)] => Axis { range: Interval::new(0, modulus - 1), wraps: true },
            _ => return None,
        };
        (declared.covers(axis.range) && axis.range.covers(facts.fields[field].items))
            .then_some(axis)
    };
    facts.instance.ranges.iter().enumerate().map(axis).collect()
}

fn without_modulus(value: &Expr) -> (&Expr, Option<&Expr>) {
    match (&value.op, &value.args[..]) {
        (Op::Arith(Arith::Mod), [sum, modulus]) => (sum, Some(modulus)),
        _ => (value, None),
    }
}

/// What each move of one player adds to each field in turn. Along an axis that wraps it is less than
/// once round, and otherwise it is at most the axis's length either way.
pub(super) fn amounts(
    instance: &Arc<Instance>,
    axes: &[Axis],
    turn: u8,
    budget: &Budget,
) -> Result<Vec<i64>> {
    let origin =
        State { fields: axes.iter().map(|axis| Value::Int(axis.range.low)).collect(), turn };
    let mut lister =
        Lister { machine: Machine::new(instance, budget), origin, axes, amounts: Vec::new() };
    instance.program.moves.iter().try_for_each(|rule| lister.list(rule, &rule.clauses))?;
    Ok(lister.amounts)
}

struct Lister<'a> {
    machine: Machine,
    origin: State,
    axes: &'a [Axis],
    amounts: Vec<i64>,
}

impl Lister<'_> {
    fn list(&mut self, rule: &MoveRule, clauses: &[Clause]) -> Result<()> {
        let Some((clause, rest)) = clauses.split_first() else { return self.add(rule) };
        match (clause, self.machine.evaluate(&self.origin, clause.expr())?) {
            (Clause::If(_), holds) if holds.int() == 0 => Ok(()),
            (Clause::If(_), _) => self.list(rule, rest),
            (Clause::Let(slot, _), value) => {
                self.machine.bind(*slot, value);
                self.list(rule, rest)
            }
            (Clause::For(slots, source), values) => {
                let items: Vec<Value> = match source.ty {
                    Type::Set => values.members().map(Value::Int).collect(),
                    _ => values.items().to_vec(),
                };
                items.into_iter().try_for_each(|item| {
                    let members =
                        if slots.len() == 1 { std::slice::from_ref(&item) } else { item.items() };
                    slots
                        .iter()
                        .zip(members)
                        .for_each(|(&slot, member)| self.machine.bind(slot, member.clone()));
                    self.list(rule, rest)
                })
            }
        }
    }

    fn add(&mut self, rule: &MoveRule) -> Result<()> {
        for (field, Axis { range, .. }) in self.axes.iter().enumerate() {
            let after = rule
                .value_of(field)
                .map(|value| self.machine.evaluate(&self.origin, value))
                .transpose()?;
            let amount = after.map_or(0, |after| after.int().saturating_sub(range.low));
            self.amounts.push(amount.clamp(-(range.count() as i64), range.count() as i64));
        }
        Ok(())
    }
}
