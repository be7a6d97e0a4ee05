//! Writes files as a zip or a tar.gz. The same files always give the same bytes.

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use flate2::Compression;
use flate2::write::GzEncoder;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::files::{self, Files};

#[derive(Default)]
pub struct Archive {
    entries: Vec<(String, u32, Vec<u8>)>,
}

impl Archive {
    pub fn add(&mut self, path: &str, content: impl Into<Vec<u8>>) {
        self.entries.push((path.to_owned(), 0o644, content.into()));
    }

    pub fn add_program(&mut self, path: &str, content: impl Into<Vec<u8>>) {
        self.entries.push((path.to_owned(), 0o755, content.into()));
    }

    pub fn add_folder(&mut self, folder: &str, files: Files) {
        for (path, content) in files {
            self.add(&format!("{folder}/{path}"), content);
        }
    }

    pub fn write_zip(&self, path: &Path) -> Result<()> {
        files::write_whole_with(path, |file| {
            let fast = SimpleFileOptions::DEFAULT.compression_level(Some(1));
            let mut zip = ZipWriter::new(BufWriter::new(file));
            for (path, mode, content) in &self.entries {
                zip.start_file(path, fast.unix_permissions(*mode))?;
                zip.write_all(content)?;
            }
            Ok(zip.finish()?.flush()?)
        })
    }

    pub fn write_tar_gz(&self, path: &Path) -> Result<()> {
        files::write_whole_with(path, |file| {
            let mut tar = tar::Builder::new(GzEncoder::new(file, Compression::fast()));
            for (path, mode, content) in &self.entries {
                let mut header = tar::Header::new_gnu();
                header.set_size(content.len() as u64);
                header.set_mode(*mode);
                // The start of 2000: tar warns of a time of zero.
                header.set_mtime(946_684_800);
                tar.append_data(&mut header, path, content.as_slice())?;
            }
            tar.into_inner()?.finish()?;
            Ok(())
        })
    }
}
