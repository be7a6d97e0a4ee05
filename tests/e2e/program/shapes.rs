//! Students' own wording, functions, files and checkers, wherever a pack can be used.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::Value;

use crate::support::{BINARY, Outcome, TestDir, assert_holds, check_of, failures, student};

/// A program in C's library, which compiles quickly.
fn program(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char** argv) {{\n{body}\n}}\n"
    )
}

fn pack(judge: &str, solution: &str, cases: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::new();
    let manifest = format!(
        "kind = 'program'\nsolution = 'solution.cpp'\n[points]\ncase = 100\n[judge]\n{judge}\n"
    );
    dir.write("lab/assignment.toml", manifest);
    dir.write("lab/solution.cpp", program(solution));
    cases.iter().for_each(|(stem, input)| dir.write(format!("lab/{stem}.in"), input));
    dir
}

fn submit(dir: &TestDir, name: &str, body: &str) {
    dir.write(format!("class/{name}/main.cpp"), program(body));
}

fn grade(dir: &TestDir, flags: &[&str]) -> Value {
    dir.grade(&[&["lab", "class"], flags].concat())
}

fn message<'a>(results: &'a Value, id: &str, case: &str) -> &'a str {
    check_of(student(results, id), case)["message"].as_str().unwrap()
}

/// Gives the folder of the pack in an export, made with a binary that is quicker to pack than ours.
fn export(dir: &TestDir, format: &str) -> String {
    dir.write("small.c", "const char name[] = \"gridgrade\"; void _start(void) {}");
    let build = ["-x", "c", "-static", "-nostdlib", "small.c", "-o", "small"];
    Outcome::of(Command::new("c++").args(build).current_dir(dir.path(""))).expect(0);
    dir.run(&["export", format, "lab", "--out", &format!("{format}.zip"), "--binary", "small"])
        .expect(0);
    let archive = fs::File::open(dir.path(format!("{format}.zip"))).unwrap();
    zip::ZipArchive::new(archive).unwrap().extract(dir.path(format)).unwrap();
    let mut files = walkdir::WalkDir::new(dir.path(format)).into_iter().flatten();
    let manifest = files.find(|file| file.file_name() == "assignment.toml").unwrap();
    manifest.path().parent().unwrap().to_str().unwrap().to_owned()
}

