//! A formula as a function. It knows the expressions that the search writes, and no others.

use foldhash::HashMap;

use super::language::Language::{self, Cpp, Python, Rust};
use super::language::{Function, Helpers};
use super::names::Names;
use crate::formula::derived::Argument;
use crate::formula::print::Binding::{And, Atom, Comparison, If, Not, Or, Product, Sum};
use crate::formula::print::{Printed, joined};
use crate::formula::{Derived, Formula};
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::{Builtin, Expr, Op, Program, Structure, Type, Value};

pub(super) struct Coder<'a> {
    pub language: Language,
    /// With the formula's text.
    pub program: &'a Program,
    pub helpers: &'a mut Helpers,
    pub names: Names,
    /// The code for each input and fold by its text, and for each list by the call that makes it.
    pub defined: HashMap<String, String>,
    /// The variable of every loop, and the item that the current one has there.
    pub index: String,
    pub item: String,
    pub derived: &'a [Derived],
    /// The code for each input, in order.
    inputs: Vec<String>,
    statements: String,
}

impl Formula {
    /// A function called `name`, which notes in `helpers` what it calls.
    pub(crate) fn function(&self, name: &str, language: Language, helpers: &mut Helpers) -> String {
        let (program, body) = (&*self.claim.program, &self.claim.content);
        let mut names = Names::new(language);
        let inputs = &names.for_inputs(&self.inputs);
        let index = names.for_variable("i");
        let (derived, (defined, item, statements)) = (&self.derived, Default::default());
        let mut coder = Coder {
            language,
            program,
            helpers,
            names,
            defined,
            index,
            item,
            derived,
            inputs: Vec::new(),
            statements,
        };
        for (written, input) in self.inputs.iter().zip(inputs) {
            let is_it = |op: &Op| {
                program.declaration_named_by(op).is_some_and(|it| *it.name == written.name)
            };
            let mut code = input.name.clone();
            match input.structure {
                Structure::Text => code = coder.define("codes", &[code]),
                Structure::Board => code = coder.define("code_rows", &[code]),
                Structure::Digraph => code = coder.define("arrows", &[code]),
                Structure::Graph | Structure::Tree => code = coder.define("adjacency", &[code]),
                Structure::List | Structure::Grid => coder.helpers.add("std::vector"),
                _ if language == Rust && body.mentions(&is_it) => {
                    coder.line(1, &format!("let {code} = i128::from({code});"))
                }
                _ => {}
            }
            coder.inputs.push(code.clone());
            coder.defined.insert(written.name.clone(), code);
        }
        let mut result = coder.print(body);
        if body.ty == Type::Int && language != Python {
            result = coder.call("narrow", &[result]);
        }
        let (statements, result) = (&coder.statements, &result.text);
        Function { name, returns: &body.ty, inputs, statements, result }.code(language)
    }
}

/// The argument of a call of `function`.
pub(super) fn argument_of(function: Builtin, expr: &Expr) -> Option<&Expr> {
    expr.args.first().filter(|_| expr.op == Op::Call(function))
}

fn operands_of(op: Arith, expr: &Expr) -> Option<[&Expr; 2]> {
    (expr.op == Op::Arith(op)).then(|| [&expr.args[0], &expr.args[1]])
}

fn base_of_square(expr: &Expr) -> Option<&Expr> {
    let [base, exponent] = operands_of(Arith::Pow, expr)?;
    (exponent.as_int() == Some(2)).then_some(base)
}

/// The `n` and the `radicand` of `isqrt(radicand * n ** 2)`.
fn times_root(expr: &Expr) -> Option<[&Expr; 2]> {
    let [radicand, square] = operands_of(Arith::Mul, argument_of(Builtin::Isqrt, expr)?)?;
    (radicand.as_int()? > 0).then_some([base_of_square(square)?, radicand])
}

