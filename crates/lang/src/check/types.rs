//! Gives an expression the type that its place wants, or says why it has another.

use super::advice;
use crate::diagnostic::{Checked, Diagnostic, Span};
use crate::{Expr, Mistake, Op, Type};

/// Whether `expr` has type `ty`, or can be given it because its lists are empty.
fn fits(expr: &Expr, ty: &Type) -> bool {
    let all = |args: &[Expr], ty| args.iter().all(|arg| fits(arg, ty));
    match (&expr.op, ty) {
        _ if expr.ty == *ty => true,
        (Op::List, Type::List(item)) => all(&expr.args, item),
        (Op::Tuple, Type::Tuple(types)) => {
            types.len() == expr.args.len()
                && expr.args.iter().zip(types).all(|(arg, ty)| fits(arg, ty))
        }
        (Op::If | Op::Let(_), _) => all(&expr.args[1..], ty),
        _ => false,
    }
}

fn retype(expr: &mut Expr, ty: &Type) {
    if expr.ty == *ty {
        return;
    }
    expr.ty = ty.clone();
    match (&expr.op, ty) {
        (Op::List, Type::List(item)) => expr.args.iter_mut().for_each(|arg| retype(arg, item)),
        (Op::Tuple, Type::Tuple(types)) => {
            expr.args.iter_mut().zip(types).for_each(|(arg, ty)| retype(arg, ty))
        }
        _ => expr.args[1..].iter_mut().for_each(|arg| retype(arg, ty)),
    }
}

/// Gives `expr` the type `ty`, or hands it back.
pub(super) fn convert(mut expr: Expr, ty: &Type) -> Result<Expr, Box<Expr>> {
    if !fits(&expr, ty) {
        return Err(Box::new(expr));
    }
    retype(&mut expr, ty);
    Ok(expr)
}

/// `expr` with the type `ty`, or an error at `span`.
pub(super) fn typed(expr: Expr, ty: &Type, span: Span) -> Checked<Expr> {
    convert(expr, ty).map_err(|found| mismatch(&found, span, ty))
}

pub(super) fn unify(left: Expr, right: Expr, span: Span) -> Checked<[Expr; 2]> {
    let ty = common_type([&left, &right].into_iter());
    Ok([typed(left, &ty, span)?, typed(right, &ty, span)?])
}

/// The type of the first expression, unless that only reflects an empty list.
pub(super) fn common_type<'e>(mut exprs: impl Iterator<Item = &'e Expr>) -> Type {
    let Some(first) = exprs.next() else { return Type::Int };
    exprs
        .fold(
            first,
            |best, next| if !fits(next, &best.ty) && fits(best, &next.ty) { next } else { best },
        )
        .ty
        .clone()
}

pub(super) fn mismatch(found: &Expr, span: Span, wanted: &Type) -> Diagnostic {
    // The two have one type.
    let or_text = if found.ty == Type::ints() { " or text" } else { "" };
    span.error(Mistake::WrongType(wanted.clone(), found.ty.clone(), or_text))
        .maybe_help(advice::conversion(found, wanted))
}
