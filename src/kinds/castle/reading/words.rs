//! Looks at one line of output without regard to its spacing.

use std::sync::LazyLock;

use regex::bytes::Regex;

/// The line's bytes without any spacing.
pub fn squeezed(line: &[u8]) -> impl Iterator<Item = u8> {
    line.iter().copied().filter(|byte| !byte.is_ascii_whitespace())
}

pub fn same_but_spacing(one: &[u8], other: &[u8]) -> bool {
    one == other || squeezed(one).eq(squeezed(other))
}

/// The whole numbers in a line. A dash that joins two things, as in `12-40`, is no sign.
pub fn numbers(line: &[u8]) -> Vec<i64> {
    // No line of a game holds more, so a longer list would only cost memory.
    const MAX: usize = 8;
    let mut found = Vec::new();
    let mut start = 0;
    for run in line.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() && found.len() < MAX {
            let size = run.iter().fold(0i64, |sum, digit| {
                sum.saturating_mul(10).saturating_add(i64::from(digit - b'0'))
            });
            let negative = matches!(line[..start], [.., before, b'-'] if !before.is_ascii_alphanumeric() && before != b'-');
            found.push(if negative { -size } else { size });
        }
        start += run.len();
    }
    found
}

/// Whether the line holds any of these lower-case words, in any letter case.
pub fn mentions(line: &[u8], words: &[&str]) -> bool {
    let holds = |word: &[u8]| line.windows(word.len()).any(|part| part.eq_ignore_ascii_case(word));
    words.iter().any(|word| holds(word.as_bytes()))
}

/// Whether a line starts with the word Draw and, labels aside, holds just these healths in order.
pub fn states_draw(line: &[u8], health: [i32; 2]) -> bool {
    static DRAW: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"(?-u)^\s*(?i:draw)([^a-z]|$)").ok());
    // A label's digit stands alone, unless the line has no spacing at all.
    static LABELS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        let name = r"castle|player|side|team|army|tower";
        [
            format!(r"(?i-u)(({name})[\s#_-]*|health|hp|\b[chp])[12](?<next>\D|$)"),
            format!(r"(?i-u)(({name})[\s#_-]*|c)[12]"),
            format!(r"(?i-u)({name}|health|hp)[\s#_-]*[12](?<next>\D|$)"),
        ]
        .iter()
        .filter_map(|pattern| Regex::new(pattern).ok())
        .collect()
    });
    let holds_healths = |line: &[u8]| {
        let run_together = format!("{}{}", health[0], health[1]).into_bytes();
        let found = numbers(line);
        found == health.map(i64::from)
            || found.len() == 1 && squeezed(line).filter(u8::is_ascii_digit).eq(run_together)
    };
    matches!(line.trim_ascii_start().first(), Some(b'D' | b'd'))
        && DRAW.as_ref().is_some_and(|draw| draw.is_match(line))
        && (holds_healths(line)
            || LABELS.iter().any(|label| holds_healths(&label.replace_all(line, b"x$next"))))
}
