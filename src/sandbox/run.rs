//! What goes into one run of a program, and what comes out.

use serde::{Deserialize, Serialize};

use crate::files::Files;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Input {
    pub arguments: Vec<String>,
    pub stdin: Vec<u8>,
    /// Put into the scratch folder, where the program starts.
    pub files: Files,
    /// Added to the minimal fixed environment.
    pub environment: Vec<(String, String)>,
    /// A file to read back from the scratch folder afterwards.
    pub output_file: Option<String>,
    /// Triples the time limits, for an input that is far more work than most.
    pub long: bool,
}

#[derive(Clone, Debug)]
pub struct Run {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    /// Its first 64 KB only.
    pub stderr: Vec<u8>,
    pub output_file: OutputFile,
}

#[derive(Clone, Debug, PartialEq)]
pub enum OutputFile {
    Missing,
    /// A link, a pipe or a folder, which is never followed or read.
    NotPlain,
    Written(Vec<u8>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    CpuTimeout { seconds: f64 },
    WallTimeout { seconds: f64 },
    MemoryLimit { megabytes: u64 },
    OutputLimit { megabytes: u64 },
}
