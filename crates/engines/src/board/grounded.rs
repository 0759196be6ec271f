//! Takes rules to ground moves that the engine can use, or says that it can't.

use std::sync::Arc;

use super::model::{Fact, Model};
use super::symmetry::Symmetry;
use crate::race::Step;
use crate::shared::lifting::{step, within};
use caniwin_circuit::ground::{Board, Ground};
use caniwin_core::runtime::work::SECOND;
use caniwin_core::runtime::{Budget, Result, Work};
use caniwin_lang::{Instance, Program, State, Type};

/// Rules that take longer to ground are left to search.
const MOST_GROUNDING: Work = 4 * SECOND;
/// The searches recurse, once for each move.
const LONGEST_GAME: u64 = 2000;
const MOST_PLANES: usize = 8;

/// Of making a model and its search, however small.
const WORK_FOR_ANY: Work = 400_000;
/// Of one action or site under one symmetry.
const WORK_PER_IMAGE: Work = 500;

/// The rules on the positions of one layout.
pub(super) struct Grounding {
    pub board: Board,
    pub model: Model,
    pub symmetry: Symmetry,
    /// No game lasts more moves.
    pub longest: u64,
}

pub fn may_ground(program: &Program) -> bool {
    let has_cells = program.fields().any(|field| matches!(field.ty, Type::Set | Type::List(_)));
    let has_graph = program.fields().any(|field| field.ty == Type::Graph);
    has_cells && !has_graph && !program.splits() && program.obstacle_to_sums().is_none()
}

impl Grounding {
    pub fn new(
        instance: &Arc<Instance>,
        state: &State,
        budget: &Budget,
        allowance: Work,
    ) -> Result<Step<Self>> {
        let ground = |within: &Budget| step(Ground::new(instance, state, within));
        within(budget, allowance, MOST_GROUNDING, ground)?.and_then(|ground| {
            let Some(grounding) = Self::of(ground) else {
                return Ok(Step::Declined("its cells have too many tests, or play may not end"));
            };
            budget.spend(grounding.work_of_symmetry())?;
            Ok(Step::Done(grounding))
        })
    }

    /// About what finding the symmetry has taken, and making its tables will.
    fn work_of_symmetry(&self) -> Work {
        let images = match &self.symmetry {
            Symmetry::Lattice(_) => 8,
            Symmetry::Permutations(permutations) => permutations.len(),
        };
        WORK_FOR_ANY
            + (images * (self.model.actions().count() + self.symmetry.sites())) as Work
                * WORK_PER_IMAGE
    }

    fn of(ground: Ground) -> Option<Self> {
        let mut model = Model::new(&ground);
        let longest = (model.planes <= MOST_PLANES).then(|| model.longest_game())??;
        let symmetry = (longest <= LONGEST_GAME).then(|| Symmetry::find(&mut model))?;
        Some(Self { board: ground.board, model, symmetry, longest })
    }

    /// `None` unless the board holds `state`.
    pub fn facts(&self, state: &State) -> Option<Vec<Fact>> {
        Some(self.model.facts_of(&self.board.encode(state)?))
    }

    pub fn describe(&self) -> String {
        let counted = |count: usize, noun: &str| {
            format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
        };
        format!(
            "the rules are {} on {}; {}",
            counted(self.model.actions().count(), "fixed move"),
            counted(self.model.sites().len(), "cell"),
            self.symmetry.describe()
        )
    }
}
