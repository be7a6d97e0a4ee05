//! The board, its two sides, and drawing a set-up from a seed.

use std::fmt;
use std::ops::{Index, IndexMut};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::piece::{ARMY, Piece};

/// The number of rows, and of columns.
pub const SIZE: usize = 5;

/// A square, counted from 0 at the top left. It displays as the screen names it: `A1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// 0 is row A.
    pub row: usize,
    /// 0 is column 1.
    pub column: usize,
}

impl Position {
    /// Every square, row by row.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..SIZE).flat_map(Self::along)
    }

    pub(super) fn along(row: usize) -> impl Iterator<Item = Self> + Clone {
        (0..SIZE).map(move |column| Self { row, column })
    }

    /// The letter of its row, or `?` off the board.
    pub fn row_letter(self) -> char {
        "ABCDE".chars().nth(self.row).unwrap_or('?')
    }

    /// The side whose rows hold this square. The middle row is nobody's.
    pub fn side(self) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| side.rows().contains(&self.row))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", self.row_letter(), self.column + 1)
    }
}

/// One of the two armies. It displays as `BLUE` or `RED`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The computer, on rows A and B.
    Blue,
    /// The player, on rows D and E.
    Red,
}

impl Side {
    /// In the order in which they are set up.
    pub const BOTH: [Self; 2] = [Self::Blue, Self::Red];

    /// Its back row, then its front row.
    pub fn rows(self) -> [usize; 2] {
        match self {
            Self::Blue => [0, 1],
            Self::Red => [SIZE - 1, SIZE - 2],
        }
    }

    /// Its ten squares, those of the back row first.
    pub fn squares(self) -> impl Iterator<Item = Position> + Clone {
        self.rows().into_iter().flat_map(Position::along)
    }
}

impl fmt::Display for Side {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Blue => "BLUE",
            Self::Red => "RED",
        })
    }
}

/// What stands on each square, legal or not. The default is empty. Index it by [`Position`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Board([[Option<Piece>; SIZE]; SIZE]);

impl Board {
    /// A legal set-up. A seed gives the same one on every machine.
    pub fn random(seed: u64) -> Self {
        let mut generator = ChaCha8Rng::seed_from_u64(seed);
        let mut below = |bound: usize| (generator.next_u64() % bound as u64) as usize;
        let mut board = Self::default();
        for side in Side::BOTH {
            let mut free: Vec<_> = side.squares().collect();
            board[free.remove(below(SIZE))] = Some(Piece::Flag);
            for (count, kinds) in ARMY {
                for _ in 0..count {
                    let piece = kinds[below(kinds.len())];
                    board[free.remove(below(free.len()))] = Some(piece);
                }
            }
        }
        board
    }
}

impl Index<Position> for Board {
    type Output = Option<Piece>;

    fn index(&self, at: Position) -> &Option<Piece> {
        &self.0[at.row][at.column]
    }
}

impl IndexMut<Position> for Board {
    fn index_mut(&mut self, at: Position) -> &mut Option<Piece> {
        &mut self.0[at.row][at.column]
    }
}
