//! Integers that are used only through their bits, as sets.

use std::cell::RefCell;

use foldhash::HashMap;

use crate::algebra::spell::{
    add, all, arith, at_least, choose, contains, equal, int, len, list, local, not, range, sets,
    sub, those, to_set, typed,
};
use crate::algebra::{Known, listed_members};
use crate::linear::Linear;
use crate::normal::draft::Draft;
use crate::normal::family::Binder;
use crate::normal::frame::Frame;
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Builtin, Expr, Op, Type};

/// The highest bit of an integer that is not negative.
const LAST_BIT: i64 = 62;

/// Reads expressions over some masks as expressions over sets.
#[derive(Clone)]
struct MaskReader<'a> {
    masks: &'a [usize],
    /// In terms of the sets.
    known: Known,
    /// Before the masks are sets.
    frame: &'a Frame,
    /// The fixed list that each of some loop variables goes over.
    tables: HashMap<usize, Expr>,
    /// What the reading relies on.
    conditions: &'a RefCell<Vec<Expr>>,
}

fn bits_one_by_one(mask: &Expr, frame: &Frame) -> Expr {
    let bit = frame.fresh_slot();
    let is_set = equal(&arith(&arith(mask, Arith::Shr, &local(bit)), Arith::And, &int(1)), &int(1));
    to_set(&those(bit, &range(&int(0), &int(LAST_BIT)), &is_set))
}

/// All the masks of a game go together, since they are read together. An input is left as a number, for
/// tables and proofs to range over.
pub(super) fn mask_as_set(draft: &Draft) -> Option<Draft> {
    let is_bitwise =
        |op: &Op| matches!(op, Op::Arith(Arith::Shl | Arith::Pow | Arith::Or | Arith::Xor));
    let is_mask = |&field: &usize| {
        let declared = &draft.frame.fields[field].declared;
        declared.low.as_ref().is_none_or(|low| low.as_int() == Some(0))
            && declared.high.as_ref().is_none_or(|high| count_of_ones(high).is_some())
            && !declared.is_input()
            && draft.writes(field).any(|(_, value)| value.mentions(&is_bitwise))
    };
    let candidates: Vec<usize> = draft.frame.fields_of(Type::Int).filter(is_mask).collect();
    let alone = candidates.chunks(1).filter(|_| candidates.len() > 1);
    [&candidates[..]]
        .into_iter()
        .chain(alone)
        .filter(|it| !it.is_empty())
        .find_map(|masks| as_sets(draft, masks))
}

fn as_sets(draft: &Draft, masks: &[usize]) -> Option<Draft> {
    let mut read = draft.clone();
    for &field in masks {
        let mask = draft.frame.fields[field].expr();
        read.frame.require(&at_least(&mask, 0));
        read.frame.retype(field, &bits_one_by_one(&mask, &draft.frame));
        let ones = draft.frame.fields[field].declared.high.as_ref().and_then(count_of_ones);
        read.frame.fields[field].declared.high = ones.map(|count| sub(&count, &int(1)));
        read.findings.push(format!("the bits of `{}` are a set", draft.name(field)));
    }
    let (known, conditions) = (read.frame.known(), &RefCell::default());
    let outside =
        MaskReader { masks, known, frame: &draft.frame, tables: HashMap::default(), conditions };
    for family in &mut read.families {
        let mut reader = outside.clone();
        for binder in &mut family.binders {
            binder
                .source_mut()
                .map_or(Some(()), |source| reader.value(source).map(|it| *source = it))?;
            binder.add_facts_to(&mut reader.known);
            if let Binder::Each(slots, table) = binder
                && table.is_fixed()
                && table.ty == Type::ints()
            {
                reader.tables.insert(slots[0], table.clone());
            }
        }
        for guard in &mut family.guards {
            *guard = reader.known.simplified(&reader.value(guard)?);
            reader.known.assume(guard);
        }
        for assignment in family.assignments_mut() {
            let is_mask = masks.contains(&assignment.field);
            assignment.value = if is_mask {
                reader.bits(&assignment.value)
            } else {
                reader.value(&assignment.value)
            }?;
            assignment.cells =
                assignment.cells.iter().map(|it| reader.value(it)).collect::<Option<_>>()?;
        }
        family.score.iter_mut().try_for_each(|score| reader.value(score).map(|it| *score = it))?;
    }
    for expr in read.final_exprs_mut() {
        *expr = outside.value(expr)?;
    }
    conditions.borrow().iter().for_each(|condition| read.frame.require(condition));
    Some(read)
}

/// The `a` and `k` of `a << k`, however it is spelt.
fn as_shift(expr: &Expr) -> Option<(Expr, &Expr)> {
    match (&expr.op, &expr.args[..]) {
        (Op::Arith(Arith::Shl), [shifted, by]) => Some((shifted.clone(), by)),
        (Op::Arith(Arith::Pow), [base, by]) if base.as_int() == Some(2) => Some((int(1), by)),
        _ => None,
    }
}

