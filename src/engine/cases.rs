//! Runs a pack's cases in parallel, and gives up early on a program that always hangs.

use anyhow::Result;
use rayon::prelude::*;

use super::Finding;
use crate::results::{CheckId, Verdict};

/// So many timeouts in a row, from the first case on, show that the program always hangs.
const OPENING_CASES: usize = 3;

/// Judges each case, in the order given. `None` stands for a case that was skipped.
///
/// Put first the cases that a program which hangs only sometimes is likeliest to finish.
pub fn judge_each<Case: Sync, Outcome: Send>(
    cases: &[Case],
    judge: impl Fn(&Case) -> Result<Outcome> + Sync,
    verdict: impl Fn(&Outcome) -> Verdict,
) -> Result<Vec<Option<Outcome>>> {
    let judge_all = |cases: &[Case]| -> Result<Vec<_>> {
        cases.par_iter().with_max_len(1).map(|case| judge(case).map(Some)).collect()
    };
    let (opening, rest) = cases.split_at(OPENING_CASES.min(cases.len()));
    let mut outcomes = judge_all(opening)?;
    if outcomes.iter().flatten().all(|outcome| verdict(outcome) == Verdict::Timeout) {
        outcomes.extend(rest.iter().map(|_| None));
    } else {
        outcomes.extend(judge_all(rest)?);
    }
    Ok(outcomes)
}

/// The finding for a case that `judge_each` skipped.
pub fn skipped(id: &CheckId) -> Finding {
    let why = format!(
        "Not run, because the program ran out of time on each of the first {OPENING_CASES} cases."
    );
    Finding::new(id, Verdict::Skipped, why)
}
