//! The instructor's own mistakes: wrong solutions whose outputs a student's may equal.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::audit::{Remark, Sort, Target};
use super::kind::{CaseKind, Expected};
use super::solution::Solution;
use super::suite::{Entry, Suite};
use super::{Diagnosed, Ending, Input, OutputFile, Run, Runner, Subject};
use crate::files::Files;
use crate::pack::{MISTAKE_HINT, MISTAKE_OUTPUTS, MISTAKES};
use crate::results::Verdict;

pub struct Mistake {
    pub id: String,
    hint: String,
    /// `None` in a kit, which has only `failures`.
    program: Option<Solution>,
    /// By stem, for each case that it fails.
    failures: BTreeMap<String, Recording>,
}

/// What a run left. It has no standard error, where a failed assertion would quote the source.
#[derive(PartialEq, Serialize, Deserialize)]
struct Recording {
    verdict: Verdict,
    ending: Ending,
    stdout: String,
    output_file: Option<String>,
    output_files: BTreeMap<String, String>,
}

impl Mistake {
    pub fn built(id: String, hint: String, program: Solution) -> Self {
        Self { id, hint, program: Some(program), failures: BTreeMap::new() }
    }

    pub fn stored(id: String, hint: String, outputs: &[u8]) -> Result<Self> {
        let failures = serde_json::from_slice(outputs).context("its stored outputs are damaged")?;
        Ok(Self { id, hint, program: None, failures })
    }

    pub fn caught_by(&self) -> Vec<String> {
        self.failures.keys().cloned().collect()
    }
}

impl Recording {
    fn of(verdict: Verdict, run: &Run) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let written = |file: &OutputFile| match file {
            OutputFile::Written(content) => Some(text(content)),
            OutputFile::Missing | OutputFile::NotPlain => None,
        };
        let files = run.output_files.iter();
        Self {
            verdict,
            ending: run.ending,
            stdout: text(&run.stdout),
            output_file: written(&run.output_file),
            output_files: files
                .filter_map(|(name, file)| Some((name.clone(), written(file)?)))
                .collect(),
        }
    }
}

impl Runner for Recording {
    fn run(&self, _: &Input) -> Result<Run> {
        let written = |text: &String| OutputFile::Written(text.clone().into_bytes());
        Ok(Run {
            ending: self.ending,
            stdout: self.stdout.clone().into_bytes(),
            output_file: self.output_file.as_ref().map_or(OutputFile::Missing, written),
            output_files: self
                .output_files
                .iter()
                .map(|(name, text)| (name.clone(), written(text)))
                .collect(),
            ..Run::default()
        })
    }
}

impl<K: CaseKind> Suite<K> {
    /// Runs each wrong solution on the cases.
    pub(super) fn record(&self, mut mistake: Mistake) -> Result<Mistake> {
        let Some(program) = mistake.program.as_ref().map(Solution::subject) else {
            return Ok(mistake);
        };
        let record = |entry: &Entry<K>| {
            let recording =
                program.remembered(&("mistake", self.kind.key(&entry.case)), |runner| {
                    let tried = self.try_case(entry.case.clone(), runner)?;
                    let verdict = tried.outcome.verdict;
                    // How far a run that was stopped had come is no part of the mistake.
                    let run = if is_repeatable(verdict) { tried.run } else { Run::default() };
                    Ok((verdict != Verdict::Pass).then(|| Recording::of(verdict, &run)))
                })?;
            Ok(recording.map(|recording| (entry.id.name().to_owned(), recording)))
        };
        let failures: Vec<_> = self.entries.par_iter().map(record).collect::<Result<_>>()?;
        mistake.failures = failures.into_iter().flatten().collect();
        Ok(mistake)
    }

    /// The one mistake whose outputs the program reproduces on every case. `verdicts` are the
    /// program's own, one for each entry.
    pub(super) fn own_mistake(
        &self,
        verdicts: &[Verdict],
        program: &dyn Runner,
    ) -> Result<Option<Diagnosed>> {
        let mut fitting = Vec::new();
        for mistake in &self.mistakes {
            if self.reproduces(mistake, verdicts, program)? {
                fitting.push(Diagnosed { id: mistake.id.clone(), hint: mistake.hint.clone() });
            }
        }
        Ok(fitting.pop().filter(|_| fitting.is_empty()))
    }

