//! Random cases, with limits, powers of two, equal items and runs among them.

use fastrand::Rng;

use super::Header;
use crate::space::{Case, Free, Shape, Signs, Space, rows_of};
use caniwin_lang::layout::{Collection, Entry, Size};
use caniwin_lang::{Interval, Structure, Value};

/// Where no limit is declared. A sum of a few thousand items still fits in 64 bits.
const LARGEST_INTEGER: i64 = 10i64.pow(18);
const LARGEST_ITEM: i64 = 10i64.pow(15);
/// Where no length is given.
const LONGEST: i64 = 32;
const MOST_CELLS: i64 = 1 << 20;
/// An item while it is drawn: as a number, in a set of those seen, and as a value.
const BYTES_PER_ITEM: u64 = 24 + size_of::<Value>() as u64;
/// The characters that are tried beside those that the rules name.
const VISIBLE: Interval = Interval::new(b' ' as i64, b'~' as i64);
const LETTERS: Interval = Interval::new(b'a' as i64, b'z' as i64);

/// Which characters a text or a board with no alphabet is made of.
#[derive(Clone, Copy, PartialEq)]
pub enum Characters {
    /// Those in the rules, which are all that a contest's program expects.
    Named,
    Any,
}

/// How large a case is.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Scale {
    /// Of a collection, beyond its least length.
    pub length: i64,
    /// Of a number's distance from the simplest.
    pub bits: u32,
}

/// What the numbers of one case have in common.
#[derive(Clone, Copy, PartialEq)]
enum Flavour {
    Mixed,
    NearTheLimit,
    FewValues,
    Runs,
    NoRuns,
    Sorted,
    Distinct,
    Palindrome,
    AllEqual,
}

const FLAVOURS: [Flavour; 14] = {
    use Flavour::*;
    [
        Mixed,
        Mixed,
        Mixed,
        NearTheLimit,
        FewValues,
        FewValues,
        Runs,
        NoRuns,
        Sorted,
        Distinct,
        Palindrome,
        AllEqual,
        Mixed,
        Mixed,
    ]
};

impl Shape {
    /// The part of its range that is drawn from.
    pub(super) fn window(&self, signs: Signs, bits: u32) -> Interval {
        let largest = if self.structure == Structure::Int { LARGEST_INTEGER } else { LARGEST_ITEM };
        let (range, origin) = (self.range(signs), self.origin());
        let low = if range.low == i64::MIN { origin.min(-largest) } else { range.low };
        let high = if range.high == i64::MAX { origin.max(largest) } else { range.high };
        let reach = 1i64.checked_shl(bits).filter(|&reach| reach > 0).unwrap_or(i64::MAX);
        Interval::new(low.max(origin.saturating_sub(reach)), high.min(origin.saturating_add(reach)))
    }

    pub(super) fn is_numeric(&self) -> bool {
        self.alphabet.is_none() && !self.structure.has_edges()
    }

    fn longest(&self) -> i64 {
        let is_open = self.len.high >= caniwin_lang::MOST_ITEMS as i64;
        if is_open { self.len.low + LONGEST } else { self.len.high }
    }

    fn lengths(&self, scale: Scale) -> Interval {
        let is_square = self.structure.has_rows() && self.len.high > self.longest();
        let more = if is_square { scale.length.isqrt() + 1 } else { scale.length };
        Interval::new(self.len.low, self.longest().min(self.len.low + more).max(self.len.low))
    }
}

impl Space {
    pub(super) fn largest_scale(&self, signs: Signs) -> Scale {
        let shapes = || self.free.iter().map(|free| &free.shape);
        let bits = |shape: &Shape| u128::BITS - shape.window(signs, 63).count().leading_zeros();
        let collections = shapes().filter(|shape| !shape.structure.is_scalar());
        Scale {
            length: collections.map(|shape| shape.longest() - shape.len.low).max().unwrap_or(0),
            bits: shapes().filter(|shape| shape.is_numeric()).map(bits).max().unwrap_or(0),
        }
    }

    /// The most memory that drawing one case of this scale takes.
    pub(super) fn bytes_to_draw(&self, scale: Scale) -> u64 {
        let items = |Free { shape, .. }: &Free| {
            let longest = shape.lengths(scale).high;
            let most = match shape.structure {
                structure if structure.is_scalar() => 1,
                structure if structure.has_rows() => longest * longest,
                structure if structure.has_edges() => 3 * longest,
                _ => longest,
            };
            most.min(3 * MOST_CELLS) as u64
        };
        self.free.iter().map(items).sum::<u64>() * BYTES_PER_ITEM
    }

