//! The castle game: two castles on a grid send soldiers at each other, and nobody plays.
//!
//! ```
//! use gridgrade_reference::castle::{Board, transcript};
//!
//! let board: Board = "C1 9, 5  C2 9, 10  C1H 3  C2H 2  NumSoldiers 1".parse()?;
//! assert!(transcript(&board, &[]).ends_with("Castle 1 won. It's health was: 1\n"));
//! # Ok::<(), gridgrade_reference::castle::BoardError>(())
//! ```

mod board;
mod game;
mod grid;
mod invariants;
mod loading;
mod mistakes;
mod screen;

pub use board::{Board, BoardError, Item, MOST_SOLDIERS};
pub use game::{Action, Game, STEP_LIMIT, Turn};
pub use grid::{COLUMNS, Cell, Direction, Grid, Position, ROWS, Side};
pub use invariants::{Breach, check_invariants};
pub use loading::LoadError;
pub use mistakes::Mistake;
pub use screen::{Frame, Outcome, transcript};
