//! Where a source's comments stand, and which of them head the file or a function.

use std::collections::{BTreeMap, BTreeSet};

use super::preprocess::Expanded;
use super::words_of;
use crate::cpp::{self, TokenKind};

/// Whether a comment heads a file or a function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Comment {
    Absent,
    /// One stands a little further in, and may be meant as the heading.
    Nearby,
    Heading,
}

pub struct Comments {
    pub opening: Comment,
    /// For a line of code, how many lines of comment lead up to it.
    above: BTreeMap<usize, usize>,
    /// The lines on which a comment follows code.
    beside: BTreeSet<usize>,
}

impl Comments {
    pub fn of(source: &str) -> Self {
        const BLOCK_LINES: usize = 3;
        let (mut above, mut beside) = (BTreeMap::new(), BTreeSet::new());
        let (mut opening, mut waiting, mut is_first) = (None, 0, true);
        for token in cpp::tokens(source.as_bytes()) {
            match token.kind {
                TokenKind::Comment if !says_something(&token.text) => {}
                TokenKind::Comment if token.starts_line => waiting += token.text.lines().count(),
                TokenKind::Comment => drop(beside.insert(token.line)),
                _ if token.starts_line => {
                    // A block that follows only `#include` and `using` lines may be the heading.
                    opening = opening.or(match waiting {
                        1.. if is_first => Some(Comment::Heading),
                        BLOCK_LINES.. => Some(Comment::Nearby),
                        _ if token.is("#") || token.is("using") => None,
                        _ => Some(Comment::Absent),
                    });
                    above.extend((waiting > 0).then_some((token.line, waiting)));
                    (waiting, is_first) = (0, false);
                }
                _ => {}
            }
        }
        Self { opening: opening.unwrap_or(Comment::Absent), above, beside }
    }

    /// `head` is a function's tokens up to its `body`, which is empty for a prototype.
    pub fn of_function(&self, head: &[Expanded], body: &[Expanded]) -> Comment {
        let is_above = |token: &Expanded| token.starts_line && self.above.contains_key(&token.line);
        let is_beside = |token: &Expanded| self.beside.contains(&token.line);
        if head.first().is_some_and(is_above)
            || head.last().is_some_and(is_beside)
            || body.first().is_some_and(|open| is_above(open) || is_beside(open))
        {
            Comment::Heading
        } else if body.get(1).is_some_and(is_above) {
            Comment::Nearby
        } else {
            Comment::Absent
        }
    }
}

/// A row of stars, or a label such as `Function prototypes`, describes nothing.
fn says_something(comment: &str) -> bool {
    const LABELS: [&str; 5] = ["function", "prototype", "declaration", "definition", "forward"];
    words_of(comment).iter().any(|word| !LABELS.contains(&word.trim_end_matches('s')))
}
