//! Finds the C++ compiler, and the folders that it needs to read.

use std::env;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use crate::text;

pub const INSTALL: &str = "Install one (Debian or Ubuntu: `sudo apt install g++`; macOS: `xcode-select --install`), or set CXX to its path";

#[derive(Serialize)]
pub struct Compiler {
    pub path: PathBuf,
    /// Those that `CXX` holds after the compiler's name.
    pub arguments: Vec<String>,
    pub version: String,
    /// Tells two builds of one version apart.
    installed: Option<SystemTime>,
}

impl Compiler {
    pub fn find() -> Result<Self> {
        let (path, arguments) = match env::var("CXX").ok().filter(|named| !named.trim().is_empty())
        {
            Some(named) => named_in(&named).with_context(|| {
                format!(
                    "CXX names the C++ compiler `{named}`, which is not a program here. {INSTALL}"
                )
            })?,
            None => {
                let found = on_path("g++").or_else(|| on_path("clang++"));
                (
                    found.with_context(|| {
                        format!("there is no C++ compiler (g++ or clang++) on PATH. {INSTALL}")
                    })?,
                    vec![],
                )
            }
        };
        let mut ask = Command::new(&path);
        let answer =
            ask.args(&arguments).arg("--version").env("LC_ALL", "C").stdin(Stdio::null()).output();
        let answer = answer.with_context(|| {
            format!("cannot start the C++ compiler {}. {INSTALL}", path.display())
        })?;
        ensure!(
            answer.status.success(),
            "{} does not answer as a C++ compiler does. {INSTALL}",
            path.display()
        );
        let version =
            text::printable(answer.stdout.split(|&byte| byte == b'\n').next().unwrap_or_default());
        let installed = fs::metadata(&path).and_then(|file| file.modified()).ok();
        Ok(Self { path, arguments, version, installed })
    }

    /// Its own installation, wherever that is, but not whatever else lies beside it.
    pub fn folders(&self) -> Vec<PathBuf> {
        let real = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let bin = real.parent().filter(|bin| bin.ends_with("bin"));
        let prefix = bin.and_then(Path::parent).filter(|&prefix| prefix != "/usr" && prefix != "/");
        let is_toolchain = |name: &str| {
            ["bin", "include", "lib", "lib64", "libexec"].contains(&name)
                || name.contains("-linux-")
        };
        let inside =
            prefix.and_then(|prefix| fs::read_dir(prefix).ok()).into_iter().flatten().flatten();
        inside
            .filter(|entry| entry.file_name().to_str().is_some_and(is_toolchain))
            .map(|entry| entry.path())
            .collect()
    }
}

/// `CXX` is a path, which may hold spaces, or a command with arguments.
fn named_in(variable: &str) -> Option<(PathBuf, Vec<String>)> {
    if let Some(path) = on_path(variable) {
        return Some((path, vec![]));
    }
    let mut words = shlex::split(variable)?.into_iter().skip_while(|word| word.ends_with("ccache"));
    Some((on_path(&words.next()?)?, words.collect()))
}

fn on_path(name: &str) -> Option<PathBuf> {
    let folders = if name.contains('/') {
        vec![PathBuf::new()]
    } else {
        env::split_paths(&env::var_os("PATH")?).collect()
    };
    let runs = |path: &PathBuf| {
        fs::metadata(path)
            .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
    };
    // A compiler cache would write to the user's home, which the sandbox forbids.
    let is_ccache = |path: &PathBuf| path.canonicalize().is_ok_and(|real| real.ends_with("ccache"));
    let mut candidates =
        folders.into_iter().filter_map(|folder| std::path::absolute(folder.join(name)).ok());
    candidates.find(|path| runs(path) && !is_ccache(path))
}
