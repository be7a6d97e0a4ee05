//! Watches a running program, stops it at a limit, and leaves none of its processes behind.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
};
use walkdir::WalkDir;

use super::os;
use super::{Ending, RunLimits};

pub fn wait(pid: Pid, limits: RunLimits, folder: &Path) -> io::Result<Ending> {
    let stopped_for = wait_within(pid, limits, folder);
    // The child is not reaped yet, so its id still names its own group and nobody else's.
    let _ = kill_process_group(pid, Signal::KILL);
    let _ = kill_process(pid, Signal::KILL);
    let usage = os::reap(pid)?;
    os::kill_orphans();

    let signal = usage.status.signal();
    let near_memory_limit = usage.peak_bytes > (limits.memory_mb << 20) / 10 * 8;
    Ok(match stopped_for? {
        Some(limit) => limit,
        None if over_output_limit(folder, limits) || signal == Some(libc::SIGXFSZ) => {
            output_limit(limits)
        }
        None if usage.cpu_seconds > limits.cpu_seconds => cpu_timeout(limits),
        None if signal.is_some() && near_memory_limit => {
            Ending::MemoryLimit { megabytes: limits.memory_mb }
        }
        None => signal.map_or(Ending::Exited(usage.status.code().unwrap_or(0)), Ending::Signalled),
    })
}

/// Waits for the program's end, or gives the limit that it passed first.
fn wait_within(pid: Pid, limits: RunLimits, folder: &Path) -> io::Result<Option<Ending>> {
    let started = Instant::now();
    let pidfd = os::pidfd(pid);
    loop {
        pause(pidfd.as_ref())?;
        let ended = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        if waitid(WaitId::Pid(pid), ended)?.is_some() {
            return Ok(None);
        }
        let spent = os::time_spent(pid);
        if over_output_limit(folder, limits) {
            return Ok(Some(output_limit(limits)));
        } else if spent.running > limits.cpu_seconds {
            return Ok(Some(cpu_timeout(limits)));
        } else if started.elapsed().as_secs_f64() - spent.queued > limits.wall_seconds {
            return Ok(Some(Ending::WallTimeout { seconds: limits.wall_seconds }));
        }
    }
}

/// Sleeps until the program ends or it is time to look at it again. Fails once the grader is gone.
fn pause(pidfd: Option<&OwnedFd>) -> io::Result<()> {
    let grader = io::stdin();
    let watched = [Some(grader.as_fd()), pidfd.map(OwnedFd::as_fd)];
    let mut watched: Vec<_> = watched
        .into_iter()
        .flatten()
        .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN))
        .collect();
    let milliseconds = if pidfd.is_some() { 25 } else { 1 };
    let timeout = Timespec { tv_sec: 0, tv_nsec: milliseconds * 1_000_000 };
    rustix::io::retry_on_intr(|| poll(&mut watched, Some(&timeout)))?;
    // The grader sends nothing during a run, so any event on its pipe is the pipe closing.
    if watched[0].revents().is_empty() { Ok(()) } else { Err(io::ErrorKind::BrokenPipe.into()) }
}

/// The kernel limits each file. This also catches a program that fills the disk with many.
fn over_output_limit(folder: &Path, limits: RunLimits) -> bool {
    const MAX_FILES: usize = 5000;
    let max_bytes = limits.output_mb << 20;
    let entries = WalkDir::new(folder).into_iter().flatten();
    let sizes: Vec<_> = entries
        .take(MAX_FILES)
        .map(|entry| entry.metadata().map_or(0, |found| found.len()))
        .collect();
    sizes.len() == MAX_FILES
        || sizes.iter().any(|&size| size > max_bytes)
        || sizes.iter().sum::<u64>() > 4 * max_bytes
}

fn output_limit(limits: RunLimits) -> Ending {
    Ending::OutputLimit { megabytes: limits.output_mb }
}

fn cpu_timeout(limits: RunLimits) -> Ending {
    Ending::CpuTimeout { seconds: limits.cpu_seconds }
}
