//! Joins a new run to the results before it: nobody is lost, and every change is explained.

use std::collections::BTreeMap;

use super::attempts::take_record;
use super::{EPSILON, Marks, Rubric};
use crate::results::{Check, CheckId, FixState, Graded, Group, HandedIn, Record, Results, Verdict};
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
    for (id, upload) in previous.lms_uploads.into_iter().filter(|(id, _)| earlier.contains_key(id))
    {
        results.lms_uploads.entry(id).or_insert(upload);
    }
    let mut changes = BTreeMap::new();
    for new in &mut results.submissions {
        let Some(mut old) = earlier.remove(&new.id) else {
            changes.insert(new.id.clone(), Some(format!("{} (new)", shown(new, false))));
            continue;
        };
        new.name = new.name.take().or(old.name.take());
        // A plain folder gives no time. The files that came before cannot have come any earlier.
        let came = old.basis.record.handed_in.get(old.attempt.wrapping_sub(1));
        if let (Some(&came), [time @ HandedIn::Unknown]) =
            (came, &mut new.basis.record.handed_in[..])
            && came != HandedIn::Unknown
            && (old.hash == new.hash || old.late)
        {
            *time = came;
            rubric.rescore(new, marks);
        }
        // A download that lacks the on-time attempt may bring a late one in its place.
        if rubric.best_counts() && new.late && !old.late && old.hash != new.hash {
            let mut earlier = take_record(&mut old);
            let counted = earlier.replaced.take().filter(|_| old.carried_over);
            let replaced = counted.unwrap_or(Box::new(earlier));
            let record = Record { replaced: Some(replaced), ..take_record(new) };
            *new = rubric.score_record(&old.id, new.name.take(), record, marks);
        }
        changes.insert(new.id.clone(), change(&old, new));
    }
    for (id, mut old) in earlier {
        let record = Record { absent: true, ..take_record(&mut old) };
        let new = rubric.score_record(&id, old.name.take(), record, marks);
        changes.insert(id, change(&old, &new));
        results.submissions.push(new);
    }
    results.submissions.sort_by(|a, b| a.id.cmp(&b.id));
    let line = |(id, change): (String, Option<String>)| {
        Some(text::printable(format!("{id}: {}", change?)))
    };
    changes.into_iter().filter_map(line).collect()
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
        find(old, &check.id).is_some_and(|was| (was.max_points - check.max_points).abs() > EPSILON)
    };
    if new.checks.iter().any(reweighed) {
        reasons.push("the checks' points changed".to_owned());
    }
    if old.basis.late_penalty != new.basis.late_penalty {
        let late = new.basis.late_penalty.as_ref().map(|working| format!("late, {working}"));
        reasons.push(late.unwrap_or("no longer late".to_owned()));
    }
    let [was_fixed, is_fixed] = [old, new].map(|graded| {
        graded
            .basis
            .fix
            .as_ref()
            .filter(|fix| fix.state == FixState::Applied)
            .map(|fix| &fix.digest)
    });
    if was_fixed != is_fixed {
        let reason =
            if is_fixed.is_some() { "graded with a fix" } else { "graded without the fix" };
        reasons.insert(0, reason.to_owned());
    }
    if (old.marks.adjustment - new.marks.adjustment).abs() > EPSILON {
        reasons.push("deductions or adjustments changed".to_owned());
    }
    if old.marks.score != new.marks.score {
        let set = new.marks.score.is_some();
        reasons.push(if set { "set by `override`" } else { "`override` was emptied" }.to_owned());
    }
    if reasons.is_empty() {
        let reason = match (&old.repair, &new.repair) {
            (Some(_), None) => "no repair caps the loss now, as with --no-repair",
            (None, Some(_)) => "a repair now caps the loss",
            _ => "the partial credit changed",
        };
        reasons.push(reason.to_owned());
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
    (old.marks.points.get(&check.id) != new.marks.points.get(&check.id)).then_some("marks changed")
}
