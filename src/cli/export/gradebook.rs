//! `gridgrade export gradebook`.

use anyhow::{Result, bail};

use crate::cli::Status;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Result<Status> {
    bail!("this command is not written yet")
}
