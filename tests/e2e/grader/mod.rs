//! The stages that every assignment shares: building, running, confining and caching.

mod cache;
mod commands;
#[cfg(target_os = "linux")]
mod confinement;
#[cfg(target_os = "linux")]
mod faults;
mod misbehaviour;
mod safety;
mod sources;

use serde_json::Value;

use crate::support::{Desk, check_of, student};

const QUICK: [&str; 2] = ["--no-sanitize", "--no-shrink"];
const DEFENSE: &str = "void defense(string input, string output) {";
const LAST_INCLUDE: &str = "#include <iostream>\n";

/// A desk with a castle pack, `pack/`, whose short games are `case/game-1` and so on.
fn desk_with_boards(boards: usize) -> Desk {
    let desk = Desk::new();
    desk.copy("cases/castle/assignment.toml", "pack/assignment.toml");
    for number in 1..=boards {
        add_board(&desk, number);
    }
    desk
}

fn add_board(desk: &Desk, number: usize) {
    let board = format!("C1 5, 5\nC2 7, 12\nC1H {number}\nC2H 9\nNumSoldiers 2\n");
    desk.write(format!("pack/game-{number}.txt"), board);
}

/// Adds to `class/` the correct sample, with `code` at the start of `defense`.
fn add_student(desk: &Desk, id: &str, code: &str) {
    const HEADERS: &str = "#include <assert.h>\n#include <fcntl.h>\n#include <netinet/in.h>\n#include <signal.h>\n#include <sys/stat.h>\n#include <unistd.h>\n";
    let source = format!("class/{id}/castle.cpp");
    desk.copy("submissions/castle/correct", &format!("class/{id}"));
    desk.patch(&source, LAST_INCLUDE, &format!("{LAST_INCLUDE}{HEADERS}"));
    desk.patch(&source, DEFENSE, &format!("{DEFENSE}\n{code}"));
}

fn grade_quickly(desk: &Desk) -> Value {
    desk.grade(&[&["./pack", "class"], &QUICK[..]].concat())
}

#[track_caller]
fn assert_check(results: &Value, id: &str, check: &str, verdict: &str, words: &str) {
    let found = check_of(student(results, id), check);
    let message = found["message"].as_str().unwrap();
    assert!(
        found["verdict"] == verdict && message.contains(words),
        "{id}: expected {verdict} and `{words}` in {found:#}"
    );
}
