//! `play`, `fuzz` and `audit`, and boards that an instructor types.

use std::collections::BTreeMap;
use std::fs;

use super::{LAST_TIE_WINS, copy_boards, failed_cases, submit};
use crate::support::{TestDir, assert_holds, repository};

fn files_in(dir: &TestDir, folder: &str) -> BTreeMap<String, String> {
    let names = fs::read_dir(dir.path(folder)).unwrap().map(|entry| entry.unwrap().file_name());
    let names = names.map(|name| name.into_string().unwrap());
    names.map(|name| (name.clone(), dir.read(&format!("{folder}/{name}")))).collect()
}

#[test]
fn play_prints_the_game_or_one_frame_of_it() {
    let dir = TestDir::new();
    let frame = |name| {
        fs::read_to_string(repository(&format!("reference/tests/castle/sample/{name}.txt")))
            .unwrap()
    };
    let whole = dir.run(&["play", "castle", &repository("cases/castle/sample.txt")]).expect(0);
    assert!(
        whole.stdout.starts_with(&frame("loaded")) && whole.stdout.ends_with(&frame("step-55"))
    );
    let step = |step| dir.run(&["play", "castle", "sample", "--step", step]);
    for (number, name) in [("0", "loaded"), ("1", "step-1"), ("55", "step-55")] {
        assert_eq!(step(number).expect(0).stdout, frame(name));
    }
    assert_holds(step("56").expect(2).stderr, "ends with step 55");
}

#[test]
fn a_malformed_board_stops_everything_with_its_file_and_line() {
    let dir = TestDir::new();
    submit(&dir, "class/correct", &[]);
    dir.write("boards/bad.txt", "C1 1, 1\nTree 2, 2\n");
    let outcome = dir.run(&["grade", "castle", "class", "--cases", "boards", "--out", "out"]);
    assert_holds(outcome.expect(2).stderr, "boards/bad.txt, line 2: unknown word `Tree`");
    assert!(!dir.path("out/results.json").exists());
}

#[test]
fn a_program_gets_a_typed_board_in_the_handouts_spelling_and_a_disputable_one_is_warned_of() {
    let dir = TestDir::new();
    submit(&dir, "class/correct", &[]);
    let typed = "\u{feff}numsoldiers 2\r\nc1\t9 5  c2 9,7\r\n\r\nROCK 3;3 c1h 4 c2h 5";
    dir.write("boards/typed.txt", Vec::from_iter(typed.encode_utf16().flat_map(u16::to_le_bytes)));
    let outcome = dir
        .run(&["grade", "castle", "class", "--cases", "boards", "--no-sanitize", "--out", "out"])
        .expect(0);
    assert_holds(outcome.stderr + &outcome.stdout, "typed.txt is disputable");
    let results: serde_json::Value = serde_json::from_str(&dir.read("out/results.json")).unwrap();
    assert_eq!(failed_cases(&results["submissions"][0]), [""; 0]);
}

#[test]
fn fuzz_repeats_itself_for_a_seed_and_overwrites_nothing() {
    let dir = TestDir::new();
    let fuzz = |folder| {
        dir.run(&["fuzz", "castle", "--out", folder, "--count", "12", "--seed", "3"]).expect(0)
    };
    assert_holds(fuzz("one").stdout, "Situations reached");
    let first = files_in(&dir, "one");
    let taken = format!("two/{}", first.keys().next().unwrap());
    dir.write(&taken, "mine");
    fuzz("one");
    fuzz("two");
    assert_eq!((first.len(), &first), (12, &files_in(&dir, "one")));
    assert_eq!(dir.read(&taken), "mine");
    let second: Vec<_> = files_in(&dir, "two").into_values().collect();
    assert!(first.values().all(|board| second.contains(board)));
}

#[test]
fn fuzz_against_writes_a_small_board_that_only_the_wrong_program_fails() {
    let dir = TestDir::new();
    submit(&dir, "wrong", &[LAST_TIE_WINS]);
    submit(&dir, "right", &[]);
    let hunt = |folder| {
        dir.run(&["fuzz", "castle", "--against", folder, "--out", "found", "--count", "24"])
    };
    assert_holds(hunt("right").expect(0).stdout, "No failure on 24 new boards");
    assert_holds(hunt("wrong").expect(1).stdout, "gridgrade check castle wrong --cases found");
    assert_eq!(Vec::from_iter(files_in(&dir, "found").into_keys()), ["smallest.txt"]);
    assert!(dir.read("found/smallest.txt").lines().count() <= 5 + 6);
    for (folder, status) in [("wrong", 1), ("right", 0)] {
        dir.run(&["check", "castle", folder, "--cases", "found", "--no-sanitize"]).expect(status);
    }
}

#[test]
fn audit_names_the_holes_in_weak_cases_and_fills_them() {
    let dir = TestDir::new();
    copy_boards(&dir, "boards", |stem| stem == "sample");
    let weak = dir.run(&["audit", "castle", "--cases", "boards", "--fill", "boards"]).expect(1);
    assert_holds(&weak.stdout, "the mistake errors-swapped");
    assert_holds(&weak.stdout, "both castles fall");
    let filled = dir.run(&["audit", "castle", "--cases", "boards"]).expect(0);
    assert!(!filled.stdout.contains("No case tests") && filled.stderr.is_empty(), "{filled:?}");
}

#[test]
fn fuzz_and_audit_refuse_an_assignment_without_boards() {
    let dir = TestDir::new();
    for command in [&["audit", "stratego"][..], &["fuzz", "stratego", "--out", "boards"]] {
        assert_holds(dir.run(command).expect(2).stderr, "works on cases");
    }
}
