//! `gridgrade init`.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::{Status, print};
use crate::pack::{MANIFEST, Pack};
use crate::{files, text};

/// Write a pack to edit: the rubric, the limits and the cases of an assignment
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridgrade init castle my-castle\n  gridgrade init program lab-3"
)]
pub struct Args {
    /// `castle`, `stratego`, `program` (any console assignment), or the path of a pack to copy
    assignment: String,
    /// The folder to write it in
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(args: Args) -> Result<Status> {
    let pack = Pack::open(&args.assignment)?;
    let mut targets = pack.files.keys().map(|path| args.folder.join(path));
    if let Some(taken) = targets.find(|target| target.symlink_metadata().is_ok()) {
        bail!(
            "{} is already there, and nothing was written. Choose a new folder.",
            taken.display()
        );
    }
    for (path, content) in &pack.files {
        files::write_whole(&args.folder.join(path), content)?;
    }
    // A folder with a built-in assignment's name is reached only as a path.
    let folder = args.folder.to_string_lossy();
    let argument = if folder.contains('/') { folder.to_string() } else { format!("./{folder}") };
    print(format!(
        "Wrote {} to {}.\nEdit {MANIFEST} there, then run: gridgrade grade {} CLASS\n",
        text::count(pack.files.len(), "file"),
        text::printable(&*folder),
        text::printable(&*shlex::try_quote(&argument)?)
    ))?;
    Ok(Status::Done)
}
