//! What all emitted code needs: its helpers, and the frame of a function.

use std::collections::BTreeSet;

use super::features::Input;
use caniwin_lang::Structure;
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
    pub fn comment(self) -> &'static str {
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

    /// What leaves the usual space after a function's last line.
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

#[derive(Clone, Copy)]
pub enum Returns {
    Truth,
    Integer,
}

impl Returns {
    /// With the name of the function.
    pub fn of(quantity: Quantity) -> (&'static str, Self) {
        match quantity {
            Quantity::Wins => ("wins", Self::Truth),
            Quantity::Grundy => ("grundy", Self::Integer),
            Quantity::Score => ("score", Self::Integer),
        }
    }

    /// The type within a formula, where a sum of inputs may pass 64 bits.
    pub(super) fn wide_name(self, language: Language) -> &'static str {
        match (self, language) {
            (Self::Integer, Language::Cpp) => "Wide",
            (Self::Integer, Language::Rust) => "i128",
            _ => self.name(language),
        }
    }

    pub(super) fn name(self, language: Language) -> &'static str {
        match (self, language) {
            (Self::Truth, _) => "bool",
            (Self::Integer, Language::Cpp) => "long long",
            (Self::Integer, Language::Python) => "int",
            (Self::Integer, Language::Rust) => "i64",
        }
    }
}

pub(super) struct Function<'a> {
    pub name: &'a str,
    pub returns: Returns,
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
            (_, Language::Cpp) => format!("long long {name}"),
            (_, Language::Python | Language::Rust) => {
                format!("{name}: {}", Returns::Integer.name(language))
            }
        };
        let (inputs, ty) = (
            self.inputs.iter().map(declare).collect::<Vec<_>>().join(", "),
            self.returns.name(language),
        );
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
