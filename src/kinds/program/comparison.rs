//! When a line of a program's output counts as the expected one.

use std::sync::LazyLock;

use anyhow::Result;
use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use crate::engine::diff::{self, BlankLines, Difference};
use crate::pack::{Compare, Pack};

/// The pack's `[judge]` section.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    ignore_case: bool,
    tolerance: Option<f64>,
    relative_tolerance: Option<f64>,
    /// Whether the solution may end with a status other than 0.
    pub any_exit_status: bool,
}

#[derive(Clone, Copy, Serialize)]
pub struct Comparison {
    compare: Compare,
    pub options: Options,
}

impl Comparison {
    pub fn of(pack: &Pack) -> Result<Self> {
        let options: Options = pack.section("judge")?;
        for (key, value) in
            [("tolerance", options.tolerance), ("relative_tolerance", options.relative_tolerance)]
        {
            if let Some(value) = value.filter(|value| !(0.0..f64::INFINITY).contains(value)) {
                let cause = format!("`{key}` is {value}. Give a number from 0 up, such as 0.001.");
                return Err(pack.error(&format!("judge.{key}"), cause));
            }
        }
        Ok(Self { compare: pack.settings.compare, options })
    }

    pub fn first_difference<'a>(
        &self,
        expected: &'a [u8],
        actual: &'a [u8],
    ) -> Option<Difference<'a>> {
        diff::first_difference(expected, actual, self.blank_lines(), |a, b| self.same_line(a, b))
    }

    pub fn count_lines(&self, output: &[u8]) -> usize {
        diff::lines(output, self.blank_lines()).count()
    }

    fn blank_lines(&self) -> BlankLines {
        match self.compare {
            Compare::Words => BlankLines::Ignored,
            Compare::Exact => BlankLines::Compared,
        }
    }

    fn same_line(&self, expected: &[u8], actual: &[u8]) -> bool {
        let words = |line| <[u8]>::split(line, u8::is_ascii_whitespace).filter(|w| !w.is_empty());
        let same = |expected: &[u8], actual: &[u8]| self.same_text(expected, actual);
        expected == actual
            || match self.compare {
                Compare::Words => pairwise(words(expected), words(actual), same),
                Compare::Exact => same(expected, actual),
            }
    }

    /// With a tolerance, a number counts as one inside a word too, as in `$3.50,` or `x=1e-3`.
    fn same_text(&self, expected: &[u8], actual: &[u8]) -> bool {
        static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"-?([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?").unwrap()
        });
        if self.options.tolerance.or(self.options.relative_tolerance).is_none() {
            return self.same_letters(expected, actual);
        }
        pairwise(NUMBER.split(expected), NUMBER.split(actual), |a, b| self.same_letters(a, b))
            && pairwise(NUMBER.find_iter(expected), NUMBER.find_iter(actual), |a, b| {
                let [a, b] = [a, b].map(|number| String::from_utf8_lossy(number.as_bytes()));
                a == b || self.near(&a, &b)
            })
    }

    fn same_letters(&self, expected: &[u8], actual: &[u8]) -> bool {
        match (self.options.ignore_case, str::from_utf8(expected), str::from_utf8(actual)) {
            (false, ..) => expected == actual,
            (true, Ok(expected), Ok(actual)) => expected.to_lowercase() == actual.to_lowercase(),
            (true, ..) => expected.eq_ignore_ascii_case(actual),
        }
    }

    fn near(&self, expected: &str, actual: &str) -> bool {
        let finite = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
        let (Some(wanted), Some(got)) = (finite(expected), finite(actual)) else { return false };
        let relative = self.options.relative_tolerance.unwrap_or(0.0) * wanted.abs();
        let allowed = self.options.tolerance.unwrap_or(0.0).max(relative);
        match (expected.parse::<i128>(), actual.parse::<i128>()) {
            // Long whole numbers can differ and still be one float.
            (Ok(wanted), Ok(got)) => wanted.abs_diff(got) as f64 <= allowed,
            // 1.01 is within 0.01 of 1, though in binary it is a hair further.
            _ => (wanted - got).abs() <= allowed + f64::EPSILON * wanted.abs().max(got.abs()),
        }
    }
}

/// Whether two sequences are of one length and agree item by item.
fn pairwise<T>(
    mut expected: impl Iterator<Item = T>,
    mut actual: impl Iterator<Item = T>,
    same: impl Fn(T, T) -> bool,
) -> bool {
    expected.all(|one| actual.next().is_some_and(|other| same(one, other)))
        && actual.next().is_none()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Files;

    fn comparison(settings: &str) -> Result<Comparison> {
        let manifest = format!("kind = 'program'\n{settings}").into();
        Comparison::of(&Pack::from_files(
            "lab",
            Files::from([("assignment.toml".into(), manifest)]),
        )?)
    }

    #[track_caller]
    fn assert_agreement(settings: &str, pairs: &[(&str, &str, bool)]) {
        let comparison = comparison(settings).unwrap();
        for &(expected, actual, agree) in pairs {
            let difference = comparison.first_difference(expected.as_bytes(), actual.as_bytes());
            assert_eq!(difference.is_none(), agree, "{expected:?} and {actual:?}");
        }
    }

    #[test]
    fn words_forgive_spacing_and_nothing_else() {
        let pairs = [
            ("a b\nc\n", "\n a\tb \r\n\nc", true),
            ("a b", "ab", false),
            ("a b", "a b c", false),
            ("a b", "a\nb", false),
            ("a", "A", false),
            ("1.0", "1", false),
        ];
        assert_agreement("", &pairs);
    }

    #[test]
    fn exact_forgives_only_what_the_options_name() {
        let pairs = [("É 1.0\n", "é 1\n", true), ("a 1\n", "a  1\n", false), ("a\n", "a", false)];
        assert_agreement("compare = 'exact'\n[judge]\nignore_case = true\ntolerance = 0", &pairs);
    }

    #[test]
    fn a_tolerance_covers_finite_numbers_only() {
        let pairs = [
            ("1", "1.01", true),
            ("1", "1.011", false),
            ("$3.50, x=1e-3.", "$3.5, x=0.", true),
            ("$3.50", "3.50", false),
            ("-0.00", "0", true),
            ("-5", "5", false),
            ("1000", "1001", false),
            ("9007199254740993", "9007199254740992", false),
            ("inf nan", "inf nan", true),
            ("inf", "infinity", false),
            ("nan", "-nan", false),
            ("1.5", "nan", false),
            ("1e999", "2e999", false),
        ];
        assert_agreement("[judge]\ntolerance = 0.01", &pairs);
        let pairs = [("1000", "1001", true), ("1", "1.01", false), ("1", "1e308", false)];
        assert_agreement("[judge]\nrelative_tolerance = 1e-3", &pairs);
    }

    #[test]
    fn a_tolerance_that_is_no_distance_is_an_error() {
        for value in ["-1", "inf", "nan"] {
            let error = comparison(&format!("[judge]\ntolerance = {value}")).err().unwrap();
            assert!(error.to_string().contains("line 3: `tolerance` is"), "{error}");
        }
    }
}
