//! Runs one process under limits.

mod run;

pub use run::{Ending, Input, OutputFile, Run};
