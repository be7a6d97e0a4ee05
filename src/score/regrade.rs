//! Joins a new run to the results before it: nobody is lost, and every change is explained.

use std::collections::BTreeMap;

use super::arithmetic::{LATE_PENALTY, OVERRIDE};
use super::grade::{BY_HAND, grade};
use super::late::{self, Arrival, Counts};
use super::marks::Row;
use super::{Assessment, Marks, Rubric, SLACK};
use crate::engine::{Diagnosed, Finding, Judgement};
use crate::results::{Check, CheckId, Graded, Group, Results, Verdict};
use crate::text;

/// Adds to `results` the students whom only `previous` has, scored by today's rubric and marks.
/// Gives a line for each score that changed.
pub fn merge(
    results: &mut Results,
    previous: Results,
    rubric: &Rubric,
    marks: &Marks,
) -> Vec<String> {
    let mut earlier: BTreeMap<_, _> =
        previous.submissions.into_iter().map(|graded| (graded.id.clone(), graded)).collect();
    let mut changes = BTreeMap::new();
    let pack_hash = &results.provenance.pack_hash;
    let keep = |old: &Graded, row: &Row, why: &str| {
        let mut kept = carry_over(old, rubric, row);
        kept.attention.push(why.to_owned());
        let judged_by = old.basis.pack_hash.as_ref().unwrap_or(&previous.provenance.pack_hash);
        if judged_by != pack_hash {
            kept.attention.push(
                "The pack has changed since these files were run. Today's points apply to the earlier verdicts.".to_owned(),
            );
        }
        kept.basis.pack_hash = Some(judged_by.clone());
        kept
    };
    for new in &mut results.submissions {
        let Some(old) = earlier.remove(&new.id) else {
            changes.insert(new.id.clone(), Some(format!("{} (new)", shown(new, false))));
            continue;
        };
        let mut row = marks.row(&new.id).clone();
        if is_late_replacement(&old, new, rubric) && row.attempt.is_none() {
            // A time in the sheet is that of the newer files.
            row.submitted = None;
            let why = "The on-time files of an earlier run count: the new ones are late, and earn no more after the penalty. \
                       To count the new ones, fill in `attempt`.";
            let on_time = keep(&old, &row, why);
            if new.score.is_some() && on_time.score >= new.score {
                *new = on_time;
            }
        }
        changes.insert(new.id.clone(), change(&old, new));
    }
    for (id, old) in earlier {
        let new = keep(&old, marks.row(&id), "Not in the latest class: kept from an earlier run.");
        changes.insert(id, change(&old, &new));
        results.submissions.push(new);
    }
    results.submissions.sort_by(|a, b| a.id.cmp(&b.id));
    let line = |(id, change): (String, Option<String>)| {
        Some(text::printable(format!("{id}: {}", change?)))
    };
    changes.into_iter().filter_map(line).collect()
}

/// Whether a download that lacks the on-time attempt has brought a late one in its place.
fn is_late_replacement(old: &Graded, new: &Graded, rubric: &Rubric) -> bool {
    let best_counts = rubric.late.as_ref().is_some_and(|late| late.counts == Counts::Best);
    best_counts && new.late && !old.late && old.hash != new.hash
}

fn carry_over(old: &Graded, rubric: &Rubric, row: &Row) -> Graded {
    let diagnosis = old.mistakes.iter().zip(&old.hints);
    let judgement = Judgement {
        findings: rubric.checks.iter().map(|item| stored_finding(old, &item.spec.id)).collect(),
        diagnosis: diagnosis
            .map(|(id, hint)| Diagnosed { id: id.clone(), hint: hint.clone() })
            .collect(),
        real_attempt: old.basis.real_attempt,
        notes: old.notes.clone(),
        attention: old.basis.attention.clone(),
    };
    let assessment =
        Assessment { attempt: old.attempt.saturating_sub(1), hash: old.hash.clone(), judgement };
    let is_timed = row.attempt.unwrap_or(old.attempts) == old.attempt;
    let typed = row.submitted.filter(|_| is_timed);
    let arrival =
        Arrival::of(rubric.late.as_ref(), late::handed_in(&old.basis), typed, row.extension);
    let mut new = grade(rubric, &assessment, &arrival, row);

    shelve_unused_checks(old, &mut new);
    if !is_timed && (row.attempt.is_some() || row.extension.is_some() || row.submitted.is_some()) {
        new.provisional = true;
        new.attention.push(
            "The marks sheet may make another attempt count. Grade this student's files again."
                .to_owned(),
        );
    }
    Graded {
        id: old.id.clone(),
        name: old.name.clone(),
        attempts: old.attempts,
        carried_over: true,
        ..new
    }
}

