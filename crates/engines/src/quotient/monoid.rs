//! A finite commutative monoid, some of whose elements are losses.

use super::least::{LeastSums, Part};

/// Numbered in the order of their least sums, so the identity is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Element(pub(super) u16);

impl Element {
    pub const IDENTITY: Self = Self(0);

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone)]
pub struct Monoid {
    /// Row by row.
    pub(super) products: Vec<Element>,
    pub(super) losses: Vec<bool>,
}

impl Monoid {
    /// That of the position with no move, which is a win.
    pub(super) fn trivial() -> Self {
        Self { products: vec![Element::IDENTITY], losses: vec![false] }
    }

    pub fn order(&self) -> usize {
        self.losses.len()
    }

    pub fn elements(&self) -> impl Iterator<Item = Element> + use<> {
        (0..self.order()).map(|index| Element(index as u16))
    }

    /// The product of `factor` with each element.
    #[inline]
    pub(super) fn multiples(&self, factor: Element) -> &[Element] {
        &self.products[factor.index() * self.order()..][..self.order()]
    }

    #[inline]
    pub fn times(&self, first: Element, second: Element) -> Element {
        self.products[first.index() * self.order() + second.index()]
    }

    pub fn product(&self, factors: impl IntoIterator<Item = Element>) -> Element {
        factors.into_iter().fold(Element::IDENTITY, |product, factor| self.times(product, factor))
    }

    /// Of each product of parts with these `images`.
    pub(super) fn least_sums(&self, images: &[Element]) -> LeastSums<Element> {
        let with = |element, part: Part| self.times(images[part], element);
        LeastSums::of_all(Element::IDENTITY, images.len(), self.order(), Element::index, with)
    }

    #[inline]
    pub fn is_loss(&self, element: Element) -> bool {
        self.losses[element.index()]
    }
}
