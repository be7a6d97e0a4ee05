//! The Stratego board set-up: a random legal board, the rules that make it legal, and its screen.
//!
//! ```
//! use gridgrade_reference::stratego::{Board, Identity, screen};
//!
//! let board = Board::random(7);
//! assert!(board.faults().is_empty());
//! assert!(screen(&Identity::default(), &board, true).contains("Initializing game board..."));
//! ```

mod board;
mod fault;
mod piece;
mod screen;
#[cfg(test)]
mod tests;

pub use board::{Board, Position, SIZE, Side};
pub use fault::Fault;
pub use piece::Piece;
pub use screen::{Identity, screen};
