//! The stops and the thermograph of a game with cycles, where it has them.

use foldhash::HashMap;

use super::{Sides, Stopper};
use crate::runtime::Result;
use crate::values::partisan::graph::{
    Explored, Link, Moves, by_components, components, explore, twins_after,
};
use crate::values::partisan::{Atom, Dyadic, Form, Forms, Options, Pair, Player, Thermograph};

/// A player who never runs out of moves reaches no number.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Stop {
    Off,
    At(Dyadic),
    On,
}

impl Stop {
    fn number(&self) -> Option<&Dyadic> {
        if let Self::At(number) = self { Some(number) } else { None }
    }
}

impl Forms {
    /// The number that play reaches when each player starts, if that is the same on both sides.
    pub fn stops(&mut self, sides: Sides) -> Result<Pair<Option<Dyadic>>> {
        let (onside, offside) = (self.stops_of(sides.left)?, self.stops_of(sides.right)?);
        let (onside, offside) = (&onside[&sides.left], &offside[&sides.right]);
        Ok(Pair::from_fn(|it| onside[it].number().filter(|_| onside[it] == offside[it]).cloned()))
    }

    /// That of a short game which differs from both sides by infinitesimals, if one is found.
    pub fn thermograph_of(&mut self, sides: Sides) -> Result<Option<Thermograph>> {
        let mut found = Vec::new();
        for side in [Some(sides.left), sides.stopper().is_none().then_some(sides.right)]
            .into_iter()
            .flatten()
        {
            let Some(form) = self.nearby_short_game(side)? else { return Ok(None) };
            found.push(self.thermograph(form)?.clone());
        }
        let corners = |it: &Thermograph| Player::BOTH.map(|player| it.corners(player));
        let agree = found.iter().all(|it| corners(it) == corners(&found[0]));
        Ok(found.into_iter().max_by_key(|it| it.temperature.clone()).filter(|_| agree))
    }

    /// Of `root`, of all that it leads to with a cycle, and of their options.
    fn stops_of(&mut self, root: Stopper) -> Result<HashMap<Stopper, Pair<Stop>>> {
        let Explored::<_, ()> { names, graph } =
            explore([root], &self.budget, |stopper, player| {
                let Stopper::Loopy(place) = stopper else { return Ok(Vec::new()) };
                Ok(self.loopy.row(place)[player].iter().copied().map(Link::Node).collect())
            })?;
        // The twins of a stopper have no cycle.
        let next = |twin| twins_after(&graph, twin);
        let mut stops = vec![Stop::On; 2 * graph.len()];
        for twin in components(stops.len(), next).into_iter().flatten() {
            let options = next(twin).map(|option| stops[option].clone());
            stops[twin] = match (names[twin / 2], Player::BOTH[twin % 2]) {
                (Stopper::Short(form), player) => Stop::At(self.stop(form, player).clone()),
                (_, Player::Left) => options.max().unwrap_or(Stop::Off),
                (_, Player::Right) => options.min().unwrap_or(Stop::On),
            };
        }
        let pairs =
            stops.chunks(2).map(|twins| Pair { left: twins[0].clone(), right: twins[1].clone() });
        Ok(names.into_iter().zip(pairs).collect())
    }

    /// A star stands for each infinitesimal with a cycle. `None` if another cycle is left.
    fn nearby_short_game(&mut self, root: Stopper) -> Result<Option<Form>> {
        let (stops, budget) = (self.stops_of(root)?, self.budget.clone());
        let link = |forms: &mut Self, stopper: Stopper| {
            Ok(match (stopper, &stops[&stopper]) {
                (Stopper::Short(form), _) => Link::Known(Some(form)),
                (_, Pair { left: Stop::At(left), right: Stop::At(right) }) if left == right => {
                    Link::Known(Some(forms.atom(Atom { nimber: 1, ..left.clone().into() })?))
                }
                _ => Link::Node(stopper),
            })
        };
        if let Link::Known(form) = link(self, root)? {
            return Ok(form);
        }
        let explored = explore([root], &budget, |stopper, player| {
            self.options_of(stopper, player)?.into_iter().map(|it| link(self, it)).collect()
        })?;
        let forms = by_components(&explored.graph, |component| {
            let form = short_row(&component[0]).map(|mut options| self.game(&mut options));
            Ok(vec![form.transpose()?; component.len()])
        })?;
        Ok(forms[0])
    }
}

fn short_row(moves: &Moves<Option<Form>>) -> Option<Options> {
    let form = |link: &Link<Option<Form>>| if let Link::Known(form) = *link { form } else { None };
    let forms = |player| moves[player].iter().map(form).collect::<Option<_>>();
    Some(Options { left: forms(Player::Left)?, right: forms(Player::Right)? })
}
