//! Expressions, by precedence climbing with Python's levels.

use super::advice;
use super::cursor::{Parser, too_deep};
use super::lexer;
use super::token::Kind;
use super::{Clause, Form, MOST_NESTING, Node, Relation};
use crate::Mistake;
use crate::arithmetic::{Arith, Compare};
use crate::diagnostic::{Checked, Span};

const OR: u8 = 1;
const AND: u8 = 2;
const NOT: u8 = 3;
const RELATION: u8 = 4;
const RANGE: u8 = 5;
/// The loosest arithmetic: what an end of a range may hold.
pub(super) const ARITHMETIC: u8 = 6;
const SIGN: u8 = 12;

pub(super) fn operator(symbol: &str) -> Option<(Arith, u8)> {
    Some(match symbol {
        "|" => (Arith::Or, ARITHMETIC),
        "^" => (Arith::Xor, 7),
        "&" => (Arith::And, 8),
        "<<" => (Arith::Shl, 9),
        ">>" => (Arith::Shr, 9),
        "+" => (Arith::Add, 10),
        "-" => (Arith::Sub, 10),
        "*" => (Arith::Mul, 11),
        "//" => (Arith::Div, 11),
        "%" => (Arith::Mod, 11),
        "**" => (Arith::Pow, 13),
        _ => return None,
    })
}

impl<'a> Parser<'a> {
    /// A node that runs from `start` to the last token read.
    fn node(&self, start: Span, form: Form<'a>) -> Checked<Node<'a>> {
        let clauses = if let Form::Comprehension(_, clauses) = &form { clauses.len() } else { 0 };
        let below = form.children().iter().map(|child| child.height + 1).max().unwrap_or(0);
        let (span, height) = (start.to(self.previous().span), below + clauses);
        // A long chain such as `a + b + …` deepens the tree without brackets, so it gets more room.
        if height > 2 * MOST_NESTING {
            Err(too_deep(span))
        } else {
            Ok(Node { form, span, height })
        }
    }

    pub fn expression(&mut self) -> Checked<Node<'a>> {
        let then = self.unconditional()?;
        if !self.eat("if") {
            return Ok(then);
        }
        let condition = self.unconditional()?;
        self.expect("else")?;
        let otherwise = self.nested(Self::expression)?;
        self.node(then.span, Form::Conditional(Box::new([condition, then, otherwise])))
    }

