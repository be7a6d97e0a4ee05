//! What every kind of assignment provides, and the helpers that judges share.
//!
//! A judge is handed a `Runner` and knows nothing of compilers, sandboxes, caches or points.

pub mod cases;
pub mod diff;
mod ending;
mod remember;
pub mod safety;
pub mod solution;

use anyhow::Result;

pub use crate::results::{Diagnosed, Finding, Judgement};
pub use crate::sandbox::{Ending, Input, OutputFile, Run, Runner};
pub use remember::remembered;

use crate::evidence::Evidence;
use crate::files::Files;
use crate::results::{CheckId, CheckSpec};

pub trait Judge: Send + Sync {
    /// Every check that `judge` reports on, in its order.
    fn checks(&self) -> Vec<CheckSpec>;

    /// A failing submission is a value. An error is a fault of the grader.
    fn judge(&self, program: &dyn Runner) -> Result<Judgement>;

    /// More evidence for the public check `check_id`, which is the submission's first failure.
    /// With `shrink`, it may spend a fixed budget of runs on finding a smaller input.
    fn explain(
        &self,
        _check_id: &CheckId,
        _program: &dyn Runner,
        _shrink: bool,
    ) -> Result<Vec<Evidence>> {
        Ok(Vec::new())
    }

    /// The public inputs worth running again under sanitizers, each with its case's stem.
    fn risky_inputs(&self, _judgement: &Judgement) -> Vec<(String, Input)> {
        Vec::new()
    }

    /// The ids that a diagnosis may hold, which a pack may put a price on.
    fn known_mistakes(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// What the instructor should know about the pack before grading with it.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// Pack files that stand in for the pack's solution on its public cases, for a student kit.
    fn expected_files(&self) -> Files {
        Files::new()
    }
}