    /// `None` where the draw has missed the space.
    pub(super) fn draw(
        &self,
        rng: &mut Rng,
        signs: Signs,
        characters: Characters,
        scale: Scale,
        landmarks: &[i64],
        header: Option<&Header>,
    ) -> Option<Case> {
        let flavour = FLAVOURS[rng.u8(..FLAVOURS.len() as u8) as usize];
        let names = self.format.input.as_ref().map_or(0, |layout| layout.names.len());
        let mut drawer = Drawer {
            space: self,
            signs: if rng.bool() { signs } else { Signs::FromZero },
            characters: if characters == Characters::Any && rng.bool() {
                characters
            } else {
                Characters::Named
            },
            rng,
            scale,
            flavour,
            landmarks,
            earlier: Vec::new(),
            last_len: None,
            numbers: header.map_or_else(|| vec![None; names], |header| header.numbers.clone()),
        };
        let values: Option<Vec<Value>> = self.free.iter().map(|free| drawer.value(free)).collect();
        let mut case = self.case(values?);
        for (slot, value) in
            self.header_slots().zip(header.iter().flat_map(|header| &header.inputs))
        {
            case[slot].clone_from(value);
        }
        (self.holds(&case) && header.is_none_or(|header| *header == self.header(&case)))
            .then_some(case)
    }
}

struct Drawer<'a> {
    space: &'a Space,
    rng: &'a mut Rng,
    signs: Signs,
    characters: Characters,
    scale: Scale,
    flavour: Flavour,
    /// The numbers that the rules mention.
    landmarks: &'a [i64],
    /// The first few items that were drawn.
    earlier: Vec<i64>,
    last_len: Option<i64>,
    /// For each name of the layout that is a size, once it is drawn.
    numbers: Vec<Option<i64>>,
}

