//! Places a picture's title, cells, axes and legend, in pixels.

use super::palette::{self, DOT, INK};
use super::render::{Anchor, Label, Rectangle, Scene, text_width};
use super::{Axis, Kind, Picture};

const TOP: i32 = 56;
const MARGIN: i32 = 24;
const SMALL: f32 = 13.0;

impl Axis {
    /// Round numbers at least `gap` pixels apart, each with its distance from the axis's start.
    fn ticks(&self, cell_size: i32, gap: i32) -> Vec<(i32, i128)> {
        // In a folded sequence, only the numbers that begin a row are marked.
        let unit = self.stride;
        let least = (i128::from(gap) * self.step / i128::from(cell_size)).max(1);
        let round = (0..20).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i128.pow(power)));
        let step =
            round.map(|it| it.saturating_mul(unit)).find(|&it| it >= least).unwrap_or(i128::MAX);
        let numbers = std::iter::successors(Some(-(-self.first).div_euclid(step) * step), |it| {
            it.checked_add(step)
        });
        let place = |number: i128| {
            ((2 * (number - self.first) + unit) * i128::from(cell_size) / (2 * self.step)) as i32
        };
        let ticks: Vec<_> = numbers
            .take_while(|&it| it < self.number(self.cells))
            .map(|it| (place(it), it))
            .collect();
        if ticks.is_empty() { vec![(place(self.first), self.first)] } else { ticks }
    }
}

fn label(text: impl ToString, (x, y): (i32, i32), anchor: Anchor) -> Label {
    Label { text: text.to_string(), x, y, size: SMALL, anchor }
}

impl Picture {
    /// The width and height of a cell.
    fn cell_size(&self) -> (i32, i32) {
        let fit = |pixels: usize, axis: &Axis| (pixels / axis.cells).clamp(1, 36) as i32;
        let (width, height) = (fit(1000, &self.across), fit(640, &self.up));
        match self.kind {
            Kind::Strip => (width, 80),
            Kind::Scatter => (width, fit(520, &self.up)),
            _ if self.across.cells <= 2 * self.up.cells
                && self.up.cells <= 2 * self.across.cells =>
            {
                let side = width.min(fit(800, &self.up));
                (side, side)
            }
            _ => (width, height.min(16.max(width))),
        }
    }

    pub(super) fn scene(&self) -> Scene {
        let (cell_width, cell_height) = self.cell_size();
        let (width, height) =
            (cell_width * self.across.cells as i32, cell_height * self.up.cells as i32);
        let upright =
            if self.kind == Kind::Strip { Vec::new() } else { self.up.ticks(cell_height, 32) };
        let number_width = |number: i128| text_width(&number.to_string(), SMALL);
        let left = MARGIN + 28 + upright.iter().map(|tick| number_width(tick.1)).max().unwrap_or(0);
        let (bottom, mut scene) =
            (TOP + height, Scene { title: self.title.clone(), ..Scene::default() });
        let from_top = |offset: i32, size: i32| {
            if self.kind == Kind::Folded { TOP + offset } else { bottom - offset - size }
        };

        let (largest, dot) = (
            self.largest(),
            cell_width.min(cell_height).clamp(if self.across.per_cell > 4 { 1 } else { 3 }, 7),
        );
        for (row, cells) in self.rows() {
            let (y, mut x) = (from_top(row as i32 * cell_height, cell_height), left);
            let colours: Vec<_> = cells.iter().map(|cell| self.colour(cell, largest)).collect();
            let dot_height = dot.max(cell_height.min(2));
            for run in
                colours.chunk_by(|a, b| a == b && (self.kind != Kind::Scatter || cell_width <= dot))
            {
                let length = run.len() as i32 * cell_width;
                scene.cells.extend(run[0].map(|colour| match self.kind {
                    Kind::Scatter => Rectangle {
                        at: (x + (cell_width - dot) / 2, y + (cell_height - dot_height) / 2),
                        size: (length - cell_width + dot, dot_height),
                        colour: DOT,
                    },
                    _ => Rectangle { at: (x, y), size: (length, cell_height), colour },
                }));
                x += length;
            }
        }

        let mut line = |at, size| scene.marks.push(Rectangle { at, size, colour: INK });
        line((left - 3, bottom + 2), (width + 3, 1));
        let widest = number_width(self.across.first)
            .max(number_width(self.across.number(self.across.cells)));
        for (offset, number) in self.across.ticks(cell_width, widest + 24) {
            line((left + offset, bottom + 2), (1, 6));
            scene.labels.push(label(number, (left + offset, bottom + 23), Anchor::Middle));
        }
        for &(offset, number) in &upright {
            line((left - 3, TOP), (1, height + 3));
            line((left - 8, from_top(offset, 1)), (6, 1));
            scene.labels.push(label(number, (left - 12, from_top(offset, 1) + 5), Anchor::End));
        }
        scene.labels.push(label(
            &self.across.name,
            (left + width / 2, bottom + 44),
            Anchor::Middle,
        ));
        scene.labels.push(label(&self.up.name, (MARGIN + 4, TOP + height / 2), Anchor::Upright));
        scene.labels.push(Label { size: 18.0, ..label(&self.title, (left, 34), Anchor::Start) });
        let legend_end = self.add_legend(&mut scene, (left, bottom + 76), largest);
        let caption = self.caption();
        scene
            .labels
            .extend(caption.iter().map(|text| label(text, (left, bottom + 100), Anchor::Start)));
        let texts = [
            text_width(&self.title, 18.0).min(3000),
            text_width(caption.as_deref().unwrap_or(""), SMALL),
        ];
        let right = texts.into_iter().fold(width + widest / 2, i32::max) + left;
        scene.size =
            (right.max(legend_end) + MARGIN, bottom + if caption.is_some() { 120 } else { 96 });
        scene
    }

    /// Gives the right edge of the legend.
    fn add_legend(&self, scene: &mut Scene, (mut x, y): (i32, i32), largest: i64) -> i32 {
        let mut entry = |colours: &[palette::Colour], width: i32, text: &str| {
            for &colour in colours {
                scene.marks.push(Rectangle { at: (x, y - 12), size: (width, 14), colour });
                x += width;
            }
            scene.labels.push(label(text, (x + 6, y), Anchor::Start));
            x += text_width(text, SMALL) + if colours.is_empty() { 12 } else { 28 };
        };
        match (self.kind, self.shows_grundy) {
            (Kind::Scatter, _) => {
                entry(&[DOT], 14, "Grundy value; 0 is a win for the second player")
            }
            (_, true) if largest < 10 => {
                entry(&[], 0, "Grundy value:");
                (0..=largest).for_each(|it| {
                    entry(&[palette::ramp(it as f64 / largest.max(1) as f64)], 14, &it.to_string())
                });
            }
            (_, true) => {
                entry(&[], 0, "Grundy value: 0");
                entry(
                    &(0..64).map(|it| palette::ramp(f64::from(it) / 63.0)).collect::<Vec<_>>(),
                    3,
                    &largest.to_string(),
                );
            }
            _ => self.legend().for_each(|(name, colour, _)| entry(&[colour], 14, name)),
        }
        x
    }
}