    fn reproduces(
        &self,
        mistake: &Mistake,
        verdicts: &[Verdict],
        program: &dyn Runner,
    ) -> Result<bool> {
        let recording = |entry: &Entry<K>| mistake.failures.get(entry.id.name());
        let own = self
            .entries
            .iter()
            .map(|entry| recording(entry).map_or(Verdict::Pass, |it| it.verdict));
        if mistake.failures.is_empty() || !own.eq(verdicts.iter().copied()) {
            return Ok(false);
        }
        for (entry, recording) in
            self.entries.iter().filter_map(|entry| Some((entry, recording(entry)?)))
        {
            let given = K::given(&entry.case);
            let run = program.run(&K::input(given))?;
            let is_same = is_repeatable(recording.verdict)
                && Recording::of(recording.verdict, &run) == *recording;
            // Whatever the pack forgives beside the solution, it forgives beside a wrong one.
            let case = (recording.verdict == Verdict::Wrong && !is_same).then(|| {
                self.kind.case(given.clone(), Expected::Solution(Subject::new(recording)), "").ok()
            });
            let is_alike = match case.flatten() {
                Some(case) => self.kind.passes(&case, run, Subject::new(program))?,
                None => false,
            };
            if !is_same && !is_alike {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The hints, and the outputs on the public cases.
    pub(super) fn mistakes_for_kit(&self) -> Result<Files> {
        let mut files = Files::new();
        for Mistake { id, hint, failures, .. } in &self.mistakes {
            let public = self.entries.iter().filter(|entry| !entry.hidden);
            let failures: BTreeMap<_, _> =
                public.filter_map(|entry| failures.get_key_value(entry.id.name())).collect();
            // The hint of a mistake that only hidden cases catch would tell what they test.
            let hint =
                if failures.is_empty() { "Only hidden cases show this mistake." } else { hint };
            files.insert(format!("{MISTAKES}{id}/{MISTAKE_HINT}"), hint.into());
            files.insert(
                format!("{MISTAKES}{id}/{MISTAKE_OUTPUTS}"),
                serde_json::to_vec_pretty(&failures)?,
            );
        }
        Ok(files)
    }

    /// A hole for each mistake that no case catches.
    pub(super) fn escaping_mistakes(&self) -> Vec<Target<'_, K::Given>> {
        let escaping = self.mistakes.iter().filter(|mistake| mistake.failures.is_empty());
        let targets = escaping.map(|Mistake { id, program, .. }| Target {
            description: format!("the mistake {id}"),
            sort: Sort::Mistake(id.clone()),
            needs_long_run: false,
            is_met_by: Box::new(move |given| {
                let passes = |program: &Solution| {
                    self.passes(&self.new_case(given)?, program.subject().runner)
                };
                program.as_ref().is_some_and(|program| matches!(passes(program), Ok(false)))
            }),
        });
        targets.collect()
    }

    /// On the mistakes that no student can be told of, although the cases catch them.
    pub(super) fn unnameable_mistakes(&self) -> Result<Option<Remark>> {
        let mut items = Vec::new();
        for (place, mistake) in self.mistakes.iter().enumerate() {
            let verdict = |entry: &Entry<K>| {
                mistake.failures.get(entry.id.name()).map_or(Verdict::Pass, |it| it.verdict)
            };
            let verdicts: Vec<_> = self.entries.iter().map(verdict).collect();
            if let Some(stopped) = verdicts.iter().find(|&&verdict| !is_repeatable(verdict)) {
                items.push(format!(
                    "{} ends in a {}, so it has no output to compare.",
                    mistake.id,
                    stopped.in_words()
                ));
                continue;
            }
            let Some(program) = &mistake.program else { continue };
            for other in &self.mistakes[place + 1..] {
                if self.reproduces(other, &verdicts, program.subject().runner)? {
                    items.push(format!(
                        "The cases cannot tell {} from {}. Add a case on which they differ, or remove one.",
                        mistake.id, other.id
                    ));
                }
            }
        }
        let heading = "No student will be told of these mistakes".to_owned();
        Ok((!items.is_empty()).then_some(Remark { heading, items, text: String::new() }))
    }
}

/// Whether a run with this verdict writes the same each time.
fn is_repeatable(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Pass | Verdict::Wrong | Verdict::Crash)
}
