use gridgrade_reference::castle::{Board, transcript};

use crate::engine::Runner;
use crate::kinds::castle::case::Case;
use crate::kinds::castle::outcome::examine;
use crate::kinds::castle::testing::{SAMPLE, Writes, board, mistakes};
use crate::pack::Compare;

fn message(text: &str, names: &[&str], edit: impl Fn(String) -> String + Sync) -> String {
    let case = Case::by_rules(board(text), Compare::Words);
    let program = Writes(|board: &Board| edit(transcript(board, &mistakes(names))));
    examine(&case, program.run(&case.input()).unwrap(), true).outcome.message
}

#[test]
fn each_mistake_is_described_in_the_games_terms() {
    let near = "C1 9 10 C2 9 14 C1H 14 C2H 17 NumSoldiers 5";
    let cases = [
        (SAMPLE, "last-tie-wins"),
        (SAMPLE, "manhattan-distance"),
        (SAMPLE, "chebyshev-distance"),
        (SAMPLE, "moves-only-closer"),
        (SAMPLE, "mirrored-order"),
        (SAMPLE, "newest-moves-first"),
        (SAMPLE, "waits-after-issue"),
        (near, "issues-between-moves"),
        ("C1 9 5 C2 9 15 C1H 3 C2H 3 NumSoldiers 1", "always-five-soldiers"),
        (SAMPLE, "no-diagonal-attack"),
        (SAMPLE, "attacks-on-arrival"),
        (SAMPLE, "moves-while-attacking"),
        (SAMPLE, "health-below-zero"),
        ("C1 9 10 C2 10 16 C1H 1 C2H 1 NumSoldiers 1", "stops-mid-step"),
        (SAMPLE, "plays-until-both-fall"),
        (SAMPLE, "no-loaded-board"),
        (SAMPLE, "walks-on-water"),
        ("C1 9 5 C2 9 15 Rock 9 5 C1H 3 C2H 3 NumSoldiers 1", "obstacles-overwrite"),
        ("C1 19 5 C2 19 15 C1H 3 C2H 3 NumSoldiers 1", "last-row-or-column-shut"),
        ("Water 1 2 C1 1 2 C2 9 15 C1H 3 C2H 3 NumSoldiers 1", "errors-swapped"),
        (SAMPLE, "steps-from-zero"),
        (SAMPLE, "status-shows-limit"),
        (SAMPLE, "no-last-line"),
        (SAMPLE, "loser-in-last-line"),
    ];
    let lines =
        cases.map(|(text, name)| format!("{name}\n  {}\n", message(text, &[name], |text| text)));
    insta::assert_snapshot!(lines.concat());
}

#[test]
fn other_faults_are_described_by_their_line_or_their_place_in_the_game() {
    let off = "C1 20 5 C2 9 15 C1H 3 C2H 3 NumSoldiers 1";
    type Edit = fn(String) -> String;
    let cases: [(&str, Edit); 11] = [
        (SAMPLE, |text| text.replace("It's", "Its")),
        (SAMPLE, |text| text.replace("Soldiers:", "soldiers:")),
        (SAMPLE, |text| text.replace("1S", "\x1b[2J\0")),
        (SAMPLE, |text| text.replace("\nStep: 3\n", " Step: 3\n")),
        (SAMPLE, |text| text.replace("Health: 100", "Health: 90")),
        (SAMPLE, |text| text.split("Step: 21").next().unwrap().to_owned()),
        (SAMPLE, |text| text + "Goodbye"),
        (SAMPLE, |_| "Error: during loading, one of the castles was off the board.".to_owned()),
        (SAMPLE, |_| String::new()),
        (off, |text| text.replace("loading,", "loading")),
        (off, |text| text + &transcript(&board(SAMPLE), &[])),
    ];
    insta::assert_snapshot!(cases.map(|(text, edit)| message(text, &[], edit)).join("\n"));
}
