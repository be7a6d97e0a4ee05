//! Splits an output into numbers, words and symbols, and groups them into phrases.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use crate::kinds::program::numbers::without_padding;
use crate::text;

/// Equal for two spellings of one thing: `Day` and `days`, or `2.5` and `2.50`.
pub type Id = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Sort {
    Number,
    Word,
    /// One mark, or a whole line of them, as in a drawing.
    Symbol,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub sort: Sort,
    pub span: Range<usize>,
    pub id: Id,
    pub line: usize,
}

/// A line, or the part of one up to the end of a prompt or a sentence. Nobody types the input, so
/// a prompt shares its line with what is printed next.
#[derive(Clone, Debug)]
pub struct Phrase {
    pub tokens: Range<usize>,
    /// It ends in `:`, `?` or `>`.
    pub leads_in: bool,
    /// It has a word such as "enter".
    pub asks: bool,
}

impl Phrase {
    pub fn is_request(&self) -> bool {
        self.leads_in && self.asks
    }
}

/// How to read `1,234`. With a currency or a fraction it is always one number.
#[derive(Clone, Copy, PartialEq)]
pub enum Commas {
    Separate,
    Group,
}

pub struct Tokens<'a> {
    pub bytes: &'a [u8],
    pub all: Vec<Token>,
    pub phrases: Vec<Phrase>,
}

/// A kit stores these, so they must not change with the version of Rust.
pub fn hash(value: impl Hash) -> Id {
    let mut hasher = fnv::FnvHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

impl<'a> Tokens<'a> {
    pub fn of(bytes: &'a [u8], commas: Commas) -> Self {
        Self::with_opening(bytes, commas, 0)
    }

    /// Every output of this program starts with the same `opening` bytes. A label at their end that
    /// stands before a whole phrase is a prompt: "Amount: 3 dimes".
    pub fn with_opening(bytes: &'a [u8], commas: Commas, opening: usize) -> Self {
        let mut tokens = Self { bytes, all: Vec::new(), phrases: Vec::new() };
        let lines = bytes.split(|&byte| byte == b'\n');
        let whole_lines = lines.clone().map(<[u8]>::trim_ascii).collect();
        let mut start = 0;
        for (number, line) in lines.enumerate() {
            let scanned = scan(bytes, start..start + line.len(), number, commas);
            tokens.add_line(&scanned, opening, &whole_lines);
            start += line.len() + 1;
        }
        tokens
    }

    pub fn text(&self, token: &Token) -> &'a [u8] {
        &self.bytes[token.span.clone()]
    }

    fn add_line(&mut self, line: &[Token], opening: usize, whole_lines: &HashSet<&[u8]>) {
        let symbols_from = line.iter().rposition(|t| t.sort != Sort::Symbol).map_or(0, |at| at + 1);
        let (mut start, mut asks) = (0, false);
        for (index, token) in line.iter().enumerate() {
            let text = self.text(token);
            // "Input a number" asks, and "Invalid input" does not.
            asks |=
                is_one_of(text, REQUESTS) || index == start && is_one_of(text, "input type give");
            let previous = index.checked_sub(1).map(|at| &line[at]);
            let next = line.get(index + 1);
            let is_spaced = self.bytes.get(token.span.end) == Some(&b' ');
            let before_text = next.is_none_or(|next| next.sort == Sort::Word);
            let in_drawing = start >= symbols_from;
            let leads_in = match text {
                b">" | b"?" | b":" if in_drawing => index == start && next.is_none() && is_spaced,
                b">" => match previous {
                    Some(last) if last.sort == Sort::Number => asks,
                    Some(last) if self.text(last) == b"-" => asks || next.is_none(),
                    _ => next.is_none_or(|next| self.text(next) != b">" && self.text(next) != b"="),
                },
                b"?" => true,
                b"=" => is_spaced && before_text && previous.is_some_and(|t| self.text(t) == b"]"),
                b":" => {
                    let in_time = !is_spaced && previous.is_some_and(|t| t.sort == Sort::Number);
                    let opens = (token.span.end..line[line.len() - 1].span.end).contains(&opening)
                        && line.get(index + 2).is_some_and(|t| t.sort == Sort::Word);
                    let before_menu = self.starts_menu(&line[index + 1..], whole_lines);
                    before_text
                        || !in_time && (asks || opens || before_menu || index + 1 >= symbols_from)
                }
                _ => false,
            };
            let numbers_an_item = index == start + 1 && line[start].span.len() <= 2;
            let ends_sentence = !in_drawing
                && !numbers_an_item
                && is_spaced
                && before_text
                && b".!".contains(&text[0]);
            if leads_in || ends_sentence || next.is_none() {
                self.add_phrase(&line[start..=index], leads_in, asks);
                (start, asks) = (index + 1, false);
            }
        }
    }

    /// Whether the rest of a line is the top of a menu that is shown again after a prompt.
    fn starts_menu(&self, rest: &[Token], whole_lines: &HashSet<&[u8]>) -> bool {
        const MAX_TOKENS: usize = 80;
        static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
            text::byte_pattern(r"(?-u)^\W?1\W+[A-Za-z].{0,80}\n\W{0,9}2\W+[A-Za-z]")
        });
        let (Some(first), Some(last)) = (rest.first(), rest.last()) else { return false };
        rest.len() <= MAX_TOKENS
            && rest.iter().any(|token| token.sort == Sort::Word)
            && (whole_lines.contains(&self.bytes[first.span.start..last.span.end])
                || NUMBERED.is_match(&self.bytes[first.span.start..]))
    }

    fn add_phrase(&mut self, tokens: &[Token], leads_in: bool, asks: bool) {
        let start = self.all.len();
        match tokens {
            [first, .., last] if tokens.iter().all(|token| token.sort == Sort::Symbol) => {
                let id = hash(Vec::from_iter(tokens.iter().map(|token| token.id)));
                self.all.push(Token { span: first.span.start..last.span.end, id, ..first.clone() });
            }
            _ => self.all.extend_from_slice(tokens),
        }
        self.phrases.push(Phrase { tokens: start..self.all.len(), leads_in, asks });
    }
}

