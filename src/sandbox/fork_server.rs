//! The launcher's side of a fork server. The server's own side is `support/fork_server.c`.
//!
//! The server is the student's executable, so its answers are not trusted: it only names a child,
//! and the kernel says whose that is and how it ends.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::process::{Pid, Signal, getpgid, kill_process_group};

use super::os::{self, Invocation};
use super::watch;

/// Only a broken server takes this long, and an ordinary run then serves.
const MAX_ANSWER_TIME: Duration = Duration::from_secs(5);

pub struct ForkServer {
    /// Also the process group of the server and its children.
    pid: Pid,
    /// A socket, since a child could open a pipe again through /proc.
    control: File,
}

impl ForkServer {
    pub fn start(spawn: impl FnOnce(UnixStream) -> io::Result<Pid>) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let control = File::from(OwnedFd::from(ours));
        rustix::fs::fcntl_setfl(&control, rustix::fs::OFlags::NONBLOCK)?;
        let mut server = Self { pid: spawn(theirs)?, control };
        server.read_number()?;
        Ok(server)
    }

    /// The words of `invocation` must be as long as those that the server was started with.
    pub fn fork(&mut self, invocation: &Invocation) -> io::Result<Pid> {
        let program = invocation.program.display().to_string();
        let words =
            [program].into_iter().chain(invocation.arguments.clone()).chain(invocation.variables());
        self.control.write_all(words.map(|word| word + "\0").collect::<String>().as_bytes())?;
        let child = Pid::from_raw(self.read_number()?.max(0));
        child
            .filter(|&child| child != self.pid && getpgid(Some(child)) == Ok(self.pid))
            .ok_or_else(|| io::Error::other("the fork server made no child"))
    }

    fn read_number(&mut self) -> io::Result<i32> {
        let mut number = [0; 4];
        watch::pause(Some(self.control.as_fd()), MAX_ANSWER_TIME)?;
        self.control.read_exact(&mut number)?;
        Ok(i32::from_ne_bytes(number))
    }
}

impl Drop for ForkServer {
    fn drop(&mut self) {
        let _ = kill_process_group(self.pid, Signal::KILL);
        os::reap_group(self.pid);
    }
}
