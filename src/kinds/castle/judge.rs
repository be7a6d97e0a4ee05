//! Judges a program on a pack's boards.

use std::collections::BTreeSet;

use anyhow::Result;
use gridgrade_reference::castle::Mistake;

use super::diagnosis::diagnose;
use super::explain::evidence;
use super::explore::risky;
use super::suite::{Entry, Suite, expected_path};
use super::trial::{Trial, examine};
use crate::engine::{Diagnosed, Finding, Input, Judge, Judgement, Runner, cases, remembered};
use crate::evidence::Evidence;
use crate::files::Files;
use crate::results::{CheckId, CheckSpec, Verdict};

impl Judge for Suite {
    fn checks(&self) -> Vec<CheckSpec> {
        let name = |entry: &Entry| CheckSpec {
            hidden: entry.hidden,
            ..CheckSpec::behavioural(&entry.check_id)
        };
        self.entries.iter().map(name).collect()
    }

    fn judge(&self, program: &dyn Runner) -> Result<Judgement> {
        let trials = self.try_all(program)?;
        let tried: Vec<_> = (self.entries.iter().zip(&trials))
            .filter_map(|(entry, trial)| Some((entry, trial.as_ref()?)))
            .collect();
        let finding = |(entry, trial): (&Entry, &Option<Trial>)| match trial {
            None => cases::skipped(&entry.check_id),
            Some(trial) => Finding {
                right_share: trial.right_share,
                ..Finding::new(&entry.check_id, trial.verdict, &trial.message)
            },
        };
        let public = tried.iter().filter(|(entry, _)| !entry.hidden);
        let notes: BTreeSet<_> = public.flat_map(|(_, trial)| &trial.notes).collect();
        Ok(Judgement {
            findings: self.entries.iter().zip(&trials).map(finding).collect(),
            diagnosis: self.diagnosis(program, &tried)?,
            real_attempt: is_real_attempt(&tried),
            notes: notes.into_iter().map(|note| note.text().to_owned()).collect(),
            attention: Vec::new(),
        })
    }

    fn explain(
        &self,
        check_id: &CheckId,
        program: &dyn Runner,
        shrink: bool,
    ) -> Result<Vec<Evidence>> {
        let Some(entry) = self.public().find(|entry| entry.check_id == *check_id) else {
            return Ok(Vec::new());
        };
        let shrink = shrink && self.can_judge_new_boards();
        let key = (
            "evidence",
            &entry.case.key,
            &self.solution_hash,
            self.follows_rules,
            &self.argument,
            shrink,
        );
        remembered(program, &key, |program| evidence::gather(self, entry, program, shrink))
    }

    fn risky_inputs(&self, judgement: &Judgement) -> Vec<(String, Input)> {
        let crashed = |entry: &&Entry| {
            let mut findings = judgement.findings.iter();
            findings.any(|found| found.id == entry.check_id && found.verdict == Verdict::Crash)
        };
        let risky = self.risky.get_or_init(|| {
            let public: Vec<_> = self.public().map(|entry| &entry.case).collect();
            risky::choose(&public)
        });
        let mut chosen: Vec<_> = risky.iter().map(|&index| &self.entries[index]).collect();
        if let Some(entry) = self.public().find(crashed) {
            chosen.retain(|other| other.stem != entry.stem);
            chosen.insert(0, entry);
        }
        chosen.into_iter().map(|entry| (entry.stem.clone(), entry.case.input())).collect()
    }

    fn known_mistakes(&self) -> Vec<&'static str> {
        let mistakes = Mistake::all().into_iter().filter(Mistake::is_main_form);
        mistakes.map(|mistake| mistake.id()).chain(super::wording_mistakes()).collect()
    }

    fn warnings(&self) -> Vec<String> {
        let warning = |entry: &Entry| {
            let (path, why) = (&entry.shown_path, entry.case.course.dispute?);
            Some(format!(
                "{path} is disputable: {why}, and honest readings of the handout differ on that. \
                 Change the board, or tell the class how it is graded."
            ))
        };
        self.entries.iter().filter_map(warning).collect()
    }

    fn expected_files(&self) -> Files {
        let file = |entry: &Entry| (expected_path(&entry.stem), entry.case.expected().text.clone());
        self.public().filter(|_| self.has_own_output).map(file).collect()
    }
}

impl Suite {
    fn public(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().take_while(|entry| !entry.hidden)
    }

    /// One for each entry; `None` where the case was skipped.
    fn try_all(&self, program: &dyn Runner) -> Result<Vec<Option<Trial>>> {
        let order = self.running_order();
        let try_one = |&index: &usize| {
            let case = &self.entries[index].case;
            remembered(program, &(&case.key, self.follows_rules), |program| {
                Ok(examine(case, program, self.follows_rules)?.trial)
            })
        };
        let trials = cases::judge_each(&order, try_one, |trial| trial.verdict)?;
        let mut numbered: Vec<_> = order.into_iter().zip(trials).collect();
        numbered.sort_by_key(|(index, _)| *index);
        Ok(numbered.into_iter().map(|(_, trial)| trial).collect())
    }

    /// Opens with three unlike cases, so that only a program that always hangs is given up on: the
    /// shortest game, a middling one and a load error. The longest follow, to finish together.
    fn running_order(&self) -> Vec<usize> {
        let course = |index: usize| self.entries[index].case.course;
        let mut order: Vec<_> = (0..self.entries.len()).collect();
        order.sort_by_key(|&index| std::cmp::Reverse(course(index).steps));
        let (games, errors): (Vec<usize>, Vec<_>) =
            order.iter().partition(|&&index| course(index).loads);
        let opening = [games.last(), games.get(games.len() / 2), errors.first()];
        order.sort_by_key(|index| !opening.contains(&Some(index)));
        order
    }

    fn diagnosis(
        &self,
        program: &dyn Runner,
        tried: &[(&Entry, &Trial)],
    ) -> Result<Vec<Diagnosed>> {
        let observed: Vec<_> = (tried.iter())
            .filter_map(|(entry, trial)| Some((&entry.case, trial.symptom.as_ref()?)))
            .collect();
        if !observed.iter().any(|(_, symptom)| symptom.failed) {
            return Ok(Vec::new());
        }
        let key: Vec<_> =
            tried.iter().map(|(entry, trial)| (&entry.case.key, &trial.symptom)).collect();
        remembered(program, &key, |_| {
            let found = self.departures().and_then(|solution| diagnose(&observed, solution));
            Ok(found.map_or_else(Vec::new, |departures| departures.named()))
        })
    }
}

/// A program must play a fair part of the games, since one can be printed from memory.
fn is_real_attempt(tried: &[(&Entry, &Trial)]) -> bool {
    let games = tried.iter().filter(|(entry, _)| entry.case.course.loads).count();
    let played = tried.iter().filter(|(_, trial)| trial.played).count();
    match games {
        0 => tried.iter().any(|(_, trial)| trial.verdict == Verdict::Pass),
        _ => 4 * played >= games,
    }
}
