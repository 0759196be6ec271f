//! The store of canonical forms. Each value is held once, so equal games have the same number.

pub(super) mod loopy;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::thermograph::Thermograph;
use super::{Atom, Dyadic, Pair, Player};
use crate::runtime::memory::Lease;
use crate::runtime::slices::{SliceSet, next_number};
use crate::runtime::{Budget, Result, Ticker, Work};
use loopy::Loopy;

/// What an allocator takes for even the smallest block, such as the digits of a small number.
pub(super) const LEAST_ALLOCATION: usize = 32;

/// A value among some [`Forms`]. The options of a compound form come before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Form(u32);

impl Form {
    pub const ZERO: Self = Self(0);
    /// A game that is being simplified, and so is not canonical.
    pub(super) const DRAFT: Self = Self(1);
    /// Stands between Left's options and Right's in a row.
    pub(super) const BAR: Self = Self(u32::MAX);
}

/// The options of each player.
pub type Options = Pair<Vec<Form>>;

#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// Its place among the atoms.
    Atom(u32),
    /// No atom: its row of options, and how many of those are Left's.
    Compound { row: u32, lefts: u32 },
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub shape: Shape,
    /// The number that play reaches when each player starts.
    pub stops: Pair<Form>,
    /// [`Dyadic::rough`] of those, which decides most comparisons.
    pub rough_stops: Pair<i64>,
    /// No play is longer, in any order of moves.
    pub longest_play: u64,
    /// How many atoms and pairs of braces it is written with, up to the limit of the type.
    pub weight: u32,
}

pub struct Forms {
    nodes: Vec<Node>,
    atoms: IndexMap<Atom, Form, foldhash::fast::RandomState>,
    /// Games whose options are canonical and undominated, and the canonical form of each.
    pub(super) rows: SliceSet<Form>,
    pub(super) of_row: Vec<Option<Form>>,
    /// Whether the first is at most the second.
    pub(super) order: HashMap<[Form; 2], bool>,
    /// The same for the draft.
    pub(super) draft_order: HashMap<[Form; 2], bool>,
    pub(super) sums: HashMap<[Form; 2], Form>,
    pub(super) negatives: HashMap<Form, Form>,
    pub(super) thermographs: HashMap<Form, Thermograph>,
    loopy: Loopy,
    /// Of digits, of walls and of rows with cycles.
    pub(super) other_bytes: u64,
    pub(super) budget: Budget,
    lease: Lease,
    ticker: Ticker,
}

impl Forms {
    pub fn new(budget: &Budget) -> Self {
        let zero = Node {
            shape: Shape::Atom(0),
            stops: Pair::from_fn(|_| Form::ZERO),
            rough_stops: Pair::default(),
            longest_play: 0,
            weight: 1,
        };
        Self {
            nodes: vec![zero, zero],
            atoms: [(Atom::default(), Form::ZERO)].into_iter().collect(),
            rows: SliceSet::default(),
            of_row: Vec::new(),
            order: HashMap::default(),
            draft_order: HashMap::default(),
            sums: HashMap::default(),
            negatives: HashMap::default(),
            thermographs: HashMap::default(),
            loopy: Loopy::default(),
            other_bytes: 0,
            budget: budget.clone(),
            lease: budget.lease(),
            ticker: Ticker::default(),
        }
    }

    #[inline]
    pub(super) fn node(&self, form: Form) -> &Node {
        &self.nodes[form.0 as usize]
    }

    pub(super) fn push(&mut self, node: Node) -> Result<Form> {
        let form = Form(next_number(self.nodes.len())?);
        self.nodes.push(node);
        Ok(form)
    }

    pub(super) fn set_draft(&mut self, node: Node) {
        self.nodes[Form::DRAFT.0 as usize] = node;
        self.draft_order.clear();
    }

    pub fn atom(&mut self, atom: Atom) -> Result<Form> {
        self.spend(40 + atom.number.size())?;
        if let Some(&form) = self.atoms.get(&atom) {
            return Ok(form);
        }
        let stop = if atom.is_number() {
            Form(next_number(self.nodes.len())?)
        } else {
            self.atom(atom.number.clone().into())?
        };
        let rough = atom.number.rough();
        let form = self.push(Node {
            shape: Shape::Atom(self.atoms.len() as u32),
            stops: Pair::from_fn(|_| stop),
            rough_stops: Pair::from_fn(|_| rough),
            longest_play: atom.longest_play(),
            weight: 1,
        })?;
        self.other_bytes += atom.number.size();
        self.atoms.insert(atom, form);
        Ok(form)
    }

