//! One thread's search, and the steps that all its kinds share.

use super::child::{Child, Node};
use super::order::{Order, Style};
use super::recent::{LONGEST_LINE, Recent};
use super::samples::Samples;
use crate::code::{Code, Move, PLAIN, Runner};
use crate::layout::MOST_WORDS;
use caniwin_core::runtime::team::{Halt, Member, Tries};

/// Why a search is left unfinished.
pub enum Cut {
    Halted(Box<Halt>),
    /// It has entered as many positions as it may.
    Spent,
    Unfit(&'static str),
}

impl From<Halt> for Cut {
    fn from(halt: Halt) -> Self {
        Self::Halted(Box::new(halt))
    }
}

/// What a glance at a position shows of its value.
pub enum Glance {
    Plain(i32),
    Within(i32),
}

pub struct Worker<'a, 'team, const W: usize> {
    pub code: &'a Code,
    pub runner: Runner<'a>,
    pub member: &'a mut Member<'team, [u64; W]>,
    pub order: Order,
    pub samples: Samples<W>,
    pub recent: Recent<W>,
    /// The options of every position on the way down.
    pub children: Vec<Child<W>>,
    /// A word for each family.
    pub candidates: Vec<u64>,
    most_nodes: u64,
}

impl<'a, 'team, const W: usize> Worker<'a, 'team, W> {
    pub fn new(
        code: &'a Code,
        member: &'a mut Member<'team, [u64; W]>,
        order: Order,
        samples: Samples<W>,
        most_nodes: u64,
    ) -> Self {
        let families = code.players.iter().map(|player| player.families.len()).max().unwrap_or(0);
        let (runner, children, candidates) = (code.library.runner(), Vec::new(), vec![0; families]);
        let recent = Recent::new(!code.has_gains, member.table.slots(), member.budget());
        Self { code, runner, member, order, samples, recent, children, candidates, most_nodes }
    }

    /// Counts a position whose options are about to be made, `depth` moves from the root.
    #[inline(always)]
    pub fn enter(&mut self, depth: usize) -> Result<(), Cut> {
        if depth > LONGEST_LINE {
            return Err(Cut::Unfit("play goes on for over a thousand moves"));
        } else if self.member.nodes >= self.most_nodes {
            return Err(Cut::Spent);
        }
        Ok(self.member.enter()?)
    }

    /// `None` if the move turns out not to be legal.
    #[inline(always)]
    pub fn make(&mut self, node: Node<W>, place: u16) -> Result<Option<Child<W>>, Cut> {
        let Move { routine, operands, .. } =
            &self.code.players[node.turn].moves[usize::from(place)];
        let mut outputs = [0; 2 + MOST_WORDS];
        self.runner.run(*routine, &node.position, operands, &mut outputs[..2 + W]);
        let (flags, gain) = (outputs[0], outputs[1] as i32);
        if flags & Move::ILLEGAL != 0 {
            return Ok(None);
        } else if flags & Move::ESCAPES != 0 {
            return Err(Cut::Unfit("a number in the position outgrows its room"));
        }
        let again = flags & Move::AGAIN != 0;
        let turn = if again { node.turn } else { self.code.players.len() - 1 - node.turn };
        let position = std::array::from_fn(|word| outputs[2 + word]);
        Ok(Some(Child::new(Node { position, turn }, place, gain, again)))
    }

    #[inline(always)]
    pub fn glance(&mut self, child: &Child<W>) -> Glance {
        let routine = self.code.players[child.node().turn].appraise[usize::from(child.again)];
        match self.runner.get(routine, &child.node().position) {
            [0, bound] => Glance::Within(bound as i32),
            [plain, _] => Glance::Plain(plain.wrapping_sub(PLAIN) as i32),
        }
    }

    #[inline(always)]
    pub fn key(&mut self, node: Node<W>) -> Node<W> {
        let Some(routine) = self.code.players[node.turn].image else { return node };
        let mut outputs = [0; 1 + MOST_WORDS];
        self.runner.run(routine, &node.position, &[], &mut outputs[..1 + W]);
        Node { position: std::array::from_fn(|word| outputs[1 + word]), turn: outputs[0] as usize }
    }

    pub fn stuck(&mut self, node: Node<W>) -> i32 {
        let [value] = self.runner.get(self.code.players[node.turn].stuck, &node.position);
        value as i32
    }

    /// Ranks the children from `first` on, which are those of the player `turn`.
    #[inline(always)]
    pub fn rank(&mut self, first: usize, turn: usize, style: &Style) {
        if let children @ [_, _, ..] = &mut self.children[first..] {
            for child in children {
                child.rank = style.rank(self.code, &mut self.runner, turn, child);
            }
        }
    }

    /// Chooses the next of the children from `place` on, and brings it to there.
    #[inline(always)]
    pub fn descend(&mut self, place: usize, failed: usize) {
        let (rest, trail) = (&mut self.children[place..], &mut self.member.trail);
        let tries = Tries { failed, left: rest.len() };
        if trail.is_shared() {
            rest.sort_by_key(|child| -child.rank);
            let chosen = trail.choose(&Vec::from_iter(rest.iter().map(Child::key)), tries);
            return rest[..=chosen].rotate_right(1);
        }
        let mut best = 0;
        for other in 1..rest.len() {
            best = if rest[other].rank > rest[best].rank { other } else { best };
        }
        if best > 0 {
            rest.swap(0, best);
        }
        trail.descend(rest[0].key(), tries);
    }

    /// Every legal move, in an order that depends only on the position.
    pub fn options(&mut self, node: Node<W>) -> Result<Vec<Child<W>>, Cut> {
        let (player, first) = (&self.code.players[node.turn], self.children.len());
        self.runner.run(player.candidates, &node.position, &[], &mut self.candidates);
        for (family, places) in player.families.iter().enumerate() {
            for lane in lanes(self.candidates[family]) {
                let child = self.make(node, places[lane])?;
                self.children.extend(child);
            }
        }
        self.rank(first, node.turn, &Style::at_root(self.code));
        let mut options = self.children.split_off(first);
        options.sort_by_key(|child| (-child.rank, child.place()));
        Ok(options)
    }
}

#[inline(always)]
pub fn lanes(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}
