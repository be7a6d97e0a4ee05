//! Reads a marks sheet. A cell that cannot be understood stops the run before it starts.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};
use serde_json::Value;

use super::StudentMarks;
use super::columns::{self, DECISIONS, ID, NAME, VERSION};
use super::entry::{Change, Entry, Key};
use super::ids::{self, IdMatcher};
use crate::score::Rubric;
use crate::sheet::{self, Row, Sheet};
use crate::text;

/// One entry for each filled cell, given `by` that name. A missing file is an empty sheet.
pub fn read(
    path: &Path,
    by: &str,
    rubric: &Rubric,
    students: &IdMatcher,
    notices: &mut Vec<String>,
) -> Result<Vec<Entry>> {
    let Some(sheet) = columns::open(path)? else {
        return Ok(Vec::new());
    };
    let mut keys = columns::for_checks(&sheet, rubric)?;
    for (heading, key) in DECISIONS {
        keys.extend(sheet.column(heading)?.map(|column| (column, key)));
    }
    let (id_column, version_column) = (sheet.column(ID)?, sheet.column(VERSION)?);
    let labels = [id_column, version_column, sheet.header.find(NAME)].into_iter().flatten();
    let used: Vec<_> = keys.iter().map(|(column, _)| *column).chain(labels).collect();
    notices.extend(columns::unused(&sheet, rubric, &used));

    let (mut entries, mut lines, mut nobodys) = (Vec::new(), BTreeMap::new(), Vec::new());
    for row in sheet.rows.iter().filter(|row| row.cells != sheet.header.cells) {
        let filled: Vec<_> =
            keys.iter().filter(|(column, _)| !row.get(*column).is_empty()).collect();
        let typed = ids::from_cell(row.get(id_column.unwrap_or_default()));
        if typed.is_empty() {
            // Such as a row of averages.
            let remark = || sheet.error(row, "this row has no id, so it was not used.").to_string();
            notices.extend((!filled.is_empty()).then(remark));
            continue;
        }
        let student = students.student(&typed);
        let id = student.unwrap_or(&typed);
        if let Some(earlier) = lines.insert(id.to_owned(), row.line) {
            bail!(
                "{}, lines {earlier} and {}: both rows are for `{}`. Keep one.",
                path.display(),
                row.line,
                text::printable(id)
            );
        }
        nobodys.extend((student.is_none() && !filled.is_empty()).then(|| typed.clone()));
        let version = version_column.map(|column| row.get(column)).filter(|cell| !cell.is_empty());
        for (column, key) in filled {
            let value = value(&sheet, row, *column, key, rubric)?;
            // Named by its value, a cell stays overruled until somebody changes it.
            let entry_id = format!("cell {value}");
            let change = Change {
                student: Some(id.to_owned()),
                key: key.clone(),
                value,
                version: version.map(str::to_owned),
                replaces: Vec::new(),
            };
            let entry = Entry {
                id: entry_id,
                by: by.to_owned(),
                changes: vec![change],
                ..Entry::default()
            };
            entries.extend(student.map(|_| entry));
        }
    }
    notices.extend(super::nobodys_notice(path, &nobodys));
    Ok(entries)
}

fn value(sheet: &Sheet, row: &Row, column: usize, key: &Key, rubric: &Rubric) -> Result<Value> {
    let value = match key {
        Key::Points(_) | Key::Override => sheet.number(row, column)?.into(),
        Key::Comment => sheet::from_inert(row.get(column)).into(),
        _ => row.get(column).into(),
    };
    StudentMarks::validate(key, &value, rubric)
        .map_err(|cause| sheet.cell_error(row, column, cause))?;
    Ok(value)
}
