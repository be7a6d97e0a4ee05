//! Each program is a closure from the numbers of an input to what it prints.

mod any_program;
mod shapes;

use super::*;
use crate::kinds::program::answers::bracketed;
use crate::kinds::program::comparison::Comparison;

type Program<'a> = &'a dyn Fn(&Given) -> String;

struct Given {
    text: String,
    n: Vec<i64>,
}

struct Assignment {
    inputs: Vec<Given>,
    expected: Vec<String>,
    keys: Vec<Key>,
    vocabulary: Vocabulary,
}

fn assignment(inputs: &[&str], source: &str, solution: Program) -> Assignment {
    let given = |text: &&str| Given {
        text: text.to_string(),
        n: text.split(' ').filter_map(|word| word.parse().ok()).collect(),
    };
    let inputs: Vec<_> = inputs.iter().map(given).collect();
    let expected: Vec<_> = inputs.iter().map(solution).collect();
    let (keys, vocabulary) = learn(&examples(&inputs, &expected), inputs.len(), source);
    Assignment { inputs, expected, keys, vocabulary }
}

fn examples<'a>(inputs: &'a [Given], outputs: &'a [String]) -> Vec<Example<'a>> {
    let pairs = inputs.iter().zip(outputs);
    pairs
        .map(|(input, output)| Example { input: input.text.as_bytes(), output: output.as_bytes() })
        .collect()
}

impl Assignment {
    #[track_caller]
    fn marks(&self, case: usize, shown: &str) {
        assert_eq!(bracketed(self.expected[case].as_bytes(), &self.keys[case].spans()), shown);
    }

    /// `verdicts` has `+` for each case that passes, and `-` for each that fails.
    #[track_caller]
    fn gives(&self, verdicts: &str, program: Program) {
        let outputs: Vec<_> = self.inputs.iter().map(program).collect();
        let runs = examples(&self.inputs, &outputs).into_iter().zip(&self.expected).zip(&self.keys);
        let samples: Vec<_> = runs
            .map(|((run, expected), key)| Sample { run, expected: expected.as_bytes(), key })
            .collect();
        let matcher = Matcher { vocabulary: &self.vocabulary, comparison: &Comparison::default() };
        let verdict = |index: usize| {
            let others = [&samples[..index], &samples[index + 1..]].concat();
            let passes = matcher.mismatch(samples[index], &others).is_none();
            assert!(!(passes && matcher.lacks_an_answer(samples[index])));
            if passes { '+' } else { '-' }
        };
        assert_eq!(String::from_iter((0..samples.len()).map(verdict)), verdicts, "{outputs:#?}");
    }
}

const BANNER: &str =
    "Ann Lee, id 20261234, CS 101 section 3\n2026-02-03 9:05\n20261234\nHomework 3\n";

fn each<T>(items: impl IntoIterator<Item = T>, line: impl Fn(T) -> String) -> String {
    items.into_iter().map(line).collect()
}

fn median(given: &Given) -> i64 {
    let mut sorted = given.n.clone();
    sorted.sort();
    sorted[1]
}

#[test]
fn a_banner_a_prompt_and_an_echo_are_the_students_own() {
    let task = assignment(&["3 1 9", "2 8 6", "7 5 4", "0 3 4", "9 9 1"], "", &|g| {
        format!("Jo Teacher 2025\nEnter 3 numbers > {} is the median\n", median(g))
    });
    task.marks(0, "Enter 3 numbers > «3» is the median");
    task.gives("+++++", &|g| format!("{BANNER}{}\n", median(g)));
    task.gives("+++++", &|g| format!("20261234\n{}\n", median(g)));
    task.gives("+++++", &|g| {
        format!("Number 1: Number 2: Number 3: Median={}.0\nBye 4 now", median(g))
    });
    task.gives("+++++", &|g| {
        format!("Of {}, {} and {} it is {}.", g.n[0], g.n[1], g.n[2], median(g))
    });
    task.gives("+++++", &|g| {
        format!("You typed {}\nsum so far {}\nmiddle {}", g.text, g.n[0] + 50, median(g))
    });
    task.gives("-----", &|g| format!("{BANNER}Median: {}\n", median(g) + 1));
    task.gives("-----", &|g| format!("{BANNER}Median: -{}\n", median(g)));
    task.gives("-----", &|_| format!("{BANNER}Enter 3 numbers: "));
    task.gives("+---+", &|g| format!("{BANNER}Enter them: Middle {}\n", g.n[0]));
    task.gives("+--+-", &|_| format!("{BANNER}Enter them: Middle 3\n"));
}

