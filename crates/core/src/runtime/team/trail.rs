//! The line of play that a thread is in, as far as the others should know of it.
//!
//! Only the options that have taken a while are shown, and their own options. So threads write
//! nothing that others read in the small searches that make up most of the work.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::runtime::transpositions::{Key, Knowledge, Packed, Table};

/// Further from the root no work is shared out.
const LONGEST_SHOWN: usize = 128;
const ELDEST: u64 = 1;
const SHOWN: u64 = 2;

/// One thread's options from the root down, each as its hash with those two flags.
#[repr(align(128))]
pub(super) struct Signpost([AtomicU64; LONGEST_SHOWN]);

impl Default for Signpost {
    fn default() -> Self {
        Self(std::array::from_fn(|_| AtomicU64::new(0)))
    }
}

/// Among more options than this, the right one is likelier to come late.
const FEW_OPTIONS: usize = 8;

/// How far the search of a position has come.
#[derive(Clone, Copy)]
pub struct Tries {
    /// The options that have not settled it.
    pub failed: usize,
    pub left: usize,
}

/// All threads help with an option that may well settle its position. Where all the options are
/// likely to be needed, they take one each.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Birth {
    Eldest,
    Younger,
}

struct Step<P> {
    option: Key<P>,
    birth: Birth,
    /// Whether one of its own options is expected to settle it, as at a cut node of alpha-beta search.
    expects_cut: bool,
    /// What the table had for it when it was shown.
    known: Option<Knowledge>,
}

pub struct Trail<'a, P> {
    table: &'a Table<P>,
    signposts: &'a [Signpost],
    own: usize,
    steps: Vec<Step<P>>,
    /// How many of the first steps the others can see.
    shown: usize,
    /// How many of the first steps have lasted over a poll.
    long: usize,
}

fn name<P: Packed>(option: Key<P>) -> u64 {
    option.hash() & !ELDEST | SHOWN
}

impl<'a, P: Packed> Trail<'a, P> {
    /// A thread that is alone has no signposts.
    pub(super) fn new(table: &'a Table<P>, signposts: &'a [Signpost], own: usize) -> Self {
        Self { table, signposts, own, steps: Vec::new(), shown: 0, long: 0 }
    }

    #[inline(always)]
    fn is_alone(&self) -> bool {
        self.signposts.is_empty()
    }

    /// Whether another thread may be in the present position, so that [`Self::choose`] is worth asking.
    #[inline(always)]
    pub fn is_shared(&self) -> bool {
        let depth = self.steps.len();
        !self.is_alone()
            && depth == self.shown
            && depth < LONGEST_SHOWN
            && (depth == self.long || self.visit(depth - 1, self.steps[depth - 1].option).is_some())
    }

    /// How another thread has come to `option`, if one is in it.
    fn visit(&self, depth: usize, option: Key<P>) -> Option<Birth> {
        let others = self.signposts.iter().enumerate().filter(|&(thread, _)| thread != self.own);
        let mut signs = others.map(|(_, signpost)| signpost.0[depth].load(Relaxed));
        let sign = signs.find(|sign| sign & !ELDEST == name(option))?;
        Some(if sign & ELDEST != 0 { Birth::Eldest } else { Birth::Younger })
    }

    /// Goes down to one of the `options` that are left, which come best first, and gives its place.
    pub fn choose(&mut self, options: &[Key<P>], tries: Tries) -> usize {
        let birth = self.birth(tries);
        let visits = || options.iter().map(|&option| self.visit(self.steps.len(), option));
        let eldest = visits().position(|visit| visit == Some(Birth::Eldest));
        let (place, birth) = match eldest {
            Some(place) if birth == Birth::Eldest => (place, birth),
            _ if visits().all(|visit| visit.is_none()) => (0, birth),
            _ => (visits().position(|visit| visit.is_none()).unwrap_or(0), Birth::Younger),
        };
        self.push(options[place], birth);
        self.show();
        place
    }

    /// [`Self::ascend`] must follow, unless the search halts.
    #[inline(always)]
    pub fn descend(&mut self, option: Key<P>, tries: Tries) {
        if !self.is_alone() {
            self.push(option, self.birth(tries));
        }
    }

    /// Says that the move just made leaves the same player to move.
    #[inline(always)]
    pub fn keep_turn(&mut self) {
        if let Some(step) = self.steps.last_mut() {
            step.expects_cut = !step.expects_cut;
        }
    }

    #[inline(always)]
    fn expects_cut(&self) -> bool {
        self.steps.last().is_none_or(|step| step.expects_cut)
    }

    #[inline(always)]
    fn birth(&self, Tries { failed, left }: Tries) -> Birth {
        let patience = match self.expects_cut() {
            false => 1,
            true if failed + left <= FEW_OPTIONS => 2,
            true => 3,
        };
        if failed < patience { Birth::Eldest } else { Birth::Younger }
    }

    #[inline(always)]
    fn push(&mut self, option: Key<P>, birth: Birth) {
        let expects_cut = birth == Birth::Younger || !self.expects_cut();
        self.steps.push(Step { option, birth, expects_cut, known: None });
    }

    #[inline(always)]
    pub fn ascend(&mut self) {
        if self.steps.pop().is_some() && self.steps.len() < self.shown {
            self.shown -= 1;
            self.long = self.long.min(self.shown);
            self.signposts[self.own].0[self.shown].store(0, Relaxed);
        }
    }

    pub(super) fn return_to_root(&mut self) {
        while !self.steps.is_empty() {
            self.ascend();
        }
    }

    fn show(&mut self) {
        for step in self.steps.iter_mut().take(LONGEST_SHOWN).skip(self.shown) {
            step.known = self.table.get(step.option);
            let sign = name(step.option) | u64::from(step.birth == Birth::Eldest);
            self.signposts[self.own].0[self.shown].store(sign, Relaxed);
            self.shown += 1;
        }
    }

    /// Shows all its steps. True if another thread has learnt something about one of them.
    pub(super) fn has_news(&mut self) -> bool {
        let is_news =
            |step: &Step<P>| self.table.get(step.option).is_some_and(|it| Some(it) != step.known);
        let has_news = self.steps[..self.shown].iter().any(is_news);
        self.show();
        self.long = self.shown;
        has_news
    }

    /// What this thread has learnt of the present position is no news to it.
    #[inline(always)]
    pub(super) fn note_own_learning(&mut self) {
        if self.steps.len() == self.shown
            && let Some(step) = self.steps.last_mut()
        {
            step.known = self.table.get(step.option);
        }
    }
}
