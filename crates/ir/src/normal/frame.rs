//! The parameters and fields of a normal form, each with its value at a position as it is written.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::algebra::spell::{self, typed};
use crate::algebra::{Allowance, Known, Ranges};
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::{Declaration, Expr, Notation, Op, Program, Type};

#[derive(Clone)]
pub(super) struct Variable {
    pub declared: Declaration,
    /// Over the written parameters and fields.
    pub view: Expr,
    /// The view in the rule language, where a formula could mistake it for the written variable.
    pub meaning: Option<String>,
    /// The place of the written declaration that it stands for.
    pub written: Option<usize>,
}

#[derive(Clone)]
pub(super) struct Frame {
    pub params: Vec<Variable>,
    pub fields: Vec<Variable>,
    /// The view of `turn`, if the normal form has one.
    pub turn: Option<Expr>,
    /// Besides the ranges, what holds of every position of the normal form.
    pub invariants: Vec<Expr>,
    /// What must hold of a written position for it to have this form. Moves keep it true.
    pub conditions: Vec<Expr>,
    pub window: Option<Window>,
    pub allowance: Allowance,
    /// How many slots all the drafts of these rules have used.
    locals: Arc<AtomicUsize>,
}

/// A written list that is read as a part of a longer one. Views find that in two locals.
#[derive(Clone, Copy)]
pub(super) struct Window {
    /// Among the written fields.
    pub field: usize,
    pub base_slot: usize,
    pub offset_slot: usize,
    /// The end that no move changes, if there is one.
    pub anchor: Option<End>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    Front,
    Back,
}

impl Variable {
    pub fn expr(&self) -> Expr {
        name_of(&self.declared)
    }
}

pub(super) fn name_of(declared: &Declaration) -> Expr {
    typed(declared.op(), &[], declared.ty.clone())
}

impl Frame {
    pub fn of(program: &Program) -> Self {
        let variable = |(slot, declared): (usize, &Declaration)| Variable {
            declared: declared.clone(),
            view: name_of(declared),
            meaning: None,
            written: Some(slot),
        };
        let variables = program.declarations.iter().enumerate().map(variable);
        let (params, fields) = variables.partition(|variable| variable.declared.is_param);
        let (turn, locals) = (program.uses_turn.then(spell::turn), Arc::new(program.locals.into()));
        let (invariants, conditions, window, allowance) = Default::default();
        Self { params, fields, turn, invariants, conditions, window, allowance, locals }
    }

    pub fn fresh_slot(&self) -> usize {
        self.locals.fetch_add(1, Relaxed)
    }

    pub fn locals(&self) -> usize {
        self.locals.load(Relaxed)
    }

    /// What holds of every position.
    pub fn known(&self) -> Known {
        let declared =
            |variables: &[Variable]| variables.iter().map(|it| it.declared.clone()).collect();
        let ranges = Ranges { params: declared(&self.params), fields: declared(&self.fields) };
        Known::new(ranges, self.allowance.clone()).assuming(&self.invariants)
    }

    /// An expression of the normal form, over the written parameters and fields.
    pub fn as_written(&self, expr: &Expr) -> Expr {
        expr.replacing(&|part| match part.op {
            Op::Param(index) => Some(self.params[index].view.clone()),
            Op::Field(index) => Some(self.fields[index].view.clone()),
            Op::Turn => self.turn.clone(),
            _ => None,
        })
    }

    /// Arithmetic on parameters, in the rule language.
    pub fn quote(&self, expr: &Expr) -> Option<String> {
        let arg = |index: usize| self.quote(&expr.args[index]);
        let sign = match expr.op {
            Op::Param(index) => return Some(self.params[index].declared.name.to_string()),
            Op::Call(builtin) if expr.args.len() == 1 => {
                return Some(format!("{}({})", builtin.name(), arg(0)?));
            }
            Op::Arith(Arith::Add) => "+",
            Op::Arith(Arith::Sub) => "-",
            Op::Arith(Arith::Mul) => "*",
            Op::Arith(Arith::Div) => "//",
            _ => return expr.as_int().map(|number| number.to_string()),
        };
        Some(format!("({} {sign} {})", arg(0)?, arg(1)?))
    }

    /// Keeps the form to positions where `condition`, which is in its present terms, holds.
    pub fn require(&mut self, condition: &Expr) {
        self.conditions.push(self.as_written(condition));
    }

    /// Whether the position is made of numbers and conditions alone.
    pub fn is_numeric(&self) -> bool {
        self.fields.iter().all(|field| matches!(field.declared.ty, Type::Int | Type::Bool))
    }

    /// The indices of the fields of one type.
    pub fn fields_of(&self, ty: Type) -> impl Iterator<Item = usize> {
        (0..self.fields.len()).filter(move |&index| self.fields[index].declared.ty == ty)
    }

    /// Gives a field another type, and no range. `value` is in the present terms.
    pub fn retype(&mut self, field: usize, value: &Expr) {
        let view = self.as_written(value);
        let Variable { declared, written, .. } = &self.fields[field];
        let declared = Declaration { index: field, ..plain(&declared.name, &value.ty) };
        self.fields[field] = Variable { declared, view, meaning: None, written: *written };
    }

    /// A new parameter, and its expression. `view` is over the written ones.
    pub fn add_param(&mut self, declared: Declaration, view: Expr) -> Expr {
        let declared = Declaration { is_param: true, index: self.params.len(), ..declared };
        self.params.push(Variable { declared, view, meaning: None, written: None });
        self.params[self.params.len() - 1].expr()
    }
}

/// A field with no range.
pub(super) fn plain(name: &str, ty: &Type) -> Declaration {
    let (alphabet, low, high, start) = Default::default();
    let (name, ty, notation) = (name.into(), ty.clone(), Notation::Plain);
    Declaration { name, is_param: false, notation, alphabet, ty, index: 0, low, high, start }
}
