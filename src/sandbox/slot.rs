//! The grader's side of one launcher: lays out a run's files, and collects what it left.

use std::fs::{self, DirBuilder, File, OpenOptions, Permissions};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::{
    DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt, chown, fchown, symlink,
};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, anyhow};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::protocol::{self, PROGRAM, Reply, Request, SCRATCH, STDERR, STDIN, STDOUT, Setup};
use super::workspace::{self, DISK_FULL_ADVICE};
use super::{Ending, Job, LAUNCHER_ARGUMENT, OutputFile, Role, Run};
use crate::results::Isolation;

pub struct Slot {
    setup: Setup,
    launcher: Launcher,
    isolation: Isolation,
}

impl Slot {
    pub fn start(workspace: &Path, number: usize, confine: bool, max_tasks: u64) -> Result<Self> {
        let start = || {
            let folder = workspace.join(format!("slot-{number:04}"));
            fs::create_dir(&folder)?;
            workspace::make_searchable(&folder)?;
            let setup =
                Setup { user: unprivileged_user(&folder, number)?, folder, confine, max_tasks };
            let (launcher, isolation) = Launcher::start(&setup)?;
            anyhow::Ok(Self { setup, launcher, isolation })
        };
        start().context("cannot start the sandbox. Run `gridgrade doctor`")
    }

    pub fn isolation(&self) -> Isolation {
        self.isolation
    }

    pub fn run(&mut self, job: &Job) -> Result<Run> {
        let run = self
            .prepare(job)
            .with_context(|| format!("cannot prepare a scratch folder. {DISK_FULL_ADVICE}"));
        let run = run.and_then(|()| self.launch(job)).and_then(|ending| self.collect(job, ending));
        self.clear();
        run
    }

    fn path(&self, name: &str) -> PathBuf {
        self.setup.folder.join(name)
    }

    fn prepare(&self, job: &Job) -> io::Result<()> {
        let scratch = self.path(SCRATCH);
        self.create_folder(&scratch)?;
        for (name, content) in &job.input.files {
            for (end, _) in name.match_indices('/') {
                self.create_folder(&scratch.join(&name[..end]))?;
            }
            self.create_file(&scratch.join(name), content)?;
        }
        if !job.input.stdin.is_empty() {
            self.create_file(&self.path(STDIN), &job.input.stdin)?;
        }
        self.create_file(&self.path(STDOUT), b"")?;
        self.create_file(&self.path(STDERR), b"")?;
        symlink(job.program, self.path(PROGRAM))
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        match DirBuilder::new().mode(0o700).create(path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
            created => created.and_then(|()| chown(path, self.setup.user, self.setup.user)),
        }
    }

    fn create_file(&self, path: &Path, content: &[u8]) -> io::Result<()> {
        let mut file = OpenOptions::new().write(true).create_new(true).mode(0o600).open(path)?;
        fchown(&file, self.setup.user, self.setup.user)?;
        file.write_all(content)
    }

    fn launch(&mut self, job: &Job) -> Result<Ending> {
        let request = Request {
            // A program's path lies on its stack, so a fixed one keeps its addresses the same.
            program: if job.role == Role::Compiler {
                job.program.into()
            } else {
                Path::new("..").join(PROGRAM)
            },
            arguments: job.input.arguments.clone(),
            environment: job.input.environment.clone(),
            has_stdin: !job.input.stdin.is_empty(),
            role: job.role,
            readable: [&job.readable[..], &[job.program.to_owned()]].concat(),
            limits: job.limits,
        };
        match self.launcher.ask::<Reply>(&request) {
            Ok(reply) => reply.map_err(|cause| {
                anyhow!("cannot start a program: {cause}. Run `gridgrade doctor`")
            }),
            Err(error) => {
                // Killed first, or it would take the grader for gone and remove the workspace.
                let _ = self.launcher.process.kill();
                self.launcher = Launcher::start(&self.setup)?.0;
                Err(error
                    .context("the process that watches students' programs was killed. Grade again"))
            }
        }
    }

    fn collect(&self, job: &Job, ending: Ending) -> Result<Run> {
        workspace::ensure_free_space(&self.setup.folder)?;
        let read_stream = |name, read: fn(File) -> io::Result<Vec<u8>>| {
            open_regular(&self.path(name))?.map_or_else(|| Ok(Vec::new()), read)
        };
        let stderr = read_stream(STDERR, read_head_and_tail)?;
        let ending = if ran_out_of_memory(ending, &stderr) {
            Ending::MemoryLimit { megabytes: job.limits.memory_mb }
        } else {
            ending
        };
        let output_file = self.collect_output_file(job)?;
        Ok(Run { ending, stdout: read_stream(STDOUT, read_whole)?, stderr, output_file })
    }

