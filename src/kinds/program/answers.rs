//! The answers in an output, where the pack's `answers` patterns say what they are, and how a
//! wrong answer is told and shown.

use std::collections::BTreeSet;
use std::ops::Range;

use regex::bytes::Regex;

use super::comparison::Comparison;
use crate::engine::contrast;
use crate::engine::diff::{self, BlankLines, Line};
use crate::evidence::{DiffLine, Evidence};
use crate::text;

/// The answers of both sides, where they do not agree.
pub struct Mismatch {
    pub expected: Vec<Range<usize>>,
    pub actual: Vec<Range<usize>>,
    /// How many agree before the first that does not.
    pub right: usize,
}

/// Each answer with the number of its pattern. A pattern without groups is one as a whole.
pub fn find(patterns: &[Regex], output: &[u8]) -> Vec<(Range<usize>, usize)> {
    /// Keeps memory flat on an output of megabytes.
    const MAX_MATCHES: usize = 1 << 20;
    let mut found = Vec::new();
    for (number, pattern) in patterns.iter().enumerate() {
        for groups in pattern.captures_iter(output).take(MAX_MATCHES) {
            let groups = groups.iter().skip(usize::from(groups.len() > 1)).flatten();
            found.extend(groups.filter(|group| !group.is_empty()).map(|g| (g.range(), number)));
        }
    }
    found.sort_by_key(|(span, number)| (span.start, *number));
    found.dedup_by(|later, earlier| later.0 == earlier.0);
    found
}

pub fn mismatch(comparison: &Comparison, expected: &[u8], actual: &[u8]) -> Option<Mismatch> {
    let [due, given] = [expected, actual].map(|output| find(&comparison.answers, output));
    let [due_patterns, given_patterns] =
        [&due, &given].map(|found| BTreeSet::from_iter(found.iter().map(|(_, number)| number)));
    // Patterns may be two wordings of one answer. Where both sides use the same, they are labels.
    let are_labels = due_patterns == given_patterns;
    let agree =
        |((wanted, label), (got, given_label)): &(&(Range<usize>, _), &(Range<usize>, _))| {
            comparison.same_line(&expected[wanted.clone()], &actual[got.clone()])
                && (!are_labels || label == given_label)
        };
    let right = due.iter().zip(&given).take_while(agree).count();
    let spans =
        |found: Vec<(Range<usize>, usize)>| found.into_iter().map(|(span, _)| span).collect();
    (right < due.len().max(given.len())).then(|| Mismatch {
        expected: spans(due),
        actual: spans(given),
        right,
    })
}

impl Mismatch {
    pub fn right_share(&self) -> f64 {
        let answers = self.expected.len().max(self.actual.len());
        if self.right < answers { self.right as f64 / answers as f64 } else { 0.0 }
    }

    pub fn in_words(&self, expected: &[u8], actual: &[u8]) -> String {
        let quoted = |text: &[u8]| contrast::quoted(text, b"");
        let line = |span: &Range<usize>| line_number(actual, span.start);
        let due = self.expected.get(self.right).map(|span| &expected[span.clone()]);
        let which = match self.expected.len() {
            1 => "The answer".to_owned(),
            count => format!("Answer {} of {count}", self.right + 1),
        };
        match (due, self.actual.get(self.right)) {
            (Some(due), Some(given)) if *due == actual[given.clone()] => {
                format!("{which}, {}, has the wrong label in line {}.", quoted(due), line(given))
            }
            (Some(due), Some(given)) => {
                let got = &actual[given.clone()];
                let [due, got] = [contrast::quoted(due, got), contrast::quoted(got, due)];
                format!("{which} should be {due}, but line {} has {got}.", line(given))
            }
            (Some(due), None) => format!("{which}, {}, was not found in the output.", quoted(due)),
            (None, Some(given)) => format!(
                "Line {} has {}, which counts as an answer, but no {} is expected there.",
                line(given),
                quoted(&actual[given.clone()]),
                if self.expected.is_empty() { "answer" } else { "further answer" }
            ),
            (None, None) if self.expected.is_empty() => {
                "No answer is expected for this input, but that counts only once the program gets \
                 another input right."
                    .to_owned()
            }
            (None, None) => "The answers are there, but not under the right labels.".to_owned(),
        }
    }

