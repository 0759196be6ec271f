//! Built-in functions, with the position left open.

use std::collections::BTreeMap;

use super::evaluate::{Evaluator, MOST_ITEMS};
use super::symbol::{Case, Item, Symbol};
use super::{Lifted, Stop};
use crate::layout::{LANES, numbers};
use crate::logic::{Bit, Flood, Sum};
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::builtins::{Meaning, boards};
use caniwin_lang::{Builtin, Expr, Op, Type, Value};

/// The vertices of a graph or the cells of a board, each in a lane of its own.
struct Vertices {
    /// By lane. A graph may leave gaps.
    names: Vec<Option<Value>>,
    neighbours: Vec<u64>,
}

impl Evaluator<'_> {
    pub fn call(&mut self, builtin: Builtin, call: &Expr) -> Lifted<Symbol> {
        let first = &call.args[0];
        Ok(match builtin {
            Builtin::Any => Symbol::truth(self.exists(first, |_, item| Ok(item.bit()))?),
            Builtin::All => Symbol::truth(!self.exists(first, |_, item| Ok(!item.bit()))?),
            Builtin::Len => self.add_up(first, |_, _| Ok(Symbol::int(1)))?,
            Builtin::Sum => self.add_up(first, |_, item| Ok(item.clone()))?,
            Builtin::Count => {
                let wanted = self.symbol(&call.args[1])?;
                self.add_up(first, |it, item| {
                    it.logic.equal(item, &wanted, first.item_type()).map(Symbol::truth)
                })?
            }
            Builtin::Min => self.extreme(first, Arith::Min)?,
            Builtin::Max => self.extreme(first, Arith::Max)?,
            Builtin::Ray => self.ray(call)?,
            Builtin::WrittenItems | Builtin::WrittenCells => self.written(call)?,
            Builtin::Reachable | Builtin::ReachableCells => self.reachable(call)?,
            _ if matches!(builtin.definition().meaning, Meaning::OfInt(_)) => {
                self.of_int(builtin, call)?
            }
            _ => {
                let arguments = self.fixed_arguments(builtin, &call.args)?;
                let size = builtin.definition().size.map_or(0, |size| size(&arguments));
                (size <= MOST_ITEMS as u128).then_some(()).ok_or(Stop::TOO_LARGE)?;
                self.logic.steps += size as usize;
                Symbol::Known(builtin.apply(&arguments)?)
            }
        })
    }

    fn fixed_arguments(&mut self, builtin: Builtin, args: &[Expr]) -> Lifted<Vec<Value>> {
        let definition = builtin.definition();
        let mut values = Vec::new();
        for (arg, takes) in args.iter().zip(definition.takes) {
            values.push(match values.is_empty() && definition.reads_only_shape {
                true => self.shape(arg)?,
                false if takes.is_collection() && arg.ty == Type::Set => {
                    self.fixed_value(arg)?.members().collect()
                }
                false => self.fixed_value(arg)?,
            });
        }
        Ok(values)
    }

    fn fixed_value(&mut self, expr: &Expr) -> Lifted<Value> {
        let symbol = self.symbol(expr)?;
        self.value(symbol, &expr.ty)
    }

    /// The move is split by the integers in it.
    fn value(&mut self, symbol: Symbol, ty: &Type) -> Lifted<Value> {
        match (symbol, ty) {
            (Symbol::Known(value), _) => Ok(value),
            (number, Type::Int) => self.number(number).map(Value::Int),
            (tuple, Type::Tuple(types)) => tuple
                .sure_items()?
                .into_iter()
                .zip(types)
                .map(|(it, ty)| self.value(it, ty))
                .collect(),
            _ => Err(Stop::OTHER_OPERATION),
        }
    }

    /// A board of the same shape.
    fn shape(&mut self, board: &Expr) -> Lifted<Value> {
        if let Op::Field(field) = board.op {
            return Ok(self.sample.fields[field].clone());
        }
        let blank = |row: &Symbol| Ok(row.sure_items()?.iter().map(|_| 0).collect::<Value>());
        self.symbol(board)?.sure_items()?.iter().map(blank).collect()
    }

    fn of_int(&mut self, builtin: Builtin, call: &Expr) -> Lifted<Symbol> {
        let argument = self.symbol(&call.args[0])?;
        if let (Builtin::Abs, Symbol::Sum(sum)) = (builtin, &argument) {
            return self.logic.calculate(Arith::Max, &argument, &Symbol::Sum(sum.times(-1)));
        }
        let result = |case: &Case| Ok(Case { value: builtin.of_int(case.value)?, ..*case });
        let cases = self.logic.cases(&argument)?.iter().map(result).collect::<Lifted<Vec<_>>>()?;
        Ok(match call.ty {
            Type::Bool => Symbol::truth(
                self.logic.any(cases.iter().filter(|it| it.value == 1).map(|it| it.when)),
            ),
            _ => self.logic.by_cases(cases),
        })
    }

    fn add_up(
        &mut self,
        source: &Expr,
        term: impl Fn(&mut Self, &Symbol) -> Lifted<Symbol>,
    ) -> Lifted<Symbol> {
        let mut total = Sum::default();
        for Item { present, symbol } in self.collect(source)? {
            let term = term(self, &symbol)?;
            let term = self.logic.as_sum(&term)?;
            total = total.plus(1, &self.logic.gated(present, &term));
            self.logic.steps += total.terms.len() / 8;
            self.count_work()?;
        }
        self.logic.modest(total).map(Symbol::of_sum)
    }

    fn extreme(&mut self, source: &Expr, op: Arith) -> Lifted<Symbol> {
        let items = self.collect(source)?;
        let is_empty = self.logic.all(items.iter().map(|item| !item.present));
        self.rule_out(is_empty)?;
        let known =
            |item: &Item| Some(Case { when: item.present, value: item.symbol.known()?.int() });
        if let Some(mut cases) = items.iter().map(known).collect::<Option<Vec<_>>>() {
            cases.sort_by_key(|case| if op == Arith::Min { case.value } else { !case.value });
            let mut is_open = Bit::TRUE;
            for Case { when, .. } in &mut cases {
                (*when, is_open) =
                    (self.logic.and(is_open, *when), self.logic.and(is_open, !*when));
                self.count_work()?;
            }
            return Ok(self.logic.by_cases(cases));
        }
        let (mut best, mut has_any) = (items[0].symbol.clone(), items[0].present);
        for Item { present, symbol } in &items[1..] {
            let better = self.logic.calculate(op, &best, symbol)?;
            let with_it = self.logic.select(has_any, [&better, symbol], &Type::Int)?;
            best = self.logic.select(*present, [&with_it, &best], &Type::Int)?;
            has_any = self.logic.or(has_any, *present);
            self.count_work()?;
        }
        Ok(best)
    }

    fn ray(&mut self, call: &Expr) -> Lifted<Symbol> {
        let mut arguments = vec![self.shape(&call.args[0])?];
        for arg in &call.args[1..5] {
            arguments.push(self.fixed_value(arg)?);
        }
        let cells = Builtin::Ray.apply(&arguments)?;
        let Some(within) = call.args.get(5) else { return Ok(Symbol::Known(cells)) };
        let (rows, within) = (self.symbol(&call.args[0])?.items(), self.collect(within)?);
        let (mut present, mut items) = (Bit::TRUE, Vec::new());
        for cell in cells.items() {
            let [row, column] = [0, 1].map(|half| cell.items()[half].int() as usize);
            let content = self.narrowed(rows[row].symbol.items()[column].symbol.clone());
            let mut is_open = Bit::FALSE;
            for passable in &within {
                let is_it = self.logic.equal(&content, &passable.symbol, &Type::Int)?;
                let passes = self.logic.and(passable.present, is_it);
                is_open = self.logic.or(is_open, passes);
            }
            present = self.logic.and(present, is_open);
            items.push(Item { present, symbol: Symbol::Known(cell.clone()) });
        }
        Ok(Symbol::list(items))
    }

    fn written(&mut self, call: &Expr) -> Lifted<Symbol> {
        let mut whole = self.symbol(&call.args[0])?;
        let (places, values) = (self.fixed_items(&call.args[1])?, self.collect(&call.args[2])?);
        let earlier = self.fixed_items(&call.args[3])?;
        // Both lists come from the same loops, but a context may settle one and not the other.
        let is_parallel = places.len() == values.len()
            && places.iter().zip(&values).all(|(place, value)| place.0 == value.present);
        is_parallel.then_some(()).ok_or(Stop::OTHER_OPERATION)?;
        for ((present, place), value) in places.into_iter().zip(values) {
            for (was_written, _) in earlier.iter().filter(|other| other.1 == place) {
                let is_twice = self.logic.and(present, *was_written);
                self.rule_out(is_twice)?;
            }
            whole = self.replaced(&whole, &numbers(&place), &mut |it, old| match present {
                Bit::TRUE => Ok(value.symbol.clone()),
                _ => it.logic.select(present, [&value.symbol, old], &Type::Int),
            })?;
        }
        Ok(whole)
    }

    /// The value of each item of a collection, after where it is present.
    pub fn fixed_items(&mut self, source: &Expr) -> Lifted<Vec<(Bit, Value)>> {
        let items = self.collect(source)?.into_iter();
        items
            .map(|Item { present, symbol }| {
                Ok((present, self.assuming(present, |it| it.value(symbol, source.item_type()))?))
            })
            .collect()
    }

    /// `whole` with something `new` in place of what these indices lead to.
    pub fn replaced(
        &mut self,
        whole: &Symbol,
        path: &[i64],
        new: &mut dyn FnMut(&mut Self, &Symbol) -> Lifted<Symbol>,
    ) -> Lifted<Symbol> {
        let [index, rest @ ..] = path else { return new(self, whole) };
        let mut items = whole.sure_items()?;
        let place = super::evaluate::place_among(items.len(), *index)?;
        items[place] = self.replaced(&items[place], rest, new)?;
        self.logic.steps += items.len();
        Ok(Symbol::sure_list(items))
    }

    fn reachable(&mut self, call: &Expr) -> Lifted<Symbol> {
        let Vertices { names, neighbours } = self.vertices(call)?;
        let lane = |name: &Value| {
            names.iter().position(|it| it.as_ref() == Some(name)).ok_or(Stop::MAY_FAIL)
        };
        let lanes_of = |it: &mut Self, source: &Expr| {
            let mut lanes = vec![Bit::FALSE; names.len()];
            for (present, name) in it.fixed_items(source)? {
                lanes[lane(&name)?] = it.logic.or(lanes[lane(&name)?], present);
            }
            Lifted::Ok(lanes)
        };
        let mut within = match call.args.get(2) {
            Some(within) => lanes_of(self, within)?,
            None => names.iter().map(|name| Bit::known(name.is_some())).collect(),
        };
        let mut starts = vec![Bit::FALSE; names.len()];
        if matches!(call.args[1].ty, Type::Int | Type::Tuple(_)) {
            let start = lane(&self.fixed_value(&call.args[1])?)?;
            (starts[start], within[start]) = (Bit::TRUE, Bit::TRUE);
        } else {
            starts = lanes_of(self, &call.args[1])?;
            for (&start, &is_within) in starts.iter().zip(&within) {
                let is_outside = self.logic.and(start, !is_within);
                self.rule_out(is_outside)?;
            }
        }
        let graph = self.logic.add_graph(neighbours);
        let reached =
            self.logic.reached(Flood { graph, starts: starts.into(), within: within.into() });
        let named =
            names.into_iter().zip(reached).filter_map(|(name, present)| Some((name?, present)));
        match call.ty {
            Type::Set => {
                Symbol::set(BTreeMap::from_iter(named.map(|(name, present)| (name.int(), present))))
            }
            _ => Ok(Symbol::list(
                named
                    .map(|(name, present)| Item { present, symbol: Symbol::Known(name) })
                    .collect(),
            )),
        }
    }

    /// Of a call of `reachable`.
    fn vertices(&mut self, call: &Expr) -> Lifted<Vertices> {
        if call.args[0].ty == Type::Graph {
            let graph = self.fixed_value(&call.args[0])?.graph().clone();
            let fits = !graph.is_directed() && graph.span().high < LANES as i64;
            fits.then_some(()).ok_or(Stop::OTHER_GRAPH)?;
            let places = (0..=graph.span().high).map(|vertex| graph.place_of(vertex));
            let word =
                |place| graph.neighbours_at(place).iter().fold(0, |all, next| all | 1 << next);
            return Ok(Vertices {
                names: places
                    .clone()
                    .zip(0..)
                    .map(|(place, vertex)| place.map(|_| Value::Int(vertex)))
                    .collect(),
                neighbours: places.map(|place| place.map_or(0, word)).collect(),
            });
        }
        let cells = Builtin::Cells.apply(&[self.shape(&call.args[0])?])?;
        (cells.items().len() <= LANES).then_some(()).ok_or(Stop::OTHER_GRAPH)?;
        let steps = boards::steps(call.args.get(3).map(|it| self.fixed_number(it)).transpose()?)?;
        let places: Vec<Vec<i64>> = cells.items().iter().map(numbers).collect();
        let word = |from: &Vec<i64>| {
            let touches = |to: &[i64]| steps.contains(&[to[0] - from[0], to[1] - from[1]]);
            places.iter().zip(0..).map(|(to, lane)| u64::from(touches(to)) << lane).sum()
        };
        self.logic.steps += places.len() * places.len() / 8;
        Ok(Vertices {
            names: cells.items().iter().cloned().map(Some).collect(),
            neighbours: places.iter().map(word).collect(),
        })
    }
}
