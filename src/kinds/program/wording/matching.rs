//! Holds a student's output to the key.

use std::collections::BTreeSet;
use std::ops::Range;

use super::key::{Answer, Key, Order, Vocabulary};
use super::labels::{MAX_LABELLED, phrase_order};
use super::reading::{Counts, Reading, Student};
use super::tokens::{Commas, Sort, Token, Tokens, digits};
use super::{Example, roles};
use crate::kinds::program::answers::Mismatch;
use crate::kinds::program::comparison::Comparison;

/// How many ways to pair the answers are followed at once.
const MAX_PAIRINGS: usize = 64;

/// A student's run on a case, with what is expected there.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub run: Example<'a>,
    pub expected: &'a [u8],
    pub key: &'a Key,
}

pub struct Matcher<'a> {
    pub vocabulary: &'a Vocabulary,
    pub comparison: &'a Comparison,
}

impl Matcher<'_> {
    /// Whether the output is wrong, whatever the program's wording may be.
    pub fn lacks_an_answer(&self, sample: Sample) -> bool {
        let has_every_answer = |commas| {
            let tokens = Tokens::of(sample.run.output, commas);
            let is_present = |sort| {
                let mut rest = tokens.all.iter();
                let mut due = sample.key.answers.iter().filter(|answer| answer.sort == sort);
                let may_move = sort == Sort::Number && sample.key.answers.len() <= MAX_LABELLED;
                due.all(|answer| {
                    if may_move {
                        rest = tokens.all.iter();
                    }
                    rest.any(|token| self.same(sample, answer, token))
                })
            };
            [Sort::Number, Sort::Word, Sort::Symbol].into_iter().all(is_present)
        };
        is_far_too_long(sample) || !ways_to_read_commas(sample).any(has_every_answer)
    }

    /// `others` are the program's runs on other cases, which show what its wording is.
    pub fn mismatch(&self, sample: Sample, others: &[Sample]) -> Option<Mismatch> {
        if sample.run.output == sample.expected {
            return None;
        }
        if is_far_too_long(sample) {
            return Some(Mismatch { expected: sample.key.spans(), actual: Vec::new(), right: 0 });
        }
        let samples = [&[sample], others].concat();
        let mut mismatches = Vec::new();
        for commas in ways_to_read_commas(sample) {
            mismatches.push(self.mismatch_with(&samples, commas)?);
        }
        mismatches.into_iter().rev().max_by_key(|mismatch| mismatch.right)
    }

    fn mismatch_with(&self, samples: &[Sample], commas: Commas) -> Option<Mismatch> {
        let outputs = roles::learn(&Vec::from_iter(samples.iter().map(|s| s.run)), commas);
        let keys: Vec<_> = samples.iter().map(|sample| sample.key).collect();
        let student = Student::new(&outputs, &keys, self.vocabulary);
        let is_right = |index: usize, reading| {
            let counts = student.read(index, reading);
            self.agrees(samples[index], &outputs[index].tokens, &counts)
        };
        let others = || 1..samples.len();
        let with_answers = || others().filter(|&index| !samples[index].key.answers.is_empty());
        for reading in Reading::ALL {
            if !is_right(0, reading) {
                continue;
            }
            let is_borne_out = !reading.is_guess()
                || 2 * others().filter(|&index| is_right(index, reading)).count() > others().len();
            // Silence is an answer only from a program that is seen to give others.
            let is_meant = !samples[0].key.answers.is_empty()
                || with_answers().next().is_none()
                || with_answers().any(|index| is_right(index, reading));
            if is_borne_out && is_meant {
                return None;
            }
        }
        let (sample, tokens) = (samples[0], &outputs[0].tokens);
        let shown =
            Reading::ALL.into_iter().filter(|reading| !reading.is_guess()).flat_map(|reading| {
                let counts = student.read(0, reading);
                [Order::AsPrinted, sample.key.order]
                    .map(|order| self.pair_up(sample, tokens, &counts, order))
            });
        // The likeliest has as many answers as are due, and words where words are due.
        shown.min_by_key(|shown| {
            let is_number = |output: &[u8], span: &Range<usize>| {
                output[span.clone()].iter().any(u8::is_ascii_digit)
            };
            let pairs = shown.expected.iter().zip(&shown.actual);
            let unlike = pairs.filter(|(due, given)| {
                is_number(sample.expected, due) != is_number(tokens.bytes, given)
            });
            (shown.actual.len().abs_diff(shown.expected.len()), unlike.count())
        })
    }

    fn same(&self, sample: Sample, answer: &Answer, token: &Token) -> bool {
        let expected = sample.expected.get(answer.span.clone()).unwrap_or_default();
        let actual = &sample.run.output[token.span.clone()];
        answer.sort == token.sort
            && match answer.sort {
                Sort::Number => {
                    let tolerance =
                        self.comparison.tolerance_at(sample.expected, answer.span.clone());
                    expected == actual
                        || tolerance.allows(digits(expected).as_bytes(), digits(actual).as_bytes())
                }
                Sort::Word if answer.is_exact => self.comparison.same_letters(expected, actual),
                _ => answer.id == token.id || self.comparison.same_letters(expected, actual),
            }
    }

    fn agrees(&self, sample: Sample, tokens: &Tokens, counts: &[Counts]) -> bool {
        let in_order = |order: Order| {
            let (due, given) = arrange(sample, tokens, counts, order);
            // Each number is how many answers one way of pairing has used up.
            let mut pairings = BTreeSet::from([0]);
            for (token, counts) in given {
                let fits =
                    |&&used: &&usize| due.get(used).is_some_and(|a| self.same(sample, a, token));
                let advanced: Vec<_> = pairings.iter().filter(fits).map(|used| used + 1).collect();
                if counts == Counts::Must {
                    pairings.clear();
                }
                pairings.extend(advanced);
                while pairings.len() > MAX_PAIRINGS {
                    pairings.pop_first();
                }
            }
            pairings.contains(&due.len())
        };
        in_order(Order::AsPrinted)
            || sample.key.order != Order::AsPrinted && in_order(sample.key.order)
    }

    /// What to show as the program's answers.
    fn pair_up(
        &self,
        sample: Sample,
        tokens: &Tokens,
        counts: &[Counts],
        order: Order,
    ) -> Mismatch {
        let (due, given) = arrange(sample, tokens, counts, order);
        let musts = given.iter().filter(|(_, counts)| *counts == Counts::Must).count();
        let mut room = due.len().saturating_sub(musts);
        let (mut actual, mut right): (Vec<Range<usize>>, _) = (Vec::new(), 0);
        for (token, counts) in given {
            let fits = due.get(actual.len()).is_some_and(|answer| self.same(sample, answer, token));
            if counts == Counts::Must || fits && room > 0 {
                room -= usize::from(counts == Counts::May);
                right += usize::from(fits && right == actual.len());
                actual.push(token.span.clone());
            }
        }
        Mismatch { expected: due.iter().map(|answer| answer.span.clone()).collect(), actual, right }
    }
}

