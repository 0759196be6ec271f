//! Which function of boards, graphs or edges a call means, and the shorter ways to write its
//! arguments.

use super::advice;
use super::calls::{Argument, call, wrong_count};
use super::indexing::item;
use super::scope::Checker;
use crate::arithmetic::Compare;
use crate::builtins::{Takes, boards};
use crate::diagnostic::{Checked, Span};
use crate::{Builtin, Expr, Mistake, Op, Type};

impl Checker<'_> {
    /// The function called `name` that suits `arguments`, which are put in the form that it takes.
    pub(super) fn choose_function(
        &mut self,
        name: &str,
        arguments: &mut Vec<Argument>,
        bindings: &mut Vec<(usize, Expr)>,
        span: Span,
    ) -> Checked<Builtin> {
        let takes_cells = Builtin::named(name).any(|builtin| {
            matches!(builtin, Builtin::Inside | Builtin::CellsAround | Builtin::Ray)
        });
        if takes_cells {
            self.split_pairs(arguments, bindings);
        }
        self.refuse_grid_as_edges(name, arguments)?;
        let named = || Builtin::named(name);
        let is_for =
            |wanted: Takes| named().find(|builtin| builtin.definition().takes[0] == wanted);
        let by_type = match arguments.first().map(|first| &first.expr.ty) {
            Some(Type::Graph) => is_for(Takes::Graph),
            Some(Type::Set) => is_for(Takes::Set),
            Some(_) if self.is_about_cells(arguments) => is_for(Takes::Board),
            Some(_) => is_for(Takes::Pairs).or(is_for(Takes::Collection)),
            None => None,
        };
        let suits = |builtin: &Builtin| builtin.definition().accepts_count(arguments.len());
        let builtin = by_type.or(named().find(suits)).filter(suits).ok_or_else(|| {
            let usage = by_type.and_then(advice::usage);
            let cause = match named().any(|builtin| suits(&builtin)) {
                true => Mistake::OtherArguments(name.into(), arguments[0].expr.ty.clone()),
                false => wrong_count(name, arguments.len()),
            };
            span.error(cause).maybe_help(usage)
        })?;
        match builtin {
            Builtin::ReachableCells => self.spell_out_within(&mut arguments[..3], bindings)?,
            Builtin::ComponentsOfCells => self.spell_out_within(&mut arguments[..2], bindings)?,
            Builtin::Ray => self.list_characters(arguments)?,
            _ => {}
        }
        refuse_other_neighbours(builtin, arguments)?;
        Ok(builtin)
    }

    /// After the board, a cell or a direction may be given as a pair.
    fn split_pairs(&mut self, arguments: &mut Vec<Argument>, bindings: &mut Vec<(usize, Expr)>) {
        for place in [1, 3] {
            if arguments.get(place).is_some_and(|it| it.expr.ty == Type::pair()) {
                let Argument { expr, span } = arguments.remove(place);
                let halves = self.halves(expr, bindings).map(|expr| Argument { expr, span });
                arguments.splice(place..place, halves);
            }
        }
    }

    /// What a ray may pass can be one character.
    fn list_characters(&self, arguments: &mut [Argument]) -> Checked<()> {
        let [board, _, _, _, _, Argument { expr: within, span }] = arguments else { return Ok(()) };
        self.refuse_strangers_beside(within, &board.expr)?;
        if within.ty == Type::Int {
            *within = Expr::new(Op::List, [within.clone()], Type::ints(), *span);
        }
        Ok(())
    }

    /// A grid can be a board or a list of edges. The arguments after it tell which.
    fn is_about_cells(&self, arguments: &[Argument]) -> bool {
        let is_cells = |ty: &Type| *ty == Type::pair() || *ty == Type::list(Type::pair());
        let first = &arguments[0].expr;
        first.ty == Type::rows()
            && (arguments.iter().any(|argument| self.holds_characters(&argument.expr))
                || arguments[1..].iter().any(|argument| is_cells(&argument.expr.ty)))
    }

    /// In `components(b, [1])` on a grid, the 1 may be a vertex or what some cells hold. So may the
    /// last argument of `reachable`, if the start could be a cell.
    fn refuse_grid_as_edges(&self, name: &str, arguments: &[Argument]) -> Checked<()> {
        let within = match (name, arguments) {
            ("components", [_, within]) => within,
            ("reachable", [_, start, within]) if start.expr.ty == Type::ints() => within,
            _ => return Ok(()),
        };
        let is_grid = arguments[0].expr.ty == Type::rows() && !self.is_about_cells(arguments);
        let are_vertices = match within.expr.op {
            Op::ToSet => within.expr.args[0].op != Op::List,
            Op::Range => within.expr.args.iter().any(|end| end.as_int().is_none()),
            _ => within.expr.ty == Type::Set,
        };
        if !is_grid || are_vertices {
            return Ok(());
        }
        Err(within.span.error(Mistake::CellsOrVertices))
    }

    /// The row and the column of a pair.
    pub(super) fn halves(&mut self, pair: Expr, bindings: &mut Vec<(usize, Expr)>) -> [Expr; 2] {
        if let (Op::Tuple, [row, column]) = (&pair.op, &pair.args[..]) {
            return [row.clone(), column.clone()];
        }
        let pair = self.share(pair, bindings);
        [0, 1].map(|half| Expr::new(Op::Member(half), [pair.clone()], Type::Int, pair.span))
    }

    /// Where the last argument is a character or a text, puts the cells that hold one in its place.
    fn spell_out_within(
        &mut self,
        arguments: &mut [Argument],
        bindings: &mut Vec<(usize, Expr)>,
    ) -> Checked<()> {
        let [Argument { expr: board, .. }, .., Argument { expr: within, span }] = arguments else {
            return Ok(());
        };
        let is_empty_list = within.op == Op::List && within.args.is_empty();
        if is_empty_list || within.ty != Type::Int && within.ty != Type::ints() {
            return Ok(());
        }
        self.refuse_strangers_beside(within, board)?;
        let span = *span;
        *board = self.share(board.clone(), bindings);
        let [(row_slot, row), (column_slot, column)] =
            [(); 2].map(|()| self.fresh_local(&Type::Int, span));
        let content = item(item(board.clone(), row.clone(), span), column.clone(), span);
        let test = if within.ty == Type::Int { Op::Compare(Compare::Eq) } else { Op::Contains };
        let test = Expr::new(test, [content, within.clone()], Type::Bool, span);
        let pairs = |op, args: Vec<Expr>| Expr::new(op, args, Type::list(Type::pair()), span);
        let cell = Expr::new(Op::Tuple, [row, column], Type::pair(), span);
        let kept = pairs(Op::Filter, vec![test, pairs(Op::Yield, vec![cell])]);
        let all = call(Builtin::Cells, [board.clone()], span);
        *within = pairs(Op::For(vec![row_slot, column_slot]), vec![all, kept]);
        Ok(())
    }
}

fn refuse_other_neighbours(builtin: Builtin, arguments: &[Argument]) -> Checked<()> {
    let touching = match builtin {
        Builtin::CellsAround | Builtin::ReachableCells => arguments.get(3),
        Builtin::ComponentsOfCells => arguments.get(2),
        _ => None,
    };
    let Some(Argument { expr, span }) = touching else { return Ok(()) };
    boards::steps(expr.as_int()).map(drop).map_err(|fault| span.error(Mistake::Failed(fault)))
}
