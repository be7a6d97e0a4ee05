//! The command line. Each command has a file: parse, call the library, print.

mod audit;
mod cache;
mod check;
mod completions;
mod doctor;
mod export;
mod fuzz;
mod grade;
mod gradescope;
mod init;
mod options;
mod play;
mod review;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use colored::Colorize;

use crate::text;

/// Grades first-year C++ assignments, and names the rule that a student got wrong.
#[derive(Parser)]
#[command(
    name = "gridgrade",
    version,
    after_help = "Examples:\n  gridgrade grade castle submissions/castle\n  gridgrade check castle my-project.zip"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Log each compile and run to standard error
    #[arg(long, global = true)]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    Grade(grade::Args),
    Review(review::Args),
    Check(check::Args),
    #[command(subcommand)]
    Play(play::Game),
    Fuzz(fuzz::Args),
    Audit(audit::Args),
    #[command(subcommand)]
    Export(export::Format),
    Init(init::Args),
    Doctor(doctor::Args),
    Cache(cache::Args),
    Completions(completions::Args),
    Autograder(gradescope::Args),
}

/// The exit status.
#[derive(Clone, Copy)]
pub enum Status {
    /// Also a graded class in which students fail.
    Done = 0,
    /// `check` or `fuzz --against` found a failure, or a mistake escapes `audit`.
    Found = 1,
    /// Wrong usage, or a fault of the grader.
    Fault = 2,
}

pub fn main() -> ExitCode {
    let Cli { command, verbose } = Cli::parse();
    if verbose {
        let log = tracing_subscriber::fmt().with_max_level(tracing::Level::DEBUG);
        log.with_target(false).with_level(false).with_writer(io::stderr).init();
    }
    let outcome = match command {
        Command::Grade(args) => grade::run(args),
        Command::Review(args) => review::run(args),
        Command::Check(args) => check::run(args),
        Command::Init(args) => init::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Cache(args) => cache::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Autograder(args) => gradescope::run(args),
        Command::Play(game) => play::run(game),
        Command::Fuzz(args) => fuzz::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Export(format) => export::run(format),
    };
    let status = outcome.unwrap_or_else(|error| {
        tell("error", &format!("{error:#}"));
        Status::Fault
    });
    ExitCode::from(status as u8)
}

/// Writes to standard output. A reader that has had enough, such as `head`, is no error.
pub fn print(content: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(content.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

/// Whether standard output is a terminal that may show colour.
pub fn colour() -> bool {
    colored::control::SHOULD_COLORIZE.should_colorize()
}

/// A remark on standard error, apart from the results.
pub fn note(message: &str) {
    let _ = writeln!(io::stderr(), "\n{}", text::printable(message));
}

pub fn warn(message: &str) {
    tell("warning", message);
}

fn tell(label: &str, message: &str) {
    let label = if io::stderr().is_terminal() { label.bold() } else { label.normal() };
    let lines: Vec<_> = message.lines().map(text::printable).collect();
    let _ = writeln!(io::stderr(), "{label}: {}", lines.join("\n"));
}
