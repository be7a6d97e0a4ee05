//! The students' files as they were handed in, kept under `files/` in the results folder.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;
use walkdir::WalkDir;

use super::marks::version_of;
use crate::files::{self, Files};
use crate::intake::Submission;
use crate::results::{Graded, Results};

pub const FOLDER: &str = "files";

pub fn folder_of(folder: &Path, id: &str) -> PathBuf {
    folder.join(FOLDER).join(files::safe_name(id))
}

/// Keeps each attempt that was judged and is not kept yet. `results` are those of `submissions`.
pub fn keep(folder: &Path, submissions: &[Submission], results: &Results) -> Result<()> {
    submissions.par_iter().zip(&results.submissions).try_for_each(|(submission, graded)| {
        let students = folder_of(folder, &graded.id);
        for judged in graded.basis.record.assessments.iter().filter(|one| !one.hash.is_empty()) {
            let target = students.join(version_of(&judged.hash));
            if target.exists() {
                continue;
            }
            let upload = submission.attempts[judged.attempt].open_whole()?;
            write(&target, upload.files).with_context(|| {
                format!("cannot write {}. Check that the disk has room", target.display())
            })?;
        }
        Ok(())
    })
}

/// The folder appears whole or not at all.
fn write(target: &Path, files: Files) -> Result<()> {
    let draft = target.with_extension("draft");
    fs::create_dir_all(&draft)?;
    for (path, content) in files {
        // A built program is of no use to a marker, and may be large.
        if !files::is_executable(&content) || content.starts_with(b"#!") {
            let path = draft.join(path);
            fs::create_dir_all(path.parent().unwrap_or(&draft))?;
            fs::write(path, content)?;
        }
    }
    Ok(fs::rename(draft, target)?)
}

/// The files of the attempt that counts. Empty where none were kept.
pub fn files(folder: &Path, graded: &Graded) -> Result<Files> {
    version(folder, &graded.id, &graded.hash)
}

/// As `files`, but empty where there is no comment to show in them.
pub fn commented_files(folder: &Path, graded: &Graded) -> Result<Files> {
    if graded.marks.comments.is_empty() { Ok(Files::new()) } else { files(folder, graded) }
}

/// As `files`, for the student's files that have this hash.
pub fn version(folder: &Path, id: &str, hash: &str) -> Result<Files> {
    let root = folder_of(folder, id).join(files::safe_name(&version_of(hash)));
    let mut files = Files::new();
    for entry in WalkDir::new(&root).into_iter().filter(|_| root.is_dir()) {
        let entry = entry.with_context(|| format!("cannot read {}", root.display()))?;
        if entry.file_type().is_file() {
            let content = fs::read(entry.path())
                .with_context(|| format!("cannot read {}", entry.path().display()))?;
            files.insert(entry.path().strip_prefix(&root)?.to_string_lossy().into_owned(), content);
        }
    }
    Ok(files)
}
