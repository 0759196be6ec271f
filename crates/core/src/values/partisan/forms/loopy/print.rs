//! Writes a value with cycles out. The text depends on nothing but the value.
//!
//! A move to the same position is `pass`. Braces that play returns to from farther in get a letter.

use foldhash::HashMap;

use super::{Sides, Stopper};
use crate::runtime::Result;
use crate::values::partisan::graph::{Explored, Link, Moves, explore};
use crate::values::partisan::{Forms, Player};

/// With the copies of its text on their way to the user.
const BYTES_PER_PIECE: u64 = 96;
const COPIES: u64 = 3;
/// `v` is a down.
const LETTERS: &[u8] = b"abcdefghijklmnopqrstu";

/// What is still to be written.
enum Task<'a> {
    Option { link: &'a Link<String>, parent: usize },
    Mark(&'static str),
    Close(usize),
}

enum Piece<'a> {
    Text(&'a str),
    Opening {
        is_named: bool,
    },
    /// The name of the opening at this place.
    Return(usize),
}

impl Forms {
    pub fn written(&mut self, sides: Sides) -> Result<String> {
        let onside = self.written_stopper(sides.left)?;
        if sides.stopper().is_some() {
            return Ok(onside);
        }
        let both = format!("{onside} & {}", self.written_stopper(sides.right)?);
        Ok(if both == "on & off" { "dud".into() } else { both })
    }

    pub fn written_stopper(&mut self, root: Stopper) -> Result<String> {
        if let Link::Known(text) = self.link_to_text(root)? {
            return Ok(text);
        }
        let Explored { mut graph, .. } =
            explore([root], &self.budget.clone(), |stopper, player| {
                self.options_of(stopper, player)?
                    .into_iter()
                    .map(|it| self.link_to_text(it))
                    .collect()
            })?;
        self.sort_options(&mut graph)?;
        Ok(join(&self.pieces(&graph)?))
    }

    fn link_to_text(&mut self, stopper: Stopper) -> Result<Link<String, Stopper>> {
        Ok(match stopper {
            Stopper::Short(form) => Link::Known(self.text(form)?),
            Stopper::Loopy(place) => {
                let name = self.name_of(stopper, &self.loopy.row(place).clone())?;
                name.map_or(Link::Node(stopper), Link::Known)
            }
        })
    }

    /// Ranks nodes by the ranks of their options, again and again until no two options of a player tie.
    fn sort_options(&mut self, graph: &mut [Moves<String>]) -> Result<()> {
        let mut ranks = vec![0; graph.len()];
        loop {
            self.spend(500 * graph.len() as u64)?;
            let ranked = |link: &Link<String>| match link {
                Link::Known(text) => Link::Known((text.len(), text.clone())),
                Link::Node(node) => Link::Node(ranks[*node]),
            };
            let mut keys = Vec::new();
            for (moves, rank) in graph.iter_mut().zip(&ranks) {
                Player::BOTH
                    .into_iter()
                    .for_each(|player| moves[player].sort_by_cached_key(ranked));
                keys.push((
                    *rank,
                    Moves::from_fn(|player| moves[player].iter().map(ranked).collect()),
                ));
            }
            let mut lists = keys.iter().flat_map(|(_, moves)| [&moves.left, &moves.right]);
            if lists.all(|options| options.is_sorted_by(|first, second| first < second)) {
                return Ok(());
            }
            let mut sorted = Vec::from_iter(&keys);
            sorted.sort_unstable();
            ranks = keys.iter().map(|key| sorted.partition_point(|other| *other < key)).collect();
        }
    }

    /// A node that recurs is written each time, so there can be exponentially many.
    fn pieces<'a>(&mut self, graph: &'a [Moves<String>]) -> Result<Vec<Piece<'a>>> {
        let (mut pieces, mut openings) = (Vec::new(), HashMap::<usize, usize>::default());
        let (mut lease, mut bytes) = (self.budget.lease(), 0);
        let mut tasks = vec![Task::Option { link: &Link::Node(0), parent: graph.len() }];
        while let Some(task) = tasks.pop() {
            self.spend(50)?;
            let piece = match task {
                Task::Mark(mark) => Piece::Text(mark),
                Task::Close(node) => {
                    openings.remove(&node);
                    Piece::Text("}")
                }
                Task::Option { link: Link::Known(text), .. } => Piece::Text(text),
                Task::Option { link: &Link::Node(node), parent } if node == parent => {
                    Piece::Text("pass")
                }
                Task::Option { link: Link::Node(node), .. }
                    if let Some(&place) = openings.get(node) =>
                {
                    pieces[place] = Piece::Opening { is_named: true };
                    Piece::Return(place)
                }
                Task::Option { link: &Link::Node(node), .. } => {
                    openings.insert(node, pieces.len());
                    tasks.push(Task::Close(node));
                    push_list(&mut tasks, &graph[node].right, node);
                    tasks.push(Task::Mark("|"));
                    push_list(&mut tasks, &graph[node].left, node);
                    Piece::Opening { is_named: false }
                }
            };
            bytes += BYTES_PER_PIECE
                + if let Piece::Text(text) = piece { COPIES * text.len() as u64 } else { 0 };
            lease.cover(bytes, || "writing the value out".into())?;
            pieces.push(piece);
        }
        Ok(pieces)
    }
}

/// So that they come off in order.
fn push_list<'a>(tasks: &mut Vec<Task<'a>>, options: &'a [Link<String>], parent: usize) {
    for (index, link) in options.iter().enumerate().rev() {
        tasks.push(Task::Option { link, parent });
        tasks.extend((index > 0).then_some(Task::Mark(",")));
    }
}

fn join(pieces: &[Piece]) -> String {
    let (mut text, mut names) = (String::new(), HashMap::<usize, String>::default());
    for (place, piece) in pieces.iter().enumerate() {
        match piece {
            Piece::Text(own) => text += own,
            Piece::Return(opening) => text += &names[opening],
            Piece::Opening { is_named: false } => text += "{",
            Piece::Opening { is_named: true } => {
                let letter = char::from(LETTERS[names.len() % LETTERS.len()]);
                let name = match names.len() / LETTERS.len() {
                    0 => letter.to_string(),
                    round => format!("{letter}{round}"),
                };
                text += &format!("{name}{{");
                names.insert(place, name);
            }
        }
    }
    text
}
