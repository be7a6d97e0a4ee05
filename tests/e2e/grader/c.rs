//! Programs in C, in a C assignment and in a C++ one.

use super::{assert_check, dir_expecting_ok, grade_quickly, printing};
use crate::support::{Outcome, assert_holds, failures, student};

const UNCAST_MALLOC: &str = "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>
int main(void) {
    double *new = malloc(2 * sizeof *new);
    new[0] = 4;
    new[1] = sqrt(new[0]);
    puts(new[1] == 2 ? \"ok\" : \"no\");
}\n";

#[test]
fn a_c_assignment_takes_old_and_new_c_and_checks_its_arrays() {
    let dir = dir_expecting_ok("language = \"c\"\nsanitize = true\n");
    dir.write("class/malloc/main.c", UNCAST_MALLOC);
    dir.write("class/named-cpp/main.cpp", UNCAST_MALLOC);
    dir.write(
        "class/old/main.c",
        "say(word) char *word; { puts(word); return; }\nmain() { say(\"ok\"); }\n",
    );
    dir.write(
        "class/inline/main.c",
        format!(
            "inline int one() {{ return 1; }}\nint two() {{ return one() + 1; }}\n{}",
            printing("ok")
        ),
    );
    dir.write("class/shared-global/count.h", "int count;\nvoid add(void);\n");
    dir.write("class/shared-global/add.c", "#include \"count.h\"\nvoid add(void) { count++; }\n");
    dir.write(
        "class/shared-global/main.c",
        "#include \"count.h\"\nvoid main() { add(); if (count) puts(\"ok\"); }\n",
    );
    dir.write("class/overruns/main.c", UNCAST_MALLOC.replace("2 * sizeof", "sizeof"));
    dir.write("class/c++/main.c", "#include <iostream>\nint main() {}\n");
    let results = dir.grade(&["./pack", "class"]);
    for id in ["malloc", "named-cpp", "old", "inline", "shared-global"] {
        assert_eq!(failures(student(&results, id)), [""; 0], "{:#}", student(&results, id));
    }
    assert_check(&results, "overruns", "safety/bounds", "wrong", "line 7 of main.c");
    assert_check(&results, "c++", "build", "wrong", "this assignment is in C");
}

#[test]
fn a_c_file_that_fails_as_cpp_is_tried_as_c() {
    let dir = dir_expecting_ok("");
    dir.write("class/malloc/main.c", UNCAST_MALLOC);
    dir.write("class/typo/main.c", UNCAST_MALLOC.replace("= 4;", "= 4"));
    dir.write("class/named-cpp/main.cpp", UNCAST_MALLOC);
    dir.write("class/mixed/main.cpp", "extern \"C\" void say();\nint main() { say(); }\n");
    dir.write("class/mixed/say.c", "#include <stdio.h>\nvoid say(void) { puts(\"ok\"); }\n");
    let results = grade_quickly(&dir);
    for id in ["malloc", "mixed"] {
        assert_check(&results, id, "case/a", "pass", "");
        assert_holds(&student(&results, id)["notes"], "built as C,");
    }
    assert_check(&results, "typo", "build", "wrong", "semicolon");
    assert_check(&results, "named-cpp", "build", "wrong", "main.cpp, line 5");
}

#[test]
fn cc_names_the_compiler_of_a_c_assignment_which_needs_no_other() {
    let dir = dir_expecting_ok("language = \"C\"\n[build]\nstandards = [\"gnu++17\", \"c99\"]\n");
    dir.write("main.c", printing("ok"));
    let check = |variable| {
        Outcome::of(dir.command(&["check", "./pack", "main.c"]).env(variable, "/nowhere"))
    };
    check("CXX").expect(0);
    assert_holds(check("CC").expect(2).stderr, "CC names the C compiler `/nowhere`");
}
