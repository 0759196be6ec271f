//! The stoppers that have names. Each is one node with a pass, and may have a number added.

use super::{Row, Stopper};
use crate::runtime::Result;
use crate::values::partisan::graph::{Link, Moves};
use crate::values::partisan::{Atom, Dyadic, Forms, Pair, Player};

#[derive(Clone, Copy)]
enum Item {
    Pass,
    Number,
    /// The number plus a star.
    Star,
}

/// A positive game and its negative.
struct Family {
    words: Pair<&'static str>,
    /// The options of the player whom it favours, and of the other.
    own: &'static [Item],
    other: &'static [Item],
}

const FAMILIES: [Family; 4] = [
    Family { words: Pair { left: "on", right: "off" }, own: &[Item::Pass], other: &[] },
    Family {
        words: Pair { left: "over", right: "under" },
        own: &[Item::Number],
        other: &[Item::Pass],
    },
    Family {
        words: Pair { left: "upon", right: "downon" },
        own: &[Item::Pass],
        other: &[Item::Star],
    },
    Family {
        words: Pair { left: "upon*", right: "downon*" },
        own: &[Item::Number, Item::Pass],
        other: &[Item::Number],
    },
];

#[derive(Clone, Copy)]
pub struct Name {
    family: &'static Family,
    favoured: Player,
}

impl Name {
    fn all() -> impl Iterator<Item = Self> {
        FAMILIES.iter().flat_map(|family| Player::BOTH.map(|favoured| Self { family, favoured }))
    }

    pub fn of_word(word: &str) -> Option<Self> {
        Self::all().find(|name| name.word() == word)
    }

    fn word(self) -> &'static str {
        self.family.words[self.favoured]
    }
}

impl Forms {
    /// `on` for Left, and `off` for Right: the best game that there is.
    pub(in crate::values::partisan) fn best_game(&mut self, favoured: Player) -> Result<Stopper> {
        self.named(Name { family: &FAMILIES[0], favoured }, &Dyadic::ZERO)
    }

    pub(in crate::values::partisan) fn named(
        &mut self,
        name: Name,
        number: &Dyadic,
    ) -> Result<Stopper> {
        let moves = self.moves_of_name(name, number)?;
        Ok(self.stoppers_of_component(vec![moves])?[0])
    }

    fn moves_of_name(&mut self, name: Name, number: &Dyadic) -> Result<Moves<Stopper>> {
        let plain = Stopper::Short(self.atom(number.clone().into())?);
        let starred = Stopper::Short(self.atom(Atom { nimber: 1, ..number.clone().into() })?);
        let link = |item: &Item| match item {
            Item::Pass => Link::Node(0),
            Item::Number => Link::Known(plain),
            Item::Star => Link::Known(starred),
        };
        let items =
            |player| if player == name.favoured { name.family.own } else { name.family.other };
        Ok(Moves::from_fn(|player| items(player).iter().map(link).collect()))
    }

    /// As in `on`, `2over` and `-1/2upon*`.
    pub(super) fn name_of(&mut self, stopper: Stopper, row: &Row) -> Result<Option<String>> {
        let mut options = row.left.iter().chain(&row.right);
        if !options.clone().any(|&option| option == stopper) {
            return Ok(None);
        }
        let atom = options.find_map(|option| self.as_atom(option.short()?));
        let number = atom.map_or(Dyadic::ZERO, |atom| atom.number.clone());
        for name in Name::all() {
            if super::canonical::row_of(&self.moves_of_name(name, &number)?, |_| stopper) == *row {
                let number = if number.is_zero() { String::new() } else { number.to_string() };
                return Ok(Some(number + name.word()));
            }
        }
        Ok(None)
    }
}
