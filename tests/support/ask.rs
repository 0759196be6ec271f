//! Requests and responses as JSON.

use caniwin::{Budget, Solver};
use serde_json::Value as Json;

pub fn ask_within(solver: &mut Solver, request: &Json, budget: &Budget) -> Json {
    let request = serde_json::from_str(&request.to_string()).unwrap();
    serde_json::to_value(solver.respond(&request, budget)).unwrap()
}

pub fn ask(solver: &mut Solver, request: &Json) -> Json {
    ask_within(solver, request, &Budget::default())
}
