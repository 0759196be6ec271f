//! Claims and strategies: text that is read in the scope of finished rules.

use std::sync::Arc;

use indexmap::IndexSet;

use super::check::Checker;
use super::diagnostic::Checked;
use super::{
    Assignment, Expr, Instance, MOST_SOURCE_BYTES, Machine, Mistake, Program, State, Type, Value,
    syntax,
};
use caniwin_core::runtime::{Budget, Error, Result};

/// Something read after the rules.
#[derive(Clone)]
pub struct Addition<T> {
    pub content: T,
    /// The rules, with the added text and its locals.
    pub program: Arc<Program>,
    /// Whether it is a column whose values are characters, which are shown as text.
    pub holds_characters: bool,
}

pub type Claim = Addition<Expr>;
pub type Choice = Addition<Settings>;

/// `winning(name)` in a column, whose list goes in the local at `slot`.
pub struct Winning {
    pub name: String,
    pub slot: usize,
}

/// What a strategy says of its move.
#[derive(Clone, Default)]
pub struct Settings {
    pub variables: Vec<(Arc<str>, Expr)>,
    pub fields: Vec<Assignment>,
}

impl<T> Addition<T> {
    /// Puts `text` after the rules' source, on one line. `read` gets that whole source, where the
    /// text begins and the rules' statements. It gives the content and how many locals that needs.
    fn new(
        rules: &Program,
        name: &'static str,
        text: &str,
        read: impl for<'a> FnOnce(&'a str, usize, &'a [syntax::Statement<'a>]) -> Checked<(T, usize)>,
    ) -> Result<Self> {
        if text.len() > MOST_SOURCE_BYTES {
            return Err(Error::input(Mistake::TooLong(name.into()).to_string()));
        }
        let source = format!("{}\n{}", rules.source, text.replace(['\r', '\n'], " ").trim());
        let start = rules.source.len() + 1;
        let mut program = Program { source, addition: Some((start, name)), ..rules.clone() };
        let mut statements = syntax::parse(&rules.source);
        if let (true, Ok(statements)) = (rules.is_of_one_item, &mut statements) {
            keep_to_one_item(statements);
        }
        let read = statements.and_then(|statements| read(&program.source, start, &statements));
        let (content, locals) = read.map_err(|diagnostic| program.render(diagnostic))?;
        program.locals = locals.max(rules.locals);
        Ok(Self { content, program: Arc::new(program), holds_characters: false })
    }

    /// A machine for the content, with the parameters of `instance`.
    pub fn machine(&self, instance: &Instance, budget: &Budget) -> Machine {
        Machine::new(&Arc::new(instance.under(self.program.clone())), budget)
    }
}

impl Program {
    /// What the statements are read into again. Those that are left out still own their locals.
    fn scope_of_addition(&self) -> Self {
        let is_derived = self.is_of_one_item || self.is_normal;
        Self { locals: if is_derived { self.locals } else { 0 }, ..Self::default() }
    }

    /// `expr`, which was read in the scope of `written`, over the declarations here that have the same names.
    fn by_names(&self, expr: &Expr, written: &Self) -> Expr {
        expr.replacing(&|part| {
            let name = &written.declaration_named_by(&part.op)?.name;
            let own = self.declarations.iter().find(|declared| declared.name == *name)?;
            Some(Expr { op: own.op(), ..part.clone() })
        })
    }
}

/// Leaves the scope of the game on one item: the parameters, and the list as an integer.
fn keep_to_one_item(statements: &mut Vec<syntax::Statement>) {
    let mut is_before_the_list = true;
    statements.retain_mut(|statement| match statement {
        syntax::Statement::Declare(list) if !list.is_param => {
            (list.ty, list.start, is_before_the_list) = (None, None, false);
            true
        }
        syntax::Statement::Declare(_) => true,
        syntax::Statement::Let(_) => is_before_the_list,
        _ => false,
    });
}

impl Claim {
    pub fn read(rules: &Program, name: &'static str, text: &str, ty: &Type) -> Result<Self> {
        Self::new(rules, name, text, |source, start, statements| {
            let node = syntax::parse_expression(source, start)?;
            let mut checker = Checker::after(rules.scope_of_addition(), statements)?;
            let claim = checker.expect(&node, ty)?;
            Ok((rules.by_names(&claim, &checker.program), checker.program.locals))
        })
    }

