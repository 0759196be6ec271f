//! Sums and negatives of games with cycles.

use super::{FoundSide, Sides, Stopper};
use crate::runtime::Result;
use crate::values::partisan::graph::{Explored, Link, explore};
use crate::values::partisan::{Forms, Player};

type Terms = [Stopper; 2];

impl Forms {
    /// The onside of a sum is that of the sum of the onsides, and likewise the offside.
    pub fn sum(&mut self, first: Sides, second: Sides) -> Result<Sides> {
        if let (Some(first), Some(second)) = (first.short(), second.short()) {
            return self.add(first, second).map(Sides::from);
        }
        let mut side = |favoured| self.side_of_sum([first[favoured], second[favoured]], favoured);
        Ok(Sides { left: side(Player::Left)?, right: side(Player::Right)? })
    }

    fn side_of_sum(&mut self, terms: Terms, favoured: Player) -> Result<Stopper> {
        let root = match self.link_to_sum(terms, favoured)? {
            Link::Known(sum) => return sum.stopper(),
            Link::Node(root) => root,
        };
        let Explored { names, graph } = explore([root], &self.budget.clone(), |terms, player| {
            let mut links = Vec::new();
            for [moved, other] in [terms, [terms[1], terms[0]]] {
                for option in self.options_of(moved, player)? {
                    links.push(self.link_to_sum([option, other], favoured)?);
                }
            }
            Ok(links)
        })?;
        let sums = self.side(&graph, favoured)?;
        for (&terms, sum) in names.iter().zip(&sums) {
            self.loopy.sums.extend(sum.stopper().map(|sum| ((terms, favoured), sum)));
        }
        sums[0].stopper()
    }

    fn link_to_sum(
        &mut self,
        mut terms: Terms,
        favoured: Player,
    ) -> Result<Link<FoundSide, Terms>> {
        terms.sort_unstable();
        let known = match terms {
            [Stopper::ZERO, other] => Some(other),
            [Stopper::Short(first), Stopper::Short(second)] => {
                Some(Stopper::Short(self.add(first, second)?))
            }
            // Nothing that ends can hold up a player who always has a move.
            [Stopper::Short(_), endless @ Stopper::Loopy(place)]
                if self.loopy.is_on_or_off(place) =>
            {
                Some(endless)
            }
            _ => self.loopy.sums.get(&(terms, favoured)).copied(),
        };
        Ok(known.map_or(Link::Node(terms), |sum| Link::Known(FoundSide::Is(sum))))
    }

    pub fn negative(&mut self, sides: Sides) -> Result<Sides> {
        Ok(Sides { left: self.mirrored(sides.right)?, right: self.mirrored(sides.left)? })
    }

    fn mirrored(&mut self, root: Stopper) -> Result<Stopper> {
        if let Some(form) = root.short() {
            return self.negate(form).map(Stopper::Short);
        }
        let explored = explore([root], &self.budget.clone(), |stopper, player: Player| {
            let options = self.options_of(stopper, player.other())?;
            let link = |option: Stopper| match option {
                Stopper::Short(_) => self.mirrored(option).map(Link::Known),
                Stopper::Loopy(_) => Ok(Link::Node(option)),
            };
            options.into_iter().map(link).collect()
        })?;
        Ok(self.stoppers(&explored.graph)?[0])
    }
}
