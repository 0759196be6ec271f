//! Where each field of a position lies in its packed key.

use super::{Format, PackedList};
use caniwin_core::values::Measure;
use caniwin_ir::Facts;
use caniwin_lang::{Alphabet, Declaration, Extent, Interval, State, Type, Value};

const MOST_KEY_WORDS: usize = 512;
/// Compiled code finds a character's place in its alphabet in a table with this many entries at most.
const WIDEST_ALPHABET: u128 = 1 << 16;

/// Some bits of one word. It holds a number less `origin`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub word: usize,
    pub shift: u32,
    pub bits: u32,
    pub origin: i64,
}

/// The items of a list or the cells of a grid, each less `origin`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Items {
    pub bits: u32,
    pub origin: i64,
    /// Whether an item is first replaced by its place in the field's alphabet.
    pub by_alphabet: bool,
    pub lengths: Interval,
    pub len: Piece,
}

/// The size of a grid that keeps it throughout a game.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub height: i64,
    pub width: i64,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    Number(Piece),
    /// For each half of a set: its bits from this one up.
    Set([(u32, Piece); 2]),
    /// A list in one word, with its last item lowest.
    Short(Items, Piece),
    /// A list in words of its own from this one on, with the first item of each lowest.
    Long(Items, usize),
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub(super) fields: Vec<Place>,
    pub(super) turn: Piece,
    pub format: Format,
}

pub(super) fn mask(bits: u32) -> u64 {
    u64::MAX.checked_shr(64 - bits).unwrap_or(0)
}

fn bits_for(range: Interval) -> u32 {
    128 - range.count().saturating_sub(1).leading_zeros()
}

impl Piece {
    fn put(self, entry: &mut [u64], value: i64) {
        entry[self.word] |= (value.wrapping_sub(self.origin) as u64) << self.shift;
    }

    fn get(self, entry: &[u64]) -> i64 {
        self.origin.wrapping_add((entry[self.word] >> self.shift & mask(self.bits)) as i64)
    }
}

impl Shape {
    /// `None` unless every value in `extent` is a grid of one size that has cells.
    pub fn of(ty: &Type, Extent { len, inner, .. }: Extent) -> Option<Self> {
        let is_one_size = [len, inner].iter().all(|side| side.count() == 1 && side.low > 0);
        (is_one_size && *ty == Type::rows()).then_some(Self { height: len.low, width: inner.low })
    }

    pub fn area(self) -> i64 {
        self.height * self.width
    }

    /// The grid of the first `cells`, row by row.
    pub fn grid_of(self, mut cells: impl Iterator<Item = i64>) -> Value {
        (0..self.height)
            .map(|_| cells.by_ref().take(self.width as usize).collect::<Value>())
            .collect()
    }
}

impl Items {
    /// The alphabet that the items of `field` are stored by, if any.
    pub fn alphabet(self, field: &Declaration) -> Option<&Alphabet> {
        field.alphabet.as_ref().filter(|_| self.by_alphabet)
    }

    pub fn per_word(self) -> usize {
        (64 / self.bits) as usize
    }

    pub fn words(self) -> usize {
        (self.lengths.high as usize).div_ceil(self.per_word())
    }
}

impl Place {
    /// Where an item of a list of `len` lies.
    fn item(self, index: usize, len: usize) -> Piece {
        let (items, word, shift) = match self {
            Self::Short(items, all) => {
                (items, all.word, all.shift + (len - 1 - index) as u32 * items.bits)
            }
            Self::Long(items, first) => (
                items,
                first + index / items.per_word(),
                (index % items.per_word()) as u32 * items.bits,
            ),
            _ => unreachable!("only lists have items"),
        };
        Piece { word, shift, bits: items.bits, origin: items.origin }
    }
}

/// How many bits of each word are taken.
struct Space(Vec<u32>);

impl Space {
    fn take(&mut self, bits: u32, origin: i64) -> Piece {
        if bits == 0 {
            return Piece { word: 0, shift: 0, bits, origin };
        }
        let word = self.0.iter().take_while(|&&taken| taken + bits > 64).count();
        self.0.resize(self.0.len().max(word + 1), 0);
        self.0[word] += bits;
        Piece { word, shift: self.0[word] - bits, bits, origin }
    }

    fn place(&mut self, field: &Declaration, extent: Extent) -> Option<Place> {
        let Extent { items, len: mut lengths, .. } = extent;
        if field.ty == Type::rows() {
            lengths = Interval::point(Shape::of(&field.ty, extent)?.area());
        }
        Some(match field.ty {
            Type::Set => Place::Set([0, 64].map(|first| {
                let half = items.meet(Interval::new(first, first + 63));
                (
                    if half.is_empty() { 0 } else { (half.low - first) as u32 },
                    self.take(half.count() as u32, 0),
                )
            })),
            Type::List(_) => {
                let len = self.take(bits_for(lengths), lengths.low);
                let alphabet = field
                    .alphabet
                    .as_ref()
                    .filter(|alphabet| alphabet.span().count() <= WIDEST_ALPHABET);
                let places =
                    alphabet.map(|alphabet| Interval::new(0, alphabet.codes().len() as i64 - 1));
                let stored = places.unwrap_or(items);
                let (bits, origin) = (bits_for(stored).max(1), stored.low);
                let items = Items { bits, origin, by_alphabet: places.is_some(), lengths, len };
                if items.words() > MOST_KEY_WORDS {
                    return None;
                } else if items.words() <= 1 && i64::from(items.bits) * lengths.high.max(1) < 64 {
                    return Some(Place::Short(
                        items,
                        self.take(items.bits * lengths.high as u32, 0),
                    ));
                }
                self.0.extend((0..items.words()).map(|_| 64));
                Place::Long(items, self.0.len() - items.words())
            }
            Type::Graph => return None,
            _ => Place::Number(self.take(bits_for(items), items.low)),
        })
    }
}