impl Drawer<'_> {
    fn pick(&mut self, items: &[i64]) -> Option<i64> {
        (!items.is_empty()).then(|| items[self.rng.u32(..items.len() as u32) as usize])
    }

    fn within(&mut self, range: Interval) -> Option<i64> {
        (!range.is_empty()).then(|| self.rng.i64(range.low..=range.high))
    }

    fn value(&mut self, free: &Free) -> Option<Value> {
        let shape = &free.shape;
        if shape.structure.is_scalar() {
            let as_size = self.size_named(free.slot).map(|name| self.number(name));
            let number = as_size.unwrap_or_else(|| self.item(shape))?;
            return shape.of_items(&[number]);
        }
        let layout = self.space.format.input.as_ref();
        let read =
            layout.and_then(|layout| layout.collections().find(|read| read.slot == free.slot));
        if shape.structure.has_edges() {
            return self.graph(shape, read);
        }
        let mut side = |index: usize| match read.and_then(|read| read.sizes.get(index)) {
            Some(size) => self.size(size),
            None => self.length(shape),
        };
        let len = side(0)?;
        let width = if shape.structure.has_rows() { side(1)? } else { 1 };
        let count = len.checked_mul(width).filter(|count| (0..=MOST_CELLS).contains(count))?;
        let items = self.items(shape, count as usize)?;
        if shape.structure.has_rows() {
            Some(rows_of(&items, width as usize))
        } else {
            shape.of_items(&items)
        }
    }

    /// The name of the input at `slot`, if the layout also uses it as a size.
    fn size_named(&self, slot: usize) -> Option<usize> {
        let layout = self.space.format.input.as_ref()?;
        let name = layout.names.get_index_of(&*self.space.program.declarations[slot].name)?;
        layout.collections().any(|read| read.uses(name)).then_some(name)
    }

    fn size(&mut self, size: &Size) -> Option<i64> {
        for name in (0..self.numbers.len()).filter(|&name| size.uses(name)) {
            self.number(name)?;
        }
        size.value(&self.numbers)
    }

    /// A name that is a size suits the first collection that has it.
    fn number(&mut self, name: usize) -> Option<i64> {
        if self.numbers[name].is_none() {
            let (space, layout) = (self.space, self.space.format.input.as_ref()?);
            let free = |slot: usize| space.free.iter().find(|free| free.slot == slot);
            let slot = layout.entries().find_map(|entry| match *entry {
                Entry::Number { name: own, slot } if own == name => slot,
                _ => None,
            });
            let user = layout
                .collections()
                .filter(|read| read.uses(name))
                .find_map(|read| free(read.slot));
            self.numbers[name] = match slot.filter(|&slot| free(slot).is_none()) {
                Some(fixed) => space.case([])[fixed].as_ref()?.as_int(),
                None => self.length(&user?.shape),
            };
        }
        self.numbers[name]
    }

    /// Rules often need collections of equal length.
    fn length(&mut self, shape: &Shape) -> Option<i64> {
        let lengths = shape.lengths(self.scale);
        self.last_len = match self.last_len.filter(|&last| lengths.contains(last)) {
            Some(last) if self.rng.u8(..3) == 0 => Some(last),
            None if self.rng.bool() => Some(lengths.high),
            _ => self.within(lengths),
        };
        self.last_len
    }

    fn items(&mut self, shape: &Shape, count: usize) -> Option<Vec<i64>> {
        const TRIES: usize = 8;
        let flavour =
            if shape.structure == Structure::Set { Flavour::Distinct } else { self.flavour };
        let (mut items, mut seen) =
            (Vec::<i64>::with_capacity(count), foldhash::HashSet::default());
        while items.len() < count {
            let last = items.last().copied();
            let mut item = self.item(shape)?;
            for _ in 0..TRIES {
                match flavour {
                    Flavour::NoRuns if last == Some(item) => item = self.fresh_item(shape)?,
                    Flavour::Distinct if !seen.insert(item) => item = self.fresh_item(shape)?,
                    _ => break,
                }
            }
            items.push(
                last.filter(|_| flavour == Flavour::Runs && self.rng.u8(..3) > 0).unwrap_or(item),
            );
        }
        match flavour {
            Flavour::Sorted => items.sort_unstable(),
            Flavour::Palindrome => {
                (0..count / 2).for_each(|place| items[count - 1 - place] = items[place])
            }
            Flavour::AllEqual => (1..count).for_each(|place| items[place] = items[0]),
            _ => {}
        }
        Some(items)
    }

    fn item(&mut self, shape: &Shape) -> Option<i64> {
        const FEW: usize = 3;
        let repeats = match self.flavour {
            Flavour::FewValues | Flavour::NoRuns => self.earlier.len() >= FEW || self.rng.bool(),
            _ => self.rng.u8(..16) == 0,
        };
        let earlier = self.earlier.clone();
        let has_any = self.characters == Characters::Any;
        let is_own = |item: &i64| {
            let is_unnamed = shape.has_unnamed_characters && VISIBLE.contains(*item);
            shape.items.contains(*item)
                && shape
                    .alphabet
                    .as_ref()
                    .is_none_or(|own| own.contains(item) || is_unnamed && has_any)
        };
        if let Some(item) = self.pick(&earlier).filter(|item| repeats && is_own(item)) {
            return Some(item);
        }
        let item = self.fresh_item(shape)?;
        if self.earlier.len() < FEW {
            self.earlier.push(item);
        }
        Some(item)
    }

    fn fresh_item(&mut self, shape: &Shape) -> Option<i64> {
        if let Some(alphabet) = &shape.alphabet {
            let is_unnamed = shape.has_unnamed_characters
                && self.characters == Characters::Any
                && self.rng.bool();
            let others = if is_unnamed && self.rng.bool() { LETTERS } else { VISIBLE };
            let unnamed = is_unnamed.then(|| self.within(others.meet(shape.items))).flatten();
            return unnamed.or_else(|| self.pick(alphabet));
        }
        let window = shape.window(self.signs, self.scale.bits);
        let (near, sign) =
            (self.rng.i64(-1..=1), if window.low < 0 && self.rng.bool() { -1 } else { 1 });
        let special = match self.rng.u8(..16) {
            _ if self.flavour == Flavour::NearTheLimit
                && self.signs == Signs::Both
                && self.scale.bits % 4 == 1 =>
            {
                Some(window.low.saturating_add(self.rng.i64(0..3)))
            }
            _ if self.flavour == Flavour::NearTheLimit => {
                Some(window.high.saturating_sub(self.rng.i64(0..3)))
            }
            0 | 1 => Some(window.high),
            2 => Some(window.low),
            3..=5 => Some(sign * ((1 << self.rng.u32(0..=self.scale.bits.min(62))) + near)),
            6 => self.pick(self.landmarks).map(|landmark| landmark.saturating_add(near)),
            7 => Some(shape.origin().saturating_add(self.rng.i64(0..3))),
            _ => None,
        };
        special.filter(|&item| window.contains(item)).or_else(|| self.within(window))
    }

    fn graph(&mut self, shape: &Shape, read: Option<&Collection>) -> Option<Value> {
        let is_of_parents = read.is_some_and(|read| read.is_of_parents);
        let is_tree = shape.structure == Structure::Tree || is_of_parents;
        let vertices = match read {
            Some(Collection { vertices: Some(name), .. }) => self.number(*name)?,
            Some(read) if is_tree => self.size(&read.sizes[0])?.checked_add(1)?,
            _ => self.length(shape)?,
        };
        let vertices = usize::try_from(vertices)
            .ok()
            .filter(|&count| (1..=MOST_CELLS as usize).contains(&count))?;
        let mut places: Vec<usize> = (0..vertices).collect();
        // Rules often need edges that lead upwards.
        if self.rng.bool() && !is_of_parents {
            self.rng.shuffle(&mut places);
        }
        let mut edges = Vec::new();
        let reach = [1, 2, u32::MAX][self.rng.u8(..3) as usize];
        if is_tree || self.rng.bool() {
            edges.extend(
                (1..vertices).map(|child| {
                    [child - self.rng.u32(1..=reach.min(child as u32)) as usize, child]
                }),
            );
        }
        let has_cycles = self.rng.bool();
        for _ in 0..if is_tree { 0 } else { self.rng.u32(0..=2 * vertices as u32) } {
            let mut ends = [0; 2].map(|_| self.rng.u32(..vertices as u32) as usize);
            if !has_cycles {
                ends.sort_unstable();
            }
            edges.extend((ends[0] != ends[1]).then_some(ends));
        }
        shape.graph(vertices, edges.into_iter().map(|ends| ends.map(|end| places[end])))
    }
}
