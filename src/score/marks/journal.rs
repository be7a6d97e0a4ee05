//! The files in which the marking pages keep entries: one line of JSON for each, and only ever added to.
//!
//! Each sitting has a file of its own, so no two machines write to one file, and copying one results
//! folder over another adds marks.

use std::fs::{self, File, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::entry::Entry;
use crate::files;

const EXTENSION: &str = "jsonl";

pub fn is_journal(path: &Path) -> bool {
    files::has_extension(&super::name_of(path), &[EXTENSION])
}

pub fn read_journal(path: &Path) -> Result<Vec<Entry>> {
    let content = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let mut entries = Vec::new();
    for (line, number) in content.split_inclusive(|&byte| byte == b'\n').zip(1..) {
        match serde_json::from_slice(line) {
            Ok(entry) => entries.push(entry),
            Err(_) if line.trim_ascii().is_empty() => {}
            // An unfinished last line was never reported as saved. A power cut may fill it with zeros.
            Err(cause) if !line.ends_with(b"\n") && (cause.is_eof() || line.ends_with(b"\0")) => {}
            Err(cause) => bail!(
                "{}, line {number}: this mark is damaged, or is from a newer gridgrade ({cause}). Put back a copy of the file, or remove the line.",
                path.display()
            ),
        }
    }
    Ok(entries)
}

pub struct Journal {
    folder: PathBuf,
    marker: String,
    /// Chosen at the first entry, and again after a failure that may have left half a line.
    path: Option<PathBuf>,
}

impl Journal {
    pub fn new(results_folder: &Path, marker: &str) -> Self {
        let folder = results_folder.join(super::FOLDER);
        Self { folder, marker: files::safe_name(&marker.to_lowercase()), path: None }
    }

    /// When this returns, the entry is on the disk.
    pub fn append(&mut self, entry: &Entry) -> Result<()> {
        let name = || format!("{}-{}.{EXTENSION}", self.marker, entry.id);
        let path = self.path.take().unwrap_or_else(|| self.folder.join(name()));
        let line = serde_json::to_string(entry)? + "\n";
        let write = || {
            fs::create_dir_all(&self.folder)?;
            let mut file = OpenOptions::new().create(true).append(true).open(&path)?;
            let length = file.metadata()?.len();
            let written = file.write_all(line.as_bytes()).and_then(|()| file.sync_all());
            written.inspect_err(|_| drop(file.set_len(length)))
        };
        write().with_context(|| {
            format!(
                "cannot write {}. Check that the disk has room and that the folder is writable",
                path.display()
            )
        })?;
        // This makes a new file's name last. Some shared folders cannot do it.
        let _ = File::open(&self.folder).and_then(|folder| folder.sync_all());
        self.path = Some(path);
        Ok(())
    }
}
