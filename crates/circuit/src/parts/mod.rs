//! Cuts a position into independent parts, by what its moves still read and write.
//!
//! Which sites a condition reads depends on the position: a path can't pass a cell that is filled
//! for good. `docs/shortcuts.md` proves that the position is the sum of the parts.
//! A part knows only the cells that it was found to read, so one that was missed leaves a condition
//! undecided, and gives no wrong value.

mod partial;

use partial::{Finding, Partial};

use crate::layout::{Layout, Site};
use crate::lift::Circuit;
use crate::logic::{Bit, Logic};
use caniwin_core::runtime::Work;
use caniwin_core::runtime::numbers::members;
use caniwin_lang::State;

const WORK_PER_STEP: Work = 12;

/// A bit for each site, strip after strip.
type Sites = u128;

/// What the `known` sites hold, as the binary digits of each value's place in its strip.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Cells {
    digits: [Sites; 4],
    known: Sites,
}

impl Cells {
    fn value(&self, site: usize) -> u32 {
        self.digits.iter().rfold(0, |value, digit| 2 * value + (digit >> site & 1) as u32)
    }

    fn set(&mut self, site: usize, value: u32) {
        for (place, digit) in self.digits.iter_mut().enumerate() {
            *digit = *digit & !(1 << site) | Sites::from(value >> place & 1) << site;
        }
    }

    fn only(&self, sites: Sites) -> Self {
        Self { digits: self.digits.map(|digit| digit & sites), known: self.known & sites }
    }
}

/// A game by itself: some moves, the sites that they may change, and all that they read.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Part {
    cells: Cells,
    own: Sites,
    /// Rising.
    moves: Box<[u32]>,
}

impl Part {
    pub fn sites(&self) -> u32 {
        self.own.count_ones()
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.moves)
    }
}

/// No position of these rules may be cut: a move in one part changes another, play has a cycle, or a
/// part turns out to need a cell that it doesn't know.
pub struct Uncuttable;

struct Move {
    turn: usize,
    guard: Bit,
    writes: Vec<Write>,
}

#[derive(Clone)]
struct Write {
    site: usize,
    /// For each value but the first, whether the site gets it.
    planes: Vec<Bit>,
    /// Whether that depends on the position.
    is_computed: bool,
}

pub struct Cutter {
    layout: Layout,
    logic: Logic,
    moves: Vec<Move>,
    /// For each site, the computed writes to it, each after its move.
    computed: Vec<Vec<(u32, Write)>>,
    sides: usize,
    partial: Partial,
}

/// Sites that belong together, with the moves that change them.
#[derive(Default)]
struct Group {
    reads: Sites,
    moves: Vec<u32>,
}

/// What a write leaves in its site, if that is known.
struct Written {
    value: Option<u32>,
    reads: Sites,
}

impl Cutter {
    /// For rules that sums allow. `None` if the position has counters or too many sites.
    pub fn new(Circuit { layout, logic, sides, .. }: &Circuit) -> Option<Self> {
        let sites: Vec<Site> = layout.sites().collect();
        (layout.counters.is_empty() && sites.len() <= Sites::BITS as usize).then_some(())?;
        let number = |site: Site| sites.partition_point(|&earlier| earlier < site);
        let write = |(&site, planes): (&Site, &Vec<Bit>)| Write {
            site: number(site),
            planes: planes.clone(),
            is_computed: !planes.iter().all(|plane| plane.is_known()),
        };
        let (mut moves, mut computed) = (Vec::new(), vec![Vec::new(); sites.len()]);
        for (turn, side) in sides.iter().enumerate() {
            for action in &side.actions {
                let writes: Vec<Write> = action.change.sites.iter().map(write).collect();
                for write in writes.iter().filter(|write| write.is_computed) {
                    computed[write.site].push((moves.len() as u32, write.clone()));
                }
                moves.push(Move { turn, guard: action.guard, writes });
            }
        }
        let first_sites = (0..layout.strips.len()).map(|strip| number(Site { strip, index: 0 }));
        let partial = Partial::new(logic, first_sites.collect());
        let (layout, logic) = (layout.clone(), logic.clone());
        Some(Self { layout, logic, moves, computed, sides: sides.len(), partial })
    }

    pub fn is_impartial(&self) -> bool {
        self.sides == 1
    }

    pub fn holds(&self, state: &State) -> bool {
        self.layout.encode(state).is_some()
    }

    /// What has been done since the last call.
    pub fn take_work(&mut self) -> Work {
        WORK_PER_STEP * std::mem::take(&mut self.partial.steps)
    }

    /// All of a position as one part, if the layout holds it.
    pub fn whole(&self, state: &State) -> Option<Part> {
        let (words, mut cells) = (self.layout.encode(state)?, Cells::default());
        for (number, Site { strip, index }) in self.layout.sites().enumerate() {
            let mut planes = self.layout.strips[strip].planes.iter();
            let plane =
                planes.position(|place| words[place.word] >> (place.shift + index) & 1 == 1);
            cells.set(number, plane.map_or(0, |plane| plane as u32 + 1));
            cells.known |= 1 << number;
        }
        Some(Part { cells, own: cells.known, moves: (0..self.moves.len() as u32).collect() })
    }

    /// What each legal move of the player `turn` makes of `part`, not yet cut.
    pub fn options(&mut self, part: &Part, turn: usize) -> Result<Vec<Part>, Uncuttable> {
        let mut options = Vec::new();
        let legal = self.legal_moves(part, turn)?;
        self.partial.assume(&part.cells, 0);
        for number in legal {
            let mut option = part.clone();
            for write in self.moves[number].writes.iter().filter(|it| has(part.own, it.site)) {
                let written = write.evaluate(&mut self.partial, &self.logic);
                option.cells.set(write.site, written.value.ok_or(Uncuttable)?);
            }
            options.push(option);
        }
        Ok(options)
    }