const REQUESTS: &str = "enter choose select please press";
const FILLERS: &str =
    "a an the is are was were be has have of it this that you your to at and with there";

fn is_one_of(word: &[u8], list: &str) -> bool {
    list.split(' ').any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
}

/// A word that only holds a sentence together. A capital `A` may be a grade.
pub fn is_filler(word: &[u8]) -> bool {
    word != b"A" && is_one_of(word, FILLERS)
}

pub fn is_negation(id: Id) -> bool {
    static IDS: LazyLock<[Id; 4]> = LazyLock::new(|| ["not", "no", "non", "never"].map(word_id));
    IDS.contains(&id)
}

fn scan(bytes: &[u8], line: Range<usize>, number: usize, commas: Commas) -> Vec<Token> {
    static GROUPED: LazyLock<Regex> =
        LazyLock::new(|| text::byte_pattern(r"^-?[0-9]{1,3}(,[0-9]{3})+(?-u:\b)"));
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        text::byte_pattern(concat!(
            r"-?[$€£]-?[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]+)?|-[$€£][0-9]+(?:\.[0-9]+)?",
            r"|-?[0-9]{1,3}(?:,[0-9]{3})+\.[0-9]+",
            r"|-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+][0-9]+|(?:st|nd|rd|th)(?-u:\b))?",
            r"|\x1b\[[0-9;]*[A-Za-z]",
            r"|[\p{L}\p{M}]+(?:['’]\p{L}+)?|\S|(?-u:[\x80-\xff])",
        ))
    });
    let mut tokens = Vec::new();
    let mut add =
        |sort, span: Range<usize>, id| tokens.push(Token { sort, span, id, line: number });
    let (mut at, mut after_escape) = (line.start, 0);
    while let Some(found) = TOKEN.find_at(&bytes[..line.end], at) {
        let mut span = found.range();
        let text = String::from_utf8_lossy(found.as_bytes());
        let joined = span.start > after_escape && bytes[span.start - 1].is_ascii_alphanumeric();
        let is_dash = joined || bytes[..span.start].ends_with(b"-");
        if text.starts_with("\x1b[") {
            // A colour, or the clearing of the screen.
            after_escape = span.end;
        } else if text.starts_with('-') && is_dash {
            span.end = span.start + 1;
            add(Sort::Symbol, span.clone(), hash(b"-".as_slice()));
        } else if text.contains(|c: char| c.is_ascii_digit()) {
            if commas == Commas::Group
                && let Some(grouped) = GROUPED.find(&bytes[span.start..line.end])
            {
                span.end = span.end.max(span.start + grouped.len());
            }
            add(Sort::Number, span.clone(), hash(without_padding(&digits(&bytes[span.clone()]))));
        } else if !text.starts_with(char::is_alphabetic) {
            add(Sort::Symbol, span.clone(), hash(found.as_bytes()));
        } else if let Some(verb) = negated_verb(&text) {
            let middle = span.start + verb;
            add(Sort::Word, span.start..middle, word_id(&text[..verb]));
            add(Sort::Word, middle..span.end, word_id("not"));
        } else {
            // The sign of a grade or a blood group: B+, AB-.
            let is_signed = text.len() <= 2
                && text.bytes().all(|byte| byte.is_ascii_uppercase())
                && matches!(
                    &bytes[span.end..line.end],
                    [b'+' | b'-'] | [b'+' | b'-', b' ' | b'.' | b',' | b')' | b'\r' | b'\t', ..]
                );
            span.end += usize::from(is_signed);
            add(Sort::Word, span.clone(), word_id(&String::from_utf8_lossy(&bytes[span.clone()])));
        }
        at = span.end;
    }
    tokens
}

