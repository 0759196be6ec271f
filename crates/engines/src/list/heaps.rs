//! Derives the rules of one heap from rules whose moves each change, remove or split one item.
//!
//! Such a move reads nothing but the item that it picks, and keeps all the others. So the list is
//! the sum of its items, wherever they stand.

use std::sync::Arc;

use super::exhaustion;
use super::inline;
use super::picks::Picks;
use caniwin_core::runtime::Budget;
use caniwin_ir::linear::Constants;
use caniwin_lang::{
    Assignment, Builtin, Clause, Effect, Expr, Instance, MoveRule, Notation, Op, Origin, Played,
    Program, Type, Value,
};

/// The most one-heap rules that one move over the list may become.
const MOST_CASES: usize = 64;

/// The game of which a list is a sum, with one heap for each item.
pub struct HeapGame {
    /// Its only field is an integer with the range of an item, and it is always in normal play. Its
    /// text is still that of the list's rules.
    pub instance: Arc<Instance>,
    /// For each of its rules.
    sources: Vec<Source>,
    has_endings: bool,
}

/// The move over the list that a one-heap rule came from.
#[derive(Clone, Copy)]
struct Source {
    rule: usize,
    /// How many loop variables come before the index.
    index_place: usize,
}

/// What a move leaves where all of `conditions` hold.
#[derive(Clone, Default)]
struct Case {
    conditions: Vec<Expr>,
    /// Lists of new items.
    pieces: Vec<Expr>,
    /// How many copies of the other items it keeps.
    rests: usize,
}

impl HeapGame {
    pub fn of(instance: &Arc<Instance>, budget: &Budget) -> Option<Self> {
        Self::knowing(instance, Constants::new(instance, budget), budget)
    }

    /// One whose rules are those of an item for every value of the parameters.
    pub fn for_any_parameters(instance: &Arc<Instance>, budget: &Budget) -> Option<Self> {
        let constants = Constants::new(instance, budget).without_parameters();
        instance.program.endings.is_empty().then(|| Self::knowing(instance, constants, budget))?
    }

    fn knowing(instance: &Arc<Instance>, constants: Constants, budget: &Budget) -> Option<Self> {
        let program = &instance.program;
        let [list] = program.fields().collect::<Vec<_>>()[..] else { return None };
        let is_plain = list.ty == Type::ints() && list.notation == Notation::Plain;
        if !is_plain || program.scores() || program.uses_turn {
            return None;
        }
        let (mut moves, mut sources) = (Vec::new(), Vec::new());
        for (rule, written) in program.moves.iter().enumerate() {
            let mut reader = Reader(Picks::new(list.index, &constants));
            moves.extend(reader.rules(&inline::rule(written))?);
            let is_index = |variable: &(_, usize)| variable.1 == reader.0.loops[0].slot;
            let index_place = written.variables.iter().position(is_index)?;
            sources.resize(moves.len(), Source { rule, index_place });
        }
        let mut heap = Program {
            moves,
            misere: false,
            requirements: Vec::new(),
            endings: Vec::new(),
            ..Program::clone(program)
        };
        for field in heap.declarations.iter_mut().filter(|declaration| !declaration.is_param) {
            (field.ty, field.start) = (Type::Int, None);
        }
        let heap = Arc::new(instance.under(Arc::new(heap)));
        let has_endings = !program.endings.is_empty();
        let is_sum = !has_endings || exhaustion::endings_are_idle(program, &heap, budget);
        is_sum.then_some(Self { instance: heap, sources, has_endings })
    }

    /// Whether the list of these `items` is their sum.
    pub fn covers(&self, items: &[Value]) -> bool {
        !self.has_endings || !items.is_empty() && items.iter().all(|item| item.int() >= 0)
    }

    /// The move over the list that is `played` in the item at `index`.
    pub fn origin(&self, played: &Played, index: usize) -> Origin {
        let Origin { rule, mut values } = played.origin(&self.instance.program.moves);
        let Source { rule, index_place } = self.sources[rule];
        values.insert(index_place, Value::Int(index as i64));
        Origin { rule, values }
    }
}

struct Reader<'a>(Picks<'a>);

