use std::ops::ControlFlow;

use super::*;
use crate::search::{Game, Search};
use caniwin_core::runtime::Simd;

/// Can I Win, as plain search sees it. Play is over once nothing more is needed.
#[derive(Clone, Copy, Debug)]
struct Pick {
    misere: bool,
}

impl Game for Pick {
    type Position = Pile;
    type Move = ();

    fn moves(
        &self,
        pile: &Pile,
        mut visit: impl FnMut((), Pile) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        numbers::members(pile.free).try_for_each(|number| visit((), pile.after(number)))
    }

    fn ending(&self, pile: &Pile) -> Option<Outcome> {
        (pile.need <= 0).then(|| Outcome::win_if(self.misere))
    }

    fn without_a_move(&self) -> Outcome {
        Outcome::Draw
    }
}

fn random_game(rng: &mut fastrand::Rng, most: usize) -> (Pick, Pile) {
    let spread = [most as u32 + 2, 40, 128][rng.usize(..3)];
    let pool = rng.choose_multiple(0..spread, most);
    let pool = &pool[..rng.usize(2..=most)];
    let misere = rng.bool();
    let sum: u32 = pool.iter().sum();
    // A small slack makes passes of the larger numbers.
    let least = if rng.u32(..3) == 0 { sum.saturating_sub(spread).max(1) } else { 1 };
    let free = pool.iter().map(|number| 1 << number).sum();
    (Pick { misere }, Pile { free, need: rng.u32(least..=sum).into() })
}

/// The position and everything that play can reach from it in two moves without ending.
fn near(game: &Pick, start: Pile) -> Vec<Pile> {
    let mut found = vec![start];
    for _ in 0..2 {
        for position in found.clone() {
            let _ = game.moves(&position, |_, next| {
                found.extend(game.ending(&next).is_none().then_some(next));
                ControlFlow::Continue(())
            });
        }
    }
    found
}

#[test]
fn every_kernel_shape_and_thread_count_matches_search() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut workspace = Workspace::default();
    for _ in 0..150 {
        let (game @ Pick { misere }, start) = random_game(&mut rng, 17);
        let mut search = Search::new(game, &Budget::default());
        for simd in Simd::supported() {
            let shape = Shape { simd, word_numbers: rng.u32(3..6), block_numbers: rng.u32(0..5) };
            let budget = Budget::default().with_threads(rng.usize(1..4));
            let sliced = layers::solve(start, misere, shape, &mut workspace, &budget).unwrap();
            for position in near(&game, start) {
                let wins = search.outcome(&position).unwrap() == Outcome::Win;
                // What follows a win at once may be left out.
                let may_lack = !misere && position != start;
                assert_eq!(
                    sliced.wins(position).or(may_lack.then_some(wins)),
                    Some(wins),
                    "{game:?} {position:?} {shape:?}"
                );
            }
        }
    }
}

#[test]
fn pruned_search_matches_search() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..1500 {
        let (game @ Pick { misere }, start) = random_game(&mut rng, 11);
        let wins = Search::new(game, &Budget::default()).outcome(&start).unwrap() == Outcome::Win;
        let pruned = Pruned::new(misere, &Budget::default()).wins(start, u64::MAX);
        assert_eq!(pruned, Ok(Some(wins)), "{game:?} {start:?}");
    }
}
