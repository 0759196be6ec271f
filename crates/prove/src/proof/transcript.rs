//! Puts the obligations of one proof to Z3, and keeps the queries for anyone to check again.

use super::setting::Setting;
use super::z3::{Answer, Model, Z3};
use super::{Halt, Proving, Suspect};
use caniwin_core::runtime::Budget;

#[derive(Clone, Debug)]
pub(super) struct Query {
    /// What `unsat` means.
    pub title: String,
    pub text: String,
}

pub(super) struct Transcript<'a> {
    z3: Option<&'a mut Z3>,
    pub budget: Budget,
    pub queries: Vec<Query>,
}

impl<'a> Transcript<'a> {
    pub fn new(z3: Option<&'a mut Z3>, budget: &Budget) -> Self {
        Self { z3, budget: budget.clone(), queries: Vec::new() }
    }

    pub fn has_z3(&self) -> bool {
        self.z3.is_some()
    }

    /// Tries each way to show one obligation, and gives the place of the first that works. A way
    /// is `None` if it has no translation.
    pub fn show(
        &mut self,
        setting: &Setting,
        title: &str,
        ways: impl IntoIterator<Item = Option<String>>,
    ) -> Proving<usize> {
        self.show_by_any(title, ways, |model| Some(setting.suspect(model)))
    }

    /// Shows an obligation by one query, whose models are no positions.
    pub fn show_that(&mut self, title: &str, query: String) -> Proving<()> {
        self.show_by_any(title, [Some(query)], |_| None).map(drop)
    }

    fn show_by_any(
        &mut self,
        title: &str,
        ways: impl IntoIterator<Item = Option<String>>,
        suspect: impl FnOnce(&Model) -> Option<Suspect>,
    ) -> Proving<usize> {
        let Some(z3) = &mut self.z3 else { return Err(Halt::without_z3()) };
        if !z3.is_sane(&self.budget)? {
            return Err(Halt::because("Z3 gave no right answer to a trivial query"));
        }
        let (mut last_query, mut last_model, mut is_refuted) = (None, None, false);
        for (place, text) in ways.into_iter().enumerate() {
            let Some(text) = text else { continue };
            match z3.ask(&text, &self.budget)? {
                Answer::Unsatisfiable => {
                    self.queries.push(Query { title: title.into(), text });
                    return Ok(place);
                }
                Answer::Satisfiable(model) => {
                    last_model = Some(model);
                    is_refuted = true;
                }
                Answer::Unknown => is_refuted = false,
            }
            last_query = Some(text);
        }
        let Some(text) = last_query else {
            return Err(Halt::because(format!("the prover has no way to show that {title}")));
        };
        self.queries.push(Query { title: format!("NOT SHOWN: {title}"), text });
        let reason = match is_refuted {
            true => format!("the induction fails at the step that {title}"),
            false => format!("Z3 gave no answer on whether {title}"),
        };
        Err(match last_model.as_ref().and_then(suspect) {
            Some(suspect) => Halt::at(suspect, reason),
            None => Halt::because(reason),
        })
    }
}
