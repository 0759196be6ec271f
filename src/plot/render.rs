//! Rectangles, lines and labels, as SVG or PNG.

use std::io::{self, Write};

use ab_glyph::{Font, FontRef, PxScale, ScaleFont};
use base64::Engine;
use indexmap::IndexMap;

use super::Canvas;
use super::palette::{Colour, INK, PAPER};
use caniwin_core::runtime::Result;

/// With more cells than this, an SVG holds them as an image.
const MOST_SHAPES: usize = 20_000;

pub(super) struct Rectangle {
    pub at: (i32, i32),
    pub size: (i32, i32),
    pub colour: Colour,
}

/// A line through some points, `STROKE_WIDTH` wide.
pub(super) struct Stroke {
    pub points: Vec<(f32, f32)>,
    pub colour: Colour,
}

const STROKE_WIDTH: f32 = 3.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
    /// Centred, and read from below.
    Upright,
}

pub(super) struct Label {
    pub text: String,
    /// A point on the baseline.
    pub x: i32,
    pub y: i32,
    pub size: f32,
    pub anchor: Anchor,
}

#[derive(Default)]
pub(super) struct Scene {
    pub title: String,
    pub size: (i32, i32),
    pub cells: Vec<Rectangle>,
    /// Axes and legend.
    pub marks: Vec<Rectangle>,
    pub strokes: Vec<Stroke>,
    pub labels: Vec<Label>,
}

/// The embedded font, at a size as SVG measures it.
fn font(size: f32) -> Option<ab_glyph::PxScaleFont<FontRef<'static>>> {
    let font = FontRef::try_from_slice(dejavu::sans::regular()).ok()?;
    let scale = PxScale::from(size * font.height_unscaled() / font.units_per_em()?);
    Some(font.into_scaled(scale))
}

pub(super) fn text_width(text: &str, size: f32) -> i32 {
    let Some(font) = font(size) else { return 0 };
    text.chars().map(|character| font.h_advance(font.glyph_id(character))).sum::<f32>() as i32
}

struct Pixels {
    size: (i32, i32),
    colours: Vec<Colour>,
}

impl Pixels {
    fn of<'a>(size: (i32, i32), rectangles: impl Iterator<Item = &'a Rectangle>) -> Self {
        let mut pixels = Self { size, colours: vec![PAPER; size.0 as usize * size.1 as usize] };
        for &Rectangle { at: (left, top), size: (width, height), colour } in rectangles {
            for y in top..top + height {
                for x in left..left + width {
                    if let Some(pixel) = pixels.at(x, y) {
                        *pixel = colour;
                    }
                }
            }
        }
        pixels
    }

    fn at(&mut self, x: i32, y: i32) -> Option<&mut Colour> {
        let is_inside = (0..self.size.0).contains(&x) && (0..self.size.1).contains(&y);
        is_inside.then(|| &mut self.colours[(y * self.size.0 + x) as usize])
    }

    fn blend(&mut self, x: i32, y: i32, colour: Colour, coverage: f32) {
        for (channel, ink) in self.at(x, y).into_iter().flatten().zip(colour) {
            let old = f32::from(*channel);
            *channel = (old + (f32::from(ink) - old) * coverage) as u8;
        }
    }

    /// Each pixel is covered as far as its middle is inside the line.
    fn draw(&mut self, stroke: &Stroke) {
        for &[(x0, y0), (x1, y1)] in stroke.points.array_windows() {
            let around =
                |a: f32, b: f32| (a.min(b) - STROKE_WIDTH) as i32..(a.max(b) + STROKE_WIDTH) as i32;
            let (across, down) = (x1 - x0, y1 - y0);
            let length_squared = (across * across + down * down).max(f32::EPSILON);
            for y in around(y0, y1) {
                for x in around(x0, x1) {
                    let (right, below) = (x as f32 + 0.5 - x0, y as f32 + 0.5 - y0);
                    let along = ((right * across + below * down) / length_squared).clamp(0.0, 1.0);
                    let distance = (right - along * across).hypot(below - along * down);
                    let coverage = (STROKE_WIDTH / 2.0 + 0.5 - distance).clamp(0.0, 1.0);
                    self.blend(x, y, stroke.colour, coverage);
                }
            }
        }
    }

    fn write(&mut self, label: &Label) {
        let Some(font) = font(label.size) else { return };
        let width = text_width(&label.text, label.size) as f32;
        let mut pen = match label.anchor {
            Anchor::Start => 0.0,
            Anchor::End => -width,
            Anchor::Middle | Anchor::Upright => -width / 2.0,
        };
        for character in label.text.chars() {
            let mut glyph = font.scaled_glyph(character);
            glyph.position.x = pen;
            pen += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, coverage| {
                let (along, down) = (corner.x as i32 + x as i32, corner.y as i32 + y as i32);
                let (x, y) =
                    if label.anchor == Anchor::Upright { (down, -along) } else { (along, down) };
                self.blend(label.x + x, label.y + y, INK, coverage.min(1.0));
            });
        }
    }

    fn png(&self, title: &str) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size.0 as u32, self.size.1 as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.add_itxt_chunk("Title".into(), title.into())?;
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.colours.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

