//! The sandbox, the compiler and the cache, set up for one pack.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};

use crate::cache::Cache;
use crate::compile::{Build, Builder, Failure, Program};
use crate::engine::solution::Solution;
use crate::engine::{Judge, Tools};
use crate::files::Files;
use crate::intake;
use crate::kinds;
use crate::pack::Pack;
use crate::results::Isolation;
use crate::sandbox::Sandbox;
use crate::text;

#[derive(Clone, Copy)]
pub struct Options {
    pub jobs: usize,
    pub confine: Confine,
    pub cache: bool,
    pub sanitize: bool,
    pub shrink: bool,
    pub repair: bool,
    /// The maximum score is set elsewhere, so a check that cannot run here waits for a person.
    pub fixed_maximum: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Confine {
    /// Refuse to run strangers' code without the whole sandbox.
    Required,
    /// Use what the machine has, and warn of what it lacks.
    IfPossible,
    No,
}

pub struct Environment {
    pub builder: Builder,
    pub cache: Arc<Cache>,
    pub isolation: Isolation,
    /// For whoever runs the command.
    pub warnings: Vec<String>,
}

impl Environment {
    pub fn start(pack: &Pack, options: &Options) -> Result<Self> {
        let recipe = kinds::recipe(pack)?;
        // A second call leaves the first pool in place, which is as good.
        let _ = rayon::ThreadPoolBuilder::new()
            .num_threads(options.jobs)
            .stack_size(8 << 20)
            .build_global();
        let sandbox = Arc::new(Sandbox::start(options.jobs, options.confine != Confine::No)?);
        let isolation = sandbox.isolation();
        let warnings = isolation_warning(isolation, options.confine)?.into_iter().collect();
        let cache = Arc::new(Cache::open(options.cache)?);
        let builder = Builder::start(recipe, pack.settings.limits, sandbox, Arc::clone(&cache))?;
        Ok(Self { builder, cache, isolation, warnings })
    }

    /// Builds the pack's own programs, and reads its cases.
    pub fn open_judge(&self, pack: &Pack) -> Result<Box<dyn Judge>> {
        let build =
            |files| self.build_or_fail(&files).context("the pack's solution cannot be used");
        let solution = pack.solution()?.map(build).transpose()?;
        let solution = solution.map(|program| Solution::Built(Box::new(program)));
        let build = |files| {
            built(self.builder.build_tool(&files)?).context("the pack's checker cannot be used")
        };
        let kind = kinds::of(pack)?;
        let checker = kinds::checker(pack)?.map(build).transpose()?;
        kind.open(pack, Tools { solution, checker, ..Tools::default() })
    }

    /// Builds one submission for a command that can do nothing with one that does not build.
    pub fn build_path(&self, path: &Path) -> Result<Program> {
        let submission = intake::read_submission(path, &self.builder.recipe().expected_names())?;
        let upload = submission.attempts.last().context("the submission is empty")?.open()?;
        let built = upload
            .refusal
            .map_or_else(|| self.build_or_fail(&upload.files), |refusal| Err(anyhow!(refusal)));
        built.with_context(|| format!("{} cannot be run", path.display()))
    }

    fn build_or_fail(&self, files: &Files) -> Result<Program> {
        built(self.builder.build(files)?)
    }
}

fn built(build: Build) -> Result<Program> {
    build.program.map_err(|Failure { message, details, .. }| anyhow!("{message}\n{details}"))
}

fn isolation_warning(isolation: Isolation, confine: Confine) -> Result<Option<String>> {
    let parts = [
        (isolation.landlock, "Landlock"),
        (isolation.seccomp, "seccomp"),
        (isolation.unprivileged, "a user other than root"),
    ];
    let missing = text::list(parts.iter().filter(|(present, _)| !present).map(|(_, name)| name));
    Ok(match confine {
        Confine::No => {
            Some("The sandbox is off: programs can reach your files and the network.".to_owned())
        }
        _ if missing.is_empty() => None,
        Confine::IfPossible => {
            Some(format!("This machine lacks {missing}, so the program is not fully confined."))
        }
        Confine::Required => bail!(
            "this machine lacks {missing}, so students' programs cannot be confined. Run `gridgrade doctor` to see \
             how to mend that, or add --no-sandbox if you trust every submission."
        ),
    })
}
