//! Reads the template of `input`, and works out the sizes that it leaves unsaid.

use std::iter::Peekable;
use std::str::CharIndices;

use indexmap::IndexSet;

use crate::arithmetic::Arith;
use crate::layout::{Cases, Collection, Entry, Layout, Size, Structure};
use crate::syntax::{self, Form, Node};
use crate::{Mistake, Program};

type Parsed<T> = Result<T, Mistake>;

impl Layout {
    pub fn parse(template: &str, program: &Program) -> Parsed<Self> {
        let (template, until) = without_until(template)?;
        let (header, case) =
            template.split_once(':').map_or((None, template), |(a, b)| (Some(a), b));
        let cases = match (header, until) {
            (Some(_), Some(_)) => return Err(Mistake::CountAndUntil),
            (Some(_), None) => Cases::Counted,
            (None, until) => until.unwrap_or(Cases::One),
        };
        let mut layout =
            Self { names: IndexSet::new(), cases, header: Vec::new(), case: Vec::new() };
        if let Some(header) = header {
            layout.add_entries(header, program)?;
            if !matches!(layout.case.first(), Some(Entry::Number { slot: None, .. })) {
                return Err(Mistake::NoCountOfCases);
            }
            layout.header = std::mem::take(&mut layout.case);
        }
        layout.add_entries(case, program)?;
        if !layout.case.iter().any(|entry| entry.slot().is_some()) {
            return Err(Mistake::NothingRead(inputs_of(program)));
        }
        if cases == Cases::Counted && layout.collections().any(|read| read.uses(0)) {
            return Err(Mistake::CasesAsLength);
        } else if cases == Cases::UntilZero && !matches!(layout.case[0], Entry::Number { .. }) {
            return Err(Mistake::NoNumberToEndWith);
        }
        layout.imply_sizes(program)?;
        Ok(layout)
    }

    fn add_entries(&mut self, text: &str, program: &Program) -> Parsed<()> {
        let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
        let mut letters = text.char_indices().peekable();
        while let Some((start, first)) = letters.next() {
            if first == '/' {
                self.case.push(Entry::LineBreak);
            } else if is_in_name(first) && !first.is_numeric() {
                while letters.next_if(|&(_, letter)| is_in_name(letter)).is_some() {}
                let name = &text[start..letters.peek().map_or(text.len(), |&(end, _)| end)];
                let sizes = self.sizes(text, &mut letters)?;
                let rest = &text[letters.peek().map_or(text.len(), |&(end, _)| end)..];
                match (name, self.case.last_mut(), rest.trim_start().strip_prefix("parents")) {
                    ("_", ..) if sizes.is_empty() && !program.names.iter().any(|it| it == name) => {
                        self.case.push(Entry::Ignored)
                    }
                    ("as", last, Some(after)) if !after.starts_with(is_in_name) => {
                        match last {
                            Some(Entry::Collection(read)) if read.structure.has_edges() => {
                                read.is_of_parents = true
                            }
                            _ => return Err(Mistake::ParentsOfNoTree),
                        }
                        while letters.next_if(|&(at, _)| at < text.len() - after.len()).is_some() {}
                    }
                    _ => self.add_entry(name, sizes, program)?,
                }
            } else if !first.is_whitespace() && first != ',' {
                return Err(Mistake::Unexpected("a name or `/`".into(), format!("`{first}`")));
            }
        }
        Ok(())
    }

    fn sizes(&self, text: &str, letters: &mut Peekable<CharIndices>) -> Parsed<Vec<Size>> {
        let mut sizes = Vec::new();
        while let Some((open, _)) = letters.next_if(|&(_, letter)| letter == '[') {
            let (close, _) =
                letters.find(|&(_, letter)| letter == ']').ok_or(Mistake::UnclosedLength)?;
            let written = text[open + 1..close].trim();
            let node = syntax::parse_expression(written, 0);
            sizes.push(Size::of(
                &node.map_err(|_| Mistake::NotALength(written.into()))?,
                &self.names,
            )?);
        }
        Ok(sizes)
    }

