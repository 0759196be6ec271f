//! Which cells a move's assignments change.

use std::collections::BTreeSet;

use super::Grounder;
use super::condition::{Condition, Literal};
use super::layout::{Growth, Source};
use super::symbol::{Progress, Stuck, Symbol, member};
use caniwin_lang::arithmetic::Compare;
use caniwin_lang::{MoveRule, Value};

/// The cells that a move changes, and what it writes that the layout has no room for.
#[derive(Default)]
struct Changes {
    writes: Vec<Literal>,
    growths: Vec<Growth>,
    is_illegal: bool,
}

impl Grounder<'_> {
    /// `None` if the move is not legal, or must wait for a larger layout. `turn` is who moves next.
    pub(super) fn writes(&mut self, rule: &MoveRule, turn: u8) -> Progress<Option<Vec<Literal>>> {
        let after = self.assign(rule)?;
        self.evaluator.spend(self.layout.cells.len())?;
        let mut changes = Changes::default();
        for (index, layer) in self.layout.layers.iter().enumerate() {
            match &layer.source {
                Source::Members { fields, members } => {
                    let mut all: BTreeSet<i64> = members.clone();
                    fields
                        .iter()
                        .for_each(|&field| all.extend(after[field].items().iter().map(member)));
                    let sets: Vec<_> = fields.iter().map(|&field| (field, &after[field])).collect();
                    all.into_iter().try_for_each(|member| {
                        self.change_member(index, &sets, member, turn, &mut changes)
                    })?;
                }
                Source::Items { field, like } => {
                    let mut items = Vec::new();
                    self.flatten(&after[*field], like, &mut items)?;
                    let mut old = Vec::new();
                    self.flatten(&self.unchanged[*field], like, &mut old)?;
                    for (cell, (new, _)) in layer
                        .cells_from_first()
                        .zip(items.iter().zip(&old))
                        .filter(|(_, (new, old))| !self.is_same(new, old))
                    {
                        let value = self.evaluator.case.number(new)?;
                        changes.is_illegal |= !self.allows(*field, value);
                        match layer.only(value) {
                            Some(values) => changes.writes.push(Literal { cell, values }),
                            None => changes.growths.push(Growth::Value { layer: index, value }),
                        }
                    }
                }
            }
        }
        if changes.is_illegal {
            return Ok(None);
        }
        self.growths.extend(&changes.growths);
        Ok(changes.growths.is_empty().then_some(changes.writes))
    }

    fn allows(&self, field: usize, item: i64) -> bool {
        self.instance.program.field(field).allows(&item.into(), self.instance.ranges[field])
    }

    /// The fields after the move.
    fn assign(&mut self, rule: &MoveRule) -> Progress<Vec<Symbol>> {
        let (mut after, mut written) = (self.evaluator.fields.clone(), Vec::new());
        for assignment in rule.assignments() {
            let path: Vec<i64> = assignment
                .cells
                .iter()
                .map(|index| self.evaluator.number(index))
                .collect::<Progress<_>>()?;
            let overlaps = |(field, earlier): &(usize, Vec<i64>)| {
                *field == assignment.field && earlier.iter().zip(&path).all(|(a, b)| a == b)
            };
            if written.iter().any(overlaps) {
                return Err(Stuck::Unfit);
            }
            let value = self.evaluator.symbol(&assignment.value)?;
            after[assignment.field] = replaced(&after[assignment.field], &path, value)?;
            written.push((assignment.field, path));
        }
        Ok(after)
    }

    /// Adds the numbers inside `symbol`, which must have the shape of `like`.
    fn flatten(&self, symbol: &Symbol, like: &Value, items: &mut Vec<Symbol>) -> Progress<()> {
        let Value::List(shapes) = like else {
            items.push(symbol.clone());
            return Ok(());
        };
        let own = self.evaluator.case.definite(symbol)?;
        if own.len() != shapes.len() {
            return Err(Stuck::Unfit);
        }
        own.iter().zip(&**shapes).try_for_each(|(item, like)| self.flatten(item, like, items))
    }

    fn is_same(&self, new: &Symbol, old: &Symbol) -> bool {
        let case = &self.evaluator.case;
        match old {
            _ if new == old => true,
            Symbol::Truth(old) => new.condition().under(&case.allowed) == old.under(&case.allowed),
            _ => case
                .compare(Compare::Eq, new, old)
                .is_ok_and(|same| same.under(&case.allowed) == Condition::TRUE),
        }
    }

    fn change_member(
        &self,
        layer: usize,
        sets: &[(usize, &Symbol)],
        wanted: i64,
        turn: u8,
        changes: &mut Changes,
    ) -> Progress<()> {
        let case = &self.evaluator.case;
        let holds = |set: &Symbol| {
            let members = set.items();
            let place = members.binary_search_by_key(&wanted, member);
            place.map_or(Condition::Known(false), |place| members[place].guard.under(&case.allowed))
        };
        if sets.iter().all(|&(field, set)| holds(set) == holds(&self.unchanged[field])) {
            return Ok(());
        }
        let mut value = 0;
        for (place, &(field, set)) in sets.iter().enumerate() {
            if case.decide(&holds(set))? {
                if value != 0 {
                    return Err(Stuck::Unfit);
                }
                value = self.layout.value_of_set(place, turn);
                changes.is_illegal |= !self.allows(field, wanted);
            }
        }
        match self.layout.layers[layer].cell_of(wanted) {
            Some(cell) => changes.writes.push(Literal { cell, values: 1 << value }),
            None => changes
                .growths
                .extend((value != 0).then_some(Growth::Member { layer, member: wanted })),
        }
        Ok(())
    }
}

/// `whole` with `value` at the end of a path of indices.
fn replaced(whole: &Symbol, path: &[i64], value: Symbol) -> Progress<Symbol> {
    let Some((&index, deeper)) = path.split_first() else { return Ok(value) };
    let mut items = whole.items().to_vec();
    let target =
        usize::try_from(index).ok().and_then(|index| items.get_mut(index)).ok_or(Stuck::Unfit)?;
    target.item = replaced(&target.item, deeper, value)?;
    Ok(Symbol::Items(items.into()))
}
