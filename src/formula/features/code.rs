//! A formula over inputs of any kind as a function, with a loop for each fold.

use foldhash::HashMap;

use super::{Expression, Feature, Fold, Folding, Order, WINDOW};
use crate::formula::Language::{Cpp, Python, Rust};
use crate::formula::emit::{Function, Helpers, Names, Returns};
use crate::formula::print::Printer;
use crate::formula::{Head, Language, Term};
use crate::language::Structure;
use crate::language::arithmetic::Arith;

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
        let (index, variables) = (names.fresh("i"), vec![String::new(); WINDOW]);
        let mut coder = Coder {
            language,
            helpers,
            names,
            lists,
            derived: HashMap::default(),
            index,
            variables,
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
        let result = coder.term(&self.term);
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
        let name = self.names.fresh(&format!("{list}_{function}"));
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
            Rust => format!("({list}.len() as i64)"),
        }
    }

    /// An expression that binds as tightly as a name.
    fn feature(&mut self, feature: &Feature) -> String {
        match (feature, self.language) {
            (Feature::Integer(input), _) => self.lists[*input].clone(),
            (Feature::Len(input), _) => self.len(&self.lists[*input]),
            (Feature::First(input), _) => format!("{}[0]", self.lists[*input]),
            (Feature::Last(input), Cpp) => format!("{}.back()", self.lists[*input]),
            (Feature::Last(input), Python) => format!("{}[-1]", self.lists[*input]),
            (Feature::Last(input), Rust) => format!("{0}[{0}.len() - 1]", self.lists[*input]),
            (Feature::Mex { input, from }, _) => {
                self.helpers.add("least_absent");
                format!("least_absent({}, {from})", self.lists[*input])
            }
            (Feature::Fold(fold), _) => self.fold(fold),
        }
    }

    fn fold(&mut self, fold: &Fold) -> String {
        let given = self.lists[fold.input].clone();
        let list = match fold.view.order {
            Order::Given => given,
            Order::Reversed => self.derived_list("backwards", &given),
            Order::Falling => self.derived_list("falling", &given),
            Order::Multiplicities => self.derived_list("multiplicities", &given),
        };
        // Three more variables for the length of this loop: the result so far, the place and the length.
        let [so_far, place, len] =
            [0, 1, 2].map(|offset| Term::variable(self.variables.len() + offset));
        let term = fold.term.clone();
        let (stem, start, next) = match fold.kind {
            Folding::By(op @ Arith::Min) => {
                ("least", Term::number(i64::MAX), Head::Arith(op).of([so_far, term]))
            }
            Folding::By(op @ Arith::Max) => {
                ("greatest", Term::number(-i64::MAX), Head::Arith(op).of([so_far, term]))
            }
            Folding::By(op) => ("total", Term::number(0), Head::Arith(op).of([so_far, term])),
            Folding::Count => (
                "count",
                Term::number(0),
                Head::If.of([term, so_far.clone().arith(Arith::Add, 1), so_far]),
            ),
            Folding::Any => ("some", Term::truth(false), so_far.join(Head::Or, term)),
            Folding::All => ("every", Term::truth(true), so_far.join(Head::And, term)),
            Folding::FirstPlace { short_by } => (
                "first",
                len.arith(Arith::Sub, short_by).tidied(),
                Head::If.of([term, Head::Arith(Arith::Min).of([so_far.clone(), place]), so_far]),
            ),
        };
        let (name, index) = (self.names.fresh(&format!("{stem}_{list}")), self.index.clone());
        let place = if self.language == Rust { format!("({index} as i64)") } else { index.clone() };
        self.variables.extend([name.clone(), place, self.len(&list)]);
        self.variables[0] = format!("{list}[{index}]");
        (1..WINDOW)
            .for_each(|offset| self.variables[offset] = format!("{list}[{index} + {offset}]"));
        let returns = if matches!(fold.kind, Folding::Any | Folding::All) {
            Returns::Truth
        } else {
            Returns::Integer
        };
        let (ty, start, next) = (returns.name(self.language), self.term(&start), self.term(&next));
        self.variables.truncate(self.variables.len() - 3);

        let (first, step) = fold.view.alternate.map_or((0, 1), |first| (first, 2));
        let spare = fold.width - 1;
        let less_spare = if spare > 0 { format!(" - {spare}") } else { String::new() };
        match self.language {
            Cpp => {
                let end = self.len(&list);
                self.line(1, &format!("{ty} {name} = {start};"));
                self.line(1, &format!("for (long long {index} = {first}; {index} < {end}{less_spare}; {index} += {step})"));
                self.line(2, &format!("{name} = {next};"));
            }
            Python => {
                self.line(1, &format!("{name} = {start}"));
                self.line(
                    1,
                    &format!("for {index} in range({first}, len({list}){less_spare}, {step}):"),
                );
                self.line(2, &format!("{name} = {next}"));
            }
            Rust => {
                self.line(1, &format!("let mut {name}: {ty} = {start};"));
                self.line(1, &format!("for {index} in ({first}..{list}.len().saturating_sub({spare})).step_by({step}) {{"));
                self.line(2, &format!("{name} = {next};"));
                self.line(1, "}");
            }
        }
        name
    }
}
