//! What the moves of a game have in common.

use super::Facts;
#[cfg(feature = "jit")]
use crate::language::Interval;
use crate::language::{MoveRule, Op, Type};

impl Facts {
    /// Whether all fields are integers, and winning is only a matter of having a move.
    pub fn is_plain(&self) -> bool {
        let program = &self.instance.program;
        let integers = program.fields().all(|field| field.ty == Type::Int);
        self.infallible && integers && program.obstacle_to_sums().is_none() && !program.splits()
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
    #[cfg(feature = "jit")]
    pub fn rising_guards(&self, row: &super::Dimension) -> Option<Vec<&crate::language::Expr>> {
        use super::Trend;
        use crate::language::Clause;
        let (program, field) = (&self.instance.program, Op::Field(row.field?));
        let rising = if row.step == 1 { Trend::Rising } else { Trend::Falling };
        let variables = |op: &Op| if *op == field { rising } else { Trend::Flat };
        let guards = program.moves.iter().map(|rule| match rule.clauses.first()? {
            Clause::If(condition) => Some(condition.conjuncts()[0]).filter(|guard| {
                self.is_safe(guard, false) && Trend::of(guard, self, &variables).never_falls()
            }),
            Clause::For(..) => None,
        });
        let worthwhile = row.size >= if cfg!(test) { 1 } else { 64 };
        (worthwhile && program.endings.is_empty() && program.payoff.is_none())
            .then(|| guards.collect())?
    }

    /// Whether no move can fail and play can't go round in a circle. Then nothing depends on the
    /// order of moves, and every winning move makes progress.
    #[cfg(feature = "jit")]
    pub fn allows_any_order(&self) -> bool {
        let program = &self.instance.program;
        let change = |rule: usize, field: &crate::language::Declaration| match field.ty {
            Type::Int | Type::Bool => self.changes[rule][field.index],
            _ if program.splits() => Interval::ALL,
            _ if program.moves[rule].assignments().iter().all(|it| it.field != field.index) => {
                Interval::point(0)
            }
            _ => match super::taking::taking(&program.moves[rule], field.index) {
                Some(taking) => Interval::point(if taking.collects { 1 } else { -1 }),
                None => Interval::ALL,
            },
        };
        // A field that goes only one way can't return, so the rules that always move it are on no circle.
        let mut rules: Vec<usize> = (0..program.moves.len()).collect();
        for field in program.fields().cycle().take(self.fields.len().pow(2)) {
            let one_way =
                |side: Interval| rules.iter().all(|&rule| side.covers(change(rule, field)));
            if one_way(Interval::up_to(0)) || one_way(Interval::from(0)) {
                rules.retain(|&rule| change(rule, field).contains(0));
            }
        }
        self.infallible && rules.is_empty()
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
    let divides = |op: &Op| matches!(op, Op::Arith(crate::language::arithmetic::Arith::Div));
    sources_are_plain
        && subtracts
        && rule.conditions().next().is_none()
        && !rule.assignments()[0].value.mentions(&divides)
}
