//! Typed rules.

use std::sync::Arc;

use super::diagnostic::{Diagnostic, Span};
use super::{ContestFormat, Declaration, Expr, Notation, Objective, Op};
use caniwin_core::runtime::Error;
use caniwin_core::values::Outcome;

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub name: String,
    pub source: String,
    /// Where text that is no part of the rules begins in `source`, and what messages call it.
    pub addition: Option<(usize, &'static str)>,
    /// Of every parameter, field and shorthand.
    pub names: Vec<String>,
    pub declarations: Vec<Declaration>,
    /// The place among the declarations of each field.
    pub field_slots: Vec<usize>,
    /// Each precondition, with the number of declarations before it.
    pub requirements: Vec<(usize, Expr)>,
    pub moves: Vec<MoveRule>,
    pub endings: Vec<Ending>,
    pub payoff: Option<Expr>,
    /// Where both players add to one total. The scores above are then already those of each mover.
    pub objective: Option<Objective>,
    pub format: ContestFormat,
    pub misere: bool,
    /// Whether a position's value can depend on who is to move.
    pub uses_turn: bool,
    /// Whether these are the rules of `value:TEXT`, whose only field spells the position's value.
    pub spells_value: bool,
    /// Whether the only field is one item of the list that `source` declares.
    pub is_of_one_item: bool,
    /// Whether these are a normal form of the rules in `source`, and may declare other names than those.
    pub is_normal: bool,
    /// How many slots [`Op::Local`] needs.
    pub locals: usize,
}

/// A family of moves.
#[derive(Clone, Debug)]
pub struct MoveRule {
    /// The place among the written moves of the one that it is, or is derived from.
    pub statement: usize,
    pub name: Option<Arc<str>>,
    pub clauses: Vec<Clause>,
    /// The name and slot of each loop variable.
    pub variables: Vec<(Arc<str>, usize)>,
    /// The slots of the loop variables that hold characters.
    pub characters: Vec<usize>,
    pub effect: Effect,
    pub score: Option<Expr>,
    /// Where it holds, the mover also makes the next move.
    pub again: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Clause {
    For(Vec<usize>, Expr),
    If(Expr),
    /// Gives a local its value. It is no part of the move's name.
    Let(usize, Expr),
}

#[derive(Clone, Debug)]
pub enum Effect {
    Assign(Vec<Assignment>),
    /// A list of field values, or of tuples where there are several fields.
    Into(Expr),
}

#[derive(Clone, Debug)]
pub struct Assignment {
    pub field: usize,
    /// The indices of what is written: none for the whole field, and two for a cell of a board.
    pub cells: Vec<Expr>,
    pub value: Expr,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Who {
    Mover,
    Next,
    First,
    Second,
}

#[derive(Clone, Debug)]
pub struct Ending {
    pub who: Who,
    /// What happens to `who`, before misère play is applied.
    pub result: Outcome,
    pub condition: Expr,
}

impl Program {
    /// Whether a word with no name can fill it: an input, or the board of a game that has none.
    pub fn is_positional(&self, declaration: &Declaration) -> bool {
        declaration.is_input()
            || declaration.notation == Notation::Board && self.input_names().next().is_none()
    }

    /// Whether a value for it may look like the name of a game.
    pub fn takes_words(&self) -> bool {
        let is_wordlike =
            |input: &Declaration| input.is_input() && input.notation != Notation::Plain;
        self.declarations.iter().any(is_wordlike)
    }

    pub fn takes_text(&self) -> bool {
        self.declarations.iter().any(|declaration| declaration.is_input() && declaration.is_text())
    }

    pub fn input_names(&self) -> impl Iterator<Item = &str> {
        let inputs = self.declarations.iter().filter(|declaration| declaration.is_input());
        inputs.map(|declaration| &*declaration.name)
    }

    /// The declaration of a parameter or a field.
    pub fn declaration_named_by(&self, op: &Op) -> Option<&Declaration> {
        match *op {
            Op::Param(index) => self.params().nth(index),
            Op::Field(index) => Some(self.field(index)),
            _ => None,
        }
    }

    pub(crate) fn is_board(&self, expr: &Expr) -> bool {
        self.declaration_named_by(&expr.op)
            .is_some_and(|declared| declared.notation == Notation::Board)
    }

    /// Every expression of the rules.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let declared = self
            .declarations
            .iter()
            .flat_map(|each| each.low.iter().chain(&each.high).chain(&each.start));
        declared
            .chain(self.requirements.iter().map(|(_, condition)| condition))
            .chain(self.moves.iter().flat_map(|rule| rule.exprs()))
            .chain(self.endings.iter().map(|ending| &ending.condition))
            .chain(&self.payoff)
    }

    pub fn splits(&self) -> bool {
        self.moves.iter().any(|rule| matches!(rule.effect, Effect::Into(_)))
    }

    pub fn scores(&self) -> bool {
        self.payoff.is_some() || self.moves.iter().any(|rule| rule.score.is_some())
    }

    /// Whether a player may move twice in a row. Such rules use `turn`.
    pub fn moves_again(&self) -> bool {
        self.moves.iter().any(|rule| rule.again.is_some())
    }

    pub fn has_drawn_ending(&self) -> bool {
        self.endings.iter().any(|ending| ending.result == Outcome::Draw)
    }