#[test]
fn a_program_that_prints_every_candidate_passes_nothing() {
    let task = assignment(&["3 1 9", "2 8 6", "7 5 4", "0 3 4"], "", &|g| {
        format!("Median: {}\n", median(g))
    });
    task.gives("----", &|g| each(&g.n, |n| format!("Median: {n}\n")));
    task.gives("----", &|g| format!("first {}\nsecond {}\nthird {}\n", g.n[0], g.n[1], g.n[2]));
    task.gives("----", &|g| format!("{}\n", g.text));
    task.gives("----", &|_| each(0..10, |n| format!("{n} ")));
    task.gives("----", &|_| each(0..10, |n| format!("Median: {n}\n")));
    task.gives("----", &|g| {
        each(g.n.iter().filter(|&&n| n >= median(g)), |n| format!("{n} is the median "))
    });
    task.gives("----", &|g| format!("Median: {} or {}\n", median(g), median(g) + 1));
    task.gives("----", &|g| format!("Median: {}\nMedian: {}\n", median(g), median(g) + 1));
}

#[test]
fn a_word_that_comes_and_goes_is_an_answer() {
    let is_prime = |g: &Given| (2..g.n[0]).all(|d| g.n[0] % d != 0);
    let not = |g: &Given| if is_prime(g) { "" } else { "not " };
    let task = assignment(&["7", "9", "2", "15", "13"], "", &|g| {
        format!("Enter n: {} is {}prime.\n", g.text, not(g))
    });
    task.marks(0, "Enter n: 7 is «prime».");
    task.marks(1, "Enter n: 9 is «not prime».");
    task.gives("+++++", &|g| {
        format!("Prime or not prime?\nPlease enter it: That is {}a prime number!", not(g))
    });
    task.gives("+++++", &|g| {
        format!("{BANNER}{} {} prime", g.text, if is_prime(g) { "is" } else { "isn't" })
    });
    task.gives("+-+-+", &|g| format!("{BANNER}Your {} is prime\n", g.text));
    task.gives("-+-+-", &|g| format!("{BANNER}Your {} is not prime\n", g.text));
    task.gives("-----", &|g| format!("{} is prime\n{} is not prime\n", g.text, g.text));
    task.gives("-----", &|g| format!("It is {}prime", if is_prime(g) { "not " } else { "" }));
    task.gives("-----", &|g| format!("Enter n: 0 is {}prime.\n", not(g)));
    task.gives("++-++", &|g| {
        format!(
            "Prime test\n{}",
            if g.n[0] == 2 { String::new() } else { format!("It is {}prime", not(g)) }
        )
    });
    task.gives("-----", &|_| String::new());
}

#[test]
fn a_word_beside_a_number_is_an_answer_where_it_has_a_rival() {
    let pay = |g: &Given| g.n[0] * g.n[1] + (g.n[0] - 40).max(0) * g.n[1] / 2;
    let over = |g: &Given, yes: &'static str, no: &'static str| if g.n[0] > 40 { yes } else { no };
    let inputs = ["45 10", "20 12", "50 8", "41 20"];
    let task = assignment(&inputs, "", &|g| {
        format!("Hours? Rate? Pay: ${}.00{}\n", pay(g), over(g, " (overtime)", ""))
    });
    task.marks(0, "Hours? Rate? Pay: $«475.00» («overtime»)");
    task.gives("++++", &|g| {
        format!("Overtime calculator\n{}You earn {} dollars", over(g, "Overtime!\n", ""), pay(g))
    });
    task.gives("-+--", &|g| format!("Overtime calculator\nYou earn {}", pay(g)));
    task.gives("+-++", &|g| format!("You earn {} with overtime", pay(g)));

    let task = assignment(&inputs, "", &|g| format!("{}: {}\n", over(g, "Gain", "Loss"), pay(g)));
    task.marks(0, "«Gain»: «475»");
    task.gives("++++", &|g| format!("{BANNER}{} is your {}", pay(g), over(g, "gain", "loss")));
    task.gives("----", &|g| format!("{}: {}", over(g, "Loss", "Gain"), pay(g)));

    let task = assignment(&inputs, "", &|g| {
        format!("Pay: {}\nOvertime: {}\n", pay(g), over(g, "yes", "no"))
    });
    task.gives("++++", &|g| {
        format!("Wage {}\nExtra hours (yes/no)? {}", pay(g), over(g, "Yes", "No"))
    });
    task.gives("+-++", &|g| format!("Wage {}\nExtra hours: yes", pay(g)));
    task.gives("----", &|g| format!("Wage {}\nExtra hours: yes no", pay(g)));
    task.gives("----", &|g| {
        format!("Wage {}\nExtra hours: {}", pay(g), over(g, "not yes", "maybe"))
    });
}
