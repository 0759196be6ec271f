//! Claims and strategies: text that is read in the scope of finished rules.

use std::sync::Arc;

use super::check::Checker;
use super::diagnostic::Checked;
use super::{Assignment, Expr, Instance, MOST_SOURCE_BYTES, Machine, Program, Type, syntax};
use crate::runtime::{Budget, Error, Result};

/// Something read after the rules, with a machine that can evaluate its expressions.
#[derive(Clone)]
pub(crate) struct Addition<T> {
    pub content: T,
    /// The rules, with the added text and its locals.
    pub program: Arc<Program>,
    machine: Option<Machine>,
}

pub(crate) type Claim = Addition<Expr>;
pub(crate) type Choice = Addition<Settings>;

/// What a strategy says of its move.
#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub variables: Vec<(Arc<str>, Expr)>,
    pub fields: Vec<Assignment>,
}

impl<T> Addition<T> {
    /// The rules' source with `text` after it, on one line.
    fn extend(rules: &Program, name: &'static str, text: &str) -> Result<Program> {
        if text.len() > MOST_SOURCE_BYTES {
            return Err(Error::input(format!("{name} is larger than 1 MiB")));
        }
        let source = format!("{}\n{}", rules.source, text.replace(['\r', '\n'], " ").trim());
        Ok(Program { source, addition: Some((rules.source.len() + 1, name)), ..rules.clone() })
    }

    fn finish(mut program: Program, read: Checked<(T, usize)>) -> Result<Self> {
        let (content, locals) = read.map_err(|diagnostic| program.render(diagnostic))?;
        program.locals = locals;
        Ok(Self { content, program: Arc::new(program), machine: None })
    }

    /// The content, and a machine for it with the parameters of `instance`.
    pub fn with(&mut self, instance: &Instance, budget: &Budget) -> (&T, &mut Machine) {
        self.machine.take_if(|machine| machine.instance.params != instance.params);
        let new = || {
            let (params, ranges) = (instance.params.clone(), instance.ranges.clone());
            Machine::new(
                &Arc::new(Instance { program: self.program.clone(), params, ranges }),
                budget,
            )
        };
        (&self.content, self.machine.get_or_insert_with(new))
    }
}

impl Claim {
    pub fn read(rules: &Program, name: &'static str, text: &str, ty: &Type) -> Result<Self> {
        let program = Self::extend(rules, name, text)?;
        let read = (|| {
            let statements = syntax::parse(&rules.source)?;
            let node = syntax::parse_expression(&program.source, rules.source.len() + 1)?;
            let mut checker = Checker::after(Program::default(), &statements)?;
            Ok((checker.expect(&node, ty)?, checker.program.locals))
        })();
        Self::finish(program, read)
    }
}

impl Choice {
    pub fn read(rules: &Program, text: &str) -> Result<Self> {
        let program = Self::extend(rules, "the strategy", text)?;
        let read = (|| {
            let statements = syntax::parse(&rules.source)?;
            let written = syntax::parse_assignments(&program.source, rules.source.len() + 1)?;
            let mut checker = Checker::after(Program::default(), &statements)?;
            let mut settings = Settings::default();
            let variables = || rules.moves.iter().flat_map(|rule| &rule.variables).map(|it| &it.0);
            for assignment in &written {
                let name = assignment.field;
                let Some(variable) = variables().find(|it| ***it == *name.text) else {
                    let known: indexmap::IndexSet<&str> = variables()
                        .chain(rules.fields().map(|it| &it.name))
                        .map(|it| &**it)
                        .collect();
                    if !known.contains(name.text) {
                        let error = name
                            .span
                            .error(format!("`{}` is no loop variable or field", name.text));
                        return Err(error.help(format!(
                            "a strategy sets some of: {}",
                            Vec::from_iter(known).join(", ")
                        )));
                    }
                    settings.fields.push(checker.assignment(assignment, &settings.fields)?);
                    continue;
                };
                let is_repeated = settings.variables.iter().any(|it| it.0 == *variable);
                if is_repeated || assignment.cell.is_some() || assignment.operator.is_some() {
                    return Err(name
                        .span
                        .error(format!("a loop variable is set once, as `{variable} = …`")));
                }
                settings.variables.push((variable.clone(), checker.expr(&assignment.value)?));
            }
            Ok((settings, checker.program.locals))
        })();
        Self::finish(program, read)
    }
}
