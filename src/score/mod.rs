//! Turns findings into points: the rubric, partial credit, marks and the late policy.

mod arithmetic;
mod attempts;
mod credit;
mod grade;
mod late;
mod marks;
mod notices;
pub mod points;
pub mod regrade;
mod rubric;
pub mod stored;
#[cfg(test)]
mod tests;
mod times;

pub use marks::Marks;
pub use rubric::Rubric;

use crate::engine::Judgement;

/// What the grader found in one attempt.
pub struct Assessment {
    /// An index into `Submission::attempts`.
    pub attempt: usize,
    pub hash: String,
    /// Holds one finding for each of the rubric's checks.
    pub judgement: Judgement,
}

/// The float error that a sum of points may hold.
const SLACK: f64 = 1e-9;

/// To two decimals. A half goes up, also when float error leaves it a hair short.
fn rounded(points: f64) -> f64 {
    ((points + SLACK) * 100.0).round() / 100.0 + 0.0
}
