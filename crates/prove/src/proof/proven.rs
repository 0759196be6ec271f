//! What a proved formula says of one position.

use caniwin_core::runtime::{Budget, Result};
use caniwin_core::values::{Measured, Outcome};
use caniwin_lang::{Claim, Instance, State};
use caniwin_solve::space::Quantity;

/// From a proved formula for `quantity`, in a game with no draws.
pub(crate) fn value_by_formula(
    formula: &Claim,
    quantity: Quantity,
    instance: &Instance,
    state: &State,
    budget: &Budget,
) -> Result<Measured> {
    let value = formula.evaluator(budget).value(instance, state)?;
    Ok(match quantity {
        Quantity::Wins => Measured::Outcome(Outcome::win_if(value == 1)),
        Quantity::Grundy => Measured::Grundy(value),
        Quantity::Score => Measured::Score(value),
    })
}
