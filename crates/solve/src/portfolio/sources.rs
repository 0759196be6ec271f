//! Chooses who makes the moves of a part in a sum: the board engine, or else the rules as they are.

use std::sync::Arc;

use foldhash::HashMap;

use super::FIRST_LAP;
use crate::{Engine, Part};
use caniwin_core::runtime::Result;
use caniwin_engines::board::grounded::{self, MOST_LAYOUTS};
use caniwin_engines::board::numbered;
use caniwin_engines::race::{Step, race};
use caniwin_engines::sums::{Fold, GameId, Games, Piece, PlainParts};
use caniwin_lang::{Instance, State};

/// The games of one engine for sums, by their rules.
#[derive(Default)]
pub(super) struct Sources(HashMap<Arc<Instance>, Source>);

struct Source {
    plain: GameId,
    /// One for each layout.
    boards: Vec<GameId>,
    may_ground: bool,
}

#[derive(Clone, Copy)]
enum Way {
    Board,
    Plain,
}

impl Sources {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The independent pieces of `part`.
    pub fn pieces<F: Fold>(
        &mut self,
        games: &mut Games<F>,
        Part { instance, state }: &Part,
        engine: Engine,
    ) -> Result<Vec<Piece>> {
        let source = self.0.entry(instance.clone()).or_insert_with(|| {
            let is_modest = caniwin_ir::is_modest(&instance.program);
            let plain = PlainParts::new(instance, games.share());
            let plain =
                if is_modest && engine != Engine::Reference { plain.compiling() } else { plain };
            Source {
                plain: games.add(Box::new(plain)),
                boards: Vec::new(),
                may_ground: is_modest
                    && engine == Engine::Auto
                    && grounded::may_ground(&instance.program),
            }
        });
        for &board in &source.boards {
            if let Some(pieces) = split(games, board, state)? {
                return Ok(pieces);
            }
        }
        let whole = split(games, source.plain, state)?.expect("it covers every position");
        if !source.may_ground || games.known(whole[0]).is_some() {
            return Ok(whole);
        }
        // Grounding may cost more than a small game, so the plain rules get as much work meanwhile.
        let raced = race([Way::Board, Way::Plain], FIRST_LAP, |way, lap| match way {
            Way::Board => Ok(match numbered::parts(instance, state, games.share(), lap)? {
                Step::Declined(_) => {
                    source.may_ground = false;
                    Step::Done(None)
                }
                step => step.map(Some),
            }),
            Way::Plain => Ok(Step::of(games.solve_within(lap, &whole)?.then_some(None))),
        })?;
        let Some(parts) = raced.flatten() else { return Ok(whole) };
        let board = games.add(parts);
        source.boards.push(board);
        source.may_ground = source.boards.len() < MOST_LAYOUTS;
        Ok(split(games, board, state)?.unwrap_or(whole))
    }
}

fn split<F: Fold>(games: &mut Games<F>, game: GameId, state: &State) -> Result<Option<Vec<Piece>>> {
    let parts = games.parts(game).split(state)?;
    Ok(parts.map(|parts| parts.into_iter().map(|part| Piece { game, part }).collect()))
}