    fn add_entry(&mut self, name: &str, sizes: Vec<Size>, program: &Program) -> Parsed<()> {
        let slot = program.declarations.iter().position(|it| it.is_input() && *it.name == *name);
        let is_read = |slot| self.header.iter().chain(&self.case).any(|it| it.slot() == Some(slot));
        if self.names.contains(name) || slot.is_some_and(is_read) {
            return Err(Mistake::Twice(name.into(), "read"));
        }
        let structure = match slot {
            Some(slot) if program.heap_slot() == Some(slot) && !sizes.is_empty() => {
                Structure::Parts
            }
            Some(slot) => Structure::of(&program.declarations[slot]),
            None if sizes.is_empty() => Structure::Int,
            None => {
                return Err(Mistake::NotAnInput(name.into(), inputs_of(program)));
            }
        };
        let (counts, example) = structure.sizes();
        if !counts.contains(&sizes.len()) {
            let kind = slot.map(|slot| program.declarations[slot].type_name()).unwrap_or_default();
            return Err(Mistake::WrongSizes(name.into(), kind, example));
        }
        self.case.push(match slot {
            Some(slot) if !structure.is_scalar() => Entry::Collection(Collection {
                slot,
                structure,
                sizes,
                vertices: None,
                is_of_parents: false,
            }),
            _ => Entry::Number { name: self.names.insert_full(name.into()).0, slot },
        });
        Ok(())
    }

    /// A length that no size uses belongs to the next collection that lacks one: `n / s`,
    /// `h w / b[h]`, `n m / g[m]`.
    fn imply_sizes(&mut self, program: &Program) -> Parsed<()> {
        let is_used: Vec<bool> =
            (0..self.names.len()).map(|name| self.collections().any(|it| it.uses(name))).collect();
        let (mut earlier, mut unused) = (Vec::new(), Vec::new());
        let mut before_ignored = None;
        for entry in self.header.iter_mut().skip(1).chain(&mut self.case) {
            match entry {
                Entry::Ignored => before_ignored = earlier.last().copied(),
                Entry::Number { name, slot } => {
                    earlier.push(*name);
                    unused.extend((slot.is_none() && !is_used[*name]).then_some(*name));
                }
                Entry::Collection(read) if read.lacks_a_size() => {
                    if let Some(name) =
                        read.vertex_count_in_size(&self.names, &unused, before_ignored)
                    {
                        read.vertices = (read.structure != Structure::Tree).then_some(name);
                    } else if let [first, second, ..] = unused[..] {
                        let [first, second] = [first, second].map(|name| self.names[name].clone());
                        let name = program.declarations[read.slot].name.clone();
                        return Err(Mistake::TwoSizes(first, second, name));
                    } else if read.structure.has_edges() {
                        read.vertices = unused.pop().or_else(|| read.vertex_count_among(&earlier));
                    } else {
                        read.sizes.extend(unused.pop().map(Size::Name));
                    }
                }
                Entry::Collection(_) | Entry::LineBreak => {}
            }
        }
        // To skip such a number would be to solve another game.
        match unused.iter().map(|&name| &self.names[name]).find(|name| program.names.contains(name))
        {
            Some(name) => Err(Mistake::FixedByRules(name.clone())),
            None => Ok(()),
        }
    }
}

/// What comes before any `until 0` or `until end`, and what that says.
fn without_until(template: &str) -> Parsed<(&str, Option<Cases>)> {
    let Some((rest, last)) = template.trim_end().rsplit_once(char::is_whitespace) else {
        return Ok((template, None));
    };
    let case =
        rest.trim_end().strip_suffix("until").filter(|it| it.ends_with([' ', '\t', '/', ']', ',']));
    match (case, last) {
        (Some(case), "0") => Ok((case, Some(Cases::UntilZero))),
        (Some(case), "end") => Ok((case, Some(Cases::UntilEnd))),
        (Some(_), other) => {
            Err(Mistake::Unexpected("`0` or `end` after `until`".into(), format!("`{other}`")))
        }
        (None, _) => Ok((template, None)),
    }
}

