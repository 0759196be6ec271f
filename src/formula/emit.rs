//! A formula as a function in a programming language.

use super::Term;
use super::print::Printer;
use crate::solve::domain::Quantity;

/// A programming language that a formula can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Language {
    /// C++11 or later, with GCC or Clang.
    Cpp,
    /// Python 3.8 or later.
    Python,
    /// Rust 1.84 or later.
    Rust,
}

/// Words that some language reserves, or that emitted code uses.
const TAKEN: &str = "_ None NULL EOF Self Some Ok Err abs alignas alignof and_eq abstract as asm assert async auto await become \
    bitand bitor bool box break case catch char class compl concept const constexpr continue crate decltype def default del \
    delete do double dyn elif enum errno except explicit export extern final finally float fn friend from gen global goto i64 \
    impl import inline int is lambda let linux long loop macro match math max min mod move mut mutable namespace new noexcept \
    nonlocal nullptr operator override pass priv private protected pub public raise ref register requires return self short \
    signed sizeof static std stdin stdout stderr struct super switch template this throw trait try type typedef typeid \
    typename typeof union unix unsafe unsigned unsized use using virtual void volatile where while with xor yield \
    run_automaton";

/// Code that a formula may need before it.
struct Helper {
    /// The names that it defines or imports.
    provides: Vec<&'static str>,
    code: &'static str,
}

impl Language {
    /// What begins a comment.
    pub(crate) fn comment(self) -> &'static str {
        match self {
            Self::Python => "#",
            Self::Cpp | Self::Rust => "//",
        }
    }

    fn helpers(self) -> Vec<Helper> {
        let source = match self {
            Self::Cpp => include_str!("helpers/cpp.txt"),
            Self::Python => include_str!("helpers/python.txt"),
            Self::Rust => include_str!("helpers/rust.txt"),
        };
        // Each helper is headed by a comment that lists its names.
        let heading = format!("{} for ", self.comment());
        let helper = |(names, code): (&'static str, &'static str)| Helper {
            provides: names.split(' ').collect(),
            code: code.trim(),
        };
        source.split(&heading).filter_map(|section| section.split_once('\n')).map(helper).collect()
    }

    /// With those replaced that the language or a helper has taken.
    pub(super) fn safe_names(self, names: &[String]) -> Vec<String> {
        let helpers = self.helpers();
        let rename = |(index, name): (usize, &String)| match is_safe(name, &helpers) {
            true => name.clone(),
            false => format!("input_{}", index + 1),
        };
        names.iter().enumerate().map(rename).collect()
    }

    pub(super) fn function(self, quantity: Quantity, inputs: &[String], body: &str) -> String {
        let integer = match self {
            Self::Cpp => "long long",
            Self::Python => "int",
            Self::Rust => "i64",
        };
        let (name, result) = match quantity {
            Quantity::Wins => ("wins", "bool"),
            Quantity::Grundy => ("grundy", integer),
            Quantity::Score => ("score", integer),
        };
        let declare = |input: &String| match self {
            Self::Cpp => format!("{integer} {input}"),
            Self::Python | Self::Rust => format!("{input}: {integer}"),
        };
        let inputs = inputs.iter().map(declare).collect::<Vec<_>>().join(", ");
        match self {
            Self::Cpp => format!("{result} {name}({inputs}) {{\n    return {body};\n}}\n"),
            Self::Python => format!("def {name}({inputs}) -> {result}:\n    return {body}\n"),
            Self::Rust => format!("pub fn {name}({inputs}) -> {result} {{\n    {body}\n}}\n"),
        }
    }
}

fn is_safe(name: &str, helpers: &[Helper]) -> bool {
    let is_taken = TAKEN.split(' ').any(|word| word == name)
        || helpers.iter().any(|helper| helper.provides.contains(&name));
    name.is_ascii() && !is_taken && !name.starts_with("input_") && !name.contains("__")
}

impl Term {
    /// A function called `wins` or `grundy`, after the helpers that it calls.
    pub fn emit(&self, names: &[String], quantity: Quantity, language: Language) -> String {
        let helpers = language.helpers();
        let names = language.safe_names(names);
        let mut printer = Printer::new(&names, Some(language));
        let function = language.function(quantity, &names, &printer.whole(self));
        let is_needed = |helper: &&Helper| helper.provides.iter().any(|name| printer.used(name));
        let mut pieces: Vec<&str> =
            helpers.iter().filter(is_needed).map(|helper| helper.code).collect();
        pieces.push(&function);
        pieces.join(if language == Language::Python { "\n\n\n" } else { "\n\n" })
    }
}
