//! Spots programs that do none of the assignment's work: stubs, and tables of the public answers.

use std::collections::BTreeSet;

use super::kind::CaseKind;
use super::suite::{Judged, Suite};
use crate::results::Verdict;
use crate::text;

impl<K: CaseKind> Suite<K> {
    /// A remark for staff on a program that may only print what the public cases expect.
    pub(super) fn suspect_memorised_answers(&self, judged: &[Judged<K>]) -> Option<String> {
        let failed = |(_, outcome): &&Judged<K>| outcome.verdict != Verdict::Pass;
        let (hidden, public): (Vec<_>, Vec<_>) = judged.iter().partition(|(entry, _)| entry.hidden);
        if public.is_empty() || public.iter().any(failed) {
            return None;
        }
        // Such a program passes by luck a hidden case that expects what a public one does.
        let is_luck = |judged: &&Judged<K>| {
            !failed(judged)
                && public
                    .iter()
                    .any(|(entry, _)| K::expected(&entry.case) == K::expected(&judged.0.case))
        };
        let failures = hidden.iter().filter(|judged| failed(judged)).count();
        let telling = hidden.iter().filter(|judged| !is_luck(judged)).count();
        (failures > 0 && 4 * failures >= 3 * telling).then(|| {
            format!(
                "Passes every public case, but fails {failures} of {}. Check whether the program only prints the public cases' answers.",
                text::count(hidden.len(), "hidden case")
            )
        })
    }

    /// A stub prints one thing whatever it is given, and may be right on a case by luck.
    pub(super) fn is_real_attempt(&self, judged: &[Judged<K>]) -> bool {
        let count = |test: &dyn Fn(&Judged<K>) -> bool| judged.iter().filter(|j| test(j)).count();
        let passed = count(&|(_, outcome)| outcome.verdict == Verdict::Pass);
        let worked = count(&|(_, outcome)| outcome.shows_work);
        if K::KNOWS_THE_RULES {
            // One output can be printed from memory, so a fair part must show work.
            let demanding = count(&|(entry, _)| !K::is_trivial(K::given(&entry.case)));
            return if demanding == 0 { passed > 0 } else { 4 * worked >= demanding };
        }
        let outputs: BTreeSet<_> = judged.iter().map(|(_, outcome)| &outcome.output_hash).collect();
        passed == self.entries.len() || outputs.len() > 1 && worked > 0
    }
}