/// On Gradescope, this student gets the score that they got in the class.
fn assert_bundle_agrees(dir: &TestDir, results: &Value, id: &str) {
    export(dir, "gradescope");
    fs::create_dir(dir.path("autograder")).unwrap();
    fs::rename(dir.path("gradescope"), dir.path("autograder/source")).unwrap();
    fs::remove_file(dir.path("autograder/source/gridgrade")).unwrap();
    symlink(BINARY, dir.path("autograder/source/gridgrade")).unwrap();
    fs::rename(dir.path(format!("class/{id}")), dir.path("autograder/submission")).unwrap();
    dir.write("autograder/submission_metadata.json", r#"{"created_at": "2026-02-20T12:00:00Z"}"#);
    dir.run(&["autograder", "autograder"]).expect(0);
    let graded: Value = serde_json::from_str(&dir.read("autograder/results/results.json")).unwrap();
    assert_eq!(graded["score"], student(results, id)["score"], "{graded:#}");
    fs::rename(dir.path("autograder/submission"), dir.path(format!("class/{id}"))).unwrap();
}

/// The kit gives each student the class's verdicts on the public cases, and holds none of `secrets`.
fn assert_kit_agrees(dir: &TestDir, results: &Value, secrets: &[&str]) {
    let kit = export(dir, "kit");
    for secret in secrets {
        let found = Command::new("grep").args(["-rli", secret, &kit]).output().unwrap();
        assert!(found.stdout.is_empty(), "the kit holds {secret}");
    }
    dir.run(&["grade", &kit, "class", "--out", "kit-out"]).expect(0);
    let in_kit: Value = serde_json::from_str(&dir.read("kit-out/results.json")).unwrap();
    for own in in_kit["submissions"].as_array().unwrap() {
        let graded = student(results, own["id"].as_str().unwrap());
        for check in own["checks"].as_array().unwrap() {
            let other = check_of(graded, check["id"].as_str().unwrap());
            assert_eq!(
                (&check["verdict"], &check["message"]),
                (&other["verdict"], &other["message"])
            );
        }
    }
}

const PAY: &str = "int h, r; scanf(\"%d %d\", &h, &r); int pay = h * r; const char* week = h > 40 ? \"overtime\" : \"regular\";";
const PAY_CASES: &[(&str, &str)] =
    &[("a", "20 12"), ("b", "3 1"), ("c", "40 9"), ("hidden/d", "47 131")];

#[test]
fn only_answers_count_in_the_class_the_kit_and_other_cases() {
    let say = |words: &str| format!("{PAY} printf({words});");
    let dir = pack(
        "wording = 'free'",
        &say(r#""Jo, 2025\nEnter 2 numbers: Pay: %d (%s)\n", pay, week"#),
        PAY_CASES,
    );
    let banner = r#""Ann Lee 20261234, lab 3\n"#;
    submit(
        &dir,
        "own-words",
        &say(&format!(r#"{banner}%d hours is %s\nYou earn $%d.00", h, week, pay"#)),
    );
    submit(&dir, "wrong-sum", &say(&format!(r#"{banner}%s, you earn %d", week, h + r"#)));
    submit(&dir, "one-word", &say(r#""%d regular", pay"#));
    submit(&dir, "both-words", &say(r#""%d regular overtime", pay"#));
    let results = grade(&dir, &[]);
    assert_eq!(student(&results, "own-words")["score"], 100.0);
    assert_eq!(failures(student(&results, "wrong-sum")).len(), 4);
    assert_eq!(failures(student(&results, "one-word")), ["case/d"]);
    assert_eq!(failures(student(&results, "both-words")).len(), 4);
    assert_eq!(
        message(&results, "wrong-sum", "case/a"),
        r#"The answer in line 2 should be "240", but it is "32"."#
    );
    let diff = &check_of(student(&results, "wrong-sum"), "case/a")["evidence"][1]["lines"];
    assert_eq!(diff[1]["marks"], serde_json::json!([[22, 25], [27, 34]]), "{diff}");
    assert_kit_agrees(&dir, &results, &["overtime", "Pay: 6157"]);
    assert_bundle_agrees(&dir, &results, "own-words");
    assert_holds(dir.run(&["audit", "lab"]).stdout, "«240»");

    dir.write("more/only.in", "50 2");
    let results = grade(&dir, &["--cases", "more"]);
    assert!(failures(student(&results, "own-words")).is_empty());
    assert_eq!(failures(student(&results, "one-word")), ["case/only"]);
}

#[test]
fn cases_that_cannot_tell_answers_from_wording_are_warned_of() {
    let dir = pack(
        "wording = 'free'",
        &format!(r#"{PAY} printf("Pay: %d\nWeek: %s\n", pay, week);"#),
        &PAY_CASES[..2],
    );
    let warnings = || dir.run(&["grade", "lab", "class", "--out", "out"]).expect(0).stderr;
    dir.write("class/other.sh", "#!/bin/sh\necho Wage 240 regular\n");
    assert_holds(warnings(), "\"Week: regular\"");
    fs::remove_file(dir.path("lab/b.in")).unwrap();
    assert_holds(warnings(), "cannot tell answers from wording");
}

#[test]
fn patterns_say_exactly_what_counts() {
    let judge = "answers = ['(\\d+) is the pay', 'regular|overtime']\nignore_lines = '^Debug'";
    let say = |words: &str| format!("{PAY} printf({words});");
    let dir = pack(judge, &say(r#""Hours? %d is the pay, %s\n", pay, week"#), PAY_CASES);
    submit(
        &dir,
        "own-words",
        &say(r#""Lab 3\nDebug: 1 is the pay\n%d is the pay\n%s", pay, week"#),
    );
    submit(&dir, "twice", &say(r#""%d is the pay %s, 0 is the pay", pay, week"#));
    let results = grade(&dir, &[]);
    assert_eq!(student(&results, "own-words")["score"], 100.0);
    assert_holds(message(&results, "twice", "case/a"), "is one too many");
    assert_kit_agrees(&dir, &results, &["6157 is"]);
}

#[test]
fn files_and_the_exit_status_are_compared() {
    let writes = |name: &str, factor: i32, status: &str| {
        format!(
            r#"int n; scanf("%d", &n); if (n < 0) {status}; fprintf(fopen("{name}", "w"), "n\n%d\n", n * {factor});"#
        )
    };
    let cases = [("a", "4"), ("refused", "-1"), ("hidden/b", "4321")];
    let dir = pack(
        "output_files = ['out.txt']\nexit_status = true",
        &writes("out.txt", 2, "return 1"),
        &cases,
    );
    submit(&dir, "other-status", &writes("out.txt", 2, "return 7"));
    submit(&dir, "wrong-file", &writes("out.txt", 3, "return 0"));
    submit(&dir, "no-file", &writes("Out.txt", 2, "abort()"));
    let results = grade(&dir, &[]);
    assert_eq!(student(&results, "other-status")["score"], 100.0);
    assert_eq!(
        message(&results, "wrong-file", "case/a"),
        r#"The file out.txt is wrong. Line 2 should be "8", but it is "12"."#
    );
    assert_holds(
        &check_of(student(&results, "wrong-file"), "case/a")["evidence"],
        "difference in out.txt",
    );
    assert_holds(message(&results, "wrong-file", "case/refused"), "ended with status 0");
    assert_holds(message(&results, "no-file", "case/a"), "did not write the file out.txt");
    assert_eq!(check_of(student(&results, "no-file"), "case/refused")["verdict"], "crash");
    assert_kit_agrees(&dir, &results, &["8642"]);
    assert_bundle_agrees(&dir, &results, "other-status");
}

#[test]
fn a_checker_accepts_any_right_answer_and_its_faults_are_nobodys_zero() {
    let split = |first: &str| {
        format!(r#"int n; scanf("%d", &n); int a = {first}; printf("%d %d\n", a, n - a);"#)
    };
    let random =
        format!("timespec t; clock_gettime(CLOCK_REALTIME, &t); {}", split("t.tv_nsec % 1000"));
    let dir = pack("checker = 'checker.cpp'", "", &[("a", "10"), ("hidden/b", "7777")]);
    dir.write("lab/solution.cpp", format!("#include <time.h>\n{}", program(&random)));
    let checker = r#"int n, a, b; fscanf(fopen(argv[1], "r"), "%d", &n);
        if (scanf("%d %d", &a, &b) != 2) return 0;
        if (a + b == n) return 42;
        char path[99]; sprintf(path, "%steammessage.txt", argv[3]);
        fprintf(fopen(path, "w"), "The sum is not %d.", n); return 43;"#;
    dir.write("lab/checker.cpp", program(checker));
    submit(&dir, "halves", &split("n / 2"));
    submit(&dir, "wrong", "puts(\"1 1\");");
    let results = grade(&dir, &[]);
    assert_eq!(student(&results, "halves")["score"], 100.0);
    assert_holds(message(&results, "wrong", "case/a"), "The sum is not 10.");
    assert!(!results.to_string().contains("is not 7777"));
    assert_kit_agrees(&dir, &results, &["is not 7777", "tv_nsec"]);
    assert_bundle_agrees(&dir, &results, "halves");

    dir.write("more/c.in", "3");
    assert_eq!(dir.check(&["lab", "class/halves", "--cases", "more"])["score"], 100.0);
    dir.write("silent.sh", "#!/bin/sh\n");
    let outcome = dir.run(&["check", "lab", "silent.sh"]).expect(2);
    assert_holds(outcome.stdout + &outcome.stderr, "gives no verdict");
    dir.write("lab/solution.cpp", program("puts(\"0 0\");"));
    assert_holds(
        dir.run(&["check", "lab", "class/halves"]).expect(2).stderr,
        "rejects the expected output of lab/a.in",
    );
}

#[test]
fn each_example_passes_its_own_pack() {
    for shape in ["functions", "files", "prompts"] {
        let dir = TestDir::new();
        dir.run(&["init", "program", "lab", "--like", shape]).expect(0);
        let outcome = dir.run(&["check", "lab", "lab/solution"]).expect(0);
        assert_eq!(outcome.stderr, "", "{shape}");
    }
}

#[test]
fn a_missing_function_fails_only_the_cases_that_call_it() {
    let dir = TestDir::new();
    dir.run(&["init", "program", "lab", "--like", "functions"]).expect(0);
    dir.copy("cases/program-functions/solution", "class/ann");
    dir.copy("cases/program-functions/solution", "class/bob");
    dir.patch("class/ann/arrays.cpp", "int largest(", "int biggest(");
    let results = grade(&dir, &[]);
    assert_eq!(failures(student(&results, "ann")), ["case/largest", "case/below-zero"]);
    assert_holds(message(&results, "ann", "case/largest"), "largest");
    assert_kit_agrees(&dir, &results, &["largest of -8", "int best"]);
    assert_bundle_agrees(&dir, &results, "bob");

    dir.write("more/one.main.cpp", "#include <cstdio>\n#include \"arrays.h\"\nint main() { int a[] = {4}; printf(\"%f\", mean(a, 1)); }");
    assert!(failures(&dir.check(&["lab", "class/ann", "--cases", "more"])).is_empty());
}
