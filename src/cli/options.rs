//! Arguments that several commands share.

use std::path::PathBuf;

use anyhow::Result;

use crate::pack::Pack;

#[derive(clap::Args)]
pub struct PackArgs {
    /// `castle`, `stratego`, or the path of a pack
    assignment: String,
    /// Use the cases in this folder in place of the pack's own
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
}

impl PackArgs {
    pub fn open(&self) -> Result<Pack> {
        let mut pack = Pack::open(&self.assignment)?;
        if let Some(folder) = &self.cases {
            pack.swap_cases(folder)?;
        }
        Ok(pack)
    }
}
