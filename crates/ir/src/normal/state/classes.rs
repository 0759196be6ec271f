//! Numbers that matter only by their remainder, and lists whose items matter only by class.

use crate::algebra::spell::{
    add, all, arith, at_least, at_most, call, choose, equal, indices, int, item, len, local, not,
    sub, those, truth, typed,
};
use crate::normal::draft::{Departure, Draft};
use crate::normal::family::{Binder, Family};
use crate::normal::frame::{Variable, plain};
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::{Assignment, Builtin, Declaration, Expr, Op, Span, Type};

const MOST_CLASSES: i64 = 6;
const LARGEST_MODULUS: i64 = 1 << 10;

/// All that some expressions ask about a number.
struct Questions {
    /// The number.
    subject: Expr,
    /// They need its remainder by this.
    modulus: i64,
    /// And whether these hold, which are about nothing else.
    tests: Vec<Expr>,
    takes_tests: bool,
}

impl Questions {
    fn about(subject: &Expr, takes_tests: bool) -> Self {
        Self { subject: subject.clone(), modulus: 1, tests: Vec::new(), takes_tests }
    }

    /// Notes what `expr` asks, where only its remainder matters if there is a `modulus`. `None` if it asks more.
    fn note(&mut self, expr: &Expr, modulus: Option<i64>) -> Option<()> {
        match (&expr.op, &expr.args[..]) {
            _ if *expr == self.subject => {
                self.modulus = num_integer::lcm(self.modulus, modulus?);
                (self.modulus <= LARGEST_MODULUS).then_some(())
            }
            (Op::Arith(Arith::Mod), [inner, by])
                if let Some(by @ 1..=LARGEST_MODULUS) = by.as_int() =>
            {
                self.note(inner, Some(by))
            }
            (Op::Arith(Arith::Add | Arith::Sub | Arith::Mul), args) => {
                args.iter().try_for_each(|arg| self.note(arg, modulus))
            }
            (Op::If, [condition, branches @ ..]) => {
                self.note(condition, None)?;
                branches.iter().try_for_each(|branch| self.note(branch, modulus))
            }
            (_, args) => {
                let by_parts = args.iter().try_for_each(|arg| self.note(arg, None));
                by_parts.or_else(|| self.note_test(expr))
            }
        }
    }

    fn note_test(&mut self, test: &Expr) -> Option<()> {
        let without_subject = test.replacing(&|part| (*part == self.subject).then(|| int(0)));
        (self.takes_tests && test.ty == Type::Bool && without_subject.is_fixed()).then_some(())?;
        self.tests.extend((!self.tests.contains(test)).then(|| test.clone()));
        Some(())
    }
}

/// Whether a move takes items from a collection.
fn takes_items(family: &Family, fields: usize) -> bool {
    let mut assignments = (0..fields).filter_map(|field| family.assignment_to(field));
    assignments.any(|it| matches!(it.value.op, Op::Without | Op::Slice | Op::Difference))
}

/// A number with no range, which is only added to and read by its remainder. It changes only as items
/// are taken, since play that runs on for ever must not come to look like a cycle.
pub(super) fn total_as_remainder(draft: &Draft) -> Option<Draft> {
    draft.frame.fields_of(Type::Int).find_map(|field| {
        let variable = &draft.frame.fields[field];
        (variable.declared.low.is_none() && variable.declared.high.is_none()).then_some(())?;
        let mut updaters = draft.families.iter().filter(|it| it.assignment_to(field).is_some());
        updaters.all(|it| takes_items(it, draft.frame.fields.len())).then_some(())?;
        let updates: Vec<&Expr> =
            draft.families.iter().filter_map(|it| Some(&it.assignment_to(field)?.value)).collect();
        let mut questions = Questions::about(&variable.expr(), false);
        let mut others = draft
            .exprs()
            .chain(&draft.frame.invariants)
            .filter(|expr| !updates.iter().any(|it| std::ptr::eq(*it, *expr)));
        others.try_for_each(|expr| questions.note(expr, None))?;
        let modulus = questions.modulus;
        updates.iter().try_for_each(|update| questions.note(update, Some(modulus)))?;
        (modulus > 1 && questions.modulus == modulus && !updates.is_empty()).then_some(())?;

        let (mut reduced, remainder) =
            (draft.clone(), |expr: &Expr| arith(expr, Arith::Mod, &int(modulus)));
        reduced.frame.retype(field, &remainder(&variable.expr()));
        let own = &mut reduced.frame.fields[field];
        (own.declared.low, own.declared.high) = (Some(int(0)), Some(int(modulus - 1)));
        own.meaning = Some(format!(
            "({} % {modulus})",
            variable.meaning.as_deref().unwrap_or(draft.name(field))
        ));
        let assignments = reduced.families.iter_mut().flat_map(Family::assignments_mut);
        assignments.filter(|it| it.field == field).for_each(|it| it.value = remainder(&it.value));
        reduced
            .findings
            .push(format!("`{}` matters only by its remainder by {modulus}", draft.name(field)));
        Some(reduced)
    })
}

