//! Joins a new run to the results before it: nobody is lost, and every change is explained.

use std::collections::BTreeMap;

use super::arithmetic::{LATE_PENALTY, OVERRIDE};
use super::grade::{BY_HAND, grade};
use super::late::{self, Arrival};
use super::{Assessment, Marks, Rubric, SLACK};
use crate::judge::{Diagnosed, Finding, Judgement};
use crate::results::{Check, Graded, Results, Verdict, group_of};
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
    for new in &results.submissions {
        let change = match earlier.remove(&new.id) {
            Some(old) => change(&old, new),
            None => Some(format!("{} (new)", shown(new, false))),
        };
        changes.insert(new.id.clone(), change);
    }
    for (id, old) in earlier {
        let mut new = carry_over(&old, rubric, marks);
        let judged_by = old.basis.pack_hash.as_ref().unwrap_or(&previous.provenance.pack_hash);
        if *judged_by != results.provenance.pack_hash {
            new.attention.push(
                "The pack has changed since these files were run. Today's points apply to the earlier verdicts.".to_owned(),
            );
        }
        new.basis.pack_hash = Some(judged_by.clone());
        changes.insert(id, change(&old, &new));
        results.submissions.push(new);
    }
    results.submissions.sort_by(|a, b| a.id.cmp(&b.id));
    let line = |(id, change): (String, Option<String>)| {
        Some(text::printable(format!("{id}: {}", change?)))
    };
    changes.into_iter().filter_map(line).collect()
}

fn carry_over(old: &Graded, rubric: &Rubric, marks: &Marks) -> Graded {
    let row = marks.row(&old.id);
    let diagnosis = old.mistakes.iter().zip(&old.hints);
    let judgement = Judgement {
        findings: rubric.checks.iter().map(|item| stored_finding(old, &item.id)).collect(),
        diagnosis: diagnosis
            .map(|(id, hint)| Diagnosed { id: id.clone(), hint: hint.clone() })
            .collect(),
        real_attempt: old.basis.real_attempt,
        notes: old.notes.clone(),
    };
    let assessment =
        Assessment { attempt: old.attempt.saturating_sub(1), hash: old.hash.clone(), judgement };
    let is_timed = row.attempt.unwrap_or(old.attempts) == old.attempt;
    let typed = row.submitted.filter(|_| is_timed);
    let arrival =
        Arrival::of(rubric.late.as_ref(), late::handed_in(&old.basis), typed, row.extension);
    let mut new = grade(rubric, &assessment, &arrival, row);

    new.attention.push("Not in the latest class: kept from an earlier run.".to_owned());
    if !is_timed && (row.attempt.is_some() || row.extension.is_some() || row.submitted.is_some()) {
        new.provisional = true;
        new.attention.push(
            "The marks sheet may make another attempt count. Grade this student's files again."
                .to_owned(),
        );
    }
    new.attention.extend(old.basis.attention.iter().cloned());
    new.basis.attention.clone_from(&old.basis.attention);
    Graded {
        id: old.id.clone(),
        name: old.name.clone(),
        attempts: old.attempts,
        carried_over: true,
        ..new
    }
}

/// What the grader itself found, before any marks. A check that is new to the pack is pending.
fn stored_finding(old: &Graded, id: &str) -> Finding {
    let Some(check) = find(old, id) else {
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

fn find<'a>(graded: &'a Graded, id: &str) -> Option<&'a Check> {
    graded.checks.iter().find(|check| check.id == id)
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
        ids_by_reason.entry("no longer checked").or_default().push(&check.id);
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
    if group_of(&check.id) != "manual" && judged(old, was) != judged(new, check) {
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
