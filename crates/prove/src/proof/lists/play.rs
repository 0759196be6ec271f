//! Any position of rules over integers and lists, and what a move makes of it.

use super::encoder::{Encoder, Term};
use super::facts::PLACE;
use super::sequence::{Sequence, choose};
use crate::proof::list_formula::Recipe;
use crate::proof::smt::{self, all, any, not};
use crate::proof::{Halt, Proving};
use caniwin_core::runtime::Budget;
use caniwin_core::values::Outcome;
use caniwin_lang::{Builtin, Clause, Declaration, Expr, MoveRule, Op, Program, Type, Who};
use caniwin_solve::space::Space;

/// Whether some ending holds, and then whether the player to move has won.
pub struct Ended {
    pub holds: String,
    pub wins: String,
}

impl Encoder {
    /// For every position in the declared ranges, with the parameters that `space` allows.
    pub fn at_any_position(space: &Space, budget: &Budget) -> Proving<Self> {
        let mut encoder = Self::new(budget);
        for (declared, given) in space.program.declarations.iter().zip(space.given()) {
            let start = match (given.value(), declared.start.as_ref().map(|start| &start.op)) {
                (Some(value), _) | (None, Some(Op::Const(value))) => Some(value),
                (None, None) => None,
                (None, Some(_)) => {
                    return Err(Halt::because("the prover takes no start that is computed"));
                }
            };
            let is_given_a_range = matches!(given, caniwin_solve::Given::Range(_));
            let term = match start.filter(|_| declared.is_param && !is_given_a_range) {
                Some(value) => encoder.constant(value)?,
                None => encoder.any_value(declared)?,
            };
            if declared.is_param { &mut encoder.params } else { &mut encoder.fields }.push(term);
        }
        Ok(encoder)
    }

    fn any_value(&mut self, declared: &Declaration) -> Proving<Term> {
        let is_allowed = self.allowed(declared)?;
        if declared.ty == Type::Int {
            let number = self.facts.integer("number");
            self.facts.assert(is_allowed(&number));
            return Ok(Term::Scalar(number));
        } else if declared.ty != Type::ints() {
            return Err(Halt::because(format!("the prover takes no {}", declared.name)));
        }
        let (len, items) = (self.facts.integer("len"), self.facts.declare("items", "(Int) Int"));
        let list = Sequence::of(&len, format!("({items} {PLACE})"));
        self.facts.assert(format!("(>= {len} 0)"));
        self.facts.assert_for_all(not(&list.some_item(|item| not(&is_allowed(item)))));
        self.facts.note_place("0".into());
        self.tie_to_length(&list)?;
        Ok(Term::List(list))
    }

    /// Whether a number is in the declared range or alphabet.
    fn allowed(&mut self, declared: &Declaration) -> Proving<impl Fn(&str) -> String + use<>> {
        let mut end = |end: &Option<Expr>| end.as_ref().map(|end| self.scalar(end)).transpose();
        let (low, high) = (end(&declared.low)?, end(&declared.high)?);
        let codes = declared.alphabet.as_ref().map(|alphabet| alphabet.codes().to_vec());
        Ok(move |number: &str| match &codes {
            Some(codes) => {
                any(codes.iter().map(|&code| format!("(= {number} {})", smt::number(code))))
            }
            None => {
                let above = low.iter().map(|low| format!("(>= {number} {low})"));
                all(above.chain(high.iter().map(|high| format!("(<= {number} {high})"))))
            }
        })
    }

    /// Of the endings that are tested after a move, or else of the others.
    pub fn ended(&mut self, program: &Program, of_mover: bool) -> Proving<Ended> {
        let mut ended = Ended { holds: "false".into(), wins: "false".into() };
        for ending in program.endings.iter().filter(|it| (it.who == Who::Mover) == of_mover) {
            let holds = self.assuming(not(&ended.holds), |it| it.scalar(&ending.condition))?;
            let wins = (program.result_of(ending, 0) == Outcome::Win).to_string();
            ended = Ended {
                wins: choose(&ended.holds, &ended.wins, &wins),
                holds: any([ended.holds, holds]),
            };
        }
        Ok(ended)
    }