/// The items with one remainder, that pass the same tests.
struct Class {
    /// Of an item, which is the subject.
    condition: Expr,
    remainder: i64,
    passes: Vec<bool>,
}

struct Items {
    list: Expr,
    questions: Questions,
}

pub(super) fn items_as_counts(draft: &Draft) -> Option<Draft> {
    draft.frame.fields_of(Type::ints()).find_map(|field| as_counts(draft, field))
}

fn as_counts(draft: &Draft, field: usize) -> Option<Draft> {
    let (list, slot) = (draft.frame.fields[field].expr(), draft.frame.fresh_slot());
    let mut items = Items { list, questions: Questions::about(&local(slot), true) };
    let mut counted = draft.clone();
    let mut taken = Vec::new();
    for family in &mut counted.families {
        let takes = family.assignment_to(field).is_some();
        taken.push(if takes { Some(items.take_any_item(family, field, draft)?) } else { None });
    }
    taken.iter().flatten().next()?;
    counted.replace(&|part| items.as_sum_over_items(part));
    let is_in_invariant = draft.frame.invariants.iter().any(|it| it.uses(&items.list.op));
    (!is_in_invariant && !counted.exprs().any(|expr| items.reads_more(expr))).then_some(())?;
    counted.exprs().try_for_each(|expr| items.add_questions(expr))?;
    let classes = items.classes()?;

    let last = counted.frame.fields.len();
    let fields: Vec<usize> = [field].into_iter().chain(last..).take(classes.len()).collect();
    let counts: Vec<Expr> = fields.iter().map(|&it| typed(Op::Field(it), &[], Type::Int)).collect();
    counted.replace(&|part| items.in_counts(part, &classes, &counts));
    let mut families = Vec::new();
    for (family, index) in counted.families.iter().zip(taken) {
        let Some(index) = index else {
            families.push(family.clone());
            continue;
        };
        for ((class, &field), count) in classes.iter().zip(&fields).zip(&counts) {
            let is_of_class =
                class.condition.substituting(&Op::Local(slot), &item(&items.list, &local(slot)));
            let first = call(Builtin::Min, &those(slot, &indices(&items.list), &is_of_class));
            let mut own = family.replacing(&|part| items.for_class(part, class)).with_value_of(
                index,
                &first,
                &draft.frame,
            );
            own.guards.insert(0, at_least(count, 1));
            own.assignments_mut().push(Assignment {
                field,
                cells: Vec::new(),
                value: sub(count, &int(1)),
                span: Span::default(),
            });
            families.push(own);
        }
    }
    counted.families = families;
    for ((class, &index), number) in classes.iter().zip(&fields).zip(1..) {
        let declared = plain(&format!("{}_class{number}", draft.name(field)), &Type::Int);
        let view = draft.frame.as_written(&len(&those(slot, &items.list, &class.condition)));
        let variable = Variable {
            declared: Declaration { index, low: Some(int(0)), ..declared },
            view,
            meaning: None,
            written: None,
        };
        if index == field {
            counted.frame.fields[field] = variable
        } else {
            counted.frame.fields.push(variable)
        }
    }
    counted.departure = Departure::InMoves;
    counted.findings.push(format!(
        "the items of `{}` matter only as {} classes, so their counts say what is left",
        draft.name(field),
        classes.len()
    ));
    Some(counted)
}

impl Items {
    /// For a family that takes any one item away: drops all that speaks of its index, and gives the slot of that.
    fn take_any_item(&self, family: &mut Family, field: usize, draft: &Draft) -> Option<usize> {
        let Assignment { cells, value, .. } = family.assignment_to(field)?.clone();
        let (Op::Without, [whole, index @ Expr { op: Op::Local(slot), .. }]) =
            (&value.op, &value.args[..])
        else {
            return None;
        };
        let is_any_integer = matches!(family.binders[family.place_of(*slot)], Binder::Integer(_));
        (cells.is_empty() && *whole == self.list && is_any_integer).then_some(())?;
        family.assignments_mut().retain(|assignment| assignment.field != field);
        let own = item(&self.list, index);
        *family = family.replacing(&|part| (*part == own).then(|| self.questions.subject.clone()));
        let is_index = draft
            .frame
            .known()
            .assuming(&[at_least(index, 0), at_most(index, &sub(&len(&self.list), &int(1)))]);
        family.guards.retain(|guard| !(guard.uses(&index.op) && is_index.implies(guard)));
        (!family.exprs().any(|expr| expr.uses(&index.op))).then_some(*slot)
    }

