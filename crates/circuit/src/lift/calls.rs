//! Built-in functions, with the position left open.

use super::evaluate::{Evaluator, MOST_ITEMS};
use super::symbol::{Case, Item, Symbol, type_at};
use super::{Lifted, Stop};
use crate::layout::numbers;
use crate::logic::{Bit, Sum};
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::builtins::Meaning;
use caniwin_lang::{Builtin, Expr, Op, Type, Value};

impl Evaluator<'_> {
    pub fn call(&mut self, builtin: Builtin, call: &Expr) -> Lifted<Symbol> {
        let first = &call.args[0];
        Ok(match builtin {
            Builtin::Any => Symbol::truth(self.exists(first, |_, item| Ok(item.bit()))?),
            Builtin::All => Symbol::truth(!self.exists(first, |_, item| Ok(!item.bit()))?),
            Builtin::Len if let (Op::Field(field), Type::List(_)) = (&first.op, &first.ty) => {
                Symbol::int(self.sample.fields[*field].items().len() as i64)
            }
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
            Builtin::Reachable | Builtin::ReachableCells | Builtin::ReachableByEdges => {
                self.reachable(builtin, call)?
            }
            Builtin::Components | Builtin::ComponentsOfCells | Builtin::ComponentsByEdges => {
                self.components(builtin, call)?
            }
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

    pub fn fixed_value(&mut self, expr: &Expr) -> Lifted<Value> {
        let symbol = self.symbol(expr)?;
        self.value(symbol, &expr.ty)
    }

    /// The move is split by all that is open in it.
    fn value(&mut self, symbol: Symbol, ty: &Type) -> Lifted<Value> {
        match (symbol, ty) {
            (Symbol::Known(value), _) => Ok(value),
            (number, Type::Int) => self.number(number).map(Value::Int),
            (truth, Type::Bool) => self.decide(truth.bit()).map(Value::Bool),
            (collection, _) => {
                let mut values = Vec::new();
                for (place, Item { present, symbol }) in collection.items().iter().enumerate() {
                    if self.decide(*present)? {
                        values.push(self.value(symbol.clone(), type_at(ty, place))?);
                    }
                }
                Ok(match ty {
                    Type::Set => Value::set_of(values.iter().map(Value::int))?,
                    _ => values.into_iter().collect(),
                })
            }
        }
    }

    /// A board of the same shape.
    pub fn shape(&mut self, board: &Expr) -> Lifted<Value> {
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
}
