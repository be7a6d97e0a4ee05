//! What the class's results come to. For the instructor only: it names hidden cases.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::wording::{self, MANUAL, grouped};
use crate::results::{Check, Graded, Results, Verdict, group_of};
use crate::text;

pub struct Spread {
    pub mean: f64,
    pub median: f64,
    pub lowest: f64,
    pub highest: f64,
}

/// `None` when nobody has a score.
pub fn spread(results: &Results) -> Option<Spread> {
    let mut scores: Vec<_> = results.submissions.iter().filter_map(|graded| graded.score).collect();
    scores.sort_by(f64::total_cmp);
    Some(Spread {
        lowest: *scores.first()?,
        highest: *scores.last()?,
        mean: scores.iter().sum::<f64>() / scores.len() as f64,
        median: scores[(scores.len() - 1) / 2].midpoint(scores[scores.len() / 2]),
    })
}

pub struct Mistake<'a> {
    pub id: &'a str,
    pub hint: &'a str,
    pub students: usize,
}

/// The diagnosed mistakes, commonest first.
pub fn mistakes(results: &Results) -> Vec<Mistake<'_>> {
    let mut by_id = BTreeMap::new();
    for graded in &results.submissions {
        for (place, id) in graded.mistakes.iter().enumerate() {
            let hint = graded.hints.get(place).map_or("", String::as_str);
            by_id.entry(id).or_insert(Mistake { id, hint, students: 0 }).students += 1;
        }
    }
    let mut mistakes: Vec<_> = by_id.into_values().collect();
    mistakes.sort_by_key(|mistake| Reverse(mistake.students));
    mistakes
}

/// How the class did on one automatic check.
pub struct Rate<'a> {
    pub id: &'a str,
    pub hidden: bool,
    pub passed: usize,
    /// Those who failed it, leaving out those for whom it was skipped.
    pub failed: usize,
    /// Those who passed, failed or had it skipped.
    pub decided: usize,
}

/// Most failed first.
pub fn rates(results: &Results) -> Vec<Rate<'_>> {
    let mut by_id = BTreeMap::new();
    let checks = results.submissions.iter().flat_map(|graded| &graded.checks);
    for Check { id, verdict, hidden, .. } in checks.filter(|c| group_of(&c.id) != MANUAL) {
        let fresh = Rate { id, hidden: *hidden, passed: 0, failed: 0, decided: 0 };
        let rate = by_id.entry(id).or_insert(fresh);
        rate.passed += usize::from(*verdict == Verdict::Pass);
        rate.failed += usize::from(verdict.is_failure() && *verdict != Verdict::Skipped);
        rate.decided += usize::from(*verdict == Verdict::Pass || verdict.is_failure());
    }
    let mut rates: Vec<_> = by_id.into_values().collect();
    rates.sort_by_key(|rate| Reverse(rate.decided - rate.passed));
    rates
}

/// Why a person should look at this result. Manual items, which wait for everyone, are no reason.
pub fn reasons_to_look(graded: &Graded) -> Vec<String> {
    let open = graded.checks.iter().filter(|check| match check.verdict {
        Verdict::Pending => group_of(&check.id) != MANUAL,
        verdict => verdict == Verdict::GraderError,
    });
    let unexplained = open.filter(|check| !graded.attention.iter().any(|a| a.contains(&check.id)));
    let mut reasons = graded.attention.clone();
    for (verdict, checks) in grouped(unexplained, |check| check.verdict) {
        let ids: Vec<_> = checks.iter().map(|check| &check.id).collect();
        let message = text::clip(&checks[0].message, 300);
        reasons.push(format!("{} ({}): {message}", wording::some_of(&ids, 2), verdict.in_words()));
    }
    reasons
}

/// The whole result in a few words.
pub fn remarks(graded: &Graded) -> String {
    let mut remarks = graded.mistakes.clone();
    let troubled = graded.checks.iter().filter(|check| {
        !matches!(check.verdict, Verdict::Pass | Verdict::Pending | Verdict::Skipped)
    });
    for (verdict, checks) in grouped(troubled, |check| check.verdict) {
        match verdict {
            Verdict::GraderError => remarks.push(verdict.in_words().to_owned()),
            _ if checks[0].id == "build" => remarks.push("does not build".to_owned()),
            Verdict::Wrong => {}
            _ => remarks.push(format!("{} ({})", verdict.in_words(), checks.len())),
        }
    }
    remarks.extend(graded.late.then(|| "late".to_owned()));
    remarks.extend(graded.carried_over.then(|| "kept from an earlier run".to_owned()));
    remarks.join(", ")
}
