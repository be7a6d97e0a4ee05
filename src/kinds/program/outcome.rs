//! Judges one run on one case.

use anyhow::Result;

use super::answers::{self, Mismatch};
use super::case::Case;
use super::checker::{self, Rejection};
use super::method::Method;
use super::wording::{Example, Matcher, Sample};
use super::written::{STDOUT, Written};
use super::{Console, explain};
use crate::engine::diff::Difference;
use crate::engine::{Outcome, Run, Subject};
use crate::results::Verdict;

/// What is wrong with one stream.
pub enum Fault<'a> {
    NotWritten,
    Lines(Difference<'a>),
    /// The place of the first byte that differs in a file that is not text.
    Bytes(usize),
    /// With the two outputs that its spans refer to.
    Answers(Mismatch, Vec<u8>, Vec<u8>),
    Rejected(Rejection),
}

impl Console {
    pub(super) fn outcome(&self, case: &Case, run: Run, program: Subject) -> Result<Outcome<()>> {
        let failure = run.failure("");
        let wrote_errors = !run.stderr.is_empty();
        let mut outcome = Outcome {
            verdict: Verdict::Pass,
            message: String::new(),
            right_share: 0.0,
            shows_work: false,
            is_doubtful: false,
            output_hash: None,
            notes: Vec::new(),
            cost: 0,
            detail: (),
        };
        if let Some(failure) = &failure {
            (outcome.verdict, outcome.message) = (failure.verdict, failure.message.clone());
            // How much was printed before the program was stopped depends on the machine.
            if !matches!(failure.verdict, Verdict::Crash | Verdict::MemoryLimit) {
                return Ok(outcome);
            }
        }
        let actual = Written::of(run);
        let mut faults = Vec::new();
        outcome.right_share = 1.0;
        for stream in case.expected.streams.keys() {
            if let Some(fault) = self.fault(case, stream, &actual, program)? {
                outcome.right_share *= self.right_share(&fault, case, stream, &actual);
                faults.push((stream, fault));
            }
        }
        // A crash has no status, and must not earn more than a wrong one.
        let has_right_status = !self.comparison.options.exit_status
            || failure.is_none() && (actual.status == 0) == (case.expected.status == 0);
        if !has_right_status {
            outcome.right_share /= 2.0;
        }
        if failure.is_none() && (!faults.is_empty() || !has_right_status) {
            outcome.verdict = Verdict::Wrong;
            let has_answers = |(stream, _): &(&String, _)| {
                self.has_every_answer(case, stream, &actual) == Some(true)
            };
            outcome.is_doubtful = has_right_status && faults.iter().all(has_answers);
            outcome.message = match faults.first() {
                Some((stream, _)) if case.given.hidden => explain::hidden(stream),
                Some((stream, fault)) => explain::fault(fault, stream, &actual, wrote_errors),
                None => explain::status(case, actual.status),
            };
        }
        let mut hasher = blake3::Hasher::new();
        for content in actual.streams.values() {
            hasher.update(blake3::hash(content).as_bytes());
        }
        hasher.update(&[u8::from(self.comparison.options.exit_status && actual.status != 0)]);
        outcome.output_hash = Some(hasher.finalize().to_string());
        outcome.shows_work = outcome.right_share > 0.0;
        Ok(outcome)
    }

