//! Recipes for a winning move: they are guessed from the claim, and chosen by trying them on small wins.

use std::ops::ControlFlow;
use std::sync::Arc;

use fastrand::Rng;

use super::ListFormula;
use caniwin_core::runtime::{Budget, Result};
use caniwin_core::values::Outcome;
use caniwin_ir::spell::{
    self, add, arith, call, equal, indices, int, item, local, not, sub, those, to_set, typed,
};
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::{
    Builtin, Clause, Expr, Instance, Machine, MoveRule, Op, Origin, State, Type, Value,
};
use caniwin_solve::Part;
use caniwin_solve::space::{Signs, Space};

const SEED: u64 = 0x715;
const TRIED_STARTS: usize = 400;
const MOST_RECIPES: usize = 2000;
const MOST_CHOSEN: usize = 10;

/// A move of one rule, with a value for each of its loop variables.
#[derive(Clone)]
pub struct Recipe {
    pub rule: usize,
    pub choices: Vec<Expr>,
}

/// What the claim speaks of. Its loops all use the local `slot`, which is new.
struct Ingredients {
    slot: usize,
    /// Conditions on that local, as an index.
    tests: Vec<Expr>,
    /// Of the position.
    numbers: Vec<Expr>,
    moduli: Vec<Expr>,
}

fn parts_of(expr: &Expr) -> Vec<&Expr> {
    [expr].into_iter().chain(expr.args.iter().flat_map(parts_of)).collect()
}

fn without_repeats(all: impl IntoIterator<Item = Expr>) -> Vec<Expr> {
    all.into_iter().fold(Vec::new(), |mut kept, next| {
        if !kept.contains(&next) {
            kept.push(next);
        }
        kept
    })
}

impl Ingredients {
    fn new(formula: &ListFormula, slot: usize) -> Self {
        let (mut tests, mut numbers, mut moduli) = (Vec::new(), Vec::new(), Vec::new());
        for field in formula.claim.program.fields().filter(|field| field.ty == Type::ints()) {
            let list = typed(field.op(), &[], Type::ints());
            let own = item(&list, &local(slot));
            let mut wanted =
                vec![call(Builtin::Min, &list), call(Builtin::Max, &list), item(&list, &int(0))];
            let mut conditions = Vec::new();
            for part in parts_of(&formula.claim.content) {
                match (&part.op, &part.args[..]) {
                    (Op::Call(Builtin::Count), [whole, value]) if *whole == list => {
                        wanted.push(value.clone())
                    }
                    (Op::For(slots), [whole, body])
                        if *whole == list && body.args[0].ty == Type::Bool =>
                    {
                        conditions.push(body.args[0].substituting(&Op::Local(slots[0]), &own));
                    }
                    _ => {}
                }
            }
            conditions.extend(wanted.iter().map(|value| equal(&own, value)));
            conditions.retain(|condition| condition.free_locals().iter().all(|&it| it == slot));
            let conditions = Vec::from_iter(conditions.into_iter().flat_map(|it| [not(&it), it]));
            let first = |test: &Expr| call(Builtin::Min, &those(slot, &indices(&list), test));
            numbers.extend(conditions.iter().map(first));
            // The last of the items that are like the first.
            numbers.push(sub(&first(&not(&equal(&own, &wanted[2]))), &int(1)));
            numbers.extend(wanted.into_iter().filter(|it| it.free_locals().is_empty()));
            tests.extend(conditions);
        }
        for part in parts_of(&formula.claim.content).into_iter().filter(|it| it.ty == Type::Int) {
            match &part.op {
                Op::Arith(Arith::Mod) if part.args[1].is_fixed() => {
                    moduli.push(part.args[1].clone())
                }
                Op::Field(_) | Op::Param(_) | Op::Call(_) if part.free_locals().is_empty() => {
                    numbers.push(part.clone())
                }
                _ => {}
            }
        }
        let [tests, numbers, moduli] = [tests, numbers, moduli].map(without_repeats);
        Self { slot, tests, numbers, moduli }
    }

    /// For a loop over `source`, the plainest first.
    fn choices(&self, source: &Expr) -> Vec<Expr> {
        match (&source.op, &source.args[..]) {
            (Op::Call(Builtin::Subsets | Builtin::Sublists), [whole]) => {
                let parts = self.tests.iter().map(|test| those(self.slot, whole, test));
                let as_whole =
                    |part: Expr| if whole.ty == Type::Set { to_set(&part) } else { part };
                [whole.clone()].into_iter().chain(parts.map(as_whole)).collect()
            }
            (Op::Range, [low, high]) => {
                let ends = (0..2).flat_map(|step| [add(low, &int(step)), sub(high, &int(step))]);
                let rests = self.moduli.iter().map(|modulus| arith(high, Arith::Mod, modulus));
                let is_of_amounts = !matches!(low.as_int(), Some(0))
                    && !high.mentions(&|op| *op == Op::Call(Builtin::Len));
                let down_to =
                    self.numbers.iter().filter(|_| is_of_amounts).map(|number| sub(high, number));
                without_repeats(
                    ends.chain(rests).chain(self.numbers.iter().cloned()).chain(down_to),
                )
            }
            (Op::List, items) => items.to_vec(),
            _ => [Builtin::Min, Builtin::Max]
                .map(|end| call(end, source))
                .into_iter()
                .chain(self.numbers.clone())
                .collect(),
        }
    }

