//! What the terms of a partisan sum say of its outcome, without search.

use super::Outlook;
use caniwin_core::runtime::Result;
use caniwin_core::values::partisan::{Atom, Dyadic, Form, Forms, Pair, Player};

const RANK_OF_MOVE: i64 = 1 << Dyadic::ROUGH_BITS;
/// An up outranks the count of moves, and all ups together are a small part of a move.
const RANK_OF_UP: i64 = 256;
const MOST_UPS: i64 = 64;

/// Gathers the terms of one sum.
pub(super) struct Prospect {
    atom: Form,
    /// The total of the means of the other forms, and their highest temperature, if there are any.
    heat: Option<Heat>,
    /// The totals over the parts whose values are unknown.
    floor: Option<Pair<i64>>,
    lead: i64,
    moves: i64,
    /// Of all but the atom.
    longest_play: u64,
}

#[derive(Default)]
struct Heat {
    mean: Dyadic,
    temperature: Dyadic,
}

impl Prospect {
    pub fn new(atom: Form) -> Self {
        Self { atom, heat: None, floor: Some(Pair::default()), lead: 0, moves: 0, longest_play: 0 }
    }

    pub fn add_form(&mut self, form: Form, forms: &mut Forms) -> Result<()> {
        self.longest_play = self.longest_play.saturating_add(forms.longest_play(form));
        let (thermograph, heat) = (forms.thermograph(form)?, self.heat.get_or_insert_default());
        heat.mean = &heat.mean + &thermograph.mean;
        if thermograph.temperature > heat.temperature {
            heat.temperature = thermograph.temperature.clone();
        }
        Ok(())
    }

    pub fn add_part(&mut self, outlook: Outlook) {
        let floors = self.floor.zip(outlook.floor);
        self.floor = floors.map(|(sum, own)| Pair::from_fn(|it| sum[it] + i64::from(own[it])));
        self.lead += i64::from(outlook.lead);
        self.moves += i64::from(outlook.moves);
        self.longest_play =
            self.longest_play.saturating_add(outlook.longest_play.unwrap_or(u64::MAX));
    }

    /// The atom, with its Nim heap no larger than can matter beside the other terms.
    pub fn least_atom(&self, forms: &mut Forms) -> Result<Form> {
        forms.nearer_star(self.atom, self.longest_play)
    }

    fn atom<'a>(&self, forms: &'a Forms) -> &'a Atom {
        forms.as_atom(self.atom).expect("atoms add up to an atom")
    }

    /// Whether `player` wins by starting, if bounds show it. Each stop of a game is on its own
    /// player's side of the mean, and no further from it than the temperature.
    pub fn verdict(&self, player: Player, forms: &Forms) -> Option<bool> {
        let (floor, atom) = (self.floor?, self.atom(forms));
        let least_for = |side: Player| &atom.number.seen_by(side) + &floor[side].into();
        let Some(heat) = &self.heat else {
            let is_at_most_zero = |number: Dyadic| {
                let ups = if player == Player::Left { atom.ups } else { -atom.ups };
                Atom { number, ups, nimber: atom.nimber }.is_at_most(&Atom::default())
            };
            let loses = is_at_most_zero(-&least_for(player.other()));
            return (loses || !is_at_most_zero(least_for(player))).then_some(!loses);
        };
        let mean_for = |side: Player| &least_for(side) + &heat.mean.seen_by(side);
        let wins = mean_for(player).is_positive();
        (wins || mean_for(player.other()) > heat.temperature).then_some(wins)
    }

    /// Low where the sum looks good for `mover`, who has just moved, and where little is left to search.
    pub fn rank(&self, mover: Player, forms: &Forms) -> i64 {
        let atom = self.atom(forms);
        let mean = self.heat.as_ref().map_or(0, |heat| heat.mean.rough());
        let guess = self.lead * RANK_OF_MOVE / 4 + atom.ups.clamp(-MOST_UPS, MOST_UPS) * RANK_OF_UP;
        let for_left = atom.number.rough().saturating_add(mean).saturating_add(guess);
        let for_other = if mover == Player::Left { for_left.saturating_neg() } else { for_left };
        for_other.saturating_add(self.moves)
    }
}