    /// The verdict alone, for which a plainly wrong answer needs no further runs.
    pub(super) fn is_right(&self, case: &Case, run: Run, program: Subject) -> Result<bool> {
        let has_failed = run.failure("").is_some();
        let actual = Written::of(run);
        let has_wrong_status = (actual.status == 0) != (case.expected.status == 0);
        if has_failed || self.comparison.options.exit_status && has_wrong_status {
            return Ok(false);
        }
        for stream in case.expected.streams.keys() {
            if self.has_every_answer(case, stream, &actual) == Some(false)
                || self.fault(case, stream, &actual, program)?.is_some()
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Under free wording: whether the answers are there, among whatever else.
    fn has_every_answer(&self, case: &Case, stream: &str, actual: &Written) -> Option<bool> {
        let Method::Free(key, vocabulary) = case.method(stream) else { return None };
        let texts = [case.expected.streams.get(stream)?, actual.streams.get(stream)?];
        let [expected, output] = texts.map(|text| self.comparison.kept(text));
        let sample =
            Sample { run: Example { input: &[], output: &output }, expected: &expected, key };
        Some(!Matcher { vocabulary, comparison: &self.comparison }.lacks_an_answer(sample))
    }

    pub(super) fn fault<'a>(
        &self,
        case: &'a Case,
        stream: &str,
        actual: &'a Written,
        program: Subject,
    ) -> Result<Option<Fault<'a>>> {
        let (Some(expected), Some(output)) =
            (case.expected.streams.get(stream), actual.streams.get(stream))
        else {
            return Ok(Some(Fault::NotWritten));
        };
        let method = case.method(stream);
        let kept = || [expected, output].map(|text| self.comparison.kept(text).into_owned());
        Ok(match (method, &self.checker) {
            (Method::Checker, Some(checker)) => {
                checker::check(checker, case, &self.comparison.kept(output))?.map(Fault::Rejected)
            }
            (Method::Skipped, _) => None,
            _ if expected == output => None,
            (Method::Patterns, _) => {
                let [expected, output] = kept();
                let mismatch = answers::mismatch(&self.comparison, &expected, &output);
                mismatch.map(|mismatch| Fault::Answers(mismatch, expected, output))
            }
            (Method::Free(..), _) => {
                let mismatch = self.free_mismatch(case, stream, output, program)?;
                let [expected, output] = kept();
                mismatch.map(|mismatch| Fault::Answers(mismatch, expected, output))
            }
            _ if stream != STDOUT && expected.contains(&0) => {
                Some(Fault::Bytes(expected.iter().zip(output).take_while(|(a, b)| a == b).count()))
            }
            _ => self.comparison.first_difference(expected, output).map(Fault::Lines),
        })
    }

    /// Runs the program on the reference cases, to see what its wording is.
    fn free_mismatch(
        &self,
        case: &Case,
        stream: &str,
        output: &[u8],
        program: Subject,
    ) -> Result<Option<Mismatch>> {
        let mut runs = vec![(case, output.to_vec())];
        for other in &self.references {
            // A kit has no hidden case, and must give a public one the same verdict.
            let is_known = case.given.is_secret() || !other.given.is_secret();
            if is_known
                && other.given.input != case.given.input
                && other.methods.contains_key(stream)
            {
                let output = program.remembered(&("wording", &other.hash, stream), |program| {
                    let run = program.run(&other.given.input)?;
                    let has_ended = run.failure("").is_none();
                    let output = Written::of(run).streams.remove(stream).filter(|_| has_ended);
                    let expected = other.expected.streams.get(stream).map_or(0, Vec::len);
                    Ok(output.filter(|output| output.len() <= super::wording::max_length(expected)))
                })?;
                runs.extend(output.map(|output| (other, output)));
            }
        }
        let texts = runs.iter().filter_map(|(case, output)| {
            let (Method::Free(key, vocabulary), expected) =
                (case.methods.get(stream)?, case.expected.streams.get(stream)?)
            else {
                return None;
            };
            Some((
                case.given.text(),
                self.comparison.kept(output),
                self.comparison.kept(expected),
                key,
                vocabulary,
            ))
        });
        let texts: Vec<_> = texts.collect();
        let samples = texts.iter().map(|(input, output, expected, key, _)| Sample {
            run: Example { input, output },
            expected,
            key,
        });
        let samples: Vec<_> = samples.collect();
        Ok(texts.first().and_then(|(.., vocabulary)| {
            Matcher { vocabulary, comparison: &self.comparison }.mismatch(samples[0], &samples[1..])
        }))
    }

    fn right_share(&self, fault: &Fault, case: &Case, stream: &str, actual: &Written) -> f64 {
        match fault {
            Fault::Lines(difference) => {
                let lines =
                    |written: &Written| self.comparison.lines(&written.streams[stream]).count();
                difference.equal_lines as f64 / lines(&case.expected).max(lines(actual)) as f64
            }
            Fault::Answers(mismatch, ..) => mismatch.right_share(),
            Fault::NotWritten | Fault::Bytes(_) | Fault::Rejected(_) => 0.0,
        }
    }
}
