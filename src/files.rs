//! Sets of files held in memory, and writing a file so that it is never seen half-written.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result};

/// Contents by relative path. Paths use `/` and hold no `.` or `..` part.
pub type Files = BTreeMap<String, Vec<u8>>;

/// The last part of a path in `Files`.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let extension = file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension);
    extensions.iter().any(|known| known.eq_ignore_ascii_case(extension))
}

/// Whether the compiler would be given this file by name.
pub fn is_cpp(path: &str) -> bool {
    has_extension(path, &["cpp", "cc", "cxx", "c++", "cp", "c"])
}

pub fn is_header(path: &str) -> bool {
    has_extension(path, &["h", "hpp", "hh", "hxx", "inc", "inl", "ipp", "tpp"])
}

/// Whether this is a program that this machine could start: native code or a `#!` script.
pub fn is_executable(content: &[u8]) -> bool {
    let native: &[&[u8]] = if cfg!(target_vendor = "apple") {
        &[b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"]
    } else {
        &[b"\x7fELF"]
    };
    content.starts_with(b"#!") || native.iter().any(|magic| content.starts_with(magic))
}

/// A hash of names and contents.
pub fn hash(files: &Files) -> String {
    let mut hasher = blake3::Hasher::new();
    for (path, content) in files {
        hasher.update(blake3::hash(path.as_bytes()).as_bytes());
        hasher.update(blake3::hash(content).as_bytes());
    }
    hasher.finalize().to_string()
}

/// Replaces `path` in one step, making its folder if need be.
pub fn write_whole(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    write_whole_with(path, |file| Ok(file.write_all(content.as_ref())?))
}

/// As `write_whole`, for content too large to hold twice.
pub fn write_whole_with(path: &Path, fill: impl FnOnce(&mut fs::File) -> Result<()>) -> Result<()> {
    let write = || {
        let folder =
            path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut draft = tempfile::Builder::new()
            .prefix(".gridgrade-draft-")
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        fill(draft.as_file_mut())?;
        draft.persist(path).map_err(|failure| failure.error)?;
        anyhow::Ok(())
    };
    write().with_context(|| {
        format!(
            "cannot write {}. Check that the disk has room and that the folder is writable",
            path.display()
        )
    })
}
