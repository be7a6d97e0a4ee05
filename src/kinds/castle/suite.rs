//! A pack's cases, with the output that its own solution gives where it has one.

use std::sync::OnceLock;

use anyhow::{Result, anyhow, ensure};
use rayon::prelude::*;

use super::case::Case;
use super::compare::mismatch;
use super::diagnosis::{self, Departures, Symptom};
use super::read_board;
use super::reading::Reading;
use crate::engine::solution::Solution;
use crate::files;
use crate::pack::{CaseFile, Compare, Pack};
use crate::results::CheckId;

pub struct Suite {
    /// The worked example first, then by name, public before hidden.
    pub(super) entries: Vec<Entry>,
    pub(super) compare: Compare,
    /// How a user names the pack on the command line.
    pub(super) argument: String,
    /// Whether the expected output comes from the pack, and not from the built-in rules.
    pub(super) has_own_output: bool,
    /// Whether the expected output keeps the built-in rules on every case.
    pub(super) follows_rules: bool,
    pub(super) solution: Option<Solution>,
    /// Of the solution's sources.
    pub(super) solution_hash: Option<String>,
    departures: OnceLock<Option<Departures>>,
    pub(super) risky: OnceLock<Vec<usize>>,
}

pub(super) struct Entry {
    pub stem: String,
    pub check_id: CheckId,
    pub shown_path: String,
    pub hidden: bool,
    pub case: Case,
}

impl Suite {
    pub fn open(pack: &Pack, solution: Option<Solution>) -> Result<Self> {
        let mut files = pack.cases("txt")?;
        files.sort_by_key(|file| (file.hidden, file.stem != "sample"));
        let compare = pack.settings.compare;
        let has_stored_output =
            files.iter().any(|file| pack.files.contains_key(&expected_path(file.stem)));
        let entry = |file: &CaseFile| {
            let shown_path = pack.shown_path(file.path);
            let mut case = Case::by_rules(read_board(&shown_path, file.content)?, compare);
            if let Some(solution) = &solution {
                let output = case.output_of(&**solution, &shown_path)?;
                ensure!(
                    !output.trim_ascii().is_empty(),
                    "the pack's solution leaves its output file empty on {shown_path}. Mend the solution."
                );
                case = case.expecting(output);
            } else if has_stored_output {
                case = case.expecting(stored_output(pack, file)?);
            }
            let (stem, check_id) = (file.stem.to_owned(), file.check_id());
            Ok(Entry { stem, check_id, shown_path, hidden: file.hidden, case })
        };
        // Collected in two steps, so that the error is always that of the first bad case.
        let entries: Vec<Result<Entry>> = files.par_iter().map(entry).collect();
        let entries = entries.into_iter().collect::<Result<Vec<_>>>()?;
        Ok(Self {
            follows_rules: entries.iter().all(|entry| entry.case.follows_rules),
            entries,
            compare,
            argument: pack.argument.clone(),
            has_own_output: solution.is_some() || has_stored_output,
            solution,
            solution_hash: pack.solution()?.as_ref().map(files::hash),
            departures: OnceLock::new(),
            risky: OnceLock::new(),
        })
    }

    /// Stored output, as a student kit has it, says nothing of other boards.
    pub(super) fn can_judge_new_boards(&self) -> bool {
        self.solution.is_some() || !self.has_own_output
    }

    /// How the expected output departs from the handout. `None` if no known mistakes say how.
    pub(super) fn departures(&self) -> Option<&Departures> {
        let find = || {
            if self.follows_rules {
                return Some(Departures::default());
            }
            let judged: Vec<_> = self.entries.iter().map(Entry::judged_by_rules).collect();
            let observed: Vec<_> = judged.iter().map(|(case, symptom)| (case, symptom)).collect();
            diagnosis::diagnose(&observed, &Departures::default())
        };
        self.departures.get_or_init(find).as_ref()
    }
}

impl Entry {
    /// The case as the built-in rules have it, and how its expected output fares there.
    fn judged_by_rules(&self) -> (Case, Symptom) {
        let plain = Case::by_rules(self.case.board.clone(), Compare::Words);
        let output = &self.case.expected().text;
        let symptom = match mismatch(plain.expected(), plain.compare, output) {
            None => Symptom::of_pass(&plain, output),
            Some(first) => Symptom::of_failure(&plain, output, &Reading::of(output), &first),
        };
        (plain, symptom)
    }
}

pub(super) fn expected_path(stem: &str) -> String {
    format!("expected/{stem}.out")
}

fn stored_output(pack: &Pack, file: &CaseFile) -> Result<Vec<u8>> {
    let path = expected_path(file.stem);
    pack.files.get(&path).cloned().ok_or_else(|| {
        anyhow!(
            "{} is missing, though other boards have their expected output there. Add it, or remove {}.",
            pack.shown_path(&path),
            pack.shown_path(file.path)
        )
    })
}
