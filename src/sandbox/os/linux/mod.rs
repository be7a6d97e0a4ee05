//! Linux: Landlock for files, seccomp for all else.

mod landlock;
mod seccomp;
mod spawn;

use std::fs;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use rustix::fs::{Access, StatVfsMountFlags};
use rustix::process::{self, Pid, PidfdFlags, Signal, WaitOptions};

pub use spawn::spawn;

use super::TimeSpent;
use crate::results::Isolation;
use crate::sandbox::protocol::Request;

pub struct Confinement {
    isolation: Isolation,
}

impl Confinement {
    /// Sets up, in the launcher itself, all that its children can inherit.
    pub fn enter(confine: bool) -> Self {
        let _ = process::set_child_subreaper(Some(process::getpid()));
        // SAFETY: takes a plain number.
        let fixed_addresses = unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) } >= 0;
        let landlock = confine && landlock::is_available();
        let seccomp = confine && seccomp::allow_listed_calls().is_ok();
        Self { isolation: Isolation { landlock, seccomp, fixed_addresses, unprivileged: false } }
    }

    pub fn isolation(&self) -> Isolation {
        self.isolation
    }

    /// Confines the calling process, which is in its scratch folder and about to become the program.
    pub fn apply(&self, request: &Request) -> io::Result<()> {
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        if self.isolation.landlock {
            landlock::restrict(request).map_err(io::Error::other)?;
        }
        if self.isolation.seccomp {
            seccomp::deny_launcher_calls(request.role).map_err(io::Error::other)?;
        }
        Ok(())
    }
}

/// The kernel counts tasks for a whole user, so the limit starts from those that are running.
pub fn max_tasks() -> u64 {
    const FOR_ONE_PROGRAM: u64 = 128;
    let user = process::getuid();
    if user.is_root() {
        return FOR_ONE_PROGRAM;
    }
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    let tasks = processes.filter_map(|process| fs::metadata(process.path().join("task")).ok());
    // A folder's link count is two more than the folders in it.
    let running: u64 = tasks
        .filter(|task| task.uid() == user.as_raw())
        .map(|task| task.nlink().saturating_sub(2))
        .sum();
    running + FOR_ONE_PROGRAM
}

/// A disk in memory, if it is roomy and lets programs run. Scratch files cost much less there.
pub fn tmpfs_folder() -> Option<PathBuf> {
    const MIN_FREE_BYTES: u64 = 2 << 30;
    let disk = rustix::fs::statvfs("/dev/shm").ok()?;
    let is_open = rustix::fs::access("/dev/shm", Access::WRITE_OK).is_ok()
        && !disk.f_flag.contains(StatVfsMountFlags::NOEXEC);
    (is_open && disk.f_bavail.saturating_mul(disk.f_frsize) >= MIN_FREE_BYTES)
        .then(|| "/dev/shm".into())
}

/// Becomes readable when the process ends.
pub fn pidfd(pid: Pid) -> Option<OwnedFd> {
    process::pidfd_open(pid, PidfdFlags::empty()).ok()
}

pub fn time_spent(pid: Pid) -> TimeSpent {
    let figures =
        fs::read_to_string(format!("/proc/{}/schedstat", pid.as_raw_pid())).unwrap_or_default();
    let mut seconds =
        figures.split(' ').map(|nanoseconds| nanoseconds.parse().unwrap_or(0.0) / 1e9);
    TimeSpent { running: seconds.next().unwrap_or(0.0), queued: seconds.next().unwrap_or(0.0) }
}

/// Whatever a program leaves running, even detached, is handed to the launcher as its child.
pub fn kill_orphans() {
    while let Ok(reaped) = process::wait(WaitOptions::NOHANG) {
        if reaped.is_none() {
            let orphans = children();
            for &orphan in &orphans {
                let _ = process::kill_process(orphan, Signal::KILL);
            }
            if orphans.is_empty() || process::wait(WaitOptions::empty()).is_err() {
                return;
            }
        }
    }
}

fn children() -> Vec<Pid> {
    let own = format!("\nPPid:\t{}\n", std::process::id());
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    let is_child = |process: &fs::DirEntry| {
        fs::read(process.path().join("status"))
            .is_ok_and(|status| String::from_utf8_lossy(&status).contains(&own))
    };
    processes
        .filter(is_child)
        .filter_map(|child| Pid::from_raw(child.file_name().to_str()?.parse().ok()?))
        .collect()
}
