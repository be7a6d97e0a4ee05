//! The launcher process: starts each program that the grader asks for, confined.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead};
use std::sync::Arc;

use anyhow::Result;
use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use super::os::{self, Confinement, Invocation};
use super::protocol::{self, Reply, Request, SCRATCH, STDERR, STDIN, STDOUT, Setup};
use super::{Role, watch};
use crate::results::Isolation;

/// As the first argument, makes this binary a launcher.
pub const LAUNCHER_ARGUMENT: &str = "--internal-launcher";

const ENVIRONMENT: [(&str, &str); 4] =
    [("PATH", "/usr/local/bin:/usr/bin:/bin"), ("LC_ALL", "C"), ("TMPDIR", "."), ("TZ", "UTC0")];

/// Serves the grader until it ends.
pub fn serve() -> Result<()> {
    let mut requests = io::stdin().lock();
    let setup: Setup = protocol::receive(&mut requests)?;
    let served = answer_all(&mut requests, &setup);
    if let Some(workspace) = setup.folder.parent() {
        let _ = fs::remove_dir_all(&setup.folder);
        let _ = fs::remove_dir_all(workspace);
    }
    served
}

fn answer_all(requests: &mut impl BufRead, setup: &Setup) -> Result<()> {
    os::close_inherited_files();
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    let confinement = Arc::new(Confinement::enter(setup.confine));
    let unprivileged = setup.user.is_some() || !rustix::process::geteuid().is_root();
    protocol::send(&mut io::stdout(), &Isolation { unprivileged, ..confinement.isolation() })?;
    while let Ok(request) = protocol::receive::<Request>(requests) {
        let limits = request.limits;
        let started = start(request, setup.clone(), Arc::clone(&confinement));
        let ending = started.and_then(|child| watch::wait(child, limits, &setup.folder));
        let reply: Reply = ending.map_err(|error| error.to_string());
        protocol::send(&mut io::stdout(), &reply)?;
    }
    Ok(())
}

fn start(request: Request, setup: Setup, confinement: Arc<Confinement>) -> io::Result<Pid> {
    let append_to = |name| OpenOptions::new().append(true).open(setup.folder.join(name));
    let stdin =
        File::open(if request.has_stdin { setup.folder.join(STDIN) } else { "/dev/null".into() })?;
    let (stdout, stderr) = (append_to(STDOUT)?, append_to(STDERR)?);
    let fixed = ENVIRONMENT.map(|(name, value)| (name.to_owned(), value.to_owned()));
    let invocation = Invocation {
        program: request.program.clone(),
        arguments: request.arguments.clone(),
        environment: fixed.into_iter().chain(request.environment.clone()).collect(),
    };
    os::spawn(&invocation, move || {
        rustix::stdio::dup2_stdin(&stdin)?;
        rustix::stdio::dup2_stdout(&stdout)?;
        rustix::stdio::dup2_stderr(&stderr)?;
        rustix::process::setpgid(None, None)?;
        setup.user.map_or(Ok(()), os::become_user)?;
        std::env::set_current_dir(setup.folder.join(SCRATCH))?;
        confinement.apply(&request)?;
        set_limits(&request, setup.max_tasks)
    })
}

fn set_limits(request: &Request, max_tasks: u64) -> io::Result<()> {
    let limits = request.limits;
    let compiler = request.role == Role::Compiler;
    let wanted = [
        (Resource::Core, Some(0)),
        // A backstop: the launcher's own watch is finer, but sees only the first process.
        (Resource::Cpu, Some(limits.cpu_seconds as u64 + 1)),
        // One byte over, so that reaching the limit and passing it can be told apart.
        (Resource::Fsize, Some((limits.output_mb << 20) + 1)),
        (Resource::Stack, (!compiler).then_some(8 << 20)),
        (Resource::Nofile, (!compiler).then_some(MAX_OPEN_FILES)),
        // Tasks are counted for a whole user, so another's fork bomb must not fail a build.
        (Resource::Nproc, (!compiler).then_some(max_tasks)),
        (
            Resource::As,
            (request.role != Role::Sanitized && os::LIMITS_ADDRESS_SPACE)
                .then_some(limits.memory_mb << 20),
        ),
    ];
    for (resource, limit) in wanted {
        let Some(limit) = limit else { continue };
        let limit = Some(getrlimit(resource).maximum.map_or(limit, |hard| hard.min(limit)));
        setrlimit(resource, Rlimit { current: limit, maximum: limit })?;
    }
    Ok(())
}

/// The usual default, since a program that forgets to close its file each step works under it.
const MAX_OPEN_FILES: u64 = 1024;
