//! An automaton as a function in a programming language.

use super::Language;
use super::emit::{Function, Names, Returns};
use super::features::Input;
use crate::automata::Automaton;
use crate::language::Structure;
use crate::solve::domain::Quantity;

fn list(items: impl Iterator<Item = impl ToString>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// A function called `wins` or `grundy`, of inputs from 0 up. `automaton` has a track for each, and
/// for a Grundy value one more.
pub(crate) fn emit_automaton(
    automaton: &Automaton,
    names: &[String],
    quantity: Quantity,
    language: Language,
) -> String {
    let (template, [open, close]) = match language {
        Language::Cpp => (include_str!("helpers/automaton-cpp.txt"), ['{', '}']),
        Language::Python => (include_str!("helpers/automaton-python.txt"), ['[', ']']),
        Language::Rust => (include_str!("helpers/automaton-rust.txt"), ['[', ']']),
    };
    let (numeration, states) = (automaton.numeration(), || 0..automaton.states() as u32);
    let rows =
        states().map(|state| format!("\n    {open}{}{close},", list(automaton.row(state).iter())));
    let weights = numeration.weights(i64::MAX as u128);
    let [last, before] = numeration.recurrence();
    let runner = template
        .replace("$LAST", &last.to_string())
        .replace("$BEFORE", &before.to_string())
        .replace("$MOVES", &rows.collect::<String>())
        .replace("$ACCEPTING", &list(states().map(|state| u8::from(automaton.is_accepting(state)))))
        .replace("$WEIGHTS", &list(weights.iter()))
        .replace("$LETTERS", &automaton.row(0).len().to_string())
        .replace("$RADIX", &numeration.radix().to_string());
    let inputs: Vec<Input> =
        names.iter().map(|name| Input { name: name.clone(), structure: Structure::Int }).collect();
    let inputs = &Names::new(language).for_inputs(&inputs);
    let call =
        format!("run_automaton({open}{}{close})", list(inputs.iter().map(|input| &input.name)));
    let result = &if quantity == Quantity::Wins { format!("{call} >= 0") } else { call };
    let (name, returns) = Returns::of(quantity);
    let function = Function { name, returns, inputs, statements: "", result };
    format!("{runner}{}{}", language.gap(), function.code(language))
}