/// The length of the verb in `isn't` or `cannot`.
fn negated_verb(word: &str) -> Option<usize> {
    if word.is_ascii() && is_one_of(word.as_bytes(), "cannot can't") {
        return Some("can".len());
    }
    let verb = word.strip_suffix("n't").or(word.strip_suffix("n’t"))?;
    Some(verb.len()).filter(|&length| length > 0)
}

/// A single letter keeps its case, since it is likelier a value than a word.
fn word_id(word: &str) -> Id {
    if word.chars().nth(1).is_none() {
        return hash(word);
    }
    let lower = word.to_lowercase();
    hash(lower.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(&lower))
}

/// A number without its currency, its commas or the ending of `2nd`.
pub fn digits(number: &[u8]) -> String {
    let kept = number.iter().filter(|byte| byte.is_ascii_digit() || b"-+.eE".contains(byte));
    kept.map(|&byte| char::from(byte)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(output: &str) -> String {
        let tokens = Tokens::of(output.as_bytes(), Commas::Separate);
        let phrase = |phrase: &Phrase| {
            let own = tokens.all[phrase.tokens.clone()].iter();
            Vec::from_iter(own.map(|token| String::from_utf8_lossy(tokens.text(token)))).join(" ")
        };
        Vec::from_iter(tokens.phrases.iter().map(phrase)).join(" | ")
    }

    #[test]
    fn a_prompt_ends_its_phrase_and_a_label_does_not() {
        assert_eq!(split("Enter n: 7 is odd. Sum: 3"), "Enter n : | 7 is odd . | Sum : 3");
        assert_eq!(split("Size? **\n* *\n3 > 2"), "Size ? | ** | * * | 3 > 2");
    }

    #[test]
    fn signs_and_commas_belong_to_a_number_only_where_a_reader_would_think_so() {
        assert_eq!(split("-5 1-5 -$2.50. 1,234.5 1,234"), "-5 1 - 5 -$2.50 . 1,234.5 1 , 234");
        assert_eq!(split("B+ isn't 2nd 1e-05"), "B+ is n't 2nd 1e-05");
    }
}
