//! Each program is a closure from the numbers of an input to what it prints.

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

#[test]
fn loops_may_have_their_own_labels_prompts_and_counters() {
    let rows = |g: &Given| Vec::from_iter((1..=g.n[1]).map(|year| (year, g.n[0] * (1 << year))));
    let task = assignment(&["100 3", "7 1", "55 5", "-1 2", "12 4"], "", &|g| match g.n[0] {
        ..0 => "Enter amount: Enter years: Invalid amount of money\n".to_owned(),
        _ => format!(
            "Enter amount: Enter years: \n{}Thank you all\n",
            each(rows(g), |(y, sum)| format!("Year {y}: {sum}\n"))
        ),
    });
    task.marks(0, "Year 1: «200» / Year 2: «400» / Year 3: «800»");
    task.marks(3, "Enter amount: Enter years: «Invalid amount» of «money»");
    let or_error = |g: &Given, table: String| {
        format!(
            "{BANNER}{}",
            if g.n[0] < 0 { "Sorry! Invalid amount of money: give 1 to 999".into() } else { table }
        )
    };
    task.gives("+++++", &|g| {
        or_error(g, each(rows(g), |(_, sum)| format!("Amount of money {sum}\n-----\n")))
    });
    task.gives("+++++", &|g| {
        or_error(g, format!("n  sum\n{}", each(rows(g), |(y, sum)| format!("{y} | {sum}\n"))))
    });
    task.gives("---+-", &|g| {
        or_error(g, each(rows(g).into_iter().skip(1), |(_, sum)| format!("{sum}\n")))
    });
    task.gives("---+-", &|g| {
        or_error(g, format!("{}0\n", each(rows(g), |(_, sum)| format!("{sum}\n"))))
    });
    task.gives("+++-+", &|g| each(rows(g), |(y, sum)| format!("After {y} years {sum}\n")));

    let task = assignment(&["2 5 8", "4 1 2 3 9", "1 6", "3 7 7 2"], "", &|g| {
        format!(
            "How many? {}Sum: {}\n",
            each(1..=g.n[0], |i| format!("Score {i}: ")),
            g.n[1..].iter().sum::<i64>()
        )
    });
    task.marks(0, "How many? Score 1: Score 2: Sum: «13»");
    task.gives("++++", &|g| format!("{}\n", g.n[1..].iter().sum::<i64>()));
    task.gives("++++", &|g| {
        format!(
            "{}{}\n",
            each(0..g.n[0], |i| format!("Enter #{i} of {}: ", g.n[0])),
            g.n[1..].iter().sum::<i64>()
        )
    });
    task.gives("++++", &|g| {
        format!(
            "{}Total {}\n",
            each(&g.n[1..], |n| format!("Next?\nGot {n}\n")),
            g.n[1..].iter().sum::<i64>()
        )
    });
}

#[test]
fn every_item_of_a_list_counts_even_one_that_never_changes() {
    let divisors = |g: &Given, from, by: &str| {
        each((from..=g.n[0]).filter(|d| g.n[0] % d == 0), |d| format!("{d}{by}"))
    };
    let task = assignment(&["6", "7", "12", "1"], "", &|g| {
        format!("Divisors of {}: {}\n", g.text, divisors(g, 1, " "))
    });
    task.marks(0, "Divisors of 6: «1 2 3 6»");
    task.gives("++++", &|g| format!("{BANNER}They are {}", divisors(g, 1, ", ")));
    task.gives("++++", &|g| format!("{BANNER}{}", divisors(g, 1, "\n")));
    task.gives("----", &|g| format!("Lab 1\nThey are {}", divisors(g, 2, ", ")));
    task.gives("----", &|g| format!("They are 0 {}", divisors(g, 1, " ")));

    let word = |n: i64| {
        [(15, "FizzBuzz"), (3, "Fizz"), (5, "Buzz")]
            .iter()
            .find(|(d, _)| n % d == 0)
            .map_or(n.to_string(), |(_, w)| w.to_string())
    };
    let task = assignment(&["5", "16", "9"], "fizzbuzz", &|g| each(1..=g.n[0], |n| word(n) + "\n"));
    task.marks(0, "«1» / «2» / «Fizz» / «4» / «Buzz»");
    task.gives("+++", &|g| format!("{BANNER}Go: {}", each(1..=g.n[0], |n| word(n) + " ")));
    task.gives("+-+", &|g| each(1..=g.n[0], |n| word(n).replace("FizzBuzz", "Fizz") + "\n"));
    task.gives("---", &|g| each(1..=g.n[0], |n| word(n).replace("Buzz", "Fizz") + "\n"));
}

#[test]
fn labels_that_an_early_end_leaves_out_are_still_wording() {
    let report =
        |g: &Given, [count, low, high]: [&str; 3]| match (g.n.iter().min(), g.n.iter().max()) {
            (Some(min), Some(max)) => format!("{count} {}\n{low} {min}\n{high} {max}\n", g.n.len()),
            _ => format!("{count} 0\n"),
        };
    let task = assignment(&["5 9 7", "", "8 2", "4 6 1 3"], "", &|g| {
        report(g, ["Count:", "Lowest:", "Highest:"])
    });
    task.marks(0, "Count: «3» / Lowest: «5» / Highest: «9»");
    task.gives("++++", &|g| report(g, ["n =", "min =", "max ="]));
    task.gives("-+--", &|g| report(g, ["Count:", "Highest:", "Lowest:"]));
}

