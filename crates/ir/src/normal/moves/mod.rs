//! Rewrites of one family of moves. Each keeps the moves that there are, but perhaps not their order.

mod cases;
mod divisibility;
mod sources;
mod variables;

pub(super) use divisibility::Congruence;

use super::family::{Family, Scene};

/// Beyond this many rewrites or families, what has been reached is kept.
const MOST_STEPS: usize = 400;
const MOST_FAMILIES: usize = 64;

struct Rewrite {
    /// What it finds in a move, where that changes the move's loops.
    finding: Option<&'static str>,
    apply: fn(&Family, &Scene) -> Option<Vec<Family>>,
}

/// The first that applies is taken, again and again.
const REWRITES: &[Rewrite] = &[
    Rewrite { finding: None, apply: sources::open_range },
    Rewrite { finding: None, apply: sources::open_slice_of_divisors },
    Rewrite { finding: None, apply: cases::write_one_item },
    finding("the loops of a comprehension are the move's own", sources::open_comprehension),
    finding("a short loop is several moves", cases::unroll),
    finding("each choice of parts is a move of its own", cases::split_parts),
    finding("an equation gives a loop variable", variables::solve_equation),
    finding("each side of an `or` is a move of its own", cases::split_disjunction),
    finding("a test with `in` is a loop over the collection", sources::loop_over_members),
    finding(
        "a test for a square, or with `any`, is a loop of its own",
        sources::loop_over_witnesses,
    ),
    finding("a test of division is a loop over divisors", divisibility::loop_over_divisors),
    finding("a test of a remainder is a loop with a step", divisibility::loop_over_multiples),
    finding("a loop is over the divisors that go with those written", divisibility::use_cofactor),
    finding("a loop is over the amount that the move changes", variables::loop_over_amount),
    Rewrite { finding: None, apply: divisibility::spell_proper_divisors },
    Rewrite { finding: None, apply: variables::drop_loose_end },
];

const fn finding(text: &'static str, apply: fn(&Family, &Scene) -> Option<Vec<Family>>) -> Rewrite {
    Rewrite { finding: Some(text), apply }
}

/// The same moves, once no rewrite applies. What was found is added to `findings`.
pub(super) fn settled(
    families: Vec<Family>,
    scene: &Scene,
    findings: &mut Vec<String>,
) -> Vec<Family> {
    let (mut pending, mut done) = (families, Vec::new());
    pending.reverse();
    let mut steps = 0..MOST_STEPS;
    while let Some(family) = pending.pop() {
        let Some(family) = family.tidied(scene) else { continue };
        let room = MOST_FAMILIES.saturating_sub(pending.len() + done.len()).max(1);
        let step = steps.next().and(scene.frame.allowance.spend(0)).and_then(|()| {
            REWRITES.iter().find_map(|rewrite| {
                let rewritten = (rewrite.apply)(&family, scene).filter(|it| it.len() <= room)?;
                Some((rewritten, rewrite.finding))
            })
        });
        let Some((rewritten, finding)) = step else {
            done.push(family);
            continue;
        };
        let finding = finding.map(|text| format!("in move {}, {text}", family.rule + 1));
        findings.extend(finding.filter(|new| !findings.contains(new)));
        pending.extend(rewritten.into_iter().rev());
    }
    done
}
