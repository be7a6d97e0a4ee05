//! A program that is being judged, with what earlier runs of the grader found out about it.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Ending, Input, Run, Runner};
use crate::cache::Memo;
use crate::compile::Program;

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub runner: &'a dyn Runner,
    pub memo: Option<&'a Memo>,
}

impl<'a> From<&'a Program> for Subject<'a> {
    fn from(program: &'a Program) -> Self {
        Self { runner: program, memo: Some(&program.memo) }
    }
}

impl<'a> Subject<'a> {
    /// One of which nothing is remembered.
    pub fn new(runner: &'a dyn Runner) -> Self {
        Self { runner, memo: None }
    }

    /// Does `work`, unless its result is known from an earlier run of the grader.
    ///
    /// `key` must hold everything that the result depends on besides the program and the limits.
    /// An error, or a result that rests on a wall-clock timeout, is never remembered.
    pub fn remembered<T: Serialize + DeserializeOwned>(
        self,
        key: &impl Serialize,
        work: impl FnOnce(&dyn Runner) -> Result<T>,
    ) -> Result<T> {
        let Some(memo) = self.memo else { return work(self.runner) };
        let key = blake3::hash(&serde_json::to_vec(key)?).to_hex();
        if let Some(known) = memo.get(&key).and_then(|json| serde_json::from_str(&json).ok()) {
            return Ok(known);
        }
        let watched = Watched { program: self.runner, stalled: AtomicBool::new(false) };
        let result = work(&watched)?;
        if !watched.stalled.into_inner() {
            memo.put(&key, serde_json::to_string(&result)?);
        }
        Ok(result)
    }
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
