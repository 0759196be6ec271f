//! Positions, starts, moves and endings, as automata.

use super::setting::Track;
use super::symbol::{Int, Place, Symbol};
use super::translator::{Made, Then, Translator};
use crate::proof::{Halt, Proving};
use caniwin_automata::{Automaton, Linear, Var};
use caniwin_core::values::Outcome;
use caniwin_lang::arithmetic::Compare;
use caniwin_lang::{Assignment, Clause, Declaration, Effect, Expr, MoveRule, Type, Who};
use caniwin_solve::Given;

/// Which places the declarations are followed to.
#[derive(Clone, Copy)]
pub(super) enum Among<'s> {
    /// Every position whose tracks are from their floors up.
    Positions,
    /// The starts. The track of an input that is marked here holds -1 less its value.
    Starts { below_zero: &'s [bool] },
}

/// The rest of a translation, given the parts that a move leaves.
pub(super) type AtMove<'t, 'a> = &'t mut dyn FnMut(&mut Translator<'a>, &[Place]) -> Made;

/// Where play is over, and where it is so with the result that was asked about.
pub(super) struct Ends {
    pub any: Automaton,
    pub wanted: Automaton,
}

impl<'a> Translator<'a> {
    /// Where the first variables make such a place, and `then` holds at it.
    pub fn among(&mut self, among: Among, then: Then<'_, 'a, ()>) -> Made {
        (self.place.params, self.place.fields) = (Vec::new(), Vec::new());
        self.declare(among, 0, then)
    }

    fn declare(&mut self, among: Among, slot: usize, then: Then<'_, 'a, ()>) -> Made {
        let setting = self.setting;
        let is_start = matches!(among, Among::Starts { .. });
        let mut required = self.logic.truth(true);
        for (_, condition) in setting.program().requirements.iter().filter(|it| it.0 == slot) {
            if is_start || !condition.depends_on_state() {
                required = self.given(required, |it| it.condition(condition))?;
            }
        }
        self.given(required, |it| {
            let Some(declaration) = setting.program().declarations.get(slot) else {
                return it.declare_turn(among, then);
            };
            it.declared_value(among, slot, &mut |it, value| {
                // The limit of an input is left to whoever looks at the starts, but not that of a start value.
                let is_tracked = !is_start || setting.space.varies(slot);
                let is_limited = !is_tracked || !setting.unlimited.contains(&slot);
                let (before, is_allowed) =
                    (it.place.clone(), it.in_range(declaration, &value, is_limited)?);
                let value = value.map(|value| bounded(value, declaration, is_limited));
                match (declaration.is_param, value) {
                    (true, value) => it.place.params.push(value),
                    (false, value) => it.place.fields.extend(value),
                }
                let made = it.given(is_allowed, |it| it.declare(among, slot + 1, then));
                it.place = before;
                made
            })
        })
    }

    fn declare_turn(&mut self, among: Among, then: Then<'_, 'a, ()>) -> Made {
        let setting = self.setting;
        self.place.turn = i128::from(setting.sample.state.turn).into();
        if matches!(among, Among::Starts { .. }) || !setting.program().uses_turn {
            return then(self, ());
        }
        let turn = Int::natural(Var(setting.tracks.len() - 1));
        let is_a_turn = self.compare(&turn, Compare::Le, &1.into())?;
        self.place.turn = turn.within(0, 1);
        self.given(is_a_turn, |it| then(it, ()))
    }

    /// It is `None` for a fixed parameter that only constants can use.
    fn declared_value(
        &mut self,
        among: Among,
        slot: usize,
        then: Then<'_, 'a, Option<Symbol>>,
    ) -> Made {
        let setting = self.setting;
        let declaration = &setting.program().declarations[slot];
        let (tracks, below_zero) = match among {
            Among::Positions => (&setting.tracks, &[][..]),
            Among::Starts { below_zero } => (&setting.inputs, below_zero),
        };
        let int = |(at, track): (usize, &Track)| match below_zero.get(at) {
            Some(true) => Int::from(-1).plus(-1, &Int::natural(Var(at))).expect("it is small"),
            _ => track.int(Var(at)),
        };
        let own = tracks.iter().enumerate().filter(|(_, track)| track.slot == Some(slot));
        let mut ints: Vec<Symbol> = own.map(int).map(Symbol::Int).collect();
        let is_field_of_position = !declaration.is_param && matches!(among, Among::Positions);
        let value = match (&setting.space.given()[slot], &declaration.start) {
            _ if declaration.ty == Type::ints() && (is_field_of_position || !ints.is_empty()) => {
                Some(Symbol::List(ints))
            }
            _ if !ints.is_empty() => ints.pop(),
            _ if declaration.is_param && setting.is_fixed_param(declaration.index) => {
                Symbol::of(&setting.sample.instance.params[declaration.index])
            }
            (Given::One(value), _) => Symbol::of(value),
            (_, Some(start)) => return self.value(start, &mut |it, value| then(it, Some(value))),
            (_, None) => unreachable!("an input that is not given has a track"),
        };
        then(self, value)
    }

