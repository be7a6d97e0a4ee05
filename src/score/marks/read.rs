//! Reads the marks sheet's cells. A cell that cannot be understood stops the run before it starts.

use std::path::Path;

use anyhow::Result;
use jiff::Span;
use jiff::tz::TimeZone;

use super::columns::{self, DECISIONS, ID, PointsColumn, VERSION};
use super::{Marks, StudentMarks, ids};
use crate::score::late::Extension;
use crate::score::{Rubric, rounded, times};
use crate::sheet::{self, Sheet};
use crate::text;

impl Marks {
    /// A missing file is an empty sheet.
    pub fn read(path: &Path, rubric: &Rubric) -> Result<Self> {
        let mut marks = Self { path: path.to_owned(), ..Self::default() };
        let Some(sheet) = columns::open(path)? else {
            return Ok(marks);
        };
        let checks = columns::for_checks(&sheet, rubric)?;
        let mut read: Vec<_> = checks.iter().map(|check| check.column).collect();
        for heading in DECISIONS {
            read.extend(sheet.column(heading)?);
        }
        marks.notices = columns::near_misses(&sheet, rubric, &read);

        let id_column = sheet.column(ID)?.unwrap_or_default();
        for cells in &sheet.rows {
            let id = ids::from_cell(cells.get(id_column));
            if id.is_empty() {
                // Such as a row of averages.
                if read.iter().any(|&column| !cells.get(column).is_empty()) {
                    let remark = "this row has no id, so it was not used.";
                    marks.notices.push(sheet.error(cells, remark).to_string());
                }
            } else if cells.cells != sheet.header.cells {
                marks.add(&id, Cells { sheet: &sheet, cells }.row(rubric, &checks)?)?;
            }
        }
        Ok(marks)
    }
}

struct Cells<'a> {
    sheet: &'a Sheet,
    cells: &'a sheet::Row,
}

impl Cells<'_> {
    fn row(&self, rubric: &Rubric, checks: &[PointsColumn]) -> Result<StudentMarks> {
        let zone = rubric.late.as_ref().and_then(|late| late.zone.as_ref());
        let mut row = StudentMarks {
            line: self.cells.line,
            version: self.parse(VERSION, |cell| Ok(cell.to_owned()))?,
            extension: self.parse(columns::EXTENSION, |cell| extension(cell, zone))?,
            submitted: self.parse(columns::SUBMITTED, |cell| times::moment(cell, zone))?,
            attempt: self.parse(columns::ATTEMPT, attempt)?,
            comment: self.parse(columns::COMMENT, |cell| Ok(comment(cell)))?,
            ..StudentMarks::default()
        };
        if let Some(column) = self.sheet.column(columns::OVERRIDE)? {
            row.score = self.points(column, rubric.max_score())?;
        }
        for check in checks {
            let points = self.points(check.column, check.max)?;
            row.points.extend(points.map(|points| (check.check_id.to_owned(), points)));
        }
        Ok(row)
    }

    fn parse<T>(
        &self,
        heading: &str,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>> {
        let filled = self.sheet.column(heading)?.filter(|&at| !self.cells.get(at).is_empty());
        let parsed = filled.map(|column| {
            let cell = self.cells.get(column);
            parse(cell).map_err(|cause| {
                let cause = format!("`{}` {cause}", text::clip(cell, 60));
                self.sheet.cell_error(self.cells, column, cause)
            })
        });
        parsed.transpose()
    }

    /// A check worth 1.666… is shown as worth 1.67, so that figure gives it full points.
    fn points(&self, column: usize, max: f64) -> Result<Option<f64>> {
        match self.sheet.number(self.cells, column)? {
            None => Ok(None),
            Some(points) if points == rounded(max) => Ok(Some(max)),
            Some(points) if (0.0..=max).contains(&points) => Ok(Some(points)),
            Some(points) => {
                let cause = format!("{points} is out of range. Give 0 to {}.", text::points(max));
                Err(self.sheet.cell_error(self.cells, column, cause))
            }
        }
    }
}

fn extension(cell: &str, zone: Option<&TimeZone>) -> Result<Extension, String> {
    const CHOICES: &str =
        "Write a length such as `2 days` or `36 hours`, a new due time, or `waived`.";
    let typed = cell.trim_start_matches(['\'', '+']).to_lowercase();
    if ["waived", "waive"].contains(&typed.as_str()) {
        return Ok(Extension::Waived);
    }
    if sheet::number(&typed, false).is_ok() {
        return Err(format!("has no unit. {CHOICES}"));
    }
    // jiff would read a time of day, `23:59:59`, as a length.
    match typed.parse::<Span>() {
        Ok(span) if !span.is_negative() && !typed.contains(':') => Ok(Extension::By(span)),
        _ if typed.split(|c: char| !c.is_ascii_digit()).filter(|n| !n.is_empty()).count() < 2
            || typed.contains("days") =>
        {
            Err(format!("is not an extension. {CHOICES}"))
        }
        _ => times::deadline(&typed, zone).map(Extension::Until),
    }
}

fn attempt(cell: &str) -> Result<usize, String> {
    let whole = sheet::number(cell, false).ok().filter(|n| *n >= 1.0 && n.fract() == 0.0);
    whole
        .map(|n| n as usize)
        .ok_or_else(|| "is not an attempt's number. The first is 1.".to_owned())
}

fn comment(cell: &str) -> String {
    let lines =
        sheet::from_inert(cell).lines().map(|line| text::printable(line.replace('\t', " ")));
    lines.collect::<Vec<_>>().join("\n")
}