    /// What keeps these rules out of sums and from having partisan values.
    pub fn obstacle_to_sums(&self) -> Option<&'static str> {
        if !self.endings.is_empty() {
            Some("an ending")
        } else if self.scores() {
            Some("scoring")
        } else {
            self.moves_again().then_some("`again`")
        }
    }

    /// What keeps these rules from having Grundy values, even in normal play.
    pub fn obstacle_to_nimbers(&self) -> Option<&'static str> {
        self.obstacle_to_sums().or(self.uses_turn.then_some("`turn`"))
    }

    /// Whether a move's name and loop variables leave its result unclear.
    pub fn moves_look_alike(&self) -> bool {
        let unnamed = self.moves.iter().filter(|rule| rule.name.is_none()).count();
        unnamed > 1 || self.splits()
    }

    /// Whether a declaration is a field that no start value or precondition depends on.
    pub fn is_plain_input(&self, slot: usize) -> bool {
        let declaration = &self.declarations[slot];
        let starts = self.declarations.iter().filter_map(|it| it.start.as_ref());
        let mut users = starts.chain(self.requirements.iter().map(|(_, condition)| condition));
        !declaration.is_param
            && !users.any(|it| it.mentions(&|op| *op == Op::Field(declaration.index)))
    }

    /// The result of `ending` for the player to move, when it is `turn`'s turn and the other has moved.
    pub fn result_of(&self, ending: &Ending, turn: u8) -> Outcome {
        let about_mover = match ending.who {
            Who::Mover => true,
            Who::Next => false,
            Who::First => turn == 1,
            Who::Second => turn == 0,
        };
        if about_mover != self.misere { ending.result.opposite() } else { ending.result }
    }

    /// Engines find the margin of the player to move. It is the score times this, and the reverse.
    pub fn score_sign(&self, turn: u8) -> i64 {
        let mover = 1 - 2 * i64::from(turn);
        match self.objective {
            None => 1,
            Some(Objective::Maximise) => mover,
            Some(Objective::Minimise) => -mover,
        }
    }

    pub(super) fn render(&self, diagnostic: Diagnostic) -> Error {
        match self.addition {
            Some((start, name)) if diagnostic.span.range().start >= start => {
                diagnostic.moved(-(start as i32)).render(name, &self.source[start..])
            }
            _ => diagnostic.render(&self.name, &self.source),
        }
    }

    /// The source of an expression, on one line.
    pub fn quote(&self, expr: &Expr) -> String {
        self.source[expr.span.range()].split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

impl Clause {
    pub fn expr(&self) -> &Expr {
        let (Self::For(_, expr) | Self::If(expr) | Self::Let(_, expr)) = self;
        expr
    }

    pub fn expr_mut(&mut self) -> &mut Expr {
        let (Self::For(_, expr) | Self::If(expr) | Self::Let(_, expr)) = self;
        expr
    }
}

impl Effect {
    /// `into` has none.
    pub fn assignments(&self) -> &[Assignment] {
        match self {
            Self::Assign(assignments) => assignments,
            Self::Into(_) => &[],
        }
    }

    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let parts = if let Self::Into(parts) = self { Some(parts) } else { None };
        self.assignments().iter().flat_map(|it| it.cells.iter().chain([&it.value])).chain(parts)
    }

    pub fn exprs_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        let (assignments, parts) = match self {
            Self::Assign(assignments) => (&mut assignments[..], None),
            Self::Into(parts) => (&mut [][..], Some(parts)),
        };
        assignments
            .iter_mut()
            .flat_map(|it| it.cells.iter_mut().chain([&mut it.value]))
            .chain(parts)
    }
}

impl MoveRule {
    pub fn assignments(&self) -> &[Assignment] {
        self.effect.assignments()
    }

    /// The new value of `field`, if the move replaces it whole.
    pub fn value_of(&self, field: usize) -> Option<&Expr> {
        let assignment =
            self.assignments().iter().find(|it| it.field == field && it.cells.is_empty());
        assignment.map(|it| &it.value)
    }

    /// The variable and the source of each loop.
    pub fn loops(&self) -> impl Iterator<Item = (&[usize], &Expr)> {
        self.clauses.iter().filter_map(|clause| match clause {
            Clause::For(slots, source) => Some((&slots[..], source)),
            Clause::If(_) | Clause::Let(..) => None,
        })
    }

    /// Whether it has clauses besides its loops and conditions.
    pub fn has_lets(&self) -> bool {
        self.clauses.iter().any(|clause| matches!(clause, Clause::Let(..)))
    }

    /// Every condition that must hold.
    pub fn conditions(&self) -> impl Iterator<Item = &Expr> {
        let tests = self.clauses.iter().filter(|clause| matches!(clause, Clause::If(_)));
        tests.flat_map(|clause| clause.expr().conjuncts())
    }

    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let clauses = self.clauses.iter().map(Clause::expr);
        clauses.chain(self.effect.exprs()).chain(&self.score).chain(&self.again)
    }

    pub fn exprs_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        let clauses = self.clauses.iter_mut().map(Clause::expr_mut);
        clauses.chain(self.effect.exprs_mut()).chain(&mut self.score).chain(&mut self.again)
    }
}
