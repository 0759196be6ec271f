//! The state of a translation from rules to automata, and how it splits into cases.
//!
//! An integer expression is linear only case by case, and perhaps in a helper variable such as a
//! quotient. So it is translated with what comes `then`: that is called for each case, and the result
//! is the union over the cases, with the helpers projected away at once. For `n // 2 > 3`, the
//! quotient is a new variable q with 0 ≤ n - 2q < 2, `then` builds q > 3, and q is projected from the two.

use foldhash::HashMap;

use super::setting::Setting;
use super::symbol::{Int, Place, Symbol};
use crate::proof::{Halt, Proving};
use caniwin_automata::{Automaton, Linear, Logic, Numeration, Var};
use caniwin_core::runtime::{Budget, Work};
use caniwin_lang::arithmetic::Compare;
use caniwin_lang::{Claim, Expr, Machine};

/// An integer with no more values than this can be tried value by value.
const MOST_CASES: i128 = 1 << 10;
/// Each open case is a few calls deep.
const DEEPEST: usize = 200;
const WORK_PER_CASE: Work = 200;

/// The set of the tracks' values at which something holds.
pub(super) type Made = Proving<Automaton>;
/// The rest of a translation, given the value of a part in one case.
pub(super) type Then<'t, 'a, T> = &'t mut dyn FnMut(&mut Translator<'a>, T) -> Made;

pub(super) struct Translator<'a> {
    pub setting: &'a Setting,
    pub logic: Logic,
    pub place: Place,
    pub locals: HashMap<usize, Symbol>,
    /// Evaluates constants, and has the text of what is being translated.
    pub machine: Machine,
    /// The variables of the loops over long ranges that are under way.
    pub looping: Vec<Linear>,
    /// All that is known to hold where the translation is.
    context: Vec<Automaton>,
    next_var: usize,
}

impl<'a> Translator<'a> {
    pub fn new(setting: &'a Setting, numeration: Numeration, budget: &Budget) -> Self {
        Self {
            setting,
            logic: Logic::new(numeration, budget),
            place: Place { params: Vec::new(), fields: Vec::new(), turn: 0.into() },
            locals: HashMap::default(),
            machine: Machine::new(&setting.sample.instance, budget),
            looping: Vec::new(),
            context: Vec::new(),
            next_var: setting.first_helper(),
        }
    }

    pub fn truth(&self, holds: bool) -> Made {
        Ok(self.logic.truth(holds))
    }

    pub fn compare(&mut self, left: &Int, relation: Compare, right: &Int) -> Made {
        let sign = (left.low > right.high).then_some(1).or((left.high < right.low).then_some(-1));
        let form = sign.map_or_else(|| left.form.minus(&right.form), Linear::from);
        match relation {
            Compare::Ge if left.low >= right.high => self.truth(true),
            Compare::Le if left.high <= right.low => self.truth(true),
            _ => Ok(self.logic.compare(&form, relation)?),
        }
    }

    pub fn between(&mut self, low: &Int, value: &Int, high: &Int) -> Made {
        let from_low = self.compare(value, Compare::Ge, low)?;
        let up_to_high = self.compare(value, Compare::Le, high)?;
        Ok(self.logic.and(&from_low, &up_to_high)?)
    }

    /// Where `guard` holds, and also what `then` makes knowing that.
    pub fn given(&mut self, guard: Automaton, then: impl FnOnce(&mut Self) -> Made) -> Made {
        self.logic.budget.spend(WORK_PER_CASE)?;
        if guard.is_empty() {
            return self.truth(false);
        } else if self.context.len() == DEEPEST {
            return Err(Halt::because("the rules have too many conditions for automata"));
        }
        self.context.push(guard);
        let made = then(self);
        let guard = self.context.pop().expect("it was pushed");
        Ok(self.logic.and(&guard, &made?)?)
    }

    /// The first of `then` where `condition` holds, and the second elsewhere.
    pub fn either(&mut self, condition: Automaton, then: Then<'_, 'a, bool>) -> Made {
        let opposite = self.logic.not(&condition)?;
        let first = self.given(condition, |it| then(it, true))?;
        let second = self.given(opposite, |it| then(it, false))?;
        Ok(self.logic.or(&first, &second)?)
    }

    pub fn union<T>(&mut self, cases: impl IntoIterator<Item = T>, then: Then<'_, 'a, T>) -> Made {
        let mut all = self.logic.truth(false);
        for case in cases {
            let own = then(self, case)?;
            all = self.logic.or(&all, &own)?;
        }
        Ok(all)
    }

    /// Where some natural number makes `then` hold.
    pub fn some_natural(&mut self, then: impl FnOnce(&mut Self, Int) -> Made) -> Made {
        let var = Var(self.next_var);
        self.next_var += 1;
        let made = then(self, Int::natural(var));
        self.next_var -= 1;
        Ok(self.logic.exists(var, &made?)?)
    }

    pub fn has_few_values(int: &Int) -> bool {
        int.high - int.low < MOST_CASES
    }

    /// For each value of `int`, which is `expr` or a part of it.
    pub fn each_value(&mut self, int: &Int, expr: &Expr, then: Then<'_, 'a, i128>) -> Made {
        if !Self::has_few_values(int) {
            return Err(self.unknown(expr));
        }
        self.union(int.low..=int.high, &mut |it, value| {
            let is_it = it.compare(int, Compare::Eq, &value.into())?;
            it.given(is_it, |it| then(it, value))
        })
    }

    /// The part of `set` where the translation is.
    pub fn in_context(&self, set: &Automaton) -> Made {
        Ok(self.context.iter().try_rfold(set.clone(), |all, known| self.logic.and(&all, known))?)
    }

    /// Stuck unless `failure`, on which `expr` has no value, is out of reach.
    pub fn rule_out(&self, failure: &Automaton, expr: &Expr) -> Proving<()> {
        match self.in_context(failure)?.is_empty() {
            true => Ok(()),
            false => Err(Halt::because(format!("`{}` might fail", self.quote(expr)))),
        }
    }

    /// For an `expr` that fails wherever it is reached.
    pub fn never_reached(&self, expr: &Expr) -> Made {
        self.rule_out(&self.logic.truth(true), expr)?;
        self.truth(false)
    }

    fn quote(&self, expr: &Expr) -> String {
        self.machine.instance.program.quote(expr)
    }

    pub fn unknown(&self, expr: &Expr) -> Halt {
        Halt::beyond_arithmetic(&self.quote(expr))
    }

    /// Translates something about another position.
    pub fn at<T>(&mut self, place: &Place, job: impl FnOnce(&mut Self) -> T) -> T {
        let (own, locals) =
            (std::mem::replace(&mut self.place, place.clone()), self.locals.clone());
        let made = job(self);
        (self.place, self.locals) = (own, locals);
        made
    }

    /// Translates the content of `claim`.
    pub fn reading(&mut self, claim: &Claim, job: impl FnOnce(&mut Self, &Expr) -> Made) -> Made {
        let machine = claim.machine(&self.setting.sample.instance, &self.logic.budget);
        let own = std::mem::replace(&mut self.machine, machine);
        let made = job(self, &claim.content);
        self.machine = own;
        made
    }
}
