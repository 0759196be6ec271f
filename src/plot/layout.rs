//! Places a picture's title, cells, axes and legend, in pixels.

use super::axis::Tick;
use super::palette::{self, Colour, DOT, INK};
use super::render::{Anchor, Label, Rectangle, Scene, text_width};
use super::{Axis, Kind, Picture};

const TOP: i32 = 56;
const MARGIN: i32 = 24;
pub(super) const SMALL: f32 = 13.0;
pub(super) const LARGE: f32 = 18.0;

/// Where the cells are.
struct Frame {
    left: i32,
    width: i32,
    height: i32,
    cell_width: i32,
    cell_height: i32,
    /// Whether rows count from the top.
    runs_down: bool,
}

impl Frame {
    fn bottom(&self) -> i32 {
        TOP + self.height
    }

    /// The top of something `size` high, at `offset` along the upright axis.
    fn y(&self, offset: i32, size: i32) -> i32 {
        if self.runs_down { TOP + offset } else { self.bottom() - offset - size }
    }
}

fn number_width(number: i128) -> i32 {
    text_width(&number.to_string(), SMALL)
}

pub(super) fn label(text: impl ToString, (x, y): (i32, i32), anchor: Anchor) -> Label {
    Label { text: text.to_string(), x, y, size: SMALL, anchor }
}

impl Picture {
    /// The width and height of a cell.
    fn cell_size(&self) -> (i32, i32) {
        let fit = |pixels: usize, axis: &Axis| (pixels / axis.cells).clamp(1, 36) as i32;
        let (width, height) = (fit(1000, &self.across), fit(640, &self.up));
        let (across, up) = (self.across.cells, self.up.cells);
        let is_squarish = across <= 2 * up && up <= 2 * across;
        match self.kind {
            Kind::Strip => (width, 80),
            Kind::Scatter => (width, fit(520, &self.up)),
            Kind::Map | Kind::Folded { .. } if is_squarish => {
                let side = width.min(fit(800, &self.up));
                (side, side)
            }
            Kind::Map | Kind::Folded { .. } => (width, height.min(16.max(width))),
        }
    }

    pub(super) fn scene(&self) -> Scene {
        let (cell_width, cell_height) = self.cell_size();
        let upright = match self.kind {
            Kind::Strip => Vec::new(),
            _ => self.up.ticks(cell_height, 32),
        };
        let numbers = upright.iter().map(|tick| number_width(tick.number)).max().unwrap_or(0);
        let frame = Frame {
            left: MARGIN + 28 + numbers,
            width: cell_width * self.across.cells as i32,
            height: cell_height * self.up.cells as i32,
            cell_width,
            cell_height,
            runs_down: self.is_folded(),
        };
        let (left, bottom) = (frame.left, frame.bottom());
        let mut scene = Scene { title: self.title.clone(), ..Scene::default() };
        self.add_cells(&mut scene, &frame);
        let axes_end = self.add_axes(&mut scene, &frame, &upright);
        scene.labels.push(Label { size: LARGE, ..label(&self.title, (left, 34), Anchor::Start) });
        let title_end = left + text_width(&self.title, LARGE).min(3000);
        let legend_end = self.add_legend(&mut scene, (left, bottom + 76));
        let mut right = axes_end.max(title_end).max(legend_end);
        let mut height = bottom + 96;
        if let Some(caption) = self.caption() {
            right = right.max(left + text_width(&caption, SMALL));
            height += 24;
            scene.labels.push(label(caption, (left, bottom + 100), Anchor::Start));
        }
        scene.size = (right + MARGIN, height);
        scene
    }

    /// Neighbours of one colour become one rectangle.
    fn add_cells(&self, scene: &mut Scene, frame: &Frame) {
        let &Frame { cell_width, cell_height, .. } = frame;
        let largest = self.largest();
        let smallest_dot = if self.across.per_cell > 4 { 1 } else { 3 };
        let dot_width = cell_width.min(cell_height).clamp(smallest_dot, 7);
        let dot_height = dot_width.max(cell_height.min(2));
        let neighbours_touch = self.kind != Kind::Scatter || cell_width <= dot_width;
        for (row, cells) in self.rows() {
            let (mut x, y) = (frame.left, frame.y(row as i32 * cell_height, cell_height));
            let colours: Vec<_> = cells.iter().map(|cell| self.colour(cell, largest)).collect();
            for run in colours.chunk_by(|a, b| a == b && neighbours_touch) {
                let length = run.len() as i32 * cell_width;
                scene.cells.extend(run[0].map(|colour| match self.kind {
                    Kind::Scatter => Rectangle {
                        at: (x + (cell_width - dot_width) / 2, y + (cell_height - dot_height) / 2),
                        size: (length - cell_width + dot_width, dot_height),
                        colour: DOT,
                    },
                    _ => Rectangle { at: (x, y), size: (length, cell_height), colour },
                }));
                x += length;
            }
        }
    }

    /// Gives the right edge of the last number.
    fn add_axes(&self, scene: &mut Scene, frame: &Frame, upright: &[Tick]) -> i32 {
        let &Frame { left, width, height, .. } = frame;
        let (bottom, across) = (frame.bottom(), &self.across);
        let Scene { marks, labels, .. } = scene;
        let mut line = |at, size| marks.push(Rectangle { at, size, colour: INK });
        line((left - 3, bottom + 2), (width + 3, 1));
        let widest = number_width(across.first).max(number_width(across.number(across.cells)));
        for Tick { number, offset } in across.ticks(frame.cell_width, widest + 24) {
            line((left + offset, bottom + 2), (1, 6));
            labels.push(label(number, (left + offset, bottom + 23), Anchor::Middle));
        }
        if !upright.is_empty() {
            line((left - 3, TOP), (1, height + 3));
        }
        for &Tick { number, offset } in upright {
            let y = frame.y(offset, 1);
            line((left - 8, y), (6, 1));
            labels.push(label(number, (left - 12, y + 5), Anchor::End));
        }
        labels.push(label(&across.name, (left + width / 2, bottom + 44), Anchor::Middle));
        labels.push(label(&self.up.name, (MARGIN + 4, TOP + height / 2), Anchor::Upright));
        left + width + widest / 2
    }

    /// Gives the right edge of the legend.
    fn add_legend(&self, scene: &mut Scene, (mut x, y): (i32, i32)) -> i32 {
        let mut entry = |colours: &[Colour], width: i32, text: &str| {
            for &colour in colours {
                scene.marks.push(Rectangle { at: (x, y - 12), size: (width, 14), colour });
                x += width;
            }
            scene.labels.push(label(text, (x + 6, y), Anchor::Start));
            x += text_width(text, SMALL) + if colours.is_empty() { 12 } else { 28 };
        };
        let largest = self.largest();
        if self.kind == Kind::Scatter {
            entry(&[DOT], 14, "Grundy value; 0 is a loss for the player to move");
        } else if !self.shows_grundy {
            self.legend().for_each(|style| entry(&[style.colour], 14, style.name));
        } else if largest < 10 {
            entry(&[], 0, "Grundy value:");
            for value in 0..=largest {
                let colour = palette::ramp(value as f64 / largest.max(1) as f64);
                entry(&[colour], 14, &value.to_string());
            }
        } else {
            let shades: Vec<_> =
                (0..64).map(|shade| palette::ramp(f64::from(shade) / 63.0)).collect();
            entry(&[], 0, "Grundy value: 0");
            entry(&shades, 3, &largest.to_string());
        }
        x
    }
}
