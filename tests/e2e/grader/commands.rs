//! Usage, exit statuses and the small commands.

use super::{add_student, dir_with_boards, dir_with_program_pack};
use crate::support::{Outcome, TestDir, assert_holds};

#[test]
fn a_fault_in_the_set_up_is_one_clear_error_before_anyone_is_graded() {
    let dir = dir_with_boards(1);
    add_student(&dir, "correct", "");
    let refused = |arguments: &[&str], variable: Option<(&str, &str)>, words: &str| {
        let outcome =
            Outcome::of(dir.command(&[&["grade"], arguments].concat()).envs(variable)).expect(2);
        assert_holds(&outcome.stderr, words);
        assert!(outcome.stdout.is_empty() && !dir.path("results").exists());
    };
    refused(&["castle", "nowhere"], None, "nowhere");
    refused(&["castel", "class"], None, "Did you mean `castle`?");
    refused(&["castle", "class", "--cases", "class"], None, "holds no cases");
    refused(&["castle", "class", "--out", "class/out"], None, "never written to");
    refused(&["castle", "class"], Some(("CXX", "no-such-compiler")), "no-such-compiler");
    refused(&["castle", "class"], Some(("PATH", "")), "there is no C++ compiler");
    refused(&["castle", "class"], Some(("CXX", "true")), "wrote nothing");
    dir.patch("pack/assignment.toml", "\"gnu++98\"", "\"gnu++89\"");
    refused(&["./pack", "class"], None, "Check `standards` and `flags`");
    dir.write("boards/bad.txt", "C1 1, 1\nTree 2, 2\n");
    refused(&["castle", "class", "--cases", "boards"], None, "bad.txt, line 2");
    dir.write("nested/more/board.txt", "");
    refused(&["castle", "class", "--cases", "nested"], None, "not searched for cases");
    assert!(!dir.path("class/out").exists());
}

#[test]
fn init_writes_a_pack_that_grades_and_never_overwrites() {
    let dir = TestDir::new();
    dir.run(&["init", "castle", "mine"]).expect(0);
    dir.copy("submissions/castle/correct", "correct");
    dir.run(&["check", "mine", "correct", "--no-sanitize"]).expect(0);
    dir.write("mine/sample.txt", "edited");
    assert_holds(dir.run(&["init", "castle", "mine"]).expect(2).stderr, "already there");
    assert_eq!(dir.read("mine/sample.txt"), "edited");
}

#[test]
fn every_command_has_an_example_in_its_help() {
    fn visit(dir: &TestDir, command: &[&str]) -> usize {
        let help = dir.run(&[command, &["--help"]].concat()).expect(0).stdout;
        assert_holds(&help, "Example");
        let listed = help
            .lines()
            .skip_while(|line| *line != "Commands:")
            .skip(1)
            .take_while(|line| !line.is_empty());
        let names =
            listed.filter_map(|line| line.split_whitespace().next()).filter(|&name| name != "help");
        1 + names.map(|name| visit(dir, &[command, &[name]].concat())).sum::<usize>()
    }
    assert!(visit(&TestDir::new(), &[]) > 15);
}

#[test]
fn version_and_completions_print() {
    let dir = TestDir::new();
    assert_holds(dir.run(&["--version"]).expect(0).stdout, env!("CARGO_PKG_VERSION"));
    assert_holds(dir.run(&["completions", "bash"]).expect(0).stdout, "--no-sanitize");
}

#[test]
fn verbose_logs_each_compile_and_run_to_standard_error() {
    let dir = dir_with_program_pack("");
    dir.write("pack/a.args", "first-argument");
    dir.write("work/main.cpp", "#include <cstdio>\nint main() { puts(\"ok\"); }");
    let logged = dir.run(&["check", "./pack", "work", "--no-cache", "--verbose"]).expect(0);
    for (event, detail) in [(" compile ", "main.cpp"), (" run ", "first-argument")] {
        let mut lines = logged.stderr.lines();
        assert!(lines.any(|line| line.contains(event) && line.contains(detail)), "{logged:#?}");
    }
    let quiet = dir.run(&["check", "./pack", "work"]).expect(0);
    assert_eq!((quiet.stdout, quiet.stderr), (logged.stdout, String::new()));
}