impl Layout {
    /// The key leaves `spare` bits for a value, and leaves out the `carried` field. `None` if it is too long.
    pub fn new(
        facts: &Facts,
        measure: Measure,
        spare: u32,
        carried: Option<usize>,
    ) -> Option<Self> {
        let program = &facts.instance.program;
        let mut space = Space(vec![0]);
        let mut fields = Vec::new();
        for (field, &extent) in program.fields().zip(&facts.fields) {
            let nothing = Extent::scalar(Interval::point(0));
            fields.push(
                space.place(field, if carried == Some(field.index) { nothing } else { extent })?,
            );
        }
        let turn = space.take(program.uses_turn.into(), 0);
        let last_bits = space.0.last().copied().filter(|taken| taken + spare <= 64);
        let key_words = space.0.len() + usize::from(last_bits.is_none());
        if let Some(field) = carried {
            fields[field] = Place::Number(Piece { word: key_words, shift: 0, bits: 64, origin: 0 });
        }
        let splits = program.splits();
        let list = match fields[..] {
            [Place::Short(items, _)]
                if items.lengths.count() == 1 && !items.by_alphabet && turn.bits == 0 =>
            {
                let largest = facts.fields[0].items.count().saturating_sub(1) as u64;
                Some(PackedList { len: items.lengths.low as u32, bits: items.bits, largest })
            }
            _ => None,
        };
        let format = Format {
            key_words,
            last_bits: last_bits.unwrap_or(0),
            entry_words: key_words
                + usize::from(carried.is_some())
                + usize::from(splits || measure == Measure::Score),
            splits,
            any_order: facts.allows_any_order(),
            list,
        };
        (key_words <= MOST_KEY_WORDS).then_some(Self { fields, turn, format })
    }

    /// Whether no set has a member above 127.
    pub fn can_pack(state: &State) -> bool {
        !state.fields.iter().any(|field| matches!(field, Value::LargeSet(_)))
    }

    /// The entry of a state that the facts cover, and that can be packed.
    pub fn pack(&self, state: &State, facts: &Facts) -> Vec<u64> {
        let mut entry = vec![0; self.format.entry_words];
        self.turn.put(&mut entry, state.turn.into());
        let fields = state.fields.iter().zip(facts.instance.program.fields());
        for (&place, (value, field)) in self.fields.iter().zip(fields) {
            match place {
                Place::Number(piece) => piece.put(&mut entry, value.int()),
                Place::Set(halves) => {
                    let set = value.small_set().expect("the state can be packed");
                    for (first, (lowest, piece)) in [0, 64].into_iter().zip(halves) {
                        piece.put(&mut entry, ((set >> first) as u64 >> lowest) as i64);
                    }
                }
                Place::Short(items, _) | Place::Long(items, _) => {
                    let rows = if field.ty == Type::rows() {
                        value.items()
                    } else {
                        std::slice::from_ref(value)
                    };
                    let len: usize = rows.iter().map(|row| row.items().len()).sum();
                    items.len.put(&mut entry, len as i64);
                    for (index, item) in rows.iter().flat_map(Value::items).enumerate() {
                        let in_alphabet = items
                            .alphabet(field)
                            .and_then(|alphabet| alphabet.place_of(item.int()));
                        let stored = in_alphabet.map_or(item.int(), |place| place as i64);
                        place.item(index, len).put(&mut entry, stored);
                    }
                }
            }
        }
        entry
    }

    pub fn unpack(&self, entry: &[u64], facts: &Facts) -> State {
        let value = |(&place, field): (&Place, &Declaration)| match place {
            Place::Number(piece) if field.ty == Type::Bool => Value::Bool(piece.get(entry) != 0),
            Place::Number(piece) => Value::Int(piece.get(entry)),
            Place::Set(halves) => {
                let [low, high] =
                    halves.map(|(lowest, piece)| u128::from(piece.get(entry) as u64) << lowest);
                Value::Set(low | high << 64)
            }
            Place::Short(items, _) | Place::Long(items, _) => {
                let len = items.len.get(entry) as usize;
                let stored = (0..len).map(|index| place.item(index, len).get(entry));
                let alphabet = items.alphabet(field);
                let cells = stored
                    .map(|item| alphabet.map_or(item, |alphabet| alphabet.codes()[item as usize]));
                match Shape::of(&field.ty, facts.fields[field.index]) {
                    Some(shape) => shape.grid_of(cells),
                    None => cells.collect(),
                }
            }
        };
        let fields = self.fields.iter().zip(facts.instance.program.fields()).map(value).collect();
        State { fields, turn: self.turn.get(entry) as u8 }
    }
}
