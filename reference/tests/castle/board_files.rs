use gridgrade_reference::castle::{Board, LoadError, transcript};
use proptest::prelude::*;

use crate::{SAMPLE, sample, seeded};

const SETTINGS: &str = "C1H 1\nC2H 1\nNumSoldiers 1\n";

#[test]
fn a_board_as_people_type_it_reads_like_the_clean_one() {
    for typed in [
        SAMPLE.replace('\n', "\r\n\r\n"),
        SAMPLE.replace('\n', " "),
        SAMPLE.replace(", ", ","),
        SAMPLE.replace(", ", " "),
        SAMPLE.replace(", ", ";").replace(' ', "\t"),
        SAMPLE.replace(' ', "\u{a0}"),
        SAMPLE.to_lowercase(),
        format!("# The worked example\n{}", SAMPLE.to_uppercase()),
    ] {
        assert_eq!(typed.parse::<Board>().unwrap().to_string(), SAMPLE, "{typed}");
    }
}

#[test]
fn a_file_outside_the_assignment_is_refused_with_its_line_and_cause() {
    for (old, new, refusal) in [
        ("Rock 9, 20", "Tree 9, 20", "line 3: unknown word `Tree`"),
        ("Rock 9, 20", "c1 9, 20", "line 3: `C1` is given twice"),
        ("Rock 9, 20", "Rock 9", "line 3: `Rock` needs a row and a column"),
        ("Rock 9, 20", "Rock 9.5, 20", "line 3: `9.5` is not a whole number"),
        ("Rock 9, 20", "Rock 2147483648, 2", "line 3: `2147483648` does not fit"),
        ("C2H 100", "C1H 100", "line 12: `C1H` is given twice"),
        ("C2H 100", "C2H 1,000", "line 12: the number `000` belongs to nothing"),
        ("C2H 100", "C2H 0", "line 12: `C2H` is 0"),
        ("C2H 100\n", "", "line 12: the file ends without `C2H`"),
        ("NumSoldiers 5", "NumSoldiers 6", "line 13: `NumSoldiers` is 6"),
        ("NumSoldiers 5", "NumSoldiers -1", "line 13: `NumSoldiers` is -1"),
    ] {
        let error = SAMPLE.replace(old, new).parse::<Board>().unwrap_err().to_string();
        assert!(error.starts_with(refusal), "{error}");
    }
}

#[test]
fn the_first_load_error_in_file_order_is_printed_and_missing_comes_last() {
    let [missing, covered, off] = LoadError::LINES;
    for (items, line) in [
        ("C1 1 1", missing),
        ("C1 1 1 C2 1 1", covered),
        ("Water 1 1 C1 1 1 C2 20 0", covered),
        ("C2 0 40 Rock 1 1 C1 1 1", off),
        ("C2 -1 0", off),
    ] {
        let board = format!("{items} {SETTINGS}").parse().unwrap();
        assert_eq!(transcript(&board, &[]), format!("{line}\n"), "{items}");
    }
}

#[test]
fn obstacles_off_the_grid_or_on_a_taken_cell_are_dropped() {
    let extra =
        "Rock 20, 0\nWater 0, -1\nWater 9, 20\nRock 9, 5\nRock -2147483648, 2147483647\nC1H";
    let cluttered = SAMPLE.replace("C1H", extra).parse().unwrap();
    assert!(transcript(&cluttered, &[]) == transcript(&sample(), &[]));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_is_refused_at_one_of_its_lines_or_reads_back_as_itself(
        text in r"((C1|C2|Rock|Water) -?[0-9]{1,2},? [0-9]{1,2}\n|(C1H|[0-9]{1,12}|.{0,4}) ?){0,4}",
    ) {
        let text = format!("{text}\n{SETTINGS}");
        match text.parse::<Board>() {
            Ok(board) => prop_assert_eq!(board.to_string().parse(), Ok(board)),
            Err(error) => prop_assert!((1..=text.lines().count()).contains(&error.line)),
        }
    }
}
