//! A game written against the `Game` trait: a rook walks left or down, and whoever can't move loses.
//!
//! Run it with `cargo run --example custom_game`.

use std::ops::ControlFlow;

use caniwin::{Budget, Game, Search};

struct Rook {
    longest_step: u32,
}

#[derive(Debug)]
enum Step {
    Left(u32),
    Down(u32),
}

impl Game for Rook {
    type Position = (u32, u32);
    type Move = Step;

    fn moves(
        &self,
        &(x, y): &(u32, u32),
        mut visit: impl FnMut(Step, (u32, u32)) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        (1..=self.longest_step.min(x)).try_for_each(|by| visit(Step::Left(by), (x - by, y)))?;
        (1..=self.longest_step.min(y)).try_for_each(|by| visit(Step::Down(by), (x, y - by)))
    }
}

fn main() -> caniwin::Result<()> {
    let mut search = Search::new(Rook { longest_step: 3 }, &Budget::default());
    let start = (100, 42);
    println!("From {start:?} the first player's result is a {}.", search.outcome(&start)?);
    for step in search.winning_moves(&start)? {
        match step {
            Step::Left(by) => println!("Winning move: left by {by}"),
            Step::Down(by) => println!("Winning move: down by {by}"),
        }
    }
    Ok(())
}
