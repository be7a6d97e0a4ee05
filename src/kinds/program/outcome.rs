//! Judges one run on one case, and words what went wrong.

use super::case::Case;
use super::comparison::Comparison;
use crate::engine::diff::{Difference, Line};
use crate::engine::{Outcome, Run};
use crate::evidence::Evidence;
use crate::results::Verdict;
use crate::text;

pub fn of(case: &Case, run: &Run, comparison: &Comparison) -> Outcome<()> {
    let difference = comparison.first_difference(&case.expected, &run.stdout);
    let failure = run.failure("");
    let output_hash = failure.is_none().then(|| blake3::hash(&run.stdout).to_string());
    let (verdict, message) = match (failure, &difference) {
        (Some(failure), _) => (failure.verdict, failure.message),
        (None, None) => (Verdict::Pass, String::new()),
        (None, Some(_)) if case.given.hidden => {
            (Verdict::Wrong, "The output is not the expected one.".to_owned())
        }
        (None, Some(difference)) => (Verdict::Wrong, in_words(difference, run)),
    };
    let right_share = difference.map_or(1.0, |difference| {
        let lines = [&case.expected, &run.stdout].map(|output| comparison.count_lines(output));
        difference.equal_lines as f64 / lines[0].max(lines[1]) as f64
    });
    let (shows_work, notes) = (right_share > 0.0, Vec::new());
    Outcome { verdict, message, right_share, shows_work, output_hash, notes, cost: 0, detail: () }
}

fn in_words(difference: &Difference, run: &Run) -> String {
    const WIDTH: usize = 60;
    if run.stdout.is_empty() {
        let aside = if run.stderr.is_empty() { "" } else { " What goes to cerr is not compared." };
        return format!("The program printed nothing.{aside}");
    }
    // Where the output's last line lacks its newline, one side has an empty line more.
    let is_empty = |line: Line| line.text.is_empty();
    let quoted = |line: Line, from: usize| {
        let lead = if from > 0 { "..." } else { "" };
        let part = &line.text[from..line.text.len().min(from + 4 * WIDTH + 4)];
        format!("\"{lead}{}\"", text::clip(&text::printable(part), WIDTH))
    };
    match (difference.expected, difference.actual) {
        (Some(expected), Some(actual)) => {
            let common = expected.text.iter().zip(actual.text).take_while(|(a, b)| a == b).count();
            let from = if common < WIDTH - 15 { 0 } else { common - 20 };
            let (expected, line) = (quoted(expected, from), actual.number);
            format!("Line {line} should be {expected}, but it is {}.", quoted(actual, from))
        }
        (Some(expected), None) if is_empty(expected) => {
            "The output ends too soon: a line break is missing at its end.".to_owned()
        }
        (Some(expected), None) => {
            format!("The output ends too soon. The next line should be {}.", quoted(expected, 0))
        }
        (None, Some(actual)) if !is_empty(actual) => {
            format!("The output should end before line {}, {}.", actual.number, quoted(actual, 0))
        }
        (None, _) => "The output has a line break too many at its end.".to_owned(),
    }
}

/// What the program was given, and where its output first differs.
pub fn evidence(case: &Case, run: &Run, comparison: &Comparison) -> Vec<Evidence> {
    const MAX_LINES: usize = 15;
    const MAX_FILES: usize = 3;
    let input = &case.given.input;
    let arguments = shlex::try_join(input.arguments.iter().map(String::as_str)).unwrap_or_default();
    let given =
        [("Arguments".to_owned(), arguments.as_bytes()), ("Input".to_owned(), &input.stdin)];
    let files = input.files.iter().take(MAX_FILES);
    let files =
        files.map(|(name, content)| (format!("The file {}", text::printable(name)), &content[..]));
    let shown = given.into_iter().chain(files).filter(|(_, content)| !content.is_empty());
    let shown = shown
        .map(|(title, content)| Evidence::Text { title, text: text::excerpt(content, MAX_LINES) });
    let difference = comparison.first_difference(&case.expected, &run.stdout);
    shown.chain(difference.map(|found| found.evidence("The first difference"))).collect()
}
