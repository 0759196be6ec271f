//! Sums of multiples of variables.

use super::Var;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    /// By rising variable, with no multiple 0.
    pub terms: Vec<(Var, i128)>,
    pub constant: i128,
}

impl From<Var> for Linear {
    fn from(var: Var) -> Self {
        Self { terms: vec![(var, 1)], constant: 0 }
    }
}

impl From<i128> for Linear {
    fn from(constant: i128) -> Self {
        Self { terms: Vec::new(), constant }
    }
}

impl Linear {
    /// This sum, plus `times` the other. The caller keeps every number far below 2^127.
    pub fn plus(&self, times: i128, other: &Self) -> Self {
        let mut sum = self.offset(times * other.constant);
        for &(var, multiple) in &other.terms {
            match sum.terms.binary_search_by_key(&var, |&(own, _)| own) {
                Ok(place) => sum.terms[place].1 += times * multiple,
                Err(place) => sum.terms.insert(place, (var, times * multiple)),
            }
        }
        sum.terms.retain(|&(_, multiple)| multiple != 0);
        sum
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(-1, other)
    }

    pub(crate) fn times(&self, factor: i128) -> Self {
        Self::default().plus(factor, self)
    }

    pub fn offset(&self, by: i128) -> Self {
        Self { terms: self.terms.clone(), constant: self.constant + by }
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub(super) fn as_var(&self) -> Option<Var> {
        match self.terms[..] {
            [(var, 1)] if self.constant == 0 => Some(var),
            _ => None,
        }
    }

    pub fn vars(&self) -> impl Iterator<Item = Var> {
        self.terms.iter().map(|&(var, _)| var)
    }

    /// The first variable after all of its own.
    pub(super) fn next_var(&self) -> usize {
        self.terms.last().map_or(0, |(var, _)| var.0 + 1)
    }

    /// `values` is indexed by variable, and those beyond it are 0.
    pub fn at(&self, values: &[u128]) -> i128 {
        let value = |var: Var| values.get(var.0).map_or(0, |&value| value as i128);
        let terms = self.terms.iter().map(|&(var, multiple)| multiple * value(var));
        self.constant + terms.sum::<i128>()
    }
}
