//! Reads a value in the usual notation, to any depth.

use std::ops::Range;

use foldhash::HashMap;

use super::forms::LEAST_ALLOCATION;
use super::tokens::{self, Token};
use super::{Atom, Dyadic, Flaw, Form, Forms, Options, Pair, Player, Sides};
use crate::runtime::{Error, Result};
use crate::values::partisan::graph::{BYTES_PER_NODE, Link, Moves};

#[derive(Debug)]
pub enum Unread {
    /// With the bytes of the text that have the flaw.
    Malformed(Flaw, Place),
    /// The budget is spent, or the value is beyond reach.
    Failed(Error),
}

impl From<Error> for Unread {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

type Place = Range<usize>;
type Read<T = ()> = Result<T, Unread>;

#[derive(Clone, Copy)]
enum Term {
    Value(Sides),
    Pass,
    /// A node that leads to named braces which are still open, of which `outermost` is the first.
    Open {
        node: usize,
        outermost: usize,
    },
}

/// What is between a bracket and its partner, or the whole text, as far as it has been read.
#[derive(Default)]
struct Group {
    opening: Option<Token>,
    place: Place,
    /// That of named braces.
    node: Option<usize>,
    /// What stands before `Tiny(`.
    offset: Option<Form>,
    /// The options before each run of bars that is still open. The runs get shorter.
    barred: Vec<Barred>,
    /// The finished options since the last bar.
    list: Vec<Term>,
    /// What stands before `&` in the option that is being read.
    onside: Option<Sides>,
    /// The terms since then.
    sum: Option<Term>,
    /// The signs before the next term.
    signs: Vec<Token>,
}

struct Barred {
    left: Vec<Term>,
    bars: usize,
}

struct Reader<'a> {
    forms: &'a mut Forms,
    text: &'a str,
    /// Of the token at hand.
    place: Place,
    group: Group,
    outer: Vec<Group>,
    bytes_in_outer: usize,
    /// The games that have no value until some named braces close.
    graph: Vec<Moves<Sides>>,
    /// The nodes of the open braces of each name.
    names: HashMap<&'a str, Vec<usize>>,
}

impl Forms {
    pub fn read(&mut self, text: &str) -> Read<Sides> {
        let mut lease = self.budget.lease();
        let (place, group, outer, bytes_in_outer, graph, names) = Default::default();
        let mut reader =
            Reader { forms: self, text, place, group, outer, bytes_in_outer, graph, names };
        for (token, place) in tokens::tokens(text) {
            reader.place = place;
            reader.forms.spend(100)?;
            reader.take(token.or_else(|flaw| reader.flaw(flaw))?)?;
            let groups = 2 * reader.outer.capacity() * size_of::<Group>() + reader.bytes_in_outer;
            let bytes = groups as u64 + BYTES_PER_NODE * reader.graph.len() as u64;
            lease.cover(bytes, || "reading a value this deep".into())?;
        }
        if reader.group.opening.is_some() {
            return Err(Unread::Malformed(Flaw::Unclosed, reader.group.place));
        }
        reader.place = text.len()..text.len();
        reader.finish_list()?;
        reader.place = 0..text.len();
        reader.value(reader.only(&reader.group.list)?)
    }
}

impl Group {
    fn heap_bytes(&self) -> usize {
        fn of<T>(items: &Vec<T>) -> usize {
            if items.capacity() == 0 {
                0
            } else {
                LEAST_ALLOCATION + items.capacity() * size_of::<T>()
            }
        }
        let before_bars: usize = self.barred.iter().map(|barred| of(&barred.left)).sum();
        of(&self.barred) + before_bars + of(&self.list) + of(&self.signs)
    }

    /// A minus sign that opens a term belongs to its number alone: `-1^` is -1 plus an up.
    fn take_own_sign(&mut self, number: &mut Dyadic) {
        let subtracts = self.sum.is_some() && self.signs.len() == 1;
        if !subtracts && !number.is_zero() && self.signs.last() == Some(&Token::Minus) {
            *number = -&*number;
            *self.signs.last_mut().expect("it has a sign") = Token::Plus;
        }
    }
}

