//! Tries the compiler out before anyone is graded, and compiles our own code once for all.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::compiler::Compiler;
use super::{Toolchain, Variant};
use crate::cache::{Cache, Key};
use crate::compile::{Driver, Made, Recipe};
use crate::pack::Settings;
use crate::sandbox::{Ending, Input, Job, Role, RunLimits, Sandbox};

/// Needs the C++ library, but none of its slow headers.
const TRIAL: &str = "int main() { int* cells = new int[2]; delete[] cells; return 42; }\n";

/// Newer compilers crash a function that reaches its end without a `return`, where the one that
/// the student used let it be.
const LENIENT_FLAGS: [&str; 2] = ["-fno-unreachable-traps", "-fno-strict-return"];
const FAST_LINKERS: [&str; 2] = ["gold", "lld"];

#[derive(Default, Serialize, Deserialize)]
pub struct Abilities {
    pub lenient_flags: Vec<String>,
    pub fast_linker: Option<String>,
}

impl Toolchain {
    pub fn start(
        recipe: &Recipe,
        settings: &Settings,
        sandbox: Arc<Sandbox>,
        cache: &Cache,
    ) -> Result<Self> {
        let compiler = Compiler::find()?;
        let limits = settings.limits;
        let mut toolchain = Self {
            key: Key::of(&(&compiler, &settings.build, limits, sandbox.isolation()))?,
            folders: compiler.folders(),
            compiler,
            standards: settings.build.standards.clone(),
            flags: settings.build.flags.clone(),
            abilities: Abilities::default(),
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
        let abilities_key = Key::of(&("abilities", toolchain.key))?;
        let (abilities, own_code) = rayon::join(
            || {
                cache.get_json(abilities_key).map_or_else(
                    || toolchain.try_out().inspect(|found| cache.put_json(abilities_key, found)),
                    Ok,
                )
            },
            || toolchain.compile_own_code(recipe, cache),
        );
        toolchain.abilities = abilities?;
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
            let made = self.must_work(self.build_own(source, &["-fPIC", form])?)?;
            cache.put(key, &made[..]);
            anyhow::Ok(Some(made))
        };
        let driver = recipe.driver.map(|driver| driver.after(driver.declaration));
        Ok([
            build(driver.as_deref(), "-c")?,
            build(recipe.support_code, "-c")?,
            build(recipe.support_code, "-shared")?,
        ])
    }

    fn try_out(&self) -> Result<Abilities> {
        let accepts = |flag: &str| self.build_own("", &["-E", flag]);
        for standard in &self.standards[1..] {
            self.must_work(accepts(&format!("-std={standard}"))?)?;
        }
        let mut abilities = Abilities::default();
        for flag in LENIENT_FLAGS {
            abilities.lenient_flags.extend(accepts(flag)?.ok().map(|_| flag.to_owned()));
        }
        for linker in FAST_LINKERS {
            if let Ok(trial) = self.build_own(TRIAL, &[&format!("-fuse-ld={linker}")])?
                && self.run_trial(&trial).is_ok()
            {
                return Ok(Abilities { fast_linker: Some(linker.to_owned()), ..abilities });
            }
        }
        self.run_trial(&self.must_work(self.build_alone(TRIAL, Variant::Plain)?)?)?;
        Ok(abilities)
    }

    fn run_trial(&self, executable: &[u8]) -> Result<()> {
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

    fn must_work(&self, made: Made) -> Result<Vec<u8>> {
        made.map_err(|failure| {
            anyhow!(
                "the C++ compiler {} cannot build a correct program. Check `standards` and `flags` in the pack, \
                 or set CXX to another compiler.\n{}",
                self.compiler.path.display(),
                if failure.details.is_empty() { failure.message } else { failure.details }
            )
        })
    }
}

impl Driver {
    /// The whole driver, given the code that declares the student's function.
    pub fn after(&self, declaring: &str) -> String {
        let entry = "extern \"C\" int __wrap_main(int argc, char** argv) { return gridgrade_main(argc, argv); }";
        format!("{declaring}\n{}\n{entry}\n", self.source)
    }
}
