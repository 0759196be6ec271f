//! The code for what a formula says of lists, with a loop for each fold.

use indexmap::IndexMap;

use super::expressions::{Coder, argument_of, constant};
use super::language::Language::{Cpp, Python, Rust};
use crate::formula::print::Binding::Atom;
use crate::formula::print::{Printed, joined};
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Builtin, Expr, Op, Type};

/// The variable in which a fold builds its result.
const RESULT: &str = "result";

/// The places of a list that a fold visits, and what it takes at each.
struct Walk<'a> {
    list: &'a Expr,
    first: i64,
    step: i64,
    /// How many places at the end are left out.
    spare: i64,
    /// Unless it takes the item itself.
    term: Option<&'a Expr>,
}

/// `[count(a, y) for y in a]`
fn is_multiplicities(list: &Expr) -> bool {
    let (Op::For(slots), [items, body]) = (&list.op, &list.args[..]) else { return false };
    let item = &body.args[0];
    argument_of(Builtin::Count, item) == Some(items) && item.args[1].op == Op::Local(slots[0])
}

impl<'a> Walk<'a> {
    fn of(source: &'a Expr, coder: &Coder) -> Self {
        let whole = Self { list: source, first: 0, step: 1, spare: 0, term: None };
        match (&source.op, &source.args[..]) {
            _ if coder.as_derived(source).is_some() => whole,
            (Op::Call(Builtin::Stepped), [list, first, _, step]) => {
                Self { first: constant(first), step: constant(step), ..Self::of(list, coder) }
            }
            (Op::For(_), [items, body]) if !is_multiplicities(source) => {
                Self { term: Some(&body.args[0]), ..Self::of(items, coder) }
            }
            // `0..len(list) - width`
            (Op::Range, [_, last]) => {
                let (len, width) = (&last.args[0], constant(&last.args[1]));
                Self { spare: width - 1, ..Self::of(&len.args[0], coder) }
            }
            // `[i for i in indices(list) if term] + [otherwise]`
            (Op::Concat, [places, _]) => Self::of(places, coder),
            _ => whole,
        }
    }
}

/// How a fold gets its result.
#[derive(Clone, Copy)]
enum Folding<'a> {
    Total(Arith),
    Extreme(Arith),
    Count,
    Any,
    All,
    /// The first place where the term holds, or else this.
    FirstPlace(&'a Expr),
}

impl<'a> Folding<'a> {
    /// `None` if `call` is no fold.
    fn of(call: &'a Expr) -> Option<Self> {
        let (Op::Call(function), [source, ..]) = (&call.op, &call.args[..]) else { return None };
        Some(match function {
            Builtin::Count => Self::Count,
            Builtin::Sum if *source.item_type() == Type::Bool => Self::Count,
            Builtin::Sum => Self::Total(Arith::Add),
            Builtin::Xor => Self::Total(Arith::Xor),
            Builtin::Gcd => Self::Total(Arith::Gcd),
            Builtin::Min if source.op == Op::Concat => Self::FirstPlace(&source.args[1].args[0]),
            Builtin::Min => Self::Extreme(Arith::Min),
            Builtin::Max => Self::Extreme(Arith::Max),
            Builtin::Any => Self::Any,
            Builtin::All => Self::All,
            _ => return None,
        })
    }
}

/// The outermost folds in an integer or a condition.
fn folds_in(expr: &Expr) -> Vec<&Expr> {
    match Folding::of(expr) {
        Some(_) => vec![expr],
        None if is_multiplicities(expr) => Vec::new(),
        None => expr.args.iter().flat_map(folds_in).collect(),
    }
}

