//! Looks at one line of output without regard to its spacing.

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
    const MOST: usize = 8;
    let mut found = Vec::new();
    let mut start = 0;
    for run in line.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() && found.len() < MOST {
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
