//! Probes the compiler before anyone is graded, and compiles our own code once for all.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::compiler::Compiler;
use super::{Toolchain, Variant};
use crate::cache::{Cache, Key};
use crate::compile::{Artifact, Recipe};
use crate::pack::Limits;
use crate::sandbox::{Ending, Input, Job, Role, RunLimits, Sandbox};

/// Needs the C++ library, but none of its slow headers.
const PROBE: &str = "int main() { int* cells = new int[2]; delete[] cells; return 42; }\n";

/// Newer compilers crash a function that reaches its end without a `return`, where the one that
/// the student used let it be.
const LENIENT_FLAGS: [&str; 2] = ["-fno-unreachable-traps", "-fno-strict-return"];
const FAST_LINKERS: [&str; 2] = ["gold", "lld"];

#[derive(Default, Serialize, Deserialize)]
pub struct Capabilities {
    pub lenient_flags: Vec<String>,
    pub fast_linker: Option<String>,
}

impl Toolchain {
    pub fn start(
        recipe: &Recipe,
        limits: Limits,
        sandbox: Arc<Sandbox>,
        cache: &Cache,
    ) -> Result<Self> {
        let compiler = Compiler::find()?;
        let mut toolchain = Self {
            key: Key::of(&(&compiler, recipe, limits, sandbox.isolation()))?,
            folders: compiler.folders(),
            compiler,
            standards: recipe.standards.clone(),
            flags: recipe.flags.clone(),
            capabilities: Capabilities::default(),
            // No source can make the compiler wait, so the wall clock only guards against a fault.
            limits: RunLimits {
                cpu_seconds: limits.build_seconds,
                wall_seconds: 10.0 * limits.build_seconds,
                memory_mb: limits.build_memory_mb,
                output_mb: 32,
            },
            sandbox,
            driver: None,
            support_object: None,
            support_library: None,
        };
        let capabilities_key = Key::of(&("capabilities", toolchain.key))?;
        let (capabilities, own_code) = rayon::join(
            || {
                cache.get_json(capabilities_key).map_or_else(
                    || toolchain.probe().inspect(|found| cache.put_json(capabilities_key, found)),
                    Ok,
                )
            },
            || toolchain.compile_own_code(recipe, cache),
        );
        toolchain.capabilities = capabilities?;
        let [driver, support_object, support_library] = own_code?;
        toolchain.driver = driver;
        toolchain.support_object = support_object;
        toolchain.support_library = support_library
            .map(|library| toolchain.sandbox.share(&library).map(Arc::new))
            .transpose()?;
        Ok(toolchain)
    }

    fn compile_own_code(&self, recipe: &Recipe, cache: &Cache) -> Result<[Option<Vec<u8>>; 3]> {
        let build = |source: Option<&str>, form: &str| {
            let Some(source) = source else { return Ok(None) };
            let key = Key::of(&("own code", self.key, source, form))?;
            if let Some(known) = cache.get(key) {
                return Ok(Some(known));
            }
            let made = self.expect_built(self.build_own(source, &["-fPIC", form])?)?;
            cache.put(key, &made[..]);
            anyhow::Ok(Some(made))
        };
        let driver = recipe.driver.as_ref().map(|driver| driver.after(&driver.declaration));
        Ok([
            build(driver.as_deref(), "-c")?,
            build(recipe.support_code.as_deref(), "-c")?,
            build(recipe.support_code.as_deref(), "-shared")?,
        ])
    }

    fn probe(&self) -> Result<Capabilities> {
        let accepts = |flag: &str| self.build_own("", &["-E", flag]);
        for standard in &self.standards[1..] {
            self.expect_built(accepts(&format!("-std={standard}"))?)?;
        }
        let mut capabilities = Capabilities::default();
        for flag in LENIENT_FLAGS {
            capabilities.lenient_flags.extend(accepts(flag)?.ok().map(|_| flag.to_owned()));
        }
        for linker in FAST_LINKERS {
            if let Ok(trial) = self.build_own(PROBE, &[&format!("-fuse-ld={linker}")])?
                && self.run_probe(&trial).is_ok()
            {
                return Ok(Capabilities { fast_linker: Some(linker.to_owned()), ..capabilities });
            }
        }
        self.run_probe(&self.expect_built(self.build_alone(PROBE, Variant::Plain)?)?)?;
        Ok(capabilities)
    }

    fn run_probe(&self, executable: &[u8]) -> Result<()> {
        let program = self.sandbox.share(executable)?;
        let run = self.sandbox.run(&Job {
            program: &program,
            role: Role::Program,
            readable: self.library_folders().cloned().collect(),
            limits: self.limits,
            input: &Input::default(),
            move_output_to: None,
        })?;
        ensure!(
            run.ending == Ending::Exited(42),
            "a correct program built by {} does not run here ({:?}). Set CXX to another compiler.\n{}",
            self.compiler.path.display(),
            run.ending,
            crate::text::excerpt(&run.stderr, 5)
        );
        Ok(())
    }

    fn expect_built(&self, artifact: Artifact) -> Result<Vec<u8>> {
        artifact.map_err(|failure| {
            anyhow!(
                "the C++ compiler {} cannot build a correct program. Check `standards` and `flags` in the pack, \
                 or set CXX to another compiler.\n{}",
                self.compiler.path.display(),
                if failure.details.is_empty() { failure.message } else { failure.details }
            )
        })
    }
}
