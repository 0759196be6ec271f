//! Shows that play on ground moves ends.

use super::model::{Action, Fact, Model};

impl Model {
    /// No game lasts more moves than this. `None` if play is not shown to end.
    ///
    /// It looks for weights of the facts, none negative, under which every move lowers their total.
    /// A move that doesn't yet shifts weight towards the facts that it uses up, as in a perceptron.
    pub fn longest_game(&self) -> Option<u64> {
        const MOST_STEPS: usize = 1 << 20;
        let place = |fact: &Fact| fact.site * self.planes + fact.plane;
        let mut weights = vec![0u64; (self.sites().last()? + 1) * self.planes];
        let change = |action: &Action| {
            let used_up = action.clear.iter().filter(|fact| action.need.contains(fact));
            (
                used_up.map(place).collect::<Vec<_>>(),
                action.set.iter().map(place).collect::<Vec<_>>(),
            )
        };
        let changes: Vec<_> = self.actions().map(change).collect();
        for _ in 0..=MOST_STEPS / changes.len().max(256) {
            let mut all_fall = true;
            for (used_up, made) in &changes {
                let total =
                    |places: &[usize]| places.iter().map(|&place| weights[place]).sum::<u64>();
                if total(used_up) <= total(made) {
                    all_fall = false;
                    used_up.iter().for_each(|&place| weights[place] += 1);
                    made.iter()
                        .for_each(|&place| weights[place] = weights[place].saturating_sub(1));
                }
            }
            if all_fall {
                return Some(weights.iter().sum());
            }
        }
        None
    }
}
