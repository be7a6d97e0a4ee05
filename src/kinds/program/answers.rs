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
        let (due, given) = (self.expected.get(self.right), self.actual.get(self.right));
        let line = given.map_or(0, |span| line_number(actual, span.start));
        // After an answer too few or too many, the others are one place off.
        let comes_later = |text: &[u8], spans: &[Range<usize>], output: &[u8]| {
            spans
                .iter()
                .skip(self.right + 1)
                .any(|span| output[span.clone()].eq_ignore_ascii_case(text))
        };
        let (has_too_few, has_too_many) =
            (self.actual.len() < self.expected.len(), self.actual.len() > self.expected.len());
        let is_missing = given.is_some_and(|span| {
            has_too_few && comes_later(&actual[span.clone()], &self.expected, expected)
        });
        let is_extra = due.is_some_and(|span| {
            has_too_many && comes_later(&expected[span.clone()], &self.actual, actual)
        });
        let due =
            due.filter(|_| !is_extra).map(|span| with_its_words(expected, &self.expected, span));
        let given =
            given.filter(|_| !is_missing).map(|span| with_its_words(actual, &self.actual, span));
        match (due, given) {
            (Some(due), Some(given)) if due == given => {
                format!(
                    "The answer {} in line {line} has the wrong label, or the wrong place.",
                    quoted(due)
                )
            }
            (Some(due), Some(given)) => format!(
                "The answer in line {line} should be {}, but it is {}.",
                contrast::quoted(due, given),
                contrast::quoted(given, due)
            ),
            (Some(due), None) => format!("The answer {} is missing from the output.", quoted(due)),
            (None, Some(given)) => {
                format!(
                    "Line {line} has {}, which counts as an answer, and is one too many.",
                    quoted(given)
                )
            }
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

/// An answer, with the words beside it that are answers too: "not prime".
fn with_its_words<'a>(output: &'a [u8], spans: &[Range<usize>], answer: &Range<usize>) -> &'a [u8] {
    /// Room for a small word between two.
    const MAX_GAP: usize = 6;
    let is_word = |span: &Range<usize>| {
        output[span.clone()]
            .iter()
            .all(|byte| !byte.is_ascii() || byte.is_ascii_alphabetic() || *byte == b'\'')
    };
    let mut spans = spans.to_vec();
    spans.sort_by_key(|span| span.start);
    let mut runs = spans.chunk_by(|one, next| {
        let gap = output.get(one.end..next.start);
        is_word(one)
            && is_word(next)
            && gap.is_some_and(|gap| gap.len() <= MAX_GAP && !gap.contains(&b'\n'))
    });
    let run = runs.find(|run| run.contains(answer)).unwrap_or(std::slice::from_ref(answer));
    &output[run[0].start..run[run.len() - 1].end]
}

/// A line's number, its text, and its marked characters.
type MarkedLine = (usize, String, Vec<(usize, usize)>);

/// The few lines around answer number `focus`, or around the end if there are not so many.
fn around(output: &[u8], spans: &[Range<usize>], focus: usize) -> Vec<MarkedLine> {
    const BEFORE: usize = 3;
    const MAX_LINES: usize = 6;
    let focus = spans.get(focus).map_or(output.len(), |span| span.start);
    let focus_line = line_number(output, focus);
    let mut spans = spans.to_vec();
    spans.sort_by_key(|span| span.start);
    let lines = diff::lines(output, BlankLines::Ignored);
    let earlier = lines.clone().take_while(|line| line.number < focus_line).count();
    let shown = lines.skip(earlier.saturating_sub(BEFORE)).take(MAX_LINES);
    shown.map(|line| marked(output, line, &spans, focus)).collect()
}

fn marked(output: &[u8], line: Line, spans: &[Range<usize>], focus: usize) -> MarkedLine {
    const WIDTH: usize = 150;
    let start = offset(output, line);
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

/// The first lines of an output that hold answers, with those in «guillemets».
pub fn bracketed(output: &[u8], spans: &[Range<usize>]) -> String {
    const MAX_LINES: usize = 6;
    let bracket = |line: Line| {
        let start = offset(output, line);
        let first = spans.get(spans.partition_point(|span| span.start < start))?;
        let (_, text, marks) = marked(output, line, spans, first.start);
        let mut text: Vec<_> = text.chars().collect();
        for &(start, end) in marks.iter().rev() {
            text.insert(end, '»');
            text.insert(start, '«');
        }
        (!marks.is_empty()).then(|| String::from_iter(text).replace("» «", " ").replace("»«", ""))
    };
    let mut lines: Vec<_> =
        diff::lines(output, BlankLines::Ignored).filter_map(bracket).take(MAX_LINES + 1).collect();
    if let Some(beyond) = lines.get_mut(MAX_LINES) {
        "...".clone_into(beyond);
    }
    if lines.is_empty() { "no answer".to_owned() } else { lines.join(" / ") }
}

fn offset(output: &[u8], line: Line) -> usize {
    line.text.as_ptr().addr() - output.as_ptr().addr()
}

fn line_number(output: &[u8], at: usize) -> usize {
    memchr::memchr_iter(b'\n', &output[..at]).count() + 1
}
