//! Names the elements of a monoid by generators, and lists the relations among those.

use foldhash::HashSet;

use super::least::{LeastSums, Sum};
use super::monoid::{Element, Monoid};

const LETTERS: usize = 26;

pub struct Presentation {
    pub generators: Vec<String>,
    /// Each rewrites a least word that names no element, as `b^3=b`.
    pub relations: Vec<String>,
    /// Of each element.
    names: Vec<String>,
}

fn generator(index: usize) -> String {
    let letter = char::from(b'a' + (index % LETTERS) as u8);
    match index / LETTERS {
        0 => letter.into(),
        round => format!("{letter}{round}"),
    }
}

fn word(sum: &Sum) -> String {
    let power = |run: &[usize]| match run.len() {
        1 => generator(run[0]),
        exponent => format!("{}^{exponent}", generator(run[0])),
    };
    if sum.is_empty() { "1".into() } else { sum.chunk_by(|a, b| a == b).rev().map(power).collect() }
}

impl Presentation {
    /// Its generators are among the `images` of the parts, and none is a product of the others.
    pub fn new(monoid: &Monoid, images: &[Element]) -> Self {
        let by_images = monoid.least_sums(images);
        let single = by_images.nodes[1..].iter().filter(|node| node.rest == 0);
        let mut generators: Vec<Element> = single.map(|node| node.value).collect();
        for place in (0..generators.len()).rev() {
            let others = [&generators[..place], &generators[place + 1..]].concat();
            if monoid.least_sums(&others).nodes.len() == monoid.order() {
                generators = others;
            }
        }
        let least = monoid.least_sums(&generators);
        let mut names = vec![String::new(); monoid.order()];
        for (place, node) in least.nodes.iter().enumerate() {
            names[node.value.index()] = word(&least.sum(place));
        }
        let value = |sum: &Sum| monoid.product(sum.iter().map(|&it| generators[it]));
        let relation = |sum: Sum| format!("{}={}", word(&sum), names[value(&sum).index()]);
        Self {
            generators: (0..generators.len()).map(generator).collect(),
            relations: least_others(&least, generators.len()).into_iter().map(relation).collect(),
            names,
        }
    }

    pub fn name(&self, element: Element) -> &str {
        &self.names[element.index()]
    }
}

/// The sums that are not among `least`, but are once any part is taken away. They rise.
fn least_others(least: &LeastSums<Element>, parts: usize) -> Vec<Sum> {
    let known: HashSet<Sum> = (0..least.nodes.len()).map(|place| least.sum(place)).collect();
    let is_minimal = |sum: &Sum| {
        let without = |place: usize| [&sum[..place], &sum[place + 1..]].concat();
        !known.contains(sum) && (0..sum.len()).all(|place| known.contains(&without(place)))
    };
    let mut others = Vec::new();
    for sum in &known {
        let later = sum.first().copied().unwrap_or(0)..parts;
        others.extend(later.map(|part| [&[part], &sum[..]].concat()).filter(is_minimal));
    }
    others.sort_unstable();
    others
}