    fn collect_output_file(&self, job: &Job) -> io::Result<OutputFile> {
        let path = job.input.output_file.as_ref().map(|name| self.path(SCRATCH).join(name));
        let Some(path) = path.filter(|path| path.symlink_metadata().is_ok()) else {
            return Ok(OutputFile::Missing);
        };
        let Some(file) = open_regular(&path)? else { return Ok(OutputFile::NotPlain) };
        let Some(destination) = job.move_output_to else {
            return read_whole(file).map(OutputFile::Written);
        };
        fchown(&file, self.setup.user.and(Some(0)), None)?;
        file.set_permissions(Permissions::from_mode(0o644))?;
        fs::rename(&path, destination)?;
        Ok(OutputFile::Written(Vec::new()))
    }

    fn clear(&self) {
        for name in [STDIN, STDOUT, STDERR, PROGRAM] {
            let _ = fs::remove_file(self.path(name));
        }
        // What an unconfined program made impossible to remove must not meet the next one.
        if fs::remove_dir_all(self.path(SCRATCH)).is_err()
            && let Ok(aside) = tempfile::tempdir_in(&self.setup.folder)
        {
            let _ = fs::rename(self.path(SCRATCH), aside.path());
        }
    }
}

/// Under root, an id that no account and no other slot has, or else `nobody`: a container may
/// map few ids, or none but root.
fn unprivileged_user(folder: &Path, slot: usize) -> io::Result<Option<u32>> {
    const NOBODY: u32 = 65534;
    if !rustix::process::geteuid().is_root() {
        return Ok(None);
    }
    let own = 1 << 30 | (std::process::id() << 8 | slot as u32 & 0xff) & ((1 << 30) - 1);
    let trial = tempfile::tempfile_in(folder)?;
    Ok([own, NOBODY].into_iter().find(|&id| fchown(&trial, Some(id), Some(id)).is_ok()))
}

/// `None` for a link, a pipe, or a file that the program made unreadable.
fn open_regular(path: &Path) -> io::Result<Option<File>> {
    let is_regular =
        |found: fs::Metadata| found.is_file() && found.nlink() == 1 && found.mode() & 0o400 != 0;
    if !path.symlink_metadata().is_ok_and(is_regular) {
        return Ok(None);
    }
    OpenOptions::new()
        .read(true)
        .custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK)
        .open(path)
        .map(Some)
}

fn read_whole(mut file: File) -> io::Result<Vec<u8>> {
    let mut content = Vec::new();
    file.read_to_end(&mut content)?;
    Ok(content)
}

/// A compiler's first messages matter, and a crashing program's last.
fn read_head_and_tail(mut file: File) -> io::Result<Vec<u8>> {
    const EACH_END: u64 = 64 << 10;
    let mut content = Vec::new();
    (&mut file).take(EACH_END).read_to_end(&mut content)?;
    file.seek(SeekFrom::Start(EACH_END.max(file.metadata()?.len().saturating_sub(EACH_END))))?;
    file.read_to_end(&mut content)?;
    Ok(content)
}

fn ran_out_of_memory(ending: Ending, stderr: &[u8]) -> bool {
    ending == Ending::Signalled(libc::SIGABRT)
        && String::from_utf8_lossy(stderr).contains("std::bad_alloc")
}

struct Launcher {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Launcher {
    fn start(setup: &Setup) -> Result<(Self, Isolation)> {
        let mut process = Command::new(std::env::current_exe()?)
            .arg(LAUNCHER_ARGUMENT)
            // Out of the reach of Ctrl-C, so that it lives to clean up.
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let replies = BufReader::new(process.stdout.take().context("the launcher has no output")?);
        let mut launcher = Self { process, replies };
        let isolation = launcher.ask(setup)?;
        Ok((launcher, isolation))
    }

    fn ask<T: DeserializeOwned>(&mut self, message: &impl Serialize) -> Result<T> {
        protocol::send(self.process.stdin.as_mut().context("the launcher has no input")?, message)?;
        protocol::receive(&mut self.replies)
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        // Waiting closes its input first, which tells it to end.
        let _ = self.process.wait();
    }
}
