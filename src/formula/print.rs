//! A formula as text: in the rule language, or as a function in another.

use std::collections::BTreeSet;

use super::{Head, Term};
use crate::language::Builtin;
use crate::language::arithmetic::{Arith, Compare};

/// A programming language that a formula can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    /// C++11 or later, with GCC or Clang.
    Cpp,
    /// Python 3.8 or later.
    Python,
    /// Rust 1.84 or later.
    Rust,
}

/// The functions of the rule language that `head` is written with.
pub(super) fn functions_of(head: &Head) -> &'static [&'static str] {
    match head {
        Head::Arith(Arith::Min) => &["min"],
        Head::Arith(Arith::Max) => &["max"],
        Head::Arith(Arith::Gcd) => &["gcd"],
        Head::Distance => &["abs"],
        Head::Golden => &["isqrt"],
        Head::FactorCount => &["factors", "len", "max"],
        Head::DivisorCount => &["divisors", "len", "max"],
        Head::Unary(Builtin::V2) => &["v2", "max"],
        Head::Unary(function) => std::slice::from_ref(&function.definition().name),
        _ => &[],
    }
}

// How tightly each kind of expression binds. Bit operations are always bracketed: languages differ on them.
const IF: u8 = 0;
const OR: u8 = 1;
const AND: u8 = 2;
const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const BITS: u8 = 5;
const SUM: u8 = 6;
const PRODUCT: u8 = 7;
const ATOM: u8 = 8;

struct Printer<'a> {
    names: &'a [String],
    /// `None` is the rule language.
    language: Option<Language>,
    helpers: BTreeSet<&'static str>,
}

