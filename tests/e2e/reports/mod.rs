//! What people read after a real run. `tests/browser` drives the pages themselves.

use std::fs;

use crate::support::{Outcome, TestDir, assert_holds, repository};

const QUICK: [&str; 2] = ["--no-sanitize", "--no-shrink"];

#[test]
fn a_students_files_name_no_classmate_and_no_hidden_board() {
    let dir = TestDir::new();
    dir.copy("cases/castle/assignment.toml", "pack/assignment.toml");
    dir.copy("cases/castle/sample.txt", "pack/hidden/secret-race.txt");
    dir.write("pack/no-castle.txt", "C1 0, 0\nC1H 1\nC2H 1\nNumSoldiers 1\n");
    dir.copy("submissions/castle/health-below-zero", "class/first-student");
    dir.copy("submissions/castle/correct", "class/second-student");
    dir.grade(&[&["./pack", "class"], &QUICK[..]].concat());

    for file in ["out/students/first-student.txt", "out/students/first-student.html"] {
        let feedback = dir.read(file);
        assert_holds(&feedback, "hidden case 1");
        for secret in ["secret-race", "second-student", "Step 55"] {
            assert!(!feedback.contains(secret), "{file} holds `{secret}`");
        }
    }
    assert_holds(dir.read("out/index.html"), "case/secret-race");
}

#[test]
fn grade_prints_the_class_and_leaves_every_report() {
    let dir = TestDir::new();
    dir.copy("cases/castle/sample.txt", "boards/sample.txt");
    dir.copy("submissions/castle/health-below-zero", "class/=1+1");
    let arguments =
        [&["grade", "castle", "class", "--cases", "boards", "--out", "out"], &QUICK[..]];
    let printed = dir.run(&arguments.concat()).expect(0).stdout;

    assert!(printed.ends_with("Commonest mistakes\n  health-below-zero  1 student\n"), "{printed}");
    assert_holds(dir.read("out/grades.csv"), "\n'=1+1,");
    assert_eq!(fs::read_dir(dir.path("out/students")).unwrap().count(), 2);
}

#[test]
fn check_explains_dozens_of_failures_in_two_screens_and_colours_only_when_asked() {
    let dir = TestDir::new();
    let submission = repository("submissions/castle/last-tie-wins");
    let arguments = [&["check", "castle", &submission], &QUICK[..]].concat();
    let plain = dir.run(&arguments).expect(1).stdout;

    assert_holds(&plain, "What to look at");
    assert_eq!(plain.matches("First failure").count(), 1);
    assert!(plain.lines().count() < 70, "{plain}");
    assert!(plain.lines().all(|line| line.chars().count() <= 100), "{plain}");
    assert!(!plain.contains('\x1b'));
    let forced = Outcome::of(dir.command(&arguments).env("CLICOLOR_FORCE", "1"));
    assert_holds(forced.stdout, "\x1b[1mWhat to look at");
}
