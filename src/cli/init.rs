//! `gridgrade init`.

use std::path::{Path, PathBuf};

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
    let mut pack = Pack::open(&args.assignment)?;
    name_after_folder(&mut pack, &args.folder);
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

/// A pack that states its name is one of many. Under one name, two would share results and marks.
fn name_after_folder(pack: &mut Pack, folder: &Path) {
    let folder = folder.file_name().unwrap_or_default().to_string_lossy();
    let new = folder.replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
    if let (Some(old), Some(manifest), false) =
        (&pack.settings.name, pack.files.get_mut(MANIFEST), new.is_empty())
    {
        let line = |name: &str| format!("\nname = \"{name}\"");
        *manifest = text::decode(manifest).replacen(&line(old), &line(&new), 1).into_bytes();
    }
}
