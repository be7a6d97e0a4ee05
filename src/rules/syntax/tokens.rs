//! Splits a source into tokens, and notes where comments stood.

use std::borrow::Cow;

use super::words_of;

#[derive(Clone, Default)]
pub struct Token<'a> {
    pub text: Cow<'a, str>,
    pub file: usize,
    pub line: usize,
    pub starts_line: bool,
    pub after_space: bool,
    /// How many lines of comment, with no code before them, lead up to this token.
    pub comment_lines_above: usize,
    /// Whether a comment follows on the same line.
    pub comment_beside: bool,
    pub from_macro: bool,
}

impl Token<'_> {
    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }

    pub fn is_name(&self) -> bool {
        self.text.starts_with(|c: char| is_name_part(c) && !c.is_ascii_digit())
    }

    pub fn starts_directive(&self) -> bool {
        self.starts_line && self.is("#")
    }
}

const OPERATORS: [&str; 26] = [
    "<<=", ">>=", "<=>", "...", "->*", "::", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=",
    "&&", "||", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##",
];

/// Gives at most `most` tokens.
pub fn split(text: &str, file: usize, most: usize) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut next = Token { starts_line: true, ..Token::default() };
    let (mut rest, mut line) = (text, 1);
    while let Some(first) = rest.chars().next().filter(|_| tokens.len() < most) {
        let length = if let Some(length) = comment_length(rest) {
            let comment = &rest[..length];
            match tokens.last_mut() {
                _ if !says_something(comment) => {}
                Some(last) if !next.starts_line => last.comment_beside = true,
                _ => next.comment_lines_above += comment.lines().count(),
            }
            next.after_space = true;
            length
        } else if rest.starts_with("\\\n") {
            2
        } else if first.is_whitespace() || first.is_control() {
            next.starts_line |= first == '\n';
            next.after_space = true;
            first.len_utf8()
        } else {
            let (length, shown) = token_at(rest, first);
            tokens.push(Token { text: shown.into(), file, line, ..std::mem::take(&mut next) });
            length
        };
        line += rest[..length].bytes().filter(|&byte| byte == b'\n').count();
        rest = &rest[length..];
    }
    tokens
}

/// A row of stars, or a label such as `Function prototypes`, describes nothing.
fn says_something(comment: &str) -> bool {
    const LABELS: [&str; 5] = ["function", "prototype", "declaration", "definition", "forward"];
    words_of(comment).iter().any(|word| !LABELS.contains(&word.trim_end_matches('s')))
}

fn comment_length(text: &str) -> Option<usize> {
    if let Some(inside) = text.strip_prefix("/*") {
        return Some(inside.find("*/").map_or(text.len(), |end| end + 4));
    }
    text.starts_with("//").then(|| {
        let mut ends = text.match_indices('\n').map(|(at, _)| at);
        ends.find(|&at| !text[..at].ends_with('\\')).unwrap_or(text.len())
    })
}

/// The length of the token that starts `text`, and its text without a literal's prefix.
fn token_at(text: &str, first: char) -> (usize, &str) {
    let length = if first == '"' || first == '\'' {
        quoted_length(text, first)
    } else if text.strip_prefix('.').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit()) {
        number_length(text)
    } else if is_name_part(first) {
        let (name, after) = text.split_at(text.find(|c| !is_name_part(c)).unwrap_or(text.len()));
        match (name, after.chars().next()) {
            ("R" | "LR" | "uR" | "UR" | "u8R", Some('"')) => {
                return (name.len() + raw_length(after), "\"\"");
            }
            ("L" | "u" | "U" | "u8", Some(quote @ ('"' | '\''))) => {
                let length = quoted_length(after, quote);
                return (name.len() + length, &after[..length]);
            }
            _ => name.len(),
        }
    } else {
        let operator = OPERATORS.iter().find(|operator| text.starts_with(*operator));
        operator.map_or(first.len_utf8(), |operator| operator.len())
    };
    (length, &text[..length])
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

/// A literal that is never closed ends with its line.
fn quoted_length(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            '\n' => return at,
            _ if character == quote => return at + 1,
            _ => {}
        }
    }
    text.len()
}

fn raw_length(text: &str) -> usize {
    let closing = text[1..].split_once('(').map(|(mark, _)| format!("){mark}\""));
    closing.and_then(|closing| Some(text.find(&closing)? + closing.len())).unwrap_or(text.len())
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let continues = |at: usize| match bytes[at] {
        b'+' | b'-' => bytes[at - 1].eq_ignore_ascii_case(&b'e'),
        b'\'' => bytes.get(at + 1).is_some_and(u8::is_ascii_alphanumeric),
        byte => byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'_',
    };
    (1..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}
