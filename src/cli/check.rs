//! `gridgrade check`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::options::{GradingArgs, PackArgs};
use super::{Status, colour, print, warn};
use crate::pipeline::Grader;
use crate::{intake, kinds, report};

/// Grade one submission, and explain what fails
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridgrade check castle my-project.zip\n  gridgrade check stratego homework5.cpp"
)]
pub struct Args {
    #[command(flatten)]
    pack: PackArgs,
    /// A folder, an archive, a source file or an executable
    submission: PathBuf,
    /// Print the result in the form of results.json
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    grading: GradingArgs,
}

pub fn run(args: Args) -> Result<Status> {
    let pack = args.pack.open()?;
    let submission =
        intake::read_submission(&args.submission, &kinds::recipe(&pack)?.expected_names())?;
    let grader = Grader::start(&pack, &args.grading.options())?;
    grader.machine_warnings().iter().for_each(|warning| warn(warning));
    let mut results = grader.check(&submission);
    results.submissions.iter_mut().for_each(report::conceal_hidden);
    let graded = results.submissions.first().context("nothing was graded")?;
    print(if args.json {
        serde_json::to_string_pretty(&results)? + "\n"
    } else {
        report::feedback::full(&results, graded, colour())
    })?;
    Ok(if graded.score.is_none() {
        Status::Fault
    } else if graded.checks.iter().any(|check| check.verdict.is_failure()) {
        Status::Found
    } else {
        Status::Done
    })
}
