//! Shows a text beside the one that it should have been, so that the two never look alike.

use std::collections::HashSet;

use crate::text;

/// `own` in quotes, for a message that also quotes `other`.
pub fn quoted(own: &[u8], other: &[u8]) -> String {
    format!("\"{}\"", against(own, other, 60))
}

/// At most `width` characters of `own`, around the place where it parts from `other`. What could
/// be mistaken there is named: a doubled or last space, and characters beyond ASCII.
pub fn against(own: &[u8], other: &[u8], width: usize) -> String {
    let parting = parting(own, other);
    let from = if parting + (width / 4).min(20) < width {
        0
    } else {
        char_start(own, parting - width / 3)
    };
    shown(own, other, from, width)
}

/// As `against`, but from the start of `own`.
pub fn from_start(own: &[u8], other: &[u8], width: usize) -> String {
    shown(own, other, 0, width)
}

fn shown(own: &[u8], other: &[u8], from: usize, width: usize) -> String {
    const MAX_NAMED: usize = 3;
    let parting = parting(own, other);
    let to = char_start(own, own.len().min(from + 4 * width + 4));
    let nearby = other.get(parting.saturating_sub(4 * width)..).unwrap_or_default();
    let nearby = String::from_utf8_lossy(&nearby[..nearby.len().min(8 * width)]);
    let in_other: HashSet<_> = nearby.chars().collect();

    let mut shown = if from > 0 { "...".to_owned() } else { String::new() };
    let (mut at, mut named) = (from, 0);
    for chunk in own[from..to].utf8_chunks() {
        for character in chunk.valid().chars() {
            let end = at + character.len_utf8();
            let is_first = at == parting && !other.is_empty();
            let is_new = !other.is_empty() && !in_other.contains(&character) && named < MAX_NAMED;
            let is_unseen = || {
                own[..at].last().is_none_or(|&last| last == b' ')
                    || own[at..].trim_ascii().is_empty()
            };
            let printable = text::printable(&own[at..end]);
            shown += &match character {
                ' ' if is_first && is_unseen() => "<space>".to_owned(),
                '\\' if is_first => "\\\\".to_owned(),
                _ if character.is_ascii() || printable.starts_with('\\') => printable,
                _ if character.is_whitespace() => format!("<U+{:04X}>", u32::from(character)),
                _ if is_first || is_new => {
                    named += 1;
                    format!("{character}<U+{:04X}>", u32::from(character))
                }
                _ => printable,
            };
            at = end;
        }
        shown += &text::printable(chunk.invalid());
        at += chunk.invalid().len();
    }
    text::clip(&shown, width)
}

/// Where in `own` the first difference is, passing over spacing unless nothing else differs.
fn parting(own: &[u8], other: &[u8]) -> usize {
    let words = |text| <[u8]>::split(text, u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let common = |a: &[u8], b: &[u8]| a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let offset = |word: &[u8]| word.as_ptr().addr() - own.as_ptr().addr();
    let mut others = words(other);
    let differing = words(own).find_map(|word| match others.next() {
        Some(other) if other == word => None,
        other => Some(offset(word) + common(word, other.unwrap_or_default())),
    });
    let is_shorter = || others.next().map(|_| own.trim_ascii_end().len());
    char_start(own, differing.or_else(is_shorter).unwrap_or_else(|| common(own, other)))
}

fn char_start(text: &[u8], at: usize) -> usize {
    let is_inside = |at: &usize| text.get(*at).is_some_and(|byte| byte & 0xc0 == 0x80);
    (at.saturating_sub(3)..=at).rev().find(|at| !is_inside(at)).unwrap_or(at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_that_look_alike_are_told_apart() {
        for (one, other, shown) in [
            ("Total\u{a0}due", "Total due", "a0"),
            ("Tot\u{430}l", "Total", "u+0430"),
            ("cafe\u{301}", "caf\u{e9}", "301"),
            ("1\u{2013}2", "1-2", "u+2013"),
            ("it\u{2019}s", "it's", "u+2019"),
            ("soft\u{ad}", "soft", "ad"),
            ("a  b", "a b", "a <space>b"),
            ("a ", "a", "a<space>"),
            (" a", "a", "<space>a"),
            ("a\\tb", "a\tb", "a\\\\tb"),
        ] {
            let long = "word  ".repeat(100);
            let spaced = if one.is_ascii() { "" } else { &long };
            let [one, other] =
                [format!("{spaced}{one}"), format!("{}{other}", spaced.replace("  ", " "))];
            let quoted = quoted(one.as_bytes(), other.as_bytes());
            assert!(quoted.to_lowercase().contains(shown), "{quoted}");
        }
    }

    #[test]
    fn a_plain_difference_is_shown_as_it_is() {
        assert_eq!(quoted("été: 5 a".as_bytes(), "été: 56 a".as_bytes()), "\"été: 5 a\"");
    }
}
