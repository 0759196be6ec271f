//! A formula as an expression: in the rule language, or in a programming language.

use super::Language::{self, Cpp, Python, Rust};
use super::{Head, Helpers, Term};
use caniwin_lang::Builtin;
use caniwin_lang::arithmetic::{Arith, Compare};

/// The functions of the rule language that `head` is written with.
pub(super) fn functions_of(head: &Head) -> &'static [&'static str] {
    match head {
        Head::Arith(Arith::Min) => &["min"],
        Head::Arith(Arith::Max) => &["max"],
        Head::Arith(Arith::Gcd) => &["gcd"],
        Head::Distance => &["abs"],
        Head::Golden | Head::Surd(_) | Head::TimesRoot(_) | Head::SquareBelow => &["isqrt"],
        Head::HasDigit { .. } => &["digits"],
        Head::FactorCount => &["factors", "len", "max"],
        Head::DivisorCount => &["divisors", "len", "max"],
        Head::Unary(Builtin::V2) | Head::LowestBit => &["v2", "max"],
        Head::Unary(function) => std::slice::from_ref(&function.definition().name),
        _ => &[],
    }
}

/// How tightly an expression binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    If,
    Or,
    And,
    Not,
    Comparison,
    /// Always bracketed inside another operation, since languages differ on it.
    Bits,
    Sum,
    Product,
    Atom,
}

struct Printed {
    text: String,
    binding: Binding,
}

impl Binding {
    fn of(self, text: impl Into<String>) -> Printed {
        Printed { text: text.into(), binding: self }
    }
}

fn join(items: &[i64], separator: &str) -> String {
    items.iter().map(i64::to_string).collect::<Vec<_>>().join(separator)
}

pub(super) struct Printer<'a> {
    names: &'a [String],
    /// `None` is the rule language.
    language: Option<Language>,
    helpers: Helpers,
}

impl<'a> Printer<'a> {
    pub fn new(names: &'a [String], language: Option<Language>) -> Self {
        Self { names, language, helpers: Helpers::default() }
    }

    pub fn whole(&mut self, term: &Term) -> String {
        self.print(term).text
    }

    /// The same, and adds what it calls to `helpers`.
    pub fn noting(mut self, helpers: &mut Helpers, term: &Term) -> String {
        self.helpers = std::mem::take(helpers);
        let text = self.whole(term);
        *helpers = self.helpers;
        text
    }

    /// Whether the language writes `and`, `not` and `in`, and rounds division down.
    fn is_like_python(&self) -> bool {
        matches!(self.language, None | Some(Python))
    }

    /// In brackets, unless it binds at least as tightly as `least`.
    fn at(&mut self, term: &Term, least: Binding) -> String {
        let Printed { text, binding } = self.print(term);
        if binding < least { format!("({text})") } else { text }
    }

    fn call(&mut self, name: &'static str, args: &[Term]) -> Printed {
        self.helpers.add(name.split('<').next().unwrap_or(name));
        let args: Vec<_> = args.iter().map(|arg| self.whole(arg)).collect();
        Binding::Atom.of(format!("{name}({})", args.join(", ")))
    }

    fn infix(&mut self, args: &[Term], left: Binding, symbol: &str, right: Binding) -> String {
        format!("{} {symbol} {}", self.at(&args[0], left), self.at(&args[1], right))
    }