    fn recipes(&self, rule: usize, written: &MoveRule) -> Vec<Recipe> {
        written.loops().fold(vec![Recipe { rule, choices: Vec::new() }], |recipes, (_, source)| {
            let choices = self.choices(source);
            let longer = |recipe: &Recipe, choice: &Expr| Recipe {
                rule,
                choices: [&recipe.choices[..], std::slice::from_ref(choice)].concat(),
            };
            let all = recipes
                .iter()
                .flat_map(|recipe| choices.iter().map(|choice| longer(recipe, choice)));
            all.take(MOST_RECIPES).collect()
        })
    }
}

/// What has come of following a recipe.
pub struct Followed {
    pub origin: Origin,
    pub wins: bool,
}

impl ListFormula {
    /// With room for the one more local that recipes use.
    pub(super) fn machine(&self, instance: &Instance, budget: &Budget) -> Machine {
        Machine::new(&Arc::new(instance.under(self.with_spare_local.clone())), budget)
    }

    /// `None` if the recipe gives no legal move. It judges what the move leaves by the claim.
    pub(super) fn follow(
        &self,
        recipe: &Recipe,
        machine: &mut Machine,
        state: &State,
    ) -> Option<Followed> {
        let (mut choices, mut values) = (recipe.choices.iter(), Vec::new());
        for clause in &self.claim.program.moves[recipe.rule].clauses {
            let (slot, value) = match clause {
                Clause::If(_) => continue,
                Clause::Let(slot, value) => (*slot, machine.evaluate(state, value).ok()?),
                Clause::For(slots, _) => {
                    values.push(machine.evaluate(state, choices.next()?).ok()?);
                    (slots[0], values.last()?.clone())
                }
            };
            machine.bind(slot, value);
        }
        let (origin, mut left) = (Origin { rule: recipe.rule, values }, None);
        let played = machine.play(state, &origin, &mut |played| {
            left = Some((played.ends, played.successor.parts()[0].clone()));
            Ok(ControlFlow::Break(()))
        });
        let (ends, left) = played.ok().and(left)?;
        let other_wins =
            ends.map_or_else(|| self.wins(machine, &left).ok(), |it| Some(it == Outcome::Win))?;
        Some(Followed { origin, wins: !other_wins })
    }

    /// A few recipes, of which one wins in each small win. In misère play one is legal in each small loss too.
    pub(in crate::proof) fn choose_recipes(
        &self,
        space: &Space,
        budget: &Budget,
    ) -> Result<Option<Vec<Recipe>>> {
        let (program, ingredients) =
            (&self.claim.program, Ingredients::new(self, self.claim.program.locals));
        let rules = program.moves.iter().enumerate();
        let recipes: Vec<Recipe> =
            rules.flat_map(|(rule, written)| ingredients.recipes(rule, written)).collect();
        // For each start that needs a move, which of the recipes will do.
        let mut needs: Vec<Vec<bool>> = Vec::new();
        for Part { instance, state } in small_starts(space, budget)? {
            let mut machine = self.machine(&instance, budget);
            let (Ok(None), Ok(wins)) = (machine.ending(&state), self.wins(&mut machine, &state))
            else {
                continue;
            };
            if wins || program.misere {
                let moves: Vec<_> =
                    recipes.iter().map(|it| self.follow(it, &mut machine, &state)).collect();
                let is_stuck = program.misere && moves.iter().all(Option::is_none);
                let will_do = moves.iter().map(|it| it.as_ref().is_some_and(|it| it.wins || !wins));
                needs.extend((!is_stuck).then(|| will_do.collect()));
            }
            budget.check()?;
        }
        let mut chosen = Vec::new();
        while !needs.is_empty() {
            let served = |&recipe: &usize| needs.iter().filter(|will_do| will_do[recipe]).count();
            let best = (0..recipes.len()).rev().max_by_key(served);
            let Some(best) = best.filter(|it| served(it) > 0 && chosen.len() < MOST_CHOSEN) else {
                return Ok(None);
            };
            needs.retain(|will_do| !will_do[best]);
            chosen.push(recipes[best].clone());
        }
        Ok(Some(chosen))
    }
}

fn small_starts(space: &Space, budget: &Budget) -> Result<Vec<Part>> {
    let (mut rng, mut starts) = (Rng::with_seed(SEED), Vec::new());
    for _ in 0..TRIED_STARTS {
        let (variety, len) = (rng.usize(2..=12), rng.usize(..=8));
        let values = space.free.iter().map(|free| {
            let items = free.shape.first_items(Signs::Both, variety);
            let mut draw = || rng.choice(&items).copied().unwrap_or(0);
            if free.is_integer() {
                draw().into()
            } else {
                Value::from_iter((0..len).map(|_| draw()))
            }
        });
        match space.start_of(&space.case(values.collect::<Vec<_>>()), budget) {
            Ok(start) => starts.extend(start),
            Err(_) => budget.check()?,
        }
    }
    Ok(starts)
}

/// `sum(x - low for x in a)` and the like over all fields with that end, which is never negative.
pub fn room(formula: &ListFormula, is_above_low: bool) -> Expr {
    let (program, slot) = (&formula.claim.program, formula.claim.program.locals);
    program.fields().fold(int(0), |total, field| {
        let Some(end) = (if is_above_low { &field.low } else { &field.high }) else { return total };
        let gap = |number: &Expr| if is_above_low { sub(number, end) } else { sub(end, number) };
        let own = typed(field.op(), &[], field.ty.clone());
        if field.ty == Type::Int {
            return add(&total, &gap(&own));
        }
        let gaps = typed(
            Op::For(vec![slot]),
            &[&own, &typed(Op::Yield, &[&gap(&local(slot))], Type::ints())],
            Type::ints(),
        );
        add(&total, &spell::call(Builtin::Sum, &gaps))
    })
}
