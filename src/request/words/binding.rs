//! Which declaration each word is for.

use std::sync::Arc;

use super::word::{Typed, Word};
use super::{Reader, bounds, file_named, within};
use caniwin_core::runtime::{Error, Result};
use caniwin_lang::{Declaration, Program, Type};
use caniwin_solve::inputs::usage;
use caniwin_solve::{Given, Inputs};

/// Where a part of a sum gets the parameters that it doesn't name.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::request) enum Parameters {
    /// From its plain words, like any input.
    Own,
    /// From the part before it.
    Inherited,
}

#[derive(Clone, Copy)]
enum Binding<'a> {
    Nothing,
    Word(&'a str),
    Typed(&'a Typed),
    Inherited,
}

/// A word that says which declaration it is for.
struct Named<'a> {
    slot: usize,
    binding: Binding<'a>,
}

impl Reader<'_> {
    pub fn inputs(
        &mut self,
        program: &Arc<Program>,
        words: &[Word],
        parameters: Parameters,
    ) -> Result<Inputs> {
        let bindings = bind(program, words, parameters)?;
        let mut given = Vec::new();
        for (declaration, binding) in program.declarations.iter().zip(bindings) {
            let read = match binding {
                Binding::Nothing => Ok(Given::Nothing),
                Binding::Word(word) => self.written(declaration, word),
                Binding::Typed(value) => self.typed(declaration, value),
                Binding::Inherited => Ok(Given::Inherited),
            };
            given
                .push(read.map_err(|error| within(&format!("input {}", declaration.name), error))?);
        }
        let bounds = bounds::read(program, words, &given)?;
        let mut inputs = Inputs::of(program.clone(), given);
        inputs.parts[0].bounds = bounds;
        Ok(inputs)
    }
}

/// The files that [`Reader::inputs`] will need for these words.
pub(in crate::request) fn files_named<'a>(
    program: &Program,
    words: &'a [Word],
    parameters: Parameters,
) -> Result<Vec<&'a str>> {
    let file = |binding| match binding {
        Binding::Word(word) => file_named(word),
        Binding::Nothing | Binding::Typed(_) | Binding::Inherited => None,
    };
    Ok(bind(program, words, parameters)?.into_iter().filter_map(file).collect())
}

/// A binding for each declaration: named words first, then the plain ones in order.
fn bind<'a>(
    program: &Program,
    words: &'a [Word],
    parameters: Parameters,
) -> Result<Vec<Binding<'a>>> {
    let declarations = &program.declarations;
    let mut bindings = vec![Binding::Nothing; declarations.len()];
    let mut plain = Vec::new();
    for word in words {
        let Some(Named { slot, binding }) = named(program, word)? else {
            plain.extend(word.written().filter(|word| !bounds::is_bound(program, word)));
            continue;
        };
        if !matches!(bindings[slot], Binding::Nothing) {
            return Err(Error::input(format!("{} is given twice", declarations[slot].name)));
        }
        bindings[slot] = binding;
    }
    let mut plain = plain.into_iter();
    let has_no_state_input = !program.fields().any(Declaration::is_input);
    for (declaration, binding) in declarations.iter().zip(&mut bindings) {
        if !matches!(binding, Binding::Nothing) {
            continue;
        }
        // A part's graph is what it is played on, although that is a parameter.
        let is_own_graph = declaration.ty == Type::Graph && has_no_state_input && plain.len() > 0;
        if declaration.is_param && parameters == Parameters::Inherited && !is_own_graph {
            *binding = Binding::Inherited;
        } else if program.is_positional(declaration) {
            *binding = plain.next().map_or(Binding::Nothing, Binding::Word);
        }
    }
    let Some(extra) = plain.next() else { return Ok(bindings) };
    let advice = match program.takes_text() {
        _ if program.spells_value => {
            "Write a sum or a difference of values inside one word, as in 'value:1 - *'"
        }
        true => "A text with spaces needs quotes",
        false if program.takes_words() => {
            "A board is written ..#|... and a graph 1-2,2-3, as one word in quotes"
        }
        false => "A list is written 1,2,3 and a sum 1 + 2 + 3",
    };
    Err(Error::input(format!("`{extra}` is one input too many: {}. {advice}", usage(program))))
}

/// Splits `name=value`. In a game that takes text, a word with an unknown name is that text.
fn named<'a>(program: &Program, word: &'a Word) -> Result<Option<Named<'a>>> {
    let (name, binding) = match word {
        Word::Typed(input) => (&*input.name, Binding::Typed(&input.value)),
        Word::Written(text) => match text.split_once('=') {
            Some((name, value)) if is_name(name) => (name, Binding::Word(value)),
            _ => return Ok(None),
        },
    };
    let names = || program.declarations.iter().map(|declaration| &*declaration.name);
    match names().position(|known| known == name) {
        Some(slot) => Ok(Some(Named { slot, binding })),
        None if program.takes_text() && word.written().is_some() => Ok(None),
        None => {
            let game = &program.name;
            let names = names().collect::<Vec<_>>().join(", ");
            Err(Error::input(format!("{game} has no input or field `{name}`; it has {names}")))
        }
    }
}

fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && word.chars().all(|character| character.is_alphanumeric() || character == '_')
}
