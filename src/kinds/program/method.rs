//! Chooses how each stream of each case is compared, which takes a look at all the cases.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::answers;
use super::case::Case;
use super::comparison::{Comparison, Wording};
use super::wording::{self, Example, Key, Vocabulary};
use super::written::STDOUT;

/// On so many other cases a student's program is run, to see what its wording is.
const MAX_REFERENCES: usize = 6;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// Line by line.
    #[default]
    Whole,
    /// It holds only wording: the answers are in a file, or in the exit status.
    Skipped,
    Patterns,
    Free(Key, Vocabulary),
    Checker,
}

/// By stream. One that is not named is compared whole.
pub type Methods = BTreeMap<String, Method>;

impl Method {
    /// Where the answers are in `expected`, which has lost its ignored lines.
    pub fn answers(&self, comparison: &Comparison, expected: &[u8]) -> Option<Vec<Range<usize>>> {
        match self {
            Self::Patterns => Some(
                answers::find(&comparison.answers, expected)
                    .into_iter()
                    .map(|(at, _)| at)
                    .collect(),
            ),
            Self::Free(key, _) => Some(key.spans()),
            Self::Whole | Self::Skipped | Self::Checker => None,
        }
    }
}

/// One for each case. `source` is the text of the solution, or empty.
pub fn choose(comparison: &Comparison, cases: &[&Case], source: &str) -> Vec<Methods> {
    let options = &comparison.options;
    let mut methods = vec![Methods::new(); cases.len()];
    // What a case's own `main` prints is the instructor's wording, and all of it is a result.
    let programs = || (0..cases.len()).filter(|&index| cases[index].given.input.main.is_none());
    for stream in options.output_files.all().iter().map(String::as_str).chain([STDOUT]) {
        let content = |index: usize| {
            Some((index, comparison.kept(cases[index].expected.streams.get(stream)?)))
        };
        let mut set = |index: usize, method| methods[index].insert(stream.to_owned(), method);
        if stream == STDOUT && options.checker.is_some() {
            (0..cases.len()).for_each(|index| _ = set(index, Method::Checker));
        } else if !comparison.answers.is_empty() {
            let matches = |output: &[u8]| comparison.answers.iter().any(|p| p.is_match(output));
            let found: Vec<_> = (0..cases.len()).filter_map(content).collect();
            let in_stream = found.iter().any(|(_, output)| matches(output));
            let in_files = || cases.iter().any(|case| writes_a_file(case));
            for (index, output) in &found {
                let is_program = cases[*index].given.input.main.is_none();
                if matches(output) || is_program && (in_stream || stream == STDOUT && in_files()) {
                    set(*index, Method::Patterns);
                }
            }
        } else if options.wording == Wording::Free {
            let mut found: Vec<_> = programs().filter_map(content).collect();
            found.retain(|(_, output)| !output.contains(&0));
            found.sort_by_key(|(index, _)| cases[*index].given.is_secret());
            let inputs: Vec<_> =
                found.iter().map(|(index, _)| cases[*index].given.text()).collect();
            let examples =
                found.iter().zip(&inputs).map(|((_, output), input)| Example { input, output });
            let examples: Vec<_> = examples.collect();
            let public = found.iter().filter(|(index, _)| !cases[*index].given.is_secret()).count();
            let (keys, vocabulary) = wording::learn(&examples, public, source);
            let changes =
                BTreeSet::from_iter(examples.iter().map(|example| example.output)).len() > 1;
            let answers_elsewhere = || {
                let fails = |case: &Case| case.expected.status != 0 && options.exit_status;
                programs().any(|index| writes_a_file(cases[index]) || fails(cases[index]))
            };
            // A file of computed text, such as a cipher, has no wording, and its layout counts.
            let is_data =
                stream != STDOUT && vocabulary.is_text && keys.iter().all(|key| !key.has_wording);
            if changes && !is_data && keys.iter().any(|key| !key.spans().is_empty()) {
                let own: Vec<_> = found.iter().map(|(index, _)| cases[*index]).zip(&keys).collect();
                let signs_off = stream == STDOUT && only_signs_off(&own);
                for ((index, _), (case, key)) in found.iter().zip(own) {
                    let is_told_otherwise =
                        writes_a_file(case) || options.exit_status && case.expected.status != 0;
                    match signs_off && is_told_otherwise {
                        true => set(*index, Method::Skipped),
                        false => set(*index, Method::Free(key.clone(), vocabulary.clone())),
                    };
                }
            } else if stream == STDOUT && found.len() > 1 && answers_elsewhere() {
                programs().for_each(|index| _ = set(index, Method::Skipped));
            }
        }
    }
    methods
}

fn writes_a_file(case: &Case) -> bool {
    case.expected.streams.len() > 1
}

/// Whether the program says the same, such as "Done", whenever it writes a file.
fn only_signs_off(cases: &[(&Case, &Key)]) -> bool {
    let writing = cases.iter().filter(|(case, _)| writes_a_file(case));
    let answers: Vec<_> = writing.map(|(_, key)| key.signature(true)).collect();
    answers.len() > 1 && answers.iter().all(|own| *own == answers[0])
}

/// The cases that show a student's wording best: short ones, with unlike answers. The public ones
/// come first and are chosen without the hidden ones, so that a kit chooses the same.
pub fn references(cases: &[Case]) -> Vec<&Case> {
    let signature = |case: &Case, with_numbers: bool| {
        let keys = case.methods.values().filter_map(|method| match method {
            Method::Free(key, _) => Some(key.signature(with_numbers)),
            _ => None,
        });
        Vec::from_iter(keys)
    };
    let mut free: Vec<_> = cases.iter().filter(|case| !signature(case, false).is_empty()).collect();
    free.sort_by_key(|case| case.expected.streams.values().map(Vec::len).sum::<usize>() / 1000);
    let mut chosen: Vec<&Case> = Vec::new();
    for secret in [false, true] {
        // Unlike words first, since those are few, but not to the exclusion of a repeated one.
        for (with_numbers, max) in [
            (Some(false), MAX_REFERENCES - 1),
            (Some(true), MAX_REFERENCES),
            (None, MAX_REFERENCES),
        ] {
            for &case in free.iter().filter(|case| case.given.is_secret() == secret) {
                let is_like = |other: &&Case| {
                    other.given.input == case.given.input
                        || with_numbers
                            .is_some_and(|all| signature(other, all) == signature(case, all))
                };
                if chosen.len() < max && !chosen.iter().any(is_like) {
                    chosen.push(case);
                }
            }
        }
    }
    chosen
}
