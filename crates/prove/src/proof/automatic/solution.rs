//! The proved values of all positions of a game, and what follows from them.

use std::sync::Arc;

use super::game::Among;
use super::recurrence::Values;
use super::setting::{Setting, Track};
use super::symbol::Int;
use super::translator::{Made, Translator};
use crate::proof::{Halt, Proving, settled};
use caniwin_automata::{Automaton, Linear, Logic, Numeration, Side, Var};
use caniwin_core::runtime::work::MICROSECOND;
use caniwin_core::runtime::{Budget, Error, ErrorKind, Result, Work};
use caniwin_core::values::{Code, Measure, Measured, Outcome};
use caniwin_lang::{Claim, Fault, Instance, Machine, State};
use caniwin_solve::space::Quantity;

const WORK_PER_TRACK: Work = 5 * MICROSECOND;

/// Values that agree with the rules at every position of a game that ends.
pub struct Solved {
    pub(super) setting: Setting,
    pub(super) values: Values,
    /// The sentence that says why play ends.
    pub(super) why_play_ends: String,
}

/// The answer for every start from 0 up, as an automaton on the inputs.
#[derive(Clone, Debug)]
pub struct StartAutomaton {
    /// It accepts the wins, or reads one more track for the Grundy value.
    pub automaton: Automaton,
    pub inputs: Vec<String>,
    pub quantity: Quantity,
}

/// The winning moves of every position, as sets of positions followed by loop variables.
pub struct WinningMoves {
    families: Vec<Family>,
}

struct Family {
    moves: Automaton,
    looping: Vec<Linear>,
}

/// After a proof, an automaton that passes the caps is a lack of memory like any other.
fn failure(halt: impl Into<Halt>) -> Error {
    match halt.into() {
        Halt::Failed(error) => error,
        Halt::Stuck(obstacle) => Error::memory(obstacle.reason),
    }
}

impl Solved {
    pub fn numeration(&self) -> Numeration {
        self.values.main().numeration()
    }

    pub fn measure(&self) -> Measure {
        if let Values::Grundy(_) = self.values { Measure::Grundy } else { Measure::Outcome }
    }

    pub(in crate::proof) fn has_draws(&self) -> bool {
        matches!(self.values, Values::Outcomes { losses: Some(_), .. })
    }

    pub fn describe(&self) -> String {
        describe(self.values.main())
    }

    pub fn argument(&self) -> [String; 3] {
        let names: Vec<&str> = self.setting.tracks.iter().map(|track| &*track.name).collect();
        let (gives, recurrence) = match self.values {
            Values::Grundy(_) => ("Grundy value", "each value is the least that no move leaves"),
            Values::Outcomes { .. } => (
                "outcome",
                "a position is won exactly when an ending says so or some move leaves a loss",
            ),
        };
        let stuck = if self.setting.program().misere { ", or no move is left" } else { "" };
        [
            format!(
                "{}, which reads {}, gives the {gives} of every position",
                self.describe(),
                names.join(", ")
            ),
            format!("it is decided for all numbers that {recurrence}{stuck}"),
            self.why_play_ends.clone(),
        ]
    }

