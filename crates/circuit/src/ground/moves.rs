//! Takes an action apart into the cases in which all that it writes is fixed.

use super::GroundMove;
use super::cubes::{Cube, Cubes, Literal, TANGLED, Verdict, both, implies};
use crate::layout::Site;
use crate::lift::{Action, Lifted};
use crate::logic::Bit;

/// A move that needs more cases than this writes what it reads, and is better left to words.
const MOST_CASES: usize = 64;

/// What a site is to hold after a move.
pub struct Write {
    pub site: Site,
    pub planes: Vec<Bit>,
}

enum Effect {
    Fixed(Vec<Literal>),
    DependsOn(Literal),
}

impl Cubes<'_> {
    /// `sites` has the site of each cell.
    pub fn add_moves(
        &mut self,
        action: &Action,
        writes: &[Write],
        sites: &[Site],
        moves: &mut Vec<GroundMove>,
    ) -> Lifted<()> {
        for cube in self.of(action.guard)?.iter() {
            let (mut waiting, mut splits) = (vec![cube.clone()], 0);
            while let Some(needs) = waiting.pop() {
                match self.effect(writes, &needs)? {
                    Effect::Fixed(writes) => {
                        self.add(GroundMove { needs, writes, origin: action.origin.clone() }, moves)
                    }
                    Effect::DependsOn(_) if splits == MOST_CASES => return Err(TANGLED),
                    Effect::DependsOn(literal) => {
                        let values = self.logic.all_values(sites[literal.cell]) & !literal.values;
                        let cases = [Literal { values, ..literal }, literal];
                        waiting.extend(cases.into_iter().filter_map(|it| both(&needs, &[it])));
                        splits += 1;
                    }
                }
                self.count_work()?;
            }
        }
        Ok(())
    }

    /// Unless `new` is a special case of one that is there for the same move of the rules.
    fn add(&mut self, new: GroundMove, moves: &mut Vec<GroundMove>) {
        let own = moves.iter().rev().take_while(|other| other.origin == new.origin);
        let covers = |it: &GroundMove| it.writes == new.writes && implies(&new.needs, &it.needs);
        if !own.inspect(|_| self.logic.steps += 1).any(covers) {
            moves.push(new);
        }
    }

    fn effect(&mut self, writes: &[Write], needs: &Cube) -> Lifted<Effect> {
        let mut fixed = Vec::new();
        for write in writes {
            let difference = self.difference(write);
            if self.verdict(difference, needs)? == Verdict::Known(false) {
                continue;
            }
            // The first value has no plane.
            let mut values = 1;
            for (&plane, place) in write.planes.iter().zip(1..) {
                match self.verdict(plane, needs)? {
                    Verdict::Known(true) => values = 1 << place,
                    Verdict::Known(false) => {}
                    Verdict::DependsOn(literal) => return Ok(Effect::DependsOn(literal)),
                }
            }
            fixed.push(Literal { cell: self.cell(write.site), values });
        }
        Ok(Effect::Fixed(fixed))
    }

    /// Where a write changes its site.
    fn difference(&mut self, Write { site, planes }: &Write) -> Bit {
        let pairs = self.logic.planes(*site).into_iter().zip(planes);
        let changes: Vec<Bit> =
            pairs.map(|(old, &new)| self.logic.choose(old, !new, new)).collect();
        self.logic.any(changes)
    }
}
