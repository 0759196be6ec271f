//! Proves a formula for a heap game: once both are known to repeat, one common period settles it.

use super::Attempt;
use crate::analysis::linear::Constants;
use crate::language::arithmetic::Arith;
use crate::language::{Claim, Expr, Interval, Op, State, Type};
use crate::runtime::Result;
use crate::runtime::work::SECOND;
use crate::solve::domain::Domain;
use crate::solve::{Part, Solver};
use crate::values::Measure;

/// The most heaps that are compared one by one.
const LONGEST: i64 = 1 << 23;

/// From `start` on, f(n + period) = f(n) + saltus.
#[derive(Clone, Copy)]
struct Cycle {
    start: i64,
    period: i64,
    saltus: i64,
}

impl Cycle {
    const STEADY: Self = Self { start: 0, period: 1, saltus: 0 };

    fn stretched(self, times: i64) -> Option<Self> {
        let period = self.period.checked_mul(times).filter(|&it| it <= LONGEST)?;
        Some(Self { period, saltus: self.saltus.checked_mul(times)?, ..self })
    }

    /// Both, over one start and one period.
    fn aligned(self, other: Self) -> Option<[Self; 2]> {
        let (start, common) =
            (self.start.max(other.start), num_integer::gcd(self.period, other.period));
        Some(
            [self.stretched(other.period / common)?, other.stretched(self.period / common)?]
                .map(|it| Self { start, ..it }),
        )
    }
}

struct Reader<'a> {
    constants: Constants,
    /// The value of an expression at a heap.
    value: &'a mut dyn FnMut(&Expr, i64) -> Option<i64>,
    locals: Vec<(usize, Cycle)>,
}

impl Reader<'_> {
    fn cycle(&mut self, expr: &Expr) -> Option<Cycle> {
        if expr.is_fixed() {
            return Some(Cycle::STEADY);
        }
        let divisor = |it: &Self, expr| {
            it.constants.int(expr).filter(|divisor| (1..=LONGEST).contains(divisor))
        };
        match (&expr.op, &expr.args[..]) {
            (Op::Field(_), _) => Some(Cycle { saltus: 1, ..Cycle::STEADY }),
            (Op::Local(slot), _) => self.locals.iter().find(|it| it.0 == *slot).map(|it| it.1),
            (Op::Let(slot), [value, body]) => {
                let cycle = self.cycle(value)?;
                self.locals.push((*slot, cycle));
                self.cycle(body)
            }
            (Op::For(_), _) => None,
            (Op::Arith(op @ (Arith::Add | Arith::Sub)), [left, right]) => {
                let [a, b] = self.cycle(left)?.aligned(self.cycle(right)?)?;
                Some(Cycle { saltus: op.apply(a.saltus, b.saltus).ok()?, ..a })
            }
            (Op::Arith(Arith::Mul), [fixed, other] | [other, fixed]) if fixed.is_fixed() => {
                let cycle = self.cycle(other)?;
                Some(Cycle {
                    saltus: cycle.saltus.checked_mul(self.constants.int(fixed)?)?,
                    ..cycle
                })
            }
            (Op::Arith(op @ (Arith::Div | Arith::Mod)), [left, right])
                if let Some(divisor) = divisor(self, right) =>
            {
                let cycle = self.cycle(left)?;
                let whole =
                    cycle.stretched(divisor / num_integer::gcd(divisor, cycle.saltus % divisor))?;
                Some(Cycle {
                    saltus: if *op == Arith::Div { whole.saltus / divisor } else { 0 },
                    ..whole
                })
            }
            // The heap ends up above any constant.
            (
                Op::Compare(_) | Op::Contains,
                [heap @ Expr { op: Op::Field(_), .. }, fixed]
                | [fixed, heap @ Expr { op: Op::Field(_), .. }],
            ) if fixed.is_fixed() && heap.ty == Type::Int => {
                let limit = self.constants.value(fixed)?;
                let is_below = |top: &i64| limit.find_outside(Interval::up_to(*top - 1)).is_none();
                let start = (0..=LONGEST.ilog2()).map(|power| 1 << power).find(is_below)?;
                Some(Cycle { start, ..Cycle::STEADY })
            }
            (Op::If, [condition, then, otherwise]) => {
                let choice = self.cycle(condition)?;
                if choice.period == 1 && !condition.mentions(&|op| matches!(op, Op::Local(_))) {
                    let holds = (self.value)(condition, choice.start)? == 1;
                    let branch = self.cycle(if holds { then } else { otherwise })?;
                    return Some(branch.aligned(choice)?[0]);
                }
                let [a, b] = self.cycle(then)?.aligned(self.cycle(otherwise)?)?;
                (a.saltus == b.saltus).then_some(a.aligned(choice)?[0])
            }
            // Any function of things that repeat exactly does so too.
            (_, args) => args.iter().try_fold(Cycle::STEADY, |all, arg| {
                Some(self.cycle(arg).filter(|it| it.saltus == 0)?.aligned(all)?[0])
            }),
        }
    }
}

