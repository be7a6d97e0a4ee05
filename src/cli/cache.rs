//! `gridgrade cache`.

use anyhow::{Context, Result};

use super::{Status, print};
use crate::cache::Cache;
use crate::text;

/// Show the size of the cache of builds and verdicts, or clear it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridgrade cache\n  gridgrade cache clear\n\nGRIDGRADE_CACHE_MB sets its size limit."
)]
pub struct Args {
    #[arg(value_enum, default_value = "info")]
    action: Action,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Action {
    Info,
    Clear,
}

pub fn run(args: Args) -> Result<Status> {
    let cache = Cache::open(true)?;
    let folder =
        cache.folder().context("there is no cache. Set HOME or XDG_CACHE_HOME to have one")?;
    let folder = text::printable(folder.as_os_str().as_encoded_bytes());
    let megabytes = |bytes: u64| bytes.div_ceil(1 << 20);
    let used = megabytes(cache.entries().iter().map(|entry| entry.bytes).sum());
    print(match args.action {
        Action::Info => {
            format!("{folder} holds {used} MB, of at most {} MB.\n", megabytes(cache.limit_bytes()))
        }
        Action::Clear => cache.trim(0).map(|()| format!("Removed {used} MB from {folder}.\n"))?,
    })?;
    Ok(Status::Done)
}
