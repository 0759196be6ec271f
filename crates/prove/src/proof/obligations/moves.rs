//! The obligations that ask for a move to exist.

use super::{Here, Leaving, Obligations};
use crate::proof::Witness;
use crate::proof::encode::{Binding, Encoder};
use crate::proof::smt::{all, any, literal, not};
use crate::proof::steps::{Reach, Transition};
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::{Choice, Expr, MoveRule, Op, Type, Value};
use caniwin_solve::space::Quantity;

/// The value that a move must leave, in a query about Grundy values.
const GOAL: &str = "goal";

/// How to show that there is a move.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::proof) enum Way {
    Witnesses,
    /// The witnesses, and other likely moves.
    LikelyMoves,
    Quantifier,
}

impl Way {
    /// Those that are easier for Z3, and that say more, come first.
    pub const ALL: [Self; 3] = [Self::Witnesses, Self::LikelyMoves, Self::Quantifier];
}

/// Any position from which some move must be found.
struct Demand<'a> {
    encoder: Encoder<'a>,
    premise: String,
    /// The variables in the premise.
    free: Vec<String>,
}

fn remainders(expr: &Expr) -> Vec<&Expr> {
    let own = (expr.op == Op::Arith(Arith::Mod)).then_some(expr);
    own.into_iter().chain(expr.args.iter().flat_map(remainders)).collect()
}

impl<'a> Obligations<'a> {
    /// A query in which the demand's premise holds, yet no move in `reach` passes `is_wanted`.
    fn none_within(
        &self,
        demand: Demand,
        reach: Reach,
        mut is_wanted: impl FnMut(&mut Encoder, &Transition) -> Option<String>,
    ) -> Option<String> {
        let Demand { mut encoder, premise, free } = demand;
        let steps = encoder.transitions(reach)?;
        let wanted = steps.all.iter().map(|step| is_wanted(&mut encoder, step));
        let mut none = not(&any(wanted.collect::<Option<Vec<_>>>()?));
        if !steps.variables.is_empty() {
            let bound: String =
                steps.variables.iter().map(|name| format!("({name} Int)")).collect();
            none = format!("(forall ({bound}) {none})");
        }
        Some(self.setting.query(&encoder, &all([premise, none]), &free, &steps.variables))
    }

