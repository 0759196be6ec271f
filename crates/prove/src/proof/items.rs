//! From the proved Grundy values of one item to every list that is a sum of such items.

use super::derivation::{Derivation, ProofMethod, Scope};
use super::starts::StartsDefined;
use super::{Attempt, Evidence, Obstacle, ObstacleKind, Standing, Statement, Theorem, settled};
use caniwin_core::runtime::Result;
use caniwin_engines::list::HeapGame;
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::{Builtin, Claim, Expr, Op, Value};
use caniwin_solve::Planner;
use caniwin_solve::space::{Quantity, Space, outer_range};
use caniwin_solve::{Part, Position};

/// What is known of the game on one item.
pub(crate) struct OneItem<'a> {
    pub game: &'a HeapGame,
    /// Of its Grundy value.
    pub formula: &'a str,
    pub evidence: &'a Evidence,
}

/// Whether it has a value for every list, by its shape.
fn is_total(expr: &Expr) -> bool {
    let is_own_total = match expr.op {
        Op::Const(_) | Op::Param(_) | Op::Field(_) | Op::Local(_) | Op::Let(_) | Op::Compare(_) => {
            true
        }
        Op::Not
        | Op::And
        | Op::Or
        | Op::If
        | Op::For(_)
        | Op::Filter
        | Op::Yield
        | Op::Range
        | Op::Contains => true,
        Op::Arith(Arith::Div | Arith::Mod) => {
            expr.args[1].as_int().is_some_and(|divisor| divisor != 0)
        }
        Op::Arith(op) => {
            matches!(op, Arith::Add | Arith::Sub | Arith::Mul | Arith::Min | Arith::Max)
        }
        Op::Call(function) => matches!(
            function,
            Builtin::Len | Builtin::Sum | Builtin::Any | Builtin::All | Builtin::Distinct
        ),
        _ => false,
    };
    is_own_total && expr.args.iter().all(is_total)
}

/// `claim` must be the xor of that formula over the list, or the condition that this is not 0.
pub(crate) fn by_items(
    planner: &mut Planner,
    space: &Space,
    sample: &Part,
    item: OneItem,
    claim: &Claim,
) -> Result<Attempt> {
    if item.evidence.standing != Standing::Proved {
        let (kind, reason) = match item.evidence.obstacle_without_z3.as_deref() {
            Some("") => (ObstacleKind::LacksZ3, "one item has no proof".into()),
            Some(reason) => (ObstacleKind::LacksZ3, format!("for one item, {reason}")),
            None => (ObstacleKind::Other, format!("for one item, {}", item.evidence.method)),
        };
        let result = Err(Obstacle { kind, ..Obstacle::new(reason) });
        return Ok(Attempt { result, queries: Vec::new() });
    } else if let Some(obstacle) = obstacle_to_items(planner, space, sample, item.game, claim)? {
        return Ok(Attempt::stopped(&obstacle));
    }
    let mut derivation = Derivation::new(Scope::whole(space), ProofMethod::SumOfItems);
    derivation.say(
        "each move touches one item alone, so the Grundy value of a list is the xor of its items'",
    );
    let name = &space.program.field(0).name;
    derivation.say(&format!(
        "where {name} is one item, that is {}, which is proved {}",
        item.formula, item.evidence.method
    ));
    item.evidence.argument.iter().for_each(|step| derivation.say(step.trim_end_matches('.')));
    let result = settled(Theorem::new(
        derivation,
        StartsDefined::by_shape(),
        planner,
        space,
        Statement::Claim(claim),
    ))?;
    Ok(Attempt { result, queries: item.evidence.queries.clone() })
}

/// `claim` must be Bouton's condition, for a list whose items are each a Nim heap in `game`.
pub(crate) fn by_misere_nim(
    planner: &mut Planner,
    space: &Space,
    sample: &Part,
    game: &HeapGame,
    claim: &Claim,
) -> Result<Attempt> {
    if let Some(obstacle) = obstacle_to_items(planner, space, sample, game, claim)? {
        return Ok(Attempt::stopped(&obstacle));
    }
    let mut derivation = Derivation::new(Scope::whole(space), ProofMethod::MisereNim);
    derivation.say("each move touches one item alone, and each item has the moves of a Nim heap");
    derivation.say("with a heap above 1 the strategy of normal play wins, up to the move that leaves an odd number of ones");
    let theorem = Theorem::new(
        derivation,
        StartsDefined::by_shape(),
        planner,
        space,
        Statement::Claim(claim),
    );
    Ok(Attempt { result: settled(theorem)?, queries: Vec::new() })
}

/// Why some list may not be the sum of its items.
fn obstacle_to_items(
    planner: &mut Planner,
    space: &Space,
    sample: &Part,
    game: &HeapGame,
    claim: &Claim,
) -> Result<Option<String>> {
    let program = &space.program;
    let mut of_the_list =
        program.requirements.iter().filter(|(_, condition)| condition.depends_on_state());
    Ok(if let Some((_, condition)) = of_the_list.find(|(_, condition)| !is_total(condition)) {
        Some(format!("`{}` might fail, for all the prover knows", program.quote(condition)))
    } else if !game.covers(&[Value::Int(outer_range(program.field(0)).low)]) {
        Some("with its ending, a list with a negative item is no sum".into())
    } else if !game.covers(&[]) && !holds_if_empty(planner, space, sample, claim)? {
        Some("it fails on the empty list".into())
    } else {
        None
    })
}

/// Rules with an ending are only a sum with their parameters fixed, so this is one position.
fn holds_if_empty(
    planner: &mut Planner,
    space: &Space,
    sample: &Part,
    claim: &Claim,
) -> Result<bool> {
    let mut empty = sample.clone();
    empty.state.fields[0] = Value::List([].into());
    let is_start = space.filled(&empty.state.fields).start(&[], planner.budget())?.is_some();
    let claimed = claim.evaluator(planner.budget()).value(&empty.instance, &empty.state)?;
    let position = Position::of(vec![empty]);
    Ok(!is_start
        || space.expected(planner.evaluate(&position, space.quantity == Quantity::Grundy)?.value)
            == claimed)
}
