//! What a query knows of aggregates over lists of unknown length.
//!
//! Each aggregate is a constant. What holds of all items is stated only for a few places, and what
//! holds of some item gets a place as its witness. Every fact is true of real lists, so a query
//! that has no model has no counterexample.

use indexmap::{IndexMap, IndexSet};

use crate::proof::smt::{all, not};

/// Stands for the place in a term about any item.
pub const PLACE: &str = "§";

pub fn at(template: &str, place: &str) -> String {
    template.replace(PLACE, place)
}

/// The sum of `term` over all places. It is 0 at all but finitely many.
#[derive(Clone)]
struct Total {
    name: String,
    term: String,
}

/// The aggregates of one position, or of what one move makes of it.
#[derive(Clone, Default)]
struct Group {
    /// The name of each aggregate, by its definition.
    names: IndexMap<String, String>,
    for_all: Vec<String>,
    places: IndexSet<String>,
    totals: Vec<Total>,
}

#[derive(Default)]
pub struct Facts {
    declarations: String,
    assertions: IndexSet<String>,
    constants: usize,
    group: Group,
    /// What the group was before the move that is being tried.
    before_move: Option<Group>,
    /// Whether a remainder has been taken, so that the parities of sums may matter.
    pub has_remainders: bool,
}

impl Facts {
    /// `signature` is such as `() Int`.
    pub fn declare(&mut self, stem: &str, signature: &str) -> String {
        self.constants += 1;
        let name = format!("{stem}{}", self.constants);
        self.declarations += &format!("(declare-fun {name} {signature})\n");
        name
    }

    pub fn integer(&mut self, stem: &str) -> String {
        self.declare(stem, "() Int")
    }

    /// It must hold even where a move is illegal or fails, or those positions would be lost to the query.
    pub fn assert(&mut self, fact: String) {
        self.assertions.insert(fact);
    }

    pub fn assert_for_all(&mut self, template: String) {
        self.group.for_all.push(template);
    }

    pub fn note_place(&mut self, place: String) {
        self.group.places.insert(place);
    }

    fn witness(&mut self) -> String {
        let place = self.integer("place");
        self.note_place(place.clone());
        place
    }

    /// The constant for `definition`, which `describe` gets the first time.
    pub fn aggregate(
        &mut self,
        definition: String,
        sort: &str,
        describe: impl FnOnce(&mut Self, &str),
    ) -> String {
        if let Some(name) = self.group.names.get(&definition) {
            return name.clone();
        }
        let name = self.declare("aggregate", &format!("() {sort}"));
        describe(self, &name);
        self.group.names.insert(definition, name.clone());
        name
    }

    pub fn exists(&mut self, test: String) -> String {
        self.aggregate(format!("exists {test}"), "Bool", |facts, name| {
            let witness = facts.witness();
            facts.assert(format!("(=> {name} {})", at(&test, &witness)));
            facts.assert_for_all(format!("(=> {test} {name})"));
        })
    }

    /// The value for which `is_bound` holds at all places, and `is_met` at one if there is any item.
    pub fn extreme(
        &mut self,
        has_items: &str,
        is_bound: impl Fn(&str) -> String,
        is_met: impl Fn(&str) -> String,
    ) -> String {
        self.aggregate(is_bound("extreme"), "Int", |facts, name| {
            let witness = facts.witness();
            facts.assert(format!("(=> {has_items} {})", at(&is_met(name), &witness)));
            facts.assert_for_all(is_bound(name));
        })
    }

    pub fn total(&mut self, term: String) -> String {
        self.aggregate(format!("sum {term}"), "Int", |facts, name| {
            facts.group.totals.push(Total { name: name.into(), term });
        })
    }

    /// The aggregates from now on are set against those so far, but not against those of other moves.
    pub fn begin_move(&mut self) {
        self.before_move = Some(self.group.clone());
    }

    pub fn end_move(&mut self) {
        self.instantiate();
        self.group = self.before_move.take().expect("a move has begun");
    }

    /// Whether `goal` can hold. `unsat` says that it can't.
    pub fn query(mut self, goal: &str) -> String {
        self.instantiate();
        let assertions = self.assertions.iter().map(String::as_str).chain([goal]);
        let assertions: String = assertions.map(|fact| format!("(assert {fact})\n")).collect();
        format!("{}{assertions}(check-sat)\n", self.declarations)
    }

    fn instantiate(&mut self) {
        let Group { for_all, places, totals, .. } = self.group.clone();
        let named = Vec::from_iter(places);
        let others = self.relate(&totals, &named);
        // To know that a place is the first of its kind takes a fact about the place before it.
        let before = named.iter().map(|place| format!("(- {place} 1)"));
        for place in before.chain(named.iter().cloned()).chain(others) {
            self.assertions.extend(for_all.iter().map(|template| at(template, &place)));
        }
    }

    /// Each total is its terms at the `named` places and a rest. Where two rests differ, or differ
    /// in parity, so do their terms at some other place. Gives those places.
    fn relate(&mut self, totals: &[Total], named: &[String]) -> Vec<String> {
        let is_none_of = |place: &str, others: &[String]| {
            all(others.iter().map(|it| not(&format!("(= {place} {it})"))))
        };
        // Each rest is also set against the empty sum.
        let mut rests = vec![Total { name: "0".into(), term: "0".into() }];
        for Total { name, term } in totals {
            let once = |(index, place): (usize, &String)| {
                format!(" (ite {} {} 0)", is_none_of(place, &named[..index]), at(term, place))
            };
            let rest = self.integer("rest");
            self.assert(format!(
                "(= {name} (+ 0 {rest}{}))",
                String::from_iter(named.iter().enumerate().map(once))
            ));
            rests.push(Total { name: rest, term: term.clone() });
        }
        // A difference is not both above and below 0, so those two tests share a witness.
        let mut tests = vec![&["(> § 0)", "(< § 0)"][..]];
        tests.extend(self.has_remainders.then_some(&["(= (mod § 2) 1)"][..]));
        let mut places = Vec::new();
        for (index, first) in rests.iter().enumerate() {
            for (second, exclusive) in
                rests[..index].iter().flat_map(|it| tests.iter().map(move |own| (it, own)))
            {
                let place = self.integer("other");
                let whole = format!("(- {} {})", first.name, second.name);
                let there = at(&format!("(- {} {})", first.term, second.term), &place);
                for test in *exclusive {
                    let witnessed = all([is_none_of(&place, named), at(test, &there)]);
                    self.assert(format!("(=> {} {witnessed})", at(test, &whole)));
                }
                places.push(place);
            }
        }
        places
    }
}
