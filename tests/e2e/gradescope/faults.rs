use std::fs;

use super::*;
use crate::support::assert_holds;

#[track_caller]
fn assert_not_graded(desk: &Desk, cause: &str) -> Outcome {
    let (results, outcome) = autograde(desk);
    assert!(!results.to_string().contains("\"score\""), "{results:#}");
    assert_holds(&results["output"], cause);
    assert_holds(&results["output"], "not a zero");
    outcome
}

#[test]
fn each_fault_of_ours_leaves_results_without_a_score() {
    let desk = small_pack();
    install(&desk, "pack", "castle/correct");

    desk.write("autograder/source/container.json", r#"{ "memory_mb": 768, "seconds": 0 }"#);
    assert_holds(assert_not_graded(&desk, "ran out of time").stderr, "--minutes");

    desk.write("autograder/source/container.json", r#"{ "memory_mb": 768, "seconds": 600 }"#);
    desk.write("autograder/source/pack/hidden/ambush.txt", "C1 nowhere");
    assert_holds(assert_not_graded(&desk, "fault, which is not yours").stderr, "ambush.txt");
    assert!(!desk.read("autograder/results/results.json").contains("ambush"));

    fs::remove_file(desk.path("autograder/source/gridgrade")).unwrap();
    assert_not_graded(&desk, "did not finish");
}

#[test]
fn without_sanitizers_their_points_wait_for_a_person_and_the_maximum_stays() {
    let desk = Desk::new();
    let compiler = desk.compiler_without_sanitizers();
    let mut export = desk.command(&["export", "gradescope", "castle", "--out", "other.zip"]);
    let exported = Outcome::of(export.env("CXX", &compiler)).expect(0);
    assert_holds(exported.stdout, "autograder's points to 90");

    install(&desk, "castle", "castle/correct");
    let mut env = Command::new("env");
    env.env("CXX", &compiler);
    let (results, outcome) = autograde_through(&desk, env);
    assert_holds(outcome.stderr, "cannot find -lasan");
    let bounds = test_named(&results, "safety/bounds (waiting for a person)");
    assert_holds(&bounds["output"], "not your fault");
    assert_holds(&results["output"], "A person has still to mark 14");
    assert_eq!(results["score"], 86.0);
}

#[test]
fn an_empty_submission_without_metadata_is_graded() {
    let desk = small_pack();
    install(&desk, "pack", "castle/correct");
    for path in ["submission/castle.h", "submission/castle.cpp", "submission_metadata.json"] {
        fs::remove_file(desk.path("autograder").join(path)).unwrap();
    }
    let (results, outcome) = autograde(&desk);
    assert_eq!(results["score"], 0.0);
    assert_eq!(test_named(&results, "build")["status"], "failed");
    assert_holds(outcome.stderr, "created_at");
}

#[test]
fn a_folder_that_is_no_autograder_is_left_alone() {
    let desk = Desk::new();
    desk.write("other/source/a.txt", "");
    assert_holds(desk.run(&["autograder", "other"]).expect(2).stderr, "not an autograder's folder");
    assert!(!desk.path("other/results").exists());
}