impl Reader<'_> {
    fn flaw<T>(&self, flaw: Flaw) -> Read<T> {
        Err(Unread::Malformed(flaw, self.place.clone()))
    }

    fn value(&self, term: Term) -> Read<Sides> {
        if let Term::Value(sides) = term { Ok(sides) } else { self.flaw(Flaw::OpenTerm) }
    }

    fn only(&self, list: &[Term]) -> Read<Term> {
        match *list {
            [only] => Ok(only),
            [] => self.flaw(Flaw::MissingValue),
            _ => self.flaw(Flaw::OptionsWithoutBar),
        }
    }

    fn take(&mut self, token: Token) -> Read {
        let word = &self.text[self.place.clone()];
        match token {
            Token::Plus | Token::Minus | Token::PlusMinus => self.group.signs.push(token),
            Token::Comma | Token::Ampersand if self.group.sum.is_none() => {
                self.flaw(Flaw::MissingValue)?
            }
            Token::Comma => self.end_option()?,
            Token::Ampersand if self.group.onside.is_some() => self.flaw(Flaw::ThirdSide)?,
            Token::Ampersand => {
                self.end_option()?;
                let option = self.group.list.pop().expect("it has just ended");
                self.group.onside = Some(self.value(option)?);
            }
            Token::Bars => self.bar()?,
            Token::CloseBrace | Token::CloseParenthesis => self.close(token)?,
            _ if self.group.sum.is_some() && self.group.signs.is_empty() => {
                self.flaw(Flaw::MissingOperator)?
            }
            Token::Atom => {
                let atom = self.signed_atom(word)?;
                let form = self.forms.atom(atom)?;
                self.take_term(Term::Value(form.into()))?;
            }
            Token::Named => {
                let mut named = tokens::named(word).or_else(|flaw| self.flaw(flaw))?;
                self.group.take_own_sign(&mut named.atom.number);
                let sides = self.forms.value_of_name(named)?;
                self.take_term(Term::Value(sides))?;
            }
            Token::Pass => self.take_term(Term::Pass)?,
            Token::Label => match self.names.get(word).and_then(|nodes| nodes.last()) {
                Some(&node) => self.take_term(Term::Open { node, outermost: node })?,
                None => self.flaw(Flaw::UnknownName)?,
            },
            Token::OpenBrace | Token::OpenParenthesis => self.open(token, Group::default()),
            Token::OpenLabelled => {
                let node = self.graph.len();
                self.graph.push(Moves::default());
                self.names.entry(tokens::label(word)).or_default().push(node);
                self.open(token, Group { node: Some(node), ..Group::default() });
            }
            Token::OpenTiny | Token::OpenMiny => {
                let atom = self.signed_atom(&word[..word.len() - "Tiny(".len()])?;
                let offset = Some(self.forms.atom(atom)?);
                self.open(token, Group { offset, ..Group::default() });
            }
        }
        Ok(())
    }

    fn signed_atom(&mut self, word: &str) -> Read<Atom> {
        let mut atom = tokens::atom(word).or_else(|flaw| self.flaw(flaw))?;
        self.group.take_own_sign(&mut atom.number);
        Ok(atom)
    }

    fn take_term(&mut self, mut term: Term) -> Read {
        while let Some(sign) = self.group.signs.pop() {
            let sides = self.value(term)?;
            term = match sign {
                Token::Minus => Term::Value(self.forms.negative(sides)?),
                Token::PlusMinus => self.switch(vec![term])?,
                _ => term,
            };
        }
        if let Some(sum) = self.group.sum {
            term = Term::Value(self.forms.sum(self.value(sum)?, self.value(term)?)?);
        }
        self.group.sum = Some(term);
        Ok(())
    }

    fn open(&mut self, token: Token, inner: Group) {
        let inner = Group { opening: Some(token), place: self.place.clone(), ..inner };
        self.bytes_in_outer += self.group.heap_bytes();
        self.outer.push(std::mem::replace(&mut self.group, inner));
    }

    fn close(&mut self, token: Token) -> Read {
        let Some(opening) = self.group.opening else { return self.flaw(Flaw::Unopened) };
        let is_brace = matches!(opening, Token::OpenBrace | Token::OpenLabelled);
        if is_brace != (token == Token::CloseBrace) {
            return self.flaw(Flaw::OtherBracket);
        }
        let has_bar = !self.group.barred.is_empty();
        self.finish_list()?;
        let around = self.outer.pop().expect("something was opened");
        self.bytes_in_outer -= around.heap_bytes();
        let Group { place, node, offset, list, .. } = std::mem::replace(&mut self.group, around);
        if node.is_some() {
            self.names.get_mut(tokens::label(&self.text[place.clone()])).and_then(Vec::pop);
        }
        self.place.start = place.start;
        let is_switch = self.group.signs.last() == Some(&Token::PlusMinus) && !list.is_empty();
        let term = match offset {
            Some(offset) => {
                let favoured =
                    if opening == Token::OpenTiny { Player::Left } else { Player::Right };
                let tiny = self.forms.tiny(self.value(self.only(&list)?)?, favoured)?;
                Term::Value(self.forms.sum(offset.into(), tiny)?)
            }
            None if is_switch && node.is_none() => {
                self.group.signs.pop();
                self.switch(list)?
            }
            None if is_brace && !has_bar => self.flaw(Flaw::BracesWithoutBar)?,
            None => self.only(&list)?,
        };
        self.take_term(term)
    }

    fn end_option(&mut self) -> Read {
        let Group { list, onside, sum, signs, .. } = &mut self.group;
        if sum.is_none() && (!list.is_empty() || onside.is_some()) || !signs.is_empty() {
            return self.flaw(Flaw::MissingValue);
        }
        let mut option = sum.take();
        if let (Some(onside), Some(offside)) = (onside.take(), option) {
            let sides = Sides { left: onside.left, right: self.value(offside)?.right };
            if !self.forms.favours(Player::Left, sides.left, sides.right)? {
                return self.flaw(Flaw::SidesOutOfOrder);
            }
            option = Some(Term::Value(sides));
        }
        self.group.list.extend(option);
        Ok(())
    }

    /// Fewer bars bind more tightly: `2|1||0` is `{2|1}|0`.
    fn bar(&mut self) -> Read {
        self.end_option()?;
        let bars = self.place.len();
        while let Some(Barred { left, .. }) = self.group.barred.pop_if(|it| it.bars < bars) {
            self.close_bar(left, None)?;
        }
        if self.group.barred.last().is_some_and(|barred| barred.bars == bars) {
            return self.flaw(Flaw::EqualBars);
        }
        self.group.barred.push(Barred { left: std::mem::take(&mut self.group.list), bars });
        Ok(())
    }

    fn finish_list(&mut self) -> Read {
        self.end_option()?;
        while let Some(Barred { left, .. }) = self.group.barred.pop() {
            self.close_bar(left, self.group.node.filter(|_| self.group.barred.is_empty()))?;
        }
        Ok(())
    }

    fn close_bar(&mut self, left: Vec<Term>, node: Option<usize>) -> Read {
        let right = std::mem::take(&mut self.group.list);
        let game = self.game(Pair { left, right }, node)?;
        self.group.list.push(game);
        Ok(())
    }

    /// Left moves to one of `left`, and Right to one of their negatives.
    fn switch(&mut self, left: Vec<Term>) -> Read<Term> {
        let negative = |&option: &Term| Ok(Term::Value(self.forms.negative(self.value(option)?)?));
        let right = left.iter().map(negative).collect::<Read<_>>()?;
        self.game(Pair { left, right }, None)
    }

    /// `node` is the one that named braces have had since they opened. All later ones are inside them.
    fn game(&mut self, options: Pair<Vec<Term>>, node: Option<usize>) -> Read<Term> {
        let node = node.unwrap_or(self.graph.len());
        let short = |term: &Term| if let Term::Value(sides) = term { sides.short() } else { None };
        let shorts = |player| options[player].iter().map(short).collect::<Option<_>>();
        if let (Some(left), Some(right)) = (shorts(Player::Left), shorts(Player::Right)) {
            self.graph.truncate(node);
            return Ok(Term::Value(self.forms.game(&mut Options { left, right })?.into()));
        }
        let mut outermost = node;
        let mut link = |term: &Term| match *term {
            Term::Value(sides) => Link::Known(sides),
            Term::Pass => Link::Node(node),
            Term::Open { node, outermost: own } => {
                outermost = outermost.min(own);
                Link::Node(node)
            }
        };
        self.graph.resize(self.graph.len().max(node + 1), Moves::default());
        self.graph[node] = Moves::from_fn(|player| options[player].iter().map(&mut link).collect());
        if outermost < node {
            return Ok(Term::Open { node, outermost });
        }
        let mut graph = self.graph.split_off(node);
        for link in graph.iter_mut().flat_map(|moves| moves.left.iter_mut().chain(&mut moves.right))
        {
            *link = link.node().map_or(*link, |target| Link::Node(target - node));
        }
        Ok(Term::Value(self.forms.sides_of_root(&graph)?))
    }
}
