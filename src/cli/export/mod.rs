//! `gridgrade export`.

mod gradebook;
mod gradescope;
mod kit;
mod sources;

use anyhow::Result;

use super::Status;

/// Write gradebook files, sources for a plagiarism tool, a Gradescope bundle or a student kit
#[derive(clap::Subcommand)]
pub enum Format {
    Canvas(gradebook::Args),
    Sources(sources::Args),
    Gradescope(gradescope::Args),
    Kit(kit::Args),
}

pub fn run(format: Format) -> Result<Status> {
    match format {
        Format::Canvas(args) => gradebook::run(args),
        Format::Sources(args) => sources::run(args),
        Format::Gradescope(args) => gradescope::run(args),
        Format::Kit(args) => kit::run(args),
    }
}