#[test]
fn a_letter_among_set_words_is_the_answer() {
    let letter = |g: &Given| ["A", "B", "C", "D"].get((99 - g.n[0] as usize) / 10).copied();
    let task = assignment(
        &["95", "85", "75", "65", "20", "91"],
        "student has an a b c d grade failed the course",
        &|g| {
            format!(
                "Scale: A, B, C, D\nStudent has {}\n",
                letter(g).map_or("failed".into(), |l| format!("an {l} grade"))
            )
        },
    );
    task.marks(1, "Student has an «B» grade");
    task.gives("++++++", &|g| {
        format!("A. B. Smith\nEnter a score: Letter: {}", letter(g).unwrap_or("Failed"))
    });
    task.gives("++++-+", &|g| format!("Letter: {}", letter(g).unwrap_or("F")));
    task.gives("-+----", &|_| "Enter one of A, B: Student has an B grade".to_owned());
    task.gives("------", &|_| "Enter a score: A B C D failed".to_owned());
}

#[test]
fn computed_text_counts_letter_for_letter() {
    let shift = |text: &str| {
        each(text.chars(), |c| {
            if c.is_alphabetic() { (c as u8 + 1) as char } else { c }.to_string()
        })
    };
    let task = assignment(
        &["Hello, world", "How are you?", "abc 12", "Hello"],
        "enter text result",
        &|g| format!("Enter text: Result: {}\nBack: {}\n", shift(&g.text), g.text),
    );
    task.marks(0, "Enter text: Result: «Ifmmp, xpsme»");
    task.gives("++++", &|g| format!("{BANNER}Secret is {}\nPlain is {}", shift(&g.text), g.text));
    task.gives("--+-", &|g| {
        format!("Secret is {}\nPlain is {}", shift(&g.text).to_lowercase(), g.text)
    });
    task.gives("----", &|g| {
        format!("Secret is {} q{}\nPlain is {}", shift(&g.text), "z".repeat(g.text.len()), g.text)
    });
    task.gives("----", &|g| {
        format!("Secret is {}\nPlain is {}", shift(&g.text), shift(&shift(&g.text)))
    });
    task.gives("----", &|g| format!("Secret is {}\nPlain is {}", g.text, g.text));
}

#[test]
fn words_from_the_input_are_values() {
    let sorted = |g: &Given| {
        let mut words: Vec<_> = g.text.split(' ').collect();
        words.sort();
        words.join(" ")
    };
    let task = assignment(&["pear fig apple", "cat ant", "bob zed amy kim"], "", &|g| {
        format!("Sorted: {}\n", sorted(g))
    });
    task.marks(1, "Sorted: «ant cat»");
    task.gives("+++", &|g| format!("Before {}\nAfter {}", g.text, sorted(g)));
    task.gives("---", &|g| format!("After {}", g.text));
    task.gives("---", &|g| format!("After {}", sorted(g).to_uppercase()));

    let task = assignment(&["Ann", "Bob"], "", &|g| format!("Hello, {}!\n", g.text));
    task.gives("++", &|g| format!("Name? Good day to {}.", g.text));
    task.gives("--", &|_| "Hello, you!".to_owned());
}

#[test]
fn symbols_and_drawings_can_be_answers() {
    let sign = |g: &Given| ["<", "=", ">"][(g.n[0].cmp(&g.n[1]) as i8 + 1) as usize];
    let task = assignment(&["1 2", "5 5", "9 3", "4 8"], "", &|g| {
        format!("{} {} {}\n", g.n[0], sign(g), g.n[1])
    });
    task.gives("++++", &|g| format!("Lab 2\nSo {} {} {}.", g.n[0], sign(g), g.n[1]));
    task.gives("+--+", &|g| format!("So {} < {}.", g.n[0], g.n[1]));

    let rows = |from, to| each(from..=to, |n: i64| "*".repeat(n as usize) + "\n");
    let task = assignment(&["2", "4", "3"], "", &|g| format!("Size: {}", rows(1, g.n[0])));
    task.gives("+++", &|g| format!("=== Ann ===\nRows?\n{}", rows(1, g.n[0])));
    task.gives("---", &|g| format!("Rows?\n{}", rows(2, g.n[0])));
    task.gives("---", &|g| format!("Rows?\n{}", rows(1, g.n[0] + 1)));
}

#[test]
fn a_number_may_be_spelt_otherwise_but_not_be_another() {
    let task = assignment(&["1", "2", "5"], "", &|g| {
        format!("Total: {}234.50 at 9:0{}, {}000\n", g.text, g.n[0] + 1, g.text)
    });
    task.gives("+++", &|g| format!("${},234.5 by 9:0{} and {},000", g.text, g.n[0] + 1, g.text));
    task.gives("---", &|g| format!("{}234.51 by 9:0{} and {}000", g.text, g.n[0] + 1, g.text));
    task.gives("---", &|g| format!("{}234.50 by 9:{} and {}000", g.text, g.n[0] + 1, g.text));
}

