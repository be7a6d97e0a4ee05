//! Unix systems other than Linux: resource limits and a process group, but no isolation.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use rustix::process::Pid;

use super::{Invocation, TimeSpent};
use crate::results::Isolation;
use crate::sandbox::protocol::Request;

pub struct Confinement;

impl Confinement {
    pub fn enter(_confine: bool) -> Self {
        Self
    }

    pub fn isolation(&self) -> Isolation {
        Isolation::default()
    }

    pub fn apply(&self, _request: &Request) -> io::Result<()> {
        Ok(())
    }
}

/// `enter` runs in the child, before it becomes the program.
pub fn spawn(
    invocation: &Invocation,
    enter: impl Fn() -> io::Result<()> + Send + Sync + 'static,
) -> io::Result<Pid> {
    let mut command = Command::new(&invocation.program);
    command.args(&invocation.arguments).env_clear().envs(&invocation.environment);
    // SAFETY: the launcher has one thread, so no lock is held across its fork.
    unsafe { command.pre_exec(enter) };
    command.spawn().map(|child| Pid::from_child(&child))
}

/// These systems count processes but not threads, and the user already has one: no fork succeeds.
pub fn max_tasks() -> u64 {
    1
}

pub fn tmpfs_folder() -> Option<PathBuf> {
    None
}

pub fn pidfd(_pid: Pid) -> Option<OwnedFd> {
    None
}

pub fn time_spent(_pid: Pid) -> TimeSpent {
    TimeSpent::default()
}

pub fn kill_orphans() {}
