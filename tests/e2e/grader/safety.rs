//! The check `safety/bounds`.

use super::{add_student, assert_check, dir_with_boards, dir_with_program_pack};
use crate::support::{Outcome, assert_holds, check_of, failures, student};

#[test]
fn an_overrun_that_leaves_the_output_right_is_named_with_its_line() {
    let dir = dir_with_boards(1);
    dir.write("pack/game-1.txt", "C1 19, 5\nC2 19, 12\nC1H 3\nC2H 9\nNumSoldiers 2\n");
    add_student(&dir, "correct", "");
    add_student(&dir, "leaks", "new int[4];");
    add_student(&dir, "no-return", "");
    dir.patch("class/no-return/castle.cpp", "void attack(", "int attack(");
    add_student(&dir, "index", "int seen[4] = {}; int past = 4; volatile int unused = seen[past];");
    add_student(&dir, "parameter", "int seen[2] = {}; int enemy[1] = {}; inReach(seen, enemy);");
    add_student(&dir, "freed", "int* gone = new int; delete gone; volatile int unused = *gone;");
    let results = dir.grade(&["./pack", "class"]);
    assert_check(&results, "freed", "safety/bounds", "pending", "another memory fault");

    for id in ["correct", "leaks", "no-return"] {
        assert_check(&results, id, "safety/bounds", "pass", "");
    }
    assert_check(
        &results,
        "index",
        "safety/bounds",
        "wrong",
        "index 4 of an array whose indexes run from 0 to 3",
    );
    assert_check(
        &results,
        "parameter",
        "safety/bounds",
        "wrong",
        "of castle.cpp reads outside an array",
    );
    assert_eq!(failures(student(&results, "parameter")), ["safety/bounds"]);
    assert_holds(
        &check_of(student(&results, "parameter"), "safety/bounds")["evidence"][0]["text"],
        "enemy[1]",
    );
}

#[test]
fn the_check_is_absent_for_everyone_when_it_is_off_or_cannot_run() {
    let dir = dir_with_boards(1);
    add_student(&dir, "correct", "");
    let assert_absent = || {
        let results = dir.read("out/results.json");
        assert!(!results.contains("\"safety/bounds\""), "{results}");
        assert_holds(results.replace(' ', ""), "\"max_score\":96");
    };
    dir.grade(&["./pack", "class", "--no-sanitize"]);
    assert_absent();

    let outcome = Outcome::of(
        dir.command(&["grade", "./pack", "class", "--out", "out"])
            .env("CXX", dir.compiler_without_sanitizers()),
    )
    .expect(0);
    assert_holds(outcome.stderr, "safety/bounds is left out for everyone (cannot find -lasan)");
    assert_absent();

    dir.patch("pack/assignment.toml", "sanitize = true", "sanitize = false");
    dir.grade(&["./pack", "class"]);
    assert_absent();
}

#[test]
fn a_library_assertion_is_a_finding_and_a_switch_in_the_source_waits_for_a_person() {
    let dir = dir_with_program_pack("sanitize = true");
    let add = |id: &str, code: &str| {
        dir.write(format!("class/{id}/main.cpp"), format!("#include <cstdio>\n{code}\n"));
    };
    add(
        "vector",
        "#include <vector>\nint main() { std::vector<int> v(3); v.reserve(9);\nvolatile int x = v[3]; puts(\"ok\"); }",
    );
    add(
        "switched-off",
        "__attribute__((no_sanitize(\"address\", \"undefined\"))) int at(int n) { int a[5] = {}; return a[n]; }\n\
         int main() { at(5); puts(\"ok\"); }",
    );
    add(
        "variable-length",
        "int main() { int n = 3; int a[n]; volatile int x = a[n - 5]; puts(\"ok\"); }",
    );
    add("only-a-comment", "// no_sanitize\nint main() { puts(\"ok\"); }");
    let results = dir.grade(&["./pack", "class"]);
    assert_eq!(failures(student(&results, "vector")), ["safety/bounds"]);
    assert_check(
        &results,
        "vector",
        "safety/bounds",
        "wrong",
        "line 4 of main.cpp uses an element",
    );
    assert_check(
        &results,
        "variable-length",
        "safety/bounds",
        "wrong",
        "uses index -2 of an array",
    );
    assert_check(&results, "switched-off", "safety/bounds", "pending", "line 2 of main.cpp");
    assert_check(&results, "only-a-comment", "safety/bounds", "pass", "");
}
