//! How much one student may hand in, and the error that blames the student for passing a limit.
//!
//! The limits lie far above any first-year project, and keep the grader's memory small.

use std::fmt;

use anyhow::Result;

const MB: u64 = 1 << 20;

/// Everything in one attempt's archives, unpacked.
pub const UNPACKED_BYTES: u64 = 512 * MB;
/// Files and folders, leaving out the insides of clutter such as `.git`.
pub const ENTRIES: u64 = 20_000;
pub const ARCHIVES: u64 = 50;
pub const ARCHIVE_DEPTH: usize = 4;
pub const FOLDER_DEPTH: usize = 32;
/// A zip's list of entries, which takes up to ten times this in memory.
pub const INDEX_BYTES: u64 = 4 * MB;
pub const SOURCES: u64 = 2_000;
pub const SOURCE_BYTES: u64 = 16 * MB;
pub const PROGRAM_BYTES: u64 = 64 * MB;
pub const DOCUMENTS: usize = 100;
/// What is kept for a person to read.
pub const WHOLE_DOCUMENTS_BYTES: u64 = 32 * MB;
/// Grading reads no further into a document than this.
pub const DOCUMENT_BYTES: u64 = 64 << 10;

/// A fault in what the student handed in, in words for the student.
#[derive(Debug)]
pub struct Refusal(pub String);

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

/// Parts the student's faults, inside, from ours, outside.
pub fn catch_refusal<T>(outcome: Result<T>) -> Result<Result<T, String>> {
    match outcome {
        Ok(value) => Ok(Ok(value)),
        Err(error) => Ok(Err(error.downcast::<Refusal>()?.0)),
    }
}

/// What is left of one limit.
pub struct Quota {
    pub left: u64,
    limit: String,
}

impl Quota {
    fn of_count(left: u64, what: &str) -> Self {
        Self { left, limit: format!("{left} {what}") }
    }

    pub fn of_bytes(left: u64, what: &str) -> Self {
        Self { left, limit: format!("{} MB {what}", left / MB) }
    }

    pub fn spend(&mut self, amount: u64, name: &str) -> Result<(), Refusal> {
        self.left = self.left.checked_sub(amount).ok_or_else(|| self.exceeded_by(name))?;
        Ok(())
    }

    pub fn exceeded_by(&self, name: &str) -> Refusal {
        Refusal(format!(
            "`{name}` takes the submission over the limit of {}. Hand in only your own sources and documents.",
            self.limit
        ))
    }
}

pub struct Quotas {
    /// Whether damage to an archive is the student's fault, rather than the download's.
    pub is_students: bool,
    pub index_bytes: u64,
    pub unpacked: Quota,
    pub entries: Quota,
    pub archives: Quota,
    pub sources: Quota,
    pub source_bytes: Quota,
}

impl Quotas {
    pub fn for_student() -> Self {
        Self {
            is_students: true,
            index_bytes: INDEX_BYTES,
            unpacked: Quota::of_bytes(UNPACKED_BYTES, "when unpacked"),
            entries: Quota::of_count(ENTRIES, "files"),
            archives: Quota::of_count(ARCHIVES, "archives"),
            sources: Quota::of_count(SOURCES, "source files"),
            source_bytes: Quota::of_bytes(SOURCE_BYTES, "of source code"),
        }
    }

    /// For an archive that may turn out to be a download.
    pub fn for_class_or_student() -> Self {
        Self { is_students: false, ..Self::for_student() }
    }

    pub fn for_class() -> Self {
        Self {
            index_bytes: u64::MAX,
            unpacked: Quota::of_bytes(u64::MAX - 1, "when unpacked"),
            entries: Quota::of_count(u64::MAX, "files"),
            ..Self::for_class_or_student()
        }
    }
}
