//! The combinations of inputs that a table runs over.

use std::sync::Arc;

use crate::Given;
use crate::{Inputs, Method};
use caniwin_core::runtime::{Budget, Result};
use caniwin_lang::{Declaration, Instance, Interval, Value};

/// An input that runs over a range.
#[derive(Clone, Copy)]
pub struct Axis {
    pub part: usize,
    pub slot: usize,
    pub column: usize,
    /// Already cut to the declared range, where that is constant.
    pub range: Interval,
}

pub struct Grid<'a> {
    pub inputs: &'a Inputs,
    pub axes: Vec<Axis>,
}

/// The part and declaration behind each input column.
pub(crate) fn columns(inputs: &Inputs) -> Vec<(usize, usize)> {
    let mut found = Vec::new();
    for (index, part) in inputs.parts.iter().enumerate() {
        for (slot, given) in part.given.iter().enumerate() {
            let is_input = part.program.declarations[slot].is_input();
            if matches!((given, is_input), (Given::Range(_), _) | (Given::One(_), true)) {
                found.push((index, slot));
            }
        }
    }
    found
}

impl<'a> Grid<'a> {
    pub fn new(inputs: &'a Inputs) -> Self {
        let axis = |(column, (part, slot)): (usize, (usize, usize))| {
            let Given::Range(range) = inputs.parts[part].given[slot] else { return None };
            let declared = inputs.parts[part].program.declarations[slot].constant_range();
            Some(Axis { part, slot, column, range: range.meet(declared.unwrap_or(Interval::ALL)) })
        };
        Self { inputs, axes: columns(inputs).into_iter().enumerate().filter_map(axis).collect() }
    }

    pub fn method(&self, grundy: bool) -> Result<Method> {
        self.inputs.require_all()?;
        let programs = self.inputs.parts.iter().map(|part| &*part.program);
        Method::of(programs.clone(), programs.clone().any(|program| program.misere), grundy)
    }

    pub fn row_count(&self) -> u128 {
        count(&self.axes)
    }

    /// How many rows come before the one at `point`.
    pub(super) fn rows_before(&self, point: &[i64]) -> u128 {
        self.axes.iter().zip(point).fold(0, |rows, (axis, value)| {
            let offset = value.abs_diff(axis.range.low).into();
            rows.saturating_mul(axis.range.count()).saturating_add(offset)
        })
    }

    /// For a table of all the rows over the only field of one game: that game, and the range.
    pub(super) fn as_heaps(
        &self,
        method: Method,
        budget: &Budget,
    ) -> Result<Option<(Arc<Instance>, Interval)>> {
        let ([axis], [part]) = (&self.axes[..], &self.inputs.parts[..]) else { return Ok(None) };
        let is_heap =
            part.program.heap_slot() == Some(axis.slot) && part.program.is_plain_input(axis.slot);
        let is_whole = self.inputs.filter.is_none() && !axis.range.is_empty();
        if !is_heap || !is_whole || matches!(method, Method::Jointly { .. }) {
            return Ok(None);
        }
        let mut inputs = self.inputs.clone();
        self.place(&mut inputs, &[axis.range.low]);
        let Ok(mut position) = inputs.position_or_refusal(budget)? else { return Ok(None) };
        let instance = position.parts.remove(0).instance;
        let range = axis.range.meet(instance.ranges[0]);
        Ok(Some((instance, range)))
    }

    /// Each combination of the axes, in table order.
    pub fn points(&self) -> impl Iterator<Item = Vec<i64>> {
        let first =
            (self.row_count() > 0).then(|| self.axes.iter().map(|axis| axis.range.low).collect());
        std::iter::successors(first, |point: &Vec<i64>| {
            let mut next = point.clone();
            advance(&self.axes, &mut next).then_some(next)
        })
    }

    pub fn declaration(&self, axis: &Axis) -> &Declaration {
        &self.inputs.parts[axis.part].program.declarations[axis.slot]
    }

    /// The input columns, with 0 in those that vary.
    pub fn first_row(&self) -> Vec<Value> {
        let value = |(part, slot): (usize, usize)| match &self.inputs.parts[part].given[slot] {
            Given::One(value) => self.inputs.parts[part].program.declarations[slot].present(value),
            _ => Value::Int(0),
        };
        columns(self.inputs).into_iter().map(value).collect()
    }

    /// Fixes each axis of `inputs`, a copy of the grid's own, at its value in `point`.
    pub fn place(&self, inputs: &mut Inputs, point: &[i64]) {
        for (axis, &value) in self.axes.iter().zip(point) {
            inputs.parts[axis.part].given[axis.slot] = Given::One(value.into());
        }
    }
}

/// How many combinations the axes have.
pub(super) fn count(axes: &[Axis]) -> u128 {
    axes.iter().fold(1, |count, axis| count.saturating_mul(axis.range.count()))
}

/// Steps `point` to the next combination, or returns false after the last.
pub(super) fn advance(axes: &[Axis], point: &mut [i64]) -> bool {
    for (axis, value) in axes.iter().zip(point).rev() {
        if *value < axis.range.high {
            *value += 1;
            return true;
        }
        *value = axis.range.low;
    }
    false
}
