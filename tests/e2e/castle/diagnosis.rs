use serde_json::json;

use super::{LAST_TIE_WINS, NO_FLOOR, Patches, copy_boards, failed_cases, grade_quickly, submit};
use crate::support::{TestDir, student};

const DISTANCE: &str = "return down * down + across * across;";
const EACH_SOLDIER: &str = "for (int s = 0; s < size; s++) {";
const FIRST_ARMY: &str = "armyActs(grid, 0, army[0], size1, castle[1], health);";
const SECOND_ARMY: &str = "armyActs(grid, 1, army[1], size2, castle[0], health);";
const MOVE: &str = "moveSoldier(grid, side, army[s], enemy);";
const REACH: &str = "rowGap <= 1 && colGap <= 1";

/// Each program is named for its mistakes, joined by `+`.
const LISTED: &[(&str, Patches)] = &[
    ("manhattan-distance", &[(DISTANCE, "return down + across;")]),
    ("chebyshev-distance", &[(DISTANCE, "return max(down, across);")]),
    ("truncated-distance", &[(DISTANCE, "return sqrt(down * down + across * across);")]),
    ("last-tie-wins", &[LAST_TIE_WINS]),
    (
        "moves-only-closer",
        &[("best = FAR_AWAY", "best = distanceTo(soldier[0], soldier[1], enemy)")],
    ),
    ("mirrored-order", &[("{0, -1, -1, 1, 1}", "{0, 1, 1, -1, -1}")]),
    ("newest-moves-first", &[(EACH_SOLDIER, "for (int s = size - 1; s >= 0; s--) {")]),
    (
        "waits-after-issue",
        &[("army[0], size1", "army[0], soldiers[0]"), ("army[1], size2", "army[1], soldiers[1]")],
    ),
    (
        "issues-between-moves",
        &[
            (FIRST_ARMY, ""),
            ("int size2", "armyActs(grid, 0, army[0], size1, castle[1], health); int size2"),
        ],
    ),
    ("always-five-soldiers", &[("size >= limit", "size >= 5")]),
    ("no-diagonal-attack", &[(REACH, "rowGap + colGap == 1")]),
    (
        "attacks-on-arrival",
        &[(
            MOVE,
            "moveSoldier(grid, side, army[s], enemy); if (inReach(army[s], enemy)) attack(health[1 - side]);",
        )],
    ),
    ("moves-while-attacking", &[("side]);\n            continue;", "side]);")]),
    ("health-below-zero", &[NO_FLOOR]),
    ("stops-mid-step", &[("s < size;", "s < size && health[0] > 0 && health[1] > 0;")]),
    (
        "plays-until-both-fall",
        &[("(health[0] > 0 && health[1] > 0 &&", "((health[0] > 0 || health[1] > 0) &&")],
    ),
    ("no-loaded-board", &[("printBoard(out, grid, health, soldiers); // as loaded", "")]),
    (
        "walks-on-water",
        &[(
            "!isFree(grid, toRow, toCol)",
            r#"!isFree(grid, toRow, toCol) && !(onBoard(toRow, toCol) && grid[toRow][toCol] == "~~")"#,
        )],
    ),
    ("obstacles-overwrite", &[(r#"onBoard(row, col) && grid[row][col] != "-""#, "false")]),
    (
        "last-row-or-column-shut",
        &[(r#"&& grid[row][col] == "-""#, r#"&& row < 19 && col < 39 && grid[row][col] == "-""#)],
    ),
    (
        "errors-swapped",
        &[
            (
                r#"col)) return "was off the board.""#,
                r#"col)) return "was placed on a covered cell.""#,
            ),
            (
                r#""-") return "was placed on a covered cell.""#,
                r#""-") return "was off the board.""#,
            ),
        ],
    ),
    ("last-line-wording", &[("It's", "Its")]),
    ("steps-from-zero", &[("<< step <<", "<< step - 1 <<")]),
    ("last-tie-wins+health-below-zero", &[LAST_TIE_WINS, NO_FLOOR]),
];

const UNLISTED: &[(&str, Patches)] = &[
    ("short-sighted", &[("FAR_AWAY = 100000", "FAR_AWAY = 1000")]),
    ("long-arms", &[(REACH, "rowGap <= 1 && colGap <= 2")]),
    (
        "castle-2-acts-first",
        &[
            (SECOND_ARMY, ""),
            (
                FIRST_ARMY,
                "armyActs(grid, 1, army[1], size2, castle[0], health); armyActs(grid, 0, army[0], size1, castle[1], health);",
            ),
        ],
    ),
    ("top-row-shut", &[(r#"&& grid[row][col] == "-""#, r#"&& row > 0 && grid[row][col] == "-""#)]),
    ("a-listed-one-and-more", &[LAST_TIE_WINS, ("FAR_AWAY = 100000", "FAR_AWAY = 1000")]),
];

fn grade(programs: &[(&str, Patches)]) -> serde_json::Value {
    let dir = TestDir::new();
    copy_boards(&dir, "boards", |stem| !stem.starts_with("limit-"));
    programs.iter().for_each(|(id, patches)| submit(&dir, &format!("class/{id}"), patches));
    grade_quickly(&dir)
}

#[test]
fn each_listed_mistake_is_named_in_a_program_patched_to_have_it() {
    let results = grade(LISTED);
    for (id, _) in LISTED {
        assert_eq!(student(&results, id)["mistakes"], json!(Vec::from_iter(id.split('+'))));
    }
}

#[test]
fn a_mistake_that_is_not_listed_fails_and_gets_no_diagnosis() {
    let results = grade(UNLISTED);
    for (id, _) in UNLISTED {
        let graded = student(&results, id);
        assert!(!failed_cases(graded).is_empty(), "{id}");
        assert_eq!(graded["mistakes"], json!([]), "{id}");
    }
}
