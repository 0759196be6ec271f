//! The values that the notation has words for.

use super::forms::loopy::Name;
use super::tokens::{Named, Power, Word};
use super::{Atom, Dyadic, Form, Forms, Options, Player, Sides};
use crate::runtime::Result;
use crate::values::partisan::graph::{Link, Moves};

impl Forms {
    pub(super) fn value_of_name(&mut self, Named { mut atom, word }: Named) -> Result<Sides> {
        let sides = match word {
            Word::Stopper(name) => self.named(name, &std::mem::take(&mut atom.number))?.into(),
            Word::Dud => {
                Sides { left: self.best_game(Player::Left)?, right: self.best_game(Player::Right)? }
            }
            Word::Ups { power, favoured } => {
                let ups = self.power_of_up(power)?;
                if favoured == Player::Left { ups } else { self.negative(ups)? }
            }
        };
        let rest = self.atom(atom)?;
        self.sum(sides, rest.into())
    }

    /// `^[n]` is `{^[n-1]|*}`, and `^<n>` is what it adds: `{0|v[n-1]*}`.
    fn power_of_up(&mut self, Power { count, is_last_alone }: Power) -> Result<Sides> {
        let star = self.atom(Atom::star(1))?;
        let series = match count {
            Some(count) => {
                let longer =
                    |shorter, _| self.game(&mut Options { left: vec![shorter], right: vec![star] });
                (u64::from(is_last_alone)..count).try_fold(Form::ZERO, longer)?.into()
            }
            None => self.named(Name::of_word("upon").expect("it is a name"), &Dyadic::ZERO)?.into(),
        };
        if !is_last_alone {
            return Ok(series);
        }
        let downs = self.negative(series)?;
        let starred = self.sum(downs, star.into())?;
        self.zero_or(starred)
    }

    /// `{0||0|-G}` for Left, and its negative for Right.
    pub(super) fn tiny(&mut self, threat: Sides, favoured: Player) -> Result<Sides> {
        let carried_out = self.negative(threat)?;
        let made = self.zero_or(carried_out)?;
        let tiny = self.zero_or(made)?;
        if favoured == Player::Left { Ok(tiny) } else { self.negative(tiny) }
    }

    /// `{0|G}`
    fn zero_or(&mut self, right: Sides) -> Result<Sides> {
        let moves =
            Moves { left: vec![Link::Known(Form::ZERO.into())], right: vec![Link::Known(right)] };
        self.sides_of_root(&[moves])
    }
}
