//! The atomic weight of each all-small form, from those of its options.

use foldhash::HashMap;

use super::{Atom, Dyadic, Form, Forms, Options, Player};
use crate::runtime::Result;

/// A comparison with a remote star tries each smaller nimber.
const LARGEST_NIMBER: u64 = 1 << 16;

/// About how many ups a game is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicWeight<Value> {
    /// The game is all-small.
    Is(Value),
    /// Somewhere in the game only one player has a move.
    None,
    /// The game has a very large nimber inside braces.
    OutOfReach,
}

impl Forms {
    pub fn atomic_weight(&mut self, root: Form) -> Result<AtomicWeight<Form>> {
        if !Player::BOTH.iter().all(|&player| self.stop(root, player).is_zero()) {
            return Ok(AtomicWeight::None);
        }
        let forms = self.inside(root, |_, _| true)?;
        let atoms = || forms.iter().filter_map(|&form| self.as_atom(form));
        let largest = atoms().map(|atom| atom.nimber | 1).max().unwrap_or(0);
        if !atoms().all(|atom| atom.number.is_zero()) {
            return Ok(AtomicWeight::None);
        } else if largest > LARGEST_NIMBER && forms.len() > 1 {
            return Ok(AtomicWeight::OutOfReach);
        }
        let remote_star = self.atom(Atom::star(largest.saturating_add(1)))?;
        let mut weights = HashMap::default();
        for form in forms {
            let weight = match self.as_atom(form) {
                Some(atom) => self.number(atom.ups.into())?,
                None => self.weight_from_options(form, &weights, remote_star)?,
            };
            weights.insert(form, weight);
        }
        Ok(AtomicWeight::Is(weights[&root]))
    }

    fn number(&mut self, number: Dyadic) -> Result<Form> {
        self.atom(number.into())
    }

    /// It is the game of the options' weights, each with a tax of 2. Where that is an integer, a remote star decides.
    fn weight_from_options(
        &mut self,
        form: Form,
        weights: &HashMap<Form, Form>,
        remote_star: Form,
    ) -> Result<Form> {
        let mut taxed = Options::default();
        for player in Player::BOTH {
            let tax = self.number(Dyadic::from(-2).seen_by(player))?;
            for index in 0..self.option_count(form, player) {
                let option = self.option(form, player, index)?;
                taxed[player].push(self.add(weights[&option], tax)?);
            }
        }
        let plain = self.game(&mut taxed.clone())?;
        if !self.as_atom(plain).is_some_and(|atom| atom.is_number() && atom.number.is_integer()) {
            return Ok(plain);
        }
        for player in Player::BOTH {
            if self.is_as_good(player, form, remote_star)? {
                return self.best_integer_short_of(&taxed[player.other()], player);
            }
        }
        Ok(Form::ZERO)
    }

    /// The best integer for `player` that is not as good for them as any of `bounds`.
    fn best_integer_short_of(&mut self, bounds: &[Form], player: Player) -> Result<Form> {
        let stops = bounds.iter().map(|&bound| self.stop(bound, player).seen_by(player));
        let floor = stops.min().expect("only a number lacks options").floor();
        let integer = self.number(floor.seen_by(player))?;
        for &bound in bounds {
            if self.is_as_good(player, integer, bound)? {
                return self.number((&floor - &1.into()).seen_by(player));
            }
        }
        Ok(integer)
    }
}
