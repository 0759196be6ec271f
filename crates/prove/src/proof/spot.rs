//! Holds a proof against the interpreter, on random inputs from all of its domain.
//!
//! The interpreter shares nothing with the translation to Z3 or with the fast engines. It solves a
//! small start outright. At a start of any size it tries one step of the recurrence: the value that
//! the formula gives there must follow from those that it gives after each move.

use std::ops::ControlFlow;

use fastrand::Rng;

use super::{Halt, PositionFormula, Proving, Solved, Statement, Suspect, named_move};
use caniwin_core::runtime::work::{MICROSECOND, MILLISECOND};
use caniwin_core::runtime::{Budget, Result, Work, numbers};
use caniwin_core::values::Measured;
use caniwin_core::values::Outcome;
use caniwin_lang::{Choice, Machine, Narrowing, Played, State};
use caniwin_solve::space::{Quantity, Space, draw_integer};
use caniwin_solve::{Engine, Part, Planner, Position};

const SEED: u64 = 0x5EED;
/// Inputs of up to this many binary digits are solved, and others have up to `LARGE_BITS`.
const SMALL_BITS: u32 = 6;
const LARGE_BITS: u32 = 62;
/// How many starts of each size are tried, and how many draws may be needed to find them.
const STARTS: usize = 24;
const MOST_DRAWS: usize = 400;
const WORK_TO_SOLVE: Work = MILLISECOND;
const WORK_FOR_MOVES: Work = 200 * MICROSECOND;

/// Stuck at the first start where the interpreter disagrees, or where something fails.
pub(super) fn check(
    planner: &mut Planner,
    domain: &Space,
    statement: Statement,
    positions: Option<&PositionFormula>,
    automaton: Option<&Solved>,
) -> Proving<()> {
    let reference = planner.helper(planner.budget().within(0)).with_engine(Engine::Reference);
    let mut checker = SpotChecker { reference, domain, statement, positions, automaton };
    let mut rng = Rng::with_seed(SEED);
    for bits in [SMALL_BITS, LARGE_BITS] {
        let mut starts = 0;
        for _ in 0..MOST_DRAWS {
            let filling =
                domain.draw_filling(&mut rng, |rng, range| draw_integer(rng, range, bits));
            let (filled, point) = (domain.filled(&filling), domain.draw_point(&mut rng, bits));
            let problem = match checker.try_start(&filled, &point, bits) {
                Ok(Finding::Refused) => continue,
                Ok(Finding::Agrees) => None,
                Ok(Finding::Disagrees) => Some("the interpreter disagrees".into()),
                Err(error) if error.is_interruption() || error.is_overflow() => None,
                Err(error) => Some(error.cause().to_owned()),
            };
            planner.budget().check()?;
            if let Some(problem) = problem {
                let reason = format!("it fails at {}: {problem}", filled.show_point(&point));
                return Err(Halt::at(Suspect { filling, point }, reason));
            }
            starts += 1;
            if starts == STARTS {
                break;
            }
        }
    }
    Ok(())
}

enum Finding {
    /// The rules don't allow these inputs.
    Refused,
    Agrees,
    Disagrees,
}

struct SpotChecker<'a> {
    /// Its budget is renewed for each piece of work.
    reference: Planner,
    domain: &'a Space,
    statement: Statement<'a>,
    positions: Option<&'a PositionFormula>,
    automaton: Option<&'a Solved>,
}

/// What a formula or an automaton gives at each position of one game.
type Valuer<'a> = dyn FnMut(&State) -> Result<i64> + 'a;

/// What the formula gives after the moves from one position.
#[derive(Default)]
struct Options {
    /// Grundy values, or else 0 for a loss and 1 for anything else.
    values: Vec<i64>,
    /// Whether some moves may be missing.
    is_partial: bool,
}

