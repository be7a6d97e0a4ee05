//! A program that is ready to run, with the verdicts remembered for it.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::Builder;
use super::case_mains::CasePrograms;
use crate::cache::{Key, Memo};
use crate::pack::Limits;
use crate::sandbox::{
    Ending, Input, Job, PRELOAD_VARIABLE, Role, Run, RunLimits, Runner, Sandbox, SharedFile,
};
use crate::text;

pub struct Program {
    executable: SharedFile,
    role: Role,
    limits: Limits,
    readable: Vec<PathBuf>,
    origin: Origin,
    case_mains: Option<CasePrograms>,
    pub memo: Memo,
    sandbox: Arc<Sandbox>,
}

enum Origin {
    Source,
    ReadyMade { preload: Option<Arc<SharedFile>>, takes_preload: bool },
}

impl Program {
    pub(super) fn new(
        builder: &Builder,
        executable: &[u8],
        role: Role,
        build: Key,
    ) -> Result<Self> {
        Ok(Self {
            executable: builder.sandbox.share(executable)?,
            role,
            limits: builder.limits,
            readable: builder.toolchain.library_folders().cloned().collect(),
            origin: Origin::Source,
            case_mains: None,
            memo: Memo::open(&builder.cache, Key::of(&("verdicts", build))?),
            sandbox: Arc::clone(&builder.sandbox),
        })
    }

    pub(super) fn ready_made(
        mut self,
        preload: Option<Arc<SharedFile>>,
        takes_preload: bool,
    ) -> Self {
        self.readable.extend(preload.iter().map(|library| library.to_path_buf()));
        self.origin = Origin::ReadyMade { preload, takes_preload };
        self
    }

    pub(super) fn with_case_mains(self, programs: CasePrograms) -> Self {
        Self { case_mains: Some(programs), ..self }
    }

    pub fn is_from_source(&self) -> bool {
        matches!(self.origin, Origin::Source)
    }

    fn environment(&self) -> Option<(String, String)> {
        match &self.origin {
            Origin::ReadyMade { preload, .. } => {
                Some((PRELOAD_VARIABLE.into(), preload.as_ref()?.display().to_string()))
            }
            // Leak detection needs ptrace, and a leak is no out-of-bounds access.
            Origin::Source => (self.role == Role::Sanitized).then(|| {
                // No more than the compiler gets, so that two limits bound all that a job holds.
                let Limits { memory_mb, build_memory_mb, .. } = self.limits;
                let megabytes = (2 * memory_mb + 256).min(build_memory_mb.max(memory_mb));
                let memory =
                    format!("hard_rss_limit_mb={megabytes}:max_allocation_size_mb={megabytes}");
                (
                    "ASAN_OPTIONS".into(),
                    format!("detect_leaks=0:alloc_dealloc_mismatch=0:print_legend=0:{memory}"),
                )
            }),
        }
    }
}

impl Runner for Program {
    fn run(&self, input: &Input) -> Result<Run> {
        if let Some(programs) = &self.case_mains
            && let Some(run) = programs.run(input)?
        {
            return Ok(run);
        }
        let mut input = input.clone();
        input.environment.extend(self.environment());
        let time_factor = if input.long { 3.0 } else { 1.0 }
            * if self.role == Role::Sanitized { 3.0 } else { 1.0 };
        let Limits { cpu_seconds, wall_seconds, memory_mb, output_mb, .. } = self.limits;
        let scaled = |seconds: f64| (seconds * time_factor * 1000.0).round() / 1000.0;
        let run = self.sandbox.run(&Job {
            program: &self.executable,
            role: self.role,
            readable: self.readable.clone(),
            limits: RunLimits {
                cpu_seconds: scaled(cpu_seconds),
                wall_seconds: scaled(wall_seconds),
                memory_mb,
                output_mb,
            },
            input: &input,
            move_output_to: None,
        })?;
        if lacks_a_library(&run) {
            bail!(
                "the program needs a library that this machine lacks: {}",
                text::excerpt(&run.stderr, 1)
            );
        }
        Ok(run)
    }

    fn has_support_code(&self) -> bool {
        !matches!(self.origin, Origin::ReadyMade { takes_preload: false, .. })
    }
}

/// The loader gave up before the program began, which may be this machine's fault.
fn lacks_a_library(run: &Run) -> bool {
    let said = || String::from_utf8_lossy(&run.stderr);
    matches!(run.ending, Ending::Exited(1 | 127))
        && run.stderr.starts_with(b"../program: ")
        && ["cannot open shared object", "not found (required by"]
            .iter()
            .any(|phrase| said().contains(phrase))
}
