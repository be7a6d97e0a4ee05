//! Runs the compiler and the linker, in the sandbox.

mod compiler;
mod preprocess;
mod probe;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use serde::Serialize;

use super::{Artifact, Failure, messages};
use crate::cache::Key;
use crate::files::Files;
use crate::sandbox::{
    ENTRY_FLAG, Ending, Input, Job, OutputFile, Role, RunLimits, Sandbox, SharedFile,
};
use compiler::Compiler;
use probe::Capabilities;

const OUTPUT: &str = "gridgrade.out";
const OWN_SOURCE: &str = "gridgrade.cpp";

#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Variant {
    Plain,
    Sanitized,
}

impl Variant {
    fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Plain => &[],
            // The full undefined-behaviour set would abort a program that only lacks a `return`.
            // Checks that are calls compile faster than inline ones.
            Self::Sanitized => &[
                "-fsanitize=address,bounds",
                "-fno-sanitize-recover=all",
                "-fno-sanitize-address-use-after-scope",
                "--param=asan-instrumentation-with-call-threshold=0",
                "-fno-pie",
                "-g1",
            ],
        }
    }

    fn link_flags(self) -> &'static [&'static str] {
        match self {
            Self::Plain => &[],
            // On some kernels AddressSanitizer hangs a position-independent executable.
            Self::Sanitized => &["-no-pie"],
        }
    }
}

pub struct Toolchain {
    compiler: Compiler,
    folders: Vec<PathBuf>,
    pub standards: Vec<String>,
    flags: Vec<String>,
    capabilities: Capabilities,
    limits: RunLimits,
    pub sandbox: Arc<Sandbox>,
    key: Key,
    /// The recipe's driver, compiled once for all.
    pub driver: Option<Vec<u8>>,
    support_object: Option<Vec<u8>>,
    pub support_library: Option<Arc<SharedFile>>,
}

/// One file to compile.
pub struct Unit<'a> {
    pub path: &'a str,
    pub files: Files,
    pub standard: &'a str,
    pub variant: Variant,
    /// A header with its precompiled form beside it.
    pub precompiled: Option<&'a Path>,
}

pub struct ToolOutput {
    pub artifact: Artifact,
    pub stderr: Vec<u8>,
}

impl Toolchain {
    pub fn version(&self) -> &str {
        &self.compiler.version
    }

    pub fn linker(&self) -> &str {
        self.capabilities.fast_linker.as_deref().unwrap_or("the compiler's default")
    }

    /// Covers the compiler, the recipe, the limits and the isolation.
    pub fn key(&self) -> Key {
        self.key
    }

