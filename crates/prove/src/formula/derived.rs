//! Numbers and lists that are worked out from the inputs, and that features then take as inputs.
//!
//! Each is an expression of the rule language, with a helper of emitted code that is as fast as sorting.

use caniwin_lang::{Structure, show_character};
use caniwin_solve::space::{Free, Space};

/// The rows and columns of a board are counted for so many of its characters.
const MOST_CHARACTERS: usize = 2;
/// Of the integers that may name a vertex.
const MOST_MARKED: usize = 2;

#[derive(Clone, Debug)]
pub(super) struct Derived {
    pub text: String,
    /// An integer, a list, or a text of the characters of `source`.
    pub structure: Structure,
    /// Its place among the inputs.
    pub source: usize,
    /// It takes the source, and then the `arguments`.
    pub helper: &'static str,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Argument {
    Input(usize),
    Number(i64),
}

/// Derives from one input.
struct Deriver<'a> {
    space: &'a Space,
    source: usize,
    name: &'a str,
    all: &'a mut Vec<Derived>,
}

/// A name that the rules don't use.
pub(super) fn fresh_name(stem: &str, taken: &[String]) -> String {
    let numbered = (2..).map(|number| format!("{stem}{number}"));
    let mut names = std::iter::once(stem.to_owned()).chain(numbered);
    names.find(|name| !taken.contains(name)).expect("there is no end to them")
}

impl Derived {
    pub fn all(space: &Space) -> Vec<Self> {
        let mut all = Vec::new();
        for (source, free) in space.free.iter().enumerate() {
            let name = &space.declaration(free).name;
            let mut deriver = Deriver { space, source, name, all: &mut all };
            match free.shape.structure {
                Structure::List | Structure::Text => deriver.of_sequence(free),
                Structure::Board | Structure::Grid => deriver.of_rows(free),
                Structure::Graph | Structure::Digraph | Structure::Tree => deriver.of_graph(free),
                Structure::Int | Structure::Bool | Structure::Set | Structure::Parts => {}
            }
        }
        all
    }
}

impl Deriver<'_> {
    fn add(
        &mut self,
        structure: Structure,
        text: String,
        helper: &'static str,
        arguments: &[Argument],
    ) {
        self.all.push(Derived {
            text,
            structure,
            source: self.source,
            helper,
            arguments: arguments.into(),
        });
    }

    fn number(&mut self, text: String, helper: &'static str, arguments: &[Argument]) {
        self.add(Structure::Int, text, helper, arguments);
    }

    fn list(&mut self, text: String, helper: &'static str, arguments: &[Argument]) {
        self.add(Structure::List, text, helper, arguments);
    }

    fn fresh<const N: usize>(&self, stems: [&str; N]) -> [String; N] {
        stems.map(|stem| fresh_name(stem, &self.space.program.names))
    }

    fn of_sequence(&mut self, Free { shape, .. }: &Free) {
        let (a, [y, z]) = (self.name, self.fresh(["y", "z"]));
        if shape.alphabet.as_ref().map_or(shape.items.low >= 0, |alphabet| alphabet.len() > 2) {
            self.list(
                format!("[count({a}, {y}) for {y} in {{{z} for {z} in {a}}}]"),
                "distinct_counts",
                &[],
            );
        }
        if shape.structure == Structure::List {
            self.number(
                format!("sorted({a})[(len({a}) - 1) // 2]"),
                "median",
                &[Argument::Number(1)],
            );
            self.number(format!("sorted({a})[len({a}) // 2]"), "median", &[Argument::Number(0)]);
            self.number(format!("max(sorted({a})[:2])"), "second_least", &[]);
            self.number(format!("min(reversed(sorted({a}))[:2])"), "second_greatest", &[]);
        }
    }

    fn of_rows(&mut self, Free { shape, .. }: &Free) {
        let (b, [r, c, row]) = (self.name, self.fresh(["r", "c", "row"]));
        let kind = if shape.alphabet.is_some() { Structure::Text } else { Structure::List };
        self.number(format!("height({b})"), "row_count", &[]);
        self.number(format!("width({b})"), "column_count", &[]);
        let cells = format!("{b}[{r}][{c}] for {r}, {c} in cells({b})");
        self.add(kind, format!("[{cells}]"), "flat", &[]);
        for colour in 0..2 {
            let text = format!("[{cells} if ({r} + {c}) % 2 == {colour}]");
            self.add(kind, text, "chequered", &[Argument::Number(colour)]);
        }
        let columns = format!("for {c} in 0..width({b}) - 1");
        let Some(alphabet) = &shape.alphabet else {
            self.list(format!("[sum({row}) for {row} in {b}]"), "row_sums", &[]);
            self.list(format!("[sum({row}[{c}] for {row} in {b}) {columns}]"), "column_sums", &[]);
            for place in 0..2 {
                self.list(
                    format!("[{row}[{place}] for {row} in {b}]"),
                    "column_at",
                    &[Argument::Number(place)],
                );
            }
            return;
        };
        for &code in alphabet.iter().take(MOST_CHARACTERS) {
            let (it, arguments) = (show_character(code), [Argument::Number(code)]);
            self.list(
                format!("[count({row}, {it}) for {row} in {b}]"),
                "counts_in_rows",
                &arguments,
            );
            self.list(
                format!("[sum({row}[{c}] == {it} for {row} in {b}) {columns}]"),
                "counts_in_columns",
                &arguments,
            );
        }
    }

    fn of_graph(&mut self, Free { shape, .. }: &Free) {
        let (g, [u]) = (self.name, self.fresh(["u"]));
        self.number(format!("len({g})"), "vertex_count", &[]);
        match shape.structure {
            Structure::Tree => self.number(format!("diameter({g})"), "diameter", &[]),
            Structure::Digraph => self.number(format!("len(edges({g}))"), "arrow_count", &[]),
            _ => {
                self.number(format!("len(edges({g}))"), "edge_count", &[]);
                self.number(format!("len(components({g}))"), "component_count", &[]);
            }
        }
        self.list(format!("[degree({g}, {u}) for {u} in {g}]"), "degrees", &[]);

        // With no integer to mark a vertex, the first is the root.
        let integers = self.space.free.iter().enumerate().filter(|(_, free)| free.is_integer());
        let mark =
            |(input, free)| (self.space.declaration(free).name.to_string(), Argument::Input(input));
        let mut marked: Vec<_> = integers.take(MOST_MARKED).map(mark).collect();
        if marked.len() < MOST_MARKED {
            marked.push((shape.items.low.to_string(), Argument::Number(shape.items.low)));
        }
        for (v, vertex) in &marked {
            self.number(format!("degree({g}, {v})"), "degree", &[*vertex]);
            self.list(format!("[distance({g}, {v}, {u}) for {u} in {g}]"), "distances", &[*vertex]);
        }
        if let [(v, from), (w, to)] = &marked[..] {
            self.number(format!("distance({g}, {v}, {w})"), "distance", &[*from, *to]);
        }
    }
}
