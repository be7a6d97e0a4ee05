//! One attempt's grade: the credit for its findings, then a person's marks, then the late penalty.

use std::collections::BTreeMap;

use super::arithmetic::{self, LATE_PENALTY, OVERRIDE};
use super::credit::credit;
use super::late::{Arrival, Lateness};
use super::marks::Row;
use super::rubric::ManualItem;
use super::{Assessment, Rubric, SLACK, rounded};
use crate::results::{Basis, Check, Graded, Group, Term, Verdict};
use crate::text;

const LATE_TIME: &str = "late/time";
/// How the message of a check starts once a person has marked it.
pub(super) const BY_HAND: &str = "A person gave this";

/// Leaves to the caller what concerns the student and not the attempt, such as the id.
pub(super) fn grade(
    rubric: &Rubric,
    assessment: &Assessment,
    arrival: &Arrival,
    row: &Row,
) -> Graded {
    let judgement = &assessment.judgement;
    let credit = credit(rubric, judgement);
    let mut checks: Vec<_> = credit.checks.iter().map(|check| marked(check.clone(), row)).collect();
    let mut terms = arithmetic::group_terms(&credit, &checks);
    let mut attention = attention_for(&checks);
    attention.extend(judgement.attention.iter().cloned());
    let basis = basis(assessment, arrival, &checks);
    for item in &rubric.manual {
        let check = marked(unmarked(item), row);
        terms.push(arithmetic::manual_term(item, &check));
        checks.push(check);
    }

    let earned: f64 = checks.iter().map(|check| check.points).sum();
    let mut score = earned;
    match &arrival.lateness {
        Lateness::OnTime => {}
        Lateness::Late { penalty, working } => {
            score -= earned * penalty;
            terms.push(adjustment(LATE_PENALTY, score - earned, working));
        }
        Lateness::Undecided { remedy } => {
            let message = "This was handed in late. The penalty waits for the instructor.";
            checks.push(pending(LATE_TIME, 0.0, message));
            if row.score.is_none() {
                attention.push(format!("Marked late, but no penalty is applied yet. {remedy}"));
            }
        }
    }
    if let Some(set) = row.score {
        terms.push(adjustment(OVERRIDE, set - score, &format!("set to {}", text::points(set))));
    }
    arithmetic::round_terms(&mut terms);

    let stale = row.is_stale(&assessment.hash);
    if stale {
        attention.push(
            "The marks were given for another version of this submission. Check them, then empty the row's `version` cell.".to_owned(),
        );
    }
    let any = |verdict| checks.iter().any(|check| check.verdict == verdict);
    let judged = !any(Verdict::GraderError);
    Graded {
        score: row.score.or(judged.then_some(score)).map(rounded),
        max_score: rubric.max_score(),
        score_before_penalty: judged.then(|| rounded(earned)),
        provisional: stale || any(Verdict::Pending) && row.score.is_none(),
        mistakes: judgement.diagnosis.iter().map(|mistake| mistake.id.clone()).collect(),
        hints: judgement.diagnosis.iter().map(|mistake| mistake.hint.clone()).collect(),
        checks,
        arithmetic: terms,
        notes: judgement.notes.clone(),
        comment: row.comment.clone(),
        attention,
        hash: assessment.hash.clone(),
        attempt: assessment.attempt + 1,
        submitted_at: arrival.shown.clone(),
        late: arrival.late,
        basis,
        ..Graded::default()
    }
}

fn adjustment(label: &str, points: f64, working: &str) -> Term {
    Term { label: label.to_owned(), points, max_points: None, working: working.to_owned() }
}

fn pending(id: &str, max_points: f64, message: &str) -> Check {
    Check {
        id: id.into(),
        verdict: Verdict::Pending,
        points: 0.0,
        max_points,
        message: message.to_owned(),
        hidden: false,
        evidence: Vec::new(),
    }
}

fn unmarked(item: &ManualItem) -> Check {
    pending(&item.id, item.points, &format!("{}: a person marks this.", item.title))
}

/// The check with the points that a person gave it, if any did.
fn marked(check: Check, row: &Row) -> Check {
    let Some(&points) = row.points.get(check.id.as_str()) else {
        return check;
    };
    let verdict = match check.verdict {
        _ if points >= check.max_points - SLACK => Verdict::Pass,
        failure if failure.is_failure() => failure,
        _ => Verdict::Wrong,
    };
    let mut message =
        format!("{BY_HAND} {} of {}.", text::points(points), text::points(check.max_points));
    if check.verdict.is_failure() {
        message += &format!(" The grader had found: {}", check.message);
    }
    Check { verdict, points, message, ..check }
}

fn attention_for(checks: &[Check]) -> Vec<String> {
    let gist = |check: &Check| text::clip(check.message.lines().next().unwrap_or(""), 200);
    let mut attention = Vec::new();
    let unbuilt = |check: &&Check| check.id.group() == Group::Build && check.verdict.is_failure();
    attention.extend(checks.iter().find(unbuilt).map(gist));
    for (verdict, what) in
        [(Verdict::GraderError, "The grader failed on"), (Verdict::Pending, "A person must decide")]
    {
        let those: Vec<_> = checks.iter().filter(|check| check.verdict == verdict).collect();
        if let Some(first) = those.first() {
            let ids = text::some_of(those.iter().map(|check| &check.id), 3);
            attention.push(format!("{what} {ids}: {}", gist(first)));
        }
    }
    attention
}

fn basis(assessment: &Assessment, arrival: &Arrival, checks: &[Check]) -> Basis {
    let findings = &assessment.judgement.findings;
    let partly_right = findings.iter().filter(|f| f.verdict.is_failure() && f.right_share > 0.0);
    let scored: BTreeMap<_, _> = checks.iter().map(|c| (&c.id, (c.verdict, &c.message))).collect();
    let changed = findings.iter().filter(|f| scored.get(&f.id) != Some(&(f.verdict, &f.message)));
    let (lms_time, lms_late) = arrival.as_stored();
    Basis {
        attention: assessment.judgement.attention.clone(),
        real_attempt: assessment.judgement.real_attempt,
        right_shares: partly_right.map(|f| (f.id.clone(), f.right_share)).collect(),
        judged: changed.map(|f| (f.id.clone(), (f.verdict, f.message.clone()))).collect(),
        lms_time,
        lms_late,
        ..Basis::default()
    }
}
