//! Which facts some move may still need, in a game where facts can become true.

use super::bits::{Planes, Sites};
use super::model::Action;
use super::patterns::Patterns;

/// Once this many moves are kept, testing the others against them costs more than it saves.
const MOST_TESTED_AGAINST: usize = 1000;

/// A move, as if it cleared nothing.
#[derive(Clone, Copy)]
struct Step<S, const P: usize> {
    need: Planes<S, P>,
    set: Planes<S, P>,
}

/// Facts that could become true if none were ever cleared, and those that the moves then need.
#[derive(Clone, Copy)]
struct Closure<S, const P: usize> {
    possible: Planes<S, P>,
    needed: Planes<S, P>,
}

pub(super) struct Reach<S, const P: usize> {
    steps: Vec<Step<S, P>>,
    legal: Patterns<S, P>,
}

impl<S: Sites, const P: usize> Closure<S, P> {
    /// `take_steps` must take each step whose needs are possible.
    #[inline(always)]
    fn of(position: Planes<S, P>, take_steps: impl Fn(&mut Self)) -> Self {
        let mut closure = Self { possible: position, needed: Planes::NONE };
        loop {
            let before = closure.possible;
            take_steps(&mut closure);
            if closure.possible == before {
                return closure;
            }
        }
    }

    #[inline(always)]
    fn take(&mut self, step: Step<S, P>) {
        self.possible |= step.set;
        self.needed |= step.need;
    }
}

impl<S: Sites, const P: usize> Reach<S, P> {
    /// A move is left out if, from its needs alone, simpler ones already need and set all that it
    /// does. Closures only grow with the position, so it would add nothing anywhere.
    pub fn new<'a>(actions: impl Iterator<Item = &'a Action>) -> Self {
        let mut actions: Vec<&Action> = actions.collect();
        actions.sort_by_key(|action| action.need.len());
        let mut steps: Vec<Step<S, P>> = Vec::new();
        actions.retain(|action| {
            let own = Step { need: Planes::of(&action.need), set: Planes::of(&action.set) };
            let take_steps = |closure: &mut Closure<S, P>| {
                for &step in steps.iter().take(MOST_TESTED_AGAINST) {
                    if closure.possible.includes(step.need) {
                        closure.take(step);
                    }
                }
            };
            let Closure { possible, needed } = Closure::of(own.need, take_steps);
            let adds = !needed.includes(own.need) || !possible.includes(own.set);
            steps.extend(adds.then_some(own));
            adds
        });
        Self { steps, legal: Patterns::new(actions.iter().map(|action| &action.need)) }
    }

    pub fn needed(&self, position: Planes<S, P>) -> Planes<S, P> {
        let take_steps = |closure: &mut Closure<S, P>| {
            self.legal.each(closure.possible, |number| closure.take(self.steps[number]));
        };
        Closure::of(position, take_steps).needed
    }
}
