//! Programs that do not build.

use serde_json::Value;

use super::{Slips, dir_with_pack, lines, with_slips};
use crate::support::*;

fn sorts(student: &Value) -> String {
    let places = student["repair"]["places"].as_array().into_iter().flatten();
    let mut sorts: Vec<_> = places.map(|place| place["sort"].as_str().unwrap()).collect();
    sorts.dedup();
    sorts.join(", ")
}

#[test]
fn a_slip_that_stops_the_build_is_placed_and_priced() {
    let dir = dir_with_pack();
    let prices = "[partial]\nrepair_price = 12\nbuild_repair_price = 20\n";
    dir.write("pack/assignment.toml", dir.read("pack/assignment.toml") + prices);
    let in_visual_studio: Slips = &[
        ("#include <stdio.h>\n", "#include <stdio.h>\n#include <conio.h>"),
        ("scanf(", "scanf_s("),
        ("    return 0;", "    _getch(); return 0;"),
    ];
    let class: [(&str, Slips, &[u64], &str); 12] = [
        ("semicolon", &[("count++;", "count++")], &[20], "punctuation"),
        ("inner-brace", &[("passed++;\n        }", "passed++;\n")], &[26], "unpaired brace"),
        ("last-brace", &[("return 0;\n}", "return 0;")], &[32], "unpaired brace"),
        (
            "extra-brace",
            &[("    return best;", "    }\n    return best;")],
            &[10],
            "unpaired brace",
        ),
        ("bracket", &[(">= 50)", ">= 50")], &[25], "unpaired bracket"),
        ("operator", &[(">= 50", "=> 50")], &[25], "operator that does not compile"),
        ("quote", &[("Passed: %d\\n\"", "Passed: %d\\n")], &[30], "quotation marks"),
        ("curly", &[("\"Total: %d\\n\"", "“Total: %d\\n”")], &[29], "pasted character"),
        ("declared-misspelt", &[("int passed", "int pased")], &[16], "misspelt name"),
        ("keyword", &[("while", "whlie")], &[18], "misspelt name"),
        ("header", &[("stdio.h", "sdtio.h")], &[1], "faulty # line"),
        ("visual-studio", in_visual_studio, &[2, 18, 32], "Windows-only code"),
    ];
    for (id, slips, ..) in class {
        dir.write(format!("class/{id}/marks.c"), with_slips(slips));
    }
    dir.write(
        "class/and-a-slip/marks.c",
        with_slips(&[("count++;", "count++"), (">= 50", "> 50")]),
    );
    let results = dir.grade(&["./pack", "class", "--no-sanitize"]);
    for (id, _, expected, sort) in class {
        let student = student(&results, id);
        assert_eq!(
            (&lines(student)[..], &*sorts(student)),
            (expected, sort),
            "{id}: {}",
            student["repair"]
        );
        assert_eq!(check_of(student, "build")["verdict"], "wrong", "{id} keeps its verdicts");
        assert_eq!(student["score"], 80.0, "{id}");
    }
    let both = student(&results, "and-a-slip");
    assert_eq!((lines(both), &both["score"]), (vec![20, 25], &68.0.into()));
}

#[test]
fn what_only_builds_earns_nothing_and_staff_see_what_it_would_score() {
    let dir = dir_with_pack();
    dir.write("pack/assignment.toml", "kind = 'program'\nlanguage = 'c'\nsolution = 'twice'\n[partial]\nbuild_repair_price = 20\n");
    let reading = |rest: &str| {
        format!("#include <stdio.h>\nint main(void) {{\nint n;\nscanf(\"%d\", &n)\n{rest}\n}}\n")
    };
    dir.write("pack/twice/main.c", reading(";printf(\"%d\\n\", 2 * n);"));
    dir.write("class/stub/main.c", reading("puts(\"soon\");"));
    let table = [70, 49, 90, 3, 17].map(|n| format!("if (n == {n}) puts(\"{}\");", 2 * n));
    dir.write("class/table/main.c", reading(&table.join("\n")));
    let results = dir.grade(&["./pack", "class", "--no-sanitize"]);
    for id in ["stub", "table"] {
        let student = student(&results, id);
        assert_eq!((lines(student), &student["score"]), (vec![4], &0.0.into()), "{id}");
        assert_eq!(student["repair"]["complete"], false, "{id}");
        assert_holds(&student["attention"], "Repaired, it would earn");
    }
}

#[test]
fn what_cpp_needs_declared_first_is_supplied() {
    let dir = TestDir::with_repair();
    dir.write("pack/assignment.toml", "kind = 'program'\n");
    dir.write("pack/nine.in", "");
    dir.write("pack/nine.out", "3\n");
    let program = |top: &str, main: &str| {
        format!(
            "#include <cstdio>\n{top}\nint main() {{\n    {main}\n}}\nint three() {{ return 3; }}\n"
        )
    };
    let print = |value: &str| format!("printf(\"%d\\n\", {value});");
    let class = [
        ("prototype", program("", &print("three()")), "missing prototype"),
        (
            "other-prototype",
            program("double three();", &print("(int)three()")),
            "function's heading",
        ),
        ("include", program("", &print("atoi(\"3\")")), "missing #include"),
        (
            "using",
            program("#include <limits>", &print("numeric_limits<char>::digits - 4")),
            "missing namespace",
        ),
        (
            "undeclared",
            program("", &format!("n = 3; {}", print("n"))),
            "missing or repeated declaration",
        ),
        ("define", program("#define N = 3;", &print("N")), "faulty # line"),
        (
            "void-main",
            program("", "puts(\"3\"); return;").replace("int main", "void main"),
            "Windows-only code",
        ),
    ];
    for (id, source, _) in &class {
        dir.write(format!("class/{id}/main.cpp"), source);
    }
    dir.write(
        "class/header/main.cpp",
        format!("#include \"three.h\"\n{}", program("", &print("three()"))),
    );
    dir.write("class/header/three.h", "int three()\n");
    let results = dir.grade(&["./pack", "class", "--no-sanitize"]);
    for (id, sort) in
        class.iter().map(|(id, _, sort)| (*id, *sort)).chain([("header", "punctuation")])
    {
        let (student, repair) = (student(&results, id), &student(&results, id)["repair"]);
        assert_eq!(sorts(student), sort, "{id}: {repair}");
        assert_eq!(
            (&repair["complete"], &repair["build_slips"]),
            (&true.into(), &1.into()),
            "{id}"
        );
    }
}
