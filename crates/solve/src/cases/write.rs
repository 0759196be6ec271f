//! Cases as the input of a program, and their answers as its output.

use super::Truth;
use crate::Move;
use crate::refusal::Refusal;
use crate::space::{Case, Space, extent};
use caniwin_core::runtime::Result;
use caniwin_core::values::Outcome;
use caniwin_lang::graph::Graph;
use caniwin_lang::layout::{Cases, Collection, Entry, Size};
use caniwin_lang::{Declaration, Layout, Piece, Structure, Value, Verdicts};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Header {
    /// In the order of the layout.
    pub(super) inputs: Vec<Option<Value>>,
    /// For each name of the layout, if it is in the header.
    pub(super) numbers: Vec<Option<i64>>,
}

impl Space {
    pub fn takes_many_cases(&self) -> bool {
        self.format.input.as_ref().is_some_and(Layout::has_many_cases)
    }

    /// Of the inputs that are read once for all cases.
    pub(super) fn header_slots(&self) -> impl Iterator<Item = usize> {
        self.format.input.iter().flat_map(|layout| &layout.header).filter_map(Entry::slot)
    }

    /// What `case` puts before the first case, which all in one input must share.
    pub fn header(&self, case: &Case) -> Header {
        let mut header = Header {
            inputs: self.header_slots().map(|slot| case[slot].clone()).collect(),
            numbers: Vec::new(),
        };
        let Some(layout) = &self.format.input else { return header };
        let is_shared = |name: usize| {
            layout
                .header
                .iter()
                .any(|entry| matches!(entry, Entry::Number { name: own, .. } if *own == name))
        };
        let numbers = solve_lengths(layout, case).unwrap_or_default().into_iter().enumerate();
        header.numbers = numbers.map(|(name, number)| number.filter(|_| is_shared(name))).collect();
        header
    }

    /// Refuses a draw if the output has words for only a win and a loss.
    pub fn require_word(&self, case: &Case, truth: Truth) -> Result<()> {
        let is_draw = truth.outcome == Outcome::Draw;
        let Some(Verdicts { win, loss, draw: None }) = self.format.verdicts().filter(|_| is_draw)
        else {
            return Ok(());
        };
        let show = |(declaration, value): (&Declaration, &Option<Value>)| {
            Some(format!("{} = {}", declaration.name, declaration.show(value.as_ref()?)))
        };
        let inputs: Vec<String> =
            self.program.declarations.iter().zip(case).filter_map(show).collect();
        Err(Refusal::DrawWithoutWord(inputs.join(", "), win.to_string(), loss.to_string()).into())
    }

    /// What an accepted solution prints, for a case that has passed [`Self::require_word`]. `choice`
    /// is the winning move, which is needed where [`Self::shows_move`].
    pub fn answer(&self, truth: Truth, choice: Option<&Move>) -> String {
        let Some(verdicts) = self.format.verdicts().filter(|_| truth.number.is_none()) else {
            return truth.number.map_or_else(|| truth.outcome.as_str().into(), |it| it.to_string());
        };
        let text = |piece| match piece {
            Piece::Text(text) => text,
            Piece::Score => (self.program.score_sign(self.inputs.turn) * truth.value).to_string(),
            Piece::Variable(name) => {
                choice.and_then(|it| it.variable_as_words(&name)).unwrap_or(name)
            }
        };
        verdicts.pieces(truth.outcome).into_iter().map(text).collect()
    }

    pub fn shows_move(&self, truth: Truth) -> bool {
        let mut pieces = self.format.verdicts().into_iter().flat_map(|it| it.pieces(truth.outcome));
        pieces.any(|piece| matches!(piece, Piece::Variable(_)))
    }

    /// Whether each value is within its bounds, and the layout can say it.
    pub fn holds(&self, case: &Case) -> bool {
        self.free.iter().zip(self.values(case)).all(|(free, value)| free.shape.holds(value))
            && self.format.input.as_ref().is_none_or(|layout| solve_lengths(layout, case).is_some())
    }

    /// `cases` must be in the space, and have the same header. With no layout, a case is one line.
    pub fn write<'a>(&self, cases: impl ExactSizeIterator<Item = &'a Case>) -> String {
        let (mut text, count) = (String::new(), cases.len());
        for (index, case) in cases.enumerate() {
            let Some(layout) = &self.format.input else {
                text += &(plain_line(&self.bindings(case)) + "\n");
                continue;
            };
            let mut numbers = solve_lengths(layout, case).expect("the case is in the space");
            let mut lines = Lines(&mut text);
            if layout.cases == Cases::Counted && index == 0 {
                numbers[0] = Some(count as i64);
                lines.entries(&layout.header, case, &numbers);
            }
            lines.entries(&layout.case, case, &numbers);
        }
        if let Some(layout) = self.format.input.as_ref().filter(|it| it.cases == Cases::UntilZero) {
            text += &(vec!["0"; layout.leading_numbers()].join(" ") + "\n");
        }
        text
    }
}

/// The inputs on one line, where a collection is its length and then its items.
fn plain_line(inputs: &[(String, Value)]) -> String {
    inputs.iter().map(|(_, value)| counted_words(value)).collect::<Vec<_>>().join(" ")
}

fn counted_words(value: &Value) -> String {
    let counted = |items: Vec<String>| [vec![items.len().to_string()], items].concat().join(" ");
    match value {
        Value::List(items) => counted(items.iter().map(counted_words).collect()),
        Value::Set(_) | Value::LargeSet(_) => {
            counted(value.members().map(|item| item.to_string()).collect())
        }
        Value::Graph(graph) => {
            counted(graph.edges().map(|[from, to]| format!("{from} {to}")).collect())
        }
        Value::Text(text) => text.to_string(),
        Value::Int(_) | Value::Bool(_) => value.int().to_string(),
    }
}

