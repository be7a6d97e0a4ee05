//! Results written before they held a `Record` kept the grader's findings in two places: the scored
//! checks, and the fields of `Basis` that say what scoring changed. Those fields are still written.

use super::late::Arrival;
use crate::results::{
    Assessment, Basis, Check, Diagnosed, Finding, Graded, Group, HandedIn, Judgement, Record,
    Results, Term, Verdict,
};

pub(super) fn basis(judgement: &Judgement, arrival: &Arrival, checks: &[Check]) -> Basis {
    let findings = judgement.findings.iter();
    let partly_right = findings.clone().filter(|f| f.verdict.is_failure() && f.right_share > 0.0);
    let changed = findings.filter(|f| {
        checks.iter().any(|c| c.id == f.id && (c.verdict, &c.message) != (f.verdict, &f.message))
    });
    let (lms_time, lms_late) = match arrival.lms {
        HandedIn::Unknown => (None, None),
        HandedIn::NotMarkedLate => (None, Some(false)),
        HandedIn::MarkedLate => (None, Some(true)),
        HandedIn::Local(time) => (Some(time.to_string()), None),
        HandedIn::At(time) => (Some(time.to_string()), None),
    };
    Basis {
        attention: judgement.attention.clone(),
        real_attempt: judgement.real_attempt,
        right_shares: partly_right.map(|f| (f.id.clone(), f.right_share)).collect(),
        judged: changed.map(|f| (f.id.clone(), (f.verdict, f.message.clone()))).collect(),
        lms_time,
        lms_late,
        ..Basis::default()
    }
}

/// Fills in the fields that older results lack. The wording looked for here is that of their time.
pub(super) fn upgrade(results: &mut Results) {
    for old in results.submissions.iter_mut().filter(|old| old.basis.record.handed_in.is_empty()) {
        old.basis.record = record(old, &results.provenance.pack_hash);
        old.basis.late_penalty = term(old, "Late penalty").map(|term| term.working.clone());
        old.marks.score = term(old, "Score set by the instructor").and(old.score);
        let marked = old.checks.iter().filter(|c| c.message.starts_with("A person gave this"));
        old.marks.points = marked.map(|check| (check.id.clone(), check.points)).collect();
    }
}

fn term<'a>(old: &'a Graded, label: &str) -> Option<&'a Term> {
    old.arithmetic.iter().find(|term| term.label == label && term.max_points.is_none())
}

fn record(old: &Graded, pack_hash: &str) -> Record {
    const MAX_ATTEMPTS: usize = 10_000;
    let basis = &old.basis;
    let finding = |check: &Check| {
        let scored = || (check.verdict, check.message.clone());
        let (verdict, message): (Verdict, _) =
            basis.judged.get(&check.id).cloned().unwrap_or_else(scored);
        Finding {
            right_share: basis.right_shares.get(&check.id).copied().unwrap_or(0.0),
            ..Finding::new(&check.id, verdict, message)
        }
    };
    let automatic =
        old.checks.iter().filter(|check| !matches!(check.id.group(), Group::Manual | Group::Late));
    let shelved = basis.shelved.iter().map(|c| finding(c).with_evidence(c.evidence.clone()));
    let diagnosis = old.mistakes.iter().cloned().zip(old.hints.iter().cloned());
    let judgement = Judgement {
        findings: automatic.map(finding).chain(shelved).collect(),
        diagnosis: diagnosis.map(|(id, hint)| Diagnosed { id, hint }).collect(),
        real_attempt: basis.real_attempt,
        notes: old.notes.clone(),
        attention: basis.attention.clone(),
        ..Judgement::default()
    };
    let attempt = old.attempt.clamp(1, MAX_ATTEMPTS) - 1;
    let mut handed_in = vec![HandedIn::Unknown; old.attempts.clamp(attempt + 1, MAX_ATTEMPTS)];
    handed_in[attempt] = match (&basis.lms_time, basis.lms_late) {
        (Some(time), _) => (time.parse().map(HandedIn::At))
            .or_else(|_| time.parse().map(HandedIn::Local))
            .unwrap_or(HandedIn::Unknown),
        (None, Some(true)) => HandedIn::MarkedLate,
        (None, Some(false)) => HandedIn::NotMarkedLate,
        (None, None) => HandedIn::Unknown,
    };
    Record {
        handed_in,
        assessments: vec![Assessment { attempt, hash: old.hash.clone(), judgement }],
        pack_hash: basis.pack_hash.as_deref().unwrap_or(pack_hash).to_owned(),
        absent: old.carried_over,
        ..Record::default()
    }
}
