//! A stream of random cases with their answers, which keeps to what can be solved.

use fastrand::Rng;
use indexmap::IndexSet;

use super::draw::Scale;
use super::{Characters, Header, Known, Reached, fingerprint};
use crate::space::{Case, Signs, Space};
use caniwin_core::runtime::{Budget, Result};
use caniwin_lang::Expr;

/// After so many draws in a row that give no new case, there are taken to be no more.
const MOST_MISSES: usize = 4000;
/// A scale is given up after this many cases at or below it were out of reach.
const FAILURES_TO_GIVE_UP: usize = 3;
const SHORT: i64 = 10;
const FEW_BITS: u32 = 4;

pub struct Sampler<'a> {
    space: &'a Space,
    rng: Rng,
    signs: Signs,
    characters: Characters,
    largest: Scale,
    landmarks: Vec<i64>,
    seen: foldhash::HashSet<u64>,
    failed: Vec<Scale>,
    /// What every case must have.
    header: Option<Header>,
    budget: Budget,
}

impl Scale {
    fn covers(self, other: Self) -> bool {
        self.length >= other.length && self.bits >= other.bits
    }
}

impl<'a> Sampler<'a> {
    pub fn new(space: &'a Space, signs: Signs, seed: u64, budget: &Budget) -> Self {
        let landmarks: IndexSet<i64> = space.program.exprs().flat_map(Expr::numbers).collect();
        Self {
            space,
            rng: Rng::with_seed(seed),
            signs,
            characters: Characters::Named,
            largest: space.largest_scale(signs),
            landmarks: landmarks.into_iter().collect(),
            seen: Default::default(),
            failed: Vec::new(),
            header: None,
            budget: budget.clone(),
        }
    }

    pub fn with_characters(self, characters: Characters) -> Self {
        Self { characters, ..self }
    }

    /// Keeps numbers within about this many binary digits from now on.
    pub fn set_most_bits(&mut self, bits: u32) {
        self.largest.bits = self.space.largest_scale(self.signs).bits.min(bits);
    }

    /// Draws no more of `case`. False if it had been drawn or excluded already.
    pub fn exclude(&mut self, case: &Case) -> bool {
        self.seen.insert(fingerprint(case))
    }

    /// From now on, cases have the header of `case`.
    pub fn keep_header_of(&mut self, case: &Case) {
        self.header = Some(self.space.header(case));
    }

    /// Small, large or anywhere between, each about as often.
    fn scale(&mut self) -> Scale {
        let Scale { length, bits } = self.largest;
        let some_length = self.rng.i64(0..=length) >> self.rng.u32(0..=length.max(1).ilog2());
        Scale {
            length: match self.rng.u8(..8) {
                0 => length,
                1 | 2 => some_length,
                _ => self.rng.i64(0..=length.min(SHORT)),
            },
            bits: match self.rng.u8(..4) {
                0 => bits,
                1 => self.rng.u32(0..=bits),
                _ => self.rng.u32(0..=FEW_BITS).min(bits),
            },
        }
    }

    /// `None` once there seem to be no more.
    pub fn next(
        &mut self,
        solve: &mut dyn FnMut(&Case) -> Result<Reached>,
    ) -> Result<Option<Known>> {
        for _ in 0..MOST_MISSES {
            let scale = self.scale();
            if self.failed.iter().filter(|&&failed| scale.covers(failed)).count()
                >= FAILURES_TO_GIVE_UP
            {
                continue;
            }
            let mut lease = self.budget.lease();
            lease
                .cover(self.space.bytes_to_draw(scale), || "a random case of this length".into())?;
            let drawn = self.space.draw(
                &mut self.rng,
                self.signs,
                self.characters,
                scale,
                &self.landmarks,
                self.header.as_ref(),
            );
            let Some(case) = drawn.filter(|case| self.exclude(case)) else { continue };
            match solve(&case)? {
                Reached::Known(truth) => return Ok(Some(Known { case, truth })),
                Reached::OutOfReach => self.failed.push(scale),
                Reached::Refused | Reached::Failed(_) => {}
                Reached::OutOfWork => break,
            }
        }
        Ok(None)
    }
}
