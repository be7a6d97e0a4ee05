//! Opens a marks sheet and finds its columns, in any order and among any others.

use std::path::Path;

use anyhow::Result;

use crate::results::{CheckId, Group};
use crate::score::Rubric;
use crate::sheet::Sheet;
use crate::text;

pub const ID: &str = "id";
pub const NAME: &str = "name";
pub const VERSION: &str = "version";
pub const OVERRIDE: &str = "override";
pub const EXTENSION: &str = "extension";
pub const SUBMITTED: &str = "submitted";
pub const ATTEMPT: &str = "attempt";
pub const COMMENT: &str = "comment";
/// What a person may fill in besides points for checks.
pub const DECISIONS: [&str; 5] = [OVERRIDE, EXTENSION, SUBMITTED, ATTEMPT, COMMENT];

/// `None` where there is no sheet yet.
pub fn open(path: &Path) -> Result<Option<Sheet>> {
    if !path.exists() || path.metadata().is_ok_and(|file| file.len() == 0) {
        return Ok(None);
    }
    Sheet::read(path, "the heading `id`", |row| row.find(ID).is_some()).map(Some)
}

pub struct PointsColumn<'a> {
    pub column: usize,
    pub check_id: &'a CheckId,
    pub max: f64,
}

/// The columns that give a check its points. `style` will do for `manual/style`.
pub fn for_checks<'a>(sheet: &Sheet, rubric: &'a Rubric) -> Result<Vec<PointsColumn<'a>>> {
    let is_reserved =
        |name: &&str| [ID, NAME, VERSION].iter().chain(&DECISIONS).any(|own| own == name);
    let mut columns = Vec::new();
    for (check_id, max) in rubric.markable() {
        // Headings match loosely, so `case/a-b` must not take the column of `case/a_b`.
        let is_anothers = |&column: &usize| {
            let heading = sheet.header.get(column);
            *check_id != heading && rubric.markable().any(|(other, _)| *other == heading)
        };
        let short = Some(check_id.name())
            .filter(|name| check_id.group() == Group::Manual && !is_reserved(name));
        let mut found = Vec::new();
        for heading in [Some(check_id.as_str()), short].into_iter().flatten() {
            found.extend(sheet.column(heading)?.filter(|column| !is_anothers(column)));
        }
        if found.len() > 1 {
            return Err(
                sheet.error(&sheet.header, format!("two columns are for `{check_id}`. Keep one."))
            );
        }
        columns.extend(found.into_iter().map(|column| PointsColumn { column, check_id, max }));
    }
    Ok(columns)
}

/// A remark on each filled-in column that looks meant for the grader, and is not read.
pub fn near_misses(sheet: &Sheet, rubric: &Rubric, read: &[usize]) -> Vec<String> {
    let known: Vec<_> =
        DECISIONS.into_iter().chain(rubric.markable().map(|(id, _)| id.as_str())).collect();
    let remark = |column: usize| {
        let heading = sheet.header.get(column).to_lowercase();
        let is_near =
            |name: &&str| strsim::jaro_winkler(&heading, name.trim_start_matches("manual/")) > 0.88;
        let advice = text::suggest(&heading, known.iter().copied());
        let advice = if advice.ends_with('?') { &advice } else { "No check has that id." };
        (heading.contains('/') || known.iter().any(is_near)).then(|| {
            let heading = text::printable(sheet.header.get(column));
            format!("{}: the column `{heading}` was not used. {advice}", sheet.path.display())
        })
    };
    let is_filled = |column: &usize| sheet.rows.iter().any(|row| !row.get(*column).is_empty());
    let unread = (0..sheet.header.cells.len()).filter(|column| !read.contains(column));
    unread.filter(is_filled).filter_map(remark).collect()
}
