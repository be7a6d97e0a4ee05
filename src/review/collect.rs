//! Takes in the marks from a copy of the results that a marker sent back.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::files;
use crate::score::folder::{self, Latest};
use crate::score::marks::{self, Marks};
use crate::score::{fixes, stored};
use crate::text;

/// `source` is a results folder, a journal or a sheet. No file of `path` is replaced.
/// Gives what was done, and warnings.
pub fn collect(path: &Path, source: &Path) -> Result<(String, Vec<String>)> {
    let ours = Latest::as_stored(path)?;
    let own_sheet = folder::sheet_of(&ours.folder, &ours.results);
    let mut warnings = Vec::new();
    let mut sources = vec![source.to_owned()];
    let mut added = 0;
    if source.is_dir() {
        let theirs = stored::load(source)?;
        ensure!(
            theirs.assignment == ours.results.assignment,
            "{} holds the results of `{}`, not of `{}`. Name a copy of these results.",
            source.display(),
            text::printable(&theirs.assignment),
            text::printable(&ours.results.assignment)
        );
        let sheet = folder::sheet_of(source, &theirs);
        // Their marks are tried first, so that a bad cell does not come into this folder.
        Marks::read(source, &sheet, &ours.rubric, Some(&ours.results), &[])?;
        sources = marks::files_in(&source.join(marks::FOLDER))?;
        let is_news = sheet.exists() && fs::read(&sheet).ok() != fs::read(&own_sheet).ok();
        sources.extend(is_news.then_some(sheet));
        for fix in marks::files_in(&source.join(fixes::FOLDER))? {
            let target = ours.folder.join(fixes::FOLDER).join(marks::name_of(&fix));
            let content = read(&fix)?;
            if !target.exists() {
                files::write_whole(&target, content)?;
                added += 1;
            } else if read(&target)? != content {
                warnings.push(format!(
                    "{} differs from {}, which was kept.",
                    fix.display(),
                    target.display()
                ));
            }
        }
    } else if !marks::is_journal(source) {
        Marks::read(&ours.folder, source, &ours.rubric, Some(&ours.results), &[])?;
    }
    let held = marks::files_in(&ours.folder.join(marks::FOLDER))?;
    let held = held.iter().map(|path| read(path)).collect::<Result<Vec<_>>>()?;
    for path in sources {
        let content = read(&path)?;
        // A journal only grows, so one that starts another adds nothing.
        if held.iter().any(|own| own.starts_with(&content)) {
            continue;
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let extension = if marks::is_journal(&path) { marks::JOURNAL_EXTENSION } else { "csv" };
        let name = format!("{stem}-{:.8}.{extension}", blake3::hash(&content).to_string());
        files::write_whole(&ours.folder.join(marks::FOLDER).join(name), content)?;
        added += 1;
    }
    Ok((format!("Took in {} from {}.", text::count(added, "new file"), source.display()), warnings))
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}
