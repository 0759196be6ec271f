//! Moves that pick their indices in rising order, as in `for j in i + 1..len(a) - 1`.
//!
//! Such a move ignores the order of the items if it treats those indices alike. That is shown by
//! swapping two, renaming the other loop variables, and finding the same move up to the order of
//! operands, conditions and new items.

use super::blind::BlindMove;
use caniwin_ir::linear::{Constants, Linear};
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Builtin, Expr, Op, Type};

/// Renamings are tried one by one, and eight variables have 764.
const MOST_VARIABLES: usize = 8;

/// Pairs of slots that change places.
type Swaps = Vec<[usize; 2]>;

impl BlindMove<'_> {
    /// Whether the move would offer nothing new if its ordered indices only had to differ.
    pub fn treats_indices_alike(&self) -> bool {
        let orders = &self.picks.orders;
        let variables: Vec<usize> = self.loops.iter().flat_map(|own| own.slots.clone()).collect();
        if !self.has_whole_chains() || !orders.is_empty() && variables.len() > MOST_VARIABLES {
            return false;
        }
        orders.iter().all(|order| {
            let unchanged = self.shape(Swaps::new());
            pairings(&variables).into_iter().any(|mut swaps| {
                swaps.push([order.lower, order.higher]);
                self.shape(swaps) == unchanged
            })
        })
    }

    /// Whether ordered indices form chains, whose loops skip only what the order rules out anyway.
    fn has_whole_chains(&self) -> bool {
        let picks = &self.picks;
        picks.loops.iter().all(|pick| {
            let others = || picks.loops.iter().map(|other| other.slot);
            let below = others().filter(|&other| picks.is_below(other, pick.slot)).count();
            let above = others().filter(|&other| picks.is_below(pick.slot, other)).count();
            picks.orders.iter().filter(|order| order.lower == pick.slot).count() <= 1
                && picks.orders.iter().filter(|order| order.higher == pick.slot).count() <= 1
                && pick.skipped_first <= below
                && pick.skipped_last <= above
        })
    }

    fn shape(&self, swaps: Swaps) -> String {
        let writer = Writer { swaps, constants: self.picks.constants };
        let loops = self.loops.iter().map(|own| {
            let slots: Vec<usize> = own.slots.iter().map(|&slot| writer.renamed(slot)).collect();
            format!("{slots:?} in {}", writer.bag(&own.source))
        });
        let conditions = self.conditions.iter().map(|condition| writer.value(condition));
        let list = self.list.as_ref().map(|list| writer.bag(list));
        let results: Vec<String> = self.results.iter().map(|expr| writer.value(expr)).collect();
        format!("{} {} {list:?} {results:?}", unordered(loops), unordered(conditions))
    }
}

/// Every way to swap some of the variables in pairs.
fn pairings(variables: &[usize]) -> Vec<Swaps> {
    let Some((&first, others)) = variables.split_first() else { return vec![Swaps::new()] };
    let mut all = pairings(others);
    for &partner in others {
        let left: Vec<usize> = others.iter().copied().filter(|&other| other != partner).collect();
        for mut swaps in pairings(&left) {
            swaps.push([first, partner]);
            all.push(swaps);
        }
    }
    all
}

fn unordered(shapes: impl Iterator<Item = String>) -> String {
    let mut shapes: Vec<String> = shapes.collect();
    shapes.sort_unstable();
    format!("{{{}}}", shapes.join(", "))
}

/// Writes expressions so that equal texts mean equal values, where neither fails.
struct Writer<'a> {
    swaps: Swaps,
    constants: &'a Constants,
}

impl Writer<'_> {
    fn renamed(&self, slot: usize) -> usize {
        let swap = self.swaps.iter().find(|swap| swap.contains(&slot));
        swap.map_or(slot, |&[one, other]| if slot == one { other } else { one })
    }

    /// The items of a collection, in no order.
    fn bag(&self, expr: &Expr) -> String {
        unordered(self.pieces(expr).into_iter())
    }

    fn pieces(&self, expr: &Expr) -> Vec<String> {
        match (&expr.op, &expr.args[..]) {
            (Op::Concat | Op::Reversed | Op::Call(Builtin::Sorted), pieces) => {
                pieces.iter().flat_map(|piece| self.pieces(piece)).collect()
            }
            (Op::List, items) => {
                items.iter().map(|item| format!("[{}]", self.value(item))).collect()
            }
            (Op::If, [condition, then, otherwise]) => {
                let condition = self.value(condition);
                vec![format!("If({condition}, {}, {})", self.bag(then), self.bag(otherwise))]
            }
            (Op::For(slots), [source, body]) => {
                vec![format!("For({slots:?}, {}, {})", self.bag(source), self.value(body))]
            }
            _ => vec![self.value(expr)],
        }
    }

    fn value(&self, expr: &Expr) -> String {
        match (&expr.op, self.constants.comparison(expr)) {
            (_, Some((sum, Compare::Ge))) => format!("Ge{}", self.sum(&sum)),
            (_, Some((sum, relation))) => format!("{relation:?}{}", self.magnitude(sum)),
            (Op::Call(Builtin::Abs), _) => {
                format!("Abs{}", self.magnitude(self.constants.linear(&expr.args[0])))
            }
            _ if expr.ty == Type::Int => self.sum(&self.constants.linear(expr)),
            _ => self.operation(expr),
        }
    }

    fn sum(&self, sum: &Linear) -> String {
        let terms = sum.terms.iter().map(|(term, multiple)| match term.op {
            Op::Call(Builtin::Abs) => format!("{multiple} {}", self.value(term)),
            _ => format!("{multiple} {}", self.operation(term)),
        });
        format!("({} + {})", sum.constant, unordered(terms))
    }

    /// The same for a sum and for its negative.
    fn magnitude(&self, sum: Linear) -> String {
        self.sum(&Linear::default().plus(&sum, -1)).min(self.sum(&sum))
    }

    fn operation(&self, expr: &Expr) -> String {
        use Arith::{Add, And, Gcd, Max, Min, Mul, Or, Xor};
        let args = expr.args.iter().map(|arg| self.value(arg));
        match &expr.op {
            Op::Local(slot) => format!("Local({})", self.renamed(*slot)),
            Op::Without if expr.args.len() > 2 => format!("Rest{}", unordered(args)),
            op @ (Op::And | Op::Or | Op::Arith(Add | Mul | Min | Max | Gcd | And | Or | Xor)) => {
                format!("{op:?}{}", unordered(args))
            }
            op => format!("{op:?}({})", args.collect::<Vec<_>>().join(", ")),
        }
    }
}