/// The `n` of `(n + isqrt(5 * n ** 2)) // 2`.
fn times_phi(expr: &Expr) -> Option<&Expr> {
    let [sum, divisor] = operands_of(Arith::Div, expr)?;
    let [n, root] = operands_of(Arith::Add, sum)?;
    let [again, radicand] = times_root(root)?;
    (n == again && radicand.as_int()? == 5 && divisor.as_int()? == 2).then_some(n)
}

/// The helper that stands for `expr`, and its arguments. It makes no list, and no square that
/// would overflow.
fn idiom(expr: &Expr) -> Option<(&'static str, Vec<&Expr>)> {
    Some(match (&expr.op, &expr.args[..]) {
        _ if let Some(n) = times_phi(expr) => ("times_phi", vec![n]),
        _ if let Some(args) = times_root(expr) => ("times_root", args.into()),
        (Op::Arith(Arith::Pow), [base, exponent]) if base.as_int() == Some(2) => {
            ("lowest_bit", vec![argument_of(Builtin::V2, exponent)?])
        }
        (Op::Contains, [digit, digits]) if digits.op == Op::Call(Builtin::DigitsInBase) => {
            ("has_digit", vec![&digits.args[0], &digits.args[1], digit])
        }
        (Op::Call(Builtin::Min), [list]) if list.op == Op::Concat => {
            ("least_factor", vec![argument_of(Builtin::Factors, &list.args[0])?])
        }
        (Op::Call(Builtin::Len), [list]) => match argument_of(Builtin::Factors, list) {
            Some(n) => ("factor_count", vec![n]),
            None => ("divisor_count", vec![argument_of(Builtin::Divisors, list)?]),
        },
        _ => return None,
    })
}

pub(super) fn constant(expr: &Expr) -> i64 {
    expr.as_int().expect("the search writes a number here")
}

