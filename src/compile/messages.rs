//! Reads the compiler's messages, and tells a student's fault from the machine's.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::{Captures, Regex};

use super::Failure;
use crate::results::Verdict;
use crate::sandbox::{Ending, RunLimits};
use crate::text::{self, pattern};

const MAX_WARNINGS: usize = 3;

/// `file:line:column: kind: text`, in a file of the student's, whose paths are relative.
static DIAGNOSTIC: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:\./)?([^/\s].*?):(\d+):(?:\d+:)? (fatal error|error|warning): (.*)")
});

/// Why the compiler or linker made nothing. An error where the student cannot be to blame.
pub fn failure(ending: Ending, stderr: &[u8], limits: RunLimits) -> Result<Failure> {
    let stderr = String::from_utf8_lossy(stderr);
    // Lines that quote the student's code start with a space or their file's name.
    let tool_lines =
        || stderr.lines().filter(|line| !line.starts_with(' ') && !DIAGNOSTIC.is_match(line));
    let says = |phrases: &[&str]| {
        tool_lines().any(|line| phrases.iter().any(|phrase| line.contains(phrase)))
    };
    let over_limit = |verdict, what: String| {
        let message = format!(
            "The compiler was stopped because it {what}. Look for a huge array with starting values, a file that \
             includes itself, or a macro or template that keeps growing."
        );
        Ok(Failure { verdict, ..Failure::new(message) })
    };
    match ending {
        Ending::CpuTimeout { seconds } => {
            over_limit(Verdict::Timeout, format!("ran for more than {seconds} s"))
        }
        // The compiler removes the file that grew too large, so only its message shows this.
        _ if matches!(ending, Ending::OutputLimit { .. })
            || says(&["File size limit exceeded"]) =>
        {
            over_limit(Verdict::OutputLimit, format!("wrote more than {} MB", limits.output_mb))
        }
        _ if matches!(ending, Ending::MemoryLimit { .. })
            || says(&["memory exhausted", "out of memory"]) =>
        {
            over_limit(
                Verdict::MemoryLimit,
                format!("needed more than {} MB of memory", limits.memory_mb),
            )
        }
        Ending::Exited(_)
            if !says(&[
                "signal terminated",
                "terminated with signal",
                "No space left",
                "cannot execute",
                "unable to execute",
                "Resource temporarily",
            ]) =>
        {
            Ok(Failure { details: first_errors(&stderr), ..Failure::new(headline(&stderr)) })
        }
        _ => bail!(
            "the compiler broke down ({ending:?}). Grade again with less else running.\n{}",
            text::excerpt(stderr.as_bytes(), 4)
        ),
    }
}

fn headline(stderr: &str) -> String {
    static LINKER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(undefined reference to|multiple definition of) [`'](.*?)'"));
    let error = stderr
        .lines()
        .filter_map(|line| DIAGNOSTIC.captures(line))
        .find(|found| &found[3] != "warning");
    if let Some(found) = error {
        return format!("The program does not compile. The first error is in {}", located(&found));
    }
    match LINKER.captures(stderr) {
        Some(found) if found[1].starts_with("undefined") => format!(
            "The program does not link: `{}` is used but never defined. Check that its definition has the same name \
             and parameters as its declaration, and that its file was handed in.",
            shown(&found[2])
        ),
        Some(found) => format!(
            "The program does not link: `{}` is defined more than once. Look for a definition in a header that \
             several files include.",
            shown(&found[2])
        ),
        None => "The program does not build. Start with the compiler's first message.".to_owned(),
    }
}

fn plain_names(stderr: &str) -> String {
    stderr.replace(
        "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >",
        "std::string",
    )
}

/// From the first error on, since warnings may come before it.
fn first_errors(stderr: &str) -> String {
    let stderr = plain_names(stderr);
    let lines: Vec<_> = stderr.lines().collect();
    let first = lines
        .iter()
        .position(|line| line.contains("error: ") && !line.starts_with("collect2"))
        .unwrap_or(0);
    let context =
        lines[..first].iter().rev().take(4).take_while(|line| line.ends_with([':', ','])).count();
    text::excerpt(lines[first - context..].join("\n").as_bytes(), 16)
}

/// The warnings about the student's own files, as notes.
pub fn warnings(stderr: &[u8]) -> Vec<String> {
    let stderr = String::from_utf8_lossy(stderr);
    let note = |found: Captures| {
        format!("The compiler warns about {}. A warning costs no points.", located(&found))
    };
    stderr
        .lines()
        .filter_map(|line| DIAGNOSTIC.captures(line))
        .take(MAX_WARNINGS)
        .map(note)
        .collect()
}

fn located(diagnostic: &Captures) -> String {
    format!("{}, line {}: {}", shown(&diagnostic[1]), &diagnostic[2], shown(&diagnostic[4]))
}

fn shown(text: &str) -> String {
    text::clip(&text::printable(plain_names(text)), 160)
}