    #[inline]
    pub fn as_atom(&self, form: Form) -> Option<&Atom> {
        match self.node(form).shape {
            Shape::Atom(place) => self.atoms.get_index(place as usize).map(|(atom, _)| atom),
            Shape::Compound { .. } => None,
        }
    }

    #[inline]
    pub(crate) fn is_number(&self, form: Form) -> bool {
        self.node(form).stops.left == form
    }

    /// The number that play reaches when `player` starts.
    pub fn stop(&self, form: Form, player: Player) -> &Dyadic {
        &self.as_atom(self.node(form).stops[player]).expect("a stop is a number").number
    }

    pub fn longest_play(&self, form: Form) -> u64 {
        self.node(form).longest_play
    }

    pub fn weight(&self, form: Form) -> u32 {
        self.node(form).weight
    }

    /// The options of a compound form, and none of an atom.
    #[inline]
    pub(super) fn listed_options(&self, form: Form, player: Player) -> &[Form] {
        match (self.node(form).shape, player) {
            (Shape::Atom(_), _) => &[],
            (Shape::Compound { row, lefts }, Player::Left) => &self.rows.get(row)[..lefts as usize],
            (Shape::Compound { row, lefts }, Player::Right) => {
                &self.rows.get(row)[lefts as usize + 1..]
            }
        }
    }

    #[inline]
    pub fn option_count(&self, form: Form, player: Player) -> u64 {
        match self.as_atom(form) {
            Some(atom) => atom.option_count(player),
            None => self.listed_options(form, player).len() as u64,
        }
    }

    /// One of the options that [`Self::option_count`] counts.
    #[inline]
    pub fn option(&mut self, form: Form, player: Player, index: u64) -> Result<Form> {
        match self.as_atom(form) {
            Some(atom) => self.atom(atom.option(player, index)),
            None => Ok(self.listed_options(form, player)[index as usize]),
        }
    }

    /// `root` and the forms inside its braces that are `wanted`, each after its options. It doesn't
    /// look inside the others.
    pub(super) fn inside(
        &mut self,
        root: Form,
        wanted: impl Fn(&Self, Form) -> bool,
    ) -> Result<Vec<Form>> {
        let (mut found, mut waiting) = (HashSet::default(), vec![root]);
        while let Some(form) = waiting.pop() {
            self.spend(30)?;
            if wanted(self, form) && found.insert(form) {
                waiting.extend(Player::BOTH.iter().flat_map(|&it| self.listed_options(form, it)));
            }
        }
        let mut forms = Vec::from_iter(found);
        forms.sort_unstable();
        Ok(forms)
    }

    /// Counts work, and now and then the memory that the store has come to need.
    #[inline]
    pub(super) fn spend(&mut self, work: Work) -> Result<()> {
        self.ticker.due(work).map_or(Ok(()), |work| self.settle_up(work))
    }

    #[cold]
    fn settle_up(&mut self, work: Work) -> Result<()> {
        /// A table exists three times over while it grows.
        fn table<K, V>(map: &HashMap<K, V>) -> usize {
            3 * map.capacity() * (1 + size_of::<(K, V)>())
        }
        let tables = table(&self.order)
            + table(&self.draft_order)
            + table(&self.sums)
            + table(&self.negatives)
            + table(&self.thermographs)
            + self.loopy.bytes();
        // Each form may also be on the stack of a walk through them.
        let lists = 2 * size_of_val(&self.nodes[..])
            + size_of_val(&self.of_row[..])
            + self.atoms.len() * (size_of::<(Atom, Form)>() + 40 + 2 * LEAST_ALLOCATION);
        let bytes = (tables + lists) as u64 + self.rows.bytes() + self.other_bytes;
        let count = self.nodes.len();
        self.lease.cover(bytes, || format!("the value, unfinished after {count} forms,"))?;
        self.budget.spend(work)
    }
}
