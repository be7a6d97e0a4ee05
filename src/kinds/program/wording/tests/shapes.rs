//! Loops, lists, menus, text and drawings.

use super::*;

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
fn a_menu_may_follow_a_prompt_on_its_line() {
    let session = |g: &Given, [menu, amount, label, invalid]: [&str; 4], step: i64| {
        let mut total = 0;
        let turn = |n: &i64| match n {
            0 => format!("{menu}{label} {total}\n"),
            ..0 => format!("{menu}{invalid}\n"),
            _ => {
                total += n * step;
                format!("{menu}{amount}")
            }
        };
        String::from_iter(g.n.iter().map(turn)) + menu + "Goodbye\n"
    };
    let ours = ["1. Deposit\n2. Balance\nChoice: ", "Amount: ", "Balance:", "Invalid choice"];
    let inputs = ["30 0", "9 8 0 7 0", "-1 5 0", "6 5 0"];
    let task = assignment(&inputs, "invalid choice", &|g| session(g, ours, 1));
    task.marks(0, "Choice: Balance: «30»");
    let own = [
        "\n[1] Pay in\n[2] Show\nPick > ",
        "How much? ",
        "You have",
        "Invalid choice, not 1 to 2.",
    ];
    task.gives("++++", &|g| session(g, own, 1));
    task.gives("----", &|g| session(g, own, 2));
}

#[test]
fn the_solutions_labels_say_which_number_is_which() {
    let task = assignment(&["Al Roe\n 30", "Sue Ann Kim\n 45", "Li Wei\n 70"], "", &|g| {
        let name = g.text.lines().next().unwrap();
        format!(
            "Slip for {name}\nGross: {}\nTax: {}\nNet: {}\n",
            g.n[0] * 10,
            g.n[0] * 2,
            g.n[0] * 8
        )
    });
    let slip = |g: &Given, rows: [(&str, i64); 3]| {
        each(rows, |(label, times)| format!("{label} {}\n", g.n[0] * times))
    };
    task.gives("+++", &|g| slip(g, [("Net pay", 8), ("Taken (20%)", 2), ("Gross pay", 10)]));
    task.gives("---", &|g| slip(g, [("Net pay", 10), ("Taken", 2), ("Gross pay", 8)]));
    task.gives("+++", &|g| slip(g, [("Wage", 10), ("Tax", 2), ("Left of the gross", 8)]));
    task.gives("+++", &|g| slip(g, [("25c", 10), ("10c", 2), ("5c", 8)]));
}

#[test]
fn a_total_below_a_table_and_the_indexes_in_prompts_are_wording() {
    let rows = |g: &Given| Vec::from_iter(g.n[1..].chunks(2).map(|row| row[0] * row[1]));
    let task = assignment(&["2 5 8 3 4", "1 6 7", "3 9 2 4 4 7 5"], "", &|g| {
        format!(
            "{}Total: {}\n",
            each(rows(g), |n| format!("{n}\n")),
            rows(g).iter().sum::<i64>() + 1
        )
    });
    task.marks(0, "«40» / «12» / Total: «53»");
    for prompt in ["m[R][C] = ", "Row R, column C: "] {
        let ask = |at: i64| {
            prompt
                .replace("[R", &format!("[{}", at / 2))
                .replace(" R", &format!(" {}", at / 2))
                .replace('C', &(at % 2).to_string())
        };
        let report = |g: &Given, more: i64| {
            let shown = each(rows(g), |n| format!("Makes {n}\n"));
            format!(
                "{}{shown}In all {}",
                each(0..2 * g.n[0], ask),
                rows(g).iter().sum::<i64>() + more
            )
        };
        task.gives("+++", &|g| report(g, 1));
        task.gives("---", &|g| report(g, 0));
    }
}

