//! Outcomes of the positions that depth-first search has left waiting for each other.

use indexmap::IndexMap;

use crate::shared::induction::{Id, Induction, Links};
use caniwin_core::values::{Code, Outcome};

/// What is known of one position.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub value: Code,
    /// [`Slot::FRESH`], [`Slot::OPEN`], or else the time at which the value became final.
    pub stamp: u64,
}

impl Slot {
    pub const FRESH: u64 = 0;
    /// On the stack, or waiting for a position that is.
    pub const OPEN: u64 = 1;

    pub fn is_final(self) -> bool {
        self.stamp > Self::OPEN
    }
}

pub(super) type Positions<Node> = IndexMap<Node, Slot, foldhash::fast::RandomState>;

/// A move from `parent` to a position that was still open when the move was tried.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    pub parent: usize,
    pub child: usize,
    /// Whether the mover is also the one to move there.
    pub again: bool,
}

/// Decides every waiting position. Each holds the best value among its moves that were known.
pub(super) fn settle<Node>(table: &mut Positions<Node>, mut edges: Vec<Edge>, clock: &mut u64) {
    edges.retain(|edge| !table[edge.parent].is_final());
    edges.sort_unstable();
    let mut involved: Vec<usize> =
        edges.iter().flat_map(|edge| [edge.parent, edge.child]).collect();
    involved.sort_unstable();
    involved.dedup();
    let id_of = |edge: &Edge| involved.partition_point(|&other| other < edge.child) as Id;

    let (mut induction, mut children, mut again) =
        (Induction::default(), Links::new(), Links::new());
    for &position in &involved {
        let later = &edges[children.total() + again.total()..];
        let moves = later.iter().take_while(|edge| edge.parent == position).count();
        children.push(later[..moves].iter().filter(|edge| !edge.again).map(id_of));
        again.push(later[..moves].iter().filter(|edge| edge.again).map(id_of));
        let known = Outcome::from_sign(table[position].value);
        if table[position].is_final() {
            induction.add_known(known);
        } else {
            induction.add_open(moves as u32 + u32::from(known == Outcome::Draw));
        }
    }
    let [parents, parents_again] = [children, again].map(|links| links.reversed(involved.len()));
    while let Some(child) = induction.next() {
        induction.pass_on_again(parents_again.of(child));
        induction.pass_on(parents.of(child).rev());
    }
    for (id, &position) in (0..).zip(&involved) {
        if !table[position].is_final() {
            let delay = u64::from(induction.solved_at(id)).min(involved.len() as u64);
            table[position] =
                Slot { value: induction.outcome(id) as Code, stamp: *clock + 1 + delay };
        }
    }
    *clock += 1 + involved.len() as u64;
}
