//! Lets a judge skip work whose result is known from an earlier run of the grader.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Ending, Input, Run, Runner};

/// Does `work`, unless its result is known from an earlier run of the grader.
///
/// `key` must hold everything that the result depends on besides the program and the limits.
/// An error, or a result that rests on a wall-clock timeout, is never remembered.
pub fn remembered<T: Serialize + DeserializeOwned>(
    program: &dyn Runner,
    key: &impl Serialize,
    work: impl FnOnce(&dyn Runner) -> Result<T>,
) -> Result<T> {
    let key = blake3::hash(&serde_json::to_vec(key)?).to_hex();
    if let Some(known) = program.recall(&key).and_then(|json| serde_json::from_str(&json).ok()) {
        return Ok(known);
    }
    let watched = Watched { program, stalled: AtomicBool::new(false) };
    let result = work(&watched)?;
    if !watched.stalled.into_inner() {
        program.record(&key, serde_json::to_string(&result)?);
    }
    Ok(result)
}

struct Watched<'a> {
    program: &'a dyn Runner,
    stalled: AtomicBool,
}

impl Runner for Watched<'_> {
    fn run(&self, input: &Input) -> Result<Run> {
        let run = self.program.run(input)?;
        self.stalled.fetch_or(matches!(run.ending, Ending::WallTimeout { .. }), Ordering::Relaxed);
        Ok(run)
    }

    fn has_support_code(&self) -> bool {
        self.program.has_support_code()
    }
}
