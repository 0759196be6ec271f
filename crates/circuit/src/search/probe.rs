//! Finds values by asking whether they reach a number, which is alpha-beta search with a null window.

use super::child::{Child, Node};
use super::order::Style;
use super::samples::Sample;
use super::worker::{Cut, Glance, Worker, lanes};
use crate::code::UNBOUNDED;
use caniwin_core::runtime::transpositions::Knowledge;

/// After so many probes, the next ones take longer strides.
const SHORT_STRIDES: u32 = 8;

/// The least and the greatest that a value can be.
#[derive(Clone, Copy)]
struct Bounds {
    low: i32,
    high: i32,
}

impl Bounds {
    const ANY: Self = Self { low: -UNBOUNDED, high: UNBOUNDED };

    #[inline(always)]
    fn known(knowledge: Option<Knowledge>) -> Self {
        knowledge.map_or(Self::ANY, |it| Self {
            low: (it as i16).into(),
            high: ((it >> 16) as i16).into(),
        })
    }

    #[inline(always)]
    fn knowledge(self) -> Knowledge {
        Knowledge::from(self.low as u16) | Knowledge::from(self.high as u16) << 16
    }

    /// With what a probe for `need` has found.
    #[inline(always)]
    fn with(self, found: i32, need: i32) -> Self {
        match found >= need {
            true => Self { low: self.low.max(found), ..self },
            false => Self { high: self.high.min(found), ..self },
        }
    }

    /// Of what the move to `child` is worth, if these are of the position left.
    #[inline(always)]
    fn of_move<const W: usize>(self, child: &Child<W>) -> Self {
        let [first, second] = [self.low, self.high].map(|value| child.worth(value));
        Self { low: first.min(second), high: first.max(second) }
    }

    /// What a probe for `need` finds, if these settle it. An end that is unbounded settles nothing.
    #[inline(always)]
    fn settle(self, need: i32) -> Option<i32> {
        if self.low >= need { Some(self.low) } else { (self.high < need).then_some(self.high) }
    }
}

/// Gains, payoffs and needs stay below this, so that no sum of three comes near [`UNBOUNDED`].
pub const LARGEST_SCORE: i32 = UNBOUNDED / 4;

#[inline(always)]
fn storable(score: i32) -> Result<i32, Cut> {
    if score.abs() < LARGEST_SCORE {
        Ok(score)
    } else {
        Err(Cut::Unfit("the scores are too large"))
    }
}

impl<const W: usize> Worker<'_, '_, W> {
    /// Of a position that is not over.
    pub fn value(&mut self, root: Node<W>) -> Result<i32, Cut> {
        if self.code.players[root.turn].zones.is_some() {
            return Ok(if self.verdict(root, 0, 0)?.wins { 1 } else { -1 });
        }
        let (key, mut bounds, mut need) = (self.key(root), Bounds::ANY, 1);
        for probes in 0u32.. {
            let found = self.probe(root, key, need, 0)?;
            bounds = bounds.with(found, need);
            if bounds.low == bounds.high || !self.code.is_scored && found != 0 {
                return Ok(found);
            }
            let stride = (1 << probes.saturating_sub(SHORT_STRIDES).min(10))
                .min((bounds.high - bounds.low + 1) / 2);
            need = if found >= need { found + stride } else { found + 1 - stride };
        }
        unreachable!("each probe narrows the bounds")
    }

    /// Its place among the player's moves.
    pub fn best_move(&mut self, root: Node<W>) -> Result<Option<usize>, Cut> {
        let value = self.value(root)?;
        for mut child in self.options(root)? {
            let worth = match self.glance(&child) {
                Glance::Plain(left) => child.worth(left),
                Glance::Within(_) if self.code.players[root.turn].zones.is_some() => {
                    -self.value(child.node())?
                }
                Glance::Within(_) => {
                    child.set_key(self.key(child.node()));
                    self.probe_move(&child, value, 0)?
                }
            };
            if worth >= value {
                return Ok(Some(child.place()));
            }
        }
        Ok(None)
    }

    pub fn repeat(&mut self, Sample { node, need, .. }: Sample<W>) -> Result<(), Cut> {
        let key = self.key(node);
        self.probe(node, key, need, 1).map(drop)
    }

