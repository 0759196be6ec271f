//! What the moves of a game have in common.

use super::Facts;

use caniwin_lang::{MoveRule, Op, Type};

impl Facts {
    /// Whether all fields are integers, and winning is only a matter of having a move.
    pub fn is_plain(&self) -> bool {
        let program = &self.instance.program;
        let integers = program.fields().all(|field| field.ty == Type::Int);
        self.infallible && integers && program.obstacle_to_nimbers().is_none() && !program.splits()
    }

    /// A guess at whether play reaches most of the box: each field can take a single step alone.
    pub fn reaches_neighbours(&self) -> bool {
        let rules = || self.instance.program.moves.iter().zip(&self.changes);
        (0..self.fields.len()).all(|field| {
            rules().any(|(rule, changes)| {
                let steps = changes[field].contains(1) || changes[field].contains(-1);
                let alone = rule.assignments().len() == 1;
                steps && alone && (changes[field].count() == 1 || counts_up(rule))
            })
        })
    }

    /// For each rule, a first condition that goes from false to true at most once along `row`, if
    /// cells that fail them all have one fixed value. Such cells make up half of many boxes.
    pub fn rising_guards(&self, row: &super::Dimension) -> Option<Vec<&caniwin_lang::Expr>> {
        use super::Trend;
        use caniwin_lang::Clause;
        let (program, field) = (&self.instance.program, Op::Field(row.field?));
        let rising = if row.step == 1 { Trend::Rising } else { Trend::Falling };
        let variables = |op: &Op| if *op == field { rising } else { Trend::Flat };
        let guards = program.moves.iter().map(|rule| match rule.clauses.first()? {
            Clause::If(condition) => Some(condition.conjuncts()[0]).filter(|guard| {
                self.is_safe(guard, false) && Trend::of(guard, self, &variables).never_falls()
            }),
            Clause::For(..) | Clause::Let(..) => None,
        });
        (program.endings.is_empty() && program.payoff.is_none()).then(|| guards.collect())?
    }
}

/// Whether a rule's loops are over ranges or constants, with no condition.
fn counts_up(rule: &MoveRule) -> bool {
    let sources_are_plain =
        rule.loops().all(|(_, source)| source.op == Op::Range || source.is_fixed());
    let subtracts = rule
        .assignments()
        .iter()
        .all(|it| it.value.args.first().is_some_and(|arg| arg.op == Op::Field(it.field)));
    let divides = |op: &Op| matches!(op, Op::Arith(caniwin_lang::arithmetic::Arith::Div));
    sources_are_plain
        && subtracts
        && rule.conditions().next().is_none()
        && !rule.assignments()[0].value.mentions(&divides)
}
