//! Says in a beginner's words why a program did not reach its end.

use std::sync::LazyLock;

use regex::Regex;

use super::{Ending, Finding, Run};
use crate::results::{CheckId, Verdict};
use crate::text;

impl Run {
    /// The failure of check `id` if the program was stopped or crashed. An exit status, whatever
    /// its value, is no failure: the program is judged on what it wrote.
    pub fn failure(&self, id: impl Into<CheckId>) -> Option<Finding> {
        let (verdict, message) = match self.ending {
            Ending::Exited(_) => return None,
            Ending::NotBuilt => (Verdict::Wrong, String::from_utf8_lossy(&self.stderr).into()),
            Ending::Signalled(signal) => (Verdict::Crash, crash(signal, &self.stderr)),
            Ending::CpuTimeout { seconds } => (
                Verdict::Timeout,
                format!(
                    "The program was still computing after {seconds} s of processor time, so it was \
                     stopped. Look for a loop whose condition never becomes false."
                ),
            ),
            Ending::WallTimeout { seconds } => (
                Verdict::Timeout,
                format!(
                    "The program was still waiting after {seconds} s on the wall clock, so it was \
                     stopped. Look for a sleep, or a wait for something that never comes."
                ),
            ),
            Ending::MemoryLimit { megabytes } => (
                Verdict::MemoryLimit,
                format!(
                    "The program asked for more than {megabytes} MB of memory. Look for a loop that \
                     keeps adding to a string or keeps allocating."
                ),
            ),
            Ending::OutputLimit { megabytes } => (
                Verdict::OutputLimit,
                format!(
                    "The program wrote more than {megabytes} MB, so it was stopped. Look for a loop \
                     that prints and never ends, or one that waits for input that is not there."
                ),
            ),
        };
        Some(Finding::new(id, verdict, message))
    }
}

fn crash(signal: i32, stderr: &[u8]) -> String {
    static ASSERTION: LazyLock<Regex> = LazyLock::new(|| {
        text::pattern(r"program: (?:\./)?([^/].*?):(\d+): .*Assertion `(.*)' failed\.\n$")
    });
    let stderr = String::from_utf8_lossy(stderr);
    if let Some(failed) = ASSERTION.captures(&stderr) {
        let [file, line, claim] =
            failed.extract().1.map(|part| text::clip(&text::printable(part), 80));
        return format!(
            "The program stopped itself: its assertion `{claim}` failed, in {file}, line {line}. Look at \
             the values that reach that line."
        );
    }
    let thrown = stderr.split("after throwing an instance of '").nth(1);
    if let Some(exception) = thrown.and_then(|rest| rest.split('\'').next()) {
        let advice = match exception {
            "std::out_of_range" => {
                "Look for a position past the end of a string, or a number too large for its type."
            }
            "std::invalid_argument" => "Look for text that is turned into a number but is not one.",
            _ => "Look at the library calls near where the output stops.",
        };
        let exception = text::clip(&text::printable(exception), 60);
        return format!(
            "The program crashed on an exception that nothing caught ({exception}). {advice}"
        );
    }
    let cause = match signal {
        libc::SIGSEGV | libc::SIGBUS => {
            "a segmentation fault: it used memory that is not its own. Look for an index outside an \
             array, or a function that calls itself without end"
        }
        libc::SIGFPE => "an arithmetic fault. Look for a division or remainder by zero",
        libc::SIGILL | libc::SIGTRAP => {
            "an illegal instruction. Look for a function that should return a value and reaches its \
             end without one"
        }
        libc::SIGABRT => {
            "an abort: an assertion failed, or the library found its memory damaged. Look for a write \
             outside an array, or a function that does not return its value"
        }
        _ => {
            return format!(
                "The program was ended by signal {signal}. Look for a call that sends one."
            );
        }
    };
    format!("The program crashed with {cause}.")
}