    /// An expression that stops at `if`, where that starts a clause.
    pub fn unconditional(&mut self) -> Checked<Node<'a>> {
        self.binding(OR)
    }

    /// An expression whose operators bind at least as tightly as `level`.
    pub fn binding(&mut self, level: u8) -> Checked<Node<'a>> {
        let mut left = self.prefixed(level)?;
        loop {
            let (start, symbol) = (left.span, self.peek().text);
            let form = match operator(symbol) {
                Some((op, own)) if own >= level => {
                    self.advance();
                    let right = match op {
                        Arith::Pow => self.nested(|parser| parser.binding(SIGN))?,
                        _ => self.binding(own + 1)?,
                    };
                    Form::Binary(op, Box::new([left, right]))
                }
                _ if symbol == ".." && level <= RANGE => {
                    self.advance();
                    Form::Range(Box::new([left, self.binding(ARITHMETIC)?]))
                }
                _ if symbol == "or" && level <= OR => Form::Or(self.series(left, "or", AND)?),
                _ if symbol == "and" && level <= AND => Form::And(self.series(left, "and", NOT)?),
                _ if self.relation().is_some() && level <= RELATION => self.chain(left)?,
                _ => return Ok(left),
            };
            left = self.node(start, form)?;
        }
    }

    fn series(&mut self, first: Node<'a>, word: &str, level: u8) -> Checked<Vec<Node<'a>>> {
        let mut operands = vec![first];
        while self.eat(word) {
            operands.push(self.binding(level)?);
        }
        Ok(operands)
    }

    fn relation(&self) -> Option<Relation> {
        Some(Relation::Compare(match self.peek().text {
            "in" => return Some(Relation::In),
            "not" if self.ahead(1).text == "in" => return Some(Relation::NotIn),
            "==" => Compare::Eq,
            "!=" => Compare::Ne,
            "<" => Compare::Lt,
            "<=" => Compare::Le,
            ">" => Compare::Gt,
            ">=" => Compare::Ge,
            _ => return None,
        }))
    }

    fn chain(&mut self, first: Node<'a>) -> Checked<Form<'a>> {
        let (mut relations, mut operands) = (Vec::new(), vec![first]);
        while let Some(relation) = self.relation() {
            self.eat("not");
            self.advance();
            relations.push(relation);
            operands.push(self.binding(RANGE)?);
        }
        Ok(Form::Chain(relations, operands))
    }

    fn prefixed(&mut self, level: u8) -> Checked<Node<'a>> {
        let start = self.peek().span;
        let form = if level <= NOT && self.eat("not") {
            Form::Not(Box::new(self.nested(|parser| parser.binding(NOT))?))
        } else if self.eat("-") {
            if self.peek().kind == Kind::Number && self.ahead(1).text != "**" {
                Form::Int(-lexer::number(self.advance())? as i64)
            } else {
                Form::Negate(Box::new(self.nested(|parser| parser.binding(SIGN))?))
            }
        } else if self.eat("+") {
            return self.nested(|parser| parser.binding(SIGN));
        } else {
            return self.indexed();
        };
        self.node(start, form)
    }

    fn indexed(&mut self) -> Checked<Node<'a>> {
        let mut list = self.atom()?;
        while self.eat("[") {
            let start = list.span;
            let end = |parser: &mut Self| match parser.sees(":") || parser.sees("]") {
                true => Ok(None),
                false => parser.subscript().map(Some),
            };
            let form = match (end(self)?, self.eat(":")) {
                (Some(index), false) => Form::Index(Box::new([list, index])),
                (None, false) => return Err(self.unexpected("an index")),
                (from, true) => {
                    let to = end(self)?;
                    let step = if self.eat(":") { end(self)? } else { None };
                    Form::Slice(Box::new(list), [from, to, step].map(|end| end.map(Box::new)))
                }
            };
            self.expect("]")?;
            list = self.node(start, form)?;
        }
        Ok(list)
    }

    /// What stands between the brackets of an index. `b[r, c]` is `b[(r, c)]`.
    pub fn subscript(&mut self) -> Checked<Node<'a>> {
        let mut members = self.nested(|parser| parser.separated(Self::expression))?;
        match members.len() {
            1 => Ok(members.remove(0)),
            _ => self.node(members[0].span, Form::Tuple(members)),
        }
    }

    fn atom(&mut self) -> Checked<Node<'a>> {
        let token = self.peek();
        let known =
            matches!(token.text, "(" | "[" | "{" | "true" | "True" | "false" | "False" | "turn");
        if !known && !self.sees_name() && !matches!(token.kind, Kind::Number | Kind::Quoted) {
            return Err(self.unexpected("a value"));
        }
        self.advance();
        let form = match (token.kind, token.text) {
            (Kind::Number, _) => Form::Int(
                lexer::number(token)?
                    .try_into()
                    .map_err(|_| token.span.error(Mistake::LargeNumber))?,
            ),
            (Kind::Quoted, quoted) => {
                let text = lexer::unquote(token)?;
                match text.chars().collect::<Vec<_>>()[..] {
                    _ if quoted.starts_with('"') => Form::Text(text),
                    [only] => Form::Character(only),
                    _ => {
                        return Err(token.span.error(Mistake::NotOneCharacter));
                    }
                }
            }
            (_, "true" | "True") => Form::Bool(true),
            (_, "false" | "False") => Form::Bool(false),
            (_, "turn") => Form::Turn,
            (_, "[") => self.contents("]")?,
            (_, "{") => {
                let contents = self.contents("}")?;
                Form::Set(Box::new(self.node(token.span, contents)?))
            }
            (_, "(") => match self.contents(")")? {
                Form::List(mut items) if items.len() == 1 => {
                    return Ok(Node {
                        span: token.span.to(self.previous().span),
                        ..items.remove(0)
                    });
                }
                Form::List(items) if items.is_empty() => {
                    return Err(token.span.error(Mistake::EmptyParentheses));
                }
                Form::List(items) => Form::Tuple(items),
                comprehension => comprehension,
            },
            (_, text) if self.eat("(") => {
                let arguments = match self.contents(")")? {
                    Form::List(arguments) => arguments,
                    comprehension => vec![self.node(token.span, comprehension)?],
                };
                Form::Call(super::Name { text, span: token.span }, arguments)
            }
            (_, text) => Form::Name(text),
        };
        self.node(token.span, form)
    }

    /// Items with commas, or a comprehension, up to and including `close`.
    fn contents(&mut self, close: &str) -> Checked<Form<'a>> {
        self.nested(|parser| {
            let mut items = Vec::new();
            while !parser.eat(close) {
                let item = parser.expression()?;
                if items.is_empty() && parser.sees("for") {
                    let clauses = parser.clauses()?;
                    parser.expect(close)?;
                    return Ok(Form::Comprehension(Box::new(item), clauses));
                }
                items.push(item);
                if !parser.eat(",") && !parser.sees(close) {
                    return Err(parser.unexpected(&format!("`,` or `{close}`")));
                }
            }
            Ok(Form::List(items))
        })
    }

    pub fn clauses(&mut self) -> Checked<Vec<Clause<'a>>> {
        let mut clauses = Vec::new();
        loop {
            let clause = match self.peek().text {
                "for" => Self::loop_clause,
                "if" => |parser: &mut Self| parser.unconditional().map(Clause::If),
                "let" => Self::let_clause,
                _ => return Ok(clauses),
            };
            if clauses.len() == MOST_NESTING {
                return Err(too_deep(self.peek().span));
            }
            self.advance();
            clauses.push(clause(self)?);
        }
    }

    fn loop_clause(&mut self) -> Checked<Clause<'a>> {
        let parenthesised = self.eat("(");
        let names = self.separated(Self::name)?;
        if parenthesised {
            self.expect(")")?;
        }
        self.expect("in").map_err(|error| error.help(advice::LOOP))?;
        let values = self.unconditional()?;
        self.refuse_bare_list()?;
        Ok(Clause::For(names, values))
    }

    /// For `in 2, 3, 5`, after the first value.
    pub fn refuse_bare_list(&self) -> Checked<()> {
        let (next, after) = (self.ahead(1), self.ahead(2));
        let is_value = match next.kind {
            Kind::Number | Kind::Quoted => true,
            // A name may start an assignment or a clause instead.
            Kind::Word => {
                !["for", "if", "let"].contains(&next.text)
                    && (after.kind == Kind::End || [",", "for", "if"].contains(&after.text))
            }
            Kind::Symbol => ["-", "("].contains(&next.text),
            Kind::End => false,
        };
        if !self.sees(",") || !is_value {
            return Ok(());
        }
        Err(self.peek().span.error(Mistake::BareList))
    }

    fn let_clause(&mut self) -> Checked<Clause<'a>> {
        let name = self.name().map_err(|error| error.help(advice::LET_CLAUSE))?;
        self.expect("=").map_err(|error| error.help(advice::LET_CLAUSE))?;
        Ok(Clause::Let(name, self.unconditional()?))
    }
}