    fn print(&mut self, term: &Term) -> Printed {
        use Binding::{And, Atom, Comparison, Not, Or, Product, Sum};
        let args = &term.args[..];
        match (&term.head, self.language) {
            (Head::Variable(index), _) => Atom.of(&self.names[*index]),
            (Head::Number(value @ ..0), _) => Sum.of(value.to_string()),
            (Head::Number(value), _) => Atom.of(value.to_string()),
            (Head::Character(code), _) => Atom.of(self.character(*code)),
            (Head::Truth(value), Some(Python)) => Atom.of(if *value { "True" } else { "False" }),
            (Head::Truth(value), _) => Atom.of(value.to_string()),
            (Head::Arith(op), _) => self.arith(*op, args),
            (Head::Unary(function), _) => self.call(function.name(), args),
            (Head::Distance, language) => {
                let abs = match language {
                    Some(Cpp | Rust) => "magnitude",
                    Some(Python) | None => "abs",
                };
                self.call(abs, &[Head::Arith(Arith::Sub).of(args)])
            }
            (Head::Golden, None) => {
                let (inner, base) = (self.at(&args[0], Sum), self.at(&args[0], Atom));
                Product.of(format!("({inner} + isqrt(5 * {base} ** 2)) // 2"))
            }
            (Head::Golden, _) => self.call("times_phi", args),
            (Head::Surd(surd), _) => self.print(&surd.times(&args[0])),
            (Head::TimesRoot(radicand), None) => {
                Atom.of(format!("isqrt({radicand} * {} ** 2)", self.at(&args[0], Atom)))
            }
            (&Head::TimesRoot(radicand), _) => {
                self.call("times_root", &[args[0].clone(), Term::number(radicand)])
            }
            (Head::LowestBit, None) => Product.of(format!("2 ** {}", self.call("v2", args).text)),
            (Head::LowestBit, _) => self.call("lowest_bit", args),
            (Head::SquareBelow, None) => {
                Product.of(format!("{} ** 2", self.call("isqrt", args).text))
            }
            (Head::SquareBelow, _) => {
                Product.of(format!("{0} * {0}", self.call("isqrt", args).text))
            }
            (Head::HasDigit { digit, base }, None) => {
                Comparison.of(format!("{digit} in digits({}, {base})", self.whole(&args[0])))
            }
            (&Head::HasDigit { digit, base }, _) => {
                self.call("has_digit", &[args[0].clone(), Term::number(base), Term::number(digit)])
            }
            (Head::FactorCount, None) => {
                Atom.of(format!("len({})", self.call("factors", args).text))
            }
            (Head::FactorCount, _) => self.call("factor_count", args),
            (Head::DivisorCount, None) => {
                Atom.of(format!("len({})", self.call("divisors", args).text))
            }
            (Head::DivisorCount, _) => self.call("divisor_count", args),
            (Head::Lookup(items), _) => Atom.of(self.lookup(items, &args[0])),
            (Head::Compare(op), _) => Comparison.of(self.infix(args, Sum, symbol(*op), Sum)),
            (Head::In(items), _) => self.membership(&args[0], items, "in", ""),
            (Head::NotIn(items), _) => self.membership(&args[0], items, "not in", "!"),
            (Head::Not, _) => {
                let not = if self.is_like_python() { "not " } else { "!" };
                Not.of(format!("{not}{}", self.at(&args[0], Atom)))
            }
            (Head::And, _) => {
                let and = if self.is_like_python() { "and" } else { "&&" };
                And.of(self.infix(args, And, and, And))
            }
            (Head::Or, _) => {
                let or = if self.is_like_python() { "or" } else { "||" };
                // An `and` inside is bracketed too, for the reader.
                let least = |arg: &Term| if arg.head == Head::Or { Or } else { Not };
                Or.of(self.infix(args, least(&args[0]), or, least(&args[1])))
            }
            (Head::If, _) => Binding::If.of(self.choice(args)),
        }
    }

    fn arith(&mut self, op: Arith, args: &[Term]) -> Printed {
        use Binding::{Atom, Bits, Product, Sum};
        match (op, self.language) {
            (Arith::Add, Some(Cpp | Rust)) => self.call("add", args),
            (Arith::Sub, Some(Cpp | Rust)) => self.call("subtract", args),
            (Arith::Mul, Some(Cpp | Rust)) => self.call("multiply", args),
            (Arith::Add, _) => Sum.of(self.infix(args, Sum, "+", Product)),
            (Arith::Sub, _) => Sum.of(self.infix(args, Sum, "-", Product)),
            (Arith::Mul, _) => Product.of(self.infix(args, Product, "*", Atom)),
            (Arith::Div, Some(Cpp | Rust)) => self.call("floor_div", args),
            (Arith::Mod, Some(Cpp | Rust)) => self.call("floor_mod", args),
            (Arith::Div, _) => Product.of(self.infix(args, Product, "//", Atom)),
            (Arith::Mod, _) => Product.of(self.infix(args, Product, "%", Atom)),
            (Arith::Xor, _) => {
                let [left, right] = [&args[0], &args[1]].map(|arg| match arg.head {
                    // The rule language refuses a number beside `^`, which looks like a power.
                    Head::Number(2..) if self.language.is_none() => {
                        format!("({})", self.whole(arg))
                    }
                    Head::Arith(Arith::Xor) => self.at(arg, Bits),
                    _ => self.at(arg, Atom),
                });
                Bits.of(format!("{left} ^ {right}"))
            }
            (Arith::And, _) => Bits.of(self.infix(args, Atom, "&", Atom)),
            (Arith::Min, Some(Cpp)) => self.call("std::min<Wide>", args),
            (Arith::Max, Some(Cpp)) => self.call("std::max<Wide>", args),
            (Arith::Min, Some(Rust)) => self.call("i128::min", args),
            (Arith::Max, Some(Rust)) => self.call("i128::max", args),
            (Arith::Min, _) => self.call("min", args),
            (Arith::Max, _) => self.call("max", args),
            (Arith::Gcd, Some(_)) => self.call("common_divisor", args),
            (Arith::Gcd, None) => self.call("gcd", args),
            (Arith::Pow | Arith::Or | Arith::Shl | Arith::Shr, _) => {
                unreachable!("the search makes no formula with {op:?}")
            }
        }
    }

