//! A pack with the instructor's own solution.

use serde_json::json;

use super::{LAST_TIE_WINS, NO_FLOOR, Patches, copy_boards, failed_cases, submit};
use crate::support::{TestDir, assert_holds, check_of, student};

fn pack_with_solution(patches: Patches) -> TestDir {
    let dir = TestDir::new();
    dir.copy("cases/castle/assignment.toml", "pack/assignment.toml");
    dir.patch("pack/assignment.toml", "# solution =", "solution =");
    copy_boards(&dir, "pack", |stem| stem == "sample" || stem.starts_with("ties-"));
    submit(&dir, "pack/solution", patches);
    dir
}

#[test]
fn students_are_held_to_a_solution_that_departs_from_the_rules() {
    let dir = pack_with_solution(&[LAST_TIE_WINS]);
    submit(&dir, "class/like-the-solution", &[LAST_TIE_WINS]);
    submit(&dir, "class/by-the-handout", &[]);
    submit(&dir, "class/no-floor", &[LAST_TIE_WINS, NO_FLOOR]);
    let results = dir.grade(&["pack", "class", "--no-sanitize"]);
    assert_eq!(failed_cases(student(&results, "like-the-solution")), [""; 0]);
    assert_eq!(student(&results, "no-floor")["mistakes"], json!(["health-below-zero"]));
    let other = student(&results, "by-the-handout");
    assert_eq!(
        (&check_of(other, "case/sample")["verdict"], &other["mistakes"]),
        (&json!("wrong"), &json!([]))
    );
    assert!(!other.to_string().contains("the rules"));

    let evidence = check_of(other, "case/sample")["evidence"].as_array().unwrap();
    let smallest = evidence.iter().find(|piece| piece["kind"] == "smallest_input").unwrap();
    dir.write("smallest/board.txt", smallest["content"].as_str().unwrap());
    for (folder, status) in [("class/like-the-solution", 0), ("class/by-the-handout", 1)] {
        dir.run(&["check", "pack", folder, "--cases", "smallest", "--no-sanitize"]).expect(status);
    }

    dir.copy("cases/castle/sample.txt", "one/sample.txt");
    let audit = dir.run(&["audit", "pack", "--cases", "one", "--count", "1"]).stdout;
    assert_holds(&audit, "sample: Step 14:");
    assert_holds(&audit, "It behaves as last-tie-wins");
    let hunt =
        |folder| dir.run(&["fuzz", "pack", "--against", folder, "--out", "found", "--count", "8"]);
    hunt("class/like-the-solution").expect(0);
    hunt("class/by-the-handout").expect(1);
}

#[test]
fn an_exact_pack_expects_its_solutions_own_spacing() {
    let wider = [("setw(2) << row", "setw(4) << row")];
    let dir = pack_with_solution(&wider);
    dir.patch("pack/assignment.toml", r#"compare = "words""#, r#"compare = "exact""#);
    submit(&dir, "class/wide", &wider);
    submit(&dir, "class/narrow", &[]);
    let results = dir.grade(&["pack", "class", "--no-sanitize"]);
    assert_eq!(failed_cases(student(&results, "wide")), [""; 0]);
    let narrow = student(&results, "narrow");
    assert_eq!(narrow["mistakes"], json!(["spacing"]));
    assert_holds(&check_of(narrow, "case/sample")["message"], "line 2 is spaced differently");
}

#[test]
fn a_solution_that_crashes_is_an_error_before_anyone_is_graded() {
    let dir = pack_with_solution(&[("step++;", "if (++step == 50) abort();")]);
    submit(&dir, "class/correct", &[]);
    let outcome = dir.run(&["grade", "pack", "class", "--out", "out"]).expect(2);
    assert_holds(outcome.stderr, "solution fails on pack/sample.txt");
}
