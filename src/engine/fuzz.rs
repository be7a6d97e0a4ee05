//! Writes new cases, and hunts among them for one that a program fails.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::audit::{Audit, Coverage};
use super::kind::CaseKind;
use super::saving::save;
use super::shrink::Tried;
use super::suite::Suite;
use super::{Runner, Subject};
use crate::evidence::Evidence;
use crate::results::Verdict;

/// An input with more clutter than this is hard to follow, so the hunt looks for another.
const LITTLE_CLUTTER: usize = 4;
const MAX_FAILURES: usize = 4;
/// Not the seed of `audit --fill`, whose inputs may be among the cases.
const FRESH_SEED: u64 = 7_919;
const BATCH: usize = 8;
/// For shrinking each failure, in the unit of `Outcome::cost`.
const HUNT_BUDGET: usize = 15_000;

/// What `fuzz` and `audit` can ask of an assignment that has cases.
pub trait Explore: Sync {
    /// What messages call a case's input.
    fn noun(&self) -> &'static str;

    /// Writes new cases, and gives the situations that they reach.
    fn write_new(&self, seed: u64, count: u64, folder: &Path) -> Result<Vec<Coverage>>;

    /// Tries up to `count` new inputs, and saves in `folder` the smallest on which `submission` fails.
    fn hunt(&self, hunt: Hunt) -> Result<Option<Counterexample>>;

    /// With `fill`, writes into that folder small cases that close the holes.
    fn audit(&self, fill: Option<&Path>) -> Result<Audit>;
}

pub struct Hunt<'a> {
    pub program: &'a dyn Runner,
    /// How the user named the program.
    pub submission: &'a Path,
    pub seed: u64,
    pub count: u64,
    pub folder: &'a Path,
}

pub struct Counterexample {
    /// How many inputs it took to find a first failure.
    pub inputs_tried: u64,
    pub path: PathBuf,
    pub content: Vec<u8>,
    pub message: String,
    pub evidence: Vec<Evidence>,
    pub replay: Vec<String>,
}

impl<K: CaseKind> Suite<K> {
    pub(super) fn generate(&self, seed: u64, index: u64) -> Result<(&'static str, K::Given)> {
        let generated = self.kind.generate(seed, index);
        generated.with_context(|| format!("{} cannot make new inputs.", self.argument))
    }

    pub(super) fn can_generate(&self) -> bool {
        K::KNOWS_THE_RULES
    }

    /// The same ones every time, without the long ones. None where the pack cannot make any.
    pub(super) fn fresh_cases(&self, count: u64) -> Result<Vec<K::Case>> {
        if !self.can_generate() || !self.can_judge_new_inputs() {
            return Ok(Vec::new());
        }
        let case = |index| {
            let given = self.generate(FRESH_SEED, index)?.1;
            (!K::input(&given).long).then(|| self.new_case(&given)).transpose()
        };
        (0..count).filter_map(|index| case(index).transpose()).collect()
    }

    /// The smallest failure found, and how many inputs the first took.
    pub fn find_failure(
        &self,
        program: &dyn Runner,
        seed: u64,
        count: u64,
    ) -> Result<Option<(u64, Tried<K>)>> {
        ensure!(
            self.can_judge_new_inputs(),
            "{} holds the expected output of its own {}s only, so it cannot judge new ones.{}",
            self.argument,
            K::NOUN,
            if K::KNOWS_THE_RULES {
                " To use the built-in rules, name the built-in assignment."
            } else {
                ""
            }
        );
        let clutter = |failure: &Tried<K>| K::clutter(K::given(&failure.case));
        let mut found: Vec<(u64, Tried<K>)> = Vec::new();
        for first in (0..count).step_by(BATCH) {
            let batch: Vec<_> = (first..count).take(BATCH).collect();
            let try_one = |&index: &u64| {
                self.try_case(self.new_case(&self.generate(seed, index)?.1)?, program)
            };
            let runs: Vec<_> = batch.par_iter().map(try_one).collect::<Result<_>>()?;
            let mut runs = batch.into_iter().zip(runs);
            if let Some((index, failure)) =
                runs.find(|(_, run)| run.outcome.verdict != Verdict::Pass)
            {
                let smallest = self.shrink_failure(failure, program, HUNT_BUDGET)?;
                let is_enough = clutter(&smallest) <= LITTLE_CLUTTER
                    || smallest.outcome.verdict == Verdict::Timeout;
                found.push((index + 1, smallest));
                if is_enough || found.len() == MAX_FAILURES {
                    break;
                }
            }
        }
        let tried = found.first().map(|(tried, _)| *tried);
        Ok(tried.zip(found.into_iter().map(|(_, failure)| failure).min_by_key(clutter)))
    }
}

impl<K: CaseKind> Explore for Suite<K> {
    fn noun(&self) -> &'static str {
        K::NOUN
    }

    fn write_new(&self, seed: u64, count: u64, folder: &Path) -> Result<Vec<Coverage>> {
        let mut unreached = self.kind.targets();
        unreached.retain(|target| target.is_situation());
        for index in 0..count {
            let (theme, given) = self.generate(seed, index)?;
            let content = K::content(&given);
            // Students see the names of hidden cases, so a name does not give the seed away.
            let mark = &blake3::hash(&content).to_hex()[..4];
            save(folder, &format!("{:03}-{theme}-{mark}", index + 1), K::EXTENSION, &content)?;
            unreached.retain(|target| !(target.is_met_by)(&given));
        }
        Ok(Coverage::of(&self.kind.targets(), &unreached))
    }

    fn hunt(&self, hunt: Hunt) -> Result<Option<Counterexample>> {
        let Some((inputs_tried, failure)) =
            self.find_failure(hunt.program, hunt.seed, hunt.count)?
        else {
            return Ok(None);
        };
        let content = K::content(K::given(&failure.case));
        let path = save(hunt.folder, "smallest", K::EXTENSION, &content)?;
        let [submission, folder, shown] =
            [hunt.submission, hunt.folder, &path].map(Path::to_string_lossy);
        let replay = self.replay_commands(&failure, &submission, &folder, &shown);
        let mut evidence =
            self.kind.explain(&failure.case, failure.run, Subject::new(hunt.program), None)?;
        evidence.retain(|piece| matches!(piece, Evidence::Panels { .. } | Evidence::Diff { .. }));
        let message = failure.outcome.message;
        Ok(Some(Counterexample { inputs_tried, path, content, message, evidence, replay }))
    }

    fn audit(&self, fill: Option<&Path>) -> Result<Audit> {
        Audit::of(self, fill)
    }
}
