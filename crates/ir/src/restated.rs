//! Leaves out what only restates a field's floor, so that an analysis sees the plain rule.
//!
//! With `n in 0..`, these all add nothing to `move n -= x for x in 1..k`: `if x <= n`, `min(k, n)` for
//! `k`, and `mover wins if n == 0`.

use std::sync::Arc;

use super::Facts;
use super::linear::{Constants, Linear};
use caniwin_core::runtime::Budget;
use caniwin_core::values::Outcome;
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Clause, Ending, Expr, Instance, MoveRule, Op, Program, Type, Who};

/// Facts of the same game, in the same box or a larger one.
pub fn without_restated_floors(facts: &Facts, budget: &Budget) -> Facts {
    let Instance { program, params, ranges } = &*facts.instance;
    let floors = Floors { facts, constants: Constants::new(&facts.instance, budget) };
    let moves: Vec<MoveRule> = program.moves.iter().map(|rule| floors.plain(rule)).collect();
    let with_endings = |endings: &[Ending]| {
        let (moves, written_moves, endings) = (moves.clone(), moves.clone(), endings.to_vec());
        let program =
            Arc::new(Program { moves, written_moves, endings, ..Program::clone(program) });
        Facts::new(
            &Arc::new(Instance { program, params: params.clone(), ranges: ranges.clone() }),
            &facts.fields,
        )
    };
    let emptied = if let [only] = &program.endings[..] { floors.emptied_by(only) } else { None };
    // If every move lowers the field, even where the ending held, then there is no move there.
    let without_ending = emptied.and_then(|field| {
        Some(with_endings(&[]))
            .filter(|facts| facts.changes.iter().all(|changes| changes[field].high < 0))
    });
    without_ending.unwrap_or_else(|| with_endings(&program.endings))
}

struct Floors<'a> {
    facts: &'a Facts,
    constants: Constants,
}

impl Floors<'_> {
    /// Whether `sum` is at least 0 in every legal move of `rule`. If it is a field's new value plus
    /// a constant `surplus`, then it is at least that field's floor plus `surplus`.
    fn is_implied(&self, sum: &Linear, rule: &MoveRule) -> bool {
        let assignments = rule.assignments().iter();
        assignments.filter(|it| it.cells.is_empty() && it.value.ty == Type::Int).any(|it| {
            let surplus = sum.clone().plus(&self.constants.linear(&it.value), -1).as_constant();
            let floor = i128::from(self.facts.instance.ranges[it.field].low);
            surplus.is_some_and(|surplus| floor + surplus >= 0)
        })
    }

    fn restates_a_floor(&self, condition: &Expr, rule: &MoveRule) -> bool {
        match self.constants.comparison(condition) {
            Some((sum, Compare::Ge)) => self.is_implied(&sum, rule),
            _ => false,
        }
    }

    fn plain(&self, rule: &MoveRule) -> MoveRule {
        let clauses = rule.clauses.iter().flat_map(|clause| match clause {
            Clause::If(condition) => condition
                .conjuncts()
                .into_iter()
                .filter(|conjunct| !self.restates_a_floor(conjunct, rule))
                .cloned()
                .map(Clause::If)
                .collect(),
            Clause::For(slots, source) => {
                vec![Clause::For(slots.clone(), self.plain_range(source, slots[0], rule))]
            }
            Clause::Let(..) => vec![clause.clone()],
        });
        MoveRule { clauses: clauses.collect(), ..rule.clone() }
    }

    fn plain_range(&self, source: &Expr, slot: usize, rule: &MoveRule) -> Expr {
        let mut plain = source.clone();
        if let (Op::Range, [_, Expr { op: Op::Arith(Arith::Min), args: limits, .. }]) =
            (&source.op, &source.args[..])
        {
            let variable = Expr::new(Op::Local(slot), [], Type::Int, source.span);
            let room =
                |limit| self.constants.linear(limit).plus(&self.constants.linear(&variable), -1);
            if let Some(restated) =
                limits.iter().position(|limit| self.is_implied(&room(limit), rule))
            {
                plain.args[1] = limits[1 - restated].clone();
            }
        }
        plain
    }

    /// The field, if `ending` says that whoever brings one to its floor wins.
    fn emptied_by(&self, ending: &Ending) -> Option<usize> {
        let (sum, Compare::Eq) = self.constants.comparison(&ending.condition)? else { return None };
        let is_at_floor = |&field: &usize| {
            let floor = i128::from(self.facts.instance.ranges[field].low);
            sum.clone().over([&Op::Field(field)]) == Some(([1], -floor))
        };
        let is_usual = matches!(
            (ending.who, ending.result),
            (Who::Mover, Outcome::Win) | (Who::Next, Outcome::Loss)
        );
        (0..self.facts.fields.len()).find(is_at_floor).filter(|_| is_usual)
    }
}
