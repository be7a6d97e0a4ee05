//! A scratch folder in which commands are timed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_gridgrade");

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Bench(TempDir);

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub seconds: f64,
    /// With all its children.
    pub cpu_seconds: f64,
    /// Of the command's own process, without its children.
    pub peak_mb: u64,
}

impl Bench {
    pub fn new() -> Result<Self> {
        let bench = Self(TempDir::new()?);
        bench.gridgrade(&["init", "castle", "pack"])?;
        Ok(bench)
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path(path);
        fs::create_dir_all(path.parent().context("a file has a folder")?)?;
        Ok(fs::write(path, content)?)
    }

    pub fn gridgrade(&self, arguments: &[&str]) -> Result<Cost> {
        self.time(Command::new(BINARY).args(arguments))
    }

    /// Grades with an empty cache, into an empty `out/`.
    pub fn grade_afresh(&self, class: &str, flags: &[&str]) -> Result<Cost> {
        for folder in ["cache", "out"] {
            let _ = fs::remove_dir_all(self.path(folder));
        }
        self.grade(class, flags)
    }

    pub fn grade(&self, class: &str, flags: &[&str]) -> Result<Cost> {
        self.gridgrade(&[&["grade", "./pack", class, "--out", "out"], flags].concat())
    }

    pub fn graded(&self) -> Result<Vec<Value>> {
        let mut results: Value = serde_json::from_slice(&fs::read(self.path("out/results.json"))?)?;
        Ok(serde_json::from_value(results["submissions"].take())?)
    }

    pub fn time(&self, command: &mut Command) -> Result<Cost> {
        command.current_dir(self.0.path()).env("XDG_CACHE_HOME", self.path("cache"));
        let (started, cpu_before) = (Instant::now(), children_cpu_seconds()?);
        let child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
        let (pid, ended) = (child.id(), AtomicBool::new(false));
        std::thread::scope(|scope| {
            let watcher = scope.spawn(|| {
                let mut peak = 0;
                while !ended.load(Ordering::Relaxed) {
                    peak = peak_mb(pid).unwrap_or(peak);
                    std::thread::sleep(Duration::from_millis(20));
                }
                peak
            });
            let output = child.wait_with_output();
            let seconds = started.elapsed().as_secs_f64();
            ended.store(true, Ordering::Relaxed);
            let output = output?;
            ensure!(
                output.status.success(),
                "{command:?} failed:\n{}",
                String::from_utf8_lossy(&output.stderr)
            );
            let peak_mb = watcher.join().ok().context("the watcher panicked")?;
            Ok(Cost { seconds, cpu_seconds: children_cpu_seconds()? - cpu_before, peak_mb })
        })
    }
}

/// The fields `cutime` and `cstime` of proc_pid_stat(5).
fn children_cpu_seconds() -> Result<f64> {
    let stat = fs::read_to_string("/proc/self/stat")?;
    let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
    let ticks = fields.skip(13).take(2).map(str::parse::<f64>).sum::<Result<f64, _>>()?;
    Ok(ticks / rustix::param::clock_ticks_per_second() as f64)
}

fn peak_mb(pid: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kilobytes: u64 = status.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes.div_ceil(1024))
}

pub fn median(runs: usize, mut measure: impl FnMut(usize) -> Result<f64>) -> Result<f64> {
    let mut times = (0..runs).map(&mut measure).collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times[runs / 2])
}
