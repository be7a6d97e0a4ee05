//! The castle assignment, on real C++ programs.

mod bad_output;
mod boards;
mod diagnosis;
mod long_hand;
mod sample_class;
mod solution;

use std::fs;

use serde_json::Value;

use crate::support::{TestDir, repository};

/// Each is `(old, new)`, in the `correct` submission's `castle.cpp`.
type Patches<'a> = &'a [(&'a str, &'a str)];

const LAST_TIE_WINS: (&str, &str) = ("away < best", "away <= best");
const NO_FLOOR: (&str, &str) = ("if (health > 0) health--;", "health--;");

fn submit(dir: &TestDir, folder: &str, patches: Patches) {
    dir.copy("submissions/castle/correct", folder);
    for (old, new) in patches {
        dir.patch(&format!("{folder}/castle.cpp"), old, new);
    }
}

/// Copies the shipped boards whose stem is wanted into `folder`.
fn copy_boards(dir: &TestDir, folder: &str, wanted: impl Fn(&str) -> bool) {
    for entry in fs::read_dir(repository("cases/castle")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if name.strip_suffix(".txt").is_some_and(&wanted) {
            dir.copy(&format!("cases/castle/{name}"), &format!("{folder}/{name}"));
        }
    }
}

/// Grades the folder `class` on the folder `boards`.
fn grade_quickly(dir: &TestDir) -> Value {
    dir.grade(&["castle", "class", "--cases", "boards", "--no-sanitize", "--no-shrink"])
}

fn failed_cases(student: &Value) -> Vec<&str> {
    let failures = crate::support::failures(student).into_iter();
    failures.filter_map(|id| id.strip_prefix("case/")).collect()
}
