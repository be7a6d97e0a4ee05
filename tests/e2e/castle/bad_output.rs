use super::{Patches, copy_boards, failed_cases, grade_quickly, submit};
use crate::support::{TestDir, assert_holds, check_of, student};

const OPEN: &str = "ofstream out(output.c_str());";
const HEADERS: (&str, &str) =
    ("#include <cmath>", "#include <cmath>\n#include <sys/stat.h>\n#include <unistd.h>");

#[test]
fn each_bad_output_is_a_verdict_with_a_plain_message() {
    let class: &[(&str, Patches, &str, &str)] = &[
        ("crash", &[("step++;", "if (++step == 21) abort();")], "crash", "right up to step 20"),
        (
            "escapes",
            &[(r#""Step: ""#, r#""\033[2J" << '\0' << "\xff""#)],
            "wrong",
            r"\x1b[2J\x00\xff1",
        ),
        ("no-file", &[(OPEN, r#"ofstream out("other.txt");"#)], "wrong", "wrote nothing"),
        (
            "pipe",
            &[HEADERS, (OPEN, "mkfifo(output.c_str(), 0600); ofstream out;")],
            "wrong",
            "output file",
        ),
        (
            "link",
            &[
                HEADERS,
                (OPEN, r#"ofstream out("other.txt"); symlink("other.txt", output.c_str());"#),
            ],
            "wrong",
            "output file",
        ),
    ];
    let dir = TestDir::new();
    copy_boards(&dir, "boards", |stem| stem == "sample");
    class.iter().for_each(|(id, patches, ..)| submit(&dir, &format!("class/{id}"), patches));
    let results = grade_quickly(&dir);
    for (id, _, verdict, words) in class {
        let check = check_of(student(&results, id), "case/sample");
        assert_eq!(check["verdict"], *verdict, "{id}");
        assert_holds(check["message"].as_str().unwrap(), words);
    }
    assert!(check_of(student(&results, "crash"), "case/sample")["points"].as_f64() > Some(0.0));
}

#[test]
fn what_the_handout_leaves_open_costs_no_case() {
    let class: &[(&str, Patches, Option<&str>)] = &[
        ("on-screen", &[(OPEN, "ostream &out = cout;")], Some("the screen was judged")),
        (
            "exits",
            &[("    printResult(out, health);", "printResult(out, health); exit(1);")],
            Some("forbids"),
        ),
        ("chatty", &[("step++;", r#"step++; cout << "Step: 0\n"; cerr << step;"#)], None),
        (
            "own-draw",
            &[
                ("MAX_STEPS = 1000", "MAX_STEPS = 999"),
                (
                    r#""Draw " << health[0] << " ""#,
                    r#""Draw! Castle 1: " << health[0] << ", Castle 2: ""#,
                ),
            ],
            None,
        ),
    ];
    let dir = TestDir::new();
    copy_boards(&dir, "boards", |stem| {
        ["sample", "health-one", "error-c1-missing", "limit-slow-siege"].contains(&stem)
    });
    class.iter().for_each(|(id, patches, _)| submit(&dir, &format!("class/{id}"), patches));
    let results = grade_quickly(&dir);
    for (id, _, note) in class {
        let graded = student(&results, id);
        assert_eq!(failed_cases(graded), [""; 0], "{id}");
        match note {
            Some(words) => assert_holds(&graded["notes"], words),
            None => assert_eq!(graded["notes"].to_string(), "[]"),
        }
    }
}
