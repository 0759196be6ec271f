//! An automaton as a function in a programming language.

use std::collections::BTreeSet;

use super::language::{Function, Language, function_name};
use super::names::Names;
use crate::formula::Input;
use crate::formula::print::joined;
use caniwin_automata::Automaton;
use caniwin_lang::Structure;
use caniwin_solve::space::Quantity;

fn list(items: impl Iterator<Item = impl ToString>) -> String {
    joined(items, ", ")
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
        .replace("$LEAD", &longest_lead(automaton, names.len()).to_string())
        .replace("$LAST", &last.to_string())
        .replace("$BEFORE", &before.to_string())
        .replace("$MOVES", &rows.collect::<String>())
        .replace("$ACCEPTING", &list(states().map(|state| u8::from(automaton.is_accepting(state)))))
        .replace("$WEIGHTS", &list(weights.iter()))
        .replace("$LETTERS", &automaton.row(0).len().to_string())
        .replace("$RADIX", &numeration.radix().to_string());
    let integer = |name: &String| Input { name: name.clone(), structure: Structure::Int };
    let inputs: Vec<Input> = names.iter().map(integer).collect();
    let inputs = &Names::new(language).for_inputs(&inputs);
    let call =
        format!("run_automaton({open}{}{close})", list(inputs.iter().map(|input| &input.name)));
    let (statements, result) = &match quantity {
        Quantity::Wins => (String::new(), format!("{call} >= 0")),
        Quantity::Grundy | Quantity::Score => (value_or_stop(&call, language), "value".into()),
    };
    let (name, returns) = (function_name(quantity), &quantity.ty());
    let function = Function { name, returns, inputs, statements, result };
    format!("{runner}{}{}", language.gap(), function.code(language))
}

/// Statements that set `value`, and stop where the automaton accepts none.
fn value_or_stop(call: &str, language: Language) -> String {
    const NO_START: &str = "the rules allow no such start";
    let fault = format!("\"{NO_START}, or its value overflows 64 bits\"");
    let lines = match language {
        Language::Cpp => vec![
            format!("const long long value = {call};"),
            format!("if (value < 0) throw std::domain_error({fault});"),
        ],
        Language::Python => vec![
            format!("value = {call}"),
            "if value < 0:".into(),
            format!("    raise ValueError(\"{NO_START}\")"),
        ],
        Language::Rust => {
            vec![format!("let value = {call};"), format!("assert!(value >= 0, {fault});")]
        }
    };
    lines.iter().map(|line| format!("    {line}\n")).collect()
}

/// The most digits that a value can have before the first of its inputs.
///
/// Those lead through states that can still accept, and never round a circle, since that would
/// give one input many values.
fn longest_lead(automaton: &Automaton, inputs: usize) -> usize {
    let stride = automaton.numeration().radix().pow(inputs as u32);
    let after_zero_inputs = |state: u32| automaton.row(state).iter().copied().step_by(stride);
    let dead = automaton.dead_state();
    let can_accept = |state: &u32| Some(*state) != dead;
    let mut reached: BTreeSet<u32> = after_zero_inputs(0).skip(1).filter(can_accept).collect();
    let mut lead = 0;
    while !reached.is_empty() && lead < automaton.states() {
        reached = reached.into_iter().flat_map(after_zero_inputs).filter(can_accept).collect();
        lead += 1;
    }
    lead
}