    pub(super) fn translator(&self, budget: &Budget) -> Translator<'_> {
        Translator::new(&self.setting, self.numeration(), budget)
    }

    pub fn covers(&self, instance: &Instance, state: &State) -> bool {
        self.setting.naturals(instance, state).is_some()
    }

    /// At a start of the setting, or a position that play reaches from one.
    pub fn value(
        &self,
        instance: &Arc<Instance>,
        state: &State,
        budget: &Budget,
    ) -> Result<Measured> {
        let Some(naturals) = self.setting.naturals(instance, state) else {
            let mut machine = Machine::new(instance, budget);
            return Ok(match (&self.values, machine.ending(state)?) {
                (Values::Grundy(_), _) => Measured::Grundy(0),
                (_, Some(outcome)) => Measured::Outcome(outcome),
                (_, None) => Measured::Outcome(Outcome::from_sign(machine.stuck(state)?)),
            });
        };
        budget.spend(WORK_PER_TRACK * naturals.len() as Work)?;
        let words: Vec<u64> = naturals.iter().map(|&natural| natural as u64).collect();
        Ok(match &self.values {
            Values::Outcomes { wins, .. } if wins.accepts(&words) => {
                Measured::Outcome(Outcome::Win)
            }
            Values::Outcomes { losses: Some(losses), .. } if !losses.accepts(&words) => {
                Measured::Outcome(Outcome::Draw)
            }
            Values::Outcomes { .. } => Measured::Outcome(Outcome::Loss),
            Values::Grundy(grundy) => {
                let sides: Vec<Side> = naturals.into_iter().map(Side::point).collect();
                let members = Logic::new(self.numeration(), budget).members(grundy, &sides, 1);
                let value = members.map_err(failure)?.pop().map(|member| member[sides.len()]);
                let overflow = || {
                    Error::new(ErrorKind::Rules, Fault::Overflow).with_code(Fault::Overflow.code())
                };
                Measured::Grundy(
                    value.and_then(|value| value.try_into().ok()).ok_or_else(overflow)?,
                )
            }
        })
    }

    /// What a formula must say at the present place, which is a start. A number goes on the track `value`.
    fn truth_at_start(&self, translator: &mut Translator, value: Var) -> Made {
        match (&self.values, self.setting.space.quantity) {
            (Values::Grundy(grundy), Quantity::Grundy) => {
                translator.has_nimber(grundy, &Int::natural(value))
            }
            (values, _) => translator.has_outcome(values, false, Outcome::Win),
        }
    }

    /// Each way to put the inputs with no least value on either side of 0.
    fn sign_cases(&self) -> Vec<Vec<bool>> {
        self.setting.inputs.iter().fold(vec![Vec::new()], |cases, input| {
            let signs = &[false, true][..1 + usize::from(input.has_no_least_value())];
            let extended = signs
                .iter()
                .flat_map(|&sign| cases.iter().map(move |case| [&case[..], &[sign]].concat()));
            extended.collect()
        })
    }

    /// Stuck unless every start is defined, and is on the tracks or has no move.
    pub(in crate::proof) fn cover_starts(&self, budget: &Budget) -> Proving<()> {
        let mut translator = self.translator(budget);
        for below_zero in &self.sign_cases() {
            let strays = translator.among(Among::Starts { below_zero }, &mut |it, ()| {
                it.goes_on(false, |it| it.plays_on_off_the_tracks())
            })?;
            if !strays.is_empty() {
                return Err(Halt::because("play can start below 0 in a field with no least value"));
            }
        }
        Ok(())
    }

    /// Stuck, with a start that refutes it, unless `claim` is right at every start.
    pub(in crate::proof) fn confirm(&self, claim: &Claim, budget: &Budget) -> Proving<()> {
        let (mut translator, setting) = (self.translator(budget), &self.setting);
        let value = setting.value_var();
        for below_zero in &self.sign_cases() {
            let mistakes = translator.among(Among::Starts { below_zero }, &mut |it, ()| {
                let (truth, claimed) = (self.truth_at_start(it, value)?, it.claims(claim, value)?);
                Ok(it.logic.exists(value, &it.logic.differ(&truth, &claimed)?)?)
            })?;
            if mistakes.is_empty() {
                continue;
            }
            let inputs = || setting.inputs.iter().zip(below_zero);
            let side = |(input, &is_below): (&Track, &bool)| match is_below {
                true => Side { low: 0, high: i64::MAX as u128 },
                false => input.side(),
            };
            let sides: Vec<Side> = inputs().map(side).collect();
            let Some(naturals) = translator.logic.members(&mistakes, &sides, 1)?.pop() else {
                let is_limited =
                    |input: &Track| input.range.high < i64::MAX && !input.has_no_least_value();
                if setting.inputs.iter().all(is_limited) {
                    continue;
                }
                return Err(Halt::because("it fails beyond 64 bits, or beyond a declared limit"));
            };
            let values =
                inputs().zip(naturals).map(|((input, &is_below), natural)| match is_below {
                    true => -1 - natural as i64,
                    false => input.value(natural),
                });
            let suspect = setting.start_at(values);
            let filled = setting.space.filled(&suspect.filling);
            let reason = format!("it fails at {}", filled.show_point(&suspect.point));
            let start = filled.start(&suspect.point, budget).ok().flatten();
            let proven =
                start.map(|start| self.value(&start.instance, &start.state, budget)).transpose()?;
            let truth = proven.and_then(|proven| proven.code_in(setting.space.measure()));
            return Err(Halt::refuted_at(suspect, truth, reason));
        }
        Ok(())
    }

    /// `None` unless every input is an integer that is read as it is.
    pub fn on_starts(&self, budget: &Budget) -> Result<Option<StartAutomaton>> {
        let Setting { inputs, space, .. } = &self.setting;
        if inputs.iter().any(|input| input.floor != 0) || inputs.len() != space.variables().len() {
            return Ok(None);
        }
        let (mut translator, value) = (self.translator(budget), Var(inputs.len()));
        let vars: Vec<Var> =
            (0..inputs.len() + usize::from(space.quantity == Quantity::Grundy)).map(Var).collect();
        let made = translator
            .among(Among::Starts { below_zero: &[] }, &mut |it, ()| self.truth_at_start(it, value));
        let made = made.and_then(|made| Ok(translator.logic.widened(&made, &vars)?));
        let answer = |automaton| StartAutomaton {
            automaton,
            inputs: space.names(),
            quantity: space.quantity,
        };
        Ok(settled(made)?.ok().map(answer))
    }

    pub fn winning_moves(&self, budget: &Budget) -> Result<WinningMoves> {
        let (mut families, target) = (Vec::new(), self.setting.value_var());
        let found = self.translator(budget).among(Among::Positions, &mut |it, ()| {
            it.goes_on(false, |it| {
                it.some_move(&mut |it, left| {
                    let wins = match &self.values {
                        Values::Grundy(grundy) => {
                            it.leaves_nimber(grundy, left, &Int::natural(target))?
                        }
                        values => {
                            it.at(&left[0], |it| it.has_outcome(values, true, Outcome::Loss))?
                        }
                    };
                    let mut moves = it.in_context(&wins)?;
                    let is_needed = |var: &Var| {
                        *var <= target
                            || it.looping.iter().any(|form| form.vars().any(|own| own == *var))
                    };
                    for helper in moves.vars().to_vec().into_iter().filter(|var| !is_needed(var)) {
                        moves = it.logic.exists(helper, &moves)?;
                    }
                    let is_of_use = !moves.is_empty() && !it.looping.is_empty();
                    families
                        .extend(is_of_use.then(|| Family { moves, looping: it.looping.clone() }));
                    it.truth(false)
                })
            })
        });
        found.map(|_| WinningMoves { families }).map_err(failure)
    }

    /// The values that long loops take in up to `most` winning moves of each family, at a position
    /// that it covers. With Grundy values, those are the moves that leave `target`.
    pub fn loop_values(
        &self,
        moves: &WinningMoves,
        (instance, state): (&Instance, &State),
        target: Code,
        most: usize,
        budget: &Budget,
    ) -> Result<Vec<i64>> {
        let mut naturals = self.setting.naturals(instance, state).expect("it covers the position");
        naturals.extend((self.measure() == Measure::Grundy).then_some(target as u128));
        let sides: Vec<Side> = naturals.into_iter().map(Side::point).collect();
        let (logic, mut values) = (Logic::new(self.numeration(), budget), Vec::new());
        for Family { moves, looping } in &moves.families {
            for member in logic.members(moves, &sides, most).map_err(failure)? {
                values
                    .extend(looping.iter().filter_map(|form| i64::try_from(form.at(&member)).ok()));
            }
        }
        Ok(values)
    }
}

/// `an automaton of 2 states in base 2`
pub fn describe(automaton: &Automaton) -> String {
    let (states, numeration) = (automaton.states(), automaton.numeration());
    let system = if let Numeration::Base(_) = numeration { "" } else { " numeration" };
    format!(
        "an automaton of {states} state{} in {numeration}{system}",
        if states == 1 { "" } else { "s" }
    )
}
