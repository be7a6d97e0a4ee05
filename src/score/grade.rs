//! One attempt's grade: the credit for its findings, then a person's marks, then the late penalty.

use super::credit::{credit, if_repaired};
use super::late::{Arrival, Lateness};
use super::marks::StudentMarks;
use super::rubric::ManualItem;
use super::{EPSILON, Rubric, arithmetic, format_1, rounded};
use crate::results::{Applied, Assessment, Check, CheckId, Graded, Group, Term, Verdict};
use crate::text;

/// Leaves to the caller what concerns the student and not the attempt, such as the id.
pub(super) fn grade(
    rubric: &Rubric,
    assessment: &Assessment,
    arrival: &Arrival,
    marks: &StudentMarks,
    carried_over: bool,
) -> Graded {
    let judgement = &assessment.judgement;
    let credit = credit(rubric, judgement, carried_over);
    let mut checks: Vec<_> =
        credit.checks.iter().map(|check| marked(check.clone(), marks)).collect();
    let mut terms = arithmetic::group_terms(&credit, &checks);
    let mut attention = attention_for(&checks);
    attention.extend(if_repaired(rubric, judgement));
    attention.extend(judgement.attention.iter().cloned());
    let mut basis = format_1::basis(judgement, arrival, &checks);
    for item in &rubric.manual {
        let check = marked(unmarked(item), marks);
        terms.push(arithmetic::manual_term(item, &check));
        checks.push(check);
    }

    let earned: f64 = checks.iter().map(|check| check.points).sum();
    let mut score = earned;
    match &arrival.lateness {
        Lateness::OnTime => {}
        Lateness::Late { penalty, working } => {
            score -= earned * penalty;
            terms.push(adjustment("Late penalty", score - earned, working));
            basis.late_penalty = Some(working.clone());
        }
        Lateness::Undecided { remedy } => {
            let message = "This was handed in late. The penalty waits for the instructor.";
            checks.push(pending("late/time".into(), 0.0, message));
            if marks.score.is_none() {
                attention.push(format!("Marked late, but no penalty is applied yet. {remedy}"));
            }
        }
    }
    if let Some(set) = marks.score {
        let working = format!("set to {}", text::points(set));
        terms.push(adjustment("Score set by the instructor", set - score, &working));
    }
    arithmetic::round_terms(&mut terms);

    let stale = marks.is_stale(&assessment.hash);
    if stale {
        attention.push(
            "The marks were given for another version of this submission. Check them, then empty the row's `version` cell.".to_owned(),
        );
    }
    let any = |verdict| checks.iter().any(|check| check.verdict == verdict);
    let judged = !any(Verdict::GraderError);
    Graded {
        score: marks.score.or(judged.then_some(score)).map(rounded),
        max_score: rubric.max_score(),
        score_before_penalty: judged.then(|| rounded(earned)),
        provisional: stale || any(Verdict::Pending) && marks.score.is_none(),
        mistakes: judgement.diagnosis.iter().map(|mistake| mistake.id.clone()).collect(),
        hints: judgement.diagnosis.iter().map(|mistake| mistake.hint.clone()).collect(),
        repair: judgement.repair.clone(),
        checks,
        arithmetic: terms,
        notes: judgement.notes.clone(),
        comment: marks.comment.clone(),
        attention,
        hash: assessment.hash.clone(),
        attempt: assessment.attempt + 1,
        submitted_at: arrival.shown.clone(),
        late: arrival.late,
        carried_over,
        marks: Applied { points: marks.points.clone(), score: marks.score, comments: Vec::new() },
        basis,
        ..Graded::default()
    }
}

fn adjustment(label: &str, points: f64, working: &str) -> Term {
    Term { label: label.to_owned(), points, max_points: None, working: working.to_owned() }
}

fn pending(id: CheckId, max_points: f64, message: &str) -> Check {
    Check {
        id,
        verdict: Verdict::Pending,
        points: 0.0,
        max_points,
        message: message.to_owned(),
        hidden: false,
        evidence: Vec::new(),
    }
}

fn unmarked(item: &ManualItem) -> Check {
    pending(item.id.clone(), item.points, &format!("{}: a person marks this.", item.title))
}

/// The check with the points that a person gave it, if any did.
fn marked(check: Check, marks: &StudentMarks) -> Check {
    let Some(&points) = marks.points.get(&check.id) else {
        return check;
    };
    let verdict = match check.verdict {
        _ if points >= check.max_points - EPSILON => Verdict::Pass,
        failure if failure.is_failure() => failure,
        _ => Verdict::Wrong,
    };
    let mut message = format!(
        "A person gave this {} of {}.",
        text::points(points),
        text::points(check.max_points)
    );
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
