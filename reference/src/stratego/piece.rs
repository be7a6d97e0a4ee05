//! The pieces, and how many of each a side has.

use std::fmt;

/// A kind of piece. It displays as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    /// `F`
    Flag,
    /// `B`
    Bomb,
    /// `1`
    Marshal,
    /// `2`
    General,
    /// `3`
    Colonel,
    /// `4`
    Major,
    /// `5`
    Captain,
    /// `6`
    Lieutenant,
    /// `7`
    Sergeant,
    /// `8`
    Miner,
    /// `S`
    Spy,
}

use Piece::*;

/// A side's pieces besides its flag: so many, each of one of these kinds.
pub(super) const ARMY: [(usize, &[Piece]); 5] = [
    (3, &[Bomb]),
    (1, &[Marshal, General]),
    (3, &[Colonel, Major, Captain, Lieutenant, Sergeant]),
    (1, &[Miner]),
    (1, &[Spy]),
];

impl Piece {
    /// Every kind, in the handout's order.
    pub const ALL: [Self; 11] =
        [Flag, Bomb, Marshal, General, Colonel, Major, Captain, Lieutenant, Sergeant, Miner, Spy];

    /// The character that stands for it on the board.
    pub fn symbol(self) -> char {
        char::from(b"FB12345678S"[self as usize])
    }

    /// The inverse of [`Piece::symbol`].
    pub fn from_symbol(symbol: char) -> Option<Self> {
        Self::ALL.into_iter().find(|piece| piece.symbol() == symbol)
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}
