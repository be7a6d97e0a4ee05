//! A downloaded sheet, with what its columns mean.

use anyhow::{Result, bail};

use crate::sheet::{self, Dialect, Row, Sheet};
use crate::text;

pub struct Gradebook {
    /// Its rows are the students.
    pub sheet: Sheet,
    /// Columns that results may be matched on, likeliest first.
    pub keys: Vec<MatchKey>,
    /// The columns of a student's name.
    pub name: Vec<usize>,
    pub grade: usize,
    pub maximum: Option<f64>,
    pub comment: Option<usize>,
    pub comment_format: Option<usize>,
    /// Holds `No` for a locked grade.
    pub changeable: Option<usize>,
    pub drops_grades_out_of_range: bool,
    /// The upload's columns. No other assignment is among them.
    pub uploaded: Vec<usize>,
    /// Columns that the LMS does not read back.
    pub shown_only: Vec<usize>,
    /// Rows that the upload needs between the header and the students.
    pub preamble: Vec<Row>,
    pub dialect: Dialect,
    pub remarks: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MatchKey {
    /// The cell is a result's id.
    Id(usize),
    /// The cell ends in a result's id, as in `Participant 7001`.
    Participant(usize),
    /// The cell is a result's name, and several rows may share it.
    Group(usize),
}

impl MatchKey {
    pub fn column(self) -> usize {
        let (Self::Id(column) | Self::Participant(column) | Self::Group(column)) = self;
        column
    }
}

impl Gradebook {
    /// Uploads and matches on nothing yet.
    pub fn new(mut sheet: Sheet, grade: usize, dialect: Dialect) -> Self {
        sheet.rows.retain(|row| !row.is_blank());
        sheet.header.cells.iter_mut().for_each(|heading| *heading = heading.trim().to_owned());
        Self {
            sheet,
            keys: Vec::new(),
            name: Vec::new(),
            grade,
            maximum: None,
            comment: None,
            comment_format: None,
            changeable: None,
            drops_grades_out_of_range: false,
            uploaded: Vec::new(),
            shown_only: Vec::new(),
            preamble: Vec::new(),
            dialect,
            remarks: Vec::new(),
        }
    }

    /// An LMS is strict about its headings' spelling, which a spreadsheet's user may have changed.
    pub fn respell(&mut self, headings: &[&str]) -> Result<()> {
        for &heading in headings {
            if let Some(column) = self.sheet.column(heading)? {
                self.sheet.header.set(column, heading);
            }
        }
        Ok(())
    }

    /// A student, as a message should name them.
    pub fn label(&self, row: &Row) -> String {
        let mut ids = self.keys.iter().filter(|key| !matches!(key, MatchKey::Group(_)));
        let id = ids.next().map_or("", |key| row.get(key.column()));
        let name: Vec<_> = self.name.iter().map(|&column| row.get(column)).collect();
        label(id, name.join(" ").trim())
    }

    /// What stands in the grade's cell, unless it only says that there is no grade yet.
    pub fn existing_grade<'a>(&self, row: &'a Row) -> Option<&'a str> {
        let cell = row.get(self.grade);
        let waiting = ["", "-", "Needs Grading", "Needs Marking", "In Progress"];
        (!waiting.iter().any(|word| word.eq_ignore_ascii_case(cell))).then_some(cell)
    }
}

pub fn label(id: &str, name: &str) -> String {
    if name.is_empty() { id.to_owned() } else { format!("{id} ({name})") }
}

/// The columns that have any of these headings, in the order given.
pub fn columns(sheet: &Sheet, headings: &[&str]) -> Vec<usize> {
    headings.iter().filter_map(|heading| sheet.header.find(heading)).collect()
}

/// The assignment's column. `split` gives a heading's title and the LMS's number for it.
pub fn choose_column(
    sheet: &Sheet,
    wanted: Option<&str>,
    split: fn(&str) -> Option<(&str, &str)>,
) -> Result<usize> {
    let headings = (0..sheet.header.cells.len()).map(|column| (column, sheet.header.get(column)));
    let all: Vec<_> =
        headings.filter_map(|(column, heading)| Some((column, heading, split(heading)?))).collect();
    let chosen = all.iter().filter(|(_, heading, (title, number))| {
        wanted.is_none_or(|wanted| {
            [heading, title, number].iter().any(|name| sheet::same_heading(name, wanted))
        })
    });
    let chosen: Vec<_> = chosen.collect();
    let path = sheet.path.display();
    match (&chosen[..], wanted) {
        ([(column, _, _)], _) => Ok(*column),
        ([], Some(wanted)) if !all.is_empty() => bail!(
            "{path} has no assignment called `{wanted}`. {}",
            text::suggest(wanted, all.iter().map(|(_, _, (title, _))| *title))
        ),
        ([], _) => bail!(
            "{path} has no column with the LMS's number for an assignment. Create the assignment there, download the sheet again, and keep its headings as they are."
        ),
        _ => bail!(
            "{path} has several assignments. Give one's title or number with --column: {}.",
            text::list(
                chosen.iter().map(|(_, _, (title, number))| format!("`{title}` ({number})"))
            )
        ),
    }
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
