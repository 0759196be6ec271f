//! Recognises games of one number in which each rule's moves reach a whole interval.

use std::ops::Range;

use crate::analysis::linear::Constants;
use crate::analysis::{Facts, Lattice};
use crate::language::{Clause, Interval, Machine, MoveRule, Op};
use crate::runtime::{Budget, Result};

/// Below this many moves, trying each is quicker than keeping running sets.
const FEWEST_MOVES: u128 = 200;

pub(crate) struct Segments {
    machine: Machine,
    lattice: Lattice,
}

impl Segments {
    pub fn find(facts: &Facts, lattice: &Lattice, budget: &Budget) -> Option<Self> {
        let constants = Constants::new(&facts.instance, budget);
        let reaches_interval = |rule: &MoveRule| match rule.loops().collect::<Vec<_>>()[..] {
            _ if rule.has_lets() => false,
            [] => true,
            [(&[slot], source)] if source.op == Op::Range => {
                let x = Op::Local(slot);
                let slope = rule.value_of(0).and_then(|value| constants.linear(value).split(&x));
                slope.is_some_and(|it| it.0.abs() == 1) && !rule.conditions().any(|it| it.uses(&x))
            }
            _ => false,
        };
        let fits = facts.is_plain() && facts.fields.len() == 1 && facts.most_moves >= FEWEST_MOVES;
        (fits && facts.instance.program.moves.iter().all(reaches_interval)).then(|| Self {
            machine: Machine::new(&facts.instance, budget),
            lattice: lattice.clone(),
        })
    }

    /// Fills in, for each rule, the coordinates that it reaches from `at`.
    pub fn from(&mut self, at: u64, reached: &mut Vec<Range<u64>>) -> Result<()> {
        let (state, instance) = (self.lattice.state(&[at]), self.machine.instance.clone());
        let line = self.lattice.dimensions[0];
        reached.clear();
        'rules: for rule in &instance.program.moves {
            reached.push(0..0);
            let mut ends = None;
            for clause in &rule.clauses {
                let mut int = |expr| self.machine.evaluate(&state, expr).map(|value| value.int());
                match clause {
                    Clause::If(condition) if int(condition)? == 0 => continue 'rules,
                    Clause::If(_) => {}
                    Clause::Let(..) => unreachable!("`find` declines these"),
                    Clause::For(slots, source) => {
                        match [int(&source.args[0])?, int(&source.args[1])?] {
                            [low, high] if high < low => continue 'rules,
                            both => ends = Some((slots[0], both)),
                        }
                    }
                }
            }
            let mut values = Interval::EMPTY;
            for end in 0..2 {
                ends.iter().for_each(|(slot, both)| self.machine.bind(*slot, both[end].into()));
                values = values.join(Interval::point(
                    self.machine.evaluate(&state, &rule.assignments()[0].value)?.int(),
                ));
            }
            if let (legal, Some(last)) = (values.meet(instance.ranges[0]), reached.last_mut())
                && !legal.is_empty()
            {
                let [a, b] = [legal.low, legal.high].map(|value| value.abs_diff(line.origin));
                *last = a.min(b)..a.max(b) + 1;
            }
        }
        Ok(())
    }
}
