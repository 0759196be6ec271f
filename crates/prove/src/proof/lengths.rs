//! Proofs of a claim about lists for one length after another, with items of any size.

use super::by_automata::{Automata, Effort};
use super::{Goal, Halt, Statement, Suspect, Theorem, settled};
use caniwin_core::runtime::numbers::clamped_index;
use caniwin_core::runtime::work::{MILLISECOND, SECOND};
use caniwin_core::runtime::{Result, Work};
use caniwin_core::values::Code;
use caniwin_lang::{Claim, Interval, Structure, Value};
use caniwin_solve::Planner;
use caniwin_solve::cases::{Asked, CaseSolver, Reached};
use caniwin_solve::space::{Free, Signs, Space};

const WORK_FOR_ALL_LENGTHS: Work = 2 * SECOND;
const WORK_PER_CASE: Work = 20 * MILLISECOND;
const LONGEST: usize = 16;
/// Of one length, if they are to be tried one by one.
const MOST_CASES: u128 = 1 << 13;
const CANDIDATE_STARTS: usize = 1 << 10;

#[derive(Default)]
pub(crate) struct Lengths {
    /// The claim holds wherever the length of each collection is from the first to the second.
    pub proved: Option<[u64; 2]>,
    pub refutation: Option<Refutation>,
}

/// A start at which the claim is wrong, and its true value.
pub(crate) struct Refutation {
    pub start: Suspect,
    pub truth: Code,
}

enum Step {
    Proved,
    /// No start with these lengths is known.
    NoStart,
    Open,
    Refuted(Refutation),
}

pub(crate) fn by_lengths(planner: &mut Planner, space: &Space, claim: &Claim) -> Result<Lengths> {
    let mut lengths = Lengths::default();
    let collections: Vec<&Free> = space.non_integers().collect();
    let is_sequence =
        |free: &&Free| matches!(free.shape.structure, Structure::List | Structure::Text);
    if collections.is_empty() || !collections.iter().all(is_sequence) {
        return Ok(lengths);
    }
    let asked =
        collections.iter().fold(Interval::from(1), |asked, free| asked.meet(free.shape.len));
    // Lengths that the rules allow no start of are passed over, until one is proved.
    let mut first_proved = None;
    planner.attempt(WORK_FOR_ALL_LENGTHS, |planner| {
        for longest in clamped_index(asked.low)..=LONGEST.min(clamped_index(asked.high)) {
            for own in combinations(collections.len(), first_proved.unwrap_or(longest), longest) {
                let step = match by_trying_all(planner, space, claim, longest)? {
                    Step::Open => by_automata(planner, space.clone().with_lengths(own), claim)?,
                    step => step,
                };
                match step {
                    Step::Proved => _ = first_proved.get_or_insert(longest),
                    Step::NoStart if first_proved.is_none() => {}
                    Step::NoStart | Step::Open => return Ok(()),
                    Step::Refuted(refutation) => {
                        // A failure outside the bounds that were given refutes nothing.
                        let Suspect { filling, point } = &refutation.start;
                        lengths.refutation =
                            space.holds(&space.join(filling, point)).then_some(refutation);
                        return Ok(());
                    }
                }
            }
            lengths.proved = first_proved.map(|first| [first as u64, longest as u64]);
        }
        Ok(())
    })?;
    Ok(lengths)
}

/// The ways to give each of `count` collections a length in a range, with the longest among them.
fn combinations(count: usize, shortest: usize, longest: usize) -> impl Iterator<Item = Vec<usize>> {
    let choices = longest - shortest + 1;
    let lengths = move |number: usize| {
        (0..count as u32)
            .map(|place| shortest + number / choices.saturating_pow(place) % choices)
            .collect()
    };
    (0..choices.saturating_pow(count as u32))
        .map(lengths)
        .filter(move |own: &Vec<usize>| own.contains(&longest))
}

/// For one collection with few possible items, and no other free input.
fn by_trying_all(planner: &Planner, space: &Space, claim: &Claim, len: usize) -> Result<Step> {
    let [Free { shape, .. }] = &space.free[..] else { return Ok(Step::Open) };
    let choices =
        shape.alphabet.as_ref().map_or(shape.items.count(), |alphabet| alphabet.len() as u128);
    let count = choices.saturating_pow(len as u32);
    if shape.is_narrowed || count > MOST_CASES {
        return Ok(Step::Open);
    }
    let items = shape.first_items(Signs::Both, choices as usize);
    let asked = Asked::of(space.quantity);
    let (mut cases, mut step) =
        (CaseSolver::new(planner, space, asked, WORK_PER_CASE), Step::NoStart);
    let mut evaluator = claim.evaluator(planner.budget());
    for number in 0..count as usize {
        let value: Value = (0..len as u32)
            .map(|place| items[number / items.len().pow(place) % items.len()])
            .collect();
        let case = space.case([value.clone()]);
        let truth = match cases.solve(&case)? {
            Reached::Known(truth) => truth.value,
            Reached::Refused => continue,
            Reached::Failed(_) | Reached::OutOfReach | Reached::OutOfWork => return Ok(Step::Open),
        };
        let Ok(start) = space.position(&case, planner.budget())? else { continue };
        match evaluator.value(&start.parts[0].instance, &start.parts[0].state) {
            Ok(claimed) if claimed == space.expected(truth) => step = Step::Proved,
            Ok(_) => {
                return Ok(Step::Refuted(Refutation {
                    start: Suspect { filling: vec![value], point: Vec::new() },
                    truth,
                }));
            }
            Err(_) => return planner.budget().check().map(|()| Step::Open),
        }
    }
    Ok(step)
}

/// `space` has its lengths pinned.
fn by_automata(planner: &mut Planner, space: Space, claim: &Claim) -> Result<Step> {
    let mut starts = space.smallest(Signs::FromZero, CANDIDATE_STARTS).into_iter();
    let Some(start) = starts.find_map(|case| space.position(&case, planner.budget()).ok()?.ok())
    else {
        return Ok(Step::NoStart);
    };
    let goal = Goal { space: &space, sample: &start.parts[0], statement: Statement::Claim(claim) };
    let mut automata = Automata::default();
    let derived = match automata.derive(planner, goal, Effort::Claim) {
        Err(Halt::Stuck(obstacle)) if obstacle.truth.is_none() => {
            automata.derive(planner, goal, Effort::Tables)
        }
        derived => derived,
    };
    let theorem = derived.and_then(|(derivation, starts)| {
        Theorem::new(derivation, starts, planner, &space, goal.statement)
    });
    Ok(match settled(theorem)?.map_err(|obstacle| obstacle.suspect.zip(obstacle.truth)) {
        Ok(_) => Step::Proved,
        Err(Some((start, truth))) => Step::Refuted(Refutation { start, truth }),
        Err(None) => Step::Open,
    })
}