    fn in_range(
        &mut self,
        declaration: &Declaration,
        value: &Option<Symbol>,
        is_limited: bool,
    ) -> Made {
        let Some(value) = value else {
            let mut ends = declaration.low.iter().chain(&declaration.high);
            return ends
                .find(|end| end.as_int().is_none())
                .map_or(self.truth(true), |end| Err(self.unknown(end)));
        };
        let (mut all, high) =
            (self.logic.truth(true), declaration.high.as_ref().filter(|_| is_limited));
        for int in value.ints() {
            for (end, relation) in [(declaration.low.as_ref(), Compare::Ge), (high, Compare::Le)] {
                let holds = match end {
                    Some(end) => self.int(end, &mut |it, end| it.compare(int, relation, &end))?,
                    None if declaration.ty == Type::Bool => {
                        self.compare(int, Compare::Le, &1.into())?
                    }
                    None => continue,
                };
                all = self.logic.and(&all, &holds)?;
            }
        }
        Ok(all)
    }

    /// Where `then` holds for some legal move. Endings are the caller's to test.
    pub fn some_move(&mut self, then: AtMove<'_, 'a>) -> Made {
        let rules = &self.setting.program().moves;
        self.union(rules, &mut |it, rule| it.clauses(rule, &rule.clauses, then))
    }

    fn clauses(&mut self, rule: &MoveRule, clauses: &[Clause], then: AtMove<'_, 'a>) -> Made {
        let Some((clause, rest)) = clauses.split_first() else { return self.make(rule, then) };
        match clause {
            Clause::If(condition) => {
                let holds = self.condition(condition)?;
                self.given(holds, |it| it.clauses(rule, rest, then))
            }
            Clause::Let(slot, value) => {
                self.bind(*slot, value, &mut |it, ()| it.clauses(rule, rest, then))
            }
            Clause::For(slots, source) => {
                self.each_bound(slots, source, &mut |it, ()| it.clauses(rule, rest, then))
            }
        }
    }

    fn make(&mut self, rule: &MoveRule, then: AtMove<'_, 'a>) -> Made {
        let mut next = self.place.clone();
        if self.setting.program().uses_turn {
            next.turn = Int::from(1).plus(-1, &next.turn).expect("it is small");
        }
        match &rule.effect {
            Effect::Assign(assignments) => {
                self.assign(assignments, (next, &[]), &mut |it, next| it.leave(vec![next], then))
            }
            Effect::Into(parts) => self.value(parts, &mut |it, parts| {
                let part = |part: &Symbol| {
                    let fields = if next.fields.len() > 1 {
                        part.items().to_vec()
                    } else {
                        vec![part.clone()]
                    };
                    Place { fields, ..next.clone() }
                };
                it.leave(parts.items().iter().map(part).collect(), then)
            }),
        }
    }

    /// `written` holds the field and index of each item that is already assigned in `next`.
    fn assign(
        &mut self,
        assignments: &[Assignment],
        (next, written): (Place, &[[usize; 2]]),
        then: Then<'_, 'a, Place>,
    ) -> Made {
        let Some((Assignment { field, cells, value, .. }, rest)) = assignments.split_first() else {
            return then(self, next);
        };
        self.value(value, &mut |it, symbol| {
            let mut next = next.clone();
            let [index] = &cells[..] else {
                next.fields[*field] = symbol;
                return it.assign(rest, (next, written), then);
            };
            it.each_index(index, next.fields[*field].items().len(), &mut |it, at| {
                if written.contains(&[*field, at]) {
                    return it.never_reached(index);
                }
                let (mut next, mut items) = (next.clone(), next.fields[*field].items().to_vec());
                items[at] = symbol.clone();
                next.fields[*field] = Symbol::List(items);
                it.assign(rest, (next, &[written, &[[*field, at]]].concat()), then)
            })
        })
    }

    /// A move is legal if every field that it leaves is in its range.
    fn leave(&mut self, mut parts: Vec<Place>, then: AtMove<'_, 'a>) -> Made {
        let (setting, mut is_legal) = (self.setting, self.logic.truth(true));
        for part in &mut parts {
            for (&slot, value) in setting.program().field_slots.iter().zip(&mut part.fields) {
                let declaration = &setting.program().declarations[slot];
                let is_limited = !setting.unlimited.contains(&slot);
                let own = self.in_range(declaration, &Some(value.clone()), is_limited)?;
                is_legal = self.logic.and(&is_legal, &own)?;
                *value = bounded(value.clone(), declaration, is_limited);
            }
        }
        self.given(is_legal, |it| then(it, &parts))
    }

