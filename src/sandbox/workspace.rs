//! The temporary folder of one run of the grader.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rustix::fs::Access;
use tempfile::{TempDir, TempPath};

use super::os;

pub struct Workspace(TempDir);

/// Removed when dropped.
pub type SharedFile = TempPath;

impl Workspace {
    pub fn create() -> Result<Self> {
        let parent = parent_folder();
        let create = || {
            let folder =
                tempfile::Builder::new().prefix("gridgrade-").tempdir_in(parent.canonicalize()?)?;
            make_searchable(folder.path())?;
            anyhow::Ok(Self(folder))
        };
        let workspace = create().with_context(|| {
            format!("cannot make a folder in {}. Set TMPDIR to a writable folder", parent.display())
        })?;
        ensure!(
            rustix::fs::access(&*workspace.share(b"")?, Access::EXEC_OK).is_ok(),
            "no program can run in {}, since its disk is mounted `noexec`. Set TMPDIR to a folder on another disk",
            parent.display()
        );
        Ok(workspace)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn share(&self, content: &[u8]) -> Result<SharedFile> {
        let write = || {
            // The name cannot be guessed, and the folder cannot be listed.
            let mut file =
                tempfile::Builder::new().prefix("").rand_bytes(20).tempfile_in(self.path())?;
            file.write_all(content)?;
            file.as_file().set_permissions(Permissions::from_mode(0o755))?;
            anyhow::Ok(file.into_temp_path())
        };
        write().with_context(|| {
            format!("cannot write in {}. {DISK_FULL_ADVICE}", self.path().display())
        })
    }
}

pub const DISK_FULL_ADVICE: &str = "Free some disk space, or set TMPDIR to a folder with more room";

/// Under root, programs run as another user, who must be able to reach their own folder.
pub fn make_searchable(folder: &Path) -> std::io::Result<()> {
    let mode = if rustix::process::geteuid().is_root() { 0o711 } else { 0o700 };
    fs::set_permissions(folder, Permissions::from_mode(mode))
}

fn parent_folder() -> PathBuf {
    let in_memory = os::tmpfs_folder().filter(|_| std::env::var_os("TMPDIR").is_none());
    let usual = in_memory.unwrap_or_else(std::env::temp_dir);
    let closed =
        |folder: &Path| fs::metadata(folder).is_ok_and(|found| found.permissions().mode() & 1 == 0);
    let out_of_reach = usual.canonicalize().is_ok_and(|usual| usual.ancestors().any(closed));
    if out_of_reach && rustix::process::geteuid().is_root() { "/tmp".into() } else { usual }
}

/// On a full disk a correct program's writes fail without a word, so its run proves nothing.
pub fn ensure_free_space(folder: &Path) -> Result<()> {
    const MIN_FREE_BYTES: u64 = 8 << 20;
    let disk = rustix::fs::statvfs(folder)?;
    let out_of_files = disk.f_files > 0 && disk.f_favail == 0;
    let out_of_bytes =
        disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < MIN_FREE_BYTES;
    ensure!(
        !out_of_files && !out_of_bytes,
        "the disk that holds {} is full. {DISK_FULL_ADVICE}",
        folder.display()
    );
    Ok(())
}