impl Scene {
    /// The contents of a PNG file, or else of an SVG file.
    pub fn file(&self, canvas: Canvas) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if canvas == Canvas::Png {
            self.write_png(&mut bytes)?
        } else {
            self.write_svg(&mut bytes)?
        }
        Ok(bytes)
    }

    fn write_png(&self, file: &mut dyn Write) -> io::Result<()> {
        let mut pixels = Pixels::of(self.size, self.cells.iter().chain(&self.marks));
        self.strokes.iter().for_each(|stroke| pixels.draw(stroke));
        self.labels.iter().for_each(|label| pixels.write(label));
        file.write_all(&pixels.png(&self.title)?)
    }

    fn write_svg(&self, file: &mut dyn Write) -> io::Result<()> {
        let (width, height) = self.size;
        let size = format!(r#"width="{width}" height="{height}""#);
        writeln!(
            file,
            r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}" role="img">"#
        )?;
        writeln!(
            file,
            "<title>{}</title>\n<rect {size} fill=\"{}\"/>",
            escaped(&self.title),
            hex(PAPER)
        )?;
        let as_shapes = self.cells.len() <= MOST_SHAPES;
        if !as_shapes {
            let image = base64::prelude::BASE64_STANDARD
                .encode(Pixels::of(self.size, self.cells.iter()).png("")?);
            writeln!(
                file,
                r#"<image {size} style="image-rendering:pixelated" href="data:image/png;base64,{image}"/>"#
            )?;
        }
        let mut paths = IndexMap::<Colour, String>::new();
        for Rectangle { at: (x, y), size: (width, height), colour } in
            self.cells.iter().filter(|_| as_shapes).chain(&self.marks)
        {
            *paths.entry(*colour).or_default() += &format!("M{x} {y}h{width}v{height}h-{width}z");
        }
        for (colour, path) in paths {
            writeln!(
                file,
                r#"<path fill="{}" shape-rendering="crispEdges" d="{path}"/>"#,
                hex(colour)
            )?;
        }
        for Stroke { points, colour } in &self.strokes {
            let points: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
            let style =
                format!(r#"fill="none" stroke="{}" stroke-width="{STROKE_WIDTH}""#, hex(*colour));
            writeln!(
                file,
                r#"<polyline {style} stroke-linejoin="round" points="{}"/>"#,
                points.join(" ")
            )?;
        }
        writeln!(
            file,
            r#"<g font-family="DejaVu Sans, Verdana, sans-serif" fill="{}">"#,
            hex(INK)
        )?;
        for Label { text, x, y, size, anchor } in
            self.labels.iter().filter(|label| !label.text.is_empty())
        {
            let placing = match anchor {
                Anchor::Start => String::new(),
                Anchor::Middle => r#" text-anchor="middle""#.into(),
                Anchor::End => r#" text-anchor="end""#.into(),
                Anchor::Upright => {
                    format!(r#" text-anchor="middle" transform="rotate(-90 {x} {y})""#)
                }
            };
            writeln!(
                file,
                r#"<text x="{x}" y="{y}" font-size="{size}"{placing}>{}</text>"#,
                escaped(text)
            )?;
        }
        writeln!(file, "</g>\n</svg>")
    }
}
