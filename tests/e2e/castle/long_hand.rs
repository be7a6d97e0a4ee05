//! The shipped boards, tried on solutions with a branch for each side and direction.

use super::{copy_boards, failed_cases};
use crate::support::{TestDir, assert_holds};

#[test]
fn a_slip_in_one_branch_or_at_one_edge_fails_a_board() {
    for (style, right, wrong) in [
        ("a", "    if (r - 1 >= 0 && c + 1 < 40", "    if (r - 1 > 0 && c + 1 < 40"),
        ("a", "best = dist(r - 1, c, c1r, c1c);", "best = dist(r, c, c1r, c1c);"),
        ("c", "colOk = col >= 0 && col < NUM_COLS", "colOk = col >= 0 && col != NUM_COLS"),
    ] {
        let dir = TestDir::new();
        dir.copy(&format!("tests/e2e/castle/long-hand/{style}"), "work");
        dir.patch("work/castle.cpp", right, wrong);
        let graded = dir.check(&["castle", "work", "--no-sanitize", "--no-shrink"]);
        assert_ne!(failed_cases(&graded), [""; 0], "{wrong}");
    }
}

/// Half of the audit's inputs are those of `fuzz`, and the others are aimed at rare situations.
#[test]
#[ignore = "takes a quarter of an hour; run it with --release after a change to the boards"]
fn no_edit_survives_the_boards_that_4000_generated_ones_catch() {
    for style in ["a", "b", "c"] {
        let dir = TestDir::new();
        dir.copy("cases/castle/assignment.toml", "pack/assignment.toml");
        dir.patch("pack/assignment.toml", "# solution =", "solution =");
        copy_boards(&dir, "pack", |_| true);
        dir.copy(&format!("tests/e2e/castle/long-hand/{style}"), "pack/solution");
        let audit = dir.run(&["audit", "pack", "--count", "4000"]).expect(0).stdout;
        assert_holds(&audit, "keeps the built-in rules on every case");
        assert_holds(&audit, "No edit to the solution shows a hole");
    }
}
