//! Says what is wrong with a run, and shows it.

use super::case::Case;
use super::outcome::Fault;
use super::written::{STDOUT, Written};
use crate::engine::contrast::quoted;
use crate::engine::diff::{Difference, Line};
use crate::evidence::Evidence;
use crate::text;

const MAX_LINES: usize = 15;

pub fn hidden(stream: &str) -> String {
    if stream == STDOUT {
        "The output is not the expected one."
    } else {
        "An output file is not the expected one."
    }
    .to_owned()
}

pub fn status(case: &Case, status: i32) -> String {
    match (case.given.hidden, status) {
        (true, _) => "The exit status is not the expected one.".to_owned(),
        (_, 0) => {
            "The program ended with status 0, which means success, but here it should report a \
                   failure. Look at what main returns."
                .to_owned()
        }
        _ => format!(
            "The program ended with status {status}, which means failure, but here it should end \
             with 0. Look at what main returns."
        ),
    }
}

pub fn fault(fault: &Fault, stream: &str, actual: &Written, wrote_errors: bool) -> String {
    let name = text::printable(stream);
    let is_empty = actual.streams.get(stream).is_some_and(Vec::is_empty);
    let sentence = match fault {
        Fault::NotWritten => {
            return format!(
                "The program did not write the file {name}. Look at the name that it opens: it must be \
                 exactly that, in the folder where the program starts."
            );
        }
        Fault::Rejected(rejection) if !rejection.for_student.is_empty() => {
            format!("The output was not accepted: {}", rejection.for_student)
        }
        _ if is_empty && stream != STDOUT => {
            return format!(
                "The file {name} is empty. Look at whether it is written to, and closed."
            );
        }
        _ if is_empty => {
            let aside = if wrote_errors { " What goes to cerr is not compared." } else { "" };
            format!("The program printed nothing.{aside}")
        }
        Fault::Rejected(_) => "The output is not one of the right answers.".to_owned(),
        Fault::Bytes(equal) => format!("The first {equal} bytes are right, and the next is not."),
        Fault::Answers(mismatch, expected, actual) => mismatch.in_words(expected, actual),
        Fault::Lines(difference) => {
            lines(difference, if stream == STDOUT { "output" } else { "file" })
        }
    };
    if stream == STDOUT { sentence } else { format!("The file {name} is wrong. {sentence}") }
}

fn lines(difference: &Difference, noun: &str) -> String {
    // Where the output's last line lacks its newline, one side has an empty line more.
    let is_empty = |line: Line| line.text.is_empty();
    match (difference.expected, difference.actual) {
        (Some(expected), Some(actual)) => format!(
            "Line {} should be {}, but it is {}.",
            actual.number,
            quoted(expected.text, actual.text),
            quoted(actual.text, expected.text)
        ),
        (Some(expected), None) if is_empty(expected) => {
            format!("The {noun} ends too soon: a line break is missing at its end.")
        }
        (Some(expected), None) => {
            format!(
                "The {noun} ends too soon. The next line should be {}.",
                quoted(expected.text, b"")
            )
        }
        (None, Some(actual)) if !is_empty(actual) => {
            format!(
                "The {noun} should end before line {}, {}.",
                actual.number,
                quoted(actual.text, b"")
            )
        }
        (None, _) => format!("The {noun} has a line break too many at its end."),
    }
}

/// What the program was given.
pub fn given(case: &Case) -> Vec<Evidence> {
    const MAX_FILES: usize = 3;
    let input = &case.given.input;
    let arguments = shlex::try_join(input.arguments.iter().map(String::as_str)).unwrap_or_default();
    let main = input
        .main
        .iter()
        .map(|main| ("The main that calls your code".to_owned(), &main.source[..]));
    let typed =
        [("Arguments".to_owned(), arguments.as_bytes()), ("Input".to_owned(), &input.stdin)];
    let files = input.files.iter().take(MAX_FILES);
    let files =
        files.map(|(name, content)| (format!("The file {}", text::printable(name)), &content[..]));
    let shown = main.chain(typed).chain(files).filter(|(_, content)| !content.is_empty());
    shown.map(|(title, content)| excerpt(title, content)).collect()
}

pub fn evidence(fault: Fault, stream: &str, case: &Case, actual: &Written) -> Vec<Evidence> {
    let name = text::printable(stream);
    let place = if stream == STDOUT { String::new() } else { format!(" in {name}") };
    match fault {
        Fault::Lines(difference) => {
            vec![difference.evidence(format!("The first difference{place}"))]
        }
        Fault::Answers(mismatch, expected, actual) => {
            let title = format!("The answers{place} are marked; the other words are up to you");
            vec![mismatch.evidence(&title, &expected, &actual)]
        }
        Fault::NotWritten => {
            vec![excerpt(format!("What {name} should hold"), &case.expected.streams[stream])]
        }
        Fault::Rejected(_) => {
            let outputs =
                [("Your output", actual.stdout()), ("One right output", case.expected.stdout())];
            let outputs = outputs.into_iter().filter(|(_, content)| !content.is_empty());
            outputs.map(|(title, content)| excerpt(title.to_owned(), content)).collect()
        }
        Fault::Bytes(_) => Vec::new(),
    }
}

fn excerpt(title: String, content: &[u8]) -> Evidence {
    Evidence::Text { title, text: text::excerpt(content, MAX_LINES) }
}
