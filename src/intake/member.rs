//! One file inside an archive, and reading it.

use std::cell::Cell;
use std::io::{self, Read};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use zip::ZipReadOptions;
use zip::read::ZipArchiveMetadata;
use zip::result::ZipError;

use super::limits::Refusal;
use super::slice::{Limited, Slice};

pub struct Member {
    /// With `/` between its parts, and at the end of a folder's.
    pub path: String,
    pub size: u64,
    pub content: Content,
}

pub enum Content {
    Folder,
    Link,
    Zipped(Arc<Zip>, usize),
    /// A tar cannot be read out of order, so its files are copied to one scratch file.
    Copied(Slice),
}

pub struct Zip {
    pub errors: ArchiveErrors,
    pub file: Slice,
    pub index: Arc<ZipArchiveMetadata>,
}

/// Words a fault in an archive for whoever made it.
pub struct ArchiveErrors {
    pub archive: String,
    pub is_students: bool,
}

impl ArchiveErrors {
    pub fn because(&self, cause: &str) -> anyhow::Error {
        let archive = &self.archive;
        if self.is_students {
            Refusal(format!("`{archive}` {cause}. Make a new, ordinary zip and hand that in."))
                .into()
        } else {
            anyhow!("`{archive}` {cause}. Download it again, or unpack it and grade the folder.")
        }
    }

    pub fn damaged(&self) -> anyhow::Error {
        self.because("is damaged or incomplete")
    }

    /// An error from the system, such as a full disk, is never the archive's fault.
    pub fn io(&self, error: io::Error) -> anyhow::Error {
        if error.raw_os_error().is_some() {
            return anyhow!(error).context(format!("cannot unpack `{}`", self.archive));
        }
        error.downcast::<ZipError>().map_or_else(|_| self.damaged(), |error| self.zip(error))
    }

    pub fn zip(&self, error: ZipError) -> anyhow::Error {
        match error {
            ZipError::Io(error) => self.io(error),
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
                self.because("is encrypted with a password")
            }
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
                self.because("is packed in an unusual way that the grader cannot open")
            }
            _ => self.damaged(),
        }
    }
}

impl Member {
    pub fn read_with<T>(&self, read: impl FnOnce(&mut dyn Read) -> io::Result<T>) -> Result<T> {
        match &self.content {
            Content::Folder | Content::Link => Ok(read(&mut io::empty())?),
            Content::Copied(slice) => Ok(read(&mut slice.clone())?),
            Content::Zipped(zip, at) => {
                let mut file = zip.file.clone();
                let entry = zip.index.entry(*at);
                let opened =
                    entry.and_then(|entry| entry.with_reader(&mut file, ZipReadOptions::new()));
                let inner = opened.map_err(|error| zip.errors.zip(error))?;
                // The limits went by the size that the entry claims, so it may not give more.
                let left = Cell::new(self.size.saturating_add(1));
                read(&mut Limited { inner, left: &left }).map_err(|error| zip.errors.io(error))
            }
        }
    }
}