/// What each size of a collection must come to. `None` if it can't be written.
fn measures(read: &Collection, value: &Value) -> Option<Vec<i64>> {
    let is_word = |codes: &Value| matches!(codes.as_text(), Value::Text(text) if !text.contains(char::is_whitespace));
    let extent = extent(value);
    match read.structure {
        _ if read.is_of_parents => parents(value.graph()).map(|all| vec![all.len() as i64]),
        Structure::Text if !is_word(value) || read.sizes.is_empty() && value.items().is_empty() => {
            None
        }
        Structure::Board if !value.items().iter().all(is_word) => None,
        Structure::Board | Structure::Grid => {
            (extent.inner.count() == 1).then(|| vec![extent.len.low, extent.inner.low])
        }
        Structure::Graph | Structure::Digraph
            if read.vertices.is_none() && value.graph().lone_vertices().next().is_some() =>
        {
            None
        }
        Structure::Graph | Structure::Digraph | Structure::Tree => {
            Some(vec![value.graph().edges().count() as i64])
        }
        _ => Some(vec![extent.len.low]),
    }
}

/// Of each vertex but the first, if that is one earlier vertex, as contests promise.
fn parents(tree: &Graph) -> Option<Vec<i64>> {
    let mut edges: Vec<[i64; 2]> = tree.edges().collect();
    edges.sort_unstable_by_key(|&[_, child]| child);
    let has_one_each = edges.iter().map(|[_, child]| child).eq(tree.vertices().iter().skip(1));
    let rises = edges.iter().all(|[parent, child]| parent < child);
    let [first, last] = [tree.vertices().first()?, tree.vertices().last()?];
    let has_no_gap = *first <= 1 && last - first == edges.len() as i64;
    (has_one_each && rises && has_no_gap)
        .then(|| edges.into_iter().map(|[parent, _]| parent).collect())
}

/// The value of each name of the layout that makes all its sizes right.
fn solve_lengths(layout: &Layout, case: &Case) -> Option<Vec<Option<i64>>> {
    let mut numbers = vec![None; layout.names.len()];
    let mut equations = Vec::new();
    for entry in layout.entries() {
        match entry {
            Entry::Number { name, slot: Some(slot) } => {
                numbers[*name] = Some(case[*slot].as_ref()?.int())
            }
            Entry::Collection(read) => {
                let value = case[read.slot].as_ref()?;
                equations.extend(read.sizes.iter().cloned().zip(measures(read, value)?));
                equations.extend(
                    read.vertices
                        .map(|name| (Size::Name(name), value.graph().vertices().len() as i64)),
                );
            }
            Entry::Number { slot: None, .. } | Entry::LineBreak | Entry::Ignored => {}
        }
    }
    equations.sort_by_key(|(size, _)| !matches!(size, Size::Name(_)));
    for (size, measure) in &equations {
        if let Some(name) =
            (0..numbers.len()).find(|&name| numbers[name].is_none() && size.uses(name))
        {
            numbers[name] = Some(size.solved_for(name, *measure, &numbers)?);
        }
        (size.value(&numbers) == Some(*measure)).then_some(())?;
    }
    // The first name is the first number of a case.
    (layout.cases != Cases::UntilZero || numbers[0] != Some(0)).then_some(numbers)
}

struct Lines<'a>(&'a mut String);

impl Lines<'_> {
    fn is_at_start(&self) -> bool {
        self.0.is_empty() || self.0.ends_with('\n')
    }

    fn word(&mut self, word: impl ToString) {
        if !self.is_at_start() {
            self.0.push(' ');
        }
        self.0.push_str(&word.to_string());
    }

    fn end_line(&mut self) {
        if !self.is_at_start() {
            self.0.push('\n');
        }
    }

    fn entries(&mut self, entries: &[Entry], case: &Case, numbers: &[Option<i64>]) {
        for entry in entries {
            match entry {
                Entry::LineBreak => self.end_line(),
                // A number that nothing uses may be any.
                Entry::Number { name, .. } => self.word(numbers[*name].unwrap_or(1)),
                Entry::Ignored => self.word(1),
                Entry::Collection(read) => {
                    let value = case[read.slot].as_ref().expect("it was measured");
                    match read.is_of_parents.then(|| parents(value.graph())).flatten() {
                        Some(parents) => {
                            self.collection(Structure::List, &Value::from_iter(parents))
                        }
                        None => self.collection(read.structure, value),
                    }
                }
            }
        }
        self.end_line();
    }

    fn collection(&mut self, structure: Structure, value: &Value) {
        match (structure, value) {
            (Structure::Text, _) => self.word(counted_words(&value.as_text())),
            (Structure::Board | Structure::Grid, _) => {
                let row_is =
                    if structure == Structure::Board { Structure::Text } else { Structure::List };
                for row in value.items() {
                    self.end_line();
                    self.collection(row_is, row);
                }
                self.end_line();
            }
            (_, Value::Graph(graph)) => {
                for [from, to] in graph.edges() {
                    self.end_line();
                    self.word(format_args!("{from} {to}"));
                }
                self.end_line();
            }
            // A program that reads by lines needs the empty one.
            _ if extent(value).len.high == 0 && self.is_at_start() => self.0.push('\n'),
            (_, Value::List(items)) => items.iter().for_each(|item| self.word(item)),
            _ => value.members().for_each(|member| self.word(member)),
        }
    }
}
