//! What one student is told, and in what order. The text and the page both follow it, so this is
//! the one place that keeps hidden cases and the instructor's notes from a student.

use super::wording::{self, CASES, grouped, is_automatic};
use crate::evidence::Evidence;
use crate::results::{Check, CheckId, Graded, Group, Verdict};
use crate::text;

const NAMES_IN_A_LINE: usize = 4;

/// A result that holds nothing a student may not see.
pub struct Outline {
    pub graded: Graded,
}

/// One check, or several with the same thing to say.
pub struct CheckGroup<'a> {
    pub verdict: Verdict,
    pub names: String,
    pub message: String,
    pub evidence: &'a [Evidence],
}

impl Outline {
    pub fn of(graded: &Graded) -> Self {
        let mut graded = graded.clone();
        super::conceal_hidden(&mut graded);
        let hidden = graded.checks.iter_mut().filter(|check| check.hidden);
        let mut aliases = Vec::new();
        for (check, number) in hidden.zip(1..) {
            let alias = format!("hidden case {number}");
            let id = CheckId::case(&alias);
            aliases.push((std::mem::replace(&mut check.id, id), alias));
        }
        // The arithmetic names a check that a person overrode, and a person may name one too.
        let terms = graded.arithmetic.iter_mut().flat_map(|t| [&mut t.label, &mut t.working]);
        let messages = graded.checks.iter_mut().map(|check| &mut check.message);
        let remarks = graded.notes.iter_mut().chain(&mut graded.hints).chain(&mut graded.comment);
        for prose in terms.chain(messages).chain(remarks) {
            for (id, alias) in &aliases {
                rename(prose, id.as_str(), alias);
            }
        }
        graded.checks.iter_mut().for_each(say_once);
        Self { graded }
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
            (check.verdict, check.hidden, says_its_own.then_some(&check.message))
        });
        let groups = groups.into_iter().map(|((verdict, hidden, message), checks)| {
            let mut group = CheckGroup::of(&checks);
            let shown_already = first.is_some_and(|first| match message {
                Some(message) => first.message == *message,
                None => is_case(first) && first.verdict == verdict,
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
        self.alike(|check| check.verdict == Verdict::Pending)
    }

    pub fn grader_errors(&self) -> Vec<CheckGroup<'_>> {
        self.alike(|check| check.verdict == Verdict::GraderError)
    }

    fn failures(&self) -> impl Iterator<Item = &Check> {
        let automatic = self.graded.checks.iter().filter(|check| is_automatic(check));
        automatic.filter(|check| check.verdict.is_failure())
    }

    fn alike(&self, wanted: impl Fn(&Check) -> bool) -> Vec<CheckGroup<'_>> {
        let checks = self.graded.checks.iter().filter(|check| wanted(check));
        grouped(checks, |&check| &check.message)
            .iter()
            .map(|group| CheckGroup::of(&group.1))
            .collect()
    }
}

impl<'a> CheckGroup<'a> {
    fn of(checks: &[&'a Check]) -> Self {
        let names: Vec<_> = checks.iter().map(|check| name(check)).collect();
        Self {
            verdict: checks[0].verdict,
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

/// Replaces `id` wherever it is not just the start of a longer id.
fn rename(prose: &mut String, id: &str, alias: &str) {
    let goes_on = |next: char| next.is_alphanumeric() || next == '-' || next == '_';
    let places: Vec<_> = prose.rmatch_indices(id).map(|(at, _)| at..at + id.len()).collect();
    for place in places {
        if !prose[place.end..].starts_with(goes_on) {
            prose.replace_range(place, alias);
        }
    }
}
