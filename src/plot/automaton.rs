//! The diagram of an automaton: its states round a circle, and an arrow for each pair that letters join.

use std::f32::consts::TAU;

use super::Canvas;
use super::layout::{LARGE, label};
use super::palette::{Colour, INK};
use super::render::{Anchor, Label, Scene, Stroke};
use caniwin_core::runtime::{Error, Result};
use caniwin_prove::pattern::AutomatonAnswer;
use caniwin_prove::proof::{describe, sentence};

const MOST_STATES: usize = 48;
const MOST_LETTERS_SHOWN: usize = 8;
const ARROW: Colour = [150, 180, 210];
const STATE_RADIUS: f32 = 20.0;
const HEADING: f32 = 90.0;
const MARGIN: f32 = 150.0;

#[derive(Clone, Copy)]
struct Point {
    x: f32,
    y: f32,
}

impl Point {
    fn moved(self, angle: f32, distance: f32) -> Self {
        Self { x: self.x + distance * angle.cos(), y: self.y + distance * angle.sin() }
    }

    fn angle_to(self, other: Self) -> f32 {
        (other.y - self.y).atan2(other.x - self.x)
    }

    fn distance_to(self, other: Self) -> f32 {
        (other.y - self.y).hypot(other.x - self.x)
    }

    fn towards(self, other: Self, part: f32) -> Self {
        self.moved(self.angle_to(other), part * self.distance_to(other))
    }
}

fn stroke(scene: &mut Scene, points: impl IntoIterator<Item = Point>, colour: Colour) {
    scene
        .strokes
        .push(Stroke { points: points.into_iter().map(|it| (it.x, it.y)).collect(), colour });
}

fn write(scene: &mut Scene, text: impl ToString, at: Point) {
    scene.labels.push(label(text, (at.x as i32, at.y as i32 + 5), Anchor::Middle));
}

fn circle(centre: Point, radius: f32) -> impl Iterator<Item = Point> {
    (0..=48).map(move |step| centre.moved(TAU * step as f32 / 48.0, radius))
}

/// Along `path`, as far as that is outside the states at its `ends`.
fn arrow(scene: &mut Scene, path: impl Iterator<Item = Point>, ends: [Point; 2]) {
    let is_outside =
        |point: &Point| ends.iter().all(|end| end.distance_to(*point) > STATE_RADIUS + 2.0);
    let path: Vec<Point> = path.filter(is_outside).collect();
    if let [.., before, tip] = path[..] {
        let back = tip.angle_to(before);
        stroke(scene, [tip.moved(back - 0.4, 12.0), tip, tip.moved(back + 0.4, 12.0)], ARROW);
    }
    stroke(scene, path, ARROW);
}

/// The contents of a file of this kind.
pub(crate) fn draw_automaton(answer: &AutomatonAnswer, canvas: Canvas) -> Result<Vec<u8>> {
    let automaton = answer.automaton();
    let is_drawn = |&state: &u32| state == 0 || Some(state) != automaton.dead_state();
    let states: Vec<u32> = (0..automaton.states() as u32).filter(is_drawn).collect();
    if states.len() > MOST_STATES {
        let cause = format!(
            "an automaton of {} states is too large to draw; `--emit` gives its table",
            states.len()
        );
        return Err(Error::input(cause));
    }
    let radius = (28.0 * states.len() as f32).max(200.0);
    let centre = Point { x: radius + MARGIN + 80.0, y: HEADING + radius + MARGIN - 40.0 };
    let angle = |state: u32| {
        TAU * (0.5 + states.partition_point(|&it| it < state) as f32 / states.len() as f32)
    };
    let place = |state: u32| centre.moved(angle(state), radius);

    let title = sentence(&describe(automaton));
    let labels = vec![
        Label { size: LARGE, ..label(&title, (24, 34), Anchor::Start) },
        label(answer.reading(), (24, 58), Anchor::Start),
        label(
            "It starts in 0, a double ring accepts, and a move that is not shown rejects.",
            (24, 78),
            Anchor::Start,
        ),
    ];
    let size = (2 * centre.x as i32, (centre.y + radius + MARGIN - 40.0) as i32);
    let mut scene = Scene { title, size, labels, ..Scene::default() };
    for mut edge in answer.edges() {
        if edge.letters.len() > MOST_LETTERS_SHOWN {
            edge.letters.splice(MOST_LETTERS_SHOWN - 1.., ["…".into()]);
        }
        let (from, to, outwards) = (place(edge.from), place(edge.to), angle(edge.from));
        if edge.from == edge.to {
            let middle = from.moved(outwards, 1.7 * STATE_RADIUS);
            let round = (0..96).map(|step| {
                middle.moved(outwards + TAU * (0.5 + step as f32 / 96.0), STATE_RADIUS)
            });
            arrow(&mut scene, round, [from, to]);
            write(
                &mut scene,
                edge.letters.join(" "),
                from.moved(outwards + 0.35, 4.0 * STATE_RADIUS),
            );
            continue;
        }
        // Each arrow bends to its own left, so that those both ways stay apart.
        let bend =
            from.towards(to, 0.5).moved(from.angle_to(to) - TAU / 4.0, 0.15 * from.distance_to(to));
        let at = |part: f32| from.towards(bend, part).towards(bend.towards(to, part), part);
        arrow(&mut scene, (0..=120).map(|step| at(step as f32 / 120.0)), [from, to]);
        write(&mut scene, edge.letters.join(" "), at(0.35));
    }
    for &state in &states {
        stroke(&mut scene, circle(place(state), STATE_RADIUS), INK);
        if automaton.is_accepting(state) {
            stroke(&mut scene, circle(place(state), STATE_RADIUS - 6.0), INK);
        }
        write(&mut scene, state, place(state));
    }
    scene.file(canvas)
}
