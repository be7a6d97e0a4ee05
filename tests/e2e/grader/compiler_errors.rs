//! What a student is told of a failed build, and that it is never taken for the grader's fault.

use super::{assert_check, dir_expecting_ok, grade_quickly};

/// One standard, so that each failure costs one compile.
const SETTINGS: &str = "[build]\nstandards = [\"gnu++17\", \"gnu17\"]\n";

/// A source, and words of the sentence that it should get.
const IN_EITHER_LANGUAGE: &[(&str, &str)] = &[
    ("#include <conio.h>\nint main() {}", "only on Windows, so remove this #include"),
    ("#include \"stdafx.h\"\nint main() {}", "Visual Studio and works only on Windows"),
    ("#include <Windows.h>\nint main() {}", "only on Windows"),
    ("#include \"lab.h\"\nint main() {}", "hand it in"),
    ("int main() { int a; scanf_s(\"%d\", &a); }", "`scanf_s` exists only on Windows"),
    ("int Main() { return 0; }", "needs a function called `main`"),
    ("int main() { int a = 1\nreturn a; }", "semicolon"),
    ("struct A { int a; }\nint main() {}", "semicolon"),
    ("int main() { return total; }", "spelling"),
    ("int main() { if (1) { return 0; }", "closing brace"),
    ("int main() { return 0; } }", "a `}` too many"),
    ("int main() { return (1 + 2; }", "do not pair up"),
    ("int main() { if (1); return 1; else return 0; }", "`if`"),
    ("int main() { const char* a = “b”; }", "curly quote"),
    ("int main() { const char* a = \"b; }", "never closed"),
    ("int main() { int a = 1; int a = 2; }", "declared twice"),
    ("int f(int a) { return a; }\nint main() { return f(1, 2); }", "compare their number"),
    ("int f();\ndouble f() { return 1; }\nint main() {}", "earlier declaration"),
    ("int main() { int a = 1; if (a % 2 = 1) a++; }", "in place of `==`"),
    ("int main() { const int a = 1; a = 2; }", "declared `const`"),
    ("int main() { double a = 1; return a % 2; }", "values of these types"),
    ("struct A { int a; };\nint main() { struct A a; return a.b; }", "member's spelling"),
    ("struct A { int a; };\nint main() { struct A* a; return a.a; }", "`->` after a pointer"),
    ("int main() { int a[2]; return a[0.5]; }", "whole number"),
    ("void f() {}\nint main() { int a = f(); }", "returns nothing"),
    ("int main() { break; }", "outside any loop"),
];

const IN_CPP: &[(&str, &str)] = &[
    ("void main() {}", "Visual Studio"),
    ("int main() { cout << 1; }", "`#include <iostream>`"),
    ("namespace std {}\nint main() { std::vector<int> a; }", "`#include <vector>`"),
    ("#include <iostream.h>\nint main() {}", "without `.h`"),
    ("#include <iostream>\nint main() { int a; std::cin << a; }", "input uses `>>`"),
    ("int main() { char a = 'a'; return a == \"a\"; }", "single quotes"),
    ("class A { int a; };\nint main() { A a; return a.a; }", "private member"),
    ("int main() { switch (1) { case 0: int a = 1; case 1: break; } }", "braces around that case"),
];

#[test]
fn the_commonest_errors_get_a_plain_sentence() {
    let in_cpp = [IN_EITHER_LANGUAGE, IN_CPP].concat();
    for (language, errors) in [("c", IN_EITHER_LANGUAGE), ("c++", &in_cpp)] {
        let dir = dir_expecting_ok(&format!("language = \"{language}\"\n{SETTINGS}"));
        for (index, (source, _)) in errors.iter().enumerate() {
            dir.write(format!("class/{index}/main.cpp"), source);
        }
        let results = grade_quickly(&dir);
        for (index, (_, words)) in errors.iter().enumerate() {
            assert_check(&results, &index.to_string(), "build", "wrong", words);
        }
    }
}

#[test]
fn nothing_in_a_source_turns_a_failed_build_into_a_grader_error() {
    const KILLED: &str = "Killed signal terminated program cc1plus";
    let dir = dir_expecting_ok(&format!("{SETTINGS}[limits]\nbuild_seconds = 1\n"));
    let sources = [
        ("main.cpp", format!("#error {KILLED}\n")),
        ("main.cpp", "#pragma message \"No space left on device\"\nint main() { f }".to_owned()),
        ("main.cpp", format!("static_assert(false, \"\\ng++: fatal error: {KILLED}\\n\");")),
        ("main.cpp", format!("#li\\\nne 0 \"g++\"\n#pragma GCC error \"{KILLED}\"\n")),
        ("main.cpp", format!("asm(\".error \\\"\\\\ng++: error: {KILLED}\\\"\");")),
        ("main.cpp", "void f() asm(\"\\\"cannot execute\\\"\");\nint main() { f(); }".to_owned()),
        ("main.cpp", format!("int main() {{ return {}1; }}", "(".repeat(200_000))),
        ("cannot execute.cpp", "void f();\nint main() { f(); }".to_owned()),
        (&format!("{}.cpp", "a".repeat(251)), "void f();\nint main() { f(); }".to_owned()),
        ("gridgrade.out/main.cpp", "int main() { f }".to_owned()),
    ];
    for (index, (path, source)) in sources.iter().enumerate() {
        dir.write(format!("class/{index}/{path}"), source);
    }
    let results = grade_quickly(&dir);
    for index in 0..sources.len() {
        assert_check(&results, &index.to_string(), "case/a", "skipped", "no program");
    }
}
