//! The least image of a position under the symmetries of the rules.

use super::Symmetry;
use super::lattice::{Isometry, Lattice};
use crate::engines::board::bits::{Planes, Sites};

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
}

/// Gives positions that are the same game the same key, which is itself such a position.
pub struct Folding<S>(Fold<S>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Folded<S, const P: usize> {
    pub key: Planes<S, P>,
    /// A hint that a reflection or half turn leaves the position as it is.
    pub is_symmetric: bool,
}

enum Fold<S> {
    Lattice {
        columns: u32,
        /// The row of each site.
        row_of: Vec<u16>,
        first_row: S,
        straight: Turnings<S>,
        /// For what fits the square at the top.
        transposing: Option<Turnings<S>>,
    },
    Permutations(Vec<Images<S>>),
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
        Some(Self { images: Images::new(rows * columns, image), isometries, rows: rows as u32 })
    }

    /// Of a position in the corner, whose images are `height` by `width`.
    #[inline(always)]
    fn least<const P: usize>(
        &self,
        position: Planes<S, P>,
        height: u32,
        width: u32,
        columns: u32,
    ) -> Folded<S, P> {
        let images = self.images.of(position);
        let in_corner = |lane: usize| {
            let Isometry { flips_rows, flips_columns, .. } = self.isometries[lane];
            let shift = u32::from(flips_rows) * (self.rows - height) * columns
                + u32::from(flips_columns) * (columns - width);
            images[lane].map(|plane| plane >> shift)
        };
        let [a, b, c, d] = [in_corner(0), in_corner(1), in_corner(2), in_corner(3)];
        Folded { key: a.min(b).min(c.min(d)), is_symmetric: (a == b) | (a == c) | (a == d) }
    }
}

impl<S: Sites> Folding<S> {
    pub fn new(symmetry: &Symmetry) -> Self {
        Self(match symmetry {
            Symmetry::Lattice(lattice) => Fold::Lattice {
                columns: lattice.columns as u32,
                row_of: (0..symmetry.sites()).map(|site| (site / lattice.columns) as u16).collect(),
                first_row: (0..lattice.columns as u32)
                    .fold(S::NONE, |row, site| row | S::site(site)),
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
                let mut key = position;
                for images in all {
                    key = images.of(position).into_iter().fold(key, Ord::min);
                }
                Folded { key, is_symmetric: false }
            }
            &Fold::Lattice { columns, ref row_of, first_row, ref straight, ref transposing } => {
                let sites = position.sites();
                let [top, bottom] =
                    [sites.lowest(), sites.highest()].map(|site| u32::from(row_of[site as usize]));
                let (mut overlaid, mut shift) = (sites, columns);
                while columns > 1 && shift < row_of.len() as u32 {
                    overlaid |= overlaid >> shift;
                    shift *= 2;
                }
                let used = if columns > 1 { overlaid & first_row } else { first_row };
                let (height, width) = (bottom - top + 1, used.highest() - used.lowest() + 1);
                let position = position.map(|plane| plane >> (top * columns + used.lowest()));
                match transposing {
                    Some(turned) if width >= height => {
                        let folded = turned.least(position, width, height, columns);
                        if width > height {
                            folded
                        } else {
                            folded.min(straight.least(position, height, width, columns))
                        }
                    }
                    _ => straight.least(position, height, width, columns),
                }
            }
        }
    }
}
