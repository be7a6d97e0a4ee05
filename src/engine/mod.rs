//! What every kind of assignment provides, and the case engine that most of them share.
//!
//! A `Judge` is the face of an assignment. `Suite` is the judge of one that has cases: it loads,
//! orders, remembers, fuzzes, shrinks and audits them, and asks a `CaseKind` for the rest.

pub mod audit;
pub mod contrast;
pub mod diff;
mod ending;
mod fuzz;
mod generator;
pub mod interference;
mod kind;
mod mistakes;
mod mutation;
pub mod safety;
mod saving;
mod shrink;
mod sieve;
pub mod solution;
mod stubs;
mod subject;
mod suite;
mod test;

use anyhow::Result;

pub use crate::results::{Diagnosed, Finding, Judgement};
pub use crate::sandbox::{Ending, Input, OutputFile, Run, Runner};
#[cfg(test)]
pub use fuzz::Series;
pub use fuzz::{Explore, Hunt, Probe};
pub use generator::Generator;
pub use kind::{CaseKind, Expected, Outcome, Shrinker};
pub use mistakes::Mistake;
pub use saving::save;
pub use subject::Subject;
pub use suite::{Entry, Suite};
pub use test::Test;

use crate::evidence::Evidence;
use crate::files::Files;
use crate::results::{CheckId, CheckSpec};

pub trait Judge: Send + Sync {
    /// Every check that `judge` reports on, in its order.
    fn checks(&self) -> Vec<CheckSpec>;

    /// A failing submission is a value. An error is a fault of the grader.
    fn judge(&self, program: Subject) -> Result<Judgement>;

    /// More evidence for the public check `check_id`, which is the submission's first failure.
    /// With `shrink`, it may spend a fixed budget of runs on finding a smaller input.
    fn explain(
        &self,
        _check_id: &CheckId,
        _program: Subject,
        _shrink: bool,
    ) -> Result<Vec<Evidence>> {
        Ok(Vec::new())
    }

    /// Cheapest first. A program passes every behavioural check if it passes all of these.
    fn tests(&self) -> Vec<Box<dyn Test + '_>>;

    /// Up to `count` tests on generated inputs, always the same ones. None without a generator.
    fn fresh_tests(&self, _count: u64) -> Result<Vec<Box<dyn Test + '_>>> {
        Ok(Vec::new())
    }

    /// The smallest input found on which the program fails as it does on this check.
    fn smallest_failure(
        &self,
        _check_id: &CheckId,
        _program: &dyn Runner,
    ) -> Result<Option<Box<dyn Test + '_>>> {
        Ok(None)
    }

    /// The public inputs worth running again under sanitizers, each with its case's stem.
    fn risky_inputs(&self, _judgement: &Judgement) -> Vec<(String, Input)> {
        Vec::new()
    }

    /// The inputs of all public cases, each with its stem.
    fn public_inputs(&self) -> Vec<(String, Input)> {
        self.risky_inputs(&Judgement::default())
    }

    /// The ids that a diagnosis may hold, which a pack may put a price on.
    fn known_mistakes(&self) -> Vec<String> {
        Vec::new()
    }

    /// What the instructor should know about the pack before grading with it.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// Pack files that stand in for the pack's solution on its public cases, for a student kit.
    fn expected_files(&self) -> Result<Files> {
        Ok(Files::new())
    }

    /// `None` where the assignment has no cases.
    fn explorer(&self) -> Option<&dyn Explore> {
        None
    }
}

/// The pack's own programs, built.
#[derive(Default)]
pub struct Tools {
    pub solution: Option<solution::Solution>,
    pub checker: Option<crate::compile::Program>,
    pub generator: Option<Generator>,
    pub mistakes: Vec<Mistake>,
    /// On the programs that had to be left out.
    pub warnings: Vec<String>,
    /// The judge is wanted only to write new cases, so the pack need not have any yet.
    pub only_generates: bool,
}
