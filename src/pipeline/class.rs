//! Looks at a graded class as a whole, for signs that the pack is at fault and not the students.

use crate::results::{CheckId, CheckSpec, Graded, Group, Verdict};
use crate::text;

/// One student's failure says nothing about the pack.
const MIN_STUDENTS: usize = 2;

pub fn notices(checks: &[CheckSpec], class: &[Graded]) -> Vec<String> {
    let failed_by_all = |spec: &&CheckSpec| {
        let all =
            class.iter().flat_map(|graded| &graded.checks).filter(|check| check.id == spec.id);
        let decided = all.filter(|check| {
            !matches!(check.verdict, Verdict::Skipped | Verdict::Pending | Verdict::GraderError)
        });
        decided.clone().count() >= MIN_STUDENTS
            && decided.clone().all(|check| check.verdict.is_failure())
    };
    let failed: Vec<_> = checks.iter().filter(failed_by_all).map(|spec| &spec.id).collect();
    let advice = |group| match group {
        Group::Build => {
            "Compare its language, standards, flags and provided files with the handout."
        }
        Group::Case => {
            "Read one student's feedback: the case or the solution may differ from the handout, or \
             ask for wording that the handout leaves free."
        }
        _ => "Read one student's feedback, and compare what the check asks with the handout.",
    };
    let notice = |ids: &[&CheckId]| {
        format!(
            "Nobody passes {}, so suspect the pack. {}",
            text::some_of(ids, 8),
            advice(ids[0].group())
        )
    };
    failed.chunk_by(|a, b| a.group() == b.group()).map(notice).collect()
}