    /// In a programming language, as its code where quotes would need an escape.
    fn character(&self, code: i64) -> String {
        let Some(language) = self.language else { return in_single_quotes(code) };
        let plain = u8::try_from(code)
            .ok()
            .filter(|byte| byte.is_ascii_graphic() && !b"'\"\\".contains(byte));
        match (plain.map(char::from), language) {
            (None, _) => code.to_string(),
            (Some(character), Cpp) => format!("'{character}'"),
            (Some(character), Python) => format!("ord(\"{character}\")"),
            (Some(character), Rust) => format!("i128::from(b'{character}')"),
        }
    }

    fn lookup(&mut self, items: &[i64], index: &Term) -> String {
        let items = join(items, ", ");
        match self.language {
            Some(Cpp) => {
                self.helpers.add("item_at");
                format!("item_at({{{items}}}, {})", self.whole(index))
            }
            Some(Rust) => {
                self.helpers.add("item_at");
                format!("item_at(&[{items}], {})", self.whole(index))
            }
            Some(Python) | None => format!("[{items}][{}]", self.whole(index)),
        }
    }

    /// `word` says it in Python, and `sign` goes before a call elsewhere.
    fn membership(&mut self, subject: &Term, items: &[i64], word: &str, sign: &str) -> Printed {
        let subject = self.at(subject, Binding::Sum);
        match self.language {
            Some(Rust) => {
                Binding::Atom.of(format!("{sign}matches!({subject}, {})", join(items, " | ")))
            }
            Some(Cpp) => {
                self.helpers.add("among");
                Binding::Atom.of(format!("{sign}among({subject}, {{{}}})", join(items, ", ")))
            }
            Some(Python) | None => {
                Binding::Comparison.of(format!("{subject} {word} [{}]", join(items, ", ")))
            }
        }
    }

    fn choice(&mut self, args: &[Term]) -> String {
        let condition = self.at(&args[0], Binding::Or);
        let then = self.at(&args[1], Binding::Or);
        let otherwise = self.whole(&args[2]);
        match self.language {
            Some(Cpp) => format!("{condition} ? {then} : {otherwise}"),
            Some(Rust) => format!("if {condition} {{ {then} }} else {{ {otherwise} }}"),
            Some(Python) | None => format!("{then} if {condition} else {otherwise}"),
        }
    }
}

/// As the rule language writes a character. One that can't be seen stays a number.
fn in_single_quotes(code: i64) -> String {
    match u32::try_from(code).ok().and_then(char::from_u32) {
        Some(special @ ('\'' | '\\')) => format!("'\\{special}'"),
        Some(visible) if !visible.is_control() && visible != char::REPLACEMENT_CHARACTER => {
            format!("'{visible}'")
        }
        _ => code.to_string(),
    }
}

fn symbol(op: Compare) -> &'static str {
    match op {
        Compare::Eq => "==",
        Compare::Ne => "!=",
        Compare::Lt => "<",
        Compare::Le => "<=",
        Compare::Gt => ">",
        Compare::Ge => ">=",
    }
}

impl Term {
    /// In the rule language.
    pub fn show(&self, names: &[String]) -> String {
        Printer::new(names, None).whole(self)
    }
}