    /// A win that is not over, or a goal below the Grundy value.
    fn demand_of_a_win(&self) -> Option<Demand<'a>> {
        let Here { mut encoder, value, goes_on } = self.here()?;
        let (premise, free) = match self.quantity() {
            Quantity::Grundy | Quantity::Score => {
                (format!("(and (<= 0 {GOAL}) (< {GOAL} {value}))"), vec![GOAL.into()])
            }
            // In misère play, a player with no move has already won.
            Quantity::Wins if self.setting.program().misere => {
                let steps = encoder.transitions(Reach::Every("x"))?;
                let can_move = any(steps.all.into_iter().map(|step| step.legal));
                (all([goes_on, value, can_move]), steps.variables)
            }
            Quantity::Wins => (all([goes_on, value]), Vec::new()),
        };
        Some(Demand { encoder, premise, free })
    }

    /// Offers `term` to every loop variable.
    fn for_each_loop(&self, term: String) -> impl Iterator<Item = Binding> {
        let variables = self.setting.program().moves.iter().flat_map(|rule| &rule.variables);
        variables.map(move |&(_, slot)| Binding { slot, term: term.clone() })
    }

    /// Each win has a move to a loss, or each Grundy value a move to every smaller one.
    pub fn wins_have_a_move(&self, way: Way, witnesses: &[Witness]) -> Option<String> {
        let mut demand = self.demand_of_a_win()?;
        let encoder = &mut demand.encoder;
        let mut chosen = Vec::new();
        for Witness { slot, value, .. } in witnesses {
            chosen.extend(encoder.expr(&value.content).map(|term| Binding { slot: *slot, term }));
        }
        let mut wanted = Leaving::Loss;
        if self.quantity() == Quantity::Grundy {
            wanted = Leaving::Value(GOAL);
            let value = encoder.expr(self.formula)?;
            chosen.extend(self.for_each_loop(GOAL.into()));
            chosen.extend(self.for_each_loop(format!("(- {value} {GOAL})")));
        }
        if way == Way::LikelyMoves {
            // The remainders in a formula are often the amounts to take.
            for remainder in remainders(self.formula).into_iter().take(3) {
                let Some(term) = encoder.clone().expr(remainder) else { continue };
                let near = [format!("(- {term} 1)"), format!("(+ {term} 1)"), term];
                chosen.extend(near.into_iter().flat_map(|term| self.for_each_loop(term)));
            }
        }
        let reach = match way {
            Way::Witnesses => Reach::Only(&chosen),
            Way::LikelyMoves => Reach::Likely(&chosen),
            Way::Quantifier => Reach::Every("y"),
        };
        self.none_within(demand, reach, |encoder, step| self.leaves(encoder, step, wanted))
    }

    /// In misère play, a losing position must have a move.
    pub fn losses_have_a_move(&self) -> [Option<String>; 2] {
        [Reach::Likely(&[]), Reach::Every("y")].map(|reach| {
            let Here { encoder, value, goes_on } = self.here()?;
            let demand = Demand { encoder, premise: all([goes_on, not(&value)]), free: Vec::new() };
            self.none_within(demand, reach, |_, step| Some(step.legal.clone()))
        })
    }

    /// A query whose models are the winning moves from one position, given a value for each declaration.
    pub fn winning_move(&self, values: &[&Value]) -> Option<String> {
        let mut encoder = self.here()?.encoder;
        let wanted = match self.quantity() {
            Quantity::Wins => Leaving::Loss,
            Quantity::Grundy | Quantity::Score => Leaving::Value("0"),
        };
        let steps = encoder.transitions(Reach::Every("x"))?;
        let wins = steps.all.iter().map(|step| self.leaves(&mut encoder, step, wanted));
        let mut facts = vec![any(wins.collect::<Option<Vec<_>>>()?)];
        for (symbol, value) in self.setting.symbols.iter().zip(values) {
            if let Some(symbol) = symbol {
                facts.push(format!("(= {symbol} {})", literal(value)?));
            }
        }
        Some(self.setting.query(&encoder, &all(facts), &steps.variables, &[]))
    }

    /// From each win, the strategy names one legal move, and it leaves a loss.
    pub fn strategy_wins(&self, strategy: &Choice) -> Option<String> {
        let Demand { mut encoder, premise, free } = self.demand_of_a_win()?;
        encoder.needs.clear();
        encoder.path.push(premise.clone());
        let settings = &strategy.content;
        let named = match (settings.variables.is_empty(), settings.fields.is_empty()) {
            (true, _) => self.move_by_fields(&mut encoder, strategy)?,
            (false, true) => self.move_by_variables(&mut encoder, strategy)?,
            (false, false) => return None,
        };
        let mut wins = Vec::new();
        for step in &named.candidates {
            wins.push(self.leaves(&mut encoder, step, Leaving::Loss)?);
        }
        let failure = all([premise, not(&all([named.needs, any(wins)]))]);
        Some(self.setting.query(&encoder, &failure, &free, &[]))
    }

    /// A move that changes the fields as the strategy says, and nothing else.
    fn move_by_fields(&self, encoder: &mut Encoder, strategy: &Choice) -> Option<Named> {
        let mut after = encoder.fields.clone();
        let mut chosen = Vec::new();
        for assignment in &strategy.content.fields {
            if assignment.value.ty != Type::Int {
                return None;
            }
            let (old, new) = (&after[assignment.field], encoder.expr(&assignment.value)?);
            let guesses = [format!("(- {old} {new})"), format!("(- {new} {old})"), new.clone()];
            chosen.extend(guesses.into_iter().flat_map(|guess| self.for_each_loop(guess)));
            after[assignment.field] = new;
        }
        let needs = all(std::mem::take(&mut encoder.needs));
        let mut candidates = encoder.transitions(Reach::Likely(&chosen))?.all;
        for step in &mut candidates {
            let same =
                step.after.iter().zip(&after).map(|(own, named)| format!("(= {own} {named})"));
            step.legal = all(same.chain([step.legal.clone()]));
        }
        Some(Named { needs, candidates })
    }

    /// One family of moves, with each of its variables set, leaves no doubt about the move.
    fn move_by_variables(&self, encoder: &mut Encoder, strategy: &Choice) -> Option<Named> {
        let settings = &strategy.content.variables;
        let has_all = |rule: &&MoveRule| {
            settings.iter().all(|(set, _)| rule.variables.iter().any(|(name, _)| name == set))
        };
        let fitting: Vec<_> = self.setting.program().moves.iter().filter(has_all).collect();
        let [rule] = fitting[..] else { return None };
        if rule.loops().any(|(slots, _)| slots.len() > 1) {
            return None;
        }
        let mut chosen = Vec::new();
        for (name, slot) in &rule.variables {
            let (_, value) =
                settings.iter().find(|(set, value)| set == name && value.ty == Type::Int)?;
            chosen.push(Binding { slot: *slot, term: encoder.expr(value)? });
        }
        let needs = all(std::mem::take(&mut encoder.needs));
        let steps = encoder.transitions_of(std::slice::from_ref(rule), Reach::Only(&chosen))?;
        Some(Named { needs, candidates: steps.all })
    }
}

/// What a strategy names.
struct Named {
    /// What evaluating it needs.
    needs: String,
    /// Each of these that is legal is its move.
    candidates: Vec<Transition>,
}
