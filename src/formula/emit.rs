//! What all emitted code needs: safe names, helpers, and the frame of a function.

use std::collections::BTreeSet;

use super::features::Input;
use crate::language::Structure;
use crate::solve::domain::Quantity;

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

/// Words that some language reserves, or that emitted code uses.
const TAKEN: &str = "_ None NULL EOF Self Some Ok Err abs alignas alignof and_eq abstract as asm assert async auto await become \
    bitand bitor bool box break case catch char class compl concept const constexpr continue crate decltype def default del \
    delete do double dyn elif enum errno except explicit export extern final finally float fn friend from gen global goto i64 \
    impl import inline int is lambda let linux long loop macro match math max min mod move mut mutable namespace new noexcept \
    nonlocal nullptr operator override pass priv private protected pub public raise ref register requires return self short \
    signed sizeof static std stdin stdout stderr struct super switch template this throw trait try type typedef typeid \
    typename typeof union unix unsafe unsigned unsized use using virtual void volatile where while with xor yield \
    run_automaton MOVES ACCEPTING wins draws grundy main words item len range next iter open print ord sorted list str";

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

    /// What leaves the usual space after a function's last line.
    pub(crate) fn gap(self) -> &'static str {
        if self == Self::Python { "\n\n" } else { "\n" }
    }
}

/// The helpers that some code calls.
#[derive(Default)]
pub(crate) struct Helpers(BTreeSet<&'static str>);

impl Helpers {
    pub(super) fn add(&mut self, name: &'static str) {
        self.0.insert(name);
    }

    /// Their code, and then `functions`.
    pub fn before(&self, functions: &[String], language: Language) -> String {
        let is_needed = |helper: &Helper| helper.provides.iter().any(|name| self.0.contains(name));
        let needed = language
            .helpers()
            .into_iter()
            .filter(is_needed)
            .map(|helper| format!("{}\n", helper.code));
        needed.chain(functions.iter().cloned()).collect::<Vec<_>>().join(language.gap())
    }
}

/// The names in one function.
pub(super) struct Names {
    helpers: Vec<Helper>,
    used: Vec<String>,
}

impl Names {
    pub fn new(language: Language) -> Self {
        Self { helpers: language.helpers(), used: Vec::new() }
    }

    /// `wanted`, unless the language, a helper or an earlier name has taken it.
    pub fn fresh(&mut self, wanted: &str) -> String {
        let is_taken = TAKEN.split(' ').any(|word| word == wanted)
            || self.helpers.iter().any(|helper| helper.provides.contains(&wanted));
        let is_safe = wanted.is_ascii()
            && !is_taken
            && !wanted.starts_with("input_")
            && !wanted.contains("__");
        let mut name =
            if is_safe { wanted.into() } else { format!("input_{}", self.used.len() + 1) };
        while self.used.contains(&name) {
            name += "2";
        }
        self.used.push(name.clone());
        name
    }

    pub fn for_inputs(&mut self, inputs: &[Input]) -> Vec<Input> {
        inputs.iter().map(|input| Input { name: self.fresh(&input.name), ..*input }).collect()
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Returns {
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
