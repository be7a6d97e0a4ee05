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
use serde::{Deserialize, Serialize};

pub use crate::sandbox::{Ending, Input, OutputFile, Run, Runner};
pub use remember::remembered;

use crate::evidence::Evidence;
use crate::files::Files;
use crate::results::{CheckId, CheckSpec, Verdict};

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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    pub findings: Vec<Finding>,
    /// The known mistakes that reproduce the program's output on every case that ran to its end.
    pub diagnosis: Vec<Diagnosed>,
    /// Whether the program does some of the assignment's real work, as a stub does not.
    pub real_attempt: bool,
    /// Remarks for the student that cost nothing and tell nothing of a hidden case.
    pub notes: Vec<String>,
    /// Why a person should look at this result.
    pub attention: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnosed {
    pub id: String,
    pub hint: String,
}

/// A check's outcome, before it has points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub id: CheckId,
    pub verdict: Verdict,
    pub message: String,
    /// Of a failed check, the share that was right, from 0 to 1.
    pub right_share: f64,
    pub evidence: Vec<Evidence>,
}

impl Finding {
    pub fn new(id: impl Into<CheckId>, verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            verdict,
            message: message.into(),
            right_share: 0.0,
            evidence: Vec::new(),
        }
    }

    pub fn pass(id: impl Into<CheckId>) -> Self {
        Self::new(id, Verdict::Pass, "")
    }

    pub fn with_evidence(mut self, evidence: impl IntoIterator<Item = Evidence>) -> Self {
        self.evidence.extend(evidence);
        self
    }
}