impl Reader<'_> {
    fn rules(&mut self, rule: &MoveRule) -> Option<Vec<MoveRule>> {
        let mut clauses = Vec::new();
        for clause in &rule.clauses {
            if let Clause::For(slots, source) = clause
                && self.0.loops.is_empty()
                && self.0.is_every_index(source)
            {
                self.0.enter_loop(slots[0], source);
                continue;
            } else if self.0.is_idle(clause, rule) {
                continue;
            }
            let mut clause = clause.clone();
            *clause.expr_mut() = self.over_heap(clause.expr())?;
            clauses.push(clause);
        }
        let index = self.0.loops.first()?.slot;
        let mut variables = rule.variables.clone();
        variables.retain(|(_, slot)| *slot != index);
        let list = self.0.new_list(&rule.assignments().iter().collect::<Vec<_>>())?;
        let heap_rule = |case: Case| {
            let conditions = case.conditions.into_iter().map(Clause::If);
            (case.rests == 1).then(|| MoveRule {
                statement: rule.statement,
                name: rule.name.clone(),
                clauses: clauses.iter().cloned().chain(conditions).collect(),
                variables: variables.clone(),
                characters: rule.characters.clone(),
                effect: effect(case.pieces, &list),
                score: None,
                again: None,
            })
        };
        self.cases(&list)?.into_iter().map(heap_rule).collect()
    }

    /// `expr` with the heap for the picked item, unless it uses the list or the index otherwise.
    fn over_heap(&self, expr: &Expr) -> Option<Expr> {
        if self.0.item(expr).is_some() {
            return Some(Expr::new(Op::Field(0), [], Type::Int, expr.span));
        } else if self.0.is_list(expr) || self.0.index(expr).is_some() {
            return None;
        }
        let args: Option<Vec<Expr>> = expr.args.iter().map(|arg| self.over_heap(arg)).collect();
        Some(expr.with_args(args?))
    }

    /// Splits a list by its conditions, since the heap engine reads only parts that are written out.
    fn cases(&self, list: &Expr) -> Option<Vec<Case>> {
        if let Some(left_out) = self.0.left_out(list) {
            return (left_out.len() == 1).then(|| vec![Case { rests: 1, ..Case::default() }]);
        }
        match (&list.op, &list.args[..]) {
            (Op::Call(Builtin::Sorted) | Op::Reversed, [inner]) if inner.ty == Type::ints() => {
                self.cases(inner)
            }
            (Op::Concat, pieces) => {
                pieces.iter().try_fold(vec![Case::default()], |so_far, piece| {
                    combinations(&so_far, &self.cases(piece)?)
                })
            }
            (Op::If, [condition, then, otherwise]) => {
                let holds = self.over_heap(condition)?;
                let fails = Expr::new(Op::Not, [holds.clone()], Type::Bool, holds.span);
                let only_if = |condition| [Case { conditions: vec![condition], ..Case::default() }];
                let mut cases = combinations(&only_if(holds), &self.cases(then)?)?;
                cases.extend(combinations(&only_if(fails), &self.cases(otherwise)?)?);
                Some(cases)
            }
            _ => match unrolled(list).and_then(|unrolled| self.cases(&unrolled)) {
                Some(cases) => Some(cases),
                None => Some(vec![Case { pieces: vec![self.over_heap(list)?], ..Case::default() }]),
            },
        }
    }
}

/// `[p for p in [x, y] if p > 0]` as `([x] if x > 0 else []) + ([y] if y > 0 else [])`.
fn unrolled(list: &Expr) -> Option<Expr> {
    let (Op::For(slots), [source, body]) = (&list.op, &list.args[..]) else { return None };
    let (Op::Filter, [condition, kept]) = (&body.op, &body.args[..]) else { return None };
    let ([slot], Op::List, Op::Yield) = (&slots[..], &source.op, &kept.op) else { return None };
    let of_list = |op, args: Vec<Expr>| Expr::new(op, args, Type::ints(), list.span);
    let piece = |item: &Expr| {
        let at_item = |expr: &Expr| {
            Expr::new(Op::Let(*slot), [item.clone(), expr.clone()], expr.ty.clone(), expr.span)
        };
        let then = of_list(Op::List, vec![at_item(&kept.args[0])]);
        of_list(Op::If, vec![at_item(condition), then, of_list(Op::List, Vec::new())])
    };
    Some(inline::expression(&of_list(Op::Concat, source.args.iter().map(piece).collect())))
}

fn combinations(firsts: &[Case], seconds: &[Case]) -> Option<Vec<Case>> {
    let join = |first: &Case, second: &Case| Case {
        conditions: [&first.conditions[..], &second.conditions].concat(),
        pieces: [&first.pieces[..], &second.pieces].concat(),
        rests: first.rests + second.rests,
    };
    let all = firsts.iter().flat_map(|first| seconds.iter().map(move |second| join(first, second)));
    (firsts.len() * seconds.len() <= MOST_CASES).then(|| all.collect())
}

fn effect(pieces: Vec<Expr>, like: &Expr) -> Effect {
    let span = like.span;
    if pieces.iter().any(|piece| piece.op != Op::List) {
        return Effect::Into(Expr::new(Op::Concat, pieces, Type::ints(), span));
    }
    let items: Vec<Expr> = pieces.into_iter().flat_map(|piece| piece.args).collect();
    match <[Expr; 1]>::try_from(items) {
        Ok([value]) => {
            Effect::Assign(vec![Assignment { field: 0, cells: Vec::new(), value, span }])
        }
        Err(items) => Effect::Into(Expr::new(Op::List, items, Type::ints(), span)),
    }
}
