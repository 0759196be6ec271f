//! Lists every move that any position can have.

use super::evaluate::Evaluator;
use super::symbol::Symbol;
use super::{Action, Lifted, Stop};
use crate::layout::{Shape, Site, Slot};
use crate::logic::{Bit, Change};
use caniwin_lang::arithmetic::Compare;
use caniwin_lang::{Assignment, Clause, MoveRule, Origin, Value};

const MOST_ACTIONS: usize = 1 << 14;
/// One move is split by at most so many integers.
const MOST_SPLITS: usize = 8;

/// Something that a move may write, and the layout has no room for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Value { field: usize, value: i64 },
    Counters { field: usize },
}

impl Need {
    pub fn field(self) -> usize {
        let (Self::Value { field, .. } | Self::Counters { field }) = self;
        field
    }
}

/// The moves of one player.
#[derive(Default)]
pub struct Listing {
    pub actions: Vec<Action>,
    /// Unless there are none, the actions are wrong.
    pub needs: Vec<Need>,
    /// Listing stops at the first need that is not a set's new member, of which there may be many.
    pub is_abandoned: bool,
}

impl Evaluator<'_> {
    pub fn list_moves(&mut self) -> Lifted<Listing> {
        let mut listing = Listing::default();
        self.context.is_in_move = true;
        for rule in 0..self.instance.program.moves.len() {
            self.clauses(rule, 0, &mut listing)?;
        }
        self.context.is_in_move = false;
        Ok(listing)
    }

    /// Runs the clauses from `at` on, once for each case that the first must tell apart.
    fn clauses(&mut self, rule: usize, at: usize, listing: &mut Listing) -> Lifted<()> {
        if listing.is_abandoned {
            return Ok(());
        }
        match self.clause(rule, at, listing) {
            Err(Stop::Split(cases)) if self.context.splits < MOST_SPLITS => {
                self.context.splits += 1;
                let result = self.in_each_case(&cases, &mut |it| it.clauses(rule, at, listing));
                self.context.splits -= 1;
                result
            }
            Err(Stop::Split(_)) => Err(Stop::TOO_LARGE),
            result => result,
        }
    }

    /// It asks for a split only before it has listed anything.
    fn clause(&mut self, rule: usize, at: usize, listing: &mut Listing) -> Lifted<()> {
        let program = &self.instance.program;
        self.context.path_to_clause = self.context.path.len();
        let mut go_on = |it: &mut Self, condition| match condition {
            Bit::FALSE => Ok(()),
            _ => it.assuming(condition, |it| it.clauses(rule, at + 1, listing)),
        };
        match program.moves[rule].clauses.get(at) {
            Some(Clause::If(condition)) => {
                let condition = self.condition(condition)?;
                go_on(self, condition)
            }
            Some(Clause::Let(slot, value)) => {
                self.locals[*slot] = self.symbol(value)?;
                go_on(self, Bit::TRUE)
            }
            Some(Clause::For(slots, source)) => {
                for (present, value) in self.fixed_items(source)? {
                    self.bind(slots, Symbol::Known(value));
                    go_on(self, present)?;
                }
                Ok(())
            }
            None => self.make(rule, listing),
        }
    }

    fn make(&mut self, rule: usize, listing: &mut Listing) -> Lifted<()> {
        let written = &self.instance.program.moves[rule];
        let (mut fields, mut paths) = (self.fields.clone(), Vec::new());
        for assignment in written.assignments() {
            let Assignment { field, cells, value, .. } = assignment;
            let path =
                cells.iter().map(|index| self.fixed_number(index)).collect::<Lifted<Vec<_>>>()?;
            let clashes = |(other, taken): &(usize, Vec<i64>)| {
                other == field && (taken.starts_with(&path) || path.starts_with(taken))
            };
            (!paths.iter().any(clashes)).then_some(()).ok_or(Stop::MAY_FAIL)?;
            fields[*field] =
                self.replaced(&fields[*field], &path, &mut |it, _| it.symbol(value))?;
            paths.push((*field, path));
        }
        let earlier_needs = listing.needs.len();
        let mut stored = Stored {
            needs: &mut listing.needs,
            change: Change::default(),
            legal: Vec::new(),
            escapes: Vec::new(),
            may_underflow: false,
        };
        for (field, symbol) in fields.iter().enumerate() {
            if paths.iter().any(|path| path.0 == field) {
                self.store(field, symbol, &mut stored)?;
            }
        }
        let Stored { change, legal, escapes, may_underflow, .. } = stored;
        let is_of_set = |need: &Need| self.layout.fields[need.field()].shape == Shape::Set;
        listing.is_abandoned = !listing.needs[earlier_needs..].iter().all(is_of_set);
        let legal = self.logic.all(legal);
        let guard = self.logic.all(self.context.path.iter().copied().chain([legal]));
        let guard = self.logic.tidied(guard);
        if guard == Bit::FALSE {
            return Ok(());
        }
        let gain = written.score.as_ref().map(|score| self.assuming(legal, |it| it.sum(score)));
        let again =
            written.again.as_ref().map(|again| self.assuming(legal, |it| it.condition(again)));
        listing.actions.push(Action {
            origin: self.origin(rule, written),
            guard,
            change,
            gain: gain.transpose()?.unwrap_or_default(),
            again: again.transpose()?.unwrap_or(Bit::FALSE),
            escapes: self.logic.any(escapes),
            may_underflow,
        });
        (listing.actions.len() <= MOST_ACTIONS).then_some(()).ok_or(Stop::TOO_LARGE)
    }

    fn origin(&self, rule: usize, written: &MoveRule) -> Origin {
        let value =
            |(_, slot): &(_, usize)| self.locals[*slot].known().expect("loops bind values").clone();
        Origin { rule, values: written.variables.iter().map(value).collect() }
    }

    fn store(&mut self, field: usize, symbol: &Symbol, stored: &mut Stored) -> Lifted<()> {
        let own = &self.layout.fields[field];
        let contents = match &own.shape {
            Shape::Set => self.memberships(field, symbol, stored),
            Shape::Number | Shape::Truth => vec![symbol.clone()],
            Shape::List => symbol.sure_items()?,
            Shape::Rows(widths) => {
                let rows = symbol.sure_items()?;
                let rows = rows.iter().map(Symbol::sure_items).collect::<Lifted<Vec<_>>>()?;
                let is_alike = rows.iter().map(Vec::len).eq(widths.iter().copied());
                is_alike.then(|| rows.concat()).ok_or(Stop::LENGTH_VARIES)?
            }
        };
        (contents.len() == own.slots.len()).then_some(()).ok_or(Stop::LENGTH_VARIES)?;
        self.logic.steps += contents.len();
        for (place, (slot, content)) in own.slots.iter().zip(&contents).enumerate() {
            match *slot {
                _ if content.is_copy_of(&self.contents[field][place]) => {}
                Slot::Site(site) => {
                    let planes = match own.shape {
                        Shape::Set | Shape::Truth => vec![content.bit()],
                        _ => self.planes_of(field, site, content, stored),
                    };
                    if planes != self.logic.planes(site) {
                        stored.change.sites.insert(site, planes);
                    }
                }
                Slot::Counter(counter) => self.store_counter(field, counter, content, stored)?,
            }
        }
        Ok(())
    }

    fn allows(&self, field: usize, value: i64) -> bool {
        self.instance.program.field(field).allows(&Value::Int(value), self.instance.ranges[field])
    }

    /// Whether a set has each number that the layout provides for.
    fn memberships(&mut self, field: usize, set: &Symbol, stored: &mut Stored) -> Vec<Symbol> {
        let members = &self.layout.fields[field].members;
        let mut contents = vec![Symbol::truth(Bit::FALSE); members.len()];
        for (value, present) in set.members() {
            match members.binary_search(&value) {
                _ if !self.allows(field, value) => stored.legal.push(!present),
                Ok(place) => contents[place] = Symbol::truth(present),
                Err(_) => stored.needs.push(Need::Value { field, value }),
            }
        }
        contents
    }

    fn planes_of(
        &mut self,
        field: usize,
        site: Site,
        content: &Symbol,
        stored: &mut Stored,
    ) -> Vec<Bit> {
        let values = &self.layout.strips[site.strip].values;
        let mut planes = vec![Bit::FALSE; values.len()];
        match self.logic.cases(content) {
            Err(_) => stored.needs.push(Need::Counters { field }),
            Ok(cases) => {
                for case in cases.iter().filter(|case| case.when != Bit::FALSE) {
                    match values.iter().position(|&value| value == case.value) {
                        Some(which) => planes[which] = case.when,
                        None if !self.allows(field, case.value) => stored.legal.push(!case.when),
                        None => stored.needs.push(Need::Value { field, value: case.value }),
                    }
                }
            }
        }
        planes.split_off(1)
    }

    fn store_counter(
        &mut self,
        field: usize,
        counter: usize,
        content: &Symbol,
        stored: &mut Stored,
    ) -> Lifted<()> {
        let sum = self.logic.as_sum(content)?;
        if sum == self.logic.counter(counter) {
            return Ok(());
        }
        let possible = self.logic.range_by_cases(&sum);
        let (declared, kept) = (self.instance.ranges[field], self.layout.counters[counter].range);
        for (op, declared, kept) in
            [(Compare::Ge, declared.low, kept.low), (Compare::Le, declared.high, kept.high)]
        {
            let is_sure = op.apply(possible.low, kept) && op.apply(possible.high, kept);
            let fits = if is_sure {
                Bit::TRUE
            } else {
                self.logic.compare(op, content, &Symbol::int(kept))?
            };
            stored.may_underflow |= op == Compare::Ge && declared != kept && !is_sure;
            match declared == kept {
                true => stored.legal.push(fits),
                false => stored.escapes.push(!fits),
            }
        }
        stored.change.counters.insert(counter, sum);
        Ok(())
    }
}

/// What comes of storing the fields that a move leaves.
struct Stored<'a> {
    needs: &'a mut Vec<Need>,
    change: Change,
    /// All hold if the fields are in their declared ranges and alphabets.
    legal: Vec<Bit>,
    /// One holds if a counter has no room for its value.
    escapes: Vec<Bit>,
    may_underflow: bool,
}