    pub fn legal_moves(&mut self, part: &Part, turn: usize) -> Result<Vec<usize>, Uncuttable> {
        self.partial.assume(&part.cells, 0);
        let mut legal = Vec::new();
        for &number in &part.moves {
            let is_own = self.moves[number as usize].turn == turn % self.sides;
            if is_own && self.guard(number).truth.ok_or(Uncuttable)? {
                legal.push(number as usize);
            }
        }
        Ok(legal)
    }

    /// The parts that add up to `whole`. Those with no move are left out.
    pub fn cut(&mut self, whole: &Part) -> Result<Vec<Part>, Uncuttable> {
        let stirred = self.stirred(whole)?;
        let open = self.open_sites(whole);
        self.partial.assume(&whole.cells, open);
        let mut groups = Vec::new();
        for (&number, stirred) in whole.moves.iter().zip(stirred) {
            let guard = self.guard(number);
            if guard.is_false() {
                continue;
            }
            let plain = self.moves[number as usize].writes.iter().filter(|it| !it.is_computed);
            let written = plain.fold(stirred, |all, write| all | 1 << write.site);
            let reads = guard.reads | written & open;
            // A move that is always legal and changes nothing is a cycle, and no part.
            (reads & open != 0).then_some(()).ok_or(Uncuttable)?;
            join(&mut groups, Group { reads, moves: vec![number] }, open);
        }
        for site in members(open).map(|site| site as usize) {
            let mut reads = 1 << site;
            for (number, write) in &self.computed[site] {
                let guard = self.partial.finding(&self.logic, self.moves[*number as usize].guard);
                reads |= match guard.is_false() {
                    true => guard.reads,
                    false => write.evaluate(&mut self.partial, &self.logic).reads,
                };
            }
            join(&mut groups, Group { reads, moves: Vec::new() }, open);
        }
        groups.retain(|group| !group.moves.is_empty());
        let part = |Group { reads, mut moves }| {
            moves.sort_unstable();
            let part =
                Part { cells: whole.cells.only(reads), own: reads & open, moves: moves.into() };
            (reads & !whole.cells.known == 0).then_some(part).ok_or(Uncuttable)
        };
        groups.into_iter().map(part).collect()
    }

    fn guard(&mut self, number: u32) -> Finding {
        self.partial.finding(&self.logic, self.moves[number as usize].guard)
    }

    /// For each move of `whole`, the sites that its computed writes would change now. Those of
    /// the moves of other parts must change none.
    fn stirred(&mut self, whole: &Part) -> Result<Vec<Sites>, Uncuttable> {
        self.partial.assume(&whole.cells, 0);
        let mut stirred = vec![0; whole.moves.len()];
        for site in members(whole.own).map(|site| site as usize) {
            for (number, write) in &self.computed[site] {
                let place = whole.moves.binary_search(number);
                let guard = self.moves[*number as usize].guard;
                // No move of another part is ruled out by these cells, so such a one is never legal here.
                if place.is_err() && self.partial.finding(&self.logic, guard).is_false() {
                    continue;
                }
                let written = write.evaluate(&mut self.partial, &self.logic);
                if written.value != Some(whole.cells.value(site)) {
                    stirred[place.map_err(|_| Uncuttable)?] |= 1 << site;
                }
            }
        }
        Ok(stirred)
    }

    /// The sites that play may change.
    fn open_sites(&mut self, whole: &Part) -> Sites {
        let mut open = 0;
        loop {
            self.partial.assume(&whole.cells, open);
            let mut opened: Sites = 0;
            let mut try_write = |guard: Bit, write: &Write| {
                let is_fixed = has(whole.own & !(open | opened), write.site);
                if is_fixed
                    && !self.partial.finding(&self.logic, guard).is_false()
                    && write.evaluate(&mut self.partial, &self.logic).value
                        != Some(whole.cells.value(write.site))
                {
                    opened |= 1 << write.site;
                }
            };
            for Move { guard, writes, .. } in whole.moves.iter().map(|&it| &self.moves[it as usize])
            {
                writes.iter().filter(|it| !it.is_computed).for_each(|it| try_write(*guard, it));
            }
            for site in members(whole.own & !open) {
                for (number, write) in &self.computed[site as usize] {
                    try_write(self.moves[*number as usize].guard, write);
                }
            }
            if opened == 0 {
                return open;
            }
            open |= opened;
        }
    }
}

impl Write {
    fn evaluate(&self, partial: &mut Partial, logic: &Logic) -> Written {
        let mut written = Written { value: Some(0), reads: 0 };
        for (&plane, value) in self.planes.iter().zip(1..) {
            let Finding { truth, reads } = partial.finding(logic, plane);
            written.reads |= reads;
            written.value =
                written.value.zip(truth).map(|(old, holds)| if holds { value } else { old });
        }
        written
    }
}

fn has(sites: Sites, site: usize) -> bool {
    sites >> site & 1 == 1
}

/// Adds a group, and merges it with those that read one of its `open` sites.
fn join(groups: &mut Vec<Group>, mut new: Group, open: Sites) {
    let own = new.reads & open;
    for mut met in groups.extract_if(.., |group| group.reads & own != 0) {
        met.reads |= new.reads;
        met.moves.append(&mut new.moves);
        new = met;
    }
    groups.push(new);
}