#[test]
fn a_menu_is_wording_however_often_it_is_shown() {
    let session = |g: &Given, menu: &str, label: &str, step: i64| {
        let mut total = 0;
        let mut shown = String::new();
        for n in &g.n {
            total += n * step;
            shown += &if total > 20 {
                format!("{menu}Too much\n")
            } else {
                format!("{menu}{label} {total}\n")
            };
        }
        shown + menu
    };
    let task = assignment(&["3 4", "9 8 7", "1", "6 5 2 9"], "too much", &|g| {
        session(g, "1. Add\n2. Quit\nChoice: \n", "Balance:", 1)
    });
    task.gives("++++", &|g| session(g, "--- MENU ---\n[1] put in, [2] leave\n> ", "You have", 1));
    task.gives("++++", &|g| session(g, "", "", 1));
    task.gives("----", &|g| session(g, "1) add\n2) quit\nEnter one: ", "You have", 2));
}

#[test]
fn set_phrases_stay_loose_beside_computed_text() {
    let back = |g: &Given| String::from_iter(g.text.chars().rev());
    let not = |g: &Given, not: &'static str| if back(g) == g.text { "" } else { not };
    let task = assignment(&["level", "house", "sky", "noon"], "reversed is not a palindrome", &|g| {
        format!("Reversed: {}\n{} is{} a palindrome\n", back(g), g.text, not(g, " not"))
    });
    task.gives("++++", &|g| format!("Palindromes, by Sky\nIt reads {}.\nThat is{} one: a Palindrome", back(g), not(g, "n't")));
    task.gives("++++", &|g| format!("{}\n{}palindrome", back(g), not(g, "Not ")));
    task.gives("+--+", &|g| format!("{}\n{}palindrome", g.text, not(g, "Not ")));
}

#[test]
fn rows_may_repeat_the_input_that_their_answer_is_about() {
    let rows = |g: &Given, row: &dyn Fn(usize, &str, i64, &str) -> String| {
        let names = g.text.split(' ').step_by(2).zip(&g.n).enumerate();
        let letter = |score| ["F", "C", "B", "A", "A"][(score as usize / 10).saturating_sub(6)];
        each(names, |(at, (name, &score))| row(at + 1, name, score, letter(score)) + "\n")
            + &format!("Best: {}", g.n.iter().max().unwrap())
    };
    let inputs = ["Ann 91 Bob 72", "Cy 50 Di 85 Ed 80", "Flo 70", "Gus 90 Hal 69 Ida 100 Jo 79"];
    let task = assignment(&inputs, "gets a b c f", &|g| rows(g, &|_, name, _, letter| format!("{name} gets {letter}")));
    task.gives("++++", &|g| BANNER.to_owned() + &rows(g, &|_, name, score, letter| format!("{name} scored {score}, a {letter}")));
    task.gives("++++", &|g| rows(g, &|at, name, score, letter| format!("{at}. {name}\t{score}\t{letter}")));
    task.gives("-++-", &|g| rows(g, &|_, _, score, letter| format!("{score} {}", letter.replace('A', "B"))));
}

#[test]
fn a_word_belongs_to_its_row() {
    let parity = |n: &i64, even: i64| if n % 2 == even { "even" } else { "odd" };
    let task = assignment(&["3 8 5", "2 4", "7", "1 6"], "", &|g| each(&g.n, |n| format!("{n} is {}\n", parity(n, 0))));
    task.marks(0, "3 is «odd» / 8 is «even» / 5 is «odd»");
    task.gives("++++", &|g| each(&g.n, |n| format!("Next number: {}\n", parity(n, 0))));
    task.gives("----", &|g| each(&g.n, |n| format!("{n}: {}\n", parity(n, 1))));
}

#[test]
fn any_bytes_can_be_read() {
    use proptest::prelude::*;
    let config = ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let text = || {
        proptest::string::bytes_regex(r"([-0-3a$.,:>?* \n€]|not|isn't|Enter|(?-u:\xff)){0,30}")
            .unwrap()
    };
    proptest!(config, |(texts in proptest::array::uniform6(text()))| {
        let example = |input: usize, output: usize| Example { input: &texts[input], output: &texts[output] };
        let (keys, vocabulary) = learn(&[example(0, 1), example(2, 3)], 2, "");
        let sample = |at: usize, output| Sample { run: example(2 * at, output), expected: &texts[2 * at + 1], key: &keys[at] };
        let matcher = Matcher { vocabulary: &vocabulary, comparison: &Comparison::default() };
        if let Some(mismatch) = matcher.mismatch(sample(0, 4), &[sample(1, 5)]) {
            prop_assert!(!mismatch.in_words(&texts[1], &texts[4]).is_empty());
            mismatch.evidence("", &texts[1], &texts[4]);
        }
    });
}