/// The expected answers, and the tokens that may be the program's, in the order of comparison.
fn arrange<'a>(
    Sample { key, expected, .. }: Sample<'a>,
    tokens: &'a Tokens,
    counts: &[Counts],
    order: Order,
) -> (Vec<&'a Answer>, Vec<(&'a Token, Counts)>) {
    let rank = |sort: Sort, line: usize| match order {
        Order::Any => (0, sort != Sort::Number),
        Order::ByLine => (line, sort != Sort::Number),
        Order::AsPrinted => (0, false),
    };
    let mut due: Vec<_> = key.answers.iter().collect();
    due.sort_by_key(|answer| rank(answer.sort, answer.line));
    let phrases = phrase_order(key, expected, tokens, counts).into_iter();
    let places = phrases.flat_map(|phrase| tokens.phrases[phrase].tokens.clone());
    let given = places.map(|at| (&tokens.all[at], counts[at]));
    let mut given: Vec<_> = given.filter(|(_, counts)| *counts != Counts::Never).collect();
    given.sort_by_key(|(token, _)| rank(token.sort, token.line));
    (due, given)
}

/// No banner is this long, and reading megabytes token by token would take far more memory.
pub fn max_length(expected: usize) -> usize {
    10 * expected + 100_000
}

fn is_far_too_long(sample: Sample) -> bool {
    sample.run.output.len() > max_length(sample.expected.len())
}

fn ways_to_read_commas(sample: Sample) -> impl Iterator<Item = Commas> {
    let is_group =
        |bytes: &[u8]| bytes[1] == b',' && bytes.iter().filter(|b| b.is_ascii_digit()).count() == 4;
    let has_group = sample.run.output.windows(5).any(is_group);
    [Commas::Separate].into_iter().chain(has_group.then_some(Commas::Group))
}
