//! Moodle's offline grading worksheet. Its headings are in the instructor's language, so every
//! column goes back as it came.

use std::path::Path;

use anyhow::{Result, bail};

use super::FillOptions;
use super::book::{Gradebook, MatchKey, columns};
use crate::sheet::{Dialect, Row, Sheet};

pub fn read(path: &Path, options: &FillOptions) -> Result<Gradebook> {
    let heading = options.column.unwrap_or("Grade");
    let wanted = format!(
        "the heading `{heading}` of a Moodle grading worksheet (in another language, give the grade's heading with --column)"
    );
    let sheet =
        Sheet::read(path, &wanted, |row: &Row| row.find(heading).is_some() && row.cells.len() > 2)?;
    let grade = sheet.column(heading)?.unwrap_or_default();
    if sheet.header.find("Scale").is_some() {
        bail!(
            "{}: this assignment is graded on a scale. Set its grade type to Point in Moodle, and download the worksheet again.",
            path.display()
        );
    }
    let mut book = Gradebook::new(sheet, grade, Dialect::PLAIN);
    book.respell(&["Identifier", "Grade", "Last modified (grade)", "Feedback comments"])?;
    let (sheet, header) = (&book.sheet, &book.sheet.header);
    // In every language the identifier comes first, and the maximum straight after the grade.
    let identifier = header.find("Identifier");
    let maximum = header.find("Maximum grade").or(identifier.is_none().then_some(grade + 1));
    if let Some((column, row)) = maximum.zip(sheet.rows.first()) {
        book.maximum = sheet.number(row, column)?;
    }
    let others = columns(sheet, &["Username", "ID number", "Email address", "Full name"]);
    book.keys.extend(header.find("Group").map(MatchKey::Group));
    book.keys.push(MatchKey::Participant(identifier.unwrap_or(0)));
    book.keys.extend(others.into_iter().map(MatchKey::Id));
    book.name = columns(sheet, &["Full name"]);
    book.changeable = header.find("Grade can be changed");
    book.drops_grades_out_of_range = true;

    // An empty comment erases the old one, so a column that is not filled in must not go back.
    let comment = header.find("Feedback comments");
    book.comment = comment.filter(|_| options.comments);
    book.uploaded = (0..header.cells.len())
        .filter(|&column| options.comments || Some(column) != comment)
        .collect();
    // In another language, any column after the grade may be the comments.
    let known = if identifier.is_some() { header.cells.len() } else { grade };
    book.shown_only = (0..known).filter(|&column| Some(column) != comment).collect();
    if options.comments && comment.is_none() {
        book.remarks.push(
            "No comments were added, because the worksheet has no `Feedback comments` column."
                .into(),
        );
    }
    Ok(book)
}
