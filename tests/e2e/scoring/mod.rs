//! Points, marks, lateness and regrading, for real programs.

mod order;
mod regrading;

use serde_json::Value;

use crate::support::student;

const CORRECT: &str = "submissions/castle/correct";

#[track_caller]
fn score(results: &Value, id: &str) -> f64 {
    student(results, id)["score"].as_f64().unwrap()
}
