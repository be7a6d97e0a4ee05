//! Keeps commands from writing over their inputs, a results folder's own files, or a person's file.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::folder::{SHEET, sheet_of};
use super::stored::{self, HISTORY, RESULTS};
use super::{fixes, kept, marks};
use crate::{files, text};

const GRADES: &str = "grades.csv";
const INDEX: &str = "index.html";
/// Holds the hash of `GRADES` as it was written.
const GRADES_HASH: &str = ".grades-hash";
/// What `grade` writes in a results folder, and never a person.
const WRITTEN: [&str; 6] = [RESULTS, GRADES, INDEX, HISTORY, kept::FOLDER, "students"];

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    resolved(a) == resolved(b)
}

/// Without links or `..`, as far as the path exists.
fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let real = |start: &Path| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?));
    path.ancestors().find_map(real).unwrap_or_else(|| path.clone())
}

fn is_among(path: &Path, folder: &Path, names: &[&str]) -> bool {
    names.iter().any(|name| resolved(path).starts_with(resolved(&folder.join(name))))
}

/// For every export: `out` must be new, or an earlier export.
pub fn ensure_replaceable(out: &Path, inputs: &[&Path]) -> Result<()> {
    let refuse = |what: &str| bail!("{} {what}. Give a new file with --out.", out.display());
    let is_input =
        |input: &&Path| is_same_file(input, out) || is_same_file(&input.join(RESULTS), out);
    if inputs.iter().any(is_input) {
        return refuse("is one of this command's inputs");
    }
    let real = resolved(out);
    let given = inputs.iter().copied();
    for folder in real.ancestors().chain(given).filter(|folder| folder.join(RESULTS).is_file()) {
        let is_its_sheet = || {
            stored::load(folder).is_ok_and(|results| is_same_file(&sheet_of(folder, &results), out))
        };
        if is_among(out, folder, &[SHEET, marks::FOLDER, fixes::FOLDER])
            || out.exists() && is_its_sheet()
        {
            return refuse("holds people's marks");
        }
        if is_among(out, folder, &WRITTEN) {
            return refuse("is part of the results");
        }
    }
    if out.is_file() && !looks_exported(&start_of(out), inputs) {
        return refuse("is already there, and is not an earlier export");
    }
    Ok(())
}

/// Our archives carry no date. A gradebook starts with the heading that its LMS gave it.
fn looks_exported(start: &[u8], inputs: &[&Path]) -> bool {
    const HEADINGS: [&str; 5] = ["student", "last name", "identifier", "orgdefinedid", "username"];
    const ZIP_DATE: [u8; 4] = [0, 0, 0x21, 0];
    let heading = |start: &[u8]| {
        let text = text::decode(start).to_lowercase();
        let first = text.split([',', ';', '\t', '\n']).next().unwrap_or_default();
        first.trim().trim_matches('"').to_owned()
    };
    match start {
        [] | [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, _, 0xff, ..] => true,
        [b'P', b'K', 3, 4, ..] => start.get(10..14) == Some(&ZIP_DATE),
        _ => {
            let own = heading(start);
            let is_sheets = |input: &&Path| input.is_file() && heading(&start_of(input)) == own;
            HEADINGS.contains(&own.as_str()) || own != "id" && inputs.iter().any(is_sheets)
        }
    }
}

fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    match File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start)) {
        Ok(_) => start,
        Err(_) => b"unreadable".to_vec(),
    }
}

/// For `grade`: neither the sheet nor a file that was in `folder` before may be written over.
pub fn ensure_room_for_results(folder: &Path, sheet: &Path) -> Result<()> {
    ensure!(
        !is_among(sheet, folder, &WRITTEN),
        "`grade` writes over {}, so it cannot hold marks. Give another file with --marks.",
        sheet.display()
    );
    for (name, sign) in [(GRADES, "id,name,score,max_score"), (INDEX, "default-src 'none'")] {
        let path = folder.join(name);
        ensure!(
            folder.join(RESULTS).exists()
                || !path.is_file()
                || text::decode(&start_of(&path)).contains(sign),
            "{} was not written by gridgrade, and `grade` would write over it. Move it, or give another folder with --out.",
            path.display()
        );
    }
    Ok(())
}

/// People do type into `grades.csv`. Before `write_reports` replaces such a file, a copy is kept,
/// and a warning returned.
pub fn keeping_edits(
    folder: &Path,
    write_reports: impl FnOnce() -> Result<()>,
) -> Result<Option<String>> {
    let (grades, hash_file) = (folder.join(GRADES), folder.join(GRADES_HASH));
    let mut warning = None;
    if let (Ok(content), Ok(written)) = (fs::read(&grades), fs::read_to_string(&hash_file)) {
        let hash = blake3::hash(&content).to_string();
        if hash != written {
            let copy = folder.join(HISTORY).join(format!("grades-edited-{hash:.8}.csv"));
            files::write_whole(&copy, content)?;
            warning = Some(format!(
                "{} had been edited, but marks are not read from it. The edited file is now {}. Give marks in {SHEET} or in `gridgrade review`.",
                grades.display(),
                copy.display()
            ));
        }
    }
    let outcome = write_reports();
    if let Ok(content) = fs::read(&grades) {
        files::write_whole(&hash_file, blake3::hash(&content).to_string())?;
    }
    outcome.map(|()| warning)
}
