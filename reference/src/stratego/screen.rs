//! Everything that the program prints.

use super::board::{Board, Position, SIZE, Side};

/// What the box at the top of the screen says. Start from the default and set fields.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Identity {
    /// The department's name.
    pub department: String,
    /// The course's code.
    pub course: String,
    /// The student's name.
    pub name: String,
    /// The student's campus id.
    pub euid: String,
    /// The student's e-mail address.
    pub email: String,
}

impl Default for Identity {
    fn default() -> Self {
        Self {
            department: "Computer Science and Engineering".into(),
            course: "CSCE 1030".into(),
            name: "Sample Student".into(),
            euid: "ab0123".into(),
            email: "student@example.edu".into(),
        }
    }
}

const INTRODUCTION: &str = "
        W e l c o m e   t o   1 0 3 0   S t r a t e g o

This program sets up a small game of Stratego between the computer
(BLUE) and you (RED). Each side has ten pieces:

    1  Flag (F)
    3  Bomb (B)
    1  Marshal (1) or General (2)
    3  Colonel (3), Major (4), Captain (5), Lieutenant (6) or
       Sergeant (7), in any mix
    1  Miner (8)
    1  Spy (S)

Placement is random, except that the Flag is always on the back row.
RED goes first.

The ranks run from 1, the highest, to 8 and then S, and a higher rank
captures a lower one. The Miner can remove a Bomb and take its square.
The Spy can remove the Marshal or the General.

The Flag and the Bombs never move. The others move one square at a
time, onto a free one, and never diagonally. A turn is one move or one
strike, and striking the enemy Flag ends the game.

Initializing game board...
Assigning BLUE pieces to board...
Assigning RED  pieces to board...
";

/// The whole screen: identity, title, introduction, progress lines and the board, whose pieces
/// are wrapped in ANSI colour codes if `coloured`.
pub fn screen(identity: &Identity, board: &Board, coloured: bool) -> String {
    identity_box(identity) + INTRODUCTION + &drawing(board, coloured)
}

fn identity_box(identity: &Identity) -> String {
    let Identity { department, course, name, euid, email } = identity;
    let lines = [department, course, &format!("{name}   {euid}   {email}")];
    let width = lines.iter().map(|line| line.chars().count()).fold(56, usize::max) + 4;
    let border = format!("+{}+\n", "-".repeat(width));
    let centred = lines.map(|line| {
        let spare = width - line.chars().count();
        format!("|{}{line}{}|\n", " ".repeat(spare / 2), " ".repeat(spare - spare / 2))
    });
    format!("{border}{}{border}", centred.concat())
}

fn drawing(board: &Board, coloured: bool) -> String {
    const BORDER: &str = "  +-----------+\n";
    let square = |at: Position| match (board[at], at.side().filter(|_| coloured)) {
        (None, _) => "  ".to_owned(),
        (Some(piece), None) => format!("{} ", piece.symbol()),
        (Some(piece), Some(Side::Blue)) => format!("\x1b[1;34m{}\x1b[0m ", piece.symbol()),
        (Some(piece), Some(Side::Red)) => format!("\x1b[1;31m{}\x1b[0m ", piece.symbol()),
    };
    let rows = (0..SIZE).map(|row| {
        let squares: String = Position::along(row).map(square).collect();
        format!("{} | {squares}|\n", Position { row, column: 0 }.row_letter())
    });
    format!("    1 2 3 4 5\n{BORDER}{}{BORDER}", String::from_iter(rows))
}
