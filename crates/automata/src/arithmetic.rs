//! Linear comparisons, and substitution.

use super::numeration::spell;
use super::{Automaton, Built, Linear, Logic, Padded, Var};
use caniwin_core::runtime::Stop;
use caniwin_lang::arithmetic::Compare;

/// A comparison has about as many states as its constant, so a larger one gets a track of its own.
const LARGEST_CONSTANT: i128 = 64;
const LARGEST_MULTIPLE: i128 = 1 << 14;

/// The worth of a linear combination of the digits so far.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Balance {
    Exactly(Padded),
    /// So far from 0 that no later digits can bring it back. This is its sign.
    Decided(i64),
}

impl Logic {
    /// Where `form` has this relation to 0.
    pub fn compare(&mut self, form: &Linear, relation: Compare) -> Built {
        if let Some(constant) = form.as_constant() {
            return Ok(self.truth(relation.apply(constant.signum() as i64, 0)));
        }
        let numbered = form.terms.iter().enumerate().map(|(place, term)| (Var(place), term.1));
        let key = (Linear { terms: numbered.collect(), ..*form }, relation);
        if !self.comparisons.contains_key(&key) {
            let comparison = match form.constant.abs() {
                ..=LARGEST_CONSTANT => self.by_balance(&key.0, relation)?,
                _ => self.with_large_constant(&key.0, relation)?,
            };
            let comparison = self.widened(&comparison, &Vec::from_iter(key.0.vars()))?;
            self.comparison_bytes += comparison.bytes();
            self.lease.cover(self.comparison_bytes, || "a proof by automata".into())?;
            self.comparisons.insert(key.clone(), comparison);
        }
        Ok(self.comparisons[&key].on(form.vars().collect()))
    }

    /// Let a letter add at most `most`. A balance of at least `far`, which is worth `most` more than that
    /// after another 0, stays so. Between those there are finitely many, as the weights grow by a Pisot number.
    fn by_balance(&self, form: &Linear, relation: Compare) -> Built {
        if form.terms.iter().any(|term| term.1.abs() > LARGEST_MULTIPLE) {
            return Err(Stop::Unfit);
        }
        let multiples: Vec<i64> = form.terms.iter().map(|term| term.1 as i64).collect();
        let (numeration, constant) = (self.numeration, form.constant as i64);
        let most =
            (numeration.radix() as i64 - 1) * multiples.iter().map(|it| it.abs()).sum::<i64>();
        let far = (2 * most).max(constant.abs() + 1);
        let step = |&balance: &Balance, _, digits: &[u8]| {
            let Balance::Exactly(worth) = balance else { return Some(balance) };
            let added =
                multiples.iter().zip(digits).map(|(it, &digit)| it * i64::from(digit)).sum();
            let worth = numeration.push(worth, added);
            let sign = worth.now.signum();
            let is_decided = sign * worth.now >= far && sign * worth.next >= far + most;
            Some(if is_decided { Balance::Decided(sign) } else { Balance::Exactly(worth) })
        };
        let accepts = |balance: &Balance| match *balance {
            Balance::Exactly(worth) => relation.apply(worth.now + constant, 0),
            Balance::Decided(sign) => relation.apply(sign, 0),
        };
        self.build(form.vars().collect(), Balance::Exactly(Padded::default()), step, accepts)
    }

    fn with_large_constant(&mut self, form: &Linear, relation: Compare) -> Built {
        let (var, size) = (Var(form.next_var()), form.constant.unsigned_abs());
        let digits = spell(size, &self.numeration.weights(size));
        let step = |&read: &usize, _, digit: &[u8]| match digits.get(read) {
            Some(&wanted) if wanted == digit[0] => Some(read + 1),
            _ => (read == 0 && digit[0] == 0).then_some(0),
        };
        let is_size = self.build(vec![var], 0, step, |&read| read == digits.len())?;
        let general = form.offset(-form.constant).plus(form.constant.signum(), &var.into());
        let general = self.compare(&general, relation)?;
        self.exists(var, &self.and(&general, &is_size)?)
    }

    /// `set`, with `arguments[i]` in place of variable i. It fails where one that it reads is negative.
    pub fn apply(&mut self, set: &Automaton, arguments: &[Linear]) -> Built {
        let first_free = arguments.iter().map(Linear::next_var).max().unwrap_or(0);
        let (mut names, mut defined) = (Vec::new(), Vec::new());
        for argument in set.vars().iter().map(|var| &arguments[var.0]) {
            let plain = argument.as_var().filter(|var| !names.contains(var));
            let name = plain.unwrap_or(Var(first_free + defined.len()));
            defined.extend(plain.is_none().then_some((name, argument)));
            names.push(name);
        }
        // Constants go first, as they bring no track of their own.
        defined.sort_by_key(|(_, argument)| argument.terms.len());
        let mut applied = self.renamed(set, &names)?;
        for (name, argument) in defined {
            let definition = self.compare(&argument.minus(&name.into()), Compare::Eq)?;
            applied = self.exists(name, &self.and(&applied, &definition)?)?;
        }
        Ok(applied)
    }
}
