//! The inputs that a command ranges over: which are free, within what bounds, and the start that each
//! assignment gives. `table/` goes through boxes of a space, and `cases/` lists and samples it.

mod boxes;
mod case;
mod coverage;
mod draw;
mod quantity;
mod shape;
mod tally;
mod weak_spots;

use std::sync::Arc;

pub(crate) use boxes::advance;
pub use boxes::{combinations, points, row_count};
pub use case::{Case, Filling};
pub use coverage::Coverage;
pub use draw::draw_integer;
pub use quantity::Quantity;
pub use shape::{Shape, Signs, outer_range};
pub(crate) use shape::{extent, rows_of};
pub use tally::Tally;

use crate::refusal::Refusal;
use crate::{Given, Inputs, Method};
use caniwin_core::runtime::Result;
use caniwin_core::values::{Measure, Outcome};
use caniwin_lang::{ContestFormat, Declaration, Interval, Layout, Program, Structure, Value};

/// An input that was left out or given a range.
#[derive(Clone, Debug)]
pub struct Free {
    pub part: usize,
    pub slot: usize,
    pub shape: Shape,
    /// Where tables take an integer. One that is left out and has no least value starts from 0.
    pub range: Interval,
    pub is_left_out: bool,
}

impl Free {
    fn of(inputs: &Inputs, part: usize, slot: usize, layout: Option<&Layout>) -> Option<Self> {
        let own = &inputs.parts[part];
        let (declaration, bound) = (&own.program.declarations[slot], own.bound(slot));
        let declared = own.declared(slot);
        let (range, is_left_out) = match own.given[slot] {
            Given::Range(range) => (range.meet(declared), false),
            Given::Nothing if declaration.is_input() => (shape::from_origin(declared), true),
            Given::Nothing | Given::One(_) | Given::Inherited => return None,
        };
        let is_of_parts = layout.and_then(Layout::parts) == Some(slot);
        let structure = if is_of_parts { Structure::Parts } else { Structure::of(declaration) };
        let mut shape = Shape::new(&own.program, declaration, structure, bound);
        // A contest has no empty collections unless it says so.
        if (layout.is_some() || own.program.format.input.is_some()) && bound.len.is_none() {
            shape.len.low = 1;
        }
        Some(Self { part, slot, shape, range, is_left_out })
    }

    pub fn is_integer(&self) -> bool {
        self.shape.structure == Structure::Int
    }
}

/// All the starts that some inputs leave open, and what is asked of each.
#[derive(Clone, Debug)]
pub struct Space {
    pub inputs: Inputs,
    /// Of the first part. Only a table has others.
    pub program: Arc<Program>,
    /// In declared order.
    pub free: Vec<Free>,
    pub quantity: Quantity,
    pub method: Method,
    pub format: ContestFormat,
    /// Pins the length of each list that was left out, for a proof about that length alone.
    pub lengths: Option<Vec<usize>>,
}

impl Space {
    fn over(inputs: Inputs, quantity: Quantity, format: ContestFormat) -> Result<Self> {
        let (program, layout) = (inputs.parts[0].program.clone(), format.input.as_ref());
        if quantity == Quantity::Score && !program.scores() {
            return Err(Refusal::NoScore(program.name.to_string()).into());
        }
        let mut programs: Vec<&Program> = inputs.parts.iter().map(|part| &*part.program).collect();
        if layout.and_then(Layout::parts).is_some() {
            programs.push(&program);
        }
        let misere = programs.iter().any(|program| program.misere);
        let method = Method::of(programs.into_iter(), misere, quantity == Quantity::Grundy)?;
        let free = inputs.slots().filter_map(|(part, slot)| Free::of(&inputs, part, slot, layout));
        let free = free.collect();
        Ok(Self { inputs, program, free, quantity, method, format, lengths: None })
    }

    /// The starts of one game that a formula or a claim is about, whatever a filter says.
    pub fn new(inputs: &Inputs, quantity: Quantity) -> Result<Self> {
        if inputs.parts.len() != 1 {
            return Err(Refusal::FormulaOfSum.into());
        }
        Self::over(Inputs { filter: None, ..inputs.clone() }, quantity, ContestFormat::default())
    }

    /// The rows of a table, in which every input has a value or a range.
    pub fn of_rows(inputs: &Inputs, grundy: bool) -> Result<Self> {
        inputs.require_all()?;
        let quantity = Quantity::grundy_if(grundy);
        Ok(Self::over(inputs.clone(), quantity, ContestFormat::default())?.within(&inputs.ranges()))
    }

    /// The same rows, each with its remoteness.
    pub(crate) fn of_remoteness(inputs: &Inputs) -> Result<Self> {
        let rows = Self::of_rows(inputs, false)?;
        Ok(Self { method: rows.method.for_remoteness()?, ..rows })
    }

    /// For rows that were to get Grundy values, and have met a cycle: the same rows with their outcomes.
    pub fn allowing_cycles(&self) -> Option<Self> {
        let with_outcomes =
            || Self { method: Method::NORMAL_SUM, quantity: Quantity::Wins, ..self.clone() };
        matches!(self.method, Method::ByParts(_)).then(with_outcomes)
    }

    /// The cases that a contest can put to a program.
    pub fn of_contest(inputs: &Inputs, format: ContestFormat) -> Result<Self> {
        if inputs.parts.len() != 1 {
            return Err(Refusal::CasesOfSum.into());
        }
        let space = Self::over(inputs.clone(), Quantity::Wins, format)?;
        for (slot, declaration) in space.program.declarations.iter().enumerate() {
            let (name, layout) = (&declaration.name, space.format.input.as_ref());
            if space.parts_slot() == Some(slot) && matches!(space.given()[slot], Given::One(_)) {
                return Err(Refusal::ValueForParts(name.to_string()).into());
            } else if space.varies(slot) && layout.is_some_and(|layout| !layout.reads(slot)) {
                return Err(Refusal::Unread(name.to_string()).into());
            }
        }
        space.require_sound_bounds()?;
        Ok(space)
    }