    /// Both outputs around the first wrong answer, with every answer marked.
    pub fn evidence(&self, title: &str, expected: &[u8], actual: &[u8]) -> Evidence {
        let side = |output, spans: &[Range<usize>], is_expected: bool| {
            let shown = around(output, spans, self.right).into_iter();
            shown.map(move |(number, text, marks)| DiffLine {
                expected_line: is_expected.then_some(number),
                actual_line: (!is_expected).then_some(number),
                text,
                marks,
            })
        };
        let lines = side(expected, &self.expected, true).chain(side(actual, &self.actual, false));
        Evidence::Diff { title: title.to_owned(), lines: lines.collect() }
    }
}

/// A line's number, its text, and its marked characters.
type MarkedLine = (usize, String, Vec<(usize, usize)>);

/// The few lines around answer number `focus`, or around the end if there are not so many.
fn around(output: &[u8], spans: &[Range<usize>], focus: usize) -> Vec<MarkedLine> {
    const BEFORE: usize = 3;
    const MAX_LINES: usize = 6;
    let focus = spans.get(focus).map_or(output.len(), |span| span.start);
    let focus_line = line_number(output, focus);
    let lines = diff::lines(output, BlankLines::Ignored);
    let earlier = lines.clone().take_while(|line| line.number < focus_line).count();
    let shown = lines.skip(earlier.saturating_sub(BEFORE)).take(MAX_LINES);
    shown.map(|line| marked(output, line, spans, focus)).collect()
}

fn marked(output: &[u8], line: Line, spans: &[Range<usize>], focus: usize) -> MarkedLine {
    const WIDTH: usize = 150;
    let start = line.text.as_ptr().addr() - output.as_ptr().addr();
    let end = start + line.text.trim_ascii_end().len();
    let from = if (start + WIDTH - 20..end).contains(&focus) { focus - WIDTH / 2 } else { start };
    let to = end.min(from + WIDTH);
    let mut shown = if from > start { "...".to_owned() } else { String::new() };
    let (mut at, mut marks) = (from, Vec::new());
    for span in spans.iter().filter(|span| span.end > from && span.start < to) {
        let span = span.start.max(at)..span.end.clamp(at, to);
        shown += &text::printable(&output[at..span.start]);
        let mark_start = shown.chars().count();
        shown += &text::printable(&output[span.clone()]);
        marks.push((mark_start, shown.chars().count()));
        at = span.end;
    }
    shown += &text::printable(&output[at..to]);
    (line.number, if to < end { shown + "..." } else { shown }, marks)
}

/// The first lines of an output, with its answers in «guillemets».
pub fn bracketed(output: &[u8], spans: &[Range<usize>]) -> String {
    let bracket = |(_, text, marks): MarkedLine| {
        let mut text: Vec<_> = text.chars().collect();
        for (start, end) in marks.into_iter().rev() {
            text.insert(end, '»');
            text.insert(start, '«');
        }
        String::from_iter(text).replace("» «", " ").replace("»«", "")
    };
    let shown = around(output, spans, 0);
    let last = shown.last().map_or(0, |(number, ..)| *number);
    let goes_on = diff::lines(output, BlankLines::Ignored).any(|line| line.number > last);
    let lines = shown.into_iter().map(bracket).chain(goes_on.then(|| "...".to_owned()));
    Vec::from_iter(lines).join(" / ")
}

fn line_number(output: &[u8], at: usize) -> usize {
    memchr::memchr_iter(b'\n', &output[..at]).count() + 1
}
