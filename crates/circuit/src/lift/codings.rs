//! How the fields are kept, which grows with what moves are found to write.

use super::moves::Need;
use super::{Lifted, Stop};
use crate::layout::{Coding, LANES, Layout, MOST_WORDS, Purpose, Shape, numbers};
use caniwin_lang::{Instance, Interval, Notation, State};

/// On words, a field with more different values is kept in counters, unless they are characters.
const FEW_NUMBERS: usize = 3;
const MOST_CHARACTERS: usize = 16;
const MOST_GROUND_VALUES: usize = 8;
/// Ground moves take a member for the number of its site.
pub const GREATEST_MEMBER: i64 = u16::MAX as i64;
/// A counter with no declared end has room for at least so much.
const LEAST_ROOM: i64 = 15;
const COUNTABLE: Interval = Interval::new(-1 << 20, 1 << 20);

pub struct Codings<'a> {
    instance: &'a Instance,
    start: &'a State,
    purpose: Purpose,
    shapes: Vec<Shape>,
    all: Vec<Coding>,
}

impl<'a> Codings<'a> {
    pub fn new(instance: &'a Instance, start: &'a State, purpose: Purpose) -> Lifted<Self> {
        let fields = instance.program.fields().zip(&start.fields);
        let shapes = fields.map(|(field, value)| Shape::of(value, &field.ty));
        let shapes: Vec<Shape> = shapes.collect::<Option<_>>().ok_or(Stop::LENGTH_VARIES)?;
        let first = |shape: &Shape| match shape {
            Shape::Set => Coding::Members([].into()),
            Shape::Truth => Coding::Planes(vec![0, 1]),
            _ => Coding::Planes(Vec::new()),
        };
        let all = shapes.iter().map(first).collect();
        let mut codings = Self { instance, start, purpose, shapes, all };
        for (field, value) in start.fields.iter().enumerate() {
            let mut values = numbers(value);
            (values.len() <= purpose.most_sites()).then_some(()).ok_or(Stop::TOO_LARGE)?;
            // The commonest value is the one that needs no plane.
            let all = values.clone();
            values.sort_by_cached_key(|value| all.iter().filter(|other| *other != value).count());
            values
                .into_iter()
                .try_for_each(|value| codings.provide(Need::Value { field, value }))?;
        }
        Ok(codings)
    }

    pub fn layout(&self) -> Lifted<Layout> {
        let layout = Layout::new(self.start, &self.shapes, &self.all);
        let fits = self.purpose == Purpose::Ground || layout.words() <= MOST_WORDS;
        fits.then_some(layout).ok_or(Stop::TOO_LARGE)
    }

    pub fn provide(&mut self, need: Need) -> Lifted<()> {
        let field = need.field();
        let declared = self.instance.program.field(field);
        let has_characters = declared.alphabet.is_some()
            || matches!(declared.notation, Notation::Text | Notation::Board);
        let most = match self.purpose {
            Purpose::Ground => MOST_GROUND_VALUES,
            Purpose::Words if has_characters => MOST_CHARACTERS,
            Purpose::Words => FEW_NUMBERS,
        };
        match (&mut self.all[field], need) {
            (Coding::Counters(_), _) => {}
            (Coding::Planes(values), Need::Value { value, .. }) if values.contains(&value) => {}
            (Coding::Planes(values), Need::Value { value, .. }) if values.len() < most => {
                values.push(value)
            }
            (Coding::Members(members), Need::Value { value, .. }) if members.contains(&value) => {}
            (Coding::Members(_), Need::Value { value, .. }) => self.add_member(value)?,
            _ if has_characters || self.purpose == Purpose::Ground => return Err(Stop::TOO_LARGE),
            _ => self.all[field] = Coding::Counters(self.room_for(field)?),
        }
        Ok(())
    }

    /// All sets are alike, since their members often pass from one to another.
    fn add_member(&mut self, member: i64) -> Lifted<()> {
        (member <= GREATEST_MEMBER).then_some(()).ok_or(Stop::TOO_LARGE)?;
        for coding in &mut self.all {
            let Coding::Members(members) = coding else { continue };
            let first = if self.purpose == Purpose::Words { members.len() as i64 } else { member };
            members.extend((first..=member).take(self.purpose.most_sites() + 1));
            (members.len() <= self.purpose.most_sites()).then_some(()).ok_or(Stop::TOO_LARGE)?;
        }
        Ok(())
    }

    /// Enough for any one counter to gather all that they hold at the start, or to name any site.
    fn room_for(&self, field: usize) -> Lifted<Interval> {
        let (declared, own) = (self.instance.ranges[field], numbers(&self.start.fields[field]));
        own.iter().all(|&it| COUNTABLE.contains(it)).then_some(()).ok_or(Stop::TOO_LARGE)?;
        let total: i64 = own.iter().map(|it| it.abs()).sum();
        let guess = match own[..] {
            [_] => Interval::new(-total.max(LANES as i64 - 1), total.max(3 * LANES as i64)),
            _ if own.iter().all(|&it| it >= 0) => Interval::new(0, total.max(LEAST_ROOM)),
            _ => Interval::new(-total, total),
        };
        let room = if declared.count() <= guess.count() { declared } else { guess.meet(declared) };
        COUNTABLE.covers(room).then_some(room).ok_or(Stop::TOO_LARGE)
    }
}