impl Printer<'_> {
    fn at(&mut self, term: &Term, level: u8) -> String {
        let (text, own) = self.print(term);
        if own < level { format!("({text})") } else { text }
    }

    fn call(&mut self, name: &'static str, args: &[Term]) -> (String, u8) {
        self.helpers.extend(name.split('<').next());
        let args: Vec<_> = args.iter().map(|arg| self.at(arg, IF)).collect();
        (format!("{name}({})", args.join(", ")), ATOM)
    }

    fn infix(&mut self, term: &Term, symbol: &str, [left, own, right]: [u8; 3]) -> (String, u8) {
        (
            format!("{} {symbol} {}", self.at(&term.args[0], left), self.at(&term.args[1], right)),
            own,
        )
    }

    fn print(&mut self, term: &Term) -> (String, u8) {
        use Language::{Cpp, Python, Rust};
        let (language, args) = (self.language, &term.args[..]);
        let has_words = matches!(language, None | Some(Python));
        let list = |items: &[i64]| items.iter().map(i64::to_string).collect::<Vec<_>>().join(", ");
        match (&term.head, language) {
            (Head::Variable(index), _) => (self.names[*index].clone(), ATOM),
            (Head::Number(value), _) => (value.to_string(), if *value < 0 { SUM } else { ATOM }),
            (Head::Truth(value), Some(Python)) => {
                ((if *value { "True" } else { "False" }).into(), ATOM)
            }
            (Head::Truth(value), _) => (value.to_string(), ATOM),
            (Head::Arith(Arith::Add), _) => self.infix(term, "+", [SUM, SUM, PRODUCT]),
            (Head::Arith(Arith::Sub), _) => self.infix(term, "-", [SUM, SUM, PRODUCT]),
            (Head::Arith(Arith::Mul), _) => self.infix(term, "*", [PRODUCT, PRODUCT, ATOM]),
            (Head::Arith(Arith::Div), _) if has_words => {
                self.infix(term, "//", [PRODUCT, PRODUCT, ATOM])
            }
            (Head::Arith(Arith::Mod), _) if has_words => {
                self.infix(term, "%", [PRODUCT, PRODUCT, ATOM])
            }
            (Head::Arith(Arith::Div), _) => self.call("floor_div", args),
            (Head::Arith(Arith::Mod), _) => self.call("floor_mod", args),
            (Head::Arith(Arith::Xor), _) => {
                let left = if args[0].head == term.head { BITS } else { ATOM };
                let right = if args[1].head == term.head { BITS } else { ATOM };
                self.infix(term, "^", [left, BITS, right])
            }
            (Head::Arith(Arith::And), _) => self.infix(term, "&", [ATOM, BITS, ATOM]),
            (Head::Arith(Arith::Min), Some(Cpp)) => self.call("std::min<long long>", args),
            (Head::Arith(Arith::Max), Some(Cpp)) => self.call("std::max<long long>", args),
            (Head::Arith(Arith::Min), Some(Rust)) => self.call("i64::min", args),
            (Head::Arith(Arith::Max), Some(Rust)) => self.call("i64::max", args),
            (Head::Arith(Arith::Gcd), Some(_)) => self.call("common_divisor", args),
            (Head::Distance, _) => {
                let name = if language == Some(Cpp) {
                    "std::llabs"
                } else if has_words {
                    "abs"
                } else {
                    "i64::abs"
                };
                self.call(name, &[Head::Arith(Arith::Sub).of(args)])
            }
            (Head::Golden, None) => {
                let (inner, base) = (self.at(&args[0], SUM), self.at(&args[0], ATOM));
                (format!("({inner} + isqrt(5 * {base} ** 2)) // 2"), PRODUCT)
            }
            (Head::Golden, _) => self.call("times_phi", args),
            (Head::FactorCount | Head::DivisorCount, None) => {
                (format!("len({})", self.call(functions_of(&term.head)[0], args).0), ATOM)
            }
            (Head::FactorCount, _) => self.call("factor_count", args),
            (Head::DivisorCount, _) => self.call("divisor_count", args),
            (Head::Arith(_) | Head::Unary(_), _) => self.call(functions_of(&term.head)[0], args),
            (Head::Lookup(items), Some(Cpp)) => {
                self.helpers.insert("std::vector");
                (
                    format!("std::vector<long long>{{{}}}[{}]", list(items), self.at(&args[0], IF)),
                    ATOM,
                )
            }
            (Head::Lookup(items), Some(Rust)) => {
                (format!("[{}][{} as usize]", list(items), self.at(&args[0], ATOM)), ATOM)
            }
            (Head::Lookup(items), _) => {
                (format!("[{}][{}]", list(items), self.at(&args[0], IF)), ATOM)
            }
            (Head::Compare(op), _) => {
                let symbols = [
                    (Compare::Eq, "=="),
                    (Compare::Ne, "!="),
                    (Compare::Lt, "<"),
                    (Compare::Le, "<="),
                    (Compare::Gt, ">"),
                ];
                let symbol = symbols.iter().find(|it| it.0 == *op).map_or(">=", |it| it.1);
                self.infix(term, symbol, [SUM, COMPARISON, SUM])
            }
            (Head::Among(items, wanted), _) => {
                let (subject, items) = (self.at(&args[0], SUM), list(items));
                let (word, sign) = if *wanted { ("in", "") } else { ("not in", "!") };
                match language {
                    Some(Rust) => {
                        (format!("{sign}matches!({subject}, {})", items.replace(",", " |")), ATOM)
                    }
                    Some(Cpp) => {
                        self.helpers.insert("among");
                        (format!("{sign}among({subject}, {{{items}}})"), ATOM)
                    }
                    _ => (format!("{subject} {word} [{items}]"), COMPARISON),
                }
            }
            (Head::Not, _) => (
                format!("{}{}", if has_words { "not " } else { "!" }, self.at(&args[0], ATOM)),
                NOT,
            ),
            (Head::And, _) => self.infix(term, if has_words { "and" } else { "&&" }, [AND; 3]),
            (Head::Or, _) => {
                // An `and` inside is bracketed too, for the reader.
                let [left, right] =
                    [0, 1].map(|it| if args[it].head == Head::Or { OR } else { NOT });
                self.infix(term, if has_words { "or" } else { "||" }, [left, OR, right])
            }
            (Head::If, _) => {
                let (condition, then, otherwise) =
                    (self.at(&args[0], OR), self.at(&args[1], OR), self.at(&args[2], IF));
                let text = match language {
                    Some(Cpp) => format!("{condition} ? {then} : {otherwise}"),
                    Some(Rust) => format!("if {condition} {{ {then} }} else {{ {otherwise} }}"),
                    _ => format!("{then} if {condition} else {otherwise}"),
                };
                (text, IF)
            }
        }
    }
}