impl Coder<'_> {
    pub fn line(&mut self, depth: usize, code: &str) {
        self.statements += &format!("{}{code}\n", "    ".repeat(depth));
    }

    pub fn call(&mut self, name: &'static str, args: &[Printed]) -> Printed {
        self.helpers.add(name.split('<').next().unwrap_or(name));
        Printed::call(name, args)
    }

    pub fn input(&self, op: &Op) -> String {
        let declaration = self.program.declaration_named_by(op).expect("it is an input");
        self.defined[&*declaration.name].clone()
    }

    /// The derived input that `expr` is, if it is one.
    pub fn as_derived(&self, expr: &Expr) -> Option<&Derived> {
        let text = self.program.source.get(expr.span.range())?;
        self.derived.iter().find(|derived| derived.text == text)
    }

    /// The code of that.
    pub fn of_derived(&mut self, expr: &Expr) -> Option<String> {
        let Derived { helper, source, arguments, structure, .. } = self.as_derived(expr)?.clone();
        let code = |argument: Argument| match argument {
            Argument::Input(input) => self.inputs[input].clone(),
            Argument::Number(number) => number.to_string(),
        };
        let arguments: Vec<String> =
            [Argument::Input(source)].into_iter().chain(arguments).map(code).collect();
        Some(match structure {
            Structure::Int => {
                self.call(helper, &Vec::from_iter(arguments.iter().map(|it| Atom.of(it)))).text
            }
            _ => self.define(helper, &arguments),
        })
    }

    pub fn print(&mut self, expr: &Expr) -> Printed {
        if let Some(code) = self.of_derived(expr) {
            return Atom.of(code);
        } else if let Some((helper, args)) = idiom(expr) {
            let args = self.each(args);
            return self.call(helper, &args);
        }
        match (&expr.op, &expr.args[..]) {
            (Op::Const(Value::Bool(holds)), _) => self.truth(*holds),
            (Op::Const(_), _) if !self.program.literals(expr).numbers.is_empty() => {
                Printed::number(constant(expr))
            }
            (Op::Const(_), _) => Atom.of(self.character(constant(expr))),
            (Op::Param(_) | Op::Field(_), _) => Atom.of(self.input(&expr.op)),
            (Op::Local(_), _) => Atom.of(&self.item),
            (Op::Contains, _) => self.membership(expr, "in", ""),
            (Op::Not, [inner]) if inner.op == Op::Contains && inner.args[1].op == Op::List => {
                self.membership(inner, "not in", "!")
            }
            _ if let Some(root) = base_of_square(expr) => {
                Product.of(format!("{0} * {0}", self.print(root).text))
            }
            (_, [list, ..]) if matches!(list.ty, Type::List(_)) => Atom.of(self.of_list(expr)),
            (op, args) => {
                let args = self.each(args);
                self.operation(op, &args)
            }
        }
    }

    fn each<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<Printed> {
        exprs.into_iter().map(|expr| self.print(expr)).collect()
    }

    /// On integers and conditions.
    pub fn operation(&mut self, op: &Op, args: &[Printed]) -> Printed {
        let is_python = self.language == Python;
        match op {
            Op::Arith(op) => match self.helper_for(*op) {
                Some(helper) => self.call(helper, args),
                None => Printed::arith(*op, args),
            },
            Op::Call(Builtin::Abs) if !is_python => self.call("magnitude", args),
            Op::Call(function) => self.call(function.name(), args),
            Op::Compare(op) => Printed::compare(*op, args),
            Op::Not if is_python => Not.of(format!("not {}", args[0].at(Atom))),
            Op::Not => Not.of(format!("!{}", args[0].at(Atom))),
            Op::And => Printed::series(And, if is_python { "and" } else { "&&" }, args),
            Op::Or => Printed::series(Or, if is_python { "or" } else { "||" }, args),
            Op::If => If.of(self.language.choice(&args[0].at(Or), &args[1].at(Or), &args[2].text)),
            _ => unreachable!("the search makes no formula with {op:?}"),
        }
    }

    /// Where the language's own operator would overflow unseen, or round another way.
    fn helper_for(&self, op: Arith) -> Option<&'static str> {
        Some(match (op, self.language) {
            (Arith::Gcd, _) => "common_divisor",
            (_, Python) => return None,
            (Arith::Add, _) => "add",
            (Arith::Sub, _) => "subtract",
            (Arith::Mul, _) => "multiply",
            (Arith::Div, _) => "floor_div",
            (Arith::Mod, _) => "floor_mod",
            (Arith::Min, Cpp) => "std::min<Wide>",
            (Arith::Max, Cpp) => "std::max<Wide>",
            (Arith::Min, Rust) => "i128::min",
            (Arith::Max, Rust) => "i128::max",
            _ => return None,
        })
    }

    pub fn truth(&self, holds: bool) -> Printed {
        match self.language {
            Python => Atom.of(if holds { "True" } else { "False" }),
            Cpp | Rust => Atom.of(holds.to_string()),
        }
    }

    /// As its code, where quotes would need an escape.
    fn character(&self, code: i64) -> String {
        let is_plain = |byte: &u8| byte.is_ascii_graphic() && !b"'\"\\".contains(byte);
        match (u8::try_from(code).ok().filter(is_plain).map(char::from), self.language) {
            (None, _) => code.to_string(),
            (Some(character), Cpp) => format!("'{character}'"),
            (Some(character), Python) => format!("ord(\"{character}\")"),
            (Some(character), Rust) => format!("i128::from(b'{character}')"),
        }
    }

    /// `word` says it in Python, and `sign` goes before a call elsewhere.
    fn membership(&mut self, test: &Expr, word: &str, sign: &str) -> Printed {
        let (subject, list) = (self.print(&test.args[0]).at(Sum), &test.args[1]);
        match self.language {
            Cpp => {
                self.helpers.add("among");
                Atom.of(format!("{sign}among({subject}, {})", self.list(list)))
            }
            Python => Comparison.of(format!("{subject} {word} {}", self.list(list))),
            Rust => {
                let items = joined(list.args.iter().map(constant), " | ");
                Atom.of(format!("{sign}matches!({subject}, {items})"))
            }
        }
    }
}
