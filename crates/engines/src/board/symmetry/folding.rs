//! The least image of a position under the symmetries of the rules.

use super::Symmetry;
use super::lattice::{Isometry, Lattice};
use crate::board::bits::{Planes, Sites};

/// Images are made four at a time, which suits vector instructions.
const LANES: usize = 4;

/// Four maps of sites, as the images of each value of each byte.
struct Images<S>(Vec<[Lanes<S>; 256]>);

/// Aligned so that one load fetches all four from one line of the cache.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Lanes<S>([S; LANES]);

impl<S: Sites> Images<S> {
    fn new(sites: usize, image: impl Fn(usize, usize) -> usize) -> Self {
        let mut table = vec![[Lanes([S::NONE; LANES]); 256]; sites.div_ceil(8)];
        for site in 0..sites {
            let (images, bit) = (&mut table[site / 8], 1 << (site % 8));
            let own: [S; LANES] = std::array::from_fn(|lane| S::site(image(lane, site) as u32));
            for lower in 0..bit {
                images[bit + lower] =
                    Lanes(std::array::from_fn(|lane| images[lower].0[lane] | own[lane]));
            }
        }
        Self(table)
    }

    #[inline(always)]
    fn of<const P: usize>(&self, position: Planes<S, P>) -> [Planes<S, P>; LANES] {
        let mut images = [[S::NONE; LANES]; P];
        for (byte, table) in self.0.iter().enumerate() {
            for (images, plane) in images.iter_mut().zip(position.0) {
                let own =
                    &table[usize::from((plane.word(byte / 8 % S::WORDS) >> (byte % 8 * 8)) as u8)];
                *images = std::array::from_fn(|lane| images[lane] | own.0[lane]);
            }
        }
        std::array::from_fn(|lane| Planes(std::array::from_fn(|plane| images[plane][lane])))
    }
}

/// Isometries of a rectangle onto itself.
struct Turnings<S> {
    images: Images<S>,
    isometries: [Isometry; LANES],
    rows: u32,
    columns: u32,
}

