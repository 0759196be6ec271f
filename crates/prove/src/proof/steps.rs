//! A game's moves and endings as SMT-LIB terms.

use super::encode::{Binding, Encoder};
use super::smt::{all, literal, not};
use caniwin_core::values::Outcome;
use caniwin_lang::{Clause, Ending, Expr, MoveRule, Op, Value, Who};

const MOST_TRANSITIONS: usize = 512;
const MOST_UNROLLED: usize = 32;

/// One way to move.
pub(super) struct Transition {
    pub legal: String,
    /// The fields after it.
    pub after: Vec<String>,
}

#[derive(Default)]
pub(super) struct Transitions {
    pub all: Vec<Transition>,
    /// The variables that were made for loops.
    pub variables: Vec<String>,
}

/// Which values loop variables take.
#[derive(Clone, Copy)]
pub(super) enum Reach<'a> {
    /// All: a long loop gets a variable of its own, named with this prefix.
    Every(&'a str),
    Only(&'a [Binding]),
    /// These, short loops in full, and the ends of ranges.
    Likely(&'a [Binding]),
}

/// Values for the variables of one loop.
struct Round {
    terms: Vec<String>,
    /// Whether the loop has them.
    happens: String,
}

impl Round {
    fn certain(terms: Vec<String>) -> Self {
        Self { terms, happens: "true".into() }
    }
}

/// One family of moves being translated.
#[derive(Clone, Copy)]
struct Family<'a> {
    rule: &'a MoveRule,
    reach: Reach<'a>,
    /// The conditions on the path from here on are the move's own.
    depth: usize,
}

/// The endings that are tested at one moment.
pub(super) struct Endings {
    /// Whether each is the first to hold, and its result for the player to move.
    pub cases: Vec<(String, Outcome)>,
    pub none_holds: String,
}

impl Encoder<'_> {
    pub fn transitions(&mut self, reach: Reach) -> Option<Transitions> {
        self.transitions_of(&self.program.moves, reach)
    }

    pub fn transitions_of(&mut self, rules: &[MoveRule], reach: Reach) -> Option<Transitions> {
        let mut found = Transitions::default();
        for rule in rules {
            let family = Family { rule, reach, depth: self.path.len() };
            self.clauses(family, &rule.clauses, &mut found)?;
        }
        Some(found)
    }

    fn clauses(
        &mut self,
        family: Family,
        clauses: &[Clause],
        found: &mut Transitions,
    ) -> Option<()> {
        match clauses.split_first() {
            None => {
                found.all.push(self.assign(family)?);
                (found.all.len() <= MOST_TRANSITIONS).then_some(())
            }
            Some((Clause::If(condition), rest)) => {
                let condition = self.expr(condition)?;
                self.under(condition, |encoder| encoder.clauses(family, rest, found))
            }
            Some((Clause::Let(slot, value), rest)) => {
                let term = self.expr(value)?;
                self.locals.push(Binding { slot: *slot, term });
                let translated = self.clauses(family, rest, found);
                self.locals.pop();
                translated
            }
            Some((Clause::For(slots, source), rest)) => {
                let rounds = match slots[..] {
                    [slot] => self.rounds(slot, source, family.reach, &mut found.variables),
                    _ => self.rounds_of_tuples(source),
                };
                for Round { terms, happens } in self.blame(source, rounds)? {
                    let known = self.locals.len();
                    let bindings = slots.iter().zip(terms);
                    self.locals.extend(bindings.map(|(&slot, term)| Binding { slot, term }));
                    self.under(happens, |encoder| encoder.clauses(family, rest, found))?;
                    self.locals.truncate(known);
                }
                Some(())
            }
        }
    }

    fn assign(&mut self, family: Family) -> Option<Transition> {
        let mut after = self.fields.clone();
        let mut legal = self.path[family.depth..].to_vec();
        for assignment in family.rule.assignments() {
            if !assignment.cells.is_empty() {
                return None;
            }
            let value = self.expr(&assignment.value)?;
            let field = self.program.fields().nth(assignment.field)?;
            legal.push(self.in_range(field, &value)?);
            after[assignment.field] = value;
        }
        Some(Transition { legal: all(legal), after })
    }

    fn rounds_of_tuples(&mut self, source: &Expr) -> Option<Vec<Round>> {
        let members = |tuple: &Value| tuple.items().iter().map(literal).collect::<Option<_>>();
        let tuples = self.items(source, MOST_TRANSITIONS)?;
        tuples.iter().map(|tuple| members(tuple).map(Round::certain)).collect()
    }

    fn rounds(
        &mut self,
        slot: usize,
        source: &Expr,
        reach: Reach,
        variables: &mut Vec<String>,
    ) -> Option<Vec<Round>> {
        if !matches!(reach, Reach::Only(_))
            && let Some(items) = self.listed(source, MOST_UNROLLED)
        {
            return Some(items.into_iter().map(|item| Round::certain(vec![item])).collect());
        }
        let own = |chosen: &[Binding]| -> Vec<String> {
            let own = chosen.iter().filter(|binding| binding.slot == slot);
            own.map(|binding| binding.term.clone()).collect()
        };
        let terms = match reach {
            Reach::Every(prefix) => {
                let variable = format!("{prefix}{}_", variables.len());
                variables.push(variable.clone());
                vec![variable]
            }
            Reach::Only(chosen) => own(chosen),
            Reach::Likely(chosen) => [own(chosen), self.likely_items(source)?].concat(),
        };
        let round = |term: String| {
            let happens = self.contains(source, &term)?;
            Some(Round { terms: vec![term], happens })
        };
        terms.into_iter().map(round).collect()
    }

    fn likely_items(&mut self, source: &Expr) -> Option<Vec<String>> {
        if !matches!(source.op, Op::Range | Op::Candidates) {
            return Some(vec!["1".into(), "2".into()]);
        }
        let (low, high) = (self.expr(&source.args[0])?, self.expr(&source.args[1])?);
        Some((0..4).map(|step| format!("(+ {low} {step})")).chain([high]).collect())
    }

    /// The endings that are tested before a move from the current position.
    pub fn endings_here(&mut self) -> Option<Endings> {
        self.endings(&self.fields.clone(), |ending| ending.who != Who::Mover)
    }

    /// The `mover` endings, which are tested as a move is made.
    pub fn endings_after(&mut self, transition: &Transition) -> Option<Endings> {
        self.endings(&transition.after, |ending| ending.who == Who::Mover)
    }

    fn endings(&mut self, fields: &[String], is_tested: fn(&Ending) -> bool) -> Option<Endings> {
        let program = self.program;
        let (mut cases, mut earlier) = (Vec::new(), Vec::new());
        for ending in program.endings.iter().filter(|ending| is_tested(ending)) {
            let is_reached = all(earlier.clone());
            let holds =
                self.under(is_reached.clone(), |encoder| encoder.at(fields, &ending.condition))?;
            earlier.push(not(&holds));
            cases.push((all([is_reached, holds]), program.result_of(ending, 0)));
        }
        Some(Endings { cases, none_holds: all(earlier) })
    }
}
