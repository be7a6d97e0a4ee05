//! When a printed number counts as the expected one.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;
use serde::Serialize;

use crate::text;

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| text::byte_pattern(r"-?([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?"));

/// The default allows no distance: `2.50` equals `2.5`, and nothing else does.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl Tolerance {
    /// Whether two texts agree, where `same_text` compares what lies between their numbers. A
    /// number counts inside a word too, as in `$3.50,` or `x=1e-3`.
    pub fn same(
        self,
        expected: &[u8],
        actual: &[u8],
        same_text: impl Fn(&[u8], &[u8]) -> bool,
    ) -> bool {
        pairwise(NUMBER.split(expected), NUMBER.split(actual), same_text)
            && pairwise(NUMBER.find_iter(expected), NUMBER.find_iter(actual), |wanted, got| {
                wanted.as_bytes() == got.as_bytes()
                    || !is_in_group(expected, wanted.range())
                        && self.allows(wanted.as_bytes(), got.as_bytes())
            })
    }

    /// Leading zeros make digits text: `05` is not `5`, and `0110` is not near `0111`.
    pub fn allows(self, expected: &[u8], actual: &[u8]) -> bool {
        let (Ok(expected), Ok(actual)) = (str::from_utf8(expected), str::from_utf8(actual)) else {
            return false;
        };
        let [wanted_digits, got_digits] = [expected, actual].map(whole_digits);
        let is_padded = |digits: &str| digits.len() > 1 && digits.starts_with('0');
        if is_padded(wanted_digits) || is_padded(got_digits) {
            let has_fraction = expected.contains('.');
            if wanted_digits != got_digits || !has_fraction {
                return expected == actual;
            }
        }
        let finite = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
        let (Some(wanted), Some(got)) = (finite(expected), finite(actual)) else {
            return expected == actual;
        };
        let allowed = self.absolute.max(self.relative * wanted.abs());
        // Long numbers can differ and still be one float.
        if allowed == 0.0 && !(expected.contains(['e', 'E']) || actual.contains(['e', 'E'])) {
            return without_padding(expected) == without_padding(actual);
        }
        match (expected.parse::<i128>(), actual.parse::<i128>()) {
            (Ok(wanted), Ok(got)) => wanted.abs_diff(got) as f64 <= allowed,
            _ if wanted_digits.len() > 38 && self.relative == 0.0 => {
                without_padding(expected) == without_padding(actual)
            }
            // 1.01 is within 0.01 of 1, though in binary it is a hair further.
            _ => (wanted - got).abs() <= allowed + f64::EPSILON * wanted.abs().max(got.abs()),
        }
    }
}

fn whole_digits(number: &str) -> &str {
    number.trim_start_matches('-').split(['.', 'e', 'E']).next().unwrap_or_default()
}

/// The sign, the whole part and the fraction, alike for `2.50` and `2.5`, and for `-0.0` and `0`.
pub fn without_padding(number: &str) -> (bool, &str, &str) {
    let digits = number.trim_start_matches('-');
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let whole = if whole == "0" { "" } else { whole };
    let fraction =
        if fraction.contains(['e', 'E']) { fraction } else { fraction.trim_end_matches('0') };
    (number.starts_with('-') && !(whole.is_empty() && fraction.is_empty()), whole, fraction)
}

/// Whether these digits are one group of several, as in `9:30`, `1,234`, `555-1234` or `1.2.3`.
pub fn is_in_group(text: &[u8], number: Range<usize>) -> bool {
    let (before, own, after) = (&text[..number.start], &text[number.clone()], &text[number.end..]);
    let digits = |text: &[u8]| text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let has_fraction = own.contains(&b'.');
    let joins_next = match after {
        [b'.', rest @ ..] => digits(rest) > 0,
        [b':' | b'/' | b'-', rest @ ..] => digits(rest) > 0 && !has_fraction,
        [b',', rest @ ..] => digits(rest) == 3 && !has_fraction,
        _ => false,
    };
    let joins_last = match before {
        [.., last] if last.is_ascii_digit() => own.starts_with(b".") || !has_fraction,
        [.., last, b':' | b'/' | b'-'] => last.is_ascii_digit() && !has_fraction,
        [.., last, b'.'] => last.is_ascii_digit(),
        [.., last, b','] => last.is_ascii_digit() && digits(own) == 3 && !has_fraction,
        _ => false,
    };
    joins_next || joins_last
}

/// Whether two sequences are of one length and agree item by item.
pub fn pairwise<T>(
    mut expected: impl Iterator<Item = T>,
    mut actual: impl Iterator<Item = T>,
    same: impl Fn(T, T) -> bool,
) -> bool {
    expected.all(|one| actual.next().is_some_and(|other| same(one, other)))
        && actual.next().is_none()
}