/// Gives positions that are the same game the same key, which is itself such a position.
pub struct Folding<S>(Fold<S>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Folded<S, const P: usize> {
    pub key: Planes<S, P>,
    /// A hint that some symmetry leaves the position as it is.
    pub is_symmetric: bool,
}

enum Fold<S> {
    Lattice {
        frame: Frame<S>,
        straight: Turnings<S>,
        /// For what fits the square at the top.
        transposing: Option<Turnings<S>>,
    },
    Permutations(Vec<Images<S>>),
}

/// The rows and columns of a lattice.
struct Frame<S> {
    columns: u32,
    /// The row of each site.
    row_of: Vec<u16>,
    first_row: S,
}

#[derive(Clone, Copy)]
struct Size {
    height: u32,
    width: u32,
}

/// A symmetry, as it maps the facts of one position.
pub type Map<'a, S, const P: usize> = &'a dyn Fn(Planes<S, P>) -> Planes<S, P>;

impl<S: Sites> Frame<S> {
    /// A position that is not empty, shifted into the top left corner.
    #[inline(always)]
    fn to_corner<const P: usize>(&self, position: Planes<S, P>) -> (Planes<S, P>, Size) {
        let (sites, columns) = (position.sites(), self.columns);
        let top = u32::from(self.row_of[sites.lowest() as usize]);
        let bottom = u32::from(self.row_of[sites.highest() as usize]);
        let (mut overlaid, mut shift) = (sites, columns);
        while columns > 1 && shift < self.row_of.len() as u32 {
            overlaid |= overlaid >> shift;
            shift *= 2;
        }
        let used = if columns > 1 { overlaid & self.first_row } else { self.first_row };
        let size = Size { height: bottom - top + 1, width: used.highest() - used.lowest() + 1 };
        (position.map(|plane| plane >> (top * columns + used.lowest())), size)
    }
}

impl<S: Sites> Turnings<S> {
    fn new(lattice: &Lattice, transposes: bool) -> Option<Self> {
        let own: Vec<_> = lattice
            .isometries
            .iter()
            .filter(|isometry| isometry.transposes == transposes)
            .collect();
        own.first()?;
        let isometries = std::array::from_fn(|lane| *own[lane % own.len()]);
        let columns = lattice.columns;
        let rows = if transposes { columns } else { lattice.rows };
        let image = |lane: usize, site: usize| {
            let Isometry { flips_rows, flips_columns, .. } = isometries[lane];
            let (row, column) = if transposes {
                (site % columns, site / columns)
            } else {
                (site / columns, site % columns)
            };
            (if flips_rows { rows - 1 - row } else { row }) * columns
                + if flips_columns { columns - 1 - column } else { column }
        };
        Some(Self {
            images: Images::new(rows * columns, image),
            isometries,
            rows: rows as u32,
            columns: columns as u32,
        })
    }

    /// The images of facts within the corner, in a corner of `size`.
    #[inline(always)]
    fn in_corner<const P: usize>(&self, facts: Planes<S, P>, size: Size) -> [Planes<S, P>; LANES] {
        let mut images = self.images.of(facts);
        for (image, isometry) in images.iter_mut().zip(self.isometries) {
            let shift = u32::from(isometry.flips_rows) * (self.rows - size.height) * self.columns
                + u32::from(isometry.flips_columns) * (self.columns - size.width);
            *image = image.map(|plane| plane >> shift);
        }
        images
    }

    #[inline(always)]
    fn least<const P: usize>(&self, position: Planes<S, P>, size: Size) -> Folded<S, P> {
        let [a, b, c, d] = self.in_corner(position, size);
        Folded { key: a.min(b).min(c.min(d)), is_symmetric: (a == b) | (a == c) | (a == d) }
    }
}

impl<S: Sites> Folding<S> {
    pub fn new(symmetry: &Symmetry) -> Self {
        Self(match symmetry {
            Symmetry::Lattice(lattice) => Fold::Lattice {
                frame: Frame {
                    columns: lattice.columns as u32,
                    row_of: (0..symmetry.sites())
                        .map(|site| (site / lattice.columns) as u16)
                        .collect(),
                    first_row: (0..lattice.columns as u32)
                        .fold(S::NONE, |row, site| row | S::site(site)),
                },
                straight: Turnings::new(lattice, false).expect("the identity is a symmetry"),
                transposing: Turnings::new(lattice, true),
            },
            Symmetry::Permutations(permutations) => {
                let images = |some: &[Vec<usize>]| {
                    Images::new(symmetry.sites(), |lane, site| some[lane % some.len()][site])
                };
                Fold::Permutations(permutations[1..].chunks(LANES).map(images).collect())
            }
        })
    }

    #[inline(always)]
    pub fn fold<const P: usize>(&self, position: Planes<S, P>) -> Folded<S, P> {
        match &self.0 {
            _ if position.is_empty() => Folded { key: position, is_symmetric: false },
            Fold::Permutations(all) => {
                let (mut key, mut is_symmetric) = (position, false);
                for images in all {
                    for image in images.of(position) {
                        key = key.min(image);
                        is_symmetric |= image == position;
                    }
                }
                Folded { key, is_symmetric }
            }
            Fold::Lattice { frame, straight, transposing } => {
                let (position, size @ Size { height, width }) = frame.to_corner(position);
                match transposing {
                    Some(turned) if width >= height => {
                        let folded = turned.least(position, Size { height: width, width: height });
                        if width > height {
                            folded
                        } else {
                            folded.min(straight.least(position, size))
                        }
                    }
                    _ => straight.least(position, size),
                }
            }
        }
    }

    /// Whether `test` passes for some symmetry that leaves `key` as it is. Transposing is not tried.
    pub fn any_keeping<const P: usize>(
        &self,
        key: Planes<S, P>,
        test: &dyn Fn(Map<S, P>) -> bool,
    ) -> bool {
        let passes = |images: &dyn Fn(Planes<S, P>) -> [Planes<S, P>; LANES], first_lane: usize| {
            let own = images(key);
            (first_lane..LANES).any(|lane| own[lane] == key && test(&|facts| images(facts)[lane]))
        };
        match &self.0 {
            _ if key.is_empty() => false,
            Fold::Permutations(all) => {
                all.iter().any(|images| passes(&|facts| images.of(facts), 0))
            }
            Fold::Lattice { frame, straight, .. } => {
                // The first lane is the identity.
                let (cornered, size) = frame.to_corner(key);
                cornered == key && passes(&|facts| straight.in_corner(facts, size), 1)
            }
        }
    }
}
