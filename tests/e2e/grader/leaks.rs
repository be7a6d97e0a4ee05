//! The check `safety/leaks`.

use super::{assert_check, dir_with_program_pack};
use crate::support::{TestDir, check_of, student};

const LEAKS: &str = "safety/leaks";

/// `code` starts on line 4.
fn add_student(dir: &TestDir, id: &str, code: &str) {
    let source = format!("#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n{code}\n");
    dir.write(format!("class/{id}/main.cpp"), source.replace("MAIN", "int main() { puts(\"ok\");"));
}

#[test]
fn memory_that_is_never_freed_is_named_with_the_line_that_allocated_it() {
    let dir = dir_with_program_pack("leaks = true");
    for number in 10..20 {
        dir.write(format!("pack/case-{number}.in"), if number == 19 { "x" } else { "" });
        dir.write(format!("pack/case-{number}.out"), "ok\n");
    }
    #[rustfmt::skip]
    let students = [
        ("list", "struct Node { Node* next; };\nNode* push(Node* rest) { return new Node{rest}; }\nMAIN delete push(push(push(0))); }", "wrong", "line 5 of main.cpp"),
        ("global", "int* kept;\nMAIN kept = (int*)malloc(4); }", "wrong", "line 5 of main.cpp"),
        ("copied", "MAIN\nstrdup(\"text\"); }", "wrong", "line 5 of main.cpp"),
        ("one-path", "MAIN int* cells = new int[2];\nif (getchar() == 'x') return 0; delete[] cells; }", "wrong", "`case-19`, line 4"),
        ("lost-before-exit", "void lose() { new int; }\nMAIN lose(); exit(0); }", "wrong", "line 4"),
        ("destructors", "struct Box { int* cell = new int; ~Box() { delete cell; } } global;\nMAIN static Box kept; Box local; exit(0); }", "pass", ""),
        ("libraries", "MAIN fputs(\"open\", fopen(\"log\", \"w\")); setenv(\"A\", \"b\", 1); strerror(-1); free(realloc(malloc(1), 99)); }", "pass", ""),
        ("twice", "MAIN int* cell = new int; delete cell;\ndelete cell; }", "skipped", "does not finish"),
        ("after-free", "MAIN int* cell = new int(); delete cell;\nvolatile int read = *cell; }", "pending", "line 5 of main.cpp, which uses memory that was already freed"),
    ];
    for (id, code, ..) in students {
        add_student(&dir, id, code);
    }
    add_student(
        &dir,
        "standard-library",
        "#include <iostream>\n#include <thread>\nstruct Commas : std::numpunct<char> {};\nstd::string global(99, 'x');\n\
         MAIN std::ios::sync_with_stdio(false); std::cout.imbue(std::locale(std::locale(), new Commas));\n\
         std::thread([] { std::string(99, 'y'); }).join(); try { global.at(200); } catch (...) {} }",
    );
    let results = dir.grade(&["./pack", "class"]);
    for (id, _, verdict, words) in students {
        assert_check(&results, id, LEAKS, verdict, words);
    }
    assert_check(&results, "standard-library", LEAKS, "pass", "");
    let evidence = &check_of(student(&results, "list"), LEAKS)["evidence"][0];
    assert_eq!(evidence["remark"], "allocates 2 blocks that are never freed");
}

#[test]
fn the_check_is_off_unless_the_pack_asks_for_it_or_gives_it_points() {
    let points = "[points]\ncase = 9\n\"safety/leaks\" = 1";
    for (settings, flags, is_on) in [
        ("sanitize = true", &[][..], false),
        (points, &[], true),
        (points, &["--no-sanitize"], false),
        (&format!("leaks = false\n{points}"), &[], false),
    ] {
        let dir = dir_with_program_pack(settings);
        add_student(&dir, "a", "MAIN new int; }");
        let checks = dir.check(&[&["./pack", "class/a"], flags].concat())["checks"].to_string();
        assert_eq!(checks.contains(LEAKS), is_on, "{settings} {flags:?}");
    }
}
