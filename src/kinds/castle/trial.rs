//! One run of a program on one case, and the little that is kept of it.

use std::collections::BTreeSet;

use anyhow::Result;
use gridgrade_reference::castle::{Cell, ROWS, Side};
use serde::{Deserialize, Serialize};

use super::case::Case;
use super::compare::mismatch;
use super::diagnosis::Symptom;
use super::explain::{self, Account, Topic};
use super::reading::Reading;
use crate::engine::diff::{self, BlankLines};
use crate::engine::{OutputFile, Run, Runner};
use crate::pack::Compare;
use crate::results::Verdict;

/// What the driver writes to standard error when the program ends inside `defense`.
const DID_NOT_RETURN: &[u8] = b"gridgrade: defense did not return";

#[derive(Serialize, Deserialize)]
pub struct Trial {
    pub verdict: Verdict,
    pub message: String,
    pub topic: Topic,
    pub right_share: f64,
    /// `None` for a run that did not reach its end.
    pub symptom: Option<Symptom>,
    /// Whether the output shows a game being played on this board, rightly or not.
    pub played: bool,
    pub notes: Vec<Note>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Note {
    JudgedOnScreen,
    CalledExit,
}

impl Note {
    pub fn text(self) -> &'static str {
        match self {
            Self::JudgedOnScreen => {
                "The program printed to the screen and left the output file empty, so the screen \
                 was judged, at no cost. The output belongs in the file that `output` names."
            }
            Self::CalledExit => {
                "The program called exit() inside defense, which the handout forbids. It was \
                 judged on the file that it left, and exit() loses what has not been written out yet."
            }
        }
    }
}

/// A trial with all that it was made from, for as long as evidence is wanted.
pub struct Examined {
    pub trial: Trial,
    pub output: Vec<u8>,
    /// Empty for an output that passes.
    pub reading: Reading,
    /// Of a wrong output.
    pub account: Option<Account>,
}

/// `by_rules` says whether messages may cite the built-in rules.
pub fn examine(case: &Case, program: &dyn Runner, by_rules: bool) -> Result<Examined> {
    let run = program.run(&case.input())?;
    let stopped = run.failure("");
    let not_plain = run.output_file == OutputFile::NotPlain;
    let (output, notes) = judged_output(case, run);
    let expected = case.expected();
    let mut trial = Trial {
        verdict: Verdict::Pass,
        message: String::new(),
        topic: Topic::Wording,
        right_share: 0.0,
        symptom: None,
        played: case.course.loads,
        notes,
    };
    let (mut reading, mut account) = (Reading::default(), None);
    if let Some(failure) = stopped {
        (trial.verdict, trial.message) = (failure.verdict, failure.message);
        // How far a slow program gets differs from run to run, and its grade must not.
        if trial.verdict != Verdict::Timeout {
            reading = Reading::of(&output);
            trial.message += &explain::progress_before_stop(case, &reading);
        }
    } else if let Some(difference) = mismatch(expected, case.compare, &output) {
        reading = Reading::of(&output);
        let found = match output.trim_ascii() {
            [] => explain::no_output(not_plain),
            _ => explain::first_difference(case, by_rules, &reading, &difference),
        };
        (trial.verdict, trial.message, trial.topic) =
            (Verdict::Wrong, found.message.clone(), found.topic);
        trial.symptom = Some(Symptom::of_failure(case, &output, &reading, &difference));
        account = Some(found);
    } else {
        trial.symptom = Some(Symptom::of_pass(case, &output));
    }
    if trial.verdict != Verdict::Pass {
        trial.right_share = right_share(&expected.reading, &reading);
        trial.played &= shows_play(&expected.reading, &reading, &output, trial.verdict);
    }
    Ok(Examined { trial, output, reading, account })
}

fn judged_output(case: &Case, run: Run) -> (Vec<u8>, Vec<Note>) {
    let mut notes = Vec::new();
    if memchr::memmem::find(&run.stderr, DID_NOT_RETURN).is_some() {
        notes.push(Note::CalledExit);
    }
    let file = match run.output_file {
        OutputFile::Written(content) => content,
        OutputFile::Missing => Vec::new(),
        OutputFile::NotPlain => return (Vec::new(), notes),
    };
    let screen_has_the_game = || {
        mismatch(case.expected(), case.compare, &run.stdout).is_none()
            || !Reading::of(&run.stdout).is_empty()
    };
    if case.compare == Compare::Words && file.trim_ascii().is_empty() && screen_has_the_game() {
        notes.push(Note::JudgedOnScreen);
        return (run.stdout, notes);
    }
    (file, notes)
}

/// The frames up to the first difference, and the ending.
fn right_share(expected: &Reading, actual: &Reading) -> f64 {
    const ENDING: f64 = 0.2;
    /// For a game that is right throughout, but worded wrongly or followed by a crash.
    const MOST: f64 = 0.9;
    if expected.frames.is_empty() {
        return if expected.has_errors() && expected.errors == actual.errors { MOST } else { 0.0 };
    }
    let frames = expected.common_frames(actual) as f64 / expected.frames.len() as f64;
    let ending = f64::from(expected.outcome.is_some() && expected.outcome == actual.outcome);
    MOST * ((1.0 - ENDING) * frames + ENDING * ending)
}

/// Whether soldiers appear on this very board.
fn shows_play(expected: &Reading, actual: &Reading, output: &[u8], verdict: Verdict) -> bool {
    if let (Some(loaded), Some(first)) = (expected.frames.first(), actual.frames.first())
        && (!actual.broken || actual.frames.len() > 1)
    {
        let in_place = |castle| loaded.grid.find(castle) == first.grid.find(castle);
        return Side::BOTH.map(Cell::Castle).into_iter().any(in_place)
            && actual.frames.iter().any(|frame| frame.grid != first.grid);
    }
    // In a grid that we cannot read, rows that change over time are the sign of a game.
    let is_row =
        |line: &[u8]| line.iter().filter(|byte| byte.is_ascii_punctuation()).count() >= ROWS;
    let mut rows = BTreeSet::new();
    let mut lines = diff::lines(output, BlankLines::Ignored).filter(|line| is_row(line.text));
    verdict == Verdict::Wrong && lines.any(|line| rows.insert(line.text) && rows.len() > ROWS + 3)
}
