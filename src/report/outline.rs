//! What one student is told, and in what order. The text and the page both follow it.

use super::conceal;
use super::lead::{self, Lead};
use super::wording::{self, CASES, grouped, is_automatic};
use crate::evidence::Evidence;
use crate::results::{Check, Graded, Group, Results, Verdict};
use crate::text;

pub const PARTIAL: &str = "partial";
pub const SETTLED: &str = "settled";
const NAMES_IN_A_LINE: usize = 4;

/// A result that holds nothing a student may not see.
pub struct Outline {
    pub graded: Graded,
    pub lead: Lead,
}

/// One check, or several with the same thing to say.
pub struct CheckGroup<'a> {
    pub badge: &'static str,
    pub names: String,
    pub message: String,
    pub evidence: &'a [Evidence],
}

impl Outline {
    pub fn of(results: &Results, graded: &Graded) -> Self {
        let mut graded = conceal::graded(graded, results.hints);
        graded.checks.iter_mut().for_each(say_once);
        Self { lead: Lead::of(&graded), graded }
    }

    /// The verdict in words. Points that a person gave are a mark, and a mark is not wrong.
    pub fn badge(&self, check: &Check) -> &'static str {
        let is_marked =
            check.id.group() == Group::Manual || self.graded.marks.points.contains_key(&check.id);
        match check.verdict {
            Verdict::Pending if self.graded.marks.score.is_some() => SETTLED,
            verdict if !is_marked || !verdict.is_failure() => verdict.in_words(),
            _ if check.points > 0.0 => PARTIAL,
            _ => "no points",
        }
    }

    pub fn score(&self) -> String {
        let Some(score) = self.graded.score else {
            return "No score yet: the grader had a fault, which is not yours.".to_owned();
        };
        let so_far = if self.graded.provisional { " so far" } else { "" };
        format!("Score: {}{so_far}", wording::out_of(score, self.graded.max_score))
    }

    /// Which attempt this is, and when it came.
    pub fn circumstances(&self) -> Vec<String> {
        let Graded { attempt, attempts, submitted_at, late, score, .. } = &self.graded;
        let before =
            self.graded.score_before_penalty.filter(|before| *late && Some(*before) != *score);
        let remarks = [
            (*attempts > 1).then(|| format!("Attempt {attempt} of {attempts} counts.")),
            submitted_at.as_ref().map(|time| format!("Submitted {time}.")),
            late.then(|| "It came in late.".to_owned()),
            before.map(|before| format!("Before the late penalty: {}.", text::points(before))),
        ];
        remarks.into_iter().flatten().collect()
    }

    pub fn passed(&self) -> String {
        let groups = wording::automatic_groups(&self.graded.checks);
        let (passed, total) =
            groups.iter().fold((0, 0), |sum, group| (sum.0 + group.passed, sum.1 + group.total));
        let parts = groups.iter().filter(|count| count.passed > 0).map(|count| {
            let noun = match count.group {
                CASES => "case".to_owned(),
                "rule" => "code rule".to_owned(),
                group if count.total == 1 => return group.to_owned(),
                group => format!("{group} check"),
            };
            match count.total - count.passed {
                0 => text::count(count.total, &noun),
                _ => format!("{} of {}", count.passed, text::count(count.total, &noun)),
            }
        });
        let (checks, parts) = (text::count(total, "automatic check"), text::list(parts));
        match passed {
            0 => format!("Passed 0 of {checks}."),
            _ if passed == total => format!("Passed all {checks}: {parts}."),
            _ => format!("Passed {passed} of {checks}: {parts}."),
        }
    }

    /// The failure that is shown in full.
    pub fn first_failure(&self) -> Option<&Check> {
        self.failures().find(|check| !check.hidden && check.verdict != Verdict::Skipped)
    }

    /// Cases fold into one group for each verdict, since they mostly show one mistake again.
    /// Any other check teaches something of its own, and folds only with its equals.
    pub fn other_failures(&self) -> Vec<CheckGroup<'_>> {
        let first = self.first_failure();
        let others = self.failures().filter(|check| first.is_none_or(|first| first.id != check.id));
        let is_case = |check: &Check| check.id.group() == Group::Case;
        let groups = grouped(others, |&check| {
            let says_its_own = check.verdict == Verdict::Skipped || !is_case(check);
            (self.badge(check), check.hidden, says_its_own.then_some(&check.message))
        });
        let groups = groups.into_iter().map(|((badge, hidden, message), checks)| {
            let mut group = self.group(&checks);
            let shown_already = first.is_some_and(|first| match message {
                Some(message) => first.message == *message,
                None => is_case(first) && self.badge(first) == badge,
            });
            if shown_already {
                (group.message, group.evidence) = (String::new(), &[]);
            } else if message.is_none() && !hidden && checks.len() > 1 {
                group.message = format!("In {}: {}", name(checks[0]), group.message);
            }
            group
        });
        groups.collect()
    }

    /// What a person has still to mark or decide.
    pub fn pending(&self) -> Vec<CheckGroup<'_>> {
        self.alike(|check| check.verdict == Verdict::Pending && self.graded.marks.score.is_none())
    }

    pub fn grader_errors(&self) -> Vec<CheckGroup<'_>> {
        self.alike(|check| check.verdict == Verdict::GraderError)
    }

    fn failures(&self) -> impl Iterator<Item = &Check> {
        let automatic = self.graded.checks.iter().filter(|check| is_automatic(check));
        let in_the_lead = lead::crash_site(&self.graded).map(|check| &check.id);
        automatic.filter(move |check| check.verdict.is_failure() && Some(&check.id) != in_the_lead)
    }

    fn alike(&self, wanted: impl Fn(&Check) -> bool) -> Vec<CheckGroup<'_>> {
        let checks = self.graded.checks.iter().filter(|check| wanted(check));
        grouped(checks, |&check| &check.message).iter().map(|group| self.group(&group.1)).collect()
    }

    fn group<'a>(&self, checks: &[&'a Check]) -> CheckGroup<'a> {
        let names: Vec<_> = checks.iter().map(|check| name(check)).collect();
        CheckGroup {
            badge: self.badge(checks[0]),
            names: text::some_of(&names, NAMES_IN_A_LINE),
            message: checks[0].message.clone(),
            evidence: &checks[0].evidence,
        }
    }
}

/// What a check of an `Outline` is called.
pub fn name(check: &Check) -> &str {
    if check.hidden { check.id.name() } else { check.id.as_str() }
}

/// A crash reads the same on the smallest input as on the case itself.
fn say_once(check: &mut Check) {
    for piece in &mut check.evidence {
        if let Evidence::SmallestInput { message, .. } = piece
            && *message == check.message
        {
            "The same happens on it.".clone_into(message);
        }
    }
}