/// `None` unless the game is a heap game with a proved period, and the claim is of a kind that repeats.
pub(super) fn prove(
    solver: &mut Solver,
    domain: &Domain,
    sample: &Part,
    claim: &Claim,
) -> Result<Option<Attempt>> {
    let ([variable], [range]) = (&domain.variables[..], &sample.instance.ranges[..]) else {
        return Ok(None);
    };
    if domain.declaration(variable).is_param
        || range.low < 0
        || domain.program.misere && domain.program.splits()
    {
        return Ok(None);
    }
    let (mut claim, budget) = (claim.clone(), solver.budget().clone());
    let (content, machine) = claim.with(&sample.instance, &budget);
    let constants = Constants::new(&machine.instance, &budget);
    let value =
        &mut |expr: &Expr, n| machine.evaluate(&State::heap(n), expr).ok().map(|it| it.int());
    let Some(own) = (Reader { constants, value, locals: Vec::new() }).cycle(content) else {
        return Ok(None);
    };

    let compared = solver.attempt(5 * SECOND, |solver| {
        let measure = if domain.program.misere { Measure::Outcome } else { domain.measure() };
        let oracle = solver.oracle(&sample.instance, measure);
        if !oracle.survey(0)?.is_some_and(|survey| survey.can_repeat) {
            return Ok(None);
        }
        let Some(survey) = oracle.survey(1 << 20)? else { return Ok(None) };
        let (start, period, saltus) = match survey.period {
            None => return survey.interruption.map_or(Ok(None), Err),
            // Only Nim has a saltus, and all its heaps from 2 on are wins.
            Some(proved) if proved.saltus != 0 && domain.is_condition => (2, 1, 0),
            Some(proved) => (proved.preperiod as i64, proved.period as i64, proved.saltus),
        };
        let game = Cycle { start: start.saturating_add(survey.base), period, saltus };
        let Some([own, common]) = own.aligned(game).filter(|[own, game]| own.saltus == game.saltus)
        else {
            return Ok(None);
        };
        let end = own.start.max(range.low).saturating_add(common.period);
        if end.saturating_sub(range.low) > LONGEST {
            return Ok(None);
        }
        for n in range.low..end.min(range.high.saturating_add(1)) {
            if value(content, n) != Some(domain.expected(oracle.value(&State::heap(n))?)) {
                // That is no fault if a precondition rules the heap out.
                let failure = Attempt {
                    suspect: Some(vec![n]),
                    ..Attempt::stopped(&format!("it fails at {n}"))
                };
                return Ok(domain.start(&[n], &budget)?.map(|_| failure));
            }
        }
        let name = &domain.declaration(variable).name;
        let mut attempt =
            Attempt { method: Some("by the period of the game"), ..Attempt::default() };
        let theorem = if domain.program.splits() {
            "the Guy-Smith theorem"
        } else {
            "a repeated window as long as the largest move"
        };
        attempt.say(&format!(
            "the game's values have period {period} from {name} = {} on, by {theorem}",
            game.start
        ));
        attempt.say(&format!(
            "from {name} = {} on, the game and the formula both have period {}",
            own.start, common.period
        ));
        attempt.say(&format!("they agree for every {name} below {end}, and so for all"));
        Ok(Some(attempt))
    })?;
    Ok(compared.flatten())
}
