//! What the instructor should know about how the whole class is scored.

use super::late::time_of;
use super::{Marks, Rubric};
use crate::intake::{Class, Submission};
use crate::results::HandedIn;
use crate::text;

impl Rubric {
    pub fn notices(&self, class: &Class, marks: &Marks) -> Vec<String> {
        let mut notices = self.remarks.clone();
        notices.extend(self.late_notice(class, marks));
        notices
    }

    fn late_notice(&self, class: &Class, marks: &Marks) -> Option<String> {
        let those = |test: &dyn Fn(&Submission) -> bool| -> Vec<_> {
            class.submissions.iter().filter(|one| test(one)).map(|one| one.id.as_str()).collect()
        };
        let any_attempt = |one: &Submission, test: fn(HandedIn) -> bool| {
            one.attempts.iter().any(|attempt| test(attempt.handed_in))
        };
        let typed = |one: &Submission| marks.of(&one.id).submitted.is_some();
        match self.late.as_ref().map(|late| late.due) {
            None => {
                let late = those(&|one| any_attempt(one, |came| came == HandedIn::MarkedLate));
                (!late.is_empty() || !those(&typed).is_empty()).then(|| {
                    "Lateness costs nothing, as the pack has no [late] section.".to_owned()
                })
            }
            Some(None) => {
                let timed = those(&|one| typed(one) || any_attempt(one, |c| time_of(c).is_some()));
                (!timed.is_empty()).then(|| {
                    "No late penalty was applied, as the pack has no due time. Give `due` and `zone` in its [late] section; `gridgrade init` writes a pack to edit.".to_owned()
                })
            }
            Some(Some(_)) => {
                let untimed =
                    those(&|one| !typed(one) && any_attempt(one, |came| came == HandedIn::Unknown));
                (!untimed.is_empty()).then(|| {
                    format!(
                        "Taken as on time, since no time is known: {} ({}). For late work, fill in `submitted` in the marks sheet.",
                        text::count(untimed.len(), "submission"),
                        text::some_of(untimed, 4)
                    )
                })
            }
        }
    }
}
