//! A game's moves and endings as SMT-LIB terms.

use super::encode::{Encoder, all, literal, not};
use crate::language::{Clause, Expr, MoveRule, Op, Program, Value, Who};
use crate::values::Outcome;

const MOST_STEPS: usize = 512;
const MOST_UNROLLED: usize = 32;

/// One way to move.
pub(super) struct Step {
    pub legal: String,
    /// The fields after it.
    pub after: Vec<String>,
}

/// Which values loop variables take.
#[derive(Clone, Copy)]
pub(super) enum Reach<'a> {
    /// All: a long loop gets a variable of its own, named with this prefix.
    Every(&'a str),
    /// These terms, each for the loop variable in some slot. With `true`, also short loops in full
    /// and the ends of ranges.
    Chosen(&'a [(usize, String)], bool),
}

pub(super) struct Steps {
    pub all: Vec<Step>,
    /// The variables that were made for loops.
    pub variables: Vec<String>,
}

impl Encoder {
    pub fn steps(&mut self, program: &Program, reach: Reach) -> Option<Steps> {
        let mut steps = Steps { all: Vec::new(), variables: Vec::new() };
        for rule in &program.moves {
            self.clauses(program, rule, &rule.clauses, (self.path.len(), reach), &mut steps)?;
        }
        Some(steps)
    }

    /// Whether `value` is in the declared range of the declaration at `slot`.
    pub fn in_range(&mut self, program: &Program, slot: usize, value: &str) -> Option<String> {
        let declaration = &program.declarations[slot];
        let mut bounds = Vec::new();
        for (end, op) in [(&declaration.low, ">="), (&declaration.high, "<=")] {
            if let Some(end) = end {
                bounds.push(format!("({op} {value} {})", self.expr(end)?));
            }
        }
        Some(all(bounds))
    }

    /// The conditions on the path from `depth` on are those of the move.
    fn clauses(
        &mut self,
        program: &Program,
        rule: &MoveRule,
        clauses: &[Clause],
        context @ (depth, reach): (usize, Reach),
        steps: &mut Steps,
    ) -> Option<()> {
        match clauses.split_first() {
            None => {
                let mut after = self.fields.clone();
                let mut legal = self.path[depth..].to_vec();
                for assignment in rule.assignments() {
                    let value =
                        assignment.cell.is_none().then(|| self.expr(&assignment.value))??;
                    let slot = program
                        .declarations
                        .iter()
                        .position(|it| !it.is_param && it.index == assignment.field)?;
                    legal.push(self.in_range(program, slot, &value)?);
                    after[assignment.field] = value;
                }
                steps.all.push(Step { legal: all(legal), after });
                (steps.all.len() <= MOST_STEPS).then_some(())
            }
            Some((Clause::If(condition), rest)) => {
                let condition = self.expr(condition)?;
                self.under(condition, |it| it.clauses(program, rule, rest, context, steps))
            }
            Some((Clause::For(slots, source), rest)) => {
                for (values, is_member) in self.values(slots, source, reach, steps)? {
                    let known = self.locals.len();
                    self.locals.extend(slots.iter().copied().zip(values));
                    self.under(is_member, |it| it.clauses(program, rule, rest, context, steps))?;
                    self.locals.truncate(known);
                }
                Some(())
            }
        }
    }

    /// Values for the variables of one loop, each with whether the loop has it.
    fn values(
        &mut self,
        slots: &[usize],
        source: &Expr,
        reach: Reach,
        steps: &mut Steps,
    ) -> Option<Vec<(Vec<String>, String)>> {
        let &[slot] = slots else {
            let members = |tuple: &Value| {
                Some((tuple.items().iter().map(literal).collect::<Option<_>>()?, "true".into()))
            };
            return self.items(source, MOST_STEPS)?.iter().map(members).collect();
        };
        let unrolled =
            (!matches!(reach, Reach::Chosen(_, false))).then(|| self.listed(source, MOST_UNROLLED));
        let mut values = Vec::new();
        match (reach, unrolled.flatten()) {
            (_, Some(items)) => {
                return Some(items.into_iter().map(|it| (vec![it], "true".into())).collect());
            }
            (Reach::Every(prefix), _) => {
                values.push(format!("{prefix}{}_", steps.variables.len()));
                steps.variables.extend(values.clone());
            }
            (Reach::Chosen(chosen, and_ends), _) => {
                values.extend(chosen.iter().filter(|it| it.0 == slot).map(|it| it.1.clone()));
                if and_ends && matches!(source.op, Op::Range | Op::Candidates) {
                    let (low, high) = (self.expr(&source.args[0])?, self.expr(&source.args[1])?);
                    values.extend((0..4).map(|step| format!("(+ {low} {step})")).chain([high]));
                } else if and_ends {
                    values.extend(["1".into(), "2".into()]);
                }
            }
        }
        values
            .into_iter()
            .map(|value| Some((vec![value.clone()], self.contains(source, &value)?)))
            .collect()
    }

    /// Each `mover` ending, or each other one: whether it is the first to hold at `fields`, and the
    /// result for the player to move. Then whether none holds.
    pub fn endings(
        &mut self,
        program: &Program,
        fields: &[String],
        of_mover: bool,
    ) -> Option<(Vec<(String, Outcome)>, String)> {
        let (mut cases, mut earlier) = (Vec::new(), Vec::new());
        for ending in program.endings.iter().filter(|it| (it.who == Who::Mover) == of_mover) {
            let holds = self.under(all(earlier.clone()), |it| it.at(fields, &ending.condition))?;
            cases.push((all([all(earlier.clone()), holds.clone()]), program.result_of(ending, 0)));
            earlier.push(not(&holds));
        }
        Some((cases, all(earlier)))
    }
}
