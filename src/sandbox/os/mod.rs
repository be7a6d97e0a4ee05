//! All that differs between systems, and all unsafe code.

#![allow(unsafe_code)]

// The fallback is compiled under test as well, so that it cannot rot unseen on Linux.
#[cfg(any(test, not(target_os = "linux")))]
#[cfg_attr(target_os = "linux", expect(dead_code))]
mod limits_only;
#[cfg(target_os = "linux")]
mod linux;

use std::collections::BTreeMap;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::ExitStatus;

use rustix::process::Pid;

#[cfg(not(target_os = "linux"))]
use limits_only as system;
#[cfg(target_os = "linux")]
use linux as system;
pub use system::{Confinement, kill_orphans, max_tasks, pidfd, spawn, time_spent, tmpfs_folder};

const APPLE: bool = cfg!(target_vendor = "apple");

/// Has the linker leave out the functions that nothing calls.
pub const DROP_UNUSED_FLAG: &str = if APPLE { "-Wl,-dead_strip" } else { "-Wl,--gc-sections" };
/// Has the linker start a program at `__wrap_main`, whether or not it has a `main`.
pub const ENTRY_FLAG: &str = if APPLE { "-Wl,-e,___wrap_main" } else { "-Wl,--wrap=main" };
pub const PRELOAD_VARIABLE: &str = if APPLE { "DYLD_INSERT_LIBRARIES" } else { "LD_PRELOAD" };
/// macOS refuses a limit below the gigabytes that every process has mapped.
pub const LIMITS_ADDRESS_SPACE: bool = !APPLE;

pub fn user_cache_folder() -> Option<PathBuf> {
    let folder =
        |variable| std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    folder("XDG_CACHE_HOME")
        .or_else(|| Some(folder("HOME")?.join(if APPLE { "Library/Caches" } else { ".cache" })))
}

/// In seconds, so far.
#[derive(Default)]
pub struct TimeSpent {
    pub running: f64,
    /// Ready to run, while others had the processors.
    pub queued: f64,
}

pub struct Usage {
    pub status: ExitStatus,
    pub cpu_seconds: f64,
    pub peak_bytes: u64,
}

pub fn reap(pid: Pid) -> io::Result<Usage> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and both pointers outlive the call.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        if libc::wait4(pid.as_raw_pid(), &mut status, 0, &mut usage) < 0 {
            return Err(io::Error::last_os_error());
        }
        usage
    };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    Ok(Usage {
        status: ExitStatus::from_raw(status),
        cpu_seconds: seconds(usage.ru_utime) + seconds(usage.ru_stime),
        peak_bytes: usage.ru_maxrss as u64 * if APPLE { 1 } else { 1024 },
    })
}

/// A program to start, with the whole of its environment.
pub struct Invocation {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    pub environment: BTreeMap<String, String>,
}

/// Gives up root for good, with its groups.
pub fn become_user(id: u32) -> io::Result<()> {
    // SAFETY: these take plain numbers, and an empty list.
    let changed = unsafe {
        libc::setgroups(0, std::ptr::null()) == 0 && libc::setgid(id) == 0 && libc::setuid(id) == 0
    };
    if changed { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Keeps from students' programs whatever the grader's own caller left open.
pub fn close_inherited_files() {
    let open = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    for number in open
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .filter(|&number| number > 2)
    {
        // SAFETY: this only sets a flag, and fails harmlessly on a number that is not open.
        unsafe { libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
}
