//! The points that the grader's own findings earn, before any person's marks.

use super::rubric::AutomaticItem;
use super::{EPSILON, Rubric};
use crate::results::{Check, Finding, Judgement, Verdict};

pub(super) struct Credit {
    /// One for each of the rubric's checks.
    pub checks: Vec<Check>,
    /// The price of each mistake, where the prices limited what the cases cost.
    pub cap: Option<Vec<(String, f64)>>,
}

const ADDED_SINCE: &str = "Not run: this check was added after the submission was last graded.";
const NO_VERDICT: &str = "The grader gave no verdict. That is its fault, not yours.";
const NEEDS_REAL_ATTEMPT: &str = "No fault found, but this earns points only once the program runs and does some of the assignment's work.";

/// `carried_over` says that the judgement is of an earlier run, which may have had fewer checks.
pub(super) fn credit(rubric: &Rubric, judgement: &Judgement, carried_over: bool) -> Credit {
    let check = |item: &AutomaticItem| {
        let found = judgement.findings.iter().find(|finding| finding.id == item.spec.id);
        let finding = found.cloned().unwrap_or_else(|| {
            let (verdict, message) = match carried_over {
                true => (Verdict::Pending, ADDED_SINCE),
                false => (Verdict::GraderError, NO_VERDICT),
            };
            Finding::new(&item.spec.id, verdict, message)
        });
        let mut message = finding.message;
        let share = match finding.verdict {
            Verdict::Pass if !judgement.real_attempt && item.spec.needs_real_attempt => {
                message = NEEDS_REAL_ATTEMPT.to_owned();
                0.0
            }
            Verdict::Pass => 1.0,
            Verdict::Skipped | Verdict::Pending | Verdict::GraderError => 0.0,
            Verdict::Wrong
            | Verdict::Crash
            | Verdict::Timeout
            | Verdict::MemoryLimit
            | Verdict::OutputLimit => {
                rubric.partial.share * finding.right_share.clamp(0.0, MAX_RIGHT_SHARE)
            }
        };
        Check {
            id: finding.id,
            verdict: finding.verdict,
            points: share * item.points,
            max_points: item.points,
            message,
            hidden: item.spec.hidden,
            evidence: finding.evidence,
        }
    };
    let mut checks: Vec<_> = rubric.checks.iter().map(check).collect();
    let cap = cap_the_loss(rubric, judgement, &mut checks);
    Credit { checks, cap }
}

/// A failed check always costs something, however little of it was wrong.
const MAX_RIGHT_SHARE: f64 = 0.99;

/// Where known mistakes explain every failed case, scales those cases' losses down to the prices.
fn cap_the_loss(
    rubric: &Rubric,
    judgement: &Judgement,
    checks: &mut [Check],
) -> Option<Vec<(String, f64)>> {
    let prices = judgement
        .diagnosis
        .iter()
        .map(|mistake| Some((mistake.id.clone(), rubric.partial.price_of(&mistake.id)?)))
        .collect::<Option<Vec<_>>>()?;
    let failed: Vec<_> = checks
        .iter_mut()
        .zip(&rubric.checks)
        .filter(|(check, item)| item.spec.behavioural && check.verdict != Verdict::Pass)
        .map(|(check, _)| check)
        .collect();
    let cap: f64 = prices.iter().map(|(_, price)| price).sum();
    let loss: f64 = failed.iter().map(|check| check.max_points - check.points).sum();
    let explained =
        !prices.is_empty() && failed.iter().all(|check| check.verdict == Verdict::Wrong);
    if !explained || loss <= cap + EPSILON {
        return None;
    }
    for check in failed {
        check.points = check.max_points - (check.max_points - check.points) * cap / loss;
    }
    Some(prices)
}
