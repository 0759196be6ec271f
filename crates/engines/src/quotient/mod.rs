//! Misère quotients, after Plambeck and Siegel. `docs/misere.md` has the method and its proof.

mod least;
mod monoid;
mod presentation;
mod refine;
#[cfg(test)]
mod tests;
mod verify;

use std::ops::ControlFlow;

use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, Result, Work};
pub use least::{Part, Sum};
pub use monoid::{Element, Monoid};
pub use presentation::Presentation;
use verify::{StuckSums, first_false_loss, winning_contexts};

/// A monoid in which some context tells any two elements apart, and the element of each part.
#[derive(Clone)]
struct Candidate {
    monoid: Monoid,
    images: Vec<Element>,
}

impl Candidate {
    /// The distinct elements of `sums`.
    fn images_of(&self, sums: &[Sum]) -> Vec<Element> {
        let image = |sum: &Sum| self.monoid.product(sum.iter().map(|&part| self.images[part]));
        let mut images: Vec<Element> = sums.iter().map(image).collect();
        images.sort_unstable();
        images.dedup();
        images
    }
}

/// The quotient of all sums of the parts so far. It is exact between any two calls, also after an error.
pub struct Quotient {
    exact: Candidate,
    /// What the moves of each part leave.
    options: Vec<Vec<Sum>>,
    stuck: StuckSums,
    /// How far a part that was cut short had got.
    unfinished: Option<(Vec<Sum>, Candidate)>,
    lease: Lease,
    budget: Budget,
}

impl Quotient {
    pub fn new(budget: &Budget) -> Self {
        let monoid = Monoid::trivial();
        Self {
            stuck: StuckSums::of_nothing(&monoid),
            exact: Candidate { monoid, images: Vec::new() },
            options: Vec::new(),
            unfinished: None,
            lease: budget.lease(),
            budget: budget.clone(),
        }
    }

    pub fn monoid(&self) -> &Monoid {
        &self.exact.monoid
    }

    /// The element of each part. Elements are numbered anew when the monoid grows.
    pub fn images(&self) -> &[Element] {
        &self.exact.images
    }

    /// `options` are sums of earlier parts, and there is at least one.
    pub fn add(&mut self, options: Vec<Sum>) -> Result<Part> {
        let bytes = size_of_val(&self.monoid().products[..]) as u64 + self.stuck.bytes();
        self.lease.cover(2 * bytes, || "a misère quotient".into())?;
        let resumed = self.unfinished.take().filter(|(own, _)| *own == options);
        let part = self.options.len();
        if resumed.is_none()
            && let Some(image) = self.known_image(&options)?
        {
            self.exact.images.push(image);
            self.options.push(options);
            return Ok(part);
        }
        let mut candidate = resumed.map_or_else(|| self.exact.clone(), |(_, candidate)| candidate);
        candidate.images.resize(part + 1, Element::IDENTITY);
        self.options.push(options);
        match self.settle(&mut candidate) {
            Ok(stuck) => (self.exact, self.stuck) = (candidate, stuck),
            Err(error) => {
                self.unfinished = self.options.pop().map(|options| (options, candidate));
                return Err(error);
            }
        }
        Ok(part)
    }

    /// The element that a new part has in the monoid as it is, if there is one.
    fn known_image(&mut self, options: &[Sum]) -> Result<Option<Element>> {
        let (monoid, left) = (&self.exact.monoid, self.exact.images_of(options));
        self.budget.spend((10 * options.len() + monoid.order() * (left.len() + 10)) as Work)?;
        let (part, winning) = (self.options.len(), winning_contexts(monoid, &left));
        for image in
            monoid.elements().filter(|&it| first_false_loss(monoid, it, &winning).is_none())
        {
            if self.stuck.extend(monoid, part, image, &winning, &self.budget)?.is_none() {
                return Ok(Some(image));
            }
        }
        Ok(None)
    }

    /// Each round moves the least failure up. If the quotient is infinite, only the budget ends that.
    fn settle(&self, candidate: &mut Candidate) -> Result<StuckSums> {
        loop {
            match candidate.verify(&self.options, &self.budget)? {
                ControlFlow::Continue(stuck) => return Ok(stuck),
                ControlFlow::Break(failure) => {
                    *candidate = candidate.mended_at(&failure, &self.options, &self.budget)?;
                }
            }
        }
    }
}