/// A check that one run leaves out, as `--no-sanitize` does, may be back in the next.
fn shelve_unused_checks(old: &Graded, new: &mut Graded) {
    for check in old.checks.iter().chain(&old.basis.shelved) {
        if find(new, &check.id).is_none() && check.verdict != Verdict::Pending {
            let Finding { id, verdict, message, right_share, .. } = stored_finding(old, &check.id);
            new.basis.right_shares.extend((right_share > 0.0).then_some((id, right_share)));
            new.basis.shelved.push(Check { verdict, message, ..check.clone() });
        }
    }
}

/// What the grader itself found, before any marks. A check that is new to the pack is pending.
fn stored_finding(old: &Graded, id: &CheckId) -> Finding {
    let shelved = || old.basis.shelved.iter().find(|check| check.id == *id);
    let Some(check) = find(old, id).or_else(shelved) else {
        let why = "Not run: this check was added after the submission was last graded.";
        return Finding::new(id, Verdict::Pending, why);
    };
    let (verdict, message) =
        old.basis.judged.get(id).cloned().unwrap_or((check.verdict, check.message.clone()));
    Finding {
        right_share: old.basis.right_shares.get(id).copied().unwrap_or(0.0),
        evidence: check.evidence.clone(),
        ..Finding::new(id, verdict, message)
    }
}

fn find<'a>(graded: &'a Graded, id: &CheckId) -> Option<&'a Check> {
    graded.checks.iter().find(|check| check.id == *id)
}

fn shown(graded: &Graded, with_maximum: bool) -> String {
    match graded.score.map(text::points) {
        Some(score) if with_maximum => format!("{score} of {}", text::points(graded.max_score)),
        Some(score) => score,
        None => "no score".to_owned(),
    }
}

fn change(old: &Graded, new: &Graded) -> Option<String> {
    let rescaled = old.max_score != new.max_score;
    (rescaled || old.score != new.score).then(|| {
        let why = reasons(old, new).join("; ");
        format!("{} -> {} ({why})", shown(old, rescaled), shown(new, rescaled))
    })
}

fn reasons(old: &Graded, new: &Graded) -> Vec<String> {
    let mut reasons = Vec::new();
    if old.attempt != new.attempt {
        reasons.push(format!("attempt {} now counts", new.attempt));
    } else if old.hash != new.hash {
        reasons.push("the files changed".to_owned());
    }

    let mut ids_by_reason = BTreeMap::<_, Vec<_>>::new();
    for check in &new.checks {
        if let Some(reason) = check_reason(old, new, check) {
            ids_by_reason.entry(reason).or_default().push(check.id.as_str());
        }
    }
    for check in old.checks.iter().filter(|check| find(new, &check.id).is_none()) {
        ids_by_reason.entry("no longer checked").or_default().push(check.id.as_str());
    }
    let listed = ids_by_reason.into_iter();
    reasons.extend(listed.map(|(reason, ids)| format!("{reason}: {}", text::some_of(ids, 3))));

    let reweighed = |check: &Check| {
        find(old, &check.id).is_some_and(|was| (was.max_points - check.max_points).abs() > SLACK)
    };
    if new.checks.iter().any(reweighed) {
        reasons.push("the checks' points changed".to_owned());
    }
    for label in [LATE_PENALTY, OVERRIDE] {
        let [was, is] = [old, new].map(|graded| {
            graded.arithmetic.iter().find(|term| term.label == label).map(|term| &term.working)
        });
        match is {
            _ if was == is => {}
            Some(_) if label == OVERRIDE => reasons.push("set by `override`".to_owned()),
            Some(working) => reasons.push(format!("late, {working}")),
            None if label == OVERRIDE => reasons.push("`override` was emptied".to_owned()),
            None => reasons.push("no longer late".to_owned()),
        }
    }
    if reasons.is_empty() {
        reasons.push("the partial credit changed".to_owned());
    }
    reasons
}

fn check_reason(old: &Graded, new: &Graded, check: &Check) -> Option<&'static str> {
    let Some(was) = find(old, &check.id) else {
        return Some("newly checked");
    };
    let judged = |graded: &Graded, check: &Check| {
        graded.basis.judged.get(&check.id).map_or(check.verdict, |(verdict, _)| *verdict)
    };
    if check.id.group() != Group::Manual && judged(old, was) != judged(new, check) {
        return Some(match judged(new, check) {
            Verdict::Pass => "now passes",
            Verdict::Pending => "now pending",
            Verdict::GraderError => "the grader failed on",
            _ => "now fails",
        });
    }
    let by_hand = |check: &Check| check.message.starts_with(BY_HAND);
    let remarked = (by_hand(was) || by_hand(check)) && was.message != check.message;
    remarked.then_some("marks changed")
}
