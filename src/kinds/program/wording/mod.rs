//! `wording = "free"`: only the answers count, and the rest of the output is the student's own.
//!
//! The same method is used twice. The solution's outputs, side by side, show which of their tokens
//! are answers: that is the `Key`. A student's outputs, side by side, show which of theirs are
//! wording, so that the 3 of "Homework 3" is neither taken for an answer nor held against them.

mod columns;
mod key;
mod labels;
mod matching;
mod reading;
mod roles;
mod shapes;
#[cfg(test)]
mod tests;
mod tokens;

pub use key::{Key, Vocabulary, learn};
pub use matching::{Matcher, Sample, max_length};

/// One run of a program.
#[derive(Clone, Copy)]
pub struct Example<'a> {
    /// Its arguments, standard input and files.
    pub input: &'a [u8],
    pub output: &'a [u8],
}

/// What a token is to the program that printed it.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    /// Part of a prompt, a banner or a label that is printed whatever the answer.
    Wording,
    /// A word of a changing phrase that its rivals share: the "grade" of "an A grade".
    Label,
    /// A small word or a mark that comes and goes with an answer.
    Filler,
    /// A value that is the same in every output.
    Constant,
    /// A value copied from the input.
    Echo,
    /// A value that counts the rounds of a loop.
    Counter,
    Answer,
}
