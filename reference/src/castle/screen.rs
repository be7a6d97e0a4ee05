//! What a game prints.

use std::fmt::{self, Write};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Board, COLUMNS, Cell, Game, Grid, Mistake, Side};

/// The board as it is printed once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The number on its `Step:` line. The loaded board has none.
    pub step: Option<usize>,
    /// The cells.
    pub grid: Grid,
    /// The healths on the status line.
    pub health: [i32; 2],
    /// The sizes of the armies on the status line.
    pub soldiers: [usize; 2],
}

impl Frame {
    /// The line beneath the grid.
    pub fn status_line(&self) -> String {
        let [first, second] = Side::BOTH.map(|side| {
            let (number, health, soldiers) =
                (side.number(), self.health[side], self.soldiers[side]);
            format!("Castle {number} >> Health: {health} >> Soldiers: {soldiers}")
        });
        format!("{first} ~~**~~ {second}")
    }

    /// A quick hash of the whole frame. It may change between builds.
    pub fn fingerprint(&self) -> u64 {
        let code = |cell| match cell {
            Cell::Empty => 0,
            Cell::Rock => 1,
            Cell::Water => 2,
            Cell::Castle(side) => 3 + side as u8,
            Cell::Soldier(side) => 5 + side as u8,
        };
        let mut hasher = DefaultHasher::new();
        hasher.write(self.grid.0.map(|row| row.map(code)).as_flattened());
        (self.step, self.health, self.soldiers).hash(&mut hasher);
        hasher.finish()
    }
}

/// Its lines, each with a newline: row labels are 2 wide and cells 3, aligned right.
impl fmt::Display for Frame {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::with_capacity(4096);
        if let Some(step) = self.step {
            writeln!(text, "Step: {step}")?;
        }
        text.push_str("  ");
        for column in 0..COLUMNS {
            write!(text, "{column:3}")?;
        }
        for (row, cells) in self.grid.0.iter().enumerate() {
            write!(text, "\n{row:2}")?;
            for &cell in cells {
                match cell {
                    Cell::Empty => text.push_str("  -"),
                    _ => text.extend([" ", cell.symbol()]),
                }
            }
        }
        writeln!(out, "{text}\n{}", self.status_line())
    }
}

/// The last line of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The castle that stands alone, and its health.
    Won(Side, i32),
    /// Both healths.
    Draw([i32; 2]),
}

impl Outcome {
    /// The result of a game that stops with these healths.
    pub fn of(health: [i32; 2]) -> Self {
        match health.map(|left| left > 0) {
            [true, false] => Self::Won(Side::One, health[0]),
            [false, true] => Self::Won(Side::Two, health[1]),
            _ => Self::Draw(health),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Won(side, health) => {
                write!(out, "Castle {} won. It's health was: {health}", side.number())
            }
            Self::Draw([first, second]) => write!(out, "Draw {first} {second}"),
        }
    }
}

/// All that a program with these mistakes writes for a board. With none, the right output.
pub fn transcript(board: &Board, mistakes: &[Mistake]) -> String {
    let mut text = String::new();
    match Game::load(board, mistakes) {
        Ok(mut game) => {
            while let Some(frame) = game.next_frame() {
                let _ = write!(text, "{frame}");
            }
            text.extend(game.outcome().map(|outcome| format!("{outcome}\n")));
        }
        Err(errors) => text.extend(errors.first().map(|error| format!("{}\n", error.line()))),
    }
    text
}
