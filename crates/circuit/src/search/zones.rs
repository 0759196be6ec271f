//! Games of placement, where one refutation serves for every move outside the cells that it uses.

use super::child::{Child, Node};
use super::worker::{Cut, Glance, Worker, lanes};
use caniwin_core::runtime::team::Tries;
use caniwin_core::runtime::transpositions::Knowledge;

/// Who wins a position.
#[derive(Clone, Copy)]
pub struct Verdict {
    /// For the player to move.
    pub wins: bool,
    /// Free cells that are enough for the winner, whoever has the other free ones.
    zone: Option<u64>,
}

// An entry of the table has these two flags, and then a bit for each free cell.
const WINS: Knowledge = 1;
const HAS_ZONE: Knowledge = 2;
const MOST_FREE: u32 = Knowledge::BITS - 2;

impl Verdict {
    fn known(knowledge: Knowledge, free: u64) -> Self {
        let cells = lanes(free)
            .zip(2..Knowledge::BITS)
            .map(|(lane, bit)| u64::from(knowledge >> bit & 1) << lane);
        Self { wins: knowledge & WINS != 0, zone: (knowledge & HAS_ZONE != 0).then(|| cells.sum()) }
    }

    fn knowledge(self, free: u64) -> Knowledge {
        let packed = |zone: u64| {
            lanes(free)
                .zip(2..)
                .map(|(lane, bit)| ((zone >> lane & 1) as Knowledge) << bit)
                .sum::<Knowledge>()
        };
        let zone = self.zone.filter(|_| free.count_ones() <= MOST_FREE);
        Knowledge::from(self.wins) * WINS + zone.map_or(0, |zone| HAS_ZONE + packed(zone))
    }
}

impl<const W: usize> Worker<'_, '_, W> {
    /// Of a position that is not over. The cells that its siblings' refutations have `used` are tried first.
    pub fn verdict(&mut self, node: Node<W>, depth: usize, used: u64) -> Result<Verdict, Cut> {
        let player = &self.code.players[node.turn];
        let zones = player.zones.as_ref().expect("it is a game of placement");
        let [free, winning] = self.runner.get(zones.survey, &node.position);
        // What wins at once is only known for positions that a move has led to.
        if let Some(lane) = lanes(winning).next().filter(|_| depth > 0) {
            self.order.killers[depth] = 1 << lane;
            let child = self.make(node, player.families[0][lane])?.expect("the cell is free");
            return Ok(self.won_by(lane, node.turn, child.node()));
        } else if let Some(knowledge) = self.member.table.get(node) {
            return Ok(Verdict::known(knowledge, free));
        }
        self.enter(depth)?;
        let since = self.member.nodes;
        let verdict = self.try_cells(node, free, depth, used)?;
        self.member.learn(node, since, |_| verdict.knowledge(free));
        Ok(verdict)
    }

    /// The player `turn` has taken `lane`, and so won in `left`.
    fn won_by(&mut self, lane: usize, turn: usize, left: Node<W>) -> Verdict {
        let zones = self.code.players[turn].zones.as_ref().expect("it is a game of placement");
        let [is_overrun] = self.runner.get(zones.overrun, &left.position);
        Verdict { wins: true, zone: (is_overrun == 0).then_some(1 << lane) }
    }

    /// Among the `open` lanes, keeps to each of the `preferred` sets in turn that leaves any.
    fn best_cell<const N: usize>(
        &self,
        turn: usize,
        open: u64,
        preferred: [u64; N],
        merit: impl Fn(usize) -> i64,
    ) -> usize {
        let player = &self.code.players[turn];
        let choice = preferred
            .iter()
            .fold(open, |left, set| if left & set == 0 { left } else { left & set });
        let rank = |&lane: &usize| {
            merit(lane) + i64::from(player.moves[usize::from(player.families[0][lane])].promise)
        };
        lanes(choice).max_by_key(rank).expect("some cell is open")
    }

    /// Chooses the next of the `open` lanes, and gives it with what taking it leaves.
    fn descend_to_cell(
        &mut self,
        node: Node<W>,
        open: u64,
        failed: usize,
        depth: usize,
        used: u64,
    ) -> Result<(usize, Child<W>), Cut> {
        // A cell that has just served the opponent is likely to serve the mover.
        let theirs = if failed == 0 { 0 } else { self.order.killers[depth + 1] };
        let best = match depth {
            0 => self.best_cell(node.turn, open, [], |_| 0),
            _ => {
                self.best_cell(node.turn, open, [theirs, self.order.killers[depth], used], |lane| {
                    self.order.merits[lane]
                })
            }
        };
        let places = &self.code.players[node.turn].families[0];
        let take = |it: &mut Self, lane: usize| {
            it.make(node, places[lane]).map(|child| (lane, child.expect("the cell is free")))
        };
        let tries = Tries { failed, left: open.count_ones() as usize };
        if !self.member.trail.is_shared() {
            let (lane, child) = take(self, best)?;
            self.member.trail.descend(child.node(), tries);
            return Ok((lane, child));
        }
        let mut order: Vec<usize> = lanes(open).collect();
        order.sort_by_key(|&lane| (lane != best, used >> lane & 1 == 0, -self.order.merits[lane]));
        let options =
            order.into_iter().map(|lane| take(self, lane)).collect::<Result<Vec<_>, _>>()?;
        let keys: Vec<_> = options.iter().map(|(_, child)| child.node()).collect();
        Ok(options[self.member.trail.choose(&keys, tries)])
    }

    fn try_cells(
        &mut self,
        node: Node<W>,
        free: u64,
        depth: usize,
        used: u64,
    ) -> Result<Verdict, Cut> {
        if free == 0 {
            return Ok(Verdict { wins: self.stuck(node) > 0, zone: None });
        }
        let (mut open, mut failed, mut all_zones) = (free, 0, Some(0));
        while open != 0 {
            let (lane, child) = self.descend_to_cell(node, open, failed, depth, used)?;
            let at_a_glance = match self.glance(&child) {
                Glance::Plain(..0) => Some(self.won_by(lane, node.turn, child.node())),
                // With no cell left that is an ending, which comes before having no move.
                Glance::Plain(_) if free == 1 << lane => Some(Verdict { wins: false, zone: None }),
                Glance::Plain(_) | Glance::Within(_) => None,
            };
            if let Some(verdict) = at_a_glance {
                self.member.trail.ascend();
                return Ok(verdict);
            }
            let Verdict { wins: is_refuted, zone } =
                self.verdict(child.node(), depth + 1, all_zones.unwrap_or(0))?;
            self.member.trail.ascend();
            if !is_refuted {
                self.order.merits[lane] += 1 << (free.count_ones() / 2);
                self.order.killers[depth] = 1 << lane;
                return Ok(Verdict { wins: true, zone: zone.map(|zone| zone | 1 << lane) });
            }
            failed += 1;
            open &= zone.unwrap_or(u64::MAX) & !(1 << lane);
            all_zones = all_zones.zip(zone).map(|(all, own)| all | own);
        }
        Ok(Verdict { wins: false, zone: all_zones })
    }
}
