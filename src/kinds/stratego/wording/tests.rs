use super::*;
use crate::pack::Pack;

const RULES: &str = "Each side has a Flag, Bombs, a Marshal or General, a Miner and a Spy.\n";
const BOARD: &str = "  1 2 3 4 5\nA 3 B F S 7\nB 5 1 8 B B\nC\nD 4 B B 8 3\nE S 2 F B 3\n";

fn terms() -> Terms {
    Terms::of(&Pack::open("stratego").unwrap()).unwrap()
}

fn message(missing: Option<Missing>) -> String {
    missing.map(|missing| missing.message).unwrap_or_default()
}

fn identity_of(top: &str) -> String {
    let output = format!("{top}\nWelcome to CSCE 1030 Stratego\n{RULES}{BOARD}");
    message(identity(&Screen::read(output.as_bytes()), &terms()))
}

fn progress_of(lines: &str) -> String {
    message(progress(&Screen::read(format!("{RULES}{lines}\n{BOARD}").as_bytes())))
}

#[test]
fn an_identity_passes_in_any_layout() {
    for top in [
        "Name:\tSample Student\nEUID:\tss0001\nMail:\tss0001@my.example.edu\nCSCE 1030",
        "|computer science|\n|csce1030.001|\n|A. Student ss0001 a.student@example.edu|",
        "ss0001@example.edu\nSS0001\nMarshall Miner\nComputer Science 1030",
        "1030 STRATEGO\nCSCE 1030\nHomework 5: Stratego, by Sample Student\nID: 1234567 s@example.edu",
        "Sample Person - Stratego\nsp0001 sp@example.edu\nCSCE 1030 Homework 5: Stratego",
        "C o m p u t e r  S c i e n c e\n1 0 3 0\n学生 (xs0001) <xs@example.edu>",
        "Student Name: Éa\nMajor: Computer Science\nCourse: 1030\nEUID: sample\nE-mail: e@example.edu",
    ] {
        assert_eq!(identity_of(top), "", "{top}");
    }
}

#[test]
fn each_missing_part_of_the_identity_is_named_alone() {
    let whole = "xxxxxxxx\nDepartment of Computer Science and Engineering\nCourse 1030, Section 1\n\
                 Student Name: Sample Person\nEUID: sp1030\nEmail: sp1030@example.edu";
    for (part, name) in [
        ("Computer Science", "the department (Computer Science)"),
        ("Course 1030", "the course number (1030)"),
        ("Sample Person", "your name"),
        ("EUID: sp1030", "your EUID (such as ab0123)"),
        ("sp1030@example.edu", "your e-mail address"),
    ] {
        let expected = format!("The top of the screen, before the rules, lacks {name}.");
        assert_eq!(identity_of(&whole.replace(part, "")), expected);
    }
    assert!(identity_of(&format!("{RULES}{whole}")).contains("your EUID"));
}

#[test]
fn the_introduction_names_only_the_terms_that_it_lacks() {
    let reference = REFERENCE.lines.join("\n");
    let lacks = |text: String| message(introduction(&Screen::read(text.as_bytes()), &terms()));
    let respelt = reference.replace("Lieutenant", "LIEUTENTANT").replace("random", "ran- |\n| dom");
    assert_eq!(lacks(respelt), "");
    let without = reference.replace("Sergeant", "Sargent").replace("back row", "rear");
    assert!(lacks(without).contains(r#"never mentions "Sergeant" and "back row"."#));
}

#[test]
fn progress_passes_in_any_wording() {
    for lines in [
        "initialising the board\nblue pieces assigned\nred pieces assigned",
        "Setting up the board... done\nPlacing Blue... done\nPlacing Red... done\n\nHere it is:",
        "Board cleared.\nBLUE is ready.\nRED is ready.\nYou go first.\nF = Flag, B = Bomb",
        "Creating board...Randomly placing the BLUE and RED pieces...",
        "[1/3] Drawing up a fresh game\n[2/3] Deploying the computer's army\n[3/3] Deploying your army",
        "First, preparing the grid...\nMoving BLUE's Flag into place...\nNow RED will be placed...",
        "Init board\nSet up BLUE\nSet up RED",
    ] {
        assert_eq!(progress_of(lines), "", "{lines}");
        let played_on = format!("{lines}\n{}", format!("{BOARD}Your move?\n").repeat(4));
        assert_eq!(progress_of(&played_on), "", "{lines}");
    }
}

#[test]
fn a_prompt_that_runs_into_the_progress_lines_hides_none() {
    for prompt in [
        "Press Enter to continue",
        "Press ENTER to continue...",
        "Hit <Enter> when you are ready to start the game: ",
        "You will go first. Press any key",
        "PRESS RETURN TO BEGIN",
    ] {
        for lines in [
            "Initializing board\nBLUE is ready\nRED is ready",
            "Init board\nSet up BLUE\nSet up RED",
        ] {
            assert_eq!(progress_of(&format!("{prompt}{lines}")), "", "{prompt}{lines}");
        }
    }
}

#[test]
fn rules_that_speak_of_the_sides_are_no_progress_lines() {
    let rules = "The initial board is set up at random, and the game is between\n\
                 the BLUE pieces and the RED pieces. RED moves first.\nBLUE: computer  RED: you";
    let all =
        "one about initializing the board, one about BLUE's pieces and one about RED's pieces";
    assert!(progress_of(rules).contains(all), "{}", progress_of(rules));

    let lines = ["Initializing game board...", "Assigning BLUE pieces...", "Setting up RED..."];
    for (left_out, name) in lines.into_iter().zip(["initializing", "BLUE", "RED"]) {
        let found = progress_of(&lines.join("\n").replace(left_out, ""));
        assert!(
            found.contains(&format!("a progress line is missing: one about {name}")),
            "{found}"
        );
    }
    let too_early = format!("{}\n{}", lines.join("\n"), "A piece can move or strike.\n".repeat(3));
    assert!(progress_of(&too_early).contains(all));
}

#[test]
fn a_diff_sets_the_missing_text_against_the_likest_line() {
    let screen = Screen::read(b"Hello\nSargent (7), in any mix\nThe end\n");
    let Some(Evidence::Diff { lines, .. }) = difference(&["sergeant".into()], &screen) else {
        panic!("no diff");
    };
    let shown: Vec<_> = lines.iter().map(|line| (line.actual_line, line.text.trim())).collect();
    assert_eq!(shown, [(None, "Sergeant (7), in any mix"), (Some(2), "Sargent (7), in any mix")]);
}
