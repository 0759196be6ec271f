//! A formula over inputs of any kind as a function, with a loop for each fold.

#[cfg(test)]
mod reference;
#[cfg(test)]
mod samples;
#[cfg(test)]
mod tests;

use foldhash::HashMap;

use super::{Expression, Feature, Fold, Folding, Order, WINDOW};
use crate::formula::Language::{Cpp, Python, Rust};
use crate::formula::emit::{Function, Helpers, Returns};
use crate::formula::emit_names::Names;
use crate::formula::print::Printer;
use crate::formula::{Head, Language, Term};
use caniwin_lang::Structure;
use caniwin_lang::arithmetic::Arith;

/// The variable in which a fold builds its result.
const RESULT: &str = "result";

struct Coder<'a> {
    language: Language,
    helpers: &'a mut Helpers,
    names: Names,
    /// Of each input's numbers, which for a text are its codes.
    lists: Vec<String>,
    /// The name of each list that is made of another, by the call that makes it.
    derived: HashMap<String, String>,
    index: String,
    /// The code of each variable.
    variables: Vec<String>,
    /// The variables that are folds.
    folds: Vec<usize>,
    statements: String,
}

impl Expression {
    /// A function called `name`, which notes in `helpers` what it calls.
    pub fn function(
        &self,
        name: &str,
        returns: Returns,
        language: Language,
        helpers: &mut Helpers,
    ) -> String {
        let mut names = Names::new(language);
        let inputs = names.for_inputs(&self.inputs);
        let lists = inputs.iter().map(|input| input.name.clone()).collect();
        let (index, variables) = (names.for_variable("i"), vec![String::new(); WINDOW]);
        let mut coder = Coder {
            language,
            helpers,
            names,
            lists,
            derived: HashMap::default(),
            index,
            variables,
            folds: Vec::new(),
            statements: String::new(),
        };
        for (place, input) in inputs.iter().enumerate() {
            match input.structure {
                Structure::Text => coder.lists[place] = coder.derived_list("codes", &input.name),
                Structure::List => coder.helpers.add("std::vector"),
                _ => {}
            }
        }
        for (index, feature) in self.features.iter().enumerate() {
            let code = if self.needs(index) { coder.feature(feature) } else { String::new() };
            coder.variables.push(code);
        }
        let mut result = coder.term(&self.term);
        if matches!((returns, language), (Returns::Integer, Cpp | Rust)) {
            coder.helpers.add("narrow");
            result = format!("narrow({result})");
        }
        Function { name, returns, inputs: &inputs, statements: &coder.statements, result: &result }
            .code(language)
    }
}

