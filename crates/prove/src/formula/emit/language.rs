//! What all emitted code needs: its helpers, and the frame of a function.

use std::collections::BTreeSet;

use crate::formula::Input;
use crate::formula::print::joined;
use caniwin_lang::{Structure, Type};
use caniwin_solve::space::Quantity;

/// A programming language that a formula can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Language {
    /// C++11 or later, with GCC or Clang.
    Cpp,
    /// Python 3.9 or later.
    Python,
    /// Rust 1.84 or later.
    Rust,
}

/// Code that a formula may need before it.
struct Helper {
    /// The names that it defines or imports.
    provides: Vec<&'static str>,
    code: &'static str,
}

impl Helper {
    /// The words of its code, among which are the helpers that it calls.
    fn words(&self, language: Language) -> impl Iterator<Item = &'static str> {
        let is_code = move |line: &&str| !line.starts_with(language.comment());
        let ends_word = |letter: char| !letter.is_alphanumeric() && !"_:".contains(letter);
        self.code.lines().filter(is_code).flat_map(move |line| line.split(ends_word))
    }
}

impl Language {
    /// What begins a comment.
    #[doc(hidden)]
    pub fn comment(self) -> &'static str {
        match self {
            Self::Python => "#",
            Self::Cpp | Self::Rust => "//",
        }
    }

    fn helpers(self) -> Vec<Helper> {
        let source = match self {
            Self::Cpp => {
                concat!(include_str!("helpers/cpp.txt"), include_str!("helpers/derived-cpp.txt"))
            }
            Self::Python => concat!(
                include_str!("helpers/python.txt"),
                include_str!("helpers/derived-python.txt")
            ),
            Self::Rust => {
                concat!(include_str!("helpers/rust.txt"), include_str!("helpers/derived-rust.txt"))
            }
        };
        // Each helper is headed by a comment that lists its names, and follows those that it calls.
        let heading = format!("{} for ", self.comment());
        let helper = |(names, code): (&'static str, &'static str)| Helper {
            provides: names.split(' ').collect(),
            code: code.trim(),
        };
        source.split(&heading).filter_map(|section| section.split_once('\n')).map(helper).collect()
    }

    pub(super) fn has_helper(self, name: &str) -> bool {
        self.helpers().iter().any(|helper| helper.provides.contains(&name))
    }

    pub(super) fn choice(self, condition: &str, then: &str, otherwise: &str) -> String {
        match self {
            Self::Cpp => format!("{condition} ? {then} : {otherwise}"),
            Self::Python => format!("{then} if {condition} else {otherwise}"),
            Self::Rust => format!("if {condition} {{ {then} }} else {{ {otherwise} }}"),
        }
    }

    /// Of an integer or a condition that is an input or a result.
    fn type_name(self, ty: &Type) -> &'static str {
        match (ty, self) {
            (Type::Bool, _) => "bool",
            (_, Self::Cpp) => "long long",
            (_, Self::Python) => "int",
            (_, Self::Rust) => "i64",
        }
    }

    /// The same within a formula, where a sum of inputs may pass 64 bits.
    pub(super) fn wide_type(self, ty: &Type) -> &'static str {
        match (ty, self) {
            (Type::Int, Self::Cpp) => "Wide",
            (Type::Int, Self::Rust) => "i128",
            _ => self.type_name(ty),
        }
    }

    /// What leaves the usual space after a function's last line.
    #[doc(hidden)]
    pub fn gap(self) -> &'static str {
        if self == Self::Python { "\n\n" } else { "\n" }
    }
}

/// The helpers that some code calls.
#[derive(Default)]
pub struct Helpers(BTreeSet<&'static str>);

impl Helpers {
    pub(super) fn add(&mut self, name: &'static str) {
        self.0.insert(name);
    }

    /// Their code, and then `functions`.
    pub fn before(&self, functions: &[String], language: Language) -> String {
        let mut called = self.0.clone();
        let mut pieces = Vec::new();
        for helper in language.helpers().iter().rev() {
            if helper.provides.iter().any(|name| called.contains(name)) {
                called.extend(helper.words(language));
                pieces.push(format!("{}\n", helper.code));
            }
        }
        pieces.reverse();
        pieces.extend_from_slice(functions);
        pieces.join(language.gap())
    }
}

pub fn function_name(quantity: Quantity) -> &'static str {
    match quantity {
        Quantity::Wins => "wins",
        Quantity::Grundy => "grundy",
        Quantity::Score => "score",
    }
}

pub(super) struct Function<'a> {
    pub name: &'a str,
    pub returns: &'a Type,
    pub inputs: &'a [Input],
    /// Whole lines, indented.
    pub statements: &'a str,
    pub result: &'a str,
}

impl Function<'_> {
    pub fn code(&self, language: Language) -> String {
        let Self { name, statements, result, .. } = self;
        let declare = |Input { name, structure }: &Input| match (structure, language) {
            (Structure::List, Language::Cpp) => format!("const std::vector<long long>& {name}"),
            (Structure::List, Language::Python) => format!("{name}: list[int]"),
            (Structure::List, Language::Rust) => format!("{name}: &[i64]"),
            (Structure::Text, Language::Cpp) => format!("const std::string& {name}"),
            (Structure::Text, Language::Python) => format!("{name}: str"),
            (Structure::Text, Language::Rust) => format!("{name}: &str"),
            (Structure::Grid, Language::Cpp) => {
                format!("const std::vector<std::vector<long long>>& {name}")
            }
            (Structure::Grid, Language::Python) => format!("{name}: list[list[int]]"),
            (Structure::Grid, Language::Rust) => format!("{name}: &[Vec<i64>]"),
            (Structure::Board, Language::Cpp) => format!("const std::vector<std::string>& {name}"),
            (Structure::Board, Language::Python) => format!("{name}: list[str]"),
            (Structure::Board, Language::Rust) => format!("{name}: &[String]"),
            (graph, Language::Cpp) if graph.has_edges() => format!("const Edges& {name}"),
            (graph, Language::Python) if graph.has_edges() => {
                format!("{name}: list[tuple[int, int]]")
            }
            (graph, Language::Rust) if graph.has_edges() => format!("{name}: &[(i64, i64)]"),
            (_, Language::Cpp) => format!("long long {name}"),
            (_, Language::Python | Language::Rust) => {
                format!("{name}: {}", language.type_name(&Type::Int))
            }
        };
        let inputs = joined(self.inputs.iter().map(declare), ", ");
        let ty = language.type_name(self.returns);
        match language {
            Language::Cpp => {
                format!("{ty} {name}({inputs}) {{\n{statements}    return {result};\n}}\n")
            }
            Language::Python => {
                format!("def {name}({inputs}) -> {ty}:\n{statements}    return {result}\n")
            }
            Language::Rust => {
                format!("pub fn {name}({inputs}) -> {ty} {{\n{statements}    {result}\n}}\n")
            }
        }
    }
}