/// Words that some language reserves, or that emitted code uses.
const TAKEN: &str = "_ None NULL EOF Self Some Ok Err abs alignas alignof and_eq abstract as asm assert async auto await become \
    bitand bitor bool box break case catch char class compl concept const constexpr continue crate decltype def default del \
    delete do double dyn elif enum errno except explicit export extern final finally float fn friend from gen global goto i64 \
    impl import inline int is lambda let linux long loop macro match math max min mod move mut mutable namespace new noexcept \
    nonlocal nullptr operator override pass priv private protected pub public raise ref register requires return self short \
    signed sizeof static std stdin stdout stderr struct super switch template this throw trait try type typedef typeid \
    typename typeof union unix unsafe unsigned unsized use using virtual void volatile where while with xor yield";

impl Term {
    /// In the rule language.
    pub fn show(&self, names: &[String]) -> String {
        Printer { names, language: None, helpers: BTreeSet::new() }.at(self, IF)
    }

    /// A function called `wins` or `grundy`, after the helpers that it calls.
    pub fn emit(&self, names: &[String], is_condition: bool, language: Language) -> String {
        let (source, comment) = match language {
            Language::Cpp => (include_str!("helpers/cpp.txt"), "// "),
            Language::Python => (include_str!("helpers/python.txt"), "# "),
            Language::Rust => (include_str!("helpers/rust.txt"), "// "),
        };
        // Each helper is headed by a comment that lists the names that need it.
        let heading = format!("{comment}for ");
        let helpers = source.split(&heading).filter_map(|it| it.split_once('\n'));
        let helpers: Vec<(Vec<&str>, &str)> =
            helpers.map(|(users, code)| (users.split(' ').collect(), code.trim())).collect();
        let is_safe = |name: &&String| {
            let is_taken = TAKEN
                .split(' ')
                .chain(helpers.iter().flat_map(|it| it.0.clone()))
                .any(|it| it == *name);
            name.is_ascii() && !is_taken && !name.starts_with("input_") && !name.contains("__")
        };
        let rename = |(index, name): (usize, &String)| {
            Some(name).filter(is_safe).cloned().unwrap_or(format!("input_{}", index + 1))
        };
        let names: Vec<String> = names.iter().enumerate().map(rename).collect();
        let mut printer =
            Printer { names: &names, language: Some(language), helpers: BTreeSet::new() };
        let body = printer.at(self, IF);
        let inputs =
            |show: fn(&String) -> String| names.iter().map(show).collect::<Vec<_>>().join(", ");
        let (function, kind) = if is_condition { ("wins", 0) } else { ("grundy", 1) };
        let function = match language {
            Language::Cpp => {
                let (result, inputs) =
                    (["bool", "long long"][kind], inputs(|it| format!("long long {it}")));
                format!("{result} {function}({inputs}) {{\n    return {body};\n}}\n")
            }
            Language::Python => {
                let (result, inputs) = (["bool", "int"][kind], inputs(|it| format!("{it}: int")));
                format!("def {function}({inputs}) -> {result}:\n    return {body}\n")
            }
            Language::Rust => {
                let (result, inputs) = (["bool", "i64"][kind], inputs(|it| format!("{it}: i64")));
                format!("pub fn {function}({inputs}) -> {result} {{\n    {body}\n}}\n")
            }
        };
        let needed =
            helpers.iter().filter(|it| it.0.iter().any(|name| printer.helpers.contains(name)));
        let gap = if language == Language::Python { "\n\n\n" } else { "\n\n" };
        needed.map(|it| it.1).chain([function.as_str()]).collect::<Vec<_>>().join(gap)
    }
}
