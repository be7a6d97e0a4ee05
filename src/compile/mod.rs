//! Turns a student's files into a program.

mod assemble;
mod headers;
mod leading_includes;
mod messages;
mod prebuilt;
mod preprocess;
mod program;
mod recipe;
mod sources;
mod symbols;
mod toolchain;

use std::sync::Arc;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

pub use program::Program;
pub use recipe::{Driver, Recipe};

use crate::cache::{Cache, Key};
use crate::files::Files;
use crate::pack::Limits;
use crate::results::Verdict;
use crate::sandbox::{Role, Sandbox};
use assemble::Choice;
use headers::Headers;
use sources::Sources;
use toolchain::{Toolchain, Variant};

pub struct Builder {
    recipe: Recipe,
    limits: Limits,
    toolchain: Toolchain,
    headers: Headers,
    sandbox: Arc<Sandbox>,
    cache: Arc<Cache>,
}

pub struct Build {
    pub program: Result<Program, Failure>,
    pub report: Report,
}

/// What building found out, whether or not it succeeded.
#[derive(Default, Serialize, Deserialize)]
pub struct Report {
    /// The student's files that make up the program, headers included.
    pub files: Vec<String>,
    pub notes: Vec<String>,
    /// For the instructor, where it is a guess which file is the program.
    pub doubt: Option<String>,
    choice: Option<Choice>,
}

/// A fault of the submission, never of the machine.
#[derive(Clone, Serialize, Deserialize)]
pub struct Failure {
    pub verdict: Verdict,
    pub message: String,
    /// The compiler's first messages.
    pub details: String,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self { verdict: Verdict::Wrong, message: message.into(), details: String::new() }
    }
}

impl Builder {
    /// Fails if this machine cannot build and run a correct program, so that no student is blamed.
    pub fn start(
        recipe: Recipe,
        limits: Limits,
        sandbox: Arc<Sandbox>,
        cache: Arc<Cache>,
    ) -> Result<Self> {
        let toolchain = Toolchain::start(&recipe, limits, Arc::clone(&sandbox), &cache)?;
        Ok(Self { recipe, limits, toolchain, headers: Headers::default(), sandbox, cache })
    }

    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    pub fn compiler_version(&self) -> &str {
        self.toolchain.version()
    }

    pub fn linker(&self) -> &str {
        self.toolchain.linker()
    }

    /// Prefers sources to any prebuilt executable beside them.
    pub fn build(&self, files: &Files) -> Result<Build> {
        let sources = Sources::read(files, &self.recipe);
        if sources.is_empty() {
            return Ok(Build {
                program: prebuilt::program(self, files)?,
                report: Report::default(),
            });
        }
        self.build_sources(&sources, Variant::Plain, None)
    }

    /// Builds with sanitizers the same set of files that `plain` was built from.
    pub fn build_sanitized(&self, files: &Files, plain: &Report) -> Result<Build> {
        self.build_sources(
            &Sources::read(files, &self.recipe),
            Variant::Sanitized,
            plain.choice.as_ref(),
        )
    }

    /// A sanitized program of our own, to learn whether sanitizers work here.
    pub fn sanitized_trial(&self, source: &str) -> Result<Program> {
        let key = Key::of(&("trial", self.toolchain.key(), source))?;
        let executable = match self.cache.get(key) {
            Some(executable) => executable,
            None => match self.toolchain.build_alone(source, Variant::Sanitized)? {
                Ok(executable) => {
                    self.cache.put(key, &executable[..]);
                    executable
                }
                Err(failure) => {
                    bail!("{}", failure.details.lines().next().unwrap_or(&failure.message))
                }
            },
        };
        Program::new(self, &executable, Role::Sanitized, key)
    }

    /// Builds the precompiled headers that will pay for themselves, if each upload is to be built
    /// `builds` times. Changes only how long building takes.
    pub fn precompile(
        &self,
        uploads: impl Iterator<Item = Files>,
        sanitized_too: bool,
        builds: usize,
    ) -> Result<()> {
        let mut wanted = Vec::new();
        for files in uploads {
            let sources = Sources::read(&files, &self.recipe);
            for variant in self.variants_to_build(&sources, sanitized_too)? {
                let units = sources.likely_units();
                wanted.extend(units.map(|unit| (variant, leading_includes::of(&sources, unit))));
            }
        }
        self.headers.prepare(&self.toolchain, &self.cache, &wanted, builds)
    }

    fn variants_to_build(&self, sources: &Sources, sanitized_too: bool) -> Result<Vec<Variant>> {
        let plain = self.key(sources, Variant::Plain)?;
        let is_known_to_fail = || self.cached(plain).is_some_and(|(built, _)| built.is_err());
        let sanitized = sanitized_too
            && !self.cache.seems_to_hold(self.key(sources, Variant::Sanitized)?)
            && !is_known_to_fail();
        let plain = (!self.cache.seems_to_hold(plain)).then_some(Variant::Plain);
        Ok(plain.into_iter().chain(sanitized.then_some(Variant::Sanitized)).collect())
    }

    fn cached(&self, key: Key) -> Option<(Artifact, Report)> {
        decode(&self.cache.get(key)?)
    }

    fn key(&self, sources: &Sources, variant: Variant) -> Result<Key> {
        Key::of(&("build", self.toolchain.key(), variant, sources.hash()))
    }

    fn build_sources(
        &self,
        sources: &Sources,
        variant: Variant,
        choice: Option<&Choice>,
    ) -> Result<Build> {
        let key = self.key(sources, variant)?;
        let (executable, report) = match self.cached(key) {
            Some(known) => known,
            None => {
                let (executable, report) = assemble::assemble(self, sources, variant, choice)?;
                self.cache.put(key, &encode(&executable, &report)?[..]);
                (executable, report)
            }
        };
        let role = if variant == Variant::Sanitized { Role::Sanitized } else { Role::Program };
        let program = match executable {
            Ok(executable) => Ok(Program::new(self, &executable, role, key)?),
            Err(failure) => Err(failure),
        };
        Ok(Build { program, report })
    }
}

/// What the compiler or the linker made.
type Artifact = Result<Vec<u8>, Failure>;

/// A cache entry is a line of JSON, then the executable.
fn encode(executable: &Artifact, report: &Report) -> Result<Vec<u8>> {
    let mut entry = serde_json::to_vec(&(report, executable.as_ref().err()))?;
    entry.push(b'\n');
    entry.extend(executable.as_deref().unwrap_or_default());
    Ok(entry)
}

fn decode(entry: &[u8]) -> Option<(Artifact, Report)> {
    let line_end = entry.iter().position(|&byte| byte == b'\n')?;
    let (report, failure): (Report, Option<Failure>) =
        serde_json::from_slice(&entry[..line_end]).ok()?;
    Some((failure.map_or_else(|| Ok(entry[line_end + 1..].to_vec()), Err), report))
}
