//! Starts a program without copying the launcher's memory, which costs more than a short run.
//!
//! The child borrows that memory until it calls `execve`, as in `posix_spawn`, and the launcher
//! sleeps meanwhile. The launcher has one thread, so the child may allocate.

use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::ptr;

use rustix::process::Pid;

use crate::sandbox::os::{self, Invocation};

const STACK_BYTES: usize = 256 << 10;

/// `enter` runs in the child, before it becomes the program.
pub fn spawn(invocation: &Invocation, enter: impl Fn() -> io::Result<()>) -> io::Result<Pid> {
    let program = CString::new(invocation.program.as_os_str().as_encoded_bytes())?;
    let arguments = c_strings(invocation.arguments.iter().cloned())?;
    let environment = c_strings(invocation.variables())?;
    let (argv, envp) = (pointers([&program].into_iter().chain(&arguments)), pointers(&environment));

    let mut failure = None;
    let mut become_program = || {
        failure = enter().err().or_else(|| {
            // SAFETY: both lists end in a null pointer, and their strings outlive the call. Rust
            // ignores SIGPIPE, which the program would inherit.
            unsafe {
                libc::signal(libc::SIGPIPE, libc::SIG_DFL);
                libc::execve(program.as_ptr(), argv.as_ptr(), envp.as_ptr());
            }
            Some(io::Error::last_os_error())
        });
    };
    let mut work: &mut dyn FnMut() = &mut become_program;
    let mut stack = Vec::<u128>::with_capacity(STACK_BYTES / size_of::<u128>());
    let stack_top = stack.spare_capacity_mut().as_mut_ptr_range().end;
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the call returns only once the child is done with `stack` and `work`.
    let child = unsafe { libc::clone(run, stack_top.cast(), flags, (&raw mut work).cast()) };
    let child = Pid::from_raw(child.max(0)).ok_or_else(io::Error::last_os_error)?;
    match failure {
        None => Ok(child),
        Some(error) => os::reap(child).and(Err(error)),
    }
}

extern "C" fn run(work: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes a pointer to this very type.
    unsafe { (*work.cast::<&mut dyn FnMut()>())() };
    127
}

fn c_strings(words: impl Iterator<Item = String>) -> io::Result<Vec<CString>> {
    words.map(|word| Ok(CString::new(word)?)).collect()
}

fn pointers<'a>(strings: impl IntoIterator<Item = &'a CString>) -> Vec<*const c_char> {
    strings.into_iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect()
}