    /// The same text, about other rules with the same source.
    pub fn read_again(&self, rules: &Program) -> Result<Self> {
        let (start, name) = self.program.addition.expect("a claim is an addition");
        Self::read(rules, name, &self.program.source[start..], &self.content.ty)
    }

    /// An expression of type `ty` or else of any, and the lists of winning moves that it uses. `is_of_move` says which
    /// names those can list.
    pub fn read_column(
        rules: &Program,
        name: &'static str,
        text: &str,
        ty: Option<&Type>,
        is_of_move: impl Fn(&str) -> bool,
    ) -> Result<(Self, Vec<Winning>)> {
        let (mut lists, mut holds_characters) = (Vec::new(), false);
        let column = Self::new(rules, name, text, |source, start, statements| {
            let node = syntax::parse_expression(source, start)?;
            let mut checker = Checker::after(rules.scope_of_addition(), statements)?;
            checker.winning = Some(Vec::new());
            let expr = match ty {
                Some(ty) => {
                    let expr = checker.expect(&node, ty)?;
                    rules.by_names(&expr, &checker.program)
                }
                None => checker.expr(&node)?,
            };
            holds_characters = checker.holds_characters(&expr);
            for (name, slot) in checker.winning.take().unwrap_or_default() {
                if !is_of_move(name.text) {
                    return Err(name.span.error(Mistake::NotOfMove(name.text.into())));
                }
                lists.push(Winning { name: name.text.into(), slot });
            }
            Ok((expr, checker.program.locals))
        })?;
        Ok((Self { holds_characters, ..column }, lists))
    }

    pub fn evaluator(&self, budget: &Budget) -> Evaluator<'_> {
        Evaluator { claim: self, machine: None, budget: budget.clone() }
    }
}

/// Evaluates a claim at many positions, within one budget.
pub struct Evaluator<'a> {
    claim: &'a Claim,
    /// For the parameters last seen.
    machine: Option<Machine>,
    budget: Budget,
}

impl Evaluator<'_> {
    /// An integer, or a condition as 1 or 0.
    pub fn value(&mut self, instance: &Instance, state: &State) -> Result<i64> {
        self.value_with(instance, state, []).map(|value| value.int())
    }

    /// A value of any type, with these in its locals.
    pub fn value_with(
        &mut self,
        instance: &Instance,
        state: &State,
        locals: impl IntoIterator<Item = (usize, Value)>,
    ) -> Result<Value> {
        self.machine.take_if(|machine| machine.instance.params != instance.params);
        let machine =
            self.machine.get_or_insert_with(|| self.claim.machine(instance, &self.budget));
        locals.into_iter().for_each(|(slot, value)| machine.bind(slot, value));
        let value = machine.evaluate(state, &self.claim.content)?;
        Ok(if self.claim.holds_characters { value.as_text() } else { value })
    }
}

impl Choice {
    /// What messages call its text.
    pub const NAME: &str = "the strategy";

    pub fn read(rules: &Program, text: &str) -> Result<Self> {
        let variables = rules.moves.iter().flat_map(|rule| &rule.variables).map(|(name, _)| name);
        let variables: IndexSet<&str> = variables.map(|name| &**name).collect();
        let fields: IndexSet<&str> = rules.fields().map(|field| &*field.name).collect();
        Self::new(rules, Self::NAME, text, |source, start, statements| {
            let written = syntax::parse_assignments(source, start)?;
            let mut checker = Checker::after(rules.scope_of_addition(), statements)?;
            let mut settings = Settings::default();
            for assignment in &written {
                let (name, span) = (assignment.field.text, assignment.field.span);
                if variables.contains(name) {
                    let is_repeated = settings.variables.iter().any(|(set, _)| **set == *name);
                    if is_repeated || !assignment.cells.is_empty() || assignment.operator.is_some()
                    {
                        return Err(span.error(Mistake::VariableNotSetOnce(name.into())));
                    }
                    settings.variables.push((name.into(), checker.expr(&assignment.value)?));
                } else if fields.contains(name) {
                    settings.fields.push(checker.assignment(assignment, &settings.fields)?);
                } else {
                    let known: Vec<&str> = variables.union(&fields).copied().collect();
                    let error = span.error(Mistake::NotOfMove(name.into()));
                    return Err(
                        error.help(format!("a strategy sets some of: {}", known.join(", ")))
                    );
                }
            }
            Ok((settings, checker.program.locals))
        })
    }
}