    /// What each track holds at the present place, which is negative below its floor.
    pub fn naturals(&self) -> Proving<Vec<Int>> {
        let ints = self.setting.ints(&self.place);
        let ints =
            ints.ok_or_else(|| Halt::because("the prover knows no lists whose length changes"))?;
        let natural = |(int, track): (&Int, &Track)| {
            let floor = i128::from(track.floor);
            Int { form: int.form.offset(-floor), low: int.low - floor, high: int.high - floor }
        };
        Ok(ints.into_iter().zip(&self.setting.tracks).map(natural).collect())
    }

    /// Where the tracks hold the present place.
    pub fn is_on_tracks(&mut self) -> Made {
        let mut all = self.logic.truth(true);
        for natural in self.naturals()? {
            let own = self.compare(&natural, Compare::Ge, &0.into())?;
            all = self.logic.and(&all, &own)?;
        }
        Ok(all)
    }

    /// Whether the present place, followed by `more`, is in a set of positions.
    pub fn is_in(&mut self, set: &Automaton, more: Option<&Int>) -> Made {
        let naturals = self.naturals()?;
        let forms: Vec<Linear> = naturals.iter().chain(more).map(|int| int.form.clone()).collect();
        Ok(self.logic.apply(set, &forms)?)
    }

    /// The endings at the present place. Those of the `mover` come first, if a move has led here.
    pub fn endings(&mut self, after_move: bool, wanted: Outcome) -> Proving<Ends> {
        let program = self.setting.program();
        let (of_mover, others): (Vec<_>, Vec<_>) =
            program.endings.iter().partition(|it| it.who == Who::Mover);
        let mut ends = Ends { any: self.logic.truth(false), wanted: self.logic.truth(false) };
        for ending in of_mover.into_iter().filter(|_| after_move).chain(others) {
            let is_first = self.logic.not(&ends.any)?;
            let holds = self.given(is_first, |it| it.condition(&ending.condition))?;
            let turn = self.place.turn.clone();
            let turns = (0..2).filter(|&turn| program.result_of(ending, turn) == wanted);
            let is_wanted = match turns.collect::<Vec<u8>>()[..] {
                [only] => self.compare(&turn, Compare::Eq, &i128::from(only).into())?,
                ref turns => self.logic.truth(!turns.is_empty()),
            };
            ends.wanted = self.logic.or(&ends.wanted, &self.logic.and(&holds, &is_wanted)?)?;
            ends.any = self.logic.or(&ends.any, &holds)?;
        }
        Ok(ends)
    }

    /// Where no ending holds at the present place, and `then` does.
    pub fn goes_on(&mut self, after_move: bool, then: impl FnOnce(&mut Self) -> Made) -> Made {
        let ends = self.endings(after_move, Outcome::Win)?;
        self.given(self.logic.not(&ends.any)?, then)
    }

    /// Where `then` holds at some part that a move leaves. It also gets the tracks before the move.
    pub fn some_part_left(&mut self, then: &mut dyn FnMut(&mut Self, &[Int]) -> Made) -> Made {
        self.among(Among::Positions, &mut |it, ()| {
            let before = it.naturals()?;
            it.goes_on(false, |it| {
                it.some_move(&mut |it, left| {
                    it.union(left, &mut |it, part| it.at(part, |it| then(it, &before)))
                })
            })
        })
    }

    /// Likewise, at a part in which play goes on.
    pub fn some_step(&mut self, then: &mut dyn FnMut(&mut Self, &[Int]) -> Made) -> Made {
        self.some_part_left(&mut |it, before| it.goes_on(true, |it| then(it, before)))
    }

    /// Where the present place is below a floor, and yet has a move.
    pub fn plays_on_off_the_tracks(&mut self) -> Made {
        let is_on = self.is_on_tracks()?;
        self.given(self.logic.not(&is_on)?, |it| it.some_move(&mut |it, _| it.truth(true)))
    }
}

/// With the constant ends of its declared range as bounds.
fn bounded(value: Symbol, declaration: &Declaration, is_limited: bool) -> Symbol {
    let end = |end: &Option<Expr>| end.as_ref().and_then(Expr::as_int).map(i128::from);
    let high = end(&declaration.high)
        .filter(|_| is_limited)
        .or((declaration.ty == Type::Bool).then_some(1));
    match value {
        Symbol::Int(int) if int.as_constant().is_some() => Symbol::Int(int),
        Symbol::Int(int) => Symbol::Int(
            int.within(end(&declaration.low).unwrap_or(i128::MIN), high.unwrap_or(i128::MAX)),
        ),
        Symbol::List(items) => {
            Symbol::List(items.into_iter().map(|it| bounded(it, declaration, is_limited)).collect())
        }
    }
}
