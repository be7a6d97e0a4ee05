use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn board(rows: [&str; SIZE]) -> Board {
    let mut board = Board::default();
    for (at, symbol) in Position::all().zip(rows.concat().chars()) {
        board[at] = Piece::from_symbol(symbol);
    }
    board
}

/// The rules again, written as the handout's table reads and sharing no code with `faults`.
fn is_legal(board: &Board) -> bool {
    let text: String = Position::all().map(|at| board[at].map_or(' ', Piece::symbol)).collect();
    let army = |squares: &str| {
        let class = |symbol| match symbol {
            '2' => '1',
            '3'..='7' => '3',
            other => other,
        };
        let mut classes: Vec<_> = squares.chars().map(class).collect();
        classes.sort();
        String::from_iter(classes) == "13338BBBFS"
    };
    let flags_at_the_back = text[..5].contains('F') && text[20..].contains('F');
    army(&text[..10]) && army(&text[15..]) && text[10..15].trim().is_empty() && flags_at_the_back
}

#[test]
fn the_handouts_boards_are_legal() {
    assert_eq!(board(["3BFS7", "518BB", "     ", "4BB83", "S2FB3"]).faults(), []);
    assert_eq!(board(["B2F87", "S6B4B", "     ", "B58BS", "25F6B"]).faults(), []);
}

#[test]
fn a_piece_in_the_middle_row_is_not_also_missing() {
    let at = |row, column| Position { row, column };
    assert_eq!(
        board(["3BFS7", "5 8BB", " 1   ", "4BB83", "S2FB3"]).faults(),
        [Fault::Stray(at(2, 1)), Fault::Gap(Side::Blue, at(1, 1))]
    );
}

#[test]
fn a_seed_gives_the_same_board_everywhere() {
    assert_eq!(Board::random(7), board(["FBB63", "38SB1", "     ", "B84B6", "SB1F3"]));
}

#[test]
fn the_screen_ends_as_the_handout_draws_it() {
    let board = board(["3BFS7", "518BB", "     ", "4BB83", "S2FB3"]);
    assert!(screen(&Identity::default(), &board, false).ends_with(
        "Assigning RED  pieces to board...
    1 2 3 4 5
  +-----------+
A | 3 B F S 7 |
B | 5 1 8 B B |
C |           |
D | 4 B B 8 3 |
E | S 2 F B 3 |
  +-----------+
"
    ));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_set_up_is_legal(seed: u64) {
        let board = Board::random(seed);
        prop_assert!(is_legal(&board));
        prop_assert_eq!(board.faults(), []);
    }

    #[test]
    fn any_one_change_or_swap_has_a_fault_exactly_when_it_is_illegal(seed: u64) {
        let legal = Board::random(seed);
        for at in Position::all() {
            for content in Piece::ALL.map(Some).into_iter().chain([None]) {
                let mut changed = legal;
                changed[at] = content;
                prop_assert_eq!(changed.faults().is_empty(), is_legal(&changed), "{:?}", changed);
            }
            for other in Position::all() {
                let mut swapped = legal;
                (swapped[at], swapped[other]) = (legal[other], legal[at]);
                prop_assert_eq!(swapped.faults().is_empty(), is_legal(&swapped), "{:?}", swapped);
            }
        }
    }
}
