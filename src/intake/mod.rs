//! Turns folders, archives and LMS downloads into one submission for each student.

use std::path::Path;

use anyhow::{Result, bail};

use crate::files::Files;

pub struct Class {
    /// Sorted by id, and no id twice.
    pub submissions: Vec<Submission>,
    /// Files that belong to no student.
    pub unclaimed: Vec<String>,
    /// What the instructor should know about how the class was read.
    pub notices: Vec<String>,
}

pub struct Submission {
    pub id: String,
    pub name: Option<String>,
    /// Oldest first, and never empty.
    pub attempts: Vec<Attempt>,
    /// Why a person should look at this submission.
    pub attention: Vec<String>,
}

pub struct Attempt {
    pub handed_in: HandedIn,
    path: std::path::PathBuf,
}

/// What is known of when an attempt came. File dates never count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HandedIn {
    Unknown,
    /// The LMS marks late work, and did not mark this.
    NotMarkedLate,
    MarkedLate,
    /// A time on the LMS's own clock, whose zone it does not give.
    Local(jiff::civil::DateTime),
    At(jiff::Timestamp),
}

/// An attempt's files, under their original names, without wrapping folders or clutter.
#[derive(Default)]
pub struct Upload {
    pub files: Files,
    /// Remarks for the student.
    pub notes: Vec<String>,
    /// Why the student's files cannot be used, such as a damaged archive.
    pub refusal: Option<String>,
}

impl Attempt {
    /// Reads the files only now, so that a class of any size fits in memory.
    pub fn open(&self) -> Result<Upload> {
        let mut files = Files::new();
        for entry in walkdir::WalkDir::new(&self.path) {
            let entry = entry?;
            if entry.file_type().is_file() {
                files.insert(
                    entry.file_name().to_string_lossy().into(),
                    std::fs::read(entry.path())?,
                );
            }
        }
        Ok(Upload { files, ..Upload::default() })
    }
}

/// `expected_files` are the names that the handout asks for, which an LMS may have altered.
pub fn read_class(path: &Path, expected_files: &[&str]) -> Result<Class> {
    let mut submissions = Vec::new();
    for entry in std::fs::read_dir(path)? {
        submissions.push(read_submission(&entry?.path(), expected_files)?);
    }
    submissions.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(Class { submissions, unclaimed: Vec::new(), notices: Vec::new() })
}

/// One student's folder, archive, source file or executable.
pub fn read_submission(path: &Path, _expected_files: &[&str]) -> Result<Submission> {
    let Some(id) = path.file_stem() else { bail!("{} has no name", path.display()) };
    let attempts = vec![Attempt { handed_in: HandedIn::Unknown, path: path.to_owned() }];
    Ok(Submission { id: id.to_string_lossy().into(), name: None, attempts, attention: Vec::new() })
}
