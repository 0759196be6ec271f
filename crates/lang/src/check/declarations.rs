//! `param` and `state` statements.

use super::advice;
use super::before_play;
use super::calls::{Argument, argument, call};
use super::scope::{Checker, Meaning};
use super::types::typed;
use crate::builtins::Takes;
use crate::diagnostic::Checked;
use crate::syntax::{self, Form, Name, Node};
use crate::{Alphabet, Builtin, Declaration, Expr, Mistake, Notation, Op, Type, Value};

const MOST_DECLARATIONS: usize = 1000;

/// What the name of a type stands for.
struct Kind {
    ty: Type,
    notation: Notation,
}

impl Kind {
    fn named(name: Name) -> Checked<Self> {
        let (ty, notation) = match name.text {
            "int" => (Type::Int, Notation::Plain),
            "bool" => (Type::Bool, Notation::Plain),
            "list" => (Type::ints(), Notation::Plain),
            "set" => (Type::Set, Notation::Plain),
            "text" => (Type::ints(), Notation::Text),
            "grid" => (Type::rows(), Notation::Plain),
            "board" => (Type::rows(), Notation::Board),
            "graph" => (Type::Graph, Notation::Graph),
            "digraph" => (Type::Graph, Notation::Digraph),
            "tree" => (Type::Graph, Notation::Tree),
            other => {
                let error = name.span.error(Mistake::Unknown("type", other.into()));
                return Err(error.help(advice::type_name(other)));
            }
        };
        Ok(Self { ty, notation })
    }
}

impl<'a> Checker<'a> {
    pub(super) fn declare(&mut self, written: &'a syntax::Declaration<'a>) -> Checked<()> {
        let (kind, start) = match (written.ty.map(Kind::named).transpose()?, &written.start) {
            (Some(kind), Some(node)) => {
                let start = self.start_of_kind(node, &kind)?;
                (kind, Some(start))
            }
            (None, Some(node)) => {
                let start = self.expr(node)?;
                (self.kind_of_start(node, &start, written), Some(start))
            }
            (kind, None) => {
                (kind.unwrap_or(Kind { ty: Type::Int, notation: Notation::Plain }), None)
            }
        };
        refuse_unstorable(written, &kind.ty, start.as_ref())?;
        let mut ends = [None, None];
        for (end, node) in ends.iter_mut().zip(&written.range) {
            *end = node.as_ref().map(|node| self.range_end(node, &kind.ty)).transpose()?;
        }
        let mut alphabet = None;
        if let Some(node) = &written.alphabet {
            let span = alphabet.insert(read_alphabet(node, kind.notation)?).span();
            ends = [span.low, span.high].map(|code| Some(Expr::int(code, node.span)));
        }
        let ([low, high], Kind { ty, notation }, is_param) = (ends, kind, written.is_param);
        let shared = Declaration {
            name: "".into(),
            is_param,
            notation,
            alphabet,
            ty,
            index: 0,
            low,
            high,
            start,
        };
        written.names.iter().try_for_each(|name| self.add_declaration(*name, shared.clone()))
    }

    fn add_declaration(&mut self, name: Name<'a>, mut declaration: Declaration) -> Checked<()> {
        let (slot, fields) = (self.program.declarations.len(), self.program.field_slots.len());
        if slot == MOST_DECLARATIONS {
            return Err(name.span.error(Mistake::TooManyDeclarations));
        }
        self.bind_global(name, Meaning::Declared(slot))?;
        declaration.name = name.text.into();
        declaration.index = if declaration.is_param { slot - fields } else { fields };
        for copy in [&declaration.low, &declaration.high, &declaration.start].into_iter().flatten()
        {
            self.count_copy(copy)?;
        }
        if let Some(start) = &declaration.start {
            self.refuse_strangers(start, &declaration)?;
        }
        self.program.field_slots.extend((!declaration.is_param).then_some(slot));
        self.program.declarations.push(declaration);
        Ok(())
    }

    /// A board may start as a text with `|` between its rows, and a graph as a list of edges.
    fn start_of_kind(&mut self, node: &'a Node<'a>, kind: &Kind) -> Checked<Expr> {
        let span = node.span;
        if let (Form::Text(text), Notation::Board) = (&node.form, kind.notation) {
            let row = |row| Expr::new(Op::Const(Value::codes(row)), [], Type::ints(), span);
            let rows: Vec<Expr> = text.split('|').map(row).collect();
            return Ok(Expr::new(Op::List, rows, Type::rows(), span));
        }
        let expr = self.expr(node)?;
        if kind.ty != Type::Graph || !matches!(expr.ty, Type::List(_)) {
            return typed(expr, &kind.ty, span);
        }
        let maker =
            if kind.notation == Notation::Digraph { Builtin::Digraph } else { Builtin::Graph };
        let edges = argument(maker.name(), Argument { expr, span }, Takes::Pairs, &[])?;
        Ok(call(maker, [edges], span))
    }

    fn kind_of_start(&self, node: &Node, start: &Expr, written: &syntax::Declaration) -> Kind {
        let has_alphabet = written.alphabet.is_some();
        let copied = self.program.declaration_named_by(&start.op).map(|other| other.notation);
        let notation = match &start.ty {
            Type::Graph if start.op == Op::Call(Builtin::Digraph) => Notation::Digraph,
            Type::Graph => copied.unwrap_or(Notation::Graph),
            ty if *ty == Type::rows() && (has_alphabet || self.program.is_board(start)) => {
                Notation::Board
            }
            ty if *ty == Type::ints() && (has_alphabet || matches!(node.form, Form::Text(_))) => {
                Notation::Text
            }
            _ => Notation::Plain,
        };
        Kind { ty: start.ty.clone(), notation }
    }

    fn range_end(&mut self, node: &'a Node<'a>, ty: &Type) -> Checked<Expr> {
        let end = self.expect(node, &Type::Int)?;
        if *ty == Type::Bool {
            Err(node.span.error(Mistake::RangeOfBoolean))
        } else if end.depends_on_state() {
            Err(node.span.error(Mistake::RangeOfState))
        } else {
            Ok(end)
        }
    }
}

fn refuse_unstorable(
    written: &syntax::Declaration,
    ty: &Type,
    start: Option<&Expr>,
) -> Checked<()> {
    let name = written.names[0];
    let Some(start) = start else { return Ok(()) };
    before_play(start)?;
    if ![Type::Int, Type::Bool, Type::Set, Type::ints(), Type::rows(), Type::Graph].contains(ty) {
        let error = start.span.error(Mistake::Unstorable(name.text.into(), ty.clone()));
        Err(error.help(advice::storage(start.item_type())))
    } else if written.is_param && start.depends_on_state() {
        Err(start.span.error(Mistake::ParameterOfState))
    } else {
        Ok(())
    }
}

fn read_alphabet(node: &Node, notation: Notation) -> Checked<Alphabet> {
    let (Form::Text(characters), Notation::Text | Notation::Board) = (&node.form, notation) else {
        return Err(node.span.error(Mistake::AlphabetWithoutText));
    };
    Alphabet::new(characters).ok_or_else(|| node.span.error(Mistake::EmptyAlphabet))
}
