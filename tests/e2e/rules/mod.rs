//! Code rules, as a student meets them.

use crate::support::{TestDir, assert_holds, check_of, failures};

#[test]
fn a_program_that_does_not_compile_is_still_shown_the_line_that_breaks_a_rule() {
    let dir = TestDir::new();
    dir.copy("submissions/castle/does-not-compile", "work");
    dir.patch("work/castle.cpp", "void wipe(", "int turns;\nvoid wipe(");
    let shown = dir.run(&["check", "castle", "work", "--no-sanitize"]).expect(1).stdout;
    for part in ["rule/no-globals", "castle.cpp, line 4", "int turns;"] {
        assert_holds(&shown, part);
    }
}

#[test]
fn a_stray_file_that_is_left_out_of_the_build_breaks_no_rule() {
    let dir = TestDir::new();
    dir.copy("submissions/castle/correct", "work");
    dir.copy("cases/castle/sample.txt", "boards/sample.txt");
    dir.write("work/scratch.cpp", "struct Idea { int* p; }; int turns = unknown;");
    dir.patch("work/castle.cpp", "printResult(out, health);", "printResult(out, health); exit(0);");
    let student = dir.check(&["castle", "work", "--cases", "boards", "--no-sanitize"]);
    assert_eq!(failures(&student), ["rule/no-exit"]);
    assert_holds(&check_of(&student, "rule/no-exit")["message"], "handout forbids");
}
