//! Ground rules on bitboards: moves, parts and keys.

use super::bits::{Planes, Sites, Wide};
use super::model::{Action, Model};
use super::parts::Neighbours;
use super::patterns::Patterns;
use super::reach::Reach;
use super::symmetry::{Folded, Folding, Symmetry};
use caniwin_core::values::partisan;

/// How many positions are worked on side by side, in vector instructions.
pub(super) const BATCH: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Move<S, const P: usize> {
    pub need: Planes<S, P>,
    pub clear: Planes<S, P>,
    pub set: Planes<S, P>,
    /// The highest of the facts that it both needs and clears.
    pub last_used_up: Planes<S, P>,
}

pub(super) struct Player<S, const P: usize> {
    pub moves: Vec<Move<S, P>>,
    pub legal: Patterns<S, P>,
    /// The moves of the rules themselves, in the order of their origins.
    pub written: Vec<Move<S, P>>,
}

pub(super) struct Board<S, const P: usize> {
    /// One where the players are alike, and else two.
    pub players: Vec<Player<S, P>>,
    pub sites: u32,
    pub only_uses_up: bool,
    /// The sites are in a line, and a site with no fact is a wall that no move reaches across.
    pub has_walls: bool,
    pub neighbours: Neighbours<S>,
    /// Only where facts can become true.
    reach: Option<Reach<S, P>>,
    folding: Folding<S>,
}

/// A job that is written once for bitboards of any size.
pub(super) trait OnBitboards {
    type Output;

    fn run<S: Sites, const P: usize>(self) -> Self::Output;
}

/// Runs `job` on the smallest bitboards that hold the game, if any do.
pub(super) fn on_bitboards<J: OnBitboards>(
    sites: usize,
    planes: usize,
    job: J,
) -> Option<J::Output> {
    Some(match (sites, planes) {
        (..=64, ..=1) => job.run::<u64, 1>(),
        (..=64, 2) => job.run::<u64, 2>(),
        (..=64, ..=4) => job.run::<u64, 4>(),
        (..=64, ..=8) => job.run::<u64, 8>(),
        (..=128, ..=1) => job.run::<u128, 1>(),
        (..=128, ..=4) => job.run::<u128, 4>(),
        (..=256, ..=1) => job.run::<Wide<4>, 1>(),
        (..=256, ..=4) => job.run::<Wide<4>, 4>(),
        (..=1024, ..=1) => job.run::<Wide<16>, 1>(),
        _ => return None,
    })
}

impl<S: Sites, const P: usize> Move<S, P> {
    fn new(action: &Action) -> Self {
        let [need, clear, set] =
            [&action.need, &action.clear, &action.set].map(|facts| Planes::of(facts));
        let last = action.need.iter().rfind(|fact| action.clear.contains(fact)).copied();
        Self { need, clear, set, last_used_up: Planes::of(last.as_slice()) }
    }

    #[inline(always)]
    pub fn apply(&self, position: Planes<S, P>) -> Planes<S, P> {
        position & !self.clear | self.set
    }
}

impl<S: Sites, const P: usize> Player<S, P> {
    fn new(model: &Model, symmetry: &Symmetry, turn: usize) -> Self {
        let moves = |actions: &[Action]| actions.iter().map(Move::new).collect();
        let actions = symmetry.actions(model, turn);
        Self {
            moves: moves(actions),
            legal: Patterns::new(actions.iter().map(|action| &action.need)),
            written: moves(&model.turns[turn]),
        }
    }

    #[inline(always)]
    pub fn each_move(&self, position: Planes<S, P>, mut visit: impl FnMut(&Move<S, P>)) {
        self.legal.each(position, |number| visit(&self.moves[number]));
    }
}

impl<S: Sites, const P: usize> Board<S, P> {
    pub fn new(model: &Model, symmetry: &Symmetry) -> Self {
        let actions = || (0..model.turns.len()).flat_map(|turn| symmetry.actions(model, turn));
        let is_solid = |action: &Action| {
            let needs = |site: usize| action.need.iter().any(|fact| fact.site == site);
            let sites = action.facts().map(|fact| fact.site);
            (sites.clone().min().unwrap_or(0)..=sites.max().unwrap_or(0)).all(needs)
        };
        Self {
            players: (0..model.turns.len())
                .map(|turn| Player::new(model, symmetry, turn))
                .collect(),
            sites: symmetry.sites() as u32,
            only_uses_up: model.only_uses_up(),
            has_walls: symmetry.is_line() && actions().all(is_solid),
            neighbours: Neighbours::new(symmetry.sites(), actions()),
            reach: (!model.only_uses_up()).then(|| Reach::new(actions())),
            folding: Folding::new(symmetry),
        }
    }

    #[inline(always)]
    pub fn player(&self, player: partisan::Player) -> &Player<S, P> {
        &self.players[usize::from(player.turn()).min(self.players.len() - 1)]
    }

    /// The facts that some move may still need. They are those of the moves that would be legal if
    /// facts were only ever set, and never cleared. Some are not true yet, and those join parts too.
    fn needed(&self, position: Planes<S, P>) -> Planes<S, P> {
        match &self.reach {
            Some(reach) => reach.needed(position),
            None => self
                .players
                .iter()
                .fold(Planes::NONE, |all, player| all | player.legal.covers([position])[0]),
        }
    }

    /// The same game, without the facts that can never matter again.
    #[inline(always)]
    pub fn alive(&self, position: Planes<S, P>) -> Planes<S, P> {
        position & self.needed(position)
    }

    /// `needed` of each, in an impartial game.
    #[inline(always)]
    pub fn all_needed(&self, positions: [Planes<S, P>; BATCH]) -> [Planes<S, P>; BATCH] {
        if self.only_uses_up && S::WORDS == 1 {
            self.players[0].legal.covers(positions)
        } else {
            positions.map(|position| self.needed(position))
        }
    }

    /// Visits the independent parts of a position.
    #[inline(always)]
    pub fn each_part(&self, position: Planes<S, P>, mut visit: impl FnMut(Planes<S, P>)) {
        let needed = self.needed(position);
        self.neighbours.each_component(
            needed.sites(),
            #[inline(always)]
            |part| visit((position & needed).map(|plane| plane & part)),
        );
    }

    /// Whether the second player of an impartial game can answer every move with its mirror image,
    /// for ever. Then the value of `key` is 0.
    #[inline(never)]
    pub fn is_mirrored(&self, key: Planes<S, P>) -> bool {
        self.only_uses_up
            && self.folding.any_keeping(key, &|mirror| {
                let mut has_answers = true;
                self.players[0].each_move(key, |choice| {
                    let cleared = choice.clear & key;
                    has_answers = has_answers
                        && (mirror(choice.need) & cleared).is_empty()
                        && mirror(mirror(cleared)) == cleared;
                });
                has_answers
            })
    }

    /// The least image of a position, which is the same game.
    pub fn key(&self, position: Planes<S, P>) -> Planes<S, P> {
        self.fold(position).key
    }

    #[inline(always)]
    pub fn fold(&self, position: Planes<S, P>) -> Folded<S, P> {
        self.folding.fold(position)
    }
}