/// The `k` of `2**k`.
fn exponent(power: &Expr) -> Option<Expr> {
    match power.as_int() {
        Some(number) => {
            (number > 0 && number.count_ones() == 1).then(|| int(number.ilog2().into()))
        }
        None => as_shift(power)
            .filter(|(shifted, _)| shifted.as_int() == Some(1))
            .map(|(_, by)| by.clone()),
    }
}

/// The `k` of `2**k - 1`.
fn count_of_ones(expr: &Expr) -> Option<Expr> {
    exponent(&Linear::of(&add(expr, &int(1))).spelt())
}

fn shifted(set: &Expr, by: &Expr) -> Option<Expr> {
    Some(to_set(&list(listed_members(set)?.iter().map(|member| add(member, by)))))
}

impl MaskReader<'_> {
    fn has_mask(&self, expr: &Expr) -> bool {
        expr.mentions(&|op| matches!(op, Op::Field(field) if self.masks.contains(field)))
    }

    /// The same value, over the sets.
    fn value(&self, expr: &Expr) -> Option<Expr> {
        if !self.has_mask(expr) {
            return Some(expr.clone());
        }
        self.known.allowance.spend(1)?;
        let by_bits = match (&expr.op, &expr.args[..]) {
            (Op::Field(_), _) => return None,
            (Op::Compare(relation), [left, right]) if left.ty == Type::Int => {
                self.comparison(left, *relation, right)
            }
            (Op::Call(Builtin::Popcount), [mask]) => self.bits(mask).map(|set| len(&set)),
            _ => match self.selection(expr) {
                Some((mask, chosen)) if chosen.as_int() == Some(1) => {
                    self.has(mask, &int(0)).map(|has| choose(&has, &int(1), &int(0)))
                }
                _ => None,
            },
        };
        let args = || expr.args.iter().map(|arg| self.value(arg)).collect::<Option<Vec<_>>>();
        by_bits.or_else(|| Some(expr.with_args(args()?)))
    }

    /// The `mask` and `chosen` of `mask & chosen`, where only the first holds a mask.
    fn selection<'e>(&self, expr: &'e Expr) -> Option<(&'e Expr, Expr)> {
        match (&expr.op, &expr.args[..]) {
            (Op::Arith(Arith::And), [mask, chosen] | [chosen, mask]) if !self.has_mask(chosen) => {
                Some((mask, chosen.clone()))
            }
            (Op::Arith(Arith::Mod), [mask, power]) => {
                exponent(power).and(power.as_int()).map(|power| (mask, int(power - 1)))
            }
            _ => None,
        }
    }

    fn comparison(&self, left: &Expr, relation: Compare, right: &Expr) -> Option<Expr> {
        let are_equal = self.equality(left, right).or_else(|| self.equality(right, left))?;
        // What has a set of bits is not negative.
        match (relation, right.as_int()) {
            (Compare::Eq, _) | (Compare::Le, Some(0)) => Some(are_equal),
            (Compare::Ne, _) | (Compare::Gt, Some(0)) => Some(not(&are_equal)),
            _ => None,
        }
    }

    fn equality(&self, own: &Expr, other: &Expr) -> Option<Expr> {
        self.has_mask(own).then_some(())?;
        let bit_by_bit = || {
            let (mask, chosen) = self.selection(own)?;
            let wanted = |member: &Expr| match (other.as_int(), chosen.as_int(), member.as_int()) {
                (Some(0), ..) => Some(false),
                _ if *other == chosen => Some(true),
                (Some(value), Some(chosen), Some(bit)) => {
                    (value & !chosen == 0).then_some(value >> bit & 1 == 1)
                }
                _ => None,
            };
            let test = |member| {
                let has = self.has(mask, member)?;
                Some(if wanted(member)? { has } else { not(&has) })
            };
            let members = self.known.simplified(&self.bits(&chosen)?);
            let tests: Vec<Expr> =
                listed_members(&members)?.iter().map(test).collect::<Option<_>>()?;
            (!tests.is_empty()).then(|| all(tests))
        };
        bit_by_bit().or_else(|| Some(equal(&self.bits(own)?, &self.bits(other)?)))
    }

    /// Whether a bit of `mask`, from 0 up, is set.
    fn has(&self, mask: &Expr, bit: &Expr) -> Option<Expr> {
        match (&mask.op, &mask.args[..]) {
            (Op::Arith(Arith::Shr), [inner, by]) => self.has(inner, &add(bit, &self.value(by)?)),
            (Op::Arith(Arith::Div), [inner, power]) => {
                self.has(inner, &add(bit, &self.value(&exponent(power)?)?))
            }
            _ => Some(contains(&self.bits(mask)?, bit)),
        }
    }

    /// The set of the bits of an integer, if that is sure not to be negative.
    fn bits(&self, expr: &Expr) -> Option<Expr> {
        self.known.allowance.spend(1)?;
        if let Some(number) = expr.as_int() {
            let members = (0..=LAST_BIT).filter(|bit| number >> bit & 1 == 1);
            return (number >= 0).then(|| to_set(&list(members.map(int))));
        } else if let Some((inner, by)) = as_shift(expr) {
            return shifted(&self.known.simplified(&self.bits(&inner)?), &self.value(by)?);
        }
        match (&expr.op, &expr.args[..]) {
            (Op::Field(field), _) if self.masks.contains(field) => {
                Some(typed(expr.op.clone(), &[], Type::Set))
            }
            (Op::If, [holds, a, b]) => {
                Some(choose(&self.value(holds)?, &self.bits(a)?, &self.bits(b)?))
            }
            (Op::Arith(Arith::Or), [a, b]) => Some(sets(&self.bits(a)?, Op::Union, &self.bits(b)?)),
            (Op::Arith(Arith::And), [a, b]) => {
                self.common_bits(a, b).or_else(|| self.common_bits(b, a))
            }
            (Op::Arith(Arith::Xor), [a, b]) => {
                let (a, b) = (self.bits(a)?, self.bits(b)?);
                [(&a, &b), (&b, &a)]
                    .into_iter()
                    .find_map(|(a, b)| self.taking(a, b).or_else(|| self.adding(a, b)))
            }
            (Op::Arith(Arith::Add | Arith::Sub | Arith::Mul), _) => self.bits_of_sum(expr),
            (Op::Call(Builtin::Sum), [Expr { op: Op::For(slots), args, .. }]) => {
                // The members of a set differ, so no two of their powers carry.
                let [source, body] = &args[..] else { return None };
                let is_of_powers =
                    body.op == Op::Yield && exponent(&body.args[0])? == local(slots[0]);
                (is_of_powers && source.ty == Type::Set).then(|| self.value(source))?
            }
            (Op::Index, [table, _]) if table.is_fixed() && !self.has_mask(expr) => {
                Some(self.tabled(expr, table))
            }
            (Op::Local(slot), _) => Some(self.tabled(expr, self.tables.get(slot)?)),
            _ => None,
        }
    }

    /// Of an item of a fixed list, which is then required to hold no negative number.
    fn tabled(&self, item: &Expr, table: &Expr) -> Expr {
        let slot = self.frame.fresh_slot();
        let negatives = those(slot, table, &not(&at_least(&local(slot), 0)));
        self.conditions.borrow_mut().push(equal(&len(&negatives), &int(0)));
        bits_one_by_one(item, self.frame)
    }

    /// Of `a & b`, where `b` may be the complement of a mask.
    fn common_bits(&self, a: &Expr, b: &Expr) -> Option<Expr> {
        let complement = match (&b.op, &b.args[..]) {
            (Op::Arith(Arith::Xor), [inner, ones]) if ones.as_int() == Some(-1) => inner.clone(),
            _ => Linear::of(&sub(&int(-1), b)).spelt(),
        };
        let common = || Some(sets(&self.bits(a)?, Op::Intersection, &self.bits(b)?));
        common().or_else(|| Some(sets(&self.bits(a)?, Op::Difference, &self.bits(&complement)?)))
    }

    /// Of terms that add or take away bits with no carry, or of `2**k - 1`.
    fn bits_of_sum(&self, expr: &Expr) -> Option<Expr> {
        let mut sum = Linear::of(expr);
        if let Some(count) = count_of_ones(expr) {
            return Some(to_set(&range(&int(0), &sub(&self.value(&count)?, &int(1)))));
        }
        let constant = int(sum.constant.abs().try_into().ok()?);
        sum.terms.extend((sum.constant != 0).then_some((&constant, sum.constant.signum())));
        sum.terms.sort_by_key(|term| term.1 < 0);
        let mut so_far = None;
        for (term, multiple) in sum.terms {
            let own = (term != expr).then(|| self.bits(term))??;
            let own = match multiple.abs() {
                1 => own,
                times => shifted(&own, &exponent(&int(times.try_into().ok()?))?)?,
            };
            so_far = Some(match so_far {
                None => (multiple > 0).then_some(own)?,
                Some(set) if multiple > 0 => self.adding(&set, &own)?,
                Some(set) => self.taking(&set, &own)?,
            });
        }
        so_far
    }

    /// The union, if no member of `more` is in `set`.
    fn adding(&self, set: &Expr, more: &Expr) -> Option<Expr> {
        self.has_each(set, more, not).then(|| sets(set, Op::Union, more))
    }

    /// The difference, if every member of `less` is in `set`.
    fn taking(&self, set: &Expr, less: &Expr) -> Option<Expr> {
        self.has_each(set, less, Expr::clone).then(|| sets(set, Op::Difference, less))
    }

    /// Whether `test` is known of each of the members of `listed` being in `set`.
    fn has_each(&self, set: &Expr, listed: &Expr, test: impl Fn(&Expr) -> Expr) -> bool {
        let holds = |member: &Expr| {
            self.known.implies(&self.known.simplified(&test(&contains(set, member))))
        };
        listed_members(&self.known.simplified(listed))
            .is_some_and(|members| members.iter().all(holds))
    }
}
