//! The kernel's resource limits: those that a program gets, and those that the grader was given.

use std::{fmt, io};

use anyhow::{Result, bail};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{Role, RunLimits, os};

pub const MAX_THREADS: u64 = 128;
const STACK_BYTES: u64 = 8 << 20;
/// Address space beyond the memory limit, which `support/threads.c` claims for threads' stacks.
const THREAD_STACKS_BYTES: u64 = MAX_THREADS * (STACK_BYTES + (64 << 10));
/// The usual default, since a program that forgets to close its file each step works under it.
const MAX_OPEN_FILES: u64 = 1024;

/// A backstop: the launcher's own watch is finer, but sees only the first process.
fn cpu_seconds(limits: RunLimits) -> u64 {
    limits.cpu_seconds as u64 + 1
}

/// One byte over, so that reaching the limit and passing it can be told apart.
fn file_bytes(limits: RunLimits) -> u64 {
    (limits.output_mb << 20) + 1
}

/// Limits the calling process, which is about to become the program.
pub fn apply(role: Role, limits: RunLimits, max_tasks: u64) -> io::Result<()> {
    let set = |resource, soft: u64, hard: u64| {
        let hard = getrlimit(resource).maximum.map_or(hard, |inherited| inherited.min(hard));
        setrlimit(resource, Rlimit { current: Some(soft.min(hard)), maximum: Some(hard) })
    };
    let fix = |resource, limit| set(resource, limit, limit);
    fix(Resource::Core, 0)?;
    fix(Resource::Cpu, cpu_seconds(limits))?;
    fix(Resource::Fsize, file_bytes(limits))?;
    // Tasks are counted for a whole user, so another's fork bomb must not fail a build.
    if role != Role::Compiler {
        fix(Resource::Nofile, MAX_OPEN_FILES)?;
        fix(Resource::Nproc, max_tasks)?;
    }
    if !os::LIMITS_MEMORY {
        return Ok(());
    }
    // GCC raises its own stack to 64 MB.
    set(Resource::Stack, STACK_BYTES, STACK_BYTES * if role == Role::Compiler { 8 } else { 1 })?;
    if role != Role::Sanitized {
        let bytes = limits.memory_mb << 20;
        let for_threads = if role == Role::Program { THREAD_STACKS_BYTES } else { 0 };
        set(Resource::As, bytes, bytes + for_threads)?;
    }
    Ok(())
}

/// So that a soft limit of the user's shell reaches neither a program nor the grader's own files.
pub fn raise_soft_limits() {
    use Resource::{As, Cpu, Data, Fsize, Nofile, Nproc};
    for resource in [As, Cpu, Data, Fsize, Nofile, Nproc] {
        let maximum = getrlimit(resource).maximum;
        // macOS refuses its own hard limit on open files, and the soft one then serves.
        let _ = setrlimit(resource, Rlimit { current: maximum, maximum });
    }
}

/// Fails if the grader was started under a limit below these, which would fail correct programs.
pub fn ensure_limits_allowed(limits: RunLimits) -> Result<()> {
    let memory = (limits.memory_mb << 20) + THREAD_STACKS_BYTES;
    let megabytes = |resource, option, what, bytes: u64| {
        ensure_allowed(resource, bytes, option, &format!("{what} below {} MB", bytes >> 20))
    };
    megabytes(Resource::Fsize, 'f', "the size of a file", file_bytes(limits))?;
    megabytes(Resource::Stack, 's', "the stack", STACK_BYTES)?;
    megabytes(Resource::As, 'v', "memory", memory)?;
    megabytes(Resource::Data, 'd', "memory", memory)?;
    let seconds = cpu_seconds(limits);
    ensure_allowed(Resource::Cpu, seconds, 't', &format!("processor time below {seconds} s"))?;
    ensure_allowed(
        Resource::Nofile,
        MAX_OPEN_FILES,
        'n',
        &format!("open files below {MAX_OPEN_FILES}"),
    )
}

pub fn ensure_tasks_allowed(max_tasks: u64) -> Result<()> {
    ensure_allowed(Resource::Nproc, max_tasks, 'u', &format!("processes below {max_tasks}"))
}

fn ensure_allowed(resource: Resource, needed: u64, option: char, what: &str) -> Result<()> {
    if getrlimit(resource).maximum.is_some_and(|hard| hard < needed) {
        bail!(LimitTooLow { option, what: what.to_owned() });
    }
    Ok(())
}

#[derive(Debug)]
pub struct LimitTooLow {
    option: char,
    what: String,
}

impl fmt::Display for LimitTooLow {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { option, what } = self;
        write!(
            out,
            "gridgrade was started under `ulimit -{option}`, which holds {what}. That could fail a \
             correct program. Start it from a shell without this limit."
        )
    }
}
