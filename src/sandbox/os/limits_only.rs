//! Unix systems other than Linux: resource limits and a process group, but no isolation.

use std::io;
use std::os::fd::OwnedFd;

use rustix::process::Pid;

use super::TimeSpent;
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

/// These systems count processes but not threads, and the user already has one: no fork succeeds.
pub fn most_tasks() -> u64 {
    1
}

pub fn exit_notice(_pid: Pid) -> Option<OwnedFd> {
    None
}

pub fn time_spent(_pid: Pid) -> TimeSpent {
    TimeSpent::default()
}

pub fn kill_orphans() {}
