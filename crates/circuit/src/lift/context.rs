//! Keeps and uses what is known of the position wherever the interpreter would evaluate the present expression.

use super::evaluate::Evaluator;
use super::symbol::{Case, Symbol};
use super::{Lifted, Stop};
use crate::logic::{Bit, Gate, Substitution, Term};

impl Evaluator<'_> {
    /// Runs `job` for the positions where `condition` holds too.
    pub fn assuming<T>(&mut self, condition: Bit, job: impl FnOnce(&mut Self) -> T) -> T {
        let (path, tests) = (self.context.path.len(), self.context.tests.len());
        if condition != Bit::TRUE {
            let parts = self.logic.conjuncts(condition);
            self.context.tests.extend(parts.iter().filter_map(|&part| self.logic.as_test(part)));
            self.context.path.extend(parts);
        }
        let result = job(self);
        self.context.path.truncate(path);
        self.context.tests.truncate(tests);
        result
    }

    /// Runs `job` once for each of the `cases` that may hold.
    pub fn in_each_case(
        &mut self,
        cases: &[Bit],
        job: &mut dyn FnMut(&mut Self) -> Lifted<()>,
    ) -> Lifted<()> {
        for &case in cases {
            if self.narrowed_bit(case) == Bit::FALSE {
                continue;
            }
            let before = self.context.readings.clone();
            let reading =
                self.logic.as_reading(case).map(|(counter, value)| (counter, value.into()));
            self.context.readings.counters.extend(reading);
            let result = self.assuming(case, &mut *job);
            self.context.readings = before;
            result?;
        }
        Ok(())
    }

    /// `bit`, or else a truth value, if the context plainly settles it.
    pub fn narrowed_bit(&self, bit: Bit) -> Bit {
        if let Some((site, values)) = self.logic.as_test(bit) {
            let tests = self.context.tests.iter().filter(|test| test.0 == site);
            let possible = tests.fold(self.logic.all_values(site), |all, test| all & test.1);
            let is_settled = possible & values == 0 || possible & !values == 0;
            return if is_settled { Bit::known(possible & values != 0) } else { bit };
        }
        let path = &self.context.path;
        match self.logic.gate(bit) {
            _ if bit.is_known() => bit,
            _ if path.contains(&bit) => Bit::TRUE,
            _ if path.contains(&!bit) => Bit::FALSE,
            Gate::And(parts) if parts.iter().all(|part| path.contains(part)) => {
                Bit::known(!bit.is_negated())
            }
            _ => bit,
        }
    }

    pub fn narrowed(&mut self, symbol: Symbol) -> Symbol {
        match symbol {
            Symbol::Truth(bit) => Symbol::truth(self.narrowed_bit(bit)),
            Symbol::Cases(cases)
                if cases.iter().any(|it| self.narrowed_bit(it.when) != it.when) =>
            {
                let narrowed = |case: &Case| Case { when: self.narrowed_bit(case.when), ..*case };
                let mut left: Vec<Case> = cases.iter().map(narrowed).collect();
                left.retain(|case| case.when != Bit::FALSE);
                match left.iter().find(|case| case.when == Bit::TRUE || left.len() == 1) {
                    Some(case) => Symbol::int(case.value),
                    None if left.len() == cases.len() || left.is_empty() => Symbol::Cases(cases),
                    None => Symbol::Cases(left.into()),
                }
            }
            Symbol::Sum(sum) if !self.context.readings.counters.is_empty() => {
                Symbol::of_sum(Substitution::new(&self.context.readings).sum(&mut self.logic, &sum))
            }
            other => other,
        }
    }

    /// The value of an integer. If it has several, the move that needs it is split.
    pub fn number(&mut self, symbol: Symbol) -> Lifted<i64> {
        let symbol = self.narrowed(symbol);
        if let Symbol::Known(value) = symbol {
            return Ok(value.int());
        }
        let cases = self.logic.cases(&symbol)?;
        if let Some(case) = cases.iter().find(|case| self.narrowed_bit(case.when) == Bit::TRUE) {
            return Ok(case.value);
        }
        if cases.iter().all(|case| self.narrowed_bit(case.when) == Bit::FALSE) {
            // No position comes here.
            return Ok(cases[0].value);
        }
        self.split_by_counter(&symbol)?;
        let mut whens: Vec<Bit> = cases.iter().map(|case| case.when).collect();
        // The move is also there in positions that never come to this part of the expression.
        if matches!(symbol, Symbol::Cases(_))
            && self.context.path.len() > self.context.path_to_clause
        {
            whens.push(!self.logic.any(whens.clone()));
        }
        Err(self.split(whens))
    }

    /// Whether `bit` holds. If it may or may not, the move that needs it is split.
    pub fn decide(&mut self, bit: Bit) -> Lifted<bool> {
        match self.narrowed_bit(bit) {
            known if known.is_known() => Ok(known == Bit::TRUE),
            open => Err(self.split(vec![open, !open])),
        }
    }

    fn split(&self, cases: Vec<Bit>) -> Stop {
        if self.context.is_in_move { Stop::Split(cases) } else { Stop::OTHER_OPERATION }
    }

    /// Splits the move by the values of a counter, if `number` depends on just that one.
    pub fn split_by_counter(&mut self, number: &Symbol) -> Lifted<()> {
        let (Symbol::Sum(sum), true) = (number, self.context.is_in_move) else { return Ok(()) };
        let mut leaves = self.logic.terms_in(sum);
        leaves.retain(|term| !matches!(term, Term::Arith(..)));
        let [&Term::Counter(counter)] = leaves[..] else { return Ok(()) };
        let counter = Symbol::Sum(self.logic.counter(counter));
        let cases = self.logic.cases(&counter)?;
        Err(Stop::Split(cases.iter().map(|case| case.when).collect()))
    }

    /// Stops unless it is shown that `failure` holds in no position that comes here.
    pub fn rule_out(&mut self, failure: Bit) -> Lifted<()> {
        if failure == Bit::FALSE {
            return Ok(());
        }
        let all = self.logic.all(self.context.path.iter().copied().chain([failure]));
        let given = self.logic.given(all);
        let is_impossible = Substitution::new(&given).bit(&mut self.logic, all) == Bit::FALSE;
        is_impossible.then_some(()).ok_or(Stop::MAY_FAIL)
    }
}