    /// `sum(term for subject in list)`
    fn sum_of(&self, term: &Expr) -> Expr {
        let Op::Local(slot) = self.questions.subject.op else { unreachable!("it is a local") };
        let body = typed(Op::Yield, &[term], Type::ints());
        call(Builtin::Sum, &typed(Op::For(vec![slot]), &[&self.list, &body], Type::ints()))
    }

    /// The term of such a sum.
    fn term_of<'a>(&self, expr: &'a Expr) -> Option<&'a Expr> {
        let term = expr.args.first()?.args.get(1)?.args.first()?;
        (*expr == self.sum_of(term)).then_some(term)
    }

    /// A fold over the list, in terms of such a sum.
    fn as_sum_over_items(&self, expr: &Expr) -> Option<Expr> {
        let (Op::Call(function), [source, rest @ ..]) = (&expr.op, &expr.args[..]) else {
            return None;
        };
        let subject = &self.questions.subject;
        let term = match (&source.op, &source.args[..]) {
            _ if *source == self.list => subject.clone(),
            (Op::For(slots), [whole, body]) if *whole == self.list && body.op == Op::Yield => {
                body.args[0].substituting(&Op::Local(slots[0]), subject)
            }
            _ => return None,
        };
        // The item that is taken is the subject too.
        (!expr.uses(&subject.op)).then_some(())?;
        let count = |test: &Expr| self.sum_of(&choose(test, &int(1), &int(0)));
        Some(match function {
            Builtin::Len => self.sum_of(&int(1)),
            Builtin::Count => count(&equal(&term, &rest[0])),
            Builtin::Sum if term.ty == Type::Bool => count(&term),
            Builtin::Sum => self.sum_of(&term),
            Builtin::Any => at_least(&count(&term), 1),
            Builtin::All => equal(&count(&not(&term)), &int(0)),
            _ => return None,
        })
    }

    /// Whether `expr` reads the list other than by such sums.
    fn reads_more(&self, expr: &Expr) -> bool {
        match self.term_of(expr) {
            Some(term) => term.uses(&self.list.op),
            None => *expr == self.list || expr.args.iter().any(|arg| self.reads_more(arg)),
        }
    }

    /// A sum passes a remainder on to its terms, as `+` does. The length keeps a test of a sum from passing for one of an item.
    fn add_questions(&mut self, expr: &Expr) -> Option<()> {
        let terms =
            expr.replacing(&|part| self.term_of(part).map(|term| add(term, &len(&self.list))));
        self.questions.note(&terms, None)
    }

    fn classes(&self) -> Option<Vec<Class>> {
        let Questions { subject, modulus, tests, .. } = &self.questions;
        (tests.len() <= 2 && modulus << tests.len() <= MOST_CLASSES).then_some(())?;
        let class = |number: i64| {
            let (remainder, passes) = (
                number % modulus,
                Vec::from_iter((0..tests.len()).map(|it| (number / modulus) >> it & 1 == 1)),
            );
            let answers = tests
                .iter()
                .zip(&passes)
                .map(|(own, &passes)| if passes { own.clone() } else { not(own) });
            let has_remainder = equal(&arith(subject, Arith::Mod, &int(*modulus)), &int(remainder));
            Class { condition: all([has_remainder].into_iter().chain(answers)), remainder, passes }
        };
        Some((0..modulus << tests.len()).map(class).collect())
    }

    /// What a test, or the subject, is for an item of `class`.
    fn for_class(&self, expr: &Expr, class: &Class) -> Option<Expr> {
        let test = self.questions.tests.iter().position(|test| test == expr);
        test.map(|it| truth(class.passes[it]))
            .or((*expr == self.questions.subject).then(|| int(class.remainder)))
    }

    fn in_counts(&self, expr: &Expr, classes: &[Class], counts: &[Expr]) -> Option<Expr> {
        let term = self.term_of(expr)?;
        let of_class = |(class, count)| {
            arith(&term.replacing(&|part| self.for_class(part, class)), Arith::Mul, count)
        };
        classes.iter().zip(counts).map(of_class).reduce(|total, next| add(&total, &next))
    }
}
