//! Turns folders, archives and LMS downloads into one submission for each student.
//!
//! Reading a class looks at names only. A student's files are read when an attempt is opened.

mod archive;
mod entry;
mod gather;
mod history;
pub mod kit;
mod layout;
mod limits;
mod lms;
mod member;
mod names;
mod plain;
mod slice;
#[cfg(test)]
mod tests;
mod upload;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use entry::Entry;
use limits::Quotas;
use upload::{Batch, Documents};

use crate::files::{self, Files};
pub use crate::results::HandedIn;
use crate::results::LmsUpload;

#[derive(Default)]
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
    pub lms: Option<LmsUpload>,
    /// Why a person should look at this submission.
    pub attention: Vec<String>,
}

pub struct Attempt {
    pub handed_in: HandedIn,
    /// This attempt's own files come last, after those of each earlier one.
    batches: Vec<Arc<Batch>>,
}

/// An attempt's files, under their original names, without wrapping folders or clutter.
#[derive(Default)]
pub struct Upload {
    pub files: Files,
    /// The folders around the sources that were taken off, such as `project/src/`; often empty.
    pub wrapper: String,
    /// Remarks for the student.
    pub notes: Vec<String>,
    /// Why the student's files cannot be used, such as a damaged archive.
    pub refusal: Option<String>,
}

impl Attempt {
    /// Reads the files only now, so that a class of any size fits in memory. An error is never
    /// the student's fault: that is a `refusal`.
    pub fn open(&self) -> Result<Upload> {
        upload::open(&self.batches, Documents::Abridged)
    }

    /// As `open`, but with whole documents, for a person to read.
    pub fn open_whole(&self) -> Result<Upload> {
        upload::open(&self.batches, Documents::Whole)
    }
}

impl Submission {
    /// `batches` are oldest first.
    fn new(id: String, batches: impl IntoIterator<Item = (HandedIn, Batch)>) -> Self {
        let mut so_far = Vec::new();
        let attempts = batches.into_iter().map(|(handed_in, batch)| {
            so_far.push(Arc::new(batch));
            Attempt { handed_in, batches: so_far.clone() }
        });
        Self { id, name: None, lms: None, attempts: attempts.collect(), attention: Vec::new() }
    }
}

/// `expected_files` are the names that the handout asks for, which an LMS may have altered.
pub fn read_class(path: &Path, expected_files: &[&str]) -> Result<Class> {
    let top = Entry::at(path)?;
    ensure!(
        top.is_folder() || archive::is_archive(&top.head()?),
        "{} is neither a folder nor a zip or tar.gz. Give the class's folder or download, or use `gridgrade check` for one submission.",
        path.display()
    );
    let entries = contents(&top, Quotas::for_class())
        .with_context(|| format!("cannot read the class {}", path.display()))?;
    let mut class = recognise(entries, !top.is_folder(), expected_files);
    ensure!(
        !class.submissions.is_empty(),
        "{} holds no submissions. It should hold a folder, archive, source file or program for each student, or a download from Canvas, Blackboard, Moodle or Brightspace.",
        path.display()
    );
    class.submissions.sort_by(|a, b| a.id.cmp(&b.id));
    class.unclaimed.sort();
    Ok(class)
}

/// What a class's folder or archive holds.
fn contents(entry: &Entry, mut quotas: Quotas) -> Result<Vec<Entry>> {
    let mut entries = if entry.is_folder() {
        entry.children()?
    } else {
        let listing = archive::list(entry, &mut quotas)?;
        ensure!(
            !listing.repeats_a_name,
            "it holds two files of one name, which may be two students'. Unpack it, rename one, and grade the folder."
        );
        Entry::unpacked(listing.members).children()?
    };
    entries.retain(|entry| !names::is_system_clutter(&entry.name));
    Ok(entries)
}

/// Looks inside a lone folder or archive too, since downloading and zipping add such wrappers.
fn recognise(entries: Vec<Entry>, in_archive: bool, expected_files: &[&str]) -> Class {
    if let Some(class) = lms::read(&entries, expected_files) {
        return class;
    }
    let (work, strays): (Vec<_>, Vec<_>) =
        entries.iter().partition(|entry| plain::is_work(entry, expected_files));
    let mut notice = None;
    if let [only] = work[..]
        && (only.is_folder() || only.head().is_ok_and(|head| archive::is_archive(&head)))
    {
        // If it is a student's archive and cannot be opened, it is refused later, with the cause.
        let inner = contents(only, Quotas::for_class_or_student()).ok();
        let may_be_class =
            inner.as_ref().is_none_or(|inner| plain::looks_like_a_class(inner, expected_files));
        let wrapped = inner.and_then(|inner| {
            let is_wrapper = may_be_class && in_archive && only.is_folder();
            lms::read(&inner, expected_files)
                .or_else(|| is_wrapper.then(|| plain::read(inner, expected_files)))
        });
        if let Some(mut class) = wrapped {
            class.unclaimed.extend(strays.iter().map(|stray| stray.shown_name()));
            return class;
        }
        notice = may_be_class.then(|| {
            format!(
                "`{}` is graded as one student, but may hold a whole class. If so, give its path as the class.",
                only.name
            )
        });
    }
    let mut class = plain::read(entries, expected_files);
    class.notices.extend(notice);
    class
}

/// One student's folder, archive, source file or executable.
pub fn read_submission(path: &Path, expected_files: &[&str]) -> Result<Submission> {
    let entry = Entry::at(path)?;
    let id = plain::id_of(&entry);
    let mut entries = vec![entry];
    // One file of a download is graded under the name that it has in the class.
    if let Some(mut class) = lms::read(&entries, expected_files)
        && let Some(attempt) = class.submissions.pop().and_then(|mut only| only.attempts.pop())
    {
        let attempts = vec![Attempt { handed_in: HandedIn::Unknown, ..attempt }];
        return Ok(Submission { id, name: None, lms: None, attempts, attention: Vec::new() });
    }
    if !entries[0].is_folder() && files::is_cpp(&entries[0].name) {
        entries.extend(headers_beside(&entries[0], path)?);
    }
    Ok(Submission::new(id, [(HandedIn::Unknown, Batch::of(entries))]))
}

/// The compiler would find the headers beside a source file, so `check castle.cpp` does too.
fn headers_beside(source: &Entry, path: &Path) -> Result<Vec<Entry>> {
    let included = names::included_by(&source.start(limits::SOURCE_BYTES)?);
    if included.is_empty() {
        return Ok(Vec::new());
    }
    let mut headers = Entry::at(&Path::new(".").join(path).with_file_name(""))?.children()?;
    headers.retain(|entry| files::is_header(&entry.name) && !entry.is_folder() && !entry.is_link());
    let needed = headers.iter().any(|header| included.contains(&header.name.to_lowercase()));
    Ok(if needed { headers } else { Vec::new() })
}
