//! Finds each result's row in a gradebook.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, bail};

use super::book::{Gradebook, MatchKey, label};
use crate::results::Graded;
use crate::sheet::{self, Row, Sheet};
use crate::text;

pub struct Pair<'a> {
    pub row: &'a Row,
    pub graded: &'a Graded,
}

#[derive(Default)]
pub struct Matched<'a> {
    /// In the sheet's order.
    pub pairs: Vec<Pair<'a>>,
    pub only_in_results: Vec<String>,
    pub only_in_sheet: Vec<String>,
}

/// A gradebook's rows by one key.
struct Index<'a> {
    key: MatchKey,
    rows: BTreeMap<String, Vec<&'a Row>>,
}

impl<'a> Index<'a> {
    fn new(book: &'a Gradebook, key: MatchKey) -> Self {
        let mut index = Self { key, rows: BTreeMap::new() };
        for row in &book.sheet.rows {
            let cell = row.get(key.column());
            let value = match key {
                MatchKey::Participant(_) => cell.trim_start_matches(|c: char| !c.is_ascii_digit()),
                MatchKey::Id(_) | MatchKey::Group(_) => cell,
            };
            if !value.is_empty() {
                index.rows.entry(index.folded(value)).or_default().push(row);
            }
        }
        index
    }

    /// Moodle takes the punctuation out of a group's name when it names the folder.
    fn folded(&self, value: &str) -> String {
        match self.key {
            MatchKey::Group(_) => value.to_lowercase().replace(|c: char| !c.is_alphanumeric(), ""),
            MatchKey::Id(_) | MatchKey::Participant(_) => value.to_lowercase(),
        }
    }

    fn find(&self, value: &str) -> &[&'a Row] {
        self.rows.get(&self.folded(value)).map_or(&[], Vec::as_slice)
    }

    fn rows_of(&self, graded: &Graded) -> &[&'a Row] {
        match (self.key, &graded.name) {
            (MatchKey::Group(_), Some(name)) => self.find(name),
            _ => self.find(&graded.id),
        }
    }
}

/// One key serves the whole class, since one student's user id may be another's student number.
pub fn pair_up<'a>(
    book: &'a Gradebook,
    results: &'a [Graded],
    ids: Option<&Path>,
) -> Result<Matched<'a>> {
    let indexes: Vec<_> = book.keys.iter().map(|&key| Index::new(book, key)).collect();
    let hits =
        |index: &&Index| results.iter().filter(|graded| !index.rows_of(graded).is_empty()).count();
    let Some(index) = indexes.iter().rev().max_by_key(hits) else { return Ok(Matched::default()) };
    let by_hand =
        ids.map(|path| read_ids(path, results, &indexes)).transpose()?.unwrap_or_default();

    let mut matched = Matched::default();
    let mut by_line = BTreeMap::new();
    for graded in results {
        let rows = match by_hand.get(graded.id.as_str()) {
            Some(rows) => Ok(rows.as_slice()),
            None => rows_for(book, index, graded),
        };
        let rows = rows.unwrap_or_else(|reason| {
            let name = graded.name.as_deref().unwrap_or("");
            matched.only_in_results.push(format!("{}{reason}", label(&graded.id, name)));
            &[]
        });
        for &row in rows {
            if let Some(other) =
                by_line.insert(row.line, graded).filter(|other| other.id != graded.id)
            {
                let cause = format!(
                    "the results `{}` and `{}` both match {}. Use --ids to give one of them another student, or nobody.",
                    other.id,
                    graded.id,
                    book.label(row)
                );
                return Err(book.sheet.error(row, cause));
            }
        }
    }
    for row in &book.sheet.rows {
        match by_line.get(&row.line) {
            Some(graded) => matched.pairs.push(Pair { row, graded }),
            None => matched.only_in_sheet.push(book.label(row)),
        }
    }
    if matched.pairs.is_empty() {
        let some = |labels: &[String]| labels.first().map_or("nobody", String::as_str).to_owned();
        bail!(
            "no student of the results is in {}. The results start with {}, and the sheet with {}. Check that both are for one course and assignment. For anonymous or made-up ids, say who is who with --ids.",
            book.sheet.path.display(),
            some(&matched.only_in_results),
            some(&matched.only_in_sheet)
        );
    }
    Ok(matched)
}

/// The error is what to say after the student's name.
fn rows_for<'a, 'b>(
    book: &Gradebook,
    index: &'b Index<'a>,
    graded: &Graded,
) -> Result<&'b [&'a Row], String> {
    match (index.rows_of(graded), index.key) {
        ([], _) => Err(String::new()),
        // Moodle's download gives a group's number in the place of a participant's.
        ([row], MatchKey::Participant(_)) if !could_be_named(book, row, graded) => {
            Err(format!(": that number is {}", book.label(row)))
        }
        (rows @ [_], _) | (rows, MatchKey::Group(_)) => Ok(rows),
        (rows, _) => {
            Err(format!(": matches lines {}", text::list(rows.iter().map(|row| row.line))))
        }
    }
}

fn could_be_named(book: &Gradebook, row: &Row, graded: &Graded) -> bool {
    let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let (Some(ours), Some(&column)) = (&graded.name, book.name.first()) else { return true };
    let mut words =
        row.get(column).split_whitespace().map(letters).filter(|word| word.len() > 1).peekable();
    words.peek().is_none() || words.any(|word| letters(ours).contains(&word))
}

/// The instructor's own list of who is who: rows of a result's `id` and a `student` of the gradebook.
fn read_ids<'a>(
    path: &Path,
    results: &'a [Graded],
    indexes: &[Index<'a>],
) -> Result<BTreeMap<&'a str, Vec<&'a Row>>> {
    let is_header = |row: &Row| row.find("id").is_some() && row.find("student").is_some();
    let sheet = Sheet::read(path, "the headings `id` and `student`", is_header)?;
    let (id, student) = (sheet.column("id")?.unwrap_or(0), sheet.column("student")?.unwrap_or(1));
    let mut by_hand = BTreeMap::<_, Vec<_>>::new();
    for row in sheet.rows.iter().filter(|row| !row.is_blank()) {
        let (id, student) = (sheet::from_inert(row.get(id)), row.get(student));
        let Some(graded) = results.iter().find(|graded| graded.id == id) else {
            return Err(
                sheet.error(row, format!("no result has the id `{id}`. Copy it from grades.csv."))
            );
        };
        let people = indexes.iter().filter(|index| !matches!(index.key, MatchKey::Group(_)));
        let found: Vec<_> = people.flat_map(|index| index.find(student)).copied().collect();
        let distinct: BTreeSet<_> = found.iter().map(|row| row.line).collect();
        if distinct.len() != 1 && !student.is_empty() {
            let cause = format!(
                "`{student}` matches {} of the gradebook. Give an id or login that only one has.",
                text::count(distinct.len(), "student")
            );
            return Err(sheet.error(row, cause));
        }
        by_hand.entry(graded.id.as_str()).or_default().extend(found.first());
    }
    Ok(by_hand)
}
