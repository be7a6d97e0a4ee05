//! The marks sheet: what a person decided about each student.

mod columns;
mod ids;
mod read;
mod update;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, bail};

use super::late::Extension;
use super::times::Moment;
use crate::intake::Class;
use crate::results::{CheckId, Results};
use crate::text;

/// The default is no sheet at all.
#[derive(Debug, Default)]
pub struct Marks {
    path: PathBuf,
    rows: BTreeMap<String, StudentMarks>,
    unmarked: StudentMarks,
    pub(super) notices: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct StudentMarks {
    pub line: usize,
    pub version: Option<String>,
    /// By check id, manual items included.
    pub points: BTreeMap<CheckId, f64>,
    /// The final score.
    pub score: Option<f64>,
    pub extension: Option<Extension>,
    pub submitted: Option<Moment>,
    /// From 1.
    pub attempt: Option<usize>,
    pub comment: Option<String>,
}

impl Marks {
    /// Gives each row to its student, also where a spreadsheet has turned `007` into `7`, and
    /// notes the rows that are nobody's.
    pub fn matched_to(mut self, class: &Class, previous: Option<&Results>) -> Result<Self> {
        let earlier = previous.into_iter().flat_map(|results| &results.submissions);
        let present = class.submissions.iter().map(|submission| submission.id.as_str());
        let matcher = ids::IdMatcher::of(present.chain(earlier.map(|graded| graded.id.as_str())));
        let mut nobodys = Vec::new();
        for (typed, row) in std::mem::take(&mut self.rows) {
            match matcher.student(&typed) {
                Some(id) => self.add(id, row)?,
                None if row.is_filled_in() => nobodys.push(typed),
                None => {}
            }
        }
        if !nobodys.is_empty() {
            self.notices.push(format!(
                "{} has marks for {}, but no submission has such an id. They were not used.",
                self.path.display(),
                text::some_of(&nobodys, 4)
            ));
        }
        Ok(self)
    }

    pub(super) fn of(&self, id: &str) -> &StudentMarks {
        self.rows.get(id).unwrap_or(&self.unmarked)
    }

    fn add(&mut self, id: &str, row: StudentMarks) -> Result<()> {
        let line = row.line;
        if let Some(twin) = self.rows.insert(id.to_owned(), row) {
            bail!(
                "{}, lines {} and {}: both rows are for `{}`. Keep one.",
                self.path.display(),
                twin.line.min(line),
                twin.line.max(line),
                text::printable(id)
            );
        }
        Ok(())
    }
}

impl StudentMarks {
    /// Whether points were given to other files than those with this hash.
    pub fn is_stale(&self, hash: &str) -> bool {
        let differs = |version: &String| !version.eq_ignore_ascii_case(&version_of(hash));
        self.has_points() && self.version.as_ref().is_some_and(differs)
    }

    fn has_points(&self) -> bool {
        !self.points.is_empty() || self.score.is_some()
    }

    fn is_filled_in(&self) -> bool {
        self.has_points()
            || self.extension.is_some()
            || self.submitted.is_some()
            || self.attempt.is_some()
            || self.comment.is_some()
    }
}

/// The letter keeps a spreadsheet from reading `123e4567` as a number.
fn version_of(hash: &str) -> String {
    format!("v{hash:.8}")
}
