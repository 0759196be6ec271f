//! Sums and negatives.

use super::{Form, Forms, Options, Player};
use crate::runtime::{Result, Work};

const WORK_PER_OPTION: Work = 30;
/// What it takes to store a sum or an atom.
const BYTES_PER_OPTION: u64 = 200;

fn unordered(first: Form, second: Form) -> [Form; 2] {
    [first.min(second), first.max(second)]
}

impl Forms {
    #[inline]
    pub fn add(&mut self, first: Form, second: Form) -> Result<Form> {
        match self.known_sum(first, second)? {
            Some(sum) => Ok(sum),
            None => self.add_by_moves(first, second),
        }
    }

    #[inline]
    fn known_sum(&mut self, first: Form, second: Form) -> Result<Option<Form>> {
        let terms @ [lower, higher] = unordered(first, second);
        if lower == Form::ZERO {
            return Ok(Some(higher));
        } else if let Some(&sum) = self.sums.get(&terms) {
            return Ok(Some(sum));
        }
        let (Some(first), Some(second)) = (self.as_atom(first), self.as_atom(second)) else {
            return Ok(None);
        };
        let sum = self.atom(first.plus(second)?)?;
        self.sums.insert(terms, sum);
        Ok(Some(sum))
    }

    fn add_by_moves(&mut self, first: Form, second: Form) -> Result<Form> {
        let (mut waiting, mut options) = (vec![[first, second]], Options::default());
        let mut lease = self.budget.lease();
        while let Some(&[first, second]) = waiting.last() {
            if self.known_sum(first, second)?.is_some() {
                waiting.pop();
                continue;
            }
            let moves = self.moves_in(first).saturating_add(self.moves_in(second));
            let bytes = moves.saturating_add(waiting.len() as u64).saturating_mul(BYTES_PER_OPTION);
            lease.cover(bytes, || format!("a sum with {moves} options"))?;

            let depth = waiting.len();
            for player in Player::BOTH {
                options[player].clear();
                for [moved, other] in [[first, second], [second, first]] {
                    // One term is no number, so nobody gains by moving in a number.
                    let count =
                        if self.is_number(moved) { 0 } else { self.option_count(moved, player) };
                    for index in 0..count {
                        self.spend(WORK_PER_OPTION)?;
                        let option = self.option(moved, player, index)?;
                        match self.known_sum(option, other)? {
                            Some(sum) => options[player].push(sum),
                            None => waiting.push([option, other]),
                        }
                    }
                }
            }
            if waiting.len() == depth {
                // Adding a number to every option of a canonical form leaves it canonical.
                let sum = match self.is_number(first) || self.is_number(second) {
                    true => self.of_canonical(&mut options)?,
                    false => self.game(&mut options)?,
                };
                self.sums.insert(unordered(first, second), sum);
            }
        }
        Ok(self.sums[&unordered(first, second)])
    }

    fn moves_in(&self, form: Form) -> u64 {
        self.option_count(form, Player::Left).saturating_add(self.option_count(form, Player::Right))
    }

    pub fn negate(&mut self, root: Form) -> Result<Form> {
        for form in self.inside(root, |forms, form| !forms.negatives.contains_key(&form))? {
            let negative = match self.as_atom(form) {
                Some(atom) => self.atom(atom.negated())?,
                None => {
                    let mut options = Options::from_fn(|player| {
                        let others = self.listed_options(form, player.other());
                        others.iter().map(|option| self.negatives[option]).collect()
                    });
                    self.of_canonical(&mut options)?
                }
            };
            self.negatives.extend([(form, negative), (negative, form)]);
        }
        Ok(self.negatives[&root])
    }
}