    /// Makes a move of `rule`, which is any move unless it has a `recipe`, and runs `job` on what it
    /// leaves. All that `job` gives means something only where the move is legal, which comes first.
    pub fn after_move<T>(
        &mut self,
        program: &Program,
        rule: &MoveRule,
        recipe: Option<&Recipe>,
        job: impl FnOnce(&mut Self) -> Proving<T>,
    ) -> Proving<(String, T)> {
        let (fields, outer) = (self.fields.clone(), self.path.len());
        self.facts.begin_move();
        let mut choices = recipe.map(|recipe| recipe.choices.iter());
        for clause in &rule.clauses {
            let holds = match clause {
                Clause::If(condition) => self.scalar(condition)?,
                Clause::Let(slot, value) => {
                    let value = self.term(value)?;
                    self.locals.insert(*slot, value);
                    continue;
                }
                Clause::For(slots, source) => {
                    let [slot] = slots[..] else {
                        return Err(Halt::because("the prover takes no loop over pairs"));
                    };
                    self.bind(slot, source, choices.as_mut().and_then(Iterator::next))?
                }
            };
            self.path.push(holds);
        }
        let is_in_range = self.assign(program, rule)?;
        self.path.push(is_in_range);
        let result = job(self)?;
        self.facts.end_move();
        self.fields = fields;
        Ok((all(self.path.split_off(outer)), result))
    }

    /// Gives a loop variable the value of `choice`, or any. Says whether the loop has that value.
    fn bind(&mut self, slot: usize, source: &Expr, choice: Option<&Expr>) -> Proving<String> {
        let chosen = choice.map(|choice| self.apart(|it| it.term(choice))).transpose()?;
        let (chosen, fails) =
            chosen.map_or((None, "false".into()), |(term, fails)| (Some(term), fails));
        let (value, is_offered) = match (&source.op, chosen) {
            // A recipe only ever picks from the list.
            (Op::Call(Builtin::Subsets | Builtin::Sublists), chosen) => {
                let whole = self.list(&source.args[0])?;
                (chosen.map_or_else(|| self.any_part_of(whole).map(Term::List), Ok)?, "true".into())
            }
            (_, chosen) => {
                let number = self.facts.integer("choice");
                if let Some(Term::Scalar(chosen)) = chosen {
                    self.facts.assert(format!("(= {number} {chosen})"));
                }
                if *source.item_type() != Type::Int {
                    return Err(Halt::because(
                        "the prover takes only loops over numbers and subsets",
                    ));
                }
                let list = self.list(source)?;
                let is_offered = match source.op {
                    // Most such numbers are amounts, and an index is noted where it is used.
                    Op::Range if list.is_of_places() => {
                        super::facts::at(&list.runs[0].is_present, &number)
                    }
                    _ => self.contains(&list, &number)?,
                };
                (Term::Scalar(number), is_offered)
            }
        };
        self.locals.insert(slot, value);
        Ok(all([not(&fails), is_offered]))
    }

    /// Gives the fields their new values, and says whether those are in range.
    fn assign(&mut self, program: &Program, rule: &MoveRule) -> Proving<String> {
        let (mut fields, mut conditions) = (self.fields.clone(), Vec::new());
        let mut written: Vec<(usize, String)> = Vec::new();
        for assignment in rule.assignments() {
            let (field, is_allowed) =
                (assignment.field, self.allowed(program.field(assignment.field))?);
            let value = self.term(&assignment.value)?;
            conditions.push(match &value {
                Term::Scalar(number) => is_allowed(number),
                Term::List(list) => {
                    self.tie_to_length(list)?;
                    not(&self.exists(list, |item| not(&is_allowed(item)))?)
                }
            });
            fields[field] = match (&assignment.cells[..], &fields[field], value) {
                ([index], Term::List(list), Term::Scalar(item)) => {
                    let index = self.index_into(list, index)?;
                    let earlier = written.iter().filter(|it| it.0 == field);
                    self.fail_if(any(earlier.map(|(_, other)| format!("(= {index} {other})"))));
                    let list = list.clone().with_item(&index, &item).expect("a field has an order");
                    written.push((field, index));
                    Term::List(list)
                }
                (_, _, whole) => whole,
            };
        }
        self.fields = fields;
        Ok(all(conditions))
    }
}