impl Coder<'_> {
    fn term(&mut self, term: &Term) -> String {
        Printer::new(&self.variables, Some(self.language)).noting(self.helpers, term)
    }

    fn line(&mut self, depth: usize, code: &str) {
        self.statements += &format!("{}{code}\n", "    ".repeat(depth));
    }

    /// Gives a name to what the helper `function` makes of `list`.
    fn derived_list(&mut self, function: &'static str, list: &str) -> String {
        let call = format!("{function}({list})");
        if let Some(name) = self.derived.get(&call) {
            return name.clone();
        }
        self.helpers.add(function);
        let name = self.names.for_variable(&format!("{function}_{list}"));
        self.line(
            1,
            &match self.language {
                Cpp => format!("const std::vector<long long> {name} = {function}({list});"),
                Python => format!("{name} = {function}({list})"),
                Rust => format!("let {name} = &{function}({list})[..];"),
            },
        );
        self.derived.insert(call, name.clone());
        name
    }

    fn len(&self, list: &str) -> String {
        match self.language {
            Cpp => format!("static_cast<long long>({list}.size())"),
            Python => format!("len({list})"),
            Rust => format!("({list}.len() as i128)"),
        }
    }

    /// The item of `list` at a place that is known to be in it.
    fn item(&self, list: &str, place: &str) -> String {
        match self.language {
            Cpp | Python => format!("{list}[{place}]"),
            Rust => format!("i128::from({list}[{place}])"),
        }
    }

    /// The same at any place, where -1 is the last. It stops if there is no such item.
    fn checked_item(&mut self, list: &str, place: i64) -> String {
        if self.language == Python {
            return format!("{list}[{place}]");
        }
        self.helpers.add("item_at");
        format!("item_at({list}, {place})")
    }

    /// An expression that binds as tightly as a name.
    fn feature(&mut self, feature: &Feature) -> String {
        match *feature {
            Feature::Integer(input) => {
                let name = self.lists[input].clone();
                if self.language == Rust {
                    self.line(1, &format!("let {name} = i128::from({name});"));
                }
                name
            }
            Feature::Len(input) => self.len(&self.lists[input]),
            Feature::First(input) => self.checked_item(&self.lists[input].clone(), 0),
            Feature::Last(input) => self.checked_item(&self.lists[input].clone(), -1),
            Feature::Mex { input, from } => {
                self.helpers.add("least_absent");
                format!("least_absent({}, {from})", self.lists[input])
            }
            Feature::Fold(ref fold) => self.fold(fold),
        }
    }

    /// Defines a local function, and gives its call. A fold may fail, as `min` of nothing does,
    /// so it must only run where the formula reaches it.
    fn fold(&mut self, fold: &Fold) -> String {
        let given = self.lists[fold.input].clone();
        let list = match fold.view.order {
            Order::Given => given,
            Order::Reversed => self.derived_list("backwards", &given),
            Order::Falling => self.derived_list("falling", &given),
            Order::Multiplicities => self.derived_list("multiplicities", &given),
        };
        let outside = self.variables.clone();
        let steps = Steps::of(fold, outside.len());
        let index = &self.index;
        let place =
            if self.language == Rust { format!("({index} as i128)") } else { index.clone() };
        self.variables.extend([RESULT.into(), place, self.len(&list)]);

        let name = self.names.for_variable(&format!("{}_{list}", steps.stem));
        if steps.start.uses(0) {
            for offset in 0..fold.width {
                self.variables[offset] =
                    self.checked_item(&list, (first_place(fold) + offset) as i64);
            }
        }
        self.open_fold(&name, &steps);
        self.keep_inner_folds(fold, &list);
        self.fold_loop(fold, &list, &steps.next);
        self.close_fold();

        self.variables = outside;
        self.folds.push(self.variables.len());
        format!("{name}()")
    }

    fn open_fold(&mut self, name: &str, steps: &Steps) {
        let (ty, start) = (steps.returns.wide_name(self.language), self.term(&steps.start));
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

    fn close_fold(&mut self) {
        match self.language {
            Cpp => self.line(2, &format!("return {RESULT};\n    }};")),
            Python => self.line(2, &format!("return {RESULT}\n")),
            Rust => self.line(2, &format!("{RESULT}\n    }};")),
        }
    }

    /// Computes each fold that the term uses once, rather than for every item.
    fn keep_inner_folds(&mut self, fold: &Fold, list: &str) {
        let inner: Vec<usize> =
            self.folds.iter().copied().filter(|&variable| fold.term.uses(variable)).collect();
        if inner.is_empty() {
            return;
        }
        let leave_if_empty = match self.language {
            Cpp => format!("if ({list}.empty()) return {RESULT};"),
            Python => format!("if len({list}) == 0:\n            return {RESULT}"),
            Rust => format!("if {list}.is_empty() {{ return {RESULT}; }}"),
        };
        self.line(2, &leave_if_empty);
        for variable in inner {
            let name = self.names.for_variable("inner");
            let call = std::mem::replace(&mut self.variables[variable], name.clone());
            let keep = match self.language {
                Cpp => format!("const auto {name} = {call};"),
                Python => format!("{name} = {call}"),
                Rust => format!("let {name} = {call};"),
            };
            self.line(2, &keep);
        }
    }

    fn fold_loop(&mut self, fold: &Fold, list: &str, next: &Term) {
        let index = self.index.clone();
        self.variables[0] = self.item(list, &index);
        for offset in 1..fold.width {
            self.variables[offset] = self.item(list, &format!("{index} + {offset}"));
        }
        let next = self.term(next);
        let (first, step) = (first_place(fold), if fold.view.alternate.is_some() { 2 } else { 1 });
        let spare = fold.width - 1;
        let less_spare = if spare > 0 { format!(" - {spare}") } else { String::new() };
        match self.language {
            Cpp => {
                let end = self.len(list);
                self.line(2, &format!("for (long long {index} = {first}; {index} < {end}{less_spare}; {index} += {step})"));
                self.line(3, &format!("{RESULT} = {next};"));
            }
            Python => {
                self.line(
                    2,
                    &format!("for {index} in range({first}, len({list}){less_spare}, {step}):"),
                );
                self.line(3, &format!("{RESULT} = {next}"));
            }
            Rust => {
                self.line(2, &format!("for {index} in ({first}..{list}.len().saturating_sub({spare})).step_by({step}) {{"));
                self.line(3, &format!("{RESULT} = {next};"));
                self.line(2, "}");
            }
        }
    }
}

fn first_place(fold: &Fold) -> usize {
    fold.view.alternate.unwrap_or(0)
}

/// How a fold gets its result.
struct Steps {
    /// What its name begins with.
    stem: &'static str,
    returns: Returns,
    /// The result before the loop. Any items in it are the first ones.
    start: Term,
    /// The result after one more item.
    next: Term,
}

impl Steps {
    /// The three variables from `first_own` on are the result so far, the place and the length.
    fn of(fold: &Fold, first_own: usize) -> Self {
        let [so_far, place, len] = [0, 1, 2].map(|offset| Term::variable(first_own + offset));
        let term = fold.term.clone();
        let number = |stem, start, next| Self { stem, returns: Returns::Integer, start, next };
        let truth = |stem, start, next| Self { stem, returns: Returns::Truth, start, next };
        match fold.kind {
            Folding::By(op @ (Arith::Min | Arith::Max)) => {
                let stem = if op == Arith::Min { "least" } else { "greatest" };
                number(stem, term.clone(), Head::Arith(op).of([so_far, term]))
            }
            Folding::By(op) => number("total", Term::number(0), Head::Arith(op).of([so_far, term])),
            Folding::Count => {
                let one_more = so_far.clone().arith(Arith::Add, 1);
                number("count", Term::number(0), Head::If.of([term, one_more, so_far]))
            }
            Folding::Any => truth("some", Term::truth(false), Head::Or.of([so_far, term])),
            Folding::All => truth("every", Term::truth(true), Head::And.of([so_far, term])),
            Folding::FirstPlace { short_by } => {
                let start = len.arith(Arith::Sub, short_by).tidied();
                let earliest = Head::Arith(Arith::Min).of([so_far.clone(), place]);
                number("first", start, Head::If.of([term, earliest, so_far]))
            }
        }
    }
}