    pub fn library_folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.folders
            .iter()
            .filter(|folder| !folder.ends_with("bin") && !folder.ends_with("include"))
    }

    pub fn compile(&self, unit: Unit) -> Result<ToolOutput> {
        let mut arguments = self.options(unit.standard, unit.variant);
        let mut readable = Vec::new();
        if let Some(header) = unit.precompiled {
            arguments.extend(["-include".into(), header.display().to_string()]);
            readable.extend([header.to_owned(), header.with_extension("gch")]);
        }
        // The compiler would read these first characters as an option, or a file of options.
        let guard = if unit.path.starts_with(['-', '@']) { "./" } else { "" };
        arguments.extend(["-c", "-x", "c++", &format!("{guard}{}", unit.path)].map(String::from));
        self.run(Input { arguments, files: unit.files, ..Input::default() }, readable, None)
    }

    /// Whether the precompiled form of these standard headers now lies at `destination`.
    pub fn precompile(
        &self,
        headers: &BTreeSet<&str>,
        variant: Variant,
        destination: &Path,
    ) -> Result<bool> {
        let mut arguments = self.options(&self.standards[0], variant);
        arguments.extend(headers.iter().flat_map(|&header| ["-include", header]).map(String::from));
        // No file of this run is named, since Clang would look for it again in a later one.
        arguments.extend(["-x", "c++-header", "/dev/null"].map(String::from));
        let input = Input { arguments, ..Input::default() };
        Ok(self.run(input, Vec::new(), Some(destination))?.artifact.is_ok())
    }

    /// A failure is always the default linker's own, so that a faster one changes no verdict.
    pub fn link(&self, mut objects: Files, variant: Variant) -> Result<ToolOutput> {
        objects.extend(
            self.support_object.clone().map(|object| ("gridgrade-support.o".to_owned(), object)),
        );
        let mut arguments: Vec<_> = objects.keys().map(|name| format!("./{name}")).collect();
        arguments.extend(self.options(&self.standards[0], variant));
        arguments.extend(variant.link_flags().iter().map(|&flag| flag.into()));
        arguments.extend(self.driver.is_some().then(|| ENTRY_FLAG.into()));
        let link_with = |linker: Option<&String>| {
            let arguments = arguments
                .iter()
                .cloned()
                .chain(linker.map(|name| format!("-fuse-ld={name}")))
                .collect();
            self.run(
                Input { arguments, files: objects.clone(), ..Input::default() },
                Vec::new(),
                None,
            )
        };
        let fast = self.capabilities.fast_linker.as_ref();
        match link_with(fast)? {
            ToolOutput { artifact: Err(_), .. } if fast.is_some() => link_with(None),
            output => Ok(output),
        }
    }

    /// Builds a whole program of our own.
    pub fn build_alone(&self, source: &str, variant: Variant) -> Result<Artifact> {
        let flags = [variant.flags(), variant.link_flags()].concat();
        self.build_own(source, &flags)
    }

    /// Our own code gets the pack's flags, which may choose the library, but not its warnings.
    fn build_own(&self, source: &str, flags: &[&str]) -> Result<Artifact> {
        let mut arguments = vec![OWN_SOURCE.to_owned()];
        arguments.extend(self.options(&self.standards[0], Variant::Plain));
        arguments.extend(["-w"].iter().chain(flags).map(|&flag| flag.into()));
        let files = Files::from([(OWN_SOURCE.to_owned(), source.into())]);
        Ok(self.run(Input { arguments, files, ..Input::default() }, Vec::new(), None)?.artifact)
    }

    fn options(&self, standard: &str, variant: Variant) -> Vec<String> {
        let mut options = vec![format!("-std={standard}"), "-pipe".to_owned()];
        options.extend(self.capabilities.lenient_flags.iter().chain(&self.flags).cloned());
        options.extend(variant.flags().iter().map(|&flag| flag.into()));
        options
    }

    fn run(
        &self,
        mut input: Input,
        mut readable: Vec<PathBuf>,
        move_output_to: Option<&Path>,
    ) -> Result<ToolOutput> {
        const MAX_PRECOMPILED_MB: u64 = 400;
        input.arguments.splice(0..0, self.compiler.arguments.iter().cloned());
        input.arguments.extend(["-o".into(), OUTPUT.into()]);
        input.output_file = Some(OUTPUT.into());
        // Fixes `__DATE__` and `__TIME__`, so that a regrade builds the same program.
        input.environment.push(("SOURCE_DATE_EPOCH".into(), "946684800".into()));
        readable.extend(self.folders.iter().cloned());
        let output_mb = move_output_to.map_or(self.limits.output_mb, |_| MAX_PRECOMPILED_MB);
        let limits = RunLimits { output_mb, ..self.limits };
        let job = Job {
            program: &self.compiler.path,
            role: Role::Compiler,
            readable,
            limits,
            input: &input,
            move_output_to,
        };
        let run = self.sandbox.run(&job)?;
        let artifact = match (run.ending, run.output_file) {
            (Ending::Exited(0), OutputFile::Written(made)) => Ok(made),
            (Ending::Exited(0), _) => bail!(
                "the C++ compiler {} wrote nothing. {}",
                self.compiler.path.display(),
                compiler::INSTALL
            ),
            (ending, _) => Err::<_, Failure>(messages::failure(ending, &run.stderr, limits)?),
        };
        Ok(ToolOutput { artifact, stderr: run.stderr })
    }
}