#[test]
fn set_phrases_stay_loose_beside_computed_text() {
    let back = |g: &Given| String::from_iter(g.text.chars().rev());
    let not = |g: &Given, not: &'static str| if back(g) == g.text { "" } else { not };
    let task =
        assignment(&["level", "house", "sky", "noon"], "reversed is not a palindrome", &|g| {
            format!("Reversed: {}\n{} is{} a palindrome\n", back(g), g.text, not(g, " not"))
        });
    task.gives("++++", &|g| {
        format!(
            "Palindromes, by Sky\nIt reads {}.\nThat is{} one: a Palindrome",
            back(g),
            not(g, "n't")
        )
    });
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
    let task = assignment(&inputs, "gets a b c f", &|g| {
        rows(g, &|_, name, _, letter| format!("{name} gets {letter}"))
    });
    task.gives("++++", &|g| {
        BANNER.to_owned()
            + &rows(g, &|_, name, score, letter| format!("{name} scored {score}, a {letter}"))
    });
    task.gives("++++", &|g| {
        rows(g, &|at, name, score, letter| format!("{at}. {name}\t{score}\t{letter}"))
    });
    task.gives("-++-", &|g| {
        rows(g, &|_, _, score, letter| format!("{score} {}", letter.replace('A', "B")))
    });
}

#[test]
fn a_word_belongs_to_its_row() {
    let parity = |n: &i64, even: i64| if n % 2 == even { "even" } else { "odd" };
    let task = assignment(&["3 8 5", "2 4", "7", "1 6"], "", &|g| {
        each(&g.n, |n| format!("{n} is {}\n", parity(n, 0)))
    });
    task.marks(0, "3 is «odd» / 8 is «even» / 5 is «odd»");
    task.gives("++++", &|g| each(&g.n, |n| format!("Next number: {}\n", parity(n, 0))));
    task.gives("----", &|g| each(&g.n, |n| format!("{n}: {}\n", parity(n, 1))));
}

#[test]
fn a_label_that_is_seldom_printed_may_hold_a_number() {
    let report = |g: &Given, label: &str, times: i64| {
        let extra = (g.n[0] > 40).then(|| format!("{label} {}\n", (g.n[0] - 40) * times));
        format!("Pay {}\n{}", g.n[0] * 10, extra.unwrap_or_default())
    };
    for inputs in [["20", "45", "30", "35"], ["20", "45", "30", "50"]] {
        let label = "Overtime at 1.5 times:";
        let task = assignment(&inputs, label, &|g| report(g, label, 15));
        task.gives("++++", &|g| report(g, "Bonus:", 15));
        task.gives("++++", &|g| report(g, "Past 40 hours, at 150%:", 15));
        task.gives(if inputs[3] == "35" { "+-++" } else { "+-+-" }, &|g| report(g, label, 10));
    }
}

#[test]
fn colours_are_not_numbers_and_a_banner_is_not_an_answer() {
    let task = assignment(&["1 2", "2 -9", "5 7"], "", &|g| format!("Sum: {}", g.n[0] + g.n[1]));
    task.gives("+++", &|g| format!("\x1b[3{}m{}\x1b[0m", g.n[0], g.n[0] + g.n[1]));
    task.gives("---", &|_| "Ann Lee\nHomework 3\n".to_owned());
    task.gives("+--", &|_| "Ann Lee\nSum is 3\n".to_owned());
}

#[test]
fn a_verdict_is_an_answer_even_where_a_result_always_follows_it() {
    let divisor = |g: &Given| (2..g.n[0]).find(|d| g.n[0] % d == 0);
    let task = assignment(&["9", "7", "10", "13", "-4"], "", &|g| match divisor(g) {
        _ if g.n[0] < 0 => format!("Invalid input: {}", g.text),
        Some(d) => format!("{} is not prime\nDivisor: {d}", g.text),
        None => format!("{} is prime", g.text),
    });
    task.marks(0, "9 is «not prime» / Divisor: «3»");
    let own = |g: &Given| {
        divisor(g).map_or("Prime".to_owned(), |d| format!("Not prime, as {d} divides it"))
    };
    task.gives("+++++", &|g| if g.n[0] < 0 { "invalid input".to_owned() } else { own(g) });
    task.gives("++++-", &|g| if g.n[0] < 0 { String::new() } else { own(g) });
}
