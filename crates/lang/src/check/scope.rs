//! What names mean, and how shorthands expand.

use indexmap::IndexMap;

use super::advice;
use crate::diagnostic::{Checked, Diagnostic, Span, suggest};
use crate::syntax::{Form, Name, Node, Shorthand, Statement};
use crate::{Builtin, Expr, Interval, Mistake, Op, Program, Type};

/// Shorthands can double an expression at each level, so their expansion needs a limit.
const MOST_NODES: usize = 1 << 20;

#[derive(Clone, Copy)]
pub enum Meaning<'a> {
    /// By its place among the declarations.
    Declared(usize),
    Shorthand(&'a Shorthand<'a>),
}

/// Where all the characters of a value come from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Provenance {
    /// This text or board.
    Declared(Op),
    /// The rules' own text, or more than one place.
    Elsewhere,
}

pub(crate) struct Checker<'a> {
    pub program: Program,
    pub statements: &'a [Statement<'a>],
    globals: IndexMap<&'a str, Meaning<'a>>,
    /// A shorthand's body sees only the globals that came before it.
    visible: usize,
    /// Innermost last. Each stands for a local slot or a plain value.
    pub locals: Vec<(&'a str, Expr)>,
    pub depth: usize,
    /// Where characters and texts are written out.
    pub quoted: foldhash::HashSet<Span>,
    /// The locals that hold characters.
    pub provenances: foldhash::HashMap<usize, Provenance>,
    /// What is known of each local's integers.
    pub local_ranges: foldhash::HashMap<usize, Interval>,
    /// The locals that name the edges of a graph, each with its call of `edges`.
    pub edge_lists: foldhash::HashMap<usize, Expr>,
    /// In a column of a table: each name in `winning(name)`, with the local that holds its list.
    pub winning: Option<Vec<(Name<'a>, usize)>>,
    nodes: usize,
}

impl<'a> Checker<'a> {
    pub fn new(program: Program, statements: &'a [Statement<'a>]) -> Self {
        let (globals, locals) = (IndexMap::new(), Vec::new());
        Self {
            program,
            statements,
            globals,
            visible: usize::MAX,
            locals,
            depth: 0,
            quoted: Default::default(),
            provenances: Default::default(),
            local_ranges: Default::default(),
            edge_lists: Default::default(),
            winning: None,
            nodes: 0,
        }
    }

    pub fn count_node(&mut self, span: Span) -> Checked<()> {
        self.nodes += 1;
        match self.nodes > MOST_NODES {
            true => Err(span.error(Mistake::TooManyOperations)),
            false => Ok(()),
        }
    }

    pub fn count_copy(&mut self, expr: &Expr) -> Checked<()> {
        self.count_node(expr.span)?;
        expr.args.iter().try_for_each(|arg| self.count_copy(arg))
    }

    pub fn bind_global(&mut self, name: Name<'a>, meaning: Meaning<'a>) -> Checked<()> {
        self.program.names.push(name.text.into());
        match self.globals.insert(name.text, meaning) {
            Some(_) => Err(name.span.error(Mistake::Redeclared(name.text.into()))),
            None => Ok(()),
        }
    }

    pub fn global(&self, name: &str) -> Option<Meaning<'a>> {
        let (index, _, meaning) = self.globals.get_full(name)?;
        (index < self.visible).then_some(*meaning)
    }

    pub fn local(&self, name: &str) -> Option<&Expr> {
        self.locals.iter().rev().find(|local| local.0 == name).map(|local| &local.1)
    }

    pub fn fresh_local(&mut self, ty: &Type, span: Span) -> (usize, Expr) {
        let slot = self.program.locals;
        self.program.locals += 1;
        (slot, Expr::new(Op::Local(slot), [], ty.clone(), span))
    }

    pub fn declared(&self, slot: usize, span: Span) -> Expr {
        let it = &self.program.declarations[slot];
        Expr::new(it.op(), [], it.ty.clone(), span)
    }

    pub fn name(&mut self, name: Name<'a>) -> Checked<Expr> {
        match (self.local(name.text), self.global(name.text)) {
            (Some(local), _) => Ok(Expr { span: name.span, ..local.clone() }),
            (_, Some(Meaning::Declared(slot))) => Ok(self.declared(slot, name.span)),
            (_, Some(Meaning::Shorthand(shorthand))) => {
                self.expand(shorthand, Vec::new(), name.span)
            }
            _ if Builtin::exists(name.text) && !self.is_ever_declared(name.text) => {
                Err(name.span.error(Mistake::Uncalled(name.text.into())))
            }
            _ => Err(self.unknown(name, "name")),
        }
    }

    fn is_ever_declared(&self, name: &str) -> bool {
        self.statements.iter().any(|statement| match statement {
            Statement::Declare(written) => written.names.iter().any(|other| other.text == name),
            Statement::Let(shorthand) => shorthand.name.text == name,
            _ => false,
        })
    }

    pub fn unknown(&self, name: Name, what: &'static str) -> Diagnostic {
        if self.is_ever_declared(name.text) {
            return name.span.error(Mistake::DeclaredLater(name.text.into()));
        }
        let locals = self.locals.iter().map(|local| local.0);
        let similar =
            suggest(name.text, locals.chain(self.globals.keys().copied()).chain(Builtin::names()));
        let help = advice::foreign_function(name.text).map(String::from).or(similar);
        name.span.error(Mistake::Unknown(what, name.text.into())).maybe_help(help)
    }

    /// Declares a shorthand. Types are checked at each use, since they depend on the arguments.
    pub fn define(&mut self, shorthand: &'a Shorthand<'a>) -> Checked<()> {
        let arguments = shorthand.arguments.as_deref().unwrap_or_default();
        distinct_names(arguments)?;
        if arguments.is_empty() {
            let used_turn = self.program.uses_turn;
            self.expr(&shorthand.body)?;
            self.program.uses_turn = used_turn;
        } else {
            self.resolve_names(&shorthand.body, &mut arguments.iter().map(|it| it.text).collect())?;
        }
        self.bind_global(shorthand.name, Meaning::Shorthand(shorthand))
    }

    fn resolve_names(&self, node: &'a Node<'a>, bound: &mut Vec<&'a str>) -> Checked<()> {
        let used = match &node.form {
            Form::Name(text) => Some(Name { text, span: node.span }),
            Form::Call(name, _) => Some(*name),
            _ => None,
        };
        let known = |name: &Name| bound.contains(&name.text) || Builtin::exists(name.text);
        if let Some(name) = used.filter(|name| !known(name) && self.global(name.text).is_none()) {
            return Err(self.unknown(name, "name"));
        }
        let outer = bound.len();
        if let Form::Comprehension(_, clauses) = &node.form {
            for clause in clauses {
                bound.extend(clause.names().iter().map(|name| name.text));
            }
        }
        node.form.children().into_iter().try_for_each(|child| self.resolve_names(child, bound))?;
        bound.truncate(outer);
        Ok(())
    }

    pub fn expand(
        &mut self,
        shorthand: &'a Shorthand<'a>,
        values: Vec<Expr>,
        span: Span,
    ) -> Checked<Expr> {
        let (name, names) =
            (shorthand.name.text, shorthand.arguments.as_deref().unwrap_or_default());
        if names.len() != values.len() {
            return Err(span.error(Mistake::argument_count(name, &[names.len()], values.len())));
        }
        let mut bindings = Vec::new();
        let inner = names
            .iter()
            .zip(values)
            .map(|(name, value)| (name.text, self.share(value, &mut bindings)));
        let inner = inner.collect();
        let locals = std::mem::replace(&mut self.locals, inner);
        let own_place = self.globals.get_index_of(name).unwrap_or(0);
        let visible = std::mem::replace(&mut self.visible, own_place);
        self.depth += bindings.len();
        let body = self.expr(&shorthand.body);
        self.depth -= bindings.len();
        (self.locals, self.visible) = (locals, visible);
        Ok(wrap(bindings, body?))
    }

    /// An expression for `value` that is cheap to repeat. What it needs is added to `bindings`.
    pub fn share(&mut self, value: Expr, bindings: &mut Vec<(usize, Expr)>) -> Expr {
        if value.args.is_empty() {
            return value;
        }
        let (slot, local) = self.fresh_local(&value.ty, value.span);
        self.note_provenance(slot, &value);
        self.note_edges(slot, &value);
        bindings.push((slot, value));
        local
    }
}

/// `body`, with the bindings evaluated first, in order.
pub(super) fn wrap(bindings: Vec<(usize, Expr)>, body: Expr) -> Expr {
    bindings.into_iter().rev().fold(body, |body, (slot, value)| {
        let (ty, span) = (body.ty.clone(), body.span);
        Expr::new(Op::Let(slot), [value, body], ty, span)
    })
}

pub(super) fn distinct_names(names: &[Name]) -> Checked<()> {
    let mut seen = foldhash::HashSet::default();
    match names.iter().find(|name| name.text != "_" && !seen.insert(name.text)) {
        Some(name) => Err(name.span.error(Mistake::Twice(name.text.into(), "named"))),
        None => Ok(()),
    }
}