impl SpotChecker<'_> {
    fn allow(&self, work: Work) -> Budget {
        self.reference.budget().renew(work);
        self.reference.budget().clone()
    }

    fn try_start(&mut self, filled: &Space, point: &[i64], bits: u32) -> Result<Finding> {
        let budget = self.allow(WORK_TO_SOLVE);
        let Some(start) = filled.start(point, &budget)? else { return Ok(Finding::Refused) };
        let Part { instance, state } = &start;
        let mut values = Vec::new();
        if let Statement::Claim(claim) = self.statement {
            values.push(claim.evaluator(&budget).value(instance, state)?);
        }
        if let Some(positions) = self.positions {
            let mut evaluator = positions.claim.evaluator(&budget);
            let valuer = &mut |state: &State| evaluator.value(instance, state);
            values.push(valuer(state)?);
            if !self.follows_from_moves(&start, valuer)? {
                return Ok(Finding::Disagrees);
            }
        } else if let Some(solved) = self.automaton {
            let quantity = self.domain.quantity;
            let valuer = &mut |state: &State| {
                Ok(match solved.value(instance, state, &budget)? {
                    Measured::Grundy(value) if quantity == Quantity::Grundy => value,
                    proven => (proven.outcome() == Outcome::Win).into(),
                })
            };
            values.push(valuer(state)?);
            // With draws, the wins after the moves don't say which positions are wins.
            if !solved.has_draws() && !self.follows_from_moves(&start, valuer)? {
                return Ok(Finding::Disagrees);
            }
        }
        let all_equal = |values: &[i64]| values.iter().all(|&value| value == values[0]);
        if bits == SMALL_BITS && !values.is_empty() && all_equal(&values) {
            values.push(self.solve(start)?);
        }
        Ok(if all_equal(&values) { Finding::Agrees } else { Finding::Disagrees })
    }

    fn solve(&mut self, start: Part) -> Result<i64> {
        self.allow(WORK_TO_SOLVE);
        let grundy = self.domain.quantity == Quantity::Grundy;
        let value = self.reference.evaluate(&Position::of(vec![start]), grundy)?.value;
        Ok(self.domain.expected(value))
    }

    fn follows_from_moves(&mut self, start: &Part, valuer: &mut Valuer) -> Result<bool> {
        let value = valuer(&start.state)?;
        let budget = self.allow(WORK_FOR_MOVES);
        let mut machine = Machine::new(&start.instance, &budget);
        if let Some(outcome) = machine.ending(&start.state)? {
            return Ok(value == i64::from(outcome == Outcome::Win));
        }
        let mut options = Options::default();
        self.walk(&mut machine, start, valuer, &mut options)?;
        if options.is_partial {
            // A long loop was left near its beginning, so its other end is tried too.
            machine.narrowing = Some(Narrowing::keeping(8, Vec::new()));
            self.walk(&mut machine, start, valuer, &mut options)?;
        }
        let Options { values, is_partial } = options;
        let follows = match self.domain.quantity {
            Quantity::Grundy if is_partial => !values.contains(&value),
            Quantity::Grundy => value == numbers::mex(&values),
            Quantity::Score => unreachable!("no formula for every position is about scores"),
            Quantity::Wins if values.contains(&0) => value == 1,
            Quantity::Wins if is_partial => true,
            Quantity::Wins => value == i64::from(values.is_empty() && self.domain.program.misere),
        };
        match self.statement {
            Statement::Strategy(strategy) if follows && value == 1 && !values.is_empty() => {
                self.keeps_the_win(strategy, start, valuer)
            }
            _ => Ok(follows),
        }
    }

    /// Adds as many options as there is work for.
    fn walk(
        &self,
        machine: &mut Machine,
        start: &Part,
        valuer: &mut Valuer,
        options: &mut Options,
    ) -> Result<()> {
        self.allow(WORK_FOR_MOVES);
        let walked = machine.moves(&start.state, &mut |played| {
            match self.value_after(&played, valuer)? {
                Some(value) => options.values.push(value),
                None => options.is_partial = true,
            }
            Ok(ControlFlow::Continue(()))
        });
        match walked {
            Err(error) if error.is_over_budget() => options.is_partial = true,
            other => other?,
        }
        Ok(())
    }

    /// `None` for a sum, of which a formula for the wins says nothing.
    fn value_after(&self, played: &Played, valuer: &mut Valuer) -> Result<Option<i64>> {
        if let Some(outcome) = played.ends {
            return Ok(Some((outcome != Outcome::Loss).into()));
        }
        let parts = played.successor.parts();
        if parts.len() > 1 && self.domain.quantity == Quantity::Wins {
            return Ok(None);
        }
        let mut sum = 0;
        for part in parts {
            sum ^= valuer(part)?;
        }
        Ok(Some(sum))
    }

    fn keeps_the_win(
        &mut self,
        strategy: &Choice,
        start: &Part,
        valuer: &mut Valuer,
    ) -> Result<bool> {
        self.allow(WORK_FOR_MOVES);
        let position = Position::of(vec![start.clone()]);
        let Ok(choice) = named_move(strategy, &mut self.reference, &position)? else {
            return Ok(false);
        };
        match choice.ends {
            Some(outcome) => Ok(outcome == Outcome::Loss),
            None => Ok(valuer(&choice.to[0].state)? == 0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use caniwin_lang::{Claim, compile};
    use caniwin_solve::Inputs;

    /// Whether the interpreter would let `formula` pass as a theorem about every position.
    fn passes(rules: &str, formula: &str, quantity: Quantity) -> bool {
        let inputs = Inputs::left_out(compile("the game", rules).unwrap().into());
        let domain = Space::new(&inputs, quantity).unwrap();
        let claim = Claim::read(&domain.program, "the claim", formula, &quantity.ty()).unwrap();
        let positions = PositionFormula { claim, never_negative: Vec::new(), witnesses: None };
        let statement = Statement::Claim(&positions.claim);
        check(&mut Planner::default(), &domain, statement, Some(&positions), None).is_ok()
    }

    #[test]
    fn a_wrong_proof_would_be_caught() {
        let take_three = "state n in 0..; move n -= x for x in 1..3";
        assert!(passes(take_three, "n % 4 != 0", Quantity::Wins));
        assert!(passes(take_three, "n % 4", Quantity::Grundy));
        assert!(!passes(take_three, "n % 4 != 0 or n > 10**12", Quantity::Wins));
        assert!(!passes(take_three, "n % 4 if n < 10**12 else n % 5", Quantity::Grundy));
        for rules in [
            "param hard: bool; state n in 0..; move n -= 1; move n -= 10 if hard",
            "state n; move n -= 1 if n > 0",
            "param k; state n in 0..; move n -= 1; move n -= 2 if k < -1000",
            "state n in 0..; state m = isqrt(10**9 - n); move n -= 1",
        ] {
            assert!(!passes(rules, "n % 2 == 1", Quantity::Wins), "{rules}");
        }
    }
}
