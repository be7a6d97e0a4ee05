//! A first look at a mutant, before a test that takes hundreds of runs to judge it.

use std::sync::{Mutex, PoisonError};

use anyhow::{Result, ensure};

use crate::engine::{Input, Run, Runner, Test};
use crate::mutate::{Trace, hash_of_output};

/// Whether the test that made this trace costs far more than a glance.
pub fn is_worthwhile(target: &Trace) -> bool {
    target.runs > 4 * target.samples.len()
}

/// Whether, within the target's first few runs, the mutant changes no output or breaks a test.
pub fn is_hopeless<'a>(
    mutant: &dyn Runner,
    target: &Trace,
    mut passing: impl Iterator<Item = &'a dyn Test>,
) -> bool {
    let few = FewRuns { mutant, max_runs: target.samples.len(), runs: Mutex::default() };
    let differs = |(input, output): &(Input, _)| {
        few.run(input).is_ok_and(|run| hash_of_output(&run) != *output)
    };
    !target.samples.iter().any(differs)
        || passing.any(|test| matches!(test.passes(&few), Ok(false)))
}

/// Repeats the runs that it has made, and refuses to make many.
struct FewRuns<'a> {
    mutant: &'a dyn Runner,
    max_runs: usize,
    runs: Mutex<Vec<(Input, Run)>>,
}

impl Runner for FewRuns<'_> {
    fn run(&self, input: &Input) -> Result<Run> {
        let mut runs = self.runs.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, run)) = runs.iter().find(|(known, _)| known == input) {
            return Ok(run.clone());
        }
        ensure!(runs.len() < self.max_runs, "a glance is too short to tell");
        let run = self.mutant.run(input)?;
        runs.push((input.clone(), run.clone()));
        Ok(run)
    }
}
