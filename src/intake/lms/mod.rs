//! Recognises a download from Canvas, Blackboard, Moodle or Brightspace by the names in it.

mod blackboard;
mod brightspace;
mod canvas;
mod moodle;

use std::collections::BTreeSet;

use super::entry::Entry;
use super::{Class, Submission, plain};
use crate::text;

const TYPED_IN: &str =
    "The student typed text or a link into the LMS, which is not graded. Read it there.";

/// The students that one LMS's naming finds among some entries.
#[derive(Default)]
struct Download<'a> {
    submissions: Vec<Submission>,
    unclaimed: Vec<&'a Entry>,
}

/// `None` unless at least half of what could be students' work is named as one LMS names it.
pub fn read(entries: &[Entry], expected_files: &[&str]) -> Option<Class> {
    // Canvas's names are the least distinctive, so it loses a tie.
    let readings = [
        ("Blackboard", blackboard::read(entries)),
        ("Moodle", moodle::read(entries)),
        ("Brightspace", brightspace::read(entries)),
        ("Canvas", canvas::read(entries, expected_files)),
    ];
    let best = readings.into_iter().min_by_key(|(_, download)| download.unclaimed.len());
    let (lms, download) = best.filter(|(_, download)| !download.submissions.is_empty())?;
    let work = download.unclaimed.iter().filter(|entry| plain::is_work(entry, expected_files));
    let ungraded: Vec<_> = work.map(|entry| format!("`{}`", entry.shown_name())).collect();
    if ungraded.len() > entries.len() - download.unclaimed.len() {
        return None;
    }
    let notice = (!ungraded.is_empty()).then(|| {
        format!(
            "Not graded, because {lms} does not name a student's work like this: {}. To grade work that came another way, put it in a class folder of its own, under the student's id.",
            text::clip(&text::list(ungraded), 300)
        )
    });
    Some(Class {
        submissions: download.submissions,
        unclaimed: download.unclaimed.iter().map(|entry| entry.shown_name()).collect(),
        notices: notice.into_iter().collect(),
    })
}

/// A warning where one id came with several names.
fn several_names<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    let names: BTreeSet<_> = names.collect();
    (names.len() > 1).then(|| {
        format!(
            "Files of {} carry this id, and were graded together. Check that they are one student's, from one download.",
            text::list(names.iter().map(|name| format!("`{name}`")))
        )
    })
}