impl Coder<'_> {
    /// An operation whose first argument is a list. Its code binds as tightly as a name.
    pub fn of_list(&mut self, expr: &Expr) -> String {
        match (&expr.op, &expr.args[..]) {
            _ if let Some(folding) = Folding::of(expr) => self.fold(folding, expr),
            (Op::Call(Builtin::Len), [list]) => {
                let list = self.list(list);
                self.len(&list)
            }
            (Op::Call(Builtin::Mex), [list]) => {
                // `mex(a + [0])` counts from 1.
                let (list, from) =
                    if list.op == Op::Concat { (&list.args[0], 1) } else { (list, 0) };
                let args = [Atom.of(self.list(list)), Printed::number(from)];
                self.call("least_absent", &args).text
            }
            (Op::Index, [list, place]) => self.indexed(list, place),
            (op, _) => unreachable!("the search makes no formula with {op:?}"),
        }
    }

    pub fn list(&mut self, list: &Expr) -> String {
        if let Some(name) = self.of_derived(list) {
            return name;
        }
        let (helper, given) = match (&list.op, &list.args[..]) {
            (Op::List, items) => {
                let items = joined(items.iter().map(constant), ", ");
                return match self.language {
                    Cpp => format!("{{{items}}}"),
                    Python => format!("[{items}]"),
                    Rust => format!("&[{items}]"),
                };
            }
            (Op::Reversed, [inner]) => match argument_of(Builtin::Sorted, inner) {
                Some(given) => ("falling", given),
                None => ("backwards", inner),
            },
            (_, [given, _]) if is_multiplicities(list) => ("multiplicities", given),
            (op, _) => return self.input(op),
        };
        let given = self.list(given);
        self.define(helper, &[given])
    }

    /// Gives a name to the collection that `helper` makes.
    pub fn define(&mut self, helper: &'static str, arguments: &[String]) -> String {
        let call = self.call(helper, &Vec::from_iter(arguments.iter().map(|it| Atom.of(it)))).text;
        if let Some(name) = self.defined.get(&call) {
            return name.clone();
        }
        let name = self.names.for_variable(&format!("{helper}_{}", arguments[0]));
        let definition = match self.language {
            Cpp => format!("const auto {name} = {call};"),
            Python => format!("{name} = {call}"),
            Rust => format!("let {name} = &{call};"),
        };
        self.line(1, &definition);
        self.defined.insert(call, name.clone());
        name
    }

    fn len(&self, list: &str) -> String {
        match self.language {
            Cpp => format!("static_cast<long long>({list}.size())"),
            Python => format!("len({list})"),
            Rust => format!("({list}.len() as i128)"),
        }
    }

    fn indexed(&mut self, list: &Expr, place: &Expr) -> String {
        let code = self.list(list);
        let place = match (&place.op, &place.args[..]) {
            _ if list.op == Op::List => self.print(place).text,
            (Op::Local(_), _) => return self.item_at(&code, &self.index),
            (Op::Arith(Arith::Add), [Expr { op: Op::Local(_), .. }, offset]) => {
                return self.item_at(&code, &format!("{} + {}", self.index, constant(offset)));
            }
            // The type checker has added the length to a place that counts from the end.
            (Op::Arith(Arith::Add), [_, from_end]) => constant(from_end).to_string(),
            _ => constant(place).to_string(),
        };
        self.checked_item_at(&code, &place)
    }

    /// At a place that is known to be in `list`.
    fn item_at(&self, list: &str, place: &str) -> String {
        match self.language {
            Cpp | Python => format!("{list}[{place}]"),
            Rust => format!("i128::from({list}[{place}])"),
        }
    }

    /// At any place, where -1 is the last. It stops if there is no such item.
    fn checked_item_at(&mut self, list: &str, place: &str) -> String {
        match self.language {
            Python => self.item_at(list, place),
            Cpp | Rust => self.call("item_at", &[Atom.of(list), Atom.of(place)]).text,
        }
    }

    /// Defines a local function, and gives its call. A fold may fail, as `min` of nothing does,
    /// so it must only run where the formula reaches it.
    fn fold(&mut self, folding: Folding, call: &Expr) -> String {
        let text = self.source_of(call);
        if let Some(code) = self.defined.get(&text) {
            return code.clone();
        }
        let (walk, wanted) = (Walk::of(&call.args[0], self), call.args.get(1));
        let inner = walk.term.into_iter().chain(wanted).flat_map(folds_in);
        let inner: IndexMap<String, String> =
            inner.map(|fold| (self.source_of(fold), self.print(fold).text)).collect();
        let list = self.list(walk.list);

        assert!(
            walk.term.is_none() || !matches!(folding, Folding::Extreme(_)),
            "`start` takes an item as it is"
        );
        let (stem, start) = self.start(folding, &list, walk.first);
        let name = self.names.for_variable(&format!("{stem}_{list}"));
        self.open_fold(&name, &call.ty, &start.text);
        self.keep_inner_folds(&inner, &list);
        self.item = self.item_at(&list, &self.index);
        let mut term = match walk.term {
            Some(term) => self.print(term),
            None => Atom.of(&self.item),
        };
        if let Some(wanted) = wanted {
            term = Printed::compare(Compare::Eq, &[term, self.print(wanted)]);
        }
        let next = self.next(folding, term);
        self.close_fold(&walk, &list, &next.text);

        self.defined.extend(inner);
        self.defined.insert(text, format!("{name}()"));
        format!("{name}()")
    }

    /// Unlike a quotation, it tells one kind of space from another.
    fn source_of(&self, call: &Expr) -> String {
        self.program.source[call.span.range()].to_owned()
    }

    /// What the fold's name begins with, and its result before the loop.
    fn start(&mut self, folding: Folding, list: &str, first: i64) -> (&'static str, Printed) {
        match folding {
            Folding::Total(_) => ("total", Printed::number(0)),
            Folding::Extreme(op) => {
                let stem = if op == Arith::Min { "least" } else { "greatest" };
                (stem, Atom.of(self.checked_item_at(list, &first.to_string())))
            }
            Folding::Count => ("count", Printed::number(0)),
            Folding::Any => ("some", self.truth(false)),
            Folding::All => ("every", self.truth(true)),
            Folding::FirstPlace(otherwise) => ("first", self.print(otherwise)),
        }
    }

    /// The result after one more `term`.
    fn next(&mut self, folding: Folding, term: Printed) -> Printed {
        let so_far = || Atom.of(RESULT);
        let (op, operand) = match folding {
            Folding::Total(op) | Folding::Extreme(op) => {
                return self.operation(&Op::Arith(op), &[so_far(), term]);
            }
            Folding::Any => return self.operation(&Op::Or, &[so_far(), term]),
            Folding::All => return self.operation(&Op::And, &[so_far(), term]),
            Folding::Count => (Arith::Add, "1".into()),
            Folding::FirstPlace(_) if self.language == Rust => {
                (Arith::Min, format!("({} as i128)", self.index))
            }
            Folding::FirstPlace(_) => (Arith::Min, self.index.clone()),
        };
        let if_it_holds = self.operation(&Op::Arith(op), &[so_far(), Atom.of(operand)]);
        self.operation(&Op::If, &[term, if_it_holds, so_far()])
    }

    fn open_fold(&mut self, name: &str, ty: &Type, start: &str) {
        let ty = self.language.wide_type(ty);
        self.helpers.add(ty);
        let (heading, first) = match self.language {
            Cpp => (
                format!("const auto {name} = [&]() -> {ty} {{"),
                format!("{ty} {RESULT} = {start};"),
            ),
            Python => (format!("def {name}() -> {ty}:"), format!("{RESULT} = {start}")),
            Rust => (format!("let {name} = || {{"), format!("let mut {RESULT}: {ty} = {start};")),
        };
        self.line(1, &heading);
        self.line(2, &first);
    }

    /// Computes each fold that the term uses once, rather than for every item.
    fn keep_inner_folds(&mut self, inner: &IndexMap<String, String>, list: &str) {
        if inner.is_empty() {
            return;
        }
        let leave_if_empty = match self.language {
            Cpp => format!("if ({list}.empty()) return {RESULT};"),
            Python => format!("if len({list}) == 0:\n            return {RESULT}"),
            Rust => format!("if {list}.is_empty() {{ return {RESULT}; }}"),
        };
        self.line(2, &leave_if_empty);
        for (text, call) in inner {
            let name = self.names.for_variable("inner");
            let keep = match self.language {
                Cpp => format!("const auto {name} = {call};"),
                Python => format!("{name} = {call}"),
                Rust => format!("let {name} = {call};"),
            };
            self.line(2, &keep);
            self.defined.insert(text.clone(), name);
        }
    }

    /// The loop, and the end of the function.
    fn close_fold(&mut self, walk: &Walk, list: &str, next: &str) {
        let (Walk { first, step, spare, .. }, index) = (walk, &self.index);
        let end = self.len(list) + &if *spare > 0 { format!(" - {spare}") } else { String::new() };
        let (heading, semicolon, ending) = match self.language {
            Cpp => (
                format!("for (long long {index} = {first}; {index} < {end}; {index} += {step})"),
                ";",
                format!("return {RESULT};\n    }};"),
            ),
            Python => (
                format!("for {index} in range({first}, {end}, {step}):"),
                "",
                format!("return {RESULT}\n"),
            ),
            Rust => {
                let places = format!("{first}..{list}.len().saturating_sub({spare})");
                let ending = format!("}}\n        {RESULT}\n    }};");
                (format!("for {index} in ({places}).step_by({step}) {{"), ";", ending)
            }
        };
        self.line(2, &heading);
        self.line(3, &format!("{RESULT} = {next}{semicolon}"));
        self.line(2, &ending);
    }
}
