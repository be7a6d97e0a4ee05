//! The shipped packs' points put programs in the order that an instructor would.

use super::{CORRECT, score};
use crate::support::{TestDir, assert_holds, repository, student};

/// What the castle pack's checks are worth, without the manual item.
const AUTOMATIC: f64 = 90.0;

const LAST_TIE_WINS: (&str, &str) = ("away < best", "away <= best");
const NO_FLOOR: (&str, &str) = ("if (health > 0) health--;", "health--;");
const NO_FIRST_FRAME: (&str, &str) = ("printBoard(out, grid, health, soldiers); // as loaded", "");
const ITS: (&str, &str) = ("It's", "Its");
const STOPS_AFTER_LOADING: (&str, &str) = ("int step = 0;", "return;\nint step = 0;");
/// Keeps every code rule, and prints the error that the most boards ask for.
const PRINTS_ONE_LINE: (&str, &str) =
    ("loadBoard(input, grid, castle, health, limit);", "\"was placed on a covered cell.\";");

#[test]
fn one_slip_keeps_most_points_and_a_stub_gets_few() {
    let dir = TestDir::new();
    for (id, patches) in [
        ("correct", &[][..]),
        ("tie", &[LAST_TIE_WINS]),
        ("no-first-frame", &[NO_FIRST_FRAME]),
        ("its", &[ITS]),
        ("two-mistakes", &[LAST_TIE_WINS, NO_FLOOR]),
        ("loads-only", &[STOPS_AFTER_LOADING]),
        ("stub", &[PRINTS_ONE_LINE]),
    ] {
        dir.copy(CORRECT, &format!("class/{id}"));
        for (old, new) in patches {
            dir.patch(&format!("class/{id}/castle.cpp"), old, new);
        }
    }
    let results = dir.grade(&["castle", "class", "--no-shrink"]);
    let share = |id| score(&results, id) / AUTOMATIC;

    assert_eq!(student(&results, "correct")["max_score"], 100.0);
    assert_eq!(share("correct"), 1.0);
    for slip in ["tie", "no-first-frame", "its"] {
        assert!((0.7..1.0).contains(&share(slip)), "{slip} keeps {}", share(slip));
    }
    let order = ["tie", "two-mistakes", "loads-only", "stub"].map(share);
    assert!(order.is_sorted_by(|better, worse| better > worse), "{order:?}");
    assert!(share("stub") <= 0.15, "the stub gets {}", share("stub"));
    assert_holds(dir.read("out/students/tie.txt"), "capped: 68 - 12 (last-tie-wins)");
}

#[test]
fn the_other_shipped_packs_total_100() {
    let dir = TestDir::new();
    for (pack, submission) in
        [("stratego", "submissions/stratego/correct"), ("program", "cases/program/solution")]
    {
        assert_eq!(dir.check(&[pack, &repository(submission)])["max_score"], 100.0, "{pack}");
    }
}
