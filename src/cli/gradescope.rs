//! `gridgrade autograder`, which a Gradescope bundle runs for each submission.
//!
//! Students read the results file. What is printed here is for the staff, and may name hidden cases.

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

use anyhow::{Context, Result, anyhow};

use super::{Status, print, warn};
use crate::export::gradescope::{Container, ResultsFile, Root};
use crate::intake::{self, HandedIn};
use crate::pipeline::{Confine, Grader, Options};
use crate::results::{Check, Graded, Verdict};
use crate::score::Marks;
use crate::{kinds, text};

/// Grade the one submission in a Gradescope container
#[derive(clap::Args)]
#[command(hide = true, after_help = "Example:\n  gridgrade autograder /autograder")]
pub struct Args {
    /// The folder that holds source/, submission/ and results/
    #[arg(default_value = "/autograder")]
    root: PathBuf,
}

pub fn run(args: Args) -> Result<Status> {
    let root = Root::at(&args.root)?;
    root.write(&ResultsFile::fault())?;
    root.close()?;
    let container = root.container()?;

    // If time runs out, this process ends, and the sandbox then stops whatever is still running.
    let (sender, receiver) = mpsc::channel();
    let inside = root.clone();
    thread::Builder::new()
        .stack_size(8 << 20)
        .spawn(move || drop(sender.send(grade(&inside, container))))?;
    let graded = match receiver.recv_timeout(container.deadline()) {
        Ok(graded) => graded?,
        Err(RecvTimeoutError::Timeout) => {
            root.write(&ResultsFile::not_graded(
                "Grading ran out of time, perhaps because the program is very slow.",
            ))?;
            return Err(anyhow!(
                "grading ran out of time. Raise Gradescope's timeout, and export again with --minutes."
            ));
        }
        Err(RecvTimeoutError::Disconnected) => {
            return Err(anyhow!("a bug in gridgrade stopped the grading"));
        }
    };
    root.write(&ResultsFile::of(&graded, root.pack()?.settings.hints, &root.metadata()))?;
    print(for_staff(&graded))?;
    Ok(if graded.score.is_some() { Status::Done } else { Status::Fault })
}

fn grade(root: &Root, container: Container) -> Result<Graded> {
    let mut pack = root.pack()?;
    container.cap(&mut pack.settings.limits);
    let options = Options {
        jobs: 1,
        confine: Confine::IfPossible,
        cache: false,
        sanitize: true,
        shrink: true,
        repair: true,
        fixed_maximum: true,
    };
    let mut grader = Grader::start(&pack, &options)?;
    grader.warnings().iter().for_each(|warning| warn(warning));

    let metadata = root.metadata();
    if let Some(due) = metadata.due {
        grader.rubric.fall_back_to_due(due);
    }
    if let Some(own) = metadata.own_due {
        grader.rubric.extend_due_to(own);
    }
    let mut submission =
        intake::read_submission(&root.submission(), &kinds::recipe(&pack)?.expected_names())?;
    match metadata.created_at {
        Some(time) => submission
            .attempts
            .iter_mut()
            .for_each(|attempt| attempt.handed_in = HandedIn::At(time)),
        None => {
            warn("submission_metadata.json gives no `created_at`, so no late penalty can apply.")
        }
    }
    let mut results = grader.grade(&[submission], &Marks::default(), || ());
    results.submissions.pop().context("nothing was graded")
}

fn for_staff(graded: &Graded) -> String {
    let is_unseen = |check: &&Check| {
        check.verdict == Verdict::GraderError || check.hidden && check.verdict != Verdict::Pass
    };
    let unseen = graded.checks.iter().filter(is_unseen);
    let unseen = unseen
        .map(|check| format!("{} ({}): {}", check.id, check.verdict.in_words(), check.message));
    let lines = graded.attention.iter().cloned().chain(unseen);
    lines.map(|line| text::printable(line) + "\n").collect()
}
