//! Describes a difference as one of lines, where the game is right or cannot be read.

use super::{Account, Topic, frame_name};
use crate::engine::contrast;
use crate::engine::diff::Difference;
use crate::kinds::castle::reading::Reading;
use crate::kinds::castle::reading::words::{same_but_spacing, squeezed};
use crate::text;

/// Room for the status line, but not for a row of the grid.
const LONGEST_QUOTE: usize = 100;

pub fn describe(expected: &Reading, first: &Difference) -> Account {
    let message = match (first.expected, first.actual) {
        (Some(right), Some(given)) if same_but_spacing(right.text, given.text) => {
            let alike = right.text.iter().zip(given.text).take_while(|(a, b)| a == b).count();
            format!(
                "line {} is spaced differently, from character {} on. This summary compares spacing too.",
                given.number,
                alike + 1
            )
        }
        (Some(right), Some(given)) => {
            format!(
                "line {} should be {}, but is {}.",
                given.number,
                role(right.text),
                quote(given.text, right.text)
            )
        }
        (Some(right), None) if right.text.is_empty() => {
            "the last line lacks its line break.".to_owned()
        }
        (Some(right), None) => format!("the output ends where {} should follow.", role(right.text)),
        (None, Some(given)) => {
            format!(
                "the output should have ended, but line {} is {}.",
                given.number,
                quote(given.text, b"")
            )
        }
        (None, None) => "the output differs.".to_owned(),
    };
    let frame = first
        .expected
        .and_then(|line| expected.frame_ends.iter().position(|&end| line.number <= end));
    let place = match frame {
        Some(index) => frame_name(index),
        None if expected.has_errors() => "Load error".to_owned(),
        None if expected.broken => "Output".to_owned(),
        None => "End of the game".to_owned(),
    };
    Account::new(Topic::Wording, format!("{place}: {message}"))
}

fn role(expected: &[u8]) -> String {
    let label = expected.trim_ascii().split(u8::is_ascii_whitespace).next().unwrap_or_default();
    if label.is_empty() || !label.iter().all(u8::is_ascii_digit) {
        quote(expected, b"")
    } else if squeezed(expected).all(|byte| byte.is_ascii_digit()) {
        "the column numbers 0 to 39".to_owned()
    } else {
        format!("row {} of the grid (its number, then 40 cells)", text::printable(label))
    }
}

/// `other` is the line that it should have been, if there is one.
fn quote(line: &[u8], other: &[u8]) -> String {
    let start = &line[..line.len().min(8 * LONGEST_QUOTE)];
    let words = start.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    match words.collect::<Vec<_>>().join(&b' ') {
        blank if blank.is_empty() => "a blank line".to_owned(),
        words => format!("\"{}\"", contrast::from_start(&words, other, LONGEST_QUOTE)),
    }
}