impl Structure {
    /// How many sizes it takes in a layout, and an example of them.
    fn sizes(self) -> (std::ops::RangeInclusive<usize>, &'static str) {
        match self {
            Self::Int | Self::Bool => (0..=0, ""),
            Self::List | Self::Parts | Self::Set => (1..=1, "[n]"),
            Self::Text => (0..=1, ""),
            Self::Board => (1..=2, "[h]"),
            Self::Grid => (2..=2, "[n][2]"),
            Self::Graph | Self::Digraph | Self::Tree => (1..=1, "[m]"),
        }
    }
}

impl Size {
    /// The name in a size such as `n - 1` or `n * (n - 1) // 2`, from which a number is taken or
    /// to which one is added.
    fn offset_name(&self) -> Option<usize> {
        match self {
            Self::Number(_) | Self::Name(_) => None,
            Self::Arith(op, sides) => match (op, &**sides) {
                (Arith::Add | Arith::Sub, [rest, Self::Number(_)]) => rest.first_name(),
                _ => sides.iter().find_map(Self::offset_name),
            },
        }
    }

    fn first_name(&self) -> Option<usize> {
        match self {
            Self::Number(_) => None,
            Self::Name(name) => Some(*name),
            Self::Arith(_, sides) => sides.iter().find_map(Self::first_name),
        }
    }

    fn of(node: &Node, names: &IndexSet<String>) -> Parsed<Self> {
        match &node.form {
            Form::Int(number) => Ok(Self::Number(*number)),
            Form::Name(name) => {
                let unread = || Mistake::UnreadLength(name.to_string());
                names.get_index_of(*name).map(Self::Name).ok_or_else(unread)
            }
            Form::Binary(op @ (Arith::Add | Arith::Sub | Arith::Mul | Arith::Div), sides) => {
                Ok(Self::Arith(
                    *op,
                    Box::new([Self::of(&sides[0], names)?, Self::of(&sides[1], names)?]),
                ))
            }
            _ => Err(Mistake::IntricateLength),
        }
    }
}

impl Collection {
    /// The number of vertices that the count of a graph's edges is written with, as in `g[n - 1]`.
    /// A plain name counts only the edges, except in `n t / g[n]`, where t is among the `unused` or is `_`.
    fn vertex_count_in_size(
        &self,
        names: &IndexSet<String>,
        unused: &[usize],
        before_ignored: Option<usize>,
    ) -> Option<usize> {
        let size = self.sizes.first().filter(|_| self.structure.has_edges())?;
        let is_n = |&name: &usize| names[name].eq_ignore_ascii_case("n");
        let used: Vec<usize> = (0..names.len()).filter(|&name| size.uses(name)).collect();
        let n = used.iter().copied().find(is_n);
        match size {
            Size::Name(_) => n.filter(|&n| {
                before_ignored == Some(n) || unused.first().is_some_and(|&first| n < first)
            }),
            // In `n m / g[m - 1]`, m is still about the edges.
            _ if unused.iter().any(is_n) => None,
            _ => n.or(size.offset_name().filter(|_| used.len() == 1)),
        }
    }

    /// Contests count the vertices just before the edges, as in `n m / a[n] / g[m]`. A tree needs no count.
    fn vertex_count_among(&self, earlier: &[usize]) -> Option<usize> {
        let before_the_edges =
            earlier.windows(2).find(|pair| !self.uses(pair[0]) && self.uses(pair[1]));
        before_the_edges.filter(|_| self.structure != Structure::Tree).map(|pair| pair[0])
    }

    /// Whether a contest gives a size for it that the layout has left out.
    fn lacks_a_size(&self) -> bool {
        match self.structure {
            Structure::Text => self.sizes.is_empty(),
            Structure::Board => self.sizes.len() == 1,
            structure => structure.has_edges() && self.vertices.is_none() && !self.is_of_parents,
        }
    }
}

fn inputs_of(program: &Program) -> String {
    Vec::from_iter(program.input_names()).join(", ")
}
