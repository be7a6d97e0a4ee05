//! Finds the few small edits that make a failing program pass, and so where its slips are.
//!
//! A repair is only ever reported: the verdicts stay those of the program as handed in.

mod baseline;
mod glance;
mod patch;
mod search;
mod stub;
mod version;

use anyhow::Result;

use crate::compile::{Builder, Report};
use crate::engine::{Judge, Judgement};
use crate::files::Files;
use crate::results::{Repair, RepairPlace};
use crate::text;

pub struct Repairer<'a> {
    pub builder: &'a Builder,
    pub judge: &'a dyn Judge,
}

/// A program that builds, with how it was judged.
struct Judged<'a> {
    files: &'a Files,
    report: &'a Report,
    judgement: &'a Judgement,
}

impl Repairer<'_> {
    /// Whether there is anything to repair: the program does not build, or does something wrong.
    pub fn is_needed(&self, judgement: &Judgement) -> bool {
        let checks = self.judge.checks();
        let mut failures = judgement.findings.iter().filter(|found| found.verdict.is_failure());
        failures.any(|found| checks.iter().any(|check| check.behavioural && check.id == found.id))
    }

    /// `wrapper` is the folder in which `files` were handed in, which the patch must name.
    pub fn repair(
        &self,
        files: &Files,
        wrapper: &str,
        judgement: &Judgement,
    ) -> Result<Option<Repair>> {
        let build = self.builder.build(files)?;
        if !build.program.is_ok_and(|program| program.is_from_source()) {
            return Ok(None);
        }
        let found = search::search(self, &Judged { files, report: &build.report, judgement })?;
        Ok(found.map(|found| Repair {
            places: places(files, files, &found.slips),
            patch: patch::between(files, &found.files, wrapper),
            slips: found.slips.len(),
            build_slips: 0,
            complete: true,
        }))
    }
}

/// The slips' places in the files as handed in. Their lines are those of `searched`.
fn places(handed_in: &Files, searched: &Files, slips: &[search::Slip]) -> Vec<RepairPlace> {
    let mut places = Vec::new();
    for slip in slips {
        for place in &slip.places {
            let line = patch::original_line(handed_in, searched, &place.file, place.line);
            let content = handed_in.get(&place.file).map(|saved| text::decode(saved));
            let shown = content.as_ref().and_then(|text| text.lines().nth(line - 1)).unwrap_or("");
            places.push(RepairPlace {
                file: place.file.clone(),
                line,
                function: place.function.clone(),
                hint: slip.sort.hint().to_owned(),
                sort: slip.sort.name().to_owned(),
                text: text::excerpt(shown.as_bytes(), 1),
            });
        }
    }
    places.dedup();
    places
}
