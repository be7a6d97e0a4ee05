//! Places a board's items on the grid.

use super::mistakes::{Switch, Switches};
use super::{Board, Cell, Grid, Item, Position, Side};

/// Why a castle cannot be placed, so that no game is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadError {
    /// No line names it.
    Missing(Side),
    /// Its cell was taken by this earlier item.
    Covered(Side, Item),
    /// Its line gives this place, which is off the grid.
    OffBoard(Side, Position),
}

impl LoadError {
    /// The handout's lines for a missing, a covered and an off-the-board castle.
    pub const LINES: [&str; 3] = [
        "Error: during loading, one of the castles was missing from the input file.",
        "Error: during loading, one of the castles was placed on a covered cell.",
        "Error: during loading, one of the castles was off the board.",
    ];

    /// The line that a program prints for it.
    pub fn line(self) -> &'static str {
        match self {
            Self::Missing(_) => Self::LINES[0],
            Self::Covered(..) => Self::LINES[1],
            Self::OffBoard(..) => Self::LINES[2],
        }
    }
}

/// The grid and where the castles are, or every error: in file order, with missing castles last.
pub(super) fn load(
    board: &Board,
    mistakes: Switches,
) -> Result<(Grid, [Position; 2]), Vec<LoadError>> {
    let mut grid = Grid::EMPTY;
    let mut castles = [None; 2];
    let mut errors = Vec::new();
    for &Item { cell, at } in &board.items {
        match (cell, grid.get(at)) {
            (Cell::Castle(side), held) => {
                castles[side] = Some(at);
                match held {
                    Some(Cell::Empty) => grid.set(at, cell),
                    Some(cell) => errors.push(LoadError::Covered(side, Item { cell, at })),
                    None => errors.push(LoadError::OffBoard(side, at)),
                }
            }
            (Cell::Rock | Cell::Water, Some(held)) if gives_way(held, mistakes) => {
                grid.set(at, cell);
            }
            _ => {}
        }
    }
    let missing = Side::BOTH.into_iter().filter(|&side| castles[side].is_none());
    errors.extend(missing.map(LoadError::Missing));
    match castles {
        [Some(first), Some(second)] if errors.is_empty() => Ok((grid, [first, second])),
        _ if mistakes.has(Switch::ErrorsSwapped) => Err(errors.into_iter().map(swapped).collect()),
        _ => Err(errors),
    }
}

fn gives_way(held: Cell, mistakes: Switches) -> bool {
    match held {
        Cell::Empty => true,
        Cell::Castle(_) => mistakes.has(Switch::OverwritesCastles),
        _ => mistakes.has(Switch::OverwritesObstacles),
    }
}

fn swapped(error: LoadError) -> LoadError {
    match error {
        LoadError::Covered(side, item) => LoadError::OffBoard(side, item.at),
        LoadError::OffBoard(side, at) => LoadError::Covered(side, Item { cell: Cell::Empty, at }),
        LoadError::Missing(_) => error,
    }
}