    /// Fails if a bound such as `len(a)=1..9` makes no sense for its input, or leaves it no value.
    pub fn require_sound_bounds(&self) -> Result<()> {
        self.free.iter().try_for_each(|free| {
            let bound = self.inputs.parts[free.part].bound(free.slot);
            free.shape.require_sound(&self.declaration(free).name, bound)
        })
    }

    /// Every position of the game with these parameters, whether or not play can start there.
    pub fn of_positions(&self) -> Result<Self> {
        let mut program = (*self.program).clone();
        program.requirements.retain(|(_, condition)| !condition.depends_on_state());
        let mut given = self.given().to_vec();
        for (declaration, given) in program.declarations.iter_mut().zip(&mut given) {
            if !declaration.is_param || matches!(given, Given::Range(_)) {
                declaration.start = None;
                *given = Given::Nothing;
            }
        }
        Self::new(&Inputs::of(Arc::new(program), given), self.quantity)
    }

    /// The same inputs, with another question about them.
    pub fn asking(&self, quantity: Quantity) -> Result<Self> {
        let inputs = Inputs {
            turn: self.inputs.turn,
            ..Inputs::of(self.program.clone(), self.given().to_vec())
        };
        Self::new(&inputs, quantity)
    }

    pub fn with_lengths(mut self, lengths: Vec<usize>) -> Self {
        let lists = self.free.iter_mut().filter(|free| !free.is_integer());
        for (list, &len) in lists.zip(&lengths) {
            list.shape.len = Interval::point(len as i64);
        }
        Self { lengths: Some(lengths), ..self }
    }

    pub fn starting_with(mut self, turn: u8) -> Self {
        self.inputs.turn = turn;
        self
    }

    /// Gives a free input one value.
    pub fn fix(&mut self, slot: usize, value: Value) {
        self.inputs.parts[0].given[slot] = Given::One(value);
        self.free.retain(|free| free.slot != slot);
    }

    /// With only integers left free, as a table needs.
    pub fn filled(&self, filling: &[Value]) -> Self {
        let mut filled = self.clone();
        for (slot, value) in self.unfilled_slots().zip(filling) {
            filled.fix(slot, value.clone());
        }
        filled
    }

    pub fn given(&self) -> &[Given] {
        &self.inputs.parts[0].given
    }

    /// The values of the parameters that were given one.
    pub fn fixed_params(&self) -> impl Iterator<Item = Value> {
        let declarations = self.program.declarations.iter().zip(self.given());
        let params = declarations.filter(|(declaration, _)| declaration.is_param);
        params.filter_map(|(_, given)| given.value().cloned())
    }

    pub fn declaration(&self, free: &Free) -> &Declaration {
        &self.inputs.parts[free.part].program.declarations[free.slot]
    }

    pub fn varies(&self, slot: usize) -> bool {
        self.free.iter().any(|free| free.slot == slot)
    }

    /// The free integers. A *point* has a value for each, and a *box* a range.
    pub fn variables(&self) -> Vec<&Free> {
        self.free.iter().filter(|free| free.is_integer()).collect()
    }

    /// The only free input, if that is the one field of one game, and nothing else starts from it.
    pub fn heap_axis(&self) -> Option<&Free> {
        let ([axis], [_]) = (&self.free[..], &self.inputs.parts[..]) else { return None };
        let is_heap = self.program.heap_slot() == Some(axis.slot);
        (is_heap && self.program.is_plain_input(axis.slot)).then_some(axis)
    }

    pub fn names(&self) -> Vec<String> {
        self.variables().iter().map(|free| self.declaration(free).name.to_string()).collect()
    }

    /// The other free inputs. A [`Filling`] has a value for each.
    pub fn non_integers(&self) -> impl Iterator<Item = &Free> {
        self.free.iter().filter(|free| !free.is_integer())
    }

    pub fn unfilled(&self) -> impl Iterator<Item = &Declaration> {
        self.non_integers().map(|free| self.declaration(free))
    }

    pub fn unfilled_slots(&self) -> impl Iterator<Item = usize> {
        self.non_integers().map(|free| free.slot)
    }

    pub fn has_collections(&self) -> bool {
        self.free.iter().any(|free| !free.shape.structure.is_scalar())
    }

    /// Of the field that a contest gives once for each part of a sum.
    fn parts_slot(&self) -> Option<usize> {
        self.format.input.as_ref().and_then(Layout::parts)
    }

    pub fn measure(&self) -> Measure {
        self.method.measure()
    }

    /// What a formula must give for an engine's value.
    pub fn expected(&self, value: i64) -> i64 {
        match self.quantity {
            Quantity::Wins => (self.measure().outcome(value) == Outcome::Win).into(),
            Quantity::Grundy => value,
            Quantity::Score => self.program.score_sign(self.inputs.turn) * value,
        }
    }

    /// Of what a formula gives.
    pub fn is_no_win(&self, expected: i64) -> bool {
        match self.quantity {
            Quantity::Wins | Quantity::Grundy => expected == 0,
            Quantity::Score => self.program.score_sign(self.inputs.turn) * expected.signum() <= 0,
        }
    }

    pub fn is_draw(&self, value: i64) -> bool {
        self.measure().outcome(value) == Outcome::Draw
    }
}
