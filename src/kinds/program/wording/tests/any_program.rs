//! Assignments and students made at random.

use std::collections::BTreeSet;

use proptest::array::{uniform3, uniform6};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// A banner, a prompt, an echo and a layout of the results, each chosen by a number.
fn report(given: &Given, style: [usize; 4], labels: [&str; 3], error: [i64; 3]) -> String {
    let [a, b, c] = [given.n[0], given.n[1], given.n[2]];
    let banner = ["", "Ann 2026 lab 3\n", "ID: 12\nDate: 1/2/2026\n"][style[0]];
    let prompt = ["", "Enter 3 numbers: ", "Number 1: Number 2: Number 3: "][style[1]];
    let echo = if style[2] == 1 { format!("You gave {a}, {b} and {c}.\n") } else { String::new() };
    let results = [a + b + c, a.max(b).max(c), a * b];
    let result = |at: usize| {
        let (label, value) = (labels[at], results[at] + error[at]);
        match style[3] {
            0 => format!("{label}: {value}\n"),
            1 => format!("{value} is the {label}\n"),
            2 => format!("{label}={value} "),
            3 => format!("{}) {label} of {} = {value}\n", at + 1, given.text),
            _ => format!("{value}\n"),
        }
    };
    format!("{banner}{prompt}{echo}{}", each(0..3, result))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_the_wording_one_wrong_number_fails_one_case(
        numbers in proptest::array::uniform5(uniform3(0..12)),
        teacher in [0..3usize, 0..3usize, 0..2usize, 0..3usize],
        style in [0..3usize, 0..3usize, 0..2usize, 0..5usize],
        wrong in 0..3usize,
    ) {
        let inputs = numbers.map(|[a, b, c]| format!("{a} {b} {c}"));
        let solution = |g: &Given| report(g, teacher, ["Sum", "Max", "Product"], [0; 3]);
        let task = assignment(&inputs.each_ref().map(String::as_str), "", &solution);
        prop_assume!(task.keys.iter().all(|key| key.spans().len() == 3));
        prop_assume!(BTreeSet::from_iter(&inputs).len() == inputs.len());
        let labels = ["Total", "Top", "Times"];
        task.gives("+++++", &|g| report(g, style, labels, [0; 3]));
        let error = |g: &Given| [0, 1, 2].map(|at| i64::from(at == wrong && g.text == inputs[0]));
        task.gives("-++++", &|g| report(g, style, labels, error(g)));
    }

    #[test]
    fn any_bytes_can_be_read(
        texts in uniform6(proptest::string::bytes_regex(r"([-0-3a$.,:>?* \n€]|not|isn't|Enter|(?-u:\xff)){0,30}").unwrap()),
    ) {
        let example = |input: usize, output: usize| Example { input: &texts[input], output: &texts[output] };
        let (keys, vocabulary) = learn(&[example(0, 1), example(2, 3)], 2, "");
        let sample = |at: usize, output| Sample { run: example(2 * at, output), expected: &texts[2 * at + 1], key: &keys[at] };
        let matcher = Matcher { vocabulary: &vocabulary, comparison: &Comparison::default() };
        bracketed(&texts[1], &keys[0].spans());
        if let Some(mismatch) = matcher.mismatch(sample(0, 4), &[sample(1, 5)]) {
            prop_assert!(!mismatch.in_words(&texts[1], &texts[4]).is_empty());
            mismatch.evidence("", &texts[1], &texts[4]);
        }
    }
}
