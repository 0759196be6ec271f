//! Chooses who makes the moves of a part in a sum: an engine that cuts it up, or else the rules as they are.

use std::sync::Arc;

use foldhash::HashMap;

use super::FIRST_LAP;
use crate::{Engine, Part};
use caniwin_core::runtime::{Budget, Result, Work};
use caniwin_engines::board::grounded;
use caniwin_engines::race::{Step, race};
use caniwin_engines::sums::{Fold, GameId, Games, Parts, Piece, PlainParts};
use caniwin_engines::{MOST_LAYOUTS, board, words};
use caniwin_lang::{Instance, State};

/// Makes the parts of positions like this one, in about so much work.
type Cutting = fn(&Arc<Instance>, &State, &Budget, Work) -> Result<Step<Box<dyn Parts>>>;

/// In the order that they are asked.
const CUTTINGS: &[Cutting] = &[board::numbered::parts, words::numbered::parts];
/// Those that never find later that they should not have cut.
const SURE_CUTTINGS: &[Cutting] = &[board::numbered::parts];

/// The games of one engine for sums, by their rules.
pub(super) struct Sources {
    by_rules: HashMap<Arc<Instance>, Source>,
    cuttings: &'static [Cutting],
}

impl Default for Sources {
    fn default() -> Self {
        Self { by_rules: HashMap::default(), cuttings: CUTTINGS }
    }
}

struct Source {
    plain: GameId,
    /// One for each layout.
    cut: Vec<GameId>,
    /// Those that have not declined.
    cuttings: &'static [Cutting],
}

#[derive(Clone, Copy)]
enum Way {
    Cutting,
    Plain,
}

impl Sources {
    /// For rules that have turned out not to be cut safely.
    pub fn cautious() -> Self {
        Self { cuttings: SURE_CUTTINGS, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.by_rules.len()
    }

    /// The independent pieces of `part`.
    pub fn pieces<F: Fold>(
        &mut self,
        games: &mut Games<F>,
        Part { instance, state }: &Part,
        engine: Engine,
    ) -> Result<Vec<Piece>> {
        let source = self.by_rules.entry(instance.clone()).or_insert_with(|| {
            let is_modest = caniwin_ir::is_modest(&instance.program);
            let plain = PlainParts::new(instance, games.share());
            let plain =
                if is_modest && engine != Engine::Reference { plain.compiling() } else { plain };
            let may_cut =
                is_modest && engine == Engine::Auto && grounded::may_ground(&instance.program);
            Source {
                plain: games.add(Box::new(plain)),
                cut: Vec::new(),
                cuttings: if may_cut { self.cuttings } else { &[] },
            }
        });
        for &game in &source.cut {
            if let Some(pieces) = split(games, game, state)? {
                return Ok(pieces);
            }
        }
        let whole = split(games, source.plain, state)?.expect("it covers every position");
        if source.cuttings.is_empty() || games.known(whole[0]).is_some() {
            return Ok(whole);
        }
        // Grounding may cost more than a small game, so the plain rules get as much work meanwhile.
        let raced = race([Way::Cutting, Way::Plain], FIRST_LAP, |way, lap| match way {
            Way::Cutting => {
                while let [cutting, rest @ ..] = source.cuttings {
                    match cutting(instance, state, games.share(), lap)? {
                        Step::Declined(_) => source.cuttings = rest,
                        step => return Ok(step.map(Some)),
                    }
                }
                Ok(Step::Done(None))
            }
            Way::Plain => Ok(Step::of(games.solve_within(lap, &whole)?.then_some(None))),
        })?;
        let Some(parts) = raced.flatten() else { return Ok(whole) };
        let game = games.add(parts);
        source.cut.push(game);
        if source.cut.len() == MOST_LAYOUTS {
            source.cuttings = &[];
        }
        Ok(split(games, game, state)?.unwrap_or(whole))
    }
}

fn split<F: Fold>(games: &mut Games<F>, game: GameId, state: &State) -> Result<Option<Vec<Piece>>> {
    let parts = games.parts(game).split(state)?;
    Ok(parts.map(|parts| parts.into_iter().map(|part| Piece { game, part }).collect()))
}
