//! Derives rules that keep a list sorted from rules that ignore its order.
//!
//! Search then meets each multiset of items once. It also tries moves in another order than the
//! reference, and so could miss a fault: the derived rules are used only where no move can fail.

use std::sync::Arc;

use super::blind::BlindMove;
use super::effects::{Lengths, never_raises_sum};
use super::faults::cannot_fail;
use super::inline;
use super::picks::Picks;
use caniwin_core::runtime::Budget;
use caniwin_ir::Facts;
use caniwin_ir::linear::Constants;
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{
    Assignment, Builtin, Effect, Expr, Extent, Instance, Interval, MoveRule, Op, Program, State,
    Type, Value,
};

/// Faults are ruled out for lists up to this long. No search has the memory to pass it by moves
/// that add a few items each.
const LONGEST_LIST: i64 = 1 << 20;

pub struct SortedGame {
    /// The same fields, endings and loops, with each new list sorted.
    instance: Arc<Instance>,
    field: usize,
    lengths: Lengths,
    /// No move raises the sum of the items, as long as none is negative.
    keeps_sum_down: bool,
}

/// A box of positions that play never leaves, and where no move fails.
pub struct SafeRegion {
    /// The derived rules. The list's range may be narrower, but it rules out no more moves.
    pub instance: Arc<Instance>,
    facts: Facts,
}

impl SortedGame {
    /// For the first list whose order the rules ignore.
    pub fn of(instance: &Arc<Instance>, budget: &Budget) -> Option<Self> {
        let program = &instance.program;
        let mut lists = program.fields().filter(|field| field.ty == Type::ints());
        lists.find_map(|list| Self::for_field(instance, list.index, budget))
    }

    fn for_field(instance: &Arc<Instance>, field: usize, budget: &Budget) -> Option<Self> {
        let mut program = Program::clone(&instance.program);
        (!program.splits()).then_some(())?;
        let constants = Constants::new(instance, budget);
        let no_picks = Picks::new(field, &constants);
        let endings = program.endings.iter_mut().map(|ending| &mut ending.condition);
        for expr in endings.chain(&mut program.payoff) {
            *expr = inline::expression(expr);
            no_picks.blind(expr)?;
        }
        program.moves = program.moves.iter().map(inline::rule).collect();
        let (mut lengths, mut keeps_sum_down, mut is_changed) = (Lengths::Kept, true, false);
        for rule in &mut program.moves {
            let read = BlindMove::read(rule, no_picks.clone())?;
            read.treats_indices_alike().then_some(())?;
            let Some(list) = &read.list else { continue };
            lengths = lengths.max(Lengths::of(list, &read.picks)?);
            keeps_sum_down &= never_raises_sum(list, &read);
            is_changed = true;
            sort_new_list(rule, field, program.locals);
        }
        program.locals += 1;
        // A move that ends the game may leave items that the analysis never sees.
        keeps_sum_down &= program.endings.is_empty() || instance.ranges[field].low >= 0;
        let instance = Arc::new(instance.under(Arc::new(program)));
        is_changed.then_some(Self { instance, field, lengths, keeps_sum_down })
    }

    pub fn list_name(&self) -> &str {
        &self.instance.program.field(self.field).name
    }

    pub fn len_of(&self, state: &State) -> usize {
        state.fields[self.field].items().len()
    }

    /// Whether play may make the list longer.
    pub fn can_grow(&self) -> bool {
        self.lengths == Lengths::Growing
    }

    /// The position that stands for every reordering of `state`.
    pub fn key(&self, state: &State) -> State {
        let mut items = state.fields[self.field].items().to_vec();
        items.sort_unstable_by_key(Value::int);
        let mut key = state.clone();
        key.fields[self.field] = Value::List(items.into());
        key
    }

    fn sum(&self, state: &State) -> i64 {
        state.fields[self.field].items().iter().map(Value::int).fold(0, i64::saturating_add)
    }

    pub fn is_inside(&self, state: &State, region: &SafeRegion) -> bool {
        let highest = region.instance.ranges[self.field].high;
        let is_narrowed = highest < self.instance.ranges[self.field].high;
        region.facts.covers(state) && (!is_narrowed || self.sum(state) <= highest)
    }

    /// A region that holds `state` and the box of `starts` around it, unless a move may fail there.
    pub fn safe_region(
        &self,
        state: &State,
        starts: &[Extent],
        budget: &Budget,
    ) -> Option<SafeRegion> {
        let mut starts = starts.to_vec();
        let list = &mut starts[self.field];
        list.len = match self.lengths {
            Lengths::Kept => list.len,
            Lengths::Shrinking => Interval::new(0, list.len.high),
            Lengths::Growing => Interval::new(0, LONGEST_LIST),
        };
        // Intervals alone find no bound on items that pass counters to each other.
        let highest = self.sum(state).max(list.items.high).max(1);
        let highest = i64::MAX >> (highest.leading_zeros() - 1);
        let narrowed = self.keeps_sum_down.then(|| {
            let Instance { program, params, ranges } = &*self.instance;
            let mut ranges = ranges.clone();
            ranges[self.field] = ranges[self.field].meet(Interval::up_to(highest));
            Arc::new(Instance { program: program.clone(), params: params.clone(), ranges })
        });
        let constants = Constants::new(&self.instance, budget);
        let region = |instance: Arc<Instance>| {
            let facts = Facts::new(&instance, &starts);
            let picks = Picks::new(self.field, &constants);
            cannot_fail(&facts, picks).then_some(SafeRegion { instance, facts })
        };
        let has_no_negatives = |region: &SafeRegion| region.facts.fields[self.field].items.low >= 0;
        narrowed.and_then(region).filter(has_no_negatives).or_else(|| region(self.instance.clone()))
    }
}

/// Wraps the new list in `sorted`. Writes to cells become a comprehension over the slot `counter`.
fn sort_new_list(rule: &mut MoveRule, field: usize, counter: usize) {
    let Effect::Assign(assignments) = &mut rule.effect else { return };
    let writes: Vec<Assignment> = assignments.extract_if(.., |own| own.field == field).collect();
    let span = writes[0].span;
    let int = |op, args: Vec<Expr>| Expr::new(op, args, Type::Int, span);
    let ints = |op, args: Vec<Expr>| Expr::new(op, args, Type::ints(), span);
    let (list, index) = (ints(Op::Field(field), vec![]), int(Op::Local(counter), vec![]));
    let items = if writes[0].cells.is_empty() {
        writes[0].value.clone()
    } else {
        let mut item = int(Op::Index, vec![list.clone(), index.clone()]);
        for Assignment { cells, value, .. } in writes {
            let sides: Vec<Expr> = cells.into_iter().chain([index.clone()]).collect();
            let is_written = Expr::new(Op::Compare(Compare::Eq), sides, Type::Bool, span);
            item = int(Op::If, vec![is_written, value, item]);
        }
        let len = int(Op::Call(Builtin::Len), vec![list]);
        let last = Expr::arith(Arith::Sub, len, Expr::int(1, span), span);
        let indices = ints(Op::Range, vec![Expr::int(0, span), last]);
        ints(Op::For(vec![counter]), vec![indices, ints(Op::Yield, vec![item])])
    };
    let is_sorted = items.op == Op::Call(Builtin::Sorted);
    let value = if is_sorted { items } else { ints(Op::Call(Builtin::Sorted), vec![items]) };
    assignments.push(Assignment { field, cells: Vec::new(), value, span });
}
