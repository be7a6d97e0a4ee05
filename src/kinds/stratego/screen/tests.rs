use gridgrade_reference::stratego::{Board, Identity, Piece, Position, SIZE, Side, screen};
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::evidence::Colour;
use crate::kinds::stratego::tests::seeded;

/// One way to draw a board. In a row, `L` is the label and `@` the squares.
#[derive(Clone, Debug)]
struct Layout {
    row: &'static str,
    /// `@` is the symbol. The colour wraps all of it but a leading `|`.
    square: &'static str,
    empty: char,
    between_rows: &'static str,
    heading_below: bool,
    /// The codes for blue and red.
    inks: [&'static str; 2],
    line_end: &'static str,
}

fn layouts() -> impl Strategy<Value = Layout> {
    let rows = vec![
        "L | @|",
        "L  | @ |",
        "L:\t@",
        "  L) @",
        "Row L  @",
        "@ | L",
        "L ║@║ L",
        "| L |@|",
        "L@",
        "| @|",
        "@",
        "\t\t@",
        "L | @|    F = Flag",
        "| @|   <- a note",
        "L │@│  3 Colonel",
    ];
    let squares = vec!["@ ", " @", " @ ", "| @ ", "|@", "[@]", "@\t", "   @", "│ @ ", "@, ", "@"];
    let inks = vec![
        ["1;34", "1;31"],
        ["0;34", "0;31"],
        ["34;1", "31;1"],
        ["94", "91"],
        ["44", "41"],
        ["1;37;104", "1;37;101"],
        ["34;47", "31;47"],
        ["7;34", "7;31"],
        ["38;5;21", "38;5;196"],
        ["38;5;12", "38;5;1"],
        ["48;5;33", "48;5;160"],
        ["38;2;30;144;255", "38;2;220;20;60"],
        ["38:2::0:0:255", "38:5:9"],
    ];
    let parts = (
        select(rows),
        select(squares),
        select(vec![' ', '.', '-', '_', '0', '*', '~', '·', 'X', '#']),
        select(vec!["", "\n", "  +---+---+---+\n", "  ├───┼───┤\n", " |  |\n-----\n |  |\n"]),
        any::<bool>(),
        select(inks),
        select(vec!["\n", "\r\n", "\x1b[K\n"]),
    );
    let layout = |(row, square, empty, between_rows, heading_below, inks, line_end)| Layout {
        row,
        square,
        empty,
        between_rows,
        heading_below,
        inks,
        line_end,
    };
    // Nobody runs letters and digits together but for a label and single pieces.
    parts.prop_map(layout).prop_filter("unreadable", |layout: &Layout| {
        let touches = layout.row == "L@" && layout.square.starts_with('@');
        !(touches && layout.square != "@" || layout.square == "@" && layout.empty.is_alphanumeric())
    })
}

fn draw(board: &Board, layout: &Layout) -> String {
    let square = |at: Position| {
        let symbol = board[at].map_or(layout.empty, Piece::symbol).to_string();
        let ink = at.side().map_or("0", |side| layout.inks[side as usize]);
        format!("\x1b[{ink}m{}\x1b[0m", layout.square.replace('@', &symbol))
    };
    let row = |row| {
        let squares: String = (0..SIZE).map(|column| square(Position { row, column })).collect();
        let label = Position { row, column: 0 }.row_letter().to_string();
        layout.row.replace('L', &label).replace('@', &squares) + "\n" + layout.between_rows
    };
    let rows: String = (0..SIZE).map(row).collect();
    let heading: String = (1..=SIZE).map(|n| layout.square.replace('@', &n.to_string())).collect();
    let drawing = if layout.heading_below {
        format!("{rows}    {heading}\n")
    } else {
        format!("    {heading}\n{}{rows}", layout.between_rows)
    };
    drawing.replace('\n', layout.line_end)
}

fn grid(output: &str) -> Grid {
    Screen::read(output.as_bytes()).grid.unwrap_or_else(|| panic!("no board in:\n{output}"))
}

/// The squares of the board in `output`, row by row, with `.` for an empty one.
fn squares(output: &str) -> String {
    let grid = grid(output);
    let square = |at: Position| {
        let gap = if at.column == 0 && at.row > 0 { " " } else { "" };
        format!("{gap}{}", grid.at(at).map_or(".", |cell| &cell.text))
    };
    Position::all().map(square).collect()
}

fn reference(board: &Board) -> String {
    screen(&Identity::default(), board, true)
}

fn introduction() -> String {
    reference(&Board::default()).split("    1 2 3 4 5").next().unwrap().to_owned()
}

const HANDOUT: &str = "3BFS7 518BB ..... 4BB83 S2FB3";
const PLAIN: &str =
    "A | 3 B F S 7 |\nB | 5 1 8 B B |\nC |           |\nD | 4 B B 8 3 |\nE | S 2 F B 3 |\n";
const BARE: &str = "3 B F S 7\n5 1 8 B B\n\n4 B B 8 3\nS 2 F B 3\n";

#[test]
fn the_last_full_board_counts() {
    let empty = "A | |\nB | |\nC | |\nD | |\nE | |\n";
    let example = PLAIN.replace('3', "6");
    let hidden = PLAIN.replace("3 B F S 7", "? ? ? ? ?").replace("5 1 8 B B", "X X X X X");
    assert_eq!(squares(&format!("{example}\n 1 2 3 4 5\n{empty}{PLAIN}\n{hidden}")), HANDOUT);
    assert_eq!(squares(&format!("{}{BARE}", BARE.replace('3', "6"))), HANDOUT);
    assert_eq!(squares(&format!("{example}\x1b[2J\x1b[H{BARE}Key: F B S\n")), HANDOUT);
}

#[test]
fn wrong_labels_are_not_taken_for_pieces() {
    for labels in ["12345", "01234", "EDCBA", "abcde", "AAAAA", "BCDEF", "AB DE"] {
        let row = |(line, label): (&str, char)| format!("{label}{}\n", &line[1..]);
        let output: String = PLAIN.lines().zip(labels.chars()).map(row).collect();
        assert_eq!(squares(&format!("    A B C D E\n{output}")), HANDOUT, "{labels}");
        assert_eq!(grid(&output).row_labels == Some("ABCDE"), labels == "abcde", "{labels}");
    }
}

#[test]
fn a_board_is_found_whatever_else_is_wrong_with_it() {
    let mistyped = PLAIN.replace(" B ", " /033[1;34mB/033[0m ").replace(" 3 ", " [1;31m3[0m ");
    assert_eq!(squares(&mistyped), HANDOUT);
    assert_eq!(squares(&PLAIN.to_lowercase()), HANDOUT);
    assert_eq!(squares(&PLAIN.replace("           ", " no man's land ")), HANDOUT);
    assert_eq!(squares(&PLAIN.replace(" 8", " R8").replace(" S", " SB")), HANDOUT);
    assert_eq!(squares(&PLAIN.replace('F', "10")), HANDOUT.replace('F', "10"));
    assert_eq!(squares(&BARE.replace("1 8", "  8")), HANDOUT.replace("18", ".8"));
    assert_eq!(squares(&BARE.replace("\n\n", "\n      B\n")), HANDOUT.replace(".....", "...B."));
    assert_eq!(squares(&BARE.replace("\n\n", "\nB B B B B\n")), HANDOUT.replace('.', "B"));
    assert!(!grid(&BARE.replace("\n\n", "\n")).has_middle_row);
    assert!(grid(&PLAIN.replace("7 |", "7 5 |").replace("3 |", "3 S |")).too_wide);
}

#[test]
fn a_board_drawn_by_moving_the_cursor_is_read() {
    let line = |(line, row): (&str, usize)| format!("\x1b[{row};10H{line}");
    assert_eq!(squares(&String::from_iter(PLAIN.lines().zip(5..).map(line))), HANDOUT);
}

#[test]
fn an_introduction_holds_no_board() {
    let list =
        "1. Marshal\n2. General\n3. Colonel\n4. Major\n5. Captain\nA) a\nB) b\nC) c\nD) d\nE) e\n";
    assert_eq!(Screen::read((introduction() + list).as_bytes()).grid, None);
}

#[test]
fn other_colours_are_neither_blue_nor_red() {
    for ink in ["32", "35", "36", "1", "34;0", "34;39", "38;5;34", "38;5;208", "38;2;31;34;31"] {
        let grid = grid(&format!("\x1b[{ink}m{PLAIN}"));
        assert_eq!(grid.at(Position { row: 0, column: 0 }).unwrap().colour, None, "{ink}");
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn every_printed_board_reads_back_as_itself(seed: u64, layout in layouts()) {
        let board = Board::random(seed);
        prop_assert_eq!(grid(&reference(&board)).board, board);

        let output = introduction() + &draw(&board, &layout) + "Good luck, 1 and all!\n";
        let grid = grid(&output);
        prop_assert_eq!(grid.board, board, "\n{}", output);
        for at in Position::all() {
            let colour = at.side().map(|side| if side == Side::Blue { Colour::Blue } else { Colour::Red });
            prop_assert_eq!(grid.at(at).map(|cell| cell.colour), colour.map(Some), "\n{}", output);
        }
        prop_assert_eq!(grid.row_labels, layout.row.contains('L').then_some("ABCDE"));
        prop_assert_eq!(grid.heading, Some("12345"));
        prop_assert!(grid.has_middle_row && !grid.too_wide && !grid.too_tall, "\n{}", output);
    }

    #[test]
    fn an_illegal_board_never_reads_as_a_legal_one(
        seed: u64,
        layout in layouts(),
        at in select(Vec::from_iter(Position::all())),
        content in proptest::option::weighted(0.7, select(&Piece::ALL[..])),
    ) {
        let mut board = Board::random(seed);
        board[at] = content;
        prop_assert_eq!(grid(&reference(&board)).board, board);

        let output = draw(&board, &layout);
        let is_legal = |grid: Grid| {
            let is_right = |at: Position| grid.at(at).is_some() == at.side().is_some();
            grid.board.faults().is_empty() && Position::all().all(is_right)
        };
        let read_as_legal = Screen::read(output.as_bytes()).grid.is_some_and(is_legal);
        prop_assert_eq!(read_as_legal, board.faults().is_empty(), "\n{}", output);
    }
}

#[test]
fn a_sixth_row_is_told_from_a_list_of_the_pieces() {
    let followed_by = |rest: &str| {
        grid(&format!(
            "A | 3 B F S 7 |\nB | 5 1 8 B B |\nC |           |\nD | 4 B B 8 3 |\nE | S 2 F B 3 |\n{rest}"
        ))
    };
    assert!(followed_by("F |       1 1 |\n").too_tall && followed_by("F |           |\n").too_tall);
    for list in ["F = Flag\n", "F - 1\nB - 3\n", "F B S 1 2 3 4 5 6 7 8\n", "\nF 1\n"] {
        assert!(!followed_by(list).too_tall, "{list}");
    }
}