    #[inline(always)]
    fn probe_move(&mut self, child: &Child<W>, need: i32, depth: usize) -> Result<i32, Cut> {
        let need = if child.again { need - child.gain } else { child.gain - need + 1 };
        Ok(child.worth(self.probe(child.node(), child.key(), need, depth + 1)?))
    }

    #[inline(always)]
    fn known(&self, key: Node<W>, depth: usize) -> Bounds {
        Bounds::known(if self.recent.is_for(depth) {
            self.recent.get(key)
        } else {
            self.member.table.get(key)
        })
    }

    /// A bound on the value: a lower one if it is at least `need`, and else an upper one.
    fn probe(&mut self, node: Node<W>, key: Node<W>, need: i32, depth: usize) -> Result<i32, Cut> {
        if let Some(found) = self.known(key, depth).settle(need) {
            return Ok(found);
        }
        self.enter(depth)?;
        self.recent.count(depth);
        let (first, since) = (self.children.len(), self.member.nodes);
        let found = storable(self.best_worth(node, storable(need)?, depth)?)?;
        self.children.truncate(first);
        let learn = |known| Bounds::known(known).with(found, need).knowledge();
        if self.recent.is_for(depth) {
            self.recent.set(key, learn(self.recent.get(key)));
        } else if self.member.nodes > since {
            // What took no search below is found again faster than it is fetched.
            self.samples.offer(Sample { node, need, depth }, self.member.nodes - since);
            self.member.learn(key, since, learn);
        }
        Ok(found)
    }

    #[inline(always)]
    fn best_worth(&mut self, node: Node<W>, need: i32, depth: usize) -> Result<i32, Cut> {
        const NO_MOVE: i32 = i32::MIN;
        let (player, first, mut best) =
            (&self.code.players[node.turn], self.children.len(), NO_MOVE);
        self.runner.run(player.candidates, &node.position, &[], &mut self.candidates);
        for (family, places) in player.families.iter().enumerate() {
            for lane in lanes(self.candidates[family]) {
                let Some(mut child) = self.make(node, places[lane])? else { continue };
                let bounds = match self.glance(&child) {
                    Glance::Plain(value) => Bounds { low: value, high: value },
                    Glance::Within(bound) => Bounds { low: -bound, high: bound },
                };
                match bounds.of_move(&child).settle(need) {
                    Some(worth) if worth >= need => return Ok(worth),
                    Some(worth) => best = best.max(worth),
                    None => {
                        child.set_key(self.key(child.node()));
                        if !self.recent.is_for(depth + 1) {
                            self.member.table.prefetch(child.key());
                        }
                        self.children.push(child);
                    }
                }
            }
        }
        if best == NO_MOVE && self.children.len() == first {
            return Ok(self.stuck(node));
        }

        // Ranking gives the table's entries time to come. Every option is looked up before any is searched.
        let style = if depth == 0 { Style::at_root(self.code) } else { self.order.style_at(depth) };
        self.rank(first, node.turn, &style);
        let mut kept = first;
        for place in first..self.children.len() {
            let mut child = self.children[place];
            let bounds = self.known(child.key(), depth + 1).of_move(&child);
            match bounds.settle(need) {
                Some(worth) if worth >= need => return Ok(worth),
                Some(worth) => best = best.max(worth),
                None => {
                    if depth > 0 {
                        child.rank +=
                            self.order.bonus(node.turn, child.place(), bounds.low > -LARGEST_SCORE);
                    }
                    self.children[kept] = child;
                    kept += 1;
                }
            }
        }
        self.children.truncate(kept);
        Ok(best.max(self.try_children(first, node.turn, need, depth)?))
    }

    #[inline(always)]
    fn try_children(
        &mut self,
        first: usize,
        turn: usize,
        need: i32,
        depth: usize,
    ) -> Result<i32, Cut> {
        let mut best = i32::MIN;
        for place in first..self.children.len() {
            self.descend(place, place - first);
            let child = self.children[place];
            if child.again {
                self.member.trail.keep_turn();
            }
            best = best.max(self.probe_move(&child, need, depth)?);
            self.member.trail.ascend();
            if best >= need {
                if place > first {
                    self.order.correct(turn, child.place(), self.children[first].place());
                }
                break;
            }
        }
        Ok(best)
    }
}
